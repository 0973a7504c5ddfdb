#include "kernel/continuous/state.h"

#include "base/number.h"
#include "kernel/chebyshev.h"
#include "kernel/witness/witness.h"

enum { MOST_FAINT_CROSSINGS = 1000, MOST_STUMBLES = 3, STEPS_IF_NONE_GIVEN = 1000 };

/* As a share of the run. */
static const double soon = 1e-4;

static void count(struct run *run, enum solver_count what, double amount)
{
    run->cell[run->program->dynamics.counters + what] += amount;
}

/* Once the integrator has returned, a fault in the rates can go on unwinding. */
static void check_for_fault(struct run *run)
{
    if (run->continuum->faulted)
        machine_abandon(&run->machine);
}

static void follow_dense_output(void *context, double time)
{
    struct run *run = context;
    struct continuum *continuum = run->continuum;
    if (continuum->is_idle)
        return;
    continuum->dynamics->integrator.interpolate(continuum->solver, time, continuum->y);
    check_for_fault(run);
    set_states(run, continuum->y);
}

static double fixed_step(const struct run *run)
{
    const struct program *program = run->program;
    double most = program->dynamics.max_step;
    double step = isfinite(most)            ? most
                  : isfinite(program->step) ? program->step
                                            : run_span(run) / STEPS_IF_NONE_GIVEN;
    return fmin(step, program->dynamics.horizon);
}

static void *lend(void *run, size_t size)
{
    return arena_lend(((struct run *)run)->machine.arena, size);
}

static void take_back(void *run, void *memory)
{
    arena_take_back(((struct run *)run)->machine.arena, memory);
}

void continuum_start(struct run *run)
{
    const struct dynamics *dynamics = &run->program->dynamics;
    struct arena *arena = run->machine.arena;
    struct continuum *continuum = run->continuum = arena_make(arena, struct continuum);
    *continuum = (struct continuum){.dynamics = dynamics,
                                    .is_idle = true,
                                    .disturbed = true,
                                    .reshaped = true,
                                    .latest.time = -INFINITY};
    continuum->equations = (rube_equations){
        .size = dynamics->states.count,
        .rates = dynamics->decides || dynamics->can_fail ? evaluate_rates : evaluate_plain_rates,
        .context = run,
        .rtol = dynamics->rtol,
        .atol = dynamics->atol,
        .min_step = fmin(dynamics->min_step, dynamics->horizon),
        .max_step = fmin(dynamics->max_step, dynamics->horizon),
        .fixed_step = fixed_step(run),
        .allocate = lend,
        .release = take_back};
    continuum->y = arena_array(arena, dynamics->states.count, double);
    continuum->start = arena_array(arena, dynamics->states.count, double);
    continuum->reactions = arena_array(arena, dynamics->guards.count, struct reaction_seen);
    for (size_t i = 0; i < dynamics->guards.count; i++)
        continuum->reactions[i].time = run->program->start;
    run->trajectory = (struct trajectory){follow_dense_output, run};
    const rube_integrator *integrator = &dynamics->integrator;
    if (dynamics->states.count)
        continuum->solver =
            arena_defer(arena, integrator->destroy,
                        integrator->create(&continuum->equations, integrator->context));
}

/* ---- Handlers ------------------------------------------------------------------------------- */

void continuum_disturb(struct run *run, const void *self, double unused)
{
    (void)self, (void)unused;
    run->continuum->disturbed = true;
    run_set(run, run->program->dynamics.disturbance, 0);
}

void continuum_reshape(struct run *run, const void *self, double unused)
{
    run->continuum->reshaped = true;
    if (run->witness)
        run->witness->switchers.items[*(const uint32_t *)self] = witness_lead(run);
    continuum_disturb(run, self, unused);
}

static void nudge_states(struct run *run, double by)
{
    continuum_compute_rates(run);
    vec_each (const struct integrated, state, &run->program->dynamics.states)
        run_set_item(run, state->channel, state->item,
                     run->cell[state->cell] + by * run->cell[state->rate]);
    run->continuum->disturbed = true;
}

/* All guards look before any acts, so that one cannot hide the crossing from another. */
void continuum_cross(struct run *run, const void *self, double nudge)
{
    (void)self;
    if (nudge > 0)
        nudge_states(run, nudge);
    const struct guard *guards = run->program->dynamics.guards.items;
    vec_each (const uint32_t, number, &run->continuum->active_guards) {
        const struct guard *guard = &guards[*number];
        if (run->witness)
            witness_follow(run, witness_mover(run, &guard->reads));
        if (guard->notice != NO_INDEX)
            run_call(run, guard->notice, 0);
        if (guard->listener != NO_INDEX)
            calls_add(&run->messages, run->machine.arena, run_event(run, guard->listener, 0));
    }
}

/* ---- Chattering ----------------------------------------------------------------------------- */

static _Noreturn void refuse_chatter(struct run *run, const struct crossing *crossing)
{
    const struct program *program = run->program;
    if (crossing->position < run->continuum->rate_tape.decisions.count)
        machine_fail(
            &run->machine, program->code.sites.items[crossing->decision.site],
            "the equations chatter here: each branch drives the value straight back to the "
            "other; smooth the switch, or give the time on the edge a state of its own");
    const struct guard *guard = &program->dynamics.guards.items[crossing->decision.label];
    const struct owner *owner = &program->owners.items[guard->owner];
    machine_fail(&run->machine, owner->origin,
                 "'%s' is chattering: it comes again and again with no time between; add a rule "
                 "that ends it, or a gap between its thresholds",
                 owner->path);
}

void refuse_weak_rebound(struct run *run)
{
    const struct program *program = run->program;
    const struct crossing *crossing = &run->continuum->rebound.after;
    const struct guard *guard = &program->dynamics.guards.items[crossing->decision.label];
    const struct owner *owner = &program->owners.items[guard->owner];
    run_set_time(run, crossing->time);
    machine_fail(&run->machine, owner->origin,
                 "'%s' is chattering: it turns the value back too weakly to get clear of the "
                 "threshold; add a rule that ends it, or a gap between its thresholds",
                 owner->path);
}

/* Something that acts on a crossing, and soon on the same again before the value has really come
 * away, will go on so until rounding makes it miss one: and the ball would fall through the floor.
 */
static void check_reaction(struct run *run, const struct crossing *crossing)
{
    struct reaction_seen *last = &run->continuum->reactions[crossing->decision.label];
    struct reaction_seen seen = {.time = crossing->time,
                                 .pause = crossing->time - last->time,
                                 .site = crossing->decision.site};
    seen.longest_pause = fmax(last->longest_pause, seen.pause);
    bool breathless = is_breathless(last->time, seen.time);
    if (breathless || (is_hurried(&seen) && seen.pause < soon * run_span(run)))
        seen.hurried = last->hurried + 1;
    bool repeats = last->site == seen.site && last->time > run->continuum->interrupted;
    /* A swing that dies away gets as faint, but keeps its pace except for a stumble. */
    if (repeats && seen.hurried > MOST_STUMBLES && (breathless || !last->has_recovered))
        refuse_chatter(run, crossing);
    *last = seen;
}

static void check_for_chatter(struct run *run)
{
    struct continuum *continuum = run->continuum;
    const struct crossing *latest = &continuum->latest;
    if (continuum->disturbed && latest->position >= continuum->rate_tape.decisions.count)
        check_reaction(run, latest);
    continuum->faint_crossings = latest->is_faint ? continuum->faint_crossings + 1 : 0;
    if (continuum->faint_crossings > MOST_FAINT_CROSSINGS)
        refuse_chatter(run, latest);
}

/* ---- Stepping ------------------------------------------------------------------------------- */

static void restart(struct run *run)
{
    struct continuum *continuum = run->continuum;
    double now = run_time(run);
    bool had_decisions = continuum->rate_tape.decisions.count > 0;
    continuum->is_idle = !record_rates(run);
    if (!continuum->is_idle) {
        get_states(run, continuum->start);
        continuum->evaluations = 0;
        continuum->dynamics->integrator.restart(continuum->solver, now, continuum->start,
                                                continuum->reshaped || had_decisions);
        check_for_fault(run);
        set_states(run, continuum->start);
        run_set_time(run, now);
        count(run, COUNT_RESTARTS, 1);
        count(run, COUNT_EVALUATIONS, continuum->evaluations);
    }
    continuum->reached = continuum->is_idle ? INFINITY : now;
    continuum->disturbed = continuum->reshaped = false;
}

static const char *state_name(struct run *run, const struct integrated *state)
{
    const struct channel *channel = &run->program->channels.items[state->channel];
    return channel->length
               ? arena_format(run->machine.arena, "%s[%u]", channel->name, (unsigned)state->item)
               : channel->name;
}

/* The frame holds the last values that were sound. */
static _Noreturn void refuse_collapse(struct run *run, size_t culprit)
{
    const struct dynamics *dynamics = &run->program->dynamics;
    const struct integrated *state =
        &dynamics->states.items[culprit < dynamics->states.count ? culprit : 0];
    continuum_compute_rates(run);
    for (size_t i = 0; i < dynamics->states.count && isfinite(run->cell[state->rate]); i++)
        if (!isfinite(run->cell[dynamics->states.items[i].rate]))
            state = &dynamics->states.items[i];
    struct origin origin = run->program->owners.items[state->owner].origin;
    double rate = run->cell[state->rate];
    if (!isfinite(rate))
        machine_fail(
            &run->machine, origin,
            "the rate of '%s' is %s; look for a division by zero, or the root or logarithm "
            "of a negative number",
            state_name(run, state), isnan(rate) ? "NaN (not a number)" : "infinite");
    machine_fail(&run->machine, origin,
                 "the solver's step has collapsed on '%s', which is %s and changes at the rate %s; "
                 "%s",
                 state_name(run, state), number_rounded(run->cell[state->cell], 6).text,
                 number_rounded(rate, 6).text,
                 dynamics->min_step > 0
                     ? "lower 'min-step', or loosen the tolerances"
                     : "it may grow without bound, or its equation be undefined from here on");
}

/* An equation may end at the very threshold that a guard waits for, as -sqrt(x) does at 0, and no
 * step can pass that. If it is within the tolerances, the crossing is made to happen now. */
static bool schedule_nudge(struct run *run)
{
    double by = find_nudge(run);
    if (by > 0) {
        count(run, COUNT_CROSSINGS, 1);
        run_schedule(run, run_time(run), PRIORITY_NORMAL, run->continuum->dynamics->crosser, by);
    }
    return by > 0;
}

/* False if there is an event instead. */
static bool take_step(struct run *run)
{
    struct continuum *continuum = run->continuum;
    double now = run_time(run);
    rube_step step = {0};
    continuum->evaluations = 0;
    get_states(run, continuum->start);
    rube_step_status status =
        continuum->dynamics->integrator.step(continuum->solver, run->program->end, &step);
    check_for_fault(run);
    set_states(run, continuum->start);
    run_set_time(run, now);
    if (status == RUBE_STEP_NO_MEMORY)
        arena_exhausted(run->machine.arena);
    if (isinf(run->program->end) && !(step.time < 1e300 && now < 1e290))
        machine_fail(&run->machine, run->program->origin,
                     "the run has still not been stopped; give <simulation> an 'end'");
    if (status != RUBE_STEP_TAKEN || !(step.time > now)) {
        if (!schedule_nudge(run))
            refuse_collapse(run, step.culprit);
        return false;
    }
    continuum->reached = step.time;
    continuum->degree = step.degree < 1                ? 1
                        : step.degree > HIGHEST_DEGREE ? HIGHEST_DEGREE
                                                       : step.degree;
    count(run, COUNT_STEPS, 1);
    count(run, COUNT_EVALUATIONS, continuum->evaluations);
    count(run, COUNT_STIFF_STEPS, step.stiff);
    count(run, COUNT_REJECTED, step.rejected);
    count(run, COUNT_JACOBIANS, step.jacobians);
    return true;
}

/* Enough samples of the dense output for an observer to rebuild it. */
static void announce_flow(struct run *run, double until)
{
    struct continuum *continuum = run->continuum;
    size_t size = continuum->equations.size;
    double now = run_time(run);
    struct flow flow = {until, continuum->degree, NULL};
    vec_reserve(run->machine.arena, &continuum->flow, flow.degree * size);
    for (unsigned k = 1; k <= flow.degree; k++)
        continuum->dynamics->integrator.interpolate(continuum->solver,
                                                    chebyshev_time(now, until, k, flow.degree),
                                                    continuum->flow.items + (k - 1) * size);
    run_visit(run, now);
    flow.values = continuum->flow.items;
    vec_each (const struct observer, observer, &run->observers)
        if (observer->flow)
            observer->flow(observer->context, flow);
}

static bool is_flow_followed(const struct run *run)
{
    vec_each (const struct observer, observer, &run->observers)
        if (observer->flow)
            return true;
    return false;
}

static void catch_up(struct run *run)
{
    struct continuum *continuum = run->continuum;
    size_t in_rates = continuum->rate_tape.decisions.count;
    bool has_reacted =
        continuum->just_crossed && continuum->disturbed && continuum->latest.position >= in_rates;
    if (has_reacted)
        continuum->rebound = (struct rebound){.after = continuum->latest,
                                              .position = continuum->latest.position - in_rates};
    else if (continuum->disturbed)
        continuum->rebound.is_pending = false;
    if (continuum->just_crossed)
        check_for_chatter(run);
    else if (continuum->disturbed)
        continuum->interrupted = run_time(run);
    if (continuum->disturbed || (continuum->just_crossed && continuum->latest.is_in_rates))
        restart(run);
    continuum->just_crossed = false;
    if (continuum->dynamics->guards.count)
        record_guards(run);
    if (has_reacted)
        note_rebound(run);
}

void continuum_advance(struct run *run, double target)
{
    struct continuum *continuum = run->continuum;
    if (!run->is_midway)
        catch_up(run);
    run->is_midway = false;
    while (run_time(run) < target && !continuum->just_crossed && run->stage == RUN_GOING) {
        double now = run_time(run), horizon = now + continuum->dynamics->horizon;
        if (horizon == now)
            machine_fail(&run->machine, run->program->origin,
                         "a delay of %s is too short for the clock; lengthen or remove it",
                         number_exact(continuum->dynamics->horizon).text);
        if (continuum->reached <= now && !take_step(run))
            return;
        double until = lesser(lesser(target, continuum->reached), horizon);
        struct crossing crossing;
        if (find_crossing(run, until, &crossing)) {
            continuum->latest = crossing;
            continuum->just_crossed = true;
            until = crossing.time;
        }
        if (run_time(run) != now)
            run_visit(run, now);
        if (isinf(until))
            return;
        if (run->observers.count && !continuum->is_idle && is_flow_followed(run))
            announce_flow(run, until);
        run_pass_time(run, until);
        run->is_midway =
            run->witness && until < target && !continuum->just_crossed && run->stage == RUN_GOING;
        if (run->is_midway)
            return;
    }
    if (continuum->just_crossed) {
        count(run, COUNT_CROSSINGS, 1);
        run_schedule(run, run_time(run), PRIORITY_NORMAL, continuum->dynamics->crosser, 0);
    }
}

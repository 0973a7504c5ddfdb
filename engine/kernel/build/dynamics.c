/* The continuous part of a program: its states, the one function of all its rates, and its guards.
 */
#include "kernel/build/builder.h"

#include "base/number.h"
#include "kernel/continuous/continuum.h"
#include "kernel/statistics.h"

#include <float.h>
#include <stdlib.h>

static const double usual_rtol = 1e-8, usual_atol = 1e-10, least_rtol = 10 * DBL_EPSILON;

void build_continuous(struct build *build, uint32_t channel)
{
    struct channel *subject = &build->program->channels.items[channel];
    if (!subject->rates)
        subject->rates = code_cells(&build->program->code, subject->length ? subject->length : 1);
}

/* ---- Rates ---------------------------------------------------------------------------------- */

static void note_activity(struct build *build, const struct block *block)
{
    struct dynamics *dynamics = &build->program->dynamics;
    uint32_t epoch = build->program->activities.items[block->activity].epoch;
    if (dynamics->epochs.count && vec_last(&dynamics->epochs) == epoch)
        return;
    vec_push(build->arena, &dynamics->epochs, epoch);
    const uint32_t *activity = arena_copy(build->arena, &block->activity, 1, sizeof *activity);
    build_at(build, block, MOMENT_START, continuum_reshape, activity);
    build_at(build, block, MOMENT_STOP, continuum_reshape, activity);
}

struct unit *build_begin_rates(struct build *build, const struct block *block)
{
    struct builder *builder = build->builder;
    if (!builder->rates)
        builder->rates = build_unit(build, block, block->outer, "rate", "a rate");
    struct unit *unit = builder->rates;
    unit->remarks = false;
    placed(unit)->block = block;
    placed(unit)->scope = block->outer;
    unit->origin = block_origin(block);
    builder->rates_mark =
        (struct effects_mark){unit->effects.channels.count, unit->effects.signals.count};
    note_activity(build, block);
    build_note_endless(build, block);
    if (block->activity != ROOT_ACTIVITY) {
        uint32_t epoch = build->program->activities.items[block->activity].epoch;
        builder->rates_skip = emit_jump(unit, OP_JUMP_UNLESS, operand_at(TYPE_BOOLEAN, epoch));
    }
    return unit;
}

void build_end_rates(struct unit *unit)
{
    const struct build *build = placed(unit)->build;
    if (placed(unit)->block->activity != ROOT_ACTIVITY)
        emit_target(unit, build->builder->rates_skip);
    if (build->options->is_inspected)
        note_drives(unit, build->builder->rates_mark);
    unit->locals.count = 0;
    unit->registers_used = 0;
}

uint32_t build_claim_rates(struct unit *unit, uint32_t channel, uint32_t first, uint32_t last)
{
    struct build *build = placed(unit)->build;
    vec_push(build->scratch, &build->builder->claims,
             (struct claim){channel, first, last, placed(unit)->block});
    vec_push(unit->arena, &unit->effects.channels, channel);
    return build->program->channels.items[channel].rates;
}

/* ---- Rates that meet ------------------------------------------------------------------------ */

struct rivalry {
    uint32_t epoch; /* of the other */
    const char *name;
    struct origin origin, other;
};

static const char rivalry_message[] = "'%s' has two rates at once: this one, and that on line %u";

static void check_rival(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct rivalry *rivalry = self;
    if (run->cell[rivalry->epoch] != 0)
        machine_fail(&run->machine, rivalry->origin, rivalry_message, rivalry->name,
                     (unsigned)rivalry->other.line);
}

static const struct block *activity_holder(const struct block *block)
{
    while (block->scope && block->scope->activity == block->activity)
        block = block->scope;
    return block->scope;
}

/* Whether `inner` is active only while `outer` is. */
static bool runs_within(const struct block *inner, const struct block *outer)
{
    while (inner && inner->activity != outer->activity)
        inner = activity_holder(inner);
    return inner;
}

static void watch_rival(struct build *build, const char *name, const struct block *block,
                        const struct block *other)
{
    struct rivalry *rivalry = arena_make(build->arena, struct rivalry);
    *rivalry = (struct rivalry){build->program->activities.items[other->activity].epoch, name,
                                block_origin(block), block_origin(other)};
    build_at(build, block, MOMENT_START, check_rival, rivalry);
}

static void keep_apart(struct build *build, const struct claim *a, const struct claim *b)
{
    const char *name = build->program->channels.items[a->channel].name;
    if (runs_within(a->block, b->block) || runs_within(b->block, a->block)) {
        build_error(build, block_origin(b->block), rivalry_message, name,
                    (unsigned)block_origin(a->block).line);
        return;
    }
    watch_rival(build, name, a->block, b->block);
    watch_rival(build, name, b->block, a->block);
}

static int compare_claims(const void *left, const void *right)
{
    const struct claim *a = left, *b = right;
    if (a->channel != b->channel)
        return a->channel < b->channel ? -1 : 1;
    return (a->block > b->block) - (a->block < b->block);
}

/* Activities in the same scope are alternatives, such as the states of one machine. */
static const struct block *alternatives_of(const struct claim *claim)
{
    const struct block *holder = activity_holder(claim->block);
    return holder ? holder->scope : NULL;
}

static void find_rivals(struct build *build, const struct claim *claims, const struct claim *end)
{
    const struct claim *siblings = claims; /* the first of the latest run of alternatives */
    for (const struct claim *b = claims; b < end; b++) {
        if (!alternatives_of(b) || alternatives_of(b) != alternatives_of(siblings))
            siblings = b;
        const struct claim *same_activity = b;
        while (same_activity > siblings && same_activity[-1].block->activity == b->block->activity)
            same_activity--;
        for (const struct claim *a = claims; a < b; a++) {
            a = a == siblings ? same_activity : a;
            if (a < b && a->first <= b->last && b->first <= a->last)
                keep_apart(build, a, b);
        }
    }
}

/* ---- States --------------------------------------------------------------------------------- */

static void add_states(struct build *build, const struct claim *claims, const struct claim *end)
{
    struct program *program = build->program;
    const struct channel *channel = &program->channels.items[claims->channel];
    bool *is_added = arena_array(build->scratch, channel->length + 1, bool);
    for (const struct claim *claim = claims; claim < end; claim++) {
        for (uint32_t item = claim->first; item <= claim->last; item++) {
            if (!is_added[item])
                vec_push(build->arena, &program->dynamics.states,
                         (struct integrated){channel->cell + item, channel->rates + item,
                                             claim->channel, item, claim->block->owner});
            is_added[item] = true;
        }
    }
}

/* Items of the same index go together, which keeps the Jacobian of coupled arrays narrow. */
static int compare_states(const void *left, const void *right)
{
    const struct integrated *a = left, *b = right;
    if (a->item != b->item)
        return a->item < b->item ? -1 : 1;
    return (a->channel > b->channel) - (a->channel < b->channel);
}

static void list_states(struct build *build)
{
    struct claim *claims = build->builder->claims.items,
                 *end = claims + build->builder->claims.count;
    qsort(claims, build->builder->claims.count, sizeof *claims, compare_claims);
    for (const struct claim *first = claims, *next = claims; first < end; first = next) {
        while (next < end && next->channel == first->channel)
            next++;
        find_rivals(build, first, next);
        add_states(build, first, next);
    }
    struct dynamics *dynamics = &build->program->dynamics;
    qsort(dynamics->states.items, dynamics->states.count, sizeof *dynamics->states.items,
          compare_states);
}

/* ---- Guards --------------------------------------------------------------------------------- */

struct formula build_await(struct unit *unit, struct operand value, uint32_t activity,
                           struct guard guard)
{
    struct build *build = placed(unit)->build;
    struct program *program = build->program;
    bool changes_between_events = unit->effects.smooth;
    if (guard.listener != NO_INDEX)
        build_listen(unit, guard.listener);
    guard.epoch = program->activities.items[activity].epoch;
    guard.owner = placed(unit)->block->owner;
    if (changes_between_events && build->options->is_inspected)
        note_reads(unit, &guard.reads, (struct effects_mark){0});
    guard.value = build_formula(unit, value);
    if (changes_between_events)
        vec_push(build->arena, &program->dynamics.guards, guard);
    return guard.value;
}

void build_note_rates_read(struct unit *unit)
{
    struct build *build = placed(unit)->build;
    unit->effects.smooth = true;
    emit_read(unit, build_channel_symbol(build, build->program->dynamics.disturbance));
}

/* ---- The solver ----------------------------------------------------------------------------- */

static const rube_integrator *find_integrator(struct build *build)
{
    const struct build_options *options = build->options;
    struct source written = item_source(&build->graph->simulation, "solver");
    struct suggestion suggestion = {.wanted = options->solver ? options->solver
                                              : written.text  ? written.text
                                                              : "auto"};
    struct origin origin = options->solver ? (struct origin){0} : written.origin;
    struct text known = {.arena = build->scratch};
    for (const rube_integrator *const *each = options->integrators; *each; each++) {
        text_add_format(&known, "%s%s", known.length ? ", " : "", (*each)->name);
        if (same((*each)->name, suggestion.wanted))
            return *each;
    }
    (options->solver ? diag_call_error : diag_error)(build->diag, origin,
                                                     "unknown solver '%s'; there are %s",
                                                     suggestion.wanted, text_string(&known));
    return options->integrators[0];
}

static void choose_solver(struct build *build)
{
    const struct build_options *options = build->options;
    const struct item *simulation = &build->graph->simulation;
    struct dynamics *dynamics = &build->program->dynamics;
    dynamics->integrator = options->integrator ? *options->integrator : *find_integrator(build);
    if (!dynamics->integrator.create)
        build_error(build,
                    options->solver || options->integrator
                        ? (struct origin){0}
                        : item_source(simulation, "solver").origin,
                    "the solver '%s' needs %s, which this rube was built without; install that "
                    "and build again, or name another solver",
                    dynamics->integrator.name, (const char *)dynamics->integrator.context);
    dynamics->rtol = simulation_number(build, "rtol", RANGE_NOT_NEGATIVE, usual_rtol);
    dynamics->atol = simulation_number(build, "atol", RANGE_NOT_NEGATIVE, usual_atol);
    dynamics->min_step = simulation_number(build, "min-step", RANGE_NOT_NEGATIVE, 0);
    dynamics->max_step = simulation_number(build, "max-step", RANGE_POSITIVE, INFINITY);
    if (dynamics->min_step > dynamics->max_step)
        build_error(build, item_source(simulation, "min-step").origin,
                    "'min-step' must not exceed 'max-step'");
    if (options->rtol < 0 || options->atol < 0 || isinf(options->rtol) || isinf(options->atol))
        diag_call_error(build->diag, (struct origin){0},
                        "a tolerance must be 0 or more, and finite");
    dynamics->rtol = isnan(options->rtol) ? dynamics->rtol : options->rtol;
    dynamics->atol = isnan(options->atol) ? dynamics->atol : options->atol;
    if (dynamics->rtol > 0 && dynamics->rtol < least_rtol)
        diag_warning(build->diag, item_source(simulation, "rtol").origin,
                     "numbers have only 16 digits, so 'rtol' is raised to %s",
                     number_rounded(least_rtol, 2).text);
    dynamics->rtol = fmax(dynamics->rtol, least_rtol);
}

static void add_solver_statistics(struct build *build)
{
    static const char *const names[SOLVER_COUNTS] = {
        [COUNT_STEPS] = "solver.steps",         [COUNT_STIFF_STEPS] = "solver.stiff_steps",
        [COUNT_REJECTED] = "solver.rejected",   [COUNT_EVALUATIONS] = "solver.evaluations",
        [COUNT_JACOBIANS] = "solver.jacobians", [COUNT_RESTARTS] = "solver.starts",
        [COUNT_CROSSINGS] = "solver.crossings"};
    struct program *program = build->program;
    for (uint32_t i = 0; i < SOLVER_COUNTS; i++)
        vec_push(build->arena, &program->statistics,
                 (struct statistic){names[i], measure_count, program->dynamics.counters + i});
}

/* ---- The whole ------------------------------------------------------------------------------ */

void begin_dynamics(struct build *build)
{
    struct program *program = build->program;
    program->dynamics = (struct dynamics){.rates = NO_FORMULA, .horizon = INFINITY};
    program->dynamics.counters = code_cells(&program->code, SOLVER_COUNTS);
    program->dynamics.disturbance = build_channel(build, NULL, TYPE_NUMBER, 0);
    program->channels.items[program->dynamics.disturbance].messages = true;
}

void finish_dynamics(struct build *build)
{
    struct dynamics *dynamics = &build->program->dynamics;
    struct unit *rates = build->builder->rates;
    choose_solver(build);
    dynamics->crosser = build_handler(build, build->blocks, continuum_cross, NULL);
    if (!build->builder->claims.count)
        return;
    list_states(build);
    build_listen(rates, build_handler(build, build->blocks, continuum_disturb, NULL));
    dynamics->rates = build_formula(rates, operand_nothing());
    add_solver_statistics(build);
}

static void survey(struct build *build, uint32_t entry, bool *visited)
{
    struct dynamics *dynamics = &build->program->dynamics;
    const struct instruction *at = build->program->code.instructions.items + entry;
    visited[entry] = true;
    for (; at->op != OP_RETURN; at++) {
        bool calls = at->op == OP_CALL || at->op == OP_NATIVE;
        dynamics->decides |= calls || at->op == OP_DECIDE;
        dynamics->can_fail |= calls || at->op == OP_CHECK_INDEX || at->op == OP_LOOP;
        if (at->op == OP_SETTLE && !visited[at->c])
            survey(build, at->c, visited);
    }
}

/* A solver that chooses its own steps needs smooth equations, whatever the model says. */
static bool steps_over_switches(const struct build *build)
{
    const char *solver = build->program->dynamics.integrator.name;
    return item_says(&build->graph->simulation, "switches", "stepped") && solver &&
           (same(solver, "euler") || same(solver, "rk4"));
}

void survey_rates(struct build *build)
{
    struct program *program = build->program;
    if (program->dynamics.rates.entry != NO_INDEX)
        survey(build, program->dynamics.rates.entry,
               arena_array(build->scratch, program->code.instructions.count, bool));
    program->dynamics.decides &= !steps_over_switches(build);
}

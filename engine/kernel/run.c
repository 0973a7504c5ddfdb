/* The scheduler: what happens when, and in which order. */
#include "kernel/run.h"

#include "base/hints.h"
#include "base/number.h"
#include "kernel/continuous/continuum.h"
#include "kernel/witness/witness.h"

#include <float.h>
#include <stdatomic.h>

enum { MOST_STEPS_AT_ONCE = 10 * 1000 * 1000, STEPS_TO_STUDY = 10000, MOST_OWNERS_NAMED = 8 };

/* A tick this near to the end, in periods, is meant to be at the end. */
static const double snap_distance = 1e-9;

void run_init(struct run *run, struct arena *arena, const struct program *program, uint64_t seed,
              uint64_t replication)
{
    const number_vec *image = &program->code.cells;
    *run = (struct run){.program = program,
                        .seed = seed,
                        .replication = replication,
                        .last_due = program->may_end_sooner ? DBL_MAX : fmin(program->end, DBL_MAX),
                        .measured_from = program->start,
                        .wants_report = true,
                        .report.arena = arena,
                        .announced = NAN};
    run->cell = arena_copy(arena, image->items, image->count, sizeof(double));
    run->cell[CELL_TIME] = program->start;
    machine_init(&run->machine, arena, &program->code, run->cell);
    run->machine.assign = run_assign;
    run->machine.timed = true;
    run->memories = arena_array(arena, program->memory_count, number_vec);
    run->attachments = arena_array(arena, program->attachment_count, void *);
    run->streams = arena_array(arena, program->streams.count, struct stream);
    for (size_t i = 0; i < program->streams.count; i++)
        run->streams[i] = stream_derive(seed, replication, program->streams.items[i]);
}

double run_value_at(struct run *run, struct formula formula, double time)
{
    double now = run_time(run);
    if (time == now)
        return run_value(run, formula);
    run_visit(run, time);
    double value = run_value(run, formula);
    run_visit(run, now);
    return value;
}

/* ---- Loops that take no time ---------------------------------------------------------------- */

static _Noreturn void refuse_loop(struct run *run)
{
    const struct owner *owners = run->program->owners.items;
    const index_vec *busy = &run->busy_owners;
    struct text names = {.arena = run->machine.arena};
    for (size_t i = 0; i < busy->count && i < MOST_OWNERS_NAMED; i++)
        text_add_format(&names, "%s'%s'", i ? ", " : "", owners[busy->items[i]].path);
    machine_fail(&run->machine, owners[busy->items[0]].origin,
                 "the clock stands still in a loop through %s%s; put a delay into the loop",
                 text_string(&names), busy->count > MOST_OWNERS_NAMED ? " and others" : "");
}

/* Past the limit the run goes on a little, to see who takes part. */
static void study_loop(struct run *run, uint32_t owner)
{
    bool known = run->busy_owners.count > MOST_OWNERS_NAMED;
    vec_each (const uint32_t, busy, &run->busy_owners)
        known |= *busy == owner;
    if (!known)
        vec_push(run->machine.arena, &run->busy_owners, owner);
    if (run->steps_now > MOST_STEPS_AT_ONCE + STEPS_TO_STUDY)
        refuse_loop(run);
}

void run_count_step(struct run *run, uint32_t owner)
{
    if (++run->steps_now > MOST_STEPS_AT_ONCE)
        study_loop(run, owner);
}

/* ---- Activities ----------------------------------------------------------------------------- */

static void call_all(struct run *run, const index_vec *handlers, double value)
{
    for (size_t i = 0; i < handlers->count; i++)
        run_call(run, handlers->items[i], value);
}

static void initialise(struct run *run, const struct activity *activity)
{
    uint64_t earlier_starts = (uint64_t)run->cell[activity->starts]++;
    run->cell[activity->epoch] = (double)(earlier_starts % UINT32_MAX + 1);
    call_all(run, &activity->hooks[MOMENT_INITIALISE], 0);
}

/* What starts together has one cause, and none of it causes the rest. */
static void call_all_witnessed(struct run *run, const index_vec *handlers)
{
    uint32_t cause = witness_lead(run);
    for (size_t i = 0; i < handlers->count; i++) {
        run_call(run, handlers->items[i], 0);
        witness_follow(run, cause);
    }
}

static void launch(struct run *run, const struct activity *activity)
{
    call_all(run, &activity->hooks[MOMENT_PREPARE], 0);
    if (run->witness)
        call_all_witnessed(run, &activity->hooks[MOMENT_START]);
    else
        call_all(run, &activity->hooks[MOMENT_START], 0);
}

void run_start_activity(struct run *run, uint32_t activity)
{
    initialise(run, &run->program->activities.items[activity]);
    launch(run, &run->program->activities.items[activity]);
}

void run_stop_activity(struct run *run, uint32_t number)
{
    const struct activity *activity = &run->program->activities.items[number];
    const index_vec *hooks = &activity->hooks[MOMENT_STOP];
    for (size_t i = hooks->count; i-- > 0;) /* what started last, within it, stops first */
        run_call(run, hooks->items[i], 0);
    run->cell[activity->epoch] = 0;
}

/* ---- Events --------------------------------------------------------------------------------- */

static inline bool is_of_epoch(const struct run *run, const struct handler *handler,
                               struct event event)
{
    return (uint32_t)run->cell[handler->epoch] == event.epoch;
}

/* A cancelled event stays in the list until it comes first or its room is needed. */
static inline bool is_live(const void *context, struct event event)
{
    const struct run *run = context;
    const struct handler *handler = &run->program->handlers.items[event.handler];
    return is_of_epoch(run, handler, event) &&
           (!handler->stands || handler->stands(run, handler->self, event.value));
}

bool run_event_stands(const struct run *run, struct event event)
{
    return is_live(run, event);
}

void run_make_room(struct run *run)
{
    event_list_make_room(&run->events, run->machine.arena, is_live, run);
}

void run_schedule_after(struct run *run, double delay, int priority, uint32_t handler, double value)
{
    if (!(delay >= 0)) {
        const struct program *program = run->program;
        const struct owner *owner = &program->owners.items[program->handlers.items[handler].owner];
        machine_fail(&run->machine, owner->origin, "the delay of '%s' is %s; it must be 0 or more",
                     owner->path, isnan(delay) ? "not a number (NaN)" : number_exact(delay).text);
    }
    run_schedule(run, run_time(run) + delay, priority, handler, value);
}

/* The epoch is followed by a cell that counts, so that no value comes twice. */
void run_cancel(struct run *run, uint32_t handler)
{
    double *epoch = &run->cell[run->program->handlers.items[handler].epoch];
    epoch[1] = epoch[1] < UINT32_MAX ? epoch[1] + 1 : 1;
    epoch[0] = epoch[1];
}

void run_stop(struct run *run)
{
    if (run->stage == RUN_GOING)
        run->stage = RUN_STOPPING;
}

void run_interrupt(struct run *run)
{
    enum run_stage going = RUN_GOING;
    atomic_compare_exchange_strong(&run->stage, &going, RUN_STOPPING);
}

double run_periodic_time(const struct run *run, double start, double count, double period)
{
    double time = start + count * period, end = run->program->end;
    return fabs(time - end) <= snap_distance * period ? end : time;
}

static void schedule_tick(struct run *run, double number)
{
    const struct program *program = run->program;
    double time = run_periodic_time(run, program->start, number, program->step);
    run_schedule(run, time, PRIORITY_FIRST, program->ticker, number);
}

void run_tick(struct run *run, const void *self, double number)
{
    (void)self;
    vec_each (const struct observer, observer, &run->observers)
        observer->tick(observer->context);
    for (enum moment moment = MOMENT_CATCH_UP; moment <= MOMENT_TICK; moment++)
        call_all(run, &run->program->hooks[moment], 0);
    schedule_tick(run, number + 1);
}

/* ---- The main loop -------------------------------------------------------------------------- */

static IN_LINE void take_step(struct run *run, uint32_t handler, double value)
{
    if (++run->steps_now > MOST_STEPS_AT_ONCE)
        study_loop(run, run->program->handlers.items[handler].owner);
    run_call(run, handler, value);
}

static IN_LINE void call_listeners(struct run *run, const struct region *region, bool is_witnessed)
{
    uint32_t cause = is_witnessed ? witness_lead(run) : 0;
    run->cell[region->waiting] = 0;
    for (size_t i = 0; i < region->listeners.count && run->stage == RUN_GOING; i++) {
        if (is_witnessed)
            witness_follow(run, cause);
        take_step(run, region->listeners.items[i], 0);
    }
}

/* All that follows from a handler at once: reactions to its changes first, then its messages. */
static IN_LINE void drain_calls(struct run *run, bool is_witnessed)
{
    while (run->stage == RUN_GOING) {
        if (calls_pending(&run->woken)) {
            if (is_witnessed)
                witness_call(run, &run->woken);
            call_listeners(run, &run->program->regions.items[calls_take(&run->woken).handler],
                           is_witnessed);
        } else if (calls_pending(&run->messages)) {
            if (is_witnessed)
                witness_call(run, &run->messages);
            struct event message = calls_take(&run->messages);
            if (is_live(run, message))
                take_step(run, message.handler, message.value);
        } else {
            return;
        }
    }
}

static void handle_consequences(struct run *run)
{
    drain_calls(run, false);
}

static void handle_witnessed_consequences(struct run *run)
{
    drain_calls(run, true);
}

void run_pass_time(struct run *run, double until)
{
    if (run->witness)
        witness_elapse(run, until);
    call_all(run, &run->program->hooks[MOMENT_ELAPSE], until);
    call_all(run, &run->program->hooks[MOMENT_REMEMBER], until);
    run_visit(run, until);
    run->steps_now = 0;
    run->busy_owners.count = 0;
}

static void announce_instant(struct run *run)
{
    if (!run->observers.count || run->announced == run_time(run))
        return;
    run->announced = run_time(run);
    vec_each (const struct observer, observer, &run->observers)
        observer->instant(observer->context, run_time(run));
}

static void start(struct run *run)
{
    const struct program *program = run->program;
    run->stage = RUN_GOING;
    if (program->dynamics.states.count || program->dynamics.guards.count)
        continuum_start(run);
    announce_instant(run);
    run_announce_channels(run);
    initialise(run, &program->activities.items[ROOT_ACTIVITY]);
    for (uint32_t channel = 0; channel < program->channels.count; channel++)
        run_restart_tally(run, channel);
    if (isfinite(program->step))
        schedule_tick(run, 1);
    if (run->witness) {
        run->witness->has_begun = true;
        witness_elapse(run, run_time(run)); /* which lets its hearer pause before the start */
    }
    launch(run, &program->activities.items[ROOT_ACTIVITY]);
    run->witness ? handle_witnessed_consequences(run) : handle_consequences(run);
}

static double next_event_time(struct run *run)
{
    struct event_list *events = &run->events;
    while (events->count && !is_live(run, events->events[0]))
        event_list_pop(events);
    return events->count ? event_list_first_time(events) : INFINITY;
}

/* Returns whether an event is due by the limit, to which the clock has then moved. */
static bool await_event(struct run *run, double limit)
{
    double time = next_event_time(run), target = time < limit ? time : limit;
    bool is_spent = isinf(time) && run->program->may_end_sooner && limit == run->program->end;
    if (target > run_time(run) && run->continuum) {
        continuum_advance(run, target);
        time = next_event_time(run);
    } else if (target > run_time(run) && isfinite(target) && !is_spent) {
        run_pass_time(run, target);
    }
    announce_instant(run);
    return time <= limit && isfinite(time) && run->stage == RUN_GOING;
}

/* Whether the clock can simply jump: nothing happens between events, and nobody is told. */
static bool is_quiet(const struct run *run)
{
    const index_vec *hooks = run->program->hooks;
    return !run->continuum && !run->trajectory.follow && !run->observers.count &&
           !hooks[MOMENT_ELAPSE].count && !hooks[MOMENT_REMEMBER].count;
}

/* The loop of run_advance, without all that a quiet run does not need. */
static void handle_quietly(struct run *run, double limit)
{
    struct event_list *events = &run->events;
    const struct handler *handlers = run->program->handlers.items;
    while (run->stage == RUN_GOING && events->count && event_list_first_time(events) <= limit) {
        double time = event_list_first_time(events);
        struct event event = events->events[0];
        const struct handler *handler = &handlers[event.handler];
        event_list_pop(events);
        if (RARELY(!is_of_epoch(run, handler, event) || (handler->stands && !is_live(run, event))))
            continue;
        if (time > run_time(run)) {
            run_set_time(run, time);
            run->steps_now = 1;
            run->busy_owners.count = 0;
        } else {
            run_count_step(run, handler->owner);
        }
        handler->call(run, handler->self, event.value);
        if (RARELY(calls_pending(&run->woken) || calls_pending(&run->messages)))
            handle_consequences(run);
    }
}

static void finish_if_over(struct run *run, double limit)
{
    if (run->stage == RUN_STOPPING || (run->stage == RUN_GOING && limit == run->program->end)) {
        run->stage = RUN_ENDED;
        call_all(run, &run->program->hooks[MOMENT_FINISH], 0);
    }
}

static void advance(struct run *run, double time)
{
    double end = run->program->end, limit = time < end ? time : end;
    if (run->stage == RUN_NEW)
        start(run);
    run->leap_limit = is_quiet(run) ? fmin(limit, DBL_MAX) : -INFINITY;
    if (is_quiet(run))
        handle_quietly(run, limit);
    while (run->stage == RUN_GOING && await_event(run, limit)) {
        struct event event = run->events.events[0];
        event_list_pop(&run->events);
        take_step(run, event.handler, event.value);
        handle_consequences(run);
    }
    finish_if_over(run, limit);
}

void run_forget(struct run *run)
{
    const struct program *program = run->program;
    size_t count = program->code.cells.count;
    if (!run->baseline)
        run->baseline = arena_array(run->machine.arena, count, double);
    memcpy(run->baseline, run->cell, count * sizeof(double));
    run->measured_from = run_time(run);
    for (uint32_t channel = 0; channel < program->channels.count; channel++)
        run_restart_tally(run, channel);
    call_all(run, &program->hooks[MOMENT_FORGET], 0);
}

/* What happens at the very end of the warm-up belongs to it. */
static void end_warm_up(struct run *run)
{
    double warmup = run->program->warmup;
    bool has_future =
        isfinite(run->program->end) || run->continuum || isfinite(next_event_time(run));
    if (run->stage == RUN_GOING && has_future)
        run_forget(run);
    else
        machine_fail(&run->machine, run->program->origin,
                     "the run has ended within its warm-up, which lasts until %s; shorten that, or "
                     "lengthen the run",
                     number_exact(warmup).text);
}

void run_advance(struct run *run, double time)
{
    if (run->measured_from < run->program->warmup && time >= run->program->warmup) {
        advance(run, run->program->warmup);
        end_warm_up(run);
    }
    advance(run, time);
}

static void handle_witnessed(struct run *run)
{
    struct event_key key = run->events.keys[0];
    struct event event = run->events.events[0];
    event_list_pop(&run->events);
    next_event_time(run);
    witness_event(run, key, event);
    take_step(run, event.handler, event.value);
    handle_witnessed_consequences(run);
}

bool run_step(struct run *run)
{
    const struct program *program = run->program;
    bool is_warming = run->measured_from < program->warmup;
    double limit = is_warming ? program->warmup : program->end;
    run->leap_limit = -INFINITY;
    if (run->stage == RUN_NEW) {
        start(run);
    } else if (run->stage == RUN_GOING && await_event(run, limit) && !run->is_midway) {
        handle_witnessed(run);
    } else if (run->is_midway) {
        run->witness->events++;
    } else {
        finish_if_over(run, limit);
        if (is_warming)
            end_warm_up(run);
    }
    return run->stage != RUN_ENDED;
}

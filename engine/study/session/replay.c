#include "study/session/replay.h"

#include "base/store.h"
#include "solver/solver.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_SNAPSHOTS = 64,
    MOST_SNAPSHOT_MEGABYTES = 512,
    FIRST_INTERVAL = 1024,
    BYTES_FOR_AN_EVENT = 256, /* that can be copied in the time that one takes */
    NEAR = 256,               /* facts or events */
};

/* ---- Snapshots ------------------------------------------------------------------------------ */

/* A foreign solver or block keeps state outside the store, so such runs are replayed from the
 * start. */
static bool can_snapshot(const struct replay *replay)
{
    const struct dynamics *dynamics = &replay->program->dynamics;
    return !replay->program->has_foreign_state &&
           (!dynamics->states.count || integrator_is_built_in(&dynamics->integrator));
}

static void drop_snapshots_after(struct replay *replay, uint32_t facts)
{
    while (replay->snapshots.count && vec_last(&replay->snapshots).facts >= facts)
        free(replay->snapshots.items[--replay->snapshots.count].image);
    if (replay->recent.facts >= facts) {
        free(replay->recent.image);
        replay->recent = (struct snapshot){0};
    }
}

void replay_forget(struct replay *replay)
{
    drop_snapshots_after(replay, 0);
    replay->interval = FIRST_INTERVAL;
}

size_t replay_run_size(const struct replay *replay)
{
    return store_in_use(replay->store);
}

size_t replay_snapshots_size(const struct replay *replay)
{
    size_t size = replay->recent.image ? store_image_size(replay->recent.image) : 0;
    vec_each (const struct snapshot, snapshot, &replay->snapshots)
        size += store_image_size(snapshot->image);
    return size;
}

/* Without memory for it there is no image, and replays merely take longer. */
static struct snapshot take_snapshot(const struct replay *replay)
{
    const struct witness *witness = replay->run->witness;
    return (struct snapshot){store_save(replay->store), replay->run, witness->facts,
                             witness->events, run_time(replay->run)};
}

static void thin_snapshots(struct replay *replay)
{
    size_t kept = 0;
    for (size_t i = 0; i < replay->snapshots.count; i++) {
        if (i % 2)
            replay->snapshots.items[kept++] = replay->snapshots.items[i];
        else
            free(replay->snapshots.items[i].image);
    }
    replay->snapshots.count = kept;
    replay->interval *= 2;
}

static void add_snapshot(struct replay *replay)
{
    if (replay->snapshots.count == MOST_SNAPSHOTS ||
        replay_snapshots_size(replay) / 1000000 > MOST_SNAPSHOT_MEGABYTES)
        thin_snapshots(replay);
    vec_reserve(replay->arena, &replay->snapshots, 1);
    struct snapshot snapshot = take_snapshot(replay);
    if (snapshot.image)
        replay->snapshots.items[replay->snapshots.count++] = snapshot;
    else
        replay->interval *= 2;
}

static bool is_snapshot_due(const struct replay *replay)
{
    uint64_t last = replay->snapshots.count ? vec_last(&replay->snapshots).events : 0;
    return replay->run->witness->events >=
           last + replay->interval + replay_run_size(replay) / BYTES_FOR_AN_EVENT;
}

/* Whoever steps through a run comes back to the same stretch again and again. */
static bool is_recent_due(const struct replay *replay, uint64_t first_event)
{
    const struct witness *witness = replay->run->witness;
    uint32_t goal = replay->errand->from.facts;
    return witness->facts < goal && goal - witness->facts <= NEAR &&
           witness->events > first_event + NEAR;
}

static bool lies_before(const struct snapshot *snapshot, struct spot spot)
{
    return snapshot->image &&
           (spot.is_settled ? snapshot->time <= spot.time : snapshot->facts < spot.facts);
}

/* It is zeroed if there is none. */
static struct snapshot best_snapshot(const struct replay *replay, struct spot spot)
{
    struct snapshot best =
        lies_before(&replay->recent, spot) ? replay->recent : (struct snapshot){0};
    vec_each (const struct snapshot, snapshot, &replay->snapshots)
        if (lies_before(snapshot, spot) && (!best.run || snapshot->events > best.events))
            best = *snapshot;
    return best;
}

/* ---- Hearing -------------------------------------------------------------------------------- */

static _Noreturn void halt(struct replay *replay, enum halt reason, bool is_settled)
{
    replay->halt = reason;
    replay->spot.is_settled = is_settled;
    machine_abandon(&replay->run->machine);
}

/* One that was done at a fact of another waits until that is over. */
static void do_deeds(struct replay *replay, uint32_t facts)
{
    while (!replay->is_acting && replay->next_deed < replay->deeds.count) {
        struct deed deed = replay->deeds.items[replay->next_deed];
        if (!deed.spot.is_settled && deed.spot.facts > replay->run->witness->facts)
            return;
        replay->next_deed++;
        if (deed.spot.is_settled || deed.spot.facts < facts)
            continue;
        uint32_t lead = witness_lead(replay->run);
        replay->is_acting = true;
        run_call(replay->run, deed.handler, deed.value);
        replay->is_acting = false;
        witness_follow(replay->run, lead);
        if (replay->errand->ends_with_deeds && replay->next_deed == replay->deeds.count)
            halt(replay, HALT_ASKED, false);
    }
}

static void hear_fact(void *context, struct run *run, const struct fact *fact)
{
    struct replay *replay = context;
    const struct errand *errand = replay->errand;
    struct spot from = errand->from;
    replay->has_arrived |= from.is_settled ? fact->time > from.time : fact->serial > from.facts;
    if (replay->has_arrived && errand->hear && !errand->hear(errand->context, run, fact))
        halt(replay, HALT_ASKED, false);
    replay->has_arrived |= !from.is_settled && fact->serial == from.facts;
    if (replay->is_interrupted && atomic_exchange(&replay->is_interrupted, false))
        halt(replay, HALT_INTERRUPTED, false); /* the clock may never move again */
    do_deeds(replay, fact->serial);
}

static void hear_elapse(void *context, struct run *run, double until)
{
    struct replay *replay = context;
    const struct errand *errand = replay->errand;
    replay->has_arrived |= errand->from.is_settled && until > errand->from.time;
    if (atomic_exchange(&replay->is_interrupted, false))
        halt(replay, HALT_INTERRUPTED, true);
    if (replay->has_arrived && errand->elapse)
        errand->elapse(errand->context, run, fmax(fmin(until, errand->until), run_time(run)));
    if (until > errand->until) {
        run_visit(run, fmax(errand->until, run_time(run)));
        halt(replay, HALT_TIME, true);
    }
}

static void hear_line(void *context, double time, const char *line)
{
    const struct replay *replay = context;
    if (replay->has_arrived)
        replay->errand->printer(replay->errand->context, time, line);
}

/* ---- Errands -------------------------------------------------------------------------------- */

static void release(void *object)
{
    struct replay *replay = object;
    replay_forget(replay);
    if (replay->run)
        arena_free(replay->run->machine.arena);
}

void replay_init(struct replay *replay, struct arena *arena, struct program *program, uint64_t seed,
                 uint64_t replication)
{
    *replay = (struct replay){arena, program, seed, replication, .interval = FIRST_INTERVAL};
    replay->reports = diag_aside(arena);
    replay->store = arena_defer(arena, store_free, store_new());
    arena_defer(arena, release, replay);
}

struct birth {
    struct replay *replay;
    struct arena *arena;
};

static void make_run(void *context)
{
    const struct birth *birth = context;
    struct replay *replay = birth->replay;
    struct run *run = arena_make(birth->arena, struct run);
    run_init(run, birth->arena, replay->program, replay->seed, replay->replication);
    run->machine.fixed_strings = &replay->program->code.strings;
    witness_attach(run);
    replay->run = run;
}

static void begin_anew(struct replay *replay)
{
    if (replay->run)
        arena_free(replay->run->machine.arena);
    replay->run = NULL;
    struct birth birth = {replay, arena_new_in(replay->store)};
    if (!birth.arena || !arena_protect(birth.arena, make_run, &birth))
        arena_exhausted(replay->arena);
}

static void schedule_outside(struct replay *replay)
{
    vec_each (const struct input, input, &replay->inputs)
        input_schedule(replay->run, *input);
    vec_each (const struct deed, deed, &replay->deeds)
        if (deed->spot.is_settled)
            run_schedule(replay->run, deed->spot.time, PRIORITY_LAST, deed->handler, deed->value);
}

struct leg {
    struct replay *replay;
    uint64_t first_event; /* of the errand, or of its recent snapshot */
    bool wants_recent, wants_snapshot;
};

/* Goes on until the errand is over, or a snapshot is due. */
static void go(void *context)
{
    struct leg *leg = context;
    struct replay *replay = leg->replay;
    const struct errand *errand = replay->errand;
    struct run *run = replay->run;
    bool saves = can_snapshot(replay) && !errand->meddles;
    witness_catch_up(run);
    if (run->stage == RUN_NEW)
        schedule_outside(replay);
    while (!leg->wants_recent && !leg->wants_snapshot) {
        replay->was_stopped = run->stage == RUN_STOPPING;
        if (!run_step(run))
            halt(replay, HALT_END, true);
        if (replay->has_arrived && errand->rest && !errand->rest(errand->context, run))
            halt(replay, HALT_ASKED, false);
        leg->wants_snapshot = saves && is_snapshot_due(replay);
        leg->wants_recent = saves && is_recent_due(replay, leg->first_event);
    }
}

static void set_out(struct replay *replay, const struct errand *errand)
{
    struct snapshot snapshot = best_snapshot(replay, errand->from);
    if (snapshot.run) {
        store_restore(replay->store, snapshot.image);
        replay->run = snapshot.run;
    } else {
        begin_anew(replay);
    }
    struct run *run = replay->run;
    run->witness->hearer = (struct hearer){hear_fact, hear_elapse, replay};
    run->printer = errand->printer ? hear_line : NULL;
    run->printer_context = replay;
    replay->errand = errand;
    replay->next_deed = 0;
    replay->is_acting = false;
    replay->has_arrived =
        errand->from.is_settled ? errand->from.time < replay->program->start : !errand->from.facts;
    diag_clear(replay->reports);
}

enum halt replay_run(struct replay *replay, const struct errand *errand)
{
    set_out(replay, errand);
    struct run *run = replay->run;
    for (uint64_t first_event = run->witness->events;;) {
        struct leg leg = {.replay = replay, .first_event = first_event};
        if (!machine_protect(&run->machine, replay->reports, go, &leg)) {
            replay->halt = HALT_FAULT;
            replay->spot.is_settled = true;
        }
        if (leg.wants_snapshot)
            add_snapshot(replay);
        if (leg.wants_recent) {
            free(replay->recent.image);
            replay->recent = take_snapshot(replay);
            first_event = run->witness->events;
        }
        if (!leg.wants_snapshot && !leg.wants_recent)
            break;
    }
    run->witness->hearer = (struct hearer){0};
    run->printer = NULL;
    replay->spot.facts = run->witness->facts;
    replay->spot.time = run_time(run);
    return replay->halt;
}

static bool stop_at_once(void *context, struct run *run, const struct fact *fact)
{
    (void)context, (void)run, (void)fact;
    return false;
}

enum halt replay_seek(struct replay *replay, struct spot spot)
{
    if (spot.is_settled)
        return replay_run(replay, &(struct errand){.from = spot, .until = spot.time});
    if (spot.facts)
        return replay_run(replay, &(struct errand){.from = spot_after_fact(spot.facts - 1),
                                                   .until = INFINITY,
                                                   .hear = stop_at_once});
    if (replay_run(replay, &(struct errand){.until = -INFINITY}) == HALT_TIME)
        replay->spot.is_settled = false;
    return replay->halt;
}

struct look {
    struct run *run;
    void (*work)(void *context);
    void *context;
};

static void look_at(void *context)
{
    const struct look *look = context;
    witness_catch_up(look->run);
    look->run->machine.tape = NULL;
    look->run->machine.depth = 0;
    look->run->machine.calls = NULL;
    look->work(look->context);
}

bool replay_look(struct replay *replay, void (*work)(void *context), void *context,
                 rube_diagnostics *diag)
{
    struct look look = {replay->run, work, context};
    return machine_protect(&replay->run->machine, diag, look_at, &look);
}

/* ---- Deeds ---------------------------------------------------------------------------------- */

static bool comes_later(struct spot deed, struct spot spot)
{
    if (deed.time != spot.time)
        return deed.time > spot.time;
    return !spot.is_settled && deed.facts >= spot.facts;
}

enum halt replay_act(struct replay *replay, struct deed deed)
{
    size_t count = replay->deeds.count;
    while (replay->deeds.count && comes_later(vec_last(&replay->deeds).spot, deed.spot))
        replay->deeds.count--;
    if (deed.spot.is_settled || count > replay->deeds.count)
        replay_forget(replay);
    else
        drop_snapshots_after(replay, deed.spot.facts);
    deed.port = arena_strdup(replay->arena, deed.port);
    deed.text = arena_strdup(replay->arena, deed.text);
    vec_push(replay->arena, &replay->deeds, deed);
    if (deed.spot.is_settled)
        return replay_seek(replay, spot_at(deed.spot.time));
    return replay_run(
        replay, &(struct errand){.from = deed.spot, .until = INFINITY, .ends_with_deeds = true});
}

/* Handing out the runs of an experiment, and taking in their results. */
#include "study/experiment/batches.h"
#include "study/experiment/journal.h"
#include "study/experiment/ledger.h"
#include "study/experiment/ranks.h"

/* An order should be long beside the cost of passing it on, and short enough to lose to a kill. */
enum { ORDER_MICROSECONDS = 10000, LONGEST_ORDER = 1 << 16, ORDER_BYTES = 1 << 18 };
/* How far the others may get ahead of a slow run. */
enum { MOST_WAITING = 1024, MOST_WAITING_BYTES = 64 << 20 };
enum { GLANCE_MILLISECONDS = 50 };

struct conductor {
    struct arena *arena;
    struct experiment *experiment;
    rube_diagnostics *diag;
    struct crew *crew;
    struct ledger *ledger;
    struct journal *journal; /* or NULL */
    struct order next;       /* its count is what the runs so far suggest */
    size_t open_orders;
    size_t replayed, replayed_bytes; /* of the parcels that waited once the journal was read */
};

/* ---- Orders --------------------------------------------------------------------------------- */

/* False if there is nothing to order now. How many runs a precision needs is not known before they
 * have come, so then no scenario is begun until the one before is finished. */
static bool plan_order(struct conductor *conductor, struct order *order)
{
    const struct request *request = &conductor->experiment->request;
    uint64_t most = request_most_runs(request);
    for (;;) {
        *order = conductor->next;
        ledger_trim(conductor->ledger, order);
        if (order->scenario != conductor->next.scenario)
            order->count = conductor->next.count = 1;
        if (order->scenario >= conductor->experiment->scenarios.count ||
            (order->first >= most && request->targets.count))
            return false;
        if (order->first < most)
            break;
        conductor->next = (struct order){order->scenario + 1, 0, 1};
    }
    uint64_t share = (most - order->first + conductor->crew->size) / (conductor->crew->size + 1);
    order->count = (uint32_t)(request->batches       ? most
                              : order->count < share ? order->count
                                                     : share);
    return true;
}

static void hand_out(struct conductor *conductor)
{
    const struct ledger *ledger = conductor->ledger;
    size_t usual = conductor->replayed + ORDERS_PER_THREAD * (size_t)conductor->crew->size;
    bool is_far_ahead = ledger->waiting.count > usual + MOST_WAITING ||
                        ledger->waiting_bytes > conductor->replayed_bytes + MOST_WAITING_BYTES;
    struct order order;
    while (!(is_far_ahead && conductor->open_orders) && plan_order(conductor, &order) &&
           conductor->crew->offer(conductor->crew, order)) {
        conductor->open_orders++;
        conductor->next.scenario = order.scenario;
        conductor->next.first = order.first + order.count;
    }
}

static void adapt_orders(struct conductor *conductor, struct order done, uint32_t microseconds,
                         size_t bytes)
{
    double growth =
        fmin(ORDER_MICROSECONDS / (microseconds + 1.0), (double)ORDER_BYTES / (double)bytes);
    if (done.scenario == conductor->next.scenario)
        conductor->next.count =
            (uint32_t)fmin(fmax(done.count * fmin(growth, 8), 1), LONGEST_ORDER);
}

static void take_in(struct conductor *conductor)
{
    struct delivery delivery;
    if (!conductor->crew->collect(conductor->crew, GLANCE_MILLISECONDS, &delivery))
        return;
    conductor->open_orders--;
    if (!delivery.bytes.data)
        arena_exhausted(conductor->arena);
    struct unpacking head = unpacking_of(delivery.bytes);
    uint32_t microseconds;
    struct order done = unpack_head(&head, &microseconds);
    if (!done.count) {
        arena_free(delivery.arena);
        return;
    }
    adapt_orders(conductor, done, microseconds, delivery.bytes.size);
    if (conductor->journal)
        journal_add(conductor->journal, delivery.bytes, conductor->diag);
    ledger_accept(conductor->ledger, delivery);
}

/* ---- The whole ------------------------------------------------------------------------------ */

/* Runs that were resumed are left out, since they say nothing about the time that is left. */
static void tell_progress(const struct conductor *conductor, uint64_t resumed, bool is_over)
{
    struct experiment *experiment = conductor->experiment;
    const struct ledger *ledger = conductor->ledger;
    uint64_t done = experiment->summary.runs + experiment->summary.failures - resumed, total = done;
    if (!is_over && !ledger_is_closed(ledger))
        total += ledger_estimate(ledger) * (experiment->scenarios.count - ledger->scenario) -
                 ledger->run;
    if (experiment->progress &&
        !experiment->progress(experiment->progress_context, "runs", done, total))
        experiment->is_interrupted = true;
}

static void conduct(struct conductor *conductor)
{
    struct experiment *experiment = conductor->experiment;
    for (struct delivery old; conductor->journal && journal_replay(conductor->journal, &old);)
        ledger_accept(conductor->ledger, old);
    conductor->replayed = conductor->ledger->waiting.count;
    conductor->replayed_bytes = conductor->ledger->waiting_bytes;
    uint64_t resumed = experiment->summary.runs + experiment->summary.failures;
    while (!ledger_is_closed(conductor->ledger) && !experiment->is_interrupted) {
        tell_progress(conductor, resumed, false);
        hand_out(conductor);
        take_in(conductor);
    }
    while (conductor->open_orders) {
        conductor->crew->halt(conductor->crew);
        take_in(conductor);
    }
    tell_progress(conductor, resumed, true);
}

static void describe_scenarios(struct experiment *experiment, const struct program *program)
{
    const struct request *request = &experiment->request;
    for (size_t i = 0; i < experiment->scenarios.count; i++) {
        struct results *results = &experiment->scenarios.items[i].results;
        struct variant variant = scenario_variant(experiment->arena, experiment, i);
        *results = (struct results){.arena = experiment->arena,
                                    .seed = request->seed,
                                    .first_replication = request->first_replication,
                                    .are_batches = request->batches > 0};
        results_describe(results, program, &variant);
        experiment->scenarios.items[i].slices = (struct slices){
            .start = program->start, .end = fmin(request->sliced_until, program->end)};
    }
}

/* A fault that this scenario has before it runs is most likely one that all have. */
static const struct program *prepare_first(struct experiment *experiment, struct programs *programs,
                                           rube_diagnostics *diag)
{
    const struct prepared *first = programs_take(programs, experiment->first_sound);
    if (!first)
        arena_exhausted(experiment->arena);
    for (size_t i = 0; i < rube_diagnostics_count(first->diag); i++)
        diag_pass_on(diag, rube_diagnostics_get(first->diag, i));
    if (!first->program)
        return NULL;
    struct request *request = &experiment->request;
    if (request->batches && isinf(first->program->end)) {
        diag_call_error(diag, (struct origin){0},
                        "--batches needs a run with an end; pass --until");
        return NULL;
    }
    request->seed = request->has_seed ? request->seed : first->program->seed;
    describe_scenarios(experiment, first->program);
    return first->program;
}

/* No more threads and ranks than can be kept busy. */
static struct crew *hire(const struct conductor *conductor, struct programs *programs,
                         const struct program *first)
{
    const struct experiment *experiment = conductor->experiment;
    const struct request *request = &experiment->request;
    uint64_t orders =
        experiment->scenarios.count * (request->batches ? 1 : request_most_runs(request));
    uint64_t at_once = first->uses_files || first->runs_alone ? 1 : orders;
    bool needs_ranks = experiment->transport.ranks > 1 && at_once > request->jobs;
    struct crew *own = crew_of_threads(
        conductor->arena, experiment, programs,
        (uint32_t)(at_once < request->jobs ? at_once : request->jobs), conductor->diag);
    return own && needs_ranks ? crew_of_ranks(conductor->arena, experiment, own, conductor->diag)
                              : own;
}

static bool conduct_in(struct arena *arena, struct experiment *experiment, rube_diagnostics *diag)
{
    struct conductor conductor = {arena, experiment, diag, .next.count = 1};
    struct programs *programs = programs_new(arena, experiment, diag);
    const struct program *first = prepare_first(experiment, programs, diag);
    if (!first || !journal_open(arena, experiment, first->fingerprint, &conductor.journal, diag))
        return false;
    conductor.ledger = ledger_new(arena, experiment, diag);
    conductor.crew = hire(&conductor, programs, first);
    if (!conductor.crew)
        return false;
    conduct(&conductor);
    experiment->summary.complete =
        ledger_is_closed(conductor.ledger) && !conductor.ledger->is_broken;
    experiment->summary.ahead = ledger_runs_ahead(conductor.ledger);
    if (conductor.journal)
        experiment->summary.journal = journal_end(conductor.journal, experiment->summary.complete);
    return !conductor.ledger->is_broken;
}

bool experiment_conduct(struct experiment *experiment, rube_diagnostics *diag)
{
    if (!experiment->scenarios.count)
        vec_push(experiment->arena, &experiment->scenarios, (struct scenario){0});
    experiment->summary.scenarios = experiment->scenarios.count;
    if (!request_settle(&experiment->request, diag))
        return false;
    struct arena *arena = arena_child(experiment->arena);
    bool has_results = conduct_in(arena, experiment, diag);
    arena_free(arena);
    vec_each (struct scenario, scenario, &experiment->scenarios)
        if (has_results && experiment->request.batches)
            batches_conclude(scenario, diag);
    return has_results;
}

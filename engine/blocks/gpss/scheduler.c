/* Moving transactions: all that are due at one time are taken together, and moved until none can.
 */
#include "blocks/gpss/network.h"

#include "base/hints.h"
#include "base/number.h"
#include "blocks/gpss/positions.h"
#include "blocks/gpss/testimony.h"

/* Only every so many moves count as a step towards the limit for one instant, and only those that a
 * loop needs: a jump, or the start of a transaction's turn. Each instant counts them anew. */
enum { MOVES_IN_A_STEP = 7 };

static inline void count_move(struct network *network, const struct step *step)
{
    if (RARELY(++network->moves_uncounted >= MOVES_IN_A_STEP)) {
        network->moves_uncounted = 0;
        run_count_step(network->run, step->owner);
    }
}

OUT_OF_LINE static void trace(struct network *network, const struct transaction *transaction,
                              const struct step *step)
{
    struct run *run = network->run;
    if (!run->printer)
        return;
    char line[128];
    snprintf(line, sizeof line, "transaction %s comes to block %u, %s",
             number_exact(transaction->number).text, (unsigned)step->number,
             statements[step->verb].name);
    run->printer(run->printer_context, run_time(run), line);
}

static bool is_outranked(struct network *network, uint32_t place)
{
    uint32_t first = network->current.first;
    network->must_yield = false;
    return first && token_of(network, first)->priority > token_of(network, place)->priority;
}

uint32_t block_now(const struct network *network, const struct step *step)
{
    if (network->blocks.items == network->plan->blocks.items && step->current != NO_INDEX)
        return step->number;
    uint32_t number = (uint32_t)network->blocks.count - 1;
    while (number && network->blocks.items[number]->owner != step->owner)
        number--;
    return number;
}

static const struct step *block_numbered(struct network *network, uint32_t number)
{
    if (number >= network->blocks.count)
        network_fail(
            network,
            "there is no block after the last; end the network with a terminate or a transfer");
    return network->blocks.items[number];
}

/* Moves one transaction until it stops, or has woken one of higher priority. */
static IN_LINE void pass_blocks(struct network *network, uint32_t place)
{
    struct transaction *transaction = transaction_at(network, place);
    const struct step *step = block_numbered(network, transaction->next_block);
    count_move(network, step);
    for (;;) {
        network->step = step;
        if (RARELY(transaction->is_traced))
            trace(network, transaction, step);
        if (!step->may_refuse)
            transaction_enter(network, transaction);
        if (!step->perform(network, step, transaction))
            return;
        /* Making a transaction, which may move them all in memory, sets the flag too. */
        if (network->must_yield) {
            transaction = transaction_at(network, place);
            if (is_outranked(network, place))
                break;
        }
        step = step->following;
        if (RARELY(!step || step->number != transaction->next_block))
            count_move(network, step = block_numbered(network, transaction->next_block));
    }
    transaction->where = AT_CURRENT;
    chain_insert_by_priority(network, &network->current, place, true);
}

OUT_OF_LINE static void end_start(struct network *network)
{
    const struct step *start = network->start;
    network->start = NULL;
    network->step = start;
    if (argument_flag(&start->arguments[1], network->plan->is_world))
        network_report(network, argument_flag(&start->arguments[2], network->plan->is_world));
}

OUT_OF_LINE void network_conclude(struct network *network)
{
    if (network->is_moving || !network->start)
        return;
    end_start(network);
    network_obey(network);
}

static IN_LINE void move(struct network *network, uint32_t place)
{
    struct transaction *transaction = transaction_at(network, place);
    transaction->where = AT_ACTIVE;
    network->tallies[transaction->block].current--;
    network->active = network->moving = place;
    network->must_yield = false;
    pass_blocks(network, place);
    network->tallies[transaction_at(network, place)->block].current++;
    network->active = network->moving = 0;
    if (RARELY(!network->is_moving))
        network_conclude(network);
}

/* Moves a transaction that is on no chain, unless that is 0, and then all that are current. */
static IN_LINE void drain(struct network *network, uint32_t place)
{
    for (;; place = 0) {
        if (!place) {
            place = network->current.first;
            if (!place || !network->is_moving || network->run->stage != RUN_GOING)
                break;
            chain_remove(network, &network->current, place);
        }
        move(network, place);
    }
    network->step = NULL;
}

/* ---- The future events chain ---------------------------------------------------------------- */

static inline double next_due(struct network *network)
{
    return future_first_time(&network->future);
}

static void set_clock(struct network *network, double time)
{
    bool is_new = time > network->clock;
    network->clock = time;
    if (is_new)
        network->moves_uncounted = 0;
    if (RARELY(is_new && network->clock_entity))
        entity_changed(network, network->entities.items[network->clock_entity]);
}

/* Takes out the item that has `rank` others left before it, and returns its place. `left` is a
 * Fenwick tree that counts them, so that a crowd is shuffled in n log n steps. */
static uint32_t take_by_rank(uint32_t *left, uint32_t size, uint32_t rank)
{
    uint32_t place = 0, stride = 1;
    while (stride <= size / 2)
        stride *= 2;
    for (; stride; stride /= 2) {
        if (place + stride > size)
            continue;
        uint32_t *count = &left[place + stride - 1];
        if (*count > rank) {
            --*count;
        } else {
            rank -= *count;
            place += stride;
        }
    }
    return place;
}

/* GPSS World takes transactions that are due together in random order. */
static void ready_shuffled(struct network *network, index_vec *due)
{
    uint32_t size = (uint32_t)due->count;
    for (uint32_t i = 1; i <= size; i++)
        vec_push(network->arena, due, i & (0 - i));
    for (uint32_t count = size; count > 0; count--) {
        uint32_t rank = count > 1 ? world_draw(network->streams, count) : 0;
        transaction_ready(network, due->items[take_by_rank(due->items + size, size, rank)]);
    }
}

OUT_OF_LINE static void ready_all_due(struct network *network, uint32_t first)
{
    index_vec *due = &network->due;
    vec_push(network->arena, due, first);
    while (next_due(network) == network->clock)
        vec_push(network->arena, due, future_take(&network->future));
    if (due->count > 1 && network->plan->is_world)
        ready_shuffled(network, due);
    else
        vec_each (const uint32_t, place, due)
            transaction_ready(network, *place);
    due->count = 0;
    if (network->testimony)
        note_due_together(network);
}

/* One that is due alone is returned, since it need not go by way of the current events chain. */
static inline uint32_t bring_due(struct network *network, double time)
{
    uint32_t first = future_take(&network->future);
    set_clock(network, time);
    if (RARELY(network->positions))
        positions_begin_instant(network);
    if (RARELY(network->current.first || next_due(network) == time)) {
        ready_all_due(network, first);
        return 0;
    }
    return first;
}

/* ---- Turns ---------------------------------------------------------------------------------- */

static void publish_block(struct network *network, const struct step *step)
{
    struct run *run = network->run;
    struct block_tally *tally = &network->tallies[step->number];
    if (step->current == NO_INDEX) /* it has been inserted during the run */
        return;
    if (network->testimony && witness_last_deed(run, step->owner).serial)
        witness_follow(run, witness_last_deed(run, step->owner).serial);
    uint64_t passed = tally->entries - tally->jumps - tally->current;
    if (passed != tally->published_entries)
        run_set(run, step->entered, (double)tally->entries);
    if (tally->jumps != tally->published_jumps)
        run_set(run, step->jumped, (double)tally->jumps);
    if ((double)tally->entries != run->cell[run->program->channels.items[step->entries].cell])
        run_set(run, step->entries, (double)tally->entries);
    tally->published_entries = passed;
    tally->published_jumps = tally->jumps;
    run_set(run, step->current, network->is_stopped ? 0 : tally->current);
}

/* The channels are brought up to date once a turn, and only if anything looks at them. */
static void publish(struct network *network)
{
    const struct plan *plan = network->plan;
    struct run *run = network->run;
    uint32_t lead = network->testimony ? witness_lead(run) : 0;
    for (size_t i = 1; i < network->blocks.count; i++)
        publish_block(network, network->blocks.items[i]);
    vec_each (const struct mirror, mirror, &plan->mirrors) {
        double number = mirror->name == NO_INDEX ? mirror->number
                                                 : run->cell[plan->names.items[mirror->name].cell];
        const struct entity *entity = entity_find(network, mirror->class, number);
        bool has_value = mirror->class == CLASS_SAVEVALUE || mirror->class == CLASS_SWITCH;
        bool is_empty = !entity || (network->is_stopped && !has_value);
        double content = is_empty ? 0 : has_value ? entity->value : entity->level.now;
        if (network->testimony)
            witness_follow(run, entity ? entity_trail_of(network, entity)->fact : 0);
        run_set(run, mirror->channel, isnan(content) ? 0 : content);
    }
    if (network->testimony)
        witness_follow(run, lead);
    run_set(run, plan->changed, 0);
}

void network_plan_turn(struct network *network)
{
    struct run *run = network->run;
    double time = network->current.first ? network->clock : next_due(network);
    run_cancel(run, network->plan->timer);
    if (network->is_moving)
        run_schedule(run, greater(time + network->offset, run_time(run)), PRIORITY_NORMAL,
                     network->plan->timer, time);
}

static void end_turn(struct network *network)
{
    network_plan_turn(network);
    if (network->is_published)
        publish(network);
}

void network_take_turn(struct network *network)
{
    drain(network, 0);
    end_turn(network);
}

/* While nothing else in the model has anything to do, the network keeps its turn. */
void network_wake(struct run *run, const void *self, double time)
{
    struct network *network = network_in(run, self);
    bool is_due = next_due(network) == time;
    do {
        drain(network, is_due ? bring_due(network, time) : 0);
        time = next_due(network);
        is_due = true;
    } while (network->is_moving && !network->is_published && run_leap(run, time + network->offset));
    end_turn(network);
}

struct network *network_resume(struct run *run, const struct plan *plan)
{
    struct network *network = network_in(run, plan);
    if (!network || !network->is_moving)
        return NULL;
    set_clock(network,
              greater(network->clock, lesser(run_time(run) - network->offset, next_due(network))));
    return network;
}

/* ---- Beginning and end ---------------------------------------------------------------------- */

static bool is_looked_at(const struct run *run, const struct plan *plan)
{
    const struct channel *channels = run->program->channels.items;
    bool is_read = run->observers.count || channels[plan->changed].regions.count;
    vec_each (const struct mirror, mirror, &plan->mirrors)
        is_read |= channels[mirror->channel].is_read;
    for (size_t i = 1; i < plan->blocks.count; i++)
        is_read |= channels[plan->blocks.items[i]->current].is_read;
    return is_read;
}

void network_start(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct plan *plan = self;
    step_vec blocks = network_in(run, plan) ? network_in(run, plan)->blocks : plan->blocks;
    if (network_in(run, plan))
        arena_free(network_in(run, plan)->arena);
    run->attachments[plan->slot] = NULL;
    struct arena *arena = arena_child(run->machine.arena);
    struct network *network = arena_make(arena, struct network);
    *network = (struct network){run,
                                arena,
                                plan,
                                blocks,
                                run_time(run),
                                run_time(run),
                                .is_published = is_looked_at(run, plan),
                                .watches_blocks = run->observers.count};
    future_init(&network->future, arena);
    network->tallies = arena_array(arena, blocks.count + 1, struct block_tally);
    network->testimony = run->witness ? arena_make(arena, struct testimony) : NULL;
    network->known = arena_array(arena, plan->cache_count + 1, struct entity *);
    vec_push(arena, &network->transactions, (struct transaction){0});
    vec_push(arena, &network->entities, NULL);
    vec_push(arena, &network->ties, (struct tie){0});
    vec_push(arena, &network->meetings, (struct meeting){0});
    vec_each (const struct gpss_name, name, &plan->names)
        if (name->kind == NAME_AUTOMATIC)
            run->cell[name->cell] = 0;
    for (int number = 1; number <= SEEDED_STREAMS; number++)
        network_seed(network, number, number);
    run->attachments[plan->slot] = network;
    network_obey(network);
    end_turn(network);
}

void network_discard_transactions(struct network *network)
{
    for (uint32_t place = 1; place < network->transactions.count; place++) {
        struct transaction *transaction = transaction_at(network, place);
        bool is_ours = transaction->where == AT_NOWHERE ? transaction->facilities
                                                        : transaction->where != AT_AWAY;
        if (is_ours && token_of(network, place)->serial == transaction->serial)
            run_end_token(network->run, place);
        *transaction = (struct transaction){.number = transaction->number};
    }
    network->current = (struct chain){0};
    arena_free(network->future.far.storage);
    future_init(&network->future, network->arena);
}

void network_stop(struct run *run, const void *self, double unused)
{
    (void)unused;
    struct network *network = network_resume(run, self);
    if (!network)
        return;
    network_discard_transactions(network);
    network->is_moving = false;
    network->start = NULL;
    network->is_stopped = true;
    if (network->is_published)
        publish(network);
}

void network_finish(struct run *run, const void *self, double unused)
{
    (void)unused;
    struct network *network = network_resume(run, self);
    if (network && network->start) {
        if (!network->current.first && isinf(next_due(network)) && !run->events.count)
            diag_warning(run->machine.diag, network->start->origin,
                         "no transaction can move any more, with the termination count still at %s",
                         number_exact(network->termination_count).text);
        end_start(network);
    }
    if (network_in(run, self))
        network_warn(network_in(run, self));
}

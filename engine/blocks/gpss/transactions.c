/* The life of a transaction, and the chains that it can wait on. */
#include "blocks/gpss/network.h"

#include "base/hints.h"
#include "blocks/gpss/positions.h"
#include "blocks/gpss/testimony.h"

static void note_lapse(struct lapse *lapse, uint32_t block, uint32_t entity)
{
    if (lapse->count++ == 0)
        *lapse = (struct lapse){1, block, entity};
}

OUT_OF_LINE static void note_ownership(struct network *network, uint32_t place, uint32_t block)
{
    uint32_t owned = 0;
    for (size_t i = 1; !network->ended_as_owner.count && i < network->entities.count; i++)
        owned = network->entities.items[i]->owner == place ? (uint32_t)i : owned;
    if (owned || network->ended_as_owner.count)
        note_lapse(&network->ended_as_owner, block, owned);
}

OUT_OF_LINE static void cut_ties(struct network *network, uint32_t place)
{
    struct transaction *transaction = transaction_at(network, place);
    uint32_t queue = transaction->queue;
    while (transaction->ties) {
        struct entity *entity =
            network->entities.items[network->ties.items[transaction->ties].entity];
        queue = entity->class == CLASS_QUEUE ? entity->place : queue;
        transaction->facilities -= entity->class == CLASS_FACILITY;
        tie_remove(network, &entity->members, transaction->ties, &transaction->ties);
        entity_changed(network, entity);
    }
    if (queue)
        note_lapse(&network->ended_in_queue, transaction->block, queue);
}

/* A facility stays taken for ever, as in GPSS World, so its owner's record is never used again.
 * Returns whether the record is free. */
static inline bool dismiss(struct network *network, uint32_t place)
{
    struct transaction *transaction = transaction_at(network, place);
    if (RARELY(transaction->where != AT_ACTIVE))
        transaction_detach(network, place);
    if (RARELY(transaction->ties || transaction->queue))
        cut_ties(network, place);
    if (RARELY(transaction->facilities))
        note_ownership(network, place, transaction->block);
    network->tallies[transaction->block].current -= place != network->moving;
    if (RARELY(network->watches_blocks))
        blocks_changed(network, transaction, transaction->block, 0);
    transaction->block = 0;
    transaction->where = AT_NOWHERE;
    return !transaction->facilities;
}

void transaction_end(struct network *network, uint32_t place)
{
    if (dismiss(network, place))
        token_end(&network->run->tokens, place);
}

/* Makes the record of a place exist, and be free. */
OUT_OF_LINE static void vacate(struct network *network, uint32_t place)
{
    for (; network->transactions.count <= place; network->must_yield = true)
        vec_push(network->arena, &network->transactions, (struct transaction){0});
    if (transaction_at(network, place)->where != AT_NOWHERE) /* it was sent away, and ended there */
        dismiss(network, place);
}

static IN_LINE void enrol(struct network *network, uint32_t place, uint32_t next_block)
{
    if (RARELY(place >= network->transactions.count ||
               transaction_at(network, place)->where != AT_NOWHERE))
        vacate(network, place);
    struct transaction *transaction = transaction_at(network, place);
    token_of(network, place)->is_held = true;
    double number = ++network->transactions_made;
    *transaction = (struct transaction){.next_block = next_block,
                                        .number = number,
                                        .set = number,
                                        .serial = token_of(network, place)->serial,
                                        .where = AT_ACTIVE};
}

void transaction_adopt(struct network *network, uint32_t place, uint32_t next_block)
{
    enrol(network, place, next_block);
}

uint32_t transaction_new(struct network *network, uint32_t next_block, double priority)
{
    struct run *run = network->run;
    uint32_t place = token_new(&run->tokens, &run->machine,
                               network->step ? &network->step->origin : &network->plan->origin);
    token_of(network, place)->priority = priority;
    token_of(network, place)->born = network->clock;
    enrol(network, place, next_block);
    return place;
}

/* NULL unless it waits on a chain of transactions. */
static struct chain *chain_holding(struct network *network, const struct transaction *transaction)
{
    switch (transaction->where) {
    case AT_CURRENT:
        return &network->current;
    case AT_DELAY:
    case AT_LINKED:
        return &network->entities.items[transaction->holder]->delay;
    case AT_PENDING:
        return &network->entities.items[transaction->holder]->pending;
    default:
        return NULL;
    }
}

double transaction_detach(struct network *network, uint32_t place)
{
    struct transaction *transaction = transaction_at(network, place);
    struct chain *chain = chain_holding(network, transaction);
    enum whereabouts where = transaction->where;
    if (chain)
        chain_remove(network, chain, place);
    if (where == AT_LINKED)
        entity_add(network, network->entities.items[transaction->holder], -1);
    if (where == AT_MEETING)
        meeting_leave(network, place);
    while (transaction->waits) {
        struct entity *entity =
            network->entities.items[network->ties.items[transaction->waits].entity];
        tie_remove(network, &entity->retry, transaction->waits, &transaction->waits);
    }
    if (where == AT_FUTURE)
        future_cancel(&network->future, place);
    transaction->where = AT_ACTIVE;
    return where == AT_FUTURE      ? transaction->time - network->clock
           : where == AT_SUSPENDED ? transaction->time
                                   : 0;
}

bool transaction_hold(struct network *network, uint32_t place, double time_left)
{
    struct transaction *transaction = transaction_at(network, place);
    if (!transaction->interruptions)
        return false;
    transaction->where = AT_SUSPENDED;
    transaction->time = time_left;
    return true;
}

static bool waits_for(const struct network *network, const struct transaction *transaction,
                      uint32_t entity)
{
    uint32_t tie = transaction->waits;
    while (tie && network->ties.items[tie].entity != entity)
        tie = network->ties.items[tie].sibling;
    return tie;
}

void transaction_await_change(struct network *network, uint32_t place)
{
    struct transaction *transaction = transaction_at(network, place);
    if (network->plan->reads_outside)
        entity_read(network, entity_numbered(network, CLASS_CLOCK, OUTSIDE_ENTITY, NO_INDEX));
    vec_each (const uint32_t, read, &network->reads) {
        struct chain *retry = &network->entities.items[*read]->retry;
        if (!waits_for(network, transaction, *read))
            tie_add(network, retry, retry->last,
                    (struct tie){.entity = *read, .transaction = place}, &transaction->waits);
    }
    transaction->where = AT_RETRY;
    transaction->was_delayed = true;
}

void transaction_set_priority(struct network *network, uint32_t place, double priority)
{
    const struct transaction *transaction = transaction_at(network, place);
    struct chain *chain =
        transaction->where == AT_LINKED ? NULL : chain_holding(network, transaction);
    token_of(network, place)->priority = priority;
    network->must_yield = true;
    if (chain) {
        chain_remove(network, chain, place);
        chain_insert_by_priority(network, chain, place, false);
    }
}

void transaction_retry(struct network *network, uint32_t place, const struct entity *changed)
{
    if (transaction_at(network, place)->where != AT_RETRY)
        return;
    transaction_detach(network, place);
    transaction_ready(network, place);
    transaction_stir(network, place, STIR_WOKEN, changed);
}

/* An EQU may have made a name stand for a numbered parameter. GPSS text has no case. */
static uint32_t key_in_network(struct network *network, uint32_t key)
{
    const struct plan *plan = network->plan;
    const char *text = key & NUMBERED_KEY ? "" : machine_string(&network->run->machine, key);
    vec_each (const struct gpss_name, name, &plan->names)
        if (plan->is_world ? same_ignoring_case(name->text, text) : name->key == key)
            return name->kind == NAME_AUTOMATIC
                       ? name->key
                       : parameter_key(network, network->run->cell[name->cell]);
    return key;
}

uint32_t transaction_steer(struct run *run, const void *self, uint32_t number, uint32_t key,
                           double value)
{
    struct network *network = network_resume(run, self);
    uint32_t place = network ? transaction_numbered(network, number) : 0;
    if (!place || token_of(network, place)->serial != transaction_at(network, place)->serial)
        return 0;
    token_set(&run->tokens, run->machine.arena, place, key_in_network(network, key), value);
    if (network->positions)
        positions_follow(network, place);
    bool was_waiting = transaction_at(network, place)->where == AT_RETRY;
    transaction_retry(network, place, NULL);
    if (was_waiting && network->testimony) /* the next fact is that of the change */
        trail_of(network, place)->waker = run->witness->facts + 1;
    network_plan_turn(network);
    return place;
}

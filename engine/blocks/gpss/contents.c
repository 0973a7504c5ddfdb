/* Blocks that change how much an entity holds: storages, queues and tables. */
#include "blocks/gpss/network.h"

#include "base/number.h"

enum { ENTITY, UNITS };

static inline double units_of(struct network *network, const struct step *step)
{
    return RARELY(step->arguments[UNITS].given)
               ? argument_whole(network, &step->arguments[UNITS], 1, 0)
               : 1;
}

static inline void take_out(struct network *network, struct entity *entity, double units)
{
    if (units > entity->level.now)
        network_fail(network, "the %s %s holds %s, so %s cannot leave it",
                     class_name(entity->class), entity_name(network, entity),
                     number_exact(entity->level.now).text, number_exact(units).text);
    entity_add(network, entity, -units);
}

/* ---- Storages ------------------------------------------------------------------------------- */

static struct entity *storage_of(struct network *network, const struct step *step)
{
    return entity_defined(network, argument_entity(network, &step->arguments[ENTITY]));
}

static bool has_room(const struct entity *storage, double units)
{
    return !storage->unavailable && storage->level.now + units <= storage->value;
}

bool storage_admits(struct network *network, const struct step *step)
{
    return has_room(entity_read(network, storage_of(network, step)), units_of(network, step));
}

/* Every waiter that fits is let in, even past one that does not. */
void storage_admit_waiters(struct network *network, struct entity *storage)
{
    for (uint32_t place = storage->delay.first, next; place && has_room(storage, 1); place = next) {
        struct transaction *waiter = transaction_at(network, place);
        next = waiter->next;
        if (!has_room(storage, waiter->time))
            continue;
        chain_remove(network, &storage->delay, place);
        transaction_admit(network, waiter);
        entity_add(network, storage, waiter->time);
        transaction_ready(network, place);
        transaction_stir(network, place, STIR_ADMITTED, storage);
    }
    entity_changed(network, storage);
}

bool perform_enter(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    struct entity *storage = storage_of(network, step);
    double units = units_of(network, step);
    if (has_room(storage, units)) {
        transaction_enter(network, transaction);
        entity_add(network, storage, units);
        return true;
    }
    if (units > storage->value)
        network_fail(network, "it asks for %s of the storage %s, which has only %s",
                     number_exact(units).text, entity_name(network, storage),
                     number_exact(storage->value).text);
    transaction->where = AT_DELAY;
    transaction->holder = storage->place;
    transaction->time = units;
    transaction->was_delayed = true;
    chain_insert_by_priority(network, &storage->delay, network->active, false);
    return false;
}

bool perform_leave(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    (void)transaction;
    struct entity *storage = storage_of(network, step);
    take_out(network, storage, units_of(network, step));
    storage_admit_waiters(network, storage);
    return true;
}

bool perform_savail(struct network *network, const struct step *step,
                    struct transaction *transaction)
{
    (void)transaction;
    struct entity *storage = storage_of(network, step);
    storage->unavailable = step->verb == VERB_sunavail;
    storage_admit_waiters(network, storage);
    return true;
}

bool perform_sunavail(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    return perform_savail(network, step, transaction);
}

/* ---- Queues and tables ---------------------------------------------------------------------- */

bool perform_queue(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    struct entity *queue = argument_entity(network, &step->arguments[ENTITY]);
    uint32_t tie = RARELY(transaction->ties) ? tie_find(network, transaction, queue) : 0;
    entity_add(network, queue, units_of(network, step));
    if (tie) {
        network->ties.items[tie].value = network->clock;
    } else if (!transaction->queue || transaction->queue == queue->place) {
        transaction->queue = queue->place;
        transaction->queued = network->clock;
    } else {
        struct tie further = {
            .entity = queue->place, .transaction = network->active, .value = network->clock};
        tie_add(network, &queue->members, 0, further, &transaction->ties);
    }
    return true;
}

/* How long a transaction has been in a queue, which it leaves; NaN if it is not in it. */
static double end_wait(struct network *network, struct transaction *transaction,
                       struct entity *queue)
{
    if (transaction->queue == queue->place) {
        transaction->queue = 0;
        return network->clock - transaction->queued;
    }
    uint32_t tie = tie_find(network, transaction, queue);
    if (!tie)
        return NAN;
    double wait = network->clock - network->ties.items[tie].value;
    tie_remove(network, &queue->members, tie, &transaction->ties);
    return wait;
}

bool perform_depart(struct network *network, const struct step *step,
                    struct transaction *transaction)
{
    struct entity *queue = argument_entity(network, &step->arguments[ENTITY]);
    double units = units_of(network, step), wait = end_wait(network, transaction, queue);
    queue->value += wait == 0 ? units : 0;
    take_out(network, queue, units);
    for (uint32_t table = queue->qtable; table && !isnan(wait);
         table = network->entities.items[table]->qtable)
        table_add(network, network->entities.items[table], wait, 1);
    return true;
}

bool perform_tabulate(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    (void)transaction;
    struct entity *table =
        entity_defined(network, argument_entity(network, &step->arguments[ENTITY]));
    if (table->definition->verb == VERB_qtable)
        network_fail(network, "the table %s is filled by its queue, and not by tabulate",
                     entity_name(network, table));
    table_add(network, table, argument_value(network, &table->definition->arguments[1]),
              units_of(network, step));
    return true;
}

/* Facilities: one owner at a time, who may be interrupted. */
#include "blocks/gpss/network.h"

enum { FACILITY, BY, TO, TIME_LEFT, REMOVE };
enum { BY_PRIORITY = 1 };

static void set_owner(struct network *network, struct entity *facility, uint32_t owner,
                      bool preempted, bool is_entry)
{
    struct level *level = &facility->level;
    level->area = entity_area(network, facility);
    level->since = network->clock;
    level->now = owner != 0;
    level->entries += is_entry;
    facility->owner = owner;
    facility->preempted = preempted;
    entity_changed(network, facility);
}

static inline void capture(struct network *network, struct entity *facility, uint32_t place,
                           bool preempts)
{
    struct transaction *transaction = transaction_at(network, place);
    if (place == network->moving)
        transaction_enter(network, transaction);
    else
        transaction_admit(network, transaction);
    transaction->facilities++;
    set_owner(network, facility, place, preempts, true);
}

/* ---- Interruptions -------------------------------------------------------------------------- */

static void interrupt_owner(struct network *network, struct entity *facility)
{
    uint32_t place = facility->owner, after = 0;
    struct transaction *owner = transaction_at(network, place);
    double priority = token_of(network, place)->priority;
    for (uint32_t tie = facility->members.first; tie; tie = network->ties.items[tie].next)
        after = token_of(network, network->ties.items[tie].transaction)->priority > priority
                    ? tie
                    : after;
    struct tie tie = {
        .entity = facility->place, .transaction = place, .value = facility->preempted};
    tie_add(network, &facility->members, after, tie, &owner->ties);
    owner->interruptions++;
    transaction_stir(network, place, STIR_INTERRUPTED, facility);
    if (owner->where == AT_FUTURE)
        transaction_hold(network, place, transaction_detach(network, place));
}

static void end_interruption(struct network *network, struct entity *facility, uint32_t tie)
{
    uint32_t place = network->ties.items[tie].transaction;
    struct transaction *transaction = transaction_at(network, place);
    tie_remove(network, &facility->members, tie, &transaction->ties);
    if (--transaction->interruptions || transaction->where != AT_SUSPENDED)
        return;
    if (transaction->time > 0)
        transaction_delay(network, place, transaction->time);
    else
        transaction_ready(network, place);
}

void facility_forget(struct network *network, struct entity *facility, uint32_t place)
{
    end_interruption(network, facility,
                     tie_find(network, transaction_at(network, place), facility));
    transaction_at(network, place)->facilities--;
    entity_changed(network, facility);
}

/* Takes a facility from its owner, who may be sent elsewhere, and may lose its claim. */
static void dispossess(struct network *network, struct entity *facility, const struct argument *to,
                       const struct argument *time_left, bool removes)
{
    uint32_t place = facility->owner;
    const struct transaction *owner = transaction_at(network, place);
    if (removes && !to->given)
        network_fail(network,
                     "a transaction that is removed from a facility needs a block to go to");
    if (owner->where == AT_NOWHERE) /* it has ended without releasing */
        return;
    interrupt_owner(network, facility);
    if (to->given)
        transaction_displace(network, place, argument_block(network, to), time_left);
    else
        parameter_set(network, place, time_left, owner->where == AT_SUSPENDED ? owner->time : 0);
    if (removes)
        facility_forget(network, facility, place);
}

/* ---- Handing over --------------------------------------------------------------------------- */

/* Returns whether any transaction of the chain could have the facility. */
static IN_LINE bool admit_first(struct network *network, struct entity *facility,
                                struct chain *chain)
{
    uint32_t place = chain->first;
    while (place && RARELY(facility->unavailable) && !transaction_at(network, place)->keeps_turn)
        place = transaction_at(network, place)->next;
    if (!place)
        return false;
    chain_remove(network, chain, place);
    capture(network, facility, place, transaction_at(network, place)->preempts);
    transaction_ready(network, place);
    transaction_stir(network, place, STIR_ADMITTED, facility);
    return true;
}

static IN_LINE void hand_over(struct network *network, struct entity *facility)
{
    uint32_t interrupted = facility->members.first;
    if (RARELY(facility->pending.count) && admit_first(network, facility, &facility->pending))
        return;
    if (RARELY(interrupted) && (!facility->unavailable || facility->interrupted_go_on)) {
        struct tie tie = network->ties.items[interrupted];
        end_interruption(network, facility, interrupted);
        set_owner(network, facility, tie.transaction, tie.value != 0, false);
        transaction_stir(network, tie.transaction, STIR_RESUMED, facility);
    } else if (!admit_first(network, facility, &facility->delay)) {
        set_owner(network, facility, 0, false, false);
    }
}

/* ---- Blocks --------------------------------------------------------------------------------- */

static bool can_take(const struct network *network, const struct step *step,
                     const struct entity *facility)
{
    if (facility->unavailable || !facility->owner || step->verb == VERB_seize)
        return !facility->unavailable && !facility->owner;
    if (step->arguments[BY].word != BY_PRIORITY)
        return !facility->preempted;
    return token_of(network, network->active)->priority >
           token_of(network, facility->owner)->priority;
}

bool facility_admits(struct network *network, const struct step *step,
                     const struct transaction *transaction)
{
    (void)transaction;
    return can_take(network, step,
                    entity_read(network, argument_entity(network, &step->arguments[FACILITY])));
}

bool perform_seize(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    const struct argument *arguments = step->arguments;
    struct entity *facility = argument_entity(network, &arguments[FACILITY]);
    bool preempts = step->verb == VERB_preempt;
    if (!can_take(network, step, facility)) {
        bool is_pending = preempts && arguments[BY].word != BY_PRIORITY;
        transaction->where = is_pending ? AT_PENDING : AT_DELAY;
        transaction->holder = facility->place;
        transaction->preempts = preempts;
        transaction->keeps_turn = false;
        transaction->was_delayed = true;
        chain_insert_by_priority(network, is_pending ? &facility->pending : &facility->delay,
                                 network->active, false);
        return false;
    }
    if (facility->owner == network->active)
        network_fail(network, "it cannot preempt the facility %s, which it owns",
                     entity_name(network, facility));
    if (facility->owner)
        dispossess(network, facility, &arguments[TO], &arguments[TIME_LEFT],
                   argument_flag(&arguments[REMOVE], false));
    capture(network, facility, network->active, preempts);
    return true;
}

bool perform_preempt(struct network *network, const struct step *step,
                     struct transaction *transaction)
{
    return perform_seize(network, step, transaction);
}

bool perform_release(struct network *network, const struct step *step,
                     struct transaction *transaction)
{
    struct entity *facility = argument_entity(network, &step->arguments[FACILITY]);
    if (facility->owner == network->active) {
        transaction->facilities--;
        hand_over(network, facility);
    } else if (tie_find(network, transaction, facility)) {
        facility_forget(network, facility, network->active);
    } else {
        network_fail(network, "it cannot give up the facility %s, which it does not own",
                     entity_name(network, facility));
    }
    return true;
}

bool perform_return(struct network *network, const struct step *step,
                    struct transaction *transaction)
{
    return perform_release(network, step, transaction);
}

bool perform_favail(struct network *network, const struct step *step,
                    struct transaction *transaction)
{
    (void)transaction;
    struct entity *facility = argument_entity(network, &step->arguments[FACILITY]);
    bool was_unavailable = facility->unavailable;
    facility->unavailable = false;
    if (was_unavailable && !facility->owner)
        hand_over(network, facility);
    entity_changed(network, facility);
    return true;
}

/* ---- funavail ------------------------------------------------------------------------------- */

enum { OWNER = 1, OWNER_TO, OWNER_TIME_LEFT, INTERRUPTED, INTERRUPTED_TO, WAITING, WAITING_TO };
enum { REMOVED = 1, CONTINUES };

static void turn_out_interrupted(struct network *network, const struct argument *arguments,
                                 struct entity *facility)
{
    const struct argument no_parameter = {0};
    for (uint32_t tie = facility->members.first, next; tie; tie = next) {
        uint32_t place = network->ties.items[tie].transaction;
        next = network->ties.items[tie].next;
        if (arguments[INTERRUPTED_TO].given)
            transaction_displace(
                network, place, argument_block(network, &arguments[INTERRUPTED_TO]), &no_parameter);
        if (arguments[INTERRUPTED].word == REMOVED)
            facility_forget(network, facility, place);
    }
}

static void turn_out_waiting(struct network *network, const struct argument *arguments,
                             struct chain *chain)
{
    const struct argument no_parameter = {0};
    if (arguments[WAITING].word == REMOVED && !arguments[WAITING_TO].given)
        network_fail(network, "the waiting transactions that are removed need a block to go to");
    while (chain->first && arguments[WAITING_TO].given)
        transaction_displace(network, chain->first, argument_block(network, &arguments[WAITING_TO]),
                             &no_parameter);
    for (uint32_t place = chain->first; place; place = transaction_at(network, place)->next)
        transaction_at(network, place)->keeps_turn = arguments[WAITING].word == CONTINUES;
}

/* Those that continue take the facility at once, but its owner does not get it straight back. */
static void turn_out_owner(struct network *network, const struct argument *arguments,
                           struct entity *facility)
{
    bool removes = arguments[OWNER].word == REMOVED;
    dispossess(network, facility, &arguments[OWNER_TO], &arguments[OWNER_TIME_LEFT], removes);
    facility->interrupted_go_on &= removes;
    hand_over(network, facility);
}

bool perform_funavail(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    (void)transaction;
    const struct argument *arguments = step->arguments;
    struct entity *facility = argument_entity(network, &arguments[FACILITY]);
    if (facility->unavailable)
        return true;
    facility->unavailable = true;
    facility->interrupted_go_on = arguments[INTERRUPTED].word == CONTINUES;
    turn_out_interrupted(network, arguments, facility);
    turn_out_waiting(network, arguments, &facility->pending);
    turn_out_waiting(network, arguments, &facility->delay);
    if (facility->owner && arguments[OWNER].word != CONTINUES) {
        turn_out_owner(network, arguments, facility);
    } else if (facility->owner && arguments[OWNER_TO].given) {
        transaction_displace(network, facility->owner,
                             argument_block(network, &arguments[OWNER_TO]),
                             &arguments[OWNER_TIME_LEFT]);
    }
    entity_changed(network, facility);
    return true;
}

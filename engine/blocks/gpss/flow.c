/* Blocks that make, delay, route and end transactions. */
#include "blocks/gpss/network.h"

#include "base/hints.h"
#include "base/number.h"

/* ---- Time ----------------------------------------------------------------------------------- */

OUT_OF_LINE static double spread_out(struct network *network, const struct step *step, double mean,
                                     double spread)
{
    if (spread > mean)
        network_fail(network, "the spread, %s, exceeds the mean, %s, so the time could be negative",
                     number_exact(spread).text, number_exact(mean).text);
    if (network->plan->whole_clock && spread >= 0 && spread < INT32_MAX)
        return trunc(mean) - trunc(spread) + step_draw(network, step, 2 * (uint32_t)spread + 1);
    return mean - spread + 2 * spread * step_uniform(network, step);
}

static inline double checked_time(struct network *network, double time)
{
    if (!(time >= 0 && time < INFINITY))
        network_fail(network, "the time is %s; %s", number_exact(time).text,
                     time < 0 ? "it must be 0 or more" : "look for a division by zero");
    return RARELY(network->plan->whole_clock) ? trunc(time) : time;
}

/* The mean and the spread are the first two operands. */
static IN_LINE double draw_time(struct network *network, const struct step *step,
                                const struct argument *times)
{
    const struct argument *spread = &step->arguments[1];
    double time = argument_number(network, &step->arguments[0], 0);
    if (RARELY(times->given))
        time *= argument_number(network, times, 1);
    else if (spread->given)
        time = spread_out(network, step, time, argument_number(network, spread, 0));
    return checked_time(network, time);
}

static IN_LINE void plan_arrival(struct network *network, const struct step *step, bool is_first)
{
    enum { FIRST = 2, LIMIT, PRIORITY, TIMES };
    const struct argument *arguments = step->arguments;
    double made = ++network->tallies[step->number].made;
    if (arguments[LIMIT].given && made > argument_whole(network, &arguments[LIMIT], 0, 0))
        return;
    double delay = is_first && arguments[FIRST].given
                       ? checked_time(network, argument_number(network, &arguments[FIRST], 0))
                       : draw_time(network, step, &arguments[TIMES]);
    double priority =
        arguments[PRIORITY].given ? argument_whole(network, &arguments[PRIORITY], 0, -INFINITY) : 0;
    uint32_t place = transaction_new(network, step->number, priority);
    token_of(network, place)->born += delay;
    transaction_at(network, place)->is_arriving = true;
    if (delay > 0)
        transaction_delay(network, place, delay);
    else
        transaction_ready(network, place);
    transaction_stir(network, place, STIR_PLANNED, NULL);
}

void generate_next(struct network *network, const struct step *step, bool is_first)
{
    plan_arrival(network, step, is_first);
}

bool perform_generate(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    if (!transaction->is_arriving)
        network_fail(network, "a generate block cannot be entered; end the part before it with a "
                              "terminate or a transfer");
    transaction->is_arriving = false;
    transaction_enter(network, transaction);
    plan_arrival(network, step, false);
    return true;
}

/* An interrupted transaction is refused, unless the time is 0. */
bool perform_advance(struct network *network, const struct step *step,
                     struct transaction *transaction)
{
    double time = draw_time(network, step, &step->arguments[2]);
    if (RARELY(transaction->interruptions) && time > 0)
        return !transaction_hold(network, network->active, 0);
    transaction_enter(network, transaction);
    if (time > 0)
        transaction_delay(network, network->active, time);
    return time == 0;
}

bool perform_terminate(struct network *network, const struct step *step,
                       struct transaction *transaction)
{
    (void)transaction;
    double count =
        step->arguments[0].given ? argument_whole(network, &step->arguments[0], 0, 0) : 0;
    transaction_end(network, network->active);
    network->termination_count -= count;
    if (network->start && network->termination_count <= 0)
        network->is_moving = false;
    return false;
}

bool perform_buffer(struct network *network, const struct step *step,
                    struct transaction *transaction)
{
    (void)step, (void)transaction;
    transaction_ready(network, network->active);
    return false;
}

bool perform_priority(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    transaction_set_priority(network, network->active,
                             argument_whole(network, &step->arguments[0], 0, -INFINITY));
    return !argument_flag(&step->arguments[1], false) || perform_buffer(network, step, transaction);
}

/* ---- Conditions ----------------------------------------------------------------------------- */

static const struct argument *way_out(const struct step *step)
{
    return &step->arguments[step->verb == VERB_test ? 1 : 2];
}

static bool condition_holds(struct network *network, const struct step *step)
{
    if (step->verb == VERB_test)
        return argument_value(network, &step->arguments[0]) != 0;
    const struct argument *entity = &step->arguments[1];
    return entity_is(network, TEST_U + step->arguments[0].word - 1, argument_value(network, entity),
                     entity->name);
}

bool block_admits(struct network *network, const struct step *step,
                  const struct transaction *transaction)
{
    switch (step->verb) {
    case VERB_seize:
    case VERB_preempt:
        return facility_admits(network, step, transaction);
    case VERB_enter:
        return storage_admits(network, step);
    case VERB_test:
    case VERB_gate:
        return way_out(step)->given || condition_holds(network, step);
    default:
        return true;
    }
}

static void begin_noting(struct network *network)
{
    network->is_noting_reads = true;
    network->reads.count = 0;
}

/* Returns `passes`. */
static bool end_noting(struct network *network, bool passes)
{
    if (!passes)
        transaction_await_change(network, network->active);
    network->is_noting_reads = false;
    return passes;
}

bool perform_test(struct network *network, const struct step *step, struct transaction *transaction)
{
    if (way_out(step)->given) {
        transaction_enter(network, transaction);
        if (!condition_holds(network, step))
            transaction_jump(network, transaction, argument_block(network, way_out(step)));
        return true;
    }
    begin_noting(network);
    if (!end_noting(network, condition_holds(network, step)))
        return false;
    transaction_enter(network, transaction);
    return true;
}

bool perform_gate(struct network *network, const struct step *step, struct transaction *transaction)
{
    return perform_test(network, step, transaction);
}

/* ---- transfer ------------------------------------------------------------------------------- */

/* One that is left out is the next block. */
static uint32_t destination(struct network *network, const struct argument *argument,
                            const struct transaction *transaction)
{
    return argument->given ? argument_block(network, argument) : transaction->block + 1;
}

static bool try_block(struct network *network, const struct step *step, uint32_t block,
                      struct transaction *transaction)
{
    if (block >= network->blocks.count)
        network_fail(network, "there is no block after the last to try");
    network->step = network->blocks.items[block];
    bool admits = block_admits(network, network->step, transaction);
    network->step = step;
    if (admits && block != transaction->block + 1)
        network->tallies[transaction->block].jumps++;
    transaction->next_block = admits ? block : transaction->block;
    transaction->is_choosing = !admits;
    return admits;
}

/* A transaction that no block admits waits within the transfer, and tries them all again. */
static bool choose_first_open(struct network *network, const struct step *step,
                              struct transaction *transaction)
{
    const struct argument *arguments = step->arguments;
    uint32_t first = destination(network, &arguments[TRANSFER_TO], transaction);
    bool is_open;
    begin_noting(network);
    if (arguments[TRANSFER_MODE].word == TRANSFER_BOTH) {
        is_open =
            try_block(network, step, first, transaction) ||
            try_block(network, step, destination(network, &arguments[TRANSFER_ELSE], transaction),
                      transaction);
    } else {
        uint32_t last = arguments[TRANSFER_LAST].given
                            ? argument_block(network, &arguments[TRANSFER_LAST])
                            : first;
        uint32_t stride =
            (uint32_t)lesser(argument_whole(network, &arguments[TRANSFER_STEP], 1, 1), last);
        do
            is_open = try_block(network, step, first, transaction);
        while (!is_open && (first += stride) <= last);
    }
    return end_noting(network, is_open);
}

static uint32_t pick(struct network *network, const struct step *step,
                     const struct transaction *transaction)
{
    uint32_t first = destination(network, &step->arguments[TRANSFER_TO], transaction);
    uint32_t last = destination(network, &step->arguments[TRANSFER_LAST], transaction);
    if (last < first)
        network_fail(network, "the last block to pick from comes before the first");
    return first + step_draw(network, step, last - first + 1);
}

/* A computed value above 1 is in parts per thousand. GPSS World draws no finer than that, and for
 * 0 not at all. */
static bool comes_true(struct network *network, const struct step *step)
{
    double probability = argument_number(network, &step->arguments[TRANSFER_PROBABILITY], 0);
    if (!(probability >= 0 && probability <= 1000))
        network_fail(network, "the probability is %s; it must be from 0 to 1",
                     number_exact(probability).text);
    probability /= probability > 1 ? 1000 : 1;
    if (step->stream != NO_INDEX)
        return (network->drawn = step_uniform(network, step)) < probability;
    uint32_t thousandths = probability > 0 ? step_draw(network, step, 1000) : 0;
    network->drawn = thousandths / 1000.0;
    return thousandths * 1000.0 < round(probability * 1e6);
}

static uint32_t choose(struct network *network, const struct step *step,
                       struct transaction *transaction)
{
    const struct argument *arguments = step->arguments;
    bool takes_first = !arguments[TRANSFER_PROBABILITY].given || comes_true(network, step);
    if (arguments[TRANSFER_MODE].word == TRANSFER_PICK)
        return pick(network, step, transaction);
    if (arguments[TRANSFER_MODE].word == TRANSFER_SUBROUTINE)
        parameter_set(network, network->active, &arguments[TRANSFER_PARAMETER], transaction->block);
    if (arguments[TRANSFER_MODE].word == TRANSFER_SIMULTANEOUS) {
        takes_first = !transaction->was_delayed;
        transaction->was_delayed = false;
    }
    return destination(network, &arguments[takes_first ? TRANSFER_TO : TRANSFER_ELSE], transaction);
}

bool perform_transfer(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    unsigned mode = step->arguments[TRANSFER_MODE].word;
    if (!transaction->is_choosing || transaction->block != transaction->next_block)
        transaction_enter(network, transaction);
    if (mode == TRANSFER_BOTH || mode == TRANSFER_ALL)
        return choose_first_open(network, step, transaction);
    uint32_t block = choose(network, step, transaction);
    if (block != transaction->next_block)
        transaction_jump(network, transaction, block);
    return true;
}

/* ---- Other ways to move --------------------------------------------------------------------- */

bool perform_loop(struct network *network, const struct step *step, struct transaction *transaction)
{
    uint32_t key = parameter_key(network, argument_value(network, &step->arguments[0]));
    double left = parameter_get(network, network->active, key) - 1;
    token_set(&network->run->tokens, network->run->machine.arena, network->active, key, left);
    if (left > 0)
        transaction_jump(network, transaction, argument_block(network, &step->arguments[1]));
    return true;
}

bool perform_execute(struct network *network, const struct step *step,
                     struct transaction *transaction)
{
    const struct step *other = network->blocks.items[argument_block(network, &step->arguments[0])];
    if (other->verb == VERB_execute)
        network_fail(network, "an execute block cannot execute another");
    if (!other->may_refuse)
        transaction_enter(network, transaction);
    return block_functions[other->verb](network, network->step = other, transaction);
}

uint32_t transaction_numbered(const struct network *network, double number)
{
    for (uint32_t place = 1; place < network->transactions.count; place++)
        if (transaction_at(network, place)->number == number &&
            transaction_at(network, place)->where != AT_NOWHERE)
            return place;
    return 0;
}

void transaction_displace(struct network *network, uint32_t place, uint32_t block,
                          const struct argument *time_left)
{
    struct transaction *transaction = transaction_at(network, place);
    if (transaction->where == AT_AWAY)
        network_fail(network, "transaction %s has been sent away, and cannot be displaced",
                     number_exact(transaction->number).text);
    const struct step *entrance =
        transaction->is_arriving ? network->blocks.items[transaction->next_block] : NULL;
    parameter_set(network, place, time_left, transaction_detach(network, place));
    transaction->next_block = block;
    transaction->is_choosing = transaction->is_arriving = false;
    if (place != network->active) {
        transaction_ready(network, place);
        transaction_stir(network, place, STIR_DISPLACED, NULL);
    }
    if (entrance && entrance->verb == VERB_generate)
        generate_next(network, entrance, false);
}

bool perform_displace(struct network *network, const struct step *step,
                      struct transaction *transaction)
{
    enum { WHO, WHERE, TIME_LEFT, IF_ABSENT };
    const struct argument *arguments = step->arguments;
    uint32_t place = transaction_numbered(network, argument_number(network, &arguments[WHO], 0));
    if (place)
        transaction_displace(network, place, argument_block(network, &arguments[WHERE]),
                             &arguments[TIME_LEFT]);
    else if (arguments[IF_ABSENT].given)
        transaction_jump(network, transaction, argument_block(network, &arguments[IF_ABSENT]));
    return true;
}

bool perform_trace(struct network *network, const struct step *step,
                   struct transaction *transaction)
{
    (void)network;
    transaction->is_traced = step->verb == VERB_trace;
    return true;
}

bool perform_untrace(struct network *network, const struct step *step,
                     struct transaction *transaction)
{
    return perform_trace(network, step, transaction);
}

bool perform_send(struct network *network, const struct step *step, struct transaction *transaction)
{
    transaction->where = AT_AWAY;
    token_of(network, network->active)->is_held = false;
    run_send(network->run, step->outlet, token_value(&network->run->tokens, network->active));
    return false;
}

bool perform_receive(struct network *network, const struct step *step,
                     struct transaction *transaction)
{
    (void)step;
    if (!transaction->is_arriving)
        network_fail(network,
                     "a receive block is entered only from its port; put a send before it");
    transaction->is_arriving = false;
    return true;
}

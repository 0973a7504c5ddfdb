/* A GPSS network while it runs: its transactions, entities and chains.
 *
 * Transactions, entities and ties are known by their places in growing arrays, where 0 is none. A
 * pointer to a transaction lasts until one is created, and one to an entity for the whole run. */
#ifndef RUBE_BLOCKS_GPSS_NETWORK_H
#define RUBE_BLOCKS_GPSS_NETWORK_H

#include "base/letters.h"
#include "base/map.h"
#include "blocks/gpss/future.h"
#include "blocks/gpss/plan.h"
#include "blocks/gpss/world_random.h"
#include "kernel/boxed.h"
#include "kernel/moves.h"

/* A doubly linked list, of transactions or of ties. */
struct chain {
    uint32_t first, last, count;
};

enum whereabouts {
    AT_NOWHERE, /* the record is free */
    AT_ACTIVE,
    AT_CURRENT,   /* on the current events chain */
    AT_FUTURE,    /* on the future events chain, until `time` */
    AT_SUSPENDED, /* it is interrupted, and will then go on after `time` */
    AT_DELAY,     /* on the delay chain of `holder` */
    AT_PENDING,   /* on its pending chain */
    AT_LINKED,    /* on that user chain */
    AT_RETRY,     /* tied to the entities whose change it waits for */
    AT_MEETING,   /* waiting for others of its assembly set */
    AT_AWAY,      /* sent to another part of the model */
};

/* The token of the same place has its priority, mark time and parameters. */
struct transaction {
    uint32_t previous, next;
    uint32_t block, next_block; /* 0 before the first */
    uint32_t holder;
    uint32_t waits, ties; /* the first of each */
    uint32_t queue;       /* one that it is in, since `queued`; further ones are among its ties */
    double queued;
    double time;         /* also the units that it waits for, or its key on a user chain */
    double number, set;  /* XN1 and A1 */
    uint32_t serial;     /* of its token */
    uint32_t facilities; /* that it owns or is interrupted at */
    uint16_t interruptions;
    uint8_t where;
    bool preempts : 1, was_delayed : 1, is_traced : 1;
    bool is_choosing : 1; /* it waits within a transfer */
    bool is_arriving : 1; /* through a port or a generate block */
    bool keeps_turn : 1;  /* at the facility that it waits for, though that is unavailable */
};

/* Joins a transaction, or a number, to an entity. */
struct tie {
    uint32_t previous, next; /* within the entity's list */
    uint32_t sibling;        /* within the transaction's */
    uint32_t entity, transaction;
    double value; /* a member number, the time of queueing, or whether it had preempted */
};

/* The content of an entity, and its history since the last reset. */
struct level {
    double now, min, max, entries;
    double area, since;
};

struct entity {
    struct level level;
    struct chain retry;   /* ties */
    struct chain delay;   /* transactions; also those of a user chain */
    struct chain pending; /* transactions */
    struct chain members; /* ties: of a group, of a queue, or those interrupted at a facility */
    enum entity_class class;
    uint32_t place;
    double number;
    uint32_t name; /* or NO_INDEX */
    uint32_t owner;
    bool unavailable, preempted;
    bool interrupted_go_on; /* while it is unavailable */
    double value; /* a savevalue, switch, link indicator or capacity; a queue's zero entries */
    const struct step *definition;
    uint32_t qtable; /* of a queue, its first; of a table, the next for the same queue */
    double mean, squares, first, width; /* of a table; its entries are in `level` */
    number_vec cells;                   /* frequencies, or the items of a matrix */
    number_vec sizes;                   /* of a matrix */
    void *data;                         /* of a data stream */
};

struct block_tally {
    uint64_t entries, jumps;
    uint32_t current;
    uint32_t entity; /* once something has waited for this block to change */
    double made;     /* by a generate block */
    uint64_t published_entries, published_jumps;
};

/* Members of one assembly set that wait in one block. */
struct meeting {
    struct chain waiting;
    double missing;
};

/* A mistake that GPSS lets pass in silence: how often it was made, and first where. */
struct lapse {
    uint64_t count;
    uint32_t block, entity;
};

struct numbered_stream {
    double number;
    struct world_stream stream;
};

/* The entities of CLASS_CLOCK, which are only there to be waited for. */
enum { CLOCK_ENTITY = 1, OUTSIDE_ENTITY };

enum { FIRST_AUTOMATIC = 10000, SEEDED_STREAMS = 7 };

struct network {
    struct run *run;
    struct arena *arena;
    const struct plan *plan;
    step_vec blocks;        /* the plan's, unless they have been edited */
    double clock, reset_at; /* AC1, and what it was when C1 was 0 */
    double offset;          /* of the run's time from the clock, which CLEAR sets back */

    VEC(struct transaction) transactions;
    VEC(struct entity *) entities;
    struct map entity_places;
    struct entity **known; /* by the cache of an operand, once that has been looked up */
    struct names files_opened, files_stored; /* as the model names them */
    VEC(struct tie) ties;
    uint32_t free_ties;
    VEC(struct meeting) meetings;
    index_vec free_meetings;
    struct map meeting_places;
    struct block_tally *tallies;
    index_vec numbered_names; /* in the order in which they got their numbers */

    struct chain current;
    struct future future;
    index_vec due;           /* scratch */
    uint32_t active;         /* whose parameters operands see */
    uint32_t moving;         /* which is left out of its block's `current` until it stops */
    const struct step *step; /* in hand, to blame */
    bool must_yield;         /* the active transaction may no longer be the one to move */
    bool is_noting_reads;
    index_vec reads;
    uint32_t depth; /* of variables and functions within each other */
    uint32_t clock_entity;

    double transactions_made;
    size_t next_command;
    const struct step *start; /* that is in progress, or NULL */
    double termination_count;
    double equated_at; /* the run's time at the last EQU */
    bool is_primed, is_moving;
    bool is_stopped;     /* its state has been left; the statistics stay as they were then */
    bool is_published;   /* something looks at its channels */
    bool watches_blocks; /* something observes them, or has waited for the counts of one */
    unsigned moves_uncounted;

    struct world_stream streams[SEEDED_STREAMS];
    VEC(struct numbered_stream) further_streams;
    struct lapse ended_in_queue, ended_as_owner;
    struct positions *positions; /* or NULL */
    struct testimony *testimony; /* NULL unless the run has a witness */
    struct entity *blank; /* only in a view (view.c): it stands for any that is not there yet */
    double drawn;         /* by the last transfer by chance; or the choice of a select */
};

/* Why a view cannot give the value of a variable or a function, after its class and its name. */
#define DISTURBING_DEFINITION \
    "the %s %s draws random numbers or acts, so a look would change the run"

/* NULL while the network is not running, as in a playback. */
static inline struct network *network_in(const struct run *run, const struct plan *plan)
{
    return run->attachments[plan->slot];
}

/* The number that a block has after any edits; 0 if it has been deleted. */
uint32_t block_now(const struct network *network, const struct step *step);

/* Stops the run, blaming the block or command in hand. */
_Noreturn void network_fail(struct network *network, const char *format, ...) PRINTF_LIKE(2, 3);

/* ---- Values (values.c) ---------------------------------------------------------------------- */

/* GPSS keeps strings wherever it keeps numbers, as kernel/boxed.h has them.
 * A string itself, or a number as text; valid until the next call that is given the run. */
const char *value_text(struct network *network, double value);

static inline double argument_value(struct network *network, const struct argument *argument)
{
    struct run *run = network->run;
    if (argument->native)
        return argument->native->function(&run->machine, run->cell + argument->native_arguments,
                                          argument->native);
    return run_value(run, argument->formula);
}

/* These fail unless the value is a number; a whole one of at least `least`; the number of a block.
 */
_Noreturn void argument_refuse(struct network *network, const struct argument *argument,
                               double value, double least);

static inline double argument_number(struct network *network, const struct argument *argument,
                                     double usual)
{
    double value = argument->given ? argument_value(network, argument) : usual;
    if (isnan(value))
        argument_refuse(network, argument, value, 0);
    return value;
}

static inline double argument_whole(struct network *network, const struct argument *argument,
                                    double usual, double least)
{
    if (!argument->given)
        return usual;
    double value = argument_value(network, argument);
    if (!(value >= least && fabs(value) < 0x1p63))
        argument_refuse(network, argument, value, least);
    return (double)(int64_t)value;
}

uint32_t argument_block(struct network *network, const struct argument *argument);

/* Whether a word is "true", or `usual` if there is none. */
static inline bool argument_flag(const struct argument *argument, bool usual)
{
    return argument->word ? argument->word == 1 : usual;
}

double name_value(struct network *network, uint32_t number);
/* The automatic name that has this number, or NO_INDEX. */
uint32_t name_with_number(const struct network *network, double number);

/* The key of a token's attribute for the parameter of this number. */
uint32_t parameter_key(struct network *network, double number);
/* How a report shows it. */
const char *parameter_name(struct network *network, uint32_t key);
/* Fails if the transaction has no such parameter. */
double parameter_get(struct network *network, uint32_t transaction, uint32_t key);
void parameter_set(struct network *network, uint32_t transaction, const struct argument *which,
                   double value);

struct world_stream *network_further_stream(struct network *network, double number);

static inline struct world_stream *network_stream(struct network *network, double number)
{
    return number >= 1 && number <= SEEDED_STREAMS ? &network->streams[(int)number - 1]
                                                   : network_further_stream(network, number);
}

void network_seed(struct network *network, double number, double seed);
/* From the step's own stream, or from stream 1: uniform on [0, 1), and on 0 to n - 1. */
double step_uniform(struct network *network, const struct step *step);
uint32_t step_draw(struct network *network, const struct step *step, uint32_t n);

/* ---- Entities (entities.c) ------------------------------------------------------------------ */

/* Creates it if need be. `name` is NO_INDEX if it was given by number. */
struct entity *entity_numbered(struct network *network, enum entity_class class, double number,
                               uint32_t name);
/* For after entities have been renumbered. One whose number is 0 is no longer found. */
void entities_index(struct network *network);
/* NULL if it has not been created. */
struct entity *entity_find(const struct network *network, enum entity_class class, double number);
struct entity *entity_look_up(struct network *network, const struct argument *argument,
                              enum entity_class class);

static inline struct entity *argument_entity(struct network *network,
                                             const struct argument *argument)
{
    struct entity *known = network->known[argument->cache];
    return RARELY(!known) ? entity_look_up(network, argument, argument->class) : known;
}

/* Fails unless a command has defined it. */
struct entity *entity_defined(struct network *network, struct entity *entity);
const char *entity_name(struct network *network, const struct entity *entity);
const char *class_name(enum entity_class class);
/* The entities of a class in the order of their numbers, in `arena`; the last is NULL. */
struct entity **entities_of_class(struct network *network, struct arena *arena,
                                  enum entity_class class);

/* Lets those that wait for an entity to change try again. */
void entity_wake(struct network *network, struct entity *entity);

static inline void entity_changed(struct network *network, struct entity *entity)
{
    if (RARELY(entity->retry.count))
        entity_wake(network, entity);
}

/* A transaction that is refused will wait for all that has been noted. */
static inline struct entity *entity_read(struct network *network, struct entity *entity)
{
    if (RARELY(network->is_noting_reads))
        vec_push(network->arena, &network->reads, entity->place);
    return entity;
}

static inline double entity_area(const struct network *network, const struct entity *entity)
{
    return entity->level.area + entity->level.now * (network->clock - entity->level.since);
}

/* An increase counts as so many entries. */
static IN_LINE void entity_add(struct network *network, struct entity *entity, double amount)
{
    struct level *level = &entity->level;
    level->area = entity_area(network, entity);
    level->since = network->clock;
    level->now += amount;
    level->entries += amount > 0 ? amount : 0;
    level->max = level->now > level->max ? level->now : level->max;
    level->min = level->now < level->min ? level->now : level->min;
    entity_changed(network, entity);
}

void table_add(struct network *network, struct entity *table, double value, double weight);
/* Indices count from 1. */
double *matrix_item(struct network *network, struct entity *matrix, const double *indices,
                    size_t count);

/* ---- Chains and ties (chains.c) ------------------------------------------------------------- */

static inline struct transaction *transaction_at(const struct network *network, uint32_t place)
{
    return &network->transactions.items[place];
}

static inline uint32_t transaction_place(const struct network *network,
                                         const struct transaction *transaction)
{
    return (uint32_t)(transaction - network->transactions.items);
}

/* Whether its next block keeps it out. */
static inline bool transaction_is_refused(const struct transaction *transaction)
{
    return transaction->where == AT_DELAY || transaction->where == AT_PENDING ||
           transaction->where == AT_RETRY;
}

static inline struct token_record *token_of(const struct network *network, uint32_t transaction)
{
    return &network->run->tokens.records.items[transaction];
}

/* Puts a transaction after another, or first if that is 0. */
void chain_insert(struct network *network, struct chain *chain, uint32_t after, uint32_t place);
/* For the function below, if the chain is not empty. */
void chain_insert_among(struct network *network, struct chain *chain, uint32_t place,
                        bool ahead_of_peers);

static inline void chain_insert_by_priority(struct network *network, struct chain *chain,
                                            uint32_t place, bool ahead_of_peers)
{
    if (chain->count) {
        chain_insert_among(network, chain, place, ahead_of_peers);
        return;
    }
    transaction_at(network, place)->previous = transaction_at(network, place)->next = 0;
    *chain = (struct chain){place, place, 1};
}

static inline void chain_remove(struct network *network, struct chain *chain, uint32_t place)
{
    struct transaction *all = network->transactions.items;
    uint32_t previous = all[place].previous, next = all[place].next;
    *(previous ? &all[previous].next : &chain->first) = next;
    *(next ? &all[next].previous : &chain->last) = previous;
    chain->count--;
}

/* Adds a tie to one of an entity's lists after another, and to a transaction's list unless that is
 * NULL. */
uint32_t tie_add(struct network *network, struct chain *list, uint32_t after, struct tie tie,
                 uint32_t *siblings);
void tie_remove(struct network *network, struct chain *list, uint32_t place, uint32_t *siblings);
/* The transaction's tie among the entity's members, or 0. */
uint32_t tie_find(const struct network *network, const struct transaction *transaction,
                  const struct entity *entity);

/* ---- Moving transactions (scheduler.c, transactions.c) -------------------------------------- */

/* What one transaction, or the world outside, can do to another. */
enum stir {
    STIR_PLANNED,
    STIR_ARRIVED,
    STIR_COPIED,
    STIR_WOKEN,
    STIR_ADMITTED,
    STIR_INTERRUPTED,
    STIR_RESUMED,
    STIR_UNLINKED,
    STIR_MET,
    STIR_DISPLACED
};

void note_stir(struct network *network, uint32_t place, enum stir stir,
               const struct entity *entity);

/* Notes that for the witness, if there is one. `entity` may be NULL. */
static inline void transaction_stir(struct network *network, uint32_t place, enum stir stir,
                                    const struct entity *entity)
{
    if (RARELY(network->testimony))
        note_stir(network, place, stir, entity);
}

/* A new transaction that is on no chain. */
uint32_t transaction_new(struct network *network, uint32_t next_block, double priority);
/* The same for a token that came from elsewhere. */
void transaction_adopt(struct network *network, uint32_t place, uint32_t next_block);
/* Takes it off every chain, and ends its token. */
void transaction_end(struct network *network, uint32_t place);
/* Takes it off the chain that it waits on. Returns the time that it had left to advance. */
double transaction_detach(struct network *network, uint32_t place);
/* Suspends it if it is interrupted, and says so. */
bool transaction_hold(struct network *network, uint32_t place, double time_left);

/* Puts it on the current events chain, behind its peers. */
static inline void transaction_ready(struct network *network, uint32_t place)
{
    transaction_at(network, place)->where = AT_CURRENT;
    chain_insert_by_priority(network, &network->current, place, false);
    network->must_yield = true;
}

/* Puts it on the future events chain. */
static inline void transaction_delay(struct network *network, uint32_t place, double delay)
{
    struct transaction *transaction = transaction_at(network, place);
    transaction->where = AT_FUTURE;
    transaction->time = network->clock + delay;
    future_book(&network->future, (struct booking){transaction->time, place});
}

/* Makes it wait for a change in what has been read since `is_noting_reads` was set. */
void transaction_await_change(struct network *network, uint32_t place);
void transaction_set_priority(struct network *network, uint32_t place, double priority);

/* Lets it try again, if it waits for a change. `changed` may be NULL. */
void transaction_retry(struct network *network, uint32_t place, const struct entity *changed);
/* Sends it to a block from wherever it waits. `time_left` may name a parameter for that time. */
void transaction_displace(struct network *network, uint32_t place, uint32_t block,
                          const struct argument *time_left);
/* The one with this XN1, or 0. */
uint32_t transaction_numbered(const struct network *network, double number);
/* As a keeper's `set`, with the plan for `self`. */
uint32_t transaction_steer(struct run *run, const void *self, uint32_t number, uint32_t key,
                           double value);
void network_discard_transactions(struct network *network);

/* Wakes those that wait for the counts of either block. */
void blocks_changed(struct network *network, const struct transaction *transaction, uint32_t left,
                    uint32_t entered);

/* Counts the moving transaction into its next block. */
static inline void transaction_enter(struct network *network, struct transaction *transaction)
{
    uint32_t left = transaction->block, entered = transaction->block = transaction->next_block++;
    network->tallies[entered].entries++;
    if (RARELY(network->watches_blocks))
        blocks_changed(network, transaction, left, entered);
}

/* The same for one that has been waiting. */
static inline void transaction_admit(struct network *network, struct transaction *transaction)
{
    network->tallies[transaction->block].current--;
    network->tallies[transaction->next_block].current++;
    transaction_enter(network, transaction);
}

/* Sends a transaction to another block than the next. */
static inline void transaction_jump(struct network *network, struct transaction *transaction,
                                    uint32_t block)
{
    network->tallies[transaction->block].jumps++;
    transaction->next_block = block;
}

/* Handlers of a plan. */
handler_function network_start, network_stop, network_wake, network_finish;
/* For a handler that has been called from outside: brings the clock up to date. NULL if the network
 * has stopped for good. Such a handler ends with network_take_turn. */
struct network *network_resume(struct run *run, const struct plan *plan);
void network_take_turn(struct network *network);
/* The same for one that may have been called in the midst of a turn: the next comes as an event. */
void network_plan_turn(struct network *network);

/* Ends the START in progress if its count has run out, and goes on with the commands. */
void network_conclude(struct network *network);
void network_command(struct network *network, const struct step *step);
/* Carries out commands until one starts the transactions moving. */
void network_obey(struct network *network);
/* Schedules the first transaction of a generate block, or the next. */
void generate_next(struct network *network, const struct step *step, bool is_first);
/* Makes an interrupted transaction give up its claim on a facility. */
void facility_forget(struct network *network, struct entity *facility, uint32_t place);
/* Takes a transaction away from the members of its set that it waits with. */
void meeting_leave(struct network *network, uint32_t place);
/* How many more of a set must come to a block before those in it go on; 0 if none is in it. */
double meeting_lack(struct network *network, uint32_t block, double set);
/* For after blocks have been renumbered. */
void meetings_index(struct network *network);

#define DECLARE_BLOCK(name) block_function perform_##name;
GPSS_BLOCKS(DECLARE_BLOCK)
#undef DECLARE_BLOCK
extern block_function *const block_functions[VERB_COUNT];
#define DECLARE_COMMAND(name) command_function obey_##name;
GPSS_COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

/* Whether a block would let the active transaction in. */
bool facility_admits(struct network *network, const struct step *step,
                     const struct transaction *transaction);
void storage_admit_waiters(struct network *network, struct entity *storage);
bool storage_admits(struct network *network, const struct step *step);
bool block_admits(struct network *network, const struct step *step,
                  const struct transaction *transaction);

/* ---- System numerical attributes (attributes.c) --------------------------------------------- */

struct sna {
    const char *name;
    enum entity_class class; /* CLASS_NONE if it takes no argument */
    /* `number` is that of the entity or parameter; for a parameter there is no entity. */
    double (*get)(struct network *network, struct entity *entity, double number);
};

/* NULL once `index` is past the last, or if there is none of that name. */
const struct sna *sna_at(size_t index);
const struct sna *sna_named(const char *name);
double sna_value(struct network *network, const struct sna *sna, double number, uint32_t name);
/* Whether the entity of this number is in a state, from TEST_U on. */
bool entity_is(struct network *network, enum test state, double number, uint32_t name);
/* For a relation, up to TEST_LE. */
bool values_relate(struct network *network, enum test relation, double a, double b);

/* ---- Results (report.c, measures.c) --------------------------------------------------------- */

/* Appends the standard report to the run's. */
void network_report(struct network *network, bool with_chains);
/* Gives every figure of that report as a statistic. `self` is the plan. */
survey_function network_measure;
/* Warns of the lapses of a run that has ended, and of queues that have only grown. */
void network_warn(struct network *network);

#endif

/* A GPSS network as it is compiled: the part that never changes during a run. */
#ifndef RUBE_BLOCKS_GPSS_PLAN_H
#define RUBE_BLOCKS_GPSS_PLAN_H

#include "blocks/gpss/statements.h"
#include "kernel/host.h"
#include "kernel/program.h"

struct entity_subject;
struct network;
struct step;
struct transaction;
struct typed_statement;

/* An operand, compiled. */
struct argument {
    bool given;     /* as an expression, or as a word that is not one of a list */
    bool is_random; /* the expression is just RN(n) */
    unsigned word;  /* its number among the rule's words; 0 if it is none of them */
    struct formula formula;
    const struct native_call *native; /* if the formula only calls this, as most draws do */
    uint32_t native_arguments;
    uint32_t name;  /* if the expression is just a GPSS name; else NO_INDEX */
    uint32_t cache; /* if it always means the same entity, a place in network.known; else 0 */
    enum entity_class class;
    VEC(struct formula) list;
    index_vec names; /* the items of the list that are GPSS names */
    const char *text;
};

/* Returns whether the transaction moves on. */
typedef bool block_function(struct network *network, const struct step *step,
                            struct transaction *transaction);
typedef void command_function(struct network *network, const struct step *step);

/* The operands of a function, and the words of its type. */
enum { FUNCTION_ARGUMENT = 1, FUNCTION_TYPE, FUNCTION_X, FUNCTION_Y };
enum { FUNCTION_CONTINUOUS = 1, FUNCTION_DISCRETE, FUNCTION_LIST };

/* The same for transfer. */
enum {
    TRANSFER_MODE,
    TRANSFER_TO,
    TRANSFER_ELSE,
    TRANSFER_PROBABILITY,
    TRANSFER_LAST,
    TRANSFER_STEP,
    TRANSFER_PARAMETER
};
enum { TRANSFER_BOTH = 1, TRANSFER_ALL, TRANSFER_PICK, TRANSFER_SUBROUTINE, TRANSFER_SIMULTANEOUS };

/* The operands of select, of which count lacks the last. */
enum {
    SELECT_TEST,
    SELECT_RESULT,
    SELECT_FIRST,
    SELECT_LAST,
    SELECT_REFERENCE,
    SELECT_SNA,
    SELECT_ELSE
};

/* A block or a command. */
struct step {
    enum verb verb;
    uint32_t number;              /* of a block, from 1 */
    const struct step *following; /* the next block, or NULL */
    block_function *perform;
    bool may_refuse;  /* and so counts the transaction in by itself */
    bool has_effects; /* an operand draws random numbers, or acts */
    struct argument arguments[MOST_OPERANDS];
    const char *label;   /* or NULL */
    const char *written; /* that as the user's file has it; only in a program that is inspected */
    const char *path;    /* of its block */
    uint32_t name;       /* of its label, among the plan's */
    const struct plan *plan;
    const struct typed_statement *typed; /* if it came during the run; else NULL */
    struct origin origin;
    uint32_t owner;
    uint32_t stream; /* its own random stream; NO_INDEX where those of GPSS World are used */
    uint32_t entered, jumped, current, entries; /* channels */
    uint32_t outlet;                            /* of a send block */
    const void *data;                           /* for its verb */
};

/* The first is NULL, so that a block's number is its place. */
typedef VEC(struct step *) step_vec;

enum name_kind {
    NAME_AUTOMATIC, /* gets the next free number from 10000 up when it is first evaluated */
    NAME_LABEL,
    NAME_VARIABLE, /* has an EQU or an INTEGRATE */
};

struct gpss_name {
    const char *text;
    const char *written; /* as the user's file has it, in a program that is inspected */
    enum name_kind kind;
    uint32_t cell;    /* with its value; 0 in there while an automatic one has none */
    uint32_t key;     /* of the token attribute that it stands for */
    uint32_t channel; /* of a variable */
    uint32_t running; /* the channel that says whether it is being integrated, or NO_INDEX */
};

/* A channel that shows the content of an entity to the rest of the model. */
struct mirror {
    enum entity_class class;
    uint32_t name;
    double number; /* if it has no name */
    uint32_t channel;
};

struct plan {
    const char *prefix; /* of its statistics' paths: "" or "shop." */
    const char *title;
    struct origin origin;
    uint32_t owner;
    step_vec blocks;
    VEC(struct step *) commands;
    VEC(struct gpss_name) names;
    VEC(struct mirror) mirrors;
    uint32_t cache_count;
    bool is_world; /* it keeps the random numbers, ties and report of GPSS World */
    bool is_text;  /* it was read from GPSS text; known only in a program that is inspected */
    bool whole_clock;
    bool reads_outside; /* transactions may wait for other parts of the model */
    uint32_t changed;   /* a channel with a message after each turn, if anything listens */
    uint32_t slot;      /* among the run's attachments */
    uint32_t timer;     /* the handler of the next due transactions */
    struct file_access files;
    const char *source;  /* the referenced model that it came from, or "" */
    uint32_t files_slot; /* of what a run with a witness keeps in place of files */
    VEC(const struct entity_subject *) subjects; /* that users have asked about so far */
    const struct positions_plan *positions;      /* or NULL */
};

#endif

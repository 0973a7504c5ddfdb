/* Code that tells what it computes, so that a decision can be explained in the user's own terms.
 *
 * In a unit that remarks, each part of an expression becomes a remark, and an OP_REMARK passes its
 * value to the host. A remark is known by its place among those of the code, where 0 is none. */
#ifndef RUBE_EXPR_REMARKS_H
#define RUBE_EXPR_REMARKS_H

#include "expr/syntax.h"
#include "expr/unit.h"

enum remark_kind {
    REMARK_OTHER,
    REMARK_LITERAL,
    REMARK_NAME, /* or an item, a member or a call: something that is worth showing by itself */
    REMARK_DRAW,
    REMARK_COMPARISON,
    REMARK_AND,
    REMARK_OR,
    REMARK_NOT,
    REMARK_CHOICE,
};

struct remark {
    enum remark_kind kind;
    enum token_kind op; /* of a comparison */
    const char *text;
    struct origin origin;
    struct operand value; /* a constant is never passed to the host */
    index_vec parts;
    index_vec channels, signals; /* that a name reads */
    bool calls;       /* a function of the user's, whose result is thus remarked just before it */
    bool draws;       /* in any of its parts or calls */
    bool is_assigned; /* its value is what the next assignment stores */
    bool is_item;   /* of an array, which is the first of its channels; its last part says which */
    bool is_steady; /* it can change only with its parts, channels and signals */
    uint32_t governor; /* the condition of the innermost `if` around it */
};

/* Where a unit stood before it compiled a node. */
struct remark_start {
    size_t parts, channels, signals, functions;
    bool had_drawn, was_smooth;
};

/* Marks where a statement begins, so that the host knows how far the code has come. */
void remark_statement(struct unit *unit, struct origin origin);
/* Adds the latest local to the unit's `remarked_locals`, and ends those from `first` on. */
void remark_local(struct unit *unit);
void remark_end_of_scope(struct unit *unit, size_t first);

/* These surround the compiling of a node, in a unit that remarks. */
struct remark_start remark_begin(struct unit *unit);
void remark_end(struct unit *unit, struct remark_start start, const struct node *node,
                struct operand value);
/* The same end for an expression in another language, of whose parts only names are remarked. */
void remark_end_foreign(struct unit *unit, struct remark_start start, struct source source,
                        struct operand value);
/* For the expression that was compiled last, if an assignment of our own is to store it. */
void remark_as_assigned(struct unit *unit);

#endif

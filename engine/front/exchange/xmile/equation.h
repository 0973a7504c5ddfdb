/* The syntax of XMILE's equations. */
#ifndef RUBE_FRONT_EXCHANGE_XMILE_EQUATION_H
#define RUBE_FRONT_EXCHANGE_XMILE_EQUATION_H

#include "expr/lexer.h"

/* The comments list the parts. */
enum phrase_kind {
    PHRASE_NUMBER,
    PHRASE_NAME,     /* subscripts */
    PHRASE_CALL,     /* PHRASE_NAME, arguments */
    PHRASE_UNARY,    /* operand */
    PHRASE_BINARY,   /* left, right */
    PHRASE_IF,       /* condition, if true, if false */
    PHRASE_LIST,     /* a value for each element of an array */
    PHRASE_ALL,      /* the subscript `*`, or `*:text` for a part of the dimension */
    PHRASE_RANGE,    /* the subscript `first:last` */
    PHRASE_POSITION, /* the subscript `@number` */
};

struct phrase {
    enum phrase_kind kind;
    enum token_kind op; /* MOD is TOKEN_REMAINDER */
    double number;
    const char *text; /* a name, without its quotes */
    bool is_transposed;
    struct phrase *first, *last, *next;
    unsigned count; /* of parts */
};

/* NULL if an error has been reported. */
const struct phrase *xmile_parse(struct arena *arena, struct source source, rube_diagnostics *diag);
/* Whether an equation has nothing but spaces and comments. */
bool xmile_is_blank(const char *equation);

/* A name as it is shown: on one line, and without quotes around it. */
const char *xmile_label(struct arena *arena, const char *name);
/* What all spellings of a name share: its case does not matter, and underscores are spaces. */
const char *xmile_key(struct arena *arena, const char *name);

#endif

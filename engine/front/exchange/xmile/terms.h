/* Pieces of an expression of MXL, put together with no more brackets than they need. In XMILE a
 * condition is a number like any other, so each operand is turned into what its place takes. */
#ifndef RUBE_FRONT_EXCHANGE_XMILE_TERMS_H
#define RUBE_FRONT_EXCHANGE_XMILE_TERMS_H

#include "base/vec.h"
#include "expr/lexer.h"

/* How tightly a term holds together. */
enum cohesion {
    COHESION_CHOICE,
    COHESION_OR,
    COHESION_AND,
    COHESION_NOT,
    COHESION_COMPARISON, /* from COHESION_OR to here, the term is a boolean */
    COHESION_SUM,
    COHESION_PRODUCT,
    COHESION_SIGN,
    COHESION_POWER,
    COHESION_WHOLE,
};

struct term {
    const char *text;
    enum cohesion cohesion;
    bool is_fixed; /* it reads no variable, nor the time */
    bool is_known; /* its value is at hand */
    double value;
};

typedef VEC(struct term) term_vec;

enum cohesion cohesion_of(enum token_kind op);
/* What a binary operator gives; TOKEN_REMAINDER has the sign of its right side. */
double operation_value(enum token_kind op, double left, double right);

struct term term_name(const char *name);
struct term term_number(struct arena *arena, double value);
struct term term_unary(struct arena *arena, enum token_kind op, struct term operand);
struct term term_binary(struct arena *arena, struct term left, enum token_kind op,
                        struct term right);
/* Any number of terms with TOKEN_PLUS or TOKEN_TIMES between them. */
struct term term_series(struct arena *arena, enum token_kind op, const term_vec *terms);
struct term term_choice(struct arena *arena, struct term condition, struct term yes,
                        struct term no);
/* A call of a function that depends on its arguments alone. */
struct term term_call(struct arena *arena, const char *name, const struct term *arguments,
                      size_t count);
/* The item of a list at a position from 1, or 0 if it has none there. */
struct term term_pick(struct arena *arena, const term_vec *items, struct term position);

/* The text of a term as a number. */
const char *term_text(struct arena *arena, struct term term);

#endif

/* Tokens: entities with attributes, which pass between formalisms as values.
 *
 * A token lives until some block ends it. Its value is its serial number, with its place in the
 * pool as the fraction; so it can be copied freely, and a copy that has outlived it is known. */
#ifndef RUBE_KERNEL_TOKENS_H
#define RUBE_KERNEL_TOKENS_H

#include "expr/machine.h"

enum { TOKEN_PLACES = 1 << 25, TOKEN_SERIALS = 1 << 27 };

/* Set in the key of an attribute that has a number for a name. */
#define NUMBERED_KEY (UINT32_C(1) << 31)

struct token_record {
    double born, priority;
    uint32_t serial;     /* 0 while the place is free */
    uint32_t attributes; /* the first; or the next free place */
    bool is_held;        /* a formalism knows it by its place, so nothing else may end it */
};

struct token_attribute {
    double value;
    uint32_t key; /* the string of its name, or NUMBERED_KEY and its number */
    uint32_t next;
};

/* Place 0 of each array is not used. A zeroed pool is empty. */
struct tokens {
    VEC(struct token_record) records;
    VEC(struct token_attribute) attributes;
    uint32_t free_records, free_attributes;
    uint32_t last_serial;
};

/* For the function below. */
uint32_t tokens_grow(struct tokens *tokens, struct machine *machine, const struct origin *origin);

/* Returns its place. `origin` is blamed if too many are alive. */
static inline uint32_t token_new(struct tokens *tokens, struct machine *machine,
                                 const struct origin *origin)
{
    uint32_t place = tokens->free_records;
    if (place)
        tokens->free_records = tokens->records.items[place].attributes;
    else
        place = tokens_grow(tokens, machine, origin);
    tokens->last_serial = tokens->last_serial + 1 < TOKEN_SERIALS ? tokens->last_serial + 1 : 1;
    tokens->records.items[place] =
        (struct token_record){.born = machine->frame[CELL_TIME], .serial = tokens->last_serial};
    return place;
}

void token_end(struct tokens *tokens, uint32_t place);

static inline double token_value(const struct tokens *tokens, uint32_t place)
{
    return tokens->records.items[place].serial + (double)place / TOKEN_PLACES;
}

/* 0 if the value is no token, or one that has ended. */
uint32_t token_place(const struct tokens *tokens, double value);

/* NULL if it has none of that key. Valid until an attribute is added. */
double *token_attribute(const struct tokens *tokens, uint32_t place, uint32_t key);
void token_set(struct tokens *tokens, struct arena *arena, uint32_t place, uint32_t key,
               double value);
/* Gives a new token all that another has. */
void token_copy(struct tokens *tokens, struct arena *arena, uint32_t to, uint32_t from);

#endif

/* The names of the model within JavaScript. Each that a piece mentions is compiled as a little code
 * of our own, so that it reads, assigns, draws and fails as it would there. */
#ifndef RUBE_EXT_JAVASCRIPT_BINDINGS_H
#define RUBE_EXT_JAVASCRIPT_BINDINGS_H

#include "ext/javascript/realm.h"

enum { MOST_ARGUMENTS = 16, NOT_CALLED = -1 };

/* The arguments are in the realm's cells, and the code calls them _0, _1 and so on. */
struct binding {
    uint32_t path; /* among the realm's */
    int arity;     /* or NOT_CALLED */
    enum type parameters[MOST_ARGUMENTS];
    struct operand nature;
    struct formula read;  /* or the call. For an array, _0 is the index. */
    struct formula write; /* of _1; NO_FORMULA if it cannot be assigned */
    bool is_declared;     /* by the model; otherwise a script may take the name for itself */
};

/* NULL if none has that path and arity. */
const struct binding *binding_among(const struct binding *const *bindings, size_t count,
                                    uint32_t path, int arity);

/* Lets a piece reach the names of the model that it mentions. In a condition, the unit reads those
 * that are worth waiting for or explaining. */
void bind_names(struct unit *unit, struct realm *realm, struct piece *piece);
/* Makes them globals of a new realm, whose host and steward are on the stack. */
void expose_names(duk_context *context, const struct realm *realm);

#endif

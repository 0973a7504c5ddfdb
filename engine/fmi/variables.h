/* What an FMU shows of its model. Whoever describes the FMU and the FMU itself make the same list
 * from the same build, so they agree on the value references. */
#ifndef RUBE_FMI_VARIABLES_H
#define RUBE_FMI_VARIABLES_H

#include "kernel/build/build.h"

enum role {
    ROLE_TIME,
    ROLE_SEED,
    ROLE_FIXED,   /* a parameter that is needed before the run */
    ROLE_TUNABLE, /* one that can be set during it too */
    ROLE_DERIVED, /* one that follows those */
    ROLE_INPUT,
    ROLE_OUTPUT,
    ROLE_LOCAL,
};

struct variable {
    const char *name;
    const char *id;    /* in the graph; NULL for the time and the seed */
    const char *label; /* or NULL */
    enum role role;
    enum type type; /* a token is shown as its number */
    bool is_smooth;
    uint32_t length;     /* of an array; 0 for a single value */
    uint32_t reference;  /* of its first item; the others have the next */
    const double *start; /* of each item, if it can be set; strings are those of the program */
    /* Of an input: the first of those that meet it in a block that waits for a message on each. */
    uint32_t leader;
};

struct variables {
    VEC(struct variable) list;
    uint32_t reference_count;
};

/* For a build that is not yet linked. They go with its scratch. */
struct variables variables_of(struct build *build);
/* What an id stands for in a build. False if it is gone. */
bool variable_symbol(struct build *build, const char *id, struct symbol *symbol);

static inline uint32_t variable_width(const struct variable *variable)
{
    return variable->length ? variable->length : 1;
}

static inline bool is_parameter(const struct variable *variable)
{
    return variable->role == ROLE_FIXED || variable->role == ROLE_TUNABLE;
}

#endif

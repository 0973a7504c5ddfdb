/* How an FMU keeps pace with a run.
 *
 * At each communication point it catches up with the clock and its outputs change, before anything
 * else of that instant. When all else is over it takes its inputs, which hold for the next step. So
 * a loop through it is never algebraic. */
#ifndef RUBE_EXT_FMU_COUPLING_H
#define RUBE_EXT_FMU_COUPLING_H

#include "ext/fmu/instance.h"
#include "kernel/build/build.h"

/* One of our values, which goes to the FMU or comes from it. */
struct strand {
    struct formula value; /* that goes */
    double start;         /* that the FMU has at first; NaN if it must be told */
    uint32_t channel;     /* that an output sets, or that an input follows; or NO_INDEX */
    const char *name;
};

/* A variable of the FMU, with a strand for each of its items. */
struct link {
    struct fmu_variable variable;
    VEC(struct strand) strands;
    uint32_t cells, room; /* with the values that last went or came, and how many they are */
};

typedef VEC(struct link) link_vec;

struct coupling {
    struct instance_plan plan;
    link_vec parameters, tunables, inputs, outputs;
    double step;
    bool varies_step; /* so the last can be shorter, to reach the end of the run */

    /* The rest is set by build_coupling. */
    uint32_t owner, attachment;
    uint32_t sampler, stepper; /* handlers */
    uint32_t cells;
};

/* Makes the handlers of a block, whose coupling is in the program's arena. Links may still be added
 * while the program is built. */
void build_coupling(struct build *build, struct block *block, struct coupling *coupling);

#endif

/* One instance of an FMU in a run: the calls of FMI 2 and 3 behind one set of functions.
 *
 * What the FMU logs becomes warnings or, if the plan asks for all, printed lines. A call that it
 * refuses fails the run, with what it has said. */
#ifndef RUBE_EXT_FMU_INSTANCE_H
#define RUBE_EXT_FMU_INSTANCE_H

#include "ext/fmu/binary.h"
#include "kernel/run.h"

struct instance;

struct instance_plan {
    struct package *package;
    const char *token; /* by which the code knows its description */
    const char *path;  /* of the block */
    struct origin origin;
    bool logs;
    string_vec categories; /* of its log, in which it reports trouble */
    uint32_t warnings;     /* the cell that counts them */
    uint32_t longest;      /* of its variables, in items */
};

/* A single value, or a whole array. */
struct fmu_variable {
    const char *name; /* as the FMU calls it */
    const struct fmu_type *type;
    uint32_t reference, length;
};

/* Makes an instance, which goes with the run unless it is ended sooner. */
struct instance *instance_new(struct run *run, const struct instance_plan *plan);
/* Between these two its outputs follow its inputs at once. Parameters are set before both. */
void instance_begin_initialising(struct instance *instance, double time);
void instance_end_initialising(struct instance *instance);
/* False if the FMU asks for the simulation to end. */
bool instance_step(struct instance *instance, double time, double size);
/* Terminates and frees it. */
void instance_end(struct instance *instance);

/* The values are ours, one for each item. */
void instance_set(struct instance *instance, const struct fmu_variable *variable,
                  const double *values);
void instance_get(struct instance *instance, const struct fmu_variable *variable, double *values);

#endif

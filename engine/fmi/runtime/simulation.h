/* A program that is built with the parameters that a master has set, and its one run. The run lives
 * in a store, so a snapshot is a copy of its bytes. */
#ifndef RUBE_FMI_RUNTIME_SIMULATION_H
#define RUBE_FMI_RUNTIME_SIMULATION_H

#include "fmi/manifest.h"
#include "fmi/variables.h"
#include "kernel/run.h"

/* What stays as it is throughout an instance's life, though the strings grow. */
struct fmu {
    struct manifest manifest;
    struct variables variables;
    double warmup;
    struct names strings; /* that slots hold */
};

/* The times of a run, and the tolerance of its solver. */
struct span {
    double start, stop; /* the second may be infinite */
    double tolerance;   /* NaN for the model's */
};

/* An item of a variable, as the master has set it. */
struct slot {
    double value;
    bool is_given;
    bool is_due; /* the run is still to be told */
    double sent; /* an input's last message */
};

/* How a variable is read, and set during the run. */
struct handle {
    struct formula value;
    uint32_t setter; /* a handler, or NO_INDEX */
};

struct simulation {
    struct arena *arena;
    struct store *store;
    struct run *run;
    struct handle *handles; /* beside the variables */
    size_t users;           /* the instance, and snapshots */
};

/* Its run has not started, and it has one user. NULL if there were errors. */
struct simulation *simulation_new(const struct fmu *fmu, struct span span, const struct slot *slots,
                                  rube_diagnostics *diag);
/* It is freed when its last user lets go. Both accept NULL. */
struct simulation *simulation_hold(struct simulation *simulation);
void simulation_let_go(struct simulation *simulation);

/* Tells the run what is due, at its present time, and lets it react. */
bool simulation_feed(struct simulation *simulation, const struct fmu *fmu, struct slot *slots,
                     rube_diagnostics *diag);
/* Runs up to and including a time, and whatever comes within `slack` after it. */
bool simulation_advance(struct simulation *simulation, double time, double slack,
                        rube_diagnostics *diag);
/* Ends the run where it is. */
bool simulation_finish(struct simulation *simulation, rube_diagnostics *diag);
/* The items of the variable with this index, until the run goes on. NULL if computing them fails.
 */
const double *simulation_read(struct simulation *simulation, size_t index, rube_diagnostics *diag);

#endif

/* Blocks that run another tool's co-simulation FMU, of FMI 2.0 or 3.0.
 *
 * An `fmu` is a scope with the FMU's inputs and outputs as its ports. It holds a `param` for each
 * value that can be set, and an `fmu-variable` that ties each of those and each port to the FMU.
 * All this comes from the FMU's description when the model is read, so building needs none of its
 * code. That is loaded by the first run, and only if the options of the build allow it.
 *
 * From the top: kinds.c, coupling.c (when things happen), instance.c (the calls), binary.c. */
#ifndef RUBE_EXT_FMU_FMU_H
#define RUBE_EXT_FMU_FMU_H

#include "kernel/build/build.h"

/* Ends with NULL. */
extern const struct kind *const fmu_kinds[];

#endif

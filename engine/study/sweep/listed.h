/* Scenarios from a spreadsheet: a column for each parameter, and a row for each scenario. */
#ifndef RUBE_STUDY_SWEEP_LISTED_H
#define RUBE_STUDY_SWEEP_LISTED_H

#include "base/file.h"
#include "kernel/build/build.h"
#include "study/sweep/design.h"

/* `build` tells the types of the parameters, unless it is NULL. */
bool design_from_file(struct arena *arena, struct design *design, const char *path,
                      struct bytes bytes, struct build *build, rube_diagnostics *diag);

#endif

/* What a model may need that an FMU, with nothing but libc and libm, does not have. */
#ifndef RUBE_EXPORTERS_FMU_NEEDS_H
#define RUBE_EXPORTERS_FMU_NEEDS_H

#include "kernel/build/build.h"

/* Reports each kind of block, language and solver that these options lack, once. */
bool check_parts(struct arena *arena, const struct graph *graph,
                 const struct build_options *options, rube_diagnostics *diag);
/* Reports a model that opens files. */
bool check_files(const struct build *build);

#endif

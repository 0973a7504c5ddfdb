/* What a sweep asks a build about the parameters that it is to vary. */
#ifndef RUBE_STUDY_SWEEP_PARAMETERS_H
#define RUBE_STUDY_SWEEP_PARAMETERS_H

#include "expr/lexer.h"
#include "kernel/build/build.h"

/* The first parameter of that name, whatever its subscripts; or NULL. */
const struct block *parameter_named(const struct build *build, const char *name);
/* The name of a parameter as it is, or that of the only one that differs from it in case; or NULL.
 */
const char *parameter_spelling(const struct build *build, const char *name);
/* Its value in this build, or a faulty one if it has none. */
struct operand parameter_value(struct build *build, const struct block *parameter);
/* Reports a value in a file that the parameter could not be set to. */
bool parameter_check(struct build *build, const struct block *parameter, struct source value,
                     rube_diagnostics *diag);
/* The end of a message about a name that is no parameter's. */
const char *parameter_advice(const struct build *build, const char *name);

#endif

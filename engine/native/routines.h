/* The routines of a program as C: one for each formula, function and region of signals. */
#ifndef RUBE_NATIVE_ROUTINES_H
#define RUBE_NATIVE_ROUTINES_H

#include "kernel/build/build.h"

/* The name of their `struct routines`. */
#define ROUTINES_SYMBOL "rube_routines"

/* For the compiler alone. It holds nothing that the user wrote, not even a number, so it stays the
 * same while only parameters, names or lines change. */
const char *routines_bare(struct build *build);
/* With names, numbers and the code that each was made from. */
const char *routines_readable(struct build *build);
/* What readable routines must carry to fit this build. */
const char *routines_fingerprint(struct build *build);

#endif

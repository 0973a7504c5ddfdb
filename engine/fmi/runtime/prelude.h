/* The first line of each source in an FMU. Whatever flags its user compiles with, the engine's
 * names stay within the library, and its arithmetic stays as it is written. */
#ifndef RUBE_FMI_RUNTIME_PRELUDE_H
#define RUBE_FMI_RUNTIME_PRELUDE_H

/* These come first, since the names of libc must not be hidden. */
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(hidden)

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

#endif

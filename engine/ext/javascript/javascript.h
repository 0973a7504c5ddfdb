/* JavaScript as a language for code, by Duktape, and the kinds of block that give a machine the
 * events, data and invocations of SCXML.
 *
 * Each scope that has such code has a realm: a global object of its own, which starts anew with the
 * scope. All realms of a run share one heap within the run's memory, so a snapshot holds them too.
 * Code can reach nothing but the model: no files, no network, and no clock but the simulated one.
 */
#ifndef RUBE_EXT_JAVASCRIPT_JAVASCRIPT_H
#define RUBE_EXT_JAVASCRIPT_JAVASCRIPT_H

#include "kernel/build/build.h"

extern const struct language javascript_language;
/* The last is NULL. */
extern const struct kind *const javascript_kinds[];

#endif

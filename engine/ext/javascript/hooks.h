/* What the interpreter asks of the heap that it works in. */
#ifndef RUBE_EXT_JAVASCRIPT_HOOKS_H
#define RUBE_EXT_JAVASCRIPT_HOOKS_H

#include <stdbool.h>
#include <stddef.h>

/* Counts work, in steps of the interpreter. Returns whether there has been too much. */
bool heap_spend(void *heap, size_t steps);
/* Uniform in [0, 1). */
double heap_draw(void *heap);
double heap_milliseconds(void *heap);

#endif

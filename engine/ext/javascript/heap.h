/* A heap of Duktape within an arena, bounded in memory and in work.
 *
 * It is never destroyed: it goes with the arena. So a fault of the run may unwind through the
 * interpreter, as it does through all else. */
#ifndef RUBE_EXT_JAVASCRIPT_HEAP_H
#define RUBE_EXT_JAVASCRIPT_HEAP_H

#include "kernel/run.h"

#include <duktape.h>

enum { MOST_HEAP_MEGABYTES = 256, MOST_MILLION_STEPS = 100 };

struct piece;

struct heap {
    duk_context *context;
    struct arena *arena;
    struct run *run;           /* NULL in a heap that only compiles */
    const struct piece *piece; /* that is running, or NULL */
    struct stream *stream;     /* of that piece */
    size_t bytes;
    uint64_t steps; /* since heap_begin_task */
    bool is_full;   /* memory has been refused since then */
};

struct heap *heap_new(struct arena *arena, struct run *run);
struct heap *heap_of(duk_context *context);

void heap_begin_task(struct heap *heap);
/* Whether the task has met a limit. The script cannot catch that and go on. */
bool heap_is_spent(const struct heap *heap);

#endif

#include "ext/javascript/heap.h"

#include "ext/javascript/hooks.h"

#include <stdlib.h>

/* What memory costs in steps, so that loops within built-in functions end too. */
enum { STEPS_PER_ALLOCATION = 4, BYTES_PER_STEP = 64, BYTES_PER_STEP_OF_COLLECTING = 16 };

/* ---- Limits --------------------------------------------------------------------------------- */

void heap_begin_task(struct heap *heap)
{
    heap->steps = 0;
    heap->is_full = false;
}

bool heap_is_spent(const struct heap *heap)
{
    return heap->steps > (uint64_t)MOST_MILLION_STEPS * 1000 * 1000;
}

bool heap_spend(void *heap, size_t steps)
{
    ((struct heap *)heap)->steps += steps;
    return heap_is_spent(heap);
}

double heap_draw(void *heap)
{
    struct stream *stream = ((struct heap *)heap)->stream;
    return stream ? stream_unit(stream) : 0;
}

double heap_milliseconds(void *heap)
{
    const struct run *run = ((struct heap *)heap)->run;
    return run ? round(1000 * run_time(run)) : 0;
}

/* ---- Memory --------------------------------------------------------------------------------- */

union header {
    size_t size;
    max_align_t alignment;
};

/* Duktape answers a refusal by collecting garbage and asking again. */
static void *allocate(void *data, size_t size)
{
    struct heap *heap = data;
    if (!size || heap_spend(heap, STEPS_PER_ALLOCATION))
        return NULL;
    bool fits = size <= ((size_t)MOST_HEAP_MEGABYTES << 20) - heap->bytes;
    union header *header = fits ? arena_lend(heap->arena, sizeof *header + size) : NULL;
    if (!header) {
        heap->is_full = true;
        heap->steps += ((size_t)MOST_HEAP_MEGABYTES << 20) / BYTES_PER_STEP_OF_COLLECTING;
        return NULL;
    }
    heap->steps += size / BYTES_PER_STEP;
    heap->bytes += header->size = size;
    return header + 1;
}

static void release(void *data, void *memory)
{
    struct heap *heap = data;
    if (!memory)
        return;
    union header *header = (union header *)memory - 1;
    heap->bytes -= header->size;
    arena_take_back(heap->arena, header);
}

static void *reallocate(void *data, void *memory, size_t size)
{
    void *moved = allocate(data, size);
    if (moved && memory) {
        size_t old_size = ((union header *)memory - 1)->size;
        memcpy(moved, memory, old_size < size ? old_size : size);
    }
    if (moved || !size)
        release(data, memory);
    return moved;
}

/* Only an error outside any protected call comes here, and only want of memory can cause that. */
static void give_up(void *data, const char *message)
{
    (void)message;
    arena_exhausted(((struct heap *)data)->arena);
}

struct heap *heap_new(struct arena *arena, struct run *run)
{
    struct heap *heap = arena_make(arena, struct heap);
    *heap = (struct heap){.arena = arena, .run = run};
    heap->context = duk_create_heap(allocate, reallocate, release, heap, give_up);
    if (!heap->context)
        arena_exhausted(arena);
    return heap;
}

struct heap *heap_of(duk_context *context)
{
    duk_memory_functions functions;
    duk_get_memory_functions(context, &functions);
    return functions.udata;
}

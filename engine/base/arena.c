#include "base/arena.h"

#include "base/store.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small allocations share chunks. A large one has a chunk of its own, so that it can grow. */
#ifndef LARGE
#define LARGE 2048
#endif
enum { FIRST_CHUNK = 4096, LAST_CHUNK = 256 * 1024 };

struct chunk {
    struct chunk *next, **link; /* link is what points at this chunk */
    max_align_t data[];
};

struct deferred {
    struct deferred *next;
    void (*release)(void *object);
    void *object;
};

struct arena {
    struct arena *parent, *children, *sibling;
    struct chunk *chunks;
    char *free;
    size_t room, chunk_size;
    struct deferred *deferred;
    jmp_buf *escape;
    struct store *store; /* NULL for the heap */
};

static void *take(struct store *store, size_t size)
{
    return store ? store_take(store, size) : calloc(1, size);
}

static void give_back(struct store *store, void *memory)
{
    store ? store_give_back(store, memory) : free(memory);
}

static void *retake(struct store *store, void *memory, size_t old_size, size_t size)
{
    if (!store)
        return realloc(memory, size);
    void *moved = store_take(store, size);
    if (moved) {
        memcpy(moved, memory, old_size);
        store_give_back(store, memory);
    }
    return moved;
}

struct arena *arena_new_in(struct store *store)
{
    struct arena *arena = take(store, sizeof *arena);
    if (arena)
        arena->store = store;
    return arena;
}

struct arena *arena_new(void)
{
    return arena_new_in(NULL);
}

struct arena *arena_child(struct arena *parent)
{
    struct arena *child = arena_new_in(parent->store);
    if (!child)
        arena_exhausted(parent);
    child->parent = parent;
    child->sibling = parent->children;
    parent->children = child;
    return child;
}

static void destroy(struct arena *arena)
{
    for (struct arena *child = arena->children, *next; child; child = next) {
        next = child->sibling;
        destroy(child);
    }
    for (struct deferred *call = arena->deferred; call; call = call->next)
        call->release(call->object);
    for (struct chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        give_back(arena->store, chunk);
    }
    give_back(arena->store, arena);
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    if (arena->parent) {
        struct arena **link = &arena->parent->children;
        while (*link != arena)
            link = &(*link)->sibling;
        *link = arena->sibling;
    }
    destroy(arena);
}

bool arena_protect(struct arena *arena, void (*work)(void *context), void *context)
{
    jmp_buf escape;
    jmp_buf *outer = arena->escape;
    arena->escape = &escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        return false;
    }
    work(context);
    arena->escape = outer;
    return true;
}

void arena_exhausted(struct arena *arena)
{
    for (; arena; arena = arena->parent)
        if (arena->escape)
            longjmp(*arena->escape, 1);
    abort(); /* our own bug: an entry point that does not protect its arena */
}

static size_t byte_size(struct arena *arena, size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / 2 / item_size)
        arena_exhausted(arena);
    return count * item_size;
}

static void *relink(struct chunk *chunk)
{
    *chunk->link = chunk;
    if (chunk->next)
        chunk->next->link = &chunk->next;
    return chunk->data;
}

static void *add_chunk(struct arena *arena, size_t size)
{
    struct chunk *chunk = take(arena->store, sizeof *chunk + size);
    if (!chunk)
        return NULL;
    chunk->next = arena->chunks;
    chunk->link = &arena->chunks;
    return relink(chunk);
}

static void *try_alloc(struct arena *arena, size_t size)
{
    if (size >= LARGE)
        return add_chunk(arena, size);
    const size_t align = _Alignof(max_align_t);
    size = size ? (size + align - 1) / align * align : align;
    if (size > arena->room) {
        if (arena->chunk_size < LAST_CHUNK)
            arena->chunk_size = arena->chunk_size ? 2 * arena->chunk_size : FIRST_CHUNK;
        arena->free = add_chunk(arena, arena->chunk_size);
        arena->room = arena->free ? arena->chunk_size : 0;
        if (!arena->free)
            return NULL;
    }
    void *memory = arena->free;
    arena->free += size;
    arena->room -= size;
    return memory;
}

void *arena_alloc(struct arena *arena, size_t count, size_t item_size)
{
    void *memory = try_alloc(arena, byte_size(arena, count, item_size));
    if (!memory)
        arena_exhausted(arena);
    return memory;
}

void *arena_defer(struct arena *arena, void (*release)(void *object), void *object)
{
    if (!object)
        arena_exhausted(arena);
    struct deferred *call = try_alloc(arena, sizeof *call);
    if (!call) {
        release(object);
        arena_exhausted(arena);
    }
    *call = (struct deferred){arena->deferred, release, object};
    arena->deferred = call;
    return object;
}

void *arena_grow(struct arena *arena, void *items, size_t old_count, size_t new_count,
                 size_t item_size)
{
    size_t old_size = old_count * item_size;
    if (old_size < LARGE) {
        void *moved = arena_alloc(arena, new_count, item_size);
        return old_size ? memcpy(moved, items, old_size) : moved;
    }
    struct chunk *chunk = (void *)((char *)items - offsetof(struct chunk, data));
    chunk = retake(arena->store, chunk, sizeof *chunk + old_size,
                   sizeof *chunk + byte_size(arena, new_count, item_size));
    if (!chunk)
        arena_exhausted(arena);
    return relink(chunk);
}

void *arena_lend(struct arena *arena, size_t size)
{
    return size > SIZE_MAX / 2 ? NULL : add_chunk(arena, size);
}

void arena_take_back(struct arena *arena, void *memory)
{
    if (!memory)
        return;
    struct chunk *chunk = (void *)((char *)memory - offsetof(struct chunk, data));
    *chunk->link = chunk->next;
    if (chunk->next)
        chunk->next->link = chunk->link;
    give_back(arena->store, chunk);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = arena_alloc(arena, count, item_size);
    return count ? memcpy(copy, items, count * item_size) : copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        arena_exhausted(arena);
    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

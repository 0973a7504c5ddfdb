#include "kernel/events.h"

#include <stdlib.h>

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)0)
#endif

enum { ARITY = EVENT_LIST_ARITY, CACHE_LINE = 64, FIRST_CAPACITY = 64 };

/* From this length on, the heap is given one part in so many, as a sample of the keys suggests. */
enum { LONG_LIST = 8192, PARTS = 16, SAMPLE_SIZE = 256 };

static inline void rise(struct event_list *list, size_t hole, struct event_key key,
                        struct event event)
{
    struct event_key *keys = list->keys;
    struct event *events = list->events;
    while (hole > 0 && event_key_precedes(key, keys[(hole - 1) / ARITY])) {
        size_t parent = (hole - 1) / ARITY;
        keys[hole] = keys[parent];
        events[hole] = events[parent];
        hole = parent;
    }
    keys[hole] = key;
    events[hole] = event;
}

void event_list_push_among_many(struct event_list *list, double time, int priority,
                                struct event event)
{
    struct event_key key = event_list_new_key(list, time, priority);
    size_t end = list->count++, hole = end - list->later;
    if (list->later) {
        if (event_key_precedes(list->horizon, key)) {
            list->later++;
            event_list_put(list, end, key, event);
            return;
        }
        event_list_put(list, end, list->keys[hole], list->events[hole]);
    }
    rise(list, hole, key, event);
}

static int compare_keys(const void *first, const void *second)
{
    const struct event_key *a = first, *b = second;
    return event_key_precedes(*b, *a) - event_key_precedes(*a, *b);
}

static struct event_key choose_horizon(const struct event_list *list)
{
    if (list->count < LONG_LIST)
        return EVENT_KEY_NEVER;
    struct event_key sample[SAMPLE_SIZE];
    for (size_t i = 0; i < SAMPLE_SIZE; i++)
        sample[i] = list->keys[i * (list->count / SAMPLE_SIZE)];
    qsort(sample, SAMPLE_SIZE, sizeof *sample, compare_keys);
    return sample[SAMPLE_SIZE / PARTS];
}

/* Makes a new heap of the soonest events, from a list in any order. */
static void gather_soonest(struct event_list *list)
{
    const struct event_key horizon = choose_horizon(list), *keys = list->keys;
    size_t count = list->count, gathered = 0;
    for (size_t i = 0; i < count; i++) {
        struct event_key key = keys[i];
        if (event_key_precedes(horizon, key))
            continue;
        struct event event = list->events[i];
        event_list_put(list, i, keys[gathered], list->events[gathered]);
        rise(list, gathered++, key, event);
    }
    list->horizon = horizon;
    list->later = count - gathered;
}

/* Places beyond the heap may be among the four, since what they hold is never the least. */
static size_t least_of_four(const struct event_key *keys, size_t first)
{
    size_t left = first + event_key_precedes(keys[first + 1], keys[first]);
    size_t right = first + 2 + event_key_precedes(keys[first + 3], keys[first + 2]);
    return left + (right - left) * event_key_precedes(keys[right], keys[left]);
}

/* The hole goes all the way down before the last event is put back: that one nearly always
 * belongs at the bottom, and so there is nothing to predict on the way. */
void event_list_pop_among_many(struct event_list *list)
{
    struct event_key *keys = list->keys;
    size_t end = --list->count, count = end - list->later, hole = 0;
    struct event_key last = keys[count];
    struct event last_event = list->events[count];
    if (list->later)
        event_list_put(list, count, keys[end], list->events[end]);
    keys[end] = EVENT_KEY_NEVER;
    if (!count) {
        gather_soonest(list);
        return;
    }
    for (size_t first = 1; first < count; first = ARITY * hole + 1) {
        if (ARITY * (first + ARITY) < count) {
            for (size_t child = first; child < first + ARITY; child++)
                PREFETCH(&keys[ARITY * child + 1]);
            PREFETCH(&list->events[first]);
        }
        size_t least = least_of_four(keys, first);
        keys[hole] = keys[least];
        list->events[hole] = list->events[least];
        hole = least;
    }
    rise(list, hole, last, last_event);
}

/* Room for `count` items of 16 bytes, placed so that item 1 begins a cache line. */
static void *aligned_for_siblings(struct arena *arena, size_t count)
{
    char *memory = arena_alloc(arena, count + (size_t)2 * ARITY, sizeof(struct event_key));
    size_t excess = ((uintptr_t)memory + sizeof(struct event_key)) % CACHE_LINE;
    return memory + (CACHE_LINE - excess) % CACHE_LINE;
}

static void grow(struct event_list *list, struct arena *arena, size_t capacity)
{
    struct arena *storage = arena_child(arena);
    struct event_key *keys = aligned_for_siblings(storage, capacity);
    struct event *events = aligned_for_siblings(storage, capacity);
    if (list->count) {
        memcpy(keys, list->keys, list->count * sizeof *keys);
        memcpy(events, list->events, list->count * sizeof *events);
    }
    arena_free(list->storage);
    list->keys = keys;
    list->events = events;
    list->capacity = capacity;
    list->storage = storage;
}

void event_list_make_room(struct event_list *list, struct arena *arena,
                          bool (*is_wanted)(const void *context, struct event event),
                          const void *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (is_wanted(context, list->events[i]))
            event_list_put(list, kept++, list->keys[i], list->events[i]);
    list->count = kept;
    gather_soonest(list);
    if (2 * kept >= list->capacity)
        grow(list, arena, list->capacity ? 2 * list->capacity : FIRST_CAPACITY);
    for (size_t i = kept; i < list->capacity + ARITY; i++)
        list->keys[i] = EVENT_KEY_NEVER;
}

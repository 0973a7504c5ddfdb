/* The list of pending events: a 4-ary heap, ordered by time, then higher priority, then arrival.
 *
 * The three are packed into one 128-bit key, so the least of four children, which share a cache
 * line, is found without a branch.
 *
 * A long list would outgrow the caches, so only its soonest events are in the heap. The later ones
 * follow it in the same arrays, in no order, until the heap runs out. */
#ifndef RUBE_KERNEL_EVENTS_H
#define RUBE_KERNEL_EVENTS_H

#include "base/arena.h"
#include "base/hints.h"

#include <stdint.h>
#include <string.h>

enum { PRIORITY_LAST = INT16_MIN, PRIORITY_NORMAL = 0, PRIORITY_FIRST = INT16_MAX };

struct event {
    uint32_t handler;
    uint32_t epoch; /* the handler's, when the event was scheduled */
    double value;
};

struct event_key {
    uint64_t time, order;
};

/* A zeroed list is empty. */
struct event_list {
    struct event_key *keys;
    struct event *events;
    size_t count, capacity;
    size_t later;             /* how many of them are not in the heap */
    struct event_key horizon; /* if any: it precedes those, and no others */
    uint64_t arrivals;
    struct arena *storage;
};

static inline bool event_list_is_full(const struct event_list *list)
{
    return list->count == list->capacity;
}

/* Drops the events that are no longer wanted, and grows until the list is at most half full. */
void event_list_make_room(struct event_list *list, struct arena *arena,
                          bool (*is_wanted)(const void *context, struct event event),
                          const void *context);

/* ---- Keys ----------------------------------------------------------------------------------- */

enum { EVENT_LIST_ARITY = 4, EVENT_ARRIVAL_BITS = 48 };

/* Stands in every unused place, so that each node has four children to compare. */
#define EVENT_KEY_NEVER ((struct event_key){UINT64_MAX - 1, 0})
#define EVENT_SIGN_BIT (UINT64_C(1) << 63)

/* Whole numbers that sort as the times do, negative ones too. */
static inline uint64_t event_time_code(double time)
{
    uint64_t bits;
    time += 0.0; /* turns minus zero into zero */
    memcpy(&bits, &time, sizeof bits);
    return bits & EVENT_SIGN_BIT ? ~bits : bits | EVENT_SIGN_BIT;
}

static inline double event_key_time(struct event_key key)
{
    uint64_t bits = key.time & EVENT_SIGN_BIT ? key.time ^ EVENT_SIGN_BIT : ~key.time;
    double time;
    memcpy(&time, &bits, sizeof time);
    return time;
}

static inline int event_key_priority(struct event_key key)
{
    return PRIORITY_FIRST - (int)(key.order >> EVENT_ARRIVAL_BITS);
}

static inline bool event_key_precedes(struct event_key a, struct event_key b)
{
    return a.time < b.time + (a.order < b.order);
}

/* ---- Adding and taking, inline since every event pays for them ------------------------------ */

static inline void event_list_put(struct event_list *list, size_t place, struct event_key key,
                                  struct event event)
{
    list->keys[place] = key;
    list->events[place] = event;
}

static inline struct event_key event_list_new_key(struct event_list *list, double time,
                                                  int priority)
{
    uint64_t order = (uint64_t)(PRIORITY_FIRST - priority) << EVENT_ARRIVAL_BITS | list->arrivals++;
    return (struct event_key){event_time_code(time), order};
}

void event_list_push_among_many(struct event_list *list, double time, int priority,
                                struct event event);

/* The list must not be full, and the time must not be NaN. */
static IN_LINE void event_list_push(struct event_list *list, double time, int priority,
                                    struct event event)
{
    size_t hole = list->count;
    if (hole > EVENT_LIST_ARITY) { /* else its parent is the root */
        event_list_push_among_many(list, time, priority, event);
        return;
    }
    struct event_key key = event_list_new_key(list, time, priority);
    list->count++;
    if (hole && event_key_precedes(key, list->keys[0])) {
        event_list_put(list, hole, list->keys[0], list->events[0]);
        hole = 0;
    }
    event_list_put(list, hole, key, event);
}

/* For these the list must not be empty. The first event itself is events[0]. */
static inline double event_list_first_time(const struct event_list *list)
{
    return event_key_time(list->keys[0]);
}

void event_list_pop_among_many(struct event_list *list);

static inline void event_list_pop(struct event_list *list)
{
    if (list->count > 2) {
        event_list_pop_among_many(list);
        return;
    }
    size_t last = --list->count;
    event_list_put(list, 0, list->keys[last], list->events[last]);
    list->keys[last] = EVENT_KEY_NEVER;
}

#endif

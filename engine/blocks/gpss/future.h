/* The future events chain: transactions by the time at which they are due, then by arrival.
 *
 * Most networks have few such transactions, and the soonest of any are taken again at once. So the
 * soonest few are kept in a sorted array, and only the rest in a heap. */
#ifndef RUBE_BLOCKS_GPSS_FUTURE_H
#define RUBE_BLOCKS_GPSS_FUTURE_H

#include "base/vec.h"
#include "kernel/events.h"

enum { NEAR_BOOKINGS = 8 };

struct booking {
    double time;
    uint32_t transaction;
};

struct future {
    struct booking near[NEAR_BOOKINGS]; /* the soonest last */
    uint32_t near_count;
    double far_from; /* all that is near is due before this, and nothing in the heap is */
    struct event_list far;
    index_vec cancellations; /* for each transaction, to know its stale entries in the heap by */
    struct arena *arena;
};

void future_init(struct future *future, struct arena *arena);
/* The transaction must be on the chain. */
void future_cancel(struct future *future, uint32_t transaction);

/* For the functions below. */
void future_book_far(struct future *future, struct booking booking);
double future_first_far(struct future *future);

static inline void future_book(struct future *future, struct booking booking)
{
    struct booking *near = future->near;
    if (booking.time >= future->far_from || future->near_count == NEAR_BOOKINGS) {
        future_book_far(future, booking);
        return;
    }
    uint32_t at = future->near_count++;
    for (; at > 0 && near[at - 1].time <= booking.time; at--)
        near[at] = near[at - 1];
    near[at] = booking;
}

/* Infinite if the chain is empty. */
static inline double future_first_time(struct future *future)
{
    return RARELY(!future->near_count) ? future_first_far(future)
                                       : future->near[future->near_count - 1].time;
}

/* Takes the transaction whose time future_first_time has just given. */
static inline uint32_t future_take(struct future *future)
{
    if (future->near_count)
        return future->near[--future->near_count].transaction;
    uint32_t transaction = future->far.events[0].handler;
    event_list_pop(&future->far);
    return transaction;
}

#endif

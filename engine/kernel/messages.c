/* Messages on their way, and those that wait at an input. */
#include "kernel/run.h"

void calls_grow(struct calls *calls, struct arena *arena)
{
    size_t old_size = calls->size, size = old_size ? 2 * old_size : 16;
    calls->ring = arena_grow(arena, calls->ring, old_size, size, sizeof *calls->ring);
    calls->size = size;
    /* With the ring twice over, each call is found under the wider mask too. */
    memcpy(calls->ring + old_size, calls->ring, old_size * sizeof *calls->ring);
}

void run_send(struct run *run, uint32_t outlet, double value)
{
    vec_each (const struct recipient, target, &run->program->outlets.items[outlet].targets) {
        if (target->handler == NO_INDEX)
            run_set(run, target->channel, value);
        else
            run_post(run, target->handler, value);
    }
}

/* A queue's cells hold its first and last value's place in run->queued, counting from 1. */
enum { FIRST, LAST };

void run_enqueue(struct run *run, uint32_t queue, double value)
{
    uint32_t place = run->free_queued;
    if (place) {
        run->free_queued = run->queued.items[place - 1].next;
    } else {
        if (run->queued.count == UINT32_MAX)
            arena_exhausted(run->machine.arena);
        vec_reserve(run->machine.arena, &run->queued, 1);
        place = (uint32_t)++run->queued.count;
    }
    run->queued.items[place - 1] = (struct queued){value, 0};
    double *ends = run->cell + queue;
    if (ends[FIRST] == 0)
        ends[FIRST] = place;
    else
        run->queued.items[(size_t)ends[LAST] - 1].next = place;
    ends[LAST] = place;
}

double run_dequeue(struct run *run, uint32_t queue)
{
    uint32_t place = (uint32_t)run->cell[queue + FIRST];
    struct queued *first = &run->queued.items[place - 1];
    run->cell[queue + FIRST] = first->next;
    first->next = run->free_queued;
    run->free_queued = place;
    return first->value;
}

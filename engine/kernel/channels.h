/* What run_set does, inline, for the few blocks that do little else. */
#ifndef RUBE_KERNEL_CHANNELS_H
#define RUBE_KERNEL_CHANNELS_H

#include "kernel/run.h"

/* Tells the signals, listeners and observers of a channel. */
void run_spread_change(struct run *run, const struct channel *channel, uint32_t item);

static inline void add_to_tally(double *tally, double now, double old, double value)
{
    if (now > tally[TALLY_SINCE]) /* or an infinite value would make NaN */
        tally[TALLY_AREA] += old * (now - tally[TALLY_SINCE]);
    tally[TALLY_SINCE] = now;
    tally[TALLY_MIN] = value < tally[TALLY_MIN] ? value : tally[TALLY_MIN];
    tally[TALLY_MAX] = value > tally[TALLY_MAX] ? value : tally[TALLY_MAX];
}

static inline void run_change(struct run *run, const struct channel *channel, uint32_t item,
                              double value)
{
    double *cell = &run->cell[channel->cell + item];
    if (*cell == value && !channel->messages)
        return;
    if (channel->tally)
        add_to_tally(run->cell + channel->tally, run_time(run), *cell, value);
    *cell = value;
    if (channel->regions.count | run->observers.count)
        run_spread_change(run, channel, item);
}

#endif

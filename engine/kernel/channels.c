/* Changing a channel: its tally, the signals and listeners that depend on it, and observers. */
#include "kernel/channels.h"

static void announce(struct run *run, const struct channel *channel, uint32_t item)
{
    if (!channel->name)
        return;
    struct change change = {.channel = (uint32_t)(channel - run->program->channels.items),
                            .item = item,
                            .number = run->cell[channel->cell + item]};
    if (channel->type == TYPE_STRING)
        change.text = machine_string(&run->machine, change.number);
    vec_each (const struct observer, observer, &run->observers)
        observer->change(observer->context, change);
}

void run_announce_channels(struct run *run)
{
    if (!run->observers.count)
        return;
    vec_each (const struct channel, channel, &run->program->channels)
        for (uint32_t item = 0; item == 0 || item < channel->length; item++)
            if (run->cell[channel->cell + item] != 0)
                announce(run, channel, item);
}

void run_restart_tally(struct run *run, uint32_t number)
{
    const struct channel *channel = &run->program->channels.items[number];
    if (!channel->tally)
        return;
    double *tally = run->cell + channel->tally;
    tally[TALLY_SINCE] = run_time(run);
    tally[TALLY_AREA] = 0;
    tally[TALLY_MIN] = tally[TALLY_MAX] = run->cell[channel->cell];
}

static void unsettle(struct run *run, const index_vec *regions)
{
    for (size_t i = 0; i < regions->count; i++) {
        const struct region *region = &run->program->regions.items[regions->items[i]];
        run->cell[region->stamp] = NAN;
        if (region->listeners.count && run->cell[region->waiting] == 0) {
            run->cell[region->waiting] = 1;
            calls_add(&run->woken, run->machine.arena,
                      (struct event){.handler = regions->items[i]});
        }
    }
}

void run_spread_change(struct run *run, const struct channel *channel, uint32_t item)
{
    unsettle(run, &channel->regions);
    if (run->observers.count)
        announce(run, channel, item);
}

void run_set(struct run *run, uint32_t channel, double value)
{
    run_change(run, &run->program->channels.items[channel], 0, value);
}

void run_set_item(struct run *run, uint32_t channel, uint32_t item, double value)
{
    run_change(run, &run->program->channels.items[channel], item, value);
}

void run_assign(struct machine *machine, uint32_t number, uint32_t item, double value,
                uint32_t site)
{
    struct run *run = run_of(machine);
    const struct channel *channel = &run->program->channels.items[number];
    if (isnan(value))
        machine_fail(machine, machine->code->sites.items[site],
                     "'%s' would become NaN (not a number); look for 0 / 0, inf - inf, or the root "
                     "or logarithm of a negative number",
                     channel->name);
    run_change(run, channel, item, value);
}

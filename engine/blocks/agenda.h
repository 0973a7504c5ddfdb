/* The pending events of one handler, each with a few values, in the order of their scheduling.
 *
 * The kernel's list cannot be searched, so whoever must cancel single events notes them here, and
 * schedules their tickets. A ticket no longer stands once its entry has been removed. */
#ifndef RUBE_BLOCKS_AGENDA_H
#define RUBE_BLOCKS_AGENDA_H

#include "kernel/build/build.h"

struct agenda {
    uint32_t memory, cells;
    uint32_t width; /* of an entry */
    struct origin origin;
};

/* An agenda that is empty at each start of the block's activity. It must be in the program's
 * arena. */
void build_agenda(struct build *build, const struct block *block, struct agenda *agenda,
                  uint32_t value_count);

/* Returns the new entry's ticket, which is never 0. */
double agenda_add(struct run *run, const struct agenda *agenda);
void agenda_remove(struct run *run, const struct agenda *agenda, double ticket);
bool agenda_holds(const struct run *run, const struct agenda *agenda, double ticket);
/* The same for any number, which need never have been a ticket. */
bool agenda_knows(const struct run *run, const struct agenda *agenda, double number);
/* Valid until an entry is added. */
double *agenda_values(const struct run *run, const struct agenda *agenda, double ticket);

/* These walk from the newest entry to the oldest, and return 0 if there is no further one. */
double agenda_newest(const struct run *run, const struct agenda *agenda);
double agenda_older(const struct run *run, const struct agenda *agenda, double ticket);

#endif

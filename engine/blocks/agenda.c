#include "blocks/agenda.h"

#include "kernel/run.h"

/* The low bits of a ticket are its entry's place, and the rest count the uses of that place. */
enum { PLACES = 1 << 24 };
static const double most_tickets = 0x1p52;

enum { NEWEST, FIRST_FREE, AGENDA_CELLS };
enum { TICKET, OLDER, NEWER, ENTRY_HEAD };

static double *entry_of(const struct run *run, const struct agenda *agenda, double ticket)
{
    size_t place = (size_t)(int64_t)ticket % PLACES;
    return run->memories[agenda->memory].items + place * agenda->width;
}

static double add_place(struct run *run, const struct agenda *agenda)
{
    number_vec *entries = &run->memories[agenda->memory];
    size_t place = entries->count / agenda->width;
    if (place == PLACES)
        machine_fail(&run->machine, agenda->origin,
                     "more than %d million occurrences of this are pending", PLACES / 1000000);
    vec_reserve(run->machine.arena, entries, agenda->width);
    entries->count += agenda->width;
    return (double)(PLACES + place);
}

double agenda_add(struct run *run, const struct agenda *agenda)
{
    double *cell = run->cell + agenda->cells, ticket = cell[FIRST_FREE];
    if (ticket != 0)
        cell[FIRST_FREE] = entry_of(run, agenda, ticket)[OLDER];
    else
        ticket = add_place(run, agenda);
    double *entry = entry_of(run, agenda, ticket);
    entry[TICKET] = ticket;
    entry[OLDER] = cell[NEWEST];
    entry[NEWER] = 0;
    if (cell[NEWEST] != 0)
        entry_of(run, agenda, cell[NEWEST])[NEWER] = ticket;
    return cell[NEWEST] = ticket;
}

void agenda_remove(struct run *run, const struct agenda *agenda, double ticket)
{
    double *cell = run->cell + agenda->cells, *entry = entry_of(run, agenda, ticket);
    if (entry[OLDER] != 0)
        entry_of(run, agenda, entry[OLDER])[NEWER] = entry[NEWER];
    if (entry[NEWER] != 0)
        entry_of(run, agenda, entry[NEWER])[OLDER] = entry[OLDER];
    else
        cell[NEWEST] = entry[OLDER];
    entry[TICKET] = 0;
    if (ticket > most_tickets) /* the place is retired, so that no ticket comes twice */
        return;
    entry[OLDER] = cell[FIRST_FREE];
    cell[FIRST_FREE] = ticket + PLACES;
}

bool agenda_holds(const struct run *run, const struct agenda *agenda, double ticket)
{
    return entry_of(run, agenda, ticket)[TICKET] == ticket;
}

bool agenda_knows(const struct run *run, const struct agenda *agenda, double number)
{
    size_t places = run->memories[agenda->memory].count / agenda->width;
    return number >= PLACES && number <= 2 * most_tickets && (size_t)number % PLACES < places &&
           agenda_holds(run, agenda, number);
}

double *agenda_values(const struct run *run, const struct agenda *agenda, double ticket)
{
    return entry_of(run, agenda, ticket) + ENTRY_HEAD;
}

double agenda_newest(const struct run *run, const struct agenda *agenda)
{
    return run->cell[agenda->cells + NEWEST];
}

double agenda_older(const struct run *run, const struct agenda *agenda, double ticket)
{
    return entry_of(run, agenda, ticket)[OLDER];
}

static void clear(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct agenda *agenda = self;
    run->memories[agenda->memory].count = 0;
    run->cell[agenda->cells + NEWEST] = run->cell[agenda->cells + FIRST_FREE] = 0;
}

void build_agenda(struct build *build, const struct block *block, struct agenda *agenda,
                  uint32_t value_count)
{
    *agenda = (struct agenda){.memory = build->program->memory_count++,
                              .cells = code_cells(&build->program->code, AGENDA_CELLS),
                              .width = ENTRY_HEAD + value_count,
                              .origin = block_origin(block)};
    build_at(build, block, MOMENT_INITIALISE, clear, agenda);
}

#include "blocks/eventgraph/events.h"

#include "base/hints.h"
#include "base/number.h"
#include "blocks/eventgraph/accounts.h"
#include "blocks/vertices.h"

OUT_OF_LINE static void occur_aloud(struct run *run, const struct vertex *vertex)
{
    if (run->witness)
        tell_occurrence(run, vertex);
    run_value(run, vertex->code);
    run_send(run, vertex->outlet,
             run->cell[vertex->parameter_count ? vertex->parameters : vertex->count]);
}

static inline void occur(struct run *run, const struct vertex *vertex)
{
    run->cell[vertex->count]++;
    if (RARELY(run_is_heard(run, vertex->outlet)))
        occur_aloud(run, vertex);
    else
        run_value(run, vertex->code);
}

void vertex_occur_plainly(struct run *run, const void *self, double unused)
{
    (void)unused;
    occur(run, self);
}

void vertex_occur(struct run *run, const void *self, double value)
{
    const struct vertex *vertex = self;
    run->cell[vertex->parameters] = value;
    for (uint32_t i = 1; i < vertex->parameter_count; i++)
        run->cell[vertex->parameters + i] = 0;
    occur(run, vertex);
}

void vertex_occur_as_noted(struct run *run, const void *self, double ticket)
{
    const struct vertex *vertex = self;
    const double *noted = agenda_values(run, &vertex->agenda, ticket) + PENDING_PARAMETERS;
    memcpy(run->cell + vertex->parameters, noted, vertex->parameter_count * sizeof *noted);
    agenda_remove(run, &vertex->agenda, ticket);
    occur(run, vertex);
}

bool vertex_is_pending(const struct run *run, const void *self, double ticket)
{
    return agenda_holds(run, &((const struct vertex *)self)->agenda, ticket);
}

/* ---- Scheduling ----------------------------------------------------------------------------- */

static double note(struct run *run, const struct vertex *vertex, double time, int priority,
                   const double *parameters)
{
    double ticket = agenda_add(run, &vertex->agenda);
    double *noted = agenda_values(run, &vertex->agenda, ticket);
    noted[PENDING_TIME] = time;
    noted[PENDING_PRIORITY] = priority;
    memcpy(noted + PENDING_PARAMETERS, parameters, vertex->parameter_count * sizeof *noted);
    return ticket;
}

static int checked_priority(struct machine *machine, double value, const struct native_call *call)
{
    if (!is_priority(value))
        machine_fail(machine, call->origin, PRIORITY_DEMAND, number_exact(value).text);
    return (int)value;
}

static _Noreturn void refuse_delay(struct machine *machine, double delay,
                                   const struct native_call *call)
{
    machine_fail(machine, call->origin, "the delay of '%s' is %s; it must be 0 or more",
                 ((const struct edge *)call->data)->path,
                 isnan(delay) ? "not a number (NaN)" : number_exact(delay).text);
}

OUT_OF_LINE static void schedule_aloud(struct run *run, const struct edge *edge, double delay,
                                       int priority, double value)
{
    double time = run_time(run) + delay;
    uint32_t lead = run->witness ? tell_scheduling(run, edge, time) : 0;
    run_send(run, edge->outlet, delay);
    run_schedule(run, time, priority, edge->to->handler, value);
    if (run->witness)
        witness_follow(run, lead);
}

double edge_schedule(struct machine *machine, const double *arguments,
                     const struct native_call *call)
{
    struct run *run = run_of(machine);
    const struct edge *edge = call->data;
    const struct vertex *to = edge->to;
    const double delay = arguments[0], *parameters = arguments + 1;
    if (!(delay >= 0))
        refuse_delay(machine, delay, call);
    int priority = edge->has_varying_priority
                       ? checked_priority(machine, parameters[to->parameter_count], call)
                       : edge->priority;
    double time = run_time(run) + delay;
    double value = to->has_agenda        ? note(run, to, time, priority, parameters)
                   : to->parameter_count ? parameters[0]
                                         : 0;
    if (run_is_heard(run, edge->outlet))
        schedule_aloud(run, edge, delay, priority, value);
    else
        run_schedule(run, time, priority, to->handler, value);
    return 0;
}

/* With all that is rare ruled out, what is left is short. */
static IN_LINE bool schedule_quietly(struct run *run, const struct native_call *call, double delay)
{
    const struct edge *edge = call->data;
    double time = run_time(run) + delay;
    if (RARELY(time > run->last_due || run_is_heard(run, edge->outlet) ||
               event_list_is_full(&run->events)))
        return false;
    run_add_event(run, time, edge->priority, call->number, 0);
    return true;
}

double edge_schedule_plainly(struct machine *machine, const double *arguments,
                             const struct native_call *call)
{
    bool is_done = arguments[0] >= 0 && schedule_quietly(run_of(machine), call, arguments[0]);
    return is_done ? 0 : edge_schedule(machine, arguments, call);
}

double edge_schedule_exponentially(struct machine *machine, const double *none,
                                   const struct native_call *call)
{
    (void)none;
    double delay = run_draw(run_of(machine), ((const struct edge *)call->data)->draw);
    return schedule_quietly(run_of(machine), call, delay)
               ? 0
               : edge_schedule(machine, &(double){delay}, call);
}

/* ---- Cancelling ----------------------------------------------------------------------------- */

static bool has_parameters(const struct vertex *vertex, const double *noted, const double *wanted)
{
    for (uint32_t i = 0; i < vertex->parameter_count; i++)
        if (noted[PENDING_PARAMETERS + i] != wanted[i])
            return false;
    return true;
}

/* Whether an occurrence is due before one that was scheduled after it. */
static bool comes_first(const double *older, const double *newer)
{
    return older[PENDING_TIME] != newer[PENDING_TIME]
               ? older[PENDING_TIME] < newer[PENDING_TIME]
               : older[PENDING_PRIORITY] >= newer[PENDING_PRIORITY];
}

static void cancel(struct run *run, const struct edge *edge, double ticket)
{
    if (run->witness)
        tell_cancelling(run, edge, ticket);
    agenda_remove(run, &edge->to->agenda, ticket);
}

double edge_cancel(struct machine *machine, const double *arguments, const struct native_call *call)
{
    struct run *run = run_of(machine);
    const struct edge *edge = call->data;
    const struct agenda *agenda = &edge->to->agenda;
    double first = 0, older = agenda_newest(run, agenda);
    while (older != 0) {
        double ticket = older;
        const double *noted = agenda_values(run, agenda, ticket);
        older = agenda_older(run, agenda, ticket);
        if (edge->compares && !has_parameters(edge->to, noted, arguments))
            continue;
        if (edge->cancels_all)
            cancel(run, edge, ticket);
        else if (first == 0 || comes_first(noted, agenda_values(run, agenda, first)))
            first = ticket;
    }
    if (first != 0)
        cancel(run, edge, first);
    run_publish(run, edge->outlet, 0);
    return 0;
}

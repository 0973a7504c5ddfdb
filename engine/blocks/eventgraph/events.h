/* An event graph while it runs. Each vertex is a handler of the kernel, and one piece of code: its
 * own statements, then a call for each edge that leaves it. */
#ifndef RUBE_BLOCKS_EVENTGRAPH_EVENTS_H
#define RUBE_BLOCKS_EVENTGRAPH_EVENTS_H

#include "blocks/agenda.h"

/* The values of an occurrence on an agenda. Its parameters follow. */
enum { PENDING_TIME, PENDING_PRIORITY, PENDING_PARAMETERS };

struct vertex {
    struct formula code;
    uint32_t parameters, parameter_count; /* the first cell, of which there is always one */
    uint32_t count, outlet;
    uint32_t handler;
    /* Without an agenda, the kernel's event carries the one parameter, and nothing is cancelled. */
    bool has_agenda;
    struct agenda agenda;

    /* For a witness. */
    uint32_t owner;
    const char *on;                    /* or NULL */
    struct function signature;         /* only its parameters */
    VEC(const struct edge *) arrivals; /* that schedule it */
};

struct edge {
    const struct vertex *to;
    uint32_t outlet;
    int priority;
    struct exponential draw;
    bool has_varying_priority;  /* of a scheduling edge */
    bool compares, cancels_all; /* of a cancelling one */
    const char *path;

    /* For a witness. */
    const struct vertex *from;
    uint32_t owner;
    uint32_t condition, delay; /* remarks */
    bool cancels;
};

/* Of a vertex: it occurs without parameters, with a value as its first, or as its ticket says. */
handler_function vertex_occur_plainly, vertex_occur, vertex_occur_as_noted;
bool vertex_is_pending(const struct run *run, const void *self, double ticket);

/* Takes the delay, the parameters, and the priority if that varies. */
native_function edge_schedule;
/* The same, faster, if it takes only the delay and needs no agenda. The call's number is the
 * vertex's handler. */
native_function edge_schedule_plainly;
/* The same again if the delay is the edge's draw. It takes nothing. */
native_function edge_schedule_exponentially;
/* Takes the parameters, if it compares them. */
native_function edge_cancel;

#endif

/* A Petri net while it runs. A place is a channel. A timed transition has an event of the kernel
 * for each firing in progress, and the net picks among the immediate ones. */
#ifndef RUBE_BLOCKS_PETRI_NET_H
#define RUBE_BLOCKS_PETRI_NET_H

#include "blocks/agenda.h"

struct net_transition;

typedef VEC(const struct net_transition *) net_transition_vec;

struct place {
    uint32_t channel, cell, owner;
    double tokens;                 /* at the start */
    double capacity;               /* may be infinite */
    net_transition_vec dependants; /* whose being enabled its tokens decide */
};

/* All the arcs between one transition and one place. */
struct bond {
    struct place *place;
    double takes, gives;
    double at_least, below; /* the tokens that read and inhibitor arcs ask for */
    bool empties;           /* one of them is a reset arc */
};

/* What a firing leaves in a place that held `tokens`. */
static inline double tokens_left(const struct bond *bond, double tokens)
{
    return (bond->empties ? 0 : tokens - bond->takes) + bond->gives;
}

enum timing { TIMING_IMMEDIATE, TIMING_DELAYED, TIMING_TRIGGERED };

struct net_transition {
    const struct net *net;
    VEC(struct bond) bonds;
    enum timing timing;
    int priority;
    double servers;
    struct formula guard, action, delay, weight;
    /* A cell. If it is delayed, the firings in progress; if it is immediate, its place among the
     * net's candidates, counted from 1. */
    uint32_t progress;
    uint32_t enabler; /* a cell: for a witness, the fact that has made it a candidate */
    uint32_t number;  /* in the net */
    uint32_t count, outlet, owner;
    uint32_t timer, stream;
    struct agenda agenda;
};

struct net {
    net_transition_vec transitions, guarded;
    uint32_t candidates; /* cells: how many immediate transitions are enabled, then their numbers */
    uint32_t
        firing; /* a cell: for a witness, the number of the one that is firing, counted from 1 */
    uint32_t epoch; /* of its activity */

    double pace;          /* the time from one immediate firing to the next, or 0 */
    uint32_t stepper;     /* the handler of such a step */
    uint32_t is_stepping; /* a cell: whether a step is scheduled */
};

const struct net_transition *net_candidate(const struct run *run, const struct net *net,
                                           size_t index);

/* How many firings at once the tokens in a frame allow. It may be infinite. */
double enabling_degree(const struct net_transition *transition, const double *frame);

/* Of a place in a state, which is entered or left. */
handler_function place_fill, place_empty;
/* Of a net: it starts, or its next step is due. */
handler_function net_start, net_step;
/* Of a transition: its guard may have changed, its delay is over, or its trigger has come. */
handler_function net_reconsider, net_time_out, net_react;
bool net_timer_stands(const struct run *run, const void *self, double ticket);

#endif

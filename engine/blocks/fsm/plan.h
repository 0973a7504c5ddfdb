/* A state machine while it is built from its blocks: the chart, then the states, then the
 * transitions. Each plan is the data of its block. */
#ifndef RUBE_BLOCKS_FSM_PLAN_H
#define RUBE_BLOCKS_FSM_PLAN_H

#include "blocks/fsm/chart.h"
#include "blocks/kinds.h"

enum { CHART_START, CHART_STATE, CHART_ENTERED, CHART_ELAPSED };
enum { STATE_ENTER, STATE_ACTIVE };
enum { TRANSITION_FROM, TRANSITION_TAKEN };

struct state_plan {
    struct state *state;
    struct block *block; /* the chart's, for the root */
    struct chart_plan *whole;
    VEC(struct transition_plan *) leaving;
    uint32_t width; /* the most atomic states that can be active within it at once */
    bool is_reachable;
};

struct transition_plan {
    struct transition *transition;
    struct chart_plan *whole;
    struct state_plan *from;
    bool is_inevitable; /* given time, it leaves its source */
};

/* What is known of a name in `on` or raise(), or of the port or variable behind one. */
struct event_plan {
    const struct followed *followed;
    const struct block *needed_by; /* a transition for which the name can mean nothing else */
    struct origin raised_at;       /* by code, if anywhere */
    bool is_raised, is_awaited;
};

struct chart_plan {
    struct chart *chart;
    struct block *block;
    struct names state_names, event_names;
    VEC(struct state_plan *) states; /* by their numbers, which are those of their names too */
    VEC(struct event_plan) events;   /* likewise */
    uint32_t settle;                 /* the handler */
    bool ticks;
};

static inline struct state_plan *plan_of(const struct chart_plan *whole, const struct state *state)
{
    return whole->states.items[state->number];
}

/* ---- machine.c ------------------------------------------------------------------------------ */

/* The machine that stands directly in a scope, or NULL. */
struct chart_plan *machine_in(struct build *build, const struct block *scope, const char *path);
/* The machine that a state or transition belongs to, or NULL, which is reported. */
struct chart_plan *machine_of(struct build *build, const struct block *block);

/* ---- states.c ------------------------------------------------------------------------------- */

/* Adds the root first, with no parent. NULL if the name is taken, which is reported. */
struct state_plan *add_state(struct build *build, struct chart_plan *whole, struct block *block,
                             struct state *parent);
/* What results and letters call a state: with a mailroom its label, if that is one word, since
 * there an importer has kept the original id. Otherwise its id. */
const char *state_given_name(const struct state_plan *plan);
/* NULL unless the block is a sound state of any sort. */
struct state_plan *as_state(const struct block *block);

/* ---- events.c ------------------------------------------------------------------------------- */

/* The number of the event that says that something of this name has completed. */
uint32_t add_done_event(struct build *build, struct chart_plan *whole, const char *name);
/* Makes a transition wait for all that its `on` names. */
void build_reactions(struct build *build, const struct block *block);
/* Once all code is compiled: reports events that are only raised, or only waited for. */
void check_events(struct build *build, const struct chart_plan *whole);
/* raise() and in(). */
extern const struct intrinsic chart_intrinsics[];

/* ---- checks.c ------------------------------------------------------------------------------- */

/* Reports targets, in document order, that lie outside `bounds` or cannot be active together. */
void check_targets(struct build *build, const struct chart_plan *whole, const state_vec *targets,
                   const struct state *bounds, struct origin origin);
/* Looks for states that nothing leads to, and for a machine that can never come to rest. */
void check_reach(struct build *build, const struct chart_plan *whole);

#endif

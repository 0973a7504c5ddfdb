/* A state machine while it runs, by the algorithm of W3C SCXML. The chart picks transitions; each
 * state is an activity of the kernel, whose start runs the entry code and sets the timers, and
 * whose stop cancels them. No step looks at a state that is neither active nor being entered. */
#ifndef RUBE_BLOCKS_FSM_CHART_H
#define RUBE_BLOCKS_FSM_CHART_H

#include "kernel/run.h"

struct transition;

/* A signal or variable whose changes are triggers. */
struct followed {
    const struct chart *chart;
    struct formula value;
    uint32_t seen;  /* the cell with its value after the last change that was dealt with */
    uint32_t round; /* the cell with the round in which that change was offered */
};

/* A port whose messages are triggers. */
struct inbox {
    const struct chart *chart;
    uint32_t event;
    const char *name;
    uint32_t owner;
};

/* One way to trigger a transition: by an event, by a change, by a letter, or else by its
 * condition. */
struct reaction {
    const struct transition *transition;
    const struct followed *change;
    uint32_t event;         /* or NO_INDEX */
    const char *descriptor; /* the first parts of the names of letters, or "" for all; or NULL */
};

enum state_sort {
    SORT_PLAIN, /* one of its children is active, if it has any */
    SORT_PARALLEL,
    SORT_FINAL,
    SORT_HISTORY, /* never active: it stands for what its parent held when that was last left */
};

/* A state's cells. Those that name a state hold its number, or 0 for none. */
enum {
    SLOT_CHILD,    /* the active one */
    SLOT_NEXT,     /* the child that the step in progress is to enter */
    SLOT_FALLBACK, /* the history whose default that step is to take */
    SLOT_ROUND,    /* in which its transitions were last looked at */
    STATE_SLOTS
};

typedef VEC(const struct state *) state_vec;

struct state {
    const struct chart *chart;
    enum state_sort sort;
    uint32_t owner;
    uint32_t entered; /* a cell with the time, which is kept only for a witness */
    uint32_t number;  /* in the chart */
    uint32_t depth;
    uint32_t slots;
    uint32_t activity;
    uint32_t active; /* the channel */
    uint32_t done;   /* the event of its completion, if it can complete */
    double name;
    struct formula during;
    const struct state *parent;
    state_vec children;
    state_vec histories;            /* those that keep a memory */
    state_vec initials;             /* descendants; none stands for the first child */
    VEC(struct reaction) reactions; /* in document order */
    VEC(const struct transition *) leaving;

    /* Of a history. */
    bool is_deep;
    uint32_t memory; /* a list of states; CELL_ZERO, an empty one, if it keeps none */
    const struct transition *fallback; /* while that is empty; or NULL */
};

enum readiness {
    DISARMED, /* the condition has been seen true, and must turn false before it counts again */
    ARMED,
    DUE, /* it was found true at a crossing, whatever has become of it since */
};

struct transition {
    const struct chart *chart;
    uint32_t number; /* in the chart */
    const struct state *from;
    state_vec targets;
    const struct state *domain; /* all within it is left; NULL if there are no targets */
    struct formula guard, action;
    struct formula trigger; /* the delay of `after`, or the condition */
    uint32_t timer;         /* the handler for the end of that delay */
    uint32_t armed;         /* a cell with the readiness of that condition; 0 if there is none */
    bool repeats;           /* the condition need not turn false to count again */
    uint32_t taken, count;  /* a channel and a cell */
    uint32_t owner;

    /* For a witness. */
    const char *on;    /* or NULL */
    uint32_t delay;    /* the first of DELAY_CELLS; 0 if it has none */
    bool is_smooth;    /* its condition can turn between events */
    uint32_t crossing; /* if so, its place among the guards of the dynamics */
};

enum { DELAY_LENGTH, DELAY_PENDING, DELAY_CELLS };

/* Keeps the events of a machine whose code is in another language. They are letters: they carry
 * data, their names are made as it runs, and they are taken one by one as SCXML prescribes. */
struct mailroom {
    void (*raise)(struct run *run, const void *self, const char *name);
    /* Opens the next internal letter and returns its name, or NULL if there is none. */
    const char *(*open_next)(struct run *run, const void *self);
    /* No transition has taken the open letter. */
    void (*ignore)(struct run *run, const void *self);
    /* The machine has come to rest. Returns whether there may be new letters even so. */
    bool (*rest)(struct run *run, const void *self);
    /* It has entered a final state at the top, and run that state's exit code. */
    void (*close)(struct run *run, const void *self);
};

struct chart {
    state_vec states; /* the first is the root, which stands for the machine */
    VEC(const struct transition *) transitions;
    const struct chart *outer; /* that is told of the root's completion; or NULL */
    bool ends_run;             /* that completion does */
    bool is_watchful;          /* some transition waits for a condition or a change */
    uint32_t name, entered;    /* channels: the state that was entered last, and when */
    uint32_t raised;           /* a channel that wakes the chart */
    uint32_t queue;            /* of internal events */
    uint32_t round;            /* a cell that counts the selections */
    uint32_t chosen;           /* a list of the transitions of the next step */
    uint32_t owner;
    const struct mailroom *mailroom; /* or NULL */
    const void *mail;                /* its `self` */
    string_vec event_names;          /* if there is one */
};

/* A list in cells is its length, followed by room for as many numbers as it may hold. */
static inline size_t list_length(const struct run *run, uint32_t list)
{
    return (size_t)run->cell[list];
}

static inline size_t list_item(const struct run *run, uint32_t list, size_t index)
{
    return (size_t)run->cell[list + 1 + index];
}

static inline void list_add(struct run *run, uint32_t list, uint32_t number)
{
    run->cell[list + (size_t)++run->cell[list]] = number;
}

static inline const struct transition *chart_chosen(const struct run *run,
                                                    const struct chart *chart, size_t index)
{
    return chart->transitions.items[list_item(run, chart->chosen, index)];
}

/* Whether `inner` is `outer` or a descendant of it. */
static inline bool state_is_within(const struct state *inner, const struct state *outer)
{
    while (inner->depth > outer->depth)
        inner = inner->parent;
    return inner == outer;
}

struct state_span {
    const struct state *const *items;
    size_t count;
};

/* Of a state that is active, and not in the midst of being entered. */
static inline struct state_span active_children(const struct run *run, const struct chart *chart,
                                                const struct state *state)
{
    size_t child = (size_t)run->cell[state->slots + SLOT_CHILD];
    return state->sort == SORT_PARALLEL
               ? (struct state_span){state->children.items, state->children.count}
               : (struct state_span){chart->states.items + child, child != 0};
}

/* ---- selection.c ---------------------------------------------------------------------------- */

/* Tries the guard of a transition that has been triggered. */
bool transition_is_allowed(struct run *run, const struct transition *transition);
/* Chooses the transitions that an event, or NO_INDEX, enables together with conditions and
 * changes. Returns whether there are any. */
bool chart_select(struct run *run, const struct chart *chart, uint32_t event);
/* The same for a letter, with which nothing else competes. */
bool chart_select_for_letter(struct run *run, const struct chart *chart, const char *name);
/* Whether a descriptor stands for letters of this name. */
bool descriptor_matches(const char *descriptor, const char *name);

/* ---- step.c --------------------------------------------------------------------------------- */

/* Takes the chosen transitions together: all exits, then all actions, then all entries. */
void chart_step(struct run *run, const struct chart *chart);
void chart_enter_all(struct run *run, const struct chart *chart);
void chart_leave_all(struct run *run, const struct chart *chart);
/* Queues an internal event, which the chart takes before any message. */
void chart_raise(struct run *run, const struct chart *chart, uint32_t event);

/* ---- chart.c -------------------------------------------------------------------------------- */

/* For a mailroom that has opened a letter from outside. */
void chart_receive_letter(struct run *run, const struct chart *chart, const char *name);

/* Of a chart. */
handler_function chart_reset, chart_start, chart_stop, chart_tick, chart_settle;
/* Of an inbox. */
handler_function inbox_receive;
/* Of what is followed. */
handler_function followed_note, followed_offer;
/* Of a transition. */
handler_function transition_set_timer, transition_time_out, transition_notice;

#endif

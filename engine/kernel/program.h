/* A compiled model. It never changes once it is built, so any number of runs may share it.
 *
 * It knows no formalism. Blocks have become bytecode, and handlers that the kernel calls when an
 * event is due, a message arrives, or something that they listen to has changed. */
#ifndef RUBE_KERNEL_PROGRAM_H
#define RUBE_KERNEL_PROGRAM_H

#include "expr/code.h"
#include "rube.h"

struct inspector;
struct run;

/* A value that is computed on demand: by the code at `entry` if there is any, into `cell`. */
struct formula {
    uint32_t entry, cell;
};

#define NO_FORMULA ((struct formula){NO_INDEX, CELL_ZERO})

/* The commonest draw of all, with a mean that is known to be sound. */
struct exponential {
    double mean;
    uint32_t stream; /* that gives nothing else */
};

typedef void handler_function(struct run *run, const void *self, double value);

struct handler {
    handler_function *call;
    /* If set, it can cancel single events, by saying of their values that they no longer stand. */
    bool (*stands)(const struct run *run, const void *self, double value);
    const void *self;
    /* A cell that is 0 while the handler is switched off. Changing it cancels pending events. */
    uint32_t epoch;
    uint32_t owner; /* an index into the program's owners */
};

/* The element of the model that a handler works for, to be named in messages. */
struct owner {
    const char *path;
    struct origin origin;
    const char *label;                 /* by which explanations call it; or NULL */
    uint32_t activity;                 /* that it runs in; only in a program that is inspected */
    uint32_t parts;                    /* that its facts tell apart, such as units */
    const struct inspector *inspector; /* or NULL */
    const void *inspected;             /* its `self` */
};

static inline const char *owner_title(const struct owner *owner)
{
    return owner->label ? owner->label : owner->path;
}

/* The moments at which handlers can be called without an event, in the order in which they come.
 * The first four belong to an activity, and the rest to the run. */
enum moment {
    MOMENT_INITIALISE, /* variables take their first values */
    MOMENT_PREPARE,    /* whoever looks for changes notes those values */
    MOMENT_START,
    MOMENT_STOP,
    MOMENT_CATCH_UP, /* at a tick: whatever keeps a clock of its own comes up to this time */
    MOMENT_SAMPLE,   /* at a tick: read inputs, and change nothing that others read */
    MOMENT_COMMIT,   /* at a tick: publish what was read */
    MOMENT_ADVANCE,  /* at a tick: difference equations */
    MOMENT_TICK,
    MOMENT_ELAPSE,   /* the clock is about to move to the time that is passed as the value */
    MOMENT_REMEMBER, /* the same, but in a playback too: for signals that depend on the past */
    MOMENT_FORGET,   /* statistics begin anew, and the run goes on as it would have */
    MOMENT_FINISH,
};

enum { ACTIVITY_MOMENTS = MOMENT_STOP + 1, MOMENTS = MOMENT_FINISH + 1 };

/* A part of the model that is started and stopped as a whole: the model itself, or a state. */
struct activity {
    uint32_t epoch;  /* the cell that its handlers share */
    uint32_t starts; /* the cell that counts them */
    uint32_t owner;  /* only in a program that is inspected */
    index_vec hooks[ACTIVITY_MOMENTS];
};

enum { ROOT_ACTIVITY };

/* The cells that follow a channel's value over time, as offsets from its tally. */
enum { TALLY_SINCE, TALLY_AREA, TALLY_MIN, TALLY_MAX, TALLY_CELLS };

/* A value that events or a rate change: a variable, a block's state, or the last message on a port.
 * Everything else that a model can show is a function of its channels and the time. */
struct channel {
    uint32_t cell;
    uint32_t length;   /* of an array; 0 for a single value */
    uint32_t tally;    /* 0 if none is kept */
    uint32_t rates;    /* the cell of its first item's rate; 0 if only events change it */
    index_vec regions; /* that depend on it */
    enum type type;
    bool is_read;  /* some code of the model, or a watch, names it */
    bool messages; /* a repeated value is news too */
    bool is_parameter;
    const char *name; /* NULL if observers do not see it */
};

/* What some code depends on, for explanations. */
struct reads {
    index_vec channels, signals;
    index_vec activities; /* that turn it on and off */
};

enum { MOST_ROOTS = 8 };

/* How explanations speak of a channel. */
struct telling {
    uint32_t owner;
    const char *name;
    bool is_told; /* each change is a fact */
};

/* Signals that feed each other, compiled into one straight run of code, and the handlers that
 * want to know when they may have changed. A region may lack either. */
struct region {
    uint32_t stamp;     /* a cell that equals [reference] while the signals are settled */
    uint32_t reference; /* CELL_MOMENT if they change between events, else CELL_ZERO */
    uint32_t entry;
    uint32_t waiting; /* a cell that is set while its listeners are due */
    index_vec listeners;
};

/* Where a message goes. Ports that merely pass it on have been looked through. */
struct recipient {
    uint32_t handler; /* that takes delivery, or NO_INDEX to store it at once */
    uint32_t channel;
};

struct outlet {
    VEC(struct recipient) targets;
    bool is_heeded; /* it leads somewhere, or some code or a watch names it */
};

/* An input of the model itself, or a value that can be set from outside. */
struct entrance {
    const char *name;
    enum type type;
    uint32_t handler; /* sends its value on */
    bool is_setting;
};

/* A name that inputs use, and that can have no entrance. */
struct refusal {
    const char *name;
    const char *reason; /* NULL if the model has no such name */
    const char *hint;   /* the end of a message, which may be empty */
};

/* A formalism that knows its tokens by numbers of its own, and notices changes to them. */
struct keeper {
    /* Sets an attribute, and returns the token's place; 0 if it has no token of that number. */
    uint32_t (*set)(struct run *run, const void *self, uint32_t number, uint32_t key, double value);
    const void *self;
};

typedef double measure_function(struct run *run, uint32_t subject);

struct statistic {
    const char *name;
    measure_function *measure;
    uint32_t subject;
};

/* Takes statistics whose names are known only once the model has run. A later value of a name
 * replaces an earlier one. */
struct survey {
    void (*add)(struct survey *survey, const char *name, double value);
};

static inline void survey_add(struct survey *survey, const char *name, double value)
{
    survey->add(survey, name, value);
}

typedef void survey_function(struct run *run, const void *self, struct survey *survey);

struct surveyor {
    survey_function *measure;
    const void *self;
    string_vec names; /* all that it reports, if those can be known before a run */
};

/* A place where control can rest, reported at the end if [cell] is set. */
struct resting_place {
    const char *path;
    uint32_t cell;
};

/* An item of a channel that has a rate. */
struct integrated {
    uint32_t cell, rate;
    uint32_t channel, item;
    uint32_t owner;
};

/* A value that changes between events, and whose jumps someone waits for. */
struct guard {
    struct formula value;
    uint32_t epoch, owner;
    uint32_t notice;   /* called at a crossing before any listener; it must not act */
    uint32_t listener; /* either may be NO_INDEX */
    double tolerance;  /* how far past a threshold the crossing may be placed */
    struct reads reads;
};

static inline struct guard guard_for(uint32_t listener)
{
    return (struct guard){.notice = NO_INDEX, .listener = listener};
}

enum solver_count {
    COUNT_STEPS,
    COUNT_STIFF_STEPS,
    COUNT_REJECTED,
    COUNT_EVALUATIONS,
    COUNT_JACOBIANS,
    COUNT_RESTARTS,
    COUNT_CROSSINGS,
    SOLVER_COUNTS
};

/* What goes on between events. */
struct dynamics {
    VEC(struct integrated) states; /* in the integrator's order */
    struct formula rates;          /* computes all that are active */
    index_vec epochs;              /* of the activities that have any */
    bool decides, can_fail;        /* whether that code might */
    VEC(struct guard) guards;
    uint32_t crosser;     /* the handler of crossings */
    uint32_t disturbance; /* a channel with a message whenever a rate may have jumped */
    uint32_t counters;    /* the first of SOLVER_COUNTS cells */
    rube_integrator integrator;
    double rtol, atol, min_step, max_step;
    double horizon; /* how far ahead of the clock signals can be known */
};

struct program {
    const char *name;
    struct origin origin;
    double start, end, step; /* infinite if there is no end, or there are no ticks */
    bool may_end_sooner;     /* the end is only a limit: the run is over with its last event */
    double warmup;           /* the time at which statistics begin, if that is after the start */
    bool uses_files;         /* so that two runs at once would get in each other's way */
    bool runs_alone;         /* the same for some other reason */
    bool has_foreign_state;  /* outside a run's arena, so that a copy of that is no snapshot */
    uint64_t seed;
    uint64_t fingerprint; /* of the graph that it was built from */
    uint32_t ticker;      /* the handler of ticks */

    struct code code;
    VEC(struct formula) formulas; /* the subjects of measure_formula */
    VEC(struct handler) handlers;
    VEC(struct owner) owners;
    VEC(struct activity) activities;
    index_vec hooks[MOMENTS]; /* for the moments that belong to the run */
    VEC(struct channel) channels;
    VEC(struct region) regions;
    struct dynamics dynamics;
    uint32_t memory_count, attachment_count;
    VEC(struct outlet) outlets;
    VEC(struct entrance) entrances;
    VEC(struct refusal) refusals;
    VEC(struct keeper) keepers;
    VEC(uint64_t) streams; /* for each call that draws, the hash of its place in the model */
    VEC(struct statistic) statistics;
    VEC(struct surveyor) surveyors;
    VEC(struct resting_place) resting_places;

    /* Only in a program that is inspected. */
    VEC(struct telling) tellings; /* beside the channels */
    VEC(index_vec) signal_roots;  /* for each signal, up to MOST_ROOTS channels that it follows */
    VEC(struct reads) drives;     /* by channel, as far as any has a rate: what its rates read */
};

#endif

/* One run of a program, and what its handlers can do to it.
 *
 * Everything here but run_init runs under machine_protect: a fault in the model unwinds, so no
 * handler checks for one. All state is plain data that refers to other state by offset. */
#ifndef RUBE_KERNEL_RUN_H
#define RUBE_KERNEL_RUN_H

#include "expr/machine.h"
#include "kernel/events.h"
#include "kernel/observer.h"
#include "kernel/program.h"
#include "kernel/tokens.h"
#include "kernel/ziggurat.h"

/* First in, first out, in a ring whose size is a power of two. */
struct calls {
    struct event *ring;
    size_t size, taken, added;
};

/* A value in one of the queues of run_enqueue. */
struct queued {
    double value;
    uint32_t next;
};

/* Sets the integrated cells to their values at a time that is about to pass. */
struct trajectory {
    void (*follow)(void *context, double time);
    void *context;
};

enum run_stage { RUN_NEW, RUN_GOING, RUN_STOPPING, RUN_ENDED };

struct run {
    struct machine machine; /* first, so that a native function can get at the run */
    double *cell;           /* the machine's frame */
    const struct program *program;
    _Atomic enum run_stage stage; /* which run_interrupt sets from another thread */
    struct event_list events;
    struct calls messages; /* sent, and not yet delivered */
    struct calls woken;    /* regions whose listeners are due */
    VEC(struct queued) queued;
    uint32_t free_queued;
    struct stream *streams;
    uint64_t seed, replication;
    double last_due;   /* an event after this time would never come */
    double leap_limit; /* up to which time can pass without anything being told */
    struct tokens tokens;
    void **attachments; /* for formalisms whose state is of no fixed size */
    bool wants_report;
    struct text report;          /* that a formalism has written, for people */
    struct continuum *continuum; /* NULL if nothing happens between events */
    struct trajectory trajectory;
    number_vec *memories;  /* for blocks that keep more than fits into cells */
    double measured_from;  /* when the statistics began */
    double *baseline;      /* the frame at that time; NULL if it is the start */
    double announced;      /* the last instant that observers have been told of */
    uint64_t steps_now;    /* since the clock last moved */
    index_vec busy_owners; /* who took the last of those, if they are too many */
    VEC(struct observer) observers;
    rube_printer *printer;
    void *printer_context;
    struct witness *witness; /* NULL unless the run is being explained */
    bool spares_files;       /* what it would write stays in memory, as it does with a witness */
    bool is_midway;          /* such a run has paused between two steps of its solver */
};

void run_init(struct run *run, struct arena *arena, const struct program *program, uint64_t seed,
              uint64_t replication);
/* Starts the run if need be, and handles all that is due up to and including `time`. */
void run_advance(struct run *run, double time);
/* For a run with a witness: starts it, takes a step of its solver, or handles one event with all
 * that follows at once. False if the run has ended instead. */
bool run_step(struct run *run);
/* Makes all statistics begin now. Only GPSS, whose code can read its own, notices. */
void run_forget(struct run *run);
/* Has a run that is going stop soon. This alone may be called while another thread advances it. */
void run_interrupt(struct run *run);
/* The handler of ticks. */
void run_tick(struct run *run, const void *self, double number);

static inline struct run *run_of(struct machine *machine)
{
    return (struct run *)machine;
}

static inline double run_time(const struct run *run)
{
    return run->cell[CELL_TIME];
}

static inline void run_set_time(struct run *run, double time)
{
    run->cell[CELL_TIME] = time;
    run->cell[CELL_MOMENT]++;
}

/* Makes the frame show a time that is about to pass. Visiting the present again undoes it. */
static inline void run_visit(struct run *run, double time)
{
    if (run->trajectory.follow)
        run->trajectory.follow(run->trajectory.context, time);
    run_set_time(run, time);
}

/* Moves the clock over a time in which nothing happens. */
void run_pass_time(struct run *run, double until);

/* ---- Code and handlers ---------------------------------------------------------------------- */

static inline double run_value(struct run *run, struct formula formula)
{
    return formula.entry == NO_INDEX ? run->cell[formula.cell]
                                     : machine_run(&run->machine, formula.entry);
}

/* The value that a formula has at a time that is about to pass. */
double run_value_at(struct run *run, struct formula formula, double time);

static inline double run_draw(struct run *run, struct exponential draw)
{
    return draw.mean * variate_exponential_ahead(&run->streams[draw.stream]);
}

/* Calls a handler now, unless it is switched off. */
static inline void run_call(struct run *run, uint32_t number, double value)
{
    const struct handler *handler = &run->program->handlers.items[number];
    if (run->cell[handler->epoch] != 0)
        handler->call(run, handler->self, value);
}

/* Counts a step that takes no time, and fails the run if there seems to be no end of them. The
 * kernel counts the handlers that it calls; one that loops counts its own laps. */
void run_count_step(struct run *run, uint32_t owner);

void run_start_activity(struct run *run, uint32_t activity);
/* Cancels its pending events too. */
void run_stop_activity(struct run *run, uint32_t number);

/* ---- Events --------------------------------------------------------------------------------- */

/* A call of a handler, which is cancelled if its activity stops before it is made. */
static inline struct event run_event(const struct run *run, uint32_t handler, double value)
{
    uint32_t epoch = (uint32_t)run->cell[run->program->handlers.items[handler].epoch];
    return (struct event){handler, epoch, value};
}

/* Whether an event of the list has not been cancelled. */
bool run_event_stands(const struct run *run, struct event event);
/* For when the list of events is full. */
void run_make_room(struct run *run);

/* What run_schedule does with an event that will come, if there is room for it. */
static IN_LINE void run_add_event(struct run *run, double time, int priority, uint32_t handler,
                                  double value)
{
    event_list_push(&run->events, time, priority, run_event(run, handler, value));
}

/* `time` must not be in the past. An infinite one never comes. */
static inline void run_schedule(struct run *run, double time, int priority, uint32_t handler,
                                double value)
{
    if (time > run->last_due)
        return;
    if (event_list_is_full(&run->events))
        run_make_room(run);
    run_add_event(run, time, priority, handler, value);
}

/* The same after a delay, which is checked. */
void run_schedule_after(struct run *run, double delay, int priority, uint32_t handler,
                        double value);
/* Cancels the pending events of a handler that was built to be cancellable. */
void run_cancel(struct run *run, uint32_t handler);
/* Ends the run once the present handler has finished. */
void run_stop(struct run *run);
/* start + count * period, or the end of the run if that is as near as rounding can explain. */
double run_periodic_time(const struct run *run, double start, double count, double period);

/* ---- Channels and messages ------------------------------------------------------------------ */

void run_set(struct run *run, uint32_t channel, double value);
void run_set_item(struct run *run, uint32_t channel, uint32_t item, double value);
/* What OP_ASSIGN does: it sets an item, and refuses NaN. */
void run_assign(struct machine *machine, uint32_t number, uint32_t item, double value,
                uint32_t site);
/* Tells the observers of the channels that do not start as zero. */
void run_announce_channels(struct run *run);
/* Makes a channel's tally begin now. */
void run_restart_tally(struct run *run, uint32_t number);

/* The message is delivered after the present handler has finished. */
void run_send(struct run *run, uint32_t outlet, double value);

static inline bool run_is_heard(const struct run *run, uint32_t outlet)
{
    return run->observers.count || run->program->outlets.items[outlet].is_heeded;
}

/* Sends news that is mostly of interest to observers alone: it costs little without them. */
static inline void run_publish(struct run *run, uint32_t outlet, double value)
{
    if (run_is_heard(run, outlet))
        run_send(run, outlet, value);
}

/* A queue of values takes two cells, which are 0 while it is empty. */
enum { QUEUE_CELLS = 2 };
void run_enqueue(struct run *run, uint32_t queue, double value);
double run_dequeue(struct run *run, uint32_t queue);

static inline bool run_queue_is_empty(const struct run *run, uint32_t queue)
{
    return run->cell[queue] == 0;
}

void calls_grow(struct calls *calls, struct arena *arena);

static inline void calls_add(struct calls *calls, struct arena *arena, struct event call)
{
    if (calls->added - calls->taken == calls->size)
        calls_grow(calls, arena);
    calls->ring[calls->added++ & (calls->size - 1)] = call;
}

/* Calls a handler as a message without delay would. */
static inline void run_post(struct run *run, uint32_t handler, double value)
{
    calls_add(&run->messages, run->machine.arena, run_event(run, handler, value));
}

static inline bool calls_pending(const struct calls *calls)
{
    return calls->taken != calls->added;
}

static inline struct event calls_take(struct calls *calls)
{
    return calls->ring[calls->taken++ & (calls->size - 1)];
}

/* For a handler that an event has called, and that has finished its work: moves the clock to `time`
 * if nothing else would happen or be seen until then, which saves scheduling an event for it. */
static inline bool run_leap(struct run *run, double time)
{
    if (!(time <= run->leap_limit) || run->stage != RUN_GOING || calls_pending(&run->woken) ||
        calls_pending(&run->messages) ||
        (run->events.count && event_list_first_time(&run->events) <= time))
        return false;
    if (time > run_time(run)) {
        run_set_time(run, time);
        run->steps_now = run->busy_owners.count = 0;
    }
    return true;
}

#endif

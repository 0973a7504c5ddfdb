/* What the files of this folder share. */
#ifndef RUBE_KERNEL_CONTINUOUS_STATE_H
#define RUBE_KERNEL_CONTINUOUS_STATE_H

#include "expr/decisions.h"
#include "kernel/continuous/continuum.h"

/* The verdicts on all decisions at one time: first those of the rates, then those of the guards. */
struct sample {
    double time;
    struct verdict *verdicts;
    bool wrong; /* any of them */
};

/* A decision that has turned out wrong. */
struct crossing {
    double time;
    size_t position; /* among the verdicts */
    struct decision decision;
    struct verdict verdict;
    bool is_in_rates;
    bool is_faint; /* since the crossing before, it has been right only by a rounding error */
};

/* The last crossing of a guard that was acted on. */
struct reaction_seen {
    double time;
    double pause, longest_pause; /* before it, and before any such crossing */
    uint32_t site;
    uint32_t hurried;   /* how many in a row have come after a far shorter pause */
    bool has_recovered; /* that decision has since been right by more than a rounding error */
};

/* A value that has been turned back just past its threshold, and has yet to cross it again. */
struct rebound {
    bool is_pending;
    struct crossing after;
    size_t position; /* among the decisions of the guards */
    double depth;    /* the margin that it will not exceed if it does */
};

struct scanner {
    double width; /* of the next panel */
    VEC(struct verdict *) buffers;
    size_t buffers_used, buffer_size;
    size_t budget; /* of samples, for the panel in hand */
};

struct continuum {
    const struct dynamics *dynamics;
    rube_equations equations;
    void *solver;
    double *y, *start; /* the states in order: scratch, and as the integrator was last called */
    double reached;    /* the end of the step that the clock is within */
    unsigned degree;
    unsigned evaluations; /* of the rates; those that only looking has caused are not counted */
    bool is_idle;         /* no rate is active */
    bool disturbed, reshaped;
    bool computing, faulted; /* the rates, just now; or with an error that is yet to unwind */

    struct tape rate_tape, guard_tape;
    index_vec active_guards;
    struct scanner scanner;

    struct crossing latest;          /* whose event has been scheduled */
    struct reaction_seen *reactions; /* for each guard */
    struct rebound rebound;
    double interrupted;       /* when something other than a crossing last disturbed the rates */
    uint32_t faint_crossings; /* in a row */
    bool just_crossed;
    number_vec flow; /* scratch, for observers */
};

/* Whether two crossings come with no pause that the clock could show. */
bool is_breathless(double earlier, double later);

static inline bool is_hurried(const struct reaction_seen *reaction)
{
    return reaction->pause < reaction->longest_pause / 100;
}

/* The length of the run, or a stand-in if it has no end. */
static inline double run_span(const struct run *run)
{
    double span = run->program->end - run->program->start;
    return isfinite(span) && span > 0 ? span : 1;
}

/* continuum.c */
_Noreturn void refuse_weak_rebound(struct run *run);

/* rates.c */
/* Moves the time, and the states along their rates, keeping the present ones in continuum->y. */
void extrapolate(struct run *run, double by);
/* A time that is short for the run, but long for the clock. */
double brief_time(const struct run *run);
void set_states(struct run *run, const double *y);
void get_states(const struct run *run, double *y);
/* Records the decisions of the rates at the present values. False if none is active. */
bool record_rates(struct run *run);
void replay_rates(struct run *run, struct verdict *verdicts);
/* The callback of rube_equations. */
void evaluate_rates(void *context, double time, const double *y, double *rates);
/* The same, for rates that make no decisions and cannot fail. */
void evaluate_plain_rates(void *context, double time, const double *y, double *rates);

/* crossings.c */
void record_guards(struct run *run);
/* For how long the states, now as in continuum->start, must follow their rates for a guard to
 * change while the clock stands. 0 if that takes more than a brief time, or the tolerances. */
double find_nudge(struct run *run);
/* Notes whether the reaction to the latest crossing, of a guard, has begun a rebound. */
void note_rebound(struct run *run);
/* Looks from now to `until`, which is within the step. The frame is left at some time between. */
bool find_crossing(struct run *run, double until, struct crossing *crossing);

#endif

/* An instance of an FMU, whichever version of FMI it is driven by. This folder is no part of
 * librube: with the layers from `blocks` down it makes the shared object that goes into each FMU.
 *
 * A function that returns false has logged the reason. A wrong call changes nothing. */
#ifndef RUBE_FMI_RUNTIME_INSTANCE_H
#define RUBE_FMI_RUNTIME_INSTANCE_H

#include "fmi/fmi.h"
#include "fmi/runtime/simulation.h"

#define EXPORTED __attribute__((visibility("default")))

/* Where an instance is in its life. They are bits, so that a call can name those that allow it. */
enum phase {
    PHASE_INSTANTIATED = 1 << 0,
    PHASE_INITIALISING = 1 << 1,
    PHASE_STEPPING = 1 << 2,
    PHASE_TERMINATED = 1 << 3,
    PHASE_FAILED = 1 << 4,
    BEFORE_THE_RUN = PHASE_INSTANTIATED | PHASE_INITIALISING,
    ANY_PHASE = (PHASE_FAILED << 1) - 1
};

/* The master's log, and the function that speaks to it in its version of FMI. */
struct log {
    void (*write)(const struct log *log, enum fmi_status status, const char *category,
                  const char *message);
    fmi3_logger *fmi3;
    struct fmi2_callbacks fmi2;
    void *environment;
    const char *name; /* of the instance */
    bool shows_prints;
};

/* All that a snapshot keeps, beside the slots and the run. */
struct state {
    enum phase phase;
    struct span span;
    double time;      /* of the communication point */
    bool has_ended;   /* the model has stopped itself, or a step has overshot the stop time */
    bool has_changes; /* some slot may hold what the run has not been told */
    /* Before the run it is a trial, which is NULL until a value is asked for. */
    struct simulation *simulation;
};

struct instance {
    struct arena *arena;
    rube_diagnostics *diag;
    struct log log;
    const char *call; /* in progress */
    struct fmu fmu;
    const struct program *usual; /* with no parameter set */
    uint32_t *referents;         /* for each reference, the index of its variable */
    struct state state;
    struct slot *slots; /* for each reference */
};

/* ---- instance.c ----------------------------------------------------------------------------- */

/* NULL if it fails. `resources` is the path of a folder. */
struct instance *instance_new(struct log log, const char *token, const char *resources);
void instance_free(struct instance *instance);

/* Begins each call, and refuses it outside these phases. The instance may be NULL. */
bool instance_allows(struct instance *instance, const char *call, unsigned phases);
/* Logs an error of the call in progress, and returns false. */
bool instance_refuse(const struct instance *instance, const char *format, ...) PRINTF_LIKE(2, 3);
/* For a function of the standard that these FMUs do not offer. */
enum fmi_status instance_lacks(struct instance *instance, const char *call);
/* Logs and forgets the diagnostics, and returns `is_done`. */
bool instance_report(struct instance *instance, bool is_done);

bool instance_set_logging(struct instance *instance, bool is_on, size_t count,
                          const char *const *categories);
bool instance_set_span(struct instance *instance, struct span span);
bool instance_start(struct instance *instance);
/* Makes the run show all that has been set. Before the run that takes a trial. */
bool instance_settle(struct instance *instance);
void instance_drop_simulation(struct instance *instance);
bool instance_step(struct instance *instance, double time, double step);
bool instance_terminate(struct instance *instance);
bool instance_reset(struct instance *instance);

/* ---- values.c ------------------------------------------------------------------------------- */

/* The C type of the master's values. No variable has CARRIER_OTHER. */
enum carrier { CARRIER_DOUBLE, CARRIER_BOOL, CARRIER_INT_AS_BOOL, CARRIER_STRING, CARRIER_OTHER };

struct request {
    const char *call;
    enum carrier carrier;
    const uint32_t *references;
    size_t count, value_count;
    bool has_arrays; /* a reference stands for a whole array, and not for one item */
};

enum fmi_status instance_get(struct instance *instance, struct request request, void *values);
enum fmi_status instance_set(struct instance *instance, struct request request, const void *values);

/* ---- snapshots.c ---------------------------------------------------------------------------- */

enum fmi_status instance_save(struct instance *instance, const char *call, void **snapshot);
enum fmi_status instance_restore(struct instance *instance, const char *call, const void *snapshot);
enum fmi_status snapshot_free(void **snapshot);

static inline enum fmi_status status_of(bool is_done)
{
    return is_done ? FMI_OK : FMI_ERROR;
}

/* Defines a function that only refuses. It need not name the arguments after the first. */
#define LACKING(function)                          \
    EXPORTED fmi_change_mode function;             \
    enum fmi_status function(void *instance)       \
    {                                              \
        return instance_lacks(instance, __func__); \
    }

#endif

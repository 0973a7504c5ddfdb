/* The binary interface of co-simulation FMUs, in FMI 2.0 and 3.0: the type of each function that
 * matters to us, under the standard's name in our spelling. So fmi3DoStep is a fmi3_do_step. */
#ifndef RUBE_FMI_FMI_H
#define RUBE_FMI_FMI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum fmi_status { FMI_OK, FMI_WARNING, FMI_DISCARD, FMI_ERROR, FMI_FATAL };

/* The folders below binaries/ for this machine. */
#if defined(__x86_64__)
#define FMI3_PLATFORM "x86_64-linux"
#elif defined(__aarch64__)
#define FMI3_PLATFORM "aarch64-linux"
#elif defined(__i386__)
#define FMI3_PLATFORM "x86-linux"
#else
#define FMI3_PLATFORM "unknown-linux"
#endif
#define FMI2_PLATFORM (sizeof(void *) == 8 ? "linux64" : "linux32")

/* ---- In both versions ----------------------------------------------------------------------- */

typedef const char *fmi_get_version(void);
typedef void fmi_free_instance(void *instance);
/* Terminate, Reset, ExitInitializationMode, and EnterInitializationMode in 2.0. */
typedef enum fmi_status fmi_change_mode(void *instance);
/* GetFMUState overwrites a state that is not NULL, and FreeFMUState sets it to NULL. */
typedef enum fmi_status fmi_get_state(void *instance, void **state);
typedef enum fmi_status fmi_set_state(void *instance, void *state);
typedef enum fmi_status fmi_free_state(void *instance, void **state);

/* ---- FMI 2.0, whose booleans are ints ------------------------------------------------------- */

enum fmi2_type { FMI2_MODEL_EXCHANGE, FMI2_CO_SIMULATION };
enum fmi2_status_kind { FMI2_DO_STEP, FMI2_PENDING, FMI2_LAST_SUCCESSFUL_TIME, FMI2_TERMINATED };

struct fmi2_callbacks {
    void (*log)(void *environment, const char *instance_name, enum fmi_status status,
                const char *category, const char *format, ...);
    void *(*allocate)(size_t count, size_t size);
    void (*release)(void *memory);
    void (*step_finished)(void *environment, enum fmi_status status);
    void *environment;
};

typedef void *fmi2_instantiate(const char *name, enum fmi2_type type, const char *guid,
                               const char *resources_uri, const struct fmi2_callbacks *callbacks,
                               int is_visible, int logs);
typedef enum fmi_status fmi2_set_debug_logging(void *instance, int logs, size_t count,
                                               const char *const *categories);
typedef enum fmi_status fmi2_setup_experiment(void *instance, int has_tolerance, double tolerance,
                                              double start, int has_stop, double stop);
typedef enum fmi_status fmi2_do_step(void *instance, double time, double step, int never_goes_back);
/* GetRealStatus gives a double, and GetBooleanStatus an int. */
typedef enum fmi_status fmi2_get_status(void *instance, enum fmi2_status_kind kind, void *value);
/* The values are doubles for Real, ints for Integer and Boolean, and pointers for String. */
typedef enum fmi_status fmi2_get(void *instance, const uint32_t *references, size_t count,
                                 void *values);
typedef enum fmi_status fmi2_set(void *instance, const uint32_t *references, size_t count,
                                 const void *values);

/* ---- FMI 3.0 -------------------------------------------------------------------------------- */

typedef void fmi3_logger(void *environment, enum fmi_status status, const char *category,
                         const char *message);
typedef void fmi3_intermediate_update(void *environment, double time, bool wants_set, bool may_get,
                                      bool is_step_finished, bool can_return_early,
                                      bool *wants_early_return, double *early_return_time);

typedef void *fmi3_instantiate_co_simulation(const char *name, const char *token,
                                             const char *resources_path, bool is_visible, bool logs,
                                             bool uses_event_mode, bool may_return_early,
                                             const uint32_t *intermediates,
                                             size_t intermediate_count, void *environment,
                                             fmi3_logger *logger, fmi3_intermediate_update *update);
typedef enum fmi_status fmi3_set_debug_logging(void *instance, bool logs, size_t count,
                                               const char *const *categories);
typedef enum fmi_status fmi3_enter_initialization_mode(void *instance, bool has_tolerance,
                                                       double tolerance, double start,
                                                       bool has_stop, double stop);
typedef enum fmi_status fmi3_do_step(void *instance, double time, double step, bool never_goes_back,
                                     bool *has_event, bool *has_ended, bool *has_returned_early,
                                     double *time_reached);
/* The values have the type that the function is named after. An array has one for each item. */
typedef enum fmi_status fmi3_get(void *instance, const uint32_t *references, size_t count,
                                 void *values, size_t value_count);
typedef enum fmi_status fmi3_set(void *instance, const uint32_t *references, size_t count,
                                 const void *values, size_t value_count);

#endif

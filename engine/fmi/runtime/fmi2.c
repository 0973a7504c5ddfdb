/* The functions of FMI 2.0. */
#include "fmi/runtime/instance.h"

#include <stdlib.h>

EXPORTED fmi_get_version fmi2GetVersion, fmi2GetTypesPlatform;
EXPORTED fmi2_instantiate fmi2Instantiate;
EXPORTED fmi2_set_debug_logging fmi2SetDebugLogging;
EXPORTED fmi2_setup_experiment fmi2SetupExperiment;
EXPORTED fmi_change_mode fmi2EnterInitializationMode, fmi2ExitInitializationMode, fmi2Terminate,
    fmi2Reset;
EXPORTED fmi2_do_step fmi2DoStep;
EXPORTED fmi2_get_status fmi2GetStatus, fmi2GetRealStatus, fmi2GetIntegerStatus,
    fmi2GetBooleanStatus, fmi2GetStringStatus;
EXPORTED fmi_free_instance fmi2FreeInstance;
EXPORTED fmi_get_state fmi2GetFMUstate;
EXPORTED fmi_set_state fmi2SetFMUstate;
EXPORTED fmi_free_state fmi2FreeFMUstate;

const char *fmi2GetVersion(void)
{
    return "2.0";
}

const char *fmi2GetTypesPlatform(void)
{
    return "default";
}

/* The master takes a message as a format, in which '#' too begins something special. */
static void write_log(const struct log *log, enum fmi_status status, const char *category,
                      const char *message)
{
    if (!log->fmi2.log)
        return;
    char *format = malloc(2 * strlen(message) + 1), *end = format;
    for (const char *c = message; format && *c; c++) {
        if (*c == '%' || *c == '#')
            *end++ = *c;
        *end++ = *c;
    }
    if (format)
        *end = '\0';
    log->fmi2.log(log->environment, log->name, status, category, format ? format : "out of memory");
    free(format);
}

/* The path in "file:/path", "file:///path" or "file://host/path", to be freed; or NULL. */
static char *path_of_uri(const char *uri)
{
    if (!uri || strncmp(uri, "file:", strlen("file:")) != 0)
        return NULL;
    const char *at = uri + strlen("file:");
    if (strncmp(at, "//", 2) == 0)
        at += 2 + strcspn(at + 2, "/");
    char *path = calloc(strlen(at) + 1, 1);
    for (char *end = path; path && *at; end++) {
        bool is_escaped = *at == '%' && strspn(at + 1, "0123456789abcdefABCDEF") >= 2;
        *end = (char)(is_escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_escaped ? 3 : 1;
    }
    return path;
}

void *fmi2Instantiate(const char *name, enum fmi2_type type, const char *guid,
                      const char *resources_uri, const struct fmi2_callbacks *callbacks,
                      int is_visible, int logs)
{
    (void)is_visible;
    struct log log = {write_log, .name = name ? name : "", .shows_prints = logs != 0};
    if (callbacks)
        log.fmi2 = *callbacks;
    log.environment = log.fmi2.environment;
    if (type != FMI2_CO_SIMULATION) {
        write_log(&log, FMI_ERROR, "logStatusError", "this FMU is only for co-simulation");
        return NULL;
    }
    char *resources = path_of_uri(resources_uri);
    struct instance *instance = instance_new(log, guid, resources);
    free(resources);
    return instance;
}

enum fmi_status fmi2SetDebugLogging(void *instance, int logs, size_t count,
                                    const char *const *categories)
{
    return status_of(instance_allows(instance, __func__, ANY_PHASE) &&
                     instance_set_logging(instance, logs != 0, count, categories));
}

enum fmi_status fmi2SetupExperiment(void *instance, int has_tolerance, double tolerance,
                                    double start, int has_stop, double stop)
{
    struct span span = {start, has_stop ? stop : INFINITY, has_tolerance ? tolerance : NAN};
    return status_of(instance_allows(instance, __func__, PHASE_INSTANTIATED) &&
                     instance_set_span(instance, span));
}

enum fmi_status fmi2EnterInitializationMode(void *instance)
{
    if (!instance_allows(instance, __func__, PHASE_INSTANTIATED))
        return FMI_ERROR;
    ((struct instance *)instance)->state.phase = PHASE_INITIALISING;
    return FMI_OK;
}

enum fmi_status fmi2ExitInitializationMode(void *instance)
{
    return status_of(instance_allows(instance, __func__, PHASE_INITIALISING) &&
                     instance_start(instance));
}

enum fmi_status fmi2Terminate(void *instance)
{
    return status_of(instance_allows(instance, __func__, PHASE_STEPPING) &&
                     instance_terminate(instance));
}

enum fmi_status fmi2Reset(void *instance)
{
    return status_of(instance_allows(instance, __func__, ANY_PHASE) && instance_reset(instance));
}

void fmi2FreeInstance(void *instance)
{
    instance_free(instance);
}

enum fmi_status fmi2GetFMUstate(void *instance, void **state)
{
    return instance_save(instance, __func__, state);
}

enum fmi_status fmi2SetFMUstate(void *instance, void *state)
{
    return instance_restore(instance, __func__, state);
}

enum fmi_status fmi2FreeFMUstate(void *instance, void **state)
{
    (void)instance;
    return snapshot_free(state);
}

/* A model that has ended discards the step, and the master then asks for the two statuses below. */
enum fmi_status fmi2DoStep(void *instance, double time, double step, int never_goes_back)
{
    (void)never_goes_back;
    if (!instance_allows(instance, __func__, PHASE_STEPPING) ||
        !instance_step(instance, time, step))
        return FMI_ERROR;
    return ((const struct instance *)instance)->state.has_ended ? FMI_DISCARD : FMI_OK;
}

enum fmi_status fmi2GetRealStatus(void *instance, enum fmi2_status_kind kind, void *value)
{
    if (!instance || !value || kind != FMI2_LAST_SUCCESSFUL_TIME)
        return FMI_DISCARD;
    *(double *)value = ((const struct instance *)instance)->state.time;
    return FMI_OK;
}

enum fmi_status fmi2GetBooleanStatus(void *instance, enum fmi2_status_kind kind, void *value)
{
    if (!instance || !value || kind != FMI2_TERMINATED)
        return FMI_DISCARD;
    *(int *)value = ((const struct instance *)instance)->state.has_ended;
    return FMI_OK;
}

#define NO_STATUS(function)                                                           \
    enum fmi_status function(void *instance, enum fmi2_status_kind kind, void *value) \
    {                                                                                 \
        (void)instance, (void)kind, (void)value;                                      \
        return FMI_DISCARD;                                                           \
    }

NO_STATUS(fmi2GetStatus)
NO_STATUS(fmi2GetIntegerStatus)
NO_STATUS(fmi2GetStringStatus)

#define ACCESSORS(type, carrier)                                                            \
    EXPORTED fmi2_get fmi2Get##type;                                                        \
    EXPORTED fmi2_set fmi2Set##type;                                                        \
    enum fmi_status fmi2Get##type(void *instance, const uint32_t *references, size_t count, \
                                  void *values)                                             \
    {                                                                                       \
        struct request request = {__func__, carrier, references, count, count, false};      \
        return instance_get(instance, request, values);                                     \
    }                                                                                       \
    enum fmi_status fmi2Set##type(void *instance, const uint32_t *references, size_t count, \
                                  const void *values)                                       \
    {                                                                                       \
        struct request request = {__func__, carrier, references, count, count, false};      \
        return instance_set(instance, request, values);                                     \
    }

ACCESSORS(Real, CARRIER_DOUBLE)
ACCESSORS(Boolean, CARRIER_INT_AS_BOOL)
ACCESSORS(String, CARRIER_STRING)
ACCESSORS(Integer, CARRIER_OTHER)

/* A library must have every function of co-simulation. */
LACKING(fmi2SerializedFMUstateSize)
LACKING(fmi2SerializeFMUstate)
LACKING(fmi2DeSerializeFMUstate)
LACKING(fmi2GetDirectionalDerivative)
LACKING(fmi2SetRealInputDerivatives)
LACKING(fmi2GetRealOutputDerivatives)
LACKING(fmi2CancelStep)

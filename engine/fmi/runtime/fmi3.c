/* The functions of FMI 3.0. */
#include "fmi/runtime/instance.h"

EXPORTED fmi_get_version fmi3GetVersion;
EXPORTED fmi3_instantiate_co_simulation fmi3InstantiateCoSimulation;
EXPORTED fmi3_set_debug_logging fmi3SetDebugLogging;
EXPORTED fmi3_enter_initialization_mode fmi3EnterInitializationMode;
EXPORTED fmi_change_mode fmi3ExitInitializationMode, fmi3Terminate, fmi3Reset;
EXPORTED fmi3_do_step fmi3DoStep;
EXPORTED fmi_free_instance fmi3FreeInstance;
EXPORTED fmi_get_state fmi3GetFMUState;
EXPORTED fmi_set_state fmi3SetFMUState;
EXPORTED fmi_free_state fmi3FreeFMUState;
EXPORTED void *fmi3InstantiateModelExchange(void), *fmi3InstantiateScheduledExecution(void);

const char *fmi3GetVersion(void)
{
    return "3.0";
}

static void write_log(const struct log *log, enum fmi_status status, const char *category,
                      const char *message)
{
    if (log->fmi3)
        log->fmi3(log->environment, status, category, message);
}

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources_path,
                                  bool is_visible, bool logs, bool uses_event_mode,
                                  bool may_return_early, const uint32_t *intermediates,
                                  size_t intermediate_count, void *environment, fmi3_logger *logger,
                                  fmi3_intermediate_update *update)
{
    (void)is_visible, (void)may_return_early, (void)intermediates, (void)intermediate_count;
    (void)update;
    struct log log = {write_log, logger, .environment = environment, .name = name,
                      .shows_prints = logs};
    if (!uses_event_mode)
        return instance_new(log, token, resources_path);
    write_log(&log, FMI_ERROR, "logStatusError", "this FMU has no event mode");
    return NULL;
}

void *fmi3InstantiateModelExchange(void)
{
    return NULL;
}

void *fmi3InstantiateScheduledExecution(void)
{
    return NULL;
}

enum fmi_status fmi3SetDebugLogging(void *instance, bool logs, size_t count,
                                    const char *const *categories)
{
    return status_of(instance_allows(instance, __func__, ANY_PHASE) &&
                     instance_set_logging(instance, logs, count, categories));
}

enum fmi_status fmi3EnterInitializationMode(void *instance, bool has_tolerance, double tolerance,
                                            double start, bool has_stop, double stop)
{
    struct span span = {start, has_stop ? stop : INFINITY, has_tolerance ? tolerance : NAN};
    if (!instance_allows(instance, __func__, PHASE_INSTANTIATED) ||
        !instance_set_span(instance, span))
        return FMI_ERROR;
    ((struct instance *)instance)->state.phase = PHASE_INITIALISING;
    return FMI_OK;
}

enum fmi_status fmi3ExitInitializationMode(void *instance)
{
    return status_of(instance_allows(instance, __func__, PHASE_INITIALISING) &&
                     instance_start(instance));
}

enum fmi_status fmi3Terminate(void *instance)
{
    return status_of(instance_allows(instance, __func__, PHASE_STEPPING) &&
                     instance_terminate(instance));
}

enum fmi_status fmi3Reset(void *instance)
{
    return status_of(instance_allows(instance, __func__, ANY_PHASE) && instance_reset(instance));
}

void fmi3FreeInstance(void *instance)
{
    instance_free(instance);
}

enum fmi_status fmi3GetFMUState(void *instance, void **state)
{
    return instance_save(instance, __func__, state);
}

enum fmi_status fmi3SetFMUState(void *instance, void *state)
{
    return instance_restore(instance, __func__, state);
}

enum fmi_status fmi3FreeFMUState(void *instance, void **state)
{
    (void)instance;
    return snapshot_free(state);
}

enum fmi_status fmi3DoStep(void *instance, double time, double step, bool never_goes_back,
                           bool *has_event, bool *has_ended, bool *has_returned_early,
                           double *time_reached)
{
    (void)never_goes_back;
    if (!instance_allows(instance, __func__, PHASE_STEPPING))
        return FMI_ERROR;
    bool is_done = instance_step(instance, time, step);
    const struct state *state = &((const struct instance *)instance)->state;
    *has_event = *has_returned_early = false;
    *has_ended = state->has_ended;
    *time_reached = state->time;
    return status_of(is_done);
}

#define ACCESSORS(type, carrier)                                                            \
    EXPORTED fmi3_get fmi3Get##type;                                                        \
    EXPORTED fmi3_set fmi3Set##type;                                                        \
    enum fmi_status fmi3Get##type(void *instance, const uint32_t *references, size_t count, \
                                  void *values, size_t value_count)                         \
    {                                                                                       \
        struct request request = {__func__, carrier, references, count, value_count, true}; \
        return instance_get(instance, request, values);                                     \
    }                                                                                       \
    enum fmi_status fmi3Set##type(void *instance, const uint32_t *references, size_t count, \
                                  const void *values, size_t value_count)                   \
    {                                                                                       \
        struct request request = {__func__, carrier, references, count, value_count, true}; \
        return instance_set(instance, request, values);                                     \
    }

ACCESSORS(Float64, CARRIER_DOUBLE)
ACCESSORS(Boolean, CARRIER_BOOL)
ACCESSORS(String, CARRIER_STRING)
ACCESSORS(Float32, CARRIER_OTHER)
ACCESSORS(Int8, CARRIER_OTHER)
ACCESSORS(UInt8, CARRIER_OTHER)
ACCESSORS(Int16, CARRIER_OTHER)
ACCESSORS(UInt16, CARRIER_OTHER)
ACCESSORS(Int32, CARRIER_OTHER)
ACCESSORS(UInt32, CARRIER_OTHER)
ACCESSORS(Int64, CARRIER_OTHER)
ACCESSORS(UInt64, CARRIER_OTHER)

/* A library must have every function of the standard. */
LACKING(fmi3GetBinary)
LACKING(fmi3SetBinary)
LACKING(fmi3GetClock)
LACKING(fmi3SetClock)
LACKING(fmi3GetNumberOfVariableDependencies)
LACKING(fmi3GetVariableDependencies)
LACKING(fmi3SerializedFMUStateSize)
LACKING(fmi3SerializeFMUState)
LACKING(fmi3DeserializeFMUState)
LACKING(fmi3GetDirectionalDerivative)
LACKING(fmi3GetAdjointDerivative)
LACKING(fmi3EnterConfigurationMode)
LACKING(fmi3ExitConfigurationMode)
LACKING(fmi3GetIntervalDecimal)
LACKING(fmi3GetIntervalFraction)
LACKING(fmi3GetShiftDecimal)
LACKING(fmi3GetShiftFraction)
LACKING(fmi3SetIntervalDecimal)
LACKING(fmi3SetIntervalFraction)
LACKING(fmi3SetShiftDecimal)
LACKING(fmi3SetShiftFraction)
LACKING(fmi3EnterEventMode)
LACKING(fmi3EvaluateDiscreteStates)
LACKING(fmi3UpdateDiscreteStates)
LACKING(fmi3EnterContinuousTimeMode)
LACKING(fmi3CompletedIntegratorStep)
LACKING(fmi3SetTime)
LACKING(fmi3SetContinuousStates)
LACKING(fmi3GetContinuousStateDerivatives)
LACKING(fmi3GetEventIndicators)
LACKING(fmi3GetContinuousStates)
LACKING(fmi3GetNominalsOfContinuousStates)
LACKING(fmi3GetNumberOfEventIndicators)
LACKING(fmi3GetNumberOfContinuousStates)
LACKING(fmi3EnterStepMode)
LACKING(fmi3GetOutputDerivatives)
LACKING(fmi3ActivateModelPartition)

/* Getting and setting variables. */
#include "fmi/runtime/instance.h"

/* What a reference stands for. */
struct items {
    const struct variable *variable;
    uint32_t first, count; /* as references */
};

static struct items items_at(const struct instance *instance, const struct request *request,
                             size_t index)
{
    uint32_t reference = request->references[index];
    const struct variable *variable =
        &instance->fmu.variables.list.items[instance->referents[reference]];
    return (struct items){variable, reference, request->has_arrays ? variable_width(variable) : 1};
}

static bool carries(enum carrier carrier, enum type type)
{
    if (type == TYPE_BOOLEAN)
        return carrier == CARRIER_BOOL || carrier == CARRIER_INT_AS_BOOL;
    return carrier == (type == TYPE_STRING ? CARRIER_STRING : CARRIER_DOUBLE);
}

static bool check_request(const struct instance *instance, const struct request *request,
                          const void *values)
{
    size_t total = 0;
    if (request->count && (!request->references || !values))
        return instance_refuse(instance, "an array is NULL");
    for (size_t i = 0; i < request->count; i++) {
        uint32_t reference = request->references[i];
        if (reference >= instance->fmu.variables.reference_count ||
            (request->has_arrays &&
             items_at(instance, request, i).variable->reference != reference))
            return instance_refuse(instance, "no variable has the reference %u",
                                   (unsigned)reference);
        struct items items = items_at(instance, request, i);
        if (!carries(request->carrier, items.variable->type))
            return instance_refuse(instance, "'%s' is of another type", items.variable->name);
        total += items.count;
    }
    return total == request->value_count ||
           instance_refuse(instance, "the variables have %zu values, not %zu", total,
                           request->value_count);
}

/* ---- Getting -------------------------------------------------------------------------------- */

static void put_number(enum carrier carrier, void *values, size_t at, double value)
{
    if (carrier == CARRIER_DOUBLE)
        ((double *)values)[at] = value;
    else if (carrier == CARRIER_BOOL)
        ((bool *)values)[at] = value != 0;
    else
        ((int *)values)[at] = value != 0;
}

/* A parameter that has not been set may follow one that has, which only a build can tell. */
static bool is_in_slots(const struct instance *instance, struct items items)
{
    return items.variable->start &&
           (!is_parameter(items.variable) || instance->slots[items.first].is_given ||
            instance->state.phase == PHASE_INSTANTIATED);
}

static void get_from_slots(const struct instance *instance, struct items items,
                           enum carrier carrier, void *values, size_t at)
{
    for (uint32_t i = 0; i < items.count; i++) {
        double value = instance->slots[items.first + i].value;
        if (carrier == CARRIER_STRING)
            ((const char **)values)[at + i] = instance->fmu.strings.list.items[(size_t)value];
        else
            put_number(carrier, values, at + i, value);
    }
}

static bool get_from_run(struct instance *instance, struct items items, enum carrier carrier,
                         void *values, size_t at)
{
    if (!instance_settle(instance))
        return false;
    struct simulation *simulation = instance->state.simulation;
    const double *cells =
        simulation_read(simulation, instance->referents[items.first], instance->diag);
    if (!cells)
        return instance_report(instance, false);
    for (uint32_t i = 0; i < items.count; i++) {
        double value = cells[items.first - items.variable->reference + i];
        if (carrier == CARRIER_STRING)
            ((const char **)values)[at + i] = machine_string(&simulation->run->machine, value);
        else
            put_number(carrier, values, at + i,
                       items.variable->type == TYPE_TOKEN ? floor(value) : value);
    }
    return true;
}

enum fmi_status instance_get(struct instance *instance, struct request request, void *values)
{
    if (!instance_allows(instance, request.call, ANY_PHASE) ||
        !check_request(instance, &request, values))
        return FMI_ERROR;
    for (size_t i = 0, at = 0; i < request.count; i++) {
        struct items items = items_at(instance, &request, i);
        if (items.variable->role == ROLE_TIME)
            put_number(request.carrier, values, at, instance->state.time);
        else if (is_in_slots(instance, items))
            get_from_slots(instance, items, request.carrier, values, at);
        else if (!get_from_run(instance, items, request.carrier, values, at))
            return FMI_ERROR;
        at += items.count;
    }
    return FMI_OK;
}

/* ---- Setting -------------------------------------------------------------------------------- */

struct change_request {
    struct instance *instance;
    const struct request *request;
    const void *values;
};

static const char *why_fixed(const struct instance *instance, struct items items)
{
    const struct state *state = &instance->state;
    if (!items.variable->start)
        return "it is computed by the model";
    if (state->phase == PHASE_STEPPING &&
        state->simulation->handles[instance->referents[items.first]].setter == NO_INDEX)
        return "it is fixed once the run has started";
    return NULL;
}

static const char *why_unfit(const struct change_request *job, const struct variable *variable,
                             size_t at)
{
    if (job->request->carrier == CARRIER_STRING) {
        const char *text = ((const char *const *)job->values)[at];
        if (!text || !is_plain_text(text))
            return "the value is not plain UTF-8 text";
        return is_parameter(variable) && strchr(text, '\r') ? "the value has a carriage return"
                                                            : NULL;
    }
    double value = job->request->carrier == CARRIER_DOUBLE ? ((const double *)job->values)[at] : 0;
    if (variable->role == ROLE_SEED && !(value >= 0 && value < 0x1p64 && value == floor(value)))
        return "it takes a whole number, from 0";
    return isnan(value) ? "the value is NaN (not a number)" : NULL;
}

static bool check_values(const struct change_request *job)
{
    for (size_t i = 0, at = 0; i < job->request->count; i++) {
        struct items items = items_at(job->instance, job->request, i);
        const char *reason = why_fixed(job->instance, items);
        for (uint32_t k = 0; !reason && k < items.count; k++)
            reason = why_unfit(job, items.variable, at++);
        if (reason)
            return instance_refuse(job->instance, "cannot set '%s': %s", items.variable->name,
                                   reason);
    }
    return true;
}

static double value_at(const struct change_request *job, size_t at)
{
    switch (job->request->carrier) {
    case CARRIER_STRING:
        return names_add(&job->instance->fmu.strings, ((const char *const *)job->values)[at]);
    case CARRIER_BOOL:
        return ((const bool *)job->values)[at];
    case CARRIER_INT_AS_BOOL:
        return ((const int *)job->values)[at] != 0;
    default:
        return ((const double *)job->values)[at];
    }
}

static void fill_slots(void *context)
{
    const struct change_request *job = context;
    struct instance *instance = job->instance;
    bool is_running = instance->state.phase == PHASE_STEPPING;
    for (size_t i = 0, at = 0; i < job->request->count; i++) {
        struct items items = items_at(instance, job->request, i);
        for (uint32_t k = 0; k < items.count; k++) {
            struct slot *slot = &instance->slots[items.first + k];
            slot->value = value_at(job, at++);
            slot->is_given = true;
            slot->is_due = is_running && is_parameter(items.variable);
        }
    }
    instance->state.has_changes = true;
    if (!is_running)
        instance_drop_simulation(instance);
}

enum fmi_status instance_set(struct instance *instance, struct request request, const void *values)
{
    struct change_request job = {instance, &request, values};
    return status_of(
        instance_allows(instance, request.call, BEFORE_THE_RUN | PHASE_STEPPING) &&
        check_request(instance, &request, values) && check_values(&job) &&
        instance_report(instance, diag_protect(instance->diag, instance->arena, fill_slots, &job)));
}

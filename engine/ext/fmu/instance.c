#include "ext/fmu/instance.h"

#include "base/number.h"
#include "fmi/fmi.h"

#include <stdlib.h>

enum { LONGEST_MESSAGE = 2000, MOST_UNHEARD = 1 << 20, MOST_WARNINGS = 10, TIME_DIGITS = 10 };

struct instance {
    struct arena *arena; /* its own */
    struct run *run;
    const struct instance_plan *plan;
    int version;
    struct binary *binary;
    void *component;                 /* NULL if it may not be called, even to be freed */
    struct fmi2_callbacks callbacks; /* which the FMU may go on pointing to */
    void *values;                    /* as the FMU has them */
    bool is_stepping;                /* so it is to be terminated */
    bool is_deaf;                    /* since nobody is left to tell */
    struct text log;                 /* of one call: a digit for the status, a message, a zero... */
};

/* ---- The log -------------------------------------------------------------------------------- */

struct message {
    struct text *log;
    enum fmi_status status;
    const char *text;
};

/* As one line of plain text. */
static void keep_message(void *context)
{
    const struct message *message = context;
    struct text *log = message->log;
    bool is_plain = is_plain_text(message->text), is_after_space = false;
    text_add_char(log, (char)('0' + (message->status > FMI_FATAL ? FMI_OK : message->status)));
    size_t start = log->length;
    for (const char *at = message->text; *at; at++) {
        if (!is_space(*at) && is_after_space && log->length > start)
            text_add_char(log, ' ');
        if (!is_space(*at))
            text_add_char(log, (char)(is_plain || (*at > ' ' && *at <= '~') ? *at : '?'));
        is_after_space = is_space(*at);
    }
    text_add_char(log, '\0');
}

/* Nothing may unwind through the FMU's code, so the message is only kept until that returns. */
static void hear(void *environment, enum fmi_status status, const char *category, const char *text)
{
    (void)category;
    struct instance *instance = environment;
    if (!instance || instance->is_deaf || !text || instance->log.length > MOST_UNHEARD)
        return;
    size_t length = instance->log.length;
    if (!arena_protect(instance->arena, keep_message,
                       &(struct message){&instance->log, status, text}))
        instance->log.length = length;
}

PRINTF_LIKE(5, 6)
static void hear_format(void *environment, const char *name, enum fmi_status status,
                        const char *category, const char *format, ...)
{
    (void)name;
    char text[LONGEST_MESSAGE] = "";
    va_list arguments;
    va_start(arguments, format);
    if (format)
        vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hear(environment, status, category, text);
}

static void tell(struct instance *instance, enum fmi_status status, const char *text)
{
    struct run *run = instance->run;
    const struct instance_plan *plan = instance->plan;
    struct text *line = &run->machine.scratch;
    if (status != FMI_OK && ++run->cell[plan->warnings] <= MOST_WARNINGS) {
        diag_warning(run->machine.diag, plan->origin, "at time %s, the FMU '%s' says: %s%s",
                     number_rounded(run_time(run), TIME_DIGITS).text, plan->path, text,
                     run->cell[plan->warnings] == MOST_WARNINGS
                         ? " (for its further warnings, give it log=\"true\")"
                         : "");
    } else if (run->printer && plan->logs) {
        text_clear(line);
        text_add_format(line, "%s: %s", plan->path, text);
        run->printer(run->printer_context, run_time(run), text_string(line));
    }
}

/* Passes on the log of a call, and fails the run if that has failed. */
static void judge(struct instance *instance, enum fmi_status status, const char *verb,
                  const char *noun, const char *variable)
{
    bool has_failed = status != FMI_OK && status != FMI_WARNING;
    struct text complaints = {.arena = instance->arena}, *log = &instance->log;
    instance->is_stepping &= !has_failed;
    instance->binary->is_spent |= has_failed;
    if (status == FMI_FATAL)
        instance->component = NULL;
    for (size_t at = 0; at < log->length; at += strlen(log->bytes + at) + 1) {
        enum fmi_status gravity = (enum fmi_status)(log->bytes[at] - '0');
        if (has_failed && gravity > FMI_WARNING)
            text_add_format(&complaints, "%s%s", complaints.length ? "; " : ": ",
                            log->bytes + at + 1);
        else
            tell(instance, gravity, log->bytes + at + 1);
    }
    text_clear(log);
    if (!has_failed)
        return;
    machine_fail(&instance->run->machine, instance->plan->origin,
                 "the FMU '%s' has failed in fmi%d%s%s%s%s", instance->plan->path,
                 instance->version, verb, noun,
                 variable ? arena_format(instance->arena, " of '%s'", variable) : "",
                 complaints.length       ? text_string(&complaints)
                 : status == FMI_DISCARD ? "; try a smaller 'step'"
                 : instance->plan->logs  ? ""
                                         : "; to hear more from it, give it log=\"true\"");
}

static void judge_call(struct instance *instance, enum fmu_call call, enum fmi_status status)
{
    if (status != FMI_OK || instance->log.length)
        judge(instance, status, fmu_call_name(instance->version, call), "", NULL);
}

/* ---- Its life ------------------------------------------------------------------------------- */

#define FUNCTION(instance, call, type) ((type *)(instance)->binary->calls[call])

static const char *file_uri(struct arena *arena, const char *path)
{
    struct text uri = {.arena = arena};
    text_add(&uri, "file://");
    for (; *path; path++)
        if (is_digit(*path) || (to_lower(*path) >= 'a' && to_lower(*path) <= 'z') ||
            strchr("/-._~", *path))
            text_add_char(&uri, *path);
        else
            text_add_format(&uri, "%%%02X", (unsigned char)*path);
    return text_string(&uri);
}

static void *instantiate(struct instance *instance)
{
    const struct instance_plan *plan = instance->plan;
    const char *resources =
        arena_format(instance->arena, "%s/resources%s", instance->binary->folder,
                     instance->version == 3 ? "/" : "");
    if (instance->version == 3)
        return FUNCTION(instance, CALL_INSTANTIATE, fmi3_instantiate_co_simulation)(
            plan->path, plan->token, resources, false, plan->logs, false, false, NULL, 0, instance,
            hear, NULL);
    instance->callbacks = (struct fmi2_callbacks){hear_format, calloc, free, NULL, instance};
    return FUNCTION(instance, CALL_INSTANTIATE, fmi2_instantiate)(
        plan->path, FMI2_CO_SIMULATION, plan->token, file_uri(instance->arena, resources),
        &instance->callbacks, false, plan->logs);
}

/* Some FMUs keep even their errors to themselves unless they are asked. */
static void ask_for_trouble(struct instance *instance)
{
    const string_vec *categories = &instance->plan->categories;
    if (instance->plan->logs || !categories->count || !instance->binary->calls[CALL_SET_LOGGING])
        return;
    judge_call(instance, CALL_SET_LOGGING,
               instance->version == 2
                   ? FUNCTION(instance, CALL_SET_LOGGING, fmi2_set_debug_logging)(
                         instance->component, true, categories->count, categories->items)
                   : FUNCTION(instance, CALL_SET_LOGGING, fmi3_set_debug_logging)(
                         instance->component, true, categories->count, categories->items));
}

static void release(void *object)
{
    struct instance *instance = object;
    instance->is_deaf = true;
    if (instance->component && instance->is_stepping)
        FUNCTION(instance, CALL_TERMINATE, fmi_change_mode)(instance->component);
    if (instance->component)
        FUNCTION(instance, CALL_FREE, fmi_free_instance)(instance->component);
}

struct instance *instance_new(struct run *run, const struct instance_plan *plan)
{
    struct arena *arena = arena_child(run->machine.arena);
    struct instance *instance = arena_make(arena, struct instance);
    *instance = (struct instance){arena, run, plan, plan->package->version, .log.arena = arena};
    instance->values = arena_alloc(arena, plan->longest, FMU_LARGEST_VALUE);
    instance->binary = arena_defer(arena, binary_give_back, binary_take(plan->package));
    if (instance->binary->fault)
        machine_fail(&run->machine, plan->origin, "the FMU '%s' cannot be loaded: %s", plan->path,
                     instance->binary->fault);
    arena_defer(arena, release, instance);
    instance->component = instantiate(instance);
    judge_call(instance, CALL_INSTANTIATE, instance->component ? FMI_OK : FMI_ERROR);
    ask_for_trouble(instance);
    return instance;
}

void instance_begin_initialising(struct instance *instance, double time)
{
    void *component = instance->component;
    if (instance->version == 2)
        judge_call(instance, CALL_SET_UP,
                   FUNCTION(instance, CALL_SET_UP, fmi2_setup_experiment)(component, false, 0, time,
                                                                          false, 0));
    judge_call(instance, CALL_ENTER_INITIALISATION,
               instance->version == 2
                   ? FUNCTION(instance, CALL_ENTER_INITIALISATION, fmi_change_mode)(component)
                   : FUNCTION(instance, CALL_ENTER_INITIALISATION,
                              fmi3_enter_initialization_mode)(component, false, 0, time, false, 0));
}

static void change_mode(struct instance *instance, enum fmu_call call)
{
    judge_call(instance, call, FUNCTION(instance, call, fmi_change_mode)(instance->component));
}

void instance_end_initialising(struct instance *instance)
{
    instance->is_stepping = true;
    change_mode(instance, CALL_EXIT_INITIALISATION);
}

/* FMI 2 asks for the end by discarding the step. */
static enum fmi_status step_2(const struct instance *instance, double time, double size, bool *ends)
{
    fmi2_get_status *ask = FUNCTION(instance, CALL_ASK, fmi2_get_status);
    enum fmi_status status =
        FUNCTION(instance, CALL_STEP, fmi2_do_step)(instance->component, time, size, true);
    int answer = false;
    *ends = status == FMI_DISCARD && ask &&
            ask(instance->component, FMI2_TERMINATED, &answer) == FMI_OK && answer;
    return status;
}

static enum fmi_status step_3(const struct instance *instance, double time, double size, bool *ends)
{
    bool has_event, is_early;
    double reached;
    return FUNCTION(instance, CALL_STEP, fmi3_do_step)(instance->component, time, size, true,
                                                       &has_event, ends, &is_early, &reached);
}

bool instance_step(struct instance *instance, double time, double size)
{
    bool ends = false;
    enum fmi_status status =
        (instance->version == 2 ? step_2 : step_3)(instance, time, size, &ends);
    judge_call(instance, CALL_STEP, ends && status == FMI_DISCARD ? FMI_OK : status);
    return !ends;
}

void instance_end(struct instance *instance)
{
    if (instance->is_stepping) {
        instance->is_stepping = false;
        change_mode(instance, CALL_TERMINATE);
    }
    arena_free(instance->arena);
}

/* ---- Values --------------------------------------------------------------------------------- */

/* Getting and setting differ only in a `const`. */
static void transfer(struct instance *instance, const struct fmu_variable *variable,
                     const char *verb, fmu_function *const *functions)
{
    fmu_function *function = functions[variable->type - fmu_types];
    if (!function)
        machine_fail(&instance->run->machine, instance->plan->origin,
                     "the FMU '%s' has no function fmi%d%s%s for '%s'", instance->plan->path,
                     instance->version, verb, variable->type->name, variable->name);
    enum fmi_status status =
        instance->version == 2
            ? ((fmi2_get *)function)(instance->component, &variable->reference, 1, instance->values)
            : ((fmi3_get *)function)(instance->component, &variable->reference, 1, instance->values,
                                     variable->length);
    if (status != FMI_OK || instance->log.length)
        judge(instance, status, verb, variable->type->name, variable->name);
}

void instance_set(struct instance *instance, const struct fmu_variable *variable,
                  const double *values)
{
    struct machine *machine = &instance->run->machine;
    const struct fmu_type *type = variable->type;
    for (uint32_t i = 0; i < variable->length; i++) {
        if (type->ours == TYPE_STRING)
            ((const char **)instance->values)[i] = machine_string(machine, values[i]);
        else if (fmu_type_holds(type, values[i]))
            fmu_type_store(type, instance->values, i, values[i]);
        else
            machine_fail(machine, instance->plan->origin,
                         "the FMU '%s' cannot take %s for '%s', which is of the type %s",
                         instance->plan->path, number_exact(values[i]).text, variable->name,
                         type->name);
    }
    transfer(instance, variable, "Set", instance->binary->set);
}

static double intern(const struct instance *instance, const struct fmu_variable *variable,
                     const char *text)
{
    struct machine *machine = &instance->run->machine;
    if (text && !is_plain_text(text))
        machine_fail(machine, instance->plan->origin,
                     "what the FMU '%s' gives for '%s' is not plain UTF-8 text",
                     instance->plan->path, variable->name);
    return machine_intern(machine, text ? text : "");
}

void instance_get(struct instance *instance, const struct fmu_variable *variable, double *values)
{
    memset(instance->values, 0, variable->length * variable->type->size);
    transfer(instance, variable, "Get", instance->binary->get);
    for (uint32_t i = 0; i < variable->length; i++)
        values[i] = variable->type->ours == TYPE_STRING
                        ? intern(instance, variable, ((const char **)instance->values)[i])
                        : fmu_type_load(variable->type, instance->values, i);
}

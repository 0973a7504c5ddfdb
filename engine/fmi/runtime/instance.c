/* The life of an instance, and its log. */
#include "fmi/runtime/instance.h"

#include "base/number.h"

enum { LONGEST_MESSAGE = 2048 };

/* In steps: what only rounding keeps from a communication point belongs to it. */
static const double slack_in_steps = 1e-9;
/* How far a master's clock may stray from ours, as a share of the time or the step. */
static const double clock_tolerance = 1e-6;

/* ---- The log -------------------------------------------------------------------------------- */

static void log_error(const struct log *log, const char *message)
{
    log->write(log, FMI_ERROR, "logStatusError", message);
}

bool instance_refuse(const struct instance *instance, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    int length = snprintf(message, sizeof message, "%s: ", instance->call);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    log_error(&instance->log, message);
    return false;
}

static void log_diagnostic(const struct log *log, const rube_diagnostic *report)
{
    char message[LONGEST_MESSAGE];
    if (report->file && report->line)
        snprintf(message, sizeof message, "%s:%u: %s", report->file, report->line, report->message);
    else
        snprintf(message, sizeof message, "%s", report->message);
    if (report->severity == RUBE_WARNING)
        log->write(log, FMI_WARNING, "logStatusWarning", message);
    else
        log_error(log, message);
}

bool instance_report(struct instance *instance, bool is_done)
{
    size_t count = rube_diagnostics_count(instance->diag);
    for (size_t i = 0; i < count; i++)
        log_diagnostic(&instance->log, rube_diagnostics_get(instance->diag, i));
    if (count)
        diag_clear(instance->diag);
    return is_done;
}

static void log_print(void *context, double time, const char *line)
{
    const struct instance *instance = context;
    if (!instance->log.shows_prints)
        return;
    struct arena *arena = arena_child(instance->state.simulation->run->machine.arena);
    instance->log.write(&instance->log, FMI_OK, "print",
                        arena_format(arena, "[%s] %s", number_exact(time).text, line));
    arena_free(arena);
}

bool instance_set_logging(struct instance *instance, bool is_on, size_t count,
                          const char *const *categories)
{
    bool names_prints = count == 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = categories && categories[i] ? categories[i] : "";
        names_prints |= same(name, "print");
        if (!same(name, "print") && !same(name, "logStatusWarning") &&
            !same(name, "logStatusError"))
            return instance_refuse(instance, "there is no category '%s'", name);
    }
    if (names_prints)
        instance->log.shows_prints = is_on;
    return true;
}

/* ---- Coming and going ----------------------------------------------------------------------- */

struct loading {
    struct instance *instance;
    struct arena *arena;
    const char *token, *resources;
    struct instance *lasting; /* its copy in the arena, once it is whole */
};

static bool read_manifest(const struct loading *job)
{
    struct instance *instance = job->instance;
    const char *path = arena_format(job->arena, "%s/" MANIFEST_FILE, job->resources);
    struct arena *scratch = arena_child(job->arena);
    struct bytes bytes;
    bool is_read =
        file_read(scratch, path, (struct origin){0}, &bytes, instance->diag) &&
        ((same(manifest_token(scratch, bytes.data), job->token) &&
          manifest_read(job->arena, bytes.data, &instance->fmu.manifest)) ||
         diag_call_error(instance->diag, (struct origin){0},
                         "'%s' is not the model that '%s' stands for", path, job->token));
    arena_free(scratch);
    return is_read;
}

static void load(void *context)
{
    struct loading *job = context;
    struct instance *instance = job->instance;
    struct fmu *fmu = &instance->fmu;
    struct arena *arena = job->arena;
    if (!read_manifest(job))
        return;
    struct build_options options = manifest_options(&fmu->manifest);
    struct build *build =
        build_program(arena, arena, &fmu->manifest.graph, &options, instance->diag);
    if (!build)
        return;
    instance->usual = build->program;
    fmu->variables = variables_of(build);
    fmu->warmup = build->program->warmup;
    fmu->strings.arena = arena;
    vec_each (const char *const, string, &build->program->code.strings.list)
        names_add(&fmu->strings, *string);
    instance->slots = arena_array(arena, fmu->variables.reference_count, struct slot);
    instance->referents = arena_array(arena, fmu->variables.reference_count, uint32_t);
    vec_each (const struct variable, variable, &fmu->variables.list)
        for (uint32_t i = 0; i < variable_width(variable); i++)
            instance->referents[variable->reference + i] =
                (uint32_t)(variable - fmu->variables.list.items);
    instance->log.name = arena_strdup(arena, instance->log.name);
    job->lasting = arena_copy(arena, instance, 1, sizeof *instance);
}

struct instance *instance_new(struct log log, const char *token, const char *resources)
{
    if (!token || !resources) {
        log_error(&log, "the FMU needs its token, and the location of its resources");
        return NULL;
    }
    struct instance draft = {arena_new(), rube_diagnostics_new(), .log = log};
    struct loading job = {&draft, draft.arena, token, resources, NULL};
    if (draft.diag && diag_protect(draft.diag, draft.arena, load, &job)) {
        diag_clear(draft.diag); /* whoever converted the model has seen its warnings */
        instance_reset(job.lasting);
        return job.lasting;
    }
    if (draft.diag)
        instance_report(&draft, false);
    instance_free(&draft);
    return NULL;
}

void instance_free(struct instance *instance)
{
    if (!instance)
        return;
    instance_drop_simulation(instance);
    rube_diagnostics_free(instance->diag);
    arena_free(instance->arena);
}

void instance_drop_simulation(struct instance *instance)
{
    simulation_let_go(instance->state.simulation);
    instance->state.simulation = NULL;
}

bool instance_reset(struct instance *instance)
{
    double start = instance->usual->start;
    instance_drop_simulation(instance);
    instance->state = (struct state){PHASE_INSTANTIATED, {start, INFINITY, NAN}, .time = start};
    vec_each (const struct variable, variable, &instance->fmu.variables.list)
        for (uint32_t i = 0; variable->start && i < variable_width(variable); i++)
            instance->slots[variable->reference + i] = (struct slot){.value = variable->start[i]};
    return true;
}

/* ---- Phases --------------------------------------------------------------------------------- */

static const char *phase_in_words(enum phase phase)
{
    return phase == PHASE_INSTANTIATED   ? "before initialisation"
           : phase == PHASE_INITIALISING ? "during initialisation"
           : phase == PHASE_STEPPING     ? "after initialisation"
           : phase == PHASE_TERMINATED   ? "after termination"
                                         : "after the run has failed";
}

bool instance_allows(struct instance *instance, const char *call, unsigned phases)
{
    if (!instance)
        return false;
    instance->call = call;
    return (instance->state.phase & phases) ||
           instance_refuse(instance, "this cannot be called %s",
                           phase_in_words(instance->state.phase));
}

enum fmi_status instance_lacks(struct instance *instance, const char *call)
{
    return status_of(instance_allows(instance, call, ANY_PHASE) &&
                     instance_refuse(instance, "this FMU does not offer it"));
}

bool instance_set_span(struct instance *instance, struct span span)
{
    if (!isfinite(span.start) || !(span.stop >= span.start))
        return instance_refuse(instance, "a run cannot go from %s to %s",
                               number_exact(span.start).text, number_exact(span.stop).text);
    if (span.tolerance < 0 || isinf(span.tolerance))
        return instance_refuse(instance, "the tolerance must be 0 or more, and finite");
    instance_drop_simulation(instance);
    instance->state.span = span;
    instance->state.time = span.start;
    return true;
}

/* Reports what the run has had to say. One that has failed cannot go on. */
static bool follow_run(struct instance *instance, bool is_sound)
{
    if (!is_sound)
        instance->state.phase = PHASE_FAILED;
    return instance_report(instance, is_sound);
}

static bool launch(struct instance *instance, rube_printer *printer)
{
    struct state *state = &instance->state;
    instance_drop_simulation(instance);
    state->simulation =
        simulation_new(&instance->fmu, state->span, instance->slots, instance->diag);
    if (!state->simulation)
        return false;
    state->simulation->run->printer = printer;
    state->simulation->run->printer_context = instance;
    state->has_changes = false;
    for (uint32_t i = 0; i < instance->fmu.variables.reference_count; i++)
        instance->slots[i].sent = 0;
    return simulation_feed(state->simulation, &instance->fmu, instance->slots, instance->diag);
}

bool instance_start(struct instance *instance)
{
    instance->state.phase = PHASE_STEPPING;
    return follow_run(instance, launch(instance, log_print));
}

bool instance_settle(struct instance *instance)
{
    struct state *state = &instance->state;
    if (state->phase & BEFORE_THE_RUN) {
        if (state->simulation || launch(instance, NULL))
            return true;
        instance_drop_simulation(instance);
        return instance_report(instance, false);
    }
    if (!state->simulation)
        return instance_refuse(instance, "the run has never started");
    if (state->phase != PHASE_STEPPING || !state->has_changes)
        return true;
    state->has_changes = false;
    return follow_run(instance, simulation_feed(state->simulation, &instance->fmu, instance->slots,
                                                instance->diag));
}

bool instance_step(struct instance *instance, double time, double step)
{
    struct state *state = &instance->state;
    if (!(step >= 0) || !isfinite(time + step))
        return instance_refuse(instance, "cannot take a step of %s from %s",
                               number_exact(step).text, number_exact(time).text);
    if (fabs(time - state->time) > clock_tolerance * fmax(step, fabs(time)))
        return instance_refuse(instance, "the step begins at %s, but the FMU is at %s",
                               number_exact(time).text, number_exact(state->time).text);
    double target = time + step, slack = slack_in_steps * step;
    if (!instance_settle(instance) ||
        !follow_run(instance, simulation_advance(state->simulation, target, slack, instance->diag)))
        return false;
    const struct run *run = state->simulation->run;
    state->has_ended =
        run->stage == RUN_ENDED && run_time(run) < fmax(state->span.stop, target - slack);
    state->time = state->has_ended ? run_time(run) : target;
    return true;
}

bool instance_terminate(struct instance *instance)
{
    if (!instance_settle(instance))
        return false;
    instance->state.phase = PHASE_TERMINATED;
    return follow_run(instance, simulation_finish(instance->state.simulation, instance->diag));
}

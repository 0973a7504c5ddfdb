#include "fmi/runtime/simulation.h"

#include "base/number.h"
#include "base/store.h"

/* ---- Building ------------------------------------------------------------------------------- */

struct birth {
    struct simulation *simulation;
    const struct fmu *fmu;
    struct span span;
    const struct slot *slots;
    rube_diagnostics *diag;
    const struct program *program;
    struct arena *run_arena;
};

static void add_literal(struct text *text, const struct fmu *fmu, enum type type, double value)
{
    if (type == TYPE_STRING)
        text_add(text, quoted_literal(text->arena, fmu->strings.list.items[(size_t)value]));
    else if (type == TYPE_BOOLEAN)
        text_add(text, value != 0 ? "true" : "false");
    else
        text_add_number(text, value);
}

/* The expression of a parameter's value, or NULL if the master has set none of its items. */
static const char *given_value(struct arena *arena, const struct birth *birth,
                               const struct variable *variable)
{
    const struct slot *slots = birth->slots + variable->reference;
    struct text text = {.arena = arena};
    bool is_given = false;
    for (uint32_t i = 0; i < variable_width(variable); i++) {
        is_given |= slots[i].is_given;
        text_add(&text, i ? ", " : variable->length ? "[" : "");
        add_literal(&text, birth->fmu, variable->type, slots[i].value);
    }
    text_add(&text, variable->length ? "]" : "");
    return is_given ? text_string(&text) : NULL;
}

/* Of two settings the later counts, and of two attributes the first. */
static struct manifest amended_manifest(struct arena *arena, const struct birth *birth)
{
    const struct manifest *original = &birth->fmu->manifest;
    struct manifest manifest = *original;
    memset(&manifest.settings, 0, sizeof manifest.settings);
    vec_each (const struct setting, setting, &original->settings)
        vec_push(arena, &manifest.settings, *setting);
    vec_each (const struct variable, variable, &birth->fmu->variables.list) {
        const char *value = is_parameter(variable) ? given_value(arena, birth, variable) : NULL;
        if (value)
            vec_push(arena, &manifest.settings, (struct setting){variable->id, value});
    }

    struct item *simulation = &manifest.graph.simulation;
    struct source start = {arena_strdup(arena, number_exact(birth->span.start).text),
                           simulation->origin};
    *simulation = (struct item){.origin = simulation->origin};
    vec_push(arena, &simulation->attributes, (struct attribute){"start", .source = start});
    vec_each (const struct attribute, attribute, &original->graph.simulation.attributes)
        vec_push(arena, &simulation->attributes, *attribute);

    manifest.until = birth->span.stop;
    manifest.warmup = birth->span.stop > birth->fmu->warmup ? manifest.warmup : -INFINITY;
    manifest.rtol = isnan(birth->span.tolerance) ? manifest.rtol : birth->span.tolerance;
    return manifest;
}

static void tune(struct run *run, const void *channel, double value)
{
    run_set(run, *(const uint32_t *)channel, value);
}

static struct handle make_handle(struct build *build, const struct variable *variable)
{
    struct handle handle = {NO_FORMULA, NO_INDEX};
    struct symbol symbol;
    if (!variable->id)
        return handle;
    if (!variable_symbol(build, variable->id, &symbol) || symbol.operand.type != variable->type ||
        symbol.operand.length != variable->length) {
        build_error(build, origin_of_file(build->program->origin.file),
                    "these parameters would remove '%s' or change its size, which an FMU cannot; "
                    "convert the model again, with --set",
                    variable->name);
        return handle;
    }
    struct unit *unit = build_unit(build, build->blocks, build->blocks, "watch", NULL);
    handle.value = build_formula(unit, emit_read(unit, symbol));
    if (variable->role == ROLE_TUNABLE && symbol.kind == SYMBOL_CHANNEL)
        handle.setter =
            build_handler(build, build->blocks, tune,
                          arena_copy(build->arena, &symbol.number, 1, sizeof(uint32_t)));
    return handle;
}

static uint32_t entrance_of(const struct program *program, const struct variable *input)
{
    vec_each (const struct entrance, entrance, &program->entrances)
        if (same(entrance->name, input->id))
            return entrance->handler;
    return NO_INDEX;
}

static void make_program(struct birth *birth)
{
    struct simulation *simulation = birth->simulation;
    const struct variable *variables = birth->fmu->variables.list.items;
    size_t count = birth->fmu->variables.list.count;
    struct arena *arena = simulation->arena, *scratch = arena_child(arena);
    struct manifest manifest = amended_manifest(scratch, birth);
    struct build_options options = manifest_options(&manifest);
    struct build *build = build_program(arena, scratch, &manifest.graph, &options, birth->diag);
    if (!build)
        return;
    simulation->handles = arena_array(arena, count, struct handle);
    for (size_t i = 0; i < count && !build_has_failed(build); i++)
        simulation->handles[i] = make_handle(build, &variables[i]);
    birth->program = build_link(build);
    for (size_t i = 0; birth->program && i < count; i++)
        if (variables[i].role == ROLE_INPUT)
            simulation->handles[i].setter = entrance_of(birth->program, &variables[i]);
    arena_free(scratch);
    simulation->store = arena_defer(arena, store_free, store_new());
}

static void make_run(void *context)
{
    const struct birth *birth = context;
    uint64_t seed = birth->program->seed;
    vec_each (const struct variable, variable, &birth->fmu->variables.list)
        if (variable->role == ROLE_SEED && birth->slots[variable->reference].is_given)
            seed = (uint64_t)birth->slots[variable->reference].value;
    birth->simulation->run = arena_make(birth->run_arena, struct run);
    run_init(birth->simulation->run, birth->run_arena, birth->program, seed, 0);
    birth->simulation->run->wants_report = false;
}

static void make_simulation(void *context)
{
    struct birth *birth = context;
    struct arena *arena = birth->simulation->arena;
    birth->simulation = arena_copy(arena, birth->simulation, 1, sizeof *birth->simulation);
    make_program(birth);
    if (!birth->program)
        return;
    birth->run_arena = arena_new_in(birth->simulation->store);
    if (!birth->run_arena || !arena_protect(birth->run_arena, make_run, birth))
        arena_exhausted(arena);
}

struct simulation *simulation_new(const struct fmu *fmu, struct span span, const struct slot *slots,
                                  rube_diagnostics *diag)
{
    struct simulation blank = {arena_new(), .users = 1};
    struct birth birth = {&blank, fmu, span, slots, .diag = diag};
    if (!diag_protect(diag, blank.arena, make_simulation, &birth)) {
        arena_free(blank.arena);
        return NULL;
    }
    diag_clear(diag); /* whoever converted the model has seen its warnings */
    return birth.simulation;
}

struct simulation *simulation_hold(struct simulation *simulation)
{
    if (simulation)
        simulation->users++;
    return simulation;
}

void simulation_let_go(struct simulation *simulation)
{
    if (simulation && --simulation->users == 0)
        arena_free(simulation->arena);
}

/* ---- Running -------------------------------------------------------------------------------- */

struct feeding {
    const struct simulation *simulation;
    const struct fmu *fmu;
    struct slot *slots;
};

static void schedule_setter(const struct feeding *job, const struct variable *variable)
{
    struct run *run = job->simulation->run;
    struct slot *slot = &job->slots[variable->reference];
    double value = slot->sent = slot->value;
    if (variable->type == TYPE_STRING)
        value = machine_intern(&run->machine, job->fmu->strings.list.items[(size_t)value]);
    run_schedule(run, run_time(run), PRIORITY_NORMAL,
                 job->simulation->handles[variable - job->fmu->variables.list.items].setter, value);
}

/* An input is a held signal, and only a change becomes a message. But a block that waits for a
 * message on each input would then stall, so those that meet in one are sent together. */
static void feed(void *context)
{
    const struct feeding *job = context;
    const struct variables *variables = &job->fmu->variables;
    struct slot *slots = job->slots;
    vec_each (const struct variable, variable, &variables->list)
        if (variable->role == ROLE_INPUT &&
            slots[variable->reference].value != slots[variable->reference].sent)
            slots[variables->list.items[variable->leader].reference].is_due = true;
    vec_each (const struct variable, variable, &variables->list)
        if (slots[variables->list.items[variable->leader].reference].is_due)
            schedule_setter(job, variable);
    vec_each (const struct variable, variable, &variables->list)
        slots[variable->reference].is_due = false;
    run_advance(job->simulation->run, run_time(job->simulation->run));
}

bool simulation_feed(struct simulation *simulation, const struct fmu *fmu, struct slot *slots,
                     rube_diagnostics *diag)
{
    struct feeding job = {simulation, fmu, slots};
    return simulation->run->stage == RUN_ENDED ||
           machine_protect(&simulation->run->machine, diag, feed, &job);
}

struct leg {
    struct run *run;
    double time, slack;
};

static void advance(void *context)
{
    const struct leg *leg = context;
    struct run *run = leg->run;
    double end = run->program->end, latest = leg->time + leg->slack;
    run_advance(run, end <= latest ? end : fmax(leg->time, run_time(run)));
    while (run->stage == RUN_GOING && run->events.count &&
           event_list_first_time(&run->events) <= latest)
        run_advance(run, event_list_first_time(&run->events));
}

bool simulation_advance(struct simulation *simulation, double time, double slack,
                        rube_diagnostics *diag)
{
    struct leg leg = {simulation->run, time, slack};
    return leg.run->stage == RUN_ENDED || machine_protect(&leg.run->machine, diag, advance, &leg);
}

bool simulation_finish(struct simulation *simulation, rube_diagnostics *diag)
{
    run_stop(simulation->run);
    return simulation_advance(simulation, run_time(simulation->run), 0, diag);
}

struct reading {
    struct run *run;
    struct formula formula;
};

static void compute(void *context)
{
    const struct reading *reading = context;
    run_value(reading->run, reading->formula);
}

const double *simulation_read(struct simulation *simulation, size_t index, rube_diagnostics *diag)
{
    struct reading reading = {simulation->run, simulation->handles[index].value};
    bool is_done = reading.formula.entry == NO_INDEX ||
                   machine_protect(&reading.run->machine, diag, compute, &reading);
    return is_done ? &reading.run->cell[reading.formula.cell] : NULL;
}

/* The order of building, and the settings of the run. */
#include "kernel/build/builder.h"

#include "base/number.h"
#include "kernel/run.h"
#include "kernel/statistics.h"

#include <stdlib.h>

void build_error(struct build *build, struct origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_report(build->diag, RUBE_MODEL_ERROR, origin, format, arguments);
    va_end(arguments);
}

void build_lack(struct build *build, struct origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_report(build->diag, build->options->is_open ? RUBE_WARNING : RUBE_MODEL_ERROR, origin,
                format, arguments);
    va_end(arguments);
}

bool build_has_failed(const struct build *build)
{
    return diag_errors(build->diag) > build->builder->errors_before;
}

/* ---- The simulation element ----------------------------------------------------------------- */

double simulation_number(struct build *build, const char *name, enum range range, double fallback)
{
    struct block simulation = {.item = &build->graph->simulation, .id = "", .outer = build->blocks};
    return build_number(build, &simulation, name, range, fallback);
}

static void define_start_time(struct build *build, struct definition *definition)
{
    definition->symbol.operand =
        operand_constant(TYPE_NUMBER, simulation_number(build, "start", RANGE_FINITE, 0));
}

double build_start_time(struct build *build)
{
    return use_definition(build, build->builder->start_time).operand.value;
}

static void set_warmup(struct build *build)
{
    struct program *program = build->program;
    bool is_own = isnan(build->options->warmup);
    program->warmup = is_own ? simulation_number(build, "warmup", RANGE_FINITE, -INFINITY)
                             : build->options->warmup;
    if (program->warmup > program->start && program->warmup >= program->end)
        (is_own ? diag_error : diag_call_error)(
            build->diag,
            is_own ? item_source(&build->graph->simulation, "warmup").origin : (struct origin){0},
            "a warm-up until %s leaves nothing of a run that ends at %s",
            number_exact(program->warmup).text, number_exact(program->end).text);
}

static void set_times(struct build *build)
{
    struct program *program = build->program;
    const struct item *simulation = &build->graph->simulation;
    const char *seed = item_text(simulation, "seed");
    double until = build->options->until;
    program->seed = seed ? strtoull(seed, NULL, 10) : 1;
    program->start = build_start_time(build);
    program->step = simulation_number(build, "step", RANGE_POSITIVE, INFINITY);
    const char *end = item_text(simulation, "end") ? "end" : "limit";
    program->end = simulation_number(build, end, RANGE_FINITE, INFINITY);
    program->may_end_sooner = isnan(until) && !item_text(simulation, "end");
    if (until < program->start)
        diag_call_error(build->diag, (struct origin){0},
                        "cannot run until %s: the run starts at %s", number_exact(until).text,
                        number_exact(program->start).text);
    else if (!isnan(until))
        program->end = until;
    else if (program->end < program->start)
        build_error(build, item_source(simulation, end).origin,
                    "the end, %s, comes before the start, %s", number_exact(program->end).text,
                    number_exact(program->start).text);
    set_warmup(build);
    program->ticker = build_handler(build, build->blocks, run_tick, NULL);
}

void build_require_ticks(struct build *build, struct origin origin, const char *consequence)
{
    if (!item_text(&build->graph->simulation, "step"))
        diag_warning(build->diag, origin,
                     "%s, since there are no ticks; give <simulation> a 'step'", consequence);
}

uint32_t build_attachment(struct build *build, const char *name)
{
    uint32_t slot = names_add(&build->builder->attachments, name);
    build->program->attachment_count = (uint32_t)build->builder->attachments.list.count;
    return slot;
}

void *build_common(struct build *build, const char *name, size_t size)
{
    struct builder *builder = build->builder;
    uint32_t number = names_add(&builder->common_names, name);
    if (number == builder->commons.count)
        vec_push(build->scratch, &builder->commons, arena_alloc(build->arena, 1, size));
    return builder->commons.items[number];
}

void build_note_stop(struct build *build)
{
    build->builder->can_stop = true;
}

void build_note_endless(struct build *build, const struct block *block)
{
    if (!build->builder->endless)
        build->builder->endless = block;
}

bool build_has_no_end(const struct build *build)
{
    return !isfinite(build->program->end) && !build->builder->can_stop;
}

static void require_an_end(struct build *build)
{
    static const char advice[] = "give <simulation> an 'end', pass --until, or call stop()";
    const struct block *endless = build->builder->endless;
    if (!build_has_no_end(build) || build_has_failed(build))
        return;
    if (isfinite(build->program->step))
        build_lack(build, build->graph->simulation.origin, "the ticks would never end; %s", advice);
    else if (endless)
        build_lack(build, block_origin(endless), "'%s' would go on for ever; %s",
                   build->program->owners.items[endless->owner].path, advice);
}

/* ---- Settings ------------------------------------------------------------------------------- */

/* A path that leaves out a subscript means every copy. */
static bool addresses(const char *path, const char *id)
{
    while (*id) {
        if (*id == '[' && *path != '[' && strchr(id, ']'))
            id = strchr(id, ']') + 1;
        else if (*path++ != *id++)
            return false;
    }
    return !*path;
}

static const char *find_setting(struct build *build, const char *name, const char *other_name)
{
    const char *latest = NULL;
    for (size_t i = 0; i < build->options->setting_count; i++) {
        const struct setting *setting = &build->options->settings[i];
        if (addresses(setting->path, name) || addresses(setting->path, other_name)) {
            build->builder->settings_used[i] = true;
            latest = setting->value;
        }
    }
    return latest;
}

const char *build_setting(struct build *build, const struct block *block)
{
    return find_setting(build, block->id, block->path);
}

const char *build_named_setting(struct build *build, struct block *block, const char *name)
{
    const char *latest = NULL;
    block->settable = name;
    for (size_t i = 0; i < build->options->setting_count; i++) {
        const struct setting *setting = &build->options->settings[i];
        bool *is_used = &build->builder->settings_used[i];
        if (same(setting->path, name) || (!*is_used && same_ignoring_case(setting->path, name))) {
            *is_used = true;
            latest = setting->value;
        }
    }
    return latest;
}

const char *build_option(struct build *build, const char *name)
{
    return find_setting(build, name, name);
}

void build_lift_end(struct build *build)
{
    if (isnan(build->options->until))
        build->program->end = INFINITY;
}

static void check_settings(struct build *build)
{
    for (size_t i = 0; i < build->options->setting_count; i++) {
        const char *path = build->options->settings[i].path;
        if (!is_plain_text(build->options->settings[i].value))
            diag_call_error(build->diag, (struct origin){0},
                            "the value for '%s' is not plain UTF-8 text", path);
        const char *colon = strchr(path, ':');
        if (!build->builder->settings_used[i] && colon && !build_has_failed(build))
            diag_warning(build->diag, (struct origin){0},
                         "nothing in the model heeds the %.*s option '%s'", (int)(colon - path),
                         path, colon + 1);
        else if (!build->builder->settings_used[i] && !colon)
            diag_call_error(build->diag, (struct origin){0}, "the model has no parameter '%s'%s",
                            path,
                            names_member(build, path) ? "; only a <param> can be set"
                                                      : build_suggest(build, build->blocks, path));
    }
}

/* ---- The steps ------------------------------------------------------------------------------ */

static struct build *begin(struct arena *arena, struct arena *scratch, const struct graph *graph,
                           const struct build_options *options, rube_diagnostics *diag)
{
    struct program *program = arena_make(arena, struct program);
    program->name = arena_strdup(arena, item_text(&graph->model, "name"));
    program->origin = graph->model.origin;
    code_init(&program->code, arena);

    struct builder *builder = arena_make(scratch, struct builder);
    builder->ids.arena = arena;
    builder->attachments.arena = builder->key.arena = builder->measured.arena = scratch;
    builder->common_names.arena = scratch;
    builder->errors_before = diag_errors(diag);
    builder->settings_used = arena_array(scratch, options->setting_count, bool);

    struct build *build = arena_make(scratch, struct build);
    *build = (struct build){program, arena, scratch, diag, graph, options, .builder = builder};
    build->outline.name = program->name;
    build->outline.title = item_text(&graph->model, "title");
    return build;
}

static void prepare_definitions(struct build *build)
{
    join_connectors(build);
    prepare_ports(build);
    begin_dynamics(build);
    for (struct block *block = build->blocks; block < build->blocks + build->block_count; block++)
        if (block->kind->prepare)
            block->kind->prepare(build, block);
    build->builder->start_time = add_definition(build, build->blocks, define_start_time);
}

static void take_steps(struct build *build)
{
    vec_push(build->arena, &build->program->statistics,
             (struct statistic){"clock", measure_cell, CELL_TIME});
    make_blocks(build);
    if (!build->block_count)
        return;
    prepare_definitions(build);
    make_definitions(build);
    set_times(build);
    for (struct block *block = build->blocks; block < build->blocks + build->block_count; block++)
        if (block->kind->build)
            block->kind->build(build, block);
    for (struct block *block = build->blocks; block < build->blocks + build->block_count; block++)
        if (block->kind->check)
            block->kind->check(build, block);
    check_settings(build);
    show_connectors(build);
    add_watches(build);
    finish_dynamics(build);
    check_port_types(build);
    require_an_end(build);
}

static struct hint *make_hints(struct arena *arena, const struct graph *graph)
{
    size_t most_ports = graph->ports.count + MOST_FIXED_PORTS * graph->blocks.count;
    return arena_array(arena, most_ports, struct hint);
}

struct build *build_trial(struct arena *arena, const struct graph *graph,
                          const struct build_options *options, rube_diagnostics *diag)
{
    struct build *build = begin(arena, arena, graph, options, diag);
    build->builder->hints = make_hints(arena, graph);
    make_blocks(build);
    if (build_has_failed(build))
        return NULL;
    struct diag_mark mark = diag_mark(diag);
    prepare_definitions(build);
    diag_rewind(diag, mark); /* blocks will have missed their connectors */
    return build;
}

struct build *build_program(struct arena *arena, struct arena *scratch, const struct graph *graph,
                            const struct build_options *options, rube_diagnostics *diag)
{
    graph = unroll_arrays(scratch, graph, options, diag);
    if (!graph)
        return NULL;
    struct hint *hints = make_hints(scratch, graph);
    struct names *pinned = arena_make(scratch, struct names);
    pinned->arena = scratch;
    struct diag_mark mark = diag_mark(diag);
    for (size_t attempts = 0;; attempts++) {
        struct build *build = begin(arena_child(arena), arena_child(scratch), graph, options, diag);
        build->builder->hints = hints;
        build->builder->pinned = pinned;
        take_steps(build);
        bool gives_up = attempts > 2 * build->builder->ports.count + pinned->list.count;
        if (gives_up)
            build_error(build, graph->model.origin,
                        "the types of the ports depend on each other; give the outputs a 'type'");
        if (gives_up || !build->builder->must_repeat)
            return build_has_failed(build) ? NULL : build;
        diag_rewind(diag, mark);
        arena_free(build->arena);
        arena_free(build->scratch);
    }
}

const struct program *build_link(struct build *build)
{
    if (build_has_failed(build))
        return NULL;
    route_messages(build);
    for (size_t i = 0; i < build->options->steered_count; i++)
        build_admit(build, build->options->steered[i]);
    schedule_signals(build);
    if (build->options->is_inspected)
        prepare_inspection(build);
    survey_rates(build);
    code_fuse(&build->program->code, build->scratch);
    return build_has_failed(build) ? NULL : build->program;
}

/* Statistics, and the values that are watched in order to have some. */
#include "kernel/build/builder.h"

#include "kernel/sampling.h"
#include "kernel/statistics.h"

void build_statistic(struct build *build, const char *kind, const char *path, const char *measure,
                     measure_function *function, uint32_t subject)
{
    const char *name = arena_format(build->arena, "%s.%s.%s", kind, path, measure);
    vec_push(build->arena, &build->program->statistics,
             (struct statistic){name, function, subject});
}

static void add_tally_statistics(struct build *build, const char *kind, const char *path,
                                 uint32_t channel)
{
    build_tally(build, channel);
    build_statistic(build, kind, path, "mean", measure_mean, channel);
    build_statistic(build, kind, path, "min", measure_min, channel);
    build_statistic(build, kind, path, "max", measure_max, channel);
}

void build_channel_statistics(struct build *build, const char *kind, const char *path,
                              uint32_t channel)
{
    build_statistic(build, kind, path, "final", measure_cell, build_channel_cell(build, channel));
    add_tally_statistics(build, kind, path, channel);
}

/* ---- Values that are not channels ----------------------------------------------------------- */

/* An unnamed channel that follows a formula, for the sake of its tally. */
struct shadow {
    struct formula value;
    uint32_t channel;
};

static void follow_value(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct shadow *shadow = self;
    run_set(run, shadow->channel, run_value(run, shadow->value));
}

static void begin_shadow(struct run *run, const void *self, double unused)
{
    follow_value(run, self, unused);
    run_restart_tally(run, ((const struct shadow *)self)->channel);
}

static void follow_smoothly(struct run *run, const void *self, double until)
{
    const struct shadow *shadow = self;
    double *tally = run->cell + run->program->channels.items[shadow->channel].tally;
    struct extent extent = sample_extent(run, shadow->value, until,
                                         fmax(fabs(tally[TALLY_MIN]), fabs(tally[TALLY_MAX])));
    tally[TALLY_SINCE] = until;
    tally[TALLY_AREA] += extent.area;
    tally[TALLY_MIN] = fmin(tally[TALLY_MIN], extent.min);
    tally[TALLY_MAX] = fmax(tally[TALLY_MAX], extent.max);
}

/* Adds mean, min and max for a value, and final too unless it has that already. */
static void add_shadow(struct build *build, struct symbol symbol, const char *kind,
                       const char *path)
{
    struct program *program = build->program;
    const struct block *model = build->blocks;
    struct unit *unit = build_unit(build, model, model, "watch", NULL);
    struct operand value = emit_read(unit, symbol);
    struct shadow *shadow = arena_make(build->arena, struct shadow);
    shadow->channel = build_channel(build, NULL, value.type, 0);
    build_listen(unit, build_handler(build, model, follow_value, shadow));
    build_at(build, model, MOMENT_PREPARE, begin_shadow, shadow);
    build_at(build, model, MOMENT_FINISH, follow_value, shadow);
    build_at(build, model, MOMENT_FORGET, begin_shadow, shadow);
    if (unit->effects.smooth)
        build_at(build, model, MOMENT_ELAPSE, follow_smoothly, shadow);
    shadow->value = build_formula(unit, value);
    vec_push(build->arena, &program->formulas, shadow->value);
    if (symbol.kind != SYMBOL_VARIABLE)
        build_statistic(build, kind, path, "final", measure_formula,
                        (uint32_t)program->formulas.count - 1);
    add_tally_statistics(build, kind, path, shadow->channel);
}

static void measure(struct build *build, struct symbol symbol, const char *kind, const char *path)
{
    size_t measured_before = build->builder->measured.list.count;
    if (names_add(&build->builder->measured, path) < measured_before ||
        symbol.operand.type > TYPE_BOOLEAN || symbol.operand.length)
        return;
    if (symbol.kind == SYMBOL_CHANNEL && !symbol.operand.smooth)
        build_channel_statistics(build, kind, path, symbol.number);
    else
        add_shadow(build, symbol, kind, path);
}

void build_port_statistics(struct build *build, struct port *port)
{
    const char *path =
        arena_strdup(build->scratch, names_join(build, port->block->path, port->name));
    measure(build, build_symbol(build, (struct named){.port = port}), "port", path);
}

/* ---- Watching ------------------------------------------------------------------------------- */

/* Statistics leave the states out of a path, and so may whoever asks for them. */
static const char *id_for(struct build *build, const char *path)
{
    if (names_member(build, path))
        return path;
    for (const struct block *block = build->blocks + build->block_count; --block > build->blocks;) {
        size_t length = strlen(block->path);
        if (strncmp(path, block->path, length) == 0 && (!path[length] || path[length] == '.'))
            return arena_format(build->scratch, "%s%s", block->id, path + length);
    }
    return path;
}

struct named build_find_by_path(struct build *build, const char *path)
{
    return build_find(build, build->blocks, id_for(build, path));
}

static bool add_watch(struct build *build, const char *name)
{
    const char *id = id_for(build, name);
    struct named named = build_find(build, build->blocks, id);
    if (!named.port && !named.definition)
        return false;
    if (named.port)
        build_port_statistics(build, named.port);
    else if (named.definition->is_signal || named.definition->is_continuous)
        measure(build, named.definition->symbol, "var", named.block->path);
    vec_each (const struct column, column, &build->watched)
        if (same(column->name, name))
            return true;
    vec_push(build->scratch, &build->watched, (struct column){name, id});
    return true;
}

/* The labels of the blocks around a value, and its own. */
static const char *heading_of(struct build *build, const struct block *block)
{
    const char *label = item_text(block->item, "label");
    label = label && !item_text(block->item, "copy") ? label : block->name;
    return block->scope == build->blocks
               ? label
               : arena_format(build->scratch, "%s.%s", heading_of(build, block->scope), label);
}

static void show_what_is_labelled(struct build *build)
{
    build->variables.count = 0;
    for (const struct block *block = build->blocks; ++block < build->blocks + build->block_count;) {
        const struct member *member = names_member(build, block->id);
        const struct definition *definition = member ? member->named.definition : NULL;
        if (definition && definition->symbol.kind < SYMBOL_FUNCTION &&
            item_text(block->item, "label") && !item_says(block->item, "private", "true"))
            vec_push(build->scratch, &build->variables,
                     (struct column){heading_of(build, block), block->id});
    }
}

void add_watches(struct build *build)
{
    static const char message[] = "cannot watch '%s', which is no port or variable%s";
    struct source listed = item_source(&build->graph->simulation, "watch");
    const char *rest = listed.text ? listed.text : "";
    if (item_says(&build->graph->simulation, "columns", "labels"))
        show_what_is_labelled(build);
    for (const char *name; (name = next_word(build->scratch, &rest));)
        if (!add_watch(build, name))
            build_error(build, listed.origin, message, name,
                        build_suggest(build, build->blocks, name));
    for (size_t i = 0; i < build->options->watched_count; i++) {
        const char *name = build->options->watched[i];
        if (!add_watch(build, name))
            diag_call_error(build->diag, (struct origin){0}, message, name,
                            build_suggest(build, build->blocks, name));
    }
}

void build_plot_values(struct build *build)
{
    enum { MOST_PLOTS = 8 };
    const column_vec *columns = build->watched.count ? &build->watched : &build->variables;
    size_t plots = 0;
    vec_each (const struct column, column, columns) {
        struct operand value =
            build_symbol(build, build_find(build, build->blocks, column->id)).operand;
        if (value.length || (!build->watched.count && !value.smooth) || ++plots > MOST_PLOTS)
            continue;
        const char *path = arena_format(build->scratch, "plot(%s)", column->name);
        struct block plot = {.item = &build->graph->simulation,
                             .path = path,
                             .name = column->name,
                             .scope = build->blocks};
        struct element *element = build_element(build, &plot, FIGURE_PLOT);
        element->optional = true;
        vec_push(build->scratch, &element->series, (struct series){column->name, column->id});
    }
}

/* Parameters and variables that are set from outside while a run goes on.
 *
 * A parameter that is steered is a channel instead of a constant. If it then turns out to be needed
 * before the run, as a count or a size is, it is pinned, and the build is done again. */
#include "kernel/build/builder.h"

#include "kernel/witness/witness.h"

#include <stdlib.h>

static bool is_asked_for(const struct build *build, const struct block *block)
{
    const struct build_options *options = build->options;
    for (size_t i = 0; i < options->steered_count; i++)
        if (same(options->steered[i], block->id) || same(options->steered[i], block->path))
            return true;
    return options->steers_all;
}

struct symbol build_parameter(struct build *build, const struct block *block, struct operand value)
{
    const struct names *pinned = build->builder->pinned;
    if (!pinned || !value.constant || value.length || value.type > TYPE_STRING ||
        !build_is_ready(build) || !is_asked_for(build, block) ||
        names_find(pinned, block->id) != NO_INDEX)
        return (struct symbol){.operand = value};
    uint32_t number = build_channel(build, block->id, value.type, 0);
    struct channel *channel = &build->program->channels.items[number];
    channel->is_parameter = true;
    build->steers_infinity |= isinf(value.value) != 0;
    build->program->code.cells.items[channel->cell] = value.value;
    return build_channel_symbol(build, number);
}

static bool are_parameters(const struct build *build, const index_vec *channels)
{
    vec_each (const uint32_t, channel, channels)
        if (!build->program->channels.items[*channel].is_parameter)
            return false;
    return true;
}

static bool are_steered(const struct build *build, const struct effects *effects)
{
    vec_each (const uint32_t, signal, &effects->signals)
        if (!build->builder->signals.items[*signal].is_steered)
            return false;
    return (effects->channels.count || effects->signals.count) && !effects->smooth &&
           !effects->draws && !effects->acts && are_parameters(build, &effects->channels);
}

bool build_is_steered(struct unit *unit)
{
    return are_steered(build_of(unit), &unit->effects);
}

static void pin_channels(struct build *build, const index_vec *channels)
{
    vec_each (const uint32_t, channel, channels)
        names_add(build->builder->pinned, build->program->channels.items[*channel].name);
}

/* A signal reads only those before it. */
void build_pin(struct unit *unit)
{
    struct build *build = build_of(unit);
    const struct builder *builder = build->builder;
    bool *is_read = arena_array(unit->arena, builder->signals.count, bool);
    vec_each (const uint32_t, signal, &unit->effects.signals)
        is_read[*signal] = true;
    pin_channels(build, &unit->effects.channels);
    for (size_t i = builder->signals.count; i-- > 0;) {
        if (!is_read[i])
            continue;
        pin_channels(build, &builder->signals.items[i].channels);
        vec_each (const uint32_t, signal, &builder->signals.items[i].signals)
            is_read[*signal] = true;
    }
    build->builder->must_repeat = true;
}

/* ---- Entrances ------------------------------------------------------------------------------ */

struct lever {
    uint32_t channel, item;
};

static void pull_lever(struct run *run, const void *self, double value)
{
    const struct lever *lever = self;
    run_steer(run, lever->channel, lever->item, value);
}

uint32_t name_cut_index(char *name)
{
    char *open = strrchr(name, '['), *end;
    if (!open || !is_digit(open[1]))
        return NO_INDEX;
    unsigned long index = strtoul(open + 1, &end, 10);
    if (!same(end, "]") || index >= NO_INDEX)
        return NO_INDEX;
    *open = '\0';
    return (uint32_t)index;
}

const char *build_why_fixed(const struct build *build, const struct definition *definition)
{
    struct symbol symbol = definition->symbol;
    if (symbol.kind == SYMBOL_SIGNAL)
        return "it follows from other values; set those";
    if (symbol.kind == SYMBOL_VALUE)
        return "it is fixed before the run; use --set";
    if (symbol.kind != SYMBOL_VARIABLE &&
        !build->program->channels.items[symbol.number].is_parameter)
        return "it is no parameter or variable";
    return symbol.operand.type == TYPE_TOKEN ? "tokens cannot come from outside" : NULL;
}

static const char *why_fixed(const struct build *build, const struct definition *definition,
                             uint32_t index)
{
    const char *reason = build_why_fixed(build, definition);
    uint32_t length = definition->symbol.operand.length;
    if (reason || (length ? index < length : index == NO_INDEX))
        return reason;
    return length ? "name one of its items, counting from 0" : "it is no array";
}

static uint32_t add_setting(struct build *build, const char *name, enum type type, uint32_t handler)
{
    vec_push(
        build->arena, &build->program->entrances,
        (struct entrance){arena_strdup(build->arena, name), type, handler, .is_setting = true});
    return (uint32_t)build->program->entrances.count - 1;
}

uint32_t build_entrance(struct build *build, const char *name, const char **complaint)
{
    struct program *program = build->program;
    *complaint = NULL;
    for (uint32_t i = 0; i < program->entrances.count; i++)
        if (same(program->entrances.items[i].name, name))
            return i;
    char *path = arena_strdup(build->scratch, name);
    uint32_t index = name_cut_index(path);
    struct named named = build_find_by_path(build, path);
    const struct definition *definition = named.definition;
    if (build->porter.admit && (!definition || build_why_fixed(build, definition))) {
        vec_push(build->arena, &program->entrances,
                 build->porter.admit(build, build->porter.self, name));
        return (uint32_t)program->entrances.count - 1;
    }
    if (named.port && !definition)
        *complaint = "it is a port within the model, and no parameter or variable";
    if (!definition) {
        uint32_t handler = token_lever(build, name, complaint);
        return handler == NO_INDEX ? NO_INDEX : add_setting(build, name, TYPE_NUMBER, handler);
    }
    if ((*complaint = why_fixed(build, definition, index)))
        return NO_INDEX;
    struct lever *lever = arena_make(build->arena, struct lever);
    *lever = (struct lever){definition->symbol.number, index == NO_INDEX ? 0 : index};
    uint32_t handler = build_handler_in(build, definition->block, ROOT_ACTIVITY, pull_lever, lever);
    return add_setting(build, name, definition->symbol.operand.type, handler);
}

void build_admit(struct build *build, const char *name)
{
    enum { MOST_HINTS = 20 };
    struct program *program = build->program;
    const char *reason;
    if (build_entrance(build, name, &reason) != NO_INDEX)
        return;
    const char *hint = reason || program->refusals.count > MOST_HINTS
                           ? ""
                           : build_suggest(build, build->blocks, name);
    vec_push(build->arena, &program->refusals,
             (struct refusal){arena_strdup(build->arena, name), reason,
                              arena_strdup(build->arena, hint)});
}

#include "exporters/tracks/gauges.h"

#include "base/number.h"
#include "base/text.h"

/* Pale enough for dark lettering. */
static const struct {
    int least;
    const char *colour;
} heats[] = {{10, "#f58f8a"}, {5, "#fdb97d"}, {2, "#ffe699"}, {1, "#cdeccf"}};

/* The name by which a probe's expression knows the count. */
static const char *count_of(const struct gauge *gauge)
{
    return gauge->counts_messages ? "messages" : "value";
}

static const char *heat_expression(struct arena *arena, const char *count)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(heats); i++)
        text_add_format(&text, "%s >= %d ? '%s' : ", count, heats[i].least, heats[i].colour);
    text_add(&text, "''");
    return text_string(&text);
}

static const char *visibility_expression(struct arena *arena, const struct part *part,
                                         const char *count)
{
    struct text text = {.arena = arena};
    double number;
    for (const char *name = part->name; part_next_number(&name, &number);)
        text_add_format(&text, "%s%s %s %s", text.length ? " or " : "", count,
                        part->role == PART_IS ? "==" : ">", number_exact(number).text);
    return text_string(&text);
}

static void show_gauge(struct planner *planner, const struct element *element,
                       const struct gauge *gauge, const struct part *part)
{
    const struct shape *shape = drawing_shape(planner->plan.drawing, part->shape);
    struct probe probe = {
        .port = gauge->port, .expression = count_of(gauge), .origin = element->origin};
    struct cue cue = {.decimals = -1, .origin = element->origin};
    if (part->role == PART_HEAT) {
        cue.target = (struct target){.shape = shape->face, .property = PROPERTY_FILL};
        probe.expression = heat_expression(planner->arena, count_of(gauge));
    } else if (part->role == PART_IS || part->role == PART_OVER) {
        cue.target = (struct target){.shape = part->shape, .property = PROPERTY_VISIBLE};
        probe.expression = visibility_expression(planner->arena, part, count_of(gauge));
    } else {
        cue.target.shape = shape->caption == NO_INDEX ? part->shape : shape->caption;
        cue.target.property = PROPERTY_TEXT;
    }
    bool is_group = drawing_shape(planner->plan.drawing, cue.target.shape)->kind == SHAPE_GROUP;
    if (planner_cue(planner, cue.target.shape, cue.target.property) ||
        (is_group && part->role == PART_HEAT))
        return;
    struct probe_nature nature;
    cue.curve = planner->request->follow(planner->request->context, probe, &nature);
    planner_add_cue(planner, cue);
}

/* A level, with its reading. */
static void show_filling(struct planner *planner, const struct element *element,
                         const struct part *part)
{
    if (!has_room_for_plot(planner->plan.drawing, part->shape))
        return;
    struct probe probe = {.port = element->current.port, .origin = element->origin};
    struct probe_nature nature = {.type = TYPE_UNKNOWN};
    uint32_t curve = planner->request->follow(planner->request->context, probe, &nature);
    if (nature.type != TYPE_NUMBER && nature.type != TYPE_UNKNOWN)
        diag_error(planner->diag, element->origin, "a filling shows a number, but '%s' is a %s",
                   probe.port, type_name(nature.type));
    struct panel *panel = planner_plot(planner, NO_INDEX);
    panel->shape = part->shape;
    panel->instrument = (struct instrument){INSTRUMENT_LEVEL, element->origin, .unit = ""};
    vec_push(planner->arena, &panel->series,
             (struct plotted){.label = element->name, .curve = curve});
}

bool show_gauges(struct planner *planner, const struct element *element, const part_vec *parts)
{
    bool shows_current = false;
    vec_each (const struct part, part, parts) {
        const struct gauge *gauge = part->role == PART_TOTAL ? &element->total : &element->current;
        if (part->role > PART_OVER || !gauge->port)
            continue;
        if (part->role == PART_FILLING)
            show_filling(planner, element, part);
        else
            show_gauge(planner, element, gauge, part);
        shows_current |= gauge == &element->current;
    }
    return shows_current;
}

#include "scene/parts.h"

#include "base/text.h"

static const char *const role_names[PART_NONE] = {
    [PART_CURRENT] = "current", [PART_TOTAL] = "total",    [PART_HEAT] = "heat",
    [PART_IS] = "is",           [PART_OVER] = "over",      [PART_GLOW] = "glow",
    [PART_BODY] = "body",       [PART_NAME] = "name",      [PART_KEYWORD] = "keyword",
    [PART_NOTE] = "note",       [PART_HEAD] = "head",      [PART_MIDDLE] = "middle",
    [PART_DASHES] = "dashes",   [PART_FILLING] = "filling"};

static enum part_role role_named(const char *name)
{
    for (enum part_role role = PART_CURRENT; role < PART_NONE; role++) {
        size_t length = strlen(role_names[role]);
        if (strncmp(name, role_names[role], length) != 0)
            continue;
        const char *rest = name + length;
        bool numbered = role == PART_IS || role == PART_OVER;
        if (numbered ? rest[0] == '-' && is_digit(rest[1]) && !rest[strspn(rest, "-0123456789")]
                     : !*rest)
            return role;
    }
    return PART_NONE;
}

static const char *after_hyphens(const char *name, const char *otherwise)
{
    for (; name && (name = strstr(name, "--")); name++)
        otherwise = name + 2;
    return otherwise;
}

struct part part_named(const char *label, const char *id)
{
    const char *names[] = {after_hyphens(label, label), after_hyphens(id, NULL)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && role_named(names[i]) != PART_NONE)
            return (struct part){role_named(names[i]), names[i], NO_INDEX};
    return (struct part){PART_NONE, NULL, NO_INDEX};
}

bool part_next_number(const char **name, double *number)
{
    *name += strcspn(*name, "0123456789");
    bool found = **name;
    for (*number = 0; is_digit(**name); ++*name)
        *number = fmin(10 * *number + (**name - '0'), 1e15);
    return found;
}

bool part_is_seen(const struct part *part, double count)
{
    if (part->role != PART_IS && part->role != PART_OVER)
        return true;
    double number;
    for (const char *name = part->name; part_next_number(&name, &number);)
        if (part->role == PART_IS ? count == number : count > number)
            return true;
    return false;
}

static void add_parts(const struct drawing *drawing, uint32_t whole, const bool *bound,
                      part_vec *parts)
{
    for (uint32_t i = whole + 1; i < drawing_shape(drawing, whole)->end;) {
        const struct shape *shape = drawing_shape(drawing, i);
        struct part part = part_named(shape->label, shape->id);
        part.shape = i;
        if (!bound[i] && part.role != PART_NONE)
            vec_push(drawing->arena, parts, part);
        i = bound[i] ? shape->end : i + 1;
    }
}

part_vec *find_parts(const struct drawing *drawing, const struct binding *bindings, size_t count)
{
    part_vec *parts = arena_array(drawing->arena, count, part_vec);
    bool *bound = arena_array(drawing->arena, drawing->shapes.count, bool);
    for (size_t i = 0; i < count; i++)
        vec_each (const uint32_t, shape, &bindings[i].shapes)
            bound[*shape] = true;
    for (size_t i = 0; i < count; i++)
        vec_each (const uint32_t, shape, &bindings[i].shapes)
            add_parts(drawing, *shape, bound, &parts[i]);
    return parts;
}

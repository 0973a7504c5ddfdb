/* Graphical functions. */
#include "front/exchange/xmile/reader.h"

#include "base/number.h"

#include <math.h>

/* Without the element there are none. */
static number_vec read_points(const struct context *context, const xmlNode *list)
{
    struct arena *arena = context->reader->arena;
    number_vec points = {0};
    if (!list)
        return points;
    const char *separator = xml_get(list, "sep"), *rest = xml_text(arena, list);
    separator = separator && *separator ? separator : ",";
    while (*(rest += strspn(rest, " \t\r\n"))) {
        const char *end = strstr(rest, separator);
        const char *word = end ? arena_strndup(arena, rest, (size_t)(end - rest)) : rest;
        double point = 0;
        if (!number_parse(word, &point) || !isfinite(point))
            xmile_fail(context, "'%s' in <%s> is not a number", word, (const char *)list->name);
        vec_push(arena, &points, point);
        rest = end ? end + strlen(separator) : "";
    }
    return points;
}

static number_vec spread_evenly(struct arena *arena, const xmlNode *scale, size_t count)
{
    double low = xml_number(scale, "min", NAN), high = xml_number(scale, "max", NAN);
    number_vec points = {0};
    for (size_t i = 0; i < count && !isnan(high - low); i++)
        vec_push(arena, &points, i ? low + (high - low) * (double)i / (double)(count - 1) : low);
    return points;
}

static struct term as_array(struct arena *arena, const number_vec *points)
{
    struct text array = {.arena = arena};
    vec_each (const double, point, points) {
        text_add(&array, array.length ? ", " : "[");
        text_add_number(&array, *point);
    }
    text_add_char(&array, ']');
    return term_name(text_string(&array));
}

/* The last argument of lookup(): "" for none, and NULL for an unknown type. */
static const char *manner_of(const xmlNode *table)
{
    const char *type = xml_get(table, "type"), *discrete = xml_get(table, "discrete");
    if (!type)
        return discrete && same(discrete, "true") ? "'step'" : "";
    return same_ignoring_case(type, "continuous")    ? ""
           : same_ignoring_case(type, "discrete")    ? "'step'"
           : same_ignoring_case(type, "extrapolate") ? "'extrapolate'"
                                                     : NULL;
}

struct term xmile_apply_table(const struct context *context, const xmlNode *table,
                              struct term argument)
{
    struct arena *arena = context->reader->arena;
    struct context inner = xmile_within(context, table);
    number_vec xs = read_points(&inner, xmile_child(table, "xpts"));
    number_vec ys = read_points(&inner, xmile_child(table, "ypts"));
    const char *manner = manner_of(table);
    if (!xs.count)
        xs = spread_evenly(arena, xmile_child(table, "xscale"), ys.count);
    if (!manner)
        return xmile_fail(&inner, "the type must be continuous, extrapolate or discrete");
    if (!ys.count || xs.count != ys.count)
        return xmile_fail(&inner, "a graphical function needs <ypts>, and as many <xpts> or an "
                                  "<xscale>");
    for (size_t i = 1; i < xs.count; i++)
        if (xs.items[i] < xs.items[i - 1])
            return xmile_fail(&inner, "the x values of a graphical function must rise");
    struct term parts[] = {argument, as_array(arena, &xs), as_array(arena, &ys), term_name(manner)};
    return term_call(arena, "lookup", parts, *manner ? 4 : 3);
}

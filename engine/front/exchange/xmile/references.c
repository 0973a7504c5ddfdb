/* Reading variables: their subscripts, and the way to them from another module. */
#include "front/exchange/xmile/reader.h"

#include <math.h>

/* ---- Quantities ----------------------------------------------------------------------------- */

static bool is_within(const struct module *inner, const struct module *outer)
{
    return strncmp(inner->path, outer->path, strlen(outer->path)) == 0;
}

/* Whether the start of a path, which holds in `outer`, means something else in `module`. */
static bool is_hidden(struct arena *arena, const char *path, const struct module *module,
                      const struct module *outer)
{
    const char *start = arena_strndup(arena, path, strcspn(path, ".") + !!strchr(path, '.'));
    for (; module != outer; module = module->parent)
        if (names_find(&module->ids, start) != NO_INDEX)
            return true;
    return false;
}

static struct quantity *alias_of(const struct context *context, struct quantity *quantity,
                                 struct module *outer, const char *path)
{
    if (!quantity->alias || quantity->alias->module != outer) {
        struct context there = *context;
        there.subject =
            &(struct quantity){.id = quantity->id, .module = outer, .owner = outer->node};
        quantity->alias = xmile_add_helper(&there, ROLE_AUXILIARY, "shared");
        quantity->alias->value = path;
        vec_push(context->reader->arena, &quantity->alias->uses, quantity);
    }
    return quantity->alias;
}

struct term xmile_read_quantity(const struct context *context, struct quantity *quantity)
{
    struct arena *arena = context->reader->arena;
    struct module *home = context->module->home, *outer = home;
    while (!is_within(quantity->module, outer))
        outer = outer->parent;
    const char *path =
        arena_format(arena, "%s%s", quantity->module->path + strlen(outer->path), quantity->id);
    if (quantity->role != ROLE_FUNCTION && is_hidden(arena, path, home, outer))
        return xmile_read_quantity(context, alias_of(context, quantity, outer, path));
    vec_push(arena, &context->subject->uses, quantity);
    return term_name(path);
}

/* ---- Subscripts ----------------------------------------------------------------------------- */

/* One subscript of a reference. */
struct subscript {
    const struct context *context;
    const struct variable *variable;
    const struct dimension *dimension; /* of the array */
    size_t repeat;                     /* how often that has come before in it */
};

static struct term position(const struct context *context, size_t at)
{
    return term_number(context->reader->arena, (double)at + 1);
}

/* Where the equation's own element lies in a dimension; NULL if it has not that dimension. */
static const struct axis *axis_along(const struct context *context,
                                     const struct dimension *dimension, size_t repeat)
{
    const struct axis *found = NULL;
    for (size_t i = 0, seen = 0; i < context->place.rank && seen <= repeat; i++) {
        if (context->place.axes[i].dimension == dimension) {
            found = &context->place.axes[i];
            seen++;
        }
    }
    return found;
}

static uint32_t namesake(struct subscript subscript, struct axis axis)
{
    return names_find(&subscript.dimension->keys, axis.dimension->keys.list.items[axis.at]);
}

/* The element of the same name, or in a dimension of the same size, of the same number. */
static struct term counterpart(struct subscript subscript, struct axis axis)
{
    uint32_t at = namesake(subscript, axis);
    if (at == NO_INDEX && axis.dimension->labels.count != subscript.dimension->labels.count)
        return xmile_fail(subscript.context, "the dimension '%s' has no element '%s'",
                          subscript.dimension->name, axis.dimension->labels.items[axis.at]);
    return position(subscript.context, at == NO_INDEX ? axis.at : at);
}

/* Which of `count` elements a wildcard stands for at present. */
static size_t wildcard_at(struct subscript subscript, const struct dimension *over, size_t count)
{
    const struct context *context = subscript.context;
    struct sweep *sweep = context->sweep;
    if (sweep) {
        struct wildcard *wildcard = sweep->wildcards, *end = wildcard + sweep->count;
        while (wildcard < end && (wildcard->dimension != over || wildcard->count != count ||
                                  wildcard->repeat != subscript.repeat))
            wildcard++;
        if (wildcard == end && sweep->count < MOST_DIMENSIONS)
            sweep->wildcards[sweep->count++] = (struct wildcard){over, subscript.repeat, count, 0};
        if (wildcard < sweep->wildcards + sweep->count)
            return wildcard->at;
    }
    const struct axis *own = axis_along(context, over, subscript.repeat);
    if (own && count == over->labels.count)
        return own->at;
    for (own = context->place.axes; own < context->place.axes + context->place.rank; own++) {
        if (count == over->labels.count && over == subscript.dimension &&
            namesake(subscript, *own) != NO_INDEX)
            return namesake(subscript, *own);
        if (count < over->labels.count && own->dimension->labels.count == count)
            return own->at;
    }
    xmile_fail(context, "'%s' is an array over '%s'; name one element, or use a function like SUM",
               xml_get(subscript.variable->node, "name"), over->name);
    return 0;
}

static struct term each_of(struct subscript subscript, const struct dimension *over)
{
    return counterpart(subscript,
                       (struct axis){over, wildcard_at(subscript, over, over->labels.count)});
}

static struct term single(struct subscript subscript, const struct phrase *phrase)
{
    const struct context *context = subscript.context;
    const struct reader *reader = context->reader;
    if (phrase->kind != PHRASE_NAME || phrase->count)
        return xmile_translate(context, phrase);
    uint32_t at = xmile_find_element(reader, subscript.dimension, phrase->text);
    const struct dimension *named = xmile_look_up(reader, &reader->dimensions, phrase->text);
    const struct axis *own = axis_along(context, named, subscript.repeat);
    return at != NO_INDEX ? position(context, at)
           : own          ? counterpart(subscript, *own)
           : named        ? each_of(subscript, named)
                          : xmile_translate(context, phrase);
}

static struct term within_range(struct subscript subscript, const struct phrase *range)
{
    struct term first = single(subscript, range->first), last = single(subscript, range->last);
    if (!first.is_known || !last.is_known ||
        !(1 <= first.value && first.value <= last.value &&
          last.value <= (double)subscript.dimension->labels.count))
        return xmile_fail(subscript.context, "a range must run from one element of '%s' to a later",
                          subscript.dimension->name);
    size_t start = (size_t)first.value - 1;
    return position(subscript.context, start + wildcard_at(subscript, subscript.dimension,
                                                           (size_t)last.value - start));
}

/* A position from 1. The phrase is NULL if the array's name stands alone. */
static struct term translate_subscript(struct subscript subscript, const struct phrase *phrase)
{
    const struct context *context = subscript.context;
    const struct reader *reader = context->reader;
    if (!phrase || (phrase->kind == PHRASE_ALL && !phrase->text))
        return each_of(subscript, subscript.dimension);
    if (phrase->kind == PHRASE_ALL) {
        const struct dimension *part = xmile_look_up(reader, &reader->dimensions, phrase->text);
        return part ? each_of(subscript, part)
                    : xmile_fail(context, "there is no dimension '%s'", phrase->text);
    }
    if (phrase->kind != PHRASE_POSITION)
        return (phrase->kind == PHRASE_RANGE ? within_range : single)(subscript, phrase);
    if (phrase->number < 1 || phrase->number > (double)context->place.rank)
        return xmile_fail(context, "'@' needs the number of a dimension of this variable");
    return counterpart(subscript, context->place.axes[(size_t)phrase->number - 1]);
}

/* ---- Variables ------------------------------------------------------------------------------ */

struct reference {
    const struct context *context;
    const struct variable *variable;
    const struct term *argument;
    struct term positions[MOST_DIMENSIONS];
};

static struct term read_element(const struct reference *reference, size_t index)
{
    const struct context *context = reference->context;
    const struct variable *variable = reference->variable;
    struct quantity *quantity = &variable->quantities[index];
    const char *name = xml_get(variable->node, "name");
    struct arena *arena = context->reader->arena;
    if (quantity->role == ROLE_FUNCTION && !reference->argument)
        return xmile_fail(context, "'%s' is a graphical function; give it an argument", name);
    if (quantity->role == ROLE_FUNCTION)
        return term_name(arena_format(arena, "%s(%s)", xmile_read_quantity(context, quantity).text,
                                      term_text(arena, *reference->argument)));
    if (reference->argument) {
        const xmlNode *table = xmile_part_of(variable, index, "gf");
        return table ? xmile_apply_table(context, table, *reference->argument)
                     : xmile_fail(context, "'%s' is no graphical function", name);
    }
    return context->folds && quantity->role != ROLE_STOCK && !xmile_part_of(variable, index, "gf")
               ? xmile_equation_of(context, variable, index)
               : xmile_read_quantity(context, quantity);
}

/* Follows the subscripts from the one at `axis` on. An element that does not exist is 0. */
static struct term read_from(const struct reference *reference, size_t axis, size_t index)
{
    struct arena *arena = reference->context->reader->arena;
    if (axis == reference->variable->shape.rank)
        return read_element(reference, index);
    size_t size = reference->variable->shape.axes[axis].dimension->labels.count;
    struct term at = reference->positions[axis];
    if (at.is_known)
        return at.value >= 1 && floor(at.value) <= (double)size
                   ? read_from(reference, axis + 1, index * size + (size_t)at.value - 1)
                   : term_number(arena, 0);
    term_vec choices = {0};
    for (size_t i = 0; i < size; i++)
        vec_push(arena, &choices, read_from(reference, axis + 1, index * size + i));
    return term_pick(arena, &choices, at);
}

struct term xmile_read_variable(const struct context *context, const struct variable *variable,
                                const struct phrase *name, const struct term *argument)
{
    const struct place *shape = &variable->shape;
    if (name->count && name->count != shape->rank)
        return xmile_fail(context, "'%s' takes %zu subscript%s, not %u", name->text, shape->rank,
                          shape->rank == 1 ? "" : "s", name->count);
    struct reference reference = {context, variable, .argument = argument};
    const struct phrase *phrase = name->first;
    for (size_t i = 0; i < shape->rank; i++, phrase = phrase ? phrase->next : NULL) {
        struct subscript subscript = {context, variable, shape->axes[i].dimension, 0};
        for (size_t other = 0; other < shape->rank; other++)
            subscript.repeat += (name->is_transposed ? other > i : other < i) &&
                                shape->axes[other].dimension == subscript.dimension;
        reference.positions[i] = translate_subscript(subscript, phrase);
    }
    return read_from(&reference, 0, 0);
}

size_t xmile_position_named(const struct context *context, const char *name)
{
    const struct reader *reader = context->reader;
    const struct axis *own =
        axis_along(context, xmile_look_up(reader, &reader->dimensions, name), 0);
    if (own)
        return own->at + 1;
    const char *dot = strchr(name, '.');
    const struct dimension *named =
        dot ? xmile_look_up(reader, &reader->dimensions,
                            arena_strndup(reader->arena, name, (size_t)(dot - name)))
            : NULL;
    uint32_t at = named ? xmile_find_element(reader, named, name) : NO_INDEX;
    for (size_t i = 0; !named && at == NO_INDEX && i < context->place.rank; i++)
        at = xmile_find_element(reader, context->place.axes[i].dimension, name);
    for (size_t i = 0; !named && at == NO_INDEX && i < reader->dimensions.entries.count; i++)
        at = xmile_find_element(reader, reader->dimensions.entries.items[i], name);
    return at == NO_INDEX ? 0 : (size_t)at + 1;
}

/* False after the last combination. */
static bool advance(struct sweep *sweep)
{
    for (struct wildcard *wildcard = sweep->wildcards + sweep->count;
         wildcard-- > sweep->wildcards;) {
        if (++wildcard->at < wildcard->count)
            return true;
        wildcard->at = 0;
    }
    return false;
}

void xmile_spread(const struct context *context, const struct phrase *phrase, term_vec *terms)
{
    struct sweep sweep = {0};
    struct context inner = *context;
    inner.sweep = &sweep;
    do
        vec_push(context->reader->arena, terms, xmile_translate(&inner, phrase));
    while (advance(&sweep) && !context->reader->is_exhausted);
}

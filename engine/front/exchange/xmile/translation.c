/* From the phrases of an equation to the terms of MXL. */
#include "front/exchange/xmile/reader.h"

/* Macros and arrays multiply what is written, so the work has bounds. */
enum { DEEPEST_TRANSLATION = 2000, MOST_BYTES_WRITTEN = 200 * 1000 * 1000, BYTES_OF_A_TERM = 16 };

struct term xmile_fail(const struct context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!context->reader->is_exhausted)
        diag_report(context->reader->job->diag, RUBE_MODEL_ERROR, context->origin, format,
                    arguments);
    va_end(arguments);
    return term_number(context->reader->arena, 1);
}

struct context xmile_within(const struct context *context, const xmlNode *element)
{
    struct context inner = *context;
    if (xml_get(element, FOREIGN_STAMP))
        inner.origin = xml_origin(context->reader->arena, element);
    return inner;
}

const struct phrase *xmile_phrase(const struct context *context, const char *text)
{
    struct reader *reader = context->reader;
    uint32_t number = names_add(&reader->equations, text);
    if (number == reader->phrases.count)
        vec_push(
            reader->arena, &reader->phrases,
            xmile_parse(reader->arena, (struct source){text, context->origin}, reader->job->diag));
    return reader->phrases.items[number];
}

static struct term refuse_name(const struct context *context, const char *name)
{
    struct arena *arena = context->reader->arena;
    struct suggestion suggestion = {.wanted = xmile_key(arena, name)};
    if (!diag_saturated(context->reader->job->diag))
        vec_each (const char *const, key, &context->module->variables.keys.list)
            suggestion_offer(&suggestion, *key);
    return xmile_fail(context, "there is no variable '%s'%s", name,
                      suggestion_text(arena, &suggestion));
}

static struct term translate_name(const struct context *context, const struct phrase *name)
{
    struct reader *reader = context->reader;
    for (const struct binding *bound = context->bindings; bound; bound = bound->next) {
        if (!same(bound->key, xmile_key(reader->arena, name->text)))
            continue;
        if (!context->folds || !bound->phrase || bound->term.is_known)
            return bound->term;
        struct context caller = *bound->context;
        caller.folds = true;
        return xmile_translate(&caller, bound->phrase);
    }
    const struct variable *variable = xmile_find_variable(reader, context->module, name->text);
    if (variable)
        return xmile_read_variable(context, variable, name, NULL);
    if (xmile_is_function(reader, name->text) && !name->count &&
        !xmile_look_up(reader, &reader->dimensions, name->text))
        return xmile_call(context, name->text, NULL);
    size_t position = name->count ? 0 : xmile_position_named(context, name->text);
    return position ? term_number(reader->arena, (double)position)
                    : refuse_name(context, name->text);
}

/* A variable may share its name with a function, unless it is a graphical one. */
static struct term translate_call(const struct context *context, const struct phrase *call)
{
    const struct phrase *name = call->first;
    const struct variable *table =
        xmile_find_variable(context->reader, context->module, name->text);
    bool is_table = table && (xml_is(table->node, "gf") || xmile_part_of(table, 0, "gf"));
    if (!table ||
        (xmile_is_function(context->reader, name->text) && !(is_table && call->count == 2)))
        return xmile_call(context, name->text, name->next);
    if (!xmile_check_arguments(context, name->text, name->next, 1, 1))
        return term_number(context->reader->arena, 1);
    struct term argument = xmile_translate(context, name->next);
    return xmile_read_variable(context, table, name, &argument);
}

static struct term translate_choice(const struct context *context, const struct phrase *choice)
{
    struct term condition = xmile_translate(context, choice->first);
    if (condition.is_known)
        return xmile_translate(context, condition.value != 0 ? choice->first->next : choice->last);
    struct term yes = xmile_translate(context, choice->first->next);
    return term_choice(context->reader->arena, condition, yes,
                       xmile_translate(context, choice->last));
}

static struct term translate(const struct context *context, const struct phrase *phrase)
{
    struct arena *arena = context->reader->arena;
    switch (phrase->kind) {
    case PHRASE_NUMBER:
        return term_number(arena, phrase->number);
    case PHRASE_NAME:
        return translate_name(context, phrase);
    case PHRASE_CALL:
        return translate_call(context, phrase);
    case PHRASE_UNARY:
        return term_unary(arena, phrase->op, xmile_translate(context, phrase->first));
    case PHRASE_BINARY: {
        struct term left = xmile_translate(context, phrase->first);
        return term_binary(arena, left, phrase->op, xmile_translate(context, phrase->last));
    }
    case PHRASE_IF:
        return translate_choice(context, phrase);
    default:
        return xmile_fail(context, "a list must have a value for each element of an array");
    }
}

struct term xmile_translate(const struct context *context, const struct phrase *phrase)
{
    struct reader *reader = context->reader;
    if (reader->depth > DEEPEST_TRANSLATION || reader->written > MOST_BYTES_WRITTEN ||
        reader->quantities.count > 2 * (size_t)MOST_QUANTITIES) {
        xmile_fail(context, "the equations grow too large here; look for a macro or a constant "
                            "that uses itself, a very high order, or a very large array");
        reader->is_exhausted = true;
    }
    if (!phrase || reader->is_exhausted)
        return term_number(reader->arena, 1);
    reader->depth++;
    struct term term = translate(context, phrase);
    reader->depth--;
    reader->written += strlen(term.text) + BYTES_OF_A_TERM;
    return term;
}

struct term xmile_translate_element(const struct context *context, const xmlNode *element)
{
    struct context inner = xmile_within(context, element);
    return xmile_translate(&inner, xmile_phrase(&inner, xml_text(context->reader->arena, element)));
}

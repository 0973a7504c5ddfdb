/* A macro that keeps no state becomes a function. Any other is written out at each call. */
#include "front/exchange/xmile/reader.h"

#include "expr/builtins.h"

#define each_parameter(parameter, macro)      \
    xml_each_child (parameter, (macro)->node) \
        if (xml_is(parameter, "parm"))

static const char *name_of(const struct context *context, const struct macro *macro)
{
    return xmile_label(context->reader->arena, xml_get(macro->node, "name"));
}

static const struct phrase *body_of(const struct context *context, const struct macro *macro)
{
    struct context inner = xmile_within(context, macro->node);
    const xmlNode *equation = xmile_child(macro->node, "eqn");
    return xmile_phrase(&inner, equation ? xml_text(context->reader->arena, equation) : "");
}

/* ---- State ---------------------------------------------------------------------------------- */

static bool keeps_state(const struct context *context, struct macro *macro);

static bool uses_state(const struct context *context, const struct phrase *phrase)
{
    const struct reader *reader = context->reader;
    /* A long sum leans to the left, so that side is followed without recursion. */
    for (; phrase; phrase = phrase->first) {
        if (phrase->kind == PHRASE_CALL) {
            const char *key = xmile_key(reader->arena, phrase->first->text);
            struct macro *macro = xmile_look_up(reader, &reader->macros, key);
            if (macro ? keeps_state(context, macro) : xmile_is_stateful(key))
                return true;
        }
        for (const struct phrase *part = phrase->first; part && (part = part->next);)
            if (uses_state(context, part))
                return true;
    }
    return false;
}

/* One that calls itself is taken to be pure until it shows otherwise. */
static bool keeps_state(const struct context *context, struct macro *macro)
{
    if (macro->nature == MACRO_UNSEEN) {
        macro->nature = MACRO_PURE;
        if (xml_get(macro->node, "expanded") || uses_state(context, body_of(context, macro)))
            macro->nature = MACRO_STATEFUL;
    }
    return macro->nature == MACRO_STATEFUL;
}

/* ---- Calls ---------------------------------------------------------------------------------- */

static void bind(struct context *inner, const xmlNode *parameter, struct binding binding)
{
    struct arena *arena = inner->reader->arena;
    binding.key = xmile_key(arena, xml_text(arena, parameter));
    binding.next = inner->bindings;
    inner->bindings = arena_copy(arena, &binding, 1, sizeof binding);
}

static const char *function_of(const struct context *context, struct macro *macro)
{
    if (macro->function)
        return macro->function->id;
    struct reader *reader = context->reader;
    struct arena *arena = reader->arena;
    const char *name = name_of(context, macro);
    struct symbol builtin;
    struct context inner = {
        reader,
        arena_copy(arena, &(struct module){.home = reader->model}, 1, sizeof(struct module)),
        context->origin,
        .subject = &(struct quantity){.id = name, .module = reader->model, .owner = macro->node}};
    macro->function =
        xmile_add_helper(&inner, ROLE_FUNCTION, builtin_find(name, true, &builtin) ? "macro" : "");
    inner.subject = inner.self = macro->function;
    struct text parameters = {.arena = arena};
    each_parameter(parameter, macro)
    {
        const char *id = exchange_name(reader->job, arena_format(arena, "%s()", name),
                                       xml_text(arena, parameter), "");
        text_add_format(&parameters, "%s%s", parameters.length ? ", " : "", id);
        bind(&inner, parameter, (struct binding){.term = term_name(id)});
    }
    inner = xmile_within(&inner, macro->node);
    macro->function->parameters = text_string(&parameters);
    macro->function->value = term_text(arena, xmile_translate(&inner, body_of(context, macro)));
    return macro->function->id;
}

static bool has_its_arguments(const struct context *context, const struct macro *macro,
                              const struct phrase *arguments)
{
    size_t least = 0, most = 0;
    each_parameter(parameter, macro)
    {
        most++;
        least = xml_get(parameter, "default") ? least : most;
    }
    return xmile_check_arguments(context, name_of(context, macro), arguments, least, most);
}

struct term xmile_call_macro(const struct context *context, struct macro *macro,
                             const struct phrase *arguments)
{
    struct arena *arena = context->reader->arena;
    if (!has_its_arguments(context, macro, arguments))
        return term_number(arena, 1);
    struct context inner = *context;
    inner.module = xmile_declare_call(context, macro->node);
    inner.bindings = NULL;
    inner.sweep = NULL;
    if (!inner.purpose)
        inner.purpose = xmile_key(arena, name_of(context, macro));
    term_vec terms = {0};
    each_parameter(parameter, macro)
    {
        struct term term =
            arguments
                ? xmile_translate(context, arguments)
                : xmile_translate(&inner, xmile_phrase(&inner, xml_get(parameter, "default")));
        bind(&inner, parameter, (struct binding){NULL, term, arguments, .context = context});
        vec_push(arena, &terms, term);
        arguments = arguments ? arguments->next : NULL;
    }
    if (!context->folds && !keeps_state(context, macro))
        return term_name(
            term_call(arena, function_of(context, macro), terms.items, terms.count).text);
    xmile_define_variables(&inner);
    inner = xmile_within(&inner, macro->node);
    return xmile_translate(&inner, body_of(context, macro));
}

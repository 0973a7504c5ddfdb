/* The equations of stocks, flows, auxiliaries and named graphical functions. */
#include "front/exchange/xmile/reader.h"

xmlNode *xmile_part_of(const struct variable *variable, size_t index, const char *name)
{
    xmlNode *own = variable->quantities[index].definition;
    xmlNode *part = !own ? NULL : xml_is(own, name) ? own : xmile_child(own, name);
    return part ? part : xmile_child(variable->node, name);
}

struct term xmile_equation_of(const struct context *context, const struct variable *variable,
                              size_t index)
{
    struct arena *arena = context->reader->arena;
    const xmlNode *equation = xmile_part_of(variable, index, "eqn");
    struct context inner = xmile_within(context, equation ? equation : variable->node);
    inner.module = variable->module;
    inner.place = xmile_place_of(variable, index);
    inner.sweep = NULL;
    if (variable->module != context->module)
        inner.bindings = NULL;
    if (variable->source) {
        const char *path = xml_get(variable->source->node, "name");
        inner.folds &= !variable->source->source; /* a ring of connections has no end */
        return xmile_read_variable(&inner, variable->source,
                                   &(struct phrase){PHRASE_NAME, .text = path}, NULL);
    }
    const char *text = equation ? xml_text(arena, equation) : "";
    if (xmile_is_blank(text) || strstr(text, "???"))
        return xmile_fail(&inner, "'%s' has no equation", xml_get(variable->node, "name"));
    const struct phrase *phrase = xmile_phrase(&inner, text);
    if (phrase && phrase->kind == PHRASE_LIST && phrase->count == variable->count)
        for (phrase = phrase->first; index > 0; index--)
            phrase = phrase->next;
    return xmile_translate(&inner, phrase);
}

static bool is_non_negative(const struct variable *variable, size_t index)
{
    const xmlNode *own = variable->quantities[index].definition;
    const char *flag = own ? xml_get(own, "non-negative") : NULL;
    flag = flag ? flag : xml_get(variable->node, "non-negative");
    return flag && same(flag, "true");
}

static struct term greater_of(struct arena *arena, struct term a, struct term b)
{
    return term_call(arena, "max", (struct term[]){a, b}, 2);
}

/* ---- Stocks --------------------------------------------------------------------------------- */

/* Its name may be written with spaces and without quotes, as no equation could have it. */
static struct term read_flow(const struct context *context, const xmlNode *mention,
                             quantity_vec *flows)
{
    struct reader *reader = context->reader;
    struct context inner = xmile_within(context, mention);
    const char *name = xmile_label(reader->arena, xml_text(reader->arena, mention));
    const struct variable *flow = xmile_find_variable(reader, context->module, name);
    if (!flow)
        return xmile_translate_element(context, mention);
    const quantity_vec *uses = &context->subject->uses;
    size_t used = uses->count;
    struct term term =
        xmile_read_variable(&inner, flow, &(struct phrase){PHRASE_NAME, .text = name}, NULL);
    if (uses->count > used)
        vec_push(reader->arena, flows, vec_last(uses));
    return term;
}

/* NULL as the text of the result if the stock has no flows. */
static struct term net_flow(const struct context *context, const struct variable *variable,
                            size_t index)
{
    struct arena *arena = context->reader->arena;
    struct quantity *stock = context->subject;
    struct term net = {0};
    for (int is_out = 0; is_out <= 1; is_out++) {
        const char *side = is_out ? "outflow" : "inflow";
        for (xmlNode *each = xmile_part_of(variable, index, side); each;
             each = xmlNextElementSibling(each)) {
            if (!xml_is(each, side))
                continue;
            struct term flow =
                read_flow(context, each, is_out ? &stock->outflows : &stock->inflows);
            net = net.text ? term_binary(arena, net, is_out ? TOKEN_MINUS : TOKEN_PLUS, flow)
                  : is_out ? term_unary(arena, TOKEN_MINUS, flow)
                           : flow;
        }
    }
    return net;
}

/* One that must not be negative loses no more in a step than it holds. */
static void define_stock(const struct context *context, const struct variable *variable,
                         size_t index)
{
    struct arena *arena = context->reader->arena;
    struct quantity *stock = context->subject;
    stock->value = term_text(arena, xmile_equation_of(context, variable, index));
    struct term net = net_flow(context, variable, index);
    if (net.text && is_non_negative(variable, index))
        net = greater_of(arena, net, term_name(arena_format(arena, "-%s / DT", stock->id)));
    else
        stock->outflows.count = 0; /* there are none to limit */
    stock->input = net.text ? term_text(arena, net) : NULL;
}

/* ---- The others ----------------------------------------------------------------------------- */

static void define_auxiliary(const struct context *context, const struct variable *variable,
                             size_t index)
{
    struct arena *arena = context->reader->arena;
    struct term term = xmile_equation_of(context, variable, index);
    const xmlNode *table = variable->source ? NULL : xmile_part_of(variable, index, "gf");
    if (table)
        term = xmile_apply_table(context, table, term);
    if (!variable->source && is_non_negative(variable, index) &&
        !(term.is_known && term.value >= 0))
        term = greater_of(arena, term_number(arena, 0), term);
    context->subject->role = term.is_fixed ? ROLE_CONSTANT : ROLE_AUXILIARY;
    context->subject->value = term_text(arena, term);
}

static void define_table(const struct context *context, const struct variable *variable,
                         size_t index)
{
    const xmlNode *table = xmile_part_of(variable, index, "gf");
    context->subject->parameters = "x";
    context->subject->value =
        xmile_apply_table(context, table ? table : variable->node, term_name("x")).text;
}

/* It becomes a parameter without a value, for --set or another model to supply. */
static bool is_open_input(struct arena *arena, const struct variable *variable, size_t index)
{
    const char *access = xml_get(variable->node, "access");
    const xmlNode *equation = xmile_part_of(variable, index, "eqn");
    return access && same(access, "input") && !variable->source &&
           (!equation || xmile_is_blank(xml_text(arena, equation)));
}

void xmile_define_variables(const struct context *context)
{
    vec_each (void *const, entry, &context->module->variables.entries) {
        const struct variable *variable = *entry;
        struct context inner = xmile_within(context, variable->node);
        for (size_t i = 0; i < variable->count; i++) {
            inner.subject = inner.self = &variable->quantities[i];
            inner.place = xmile_place_of(variable, i);
            if (context->subject) /* the caller of a macro */
                vec_push(context->reader->arena, &context->subject->uses, inner.subject);
            if (inner.subject->role == ROLE_FUNCTION)
                define_table(&inner, variable, i);
            else if (is_open_input(context->reader->arena, variable, i))
                inner.subject->role = ROLE_CONSTANT;
            else if (inner.subject->role == ROLE_STOCK && !variable->source)
                define_stock(&inner, variable, i);
            else
                define_auxiliary(&inner, variable, i);
        }
    }
}

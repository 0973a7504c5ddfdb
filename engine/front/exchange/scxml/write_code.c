/* Expressions and statements as ECMAScript. The model has been checked, so types need no care. */
#include "front/exchange/scxml/write_translation.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

static const struct {
    const char *sign;
    enum binding binding;
} operators[] = {
    [TOKEN_PLUS] = {"+", AS_SUM},          [TOKEN_MINUS] = {"-", AS_SUM},
    [TOKEN_TIMES] = {"*", AS_PRODUCT},     [TOKEN_DIVIDE] = {"/", AS_PRODUCT},
    [TOKEN_REMAINDER] = {"%", AS_PRODUCT}, [TOKEN_POWER] = {NULL, AS_ATOM},
    [TOKEN_LESS] = {"<", AS_ORDER},        [TOKEN_LESS_EQUAL] = {"<=", AS_ORDER},
    [TOKEN_GREATER] = {">", AS_ORDER},     [TOKEN_GREATER_EQUAL] = {">=", AS_ORDER},
    [TOKEN_EQUAL] = {"===", AS_EQUALITY},  [TOKEN_UNEQUAL] = {"!==", AS_EQUALITY},
    [TOKEN_AND] = {"&&", AS_AND},          [TOKEN_OR] = {"||", AS_OR},
    [TOKEN_NOT] = {"!", AS_SIGN},
};

static const char *refuse(const struct passage *passage, const struct node *node,
                          const char *advice)
{
    diag_error(passage->whole->job->diag, node->origin, "SCXML cannot carry '%s%s'%s", node->text,
               node->kind == NODE_CALL ? "()" : "", advice);
    return "";
}

static bool holds(const struct node *node, enum node_kind kind)
{
    bool found = node->kind == kind;
    for (const struct node *child = node->first; child && !found; child = child->next)
        found = holds(child, kind);
    return found;
}

/* ---- Names ---------------------------------------------------------------------------------- */

static const char *use(struct passage *passage, const struct declared *declared)
{
    passage->needs.script |= declared->needs.script;
    vec_each (const char *const, input, &declared->needs.inputs.list)
        names_add(&passage->needs.inputs, *input);
    return declared->name;
}

const char *latest_input(struct arena *arena, const struct declared *input)
{
    return arena_format(
        arena, "(typeof _event === 'object' && _event && _event.name === '%s' ? _event.data : %s)",
        xml_get(input->element, "id"), input->name);
}

/* An event has its data only for a moment, so an input that is read later must be stored. */
static const char *read_input(struct passage *passage, const struct declared *input)
{
    struct translation *whole = passage->whole;
    const char *id = xml_get(input->element, "id"), *type = xml_get(input->element, "type");
    if (passage->trigger && same(passage->trigger, id))
        return "_event.data";
    if (!xmlFirstElementChild(input->element)) {
        xml_set(whole->arena, xml_add(whole->arena, input->element, "transition"), "on", id);
        xml_set(whole->arena, add_declaration(whole, "var", input->name), "value",
                !type || same(type, "number") ? "0"
                : same(type, "string")        ? "''"
                                              : "false");
    }
    names_add(&passage->needs.inputs, id);
    return passage->is_early ? latest_input(whole->arena, input) : input->name;
}

static const char *read_state(struct translation *whole)
{
    const char *name = global_name(whole, "state", "own");
    if (!xml_get(whole->mxl, "state")) {
        xml_set(whole->arena, whole->mxl, "state", name);
        xml_set(whole->arena, add_declaration(whole, "var", name), "value", "''");
    }
    return name;
}

static const char *infinity(struct translation *whole)
{
    xml_set(whole->arena, whole->mxl, "infinite", "true");
    return "Infinity";
}

static const char *read_undeclared(struct passage *passage, const struct node *node)
{
    struct arena *arena = passage->whole->arena;
    const char *name = node->text, *dot = strchr(name, '.');
    const struct declared *holder =
        dot ? find_declared(passage, arena_strndup(arena, name, (size_t)(dot - name)), false)
            : NULL;
    if (holder && xml_is(holder->element, "enum"))
        return arena_format(arena, "%s.indexOf('%s')", holder->name, dot + 1);
    if (same(name, "time") || same(name, "elapsed"))
        return refuse(passage, node, ", since it has no clock to read; wait with 'after' instead");
    return same(name, "pi")      ? "Math.PI"
           : same(name, "inf")   ? infinity(passage->whole)
           : same(name, "state") ? read_state(passage->whole)
                                 : refuse(passage, node, "");
}

static const char *read_name(struct passage *passage, const struct node *node)
{
    const struct local_name *local = find_local(passage, node->text);
    if (local)
        return local->name;
    const struct declared *declared = find_declared(passage, node->text, false);
    if (!declared)
        return read_undeclared(passage, node);
    if (xml_is(declared->element, "input"))
        return read_input(passage, declared);
    if (!xml_is(declared->element, "output"))
        return use(passage, declared);
    if (!xml_get(declared->element, "value"))
        return refuse(passage, node, " as a value; keep what is sent in a variable");
    return arena_format(passage->whole->arena, "%s()", use(passage, declared));
}

/* ---- Calls ---------------------------------------------------------------------------------- */

static const char *listed(struct passage *passage, const struct node *parent)
{
    struct text list = {.arena = passage->whole->arena};
    for (const struct node *item = parent->first; item; item = item->next)
        text_add_format(&list, "%s%s", item == parent->first ? "" : ", ",
                        translate_expression(passage, item, AS_ANY));
    return text_string(&list);
}

static const char *call_raise(struct passage *passage, const struct node *call)
{
    const struct declared *twin = find_declared(passage, call->first->text, false);
    if (twin && xml_is(twin->element, "input"))
        return refuse(passage, call->first, " as both an input and an event; rename the event");
    return arena_format(passage->whole->arena, "raise('%s')",
                        event_name(passage->whole, call->first->text, call->first->origin));
}

static const char *call_send(struct passage *passage, const struct node *call)
{
    const struct node *value = call->first->next;
    return arena_format(passage->whole->arena, "send({event: '%s', target: '#_parent', data: %s})",
                        call->first->text,
                        value ? translate_expression(passage, value, AS_ANY) : "1");
}

static const char *call_print(struct passage *passage, const struct node *call)
{
    struct arena *arena = passage->whole->arena;
    const char *items = listed(passage, call);
    if (call->count != 1)
        return arena_format(arena, "log('', [%s].join(' '))", items);
    return arena_format(arena, "log(%s%s)", call->first->kind == NODE_STRING ? "" : "'', ", items);
}

/* Those that become executable content, which cannot stand within a script. */
static const struct {
    const char *name;
    const char *(*translate)(struct passage *passage, const struct node *call);
} actions[] = {{"raise", call_raise}, {"send", call_send}, {"print", call_print}};

static const char *call_built_in(struct passage *passage, const struct node *call)
{
    struct arena *arena = passage->whole->arena;
    bool has_name = call->first && call->first->text;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (!same(actions[i].name, call->text) || !(has_name || actions[i].translate == call_print))
            continue;
        if (passage->script)
            return refuse(passage, call, arena_format(arena, " %s; move it out", passage->script));
        return actions[i].translate(passage, call);
    }
    if (same(call->text, "in") && has_name)
        return arena_format(arena, "In(%s)", quoted_literal(arena, call->first->text));
    const char *function = library_function(passage, call->text);
    if (function)
        return arena_format(arena, "%s(%s)", function, listed(passage, call));
    return refuse(passage, call, same(call->text, "stop") ? "; lead to a <final> instead" : "");
}

static const char *translate_call(struct passage *passage, const struct node *call)
{
    const struct declared *function = find_declared(passage, call->text, true);
    if (!function)
        return call_built_in(passage, call);
    const char *name = use(passage, function);
    return arena_format(passage->whole->arena, "%s(%s)", name, listed(passage, call));
}

/* ---- Expressions ---------------------------------------------------------------------------- */

static enum binding binding_of(const struct node *node)
{
    return node->kind == NODE_CHAIN    ? operators[node->last->op].binding
           : node->kind == NODE_UNARY  ? AS_SIGN
           : node->kind == NODE_CHOICE ? AS_ANY
                                       : AS_ATOM;
}

static const char *translate_chain(struct passage *passage, const struct node *chain)
{
    struct text text = {.arena = passage->whole->arena};
    bool is_power = chain->last->op == TOKEN_POWER;
    enum binding binding = is_power ? AS_ANY : binding_of(chain);
    text_add(&text, is_power ? "Math.pow(" : "");
    text_add(&text, translate_expression(passage, chain->first, binding));
    for (const struct node *link = chain->first->next; link; link = link->next) {
        const char *right = translate_expression(passage, link->first, binding + 1);
        if (is_power)
            text_add_format(&text, ", %s)", right);
        else
            text_add_format(&text, " %s %s", operators[link->op].sign, right);
    }
    return text_string(&text);
}

static const char *translate_choice(struct passage *passage, const struct node *node)
{
    const char *condition = translate_expression(passage, node->first, AS_OR);
    const char *yes = translate_expression(passage, node->first->next, AS_OR);
    const char *no = translate_expression(passage, node->last, AS_ANY);
    return arena_format(passage->whole->arena, "%s ? %s : %s", condition, yes, no);
}

static const char *translate_item(struct passage *passage, const struct node *node)
{
    const char *array = translate_expression(passage, node->first, AS_ATOM);
    const char *index = translate_expression(passage, node->last, AS_ANY);
    return arena_format(passage->whole->arena, "%s[%s]", array, index);
}

static const char *translate_node(struct passage *passage, const struct node *node)
{
    struct arena *arena = passage->whole->arena;
    switch (node->kind) {
    case NODE_NUMBER:
        return isinf(node->number) ? infinity(passage->whole)
                                   : arena_strdup(arena, number_exact(node->number).text);
    case NODE_BOOLEAN:
        return node->number != 0 ? "true" : "false";
    case NODE_STRING:
        return quoted_literal(arena, node->text);
    case NODE_NAME:
        return read_name(passage, node);
    case NODE_ARRAY:
        return arena_format(arena, "[%s]", listed(passage, node));
    case NODE_INDEX:
        return translate_item(passage, node);
    case NODE_MEMBER:
        return refuse(passage, node, " of another block");
    case NODE_METHOD:
        return refuse(passage, node->last, " of another block");
    case NODE_CALL:
        return translate_call(passage, node);
    case NODE_UNARY:
        return arena_format(arena, "%s%s", operators[node->op].sign,
                            translate_expression(passage, node->first, AS_ATOM));
    case NODE_CHAIN:
        return translate_chain(passage, node);
    case NODE_CHOICE:
        return translate_choice(passage, node);
    default:
        return "";
    }
}

const char *translate_expression(struct passage *passage, const struct node *node,
                                 enum binding place)
{
    const char *text = translate_node(passage, node);
    return binding_of(node) < place ? arena_format(passage->whole->arena, "(%s)", text) : text;
}

const char *translate_value(struct passage *passage, const struct node *node, bool *is_array)
{
    const char *text = translate_expression(passage, node, AS_ANY);
    *is_array = node->kind == NODE_ARRAY;
    if (node->kind != NODE_NAME)
        return text;
    const struct local_name *local = find_local(passage, node->text);
    const struct declared *declared = local ? NULL : find_declared(passage, node->text, false);
    *is_array = local ? local->is_array : declared && declared->is_array;
    return *is_array ? arena_format(passage->whole->arena, "%s.slice()", text) : text;
}

/* ---- Statements ----------------------------------------------------------------------------- */

static const char *translate_local(struct passage *passage, const struct node *node)
{
    bool is_array = false;
    const char *value = translate_value(passage, node->first, &is_array);
    return arena_format(passage->whole->arena, "%s%s = %s", passage->is_function ? "var " : "",
                        add_local(passage, node->text, is_array), value);
}

/* <assign> knows no `+=`, so that is spelt out unless the target must be worked out only once. */
static const char *translate_assignment(struct passage *passage, const struct node *node)
{
    struct arena *arena = passage->whole->arena;
    const char *target = translate_expression(passage, node->first, AS_ANY);
    const char *sign = node->op == TOKEN_ASSIGN ? "" : operators[node->op].sign;
    if (!*sign || passage->script || holds(node->first, NODE_CALL))
        return arena_format(arena, "%s %s= %s", target, sign,
                            translate_expression(passage, node->last, AS_ANY));
    return arena_format(arena, "%s = %s %s %s", target, target, sign,
                        translate_expression(passage, node->last, operators[node->op].binding + 1));
}

/* A statement that holds no other, without its semicolon. */
static const char *translate_simple(struct passage *passage, const struct node *node)
{
    switch (node->kind) {
    case NODE_DECLARE:
        return translate_local(passage, node);
    case NODE_ASSIGN:
        return translate_assignment(passage, node);
    case NODE_BREAK:
        return "break";
    case NODE_CONTINUE:
        return "continue";
    case NODE_RETURN:
        return node->first ? arena_format(passage->whole->arena, "return %s",
                                          translate_expression(passage, node->first, AS_ANY))
                           : "return";
    default:
        return translate_expression(passage, node, AS_ANY);
    }
}

static void add_statement(struct passage *passage, struct text *out, const struct node *node,
                          int indent);

static void add_body(struct passage *passage, struct text *out, const struct node *node, int indent)
{
    size_t locals = passage->locals.count;
    text_add(out, "{\n");
    add_statement(passage, out, node, indent + 2);
    text_add_format(out, "%*s}", indent, "");
    passage->locals.count = locals;
}

static void add_if(struct passage *passage, struct text *out, const struct node *node, int indent)
{
    for (const struct node *part = node->first; part; part = part->next) {
        text_add(out, part == node->first ? "" : " else ");
        if (part->next) {
            text_add_format(out, "if (%s) ", translate_expression(passage, part, AS_ANY));
            part = part->next;
        }
        add_body(passage, out, part, indent);
    }
}

/* `start` is NULL in a while loop. */
static void add_loop(struct passage *passage, struct text *out, const struct node *start,
                     const struct node *loop, int indent)
{
    const char *outer = passage->script;
    passage->script = outer ? outer : "in a loop";
    text_add(out, start ? "for (" : "while (");
    if (start)
        text_add_format(out, "%s; ", translate_simple(passage, start));
    text_add(out, translate_expression(passage, loop->first, AS_ANY));
    if (start)
        text_add_format(out, "; %s", translate_simple(passage, loop->last));
    text_add(out, ") ");
    add_body(passage, out, loop->first->next, indent);
    passage->script = outer;
}

static void add_statement(struct passage *passage, struct text *out, const struct node *node,
                          int indent)
{
    size_t locals = passage->locals.count;
    bool is_for = node->kind == NODE_BLOCK && node->count == 2 && node->last->op == TOKEN_FOR &&
                  node->last->kind == NODE_LOOP;
    if (node->kind == NODE_BLOCK && !is_for) {
        for (const struct node *child = node->first; child; child = child->next)
            add_statement(passage, out, child, indent);
    } else {
        text_add_format(out, "%*s", indent, "");
        if (node->kind == NODE_IF)
            add_if(passage, out, node, indent);
        else if (is_for || node->kind == NODE_LOOP)
            add_loop(passage, out, is_for ? node->first : NULL, is_for ? node->last : node, indent);
        else
            text_add_format(out, "%s;", translate_simple(passage, node));
        text_add_char(out, '\n');
    }
    if (node->kind == NODE_BLOCK)
        passage->locals.count = locals;
}

/* Only a function can return, so an action that does is wrapped in one. */
const char *translate_statements(struct passage *passage, const struct node *block)
{
    struct text out = {.arena = passage->whole->arena};
    const char *outer = passage->script;
    bool is_wrapped = !passage->is_function && holds(block, NODE_RETURN);
    if (is_wrapped)
        passage->script = "in code that has a 'return'";
    text_add(&out, is_wrapped ? "(function () {\n" : "");
    add_statement(passage, &out, block, passage->script ? 2 : 0);
    text_add(&out, is_wrapped ? "})();\n" : "");
    passage->script = outer;
    return text_string(&out);
}

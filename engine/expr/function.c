/* The user's functions, calls, and the effects that pass from the called to the caller. */
#include "expr/compile.h"

#include "base/text.h"
#include "expr/remarks.h"

/* ---- Effects -------------------------------------------------------------------------------- */

void note_action(struct unit *unit, struct origin origin, const char *what)
{
    unit->effects.acts = true;
    if (unit->pure_as)
        diag_error(unit->diag, origin, "%s cannot %s; do that in a script or a transition",
                   unit->pure_as, what);
}

void note_draw(struct unit *unit, struct origin origin)
{
    unit->effects.draws = true;
    if (unit->pure_as)
        diag_error(unit->diag, origin,
                   "%s cannot draw random numbers; draw them in a script, into a variable",
                   unit->pure_as);
}

static void append(struct arena *arena, index_vec *to, const index_vec *from)
{
    vec_each (const uint32_t, index, from)
        vec_push(arena, to, *index);
}

/* Gathers the effects of a function and of all that it can reach. False if one of them is still
 * being compiled, which means that it depends on the unit that calls it. */
static bool gather_effects(struct unit *unit, uint32_t called, struct effects *all)
{
    struct code *code = unit->code;
    index_vec to_visit = {0};
    vec_push(unit->arena, &to_visit, called);
    for (code->visits++; to_visit.count;) {
        struct function *function = &code->functions.items[to_visit.items[--to_visit.count]];
        if (function->visit == code->visits)
            continue;
        if (function->entry == NO_INDEX)
            return false;
        function->visit = code->visits;
        append(unit->arena, &to_visit, &function->effects.functions);
        append(unit->arena, &all->channels, &function->effects.channels);
        append(unit->arena, &all->signals, &function->effects.signals);
        all->smooth |= function->effects.smooth;
        all->draws |= function->effects.draws;
        all->acts |= function->effects.acts;
    }
    return true;
}

/* Returns whether the function reads something smooth. */
static bool note_call(struct unit *unit, const struct node *call, uint32_t function)
{
    vec_push(unit->arena, &unit->effects.functions, function);
    if (unit->function != NO_INDEX)
        return false;
    struct effects all = {0};
    if (!gather_effects(unit, function, &all))
        diag_error(unit->diag, call->origin, "this value depends on itself through '%s'",
                   call->text);
    append(unit->arena, &unit->effects.channels, &all.channels);
    append(unit->arena, &unit->effects.signals, &all.signals);
    unit->effects.smooth |= all.smooth;
    if (all.draws)
        note_draw(unit, call->origin);
    if (all.acts)
        note_action(unit, call->origin,
                    arena_format(unit->arena, "call '%s', which changes the model", call->text));
    return all.smooth;
}

/* ---- Calls ---------------------------------------------------------------------------------- */

static bool check_count(struct unit *unit, const struct node *call, size_t wanted,
                        const char *parameters)
{
    return call->count == wanted ||
           diag_error(unit->diag, call->origin, "%s(%s) takes %zu argument%s, not %u", call->text,
                      parameters, wanted, wanted == 1 ? "" : "s", (unsigned)call->count);
}

static const char *argument_name(struct unit *unit, const struct node *call, size_t index)
{
    return arena_format(unit->arena, "argument %zu of '%s'", index + 1, call->text);
}

static struct operand compile_numbers(struct unit *unit, const struct node *node, const char *what)
{
    struct operand array = compile_expression(unit, node);
    if (array.type == TYPE_UNKNOWN || (array.type == TYPE_NUMBER && array.length))
        return array;
    diag_error(unit->diag, node->origin, "%s must be an array of numbers such as [1, 2], not %s",
               what, operand_describe(array));
    return operand_faulty();
}

bool compile_arguments(struct unit *unit, const struct node *call, const char *signature,
                       const char *parameters, struct operand *arguments)
{
    if (!check_count(unit, call, strlen(signature), parameters))
        return false;
    bool sound = true;
    size_t i = 0;
    for (const struct node *node = call->first; node; node = node->next, i++) {
        const char *what = argument_name(unit, call, i);
        enum type type = signature[i] == 's' ? TYPE_STRING : TYPE_NUMBER;
        arguments[i] = signature[i] == 'a' ? compile_numbers(unit, node, what)
                                           : compile_value(unit, node, type, what);
        sound &= arguments[i].type != TYPE_UNKNOWN;
    }
    unit->origin = call->origin.file ? call->origin : unit->origin;
    return sound;
}

static struct operand call_function(struct unit *unit, const struct node *call, uint32_t number)
{
    struct function *function = &unit->code->functions.items[number];
    struct text names = {.arena = unit->arena};
    vec_each (const char *const, name, &function->parameter_names)
        text_add_format(&names, "%s%s", names.length ? ", " : "", *name);
    if (!check_count(unit, call, function->parameters.count, text_string(&names)))
        return operand_faulty();

    /* A function that is called before its first `return` has been seen gives a number. */
    if (function->entry == NO_INDEX && function->result == TYPE_UNKNOWN)
        function->result = TYPE_NUMBER;
    struct operand result = operand_at(function->result, unit_registers(unit, 1));
    uint32_t first = unit_registers(unit, call->count), i = 0;
    for (const struct node *node = call->first; node; node = node->next, i++) {
        struct operand argument =
            compile_value(unit, node, function->parameters.items[i], argument_name(unit, call, i));
        emit_move(unit, first + i, argument);
        result.smooth |= argument.smooth;
    }
    result.smooth |= note_call(unit, call, number);
    result.smooth &= result.type == TYPE_NUMBER;
    emit_at(unit, call->origin, OP_CALL, result.cell, first, number);
    return result;
}

bool may_change_values(struct unit *unit, const struct node *node)
{
    if (node->kind == NODE_METHOD)
        return true;
    for (const struct node *child = node->first; child; child = child->next)
        if (may_change_values(unit, child))
            return true;
    struct symbol symbol;
    return node->kind == NODE_CALL && unit->environment->find(unit, node, true, &symbol) &&
           (symbol.kind == SYMBOL_FUNCTION || symbol.may_change);
}

struct operand compile_call(struct unit *unit, const struct node *call)
{
    struct symbol symbol;
    bool known = resolve(unit, call, &symbol);
    if (known && symbol.kind == SYMBOL_INTRINSIC)
        return symbol.compile(unit, call, symbol.data);
    if (known && symbol.kind == SYMBOL_FUNCTION)
        return call_function(unit, call, symbol.number);
    return operand_faulty();
}

/* ---- Definitions ---------------------------------------------------------------------------- */

static void read_parameter(struct lexer *lexer, struct code *code, struct function *function)
{
    if (lexer->token.kind != TOKEN_NAME || strchr(lexer->token.text, '.')) {
        lexer_fail(lexer, "expected the name of a parameter");
        return;
    }
    vec_each (const char *const, name, &function->parameter_names)
        if (same(*name, lexer->token.text))
            lexer_fail(lexer, "there are two parameters named '%s'", *name);
    vec_push(code->arena, &function->parameter_names, lexer->token.text);
    lexer_advance(lexer);
    enum type type = TYPE_NUMBER;
    if (lexer->token.kind == TOKEN_COLON) {
        lexer_advance(lexer);
        if (lexer->token.kind != TOKEN_NAME || !type_parse(lexer->token.text, &type))
            lexer_fail(lexer, "expected 'number', 'boolean', 'string' or 'token'");
        lexer_advance(lexer);
    }
    vec_push(code->arena, &function->parameters, type);
    if (lexer->token.kind == TOKEN_COMMA)
        lexer_advance(lexer);
}

void read_parameters(struct code *code, struct function *function, struct source parameters,
                     rube_diagnostics *diag)
{
    struct lexer lexer;
    for (lexer_start(&lexer, code->arena, parameters, diag); lexer.token.kind != TOKEN_END;)
        read_parameter(&lexer, code, function);
}

uint32_t declare_function(struct code *code, const char *name, struct source parameters,
                          enum type result, rube_diagnostics *diag)
{
    struct function function = {.name = arena_strdup(code->arena, name),
                                .entry = NO_INDEX,
                                .running = code_cells(code, 1),
                                .result = result};
    read_parameters(code, &function, parameters, diag);
    vec_push(code->arena, &code->functions, function);
    return (uint32_t)code->functions.count - 1;
}

static bool can_break(const struct node *node)
{
    for (const struct node *child = node->first; child; child = child->next)
        if (child->kind != NODE_LOOP && can_break(child))
            return true;
    return node->kind == NODE_BREAK;
}

static bool returns_a_value(const struct node *node)
{
    for (const struct node *child = node->first; child; child = child->next)
        if (node->kind == NODE_RETURN || returns_a_value(child))
            return true;
    return node->kind == NODE_FAULT;
}

static bool always_returns(const struct node *node)
{
    const struct node *child = node->first;
    switch (node->kind) {
    case NODE_BLOCK:
        while (child && !always_returns(child))
            child = child->next;
        return child;
    case NODE_IF:
        while (child && child->next && always_returns(child->next))
            child = child->next->next;
        return child && !child->next && always_returns(child);
    case NODE_LOOP:
        return child->kind == NODE_BOOLEAN && child->number != 0 && !can_break(node);
    default:
        return node->kind == NODE_RETURN || node->kind == NODE_FAULT;
    }
}

void bind_parameters(struct unit *unit, uint32_t number)
{
    const struct function *function = &unit->code->functions.items[number];
    for (size_t i = 0; i < function->parameters.count; i++) {
        struct operand cell = operand_at(function->parameters.items[i], unit_registers(unit, 1));
        unit_bind(unit, function->parameter_names.items[i],
                  (struct symbol){.kind = SYMBOL_LOCAL, .operand = cell});
        if (unit->remarks)
            remark_local(unit);
    }
}

void compile_function(struct unit *unit, uint32_t number, const struct node *body)
{
    struct function *function = &unit->code->functions.items[number];
    unit->function = number;
    if (function->result == TYPE_UNKNOWN && !returns_a_value(body))
        function->result = TYPE_NOTHING; /* before it can call itself */
    bind_parameters(unit, number);
    compile_statement(unit, body);
    if (always_returns(body))
        return;
    if (function->result == TYPE_UNKNOWN)
        function->result = TYPE_NOTHING;
    if (function->result != TYPE_NOTHING)
        diag_error(unit->diag, body->origin, "'%s' can end without returning a value",
                   function->name);
}

void finish_function(struct unit *unit)
{
    struct code *code = unit->code;
    struct function *function = &code->functions.items[unit->function];
    struct compiled compiled = unit_finish(unit, operand_nothing());
    function->entry = compiled.entry;
    function->registers = compiled.registers;
    function->register_count = unit->register_count;
    const struct effects *own = &unit->effects;
    function->effects =
        (struct effects){.smooth = own->smooth, .draws = own->draws, .acts = own->acts};
    append(code->arena, &function->effects.channels, &own->channels);
    append(code->arena, &function->effects.signals, &own->signals);
    append(code->arena, &function->effects.functions, &own->functions);
}

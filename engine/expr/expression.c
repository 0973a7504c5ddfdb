/* Names, operators and arrays. */
#include "expr/compile.h"

#include "base/number.h"
#include "expr/builtins.h"
#include "expr/machine.h"
#include "expr/remarks.h"

struct operand require_value(struct unit *unit, struct operand value, struct origin origin,
                             enum type type, const char *what)
{
    bool fits = type == TYPE_UNKNOWN ? value.type != TYPE_NOTHING : value.type == type;
    if (value.type == TYPE_UNKNOWN)
        return operand_faulty();
    if (fits && !value.length)
        return value;
    const char *advice = "";
    if (value.length)
        advice = "; pick an item with [ ]";
    else if (type == TYPE_BOOLEAN && value.type == TYPE_NUMBER)
        advice = "; compare it, as in 'x != 0'";
    else if (type == TYPE_NUMBER && value.type == TYPE_BOOLEAN)
        advice = "; choose a number, as in 'x ? 1 : 0'";
    diag_error(unit->diag, origin, "%s must be %s, not %s%s", what,
               operand_describe(operand_at(type, 0)), operand_describe(value), advice);
    return operand_faulty();
}

struct operand compile_value(struct unit *unit, const struct node *node, enum type type,
                             const char *what)
{
    return require_value(unit, compile_expression(unit, node), node->origin, type, what);
}

/* ---- Names ---------------------------------------------------------------------------------- */

static bool find(struct unit *unit, const struct node *name, bool callable, struct symbol *symbol)
{
    for (size_t i = unit->locals.count; i-- > 0;) {
        if (same(unit->locals.items[i].name, name->text) &&
            (unit->locals.items[i].symbol.kind == SYMBOL_INTRINSIC) == callable) {
            *symbol = unit->locals.items[i].symbol;
            return true;
        }
    }
    return unit->environment->find(unit, name, callable, symbol) ||
           builtin_find(name->text, callable, symbol);
}

static const char *advise_on(struct unit *unit, const struct node *name, bool callable)
{
    struct symbol other;
    if (find(unit, name, !callable, &other))
        return callable ? "; it is a value, which cannot be called"
                        : "; it is a function, so call it with ( )";
    struct suggestion suggestion = {.wanted = name->text};
    vec_each (const struct local, local, &unit->locals)
        if (!callable)
            suggestion_offer(&suggestion, local->name);
    unit->environment->suggest(unit, callable, &suggestion);
    builtin_suggest(callable, &suggestion);
    return suggestion_text(unit->arena, &suggestion);
}

bool resolve(struct unit *unit, const struct node *name, struct symbol *symbol)
{
    bool callable = name->kind == NODE_CALL;
    if (find(unit, name, callable, symbol))
        return true;
    return diag_error(unit->diag, name->origin, "unknown %s '%s'%s", callable ? "function" : "name",
                      name->text,
                      diag_saturated(unit->diag) ? "" : advise_on(unit, name, callable));
}

const char *compile_token_of(struct unit *unit, const struct node *name, struct operand *token)
{
    const char *dot = name->kind == NODE_NAME ? strrchr(name->text, '.') : NULL;
    struct symbol symbol;
    if (!dot || !unit->environment->access || find(unit, name, false, &symbol))
        return NULL;
    struct node holder = *name;
    holder.text = arena_format(unit->arena, "%.*s", (int)(dot - name->text), name->text);
    if (!find(unit, &holder, false, &symbol) || symbol.operand.length ||
        (symbol.operand.type != TYPE_TOKEN && symbol.operand.type != TYPE_UNKNOWN))
        return NULL;
    *token = emit_read(unit, symbol);
    return dot + 1;
}

static struct operand compile_name(struct unit *unit, const struct node *name)
{
    struct operand token;
    const char *attribute = compile_token_of(unit, name, &token);
    if (attribute)
        return unit->environment->access(unit, name->origin, token, attribute, NULL);
    struct symbol symbol;
    if (!resolve(unit, name, &symbol))
        return operand_faulty();
    struct operand value = emit_read(unit, symbol);
    return unit->copies_reads && symbol.kind != SYMBOL_LOCAL ? emit_copy(unit, value) : value;
}

/* ---- Arrays --------------------------------------------------------------------------------- */

struct operand compile_array(struct unit *unit, const struct node *node)
{
    if (!node->count) {
        diag_error(unit->diag, node->origin, "an array needs at least one item");
        return operand_faulty();
    }
    struct operand *items = arena_array(unit->arena, node->count, struct operand);
    struct operand array = {.type = TYPE_UNKNOWN, .constant = true};
    bool faulty = false;
    for (const struct node *child = node->first; child; child = child->next) {
        struct operand item = compile_value(unit, child, array.type, "each item");
        items[array.length++] = item;
        faulty |= item.type == TYPE_UNKNOWN;
        array.type = items[0].type;
        array.constant &= item.constant;
        array.smooth |= item.smooth;
    }
    if (faulty)
        return operand_faulty();
    array.cell =
        array.constant ? code_cells(unit->code, array.length) : unit_registers(unit, array.length);
    for (uint32_t i = 0; i < array.length; i++) {
        if (array.constant)
            unit->code->cells.items[array.cell + i] = items[i].value;
        else
            emit_move(unit, array.cell + i, items[i]);
    }
    return array;
}

struct operand check_index(struct unit *unit, const struct node *node, struct operand array,
                           struct operand index)
{
    if (array.type == TYPE_UNKNOWN || index.type == TYPE_UNKNOWN)
        return operand_faulty();
    if (!array.length) {
        diag_error(unit->diag, node->origin, "only an array has items, and this is %s",
                   operand_describe(array));
        return operand_faulty();
    }
    if (index.constant && index.value >= 0 && index.value < array.length &&
        index.value == floor(index.value))
        return index;
    /* A constant that is out of range fails only if it is reached: a test may guard it. */
    const char *name = node->first->kind == NODE_NAME ? node->first->text : "[...]";
    struct operand checked = operand_at(TYPE_NUMBER, unit_cell(unit, index));
    checked.smooth = index.smooth;
    emit_at(unit, node->origin, OP_CHECK_INDEX, names_add(&unit->code->strings, name), checked.cell,
            array.length);
    return checked;
}

struct operand compile_index(struct unit *unit, const struct node *node, struct operand array)
{
    return check_index(unit, node, array, compile_value(unit, node->last, TYPE_NUMBER, "an index"));
}

struct operand emit_item(struct unit *unit, struct operand array, struct operand index)
{
    if (index.type == TYPE_UNKNOWN)
        return operand_faulty();
    struct operand item = operand_at(array.type, array.cell + (uint32_t)index.value);
    item.smooth = array.smooth || index.smooth;
    if (index.constant && array.constant)
        return operand_constant(array.type, unit->code->cells.items[item.cell]);
    uint32_t source = item.cell;
    item.cell = unit_registers(unit, 1);
    if (index.constant)
        emit(unit, OP_MOVE, item.cell, source, 0);
    else
        emit(unit, OP_LOAD, item.cell, array.cell, index.cell);
    return item;
}

static struct operand compile_item(struct unit *unit, const struct node *node)
{
    struct operand array = compile_expression(unit, node->first);
    return emit_item(unit, array, compile_index(unit, node, array));
}

/* ---- Operators ------------------------------------------------------------------------------ */

static const struct {
    enum opcode opcode;
    bool swapped;
} operations[] = {
    [TOKEN_PLUS] = {OP_ADD},
    [TOKEN_MINUS] = {OP_SUBTRACT},
    [TOKEN_TIMES] = {OP_MULTIPLY},
    [TOKEN_DIVIDE] = {OP_DIVIDE},
    [TOKEN_REMAINDER] = {OP_REMAINDER},
    [TOKEN_POWER] = {OP_POWER},
    [TOKEN_LESS] = {OP_LESS},
    [TOKEN_LESS_EQUAL] = {OP_LESS_EQUAL},
    [TOKEN_GREATER] = {OP_LESS, true},
    [TOKEN_GREATER_EQUAL] = {OP_LESS_EQUAL, true},
    [TOKEN_EQUAL] = {OP_EQUAL},
    [TOKEN_UNEQUAL] = {OP_UNEQUAL},
};

static struct operand require_operand(struct unit *unit, struct operand value, enum type type,
                                      enum token_kind op, struct origin origin)
{
    if (value.type == type && !value.length)
        return value;
    const char *what = arena_format(unit->arena, "an operand of '%s'", token_spelling(op));
    return require_value(unit, value, origin, type, what);
}

struct operand compile_operator(struct unit *unit, enum token_kind op, struct operand left,
                                struct operand right, struct origin origin)
{
    if (left.type == TYPE_UNKNOWN || right.type == TYPE_UNKNOWN)
        return operand_faulty();
    bool joins = op == TOKEN_PLUS && (left.type == TYPE_STRING || right.type == TYPE_STRING);
    bool any_type = joins || op == TOKEN_EQUAL || op == TOKEN_UNEQUAL;
    left = require_operand(unit, left, any_type ? TYPE_UNKNOWN : TYPE_NUMBER, op, origin);
    right = require_operand(unit, right, any_type ? TYPE_UNKNOWN : TYPE_NUMBER, op, origin);
    if (left.type == TYPE_UNKNOWN || right.type == TYPE_UNKNOWN)
        return operand_faulty();
    if (joins)
        return emit_join(unit, left, right, origin);
    if (left.type != right.type) {
        diag_error(unit->diag, origin, "cannot compare %s with %s", operand_describe(left),
                   operand_describe(right));
        return operand_faulty();
    }
    if (any_type && unit->pure_as && !unit->is_stepped && (left.smooth || right.smooth))
        diag_warning(unit->diag, origin,
                     "a value that flows is hardly ever exactly equal to another; test for "
                     "crossing with 'ge' or 'le'");
    unit->origin = origin.file ? origin : unit->origin;
    return operations[op].swapped ? emit_operation(unit, operations[op].opcode, right, left)
                                  : emit_operation(unit, operations[op].opcode, left, right);
}

/* `and` and `or` evaluate their right side only if it decides the result. */
static struct operand compile_logic(struct unit *unit, struct operand left, const struct node *link)
{
    const char *what = link->op == TOKEN_AND ? "an operand of 'and'" : "an operand of 'or'";
    left = require_value(unit, left, link->origin, TYPE_BOOLEAN, what);
    if (left.constant && (left.value != 0) == (link->op == TOKEN_AND))
        return compile_value(unit, link->first, TYPE_BOOLEAN, what);
    struct operand result = operand_at(TYPE_BOOLEAN, unit_registers(unit, 1));
    emit_move(unit, result.cell, left);
    uint32_t decided = emit_jump(unit, link->op == TOKEN_AND ? OP_JUMP_UNLESS : OP_JUMP_IF, result);
    struct operand right = compile_value(unit, link->first, TYPE_BOOLEAN, what);
    emit_move(unit, result.cell, right);
    emit_target(unit, decided);
    return left.constant ? left : result;
}

static struct operand compile_chain(struct unit *unit, const struct node *chain)
{
    struct operand value = compile_expression(unit, chain->first);
    for (const struct node *link = chain->first->next; link; link = link->next) {
        if (link->op == TOKEN_AND || link->op == TOKEN_OR)
            value = compile_logic(unit, value, link);
        else
            value = compile_operator(unit, link->op, value, compile_expression(unit, link->first),
                                     link->origin);
    }
    return value;
}

static struct operand compile_unary(struct unit *unit, const struct node *node)
{
    bool logical = node->op == TOKEN_NOT;
    struct operand value = compile_value(unit, node->first, logical ? TYPE_BOOLEAN : TYPE_NUMBER,
                                         logical ? "what is negated" : "what has a sign");
    if (node->op == TOKEN_PLUS)
        return value;
    return emit_operation(unit, logical ? OP_NOT : OP_NEGATE, value, value);
}

static bool is_leaf(const struct node *node)
{
    return node->kind <= NODE_NAME;
}

static struct operand compile_choice(struct unit *unit, const struct node *node)
{
    static const char first[] = "the value before ':'", second[] = "the value after ':'";
    struct operand condition = compile_value(unit, node->first, TYPE_BOOLEAN, "the condition");
    if (is_leaf(node->first->next) && is_leaf(node->last)) {
        struct operand yes = compile_value(unit, node->first->next, TYPE_UNKNOWN, first);
        return emit_select(unit, condition, yes, compile_value(unit, node->last, yes.type, second));
    }
    uint32_t cell = unit_registers(unit, 1);
    uint32_t to_no = emit_jump(unit, OP_JUMP_UNLESS, condition);
    struct operand yes = compile_value(unit, node->first->next, TYPE_UNKNOWN, first);
    emit_move(unit, cell, yes);
    uint32_t to_end = emit_jump(unit, OP_JUMP, operand_nothing());
    emit_target(unit, to_no);
    struct operand no = compile_value(unit, node->last, yes.type, second);
    emit_move(unit, cell, no);
    emit_target(unit, to_end);
    struct operand result = operand_at(no.type, cell);
    result.smooth = yes.smooth || no.smooth;
    return result;
}

static struct operand compile_node(struct unit *unit, const struct node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
        return operand_constant(TYPE_NUMBER, node->number);
    case NODE_BOOLEAN:
        return operand_constant(TYPE_BOOLEAN, node->number);
    case NODE_STRING:
        return operand_constant(TYPE_STRING, names_add(&unit->code->strings, node->text));
    case NODE_NAME:
        return compile_name(unit, node);
    case NODE_ARRAY:
        return compile_array(unit, node);
    case NODE_INDEX:
        return node->first->kind == NODE_MEMBER ? compile_for_instance(unit, node)
                                                : compile_item(unit, node);
    case NODE_MEMBER:
        return compile_member(unit, node);
    case NODE_METHOD:
        return compile_for_instance(unit, node);
    case NODE_CALL:
        return acts_on_instance(unit, node) ? compile_for_instance(unit, node)
                                            : compile_call(unit, node);
    case NODE_UNARY:
        return compile_unary(unit, node);
    case NODE_CHAIN:
        return compile_chain(unit, node);
    case NODE_CHOICE:
        return compile_choice(unit, node);
    default:
        return operand_faulty();
    }
}

/* Operands are evaluated from left to right. Only a call can tell, so only then are they copied. */
struct operand compile_expression(struct unit *unit, const struct node *node)
{
    if (unit->depth++ == 0)
        unit->copies_reads = !unit->pure_as && may_change_values(unit, node);
    struct remark_start start = unit->remarks ? remark_begin(unit) : (struct remark_start){0};
    struct operand value = compile_node(unit, node);
    if (unit->remarks)
        remark_end(unit, start, node, value);
    unit->depth--;
    return value;
}

#include "expr/builtins.h"

#include "base/number.h"
#include "expr/compile.h"
#include "expr/lookup.h"
#include "expr/machine.h"

enum { LONGEST_STRING = 1 << 20, MOST_STRING_MEGABYTES = 500, MOST_DECIMALS = 15 };

/* ---- Strings -------------------------------------------------------------------------------- */

static double join(struct machine *machine, const double *arguments, const struct native_call *call)
{
    text_clear(&machine->scratch);
    machine_show(machine, &machine->scratch, call->number / TYPE_UNKNOWN, arguments[0]);
    machine_show(machine, &machine->scratch, call->number % TYPE_UNKNOWN, arguments[1]);
    if (machine->scratch.length > LONGEST_STRING)
        machine_fail(machine, call->origin, "the string has grown longer than %d bytes",
                     LONGEST_STRING);
    if (machine->string_bytes / 1000000 >= MOST_STRING_MEGABYTES)
        machine_fail(machine, call->origin,
                     "the strings made so far take %d MB, since a run keeps each; pass the parts "
                     "to print() instead of joining them",
                     MOST_STRING_MEGABYTES);
    return machine_intern(machine, text_string(&machine->scratch));
}

struct operand emit_join(struct unit *unit, struct operand left, struct operand right,
                         struct origin origin)
{
    struct native_call call = {join, NULL, left.type * TYPE_UNKNOWN + right.type, origin};
    return emit_native(unit, call, TYPE_STRING, (struct operand[]){left, right}, 2);
}

static double fixed(struct machine *machine, const double *arguments,
                    const struct native_call *call)
{
    if (!(arguments[1] >= 0 && arguments[1] <= MOST_DECIMALS))
        machine_fail(machine, call->origin, "the decimal places must be from 0 to %d, not %s",
                     MOST_DECIMALS, number_exact(arguments[1]).text);
    struct numeral numeral = number_fixed(arguments[0], (int)arguments[1]);
    const char *point = strchr(numeral.text, '.');
    text_clear(&machine->scratch);
    text_add(&machine->scratch, numeral.text);
    size_t places = isfinite(arguments[0]) && !strchr(numeral.text, 'e') ? (size_t)arguments[1] : 0;
    for (size_t shown = point ? strlen(point + 1) : 0; shown < places; shown++)
        text_add(&machine->scratch, shown ? "0" : ".0");
    return machine_intern(machine, text_string(&machine->scratch));
}

/* ---- Tables --------------------------------------------------------------------------------- */

/* Adds the slopes of the first and the last segment beyond the ends. */
static struct operand extrapolate(struct unit *unit, struct operand x, struct operand xs,
                                  struct operand ys)
{
    struct operand parts[] = {x, xs, ys, operand_constant(TYPE_NUMBER, xs.length - 1)};
    return compile_template(unit,
                            "lookup(a, b, c)"
                            " + (a < b[0] ? (a - b[0]) * (c[1] - c[0]) / (b[1] - b[0]) : 0)"
                            " + (a > b[d] ? (a - b[d]) * (c[d] - c[d-1]) / (b[d] - b[d-1]) : 0)",
                            parts);
}

static bool says(const struct node *node, const char *word)
{
    return node && node->kind == NODE_STRING && same(node->text, word);
}

static struct operand compile_lookup(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct operand arguments[4];
    const struct node *manner = call->count == 4 ? call->last : NULL;
    if (!compile_arguments(unit, call, manner ? "naas" : "naa", "x, xs, ys", arguments))
        return operand_faulty();
    if (arguments[1].length != arguments[2].length)
        diag_error(unit->diag, call->origin, "the two arrays of 'lookup' must be of equal length");
    else if (says(manner, "extrapolate") && arguments[1].length > 1)
        return extrapolate(unit, arguments[0], arguments[1], arguments[2]);
    else if (!manner || says(manner, "step") || says(manner, "extrapolate"))
        return emit_lookup(unit, arguments[0], arguments[1], arguments[2], !says(manner, "step"));
    else
        diag_error(unit->diag, manner->origin, "a fourth argument is 'step' or 'extrapolate'");
    return operand_faulty();
}

static struct operand compile_len(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct effects unread = unit->effects; /* only the length is used, and that never changes */
    struct operand array =
        call->count == 1 ? compile_expression(unit, call->first) : operand_nothing();
    unit->effects.channels.count = unread.channels.count;
    if (array.length)
        return operand_constant(TYPE_NUMBER, array.length);
    if (array.type != TYPE_UNKNOWN)
        diag_error(unit->diag, call->origin, "len(array) takes one array");
    return operand_faulty();
}

static double total(struct machine *machine, const double *arguments,
                    const struct native_call *call)
{
    (void)call;
    const double *items = machine->frame + (size_t)arguments[0];
    double sum = 0;
    for (size_t i = 0; i < (size_t)arguments[1]; i++)
        sum += items[i];
    return sum;
}

/* ---- Numbers -------------------------------------------------------------------------------- */

/* What a built-in function compiles to: an opcode, a C function of two numbers, or a native. */
struct builtin {
    const char *name, *signature, *parameters;
    intrinsic_function *compile;
    double (*apply)(double x, double y);
    native_function *native;
    enum opcode op;
    enum type result;
};

static double apply_binary(struct machine *machine, const double *arguments,
                           const struct native_call *call)
{
    (void)machine;
    return ((const struct builtin *)call->data)->apply(arguments[0], arguments[1]);
}

static struct operand compile_plain(struct unit *unit, const struct node *call, const void *data)
{
    const struct builtin *builtin = data;
    struct operand arguments[2];
    if (!compile_arguments(unit, call, builtin->signature, builtin->parameters, arguments))
        return operand_faulty();
    if (builtin->op)
        return emit_operation(unit, builtin->op, arguments[0], arguments[call->count - 1]);
    struct native_call native = {builtin->native, builtin, 0, call->origin};
    return emit_native(unit, native, builtin->result, arguments, call->count);
}

static struct operand compile_extreme(struct unit *unit, const struct node *call, const void *data)
{
    const struct builtin *builtin = data;
    if (call->count < 2) {
        diag_error(unit->diag, call->origin, "'%s' takes two or more numbers", call->text);
        return operand_faulty();
    }
    const char *what = arena_format(unit->arena, "each argument of '%s'", call->text);
    struct operand extreme = compile_value(unit, call->first, TYPE_NUMBER, what);
    for (const struct node *node = call->first->next; node; node = node->next)
        extreme = emit_operation(unit, builtin->op, extreme,
                                 compile_value(unit, node, TYPE_NUMBER, what));
    return extreme;
}

static struct operand compile_clamp(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct operand arguments[3];
    if (!compile_arguments(unit, call, "nnn", "x, low, high", arguments))
        return operand_faulty();
    struct operand raised = emit_operation(unit, OP_MAX, arguments[0], arguments[1]);
    return emit_operation(unit, OP_MIN, raised, arguments[2]);
}

static struct operand compile_math(struct unit *unit, const struct node *call, const void *data)
{
    const struct math_function *function = data;
    struct operand x;
    if (!compile_arguments(unit, call, "n", "x", &x))
        return operand_faulty();
    if (x.constant)
        return operand_constant(TYPE_NUMBER, function->apply(x.value));
    struct operand result = x;
    result.cell = unit_registers(unit, 1);
    result.smooth &= !function->stair;
    if (function->stair && unit_decides(unit, x, x))
        emit_at(unit, unit->origin, OP_DECIDE, 0, 0, 0);
    emit(unit, OP_MATH, result.cell, x.cell, (uint32_t)(function - math_functions));
    return result;
}

/* ---- Names ---------------------------------------------------------------------------------- */

static const struct builtin builtins[] = {
    {"abs", "n", "x", compile_plain, .op = OP_ABS},
    {"pow", "nn", "x, y", compile_plain, .op = OP_POWER},
    {"atan2", "nn", "y, x", compile_plain, .apply = atan2, .native = apply_binary},
    {"hypot", "nn", "x, y", compile_plain, .apply = hypot, .native = apply_binary},
    {"mod", "nn", "x, y", compile_plain, .op = OP_MODULO},
    {"sum", "a", "array", compile_plain, .native = total},
    {"fixed", "nn", "x, places", compile_plain, .native = fixed, .result = TYPE_STRING},
    {"min", .compile = compile_extreme, .op = OP_MIN},
    {"max", .compile = compile_extreme, .op = OP_MAX},
    {"clamp", .compile = compile_clamp},
    {"len", .compile = compile_len},
    {"lookup", .compile = compile_lookup},
};

static const struct {
    const char *name;
    struct operand operand;
} values[] = {
    {"time", {.cell = CELL_TIME, .smooth = true}},
    {"pi", {.constant = true, .value = 3.14159265358979323846}},
    {"inf", {.constant = true, .value = INFINITY}},
};

static bool found(struct symbol *symbol, intrinsic_function *compile, const void *data)
{
    *symbol = (struct symbol){.kind = SYMBOL_INTRINSIC, .compile = compile, .data = data};
    return true;
}

static bool find_function(const char *name, struct symbol *symbol)
{
    for (const struct math_function *function = math_functions; function->name; function++)
        if (same(function->name, name))
            return found(symbol, compile_math, function);
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (same(builtins[i].name, name))
            return found(symbol, builtins[i].compile, &builtins[i]);
    return false;
}

bool builtin_find(const char *name, bool callable, struct symbol *symbol)
{
    if (callable)
        return find_function(name, symbol);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (same(values[i].name, name)) {
            *symbol = (struct symbol){.operand = values[i].operand, .advice = "; it is built in"};
            return true;
        }
    }
    return false;
}

void builtin_suggest(bool callable, struct suggestion *suggestion)
{
    for (size_t i = 0; !callable && i < COUNT_OF(values); i++)
        suggestion_offer(suggestion, values[i].name);
    for (size_t i = 0; callable && math_functions[i].name; i++)
        suggestion_offer(suggestion, math_functions[i].name);
    for (size_t i = 0; callable && i < COUNT_OF(builtins); i++)
        suggestion_offer(suggestion, builtins[i].name);
}

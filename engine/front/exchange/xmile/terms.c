#include "front/exchange/xmile/terms.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

enum cohesion cohesion_of(enum token_kind op)
{
    switch (op) {
    case TOKEN_OR:
        return COHESION_OR;
    case TOKEN_AND:
        return COHESION_AND;
    case TOKEN_PLUS:
    case TOKEN_MINUS:
        return COHESION_SUM;
    case TOKEN_TIMES:
    case TOKEN_DIVIDE:
    case TOKEN_REMAINDER:
        return COHESION_PRODUCT;
    case TOKEN_POWER:
        return COHESION_POWER;
    default:
        return COHESION_COMPARISON;
    }
}

double operation_value(enum token_kind op, double left, double right)
{
    const double values[] = {
        [TOKEN_PLUS] = left + right,
        [TOKEN_MINUS] = left - right,
        [TOKEN_TIMES] = left * right,
        [TOKEN_DIVIDE] = left / right,
        [TOKEN_REMAINDER] = left - right * floor(left / right),
        [TOKEN_POWER] = pow(left, right),
        [TOKEN_LESS] =
            left<right, [TOKEN_LESS_EQUAL] = left <= right, [TOKEN_GREATER] = left> right,
        [TOKEN_GREATER_EQUAL] = left >= right,
        [TOKEN_EQUAL] = left == right,
        [TOKEN_UNEQUAL] = left != right,
        [TOKEN_AND] = left != 0 && right != 0,
        [TOKEN_OR] = left != 0 || right != 0,
    };
    return values[op];
}

/* Words spare the reader of MXL its entities. */
static const char *spelling_of(enum token_kind op)
{
    static const char *const words[TOKEN_NOT] = {
        [TOKEN_LESS] = "lt",          [TOKEN_LESS_EQUAL] = "le", [TOKEN_GREATER] = "gt",
        [TOKEN_GREATER_EQUAL] = "ge", [TOKEN_AND] = "and",       [TOKEN_OR] = "or"};
    return words[op] ? words[op] : token_spelling(op);
}

static bool is_boolean(enum cohesion cohesion)
{
    return cohesion >= COHESION_OR && cohesion <= COHESION_COMPARISON;
}

static const char *within(struct arena *arena, struct term term, enum cohesion least)
{
    return term.cohesion >= least ? term.text : arena_format(arena, "(%s)", term.text);
}

static const char *as_number(struct arena *arena, struct term term, enum cohesion least)
{
    if (is_boolean(term.cohesion))
        term = (struct term){arena_format(arena, "%s ? 1 : 0", term.text),
                             .cohesion = COHESION_CHOICE};
    return within(arena, term, least);
}

static const char *as_boolean(struct arena *arena, struct term term, enum cohesion least)
{
    if (!is_boolean(term.cohesion))
        term = (struct term){arena_format(arena, "%s != 0", within(arena, term, COHESION_SUM)),
                             .cohesion = COHESION_COMPARISON};
    return within(arena, term, least);
}

const char *term_text(struct arena *arena, struct term term)
{
    return as_number(arena, term, COHESION_CHOICE);
}

struct term term_name(const char *name)
{
    return (struct term){name, .cohesion = COHESION_WHOLE};
}

struct term term_number(struct arena *arena, double value)
{
    return (struct term){arena_strdup(arena, number_exact(value).text),
                         value < 0 ? COHESION_SIGN : COHESION_WHOLE, true, true, value};
}

struct term term_unary(struct arena *arena, enum token_kind op, struct term operand)
{
    bool is_not = op == TOKEN_NOT;
    const char *text =
        is_not ? arena_format(arena, "not %s", as_boolean(arena, operand, COHESION_WHOLE))
               : arena_format(arena, "-%s", as_number(arena, operand, COHESION_POWER));
    return (struct term){text, is_not ? COHESION_NOT : COHESION_SIGN, operand.is_fixed,
                         operand.is_known, is_not ? operand.value == 0 : -operand.value};
}

struct term term_binary(struct arena *arena, struct term left, enum token_kind op,
                        struct term right)
{
    enum cohesion own = cohesion_of(op);
    struct term term = {NULL, own, left.is_fixed && right.is_fixed, left.is_known && right.is_known,
                        operation_value(op, left.value, right.value)};
    if (op == TOKEN_REMAINDER) {
        term.text = term_call(arena, "mod", (struct term[]){left, right}, 2).text;
        term.cohesion = COHESION_WHOLE;
        return term;
    }
    const char *(*as_operand)(struct arena *, struct term, enum cohesion) =
        own <= COHESION_AND ? as_boolean : as_number;
    bool chains = own != COHESION_POWER && own != COHESION_COMPARISON;
    term.text = arena_format(arena, "%s %s %s", as_operand(arena, left, chains ? own : own + 1),
                             spelling_of(op), as_operand(arena, right, own + 1));
    return term;
}

/* The terms with a separator between them, as one that is fixed if they all are. */
static struct term listed(struct arena *arena, const struct term *terms, size_t count,
                          const char *separator, enum cohesion least)
{
    struct text text = {.arena = arena};
    bool is_fixed = true;
    for (size_t i = 0; i < count; i++) {
        text_add(&text, i ? separator : "");
        text_add(&text, as_number(arena, terms[i], least));
        is_fixed &= terms[i].is_fixed;
    }
    return (struct term){text_string(&text), .is_fixed = is_fixed};
}

struct term term_series(struct arena *arena, enum token_kind op, const term_vec *terms)
{
    if (terms->count < 2)
        return terms->count ? terms->items[0] : term_number(arena, op == TOKEN_TIMES);
    struct term series = listed(arena, terms->items, terms->count,
                                op == TOKEN_TIMES ? " * " : " + ", cohesion_of(op) + 1);
    series.cohesion = cohesion_of(op);
    return series;
}

struct term term_choice(struct arena *arena, struct term condition, struct term yes, struct term no)
{
    return (struct term){
        arena_format(arena, "%s ? %s : %s", as_boolean(arena, condition, COHESION_OR),
                     as_number(arena, yes, COHESION_OR), term_text(arena, no)),
        COHESION_CHOICE, .is_fixed = condition.is_fixed && yes.is_fixed && no.is_fixed};
}

struct term term_call(struct arena *arena, const char *name, const struct term *arguments,
                      size_t count)
{
    struct term call = listed(arena, arguments, count, ", ", COHESION_CHOICE);
    call.text = arena_format(arena, "%s(%s)", name, call.text);
    call.cohesion = COHESION_WHOLE;
    return call;
}

struct term term_pick(struct arena *arena, const term_vec *items, struct term position)
{
    const char *list = listed(arena, items->items, items->count, ", ", COHESION_CHOICE).text;
    return term_name(arena_format(arena, "[0, %s, 0][clamp(floor(%s), 0, %zu)]", list,
                                  term_text(arena, position), items->count + 1));
}

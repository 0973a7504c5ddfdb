#include "expr/remarks.h"

#include "base/number.h"
#include "base/text.h"

enum { MOST_ITEMS_SPELT = 8, MOST_READS = 8 };

/* ---- A tree as text ------------------------------------------------------------------------- */

static void spell(struct text *text, const struct node *node);

static void spell_list(struct text *text, const struct node *node, char opening, char closing)
{
    int count = 0;
    text_add_char(text, opening);
    for (const struct node *item = node->first; item && count <= MOST_ITEMS_SPELT;
         item = item->next) {
        text_add(text, count ? ", " : "");
        if (++count > MOST_ITEMS_SPELT)
            text_add(text, "...");
        else
            spell(text, item);
    }
    text_add_char(text, closing);
}

static void spell_between(struct text *text, const char *before, const struct node *node,
                          const char *after)
{
    text_add(text, before);
    text_add(text, node->is_bracketed ? "(" : "");
    spell(text, node);
    text_add(text, node->is_bracketed ? ")" : "");
    text_add(text, after);
}

static const char *operator_text(enum token_kind op)
{
    return op == TOKEN_AND ? "and" : op == TOKEN_OR ? "or" : token_spelling(op);
}

static void spell(struct text *text, const struct node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
        text_add_number(text, node->number);
        break;
    case NODE_BOOLEAN:
        text_add(text, node->number != 0 ? "true" : "false");
        break;
    case NODE_STRING:
        text_add_format(text, "'%s'", node->text);
        break;
    case NODE_NAME:
        text_add(text, node->text);
        break;
    case NODE_ARRAY:
        spell_list(text, node, '[', ']');
        break;
    case NODE_INDEX:
    case NODE_MEMBER:
        spell(text, node->first);
        spell_between(text, "[", node->last, node->kind == NODE_MEMBER ? "]." : "]");
        text_add(text, node->kind == NODE_MEMBER ? node->text : "");
        break;
    case NODE_METHOD:
        spell(text, node->first);
        spell_list(text, node->last, '(', ')');
        break;
    case NODE_CALL:
        text_add(text, node->text);
        spell_list(text, node, '(', ')');
        break;
    case NODE_UNARY:
        spell_between(text, node->op == TOKEN_NOT ? "not " : token_spelling(node->op), node->first,
                      "");
        break;
    case NODE_CHAIN:
        spell_between(text, "", node->first, "");
        for (const struct node *link = node->first->next; link; link = link->next) {
            text_add_format(text, " %s ", operator_text(link->op));
            spell_between(text, "", link->first, "");
        }
        break;
    case NODE_CHOICE:
        spell_between(text, "", node->first, " ? ");
        spell_between(text, "", node->first->next, " : ");
        spell_between(text, "", node->last, "");
        break;
    case NODE_ASSIGN:
        spell_between(text, "", node->first, " ");
        text_add(text, node->op == TOKEN_ASSIGN ? "" : token_spelling(node->op));
        spell_between(text, "= ", node->last, "");
        break;
    default:
        break;
    }
}

/* ---- Remarks -------------------------------------------------------------------------------- */

static enum remark_kind kind_of_chain(const struct node *chain, size_t parts)
{
    enum token_kind op = chain->last->op;
    if (op == TOKEN_AND || op == TOKEN_OR)
        return op == TOKEN_AND ? REMARK_AND : REMARK_OR;
    return op >= TOKEN_LESS && op <= TOKEN_UNEQUAL && parts == 2 ? REMARK_COMPARISON : REMARK_OTHER;
}

static enum remark_kind kind_of(const struct node *node, size_t parts, bool draws)
{
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_BOOLEAN:
    case NODE_STRING:
        return REMARK_LITERAL;
    case NODE_UNARY:
        return node->op == TOKEN_NOT && parts == 1 ? REMARK_NOT
               : node->first->kind == NODE_NUMBER  ? REMARK_LITERAL
                                                   : REMARK_OTHER;
    case NODE_CHAIN:
        return kind_of_chain(node, parts);
    case NODE_CHOICE:
        return parts == 3 ? REMARK_CHOICE : REMARK_OTHER;
    case NODE_ASSIGN:
        return REMARK_OTHER;
    default:
        return draws && node->kind == NODE_CALL ? REMARK_DRAW : REMARK_NAME;
    }
}

static index_vec kept_tail(struct arena *arena, const index_vec *list, size_t first, size_t most)
{
    size_t count = list->count - first < most ? list->count - first : most;
    if (!count)
        return (index_vec){0};
    return (index_vec){arena_copy(arena, list->items + first, count, sizeof *list->items), count,
                       count};
}

struct remark_start remark_begin(struct unit *unit)
{
    struct effects *effects = &unit->effects;
    struct remark_start start = {unit->open_remarks.count, effects->channels.count,
                                 effects->signals.count,   effects->functions.count,
                                 effects->draws,           effects->smooth};
    effects->draws = effects->smooth = false;
    return start;
}

static uint32_t keep(struct code *code, struct remark remark)
{
    if (!code->remarks.count)
        vec_push(code->arena, &code->remarks, (struct remark){.text = ""});
    vec_push(code->arena, &code->remarks, remark);
    return (uint32_t)code->remarks.count - 1;
}

/* A name that reads nothing is the time, a local or an attribute. In doubt, the answer is no. */
static bool is_steady(const struct unit *unit, const struct remark *remark)
{
    if (remark->value.constant || remark->kind != REMARK_NAME)
        return remark->kind != REMARK_DRAW;
    size_t reads = remark->channels.count + remark->signals.count;
    return reads && reads < MOST_READS && !remark->calls && !unit->effects.smooth;
}

static uint32_t add_remark(struct unit *unit, struct remark_start start, const struct node *node,
                           struct operand value)
{
    struct code *code = unit->code;
    struct text text = {.arena = unit->arena};
    spell(&text, node);
    struct remark remark = {.op = node->last ? node->last->op : node->op,
                            .text = arena_strdup(code->arena, text_string(&text)),
                            .origin = node->origin,
                            .value = value,
                            .parts =
                                kept_tail(code->arena, &unit->open_remarks, start.parts, SIZE_MAX),
                            .governor = unit->governor};
    remark.draws = unit->effects.draws;
    remark.kind = kind_of(node, remark.parts.count, remark.draws);
    remark.calls = node->kind == NODE_CALL && unit->effects.functions.count > start.functions &&
                   same(code->functions.items[vec_last(&unit->effects.functions)].name, node->text);
    if (remark.kind == REMARK_NAME) {
        remark.channels =
            kept_tail(code->arena, &unit->effects.channels, start.channels, MOST_READS);
        remark.signals = kept_tail(code->arena, &unit->effects.signals, start.signals, MOST_READS);
    }
    remark.is_assigned = node->kind == NODE_ASSIGN;
    remark.is_item = node->kind == NODE_INDEX && remark.parts.count;
    remark.is_steady = is_steady(unit, &remark);
    return keep(code, remark);
}

/* The parts of an array, or of an expression of our own, are left to the expression around it. */
void remark_end(struct unit *unit, struct remark_start start, const struct node *node,
                struct operand value)
{
    if (node->origin.file && !value.length && value.type != TYPE_UNKNOWN) {
        unit->last_remark = add_remark(unit, start, node, value);
        unit->open_remarks.count = start.parts;
        vec_push(unit->arena, &unit->open_remarks, unit->last_remark);
        if (node->kind == NODE_ASSIGN || (!value.constant && value.type != TYPE_NOTHING))
            emit(unit, OP_REMARK, unit->last_remark, unit_cell(unit, value), 0);
    }
    unit->effects.draws |= start.had_drawn;
    unit->effects.smooth |= start.was_smooth;
}

void remark_end_foreign(struct unit *unit, struct remark_start start, struct source source,
                        struct operand value)
{
    struct node whole = {.kind = NODE_NAME, .origin = source.origin, .text = source.text};
    size_t known = unit->code->remarks.count;
    remark_end(unit, start, &whole, value);
    if (unit->code->remarks.count == known)
        return;
    struct remark *remark = &vec_last(&unit->code->remarks);
    remark->kind = REMARK_OTHER;
    remark->is_steady = false;
}

void remark_as_assigned(struct unit *unit)
{
    if (unit->last_remark)
        unit->code->remarks.items[unit->last_remark].is_assigned = true;
}

/* ---- Statements and their variables --------------------------------------------------------- */

void remark_statement(struct unit *unit, struct origin origin)
{
    struct remark remark = {.text = "", .origin = origin, .value = operand_nothing()};
    emit(unit, OP_REMARK, keep(unit->code, remark), CELL_ZERO, 0);
}

void remark_local(struct unit *unit)
{
    const struct local *local = &vec_last(&unit->locals);
    struct operand value = local->symbol.operand;
    uint32_t offset = unit->registers_used - (value.length ? value.length : 1);
    vec_push(unit->arena, &unit->remarked_locals,
             (struct remarked_local){arena_strdup(unit->code->arena, local->name), value, offset,
                                     (uint32_t)unit->code->remarks.count, NO_INDEX});
}

void remark_end_of_scope(struct unit *unit, size_t first)
{
    for (size_t i = first; i < unit->remarked_locals.count; i++)
        if (unit->remarked_locals.items[i].end == NO_INDEX)
            unit->remarked_locals.items[i].end = (uint32_t)unit->code->remarks.count;
}

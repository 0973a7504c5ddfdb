/* From the expressions of MXL to those of XMILE. Its readers disagree on how tightly signs, powers
 * and NOT bind, so those always get brackets. */
#include "front/exchange/xmile/writer.h"

/* Functions and arrays are written out, so the work has bounds. */
enum { DEEPEST_FORMULA = 1000, MOST_BYTES_WRITTEN = 200 * 1000 * 1000, BYTES_OF_A_TERM = 64 };

/* ---- Terms ---------------------------------------------------------------------------------- */

static bool is_condition(struct term term)
{
    return term.cohesion >= COHESION_OR && term.cohesion <= COHESION_COMPARISON;
}

static const char *as_number(struct arena *arena, struct term term, enum cohesion least)
{
    if (is_condition(term))
        term = (struct term){arena_format(arena, "IF %s THEN 1 ELSE 0", term.text),
                             .cohesion = COHESION_CHOICE};
    bool is_bare =
        term.cohesion >= least && (term.cohesion != COHESION_SIGN || least <= COHESION_SUM);
    return is_bare ? term.text : arena_format(arena, "(%s)", term.text);
}

static const char *as_condition(struct arena *arena, struct term term, enum cohesion least)
{
    if (!is_condition(term))
        term = (struct term){arena_format(arena, "%s <> 0", as_number(arena, term, COHESION_SUM)),
                             .cohesion = COHESION_COMPARISON};
    bool is_bare = least == COHESION_CHOICE ||
                   (term.cohesion == COHESION_COMPARISON && least <= COHESION_COMPARISON);
    return is_bare ? term.text : arena_format(arena, "(%s)", term.text);
}

const char *xmile_text(struct arena *arena, struct term term)
{
    return as_number(arena, term, COHESION_CHOICE);
}

struct term xmile_operation(struct arena *arena, struct term left, enum token_kind op,
                            struct term right)
{
    static const char *const spellings[] = {[TOKEN_PLUS] = "+",           [TOKEN_MINUS] = "-",
                                            [TOKEN_TIMES] = "*",          [TOKEN_DIVIDE] = "/",
                                            [TOKEN_REMAINDER] = "MOD",    [TOKEN_POWER] = "^",
                                            [TOKEN_LESS] = "<",           [TOKEN_LESS_EQUAL] = "<=",
                                            [TOKEN_EQUAL] = "=",          [TOKEN_GREATER] = ">",
                                            [TOKEN_GREATER_EQUAL] = ">=", [TOKEN_UNEQUAL] = "<>",
                                            [TOKEN_AND] = "AND",          [TOKEN_OR] = "OR"};
    enum cohesion own = cohesion_of(op);
    const char *(*as_operand)(struct arena *, struct term, enum cohesion) =
        own <= COHESION_AND ? as_condition : as_number;
    bool chains = own != COHESION_POWER && own != COHESION_COMPARISON;
    return (struct term){arena_format(arena, "%s %s %s",
                                      as_operand(arena, left, chains ? own : own + 1),
                                      spellings[op], as_operand(arena, right, own + 1)),
                         own, left.is_fixed && right.is_fixed, left.is_known && right.is_known,
                         operation_value(op, left.value, right.value)};
}

struct term xmile_choice(struct arena *arena, struct term condition, struct term yes,
                         struct term no)
{
    struct term taken = condition.value != 0 ? yes : no;
    return (struct term){arena_format(arena, "IF %s THEN %s ELSE %s",
                                      as_condition(arena, condition, COHESION_CHOICE),
                                      as_number(arena, yes, COHESION_SUM),
                                      as_number(arena, no, COHESION_SUM)),
                         COHESION_CHOICE, false, condition.is_known && taken.is_known, taken.value};
}

struct term xmile_function(struct arena *arena, const char *name, const struct term *arguments,
                           size_t count)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        text_add_format(&text, "%s%s", i ? ", " : "", as_number(arena, arguments[i], COHESION_SUM));
    return term_name(arena_format(arena, "%s(%s)", name, text_string(&text)));
}

static struct term unary(struct arena *arena, enum token_kind op, struct term operand)
{
    if (op == TOKEN_PLUS)
        return operand;
    if (op == TOKEN_NOT)
        return (struct term){
            arena_format(arena, "NOT %s", as_condition(arena, operand, COHESION_WHOLE)),
            COHESION_NOT, operand.is_fixed, operand.is_known, operand.value == 0};
    return (struct term){arena_format(arena, "-%s", as_number(arena, operand, COHESION_WHOLE)),
                         COHESION_SIGN, operand.is_fixed, operand.is_known, -operand.value};
}

/* ---- Names ---------------------------------------------------------------------------------- */

struct term xmile_refuse(const struct site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!site->writer->is_exhausted)
        diag_report(site->writer->job->diag, RUBE_MODEL_ERROR, site->origin, format, arguments);
    va_end(arguments);
    return term_number(site->writer->arena, 1);
}

static const struct local *find_local(const struct site *site, const char *name)
{
    const struct local *local = site->locals;
    while (local && !same(local->name, name))
        local = local->next;
    return local;
}

static struct term defined_as(const struct site *site, const struct entry *entry, bool folds)
{
    struct site there = xmile_site(site->writer, entry->value->node, entry);
    there.difference = site->difference;
    there.subject = site->subject;
    there.folds = folds;
    return xmile_attribute(&there, entry->value->node, "value");
}

static struct term constant_of(const struct site *site, struct value *value, size_t index)
{
    struct arena *arena = site->writer->arena;
    while (value->constants.count <= index) {
        size_t next = value->constants.count;
        vec_push(arena, &value->constants, term_name("")); /* unknown, should it use itself */
        struct term constant = defined_as(site, &value->entries[next], true);
        value->constants.items[next] = constant;
    }
    return value->constants.items[index];
}

static bool is_yet_to_come(const xmlNode *difference, const xmlNode *in_hand)
{
    return difference && in_hand &&
           xml_number(difference, "order", 0) >= xml_number(in_hand, "order", 0);
}

/* A difference equation sees the new values of those before it and the old values of the rest,
 * through any let. */
static struct term read_entry(const struct site *site, struct value *value, size_t index)
{
    struct arena *arena = site->writer->arena;
    const struct entry *entry = &value->entries[index];
    const char *role = xml_get(value->node, "role"), *setting = xml_get(value->node, "setting");
    if (same(role, "wire") || (site->difference && same(role, "let")))
        return defined_as(site, entry, site->folds);
    struct term term = term_name(setting ? setting : entry->reference);
    if (same(role, "param")) {
        struct term constant = constant_of(site, value, index);
        term.is_known = constant.is_known;
        term.value = constant.value;
    }
    return is_yet_to_come(entry->difference, site->difference)
               ? xmile_function(arena, "PREVIOUS", (struct term[]){term, term_number(arena, 0)}, 2)
               : term;
}

/* NULL unless it is the name of a value whose size can be told. */
static struct value *value_named(const struct site *site, const struct node *node)
{
    struct value *value = node->kind == NODE_NAME && !find_local(site, node->text)
                              ? xmile_find_value(site, node->text, false)
                              : NULL;
    if (value && site->writer->depth < DEEPEST_FORMULA) {
        site->writer->depth++;
        xmile_measure(site->writer, value);
        site->writer->depth--;
    }
    return value && value->state == VALUE_MEASURED ? value : NULL;
}

static struct term read_name(const struct site *site, const struct node *node)
{
    static const struct {
        const char *name, *spelling;
    } built_in[] = {{"time", "TIME"}, {"pi", "PI"}, {"inf", "INF"}};
    const struct local *local = find_local(site, node->text);
    if (local)
        return local->term;
    struct value *value = value_named(site, node);
    if (value && !value->is_array)
        return read_entry(site, value, 0);
    for (size_t i = 0; !value && i < COUNT_OF(built_in); i++)
        if (same(node->text, built_in[i].name))
            return term_name(built_in[i].spelling);
    return xmile_refuse(site, "'%s' is no number that XMILE can read here", node->text);
}

/* ---- Arrays --------------------------------------------------------------------------------- */

term_vec xmile_items(const struct site *site, const struct node *node)
{
    term_vec items = {0};
    struct value *value = value_named(site, node);
    for (size_t i = 0; value && value->is_array && i < value->count; i++)
        vec_push(site->writer->arena, &items, read_entry(site, value, i));
    if (node->kind == NODE_ARRAY)
        for (const struct node *item = node->first; item; item = item->next)
            vec_push(site->writer->arena, &items, xmile_formula(site, item));
    return items;
}

/* An index that is out of range stands where a condition keeps it from being read. */
static struct term read_item(const struct site *site, const struct node *node)
{
    struct arena *arena = site->writer->arena;
    struct term index = xmile_formula(site, node->last), chosen = term_number(arena, 0);
    struct value *value = value_named(site, node->first);
    if (value && value->is_array && index.is_known)
        return index.value >= 0 && index.value < (double)value->count
                   ? read_entry(site, value, (size_t)index.value)
                   : chosen;
    const struct family *family = value ? value->entries[0].family : NULL;
    if (family && family->dimensions.count && value->is_array && !site->difference)
        return term_name(arena_format(arena, "%s[%s + 1]", family->spelling,
                                      as_number(arena, index, COHESION_SUM)));
    term_vec items = xmile_items(site, node->first);
    if (!items.count)
        return xmile_refuse(site, "XMILE can index only an array of numbers");
    if (index.is_fixed && index.is_known && index.value >= 0 && index.value < (double)items.count)
        return items.items[(size_t)index.value];
    for (size_t i = items.count; i-- > 0;)
        chosen = xmile_choice(
            arena, xmile_operation(arena, index, TOKEN_EQUAL, term_number(arena, (double)i)),
            items.items[i], chosen);
    return chosen;
}

/* ---- Expressions ---------------------------------------------------------------------------- */

/* MXL's % has the sign of its left side, and MOD that of its right. */
static struct term remainder_of(struct arena *arena, struct term left, struct term right)
{
    struct term size = xmile_operation(arena, xmile_function(arena, "ABS", &left, 1),
                                       TOKEN_REMAINDER, xmile_function(arena, "ABS", &right, 1));
    if (left.is_known && right.is_known && left.value >= 0 && right.value > 0)
        return xmile_operation(arena, left, TOKEN_REMAINDER, right);
    return xmile_choice(arena, xmile_operation(arena, left, TOKEN_LESS, term_number(arena, 0)),
                        unary(arena, TOKEN_MINUS, size), size);
}

/* A long sum or product is added to in place, so that it takes linear time. */
static struct term chain(const struct site *site, const struct node *node)
{
    struct arena *arena = site->writer->arena;
    struct term term = xmile_formula(site, node->first);
    struct text series = {.arena = arena};
    for (const struct node *link = node->first->next; link && !site->writer->is_exhausted;
         link = link->next) {
        struct term right = xmile_formula(site, link->first);
        bool goes_on = link->op != TOKEN_REMAINDER && term.cohesion == cohesion_of(link->op) &&
                       (term.cohesion == COHESION_SUM || term.cohesion == COHESION_PRODUCT);
        if (goes_on && term.text != series.bytes) {
            series = (struct text){.arena = arena};
            text_add(&series, term.text);
        }
        term.text = goes_on ? "" : term.text;
        term = link->op == TOKEN_REMAINDER ? remainder_of(arena, term, right)
                                           : xmile_operation(arena, term, link->op, right);
        site->writer->written += strlen(term.text);
        if (goes_on) {
            text_add(&series, term.text);
            term.text = series.bytes;
        }
    }
    return term;
}

static struct term choose(const struct site *site, const struct node *node)
{
    struct term condition = xmile_formula(site, node->first);
    if (condition.is_known && condition.is_fixed)
        return xmile_formula(site, condition.value != 0 ? node->first->next : node->last);
    struct term yes = xmile_formula(site, node->first->next);
    return xmile_choice(site->writer->arena, condition, yes, xmile_formula(site, node->last));
}

static struct term translate(const struct site *site, const struct node *node)
{
    struct arena *arena = site->writer->arena;
    switch (node->kind) {
    case NODE_FAULT:
    case NODE_NUMBER:
    case NODE_BOOLEAN:
        return term_number(arena, node->number);
    case NODE_NAME:
        return read_name(site, node);
    case NODE_INDEX:
        return read_item(site, node);
    case NODE_CALL:
        return xmile_formula_call(site, node);
    case NODE_UNARY:
        return unary(arena, node->op, xmile_formula(site, node->first));
    case NODE_CHAIN:
        return chain(site, node);
    case NODE_CHOICE:
        return choose(site, node);
    default:
        return xmile_refuse(site, "XMILE has only numbers, and this is a string, a token, a whole "
                                  "array or a member of an instance");
    }
}

struct term xmile_formula(const struct site *site, const struct node *node)
{
    struct writer *writer = site->writer;
    if (writer->depth > DEEPEST_FORMULA || writer->written > MOST_BYTES_WRITTEN) {
        xmile_refuse(site, "the equations grow too large when they are written out for XMILE; look "
                           "for a function that calls itself, or a very large array");
        writer->is_exhausted = true;
    }
    if (writer->is_exhausted)
        return term_number(writer->arena, 1);
    writer->depth++;
    struct term term = translate(site, node);
    writer->depth--;
    writer->written += strlen(term.text) + BYTES_OF_A_TERM;
    return term;
}

const struct node *xmile_code(const struct site *site, const xmlNode *element,
                              const char *attribute)
{
    struct writer *writer = site->writer;
    const char *text = xml_get(element, attribute);
    struct source source = {text ? text : "0", origin_of_part(site->origin, attribute)};
    return parse_expression(writer->arena, source, writer->job->diag);
}

struct term xmile_attribute(const struct site *site, const xmlNode *element, const char *attribute)
{
    const struct node *node = xmile_code(site, element, attribute);
    const struct local *index = find_local(site, "index");
    struct value *value = index ? value_named(site, node) : NULL;
    size_t at = index ? (size_t)index->term.value : 0;
    if (value && value->is_array && at < value->count)
        return read_entry(site, value, at);
    if (index && node->kind == NODE_ARRAY && at < node->count)
        for (node = node->first; at > 0; at--)
            node = node->next;
    return xmile_formula(site, node);
}

/* Calls in the equations that are exported. A function of the model is written out at each, as are
 * those of xslt/export/xmile-library.xsl. */
#include "front/exchange/xmile/equation.h"
#include "front/exchange/xmile/writer.h"

#include <math.h>

static term_vec arguments_of(const struct site *site, const struct node *call)
{
    term_vec terms = {0};
    for (const struct node *each = call->first; each; each = each->next)
        vec_push(site->writer->arena, &terms, xmile_formula(site, each));
    return terms;
}

/* ---- Functions of the model ----------------------------------------------------------------- */

/* The statements that follow those in hand. */
struct sequel {
    const struct node *statement;
    const struct local *locals;
    const struct sequel *next;
};

static void add_local(struct site *site, const char *name, struct term term)
{
    site->locals = arena_copy(site->writer->arena, &(struct local){name, term, site->locals}, 1,
                              sizeof(struct local));
}

static struct term result_of(struct site site, const struct node *statement, bool with_next,
                             const struct sequel *sequel);

static struct term result_of_branches(struct site site, const struct node *branch,
                                      const struct sequel *sequel)
{
    if (!branch || !branch->next)
        return result_of(site, branch, false, sequel);
    struct term condition = xmile_formula(&site, branch);
    struct term yes = result_of(site, branch->next, false, sequel);
    return xmile_choice(site.writer->arena, condition, yes,
                        result_of_branches(site, branch->next->next, sequel));
}

static struct term result_of(struct site site, const struct node *statement, bool with_next,
                             const struct sequel *sequel)
{
    enum { DEEPEST_STATEMENT = 500 };
    while (!statement && sequel) {
        statement = sequel->statement;
        site.locals = sequel->locals;
        sequel = sequel->next;
        with_next = true;
    }
    if (!statement || site.writer->is_exhausted || site.writer->depth > DEEPEST_STATEMENT)
        return xmile_refuse(&site, "this function cannot be written as one equation of XMILE");
    if (statement->kind == NODE_RETURN && statement->first)
        return xmile_formula(&site, statement->first);
    if (statement->kind != NODE_DECLARE && statement->kind != NODE_BLOCK &&
        statement->kind != NODE_IF)
        return xmile_refuse(&site, "XMILE can carry a function only if it consists of 'var', 'if' "
                                   "and 'return'");
    if (statement->kind == NODE_DECLARE)
        add_local(&site, statement->text, xmile_formula(&site, statement->first));
    struct sequel rest = {with_next ? statement->next : NULL, site.locals, sequel};
    site.writer->depth++;
    struct term result =
        statement->kind == NODE_IF
            ? result_of_branches(site, statement->first, &rest)
            : result_of(site, statement->kind == NODE_BLOCK ? statement->first : NULL, true, &rest);
    site.writer->depth--;
    return result;
}

static struct term write_out(const struct site *site, const struct node *call,
                             const struct value *function)
{
    struct writer *writer = site->writer;
    struct arena *arena = writer->arena;
    struct site inner = xmile_site(writer, function->node, NULL);
    const char *parameters = xml_get(function->node, "params"),
               *heading = xml_get(function->node, "name");
    inner.origin = heading ? inner.origin : site->origin;
    inner.subject = heading ? heading : site->subject;
    inner.difference = site->difference;
    inner.folds = site->folds;
    parameters = parameters ? parameters : "";
    const struct node *argument = call->first;
    for (; argument && *parameters; argument = argument->next) {
        const char *untyped = arena_strndup(arena, parameters, strcspn(parameters, ",:"));
        const char *name = next_word(arena, &untyped);
        add_local(&inner, name ? name : "", xmile_formula(site, argument));
        parameters += strcspn(parameters, ",");
        parameters += *parameters == ',';
    }
    if (argument || *parameters)
        return xmile_refuse(site, "'%s' is called with the wrong number of arguments", call->text);
    struct source body = {xml_text(arena, function->node),
                          origin_of_part(inner.origin, ORIGIN_TEXT)};
    return result_of(inner, parse_statements(arena, body, writer->job->diag), false, NULL);
}

/* ---- Built-in functions --------------------------------------------------------------------- */

struct counterpart {
    const char *name, *spelling;
    unsigned least, most; /* arguments */
    struct term (*translate)(const struct site *site, const struct node *call,
                             const char *spelling);
};

static struct term plain(const struct site *site, const struct node *call, const char *spelling)
{
    term_vec terms = arguments_of(site, call);
    return xmile_function(site->writer->arena, spelling, terms.items, terms.count);
}

static struct term whole_part(const struct site *site, const struct node *call,
                              const char *spelling)
{
    struct term x = xmile_formula(site, call->first);
    struct term term = xmile_function(site->writer->arena, spelling, &x, 1);
    term.is_known = x.is_known;
    term.value = floor(x.value);
    return term;
}

static struct term extreme(const struct site *site, const struct node *call, const char *spelling)
{
    term_vec terms = arguments_of(site, call);
    /* By pairs, so that a long list does not nest deeply. */
    for (size_t gap = 1; gap < terms.count; gap *= 2) {
        for (size_t i = 0; i + gap < terms.count; i += 2 * gap) {
            struct term pair[] = {terms.items[i], terms.items[i + gap]};
            terms.items[i] = xmile_function(site->writer->arena, spelling, pair, 2);
            terms.items[i].is_known = pair[0].is_known && pair[1].is_known;
            terms.items[i].value =
                (same(spelling, "MIN") ? fmin : fmax)(pair[0].value, pair[1].value);
        }
    }
    return terms.items[0];
}

static struct term modulo(const struct site *site, const struct node *call, const char *spelling)
{
    (void)spelling;
    term_vec terms = arguments_of(site, call);
    return xmile_operation(site->writer->arena, terms.items[0], TOKEN_REMAINDER, terms.items[1]);
}

static struct term over_array(const struct site *site, const struct node *call,
                              const char *spelling)
{
    struct arena *arena = site->writer->arena;
    term_vec items = xmile_items(site, call->first);
    if (!items.count)
        return xmile_refuse(site, "'%s' takes an array", call->text);
    return same(spelling, "SIZE") ? term_number(arena, (double)items.count)
                                  : term_series(arena, TOKEN_PLUS, &items);
}

static struct term previous(const struct site *site, const struct node *call, const char *spelling)
{
    struct site before = *site;
    before.difference = NULL;
    struct term terms[] = {xmile_formula(&before, call->first),
                           term_number(site->writer->arena, 0)};
    return site->difference ? xmile_function(site->writer->arena, spelling, terms, 2)
                            : xmile_refuse(site, "only a difference equation can call last()");
}

/* A draw gets a variable, so that it is made once however often its term is written. */
static struct term draw(const struct site *site, const struct node *call, const char *spelling)
{
    struct writer *writer = site->writer;
    struct term term = plain(site, call, spelling);
    if (site->folds)
        return term;
    struct entry *drawn =
        xmile_add_family(writer, arena_format(writer->arena, "%s draw", site->subject), NULL)
            ->entries.items[0];
    drawn->equation = term.text;
    return term_name(drawn->reference);
}

static const char *points_of(const struct site *site, const struct node *array)
{
    struct text points = {.arena = site->writer->arena};
    term_vec items = xmile_items(site, array);
    vec_each (const struct term, item, &items) {
        if (!item->is_known)
            return NULL;
        text_add(&points, points.length ? "," : "");
        text_add_number(&points, item->value);
    }
    return items.count ? text_string(&points) : NULL;
}

/* Without the dots of a path, since some readers cannot call a name in quotes. */
static const char *table_name(struct arena *arena, const char *subject)
{
    char *name = arena_strdup(arena, arena_format(arena, "%s table", subject));
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = ' ';
    return name;
}

/* Each table becomes a graphical function with a name. */
static struct term look_up(const struct site *site, const struct node *call, const char *spelling)
{
    struct writer *writer = site->writer;
    struct arena *arena = writer->arena;
    const char *xs = points_of(site, call->first->next),
               *ys = points_of(site, call->first->next->next);
    const char *type = call->count == 3 || !call->last->text ? "continuous"
                       : same(call->last->text, "step")      ? "discrete"
                                                             : "extrapolate";
    if (!xs || !ys)
        return xmile_refuse(site, "XMILE needs the points of a lookup to be constants");
    struct term x = xmile_formula(site, call->first);
    if (site->folds)
        return term_name(spelling);
    uint32_t number = names_add(&writer->tables, arena_format(arena, "%s %s %s", type, xs, ys));
    if (number == writer->table_spellings.count) {
        bool is_free = names_find(&writer->taken, xmile_key(arena, site->subject)) == NO_INDEX;
        const char *name =
            xmile_claim(writer, is_free ? site->subject : table_name(arena, site->subject));
        xmlNode *table = xml_add(arena, writer->root, "table");
        xml_set(arena, table, "name", name);
        xml_set(arena, table, "type", type);
        xml_set(arena, table, "x", xs);
        xml_set(arena, table, "y", ys);
        vec_push(arena, &writer->table_spellings, xmile_spelling(arena, name));
    }
    return xmile_function(arena, writer->table_spellings.items[number], &x, 1);
}

static const struct counterpart counterparts[] = {
    {"abs", "ABS", 1, 1, plain},
    {"acos", "ARCCOS", 1, 1, plain},
    {"asin", "ARCSIN", 1, 1, plain},
    {"atan", "ARCTAN", 1, 1, plain},
    {"cos", "COS", 1, 1, plain},
    {"sin", "SIN", 1, 1, plain},
    {"tan", "TAN", 1, 1, plain},
    {"exp", "EXP", 1, 1, plain},
    {"ln", "LN", 1, 1, plain},
    {"log", "LN", 1, 1, plain},
    {"log10", "LOG10", 1, 1, plain},
    {"sqrt", "SQRT", 1, 1, plain},
    {"floor", "INT", 1, 1, whole_part},
    {"mod", "MOD", 2, 2, modulo},
    {"min", "MIN", 2, NO_INDEX, extreme},
    {"max", "MAX", 2, NO_INDEX, extreme},
    {"len", "SIZE", 1, 1, over_array},
    {"sum", "SUM", 1, 1, over_array},
    {"lookup", "LOOKUP", 3, 4, look_up},
    {"last", "PREVIOUS", 1, 1, previous},
    {"uniform", "RANDOM", 2, 2, draw},
    {"exponential", "EXPRND", 1, 1, draw},
    {"normal", "NORMAL", 2, 2, draw},
    {"poisson", "POISSON", 1, 1, draw},
};

struct term xmile_formula_call(const struct site *site, const struct node *call)
{
    const struct value *function = xmile_find_value(site, call->text, true);
    if (function)
        return write_out(site, call, function);
    for (const struct counterpart *each = counterparts;
         each < counterparts + COUNT_OF(counterparts); each++)
        if (same(each->name, call->text))
            return call->count >= each->least && call->count <= each->most
                       ? each->translate(site, call, each->spelling)
                       : xmile_refuse(site, "'%s' is called with the wrong number of arguments",
                                      call->text);
    return xmile_refuse(site, "XMILE has nothing for the function '%s'", call->text);
}

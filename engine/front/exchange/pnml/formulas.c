#include "front/exchange/pnml/formulas.h"

#include "base/number.h"
#include "base/text.h"
#include "expr/builtins.h"
#include "expr/compile.h"

#include <math.h>

enum { DEEPEST_PARAMETER = 100 };

struct declaration {
    const xmlNode *element, *scope;
    bool is_valued;
    struct operand value; /* of a parameter */
};

struct formulas {
    struct arena *arena;
    struct code code;
    struct names keys;
    VEC(struct declaration) declarations;
    int depth; /* of the parameters that are being evaluated */
};

/* ---- Names ---------------------------------------------------------------------------------- */

static const xmlNode *scope_around(const xmlNode *element)
{
    const xmlNode *scope = element->parent;
    while (scope && !xml_is(scope, "mxl") && !xml_is(scope, "block") &&
           !xml_is(scope, "component") && !xml_is(scope, "state"))
        scope = scope->parent;
    return scope;
}

static const char *key_of(struct arena *arena, const xmlNode *scope, const char *name)
{
    return arena_format(arena, "%p %s", (const void *)scope, name);
}

static void declare(struct formulas *formulas, const xmlNode *element)
{
    struct arena *arena = formulas->arena;
    const xmlNode *scope = scope_around(element);
    const char *name = xml_get(element, element->parent == scope ? "name" : "id");
    name = name ? name : xml_get(element, "id");
    if (name &&
        names_add(&formulas->keys, key_of(arena, scope, name)) == formulas->declarations.count)
        vec_push(arena, &formulas->declarations, (struct declaration){element, .scope = scope});
}

static struct declaration *look_up(struct formulas *formulas, const xmlNode *user, const char *name)
{
    for (const xmlNode *scope = scope_around(user); scope; scope = scope_around(scope)) {
        uint32_t number = names_find(&formulas->keys, key_of(formulas->arena, scope, name));
        if (number != NO_INDEX)
            return &formulas->declarations.items[number];
    }
    return NULL;
}

/* ---- Constants ------------------------------------------------------------------------------ */

struct folding {
    struct unit unit; /* first, so that it leads back here */
    struct formulas *formulas;
    const xmlNode *user;
};

static struct operand value_of(struct formulas *formulas, struct declaration *declaration);

static bool find_parameter(struct unit *unit, const struct node *name, bool callable,
                           struct symbol *symbol)
{
    const struct folding *folding = (const struct folding *)unit;
    struct declaration *declaration = look_up(folding->formulas, folding->user, name->text);
    if (!declaration || callable)
        return false;
    *symbol = (struct symbol){SYMBOL_VALUE, .operand = value_of(folding->formulas, declaration)};
    return true;
}

static void suggest_nothing(struct unit *unit, bool callable, struct suggestion *suggestion)
{
    (void)unit, (void)callable, (void)suggestion;
}

/* The compiler folds constants. Whatever else it makes of the expression is faulty here. */
static struct operand fold(struct formulas *formulas, const xmlNode *user, const struct node *tree)
{
    static const struct environment parameters = {find_parameter, .suggest = suggest_nothing};
    struct arena *scratch = arena_child(formulas->arena);
    struct folding folding = {.formulas = formulas, .user = user};
    unit_init(&folding.unit, &formulas->code, scratch, &parameters, diag_aside(scratch));
    struct operand value = compile_expression(&folding.unit, tree);
    arena_free(scratch);
    return value.constant ? value : operand_faulty();
}

static const struct node *parse(struct arena *arena, const char *text)
{
    return parse_expression(arena, (struct source){.text = text}, diag_aside(arena));
}

static struct operand value_of(struct formulas *formulas, struct declaration *declaration)
{
    const char *text = xml_get(declaration->element, "value");
    if (!text || !xml_is(declaration->element, "param") || formulas->depth == DEEPEST_PARAMETER)
        return operand_faulty();
    if (!declaration->is_valued) {
        declaration->is_valued = true;
        declaration->value = operand_faulty(); /* for any that needs itself */
        formulas->depth++;
        declaration->value = fold(formulas, declaration->element, parse(formulas->arena, text));
        formulas->depth--;
    }
    return declaration->value;
}

/* NaN unless it is a constant number. */
static double number_in(const struct host_call *call, const struct node *tree)
{
    struct operand value = fold(call->job->data, call->node->parent, tree);
    return value.type == TYPE_NUMBER && !value.length ? value.value : NAN;
}

static const char *host_value(const struct host_call *call)
{
    double value = number_in(call, parse(call->job->arena, call->argument[0]));
    return isnan(value) ? "" : arena_strdup(call->job->arena, number_exact(value).text);
}

/* ---- Distributions -------------------------------------------------------------------------- */

static bool is_call(const struct node *node, const char *name, uint32_t count)
{
    return node->kind == NODE_CALL && same(node->text, name) && node->count == count;
}

static const char *spell(struct arena *arena, const char *type, const double *values, size_t count)
{
    struct text text = {.arena = arena};
    text_add(&text, type);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return "";
        text_add_char(&text, ';');
        text_add_number(&text, values[i]);
    }
    return text_string(&text);
}

static const char *host_distribution(const struct host_call *call)
{
    static const struct {
        const char *ours, *theirs;
        uint32_t count;
    } types[] = {{"exponential", "EXPONENTIAL", 1},
                 {"uniform", "UNIFORM", 2},
                 {"normal", "NORMAL", 2},
                 {"lognormal", "LOGNORMAL", 2},
                 {"gamma", "GAMMA", 2},
                 {"erlang", "GAMMA", 2},
                 {"beta", "BETA", 2},
                 {"weibull", "WEIBULL", 2}};
    struct arena *arena = call->job->arena;
    const struct node *tree = parse(arena, call->argument[0]);
    if (is_call(tree, "max", 2) && number_in(call, tree->first) == 0 &&
        is_call(tree->last, "normal", 2))
        tree = tree->last;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (!is_call(tree, types[i].ours, types[i].count) ||
            look_up(call->job->data, call->node->parent, tree->text))
            continue;
        double values[] = {number_in(call, tree->first), number_in(call, tree->last)};
        if (same(tree->text, "erlang")) /* which takes the mean, and not the scale */
            values[1] /= values[0];
        return spell(arena, types[i].theirs, values, types[i].count);
    }
    return spell(arena, "DETERMINISTIC", &(double){number_in(call, tree)}, 1);
}

/* ---- Other expressions ---------------------------------------------------------------------- */

static const char *literal(struct arena *arena, struct operand value)
{
    if (value.length || (value.type != TYPE_NUMBER && value.type != TYPE_BOOLEAN))
        return NULL;
    if (value.type == TYPE_BOOLEAN)
        return value.value != 0 ? "true" : "false";
    return arena_format(arena, value.value < 0 ? "(%s)" : "%s", number_exact(value.value).text);
}

/* What stands for a name once the net is all that is left; NULL if nothing can. */
static const char *replacement(const struct host_call *call, const struct token *name)
{
    const xmlNode *user = call->node->parent;
    struct declaration *declaration = look_up(call->job->data, user, name->text);
    struct symbol builtin;
    if (!declaration) {
        const char *after = name->start + name->length;
        bool is_called = after[strspn(after, " \t\r\n")] == '(' && !strchr(name->text, '.');
        return is_called || builtin_find(name->text, false, &builtin) ? name->text : NULL;
    }
    if (xml_is(declaration->element, "place") && declaration->scope == scope_around(user))
        return exchange_name(call->job, xml_get(declaration->scope, "origin"), name->text, "");
    return literal(call->job->arena, value_of(call->job->data, declaration));
}

static const char *host_portable(const struct host_call *call)
{
    struct arena *arena = call->job->arena;
    struct text text = {.arena = arena};
    const char *rest = call->argument[0];
    struct lexer lexer;
    lexer_start(&lexer, arena, (struct source){rest, call->origin}, call->job->diag);
    for (const struct token *token = &lexer.token; token->kind != TOKEN_END;
         lexer_advance(&lexer)) {
        if (token->kind != TOKEN_NAME)
            continue;
        const char *other = replacement(call, token);
        if (!other) {
            diag_error(call->job->diag, token->origin,
                       "PNML cannot carry '%s'; use only the places of this net, and parameters "
                       "that are plain numbers",
                       token->text);
            break;
        }
        text_add_bytes(&text, rest, (size_t)(token->start - rest));
        text_add(&text, other);
        rest = token->start + token->length;
    }
    text_add(&text, rest);
    return text_string(&text);
}

const struct host_function *formula_functions(struct exchange *job, xmlNode *mxl)
{
    static const struct host_function functions[] = {{"value", host_value},
                                                     {"distribution", host_distribution},
                                                     {"portable", host_portable},
                                                     {0}};
    struct formulas *formulas = job->data = arena_make(job->arena, struct formulas);
    formulas->arena = formulas->keys.arena = job->arena;
    code_init(&formulas->code, job->arena);
    for (xmlNode *element = xml_next(mxl, mxl); element; element = xml_next(element, mxl))
        declare(formulas, element);
    return functions;
}

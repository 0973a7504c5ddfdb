/* The functions of XMILE that cannot be written in XMILE. The others are macros, in
 * xslt/import/xmile-library.xsl. */
#include "front/exchange/xmile/reader.h"

#include <math.h>

enum { MANY = 1000 };

struct primitive;

struct call {
    const struct context *context;
    struct arena *arena;
    const struct primitive *primitive;
    const struct phrase *arguments;
};

struct primitive {
    const char *key;
    size_t least, most; /* arguments */
    struct term (*translate)(struct call call);
    const char *name; /* in MXL */
    bool is_stateful;
};

static term_vec terms_of(struct call call, size_t most)
{
    term_vec terms = {0};
    for (const struct phrase *each = call.arguments; each && terms.count < most; each = each->next)
        vec_push(call.arena, &terms, xmile_translate(call.context, each));
    return terms;
}

static const char *text_of(struct call call, const struct phrase *argument)
{
    return term_text(call.arena, xmile_translate(call.context, argument));
}

/* ---- Numbers and the clock ------------------------------------------------------------------ */

static struct term as_function(struct call call)
{
    term_vec terms = terms_of(call, MANY);
    return term_call(call.arena, call.primitive->name, terms.items, terms.count);
}

static struct term as_constant(struct call call)
{
    return (struct term){call.primitive->name, COHESION_WHOLE, .is_fixed = true};
}

static struct term as_name(struct call call)
{
    return term_name(call.primitive->name);
}

/* The stylesheet declares those that are used. */
static struct term as_setting(struct call call)
{
    xml_set(call.arena, call.context->reader->model->node, call.primitive->name, "used");
    return as_name(call);
}

static struct term look_up(struct call call)
{
    const struct phrase *name = call.arguments;
    const struct variable *table =
        name->kind == PHRASE_NAME
            ? xmile_find_variable(call.context->reader, call.context->module, name->text)
            : NULL;
    struct term argument = xmile_translate(call.context, name->next);
    return table ? xmile_read_variable(call.context, table, name, &argument)
                 : xmile_fail(call.context, "LOOKUP needs the name of a graphical function");
}

/* The number of stages of a delay decides how many stocks there are. */
static struct term order(struct call call)
{
    struct context folding = *call.context;
    folding.folds = true;
    struct term term = xmile_translate(&folding, call.arguments);
    return term.is_known && term.value >= 1
               ? term_number(call.arena, floor(term.value))
               : xmile_fail(call.context, "the order of a delay or a smooth must be a constant, "
                                          "and 1 or more");
}

/* ---- Arrays --------------------------------------------------------------------------------- */

static term_vec elements_of(struct call call)
{
    term_vec terms = {0};
    for (const struct phrase *each = call.arguments; each; each = each->next)
        xmile_spread(call.context, each, &terms);
    return terms;
}

static struct term extreme(struct call call)
{
    term_vec terms = call.arguments->next ? terms_of(call, MANY) : elements_of(call);
    return terms.count == 1 ? terms.items[0]
                            : term_call(call.arena, call.primitive->name, terms.items, terms.count);
}

static struct term sum(struct call call)
{
    term_vec terms = elements_of(call);
    return term_series(call.arena, TOKEN_PLUS, &terms);
}

static struct term product(struct call call)
{
    term_vec terms = elements_of(call);
    return term_series(call.arena, TOKEN_TIMES, &terms);
}

static struct term mean_of(struct arena *arena, const term_vec *terms)
{
    return term_binary(arena, term_series(arena, TOKEN_PLUS, terms), TOKEN_DIVIDE,
                       term_number(arena, (double)terms->count));
}

static struct term mean(struct call call)
{
    term_vec terms = elements_of(call);
    return mean_of(call.arena, &terms);
}

/* A term that is used many times gets a name. */
static struct term named(struct call call, struct term term, const char *purpose)
{
    struct quantity *helper = xmile_add_helper(call.context, ROLE_AUXILIARY, purpose);
    helper->value = term_text(call.arena, term);
    return term_name(helper->id);
}

static struct term deviation(struct call call)
{
    term_vec terms = elements_of(call);
    struct term middle = named(call, mean_of(call.arena, &terms), "mean");
    vec_each (struct term, term, &terms)
        *term = term_binary(call.arena, term_binary(call.arena, *term, TOKEN_MINUS, middle),
                            TOKEN_POWER, term_number(call.arena, 2));
    struct term variance = mean_of(call.arena, &terms);
    return term_call(call.arena, "sqrt", &variance, 1);
}

/* The position of the element that has so many before it in rising order. */
static struct term rank(struct call call)
{
    struct arena *arena = call.arena;
    term_vec terms = {0}, positions = {0};
    xmile_spread(call.context, call.arguments, &terms);
    struct term wanted = xmile_translate(call.context, call.arguments->next);
    if (terms.count > MANY)
        return xmile_fail(call.context, "RANK takes at most %d elements", MANY);
    for (size_t i = 0; i < terms.count; i++) {
        term_vec before = {0};
        for (size_t k = 0; k < terms.count; k++)
            vec_push(arena, &before,
                     term_binary(arena, terms.items[k], k <= i ? TOKEN_LESS_EQUAL : TOKEN_LESS,
                                 terms.items[i]));
        struct term fits =
            term_binary(arena, term_series(arena, TOKEN_PLUS, &before), TOKEN_EQUAL, wanted);
        vec_push(
            arena, &positions,
            term_choice(arena, fits, term_number(arena, (double)i + 1), term_number(arena, 0)));
    }
    return term_series(arena, TOKEN_PLUS, &positions);
}

static struct term size(struct call call)
{
    const struct reader *reader = call.context->reader;
    const struct dimension *dimension =
        call.arguments->kind == PHRASE_NAME
            ? xmile_look_up(reader, &reader->dimensions, call.arguments->text)
            : NULL;
    return term_number(call.arena,
                       (double)(dimension ? dimension->labels.count : elements_of(call).count));
}

/* ---- State ---------------------------------------------------------------------------------- */

static struct quantity *add_state(struct call call, enum role role)
{
    const char *purpose = call.context->purpose;
    return xmile_add_helper(call.context, role, purpose ? purpose : call.primitive->key);
}

static struct term self(struct call call)
{
    return xmile_read_quantity(call.context, call.context->self);
}

static struct term initial(struct call call)
{
    const char *value = text_of(call, call.arguments);
    struct quantity *kept = add_state(call, ROLE_STOCK);
    kept->value = value;
    return term_name(kept->id);
}

/* Vensim's INTEG(rate, initial), in whose rate SELF is the integral. */
static struct term integral(struct call call)
{
    struct context inner = *call.context;
    struct quantity *stock = inner.self = add_state(call, ROLE_STOCK);
    stock->value = text_of(call, call.arguments->next);
    stock->input = term_text(call.arena, xmile_translate(&inner, call.arguments));
    return term_name(stock->id);
}

static struct term previous(struct call call)
{
    struct quantity *lag = add_state(call, ROLE_LAG);
    lag->input = text_of(call, call.arguments);
    lag->value = call.arguments->next ? text_of(call, call.arguments->next) : "0";
    lag->delay = "DT";
    return term_name(lag->id);
}

static struct term delay(struct call call)
{
    term_vec terms = terms_of(call, MANY);
    if (terms.items[1].is_known && terms.items[1].value == 0)
        return terms.items[0];
    struct quantity *lag = add_state(call, ROLE_LAG);
    lag->input = term_text(call.arena, terms.items[0]);
    lag->delay = term_text(call.arena, terms.items[1]);
    lag->value = term_text(call.arena, terms.items[terms.count > 2 ? 2 : 0]);
    return term_name(lag->id);
}

/* LOGNORMAL is given the mean and the deviation of the result, not those of its logarithm. */
static void take_logarithms(struct arena *arena, struct term *terms)
{
    const char *ratio = term_binary(arena, terms[1], TOKEN_DIVIDE, terms[0]).text;
    const char *variance = arena_format(arena, "ln(1 + (%s) ^ 2)", ratio);
    terms[0] =
        term_name(arena_format(arena, "ln(%s) - %s / 2", term_text(arena, terms[0]), variance));
    terms[1] = term_name(arena_format(arena, "sqrt(%s)", variance));
}

/* The argument after those of the distribution is a seed. */
static struct term draw(struct call call)
{
    term_vec terms = terms_of(call, MANY);
    if (terms.count > call.primitive->least)
        diag_warning(
            call.context->reader->job->diag, call.context->origin,
            "the seed of this random function is not kept; choose the numbers with --seed");
    if (terms.count >= 2 && same(call.primitive->name, "lognormal"))
        take_logarithms(call.arena, terms.items);
    struct quantity *drawn = add_state(call, ROLE_DRAW);
    drawn->value =
        term_call(call.arena, call.primitive->name, terms.items, call.primitive->least).text;
    return term_name(drawn->id);
}

/* ---- Calls ---------------------------------------------------------------------------------- */

static const struct primitive primitives[] = {
    {"abs", 1, 1, as_function, "abs", false},
    {"arccos", 1, 1, as_function, "acos", false},
    {"arcsin", 1, 1, as_function, "asin", false},
    {"arctan", 1, 1, as_function, "atan", false},
    {"cos", 1, 1, as_function, "cos", false},
    {"cosh", 1, 1, as_function, "cosh", false},
    {"exp", 1, 1, as_function, "exp", false},
    {"int", 1, 1, as_function, "floor", false},
    {"integer", 1, 1, as_function, "trunc", false},
    {"ln", 1, 1, as_function, "ln", false},
    {"log10", 1, 1, as_function, "log10", false},
    {"round", 1, 1, as_function, "round", false},
    {"sign", 1, 1, as_function, "sign", false},
    {"sin", 1, 1, as_function, "sin", false},
    {"sinh", 1, 1, as_function, "sinh", false},
    {"sqrt", 1, 1, as_function, "sqrt", false},
    {"tan", 1, 1, as_function, "tan", false},
    {"tanh", 1, 1, as_function, "tanh", false},
    {"inf", 0, 0, as_constant, "inf", false},
    {"pi", 0, 0, as_constant, "pi", false},
    {"time", 0, 0, as_name, "time", false},
    {"dt", 0, 0, as_setting, "DT", false},
    {"time step", 0, 0, as_setting, "DT", false},
    {"starttime", 0, 0, as_setting, "STARTTIME", false},
    {"initial time", 0, 0, as_setting, "STARTTIME", false},
    {"stoptime", 0, 0, as_setting, "STOPTIME", false},
    {"final time", 0, 0, as_setting, "STOPTIME", false},
    {"lookup", 2, 2, look_up, NULL, false},
    {"max", 1, MANY, extreme, "max", false},
    {"min", 1, MANY, extreme, "min", false},
    {"sum", 1, MANY, sum, NULL, false},
    {"prod", 1, MANY, product, NULL, false},
    {"mean", 1, MANY, mean, NULL, false},
    {"stddev", 1, MANY, deviation, NULL, true},
    {"rank", 2, 2, rank, NULL, false},
    {"size", 1, 1, size, NULL, false},
    {"number of stages", 1, 1, order, NULL, true},
    {"self", 0, 0, self, NULL, true},
    {"init", 1, 1, initial, NULL, true},
    {"integ", 2, 2, integral, NULL, true},
    {"previous", 1, 2, previous, NULL, true},
    {"delay", 2, 3, delay, NULL, true},
    {"exprnd", 1, 2, draw, "exponential", true},
    {"lognormal", 2, 3, draw, "lognormal", true},
    {"normal", 2, 3, draw, "normal", true},
    {"poisson", 1, 2, draw, "poisson", true},
    {"random", 2, 3, draw, "uniform", true},
    {"uniform", 2, 3, draw, "uniform", true},
    {"triangular", 3, 4, draw, "triangular", true},
    {"binomial", 2, 3, draw, "binomial", true},
};

static const struct primitive *primitive_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (same(primitives[i].key, key))
            return &primitives[i];
    return NULL;
}

/* A function may be named with the namespace of its vendor. */
static const char *key_of(const struct reader *reader, const char *name)
{
    const char *dot = xmile_look_up(reader, &reader->macros, name) ? NULL : strrchr(name, '.');
    return xmile_key(reader->arena, dot ? dot + 1 : name);
}

bool xmile_is_function(const struct reader *reader, const char *name)
{
    return xmile_look_up(reader, &reader->macros, name) ||
           primitive_of(xmile_key(reader->arena, name));
}

bool xmile_is_stateful(const char *key)
{
    const char *dot = strrchr(key, '.');
    const struct primitive *primitive = primitive_of(dot ? dot + 1 : key);
    return primitive && primitive->is_stateful;
}

bool xmile_check_arguments(const struct context *context, const char *name,
                           const struct phrase *arguments, size_t least, size_t most)
{
    size_t count = 0;
    for (; arguments; arguments = arguments->next)
        count++;
    if (count >= least && count <= most)
        return true;
    size_t limit = count < least ? least : most;
    xmile_fail(context, "'%s' takes %s%zu argument%s, not %zu", name,
               least == most   ? ""
               : count < least ? "at least "
                               : "at most ",
               limit, limit == 1 ? "" : "s", count);
    return false;
}

struct term xmile_call(const struct context *context, const char *name,
                       const struct phrase *arguments)
{
    const struct reader *reader = context->reader;
    const char *key = key_of(reader, name);
    struct macro *macro = xmile_look_up(reader, &reader->macros, key);
    if (macro)
        return xmile_call_macro(context, macro, arguments);
    const struct primitive *primitive = primitive_of(key);
    if (!primitive)
        return xmile_fail(context, "the function '%s' is not known; define it as a <macro>", name);
    if (!xmile_check_arguments(context, name, arguments, primitive->least, primitive->most))
        return term_number(reader->arena, 1);
    return primitive->translate((struct call){context, reader->arena, primitive, arguments});
}

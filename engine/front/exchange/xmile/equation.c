#include "front/exchange/xmile/equation.h"

#include "base/number.h"
#include "base/text.h"

#include <glib.h>

enum { DEEPEST_NESTING = 200, LONGEST_CHARACTER = 6 };

/* ---- Names ---------------------------------------------------------------------------------- */

/* The bytes of a space at the start of a text: \n, so written, and the no-break space are such. */
static size_t space_at(const char *text)
{
    return is_space(*text) ? 1 : !strncmp(text, "\\n", 2) || !strncmp(text, "\xC2\xA0", 2) ? 2 : 0;
}

static const char *tidied(struct arena *arena, const char *name, bool as_key)
{
    struct text tidy = {.arena = arena};
    bool is_between_words = false;
    while (*name) {
        size_t space = as_key && *name == '_' ? 1 : space_at(name);
        name += space;
        is_between_words |= space > 0;
        if (space)
            continue;
        if (is_between_words && tidy.length)
            text_add_char(&tidy, ' ');
        is_between_words = false;
        name += *name == '\\' && (name[1] == '"' || name[1] == '\\');
        char lower[LONGEST_CHARACTER];
        if (!as_key)
            text_add_bytes(&tidy, name, utf8_length(name));
        else if (*name != '"')
            text_add_bytes(
                &tidy, lower,
                (size_t)g_unichar_to_utf8(g_unichar_tolower(g_utf8_get_char(name)), lower));
        name += utf8_length(name);
    }
    return text_string(&tidy);
}

const char *xmile_label(struct arena *arena, const char *name)
{
    size_t length = strlen(name);
    bool is_quoted = length > 2 && name[0] == '"' && name[length - 1] == '"';
    return tidied(arena, is_quoted ? arena_strndup(arena, name + 1, length - 2) : name, false);
}

const char *xmile_key(struct arena *arena, const char *name)
{
    return tidied(arena, name, true);
}

/* ---- Words and signs ------------------------------------------------------------------------ */

struct parser {
    struct arena *arena;
    rube_diagnostics *diag;
    struct origin origin;
    const char *at; /* never at a space or a comment */
    unsigned depth;
    bool failed;
};

static const char *past_blanks(const char *at)
{
    for (;;) {
        const char *close = *at == '{' ? strchr(at, '}') : NULL;
        if (!close && !space_at(at))
            return at;
        at = close ? close + 1 : at + space_at(at);
    }
}

bool xmile_is_blank(const char *equation)
{
    return !*past_blanks(equation);
}

static bool is_in_name(const char *at)
{
    char c = to_lower(*at);
    return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_' || c == '$' || c == '.' ||
           ((unsigned char)c >= 0x80 && !space_at(at));
}

static void fail(struct parser *parser, const char *wanted)
{
    enum { SHOWN = 20 };
    const char *end = parser->at;
    for (int i = 0; i < SHOWN && *end && *end != '\n'; i++)
        end += utf8_length(end);
    if (!parser->failed && *parser->at)
        diag_error(parser->diag, parser->origin, "expected %s in the equation, at '%.*s'", wanted,
                   (int)(end - parser->at), parser->at);
    else if (!parser->failed)
        diag_error(parser->diag, parser->origin, "expected %s at the end of the equation", wanted);
    parser->failed = true;
    parser->at = "";
}

/* Passes a sign, or a whole word in any case. */
static bool take(struct parser *parser, const char *spelling)
{
    size_t length = strlen(spelling);
    if (g_ascii_strncasecmp(parser->at, spelling, length) != 0 ||
        (is_in_name(spelling) && is_in_name(parser->at + length)))
        return false;
    parser->at = past_blanks(parser->at + length);
    return true;
}

static void expect(struct parser *parser, const char *spelling)
{
    if (!take(parser, spelling))
        fail(parser, arena_format(parser->arena, "'%s'", spelling));
}

/* Any part of a dotted name may stand in quotes. */
static const char *take_name(struct parser *parser)
{
    struct text name = {.arena = parser->arena};
    const char *at = parser->at;
    bool is_quoted = false;
    for (; *at && (is_quoted || is_in_name(at) || *at == '"'); at++) {
        if (*at == '"' && !is_quoted && name.length && at[-1] != '.')
            break;
        if (*at == '\\' && at[1])
            text_add_char(&name, *at++);
        else if (*at == '"') {
            is_quoted = !is_quoted;
            if (is_quoted || at[1] == '.')
                continue;
            at++;
            break;
        }
        text_add_char(&name, *at);
    }
    parser->at = past_blanks(at);
    if (is_quoted || !name.length)
        fail(parser, is_quoted ? "a closing quote" : "a value");
    return text_string(&name);
}

/* ---- Phrases -------------------------------------------------------------------------------- */

static struct phrase *parse_value(struct parser *parser);
static struct phrase *parse_signed(struct parser *parser);

static void append(struct phrase *whole, struct phrase *part)
{
    *(whole->last ? &whole->last->next : &whole->first) = part;
    whole->last = part;
    whole->count++;
}

static struct phrase *make(struct parser *parser, enum phrase_kind kind, struct phrase *first)
{
    struct phrase *phrase = arena_make(parser->arena, struct phrase);
    phrase->kind = kind;
    if (first)
        append(phrase, first);
    return phrase;
}

/* `Part.*`, as some write `*:Part`; or NULL. */
static struct phrase *parse_starred(struct parser *parser)
{
    size_t length = 0;
    while (is_in_name(parser->at + length))
        length++;
    if (length == 0 || strncmp(parser->at + length - 1, ".*", 2) != 0 || is_digit(*parser->at))
        return NULL;
    struct phrase *all = make(parser, PHRASE_ALL, NULL);
    all->text = arena_strndup(parser->arena, parser->at, length - 1);
    parser->at = past_blanks(parser->at + length + 1);
    return all;
}

static struct phrase *parse_subscript(struct parser *parser)
{
    if (take(parser, "*")) {
        struct phrase *all = make(parser, PHRASE_ALL, NULL);
        all->text = take(parser, ":") ? take_name(parser) : NULL;
        return all;
    }
    struct phrase *part = parse_starred(parser);
    if (part)
        return part;
    if (take(parser, "@")) {
        struct phrase *position = make(parser, PHRASE_POSITION, NULL);
        position->number = parse_signed(parser)->number;
        return position;
    }
    struct phrase *first = parse_value(parser);
    if (first->kind == PHRASE_NAME && take(parser, "!")) /* Vensim's mark of what is summed over */
        first->kind = PHRASE_ALL;
    if (!take(parser, ":"))
        return first;
    struct phrase *range = make(parser, PHRASE_RANGE, first);
    append(range, parse_value(parser));
    return range;
}

static void parse_parts(struct parser *parser, struct phrase *whole,
                        struct phrase *(*parse_part)(struct parser *parser), const char *close)
{
    if (take(parser, close))
        return;
    do
        append(whole, parse_part(parser));
    while (take(parser, ","));
    expect(parser, close);
}

static struct phrase *parse_reference(struct parser *parser)
{
    struct phrase *name = make(parser, PHRASE_NAME, NULL);
    name->text = take_name(parser);
    if (take(parser, "["))
        parse_parts(parser, name, parse_subscript, "]");
    name->is_transposed = take(parser, "'");
    if (!take(parser, "("))
        return name;
    struct phrase *call = make(parser, PHRASE_CALL, name);
    parse_parts(parser, call, parse_value, ")");
    return call;
}

static struct phrase *parse_primary(struct parser *parser)
{
    if (take(parser, "(")) {
        struct phrase *inner = parse_value(parser);
        expect(parser, ")");
        return inner;
    }
    if (take(parser, "IF")) {
        struct phrase *choice = make(parser, PHRASE_IF, parse_value(parser));
        expect(parser, "THEN");
        append(choice, parse_value(parser));
        expect(parser, "ELSE");
        append(choice, parse_value(parser));
        return choice;
    }
    double value;
    size_t length = number_scan(parser->at, &value);
    if (!length)
        return parse_reference(parser);
    parser->at = past_blanks(parser->at + length + (parser->at[length] == '.'));
    struct phrase *number = make(parser, PHRASE_NUMBER, NULL);
    number->number = value;
    return number;
}

static struct phrase *joined(struct parser *parser, enum token_kind op, struct phrase *left,
                             struct phrase *right)
{
    struct phrase *phrase = make(parser, right ? PHRASE_BINARY : PHRASE_UNARY, left);
    phrase->op = op;
    if (right)
        append(phrase, right);
    return phrase;
}

static struct phrase *parse_signed(struct parser *parser)
{
    struct phrase *phrase;
    if (++parser->depth > DEEPEST_NESTING)
        fail(parser, "less nesting");
    if (take(parser, "+"))
        phrase = parse_signed(parser);
    else if (take(parser, "-"))
        phrase = joined(parser, TOKEN_MINUS, parse_signed(parser), NULL);
    else if (take(parser, "NOT") || take(parser, ":NOT:"))
        phrase = joined(parser, TOKEN_NOT, parse_signed(parser), NULL);
    else if (phrase = parse_primary(parser), take(parser, "^"))
        phrase = joined(parser, TOKEN_POWER, phrase, parse_signed(parser));
    parser->depth--;
    return phrase;
}

/* A sign comes before any that it begins with. One without an `op` stands for a function. */
static const struct infix {
    const char *spelling;
    int level;
    enum token_kind op;
    const char *function;
} infixes[] = {
    {"OR", 1, .op = TOKEN_OR},         {":OR:", 1, .op = TOKEN_OR},
    {"AND", 2, .op = TOKEN_AND},       {":AND:", 2, .op = TOKEN_AND},
    {"=", 3, .op = TOKEN_EQUAL},       {"<>", 3, .op = TOKEN_UNEQUAL},
    {"<=", 4, .op = TOKEN_LESS_EQUAL}, {">=", 4, .op = TOKEN_GREATER_EQUAL},
    {"<", 4, .op = TOKEN_LESS},        {">", 4, .op = TOKEN_GREATER},
    {"+", 5, .op = TOKEN_PLUS},        {"-", 5, .op = TOKEN_MINUS},
    {"*", 6, .op = TOKEN_TIMES},       {"//", 6, .function = "SAFEDIV"},
    {"/", 6, .op = TOKEN_DIVIDE},      {"MOD", 6, .op = TOKEN_REMAINDER},
};

static const struct infix *take_infix(struct parser *parser, int least_level)
{
    const char *before = parser->at;
    const struct infix *infix = infixes, *end = infixes + COUNT_OF(infixes);
    while (infix < end && !take(parser, infix->spelling))
        infix++;
    if (infix < end && infix->level >= least_level)
        return infix;
    parser->at = before;
    return NULL;
}

static struct phrase *parse_operations(struct parser *parser, int least_level)
{
    struct phrase *left = parse_signed(parser);
    for (const struct infix *infix; (infix = take_infix(parser, least_level));) {
        struct phrase *right = parse_operations(parser, infix->level + 1);
        if (!infix->function) {
            left = joined(parser, infix->op, left, right);
            continue;
        }
        struct phrase *call = make(parser, PHRASE_CALL, make(parser, PHRASE_NAME, NULL));
        call->first->text = infix->function;
        append(call, left);
        append(call, right);
        left = call;
    }
    return left;
}

static struct phrase *parse_value(struct parser *parser)
{
    return parse_operations(parser, 0);
}

const struct phrase *xmile_parse(struct arena *arena, struct source source, rube_diagnostics *diag)
{
    struct parser parser = {arena, diag, source.origin, .at = past_blanks(source.text)};
    struct phrase *list = make(&parser, PHRASE_LIST, parse_value(&parser));
    while ((take(&parser, ",") || take(&parser, ";")) && *parser.at)
        append(list, parse_value(&parser));
    if (*parser.at)
        fail(&parser, "an operator");
    return parser.failed ? NULL : list->count == 1 ? list->first : list;
}

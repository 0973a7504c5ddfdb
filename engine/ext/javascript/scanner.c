#include "ext/javascript/scanner.h"

#include "base/text.h"

#include <stdlib.h>

bool js_token_is(const struct js_token *token, const char *spelling)
{
    return strlen(spelling) == token->length && memcmp(token->start, spelling, token->length) == 0;
}

static bool is_name_part(char c)
{
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || is_digit(c) || c == '_' || c == '$' ||
           (unsigned char)c >= 0x80;
}

static const char *past_blanks(const char *at)
{
    for (;;) {
        const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (close)
            at = close + 2;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (is_space(*at))
            at++;
        else
            return at;
    }
}

/* A string or a regular expression. One that is not closed ends with its line. */
static const char *past_delimited(const char *at)
{
    char delimiter = *at++;
    for (bool in_class = false; *at && *at != '\n' && (*at != delimiter || in_class); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (delimiter == '/' && (*at == '[' || *at == ']'))
            in_class = *at == '[';
    }
    return at + (*at == delimiter);
}

static const char *past_name(const char *at)
{
    while (is_name_part(*at))
        at++;
    return at;
}

static const char *past_number(const char *start)
{
    const char *at = start;
    bool is_hexadecimal = to_lower(start[1]) == 'x';
    while (is_name_part(*at) || *at == '.' ||
           ((*at == '+' || *at == '-') && to_lower(at[-1]) == 'e' && !is_hexadecimal))
        at++;
    return at;
}

static const char *past_sign(const char *at)
{
    static const char *const signs[] = {
        ">>>=", "===", "!==", ">>>", "<<=", ">>=", "**=", "==", "!=", "<=", ">=", "&&", "||",
        "++",   "--",  "<<",  ">>",  "**",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(at, signs[i], strlen(signs[i])) == 0)
            return at + strlen(signs[i]);
    return at + 1;
}

/* Whether a slash after this token divides, rather than begins a regular expression. */
static bool ends_operand(const struct js_token *token)
{
    static const char *const prefixes[] = {"return", "typeof", "instanceof", "in",   "new", "void",
                                           "delete", "throw",  "case",       "else", "do"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (js_token_is(token, prefixes[i]))
            return false;
    return token->kind != JS_SIGN || js_token_is(token, ")") || js_token_is(token, "]") ||
           js_token_is(token, "++") || js_token_is(token, "--");
}

static struct js_token token_at(const char *at, bool follows_operand)
{
    enum js_token_kind kind = JS_SIGN;
    const char *end;
    if (!*at)
        kind = JS_END, end = at;
    else if (is_digit(*at) || (*at == '.' && is_digit(at[1])))
        kind = JS_NUMBER, end = past_number(at);
    else if (is_name_part(*at))
        kind = JS_NAME, end = past_name(at);
    else if (*at == '"' || *at == '\'')
        kind = JS_STRING, end = past_delimited(at);
    else if (*at == '/' && !follows_operand)
        kind = JS_PATTERN, end = past_name(past_delimited(at));
    else
        end = past_sign(at);
    return (struct js_token){.kind = kind, .start = at, .length = (size_t)(end - at)};
}

const struct js_token *js_scan(struct arena *arena, const char *text)
{
    VEC(struct js_token) tokens = {0};
    uint32_t depth = 0;
    struct js_token token;
    do {
        const char *start = past_blanks(text);
        token = token_at(start, tokens.count && ends_operand(&vec_last(&tokens)));
        token.begins_line = memchr(text, '\n', (size_t)(start - text));
        depth -= token.kind == JS_SIGN && strchr(")]}", *start) && depth;
        token.depth = depth;
        depth += token.kind == JS_SIGN && strchr("([{", *start);
        vec_push(arena, &tokens, token);
        text = start + token.length;
    } while (token.kind != JS_END);
    return tokens.items;
}

/* Adds what the escape after a backslash stands for, and returns its last character. */
static const char *add_escaped(struct text *text, const char *at)
{
    static const char letters[] = "ntrbfv", meanings[] = "\n\t\r\b\f\v";
    size_t digits = *at == 'x' ? 2 : *at == 'u' ? 4 : 0;
    if (digits && strspn(at + 1, "0123456789abcdefABCDEF") >= digits) {
        utf8_add(text, (uint32_t)strtoul(arena_strndup(text->arena, at + 1, digits), NULL, 16));
        return at + digits;
    }
    if (strchr(letters, *at))
        text_add_char(text, meanings[strchr(letters, *at) - letters]);
    else if (*at != '\n')
        text_add_char(text, *at);
    return at;
}

const char *js_token_text(struct arena *arena, const struct js_token *token)
{
    if (token->kind != JS_STRING)
        return arena_strndup(arena, token->start, token->length);
    struct text text = {.arena = arena};
    for (const char *at = token->start + 1; at < token->start + token->length - 1; at++) {
        if (*at == '\\')
            at = add_escaped(&text, at + 1);
        else
            text_add_char(&text, *at);
    }
    return text_string(&text);
}

#include "expr/lexer.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>

struct spelling {
    const char *text;
    enum token_kind kind, arithmetic;
};

/* A sign comes before any that begins it. */
static const struct spelling signs[] = {
    {"+=", TOKEN_UPDATE, TOKEN_PLUS},
    {"-=", TOKEN_UPDATE, TOKEN_MINUS},
    {"*=", TOKEN_UPDATE, TOKEN_TIMES},
    {"/=", TOKEN_UPDATE, TOKEN_DIVIDE},
    {"%=", TOKEN_UPDATE, TOKEN_REMAINDER},
    {"++", TOKEN_STEP, TOKEN_PLUS},
    {"--", TOKEN_STEP, TOKEN_MINUS},
    {"<=", TOKEN_LESS_EQUAL, 0},
    {">=", TOKEN_GREATER_EQUAL, 0},
    {"==", TOKEN_EQUAL, 0},
    {"!=", TOKEN_UNEQUAL, 0},
    {"&&", TOKEN_AND, 0},
    {"||", TOKEN_OR, 0},
    {"+", TOKEN_PLUS, 0},
    {"-", TOKEN_MINUS, 0},
    {"*", TOKEN_TIMES, 0},
    {"/", TOKEN_DIVIDE, 0},
    {"%", TOKEN_REMAINDER, 0},
    {"^", TOKEN_POWER, 0},
    {"<", TOKEN_LESS, 0},
    {">", TOKEN_GREATER, 0},
    {"!", TOKEN_NOT, 0},
    {"=", TOKEN_ASSIGN, 0},
    {"?", TOKEN_QUESTION, 0},
    {":", TOKEN_COLON, 0},
    {",", TOKEN_COMMA, 0},
    {";", TOKEN_SEMICOLON, 0},
    {"(", TOKEN_OPEN_PAREN, 0},
    {")", TOKEN_CLOSE_PAREN, 0},
    {"[", TOKEN_OPEN_BRACKET, 0},
    {"]", TOKEN_CLOSE_BRACKET, 0},
    {"{", TOKEN_OPEN_BRACE, 0},
    {"}", TOKEN_CLOSE_BRACE, 0},
};

static const struct spelling keywords[] = {
    {"and", TOKEN_AND, 0},           {"or", TOKEN_OR, 0},         {"not", TOKEN_NOT, 0},
    {"lt", TOKEN_LESS, 0},           {"le", TOKEN_LESS_EQUAL, 0}, {"gt", TOKEN_GREATER, 0},
    {"ge", TOKEN_GREATER_EQUAL, 0},  {"true", TOKEN_TRUE, 0},     {"false", TOKEN_FALSE, 0},
    {"var", TOKEN_VAR, 0},           {"if", TOKEN_IF, 0},         {"else", TOKEN_ELSE, 0},
    {"while", TOKEN_WHILE, 0},       {"for", TOKEN_FOR, 0},       {"break", TOKEN_BREAK, 0},
    {"continue", TOKEN_CONTINUE, 0}, {"return", TOKEN_RETURN, 0},
};

const char *token_spelling(enum token_kind kind)
{
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (signs[i].kind == kind)
            return signs[i].text;
    return "";
}

static enum token_kind word_kind(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (same(keywords[i].text, word))
            return keywords[i].kind;
    return TOKEN_NAME;
}

bool is_keyword(const char *word)
{
    return word_kind(word) != TOKEN_NAME;
}

void lexer_fail(struct lexer *lexer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!lexer->failed)
        diag_report(lexer->diag, RUBE_MODEL_ERROR, lexer->token.origin, format, arguments);
    va_end(arguments);
    lexer->failed = true;
    lexer->token.kind = TOKEN_END;
}

/* Any byte beyond ASCII counts as a letter: a stray sign then shows up as an unknown name. */
static bool is_letter(char c)
{
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_' || (unsigned char)c >= 0x80;
}

/* Stops at a comment that never ends, for read_sign to report. */
static const char *skip_blanks(const char *at)
{
    for (;;) {
        const char *comment_end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (comment_end)
            at = comment_end + 2;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (is_space(*at))
            at++;
        else
            return at;
    }
}

static const char *read_word(struct lexer *lexer, const char *at)
{
    const char *start = at;
    while (is_letter(*at) || is_digit(*at) || (*at == '.' && is_letter(at[1])))
        at++;
    lexer->token.text = arena_strndup(lexer->arena, start, (size_t)(at - start));
    lexer->token.kind = word_kind(lexer->token.text);
    return at;
}

static const char *read_number(struct lexer *lexer, const char *at)
{
    lexer->token.kind = TOKEN_NUMBER;
    at += number_scan(at, &lexer->token.number);
    if (is_letter(*at) || *at == '.')
        lexer_fail(lexer, "malformed number; a product needs '*', and numbers have no units");
    else if (isinf(lexer->token.number))
        lexer_fail(lexer, "the number is too large; write 'inf' for infinity");
    return at;
}

static const char *read_string(struct lexer *lexer, const char *at)
{
    struct text text = {.arena = lexer->arena};
    char quote = *at++;
    for (; *at != quote; at++) {
        if (!*at || *at == '\n') {
            lexer_fail(lexer, "the string lacks its closing %c", quote);
            return at;
        }
        bool escaped = *at == '\\' && at[1] && strchr("nt\\'\"", at[1]);
        at += escaped;
        text_add_char(&text, (char)(!escaped ? *at : *at == 'n' ? '\n' : *at == 't' ? '\t' : *at));
    }
    lexer->token.kind = TOKEN_STRING;
    lexer->token.text = text_string(&text);
    return at + 1;
}

static const char *read_sign(struct lexer *lexer, const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        lexer_fail(lexer, "the comment lacks its closing '*/'");
        return at;
    }
    if (at[0] == '*' && at[1] == '*') {
        lexer_fail(lexer, "unexpected '**'; write '^' for a power");
        return at;
    }
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *sign = signs[i].text;
        if (at[0] == sign[0] && (!sign[1] || at[1] == sign[1])) {
            lexer->token.kind = signs[i].kind;
            lexer->token.arithmetic = signs[i].arithmetic;
            return at + strlen(sign);
        }
    }
    lexer_fail(lexer, "unexpected '%c'%s", *at,
               *at == '&'   ? "; write 'and'"
               : *at == '|' ? "; write 'or'"
                            : "");
    return at;
}

void lexer_advance(struct lexer *lexer)
{
    if (lexer->failed)
        return;
    struct token *token = &lexer->token;
    const char *at = skip_blanks(lexer->next);
    /* The end is placed just after the last token, where something is missing. */
    const char *place = *at ? at : lexer->next;
    for (const char *passed = token->start; passed < place; passed++)
        token->origin.line_breaks += *passed == '\n';
    token->origin.offset = lexer->source.origin.offset + (uint32_t)(place - lexer->source.text);
    token->start = place;

    if (!*at)
        token->kind = TOKEN_END;
    else if (is_letter(*at))
        lexer->next = read_word(lexer, at);
    else if (is_digit(*at) || (*at == '.' && is_digit(at[1])))
        lexer->next = read_number(lexer, at);
    else if (*at == '\'' || *at == '"')
        lexer->next = read_string(lexer, at);
    else
        lexer->next = read_sign(lexer, at);
    token->length = lexer->next > place ? (size_t)(lexer->next - place) : 0;
}

bool lexer_skip_dot(struct lexer *lexer)
{
    bool is_there = lexer->next[0] == '.' && is_letter(lexer->next[1]);
    lexer->next += is_there;
    return is_there;
}

void lexer_start(struct lexer *lexer, struct arena *arena, struct source source,
                 rube_diagnostics *diag)
{
    *lexer = (struct lexer){.arena = arena, .diag = diag, .source = source, .next = source.text};
    lexer->token = (struct token){.start = source.text, .origin = source.origin};
    lexer_advance(lexer);
}

const char *quoted_literal(struct arena *arena, const char *text)
{
    char quote = strchr(text, '\'') && !strchr(text, '"') ? '"' : '\'';
    struct text literal = {.arena = arena};
    text_add_char(&literal, quote);
    for (; *text; text++) {
        const char *escape = *text == '\n' ? "n" : *text == '\t' ? "t" : *text == '\r' ? "r" : NULL;
        if (escape || *text == quote || *text == '\\')
            text_add_char(&literal, '\\');
        text_add_bytes(&literal, escape ? escape : text, 1);
    }
    text_add_char(&literal, quote);
    return literal.bytes;
}

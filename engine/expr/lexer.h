/* The words and signs of the expression language. */
#ifndef RUBE_EXPR_LEXER_H
#define RUBE_EXPR_LEXER_H

#include "base/diag.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_NAME, /* perhaps dotted, as in engine.state */

    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_TIMES,
    TOKEN_DIVIDE,
    TOKEN_REMAINDER,
    TOKEN_POWER,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_NOT,

    TOKEN_ASSIGN,
    TOKEN_UPDATE, /* += and its kin */
    TOKEN_STEP,   /* ++ and -- */
    TOKEN_QUESTION,
    TOKEN_COLON,
    TOKEN_COMMA,
    TOKEN_SEMICOLON,
    TOKEN_OPEN_PAREN,
    TOKEN_CLOSE_PAREN,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,

    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_VAR,
    TOKEN_IF,
    TOKEN_ELSE,
    TOKEN_WHILE,
    TOKEN_FOR,
    TOKEN_BREAK,
    TOKEN_CONTINUE,
    TOKEN_RETURN,
};

struct token {
    enum token_kind kind;
    enum token_kind arithmetic; /* the operator within TOKEN_UPDATE and TOKEN_STEP */
    const char *start;
    size_t length;
    struct origin origin;
    double number;
    const char *text; /* a name, or a string without its quotes and escapes */
};

/* Code as the user wrote it. */
struct source {
    const char *text;
    struct origin origin; /* of its first byte */
};

struct lexer {
    struct arena *arena;
    rube_diagnostics *diag;
    struct source source;
    const char *next;
    struct token token; /* the current one */
    bool failed;        /* after an error every token is TOKEN_END */
};

/* Reads the first token. */
void lexer_start(struct lexer *lexer, struct arena *arena, struct source source,
                 rube_diagnostics *diag);
void lexer_advance(struct lexer *lexer);
/* Passes a dot that stands right between the token and a word. False if there is none. */
bool lexer_skip_dot(struct lexer *lexer);
/* Reports an error at the current token, unless there has been one. */
void lexer_fail(struct lexer *lexer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The first way to write an operator or sign. */
const char *token_spelling(enum token_kind kind);
bool is_keyword(const char *word);
/* A literal for a string, which JavaScript reads in the same way. */
const char *quoted_literal(struct arena *arena, const char *text);

#endif

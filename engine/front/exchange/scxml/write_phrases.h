/* Telling the parts of JavaScript apart: statements, calls, and the members of objects. */
#ifndef RUBE_FRONT_EXCHANGE_SCXML_WRITE_PHRASES_H
#define RUBE_FRONT_EXCHANGE_SCXML_WRITE_PHRASES_H

#include "ext/javascript/scanner.h"

/* Tokens from `first` to just before `end`, which is a token too. A zeroed one is empty. */
struct phrase {
    const struct js_token *first, *end;
};

typedef VEC(struct phrase) phrase_vec;

struct phrase phrase_scan(struct arena *arena, const char *text);
/* As it is written, with the comments within it. */
const char *phrase_text(struct arena *arena, struct phrase phrase);
/* What it stands for if it is one string literal, and otherwise NULL. */
const char *phrase_string(struct arena *arena, struct phrase phrase);

static inline bool phrase_is_empty(struct phrase phrase)
{
    return phrase.first == phrase.end;
}

/* These take from the start of `rest`. The first takes the token only if it is spelt so. */
bool take_token(struct phrase *rest, const char *spelling);
/* Takes a pair of brackets, and gives what is within them. */
struct phrase take_brackets(struct phrase *rest);
/* Takes a statement, and gives it without its semicolon. */
struct phrase take_statement(struct phrase *rest);

/* Whether it is just a call of `name` or `_x.name`, whose arguments are then stored. */
bool phrase_is_call(struct arena *arena, struct phrase phrase, const char *name,
                    phrase_vec *arguments);
/* Whether it is `a = value`, `a.b[i] = value` or the like, whose sides are then stored. */
bool phrase_is_assignment(struct phrase phrase, struct phrase *target, struct phrase *value);

struct member {
    const char *key;
    struct phrase value;
};

typedef VEC(struct member) member_vec;

/* None unless it is just an object literal with plain members. */
member_vec phrase_members(struct arena *arena, struct phrase phrase);

/* Whether a token is one of some words, each of which has a space on both sides. */
bool token_is_among(const struct js_token *token, const char *words);

#endif

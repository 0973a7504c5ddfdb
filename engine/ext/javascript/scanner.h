/* The tokens of JavaScript, for what can be told of code without running it. Any text is accepted:
 * whether it is sound is for the compiler to say. */
#ifndef RUBE_EXT_JAVASCRIPT_SCANNER_H
#define RUBE_EXT_JAVASCRIPT_SCANNER_H

#include "base/vec.h"

enum js_token_kind {
    JS_END,
    JS_NAME, /* or a keyword */
    JS_NUMBER,
    JS_STRING,  /* with its quotes */
    JS_PATTERN, /* a regular expression */
    JS_SIGN,    /* a bracket, a separator or an operator */
};

struct js_token {
    enum js_token_kind kind;
    const char *start; /* within the text */
    size_t length;
    uint32_t depth;   /* of the brackets around it; a bracket is outside of itself */
    bool begins_line; /* a line ends between it and the token before */
};

/* All the tokens of a text, without its comments, up to and including a JS_END. */
const struct js_token *js_scan(struct arena *arena, const char *text);

/* Whether a token is spelt so. */
bool js_token_is(const struct js_token *token, const char *spelling);
/* Its spelling; for a JS_STRING, the text that it stands for. */
const char *js_token_text(struct arena *arena, const struct js_token *token);

#endif

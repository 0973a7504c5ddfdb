/* The scanner of JavaScript, which accepts any text. */
#include "harness.h"

#include "ext/javascript/scanner.h"

bool fuzz_one(const struct trial *trial)
{
    const char *text = trial_text(trial);
    if (!text)
        return true;
    for (const struct js_token *token = js_scan(trial->arena, text); token->kind != JS_END; token++)
        js_token_text(trial->arena, token);
    return true;
}

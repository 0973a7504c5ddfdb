/* The expression language: parsed in each of its three ways, and compiled as a script. */
#include "harness.h"

#include "expr/syntax.h"
#include "study/compile.h"

#include <math.h>
#include <string.h>

static const char *escaped(struct arena *arena, const char *code)
{
    VEC(char) text = {0};
    for (; *code; code++) {
        const char *entity = *code == '<' ? "&lt;" : *code == '>' ? "&gt;" : "&amp;";
        if (!strchr("<>&", *code))
            vec_push(arena, &text, *code);
        else
            for (; *entity; entity++)
                vec_push(arena, &text, *entity);
    }
    vec_push(arena, &text, '\0');
    return text.items;
}

static bool compile(const struct trial *trial, const char *code)
{
    const char *dxl =
        arena_format(trial->arena,
                     "<dxl xmlns='urn:rube:dxl:1'><block id='' kind='scope'/>"
                     "<block id='x' kind='var'/><block id='a' kind='var' size='3'/>"
                     "<block id='s' kind='var' value='\"text\"'/>"
                     "<block id='p' kind='script'><code name='script'>%s</code></block></dxl>",
                     escaped(trial->arena, code));
    struct model model = {.path = "input", .dxl = {dxl, strlen(dxl)}};
    struct variant variant = {.until = NAN, .warmup = NAN, .rtol = NAN, .atol = NAN};
    struct build *build = compile_model(trial->arena, trial->arena, &model, &variant, trial->diag);
    return link_model(build, &variant);
}

bool fuzz_one(const struct trial *trial)
{
    struct source source = {trial_text(trial), origin_of_file("input")};
    if (!source.text)
        return true;
    parse_expression(trial->arena, source, diag_aside(trial->arena));
    parse_list(trial->arena, source, diag_aside(trial->arena));
    return parse_statements(trial->arena, source, trial->diag)->kind != NODE_FAULT &&
           compile(trial, source.text);
}

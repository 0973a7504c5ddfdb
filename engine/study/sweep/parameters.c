#include "study/sweep/parameters.h"

#include "base/text.h"
#include "expr/compile.h"

#include <math.h>

static bool is_parameter(const struct block *block)
{
    return same(block->kind->name, "param");
}

static const char *past_subscript(const char *name)
{
    return *name == '[' && strchr(name, ']') ? strchr(name, ']') + 1 : name;
}

static bool same_without_subscripts(const char *a, const char *b)
{
    while (*(a = past_subscript(a)) == *(b = past_subscript(b)) && *a)
        a++, b++;
    return *a == *b;
}

const struct block *parameter_named(const struct build *build, const char *name)
{
    for (const struct block *block = build->blocks; block < build->blocks + build->block_count;
         block++)
        if (is_parameter(block) && (same_without_subscripts(block->id, name) ||
                                    same_without_subscripts(block->path, name)))
            return block;
    for (size_t i = 0; i < build->block_count; i++)
        if (build->blocks[i].settable && same_ignoring_case(build->blocks[i].settable, name))
            return &build->blocks[i];
    return NULL;
}

const char *parameter_spelling(const struct build *build, const char *name)
{
    if (parameter_named(build, name))
        return name;
    const char *spelling = NULL;
    for (const struct block *block = build->blocks; block < build->blocks + build->block_count;
         block++) {
        if (!is_parameter(block) || !same_ignoring_case(block->path, name))
            continue;
        if (spelling)
            return NULL;
        spelling = block->path;
    }
    return spelling;
}

struct operand parameter_value(struct build *build, const struct block *parameter)
{
    if (parameter->settable)
        return operand_constant(TYPE_NUMBER, NAN);
    struct named named = build_find(build, parameter->scope, parameter->name);
    return named.definition ? named.definition->symbol.operand : operand_faulty();
}

bool parameter_check(struct build *build, const struct block *parameter, struct source value,
                     rube_diagnostics *diag)
{
    struct operand usual = parameter_value(build, parameter);
    if (usual.type == TYPE_UNKNOWN || (usual.type == TYPE_STRING && !usual.length))
        return true;
    struct diag_mark mark = diag_mark(build->diag);
    struct unit *unit = build_unit(build, parameter, parameter->outer, "value", "a parameter");
    struct operand given =
        compile_expression(unit, parse_expression(unit->arena, value, unit->diag));
    build_discard(unit);
    diag_rewind(build->diag, mark);
    return (given.type == usual.type && !given.length == !usual.length) ||
           diag_error(diag, value.origin, "'%s' takes %s, not '%s'", parameter->path,
                      operand_describe(usual), value.text);
}

const char *parameter_advice(const struct build *build, const char *name)
{
    struct suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < build->block_count; i++)
        if (is_parameter(&build->blocks[i]) || build->blocks[i].settable)
            suggestion_offer(&suggestion, build->blocks[i].settable ? build->blocks[i].settable
                                                                    : build->blocks[i].path);
    return suggestion.best ? suggestion_text(build->scratch, &suggestion)
                           : "; only a <param> or an EQU can be varied";
}

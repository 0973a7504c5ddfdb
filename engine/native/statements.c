#include "native/statements.h"

#include "base/text.h"
#include "expr/arithmetic.h"

enum { LONGEST_FOLDED = 60 }; /* characters of an expression that is put into the next */

/* In these $a, $b and $c are cells; #a, #b and #c the bare numbers; #@ is the instruction's own
 * number, #> that of its target, and #s its site. #i is $c as an index, #n the channel a, and #f
 * the function c. */
static const char *const values[] = {
    [OP_MOVE] = "$b",
    [OP_ADD] = "$b + $c",
    [OP_SUBTRACT] = "$b - $c",
    [OP_MULTIPLY] = "$b * $c",
    [OP_DIVIDE] = "$b / $c",
    [OP_THEN_ADD] = "$b + $c",
    [OP_THEN_SUBTRACT] = "$b - $c",
    [OP_THEN_MULTIPLY] = "$b * $c",
    [OP_THEN_DIVIDE] = "$b / $c",
    [OP_REMAINDER] = "kernel->remainder($b, $c)",
    [OP_MODULO] = "kernel->modulo($b, $c)",
    [OP_POWER] = "power(unseen($b), unseen($c))",
    [OP_MIN] = "lesser($b, $c)",
    [OP_MAX] = "greater($b, $c)",
    [OP_LESS] = "$b < $c",
    [OP_LESS_EQUAL] = "$b <= $c",
    [OP_EQUAL] = "$b == $c",
    [OP_UNEQUAL] = "$b != $c",
    [OP_TEST_LESS] = "$b < $c",
    [OP_TEST_LESS_EQUAL] = "$b <= $c",
    [OP_TEST_EQUAL] = "$b == $c",
    [OP_NEGATE] = "-$b",
    [OP_ABS] = "fabs($b)",
    [OP_NOT] = "1 - $b",
    [OP_MATH] = "#f(unseen($b))",
    [OP_LOAD] = "cell[#b + #i]",
    [OP_ADDRESS] = "#b",
    [OP_CALL] = "kernel->call(machine, #@)",
    [OP_NATIVE] = "kernel->calls[#c].function(machine, cell + #b, kernel->calls[#c].call)",
    [OP_MOVE_IF] = "$c != 0 ? $b : $a",
};

static const char *const statements[] = {
    [OP_RETURN] = "return $b;",
    [OP_YIELD] = "return #>;",
    [OP_STORE] = "cell[#a + #i] = $b;",
    [OP_CHECK_INDEX] = "if (!is_index($b, #c))\n        kernel->refuse_index(machine, #@);",
    [OP_ASSIGN] = "kernel->assign(machine, #n, #i, $b, #s);",
    [OP_SETTLE] = "if ($a != $b)\n        kernel->settle(machine, #@);",
    [OP_DECIDE] = "if (!kernel->decide(machine, #@))",
    [OP_JUMP] = "goto at_#>;",
    [OP_JUMP_IF] = "if ($b > 0)\n        goto at_#>;",
    [OP_JUMP_UNLESS] = "if (!($b > 0))\n        goto at_#>;",
    [OP_LOOP] = "kernel->count_lap(machine, #@);\n    goto at_#>;",
    /* Batches only hint at what follows them, and a program with remarks is interpreted. */
    [OP_BATCH] = "",
    [OP_TOTAL] = "",
    [OP_REMARK] = "",
};

uint32_t jump_target(const struct code *code, uint32_t at)
{
    struct instruction instruction = code->instructions.items[at];
    switch (instruction.op) {
    case OP_JUMP:
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        return at + 1 + instruction.a;
    case OP_LOOP:
        return at + 1 - instruction.a;
    case OP_YIELD:
        return at + 1;
    default:
        return NO_INDEX;
    }
}

/* A value that the instruction before has made for a cell, and that is not stored there. */
struct folded {
    uint32_t cell;
    const char *text; /* NULL if there is none */
};

static uint32_t number_for(const struct scribe *scribe, uint32_t at, char mark)
{
    struct instruction instruction = scribe->code->instructions.items[at];
    return mark == 'a'   ? instruction.a
           : mark == 'b' ? instruction.b
           : mark == 'c' ? instruction.c
           : mark == 's' ? instruction.site
           : mark == '>' ? jump_target(scribe->code, at)
                         : at;
}

static const char *math_name(uint32_t number)
{
    const char *name = math_functions[number].name;
    return same(name, "ln") ? "log" : same(name, "sign") ? "signum" : name;
}

static const char *spell_detail(const struct scribe *scribe, uint32_t at, char mark)
{
    const struct spelling *spelling = scribe->spelling;
    struct instruction instruction = scribe->code->instructions.items[at];
    if (mark == 'f')
        return math_name(instruction.c);
    if (mark == 'n')
        return spell_channel(spelling, instruction.a);
    if (mark != 'i')
        return arena_format(spelling->arena, "%u", (unsigned)number_for(scribe, at, mark));
    return instruction.c == CELL_ZERO
               ? "0"
               : arena_format(spelling->arena, "(uint32_t)%s", spell_cell(spelling, instruction.c));
}

static const char *fill_in(const struct scribe *scribe, uint32_t at, const char *form,
                           struct folded folded)
{
    struct text text = {.arena = scribe->spelling->arena};
    for (; *form; form++) {
        uint32_t cell = *form == '$' ? number_for(scribe, at, *++form) : NO_INDEX;
        if (folded.text && cell == folded.cell)
            text_add_format(&text, "(%s)", folded.text);
        else if (cell != NO_INDEX)
            text_add(&text, spell_cell(scribe->spelling, cell));
        else if (*form == '#')
            text_add(&text, spell_detail(scribe, at, *++form));
        else
            text_add_char(&text, *form);
    }
    return text_string(&text);
}

static bool is_arithmetic(enum opcode op)
{
    return op >= OP_ADD && op <= OP_THEN_DIVIDE;
}

/* Whether the next instruction is all that sees a value, since it reads it and overwrites it. */
static bool can_fold(const struct scribe *scribe, uint32_t at, uint32_t end)
{
    const struct instruction *own = &scribe->code->instructions.items[at], *next = own + 1;
    return at + 1 < end && !scribe->has_label[at + 1] && is_arithmetic(own->op) &&
           is_arithmetic(next->op) && next->a == own->a &&
           (next->b == own->a) != (next->c == own->a);
}

void write_statements(const struct scribe *scribe, uint32_t first, uint32_t end)
{
    struct folded folded = {0};
    for (uint32_t at = first; at < end; at++) {
        const struct instruction *instruction = &scribe->code->instructions.items[at];
        const char *value = instruction->op < COUNT_OF(values) ? values[instruction->op] : NULL;
        const char *text = fill_in(scribe, at, value ? value : statements[instruction->op], folded);
        const char *margin = at > first && instruction[-1].op == OP_DECIDE ? "        " : "    ";
        if (scribe->has_label[at])
            text_add_format(scribe->out, "at_%u:;\n", (unsigned)at);
        folded = (struct folded){0};
        if (value && strlen(text) < LONGEST_FOLDED && can_fold(scribe, at, end))
            folded = (struct folded){instruction->a, text};
        else if (value)
            text_add_format(scribe->out, "%s%s = %s;\n", margin,
                            spell_cell(scribe->spelling, instruction->a), text);
        else if (*text)
            text_add_format(scribe->out, "%s%s\n", margin, text);
    }
}

#include "native/spelling.h"

#include "base/number.h"

#include <math.h>

enum { LONGEST_NAME = 48, LONGEST_COMMENT = 400 };

static bool is_letter_or_digit(char c)
{
    return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

const char *spell_identifier(struct spelling *spelling, const char *prefix, const char *name)
{
    struct text stem = {.arena = spelling->arena};
    text_add_format(&stem, "%s_", prefix);
    for (; *name && stem.length < LONGEST_NAME; name++)
        if (is_letter_or_digit(*name) || (stem.bytes[stem.length - 1] != '_' && name[1]))
            text_add_char(&stem, (char)(is_letter_or_digit(*name) ? *name : '_'));
    struct names *taken = &spelling->identifiers;
    taken->arena = spelling->arena;
    while (names_find(taken, stem.bytes) != NO_INDEX)
        text_add_format(&stem, "_%zu", taken->list.count);
    names_add(taken, stem.bytes);
    return stem.bytes;
}

const char *spell_number(struct arena *arena, double value)
{
    if (isnan(value))
        return "NAN";
    if (isinf(value))
        return value > 0 ? "HUGE_VAL" : "(-HUGE_VAL)";
    struct numeral digits = number_exact(fabs(value));
    return arena_format(arena, signbit(value) ? "(-%s%s)" : "%s%s", digits.text,
                        strpbrk(digits.text, ".e") ? "" : ".0");
}

static void name_cell(struct spelling *spelling, struct text *declarations, uint32_t cell,
                      const char *prefix, const char *name)
{
    if (!name || spelling->cells[cell])
        return;
    const char *identifier = spell_identifier(spelling, prefix, name);
    text_add_format(declarations, "    %s = %u,\n", identifier, (unsigned)cell);
    spelling->cells[cell] = arena_format(spelling->arena, "cell[%s]", identifier);
}

static void name_signal(struct spelling *spelling, struct text *declarations,
                        const struct definition *definition, const char *name)
{
    if (definition && definition->symbol.kind == SYMBOL_SIGNAL)
        name_cell(spelling, declarations, definition->symbol.operand.cell, "signal", name);
}

static void name_channels(struct spelling *spelling, struct text *declarations,
                          const struct program *program)
{
    spelling->channels = arena_array(spelling->arena, program->channels.count, const char *);
    vec_each (const struct instruction, instruction, &program->code.instructions) {
        uint32_t channel = instruction->a;
        if (instruction->op != OP_ASSIGN || spelling->channels[channel] ||
            !program->channels.items[channel].name)
            continue;
        spelling->channels[channel] =
            spell_identifier(spelling, "variable", program->channels.items[channel].name);
        text_add_format(declarations, "    %s = %u,\n", spelling->channels[channel],
                        (unsigned)channel);
    }
}

void spelling_learn(struct spelling *spelling, struct build *build, struct text *declarations)
{
    const struct code *code = &build->program->code;
    spelling->cells = arena_array(spelling->arena, code->cells.count, const char *);
    spelling->cells[CELL_ZERO] = "0.0";
    vec_each (const uint32_t, cell, &code->constant_cells)
        spelling->cells[*cell] = spell_number(spelling->arena, code->cells.items[*cell]);
    text_add(declarations, "enum {\n");
    name_cell(spelling, declarations, CELL_TIME, "clock", "time");
    name_cell(spelling, declarations, CELL_MOMENT, "clock", "moment");
    vec_each (const struct channel, channel, &build->program->channels) {
        name_cell(spelling, declarations, channel->cell, "value", channel->name);
        if (channel->rates)
            name_cell(spelling, declarations, channel->rates, "rate", channel->name);
    }
    for (const struct block *block = build->blocks + 1; block < build->blocks + build->block_count;
         block++) {
        name_signal(spelling, declarations, build_find(build, build->blocks, block->id).definition,
                    block->path);
        for (size_t i = 0; i < block->port_count; i++)
            name_signal(spelling, declarations, block->ports[i].definition, block->ports[i].id);
    }
    name_channels(spelling, declarations, build->program);
    text_add(declarations, "};\n");
}

const char *spell_cell(const struct spelling *spelling, uint32_t cell)
{
    return spelling->cells && spelling->cells[cell]
               ? spelling->cells[cell]
               : arena_format(spelling->arena, "cell[%u]", (unsigned)cell);
}

const char *spell_channel(const struct spelling *spelling, uint32_t channel)
{
    return spelling->channels && spelling->channels[channel]
               ? spelling->channels[channel]
               : arena_format(spelling->arena, "%u", (unsigned)channel);
}

/* Two question marks could begin a trigraph. */
void spell_string(struct text *text, const char *bytes, size_t size)
{
    text_add_char(text, '"');
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        if (c == '"' || c == '\\' || (c == '?' && i && bytes[i - 1] == '?'))
            text_add_format(text, "\\%c", c);
        else if (c == '\n')
            text_add(text, "\\n");
        else if (c < ' ' || c > '~')
            text_add_format(text, "\\%03o", c);
        else
            text_add_char(text, (char)c);
    }
    text_add_char(text, '"');
}

/* Only ASCII is kept, since other characters can make a line look like what it is not. */
void spell_comment(struct text *text, const char *remark)
{
    char last = ' ';
    for (size_t i = 0; remark[i] && i < LONGEST_COMMENT; i++) {
        char c = remark[i];
        c = (char)(is_space(c) ? ' ' : c < ' ' || c > '~' || c == '\\' ? '_' : c);
        bool joins =
            (last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?');
        if (joins)
            text_add_char(text, ' ');
        if (!is_utf8_continuation(remark[i]) && (c != ' ' || last != ' '))
            text_add_char(text, c);
        last = c;
    }
}

/* Giving names and code that have been read from GPSS text the spelling that they had there. */
#include "blocks/gpss/draft.h"

#include "expr/remarks.h"

size_t gpss_word_length(const char *text)
{
    size_t length = 0;
    while (is_digit(text[length]) || text[length] == '_' || (signed char)text[length] < 0 ||
           (to_lower(text[length]) >= 'a' && to_lower(text[length]) <= 'z'))
        length++;
    return length;
}

void learn_spelling(struct draft *draft, const char *text)
{
    struct arena *scratch = arena_child(draft->build->scratch);
    for (bool begins_line = true; *text;) {
        size_t length = gpss_word_length(text);
        const char *word = arena_strndup(scratch, text, length);
        if (length &&
            names_add(&draft->spelt, in_capitals(scratch, word)) == draft->spellings.count)
            vec_push(draft->build->scratch, &draft->spellings,
                     arena_strdup(draft->build->arena, word));
        if (*text == ';' || (begins_line && *text == '*'))
            length = strcspn(text, "\r\n");
        begins_line = *text == '\n' || *text == '\r' || (begins_line && is_space(*text));
        text += length ? length : 1;
    }
    arena_free(scratch);
}

const char *name_as_written(const struct draft *draft, const char *name)
{
    uint32_t known = names_find(&draft->spelt, name);
    return known == NO_INDEX ? name : draft->spellings.items[known];
}

static const char *take_word(const struct draft *draft, const char **code)
{
    size_t length = gpss_word_length(*code);
    *code += length;
    return arena_strndup(draft->build->scratch, *code - length, length);
}

/* Adds what follows the class of an SNA, if that is "(NAME)", "(3)" or "(P(3))". Of a matrix, the
 * indices follow. */
static void spell_entity(const struct draft *draft, struct text *text, const char **code)
{
    bool is_indirect = strncmp(*code, "(P(", strlen("(P(")) == 0;
    const char *at = *code + (is_indirect ? strlen("(P(") : 1), *word = take_word(draft, &at);
    if (!*word || (is_indirect && *at++ != ')') || (*at != ')' && *at != ','))
        return;
    text_add_format(text, "%s%s%s",
                    is_indirect       ? "*"
                    : is_digit(*word) ? ""
                                      : "$",
                    name_as_written(draft, word), *at == ',' ? "(" : "");
    *code = at + 1 + strspn(at + 1, *at == ',' ? " " : "");
}

/* The reader of GPSS text wraps strings so. */
static bool begins_with_literal(const char *code)
{
    return strncmp(code, "TEXT('", strlen("TEXT('")) == 0;
}

static void spell_string(struct text *text, const char **code)
{
    int length = (int)strcspn(++*code, "'");
    text_add_format(text, "\"%.*s\"", length, *code);
    *code += length + ((*code)[length] != '\0');
}

static const char *code_as_written(const struct draft *draft, const char *code)
{
    struct text text = {.arena = draft->build->arena};
    if (!draft->plan->is_text)
        return code;
    while (*code) {
        if (begins_with_literal(code)) {
            code += strlen("TEXT(");
            spell_string(&text, &code);
            code += *code == ')';
            continue;
        }
        const char *word = take_word(draft, &code);
        if (*word && *code == '(' && (sna_named(word) || same(word, "MX"))) {
            text_add(&text, word);
            spell_entity(draft, &text, &code);
        } else if (*word) {
            text_add(&text, sna_named(word) ? word : name_as_written(draft, word));
        } else if (*code == '\'' && strchr(code + 1, '\'')) {
            spell_string(&text, &code);
        } else if ((*code == '=' || *code == '!') && code[1] == '=') {
            text_add(&text, *code == '=' ? "=" : "/=");
            code += 2;
        } else {
            text_add_char(&text, (char)(*code == '*' ? '#' : *code));
            code++;
        }
    }
    return text_string(&text);
}

void respell_remarks(const struct draft *draft, size_t first)
{
    struct code *code = &draft->build->program->code;
    for (size_t i = first; i < code->remarks.count; i++) {
        struct remark *remark = &code->remarks.items[i];
        if (begins_with_literal(remark->text) && remark->kind == REMARK_NAME)
            remark->kind = REMARK_LITERAL;
        remark->text = code_as_written(draft, remark->text);
    }
}

#include "exporters/dot/dot.h"

#include "scene/lookup.h"

/* Graphviz cannot read a run of more than 16,384 bytes. */
enum { LONGEST_RUN = 4096, LINE_LENGTH = 28, MOST_LINES = 6 };

const char *dot_escaped(struct arena *arena, const char *text, const char *also)
{
    struct text escaped = {.arena = arena};
    for (size_t run = 0; *text; text += utf8_length(text)) {
        if (escaped.length - run > LONGEST_RUN) {
            text_add(&escaped, "\\\n");
            run = escaped.length;
        }
        if (*text == '"' || *text == '\\' || strchr(also, *text))
            text_add_char(&escaped, '\\');
        if (*text == '\n')
            text_add(&escaped, "\\n");
        else if (*text == '&')
            text_add(&escaped, "&amp;");
        else
            text_add_bytes(&escaped, text, utf8_length(text));
    }
    return text_string(&escaped);
}

const char *dot_quoted(struct arena *arena, const char *text)
{
    return arena_format(arena, "\"%s\"", dot_escaped(arena, text, ""));
}

/* As many words as fit, and one at least. */
static size_t line_length(const char *words)
{
    size_t length = strcspn(words, " ");
    while (words[length]) {
        size_t longer = length + 1 + strcspn(words + length + 1, " ");
        if (longer > LINE_LENGTH)
            break;
        length = longer;
    }
    return length;
}

void dot_add_lines(struct text *label, const char *words)
{
    words = words ? plain_words(label->arena, words) : NULL;
    for (int line = 0; words && *words; line++) {
        if (line == MOST_LINES) {
            text_add(label, " …");
            return;
        }
        size_t length = line_length(words);
        text_add(label, label->length ? "\n" : "");
        text_add_bytes(label, words, length);
        words += length + (words[length] == ' ');
    }
}

void dot_begin(struct arena *arena, const char *name, const char *title, FILE *out)
{
    fprintf(out, "digraph %s {\n", dot_quoted(arena, name ? name : "model"));
    fputs("  graph [fontname=Helvetica, fontsize=12, labelloc=t]\n"
          "  node [fontname=Helvetica, fontsize=11]\n"
          "  edge [fontname=Helvetica, fontsize=9]\n",
          out);
    if (title)
        fprintf(out, "  label=%s\n", dot_quoted(arena, title));
}

#include "base/origin.h"

#include "base/text.h"

#include <stdlib.h>

/* Removes ":123" from the end of `text`, and returns the number; 0 if it does not end so. */
static uint32_t cut_number(char *text)
{
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return 0;
    *colon = '\0';
    return (uint32_t)strtoul(colon + 1, NULL, 10);
}

/* A landmark has no braces of its own. */
static const char *cut_landmark(char *text)
{
    char *open = strrchr(text, '{'), *close = open ? strchr(open, '}') : NULL;
    if (!close || close[1] || open == text || open[-1] != ' ')
        return NULL;
    open[-1] = *close = '\0';
    return open + 1;
}

static void cut_copy_numbers(char *text)
{
    for (char *mark; (mark = strrchr(text, '#')) && mark > text && mark[-1] == ' ' && mark[1] &&
                     !mark[1 + strspn(mark + 1, "0123456789")];)
        mark[-1] = '\0';
}

struct origin origin_parse(struct arena *arena, const char *stamp)
{
    char *file = arena_strdup(arena, stamp);
    cut_copy_numbers(file);
    const char *landmark = cut_landmark(file);
    uint32_t last = cut_number(file);
    uint32_t first = cut_number(file);
    return (struct origin){.file = file,
                           .line = first ? first : last,
                           .column = first ? last : 0,
                           .landmark = landmark};
}

struct cursor {
    const char *at;
    struct position position;
};

static void step(struct cursor *cursor)
{
    char c = *cursor->at;
    if (!c)
        return;
    cursor->at++;
    if (c == '\n' || (c == '\r' && *cursor->at != '\n'))
        cursor->position = (struct position){cursor->position.line + 1, 1, cursor->at};
    else if (!is_utf8_continuation(*cursor->at))
        cursor->position.column++;
}

static bool skip(struct cursor *cursor, const char *expected)
{
    size_t length = strlen(expected);
    if (strncmp(cursor->at, expected, length) != 0)
        return false;
    while (length--)
        step(cursor);
    return true;
}

static void skip_past(struct cursor *cursor, const char *end)
{
    while (*cursor->at && !skip(cursor, end))
        step(cursor);
}

/* From the start of a tag to the value of an attribute, or to the text after the tag. */
static bool seek_part(struct cursor *cursor, const char *part)
{
    if (!skip(cursor, "<"))
        return false;
    bool found = false;
    while (*cursor->at && !skip(cursor, ">")) {
        char c = *cursor->at;
        step(cursor);
        if (c == '"' || c == '\'') {
            if (found)
                return true;
            skip_past(cursor, (char[]){c, '\0'});
        } else if (is_space(c) && skip(cursor, part)) {
            found = *cursor->at == '=' || is_space(*cursor->at);
        }
    }
    return same(part, ORIGIN_TEXT);
}

/* How many bytes of UTF-8 the reference that starts there stands for. */
static uint32_t reference_size(const char *at)
{
    if (at[1] != '#')
        return 1;
    unsigned long code = at[2] == 'x' ? strtoul(at + 3, NULL, 16) : strtoul(at + 2, NULL, 10);
    return 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

/* Passes as much of the source as an XML parser turns into `count` bytes. */
static void skip_parsed(struct cursor *cursor, uint32_t count)
{
    bool literal = false;
    while (*cursor->at) {
        if (skip(cursor, literal ? "]]>" : "<![CDATA[")) {
            literal = !literal;
        } else if (!literal && skip(cursor, "<!--")) {
            skip_past(cursor, "-->");
        } else if (count-- == 0) {
            return;
        } else if (!literal && *cursor->at == '&') {
            uint32_t further = reference_size(cursor->at) - 1;
            count -= further < count ? further : count;
            skip_past(cursor, ";");
        } else if (!skip(cursor, "\r\n")) {
            step(cursor);
        }
    }
}

struct position origin_locate(struct origin origin, const char *source)
{
    struct position rough = {origin.line, origin.column, NULL};
    if (origin.landmark)
        return rough;
    if (origin.line && origin.line_breaks)
        rough = (struct position){origin.line + origin.line_breaks, 1, NULL};
    if (!source || !origin.line)
        return rough;

    struct cursor cursor = {source, {1, 1, source}};
    while (*cursor.at && cursor.position.line < origin.line)
        step(&cursor);
    if (cursor.position.line != origin.line)
        return rough;
    struct position element = {origin.line, origin.column, cursor.at};
    while (*cursor.at && cursor.position.column < origin.column)
        step(&cursor);
    /* Code that was translated from other text keeps its lines, but not its columns. */
    if (origin.line_breaks && *cursor.at != '<') {
        while (*cursor.at && cursor.position.line < rough.line)
            step(&cursor);
        return cursor.position;
    }
    if (!origin.part || cursor.position.line != origin.line || !seek_part(&cursor, origin.part))
        return element;
    skip_parsed(&cursor, origin.offset);
    return cursor.position;
}

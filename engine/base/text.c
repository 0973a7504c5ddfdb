#include "base/text.h"

#include "base/number.h"
#include "base/vec.h"

#include <stdio.h>

static char *room_for(struct text *text, size_t extra)
{
    text->bytes =
        vec_with_room(text->arena, text->bytes, &text->capacity, text->length + extra + 1, 1);
    return text->bytes + text->length;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    char *end = room_for(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char c)
{
    text_add_bytes(text, &c, 1);
}

void utf8_add(struct text *text, uint32_t character)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    char bytes[4] = {(char)(leads[more] | character >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (character >> 6 * (more - i) & 0x3F));
    text_add_bytes(text, bytes, (size_t)more + 1);
}

void text_add_number(struct text *text, double value)
{
    text_add(text, number_exact(value).text);
}

void text_add_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        arena_exhausted(text->arena);
    char *end = room_for(text, (size_t)length);
    va_start(arguments, format);
    vsnprintf(end, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void text_clear(struct text *text)
{
    text->length = 0;
    if (text->bytes)
        text->bytes[0] = '\0';
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

char *text_trimmed(struct arena *arena, const char *text)
{
    while (is_space(*text))
        text++;
    size_t length = strlen(text);
    while (length && is_space(text[length - 1]))
        length--;
    return arena_strndup(arena, text, length);
}

char *next_word(struct arena *arena, const char **list)
{
    static const char separators[] = " \t\r\n,";
    const char *word = *list + strspn(*list, separators);
    size_t length = strcspn(word, separators);
    *list = word + length;
    return length ? arena_strndup(arena, word, length) : NULL;
}

bool same_ignoring_case(const char *a, const char *b)
{
    while (*a && to_lower(*a) == to_lower(*b))
        a++, b++;
    return *a == *b;
}

bool is_plain_text(const char *text)
{
    static const uint32_t least_of_length[] = {' ', 0x80, 0x800, 0x10000};
    while (*text) {
        unsigned char lead = (unsigned char)*text++;
        int extra = lead < 0x80 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
        uint32_t code = extra ? lead & (0x7FU >> extra) : lead;
        for (int i = 0; i < extra; i++, text++) {
            if (!is_utf8_continuation(*text))
                return false;
            code = code << 6 | (*text & 0x3FU);
        }
        bool is_character = code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) ||
                            (code >= 0x10000 && code <= 0x10FFFF);
        if (is_utf8_continuation((char)lead) || !is_character ||
            (code < least_of_length[extra] && !is_space((char)lead)))
            return false;
    }
    return true;
}

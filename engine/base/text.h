/* Text that grows in an arena. A zeroed one with its arena set is empty. */
#ifndef RUBE_BASE_TEXT_H
#define RUBE_BASE_TEXT_H

#include "base/arena.h"

#include <stdint.h>
#include <string.h>

struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
};

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add_char(struct text *text, char c);
void utf8_add(struct text *text, uint32_t character);
/* In the shortest form that reads back as the same number. */
void text_add_number(struct text *text, double value);
/* Not for floating-point numbers, whose printf form depends on the locale. */
void text_add_format(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_clear(struct text *text);
/* The text so far, terminated; valid until it next changes. */
const char *text_string(const struct text *text);

/* A copy without the white space at its ends. */
char *text_trimmed(struct arena *arena, const char *text);
/* The next word of a list that is separated by white space or commas, or NULL at its end. */
char *next_word(struct arena *arena, const char **list);

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* A label that is one word can stand for a name. It may be NULL. */
static inline const char *word_or(const char *label, const char *name)
{
    return label && *label && !strpbrk(label, " \t\r\n") ? label : name;
}

/* The tests of <ctype.h> follow the locale; these do not. */
static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_utf8_continuation(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* The bytes of the character that starts `text`, which must not be empty. */
static inline size_t utf8_length(const char *text)
{
    size_t length = 1;
    while (is_utf8_continuation(text[length]))
        length++;
    return length;
}

/* Whether text is UTF-8 that XML can hold: no control characters but tabs and line ends. */
bool is_plain_text(const char *text);

/* Whether two strings differ at most in the case of ASCII letters. */
bool same_ignoring_case(const char *a, const char *b);

#endif

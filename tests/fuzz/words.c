#include "harness.h"

#include <string.h>

#define BETWEEN_WORDS "\"<>=,:[]{} \n"

static const char *const extremes[] = {
    "",      "0",          "-1",         "1",     "2",      "0.5", "255", "65535",
    "65536", "2147483648", "4294967295", "1e308", "1e-320", "NaN", "INF", "18446744073709551615"};

struct stretch {
    size_t start, length;
};

static size_t draw(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % count;
}

static struct stretch around(const uint8_t *data, size_t size, size_t at, const char *borders)
{
    size_t start = at, end = at;
    while (start > 0 && !strchr(borders, data[start - 1]))
        start--;
    while (end < size && !strchr(borders, data[end]))
        end++;
    return (struct stretch){start, end - start};
}

/* A name that is followed by one of these is an element's, an attribute's or a member's. */
static bool is_value(const uint8_t *data, size_t size, struct stretch word)
{
    size_t end = word.start + word.length;
    return word.length > 0 && word.start > 0 && end + 1 < size && data[word.start - 1] != '<' &&
           data[end] != '=' && data[end] != '>' && data[end + 1] != ':';
}

static struct stretch any_value(const uint8_t *data, size_t size, uint64_t *state)
{
    struct stretch word = {0};
    for (int tries = 0; tries < 20 && !is_value(data, size, word); tries++)
        word = around(data, size, draw(state, size), BETWEEN_WORDS);
    return word;
}

static size_t replace(uint8_t *data, size_t size, size_t room, struct stretch old, const void *with,
                      size_t length)
{
    uint8_t copy[1024];
    if (length > sizeof copy || size - old.length + length > room)
        return size;
    memcpy(copy, with, length);
    memmove(data + old.start + length, data + old.start + old.length,
            size - old.start - old.length);
    memcpy(data + old.start, copy, length);
    return size - old.length + length;
}

size_t mutate_words(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed;
    if (size == 0 || draw(&state, 8) == 0)
        return LLVMFuzzerMutate(data, size, room);

    struct stretch word = any_value(data, size, &state), other = any_value(data, size, &state);
    struct stretch line = around(data, size, word.start, "\n");
    struct stretch other_line = around(data, size, other.start, "\n");
    const char *extreme = extremes[draw(&state, COUNT_OF(extremes))];
    switch (draw(&state, 6)) {
    case 0:
        return replace(data, size, room, line, "", 0);
    case 1:
        line.length = 0;
        return replace(data, size, room, line, data + other_line.start, other_line.length);
    case 2:
    case 3:
        return replace(data, size, room, word, data + other.start, other.length);
    default:
        return replace(data, size, room, word, extreme, strlen(extreme));
    }
}

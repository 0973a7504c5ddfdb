#include "ext/javascript/values.h"

#include "base/letters.h"

#define TOKEN_KEY DUK_HIDDEN_SYMBOL("token")

enum { HIGH = 0xD800, LOW = 0xDC00, HALF = 0x400, ASTRAL = 0x10000, REPLACEMENT = 0xFFFD };
enum { MOST_STRING_MEGABYTES = 256 };

/* Takes a character, or a surrogate, from text that has one more at least. */
static uint32_t take_code(const char **text, const char *end)
{
    uint32_t code = (unsigned char)*(*text)++;
    if (code < 0x80)
        return code;
    int more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : 1;
    code &= 0x3FU >> more;
    for (; more && *text < end && is_utf8_continuation(**text); more--)
        code = code << 6 | ((unsigned char)*(*text)++ & 0x3FU);
    return more ? REPLACEMENT : code;
}

void push_text(duk_context *context, const char *text)
{
    if (!strpbrk(text, "\xF0\xF1\xF2\xF3\xF4")) {
        duk_push_string(context, text);
        return;
    }
    struct text units = {.arena = arena_child(heap_of(context)->arena)};
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = take_code(&text, end);
        if (code >= ASTRAL)
            utf8_add(&units, HIGH + (code - ASTRAL) / HALF);
        utf8_add(&units, code >= ASTRAL ? LOW + (code - ASTRAL) % HALF : code);
    }
    duk_push_string(context, text_string(&units));
    arena_free(units.arena);
}

static bool is_plain(uint32_t code)
{
    return is_space((char)(code < 0x80 ? code : 0)) || is_within(code, ' ', HIGH - 1) ||
           is_within(code, LOW + HALF, REPLACEMENT) || is_within(code, ASTRAL, 0x10FFFF);
}

const char *text_at(duk_context *context, duk_idx_t index)
{
    duk_size_t length;
    const char *at = duk_to_lstring(context, index, &length), *end = at + length;
    struct text *text = &heap_of(context)->run->machine.scratch;
    text_clear(text);
    while (at < end) {
        uint32_t code = take_code(&at, end);
        const char *after = at;
        uint32_t low = is_within(code, HIGH, LOW - 1) && at < end ? take_code(&after, end) : 0;
        if (is_within(low, LOW, LOW + HALF - 1)) {
            code = ASTRAL + (code - HIGH) * HALF + (low - LOW);
            at = after;
        }
        utf8_add(text, is_plain(code) ? code : REPLACEMENT);
    }
    return text_string(text);
}

/* A script can pass a token on, but can neither look into one nor forge it. */
static void push_token(duk_context *context, double token)
{
    if (token == 0) {
        duk_push_null(context);
        return;
    }
    duk_push_object(context);
    duk_push_number(context, token);
    duk_put_prop_literal(context, -2, TOKEN_KEY);
    duk_freeze(context, -1);
}

static double token_at(duk_context *context, duk_idx_t index)
{
    if (duk_is_null(context, index))
        return 0;
    if (!duk_is_object(context, index) || !duk_get_prop_literal(context, index, TOKEN_KEY))
        return duk_type_error(context, "a token is needed, or null");
    double token = duk_get_number(context, -1);
    duk_pop(context);
    return token;
}

void push_value(duk_context *context, enum type type, double value)
{
    if (type == TYPE_STRING)
        push_text(context, machine_string(&heap_of(context)->run->machine, value));
    else if (type == TYPE_BOOLEAN)
        duk_push_boolean(context, value != 0);
    else if (type == TYPE_NOTHING)
        duk_push_undefined(context);
    else if (type == TYPE_TOKEN)
        push_token(context, value);
    else
        duk_push_number(context, value);
}

double value_at(duk_context *context, duk_idx_t index, enum type type)
{
    struct machine *machine = &heap_of(context)->run->machine;
    if (type == TYPE_STRING && machine->string_bytes >> 20 >= MOST_STRING_MEGABYTES)
        return duk_range_error(context, "the strings that the model has been given take %d MB",
                               MOST_STRING_MEGABYTES);
    if (type == TYPE_STRING)
        return machine_intern(machine, text_at(context, index));
    if (type == TYPE_BOOLEAN)
        return duk_to_boolean(context, index);
    if (type == TYPE_TOKEN)
        return token_at(context, index);
    return type == TYPE_NOTHING ? 0 : duk_to_number(context, index);
}

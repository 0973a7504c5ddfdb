#include "front/decode.h"

enum {
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    AFTER_SURROGATES = 0xE000,
    FIRST_ASTRAL = 0x10000,
    LAST_CHARACTER = 0x10FFFF,
    DAMAGED = LAST_CHARACTER + 1,
    DOS_END_OF_FILE = 0x1A
};

struct input {
    const unsigned char *at, *end;
    bool big_endian;
};

/* Takes one character from an input that is not at its end, or returns DAMAGED. */
typedef uint32_t character_reader(struct input *input);

struct encoding {
    const char *name;
    character_reader *read;
    bool big_endian;
    struct bytes mark;
};

static uint32_t checked(uint32_t c)
{
    return c > LAST_CHARACTER || (c >= HIGH_SURROGATES && c < AFTER_SURROGATES) ? DAMAGED : c;
}

static uint32_t read_utf8(struct input *input)
{
    static const uint32_t least[] = {0, 0x80, 0x800, FIRST_ASTRAL};
    uint32_t c = *input->at++;
    if (c < 0x80)
        return c;
    int more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : 1;
    if (c < 0xC0 || c >= 0xF8 || input->end - input->at < more)
        return DAMAGED;
    c &= 0x3FU >> more;
    for (int i = 0; i < more; i++, input->at++) {
        if (!is_utf8_continuation((char)*input->at))
            return DAMAGED;
        c = c << 6 | (*input->at & 0x3FU);
    }
    return c < least[more] ? DAMAGED : checked(c);
}

static uint32_t read_unit(struct input *input, int size)
{
    if (input->end - input->at < size)
        return DAMAGED;
    uint32_t unit = 0;
    for (int i = 0; i < size; i++)
        unit = unit << 8 | input->at[input->big_endian ? i : size - 1 - i];
    input->at += size;
    return unit;
}

static uint32_t read_utf16(struct input *input)
{
    uint32_t high = read_unit(input, 2);
    if (high < HIGH_SURROGATES || high >= LOW_SURROGATES)
        return checked(high);
    uint32_t low = read_unit(input, 2);
    if (low < LOW_SURROGATES || low >= AFTER_SURROGATES)
        return DAMAGED;
    return FIRST_ASTRAL + ((high - HIGH_SURROGATES) << 10 | (low - LOW_SURROGATES));
}

static uint32_t read_utf32(struct input *input)
{
    return checked(read_unit(input, 4));
}

static uint32_t cyrillic_character(unsigned char byte)
{
    /* The alphabet follows, in the order of Unicode. */
    static const uint16_t from_0x80[64] = {
        0x0402, 0x0403, 0x201A, 0x0453, 0x201E, 0x2026, 0x2020, 0x2021, 0x20AC, 0x2030, 0x0409,
        0x2039, 0x040A, 0x040C, 0x040B, 0x040F, 0x0452, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x0098, 0x2122, 0x0459, 0x203A, 0x045A, 0x045C, 0x045B, 0x045F, 0x00A0,
        0x040E, 0x045E, 0x0408, 0x00A4, 0x0490, 0x00A6, 0x00A7, 0x0401, 0x00A9, 0x0404, 0x00AB,
        0x00AC, 0x00AD, 0x00AE, 0x0407, 0x00B0, 0x00B1, 0x0406, 0x0456, 0x0491, 0x00B5, 0x00B6,
        0x00B7, 0x0451, 0x2116, 0x0454, 0x00BB, 0x0458, 0x0405, 0x0455, 0x0457};
    return byte < 0x80 ? byte : byte < 0xC0 ? from_0x80[byte - 0x80] : byte - 0xC0U + 0x410;
}

static uint32_t western_character(unsigned char byte)
{
    /* Elsewhere it agrees with Unicode. */
    static const uint16_t from_0x80[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

uint32_t code_page_character(enum code_page page, unsigned char byte)
{
    return page == CP1251 ? cyrillic_character(byte) : western_character(byte);
}

enum code_page code_page_guess(struct bytes bytes)
{
    size_t pure_pairs = 0, mixed_pairs = 0;
    for (size_t i = 1; i < bytes.size; i++) {
        int high = 0, ascii = 0;
        for (const char *at = bytes.data + i - 1; at <= bytes.data + i; at++) {
            high += (unsigned char)*at >= 0xC0;
            ascii += to_lower(*at) >= 'a' && to_lower(*at) <= 'z';
        }
        pure_pairs += high == 2;
        mixed_pairs += high && ascii;
    }
    return pure_pairs > mixed_pairs ? CP1251 : CP1252;
}

static uint32_t read_windows_1251(struct input *input)
{
    return cyrillic_character(*input->at++);
}

static uint32_t read_windows_1252(struct input *input)
{
    return western_character(*input->at++);
}

/* In the order in which marks are tried: that of UTF-32 LE starts with that of UTF-16 LE. */
enum { UTF_8, UTF_32_LE, UTF_32_BE, UTF_16_LE, UTF_16_BE, WINDOWS_1251, WINDOWS_1252 };

static const struct encoding encodings[] = {
    [UTF_8] = {"UTF-8", read_utf8, false, {"\xEF\xBB\xBF", 3}},
    [UTF_32_LE] = {"UTF-32", read_utf32, false, {"\xFF\xFE\0\0", 4}},
    [UTF_32_BE] = {"UTF-32", read_utf32, true, {"\0\0\xFE\xFF", 4}},
    [UTF_16_LE] = {"UTF-16", read_utf16, false, {"\xFF\xFE", 2}},
    [UTF_16_BE] = {"UTF-16", read_utf16, true, {"\xFE\xFF", 2}},
    [WINDOWS_1251] = {"Windows-1251", read_windows_1251, false, {"", 0}},
    [WINDOWS_1252] = {"Windows-1252", read_windows_1252, false, {"", 0}},
};

static bool starts_with(struct bytes bytes, struct bytes prefix)
{
    return prefix.size && bytes.size >= prefix.size &&
           memcmp(bytes.data, prefix.data, prefix.size) == 0;
}

static struct input input_of(struct bytes bytes, const struct encoding *encoding)
{
    const unsigned char *data = (const unsigned char *)bytes.data;
    size_t skipped = starts_with(bytes, encoding->mark) ? encoding->mark.size : 0;
    return (struct input){data + skipped, data + bytes.size, encoding->big_endian};
}

static bool is_utf8(struct bytes bytes)
{
    for (struct input input = input_of(bytes, &encodings[UTF_8]); input.at < input.end;)
        if (read_utf8(&input) == DAMAGED)
            return false;
    return true;
}

static const struct encoding *detect(struct bytes bytes, enum code_page page)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (starts_with(bytes, encodings[i].mark))
            return &encodings[i];
    /* Digits, separators and line ends each bring a zero byte in UTF-16, and always on one side.
     * A stray zero in other text is too rare to pass for that. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < bytes.size; i++)
        zeros[i % 2] += !bytes.data[i];
    if (zeros[0] + zeros[1] > bytes.size / 8)
        return &encodings[zeros[0] > zeros[1] ? UTF_16_BE : UTF_16_LE];
    return &encodings[is_utf8(bytes) ? UTF_8 : page == CP1251 ? WINDOWS_1251 : WINDOWS_1252];
}

uint32_t utf8_take(const char **text)
{
    const unsigned char *start = (const unsigned char *)*text;
    struct input input = {start, start + 1, false};
    while (is_utf8_continuation((char)*input.end))
        input.end++;
    uint32_t c = read_utf8(&input);
    *text = (const char *)input.at;
    return c == DAMAGED ? REPLACEMENT_CHARACTER : c;
}

static struct origin end_of(const char *path, const char *text)
{
    struct origin origin = {.file = path, .line = 1, .column = 1};
    for (; *text; text++) {
        if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            origin.line++;
            origin.column = 1;
        } else if (!is_utf8_continuation(*text)) {
            origin.column++;
        }
    }
    return origin;
}

/* What a file is, if it is of a kind that is often mistaken for text; else NULL. */
static const char *binary_kind(struct bytes bytes)
{
    if (starts_with(bytes, (struct bytes){"PK\x03\x04", 4}))
        return "a workbook or a ZIP archive";
    if (starts_with(bytes, (struct bytes){"\xD0\xCF\x11\xE0", 4}))
        return "a workbook or another Office document";
    return starts_with(bytes, (struct bytes){"\x1F\x8B", 2}) ? "gzip data" : NULL;
}

const char *decode_text(struct arena *arena, const char *path, struct bytes bytes,
                        rube_diagnostics *diag)
{
    return decode_text_as(arena, path, bytes, CP1252, diag);
}

const char *decode_text_as(struct arena *arena, const char *path, struct bytes bytes,
                           enum code_page page, rube_diagnostics *diag)
{
    const char *kind = binary_kind(bytes);
    if (kind) {
        diag_error(diag, origin_of_file(path), "this is %s; save it as plain text", kind);
        return NULL;
    }
    const struct encoding *encoding = detect(bytes, page);
    struct text text = {.arena = arena};
    for (struct input input = input_of(bytes, encoding); input.at < input.end;) {
        uint32_t c = encoding->read(&input);
        if (c == 0 || c == DAMAGED) {
            diag_error(diag, end_of(path, text_string(&text)),
                       "this is not %s text%s; save the file as plain text in UTF-8",
                       encoding->name, c ? "" : ", since it holds a zero byte");
            return NULL;
        }
        if (c != DOS_END_OF_FILE || input.at < input.end)
            utf8_add(&text, c);
    }
    diag_add_source(diag, path, text_string(&text), text.length);
    return text_string(&text);
}

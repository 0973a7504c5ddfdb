#include "front/gpss/source.h"

#include "base/text.h"
#include "blocks/gpss/statements.h"
#include "front/decode.h"
#include "front/gpss/rtf.h"

#include <dirent.h>

/* ---- Recognising ---------------------------------------------------------------------------- */

#define MODEL_MARK "\xD3\x07\0\0"
#define REPORT_MARK "\x43\x1F\0\0"

static bool has_mark(struct bytes bytes, const char mark[static 4])
{
    return bytes.size >= 4 && memcmp(bytes.data, mark, 4) == 0;
}

/* The RTF that a file is, or that follows its binary header; else NULL. */
static const char *rtf_within(struct bytes bytes)
{
    const char *rtf = rtf_find(bytes);
    return rtf && (rtf == bytes.data || memchr(bytes.data, 0, (size_t)(rtf - bytes.data))) ? rtf
                                                                                           : NULL;
}

/* Here and below, skipping all but ASCII makes the encoding of no account. */
static bool is_markup(struct bytes bytes)
{
    size_t i = 0;
    while (i < bytes.size && (signed char)bytes.data[i] <= ' ')
        i++;
    return i < bytes.size && bytes.data[i] == '<';
}

/* Whether a verb that hardly any program lacks stands where a verb may. */
static bool has_telling_verb(struct bytes bytes)
{
    char word[12];
    size_t length = 0, words_before = 0;
    for (size_t i = 0; i <= bytes.size; i++) {
        char c = (char)(i < bytes.size ? bytes.data[i] : '\n');
        if ((signed char)c > ' ' && length + 1 < sizeof word)
            word[length++] = to_lower(c);
        if (!is_space(c) && (signed char)c >= 0)
            continue;
        word[length] = '\0';
        if (words_before < 3 && word_number("generate terminate seize advance include", word))
            return true;
        words_before = c == '\n' || c == '\r' ? 0 : words_before + (length > 0);
        length = 0;
    }
    return false;
}

bool gpss_recognise(const char *path, struct bytes bytes)
{
    bool is_gzipped = bytes.size >= 2 && memcmp(bytes.data, "\x1F\x8B", 2) == 0;
    if (has_mark(bytes, MODEL_MARK))
        return true;
    return !is_gzipped && !is_markup(bytes) &&
           (rtf_within(bytes) || has_telling_verb(bytes) ||
            same_ignoring_case(path_extension(path), "gps"));
}

/* ---- Decoding ------------------------------------------------------------------------------- */

static const char *with_plain_line_ends(struct arena *arena, const char *text)
{
    char *plain = arena_strdup(arena, text), *to = plain;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *to++ = (char)(*text == '\r' ? '\n' : *text);
    *to = '\0';
    return plain;
}

static const char *decode_rtf(struct arena *arena, const char *path, struct bytes bytes,
                              rube_diagnostics *diag)
{
    const char *start = rtf_within(bytes);
    size_t size = start ? bytes.size - (size_t)(start - bytes.data) : 0;
    const char *text = rtf_text(arena, (struct bytes){start ? start : "", size});
    if (text)
        diag_add_source(diag, path, text, strlen(text));
    else
        diag_error(diag, origin_of_file(path),
                   "the file ends too early, as if cut off; save or copy it again");
    return text;
}

const char *gpss_decode(struct arena *arena, const char *path, struct bytes bytes,
                        rube_diagnostics *diag)
{
    if (has_mark(bytes, REPORT_MARK)) {
        diag_error(diag, origin_of_file(path),
                   "this is a report of GPSS World; give the model, whose name ends in .gps");
        return NULL;
    }
    const char *text = has_mark(bytes, MODEL_MARK) || rtf_within(bytes)
                           ? decode_rtf(arena, path, bytes, diag)
                           : decode_text_as(arena, path, bytes, code_page_guess(bytes), diag);
    return text ? with_plain_line_ends(arena, text) : NULL;
}

/* ---- Other files ---------------------------------------------------------------------------- */

const char *file_identity(struct arena *arena, const char *path)
{
    const char *whole = true_path(arena, path);
    return whole ? whole : path;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

/* The file whose name differs from that in `path` only by case, or `path` itself. */
static const char *in_any_case(struct arena *arena, const char *path)
{
    const char *name = path_name(path), *found = NULL;
    DIR *folder = opendir(path_beside(arena, path, "."));
    if (!folder)
        return path;
    struct arena *opened = arena_child(arena);
    arena_defer(opened, close_folder, folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (same_ignoring_case(entry->d_name, name) && (!found || strcmp(entry->d_name, found) < 0))
            found = arena_strdup(arena, entry->d_name);
    arena_free(opened);
    return found ? path_beside(arena, path, found) : path;
}

/* Programs come from Windows, with its backslashes and its blindness to case. */
static const char *locate(struct arena *arena, const char *base, const char *name)
{
    char *relative = arena_strdup(arena, name);
    for (char *at = relative; (at = strchr(at, '\\'));)
        *at = '/';
    const char *path = path_beside(arena, base, relative);
    return true_path(arena, path) ? path : in_any_case(arena, path);
}

bool gpss_read_named(struct arena *arena, struct reach reach, const char *name,
                     struct origin wanted_by, struct source_file *file, rube_diagnostics *diag)
{
    file->path = locate(arena, wanted_by.file, name);
    file->identity = file_identity(arena, file->path);
    struct bytes bytes;
    if (!reach_read(arena, reach, file->path, wanted_by, &bytes, diag))
        return false;
    file->text = gpss_decode(arena, file->path, bytes, diag);
    return file->text;
}

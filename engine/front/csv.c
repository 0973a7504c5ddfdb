#include "front/csv.h"

#include "base/names.h"
#include "base/text.h"
#include "front/csv_number.h"
#include "front/decode.h"

enum { MOST_TITLE_LINES = 200, MOST_NAMES_LISTED = 8 };

/* ---- Records: the fields of one line, or of several if quotes span them --------------------- */

struct scanner {
    struct arena *arena;
    const char *at;
    struct origin origin; /* of `at` */
    char separator;
};

struct record {
    VEC(struct csv_field) fields;
    struct origin end;
    const char *fault; /* why it ends early, or NULL */
};

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

/* Passes a byte, or a line end of two. */
static void advance(struct scanner *scanner)
{
    char c = *scanner->at;
    if (!c)
        return;
    scanner->at += c == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    if (ends_line(c)) {
        scanner->origin.line++;
        scanner->origin.column = 1;
    } else if (!is_utf8_continuation(*scanner->at)) {
        scanner->origin.column++;
    }
}

static void skip_line(struct scanner *scanner)
{
    while (!ends_line(*scanner->at))
        advance(scanner);
    advance(scanner);
}

/* The size of the space, or of the invisible character, at the start of a text; else 0. */
static size_t blank_size(const char *text)
{
    static const char *const blanks[] = {u8"\u00A0", u8"\u2009", u8"\u200B",
                                         u8"\u202F", u8"\u3000", u8"\uFEFF"};
    if ((unsigned char)*text < 0x80)
        return is_space(*text);
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        if (strncmp(text, blanks[i], strlen(blanks[i])) == 0)
            return strlen(blanks[i]);
    return 0;
}

static char *trimmed(char *text)
{
    while (blank_size(text))
        text += blank_size(text);
    char *end = text;
    for (char *at = text; *at;) {
        size_t blank = blank_size(at);
        at += blank ? blank : 1;
        if (!blank)
            end = at;
    }
    *end = '\0';
    return text;
}

static bool at_end_of_field(const struct scanner *scanner)
{
    return *scanner->at == scanner->separator || ends_line(*scanner->at);
}

static void skip_blanks(struct scanner *scanner)
{
    while (!at_end_of_field(scanner) && blank_size(scanner->at)) {
        scanner->at += blank_size(scanner->at);
        scanner->origin.column++;
    }
}

static char *scan_plain(struct scanner *scanner)
{
    const char *start = scanner->at;
    while (!at_end_of_field(scanner))
        advance(scanner);
    return arena_strndup(scanner->arena, start, (size_t)(scanner->at - start));
}

/* NULL if the quotes are never closed. */
static char *scan_quoted(struct scanner *scanner)
{
    const char *closing = strchr(scanner->at + 1, '"');
    while (closing && closing[1] == '"')
        closing = strchr(closing + 2, '"');
    if (!closing)
        return NULL;
    char *text = arena_alloc(scanner->arena, (size_t)(closing - scanner->at), 1), *out = text;
    for (advance(scanner); scanner->at < closing; advance(scanner)) {
        if (*scanner->at == '"')
            advance(scanner);
        *out++ = (char)(*scanner->at == '\r' ? '\n' : *scanner->at);
    }
    advance(scanner);
    skip_blanks(scanner);
    return text;
}

/* What is wrong with the field, or NULL. */
static const char *scan_field(struct scanner *scanner, struct record *record)
{
    skip_blanks(scanner);
    struct origin origin = scanner->origin;
    char *text = *scanner->at == '"' ? scan_quoted(scanner) : scan_plain(scanner);
    record->end = text && scanner->origin.line == origin.line ? scanner->origin : origin;
    if (!text || (!at_end_of_field(scanner) && scanner->origin.line != origin.line))
        return "this quote is not closed; end the field with another";
    if (!at_end_of_field(scanner))
        return "text follows the closing quote; write a quote within a field twice";
    struct csv_field field = {.text = trimmed(text), .origin = origin};
    vec_push(scanner->arena, &record->fields, field);
    return NULL;
}

static void scan_record(struct scanner *scanner, struct record *record)
{
    record->fields.count = 0;
    while (!(record->fault = scan_field(scanner, record)) && *scanner->at == scanner->separator)
        advance(scanner);
    skip_line(scanner);
}

/* Not just '#', with which a spreadsheet's errors start. */
static bool at_comment(const struct scanner *scanner)
{
    return scanner->at[0] == '#' && (scanner->at[1] == ' ' || ends_line(scanner->at[1]));
}

/* Markdown's, around a table that was copied from a page. */
static bool at_fence(const struct scanner *scanner)
{
    return strncmp(scanner->at, "```", 3) == 0;
}

/* ---- The header ----------------------------------------------------------------------------- */

/* What tells the header from a title. */
struct signs {
    const char *const *required;
    struct known_columns known; /* if it has a function, one such name counts as required */
};

/* A line taken as the header, with one separator. */
struct candidate {
    struct scanner after;
    struct record record;
    size_t named, found; /* fields that are not empty, and required names among them */
};

static uint32_t find_field(const struct csv_field *fields, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (same_ignoring_case(fields[i].text, name))
            return (uint32_t)i;
    return NO_INDEX;
}

static bool has_field(const struct record *record, const char *name)
{
    return find_field(record->fields.items, record->fields.count, name) != NO_INDEX;
}

static struct candidate try_header(struct scanner line, char separator, struct signs signs)
{
    struct candidate candidate = {.after = line};
    candidate.after.separator = separator;
    if (at_comment(&line)) /* as NumPy writes a header */
        advance(&candidate.after);
    scan_record(&candidate.after, &candidate.record);
    vec_each (const struct csv_field, field, &candidate.record.fields) {
        candidate.named += *field->text != '\0';
        if (signs.known.has && !candidate.found)
            candidate.found = signs.known.has(signs.known.context, field->text);
    }
    for (const char *const *name = signs.required; *name; name++)
        candidate.found += has_field(&candidate.record, *name);
    return candidate;
}

static bool is_better(const struct candidate *a, const struct candidate *b)
{
    if (a->found != b->found)
        return a->found > b->found;
    if (a->named != b->named)
        return a->named > b->named;
    return a->named && a->record.fields.count > b->record.fields.count;
}

/* Excel's way to name the separator is a first line such as "sep=;". */
static const char *take_separators(struct scanner *scanner)
{
    const char *at = scanner->at + (*scanner->at == '"');
    char *start = arena_strndup(scanner->arena, at, strcspn(at, "=\r\n"));
    if (!same_ignoring_case(start, "sep") || at[3] != '=' || ends_line(at[4]) || at[4] == '"' ||
        (unsigned char)at[4] >= 0x80)
        return ",;\t|";
    skip_line(scanner);
    return arena_strndup(scanner->arena, at + 4, 1);
}

/* The first line with all the required names, or else the one that comes nearest. */
static struct candidate find_header(struct scanner line, struct signs signs)
{
    size_t wanted = signs.known.has != NULL;
    for (const char *const *name = signs.required; *name; name++)
        wanted++;
    const char *separators = take_separators(&line);
    struct candidate best = {0};
    for (; *line.at && line.origin.line <= MOST_TITLE_LINES + 1; skip_line(&line)) {
        for (const char *separator = separators; *separator; separator++) {
            struct candidate candidate = try_header(line, *separator, signs);
            if (is_better(&candidate, &best))
                best = candidate;
        }
        if (best.named && best.found == wanted)
            break;
    }
    return best;
}

/* The end of a message about a column that is not in the header. */
static const char *advice_for(struct arena *arena, const struct record *header, const char *name)
{
    struct suggestion suggestion = {.wanted = name};
    struct text names = {.arena = arena};
    size_t count = 0;
    vec_each (const struct csv_field, field, &header->fields) {
        suggestion_offer(&suggestion, field->text);
        if (*field->text && count++ < MOST_NAMES_LISTED)
            text_add_format(&names, "%s'%s'", names.length ? ", " : "", field->text);
    }
    if (suggestion.best)
        return arena_format(arena, "; is '%s' meant to be it?", suggestion.best);
    return arena_format(arena, "; a header row must name it, and this row has %s%s",
                        text_string(&names), count > MOST_NAMES_LISTED ? ", ..." : "");
}

static bool is_required(const char *const *required, const char *name)
{
    while (*required && !same_ignoring_case(*required, name))
        required++;
    return *required;
}

static void report_repeats(struct arena *arena, const struct record *header,
                           const char *const *required, rube_diagnostics *diag)
{
    struct names seen = {.arena = arena};
    vec_each (const struct csv_field, field, &header->fields) {
        char *folded = arena_strdup(arena, field->text);
        for (char *at = folded; *at; at++)
            *at = to_lower(*at);
        size_t known = seen.list.count;
        if (!*folded || names_add(&seen, folded) == known)
            continue;
        if (is_required(required, field->text))
            diag_error(diag, field->origin, "two columns are named '%s'; rename one", field->text);
        else
            diag_warning(diag, field->origin, "two columns are named '%s'; only the first is read",
                         field->text);
    }
}

static bool check_header(struct arena *arena, const struct record *header,
                         const char *const *required, rube_diagnostics *diag)
{
    if (header->fault)
        return diag_error(diag, header->end, "%s", header->fault);
    size_t errors = diag_errors(diag);
    for (const char *const *name = required; *name; name++)
        if (!has_field(header, *name))
            diag_error(diag, header->fields.items[0].origin, "there is no column '%s'%s", *name,
                       advice_for(arena, header, *name));
    if (diag_errors(diag) == errors)
        report_repeats(arena, header, required, diag);
    return diag_errors(diag) == errors;
}

/* ---- The table ------------------------------------------------------------------------------ */

static index_vec named_columns(struct arena *arena, const struct record *header)
{
    index_vec columns = {0};
    for (uint32_t i = 0; i < header->fields.count; i++)
        if (*header->fields.items[i].text)
            vec_push(arena, &columns, i);
    return columns;
}

static struct csv_row row_of(struct arena *arena, const struct record *record, index_vec columns)
{
    const struct csv_field lacking = {.text = "", .origin = record->end};
    struct csv_row row = {arena_array(arena, columns.count, struct csv_field)};
    for (size_t i = 0; i < columns.count; i++) {
        uint32_t column = columns.items[i];
        row.fields[i] = column < record->fields.count ? record->fields.items[column] : lacking;
    }
    return row;
}

static bool is_empty(const struct record *record, index_vec columns)
{
    vec_each (const uint32_t, column, &columns)
        if (*column < record->fields.count && *record->fields.items[*column].text)
            return false;
    return true;
}

static bool check_record(const struct record *record, size_t width, char separator,
                         rube_diagnostics *diag)
{
    if (record->fault)
        return diag_error(diag, record->end, "%s", record->fault);
    for (size_t i = width; i < record->fields.count; i++)
        if (*record->fields.items[i].text)
            return diag_error(diag, record->fields.items[i].origin,
                              "this row has %zu fields, but the header has %zu; %s",
                              record->fields.count, width,
                              separator == ',' ? "write decimals with a point, put a field that "
                                                 "holds a comma in quotes, or name the column"
                                               : "put a field that holds the separator in quotes, "
                                                 "or name the column");
    return true;
}

static void read_rows(struct scanner *scanner, index_vec columns, struct csv *csv,
                      rube_diagnostics *diag)
{
    struct record record = {0};
    while (*scanner->at) {
        if (at_comment(scanner) || at_fence(scanner)) {
            skip_line(scanner);
            continue;
        }
        scan_record(scanner, &record);
        if (!check_record(&record, vec_last(&columns) + 1, scanner->separator, diag)) {
            /* After a stray quote there is no telling where fields start. */
            if (record.fault || diag_saturated(diag))
                return;
        } else if (!is_empty(&record, columns)) {
            vec_push(scanner->arena, &csv->rows, row_of(scanner->arena, &record, columns));
        }
    }
}

static bool parse(struct arena *arena, const char *path, struct bytes bytes, struct signs signs,
                  struct csv *csv, rube_diagnostics *diag)
{
    *csv = (struct csv){0};
    size_t errors = diag_errors(diag);
    const char *text = decode_text(arena, path, bytes, diag);
    if (!text)
        return false;
    struct origin start = {.file = arena_strdup(arena, path), .line = 1, .column = 1};
    struct candidate header = find_header((struct scanner){arena, text, start, ','}, signs);
    index_vec columns = named_columns(arena, &header.record);
    if (!columns.count)
        return diag_error(diag, origin_of_file(path),
                          "the file holds no table; it needs a header row that names the columns");
    if (!check_header(arena, &header.record, signs.required, diag))
        return false;
    csv->column_count = columns.count;
    csv->header = row_of(arena, &header.record, columns);
    read_rows(&header.after, columns, csv, diag);
    csv_survey_numbers(csv, header.after.separator);
    return diag_errors(diag) == errors;
}

bool csv_parse(struct arena *arena, const char *path, struct bytes bytes,
               const char *const *required, struct csv *csv, rube_diagnostics *diag)
{
    return parse(arena, path, bytes, (struct signs){.required = required}, csv, diag);
}

bool csv_parse_known(struct arena *arena, const char *path, struct bytes bytes,
                     struct known_columns known, struct csv *csv, rube_diagnostics *diag)
{
    return parse(arena, path, bytes, (struct signs){(const char *const[]){NULL}, known}, csv, diag);
}

uint32_t csv_column(const struct csv *csv, const char *name)
{
    return find_field(csv->header.fields, csv->column_count, name);
}

/* CSV as people and spreadsheets save it: in UTF-8, UTF-16 or Windows-1252, with any line ends,
 * separated by commas, semicolons or tabs, perhaps with a title above the header. */
#ifndef RUBE_FRONT_CSV_H
#define RUBE_FRONT_CSV_H

#include "base/file.h"
#include "base/vec.h"

struct csv_field {
    const char *text; /* UTF-8, unquoted and trimmed */
    struct origin origin;
    unsigned char column_marks; /* the decimal marks that its column shows: see csv_number.h */
};

struct csv_row {
    struct csv_field *fields; /* one for each column; those that the row lacks are empty */
};

struct csv {
    size_t column_count; /* of those that the header names; the others are left out */
    struct csv_row header;
    VEC(struct csv_row) rows; /* without the empty ones, and comments that start with "# " */
    char decimal_mark;        /* '.' or ',', or 0 if the file leaves that open */
};

/* The header is the first row that has all the `required` names, a list that ends with NULL. */
bool csv_parse(struct arena *arena, const char *path, struct bytes bytes,
               const char *const *required, struct csv *csv, rube_diagnostics *diag);

/* For a table that needs no column in particular, but has some of those that its reader knows. */
struct known_columns {
    bool (*has)(const void *context, const char *name);
    const void *context;
};

/* The header is the first row that has a known name, or else the first of the widest. */
bool csv_parse_known(struct arena *arena, const char *path, struct bytes bytes,
                     struct known_columns known, struct csv *csv, rube_diagnostics *diag);

/* The column of that name, ignoring case; NO_INDEX if there is none. */
uint32_t csv_column(const struct csv *csv, const char *name);

/* Whether a field is a finite number as this file writes them, be it in two ways. */
bool csv_is_number(const struct csv *csv, const struct csv_field *field);
/* Reads such a number. Anything else, or one that could be read in two ways, is reported. */
bool csv_number(const struct csv *csv, const struct csv_field *field, double *value,
                rube_diagnostics *diag);

/* Writes a field, with an apostrophe wherever a spreadsheet would see a formula begin. */
void csv_put_text(FILE *out, const char *text);
/* The text of such a field without those apostrophes. */
char *csv_unguarded(struct arena *arena, const char *text);

#endif

#include "study/sweep/listed.h"

#include "base/number.h"
#include "base/text.h"
#include "front/csv.h"
#include "study/sweep/parameters.h"

struct sheet {
    struct arena *arena;
    struct csv csv;
    struct build *build;
    rube_diagnostics *diag;
};

/* A cell as --set takes it; NULL if it is faulty. `parameter` may be NULL. */
static const char *read_cell(const struct sheet *sheet, const struct block *parameter,
                             const struct csv_field *cell)
{
    struct operand usual = parameter ? parameter_value(sheet->build, parameter) : operand_faulty();
    const char *text = cell->text;
    double number;
    if (usual.type != TYPE_STRING && csv_is_number(&sheet->csv, cell)) {
        if (!csv_number(&sheet->csv, cell, &number, sheet->diag))
            return NULL;
        text = arena_strdup(sheet->arena, number_exact(number).text);
    }
    if (usual.type != TYPE_STRING &&
        (same_ignoring_case(text, "true") || same_ignoring_case(text, "false")))
        text = to_lower(*text) == 't' ? "true" : "false";
    return !parameter || parameter_check(sheet->build, parameter,
                                         (struct source){text, cell->origin}, sheet->diag)
               ? text
               : NULL;
}

static struct factor read_factor(const struct sheet *sheet, size_t column)
{
    const struct csv_field *head = &sheet->csv.header.fields[column];
    const char *name = sheet->build ? parameter_spelling(sheet->build, head->text) : NULL;
    const struct block *parameter = name ? parameter_named(sheet->build, name) : NULL;
    struct factor factor = {arena_strdup(sheet->arena, name ? name : head->text), head->origin,
                            .levels.arena = sheet->arena};
    vec_each (const struct csv_row, row, &sheet->csv.rows) {
        const struct csv_field *cell = &row->fields[column];
        const char *text = *cell->text ? read_cell(sheet, parameter, cell) : NULL;
        vec_push(sheet->arena, &factor.chosen, text ? names_add(&factor.levels, text) : NO_INDEX);
    }
    return factor;
}

static void read_names(const struct sheet *sheet, size_t column, struct design *design)
{
    struct names seen = {.arena = sheet->arena};
    vec_each (const struct csv_row, row, &sheet->csv.rows) {
        const struct csv_field *cell = &row->fields[column];
        if (*cell->text && names_find(&seen, cell->text) != NO_INDEX)
            diag_error(sheet->diag, cell->origin, "there is already a scenario '%s'", cell->text);
        names_add(&seen, cell->text);
        vec_push(sheet->arena, &design->names, cell->text);
    }
    const struct csv_field *last = &vec_last(&sheet->csv.rows).fields[column];
    if (same_ignoring_case(last->text, "total") || same_ignoring_case(last->text, "sum"))
        diag_warning(sheet->diag, last->origin,
                     "'%s' is run as a scenario; if it adds up the others, remove the row",
                     last->text);
}

static bool names_parameter(const void *build, const char *name)
{
    return parameter_spelling(build, name);
}

bool design_from_file(struct arena *arena, struct design *design, const char *path,
                      struct bytes bytes, struct build *build, rube_diagnostics *diag)
{
    struct sheet sheet = {arena, .build = build, .diag = diag};
    struct known_columns parameters = {build ? names_parameter : NULL, build};
    size_t errors = diag_errors(diag);
    if (!csv_parse_known(arena, path, bytes, parameters, &sheet.csv, diag))
        return false;
    design->kind = DESIGN_LISTED;
    design->scenario_count = sheet.csv.rows.count;
    if (!design->scenario_count || design->scenario_count > MOST_SCENARIOS)
        return diag_error(diag, sheet.csv.header.fields->origin,
                          "the header must be followed by 1 to %d scenarios, not %zu",
                          MOST_SCENARIOS, design->scenario_count);
    for (size_t column = 0; column < sheet.csv.column_count; column++) {
        const char *head = sheet.csv.header.fields[column].text;
        const struct block *parameter = build ? parameter_named(build, head) : NULL;
        if (!parameter && !design->names.count &&
            (same_ignoring_case(head, "name") || same_ignoring_case(head, "scenario")))
            read_names(&sheet, column, design);
        else
            vec_push(arena, &design->factors, read_factor(&sheet, column));
    }
    return diag_errors(diag) == errors;
}

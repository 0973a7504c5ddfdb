#include "front/data.h"

#include "base/names.h"
#include "base/number.h"
#include "base/text.h"
#include "front/csv.h"

/* The only column beside the times. */
static uint32_t sole_column(struct arena *arena, const struct csv *csv, uint32_t time,
                            struct origin origin, rube_diagnostics *diag)
{
    if (csv->column_count == 2)
        return 1 - time;
    struct text choices = {.arena = arena};
    for (size_t i = 0; i < csv->column_count; i++)
        if (i != time)
            text_add_format(&choices, "%s'%s'", choices.length ? ", " : "",
                            csv->header.fields[i].text);
    if (choices.length)
        diag_error(diag, origin, "say with 'column' which to play: %s", text_string(&choices));
    else
        diag_error(diag, origin, "the file has no column beside the times");
    return NO_INDEX;
}

void add_string_literal(struct text *list, const char *text)
{
    text_add_char(list, '\'');
    for (; *text; text++) {
        if (*text == '\'' || *text == '\\' || *text == '\n')
            text_add_char(list, '\\');
        text_add_char(list, (char)(*text == '\n' ? 'n' : *text));
    }
    text_add_char(list, '\'');
}

/* One number makes it a column of numbers, so that a stray word among them is an error. */
static bool holds_numbers(const struct csv *csv, uint32_t column)
{
    vec_each (const struct csv_row, row, &csv->rows)
        if (csv_is_number(csv, &row->fields[column]))
            return true;
    return false;
}

struct series_text {
    struct text times, values;
    double latest;
};

static void add_row(struct series_text *series, const struct csv *csv, const struct csv_field *when,
                    const struct csv_field *what, bool numeric, rube_diagnostics *diag)
{
    double time, value = 0;
    if (!csv_number(csv, when, &time, diag) || (numeric && !csv_number(csv, what, &value, diag)))
        return;
    if (series->times.length && time < series->latest)
        diag_error(diag, when->origin, "the time %s comes after %s; sort the rows by time",
                   number_exact(time).text, number_exact(series->latest).text);
    if (!numeric && !is_plain_text(what->text))
        diag_error(diag, what->origin, "the value holds a control character");
    const char *separator = series->times.length ? ", " : "";
    series->latest = time;
    text_add_format(&series->times, "%s%s", separator, number_exact(time).text);
    text_add(&series->values, separator);
    if (numeric)
        text_add_number(&series->values, value);
    else
        add_string_literal(&series->values, what->text);
}

static void embed(struct arena *arena, xmlNode *element, struct reach reach, rube_diagnostics *diag)
{
    const char *path = path_beside(arena, reach.model, xml_get(element, "href"));
    struct origin origin = xml_origin(arena, element);
    const char *time_name = xml_get(element, "time"), *value_name = xml_get(element, "column");
    const char *required[] = {time_name ? time_name : "time", value_name, NULL};
    struct bytes bytes;
    struct csv csv;
    if (!reach_read(arena, reach, path, origin_of_part(origin, "href"), &bytes, diag) ||
        !csv_parse(arena, path, bytes, required, &csv, diag))
        return;
    uint32_t time = csv_column(&csv, required[0]);
    uint32_t column =
        value_name ? csv_column(&csv, value_name) : sole_column(arena, &csv, time, origin, diag);
    if (column == NO_INDEX)
        return;
    size_t errors = diag_errors(diag);
    bool numeric = holds_numbers(&csv, column);
    struct series_text series = {.times.arena = arena, .values.arena = arena};
    vec_each (const struct csv_row, row, &csv.rows)
        if (*row->fields[column].text) /* an empty cell is a gap in the data */
            add_row(&series, &csv, &row->fields[time], &row->fields[column], numeric, diag);
    if (diag_errors(diag) == errors && !series.times.length)
        diag_error(diag, origin_of_part(origin, "href"), "'%s' has no values to play", path);
    xml_set(arena, element, "times", text_string(&series.times));
    xml_set(arena, element, "values", text_string(&series.values));
}

void embed_data(struct arena *arena, xmlNode *root, struct reach reach, rube_diagnostics *diag)
{
    for (xmlNode *element = root; element; element = xml_next(element, root)) {
        if (!xml_is(element, "csv") || xml_get(element, "values"))
            continue;
        struct arena *scratch = arena_child(arena);
        if (xml_get(element, "href"))
            embed(scratch, element, reach, diag);
        else
            diag_error(diag, xml_origin(scratch, element), "<csv> needs the attribute 'href'");
        arena_free(scratch);
    }
}

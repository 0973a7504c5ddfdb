/* CSV in any encoding, and each of its fields as a number and as a text. */
#include "harness.h"

#include "front/csv.h"

bool fuzz_one(const struct trial *trial)
{
    static const char *const required[] = {"time", NULL};
    struct csv csv;
    if (!csv_parse(trial->arena, "input", trial->bytes, required, &csv, trial->diag))
        return false;
    bool are_numbers = true;
    vec_each (const struct csv_row, row, &csv.rows)
        for (size_t i = 0; i < csv.column_count; i++) {
            double value;
            csv_unguarded(trial->arena, row->fields[i].text);
            if (csv_is_number(&csv, &row->fields[i]))
                are_numbers &= csv_number(&csv, &row->fields[i], &value, trial->diag);
        }
    return are_numbers;
}

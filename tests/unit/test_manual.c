/* The manual's references agree with the library's tables. It is run from the project's root. */
#include "support.h"

#include "base/text.h"
#include "blocks/gpss/library.h"
#include "blocks/gpss/world_random.h"
#include "blocks/kinds.h"
#include "expr/arithmetic.h"
#include "ext/fmu/fmu.h"
#include "ext/javascript/javascript.h"
#include "kernel/build/builder.h"
#include "kernel/random.h"

#include <string.h>

static const struct kind *const *const kind_lists[] = {standard_kinds, javascript_kinds, fmu_kinds};

static const char *page(struct fixture *fixture, const char *path)
{
    struct bytes bytes;
    assert_true(file_read(fixture->arena, path, (struct origin){0}, &bytes, fixture->diag));
    return arena_format(fixture->arena, "%.*s", (int)bytes.size, bytes.data);
}

static void add_port_cell(struct text *row, const struct kind *kind, bool of_inputs)
{
    for (size_t i = 0; i < MOST_FIXED_PORTS && kind->ports[i].name; i++)
        if (port_is_input(&(struct port){.role = kind->ports[i].role}) == of_inputs)
            text_add_format(row, " `%s`", kind->ports[i].name);
    text_add(row, " |");
}

/* All but its last cell, which is prose. */
static const char *row_of(struct arena *arena, const struct kind *kind)
{
    struct text row = {.arena = arena};
    text_add_format(&row, "\n| `%s` |", kind->name);
    add_port_cell(&row, kind, true);
    add_port_cell(&row, kind, false);
    const char *attributes = kind->attributes ? kind->attributes : "";
    for (const char *name; (name = next_word(arena, &attributes));)
        text_add_format(&row, " `%s`", name);
    text_add(&row, " |");
    return text_string(&row);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void each_kind_of_block_has_a_row_with_its_ports_and_attributes(void **state)
{
    struct fixture *fixture = *state;
    const char *tables = strstr(page(fixture, "docs/dxl.md"), "\n## Kinds\n");
    assert_non_null(tables);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(kind_lists); i++)
        for (const struct kind *const *kind = kind_lists[i]; *kind; kind++, count++)
            assert_contains(tables, row_of(fixture->arena, *kind));
    assert_int_equal(occurrences(tables, "\n| `"), count);
}

static void check_named(struct fixture *fixture, const char *text, const char *name)
{
    if (!strstr(text, arena_format(fixture->arena, "`%s`", name)))
        assert_contains(text, arena_format(fixture->arena, "`%s(", name));
}

static void check_intrinsics(struct fixture *fixture, const char *text,
                             const struct intrinsic *table)
{
    for (; table && table->name; table++)
        check_named(fixture, text, table->name);
}

static void the_functions_of_mathematics_tokens_and_kinds_are_named(void **state)
{
    const char *text = page(*state, "docs/expressions.md");
    for (const struct math_function *function = math_functions; function->name; function++)
        check_named(*state, text, function->name);
    check_intrinsics(*state, text, token_intrinsics);
    for (const struct kind *const *kind = standard_kinds; *kind; kind++)
        check_intrinsics(*state, text, (*kind)->intrinsics);
}

static void each_distribution_is_named(void **state)
{
    const char *text = page(*state, "docs/random.md");
    for (size_t i = 0; distribution_at(i); i++)
        check_named(*state, text, distribution_at(i)->name);
}

static void the_snas_distributions_and_string_procedures_of_gpss_are_named(void **state)
{
    const char *text = page(*state, "docs/gpss.md");
    for (size_t i = 0; sna_at(i); i++)
        check_named(*state, text, sna_at(i)->name);
    text = page(*state, "docs/gpss-library.md");
    for (size_t i = 0; world_distribution_at(i); i++)
        check_named(*state, text, world_distribution_at(i)->name);
    for (size_t i = 0; string_procedure_at(i); i++)
        check_named(*state, text, string_procedure_at(i)->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_of_block_has_a_row_with_its_ports_and_attributes),
        FIXTURE_TEST(the_functions_of_mathematics_tokens_and_kinds_are_named),
        FIXTURE_TEST(each_distribution_is_named),
        FIXTURE_TEST(the_snas_distributions_and_string_procedures_of_gpss_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

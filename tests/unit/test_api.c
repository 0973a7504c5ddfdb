/* The library as a program sees it: through rube.h alone. */
#include "support.h"

#include "rube.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

static const char till[] =
    "<mxl><param name='price' value='1'/><input id='sold'/><var name='cash'/>\n"
    "<script>cash += price * sqrt(sold); print(cash)</script>\n"
    "<fsm><state id='Open'/><state id='Shut'/>\n"
    "<transition from='Open' to='Shut' after='8'/></fsm>\n"
    "<simulation end='10'/></mxl>";

static const char walk[] = "<mxl><var name='x'/><var name='text' value='\"\"'/><fsm><state id='A'>"
                           "<during>x += normal(0, 1); text = \"at \" + x</during></state></fsm>"
                           "<simulation end='20000' step='1'/></mxl>";

static rube_diagnostics *diag_of(void **state)
{
    return ((struct fixture *)*state)->diag;
}

static rube_model *parse(void **state, const char *text)
{
    rube_model *model = rube_model_parse("m.mxl", text, strlen(text), diag_of(state));
    assert_non_null(model);
    return model;
}

/* The program must do without its model. */
static rube_program *compile(void **state, const char *text, const rube_options *options)
{
    rube_model *model = parse(state, text);
    rube_program *program = rube_compile(model, options, diag_of(state));
    rube_model_free(model);
    assert_non_null(program);
    return program;
}

static double statistic(rube_run *run, const char *name, rube_diagnostics *diag)
{
    rube_results *results = rube_results_new(run, diag);
    double value = results ? rube_results_get(results, name) : NAN;
    rube_results_free(results);
    return value;
}

static void assert_refused(void **state, bool done, const char *reason)
{
    assert_false(done);
    assert_contains(take_reports(*state), reason);
}

static void keep_line(void *context, double time, const char *line)
{
    snprintf(context, 32, "%g: %s", time, line);
}

static void a_run_advances_in_steps(void **state)
{
    rube_diagnostics *diag = diag_of(state);
    rube_options *options = rube_options_new();
    assert_true(rube_options_set(options, "price", "2"));
    rube_program *program = compile(state, till, options);
    rube_options_free(options);
    rube_run *run = rube_run_new(program, 1, 0, diag);
    char line[32] = "";
    rube_run_set_printer(run, keep_line, line);

    assert_true(rube_run_send(run, 2, "sold", "9", diag));
    assert_true(rube_run_advance(run, 1.5, diag));
    assert_same_number(statistic(run, "clock", diag), 1.5);
    assert_string_equal(line, "");
    assert_true(rube_run_advance(run, 2, diag));
    assert_string_equal(line, "2: 6");
    assert_true(rube_run_advance(run, 5, diag) && rube_run_send(run, 5, "sold", "4", diag));
    assert_true(rube_run_finish(run, diag));
    assert_same_number(statistic(run, "var.cash.mean", diag), (6 * 3 + 10 * 5) / 10.0);
    rube_run_free(run);
    rube_program_free(program);
}

static void results_outlive_their_runs_and_become_means(void **state)
{
    rube_diagnostics *diag = diag_of(state);
    rube_program *program = compile(state, till, NULL);
    rube_run *first = rube_run_new(program, 1, 0, diag),
             *second = rube_run_new(program, 1, 1, diag);
    assert_true(rube_run_send(second, 0, "sold", "25", diag));
    assert_true(rube_run_finish(first, diag) && rube_run_finish(second, diag));
    rube_results *results = rube_results_new(first, diag);
    assert_true(rube_results_add(results, second, diag));
    rube_run_free(first);
    rube_run_free(second);
    rube_program_free(program);

    assert_same_number(rube_results_get(results, "var.cash.final"), 2.5);
    assert_true(isnan(rube_results_get(results, "var.none.final")));
    assert_string_equal(rube_results_name(results, 0), "clock");
    assert_same_number(rube_results_value(results, 0), 10);
    assert_null(rube_results_name(results, rube_results_count(results)));
    assert_string_equal(rube_results_active(results, 0), "Shut");
    assert_null(rube_results_active(results, 1));
    rube_results_free(results);
}

struct walker {
    const rube_program *program;
    uint64_t replication;
    double end;
};

static void *take_walk(void *context)
{
    struct walker *walker = context;
    rube_diagnostics *diag = rube_diagnostics_new();
    rube_run *run = rube_run_new(walker->program, 1, walker->replication, diag);
    walker->end = rube_run_finish(run, diag) ? statistic(run, "var.x.final", diag) : NAN;
    rube_run_free(run);
    rube_diagnostics_free(diag);
    return NULL;
}

static void threads_share_a_program(void **state)
{
    enum { THREADS = 4 };
    rube_program *program = compile(state, walk, NULL);
    struct walker walkers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        walkers[i] = (struct walker){program, i, NAN};
        assert_int_equal(pthread_create(&threads[i], NULL, take_walk, &walkers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++) {
        struct walker alone = {program, i, NAN};
        take_walk(&alone);
        assert_true(walkers[i].end == alone.end && alone.end != walkers[(i + 1) % THREADS].end);
    }
    rube_program_free(program);
}

static void a_wrong_call_leaves_the_run_usable(void **state)
{
    rube_diagnostics *diag = diag_of(state);
    rube_program *program = compile(state, till, NULL);
    rube_run *run = rube_run_new(program, 1, 0, diag);
    assert_true(rube_run_advance(run, 3, diag));
    assert_refused(state, rube_run_send(run, 4, "slod", "1", diag), "did you mean 'sold'?");
    assert_refused(state, rube_run_send(run, 4, "sold", "many", diag), "takes numbers");
    assert_refused(state, rube_run_send(run, 2, "sold", "1", diag), "too late");
    assert_refused(state, rube_run_advance(run, NAN, diag), "NaN");
    assert_true(rube_run_finish(run, diag));
    assert_refused(state, rube_run_send(run, 10, "sold", "1", diag), "too late");
    assert_same_number(statistic(run, "var.cash.final", diag), 0);
    rube_run_free(run);
    rube_program_free(program);
}

static void a_failed_run_stays_failed(void **state)
{
    rube_diagnostics *diag = diag_of(state);
    rube_program *program = compile(state, till, NULL);
    rube_run *run = rube_run_new(program, 1, 0, diag);
    assert_true(rube_run_send(run, 4, "sold", "-1", diag));
    assert_refused(state, rube_run_finish(run, diag), "2:9: at time 4, 'cash' would become NaN");
    assert_refused(state, rube_run_finish(run, diag), "has failed");
    rube_run_free(run);
    rube_program_free(program);
}

static void an_export_observes_one_whole_run(void **state)
{
    rube_diagnostics *diag = diag_of(state);
    rube_model *model = parse(state, till);
    rube_program *program = rube_compile(model, NULL, diag);
    rube_run *run = rube_run_new(program, 1, 0, diag);
    FILE *out = tmpfile();
    assert_refused(state, rube_export_new(model, NULL, "doc", out, diag), "no output format");
    rube_export *table = rube_export_new(model, NULL, "csv", out, diag);
    assert_true(rube_export_observe(table, run, diag) && rube_run_send(run, 2, "sold", "9", diag));
    assert_refused(state, rube_export_observe(table, run, diag), "one run");
    assert_refused(state, rube_export_finish(table, diag), "has ended");
    assert_true(rube_run_finish(run, diag) && rube_export_finish(table, diag));
    assert_refused(state, rube_export_finish(table, diag), "once");

    char text[64] = "";
    rewind(out);
    assert_true(fread(text, 1, sizeof text - 1, out) > 0);
    assert_string_equal(text, "time,cash\n0,0\n2,3\n");
    fclose(out);
    rube_export_free(table);
    rube_run_free(run);
    rube_program_free(program);
    rube_model_free(model);
}

static void the_c_of_a_model_keeps_its_options(void **state)
{
    rube_model *model = parse(state, till);
    rube_options *options = rube_options_new();
    FILE *out = tmpfile();
    rube_options_warmup(options, 2);
    rube_options_tolerances(options, 0.25, NAN);
    assert_true(rube_options_solver(options, "dop853") && rube_options_steer(options, "price"));
    assert_true(rube_model_write_c(model, options, out, diag_of(state)));

    char text[1 << 15] = "";
    rewind(out);
    assert_true(fread(text, 1, sizeof text - 1, out) > 0);
    assert_non_null(strstr(text, "rube_options_warmup(options, 2.0)"));
    assert_non_null(strstr(text, "rube_options_tolerances(options, 0.25, NAN)"));
    assert_non_null(strstr(text, "rube_options_solver(options, \"dop853\")"));
    assert_non_null(strstr(text, "rube_options_steer(options, \"price\")"));
    fclose(out);
    rube_options_free(options);
    rube_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_run_advances_in_steps),
        FIXTURE_TEST(results_outlive_their_runs_and_become_means),
        FIXTURE_TEST(threads_share_a_program),
        FIXTURE_TEST(a_wrong_call_leaves_the_run_usable),
        FIXTURE_TEST(a_failed_run_stays_failed),
        FIXTURE_TEST(an_export_observes_one_whole_run),
        FIXTURE_TEST(the_c_of_a_model_keeps_its_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

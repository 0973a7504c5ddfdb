/* A program as a user of release 0.1 wrote it. It is run in this folder. */
#include <rube.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static rube_diagnostics *diagnostics;

static void require(bool has_worked, const char *what)
{
    if (has_worked)
        return;
    fprintf(stderr, "%s has failed\n", what);
    for (size_t i = 0; i < rube_diagnostics_count(diagnostics); i++)
        fprintf(stderr, "%s\n", rube_diagnostics_get(diagnostics, i)->message);
    exit(1);
}

#define REQUIRE(call) require(call, #call)

static FILE *scratch(void)
{
    FILE *file = tmpfile();
    REQUIRE(file);
    return file;
}

/* Closes the file too. */
static void show_first_line(const char *label, FILE *file)
{
    char line[200];
    REQUIRE(fseek(file, 0, SEEK_SET) == 0 && fgets(line, sizeof line, file));
    printf("%s: %s", label, line);
    fclose(file);
}

static void show(const rube_results *results, const char *name)
{
    printf("%s = %.5g\n", name, rube_results_get(results, name));
}

static void print_line(void *context, double time, const char *line)
{
    printf("%s at %.3f: %s\n", (const char *)context, time, line);
}

static rube_model *parsed(const char *path, const char *text)
{
    rube_model *model = rube_model_parse(path, text, strlen(text), diagnostics);
    REQUIRE(model);
    return model;
}

static rube_results *results_of(const rube_model *model, const rube_options *options)
{
    rube_program *program = rube_compile(model, options, diagnostics);
    REQUIRE(program);
    rube_run *run = rube_run_new(program, rube_program_seed(program), 0, diagnostics);
    REQUIRE(run && rube_run_finish(run, diagnostics));
    rube_results *results = rube_results_new(run, diagnostics);
    REQUIRE(results);
    rube_run_free(run);
    rube_program_free(program);
    return results;
}

static void describe(const rube_model *model)
{
    size_t count = 0;
    const char *element = rube_model_element(model, 0, &count);
    printf("%s has %zu %s\n", rube_model_file(model, 0), count, element);
    REQUIRE(rube_check(model, NULL, diagnostics) && rube_starter("fsm", "mxl"));

    FILE *dxl = scratch();
    REQUIRE(rube_model_write_dxl(model, dxl, diagnostics) && fseek(dxl, 0, SEEK_SET) == 0);
    rube_model *lowered = rube_model_read_stream("lowered", dxl, diagnostics);
    REQUIRE(lowered);
    rube_results *results = results_of(lowered, NULL);
    show(results, "var.tank.level.final");
    rube_results_free(results);
    rube_model_free(lowered);
    fclose(dxl);
}

static void run_in_steps(const rube_model *model)
{
    rube_options *options = rube_options_new();
    REQUIRE(options && rube_options_set(options, "leak", "0.5") &&
            rube_options_watch(options, "orders.count") && rube_options_solver(options, "dopri5"));
    rube_options_until(options, 8);
    rube_options_tolerances(options, 1e-9, NAN);
    rube_options_sample(options, 2);

    FILE *table = scratch();
    rube_program *program = rube_compile(model, options, diagnostics);
    REQUIRE(program);
    rube_inputs *inputs = rube_inputs_read(program, "orders.csv", NULL, diagnostics);
    rube_export *output = rube_export_new(model, options, "csv", table, diagnostics);
    rube_run *run = rube_run_new(program, 7, 0, diagnostics);
    REQUIRE(inputs && output && run && rube_export_observe(output, run, diagnostics));
    rube_run_set_printer(run, print_line, "printed");
    REQUIRE(rube_run_feed(run, inputs, diagnostics) && rube_run_advance(run, 4, diagnostics));
    REQUIRE(rube_run_send(run, 5, "order", "1", diagnostics));
    REQUIRE(rube_run_finish(run, diagnostics) && rube_export_finish(output, diagnostics));
    show_first_line("table", table);

    rube_results *results = rube_results_new(run, diagnostics);
    REQUIRE(results && rube_results_count(results) > 0);
    printf("%s = %g, in %s\n", rube_results_name(results, 0), rube_results_value(results, 0),
           rube_results_active(results, 0));
    show(results, "var.orders.count.final");
    rube_results_free(results);
    rube_export_free(output);
    rube_run_free(run);
    rube_inputs_free(inputs);
    rube_program_free(program);
    rube_options_free(options);
}

static void sweep(const rube_model *model)
{
    rube_study *study = rube_study_new(model, NULL, diagnostics);
    REQUIRE(study && rube_study_set(study, "vary", "pace=1,2", diagnostics) &&
            rube_study_set(study, "replications", "3", diagnostics) &&
            rube_study_set(study, "jobs", "2", diagnostics));
    REQUIRE(rube_study_conduct(study, diagnostics));
    const rube_study_summary *summary = rube_study_get(study);
    printf("%zu scenarios, %d runs, %d failures, complete: %d\n", summary->scenarios,
           (int)summary->runs, (int)summary->failures, summary->complete);
    const rube_results *second = rube_study_results(study, 1);
    printf("done in %d runs: %.5g +- %.5g\n", (int)rube_results_runs(second),
           rube_results_get(second, "tally.done.count"),
           rube_results_half_width(second, "tally.done.count"));
    rube_study_free(study);
}

static void question(const rube_model *model)
{
    FILE *out = scratch();
    rube_session *session = rube_session_new(model, NULL, NULL, 0, diagnostics);
    REQUIRE(session && rube_session_command(session, "step", RUBE_STYLE_TEXT, out, diagnostics));
    long stepped = ftell(out);
    REQUIRE(rube_session_ask(session, "why tank.Filling at 6", RUBE_STYLE_JSON, out, diagnostics));
    REQUIRE(fseek(out, stepped, SEEK_SET) == 0 && fgetc(out) == '{');
    rube_session_free(session);
    fclose(out);
}

static void explore_and_replay(const rube_model *model)
{
    rube_reach *reach = rube_reach_new(model, NULL, RUBE_REACH_LIMIT, diagnostics);
    REQUIRE(reach);
    const rube_reach_summary *summary = rube_reach_get(reach);
    printf("%d markings, %d dead, after %zu of %s\n", (int)summary->markings, (int)summary->dead,
           summary->path_length, summary->path[0]);
    rube_reach_free(reach);

    FILE *table = scratch();
    REQUIRE(rube_export_heeds("csv") & RUBE_HEEDS_SAMPLE);
    REQUIRE(rube_export_recording(model, NULL, "plant.rec", "csv", table, diagnostics));
    show_first_line("replayed", table);
}

static bool multiply(void *context, const double *arguments, size_t count, double *result)
{
    *result = *(double *)context = count == 2 ? arguments[0] * arguments[1] : NAN;
    return true;
}

static void call_back(void)
{
    double product = 0;
    rube_options *options = rube_options_new();
    REQUIRE(options && rube_options_callback(options, "multiply", multiply, &product));
    rube_model *model =
        parsed("help.gps", " GENERATE 1\n HELP multiply,6,7\n TERMINATE 1\n START 1\n");
    rube_results_free(results_of(model, options));
    printf("product: %g\n", product);
    rube_model_free(model);
    rube_options_free(options);
}

static void be_refused(void)
{
    const char *text = "<mxl>\n<var name='x' value='y'/></mxl>";
    rube_diagnostics *own = rube_diagnostics_new();
    rube_model *model = rube_model_parse("faulty.mxl", text, strlen(text), own);
    REQUIRE(model && !rube_compile(model, NULL, own));
    const rube_diagnostic *first = rube_diagnostics_get(own, 0);
    printf("%s:%u:%u, a fault of the model: %d\n%s\n", first->file, first->line, first->column,
           first->severity == RUBE_MODEL_ERROR, first->excerpt);
    rube_model_free(model);
    rube_diagnostics_free(own);
}

int main(void)
{
    diagnostics = rube_diagnostics_new();
    if (!diagnostics || strcmp(rube_version(), RUBE_VERSION) != 0)
        return 1;
    rube_model *model = rube_model_read("plant.mxl", diagnostics);
    REQUIRE(model);
    describe(model);
    run_in_steps(model);
    sweep(model);
    question(model);
    explore_and_replay(model);
    call_back();
    be_refused();
    rube_model_free(model);
    rube_diagnostics_free(diagnostics);
    return 0;
}

#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* The one run that is watched, with what it needs. */
struct outing {
    struct call *call;
    rube_program *program;
    rube_inputs **inputs;  /* one for each --input */
    rube_export **exports; /* one for each -o; NULL for JSON, which holds the means of all runs */
    rube_results *results;
    bool has_failed; /* the run itself */
};

/* What the inputs set must be known before the model is compiled. */
static bool preview_inputs(struct call *call)
{
    for (size_t i = 0; i < call->given[OPTION_INPUT].count; i++) {
        const char *path = call->given[OPTION_INPUT].items[i];
        FILE *stream;
        if (!piped_input(call, &path, &stream) ||
            !rube_options_steer_by(call->options, path, stream, call->diagnostics))
            return false;
    }
    return true;
}

static bool read_inputs(struct outing *outing)
{
    struct call *call = outing->call;
    for (size_t i = 0; i < call->given[OPTION_INPUT].count; i++) {
        const char *path = call->given[OPTION_INPUT].items[i];
        FILE *stream;
        if (!piped_input(call, &path, &stream))
            return false;
        outing->inputs[i] = rube_inputs_read(outing->program, path, stream, call->diagnostics);
        if (!outing->inputs[i])
            return false;
    }
    return true;
}

static bool is_json(const struct output *output)
{
    return strcmp(output->format, "json") == 0;
}

static bool prepare_exports(struct outing *outing)
{
    struct call *call = outing->call;
    bool ready = true;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++) {
        const struct output *output = &call->outputs[i];
        if (is_json(output))
            continue;
        outing->exports[i] = rube_export_new(call->model, call->options, output->format,
                                             output->stream, call->diagnostics);
        ready &= outing->exports[i] != NULL;
    }
    return ready;
}

static bool feed_and_observe(struct outing *outing, rube_run *run)
{
    struct call *call = outing->call;
    for (size_t i = 0; i < call->given[OPTION_INPUT].count; i++)
        if (!rube_run_feed(run, outing->inputs[i], call->diagnostics))
            return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (outing->exports[i] && !rube_export_observe(outing->exports[i], run, call->diagnostics))
            return false;
    show_diagnostics(call);
    return true;
}

static bool finish_exports(struct outing *outing)
{
    for (size_t i = 0; i < outing->call->given[OPTION_OUTPUT].count; i++)
        if (outing->exports[i] &&
            !rube_export_finish(outing->exports[i], outing->call->diagnostics))
            return false;
    return true;
}

/* The run that the exports show. `printer` may be NULL. */
static bool run_once(struct outing *outing, rube_printer *printer)
{
    struct call *call = outing->call;
    if (!preview_inputs(call))
        return false;
    outing->program = rube_compile(call->model, call->options, call->diagnostics);
    if (!outing->program || !read_inputs(outing) || !prepare_exports(outing))
        return false;
    uint64_t seed =
        call->given[OPTION_SEED].count ? call->seed : rube_program_seed(outing->program);
    rube_run *run = rube_run_new(outing->program, seed, call->replication, call->diagnostics);
    if (run)
        rube_run_set_printer(run, printer, call);
    bool is_ready = run && feed_and_observe(outing, run);
    outing->has_failed = is_ready && !rube_run_finish(run, call->diagnostics);
    if (is_ready && !outing->has_failed && finish_exports(outing))
        outing->results = rube_results_new(run, call->diagnostics);
    rube_run_free(run);
    return outing->results;
}

static bool report(struct call *call, const rube_results *results)
{
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (is_json(&call->outputs[i]) &&
            !rube_results_write(results, RUBE_STYLE_JSON, call->outputs[i].stream,
                                call->diagnostics))
            return false;
    show_diagnostics(call);
    return commit_outputs(call) &&
           (writes_to_stdout(call) ||
            rube_results_write(results, call->style, stdout, call->diagnostics));
}

static bool has_exports(const struct call *call)
{
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (!is_json(&call->outputs[i]))
            return true;
    return false;
}

/* It comes before the others, so that a fault in a scene does not waste them. */
static bool run_for_exports(struct outing *outing)
{
    if (!has_exports(outing->call) || run_once(outing, NULL))
        return true;
    show_diagnostics(outing->call);
    if (outing->has_failed)
        fputs("rube: note: the run that the outputs show has failed, so no others are made; "
              "begin with another by --replication\n",
              stderr);
    return false;
}

/* Files keep what they held if the study is interrupted, or if no run has succeeded. */
static bool replicate(struct outing *outing)
{
    struct call *call = outing->call;
    if (!open_study(call) || !run_for_exports(outing) || !conduct_study(call))
        return false;
    const rube_results *results = rube_study_results(call->study, 0);
    if (!rube_results_runs(results))
        return false;
    return rube_study_get(call->study)->complete
               ? report(call, results)
               : rube_results_write(results, call->style, stdout, call->diagnostics);
}

static bool wants_many_runs(const struct call *call)
{
    static const enum option_id of_studies[] = {OPTION_PRECISION, OPTION_MOST_REPLICATIONS,
                                                OPTION_BATCHES, OPTION_JOURNAL, OPTION_RESUME};
    for (size_t i = 0; i < sizeof of_studies / sizeof *of_studies; i++)
        if (call->given[of_studies[i]].count)
            return true;
    return call->replications > 1;
}

static bool conduct(struct outing *outing)
{
    struct call *call = outing->call;
    if (!outing->inputs || !outing->exports)
        return refuse(call, "out of memory");
    if (!read_model(call) || !open_outputs(call, rube_export_format) || !check_output_options(call))
        return false;
    return wants_many_runs(call) ? replicate(outing)
                                 : run_once(outing, print_line) && report(call, outing->results);
}

static bool run(struct call *call)
{
    size_t input_count = call->given[OPTION_INPUT].count,
           output_count = call->given[OPTION_OUTPUT].count;
    struct outing outing = {.call = call,
                            .inputs = calloc(input_count + 1, sizeof(rube_inputs *)),
                            .exports = calloc(output_count + 1, sizeof(rube_export *))};
    bool done = conduct(&outing);
    for (size_t i = 0; outing.inputs && i < input_count; i++)
        rube_inputs_free(outing.inputs[i]);
    for (size_t i = 0; outing.exports && i < output_count; i++)
        rube_export_free(outing.exports[i]);
    free((void *)outing.inputs);
    free((void *)outing.exports);
    rube_results_free(outing.results);
    rube_program_free(outing.program);
    return done;
}

const struct command run_command = {
    "run",
    "MODEL",
    1,
    (TAKES(OPTION_COUNT) - 1) &
        ~(SHAPES_A_SWEEP | TAKES(OPTION_XSLT) | TAKES(OPTION_FMI) | TAKES(OPTION_PORT) |
          TAKES(OPTION_REACH) | TAKES(OPTION_REACH_LIMIT)),
    "run a model, print its statistics, and write animations and data",
    "Runs MODEL, and prints its statistics. MODEL is MXL, DXL, GPSS, SCXML, PNML, XMILE, a\n"
    "drawing, or - for standard input.\n\n"
    "Each -o writes one more output, in the format that its name ends in:\n"
    ".svg, .x3d and .glb animate, .html is a page with the animation and the results, .gif and\n"
    ".mp4 are video, .png is a still, or every frame if it is named like frames/%04d.png, .csv\n"
    "has values over time, .json has the statistics, .tracks lists a 3D animation for an editor,\n"
    "and .rec is a recording for 'rube animate'.\n",
    run,
};

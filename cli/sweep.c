#include "cli/cli.h"

static bool set_unless_given(struct call *call, enum option_id option, const char *name)
{
    return call->given[option].count || rube_study_set(call->study, name, "", call->diagnostics);
}

static bool write_outputs(struct call *call)
{
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (!rube_study_write(call->study, call->outputs[i].format, call->outputs[i].stream,
                              call->diagnostics))
            return false;
    return commit_outputs(call);
}

/* Files keep what they held if the sweep is interrupted, or if no run has succeeded. */
static bool sweep(struct call *call)
{
    if (!read_model(call) || !open_outputs(call, rube_study_format) || !open_study(call) ||
        !set_unless_given(call, OPTION_JOURNAL, "journal") ||
        !set_unless_given(call, OPTION_EXPERIMENT, "experiment") || !conduct_study(call))
        return false;
    const rube_study_summary *summary = rube_study_get(call->study);
    if (!summary->runs || (summary->complete && !write_outputs(call)))
        return false;
    return (summary->complete && writes_to_stdout(call)) ||
           rube_study_write(call->study, call->style == RUBE_STYLE_JSON ? "json" : "txt", stdout,
                            call->diagnostics);
}

const struct command sweep_command = {
    "sweep",
    "MODEL",
    1,
    IS_BOUNDED | WRITES_FILES | TAKES(OPTION_FORMAT) | TAKES(OPTION_NATIVE) | SHAPES_A_RUN |
        SHAPES_A_STUDY,
    "run a model for many values of its parameters, and compare them",
    "Runs MODEL in many scenarios, all with the same random numbers, and compares them. A random\n"
    "model gets 10 replications unless you ask for others. Options override the model's first\n"
    "<experiment>. VALUES are like 1,2,5 or 1:5 or 0.1:0.5:0.1, and --set takes them too.\n"
    "A MEASURE, and what is shown, is a statistic or an expression of statistics and parameters.\n"
    "-o FILE.csv has a row for each scenario and statistic, runs:FILE.csv one for each run,\n"
    "FILE.html is a page with plots, and FILE.json and FILE.txt have what is printed.\n",
    sweep,
};

#include "cli/cli.h"

static bool advise(struct call *call)
{
    if (!read_model(call) || !open_outputs(call, rube_warmup_format) || !open_study(call) ||
        !rube_study_set(call->study, "seek-warmup", NULL, call->diagnostics) ||
        !conduct_study(call))
        return false;
    const rube_study_summary *summary = rube_study_get(call->study);
    if (!summary->complete || !summary->runs)
        return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (!rube_warmup_write(call->study, call->outputs[i].format, call->outputs[i].stream,
                               call->diagnostics))
            return false;
    return commit_outputs(call) &&
           (writes_to_stdout(call) ||
            rube_warmup_write(call->study, call->style == RUBE_STYLE_JSON ? "json" : "txt", stdout,
                              call->diagnostics));
}

const struct command warmup_command = {
    "warmup",
    "MODEL",
    1,
    (SHAPES_A_RUN & ~TAKES(OPTION_WARMUP)) | IS_BOUNDED | WRITES_FILES | TAKES(OPTION_SEED) |
        TAKES(OPTION_NATIVE) | TAKES(OPTION_REPLICATIONS) | TAKES(OPTION_JOBS) |
        TAKES(OPTION_SHOW) | TAKES(OPTION_FORMAT),
    "suggest how long a model should warm up, and plot why",
    "Runs MODEL five times, or as --replications says, and finds by MSER-5 when its statistics "
    "have\n"
    "settled: those named by --show, or else the averages that vary. Each -o writes one more "
    "output:\n"
    ".svg and .html plot their courses, .csv lists them, and .json has the suggestion.\n",
    advise,
};

#include "cli/cli.h"

static bool animate(struct call *call)
{
    if (!read_model(call) || !open_outputs(call, rube_export_format) || !check_output_options(call))
        return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++) {
        const struct output *output = &call->outputs[i];
        if (!rube_export_recording(call->model, call->options, call->operands[1], output->format,
                                   output->stream, call->diagnostics))
            return false;
    }
    return commit_outputs(call);
}

const struct command animate_command = {
    "animate",
    "MODEL RUN.rec -o FILE",
    2,
    WRITES_FILES | TAKES(OPTION_AS) | TAKES(OPTION_SCENE) | TAKES(OPTION_THEME) |
        TAKES(OPTION_WATCH) | TAKES(OPTION_SAMPLE) | TAKES(OPTION_AT) | TAKES(OPTION_FROM) |
        TAKES(OPTION_TO) | TAKES(OPTION_DURATION) | TAKES(OPTION_LOOP) | TAKES(OPTION_BUDGET) |
        TAKES(OPTION_FPS) | TAKES(OPTION_WIDTH),
    "export a recorded run, without running it again",
    "Writes what 'rube run' would have written for the run in RUN.rec. The scene and its\n"
    "expressions may have changed since.\n",
    animate,
};

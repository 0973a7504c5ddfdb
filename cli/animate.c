#define _POSIX_C_SOURCE 200809L /* NOLINT: for fileno */

#include "cli/cli.h"

#include <string.h>
#include <unistd.h>

/* A recording is read more than once, so a copy of a pipe takes the place of standard input. */
static const char *recording_path(struct call *call)
{
    const char *path = call->operands[1];
    if (strcmp(path, "-") == 0 && strcmp(call->operands[0], "-") == 0)
        return refuse(call, "only one of MODEL and RUN.rec can be standard input"), NULL;
    FILE *copy = NULL;
    if (strcmp(path, "-") == 0 && !piped_input(call, &path, &copy))
        return NULL;
    return copy && dup2(fileno(copy), STDIN_FILENO) >= 0 ? "/dev/stdin" : path;
}

static bool animate(struct call *call)
{
    const char *recording = recording_path(call);
    if (!recording || !read_model(call) || !open_outputs(call, rube_export_format) ||
        !check_output_options(call))
        return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++) {
        const struct output *output = &call->outputs[i];
        if (!rube_export_recording(call->model, call->options, recording, output->format,
                                   output->stream, call->diagnostics))
            return false;
    }
    return commit_outputs(call);
}

const struct command animate_command = {
    "animate",
    "MODEL RUN.rec -o FILE",
    2,
    WRITES_FILES | READS_A_MODEL | TAKES(OPTION_ALLOW_FILES) | TAKES(OPTION_SCENE) |
        TAKES(OPTION_THEME) | TAKES(OPTION_WATCH) | TAKES(OPTION_SAMPLE) | TAKES(OPTION_AT) |
        TAKES(OPTION_FROM) | TAKES(OPTION_TO) | TAKES(OPTION_DURATION) | TAKES(OPTION_LOOP) |
        TAKES(OPTION_BUDGET) | TAKES(OPTION_FPS) | TAKES(OPTION_WIDTH),
    "export a recorded run, without running it again",
    "Writes what 'rube run' would have written for the run in RUN.rec. The scene and its\n"
    "expressions may have changed since.\n",
    animate,
};

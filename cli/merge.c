#include "cli/cli.h"

static const char *format_at(size_t index)
{
    return index == 0 ? "svg" : index == 1 ? "x3d" : index == 2 ? "glb" : NULL;
}

static bool merge(struct call *call)
{
    if (!read_model(call) || !open_outputs(call, format_at) ||
        !rube_check(call->model, call->options, call->diagnostics))
        return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++) {
        const struct output *output = &call->outputs[i];
        if (!rube_model_write_merged(call->model, call->operands[1], output->format, output->path,
                                     output->stream, call->diagnostics))
            return false;
    }
    return commit_outputs(call);
}

const struct command merge_command = {
    "merge",
    "MODEL SCENE -o OUT",
    2,
    WRITES_FILES | READS_A_MODEL | TAKES(OPTION_ALLOW_FILES),
    "put a model into its drawing, making one file that is both",
    "Checks MODEL and writes the SVG, X3D or glTF SCENE with the model inside. The result\n"
    "still opens in its editor, and every command takes it as a MODEL.\n",
    merge,
};

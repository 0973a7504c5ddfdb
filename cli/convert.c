#include "cli/cli.h"

#include <string.h>

static const char *format_at(size_t index)
{
    static const char *const formats[] = {"dxl", "mxl", "gps", "scxml", "pnml", "xmile",
                                          "dot", "svg", "x3d", "glb",   NULL};
    return formats[index];
}

static bool write_output(struct call *call, const struct output *output)
{
    if (strcmp(output->format, "mxl") == 0)
        return rube_model_write_mxl(call->model, output->path, output->stream, call->diagnostics);
    if (strcmp(output->format, "gps") == 0)
        return rube_model_write_gpss(call->model, output->stream, call->diagnostics);
    if (strcmp(output->format, "dxl") == 0)
        return rube_model_write_dxl(call->model, output->stream, call->diagnostics);
    if (strcmp(output->format, "dot") == 0)
        return rube_model_write_dot(call->model, call->options, output->stream, call->diagnostics);
    if (rube_export_heeds(output->format) == 0) /* so it is no picture */
        return rube_model_write_foreign(call->model, call->options, output->format, output->stream,
                                        call->diagnostics);
    return rube_model_write_diagram(call->model, call->options, output->format, output->stream,
                                    call->diagnostics);
}

static bool convert(struct call *call)
{
    if (!read_model(call) || !open_outputs(call, format_at) ||
        !rube_check(call->model, call->options, call->diagnostics))
        return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (!write_output(call, &call->outputs[i]))
            return false;
    return commit_outputs(call);
}

const struct command convert_command = {
    "convert",
    "MODEL -o OUT",
    1,
    TAKES(OPTION_OUTPUT) | TAKES(OPTION_AS) | TAKES(OPTION_THEME) | TAKES(OPTION_SET) |
        TAKES(OPTION_WATCH) | TAKES(OPTION_ALLOW_FILES),
    "write a model in another format, or as a diagram",
    "Checks MODEL and writes it in the format that OUT ends in: .mxl to read and edit, .gps for\n"
    "GPSS text, or .dxl, the flat graph that runs, in which parameters can still be set.\n"
    ".scxml, .pnml and .xmile are for other tools: a statechart, Petri nets, or stocks and\n"
    "flows. What they cannot carry is reported. .dot is for Graphviz: the model's elements\n"
    "and arrows or, if MODEL is DXL, its blocks, ports and connectors.\n"
    ".svg, .x3d and .glb are its automatic diagram, to restyle and then name with --scene.\n",
    convert,
};

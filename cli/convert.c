#include "cli/cli.h"

#include <string.h>

static const char *format_at(size_t index)
{
    static const char *const formats[] = {"dxl", "mxl", "gps", "scxml", "pnml", "xmile", "dot",
                                          "svg", "x3d", "glb", "c",     "fmu",  "txt",   NULL};
    return formats[index];
}

static bool is_text(const struct output *output)
{
    return strcmp(output->format, "txt") == 0;
}

static bool write_fmu(struct call *call, const struct output *output)
{
    const struct words *given = &call->given[OPTION_FMI];
    bool is_old = given->count && given->items[0][0] == '2';
    return rube_model_write_fmu(call->model, call->options, is_old ? 2 : 3, output->stream,
                                call->diagnostics);
}

static bool check_fmi(struct call *call)
{
    const struct words *given = &call->given[OPTION_FMI];
    if (!given->count)
        return true;
    const char *version = given->items[0];
    if ((*version != '2' && *version != '3') || (version[1] && strcmp(version + 1, ".0") != 0))
        return refuse(call, "--fmi takes 2 or 3, not '%s'", version);
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (strcmp(call->outputs[i].format, "fmu") == 0)
            return true;
    return refuse(call, "--fmi is for an .fmu, and no output is one");
}

static bool write_output(struct call *call, const struct output *output)
{
    if (strcmp(output->format, "mxl") == 0)
        return rube_model_write_mxl(call->model, output->path, output->stream, call->diagnostics);
    if (strcmp(output->format, "gps") == 0)
        return rube_model_write_gpss(call->model, output->stream, call->diagnostics);
    if (strcmp(output->format, "dxl") == 0)
        return rube_model_write_dxl(call->model, output->stream, call->diagnostics);
    if (strcmp(output->format, "fmu") == 0)
        return write_fmu(call, output);
    if (strcmp(output->format, "c") == 0)
        return rube_model_write_c(call->model, call->options, output->stream, call->diagnostics);
    if (strcmp(output->format, "dot") == 0)
        return rube_model_write_dot(call->model, call->options, output->stream, call->diagnostics);
    if (rube_export_heeds(output->format) == 0) /* so it is no picture */
        return rube_model_write_foreign(call->model, call->options, output->format, output->stream,
                                        call->diagnostics);
    return rube_model_write_diagram(call->model, call->options, output->format, output->stream,
                                    call->diagnostics);
}

static bool transform(struct call *call, const char *stylesheet)
{
    rube_model *result =
        rube_model_transform(call->model, stylesheet, call->options, call->diagnostics);
    if (!result)
        return false;
    rube_model_free(call->model);
    call->model = result;
    return true;
}

/* The last result has to be a model only if some output is one. */
static bool apply_stylesheets(struct call *call)
{
    bool wants_model = false;
    const struct words *stylesheets = &call->given[OPTION_XSLT];
    const char *last = stylesheets->count ? stylesheets->items[stylesheets->count - 1] : NULL;
    for (size_t i = 0; i + 1 < stylesheets->count; i++)
        if (!transform(call, stylesheets->items[i]))
            return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++) {
        const struct output *output = &call->outputs[i];
        if (is_text(output) && !last)
            return refuse(call, "txt is the result of a stylesheet, but there is no --xslt");
        if (is_text(output) &&
            !rube_model_write_transformed(call->model, last, output->stream, call->diagnostics))
            return false;
        wants_model |= !is_text(output);
    }
    return !last || !wants_model || transform(call, last);
}

static bool convert(struct call *call)
{
    if (!read_model(call) || !open_outputs(call, format_at) || !check_fmi(call) ||
        !apply_stylesheets(call) || !rube_check(call->model, call->options, call->diagnostics))
        return false;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++)
        if (!is_text(&call->outputs[i]) && !write_output(call, &call->outputs[i]))
            return false;
    return commit_outputs(call);
}

const struct command convert_command = {
    "convert",
    "MODEL -o OUT",
    1,
    WRITES_FILES | TAKES(OPTION_XSLT) | TAKES(OPTION_FMI) | READS_A_MODEL | TAKES(OPTION_THEME) |
        TAKES(OPTION_SET) | TAKES(OPTION_UNTIL) | TAKES(OPTION_WATCH) | TAKES(OPTION_ALLOW_FILES) |
        TAKES(OPTION_ALLOW_NATIVE),
    "write a model in another format, or as a diagram",
    "Checks MODEL and writes it in the format that OUT ends in: .mxl to read and edit, .gps for\n"
    "GPSS text, or .dxl, the flat graph that runs, in which parameters can still be set.\n"
    ".scxml, .pnml and .xmile are for other tools: a statechart, Petri nets, or stocks and\n"
    "flows. What they cannot carry is reported. .dot is for Graphviz: the model's elements\n"
    "and arrows or, if MODEL is DXL, its blocks, ports and connectors.\n"
    ".svg, .x3d and .glb are its automatic diagram, to restyle and then name with --scene.\n"
    ".c is a program that runs the model, with its code as C.\n"
    ".fmu is a co-simulation FMU, with its sources and a binary for Linux.\n"
    ".txt, or txt:FILE, is the result of the last --xslt as it is, whether MXL or not.\n",
    convert,
};

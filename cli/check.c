#include "cli/cli.h"

#include <inttypes.h>
#include <string.h>

static void print_counts(const struct call *call)
{
    bool is_json = call->style == RUBE_STYLE_JSON;
    size_t count;
    const char *name;
    is_json ? fputs("{\"counts\": {", stdout) : printf("%s: ok", rube_model_file(call->model, 0));
    for (size_t i = 0; (name = rube_model_element(call->model, i, &count)); i++) {
        if (is_json)
            printf("%s\"%s\": %zu", i ? ", " : "", name, count);
        else
            printf("%s%zu %s", i ? ", " : "; ", count, name);
    }
    putchar(is_json ? '}' : '\n');
}

static void print_reach_as_text(const rube_reach_summary *reach)
{
    const char *at_least = reach->complete ? "" : "at least ";
    printf("markings  %s%" PRIu64 "\n", at_least, reach->markings);
    printf("edges     %s%" PRIu64 "\n", at_least, reach->edges);
    printf("dead      %s%" PRIu64 "\n", at_least, reach->dead);
    printf("bound     %s%.0f\n", at_least, reach->bound);
    if (!reach->dead)
        return;
    fputs(reach->path_length ? "deadlock  after" : "deadlock  at the start", stdout);
    for (size_t i = 0; i < reach->path_length; i++)
        printf("%s %s", i ? "," : "", reach->path[i]);
    putchar('\n');
}

static void print_json_string(const char *text)
{
    putchar('"');
    for (; *text; text++)
        printf(*text == '"' || *text == '\\' || (unsigned char)*text < ' ' ? "\\u%04x" : "%c",
               *text);
    putchar('"');
}

static void print_reach_as_json(const rube_reach_summary *reach)
{
    printf(", \"reach\": {\"markings\": %" PRIu64 ", \"edges\": %" PRIu64 ", \"dead\": %" PRIu64
           ", \"bound\": %.0f, \"complete\": %s, \"deadlock\": %s",
           reach->markings, reach->edges, reach->dead, reach->bound,
           reach->complete ? "true" : "false", reach->dead ? "[" : "null");
    for (size_t i = 0; i < reach->path_length; i++) {
        fputs(i ? ", " : "", stdout);
        print_json_string(reach->path[i]);
    }
    fputs(reach->dead ? "]}" : "}", stdout);
}

/* `reach` may be NULL. */
static void print_findings(const struct call *call, const rube_reach *reach)
{
    bool is_json = call->style == RUBE_STYLE_JSON;
    print_counts(call);
    if (reach)
        (is_json ? print_reach_as_json : print_reach_as_text)(rube_reach_get(reach));
    if (is_json)
        puts("}");
}

static const char *format_at(size_t index)
{
    return index ? NULL : "svg";
}

/* It is written before the model is read, since it is most wanted when that fails. */
static bool write_overlays(struct call *call)
{
    size_t count = call->given[OPTION_OUTPUT].count;
    if (count && strcmp(call->operands[0], "-") == 0)
        return refuse(call, "an overlay needs the drawing as a file, not on standard input");
    if (!open_outputs(call, format_at))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!rube_drawing_write_overlay(call->operands[0], call->options, call->outputs[i].stream,
                                        call->diagnostics))
            return false;
    return commit_outputs(call);
}

static bool check(struct call *call)
{
    if (!write_overlays(call) || !read_model(call) ||
        !rube_check(call->model, call->options, call->diagnostics) ||
        !rube_check_scenes(call->model, call->options, call->diagnostics))
        return false;
    rube_reach *reach = NULL;
    if (call->given[OPTION_REACH].count || call->reach_limit) {
        reach = rube_reach_new(call->model, call->options, call->reach_limit, call->diagnostics);
        if (!reach)
            return false;
    }
    show_diagnostics(call);
    if (!writes_to_stdout(call))
        print_findings(call, reach);
    rube_reach_free(reach);
    return true;
}

const struct command check_command = {
    "check",
    "MODEL",
    1,
    WRITES_FILES | READS_A_MODEL | TAKES(OPTION_SET) | TAKES(OPTION_UNTIL) | TAKES(OPTION_WARMUP) |
        TAKES(OPTION_FORMAT) | TAKES(OPTION_START) | TAKES(OPTION_INTEGER_CLOCK) |
        TAKES(OPTION_ALLOW_FILES) | TAKES(OPTION_ALLOW_NATIVE) | TAKES(OPTION_REACH) |
        TAKES(OPTION_REACH_LIMIT),
    "find the faults in a model and its scenes, without running it",
    "Validates and compiles MODEL, binds it to each of its scenes, and counts its elements.\n"
    "Warnings do not change the exit status. For a drawing, -o FILE.svg shows what was\n"
    "understood of it, and marks what is in doubt.\n",
    check,
};

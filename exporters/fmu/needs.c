#include "exporters/fmu/needs.h"

#include "base/text.h"

static bool has_kind(const struct build_options *options, const char *name)
{
    for (const struct kind *const *kind = options->kinds; *kind; kind++)
        if (same((*kind)->name, name))
            return true;
    return false;
}

static bool is_new(struct names *reported, const char *name)
{
    size_t known = reported->list.count;
    return names_add(reported, name) == known;
}

static void check_block(const struct item *block, const struct build_options *options,
                        struct names *reported, rube_diagnostics *diag)
{
    const char *kind = item_text(block, "kind");
    if (!has_kind(options, kind) && is_new(reported, kind))
        diag_error(
            diag, block->origin,
            "an FMU cannot hold '%s', since a block of kind '%s' needs more than libc and libm",
            item_text(block, "id"), kind);
    vec_each (const struct attribute, attribute, &block->attributes)
        if (attribute->language && is_new(reported, attribute->language))
            diag_error(diag, attribute->source.origin,
                       "an FMU cannot hold code in %s; write it in MXL's own language",
                       attribute->language);
}

static void check_solver(const struct graph *graph, const struct build_options *options,
                         rube_diagnostics *diag)
{
    struct source solver = options->solver ? (struct source){.text = options->solver}
                                           : item_source(&graph->simulation, "solver");
    if (!solver.text)
        return;
    for (const rube_integrator *const *known = options->integrators; *known; known++)
        if (same((*known)->name, solver.text))
            return;
    diag_error(diag, solver.origin,
               "an FMU cannot hold the solver '%s', which is not built in; use 'auto', or "
               "'rosenbrock' for stiff equations",
               solver.text);
}

bool check_parts(struct arena *arena, const struct graph *graph,
                 const struct build_options *options, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct names reported = {.arena = arena};
    const char *refused = NULL; /* how the ids within the last such block begin */
    vec_each (const struct graph_block, block, &graph->blocks) {
        const char *id = item_text(&block->item, "id");
        if (refused && strncmp(id, refused, strlen(refused)) == 0)
            continue;
        check_block(&block->item, options, &reported, diag);
        if (!has_kind(options, item_text(&block->item, "kind")))
            refused = arena_format(arena, "%s.", id);
    }
    check_solver(graph, options, diag);
    return diag_errors(diag) == errors;
}

bool check_files(const struct build *build)
{
    if (!build->program->uses_files)
        return true;
    struct origin origin = build->program->origin;
    vec_each (const struct element, element, &build->outline.elements)
        if (element->keyword && same(element->keyword, "OPEN"))
            origin = element->origin;
    return diag_error(build->diag, origin,
                      "an FMU cannot OPEN files; pass the data through inputs and outputs");
}

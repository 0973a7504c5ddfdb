#include "exporters/dot/dot.h"

#include "api/objects.h"
#include "study/compile.h"

struct job {
    struct arena *arena;
    const struct model *model;
    const rube_options *options;
    FILE *out;
    rube_diagnostics *diag;
};

static void write_model(void *context)
{
    const struct job *job = context;
    struct variant variant = variant_copy(job->arena, &job->options->variant);
    variant.is_open = true;
    const struct build *build =
        compile_model(job->arena, arena_child(job->arena), job->model, &variant, job->diag);
    if (!build)
        return;
    if (job->model->mxl && !build->outline.elements.count)
        diag_warning(job->diag, origin_of_file(job->model->path),
                     "the graph is empty, since variables and equations are not drawn; "
                     "the graph of the model's DXL lists them");
    if (job->model->mxl)
        dot_write_outline(job->arena, &build->outline, job->out);
    else
        dot_write_graph(job->arena, build->graph, job->out);
    check_written(job->out, "the graph", job->diag);
}

bool rube_model_write_dot(const rube_model *model, const rube_options *options, FILE *out,
                          rube_diagnostics *diagnostics)
{
    struct job job = {arena_new(), &model->model, options_or_defaults(options), out, diagnostics};
    bool done = diag_protect(diagnostics, job.arena, write_model, &job);
    arena_free(job.arena);
    return done;
}

/* The automatic diagram as a file of its own, for the user to restyle. */
#include "api/objects.h"
#include "base/text.h"
#include "exporters/gltf/glb.h"
#include "exporters/layout/diagram.h"
#include "front/merge.h"
#include "study/compile.h"

struct job {
    struct arena *arena;
    const struct model *model;
    const rube_options *options;
    enum drawing_format format;
    bool is_glb;
    FILE *out;
    rube_diagnostics *diag;
};

/* As an animation in which nothing happens. */
static void write_as_glb(const struct job *job, xmlDoc *doc)
{
    struct plan plan = {.drawing = drawing_open(job->arena, doc, DRAWING_X3D, job->diag)};
    struct animation animation = {ANIMATION_X3D, .plan = &plan};
    const struct timeline *timeline =
        plan.drawing ? animation_make(&animation, &(struct history){0}, NULL, job->diag) : NULL;
    if (timeline)
        glb_write(timeline, gltf_new(job->arena), job->model->path, job->out, job->diag);
}

/* It has the elements that a run with this drawing as its scene will look for. */
static void write_diagram(void *context)
{
    const struct job *job = context;
    struct variant variant = variant_copy(job->arena, &job->options->variant);
    variant.is_open = true;
    struct build *build =
        compile_model(job->arena, arena_child(job->arena), job->model, &variant, job->diag);
    if (!build)
        return;
    struct staging staging;
    if (!stage_format(job->arena, job->model, job->format, &(string_vec){0}, &staging, job->diag))
        return;
    if (scene_only_arranges(staging.scene))
        build_plot_values(build);
    struct animation_request request = {
        .outline = &build->outline, .scene = staging.scene, .theme = job->options->theme};
    const struct arrangement *arrangement =
        arrangement_read(job->arena, request.outline, request.scene, job->diag);
    xmlDoc *doc = arrangement
                      ? draw_diagram(job->arena, &request, arrangement, job->format, job->diag)
                      : NULL;
    if (!doc)
        return;
    if (job->is_glb)
        write_as_glb(job, doc);
    else
        xml_write(job->arena, doc, job->out);
    check_written(job->out, "the diagram", job->diag);
}

bool rube_model_write_diagram(const rube_model *model, const rube_options *options,
                              const char *format, FILE *out, rube_diagnostics *diagnostics)
{
    if (!same(format, "svg") && !same(format, "x3d") && !same(format, "glb"))
        return diag_call_error(diagnostics, (struct origin){0},
                               "a diagram is written as 'svg', 'x3d' or 'glb', not as '%s'",
                               format);
    struct job job = {arena_new(),
                      &model->model,
                      options_or_defaults(options),
                      same(format, "svg") ? DRAWING_SVG : DRAWING_X3D,
                      same(format, "glb"),
                      out,
                      diagnostics};
    bool done = diag_protect(diagnostics, job.arena, write_diagram, &job);
    arena_free(job.arena);
    return done;
}

#include "exporters/animation.h"

#include "exporters/embed.h"
#include "exporters/layout/diagram.h"
#include "exporters/svg/svg.h"
#include "exporters/x3d/x3d.h"

struct animation *animation_plan(struct arena *arena, const struct animation_request *asked,
                                 rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    const struct arrangement *arrangement =
        arrangement_read(arena, asked->outline, asked->scene, diag);
    if (!arrangement)
        return NULL;
    struct animation_request *request = arena_copy(arena, asked, 1, sizeof *asked);
    request->outline = &arrangement->outline;
    enum drawing_format format = request->format == ANIMATION_X3D ? DRAWING_X3D : DRAWING_SVG;
    struct binding *bindings = arena_array(arena, request->outline->elements.count, struct binding);
    if (request->drawing && !request->leaves_links)
        embed_links(arena, request->drawing, request->drawing_path, diag);
    struct drawing *drawing =
        request->drawing ? drawing_open(arena, request->drawing, format, diag)
                         : open_diagram(arena, request, arrangement, format, bindings, diag);
    if (!drawing)
        return NULL;
    struct animation *animation = arena_make(arena, struct animation);
    animation->format = request->format;
    animation->drawing_path = request->drawing ? arena_strdup(arena, request->drawing_path) : NULL;
    animation->bindings = bindings;
    animation->plan = arena_make(arena, struct plan);
    *animation->plan = plan_animation(request, drawing, bindings, diag);
    return diag_errors(diag) == errors ? animation : NULL;
}

const struct timeline *animation_make(struct animation *animation, const struct history *history,
                                      const double *still_at, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct drawing *drawing = animation->plan->drawing;
    struct timeline *timeline = arena_make(drawing->arena, struct timeline);
    *timeline = timeline_make(animation->plan, history, still_at, diag);
    if (diag_errors(diag) != errors)
        return NULL;
    if (animation->format == ANIMATION_X3D)
        x3d_animate(timeline);
    else
        svg_animate(timeline);
    drawing_close(drawing);
    return timeline;
}

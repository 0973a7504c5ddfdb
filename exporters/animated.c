/* The formats that show a scene: from the model to a plan, and from the run to a history. */
#include "exporters/export.h"

#include "base/number.h"
#include "exporters/entities/cast.h"
#include "exporters/layout/diagram.h"
#include "front/merge.h"
#include "study/tracker.h"

/* A change takes about 20 bytes of a file. */
enum { USUAL_BUDGET = 1000 * 1000 };

static uint32_t follow(void *context, struct probe probe, struct probe_nature *nature)
{
    struct playback *playback = context;
    uint32_t index = playback_follow(playback, probe, false);
    *nature = curve_nature(playback->followed.items[index].nature);
    return index;
}

static struct animation *plan(const rube_export *output, struct playback *playback,
                              enum animation_format format, struct staging staging)
{
    if (scene_only_arranges(staging.scene))
        build_plot_values(playback->build);
    struct animation_request request = {.format = format,
                                        .outline = &playback->build->outline,
                                        .drawing = staging.drawing,
                                        .drawing_path = staging.path,
                                        .model_path = output->model->path,
                                        .scene = staging.scene,
                                        .theme = output->theme,
                                        .leaves_links = output->settles_links,
                                        .follow = follow,
                                        .context = playback};
    return animation_plan(playback->arena, &request, output->diag);
}

static struct window scene_window(const rube_export *output, const xmlNode *scene)
{
    struct window window = {xml_number(scene, "from", -INFINITY),
                            xml_number(scene, "to", INFINITY)};
    if (window.from > window.to)
        diag_error(output->diag, xml_origin(output->arena, scene),
                   "the scene would end at time %s, before it begins at %s; swap 'from' and 'to'",
                   number_exact(window.to).text, number_exact(window.from).text);
    return window;
}

/* The options come first. An end of the scene's window that would leave theirs empty gives way. */
static void settle_timing(rube_export *output, struct window of_scene)
{
    const struct showing *showing = &output->showing;
    struct plan *plan = output->animation->plan;
    if (isnan(showing->from) && of_scene.from < output->window.to)
        output->window.from = of_scene.from;
    if (isnan(showing->to) && !(of_scene.to <= showing->from))
        output->window.to = of_scene.to;
    if (!isnan(showing->seconds))
        plan->seconds = showing->seconds;
    if (showing->loop != LOOP_AS_SCENE)
        plan->loop = showing->loop == LOOP_ALWAYS;
}

bool prepare_animation(rube_export *output, enum animation_format format)
{
    struct staging staging;
    output->playback = playback_new(output->arena, output->model, &output->variant, output->diag);
    if (!output->playback || !stage_format(output->arena, output->model,
                                           format == ANIMATION_X3D ? DRAWING_X3D : DRAWING_SVG,
                                           &output->scenes, &staging, output->diag))
        return false;
    struct window window = scene_window(output, staging.scene);
    output->animation = plan(output, output->playback, format, staging);
    if (output->animation)
        settle_timing(output, window);
    return output->animation && window.from <= window.to;
}

/* A page may have plots and no animation. */
static const struct plan *plan_of(const rube_export *output)
{
    static const struct plan nothing;
    return output->animation ? output->animation->plan : &nothing;
}

/* How many tracks each curve drives, since each repeats the curve's changes in the file. */
static const uint32_t *count_uses(const rube_export *output)
{
    const struct plan *plan = plan_of(output);
    uint32_t *uses = arena_array(output->arena, output->playback->followed.count, uint32_t);
    vec_each (const struct cue, cue, &plan->cues)
        uses[cue->curve]++;
    vec_each (const struct glow, glow, &plan->glows)
        uses[glow->curve]++;
    return uses;
}

bool begin_animation(rube_export *output, const struct run_heading *heading, struct origin source,
                     rube_diagnostics *const *diag, struct observer *observer)
{
    uint64_t budget = output->showing.budget ? output->showing.budget : USUAL_BUDGET;
    output->historian = historian_new(output->playback, output->window, budget, count_uses(output));
    if (!begin_playback(output, heading, source, diag, observer))
        return false;
    const struct cast *cast = plan_of(output)->cast;
    if (cast)
        output->tracker = tracker_begin(output->playback, output->historian, cast_wishes(cast),
                                        heading, observer);
    return true;
}

const struct history *finish_history(rube_export *output)
{
    const struct history *curves =
        playback_finish(output->playback)
            ? historian_finish(output->historian, output->playback, output->diag)
            : NULL;
    if (!curves || !output->tracker)
        return curves;
    struct history *history = arena_copy(output->arena, curves, 1, sizeof *curves);
    history->journeys = tracker_journeys(output->tracker);
    return history;
}

/* Whether a scene that arranges has no settings, such as a theme, and no signs or arrows of its
 * own. To draw it would then cost much, and find no fault that reading it has not. */
static bool only_places(const xmlNode *scene, const struct arrangement *arrangement,
                        const struct outline *outline)
{
    for (const xmlAttr *attribute = scene->properties; attribute; attribute = attribute->next)
        if (!same((const char *)attribute->name, "origin"))
            return false;
    return arrangement->outline.elements.count == outline->elements.count;
}

void check_scene(struct arena *scratch, const rube_export *output, const xmlNode *scene)
{
    struct playback *playback =
        playback_new(scratch, output->model, &output->variant, output->diag);
    struct staging staging;
    if (!playback || !stage_scene(scratch, output->model, scene, &staging, output->diag))
        return;
    scene_window(output, scene);
    /* A model is not at fault for being too large to draw, unless its scene asks for more. */
    if (scene_only_arranges(scene)) {
        struct diag_mark mark = diag_mark(output->diag);
        const struct arrangement *arrangement =
            arrangement_read(scratch, &playback->build->outline, scene, output->diag);
        if (!arrangement || !fits_diagram(arrangement) ||
            only_places(scene, arrangement, &playback->build->outline))
            return;
        diag_rewind(output->diag, mark);
    }
    bool is_x3d = staging.drawing && drawing_format_of(staging.drawing) == DRAWING_X3D;
    plan(output, playback, is_x3d ? ANIMATION_X3D : ANIMATION_SVG, staging);
}

/* ---- SVG and X3D ---------------------------------------------------------------------------- */

static void prepare_svg(rube_export *output)
{
    prepare_animation(output, ANIMATION_SVG);
}

static void prepare_x3d(rube_export *output)
{
    prepare_animation(output, ANIMATION_X3D);
}

static void write_document(rube_export *output, const struct results *results)
{
    (void)results;
    const struct history *history = finish_history(output);
    const struct timeline *timeline =
        history ? animation_make(output->animation, history, NULL, output->diag) : NULL;
    if (timeline)
        xml_write(output->arena, timeline->drawing->doc, output->out);
}

const struct format svg_format = {"svg", prepare_svg, begin_animation, write_document,
                                  RUBE_HEEDS_2D_SCENE | HEEDS_TIMING};
const struct format x3d_format = {"x3d", prepare_x3d, begin_animation, write_document,
                                  RUBE_HEEDS_3D_SCENE | HEEDS_TIMING};

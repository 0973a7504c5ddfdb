#include "exporters/html/stage.h"

#include "base/number.h"
#include "exporters/html/disarm.h"
#include "exporters/html/x_ite.h"
#include "exporters/layout/diagram.h"
#include "exporters/tracks/timeline.h"
#include "front/merge.h"

enum { SHARE_DIGITS = 7 };

/* ---- Before the run ------------------------------------------------------------------------- */

static const xmlNode *first_scene(const rube_export *output)
{
    xml_each_child (scene, output->model->mxl)
        if (xml_is(scene, "scene"))
            return scene;
    return NULL;
}

/* The file that is to be shown, or NULL if the model is itself a drawing or names none. */
static const char *first_drawing(const rube_export *output)
{
    if (output->scenes.count)
        return output->scenes.items[0];
    const xmlNode *scene = first_scene(output);
    return scene && drawing_format_of(output->model->doc) == DRAWING_OTHER ? xml_get(scene, "href")
                                                                           : NULL;
}

static bool is_spatial(const rube_export *output)
{
    const char *path = first_drawing(output);
    if (path)
        return drawing_format_by_name(path) == DRAWING_X3D;
    return output->model->doc && drawing_format_of(output->model->doc) == DRAWING_X3D;
}

static bool is_too_large_to_draw(const rube_export *output)
{
    const xmlDoc *doc = output->model->doc;
    bool is_drawn = first_drawing(output) || (doc && drawing_format_of(doc) != DRAWING_OTHER);
    if (is_drawn || !output->playback)
        return false;
    struct diag_mark mark = diag_mark(output->diag);
    const struct arrangement *arrangement = arrangement_read(
        output->arena, &output->playback->build->outline, first_scene(output), output->diag);
    diag_rewind(output->diag, mark); /* what it says has been said */
    return arrangement && !fits_diagram(arrangement);
}

bool stage_prepare(rube_export *output, const char **note)
{
    struct origin model = origin_of_file(output->model->path);
    if (is_spatial(output) && !x_ite_is_built_in())
        return diag_call_error(
            output->diag, model,
            "a page with a 3D scene needs X_ITE, and this rube was built without "
            "it; run 'make setup all' in its sources, or pass an SVG drawing with "
            "--scene");
    output->settles_links = true;
    struct diag_mark mark = diag_mark(output->diag);
    if (prepare_animation(output, is_spatial(output) ? ANIMATION_X3D : ANIMATION_SVG))
        return true;
    if (!is_too_large_to_draw(output))
        return false;
    diag_rewind(output->diag, mark);
    diag_warning(
        output->diag, model,
        "the model is too large for an automatic diagram, so the page has no animation; "
        "draw the part that matters, and name the drawing in <scene href> or with --scene");
    *note = "This model is too large for an automatic diagram. To see it animated, draw the part "
            "that matters, and name the drawing in <scene href> or with --scene.";
    return true;
}

/* ---- After it ------------------------------------------------------------------------------- */

/* What the page's script finds a shape by. An SVG's own ids need not be unique. */
static const char *handle_attribute(const struct drawing *drawing)
{
    return drawing->format == DRAWING_X3D ? "DEF" : "data-rube";
}

static const char *shape_handle(struct drawing *drawing, xmlNode *node)
{
    const char *attribute = handle_attribute(drawing);
    drawing_touch(drawing, node);
    if (!xml_get(node, attribute))
        xml_set(drawing->arena, node, attribute, drawing_fresh_id(drawing));
    return xml_get(node, attribute);
}

/* A variable is bound to nothing, but a shape of its name is where people will look for it. */
static index_vec shapes_of(const rube_export *output, const struct shown_values *values,
                           size_t index)
{
    if (index < output->playback->build->outline.elements.count)
        return output->animation->bindings[index].shapes;
    index_vec shapes = {0};
    uint32_t shape =
        drawing_find(output->animation->plan->drawing, values->elements.items[index].name);
    if (shape != NO_INDEX)
        vec_push(output->arena, &shapes, shape);
    return shapes;
}

static void add_handles(const rube_export *output, const struct shown_values *values,
                        struct data handles)
{
    struct drawing *drawing = output->animation->plan->drawing;
    for (size_t i = 0; i < values->elements.count; i++) {
        struct data own = data_array(handles, NULL);
        index_vec shapes = shapes_of(output, values, i);
        vec_each (const uint32_t, shape, &shapes)
            data_text(own, NULL, shape_handle(drawing, drawing_shape(drawing, *shape)->node));
    }
}

static void add_grid(struct data actor, const struct affine *grid)
{
    const double matrix[] = {grid->x.x, grid->x.y,      grid->y.x,
                             grid->y.y, grid->origin.x, grid->origin.y};
    struct text list = {.arena = actor.arena};
    for (size_t i = 0; i < COUNT_OF(matrix); i++)
        text_add_format(&list, "%s%s", i ? " " : "", number_rounded(matrix[i], SHARE_DIGITS).text);
    data_text(actor, "grid", text_string(&list));
}

static void add_actor(struct data actor, struct drawing *drawing, const struct casting *casting)
{
    xmlNode *node = drawing_shape(drawing, casting->group)->node;
    struct text roles = {.arena = actor.arena};
    if (!xml_get(node, handle_attribute(drawing)))
        xml_set(actor.arena, node, handle_attribute(drawing), drawing_fresh_id(drawing));
    vec_each (const struct role, role, &casting->roles)
        text_add_format(&roles, "%s%u %s", roles.length ? " " : "", (unsigned)role->token,
                        number_rounded(fmax(role->from, 0), SHARE_DIGITS).text);
    data_text(actor, "handle", xml_get(node, handle_attribute(drawing)));
    data_text(actor, "roles", text_string(&roles));
    if (casting->grid)
        add_grid(actor, casting->grid);
}

/* The buttons that an X3D animation brings for other players. */
static void remove_buttons(xmlNode *root)
{
    for (xmlNode *node = root; node; node = xml_next(node, root)) {
        if (xml_get(node, "DEF") && same(xml_get(node, "DEF"), "rube_controls")) {
            xml_remove(node);
            return;
        }
    }
}

/* The names of the TimeSensors that the drawing has so far. */
static struct names time_sensors(struct arena *arena, const xmlNode *root)
{
    struct names names = {.arena = arena};
    for (const xmlNode *node = root; node; node = xml_next(node, root))
        if (xml_is(node, "TimeSensor") && xml_get(node, "DEF"))
            names_add(&names, xml_get(node, "DEF"));
    return names;
}

/* The page keeps the time, in place of the sensors that the animation has added. */
static void add_clocks(const xmlNode *root, const struct names *drawn, struct data clocks)
{
    for (xmlNode *node = (xmlNode *)root; node; node = xml_next(node, root)) {
        const char *name = xml_get(node, "DEF");
        if (xml_is(node, "TimeSensor") && name && names_find(drawn, name) == NO_INDEX) {
            data_text(clocks, NULL, name);
            xml_set(clocks.arena, node, "enabled", "false");
        }
    }
}

static void free_buffer(void *buffer)
{
    xmlBufferFree(buffer);
}

static void add_markup(struct data stage, xmlNode *root)
{
    xmlBuffer *buffer = arena_defer(stage.arena, free_buffer, xmlBufferCreate());
    if (xmlNodeDump(buffer, root->doc, root, 0, 0) < 0)
        arena_exhausted(stage.arena);
    data_text(stage, "markup", (const char *)xmlBufferContent(buffer));
}

bool stage_add(rube_export *output, const struct history *history,
               const struct shown_values *values, struct page *page)
{
    struct animation *animation = output->animation;
    xmlNode *root = xmlDocGetRootElement(animation->plan->drawing->doc);
    struct data stage = data_object(page->data, "stage");
    struct names drawn = time_sensors(page->arena, root);
    add_handles(output, values, data_array(stage, "handles"));
    /* The page does the looping, so that the very end can be looked at. */
    data_flag(stage, "loop", animation->plan->loop);
    animation->plan->loop = false;
    const struct timeline *timeline = animation_make(animation, history, NULL, output->diag);
    if (!timeline)
        return false;
    data_number(stage, "seconds", timeline->seconds);
    data_flag(stage, "spatial", animation->format == ANIMATION_X3D);
    struct data actors = data_array(stage, "actors");
    vec_each (const struct casting, casting, &timeline->castings)
        add_actor(data_object(actors, NULL), timeline->drawing, casting);
    remove_buttons(root);
    add_clocks(root, &drawn, data_array(stage, "clocks"));
    disarm_drawing(page->arena, root->doc, animation->drawing_path, output->diag);
    add_markup(stage, root);
    if (animation->format == ANIMATION_X3D)
        x_ite_add(page, root->doc);
    return true;
}

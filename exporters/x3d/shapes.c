/* Animating the artist's nodes. Motions go on new Transforms around a node, so that its own fields
 * stay as they were. */
#include "exporters/x3d/controls.h"
#include "exporters/x3d/x3d.h"
#include "scene/x3d_fields.h"

/* How much of a highlight's colour shines by itself. */
#define GLOW 0.6
#define FIELD_OF_VIEW 0.5
/* The least ratio of width to height of a window in which a viewpoint of ours shows everything. */
#define WINDOW_SHAPE (4.0 / 3)

static void animate_motion(struct router *router, xmlNode *node, const struct track *track)
{
    const struct target *target = &track->target;
    const struct vector ones = {1, 1, 1};
    struct outlet outlet = {"scale", {.kind = TO_VECTOR, .direction = ones}};
    if (target->property <= PROPERTY_Z) {
        outlet.field = "translation";
        outlet.conversion.direction = vector_of_axis((int)(target->property - PROPERTY_X));
    } else if (target->property == PROPERTY_ROTATE) {
        outlet = (struct outlet){"rotation", {.kind = TO_TURN, .direction = target->axis}};
    } else if (target->property != PROPERTY_SCALE) {
        outlet.conversion.direction = vector_of_axis((int)(target->property - PROPERTY_SCALE_X));
        outlet.conversion.base = vector_sub(ones, outlet.conversion.direction);
    }
    xmlNode *transform = xml_wrap(router->arena, node, "Transform");
    if (target->property >= PROPERTY_ROTATE)
        x3d_set_vector(router->arena, transform, "center", target->pivot);
    route_track(router, track, transform, &outlet, 1);
}

static xmlNode *child_or_new(struct arena *arena, xmlNode *parent, const char *name)
{
    xmlNode *child = x3d_child(parent, name);
    if (child)
        return child;
    return parent->children ? xml_add_before(arena, parent->children, name)
                            : xml_add(arena, parent, name);
}

/* Touching it parts it from the shapes that share it. */
static xmlNode *own_material(struct router *router, xmlNode *shape)
{
    xmlNode *appearance = child_or_new(router->arena, shape, "Appearance");
    xmlNode *material = child_or_new(router->arena, appearance, "Material");
    drawing_touch(router->timeline->drawing, material);
    xml_unset(appearance, "USE");
    xml_unset(material, "USE");
    return material;
}

static void add_reference(struct router *router, xmlNode *parent, xmlNode *original)
{
    if (!original)
        return;
    const char *name = xml_get(original, "USE");
    xml_set(router->arena, xml_add(router->arena, parent, (const char *)original->name), "USE",
            name ? name : route_name(router, original));
}

/* A Switch for variants of a Shape, which stays, unseen, to define the nodes that they share. */
static xmlNode *add_variants(struct arena *arena, xmlNode *shape)
{
    xmlNode *group = xml_wrap(arena, shape, "Group");
    xml_wrap(arena, shape, "Switch");
    return xml_add(arena, group, "Switch");
}

/* No node interpolates strings. */
static void animate_text(struct router *router, const struct shape *shape,
                         const struct track *track)
{
    struct arena *arena = router->arena;
    xmlNode *material = own_material(router, shape->node), *text = x3d_geometry(shape->node);
    xmlNode *shared = drawing_node(router->timeline->drawing, xml_get(text, "USE"));
    xmlNode *font = x3d_child(shared ? shared : text, "FontStyle");
    xmlNode *choice = add_variants(arena, shape->node);
    number_vec texts = route_choice(router, track, choice);
    vec_each (const double, index, &texts) {
        xmlNode *variant = xml_add(arena, choice, "Shape");
        add_reference(router, xml_add(arena, variant, "Appearance"), material);
        xmlNode *geometry = xml_add(arena, variant, "Text");
        x3d_set_string(arena, geometry, "string", router->timeline->texts.items[(size_t)*index]);
        add_reference(router, geometry, font);
    }
}

/* view3dscene does not notice when the material of a line changes, so each colour is a variant. */
static void animate_stroke(struct router *router, const struct shape *shape,
                           const struct track *track)
{
    struct arena *arena = router->arena;
    xmlNode *original = own_material(router, shape->node);
    xmlNode *fader = router->faders[track->target.shape];
    xmlNode *choice = add_variants(arena, shape->node);
    number_vec colours = route_choice(router, track, choice);
    vec_each (const double, colour, &colours) {
        xmlNode *variant = xml_add(arena, choice, "Shape");
        xmlNode *appearance = xml_add(arena, variant, "Appearance");
        xmlNode *material = xml_add(arena, appearance, "Material");
        x3d_set_vector(arena, material, "emissiveColor",
                       x3d_rgb(*colour == AS_DRAWN ? shape->stroke.colour : (rgba)*colour));
        x3d_set_number(arena, material, "transparency", x3d_number(original, "transparency", 0));
        if (fader)
            route_value(router, fader, material, "transparency");
        add_reference(router, appearance, x3d_child(original->parent, "LineProperties"));
        add_reference(router, variant, x3d_geometry(shape->node));
    }
}

/* A surface keeps the share of its colour that it gave off by itself. */
static void animate_fill(struct router *router, const struct shape *shape,
                         const struct track *track)
{
    xmlNode *material = own_material(router, shape->node);
    struct vector diffuse = x3d_vector(material, "diffuseColor", (struct vector){0.8, 0.8, 0.8});
    struct vector emissive = x3d_vector(material, "emissiveColor", (struct vector){0});
    double light = vector_length(diffuse) + vector_length(emissive);
    double shine = light > 0 ? vector_length(emissive) / light : 0;
    if (track->highlight)
        shine = fmax(shine, GLOW);
    const struct outlet outlets[] = {
        {"diffuseColor", {.kind = TO_COLOUR, .base = diffuse, .strength = 1 - shine}},
        {"emissiveColor", {.kind = TO_COLOUR, .base = emissive, .strength = shine}}};
    route_track(router, track, material, outlets, shine > 0 ? 2 : 1);
}

static void animate_shape(struct router *router, const struct track *track)
{
    static const struct outlet visibility = {"whichChoice", {.kind = TO_CHOICE, .offset = -1}};
    static const struct outlet opacity = {"transparency", {.kind = TO_TRANSPARENCY}};
    const struct shape *shape = drawing_shape(router->timeline->drawing, track->target.shape);
    enum property property = track->target.property;
    drawing_touch(router->timeline->drawing, shape->node->parent);
    if (property < PROPERTY_TEXT)
        animate_motion(router, shape->node, track);
    else if (property == PROPERTY_TEXT)
        animate_text(router, shape, track);
    else if (property == PROPERTY_VISIBLE)
        route_track(router, track, xml_wrap(router->arena, shape->node, "Switch"), &visibility, 1);
    else if (property == PROPERTY_OPACITY)
        router->faders[track->target.shape] =
            route_track(router, track, own_material(router, shape->node), &opacity, 1);
    else if (property == PROPERTY_FILL)
        animate_fill(router, shape, track);
    else
        animate_stroke(router, shape, track);
}

static xmlNode *first_of(xmlNode *scene, const char *name)
{
    xmlNode *node = scene;
    while (node && !xml_is(node, name))
        node = xml_next(node, scene);
    return node;
}

/* A directional light shines only on its own group, so Blender's sun lights nothing. */
static void ensure_light(struct arena *arena, xmlNode *scene)
{
    xmlNode *navigation = first_of(scene, "NavigationInfo");
    if (x3d_flag(navigation, "headlight", true))
        return;
    for (xmlNode *node = scene; node; node = xml_next(node, scene)) {
        bool placed = xml_is(node, "PointLight") || xml_is(node, "SpotLight");
        if ((placed || xml_is(node, "DirectionalLight")) && x3d_flag(node, "on", true) &&
            (node->parent == scene || x3d_flag(node, "global", placed)))
            return;
    }
    xml_set(arena, navigation, "headlight", "true");
}

/* The square across a camera's view at a distance, as a map from the one between -1 and 1. */
static struct affine window_at(struct affine camera, double distance, double half)
{
    return affine_compose(camera, affine_compose(affine_move((struct vector){0, 0, -distance}),
                                                 affine_scale((struct vector){half, half, half})));
}

/* It looks the way that the artist's first viewpoint does, and goes before it. It leaves room for
 * the buttons. Returns its window. */
static struct affine add_overview(struct arena *arena, const struct timeline *timeline,
                                  xmlNode *scene)
{
    struct vector size = bounds_size(timeline->canvas), centre = bounds_centre(timeline->canvas);
    double half = fmax(0.505 * size.y / (1 - 2 * CONTROLS_HEIGHT), 0.53 * size.x / WINDOW_SHAPE);
    double distance = half / tan(FIELD_OF_VIEW / 2);
    struct affine camera = timeline->drawing->camera;
    camera.origin = affine_point(
        &timeline->view, (struct vector){centre.x, centre.y, timeline->canvas.high.z + distance});
    xmlNode *viewpoint = scene->children ? xml_add_before(arena, scene->children, "Viewpoint")
                                         : xml_add(arena, scene, "Viewpoint");
    xml_set(arena, viewpoint, "description", "Overview");
    x3d_set_vector(arena, viewpoint, "position", camera.origin);
    x3d_set_turn(arena, viewpoint, "orientation", affine_as_turn(camera));
    x3d_set_vector(arena, viewpoint, "centerOfRotation", affine_point(&timeline->view, centre));
    x3d_set_number(arena, viewpoint, "fieldOfView", FIELD_OF_VIEW);
    return window_at(camera, distance, half);
}

/* The window of the artist's viewpoint, just before the scene, or near the eye if that is in it. */
static struct affine window_of(const struct timeline *timeline, const xmlNode *viewpoint)
{
    struct affine camera = timeline->drawing->camera;
    double depth = vector_dot(camera.origin, camera.z);
    double distance =
        fmax(depth - timeline->canvas.high.z, 0.1 * fmax(depth - timeline->canvas.low.z, 0.1));
    if (xml_is(viewpoint, "Viewpoint"))
        return window_at(camera, distance,
                         distance * tan(x3d_number(viewpoint, "fieldOfView", HALF_TURN / 4) / 2));
    const char *text = xml_get(viewpoint, "fieldOfView");
    double sides[4] = {-1, -1, 1, 1};
    scan_numbers(&text, sides, COUNT_OF(sides));
    struct vector middle = {(sides[0] + sides[2]) / 2, (sides[1] + sides[3]) / 2, 0};
    return window_at(affine_compose(camera, affine_move(middle)), distance,
                     (sides[3] - sides[1]) / 2);
}

static struct affine ensure_view(struct arena *arena, const struct timeline *timeline,
                                 xmlNode *scene)
{
    xmlNode *viewpoint = xmlFirstElementChild(scene);
    while (viewpoint && !xml_is(viewpoint, "Viewpoint") && !xml_is(viewpoint, "OrthoViewpoint"))
        viewpoint = xml_next(viewpoint, scene);
    return viewpoint && !timeline->grown ? window_of(timeline, viewpoint)
                                         : add_overview(arena, timeline, scene);
}

/* The smaller profiles lack Switch, Text or sequencers. */
static void ensure_profile(struct arena *arena, xmlNode *root)
{
    const char *profile = xml_get(root, "profile");
    if (!profile || !same(profile, "Full"))
        xml_set(arena, root, "profile", "Immersive");
}

void x3d_animate(const struct timeline *timeline)
{
    struct arena *arena = timeline->drawing->arena;
    xmlNode *scene = drawing_shape(timeline->drawing, 0)->node;
    struct router router = {.arena = arena,
                            .timeline = timeline,
                            .scene = scene,
                            .faders =
                                arena_array(arena, timeline->drawing->shapes.count, xmlNode *),
                            .keys.arena = arena,
                            .values.arena = arena};
    /* A text's variants must lie within whatever else is wrapped around it. */
    for (int pass = 0; pass < 2; pass++)
        vec_each (const struct track, track, &timeline->tracks)
            if ((track->target.property == PROPERTY_TEXT) == pass)
                animate_shape(&router, track);
    x3d_add_sketches(&router);
    ensure_light(arena, scene);
    ensure_profile(arena, scene->parent);
    x3d_add_sounds(&router);
    x3d_add_controls(&router, ensure_view(arena, timeline, scene));
}

#include "exporters/layout/theme.h"

#include "base/resources.h"
#include "base/text.h"
#include "front/merge.h"
#include "front/xml_parse.h"
#include "scene/x3d_fields.h"

#define FOLDER "library/themes/"
/* In pixels. */
#define TEXT_MARGIN 9.0
#define SMALLEST_SYMBOL 1.0
#define LARGEST_SYMBOL 5000.0

enum { RING_STEPS = 32 };

/* ---- Measuring ------------------------------------------------------------------------------ */

struct bounds symbol_bounds(const struct symbol_design *symbol, uint32_t shape)
{
    return shape_bounds_in(symbol->drawing, shape, affine_inverse(symbol->from_world));
}

enum part_role symbol_role(const struct symbol_design *symbol, uint32_t shape)
{
    const struct shape *part = drawing_shape(symbol->drawing, shape);
    return part_named(part->label, part->id).role;
}

static uint32_t find_part(const struct symbol_design *symbol, enum part_role role)
{
    for (uint32_t i = symbol->shape + 1; i < drawing_shape(symbol->drawing, symbol->shape)->end;
         i++)
        if (symbol_role(symbol, i) == role)
            return i;
    return NO_INDEX;
}

/* How much of a body's width lies within its outline at a height. */
static double share_at(const struct symbol_design *symbol, double y)
{
    const vector_vec *corners = &symbol->outline;
    double left = INFINITY, right = -INFINITY;
    for (size_t i = 0; i < corners->count; i++) {
        struct vector a = corners->items[i], b = corners->items[(i + 1) % corners->count];
        if ((a.y > y) == (b.y > y))
            continue;
        double x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
        left = fmin(left, x);
        right = fmax(right, x);
    }
    return right > left ? fmax((right - left) / bounds_size(symbol->body).x, 0.5) : 1;
}

static struct slot measure_slot(const struct symbol_design *symbol, enum part_role role)
{
    uint32_t part = find_part(symbol, role);
    uint32_t index = part == NO_INDEX ? part : drawing_shape(symbol->drawing, part)->caption;
    if (index == NO_INDEX)
        return (struct slot){.shape = NO_INDEX};
    const struct shape *text = drawing_shape(symbol->drawing, index);
    struct affine map = affine_compose(symbol->from_world, text->to_world);
    struct bounds box = symbol_bounds(symbol, index);
    struct slot slot = {.shape = part,
                        .at = affine_point(&map, text->lettering.at),
                        .size = fmin(text->lettering.size * vector_length(map.x), LARGEST_SYMBOL)};
    slot.anchor = bounds_size(box).x > 0 ? (slot.at.x - box.low.x) / bounds_size(box).x : 0.5;
    struct vector middle = bounds_centre(box);
    middle.z = symbol->body.low.z;
    slot.within = bounds_hold(symbol->body, middle);
    slot.margins = 2 * TEXT_MARGIN;
    slot.share = fmin(share_at(symbol, slot.at.y), share_at(symbol, slot.at.y - 0.7 * slot.size));
    return slot;
}

static struct vector on_ring(int step)
{
    double angle = 2 * HALF_TURN * step / RING_STEPS;
    return (struct vector){cos(angle), sin(angle), 0};
}

/* The corners of a mesh that reach furthest in each direction of the page. */
static void trace_hull(struct arena *arena, struct symbol_design *symbol, const struct shape *face,
                       const char *points)
{
    struct affine map = affine_compose(symbol->from_world, face->to_world);
    struct vector corners[RING_STEPS] = {0};
    for (double v[3]; scan_numbers(&points, v, 3) == 3;) {
        struct vector point = affine_point(&map, (struct vector){v[0], v[1], v[2]});
        for (int i = 0; i < RING_STEPS; i++)
            if (vector_dot(vector_sub(point, corners[i]), on_ring(i)) > 0)
                corners[i] = point;
    }
    for (int i = 0; i < RING_STEPS; i++)
        vec_push(arena, &symbol->outline, corners[i]);
}

/* A body that gets no outline is taken for a box. */
static void trace_outline(struct arena *arena, struct symbol_design *symbol, uint32_t index)
{
    const struct drawing *drawing = symbol->drawing;
    const struct shape *face = drawing_shape(drawing, drawing_shape(drawing, index)->face);
    const xmlNode *mesh = x3d_child(x3d_geometry(face->node), "Coordinate");
    struct vector half = symbol->body.high;
    if (drawing->format == DRAWING_SVG && face->kind == SHAPE_BODY) {
        for (size_t i = face->first_point; i < face->end_point; i++)
            vec_push(arena, &symbol->outline,
                     affine_point(&symbol->from_world, drawing->points.items[i]));
    } else if (x3d_child(face->node, "Sphere") || x3d_child(face->node, "Cylinder")) {
        for (int i = 0; i < RING_STEPS; i++)
            vec_push(arena, &symbol->outline,
                     (struct vector){half.x * on_ring(i).x, half.y * on_ring(i).y, 0});
    } else if (mesh && xml_get(mesh, "point")) {
        trace_hull(arena, symbol, face, xml_get(mesh, "point"));
    }
}

static bool is_slot(const struct symbol_design *symbol, uint32_t shape)
{
    enum part_role role = symbol_role(symbol, shape);
    return role >= PART_NAME && role <= PART_NOTE;
}

/* Words keep clear of the parts that stand beside them in the body. */
static void keep_clear(const struct symbol_design *symbol, struct slot *slot, struct bounds part)
{
    double inner = fmax(part.low.x, -part.high.x); /* from the middle */
    if (slot->within && inner > symbol->body.high.x / 4 && part.low.y < slot->at.y &&
        part.high.y > slot->at.y - slot->size / 2)
        slot->margins = fmax(slot->margins, 2 * (symbol->body.high.x - inner) + TEXT_MARGIN);
}

static struct symbol_design *measure(struct arena *arena, const struct drawing *drawing,
                                     uint32_t index)
{
    struct symbol_design *symbol = arena_make(arena, struct symbol_design);
    const struct shape *whole = drawing_shape(drawing, index);
    bool solid = drawing->format == DRAWING_X3D;
    double scale = 1 / (solid ? METRES_PER_PIXEL : drawing->pixel);
    *symbol = (struct symbol_design){
        .drawing = drawing,
        .shape = index,
        .from_world = affine_scale((struct vector){scale, solid ? -scale : scale, scale})};
    uint32_t body = find_part(symbol, PART_BODY);
    body = body == NO_INDEX ? whole->face : body;
    struct vector middle = bounds_centre(symbol_bounds(symbol, body));
    symbol->from_world.origin = (struct vector){-middle.x, -middle.y, 0};
    symbol->extent = symbol->body = symbol_bounds(symbol, body);
    for (uint32_t i = index + 1; i < whole->end; i = drawing_shape(drawing, i)->end)
        if (!is_slot(symbol, i))
            symbol->extent = bounds_join(symbol->extent, symbol_bounds(symbol, i));
    trace_outline(arena, symbol, body);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        symbol->slots[slot] = measure_slot(symbol, (enum part_role)(PART_NAME + slot));
        for (uint32_t i = index + 1; i < whole->end; i = drawing_shape(drawing, i)->end)
            if (!is_slot(symbol, i))
                keep_clear(symbol, &symbol->slots[slot], symbol_bounds(symbol, i));
    }
    symbol->head = find_part(symbol, PART_HEAD);
    return symbol;
}

/* ---- Finding symbols ------------------------------------------------------------------------ */

static uint32_t find_exactly(const struct drawing *drawing, const char *name)
{
    const index_vec *shapes = drawing_named(drawing, BY_LABEL, name);
    shapes = shapes ? shapes : drawing_named(drawing, BY_ID, name);
    return shapes ? shapes->items[0] : NO_INDEX;
}

static uint32_t find_nearest(const struct drawing *drawing, const char *name)
{
    char *words = arena_format(drawing->arena, "%s", name);
    for (;;) {
        uint32_t shape = find_exactly(drawing, words);
        char *hyphen = strrchr(words, '-');
        if (shape != NO_INDEX || !hyphen)
            return shape;
        *hyphen = '\0';
    }
}

const struct symbol_design *theme_symbol(struct theme *theme, const char *name)
{
    uint32_t number = names_add(&theme->asked, name);
    if (number == theme->answers.count) {
        const struct drawing *drawing =
            find_nearest(theme->own, name) == NO_INDEX ? theme->plain : theme->own;
        vec_push(theme->arena, &theme->answers,
                 measure(theme->arena, drawing, find_nearest(drawing, name)));
    }
    return theme->answers.items[number];
}

/* ---- Reading -------------------------------------------------------------------------------- */

static bool names_symbol(const char *name)
{
    static const char *const first_words[] = {"page", "frame",   "place", "box", "arrow",
                                              "plot", "readout", "dot",   "sign"};
    for (size_t i = 0; name && !strstr(name, "--") && i < COUNT_OF(first_words); i++)
        if (strcspn(name, "-") == strlen(first_words[i]) &&
            strncmp(name, first_words[i], strlen(first_words[i])) == 0)
            return true;
    return false;
}

static void check_symbol(const struct drawing *drawing, uint32_t index, const char *name,
                         rube_diagnostics *diag)
{
    const struct shape *shape = drawing_shape(drawing, index);
    struct origin origin = xml_origin(drawing->arena, shape->node);
    if (shape->kind != SHAPE_GROUP) {
        diag_error(diag, origin, "the symbol '%s' is not a group; group it, and name the group",
                   name);
        return;
    }
    const struct symbol_design *symbol = measure(drawing->arena, drawing, index);
    struct vector size = bounds_size(symbol->body);
    if (size.x < SMALLEST_SYMBOL || (size.y < SMALLEST_SYMBOL && strncmp(name, "arrow", 5) != 0))
        diag_error(diag, origin, "the symbol '%s' has no body; draw a shape in it", name);
    else if (!(bounds_diagonal(symbol->extent) <= LARGEST_SYMBOL))
        diag_error(diag, origin, "the symbol '%s' is more than %d pixels across; make it smaller",
                   name, (int)LARGEST_SYMBOL);
}

static bool check_symbols(const struct drawing *drawing, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag), count = 0;
    for (uint32_t i = 1; i < drawing->shapes.count; i++) {
        const struct shape *shape = drawing_shape(drawing, i);
        const char *name = names_symbol(shape->label) ? shape->label : shape->id;
        if (names_symbol(name)) {
            check_symbol(drawing, i, name, diag);
            count++;
        }
    }
    if (!count)
        diag_error(diag, xml_origin(drawing->arena, xmlDocGetRootElement(drawing->doc)),
                   "this theme has no symbol; name a group 'box', 'place' or 'arrow', as in the "
                   "theme 'plain'");
    return diag_errors(diag) == errors;
}

/* Clones become copies, since their originals do not come along into a diagram. */
static const struct drawing *open_unlinked(struct arena *arena, xmlDoc *doc,
                                           enum drawing_format format, rube_diagnostics *diag)
{
    struct drawing *drawing = doc ? drawing_open(arena, doc, format, diag) : NULL;
    if (!drawing || !drawing->clones.count)
        return drawing;
    vec_each (const struct clone, clone, &drawing->clones)
        drawing_touch(drawing, clone->node);
    drawing_close(drawing);
    return drawing_open(arena, doc, format, diag);
}

/* NULL if there is none of that name. */
static const struct drawing *open_built_in(struct arena *arena, const char *name,
                                           enum drawing_format format, rube_diagnostics *diag)
{
    const char *path =
        arena_format(arena, FOLDER "%s.%s", name, format == DRAWING_X3D ? "x3d" : "svg");
    struct bytes bytes = resource_find(path);
    xmlDoc *doc = bytes.data ? xml_parse(arena, path, bytes.data, bytes.size, diag) : NULL;
    return open_unlinked(arena, doc, format, diag);
}

static const struct drawing *open_file(const struct theme *theme, const char *path,
                                       struct origin wanted_by, rube_diagnostics *diag)
{
    struct bytes bytes;
    if (!file_read(theme->arena, path, wanted_by, &bytes, diag))
        return NULL;
    xmlDoc *doc = xml_parse(theme->arena, path, bytes.data, bytes.size, diag);
    enum drawing_format format = theme->plain->format;
    if (doc && drawing_format_of(doc) != format && drawing_format_of(doc) != DRAWING_OTHER) {
        diag_warning(diag, origin_of_file(path), "this theme is not %s, so that output is plain",
                     format == DRAWING_X3D ? "X3D" : "SVG");
        return theme->plain;
    }
    const struct drawing *drawing = open_unlinked(theme->arena, doc, format, diag);
    return drawing && check_symbols(drawing, diag) ? drawing : NULL;
}

struct theme *theme_open(struct arena *arena, const char *name, const char *base,
                         enum drawing_format format, struct origin wanted_by,
                         rube_diagnostics *diag)
{
    struct theme *theme = arena_make(arena, struct theme);
    theme->arena = theme->asked.arena = arena;
    theme->plain = open_built_in(arena, "plain", format, diag);
    if (!theme->plain)
        return NULL;
    if (strpbrk(name, "./"))
        theme->own =
            open_file(theme, base ? path_beside(arena, base, name) : name, wanted_by, diag);
    else if (same(name, "plain"))
        theme->own = theme->plain;
    else if (!(theme->own = open_built_in(arena, name, format, diag)))
        (base ? diag_error : diag_call_error)(
            diag, wanted_by,
            "there is no theme '%s'; write 'plain', 'city' or the name of a drawing", name);
    return theme->own ? theme : NULL;
}

#include "exporters/layout/arrangement.h"

#include "base/text.h"
#include "scene/lookup.h"

/* In pixels. */
#define FURTHEST 1e6
#define SHEET_GAP 120.0

/* The diagrams of one scope, which stand one below the other. */
struct stack {
    struct bounds filled;
    bool is_begun, is_complete;
};

struct reader {
    struct arena *arena;
    rube_diagnostics *diag;
    struct arrangement *result;
    struct lookup paths;  /* of all but arrows */
    struct lookup arrows; /* of the model, by their ends */
    struct stack *stacks; /* of the model, and then of each of its elements */

    /* The diagram in hand. */
    uint32_t scope; /* NO_INDEX for the model */
    const char *prefix;
    double scale;
    index_vec pinned;
};

static struct stack *stack_of(const struct reader *reader, uint32_t scope)
{
    return &reader->stacks[scope == NO_INDEX ? 0 : scope + 1];
}

static bool says_true(const xmlNode *node, const char *name)
{
    return xml_get(node, name) && same(xml_get(node, name), "true");
}

static struct origin origin_of(const struct reader *reader, const xmlNode *node, const char *part)
{
    return origin_of_part(xml_origin(reader->arena, node), part);
}

/* ---- Points --------------------------------------------------------------------------------- */

static vector_vec read_points(const struct reader *reader, const xmlNode *node, const char *name)
{
    vector_vec points = {0};
    const char *text = xml_get(node, name);
    size_t count;
    for (double v[2]; (count = scan_numbers(&text, v, 2)) == 2;)
        vec_push(reader->arena, &points,
                 vector_times((struct vector){v[0], v[1], 0}, reader->scale));
    struct bounds all = bounds_with(bounds_of_points(&points), (struct vector){0});
    if (count || (text && text[strspn(text, " \t\r\n")]))
        diag_error(reader->diag, origin_of(reader, node, name),
                   "'%s' takes numbers in pairs, such as '40 25'", name);
    else if (bounds_diagonal(all) > FURTHEST)
        diag_error(reader->diag, origin_of(reader, node, name),
                   "'%s' reaches beyond a million pixels; give the diagram a smaller 'scale'",
                   name);
    return points;
}

static bool read_point(const struct reader *reader, const xmlNode *node, const char *name,
                       struct vector *point)
{
    size_t errors = diag_errors(reader->diag);
    vector_vec points = read_points(reader, node, name);
    if (points.count == 1)
        *point = points.items[0];
    else if (xml_get(node, name) && diag_errors(reader->diag) == errors)
        diag_error(reader->diag, origin_of(reader, node, name),
                   "'%s' takes two numbers, such as '40 25'", name);
    return points.count == 1;
}

static enum side read_side(const xmlNode *node)
{
    static const char *const names[] = {"", "top", "bottom", "left", "right"};
    for (enum side side = SIDE_TOP; side < SIDE_COUNT && xml_get(node, "side"); side++)
        if (same(names[side], xml_get(node, "side")))
            return side;
    return SIDE_ANY;
}

static void read_pin(struct reader *reader, const xmlNode *node, uint32_t index)
{
    struct pin *pins = reader->result->pins.items, *pin = &pins[index];
    pin->has_point = read_point(reader, node, "at", &pin->at);
    pin->has_start = read_point(reader, node, "start", &pin->start);
    if (read_point(reader, node, "size", &pin->size) && !(pin->size.x > 0 && pin->size.y > 0))
        diag_error(reader->diag, origin_of(reader, node, "size"),
                   "a width and a height must be more than 0");
    read_point(reader, node, "shift", &pin->shift);
    pin->via = read_points(reader, node, "via");
    pin->angle = DEGREE * xml_number(node, "angle", NAN);
    pin->has_angle = !isnan(pin->angle);
    pin->side = read_side(node);
    pin->is_turned = says_true(node, "turned");
    pin->is_curved = says_true(node, "curved");
    pin->is_named = true;
    vec_push(reader->arena, &reader->pinned, index);

    const struct element *elements = reader->result->outline.elements.items;
    for (; pin->has_point && index != reader->scope && index != NO_INDEX;
         index = elements[index].parent)
        pins[index].is_placed = true;
}

/* Moves the diagram in hand below the earlier ones of its scope. */
static void stack_diagram(const struct reader *reader)
{
    struct pin *pins = reader->result->pins.items;
    struct bounds all = BOUNDS_EMPTY;
    vec_each (const uint32_t, index, &reader->pinned) {
        const struct pin *pin = &pins[*index];
        all = bounds_join(all, bounds_of_points(&pin->via));
        if (pin->has_point)
            all = bounds_join(all, bounds_around(pin->at, pin->size));
    }
    if (bounds_are_empty(all))
        return;
    struct stack *stack = stack_of(reader, reader->scope);
    struct vector drop = {0};
    if (stack->is_begun)
        drop = (struct vector){stack->filled.low.x - all.low.x,
                               stack->filled.high.y + SHEET_GAP - all.low.y, 0};
    vec_each (const uint32_t, index, &reader->pinned) {
        struct pin *pin = &pins[*index];
        pin->at = vector_add(pin->at, drop);
        pin->start = vector_add(pin->start, drop);
        vec_each (struct vector, point, &pin->via)
            *point = vector_add(*point, drop);
    }
    stack->filled = bounds_moved(all, drop);
    stack->is_begun = true;
}

/* ---- Elements ------------------------------------------------------------------------------- */

static const char *path_in(const struct reader *reader, const xmlNode *node, const char *name)
{
    return arena_format(reader->arena, "%s%s", reader->prefix, xml_get(node, name));
}

/* A model may be edited without its diagram, and must then still run. */
static uint32_t find_element(const struct reader *reader, const xmlNode *node, const char *name)
{
    const char *path = path_in(reader, node, name);
    const index_vec *found = lookup_find(&reader->paths, path);
    if (found)
        return found->items[0];
    struct suggestion suggestion = {.wanted = path};
    if (!diag_saturated(reader->diag))
        vec_each (const char *const, known, &reader->paths.keys.list)
            suggestion_offer(&suggestion, *known);
    diag_warning(reader->diag, origin_of(reader, node, name), "there is no element '%s' to draw%s",
                 path, suggestion_text(reader->arena, &suggestion));
    return NO_INDEX;
}

static const char *key_of_ends(struct arena *arena, uint32_t from, uint32_t to)
{
    return arena_format(arena, "%u %u", (unsigned)from, (unsigned)to);
}

static uint32_t add_element(struct reader *reader, struct element element)
{
    uint32_t index = (uint32_t)reader->result->pins.count;
    vec_push(reader->arena, &reader->result->outline.elements, element);
    vec_push(reader->arena, &reader->result->pins, (struct pin){0});
    if (element.figure != FIGURE_ARROW)
        lookup_add(&reader->paths, element.path, index);
    return index;
}

static struct element element_for(const struct reader *reader, const xmlNode *node,
                                  enum figure figure, const char *name)
{
    return (struct element){.figure = figure,
                            .path = arena_format(reader->arena, "%s%s", reader->prefix, name),
                            .name = name,
                            .label = xml_get(node, "label"),
                            .notation = xml_get(node, "symbol"),
                            .origin = xml_origin(reader->arena, node),
                            .parent = reader->scope,
                            .from = NO_INDEX,
                            .to = NO_INDEX};
}

static void read_node(struct reader *reader, const xmlNode *node)
{
    uint32_t index = find_element(reader, node, "element");
    if (index != NO_INDEX && reader->result->pins.items[index].is_named)
        diag_error(reader->diag, origin_of(reader, node, "element"),
                   "'%s' is already in a diagram; remove one of the two", xml_get(node, "element"));
    else if (index != NO_INDEX)
        read_pin(reader, node, index);
}

static void read_sign(struct reader *reader, const xmlNode *node)
{
    struct element sign = element_for(reader, node, FIGURE_SIGN, xml_get(node, "id"));
    if (xml_get(node, "shows"))
        sign.current.port = path_in(reader, node, "shows");
    if (lookup_find(&reader->paths, sign.path))
        diag_error(reader->diag, origin_of(reader, node, "id"),
                   "there is already an element or a sign '%s'; give this another id", sign.path);
    else
        read_pin(reader, node, add_element(reader, sign));
}

static void read_arrow(struct reader *reader, const xmlNode *node, uint32_t from, uint32_t to)
{
    const char *name =
        arena_format(reader->arena, "%s-%s", xml_get(node, "from"), xml_get(node, "to"));
    struct element arrow = element_for(reader, node, FIGURE_ARROW, name);
    arrow.from = from;
    arrow.to = to;
    read_pin(reader, node, add_element(reader, arrow));
}

static void read_route(struct reader *reader, const xmlNode *node, uint32_t from, uint32_t to)
{
    const index_vec *arrows = lookup_find(&reader->arrows, key_of_ends(reader->arena, from, to));
    for (size_t i = 0; arrows && i < arrows->count; i++) {
        if (!reader->result->pins.items[arrows->items[i]].is_named) {
            read_pin(reader, node, arrows->items[i]);
            return;
        }
    }
    diag_warning(reader->diag, xml_origin(reader->arena, node),
                 "the model has no %sarrow from '%s' to '%s', so this route is not used",
                 arrows ? "further " : "", xml_get(node, "from"), xml_get(node, "to"));
}

static void read_line(struct reader *reader, const xmlNode *node)
{
    uint32_t from = find_element(reader, node, "from"), to = find_element(reader, node, "to");
    if (from != NO_INDEX && to != NO_INDEX)
        (xml_is(node, "route") ? read_route : read_arrow)(reader, node, from, to);
}

/* ---- Diagrams ------------------------------------------------------------------------------- */

static bool enter_scope(struct reader *reader, const xmlNode *diagram)
{
    reader->prefix = "";
    reader->scope = NO_INDEX;
    if (!xml_get(diagram, "of"))
        return true;
    reader->scope = find_element(reader, diagram, "of");
    if (reader->scope == NO_INDEX)
        return false;
    if (reader->result->outline.elements.items[reader->scope].figure != FIGURE_BOX)
        return diag_error(reader->diag, origin_of(reader, diagram, "of"),
                          "'%s' is not a block; name one, or leave 'of' out",
                          xml_get(diagram, "of"));
    reader->prefix = arena_format(reader->arena, "%s.", xml_get(diagram, "of"));
    reader->result->pins.items[reader->scope].has_sheet = true;
    return true;
}

static void read_diagram(struct reader *reader, const xmlNode *diagram)
{
    reader->scale = xml_number(diagram, "scale", 1);
    reader->pinned.count = 0;
    stack_of(reader, reader->scope)->is_complete |= says_true(diagram, "complete");
    xml_each_child (node, diagram) {
        if (xml_is(node, "node"))
            read_node(reader, node);
        else if (xml_is(node, "sign"))
            read_sign(reader, node);
    }
    xml_each_child (node, diagram)
        if (xml_is(node, "route") || xml_is(node, "arrow"))
            read_line(reader, node);
    stack_diagram(reader);
}

/* Whatever holds something that a diagram names is shown, and an arrow only with both its ends. */
static void hide_unnamed(const struct reader *reader)
{
    const struct element *elements = reader->result->outline.elements.items;
    struct pin *pins = reader->result->pins.items;
    size_t count = reader->result->outline.elements.count;
    bool *is_wanted = arena_array(reader->arena, count, bool);
    for (size_t i = count; i--;) {
        is_wanted[i] |= pins[i].is_named || pins[i].has_sheet || elements[i].figure == FIGURE_PLOT;
        if (is_wanted[i] && elements[i].parent != NO_INDEX)
            is_wanted[elements[i].parent] = true;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t parent = elements[i].parent;
        pins[i].is_hidden = !is_wanted[i] && (stack_of(reader, parent)->is_complete ||
                                              (parent != NO_INDEX && pins[parent].is_hidden));
    }
    for (size_t i = 0; i < count; i++)
        if (elements[i].figure == FIGURE_ARROW)
            pins[i].is_hidden |= pins[elements[i].from].is_hidden || pins[elements[i].to].is_hidden;
}

const struct arrangement *arrangement_read(struct arena *arena, const struct outline *outline,
                                           const xmlNode *scene, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag), count = outline->elements.count;
    struct reader reader = {arena,
                            diag,
                            arena_make(arena, struct arrangement),
                            .paths.keys.arena = arena,
                            .arrows.keys.arena = arena,
                            .stacks = arena_array(arena, count + 1, struct stack)};
    reader.result->outline =
        (struct outline){outline->name, outline->title, .boards = outline->boards};
    vec_each (const struct element, element, &outline->elements) {
        uint32_t index = add_element(&reader, *element);
        if (element->figure == FIGURE_ARROW)
            lookup_add(&reader.arrows, key_of_ends(arena, element->from, element->to), index);
    }
    xml_each_child (diagram, scene)
        if (xml_is(diagram, "diagram") && enter_scope(&reader, diagram))
            read_diagram(&reader, diagram);
    hide_unnamed(&reader);
    return diag_errors(diag) == errors ? reader.result : NULL;
}

bool scene_only_arranges(const xmlNode *scene)
{
    bool arranges = !scene;
    xml_each_child (child, scene) {
        if (!xml_is(child, "diagram") && !xml_is(child, "description"))
            return false;
        arranges |= xml_is(child, "diagram") && !xml_get(scene, "href");
    }
    return arranges;
}

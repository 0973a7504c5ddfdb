#include "exporters/layout/stamp.h"

#include "base/number.h"
#include "base/text.h"

/* A part that spans this share of the body is stretched with it. */
#define STRETCHED_SHARE 0.7

enum { DEEPEST_COPY = 200 };

/* ---- Copying -------------------------------------------------------------------------------- */

static struct part part_of_node(const struct stamp *stamp, const xmlNode *node)
{
    const char *id = xml_get(node, stamp->medium->id_attribute);
    const char *suffix = id ? strstr(id, "_TRANSFORM") : NULL; /* which Blender adds */
    return part_named(xml_get_ns(node, INKSCAPE_NAMESPACE, "label"),
                      suffix ? arena_strndup(stamp->arena, id, (size_t)(suffix - id)) : id);
}

/* NULL if the part shows no count. */
static const struct gauge *gauge_of(const struct piece *piece, enum part_role role)
{
    static const struct gauge none = {0};
    if (role > PART_OVER || role == PART_HEAT || role == PART_FILLING)
        return NULL;
    return !piece->element      ? &none
           : role == PART_TOTAL ? &piece->element->total
                                : &piece->element->current;
}

static void letter_all(const struct stamp *stamp, xmlNode *part, const char *words)
{
    for (xmlNode *node = part; node; node = xml_next(node, part))
        stamp->medium->letter(stamp->arena, node, words);
}

/* Only the parts that a run brings to life need a name. */
static void bring_to_rest(struct stamp *stamp, xmlNode *copy, const struct part *part)
{
    const struct piece *piece = stamp->piece;
    if (part->role > PART_GLOW || !piece->id)
        return;
    const char *id = arena_format(stamp->arena, "%s--%s", piece->id, part->name);
    if (names_find(&stamp->ids, id) != NO_INDEX)
        id =
            arena_format(stamp->arena, "%s--%zu--%s", piece->id, stamp->ids.list.count, part->name);
    names_add(&stamp->ids, id);
    xml_set(stamp->arena, copy, stamp->medium->id_attribute, id);
    const struct gauge *gauge = gauge_of(piece, part->role);
    if (part->role <= PART_TOTAL)
        letter_all(stamp, copy, number_exact(gauge->initial).text);
    else if (gauge && stamp->medium->hide && !part_is_seen(part, gauge->initial))
        stamp->medium->hide(stamp->arena, copy);
}

static void copy_attributes(const struct stamp *stamp, xmlNode *copy, const xmlNode *original)
{
    for (const xmlAttr *attribute = original->properties; attribute; attribute = attribute->next) {
        const char *name = (const char *)attribute->name;
        const char *value =
            attribute->ns ? xml_get_ns(original, XLINK_NAMESPACE, name) : xml_get(original, name);
        if (value && !same(name, stamp->medium->id_attribute) && !same(name, "USE"))
            xml_set(stamp->arena, copy, name, value);
    }
}

/* X3D's references are followed, and what only editors use is left behind. NULL for a part that
 * shows a count which the element does not have, and for a slot, which is added apart. */
static xmlNode *copy_node(struct stamp *stamp, xmlNode *parent, const xmlNode *node, int depth)
{
    struct part part = part_of_node(stamp, node);
    const struct gauge *gauge = gauge_of(stamp->piece, part.role);
    bool is_inner_slot = depth > 0 && part.role >= PART_NAME && part.role <= PART_NOTE;
    if ((gauge && !gauge->port) || is_inner_slot || depth > DEEPEST_COPY || xml_is(node, "title") ||
        (node->ns && !same((const char *)node->ns->href, SVG_NAMESPACE)))
        return NULL;
    const xmlNode *shared = drawing_node(stamp->piece->symbol->drawing, xml_get(node, "USE"));
    const xmlNode *original = shared ? shared : node;
    xmlNode *copy = xml_add(stamp->arena, parent, (const char *)node->name);
    copy_attributes(stamp, copy, original);
    for (const xmlNode *child = original->children; child; child = child->next) {
        if (child->type == XML_ELEMENT_NODE)
            copy_node(stamp, copy, child, shared ? depth + DEEPEST_COPY / 4 : depth + 1);
        else if (child->type == XML_TEXT_NODE && !xmlIsBlankNode(child))
            xml_add_text(stamp->arena, copy, (const char *)child->content);
    }
    bring_to_rest(stamp, copy, &part);
    return copy;
}

xmlNode *stamp_copy(struct stamp *stamp, xmlNode *parent, const xmlNode *original)
{
    return copy_node(stamp, parent, original, 0);
}

void stamp_name(struct stamp *stamp, xmlNode *node, const xmlNode *original)
{
    struct part part = part_of_node(stamp, original);
    bring_to_rest(stamp, node, &part);
}

/* ---- Placing -------------------------------------------------------------------------------- */

static xmlNode *add_shape(struct stamp *stamp, uint32_t shape, struct affine fitted)
{
    const struct symbol_design *symbol = stamp->piece->symbol;
    xmlNode *copy = stamp_copy(stamp, stamp->group, drawing_shape(symbol->drawing, shape)->node);
    if (copy)
        stamp->medium->place(
            stamp, copy,
            affine_compose(symbol->from_world, shape_surroundings(symbol->drawing, shape)), fitted);
    return copy;
}

static void add_words(struct stamp *stamp, int index)
{
    const struct piece *piece = stamp->piece;
    const struct slot *slot = &piece->symbol->slots[index];
    struct vector offset = vector_sub(piece_slot_at(piece, index), slot->at);
    if (piece->kind == PIECE_ARROW)
        offset = vector_add(offset, piece->centre);
    vec_each (const char *const, line, &piece->words[index]) {
        letter_all(stamp, add_shape(stamp, slot->shape, affine_move(offset)), *line);
        offset.y += LINE_SPACING * slot->size;
    }
}

static double stretch_along(double part, double drawn, double wanted)
{
    return part < STRETCHED_SHARE * drawn ? 1 : fmax(part + wanted - drawn, 1) / part;
}

static struct affine fit_to_body(const struct piece *piece, uint32_t shape)
{
    struct bounds box = symbol_bounds(piece->symbol, shape);
    struct vector size = bounds_size(box), middle = bounds_centre(box);
    struct vector drawn = bounds_size(piece->symbol->body), shift = piece_shift(piece, middle);
    struct affine map =
        affine_scale((struct vector){stretch_along(size.x, drawn.x, piece->size.x),
                                     stretch_along(size.y, drawn.y, piece->size.y), 1});
    map.origin.x = map.x.x == 1 ? shift.x : middle.x * (1 - map.x.x);
    map.origin.y = map.y.y == 1 ? shift.y : middle.y * (1 - map.y.y);
    return map;
}

/* Takes a point of the symbol to one of the page, and turns the symbol's right to a direction. */
static struct affine aim(struct vector from, struct vector to, struct vector direction)
{
    from.z = 0;
    struct affine turn = affine_turn((struct turn){{0, 0, 1}, atan2(direction.y, direction.x)});
    turn.origin = to;
    return affine_compose(turn, affine_move(vector_times(from, -1)));
}

static void add_to_arrow(struct stamp *stamp, uint32_t shape, enum part_role role)
{
    const struct piece *arrow = stamp->piece;
    struct bounds box = symbol_bounds(arrow->symbol, shape);
    struct vector middle = bounds_centre(box);
    if (role == PART_HEAD) {
        add_shape(stamp, shape,
                  aim((struct vector){box.high.x, middle.y, 0}, arrow->tip,
                      vector_sub(arrow->tip, vec_last(&arrow->course))));
    } else if (role == PART_MIDDLE) {
        double t = course_middle(&arrow->course);
        add_shape(
            stamp, shape,
            aim(middle, course_point(&arrow->course, t), course_direction(&arrow->course, t)));
    } else {
        stamp->medium->bend(stamp, shape);
    }
}

static void stamp_piece(struct stamp *stamp)
{
    const struct piece *piece = stamp->piece;
    const struct symbol_design *symbol = piece->symbol;
    uint32_t end = drawing_shape(symbol->drawing, symbol->shape)->end;
    for (uint32_t i = symbol->shape + 1; i < end; i = drawing_shape(symbol->drawing, i)->end) {
        enum part_role role = symbol_role(symbol, i);
        if (role >= PART_NAME && role <= PART_NOTE)
            continue;
        if (piece->kind == PIECE_ARROW)
            add_to_arrow(stamp, i, role);
        else
            add_shape(stamp, i, fit_to_body(piece, i));
    }
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        add_words(stamp, slot);
}

void stamp_pieces(const struct layout *layout, const struct medium *medium, xmlNode *parent)
{
    for (enum piece_kind kind = PIECE_FRAME; kind <= PIECE_NODE; kind++) {
        vec_each (const struct piece, piece, &layout->pieces) {
            if (piece->kind != kind || (kind == PIECE_ARROW && !piece->course.count))
                continue;
            struct stamp stamp = {layout->arena, medium, piece, .ids.arena = layout->arena};
            xml_add_text(stamp.arena, parent, "\n");
            stamp.group = medium->begin(&stamp, parent);
            if (piece->id)
                xml_set(stamp.arena, stamp.group, medium->id_attribute, piece->id);
            stamp_piece(&stamp);
        }
    }
}

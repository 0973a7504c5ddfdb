#include "scene/recognition/notations/author.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

#define COMMON_TAGS "role name text label input source target initial"

/* ---- Places --------------------------------------------------------------------------------- */

struct origin node_origin(const struct author *author, const struct drawn_node *node)
{
    return shape_origin(author->arena, author->graph->drawing, node->shape, node->name);
}

struct origin arrow_origin(const struct author *author, const struct drawn_arrow *arrow)
{
    return shape_origin(author->arena, author->graph->drawing, arrow->shapes.items[0], arrow->text);
}

void doubt_node(struct author *author, const struct drawn_node *node, const char *message)
{
    struct bounds bounds = drawing_shape(author->graph->drawing, node->body)->bounds;
    add_doubt(author->graph, node->shape, bounds_centre(bounds), "%s", message);
}

void doubt_arrow(struct author *author, const struct drawn_arrow *arrow, const char *message)
{
    add_doubt(author->graph, arrow->shapes.items[0],
              way_point(&arrow->course, way_length(&arrow->course) / 2), "%s", message);
}

void leave_out_plain_lines(struct author *author)
{
    struct drawn_graph *graph = author->graph;
    vec_each (struct drawn_node, node, &graph->nodes)
        node->ins.count = node->outs.count = 0;
    uint32_t kept = 0;
    vec_each (const struct drawn_arrow, arrow, &graph->arrows) {
        if (arrow->head == TIP_NONE) {
            doubt_arrow(
                author, arrow,
                "the line has no arrowhead, so it is left out; give it one, or the role 'ignore'");
            continue;
        }
        vec_push(author->arena, &graph->nodes.items[arrow->to].ins, kept);
        if (arrow->from != NO_INDEX)
            vec_push(author->arena, &graph->nodes.items[arrow->from].outs, kept);
        graph->arrows.items[kept++] = *arrow;
    }
    graph->arrows.count = kept;
}

double reading_order(const struct author *author, uint32_t node)
{
    const struct drawing *drawing = author->graph->drawing;
    struct affine to_view = affine_inverse(drawing->camera);
    struct vector at = affine_point(
        &to_view,
        bounds_centre(drawing_shape(drawing, author->graph->nodes.items[node].body)->bounds));
    return drawing->format == DRAWING_SVG ? at.x + 1.001 * at.y : at.x - 1.001 * at.y;
}

/* ---- Names ---------------------------------------------------------------------------------- */

/* Returns how often the name has been taken, this time included. */
static uint32_t take(struct author *author, const char *name)
{
    uint32_t number = names_add(&author->taken, name);
    if (number == author->twins.count)
        vec_push(author->arena, &author->twins, 0);
    return ++author->twins.items[number];
}

const char *author_fresh_id(struct author *author, const char *name, const char *fallback)
{
    const char *stem = identifier_from(author->arena, name);
    stem = stem ? stem : fallback;
    for (uint32_t twin; (twin = take(author, stem)) > 1;) {
        const char *id = arena_format(author->arena, "%s_%u", stem, (unsigned)twin);
        if (take(author, id) == 1)
            return id;
    }
    return stem;
}

void author_reserve(struct author *author, const char *code)
{
    string_vec names = code ? names_in_code(author->arena, code) : (string_vec){0};
    vec_each (const char *, name, &names)
        if (names_find(&author->taken, *name) == NO_INDEX)
            take(author, *name);
}

/* ---- Elements ------------------------------------------------------------------------------- */

void author_set(const struct author *author, xmlNode *element, const char *name, const char *value)
{
    if (value)
        xml_set(author->arena, element, name, value);
}

void author_stamp(const struct author *author, xmlNode *element, struct origin origin)
{
    struct text stamp = {.arena = author->arena};
    text_add(&stamp, is_plain_text(origin.file) ? origin.file : "the drawing");
    if (origin.line)
        text_add_format(&stamp, ":%u", (unsigned)origin.line);
    if (origin.landmark)
        text_add_format(&stamp, " {%s}", origin.landmark);
    author_set(author, element, "origin", text_string(&stamp));
}

xmlNode *author_add(const struct author *author, xmlNode *parent, const char *kind)
{
    xmlNode *element = xml_add(author->arena, parent, kind);
    author_set(author, element, "origin", xml_get(parent, "origin"));
    return element;
}

void author_add_text(const struct author *author, xmlNode *parent, const char *kind,
                     const char *text)
{
    if (text)
        xml_add_text(author->arena, author_add(author, parent, kind), text);
}

void author_bind(struct author *author, const xmlNode *element, const char *id,
                 const uint32_t *shapes, size_t count)
{
    struct text list = {.arena = author->arena};
    for (size_t i = 0; i < count; i++) {
        const char *name = scene_name(author->graph->drawing, shapes[i]);
        if (!name || (count > 1 && strchr(name, ',')))
            return; /* and let the scene search as it does for any model */
        if (!i || shapes[i] != shapes[i - 1])
            text_add_format(&list, "%s%s", i ? ", " : "", name);
    }
    xmlNode *bind = author_add(author, author->scene, "bind");
    author_set(author, bind, "origin", xml_get(element, "origin"));
    author_set(author, bind, "element", arena_format(author->arena, "%s%s", author->scope, id));
    author_set(author, bind, "shape", text_string(&list));
}

uint32_t shape_to_bind(const struct drawing *drawing, const struct drawn_node *node)
{
    uint32_t best = node->shape;
    for (uint32_t i = node->body; i >= node->shape; i = drawing_shape(drawing, i)->parent)
        best = scene_name(drawing, i) ? i : best;
    return best;
}

xmlNode *author_add_node(struct author *author, xmlNode *parent, const char *kind,
                         const struct drawn_node *node, const char *name)
{
    xmlNode *element = author_add(author, parent, kind);
    const char *id = author_fresh_id(author, name, kind);
    struct origin origin = node_origin(author, node);
    author_stamp(author, element, origin);
    author_set(author, element, "id", id);
    if (node->named_by >= NAMED_BY_LABEL || !same(id, node->name))
        author_set(author, element, "label", node->name);
    place_markup(author, node->tags.markup, origin, NO_INDEX, element);
    author_bind(author, element, id, (uint32_t[]){shape_to_bind(author->graph->drawing, node)}, 1);
    author->elements[node - author->graph->nodes.items] = element;
    return element;
}

const char *author_id(const struct author *author, uint32_t node)
{
    return xml_get(author->elements[node], "id");
}

xmlNode *author_add_arrow(struct author *author, xmlNode *parent, const char *kind,
                          const struct drawn_arrow *arrow)
{
    return author_add_arrow_between(author, parent, kind, arrow, author_id(author, arrow->from),
                                    author_id(author, arrow->to));
}

/* As lowering names it. */
static const char *arrow_id(struct author *author, const char *kind, const char *from,
                            const char *to)
{
    char *id =
        arena_format(author->arena, "%s-%s%s", from, to, same(kind, "cancel") ? "-cancel" : "");
    for (char *dot = id; (dot = strchr(dot, '.'));)
        *dot = ':';
    uint32_t twin = take(author, id);
    return twin > 1 ? arena_format(author->arena, "%s-%u", id, (unsigned)twin) : id;
}

xmlNode *author_add_arrow_between(struct author *author, xmlNode *parent, const char *kind,
                                  const struct drawn_arrow *arrow, const char *from, const char *to)
{
    xmlNode *element = author_add(author, parent, kind);
    struct origin origin = arrow_origin(author, arrow);
    author_stamp(author, element, origin);
    author_set(author, element, "from", from);
    author_set(author, element, "to", to);
    author_set(author, element, "label", arrow->text);
    place_markup(author, arrow->tags.markup, origin, NO_INDEX, element);
    /* An outline has no ports of the model, and so no arrows to them. */
    const struct drawn_node *nodes = author->graph->nodes.items;
    if (!nodes[arrow->from].is_port && !nodes[arrow->to].is_port)
        author_bind(author, element, arrow_id(author, kind, from, to), arrow->shapes.items,
                    arrow->shapes.count);
    author_note_arrow(author, arrow, element, NULL);
    return element;
}

void author_note_arrow(struct author *author, const struct drawn_arrow *arrow,
                       const xmlNode *element, const char *reading)
{
    const struct drawn_graph *graph = author->graph;
    size_t index = graph->nodes.count + (size_t)(arrow - graph->arrows.items);
    author->elements[index] = element;
    author->readings[index] = reading;
}

void author_copy_tags(struct author *author, xmlNode *element, const struct tags *tags,
                      const char *attributes, const char *others)
{
    const char *known = arena_format(author->arena, "%s %s " COMMON_TAGS, attributes, others);
    vec_each (const struct tag_pair, pair, &tags->pairs) {
        if (is_among(pair->key, attributes))
            author_set(author, element, pair->key, tags_get(tags, pair->key));
        if (!pair->is_meant || is_among(pair->key, known))
            continue;
        struct suggestion suggestion = {.wanted = pair->key};
        for (const char *list = known, *key; (key = next_word(author->arena, &list));)
            suggestion_offer(&suggestion, key);
        diag_warning(author->diag, xml_origin(author->arena, element),
                     "the tag '%s' means nothing here, and is ignored%s", pair->key,
                     suggestion_text(author->arena, &suggestion));
    }
}

void author_allow_for(struct author *author, const char *delay)
{
    double number;
    const char *digits = delay ? strpbrk(delay, "0123456789") : NULL;
    if (digits && number_scan(digits, &number) && isfinite(number))
        author->longest_delay = fmax(author->longest_delay, number);
}

/* ---- The whole ------------------------------------------------------------------------------ */

struct author author_begin(struct drawn_graph *graph, rube_diagnostics *diag)
{
    struct arena *arena = graph->arena;
    struct author author = {
        .arena = arena,
        .graph = graph,
        .diag = diag,
        .mxl = xml_new_document(arena, MXL_NAMESPACE, "mxl"),
        .elements = arena_array(arena, graph->nodes.count + graph->arrows.count, const xmlNode *),
        .readings = arena_array(arena, graph->nodes.count + graph->arrows.count, const char *),
        .scope = "",
        .taken.arena = arena};
    const char *path = (const char *)graph->drawing->doc->URL;
    const char *file = path_name(path), *name = tags_get(&graph->tags, "name");
    author_stamp(&author, author.mxl, origin_of_file(path));
    author.simulation = author_add(&author, author.mxl, "simulation");
    author.scene = author_add(&author, author.mxl, "scene");
    author_set(&author, author.scene, "merged", "true");
    if (is_plain_text(file) && *path_extension(file)) {
        author_set(&author, author.scene, "href", file);
        author_set(&author, author.mxl, "name",
                   arena_strndup(arena, file, (size_t)(path_extension(file) - 1 - file)));
    }
    author_set(&author, author.mxl, "name", name);
    author_add_text(&author, author.mxl, "title", tags_get(&graph->tags, "title"));
    author_add_text(&author, author.mxl, "description", graph->tags.prose);
    author_reserve(&author, BUILT_IN);
    author_reserve(&author, graph->tags.code);
    return author;
}

static void claim_shapes(const struct drawing *drawing, bool *is_owned, uint32_t shape)
{
    for (uint32_t i = shape; i < drawing_shape(drawing, shape)->end && !is_owned[i]; i++)
        is_owned[i] = true;
}

/* Any shape may have markup: to move with the model, or to add to it. */
static void place_other_markup(struct author *author)
{
    const struct drawn_graph *graph = author->graph;
    const struct drawing *drawing = graph->drawing;
    bool *is_owned = arena_array(author->arena, drawing->shapes.count, bool);
    vec_each (const struct drawn_node, node, &graph->nodes)
        claim_shapes(drawing, is_owned, node->shape);
    vec_each (const struct drawn_arrow, arrow, &graph->arrows)
        vec_each (const uint32_t, shape, &arrow->shapes)
            claim_shapes(drawing, is_owned, *shape);
    for (uint32_t i = 0; i < drawing->shapes.count; i++) {
        const char *markup = i ? graph->shape_tags[i].markup : graph->tags.markup;
        if (markup)
            place_markup(author, markup, shape_origin(author->arena, drawing, i, NULL), i,
                         is_owned[i] ? NULL : author->mxl);
    }
}

/* A power of ten that leaves room for ten of the longest delays. */
static double default_end(const struct author *author)
{
    double end = 100;
    while (end < 10 * author->longest_delay && isfinite(10 * end))
        end *= 10;
    return end;
}

void move_last(xmlNode *element)
{
    xmlNode *parent = element->parent;
    xmlUnlinkNode(element);
    xmlAddChild(parent, element);
}

void author_finish(struct author *author)
{
    static const char of_the_run[] = "start end warmup step seed solver rtol atol watch";
    const struct tags *tags = &author->graph->tags;
    place_other_markup(author);
    declare_names(author);
    if (author->is_endless)
        author_set(author, author->simulation, "end", number_exact(default_end(author)).text);
    author_copy_tags(author, author->simulation, tags, of_the_run,
                     "model title duration loop highlight");
    for (const char *list = "duration loop highlight", *key;
         (key = next_word(author->arena, &list));)
        author_set(author, author->scene, key, tags_get(tags, key));
    move_last(author->simulation);
    move_last(author->scene);
    if (!author->simulation->properties->next)
        xml_remove(author->simulation);
}

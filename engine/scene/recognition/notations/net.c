/* Drawings of Petri nets. */
#include "base/number.h"
#include "base/text.h"
#include "scene/recognition/notations/author.h"
#include "scene/recognition/notations/phrases.h"

#define BULLET "\u25CF"

struct net {
    struct author *author;
    const struct drawn_node *nodes;
    const struct drawn_arrow *arrows;
    uint32_t node_count, arrow_count;
    const char **names;  /* by node */
    const char **counts; /* by node: the tokens of a place, or the delay of a transition; or NULL */
    const char **guards; /* by node */
};

static bool is_number(const char *text)
{
    double number;
    return text && number_parse(text, &number);
}

static enum annotation remark_on_net(struct arena *arena, const char *text)
{
    return is_number(text)                           ? ANNOTATION_ON_EITHER
           : *text == '[' || read_delay(arena, text) ? ANNOTATION_ON_NODE
                                                     : ANNOTATION_NONE;
}

static bool is_place(const struct drawn_node *node)
{
    const char *role = tags_get(&node->tags, "role");
    return is_among(role, "place transition") ? is_among(role, "place") : node->form == FORM_ROUND;
}

static const char *type_of(const struct drawn_arrow *arrow)
{
    const char *role = tags_get(&arrow->tags, "role"), *type = tags_get(&arrow->tags, "type");
    return type                          ? type
           : is_among(role, "read")      ? "read"
           : is_among(role, "inhibitor") ? "inhibitor"
           : is_among(role, "arc")       ? "normal"
           : arrow->head == TIP_ROUND    ? "inhibitor"
           : arrow->head == TIP_NONE     ? "read"
                                         : "normal";
}

/* Whether it takes tokens from a place, or brings them. */
static bool moves_tokens(const struct net *net, const struct drawn_arrow *arrow)
{
    return is_place(&net->nodes[arrow->from]) != is_place(&net->nodes[arrow->to]) &&
           same(type_of(arrow), "normal");
}

/* ---- Texts ---------------------------------------------------------------------------------- */

/* How many bullets a text is made of; 0 if it has anything else. */
static unsigned count_bullets(const char *text)
{
    unsigned count = 0;
    for (; *text; text += utf8_length(text)) {
        bool is_bullet =
            !strncmp(text, BULLET, strlen(BULLET)) || !strncmp(text, "\u2022", strlen(BULLET));
        if (!is_bullet && *text != ' ')
            return 0;
        count += is_bullet;
    }
    return count;
}

/* False if the line is part of the name. */
static bool read_line(const struct net *net, uint32_t index, const char *line)
{
    struct arena *arena = net->author->arena;
    const char **count = &net->counts[index], *delay = read_delay(arena, line);
    if (count_bullets(line))
        *count = *count ? arena_format(arena, "%s + %u", *count, count_bullets(line))
                        : arena_format(arena, "%u", count_bullets(line));
    else if (is_number(line) || (delay && !is_place(&net->nodes[index])))
        *count = delay ? delay : line;
    else if (*line == '[' && !is_place(&net->nodes[index]))
        net->guards[index] = read_phrase(arena, line).guard;
    else
        return false;
    return true;
}

static const char *read_lines(const struct net *net, uint32_t index, const string_vec *lines)
{
    struct text name = {.arena = net->author->arena};
    vec_each (const char *, line, lines)
        if (!read_line(net, index, *line))
            text_add_format(&name, "%s%s", name.length ? " " : "", *line);
    return name.bytes;
}

static void read_node(const struct net *net, uint32_t index)
{
    struct author *author = net->author;
    const struct drawn_node *node = &net->nodes[index];
    const char *inside = read_lines(net, index, &node->inside);
    const char *beside = read_lines(net, index, &node->beside);
    vec_each (const char *, remark, &node->remarks)
        if (is_place(node) || !read_line(net, index, *remark))
            doubt_node(author, node,
                       arena_format(author->arena,
                                    "'%s' stands beside it, and is ignored; write tokens in a "
                                    "place, a weight by an arc, and a delay by a transition",
                                    *remark));
    const char *written = inside ? inside : beside ? beside : node->label ? node->label : "";
    net->names[index] = node->named_by == NAMED_BY_TEXT ? written : node->name;
    if (is_place(node) && node->dots.count && !net->counts[index])
        net->counts[index] = arena_format(author->arena, "%zu", node->dots.count);
    if (!is_place(node) && tags_get(&node->tags, "after"))
        net->counts[index] = delay_from(author->arena, tags_get(&node->tags, "after"));
    const char *role = tags_get(&node->tags, "role");
    if (role && !is_among(role, "place transition"))
        doubt_node(author, node,
                   arena_format(author->arena,
                                "a Petri net has no role '%s', so its form decides; choose place "
                                "or transition",
                                role));
}

/* ---- Time ----------------------------------------------------------------------------------- */

static bool is_paced(const struct net *net, uint32_t transition, bool by_delays)
{
    return tags_get(&net->nodes[transition].tags, "on") || (by_delays && net->counts[transition]);
}

/* By node: whether it cannot go on for ever, or with `by_delays` not within one instant. That holds
 * for a place that only such transitions feed, and for a transition that takes from such a place.
 */
static bool *find_exhaustible(const struct net *net, bool by_delays)
{
    struct arena *arena = net->author->arena;
    bool *runs_out = arena_array(arena, net->node_count, bool);
    uint32_t *feeders = arena_array(arena, net->node_count, uint32_t);
    for (uint32_t i = 0; i < net->arrow_count; i++)
        feeders[net->arrows[i].to] += moves_tokens(net, &net->arrows[i]);
    index_vec found = {0};
    for (uint32_t i = 0; i < net->node_count; i++) {
        runs_out[i] = is_place(&net->nodes[i]) ? !feeders[i] : is_paced(net, i, by_delays);
        if (runs_out[i])
            vec_push(arena, &found, i);
    }
    for (size_t i = 0; i < found.count; i++) {
        vec_each (const uint32_t, out, &net->nodes[found.items[i]].outs) {
            uint32_t to = net->arrows[*out].to;
            if (!moves_tokens(net, &net->arrows[*out]) || runs_out[to] ||
                (is_place(&net->nodes[to]) && --feeders[to]))
                continue;
            runs_out[to] = true;
            vec_push(arena, &found, to);
        }
    }
    return runs_out;
}

static bool has_rival(const struct net *net, const uint32_t *takers, uint32_t transition)
{
    vec_each (const uint32_t, in, &net->nodes[transition].ins)
        if (moves_tokens(net, &net->arrows[*in]) && takers[net->arrows[*in].from] > 1)
            return true;
    return false;
}

/* Among timed transitions a bare one is immediate, unless time would then stand still. Rivals draw
 * their delays, or else the same one would always win. */
static void give_default_delays(const struct net *net)
{
    const bool *runs_out = find_exhaustible(net, true);
    uint32_t *takers = arena_array(net->author->arena, net->node_count, uint32_t);
    for (uint32_t i = 0; i < net->arrow_count; i++)
        takers[net->arrows[i].from] += moves_tokens(net, &net->arrows[i]);
    bool is_timed = false;
    for (uint32_t i = 0; i < net->node_count; i++)
        is_timed |= !is_place(&net->nodes[i]) && is_paced(net, i, true);
    for (uint32_t i = 0; i < net->node_count; i++) {
        const struct drawn_node *node = &net->nodes[i];
        if (!is_place(node) && !is_paced(net, i, true) && !tags_get(&node->tags, "weight") &&
            !(is_timed && runs_out[i]))
            net->counts[i] = has_rival(net, takers, i) ? "exponential(1)" : "1";
    }
}

/* ---- Elements ------------------------------------------------------------------------------- */

static void animate(struct author *author, const xmlNode *place, uint32_t shape,
                    const char *property, const char *value)
{
    xmlNode *element = author_add(author, author->scene, "animate");
    author_set(author, element, "origin", xml_get(place, "origin"));
    author_set(author, element, "shape", scene_name(author->graph->drawing, shape));
    author_set(author, element, "property", property);
    author_set(author, element, "value", value);
}

/* The drawn dots come and go, and what they cannot show is written on the place. */
static void show_tokens(struct author *author, const xmlNode *place, const struct drawn_node *node)
{
    const struct drawing *drawing = author->graph->drawing;
    const char *id = xml_get(place, "id");
    size_t dots = node->dots.count;
    bool has_number = node->inside.count == 1 && is_number(node->inside.items[0]);
    bool can_write = scene_name(drawing, node->body) &&
                     (!node->inside.count || has_number || count_bullets(node->inside.items[0]));
    for (size_t i = 0; i < dots; i++)
        if (scene_name(drawing, node->dots.items[i]))
            animate(author, place, node->dots.items[i], "visible",
                    can_write
                        ? arena_format(author->arena, "%s > %zu and %s <= %zu", id, i, id, dots)
                        : arena_format(author->arena, "%s > %zu", id, i));
    if (can_write)
        animate(author, place, node->body, "text",
                has_number ? id
                           : arena_format(author->arena,
                                          "%s <= %zu ? '' : %s == 1 ? '" BULLET "' : '' + %s", id,
                                          dots, id, id));
}

static void add_node(const struct net *net, xmlNode *petri, uint32_t index)
{
    struct author *author = net->author;
    const struct drawn_node *node = &net->nodes[index];
    xmlNode *element = author_add_node(author, petri, is_place(node) ? "place" : "transition", node,
                                       net->names[index]);
    author_set(author, element, is_place(node) ? "tokens" : "after", net->counts[index]);
    if (is_place(node)) {
        author_copy_tags(author, element, &node->tags, "tokens capacity", "");
        show_tokens(author, element, node);
        if (node->tags.code)
            doubt_node(author, node,
                       "a place has no code, so that is ignored; move it to a transition");
        return;
    }
    author_set(author, element, "if", net->guards[index]);
    author_copy_tags(author, element, &node->tags, "on if priority weight servers do", "after");
    author_add_text(author, element, "script", node->tags.code);
    author_allow_for(author, net->counts[index]);
}

/* A number, or a short name for one. Any other text is only a label. */
static const char *weight_of(const struct drawn_arrow *arrow)
{
    const char *text = arrow->remarks.count ? arrow->remarks.items[0] : arrow->text;
    return is_number(text) || (text && strlen(text) == 1 && *text >= 'a' && *text <= 'z') ? text
                                                                                          : NULL;
}

static void add_arc(const struct net *net, xmlNode *petri, const struct drawn_arrow *arrow)
{
    struct author *author = net->author;
    bool leaves_place = is_place(&net->nodes[arrow->from]);
    if (leaves_place == is_place(&net->nodes[arrow->to])) {
        doubt_arrow(author, arrow,
                    arena_format(author->arena,
                                 "the arc joins two %s, '%s' and '%s', so it is left out; put a %s "
                                 "between them, or give one a role",
                                 leaves_place ? "places" : "transitions",
                                 author_id(author, arrow->from), author_id(author, arrow->to),
                                 leaves_place ? "transition" : "place"));
        return;
    }
    const char *type = type_of(arrow);
    bool is_turned = !leaves_place && !same(type, "normal");
    xmlNode *arc = author_add_arrow_between(author, petri, "arc", arrow,
                                            author_id(author, is_turned ? arrow->to : arrow->from),
                                            author_id(author, is_turned ? arrow->from : arrow->to));
    author_set(author, arc, "type", same(type, "normal") ? NULL : type);
    author_set(author, arc, "weight", weight_of(arrow));
    author_copy_tags(author, arc, &arrow->tags, "weight", "type");
}

static void write_net(struct author *author)
{
    const struct drawn_graph *graph = author->graph;
    struct net net = {author,
                      graph->nodes.items,
                      graph->arrows.items,
                      (uint32_t)graph->nodes.count,
                      (uint32_t)graph->arrows.count,
                      arena_array(author->arena, graph->nodes.count, const char *),
                      arena_array(author->arena, graph->nodes.count, const char *),
                      arena_array(author->arena, graph->nodes.count, const char *)};
    for (uint32_t i = 0; i < net.node_count; i++)
        read_node(&net, i);
    give_default_delays(&net);
    const bool *runs_out = find_exhaustible(&net, false);
    xmlNode *petri = author_add(author, author->mxl, "petri");
    for (uint32_t i = 0; i < net.node_count; i++) {
        add_node(&net, petri, i);
        author->is_endless |= !runs_out[i];
    }
    for (uint32_t i = 0; i < net.arrow_count; i++)
        add_arc(&net, petri, &net.arrows[i]);
}

/* ---- Likeness ------------------------------------------------------------------------------- */

static bool holds_tokens(const struct drawn_node *node)
{
    const char *line = node->inside.count ? vec_last(&node->inside) : "";
    return is_place(node) && !node->is_double &&
           (node->dots.count || count_bullets(line) || is_number(line)) &&
           (node->outs.count || node->inside.count);
}

/* States too may be round and square by turns, so it takes tokens or a bar as well. */
static enum likeness likeness_to_net(const struct drawn_graph *graph)
{
    bool has_sign = false, has_numbered_box = false;
    vec_each (const struct drawn_node, node, &graph->nodes) {
        if (is_among(tags_get(&node->tags, "role"), "place") || tags_get(&node->tags, "tokens"))
            return LIKENESS_IN_ROLES;
        has_sign |= holds_tokens(node) || (node->form == FORM_BAR && !node->inside.count &&
                                           graph->drawing->format == DRAWING_SVG);
        has_numbered_box |= !is_place(node) && is_number(node->name);
    }
    size_t fitting = 0;
    vec_each (const struct drawn_arrow, arrow, &graph->arrows)
        fitting +=
            is_place(&graph->nodes.items[arrow->from]) != is_place(&graph->nodes.items[arrow->to]);
    return has_sign && !has_numbered_box && 5 * fitting > 4 * graph->arrows.count
               ? LIKENESS_IN_LOOKS
               : LIKENESS_NONE;
}

const struct formalism net_formalism = {
    "petri",
    "petrinet net",
    {.counts_inside = true, .has_bars = true, .remark_in = remark_on_net},
    likeness_to_net,
    write_net};

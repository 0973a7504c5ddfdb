/* Having Graphviz place what one frame holds. It is told only sizes, never the user's words: so no
 * label can be taken for markup, and the fonts of the machine do not change the result. */
#include "exporters/layout/drafter.h"

#include "base/text.h"
#include "front/plain_locale.h"

#define GAP_BELOW_PINNED 36.0
#define LARGEST_CELL 65535.0 /* of Graphviz's tables */

/* ---- Telling Graphviz ----------------------------------------------------------------------- */

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, "");
}

/* Without a decimal point, which Graphviz would read by the locale. */
static void set_inches(struct arena *arena, void *object, const char *name, double pixels)
{
    set(object, name, arena_format(arena, "%lde-3", lround(pixels / 72 * 1000)));
}

/* Graphviz takes sizes and ports in the form of a table. This adds an empty row to one. */
static void add_row(struct text *rows, const char *port, double width, double height)
{
    text_add_format(
        rows, "<TR><TD PORT=\"%s\" FIXEDSIZE=\"TRUE\" WIDTH=\"%ld\" HEIGHT=\"%ld\"></TD></TR>",
        port, lround(fmin(fmax(width, 1), LARGEST_CELL)),
        lround(fmin(fmax(height, 1), LARGEST_CELL)));
}

static void set_table(const struct drafter *drafter, void *object, const struct text *rows)
{
    char *table = agstrdup_html(
        drafter->graph,
        arena_format(drafter->scratch,
                     "<TABLE BORDER=\"0\" CELLSPACING=\"0\" CELLPADDING=\"0\">%s</TABLE>",
                     text_string(rows)));
    set(object, "label", table);
    agstrfree(drafter->graph, table);
}

static void reserve_label(const struct drafter *drafter, Agedge_t *edge, struct vector size)
{
    struct text rows = {.arena = drafter->scratch};
    add_row(&rows, "", size.x, size.y);
    set_table(drafter, edge, &rows);
}

/* The name of the port for a leg's gate, and how far that is below the top of the leg's frame. */
static const char *gate_name(const struct drafter *drafter, const struct leg *leg)
{
    return arena_format(drafter->scratch, "gate%td", leg - drafter->legs.items);
}

static double gate_depth(const struct drafter *drafter, const struct leg *leg)
{
    struct vector gate = leg->course.items[leg->ends[0] == NO_INDEX ? 0 : leg->course.count - 1];
    return gate.y + frame_padding(&drafter->layout->pieces.items[leg->frame]).low.y;
}

/* Gives the node of a frame a port at the height of each of its gates. */
static void add_ports(const struct drafter *drafter, uint32_t frame)
{
    VEC(const struct leg *) gates = {0};
    vec_each (const struct leg, leg, &drafter->legs) {
        if (leg->frame != frame || !leg->course.count ||
            (leg->ends[0] != NO_INDEX && leg->ends[1] != NO_INDEX))
            continue;
        vec_push(drafter->scratch, &gates, leg);
        size_t i = gates.count - 1;
        for (; i && gate_depth(drafter, gates.items[i - 1]) > gate_depth(drafter, leg); i--)
            gates.items[i] = gates.items[i - 1];
        gates.items[i] = leg;
    }
    if (!gates.count)
        return;
    struct vector size = drafter->layout->pieces.items[frame].size;
    struct text rows = {.arena = drafter->scratch};
    double filled = 0;
    vec_each (const struct leg *const, leg, &gates) {
        double space = fmax(round(gate_depth(drafter, *leg) - filled), 1);
        add_row(&rows, "", size.x, space);
        add_row(&rows, gate_name(drafter, *leg), size.x, 1);
        filled += space + 1;
    }
    add_row(&rows, "", size.x, size.y - filled);
    set_table(drafter, drafter->proxies[frame].node, &rows);
}

static Agnode_t *add_node(const struct drafter *drafter, Agraph_t *graph, struct vector room)
{
    Agnode_t *node =
        agnode(graph, arena_format(drafter->scratch, "n%d", agnnodes(drafter->graph)), 1);
    set_inches(drafter->scratch, node, "width", room.x);
    set_inches(drafter->scratch, node, "height", room.y);
    return node;
}

static Agnode_t *end_node(const struct drafter *drafter, const struct leg *leg, int side)
{
    if (leg->ends[side] != NO_INDEX)
        return drafter->proxies[leg->ends[side]].node;
    char *rank = side ? "sink" : "source";
    Agraph_t *gates = agsubg(drafter->graph, rank, 1);
    set(gates, "rank", rank);
    return add_node(drafter, gates, (struct vector){2, 2, 0});
}

/* What is full at the start is where reading starts, so arrows into it run backwards. */
static bool closes_cycle(const struct drafter *drafter, const struct leg *leg)
{
    const struct piece *pieces = drafter->layout->pieces.items;
    uint32_t to = leg->ends[1];
    return to != NO_INDEX && pieces[to].element && pieces[to].element->current.initial > 0 &&
           drafter->proxies[to].has_exit;
}

static void add_edge(struct drafter *drafter, struct leg *leg)
{
    const struct piece *arrow = &drafter->layout->pieces.items[leg->arrow];
    Agnode_t *nodes[] = {end_node(drafter, leg, 0), NULL};
    nodes[1] = end_node(drafter, leg, 1);
    leg->reversed = closes_cycle(drafter, leg);
    leg->edge = agedge(drafter->graph, nodes[leg->reversed], nodes[!leg->reversed], NULL, 1);
    if (leg->ends[0] != NO_INDEX && leg->ends[0] != arrow->from)
        set(leg->edge, "tailport",
            arena_format(drafter->scratch, "%s:e", gate_name(drafter, leg - 1)));
    if (leg->ends[1] != NO_INDEX && leg->ends[1] != arrow->to)
        set(leg->edge, "headport",
            arena_format(drafter->scratch, "%s:w", gate_name(drafter, leg + 1)));
    if (leg->frame == arrow->holder && arrow->size.x > 0)
        reserve_label(drafter, leg->edge, arrow->room);
    if (drafter->downwards && arrow->to == arrow->from + 1)
        set(leg->edge, "weight", "20"); /* a listing runs straight down */
}

/* Room between ranks for the longest head and some of its arrow. */
static double rank_gap(const struct drafter *drafter)
{
    double gap = drafter->downwards ? 24 : 36;
    vec_each (const struct leg, leg, &drafter->legs) {
        const struct symbol_design *symbol = drafter->layout->pieces.items[leg->arrow].symbol;
        if (leg->frame == drafter->frame && symbol->head != NO_INDEX)
            gap = fmax(gap, (drafter->downwards ? 2 : 3) *
                                bounds_size(symbol_bounds(symbol, symbol->head)).x);
    }
    return gap;
}

static void build_graph(struct drafter *drafter)
{
    static const struct {
        int kind;
        const char *name, *value;
    } settings[] = {{AGRAPH, "newrank", "true"},   {AGRAPH, "nodesep", "30e-2"},
                    {AGRAPH, "nslimit", "4"},      {AGRAPH, "nslimit1", "4"},
                    {AGNODE, "label", ""},         {AGNODE, "fixedsize", "true"},
                    {AGNODE, "shape", "box"},      {AGEDGE, "dir", "none"},
                    {AGEDGE, "headclip", "false"}, {AGEDGE, "tailclip", "false"}};
    const struct piece *pieces = drafter->layout->pieces.items;
    uint32_t count = (uint32_t)drafter->layout->pieces.count;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        agattr(drafter->graph, settings[i].kind, (char *)settings[i].name,
               (char *)settings[i].value);
    set(drafter->graph, "rankdir", drafter->downwards ? "TB" : "LR");
    set_inches(drafter->scratch, drafter->graph, "ranksep", rank_gap(drafter));
    if (count > MOST_LAID_OUT / 2)
        set(drafter->graph, "mclimit", "1e-1"); /* less effort against crossings */
    for (uint32_t i = 1; i < count; i++) {
        if (pieces[i].holder != drafter->frame || !drafter->proxies[i].joined)
            continue;
        drafter->proxies[i].node = add_node(drafter, drafter->graph, pieces[i].room);
        add_ports(drafter, i);
    }
    vec_each (struct leg, leg, &drafter->legs)
        if (leg->frame == drafter->frame)
            add_edge(drafter, leg);
}

/* ---- Hearing its answer --------------------------------------------------------------------- */

static struct vector in_frame(const struct drafter *drafter, pointf spot)
{
    boxf all = GD_bb(drafter->graph);
    return (struct vector){spot.x - all.LL.x, all.UR.y - spot.y, 0};
}

static void read_leg(const struct drafter *drafter, struct leg *leg)
{
    Agedge_t *edge = leg->edge;
    if (!ED_spl(edge) || !ED_spl(edge)->size || ED_spl(edge)->list->size < 4)
        return;
    const bezier *curve = ED_spl(edge)->list;
    for (size_t i = 0, count = (size_t)curve->size; i < count; i++)
        vec_push(drafter->scratch, &leg->course,
                 in_frame(drafter, curve->list[leg->reversed ? count - 1 - i : i]));
    if (ED_label(edge))
        drafter->layout->pieces.items[leg->arrow].centre = in_frame(drafter, ED_label(edge)->pos);
}

static struct vector read_graph(const struct drafter *drafter)
{
    struct piece *pieces = drafter->layout->pieces.items;
    for (uint32_t i = 1; i < drafter->layout->pieces.count; i++)
        if (pieces[i].holder == drafter->frame && drafter->proxies[i].joined)
            pieces[i].centre = in_frame(drafter, ND_coord(drafter->proxies[i].node));
    vec_each (struct leg, leg, &drafter->legs)
        if (leg->frame == drafter->frame)
            read_leg(drafter, leg);
    boxf all = GD_bb(drafter->graph);
    return in_frame(drafter, (pointf){all.UR.x, all.LL.y});
}

static void close_graph(struct drafter *drafter)
{
    if (drafter->laid_out)
        gvFreeLayout(drafter->context, drafter->graph);
    if (drafter->graph)
        agclose(drafter->graph);
    drafter->graph = NULL;
    drafter->laid_out = false;
}

static bool place_graph(struct drafter *drafter, struct vector *size)
{
    drafter->graph = agopen("model", Agdirected, NULL);
    if (!drafter->graph)
        arena_exhausted(drafter->scratch);
    build_graph(drafter);
    if (agnnodes(drafter->graph)) {
        drafter->laid_out = gvLayout(drafter->context, drafter->graph, "dot") == 0;
        if (!drafter->laid_out)
            return false;
        *size = read_graph(drafter);
    }
    close_graph(drafter);
    return true;
}

/* Returns the graph's new size. One with a gate stays as it is, for that to stay at its side. */
static struct vector fold_graph(const struct drafter *drafter, struct vector size)
{
    struct piece *pieces = drafter->layout->pieces.items;
    struct chain chain = {.size = size, .rank_gap = rank_gap(drafter)};
    for (uint32_t i = 1; i < drafter->layout->pieces.count; i++)
        if (pieces[i].holder == drafter->frame && drafter->proxies[i].joined)
            vec_push(drafter->scratch, &chain.nodes, &pieces[i]);
    vec_each (struct leg, leg, &drafter->legs) {
        if (leg->frame != drafter->frame)
            continue;
        if (leg->ends[0] == NO_INDEX || leg->ends[1] == NO_INDEX)
            return size;
        struct piece *arrow = &pieces[leg->arrow], *caption = arrow->size.x > 0 ? arrow : NULL;
        bool is_whole = leg->ends[0] == arrow->from && leg->ends[1] == arrow->to;
        vec_push(drafter->scratch, &chain.strands,
                 (struct strand){&pieces[leg->ends[0]], &pieces[leg->ends[1]], &leg->course,
                                 caption, is_whole && !caption});
    }
    chain_fold(drafter->scratch, &chain, drafter->downwards);
    return chain.size;
}

/* Puts the graph in hand below the pinned pieces, and returns the bounds of both. */
static struct bounds join_pinned(const struct drafter *drafter, struct vector graph)
{
    struct piece *pieces = drafter->layout->pieces.items;
    struct bounds pinned = place_pinned(drafter->layout, drafter->frame);
    struct vector corner = {pinned.low.x, pinned.high.y + GAP_BELOW_PINNED, 0};
    for (uint32_t i = 1; i < drafter->layout->pieces.count; i++)
        if (pieces[i].holder == drafter->frame && !pieces[i].is_pinned && !pieces[i].is_direct)
            pieces[i].centre = vector_add(pieces[i].centre, corner);
    vec_each (struct leg, leg, &drafter->legs)
        if (leg->frame == drafter->frame)
            vec_each (struct vector, point, &leg->course)
                *point = vector_add(*point, corner);
    return graph.y > 0 ? bounds_with(pinned, vector_add(corner, graph)) : pinned;
}

/* What no arrow touches. Signs come last among the pieces, but belong before frames and plots. */
static index_vec list_loose(const struct drafter *drafter)
{
    const struct piece *pieces = drafter->layout->pieces.items;
    index_vec signs = {0}, others = {0};
    for (uint32_t i = 1; i < drafter->layout->pieces.count; i++) {
        if (pieces[i].holder != drafter->frame || pieces[i].kind == PIECE_ARROW ||
            drafter->proxies[i].joined || pieces[i].is_pinned)
            continue;
        index_vec *list =
            pieces[i].element && pieces[i].element->figure == FIGURE_SIGN ? &signs : &others;
        vec_push(drafter->scratch, list, i);
    }
    vec_each (const uint32_t, other, &others)
        vec_push(drafter->scratch, &signs, *other);
    return signs;
}

bool fill_frame(struct drafter *drafter, uint32_t index)
{
    struct piece *pieces = drafter->layout->pieces.items, *frame = &pieces[index];
    drafter->frame = index;
    drafter->downwards = false;
    for (uint32_t i = 1; i < drafter->layout->pieces.count; i++)
        if (pieces[i].holder == index && pieces[i].kind != PIECE_ARROW)
            drafter->downwards |= pieces[i].element && pieces[i].element->downwards;
    index_vec loose = list_loose(drafter);
    struct vector content = {0};
    if (!place_graph(drafter, &content))
        return false;
    content = fold_graph(drafter, content);
    struct bounds taken =
        frame->holds_pinned ? join_pinned(drafter, content) : (struct bounds){.high = content};
    content = shelve(drafter->layout, &loose, taken);
    route_the_rest(drafter->layout, index);
    struct bounds padding = frame_padding(frame);
    struct vector size = vector_add(content, vector_add(padding.low, padding.high));
    frame->size = frame->room =
        (struct vector){ceil(fmax(size.x, frame_least_width(frame))), ceil(size.y), 0};
    frame->inset =
        vector_sub((struct vector){-content.x / 2, padding.low.y - size.y / 2, 0}, taken.low);
    fit_pinned_frame(frame, (struct bounds){taken.low, vector_add(taken.low, content)});
    return true;
}

/* ---- Its state ------------------------------------------------------------------------------ */

static int stay_silent(char *message)
{
    (void)message;
    return 0;
}

static void end_graphviz(void *object)
{
    struct drafter *drafter = object;
    close_graph(drafter);
    if (drafter->context)
        gvFreeContext(drafter->context);
    agseterrf(drafter->printer);
}

void begin_graphviz(struct drafter *drafter)
{
    use_plain_locale(drafter->scratch);
    drafter->printer = agseterrf(stay_silent);
    arena_defer(drafter->scratch, end_graphviz, drafter);
    if (!(drafter->context = gvContext()))
        arena_exhausted(drafter->scratch);
}

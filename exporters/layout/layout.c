/* Placing the pieces. What a frame holds is laid out as a graph of its own, and the frame is then
 * a node of the graph around it. An arrow that crosses frames has a leg in each of their graphs.
 *
 * Pieces with positions are no part of any graph, which then stands below them. */
#include "exporters/layout/drafter.h"

static void add_leg(struct drafter *drafter, uint32_t arrow, uint32_t frame, uint32_t from,
                    uint32_t to)
{
    vec_push(drafter->scratch, &drafter->legs,
             (struct leg){.arrow = arrow, .frame = frame, .ends = {from, to}});
    if (from != NO_INDEX)
        drafter->proxies[from].joined = drafter->proxies[from].has_exit = true;
    if (to != NO_INDEX)
        drafter->proxies[to].joined = true;
}

static void add_legs(struct drafter *drafter, uint32_t index)
{
    const struct piece *pieces = drafter->layout->pieces.items, *arrow = &pieces[index];
    uint32_t from = arrow->from, to = arrow->to;
    index_vec entered = {0};
    for (; pieces[from].holder != arrow->holder; from = pieces[from].holder)
        add_leg(drafter, index, pieces[from].holder, from, NO_INDEX);
    for (; pieces[to].holder != arrow->holder; to = pieces[to].holder)
        vec_push(drafter->scratch, &entered, to);
    add_leg(drafter, index, arrow->holder, from, to);
    while (entered.count--) {
        to = entered.items[entered.count];
        add_leg(drafter, index, pieces[to].holder, NO_INDEX, to);
    }
}

static struct vector origin_within(const struct drafter *drafter, uint32_t frame)
{
    const struct piece *piece = &drafter->layout->pieces.items[frame];
    return vector_add(piece->centre, piece->inset);
}

/* Ports lie on whole pixels, and apart, so an outer leg may just miss its gate. */
static void meet_at_gate(struct leg *before, struct leg *after)
{
    if (!before->course.count || !after->course.count)
        return;
    struct vector *end = &vec_last(&before->course), *start = after->course.items;
    double drop = start->y - end->y;
    if (before->ends[1] == NO_INDEX) {
        start[0].y -= drop;
        start[1].y -= drop;
    } else {
        end[0].y += drop;
        end[-1].y += drop;
    }
}

/* Moves everything from its frame to the page, and joins the legs. */
static void gather(const struct drafter *drafter)
{
    struct layout *layout = drafter->layout;
    struct piece *pieces = layout->pieces.items;
    pieces->centre = vector_times(pieces->size, 0.5);
    for (enum piece_kind kind = PIECE_FRAME; kind <= PIECE_NODE; kind++)
        for (struct piece *piece = pieces + 1; piece < pieces + layout->pieces.count; piece++)
            if (piece->kind == kind)
                piece->centre = vector_add(piece->centre, origin_within(drafter, piece->holder));
    vec_each (struct leg, leg, &drafter->legs) {
        vec_each (struct vector, point, &leg->course)
            *point = vector_add(*point, origin_within(drafter, leg->frame));
        if (leg > drafter->legs.items && leg[-1].arrow == leg->arrow)
            meet_at_gate(leg - 1, leg);
    }
    vec_each (const struct leg, leg, &drafter->legs)
        if (leg->course.count)
            course_append(layout->arena, &pieces[leg->arrow].course, &leg->course);
    vec_each (struct piece, arrow, &layout->pieces) {
        if (arrow->is_direct)
            course_move(arrow, origin_within(drafter, arrow->holder));
        else if (arrow->course.count)
            course_trim(layout->arena, arrow, &pieces[arrow->from], &pieces[arrow->to]);
    }
}

bool layout_arrange(struct layout *layout)
{
    struct arena *scratch = arena_child(layout->arena);
    struct drafter *drafter = arena_make(scratch, struct drafter);
    *drafter =
        (struct drafter){.scratch = scratch,
                         .layout = layout,
                         .proxies = arena_array(scratch, layout->pieces.count, struct proxy)};
    begin_graphviz(drafter);
    choose_pinned(layout);
    for (uint32_t i = 0; i < layout->pieces.count; i++)
        if (layout->pieces.items[i].kind == PIECE_ARROW && !layout->pieces.items[i].is_direct)
            add_legs(drafter, i);
    bool placed = true;
    for (uint32_t i = (uint32_t)layout->pieces.count; placed && i--;)
        if (layout->pieces.items[i].kind == PIECE_FRAME)
            placed = fill_frame(drafter, i);
    if (placed)
        gather(drafter);
    arena_free(scratch);
    return placed;
}

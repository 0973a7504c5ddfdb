/* Rows of the pieces that no arrow touches. Graphviz would put them all into its first rank. */
#include "exporters/layout/layout.h"

#define GAP 18.0
#define SHAPE 3.0 /* the ratio of width to height that the rows aim at */
#define MOST_GROWTH 2.0

struct row {
    size_t first, end; /* among the loose pieces */
    struct vector size;
    size_t growing;
};

static bool can_grow(const struct piece *piece)
{
    return piece->kind == PIECE_FRAME || (piece->element && piece->element->figure == FIGURE_PLOT);
}

/* Small symbols do not share a row with frames and plots. */
static struct row fill_row(const struct piece *pieces, const index_vec *loose, size_t first,
                           double width)
{
    struct row row = {first, first, {-GAP, 0, 0}, 0};
    for (; row.end < loose->count; row.end++) {
        const struct piece *piece = &pieces[loose->items[row.end]];
        if (row.end > first &&
            (row.size.x + piece->room.x / 2 > width || can_grow(piece) != (row.growing > 0)))
            break;
        row.size =
            (struct vector){row.size.x + GAP + piece->room.x, fmax(row.size.y, piece->room.y), 0};
        row.growing += can_grow(piece);
    }
    return row;
}

static void place_row(struct piece *pieces, const index_vec *loose, struct row row,
                      struct vector pen, double width)
{
    double spare = row.growing && width < (MOST_GROWTH + 0.2) * row.size.x ? width - row.size.x : 0;
    for (size_t i = row.first; i < row.end; i++) {
        struct piece *piece = &pieces[loose->items[i]];
        if (row.growing) {
            struct vector more = {spare / (double)row.growing, row.size.y - piece->room.y, 0};
            piece->size = vector_add(piece->size, more);
            piece->room = vector_add(piece->room, more);
        }
        piece->centre = (struct vector){pen.x + piece->room.x / 2, pen.y + row.size.y / 2, 0};
        pen.x += piece->room.x + GAP;
    }
}

struct vector shelve(struct layout *layout, const index_vec *loose, struct bounds taken)
{
    struct vector graph = vector_sub(taken.high, taken.low);
    struct piece *pieces = layout->pieces.items;
    double area = 0;
    vec_each (const uint32_t, index, loose)
        area += (pieces[*index].room.x + GAP) * (pieces[*index].room.y + GAP);
    bool beside = graph.y > graph.x;
    double aim = beside ? area / graph.y : fmax(graph.x, sqrt(SHAPE * area));
    double width = beside ? 0 : graph.x;
    VEC(struct row) rows = {0};
    for (size_t first = 0; first < loose->count; first = vec_last(&rows).end) {
        vec_push(layout->arena, &rows, fill_row(pieces, loose, first, aim));
        width = fmax(width, vec_last(&rows).size.x);
    }
    struct vector pen = {beside ? graph.x + GAP : 0, beside || graph.y == 0 ? 0 : graph.y + GAP, 0};
    struct vector whole = graph;
    vec_each (const struct row, row, &rows) {
        place_row(pieces, loose, *row, vector_add(taken.low, pen), width);
        whole = (struct vector){pen.x + width, fmax(whole.y, pen.y + row->size.y), 0};
        pen.y += row->size.y + GAP;
    }
    return whole;
}

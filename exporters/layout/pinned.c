/* Placing the pieces of a frame that have positions, and those that only hang on to them. */
#include "exporters/layout/layout.h"

#include "scene/spatial.h"

/* In pixels. */
#define TUCK_GAP 22.0
#define CLEARANCE 6.0
#define LEAST_PADDING 4.0
#define LINE_STEP 12.0

enum { RINGS = 4, MOST_SAMPLES = 64 };

/* ---- Which pieces these are ----------------------------------------------------------------- */

/* A node is tucked in beside a placed neighbour, if it has no other neighbours than such. */
static void find_hosts(const struct layout *layout)
{
    struct piece *pieces = layout->pieces.items;
    bool *is_free = arena_array(layout->arena, layout->pieces.count, bool);
    vec_each (const struct piece, arrow, &layout->pieces) {
        const uint32_t ends[] = {arrow->from, arrow->to};
        for (int i = 0; i < 2 && arrow->kind == PIECE_ARROW; i++) {
            struct piece *end = &pieces[ends[i]];
            uint32_t other = ends[!i];
            while (other && pieces[other].holder != end->holder)
                other = pieces[other].holder;
            if (other && pieces[other].is_pinned)
                end->host = end->host ? end->host : other;
            else
                is_free[ends[i]] |= other != ends[i];
        }
    }
    vec_each (struct piece, piece, &layout->pieces)
        if (piece->is_pinned || piece->kind != PIECE_NODE || is_free[piece - pieces])
            piece->host = 0;
}

void choose_pinned(struct layout *layout)
{
    struct piece *pieces = layout->pieces.items;
    vec_each (struct piece, piece, &layout->pieces)
        piece->is_pinned = piece->pin->is_placed;
    find_hosts(layout);
    vec_each (struct piece, piece, &layout->pieces) {
        piece->is_pinned |= piece->host != 0;
        if (piece->is_pinned)
            pieces[piece->holder].holds_pinned = true;
    }
    choose_direct_arrows(layout);
}

/* ---- Free places ---------------------------------------------------------------------------- */

/* The pinned pieces directly within a frame, and the arrows between them. */
struct company {
    struct layout *layout;
    const struct piece *frame;
    VEC(struct piece *) placed, arrows;
};

static struct bounds extent_of(const struct piece *piece)
{
    return piece->kind == PIECE_NODE ? bounds_moved(node_extent(piece), piece->centre)
                                     : bounds_around(piece->centre, piece->size);
}

static bool shares_sheet(const struct piece *frame)
{
    return frame->pin->is_placed && !frame->pin->has_sheet;
}

static size_t count_clashes(const struct company *company, const struct piece *piece)
{
    const struct pin *frame = company->frame->pin;
    struct bounds box = bounds_grown(extent_of(piece), CLEARANCE);
    struct bounds room = bounds_around(frame->at, frame->size);
    room.low.y += frame_padding(company->frame).low.y / 2;
    size_t clashes = shares_sheet(company->frame) && frame->size.x > 0 &&
                     !(bounds_hold(room, box.low) && bounds_hold(room, box.high));
    vec_each (struct piece *const, other, &company->placed)
        clashes += 2 * (size_t)bounds_meet(box, extent_of(*other));
    return clashes;
}

static void tuck(const struct company *company, struct piece *piece)
{
    static const struct vector ways[] = {{-1, 0, 0},  {0, -1, 0}, {0, 1, 0},  {1, 0, 0},
                                         {-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}};
    const struct piece *host = &company->layout->pieces.items[piece->host];
    struct vector apart = vector_times(vector_add(host->room, piece->room), 0.5), best = {0};
    /* A dot stands close, and before its host. An element leaves room for it and for a caption. */
    size_t fewest = SIZE_MAX, first = piece->element ? 2 : 0;
    for (size_t i = 0; fewest && i < RINGS * COUNT_OF(ways); i++) {
        size_t ring = i / COUNT_OF(ways);
        struct vector way = ways[(i + first) % COUNT_OF(ways)];
        double gap = TUCK_GAP * (double)(1 + 2 * ring + first);
        piece->centre = vector_add(
            host->centre, (struct vector){way.x * (apart.x + gap), way.y * (apart.y + gap), 0});
        size_t clashes = count_clashes(company, piece);
        if (clashes < fewest) {
            fewest = clashes;
            best = piece->centre;
        }
    }
    piece->centre = best;
}

/* ---- Names ---------------------------------------------------------------------------------- */

static void add_obstacles(struct spatial *obstacles, const struct piece *arrow)
{
    for (size_t curve = 0; 3 * curve + 1 < arrow->course.count; curve++) {
        const struct vector *p = &arrow->course.items[3 * curve];
        int steps = (int)fmin(ceil(vector_distance(p[0], p[3]) / LINE_STEP), MOST_SAMPLES) + 1;
        for (int i = 0; i <= steps; i++) {
            struct vector at = course_point(&arrow->course, (double)curve + (double)i / steps);
            spatial_add(obstacles, bounds_around(at, (struct vector){4, 4, 0}), 1);
        }
    }
    if (arrow->course.count)
        spatial_add(obstacles, bounds_around(arrow->tip, (struct vector){8, 8, 0}), 2);
}

/* The item of an obstacle is how much it weighs. */
static uint32_t weigh_obstacles(const struct spatial *obstacles, const struct piece *node)
{
    struct spatial_found found;
    struct bounds words = node_outer_words(node);
    uint32_t weight = 0;
    if (bounds_are_empty(words))
        return 0;
    spatial_search_box(obstacles, bounds_moved(words, node->centre), &found);
    for (size_t i = 0; i < found.count; i++)
        weight += found.items[i];
    return weight;
}

/* Names stay where their symbol has them, unless another side is freer. */
static void choose_sides(const struct company *company)
{
    struct spatial obstacles = {.arena = company->layout->arena};
    vec_each (struct piece *const, piece, &company->placed)
        spatial_add(&obstacles, bounds_around((*piece)->centre, (*piece)->size), 8);
    vec_each (struct piece *const, arrow, &company->arrows)
        add_obstacles(&obstacles, *arrow);
    spatial_build(&obstacles);
    vec_each (struct piece *const, piece, &company->placed) {
        if ((*piece)->kind != PIECE_NODE || (*piece)->side != SIDE_ANY)
            continue;
        struct piece trial = **piece;
        uint32_t least = weigh_obstacles(&obstacles, &trial);
        for (trial.side = SIDE_TOP; least && trial.side < SIDE_COUNT; trial.side++) {
            uint32_t weight = weigh_obstacles(&obstacles, &trial);
            if (weight < least) {
                least = weight;
                (*piece)->side = trial.side;
            }
        }
    }
}

/* ---- A frame -------------------------------------------------------------------------------- */

static bool is_pinned_in(const struct piece *pieces, uint32_t end, uint32_t frame)
{
    while (pieces[end].holder != frame)
        end = pieces[end].holder;
    return pieces[end].is_pinned;
}

static bool joins_pinned(const struct piece *pieces, const struct piece *arrow)
{
    return is_pinned_in(pieces, arrow->from, arrow->holder) &&
           is_pinned_in(pieces, arrow->to, arrow->holder);
}

static struct company assemble(struct layout *layout, uint32_t frame)
{
    struct company company = {layout, &layout->pieces.items[frame], {0}, {0}};
    vec_each (struct piece, piece, &layout->pieces) {
        if (piece->holder != frame || !piece->is_pinned || piece->host)
            continue;
        if (piece->kind == PIECE_NODE)
            piece->centre = piece->pin->at;
        vec_push(layout->arena, &company.placed, piece);
    }
    vec_each (struct piece, piece, &layout->pieces) {
        if (piece->holder != frame || !piece->host)
            continue;
        tuck(&company, piece);
        vec_push(layout->arena, &company.placed, piece);
    }
    vec_each (struct piece, arrow, &layout->pieces) {
        if (arrow->holder != frame || !arrow->is_direct ||
            !joins_pinned(layout->pieces.items, arrow))
            continue;
        route_arrow(layout, arrow, true);
        vec_push(layout->arena, &company.arrows, arrow);
    }
    return company;
}

struct bounds place_pinned(struct layout *layout, uint32_t frame)
{
    struct company company = assemble(layout, frame);
    choose_sides(&company);
    struct bounds all = BOUNDS_EMPTY;
    vec_each (struct piece *const, piece, &company.placed)
        all = bounds_join(all, extent_of(*piece));
    /* Arrows do not make a frame larger than it is said to be. */
    if (shares_sheet(company.frame) && company.frame->pin->size.x > 0)
        return all;
    vec_each (struct piece *const, arrow, &company.arrows) {
        all = bounds_join(all, bounds_of_points(&(*arrow)->course));
        if ((*arrow)->course.count && (*arrow)->size.x > 0)
            all = bounds_join(all, extent_of(*arrow));
    }
    return all;
}

void route_the_rest(const struct layout *layout, uint32_t frame)
{
    vec_each (struct piece, arrow, &layout->pieces)
        if (arrow->holder == frame && arrow->is_direct &&
            !joins_pinned(layout->pieces.items, arrow))
            route_arrow(layout, arrow, false);
}

void fit_pinned_frame(struct piece *frame, struct bounds content)
{
    const struct pin *pin = frame->pin;
    if (!frame->holds_pinned || !shares_sheet(frame)) {
        frame->size = frame->room =
            (struct vector){fmax(frame->size.x, pin->size.x), fmax(frame->size.y, pin->size.y), 0};
        frame->centre = pin->at;
        return;
    }
    struct bounds box = bounds_around(vector_times(frame->inset, -1), frame->size);
    if (pin->has_point && pin->size.x > 0) {
        box = bounds_grown(content, LEAST_PADDING);
        box.low.y = content.low.y - frame_header(frame) - LEAST_PADDING;
        box = bounds_join(box, bounds_around(pin->at, pin->size));
    }
    frame->centre = bounds_centre(box);
    frame->inset = vector_times(frame->centre, -1);
    frame->size = frame->room = (struct vector){bounds_size(box).x, bounds_size(box).y, 0};
}

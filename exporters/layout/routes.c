/* The courses of the arrows that Graphviz does not lead: those that a scene's positions decide. */
#include "exporters/layout/layout.h"

/* In pixels. */
#define LONGEST_CURVE 200.0 /* since a course is trimmed in steps along each curve */
#define TOUCHING 4.0
#define TWIN_GAP 14.0
#define LOOP_REACH 20.0

#define WIDEST_BEND (150 * DEGREE)

static void add_curve(struct arena *arena, vector_vec *course, struct vector first,
                      struct vector second, struct vector end)
{
    vec_push(arena, course, first);
    vec_push(arena, course, second);
    vec_push(arena, course, end);
}

static void add_line(struct arena *arena, vector_vec *course, struct vector end)
{
    struct vector start = vec_last(course);
    int steps = 3 * (int)fmin(ceil(vector_distance(start, end) / LONGEST_CURVE), 20);
    for (int i = 1; i <= steps; i++)
        vec_push(arena, course, vector_between(start, end, (double)i / steps));
}

/* The curve up to point `i`. At each point it runs as the line between the points before and after
 * it does. */
static void add_smooth(struct arena *arena, vector_vec *course, const vector_vec *points, size_t i)
{
    const struct vector *p = points->items;
    double reach = vector_distance(p[i - 1], p[i]) / 3;
    struct vector out = vector_unit(vector_sub(p[i], p[i > 1 ? i - 2 : 0]));
    struct vector in = vector_unit(vector_sub(p[i + 1 < points->count ? i + 1 : i], p[i - 1]));
    add_curve(arena, course, vector_add(p[i - 1], vector_times(out, reach)),
              vector_sub(p[i], vector_times(in, reach)), p[i]);
}

static struct vector heading(double angle, double length)
{
    return (struct vector){length * cos(angle), length * sin(angle), 0};
}

/* An arc of a circle, which sets out at `bend` from the straight way. */
static void add_arc(struct arena *arena, vector_vec *course, struct vector end, double bend)
{
    enum { CURVES = 4 };
    if (fabs(bend) < DEGREE) {
        add_line(arena, course, end);
        return;
    }
    struct vector chord = vector_sub(end, vec_last(course));
    double radius = vector_length(chord) / (2 * sin(bend)), turn = 2 * bend / CURVES;
    double first = atan2(chord.y, chord.x) + bend, reach = 4.0 / 3 * radius * tan(turn / 4);
    for (int i = 0; i < CURVES; i++) {
        double angle = first - i * turn;
        struct vector from = vec_last(course);
        struct vector to = vector_add(from, heading(angle - turn / 2, 2 * radius * sin(turn / 2)));
        add_curve(arena, course, vector_add(from, heading(angle, reach)),
                  vector_sub(to, heading(angle - turn, reach)), to);
    }
}

/* Arrows between the same two pieces fan out around the straight way. */
static double bend_of(const struct piece *arrow, struct vector chord)
{
    if (arrow->pin->has_angle) {
        double bend = remainder(arrow->pin->angle - atan2(chord.y, chord.x), 2 * HALF_TURN);
        return fmax(fmin(bend, WIDEST_BEND), -WIDEST_BEND);
    }
    double aside = TWIN_GAP * (2.0 * arrow->twin + 1 - arrow->twins);
    return 2 * atan2(arrow->from < arrow->to ? aside : -aside, vector_length(chord) / 2);
}

/* Loops stand at the corners of their piece, where other arrows seldom end. */
static vector_vec points_of_loop(struct arena *arena, const struct piece *arrow,
                                 const struct piece *end)
{
    static const struct vector corners[] = {{1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {-1, 1, 0}};
    static const struct vector shape[] = {
        {-1.1, -0.6, 0}, {-0.45, 0.7, 0}, {0.6, 0.6, 0}, {0.7, -0.45, 0}, {-0.6, -1.1, 0}};
    struct vector way = corners[arrow->twin % COUNT_OF(corners)];
    size_t round = arrow->twin / COUNT_OF(corners);
    double reach = LOOP_REACH * (double)(1 + 2 * round);
    vector_vec points = {0};
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        struct vector at = vector_add(vector_times(end->size, 0.5), vector_times(shape[i], reach));
        at = (struct vector){way.x * fmax(at.x, 0), way.y * fmax(at.y, 0), 0};
        vec_push(arena, &points, vector_add(end->centre, at));
    }
    return points;
}

static bool touches(const struct piece *piece, struct vector point)
{
    return bounds_hold(bounds_grown(bounds_around(piece->centre, piece->size), TOUCHING), point);
}

static vector_vec points_of_way(struct arena *arena, const vector_vec *via,
                                const struct piece ends[2])
{
    vector_vec points = {0};
    bool leaves = touches(&ends[0], via->items[0]);
    if (!leaves)
        vec_push(arena, &points, ends[0].centre);
    vec_each (const struct vector, point, via)
        vec_push(arena, &points, *point);
    if (!touches(&ends[1], vec_last(via)) || points.count == 1)
        vec_push(arena, &points, ends[1].centre);
    return points;
}

static void lay_course(struct arena *arena, struct piece *arrow, const struct piece ends[2],
                       const vector_vec *via)
{
    vector_vec *course = &arrow->course;
    bool is_loop = arrow->from == arrow->to && via->count < 2;
    course->count = 0;
    if (!is_loop && !via->count) {
        vec_push(arena, course, ends[0].centre);
        add_arc(arena, course, ends[1].centre,
                bend_of(arrow, vector_sub(ends[1].centre, ends[0].centre)));
        return;
    }
    vector_vec points =
        is_loop ? points_of_loop(arena, arrow, ends) : points_of_way(arena, via, ends);
    for (size_t i = 0; i < points.count; i++) {
        if (i == 0)
            vec_push(arena, course, points.items[i]);
        else if (is_loop || arrow->pin->is_curved)
            add_smooth(arena, course, &points, i);
        else
            add_line(arena, course, points.items[i]);
    }
}

/* Beside the middle: outside a bend, and else above or to the right. */
static void place_caption(struct piece *arrow)
{
    double t = course_middle(&arrow->course);
    struct vector middle = course_point(&arrow->course, t);
    struct vector along = course_direction(&arrow->course, t), out = {along.y, -along.x, 0};
    double bulge = vector_dot(
        out, vector_sub(middle, vector_between(arrow->course.items[0], arrow->tip, 0.5)));
    if (fabs(bulge) > 1 ? bulge < 0 : out.x < out.y)
        out = vector_times(out, -1);
    double reach = (fabs(out.x) * arrow->room.x + fabs(out.y) * arrow->room.y) / 2;
    arrow->centre = vector_add(vector_add(middle, vector_times(out, reach)), arrow->pin->shift);
}

/* A copy of a piece, as it stands in one of the frames around it. */
static struct piece seen_from(const struct layout *layout, uint32_t index, uint32_t frame)
{
    const struct piece *pieces = layout->pieces.items;
    struct piece seen = pieces[index];
    for (index = seen.holder; index != frame; index = pieces[index].holder)
        seen.centre =
            vector_add(seen.centre, vector_add(pieces[index].centre, pieces[index].inset));
    return seen;
}

void route_arrow(const struct layout *layout, struct piece *arrow, bool heeds_via)
{
    const struct piece ends[] = {seen_from(layout, arrow->from, arrow->holder),
                                 seen_from(layout, arrow->to, arrow->holder)};
    lay_course(layout->arena, arrow, ends, heeds_via ? &arrow->pin->via : &(vector_vec){0});
    course_trim(layout->arena, arrow, &ends[0], &ends[1]);
    if (arrow->course.count && arrow->size.x > 0)
        place_caption(arrow);
}

/* ---- Which arrows these are ----------------------------------------------------------------- */

static bool is_bound_by_pins(const struct piece *pieces, uint32_t end, uint32_t frame)
{
    for (; end != frame; end = pieces[end].holder)
        if (pieces[end].is_pinned ||
            (pieces[end].holder != frame && pieces[pieces[end].holder].holds_pinned))
            return true;
    return false;
}

void choose_direct_arrows(struct layout *layout)
{
    struct piece *pieces = layout->pieces.items;
    struct names pairs = {.arena = layout->arena};
    uint32_t *counts = arena_array(layout->arena, layout->pieces.count, uint32_t);
    uint32_t *pair_of = arena_array(layout->arena, layout->pieces.count, uint32_t);
    vec_each (struct piece, arrow, &layout->pieces) {
        arrow->is_direct =
            arrow->kind == PIECE_ARROW && (is_bound_by_pins(pieces, arrow->from, arrow->holder) ||
                                           is_bound_by_pins(pieces, arrow->to, arrow->holder));
        if (!arrow->is_direct)
            continue;
        /* One that is told its way is no twin of any other. */
        bool is_led = arrow->pin->has_angle || arrow->pin->via.count > (arrow->from == arrow->to);
        uint32_t low = arrow->from < arrow->to ? arrow->from : arrow->to;
        uint32_t pair = pair_of[arrow - pieces] = names_add(
            &pairs, arena_format(layout->arena, "%u %u %td", (unsigned)low,
                                 (unsigned)(arrow->from + arrow->to), is_led ? arrow - pieces : 0));
        arrow->twin = counts[pair]++;
    }
    vec_each (struct piece, arrow, &layout->pieces)
        arrow->twins = counts[pair_of[arrow - pieces]];
}

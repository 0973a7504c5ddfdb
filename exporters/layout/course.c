/* The curves of arrows. */
#include "exporters/layout/layout.h"

#define STEP (1.0 / 256)
#define END_GAP 1.0 /* in pixels */

static size_t curve_count(const vector_vec *course)
{
    return (course->count - 1) / 3;
}

/* De Casteljau's construction with a share for each round. With three alike it gives a point of the
 * curve, and with two values the control points of the stretch between them. */
static struct vector blossom(const struct vector p[4], double a, double b, double c)
{
    struct vector inner = vector_between(p[1], p[2], a);
    return vector_between(vector_between(vector_between(p[0], p[1], a), inner, b),
                          vector_between(inner, vector_between(p[2], p[3], a), b), c);
}

struct vector course_point(const vector_vec *course, double t)
{
    double curve = fmax(fmin(floor(t), (double)curve_count(course) - 1), 0), share = t - curve;
    return blossom(&course->items[3 * (size_t)curve], share, share, share);
}

struct vector course_direction(const vector_vec *course, double t)
{
    return vector_unit(vector_sub(course_point(course, fmin(t + 0.02, (double)curve_count(course))),
                                  course_point(course, fmax(t - 0.02, 0))));
}

double course_middle(const vector_vec *course)
{
    double ends[2] = {0, (double)curve_count(course)}, walked[2] = {0};
    while (ends[0] < ends[1]) {
        int side = walked[1] < walked[0];
        double next = ends[side] + (side ? -STEP : STEP);
        walked[side] +=
            vector_distance(course_point(course, ends[side]), course_point(course, next));
        ends[side] = next;
    }
    return ends[0];
}

static bool is_within_polygon(const vector_vec *corners, struct vector point)
{
    bool within = false;
    for (size_t i = 0; i < corners->count; i++) {
        struct vector a = corners->items[i], b = corners->items[(i + 1) % corners->count];
        if ((a.y > point.y) != (b.y > point.y))
            within ^= point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return within;
}

static bool covers(const struct piece *piece, struct vector point)
{
    struct vector offset = vector_sub(point, piece->centre);
    struct vector share = {offset.x / (piece->size.x + 2 * END_GAP),
                           offset.y / (piece->size.y + 2 * END_GAP), 0};
    if (piece->kind == PIECE_FRAME || !piece->symbol->outline.count)
        return fabs(share.x) < 0.5 && fabs(share.y) < 0.5;
    struct vector drawn = bounds_size(piece->symbol->body);
    return is_within_polygon(&piece->symbol->outline,
                             (struct vector){share.x * drawn.x, share.y * drawn.y, 0});
}

static vector_vec stretch_of(struct arena *arena, const vector_vec *course, double from, double to)
{
    vector_vec stretch = {0};
    vec_push(arena, &stretch, course_point(course, from));
    for (size_t curve = (size_t)from; (double)curve < to; curve++) {
        const struct vector *p = &course->items[3 * curve];
        double a = fmax(from - (double)curve, 0), b = fmin(to - (double)curve, 1);
        vec_push(arena, &stretch, blossom(p, a, a, b));
        vec_push(arena, &stretch, blossom(p, a, b, b));
        vec_push(arena, &stretch, blossom(p, b, b, b));
    }
    return stretch;
}

void course_append(struct arena *arena, vector_vec *course, const vector_vec *more)
{
    if (!course->count)
        vec_push(arena, course, more->items[0]);
    struct vector end = vec_last(course);
    for (int i = 1; i <= 3 && vector_distance(end, more->items[0]) > END_GAP; i++)
        vec_push(arena, course, vector_between(end, more->items[0], i / 3.0));
    for (size_t i = 1; i < more->count; i++)
        vec_push(arena, course, more->items[i]);
}

void course_trim(struct arena *arena, struct piece *arrow, const struct piece *tail,
                 const struct piece *head)
{
    const vector_vec *course = &arrow->course;
    double from = 0, to = (double)curve_count(course);
    while (from < to && covers(tail, course_point(course, from)))
        from += STEP;
    while (from < to && covers(head, course_point(course, to)))
        to -= STEP;
    if (from >= to) {
        arrow->course.count = 0;
        return;
    }
    arrow->tip = course_point(course, to);
    const struct symbol_design *symbol = arrow->symbol;
    double length =
        symbol->head == NO_INDEX ? 0 : bounds_size(symbol_bounds(symbol, symbol->head)).x;
    while (to > from + STEP && vector_distance(course_point(course, to), arrow->tip) < 0.9 * length)
        to -= STEP;
    arrow->course = stretch_of(arena, course, from, to);
}

void course_move(struct piece *arrow, struct vector offset)
{
    arrow->tip = vector_add(arrow->tip, offset);
    vec_each (struct vector, point, &arrow->course)
        *point = vector_add(*point, offset);
}

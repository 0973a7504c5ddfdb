#include "scene/geometry.h"

#include "base/number.h"
#include "base/text.h"

struct vector vector_cross(struct vector a, struct vector b)
{
    return (struct vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct vector vector_unit(struct vector a)
{
    double length = vector_length(a);
    return length > 0 ? vector_times(a, 1 / length) : (struct vector){0};
}

int vector_longest_axis(struct vector a)
{
    int axis = fabs(a.y) > fabs(a.x);
    return fabs(a.z) > fabs(vector_part(a, axis)) ? 2 : axis;
}

double distance_to_segment(struct vector point, struct vector from, struct vector to)
{
    struct vector along = vector_sub(to, from);
    double squared = vector_dot(along, along);
    double share = squared > 0 ? vector_dot(vector_sub(point, from), along) / squared : 0;
    return vector_distance(point, vector_between(from, to, fmin(fmax(share, 0), 1)));
}

struct affine affine_move(struct vector offset)
{
    struct affine map = AFFINE_IDENTITY;
    map.origin = offset;
    return map;
}

struct affine affine_scale(struct vector factors)
{
    return (struct affine){.x.x = factors.x, .y.y = factors.y, .z.z = factors.z};
}

/* Rodrigues' formula. */
static struct vector turned(struct vector point, struct vector axis, double radians)
{
    struct vector along = vector_times(axis, vector_dot(axis, point));
    struct vector across = vector_times(vector_sub(point, along), cos(radians));
    struct vector around = vector_times(vector_cross(axis, point), sin(radians));
    return vector_add(along, vector_add(across, around));
}

struct affine affine_turn(struct turn turn)
{
    struct vector axis = vector_unit(turn.axis);
    if (vector_length(axis) == 0)
        return AFFINE_IDENTITY;
    return (struct affine){.x = turned(vector_of_axis(0), axis, turn.radians),
                           .y = turned(vector_of_axis(1), axis, turn.radians),
                           .z = turned(vector_of_axis(2), axis, turn.radians)};
}

struct vector affine_direction(const struct affine *map, struct vector direction)
{
    struct vector flat =
        vector_add(vector_times(map->x, direction.x), vector_times(map->y, direction.y));
    return vector_add(flat, vector_times(map->z, direction.z));
}

struct vector affine_point(const struct affine *map, struct vector point)
{
    return vector_add(affine_direction(map, point), map->origin);
}

struct affine affine_compose(struct affine outer, struct affine inner)
{
    return (struct affine){affine_direction(&outer, inner.x), affine_direction(&outer, inner.y),
                           affine_direction(&outer, inner.z), affine_point(&outer, inner.origin)};
}

struct affine affine_inverse(struct affine map)
{
    double volume = vector_dot(map.x, vector_cross(map.y, map.z));
    if (!isnormal(volume))
        return AFFINE_IDENTITY;
    struct vector a = vector_times(vector_cross(map.y, map.z), 1 / volume);
    struct vector b = vector_times(vector_cross(map.z, map.x), 1 / volume);
    struct vector c = vector_times(vector_cross(map.x, map.y), 1 / volume);
    struct affine inverse = {.x = {a.x, b.x, c.x}, .y = {a.y, b.y, c.y}, .z = {a.z, b.z, c.z}};
    inverse.origin = vector_times(affine_direction(&inverse, map.origin), -1);
    return inverse;
}

/* Each row is a multiple of the quaternion; that with the largest diagonal is the most exact. */
struct turn affine_as_turn(struct affine map)
{
    struct vector x = map.x, y = map.y, z = map.z;
    const double rows[4][4] = {{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                               {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                               {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                               {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (rows[i][i] > rows[best][best])
            best = i;
    struct vector axis = {rows[best][1], rows[best][2], rows[best][3]};
    if (vector_length(axis) < 1e-9)
        return (struct turn){{0, 0, 1}, 0};
    return (struct turn){vector_unit(axis), 2 * atan2(vector_length(axis), rows[best][0])};
}

bool bounds_are_empty(struct bounds bounds)
{
    return !(bounds.low.x <= bounds.high.x);
}

struct bounds bounds_of_points(const vector_vec *points)
{
    struct bounds bounds = BOUNDS_EMPTY;
    vec_each (const struct vector, point, points)
        bounds = bounds_with(bounds, *point);
    return bounds;
}

struct bounds bounds_around(struct vector centre, struct vector size)
{
    struct vector half = vector_times(size, 0.5);
    return (struct bounds){vector_sub(centre, half), vector_add(centre, half)};
}

struct bounds bounds_moved(struct bounds bounds, struct vector offset)
{
    return (struct bounds){vector_add(bounds.low, offset), vector_add(bounds.high, offset)};
}

struct bounds bounds_join(struct bounds a, struct bounds b)
{
    return (struct bounds){
        {fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y), fmin(a.low.z, b.low.z)},
        {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y), fmax(a.high.z, b.high.z)}};
}

struct bounds bounds_with(struct bounds bounds, struct vector point)
{
    return bounds_join(bounds, (struct bounds){point, point});
}

struct bounds bounds_grown(struct bounds bounds, double margin)
{
    struct vector step = {margin, margin, margin};
    return (struct bounds){vector_sub(bounds.low, step), vector_add(bounds.high, step)};
}

bool bounds_hold(struct bounds bounds, struct vector point)
{
    return point.x >= bounds.low.x && point.x <= bounds.high.x && point.y >= bounds.low.y &&
           point.y <= bounds.high.y && point.z >= bounds.low.z && point.z <= bounds.high.z;
}

bool bounds_meet(struct bounds a, struct bounds b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

double bounds_distance(struct bounds bounds, struct vector point)
{
    struct vector nearest = {fmin(fmax(point.x, bounds.low.x), bounds.high.x),
                             fmin(fmax(point.y, bounds.low.y), bounds.high.y),
                             fmin(fmax(point.z, bounds.low.z), bounds.high.z)};
    return vector_distance(point, nearest);
}

struct vector bounds_centre(struct bounds bounds)
{
    return bounds_are_empty(bounds) ? (struct vector){0}
                                    : vector_between(bounds.low, bounds.high, 0.5);
}

struct vector bounds_size(struct bounds bounds)
{
    return bounds_are_empty(bounds) ? (struct vector){0} : vector_sub(bounds.high, bounds.low);
}

double bounds_diagonal(struct bounds bounds)
{
    return vector_length(bounds_size(bounds));
}

size_t scan_numbers(const char **text, double *numbers, size_t most)
{
    size_t count = 0;
    while (*text && count < most) {
        while (is_space(**text) || **text == ',')
            ++*text;
        double number = 0;
        size_t length = number_scan(*text, &number);
        if (!length || !isfinite(number))
            break;
        *text += length;
        numbers[count++] = number;
    }
    return count;
}

/* Points, affine maps and boxes in three dimensions. A flat drawing lies in the plane z = 0. */
#ifndef RUBE_SCENE_GEOMETRY_H
#define RUBE_SCENE_GEOMETRY_H

#include "base/vec.h"

#include <math.h>

#define HALF_TURN 3.14159265358979323846
#define DEGREE (HALF_TURN / 180)

struct vector {
    double x, y, z;
};

typedef VEC(struct vector) vector_vec;

static inline struct vector vector_add(struct vector a, struct vector b)
{
    return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vector vector_sub(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct vector vector_times(struct vector a, double factor)
{
    return (struct vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vector_dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vector_length(struct vector a)
{
    return sqrt(vector_dot(a, a));
}

static inline double vector_distance(struct vector a, struct vector b)
{
    return vector_length(vector_sub(a, b));
}

/* The point that is `share` of the way from a to b. */
static inline struct vector vector_between(struct vector a, struct vector b, double share)
{
    return vector_add(a, vector_times(vector_sub(b, a), share));
}

/* Axes are numbered from 0 for x. */
static inline double vector_part(struct vector a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline struct vector vector_of_axis(int axis)
{
    return (struct vector){axis == 0, axis == 1, axis == 2};
}

struct vector vector_cross(struct vector a, struct vector b);
/* A zero vector stays zero. */
struct vector vector_unit(struct vector a);
int vector_longest_axis(struct vector a);
double distance_to_segment(struct vector point, struct vector from, struct vector to);

/* Where a map takes the three unit vectors and the origin. */
struct affine {
    struct vector x, y, z, origin;
};

#define AFFINE_IDENTITY ((struct affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* A right-handed turn about an axis of any length. About a zero axis nothing turns. */
struct turn {
    struct vector axis;
    double radians;
};

struct affine affine_move(struct vector offset);
struct affine affine_scale(struct vector factors);
struct affine affine_turn(struct turn turn);
/* The map that applies `inner` and then `outer`. */
struct affine affine_compose(struct affine outer, struct affine inner);
/* The identity if there is no inverse. */
struct affine affine_inverse(struct affine map);
/* The turn that a map with orthonormal, right-handed axes makes. */
struct turn affine_as_turn(struct affine map);
struct vector affine_point(const struct affine *map, struct vector point);
struct vector affine_direction(const struct affine *map, struct vector direction);

struct bounds {
    struct vector low, high;
};

#define BOUNDS_EMPTY \
    ((struct bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

bool bounds_are_empty(struct bounds bounds);
struct bounds bounds_with(struct bounds bounds, struct vector point);
struct bounds bounds_of_points(const vector_vec *points);
struct bounds bounds_around(struct vector centre, struct vector size);
struct bounds bounds_moved(struct bounds bounds, struct vector offset);
struct bounds bounds_join(struct bounds a, struct bounds b);
struct bounds bounds_grown(struct bounds bounds, double margin);
bool bounds_hold(struct bounds bounds, struct vector point);
bool bounds_meet(struct bounds a, struct bounds b);
/* 0 within the box. */
double bounds_distance(struct bounds bounds, struct vector point);
/* Empty bounds have their centre at the origin, and no size. */
struct vector bounds_centre(struct bounds bounds);
struct vector bounds_size(struct bounds bounds);
double bounds_diagonal(struct bounds bounds);

/* Reads up to `most` finite numbers, separated by white space or commas, and moves `*text` past
 * them. Returns how many there were. `*text` may be NULL. */
size_t scan_numbers(const char **text, double *numbers, size_t most);

#endif

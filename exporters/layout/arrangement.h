/* What the <diagram> elements of a scene say: where things stand, and what is added or left out. */
#ifndef RUBE_EXPORTERS_LAYOUT_ARRANGEMENT_H
#define RUBE_EXPORTERS_LAYOUT_ARRANGEMENT_H

#include "front/xml.h"
#include "kernel/outline.h"
#include "scene/geometry.h"

enum side { SIDE_ANY, SIDE_TOP, SIDE_BOTTOM, SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT };

/* What is said of one element; zeroed if nothing is. Points are in the pixels of its diagram. */
struct pin {
    bool is_named, is_hidden;
    bool is_placed; /* at its point, or around placed elements that it holds */
    bool has_sheet; /* it is the scope of a diagram, so what it holds has coordinates of its own */
    bool has_point, has_start, has_angle;
    bool is_turned, is_curved;
    enum side side;
    struct vector at, size; /* the latter is zero if it is left to the symbol */
    struct vector start;    /* of the dot before an initial element */
    vector_vec via;
    double angle; /* in radians */
    struct vector shift;
};

struct arrangement {
    struct outline outline; /* the model's elements, and after them the scene's signs and arrows */
    VEC(struct pin) pins;   /* one for each */
};

/* The scene may be NULL. Returns NULL if a fault was reported. */
const struct arrangement *arrangement_read(struct arena *arena, const struct outline *outline,
                                           const xmlNode *scene, rube_diagnostics *diag);

/* Whether a scene says nothing but where things stand, or is NULL. */
bool scene_only_arranges(const xmlNode *scene);

#endif

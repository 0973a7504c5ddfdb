/* The named parts of an element's shape, or of a theme's symbol.
 *
 * A part is named by its label, or by what follows two hyphens in its label or id, as in
 * "teller--current". */
#ifndef RUBE_SCENE_PARTS_H
#define RUBE_SCENE_PARTS_H

#include "scene/binding.h"

enum part_role {
    /* What a run brings to life. */
    PART_CURRENT, /* a text: how many the element holds */
    PART_TOTAL,   /* a text: how many have come */
    PART_HEAT,    /* filled by how many it holds */
    PART_FILLING, /* filled to the level of how much it holds */
    PART_IS,      /* "is-1-3": seen while it holds one of these numbers */
    PART_OVER,    /* "over-5": seen while it holds more */
    PART_GLOW,    /* lights up in place of the whole */
    /* What a layout fills in or places. */
    PART_BODY,
    PART_NAME,
    PART_KEYWORD,
    PART_NOTE,
    PART_HEAD,
    PART_MIDDLE,
    PART_DASHES,
    PART_NONE
};

struct part {
    enum part_role role;
    const char *name;
    uint32_t shape;
};

typedef VEC(struct part) part_vec;

/* What a node's label and id, which may be NULL, make it. The shape is left to the caller. */
struct part part_named(const char *label, const char *id);
/* The numbers in the name of a PART_IS or PART_OVER: reads the next and moves `*name` past it. */
bool part_next_number(const char **name, double *number);
/* Whether it is seen while the element holds so many. */
bool part_is_seen(const struct part *part, double count);

/* For each of the bindings, the parts of its shapes, without those of elements within them. */
part_vec *find_parts(const struct drawing *drawing, const struct binding *bindings, size_t count);

#endif

/* A layout while its pieces are placed. */
#ifndef RUBE_EXPORTERS_LAYOUT_DRAFTER_H
#define RUBE_EXPORTERS_LAYOUT_DRAFTER_H

#include "exporters/layout/layout.h"

#include <gvc.h>

/* The stretch of an arrow within one frame. It leaves a frame on the right and enters one on the
 * left, at a gate. */
struct leg {
    uint32_t arrow, frame;
    uint32_t ends[2]; /* pieces directly within the frame, or NO_INDEX for a gate */
    Agedge_t *edge;
    bool reversed; /* for Graphviz */
    vector_vec course;
};

/* What is known of a piece while it is placed. */
struct proxy {
    bool joined, has_exit; /* a leg ends at it; one starts there */
    Agnode_t *node;
};

struct drafter {
    struct arena *scratch;
    struct layout *layout;
    struct proxy *proxies; /* by piece */
    VEC(struct leg) legs;  /* those of an arrow together, from its tail to its head */
    uint32_t frame;        /* in hand */
    bool downwards, laid_out;
    Agraph_t *graph;
    GVC_t *context;
    agusererrf printer;
};

/* graphviz.c */

/* It is kept quiet, and ends with the scratch arena. */
void begin_graphviz(struct drafter *drafter);
/* Places what a frame holds, and gives it its size. False if Graphviz cannot. */
bool fill_frame(struct drafter *drafter, uint32_t index);

#endif

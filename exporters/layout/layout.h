/* A diagram for a model that has no drawing, in no format. Units are pixels, and y runs down. */
#ifndef RUBE_EXPORTERS_LAYOUT_LAYOUT_H
#define RUBE_EXPORTERS_LAYOUT_LAYOUT_H

#include "exporters/layout/arrangement.h"
#include "exporters/layout/theme.h"

/* Of arrows, and of other elements: the time that Graphviz takes grows much faster than they do. */
enum { MOST_LAID_OUT = 300 };

#define LINE_SPACING 1.25

/* In the order in which they are drawn. */
enum piece_kind {
    PIECE_FRAME, /* around the elements that another holds; the page is one too */
    PIECE_ARROW,
    PIECE_NODE,
    PIECE_HIDDEN, /* in no frame, and not drawn */
};

struct piece {
    enum piece_kind kind;
    const struct element *element; /* or NULL */
    const char *id;                /* with an element */
    const struct symbol_design *symbol;
    uint32_t holder;   /* the frame around it; NO_INDEX for the page */
    uint32_t from, to; /* the pieces that an arrow joins */
    int depth;         /* the number of frames around it, or around an arrow's deeper end */
    string_vec words[SLOT_COUNT]; /* the lines in each slot of its symbol */

    struct vector centre, size; /* of its body, or of an arrow's caption */
    struct vector room;         /* that it takes around that centre, captions and all */
    vector_vec course;          /* an arrow's start, and then three points for each cubic curve */
    struct vector tip;          /* of its head, which begins where the course ends */
    struct vector inset;        /* of a frame: from its centre to the origin of what it holds */

    /* What follows from the positions in a scene. */
    const struct pin *pin;
    enum side side;       /* for the words outside its body */
    bool is_pinned;       /* it has a position, or a host */
    uint32_t host;        /* the piece with a position that it is put beside, or 0 */
    bool holds_pinned;    /* directly */
    bool is_direct;       /* an arrow that Graphviz does not lead */
    uint32_t twin, twins; /* its number among such arrows between its two ends, and their count */
};

struct layout {
    struct arena *arena;
    struct theme *theme;
    /* The page, a piece for each element, and then the others. A frame comes before all that it
     * holds. The page's corner is the origin. */
    VEC(struct piece) pieces;
};

/* ---- pieces.c ---- */

/* Gives each piece its symbol and words, and each but the frames its size. */
struct layout layout_list(struct arena *arena, const struct arrangement *arrangement,
                          struct theme *theme);
/* The height that a frame's words take at its top. */
double frame_header(const struct piece *frame);
/* The room between a frame's edges and what it holds. */
struct bounds frame_padding(const struct piece *frame);
/* How wide a frame must be for its words. */
double frame_least_width(const struct piece *frame);
/* How far a part of a piece's symbol, at `at`, moves as the body takes the piece's size. */
struct vector piece_shift(const struct piece *piece, struct vector at);
/* Where the first line of a slot stands, from the piece's centre. */
struct vector piece_slot_at(const struct piece *piece, int index);
/* The bounds of all of a node, and of its words outside its body, from its centre. */
struct bounds node_extent(const struct piece *node);
struct bounds node_outer_words(const struct piece *node);

/* ---- layout.c ---- */

/* Places the pieces. False if Graphviz fails. That has global state: call this on one thread at a
 * time. */
bool layout_arrange(struct layout *layout);

/* ---- pinned.c ---- */

/* Settles which pieces and arrows are not for Graphviz. */
void choose_pinned(struct layout *layout);
/* Places the pinned pieces of a frame, whose own frames are filled, and the arrows between them.
 * Returns their bounds. */
struct bounds place_pinned(struct layout *layout, uint32_t frame);
/* Leads the frame's other direct arrows, once all in it has its place. */
void route_the_rest(const struct layout *layout, uint32_t frame);
/* Gives a frame that fits its content the position and size of its pin. */
void fit_pinned_frame(struct piece *frame, struct bounds content);

/* ---- routes.c ---- */

void choose_direct_arrows(struct layout *layout);
/* Gives an arrow its trimmed course and the place of its caption, within its holder. */
void route_arrow(const struct layout *layout, struct piece *arrow, bool heeds_via);

/* ---- fold.c ---- */

/* An arrow's way from one node of a chain to another. */
struct strand {
    const struct piece *from, *to;
    vector_vec *course;
    struct piece *caption; /* the arrow, if its caption stands here */
    bool is_bare;          /* it has no caption, and is the whole of its arrow */
};

/* A graph that is laid out in ranks, with its corner at the origin. */
struct chain {
    VEC(struct piece *) nodes;
    VEC(struct strand) strands;
    struct vector size;
    double rank_gap;
};

/* Cuts a long, thin graph where one bare strand holds it together, and sets the parts side by side.
 */
void chain_fold(struct arena *arena, struct chain *chain, bool downwards);

/* ---- shelf.c ---- */

/* Puts pieces in rows below a graph, or beside a tall one, and returns the size of the whole.
 * Frames and plots grow to make the rows even. */
struct vector shelve(struct layout *layout, const index_vec *loose, struct bounds taken);

/* ---- course.c ---- */

/* The point of a course at `t`, which counts its curves. */
struct vector course_point(const vector_vec *course, double t);
struct vector course_direction(const vector_vec *course, double t);
/* The `t` at half its length. */
double course_middle(const vector_vec *course);
/* Appends a course to one that may be empty, with a straight line between them if they are apart.
 */
void course_append(struct arena *arena, vector_vec *course, const vector_vec *more);
void course_move(struct piece *arrow, struct vector offset);
/* Cuts an arrow that runs from centre to centre at the outlines of its ends, and makes room for its
 * head. */
void course_trim(struct arena *arena, struct piece *arrow, const struct piece *tail,
                 const struct piece *head);

#endif

/* What a model looks like from outside: the things that a scene can show, and the values that
 * bring them to life. It names no block kind, so one animator serves every formalism. */
#ifndef RUBE_KERNEL_OUTLINE_H
#define RUBE_KERNEL_OUTLINE_H

#include "base/origin.h"
#include "base/vec.h"

enum figure {
    FIGURE_PLACE,   /* somewhere that control rests, such as a state */
    FIGURE_BOX,     /* something that computes; it may hold other elements */
    FIGURE_ARROW,   /* joins two elements that are not arrows */
    FIGURE_PLOT,    /* a box that shows its series over time */
    FIGURE_READOUT, /* a box that shows the present value of its one series */
    FIGURE_SIGN,    /* a symbol that a scene adds */
};

/* What tokens do in an element. */
enum dwelling {
    DWELLING_BRIEF,   /* they pass through, unless they are held up; or none come */
    DWELLING_IN_LINE, /* they wait their turn */
    DWELLING_TIMED,   /* they spend a time there */
};

/* Which element does what an element shows. An arrow may only join two, of which one acts. */
enum doer { DOER_ITSELF, DOER_FROM, DOER_TO };

/* A value to show. Here and below a port is named by its DXL id, which a probe can follow. */
struct series {
    const char *label;
    const char *port;
};

/* A count that a drawing can show. */
struct gauge {
    const char *port;     /* NULL if the element has no such count */
    bool counts_messages; /* it is the number of the port's messages so far, and not its value */
    double initial;       /* for a picture of the model at rest */
};

struct element {
    enum figure figure;
    enum dwelling dwelling;
    const char *path;    /* as in statistics: "engine.Off", "engine.Off-Compression" */
    const char *name;    /* the last part of the path */
    const char *label;   /* the user's label, or NULL */
    const char *note;    /* a line about its behaviour, such as "key [key == 1]", or NULL */
    const char *keyword; /* the statement that it is, such as "SEIZE", or NULL */
    /* What it is, in ever finer words, by which a theme picks its symbol: "gpss-seize". Or NULL. */
    const char *notation;
    const char *subject; /* what its statistics call it, if not by its path; or NULL */
    struct origin origin;
    uint32_t parent;   /* the element that holds it, which comes earlier; or NO_INDEX */
    uint32_t from, to; /* the ends of an arrow; NO_INDEX in other figures */
    bool initial;      /* control starts here */
    bool downwards;    /* its notation is read from top to bottom */
    bool optional;     /* it is shown only in a shape that was made for it */
    enum doer doer;
    const char *lit;   /* a boolean port that is true while the element is active, or NULL */
    const char *pulse; /* a port with a message each time the element acts, or NULL */
    VEC(struct series) series;   /* a place may have one too: how much it holds */
    struct gauge current, total; /* how many it holds, and how many have come */
    const char *taken; /* the name of what a token joins or takes there, such as a queue; or NULL */
};

/* Icons on a grid of characters. Its channels are named by `prefix` and one of: row, column, shape
 * and color, of the icon whose number comes next on icon; gone; layout and its corner; view; titles
 * and readouts. */
struct board {
    const char *path; /* of the scope that it belongs to */
    const char *prefix;
};

struct outline {
    const char *name;  /* the model's */
    const char *title; /* or NULL */
    VEC(struct element) elements;
    VEC(struct board) boards;
};

#endif

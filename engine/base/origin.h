/* Places in the files that the user wrote. */
#ifndef RUBE_BASE_ORIGIN_H
#define RUBE_BASE_ORIGIN_H

#include "base/arena.h"

#include <stdint.h>

/* Stands for an element's text where the name of an attribute is expected. */
#define ORIGIN_TEXT "#text"

/* Only an element's start tag is stamped with its position. A place inside the element is given
 * relative to that, and is worked out if a diagnostic needs it. A zeroed origin is nowhere. */
struct origin {
    const char *file;
    uint32_t line, column; /* from 1; 0 if unknown */
    const char *part;      /* NULL for the element itself, or an attribute, or ORIGIN_TEXT */
    uint32_t offset;       /* bytes into that part, as parsed */
    uint32_t line_breaks;  /* how many of those bytes end a line */
    const char *landmark;  /* in a drawing, where lines say little: which shape it is; or NULL */
};

static inline struct origin origin_of_file(const char *file)
{
    return (struct origin){.file = file};
}

/* The start of an attribute's value, or of the text, of the element at `element`. */
static inline struct origin origin_of_part(struct origin element, const char *part)
{
    return (struct origin){element.file,    element.line, element.column, part, 0, 0,
                           element.landmark};
}

/* Reads a stamp: "file:line:column", "file:line" or "file", perhaps with " {landmark}" after it,
 * and then " #2" or the like where it has to differ from another copy of the same element. */
struct origin origin_parse(struct arena *arena, const char *stamp);

struct position {
    uint32_t line, column;
    const char *line_start; /* within the source; NULL if that is not at hand */
};

/* Where an origin lies in `source`, the UTF-8 text of its file, which may be NULL. */
struct position origin_locate(struct origin origin, const char *source);

#endif

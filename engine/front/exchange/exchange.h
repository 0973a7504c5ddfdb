/* The model formats of other tools. Stylesheets turn each into MXL and back, and call C only for
 * what XSLT cannot do well: the syntax of expressions, names, other files, and reports. */
#ifndef RUBE_FRONT_EXCHANGE_EXCHANGE_H
#define RUBE_FRONT_EXCHANGE_EXCHANGE_H

#include "base/names.h"
#include "front/model.h"

struct setting;

/* One import or export. */
struct exchange {
    struct arena *arena;
    rube_diagnostics *diag;
    const char *path;  /* of the model */
    string_vec *files; /* of an import: to which any further file that it reads is added */
    void *data;        /* for the format's own functions */

    /* What host:name() has given out. */
    struct names requests, taken;
    string_vec answers;
};

struct foreign_format {
    const char *name; /* of its root element, and its extension */
    /* The source is as xml_parse_foreign leaves it. Each element of the result needs an `origin`
     * only where it differs from its parent's. NULL if an error has been reported. */
    xmlDoc *(*to_mxl)(struct exchange *job, xmlDoc *source);
    /* The source is a copy of the <mxl>, valid and stamped, with its imports resolved. */
    xmlDoc *(*from_mxl)(struct exchange *job, xmlDoc *source);
};

/* NULL if there is none. */
const struct foreign_format *foreign_format_named(const char *name);

/* Both return a document that the arena owns, or NULL if an error has been reported. */
xmlDoc *foreign_read(struct arena *arena, const struct foreign_format *format, const char *path,
                     struct bytes bytes, string_vec *files, rube_diagnostics *diag);
xmlDoc *foreign_write(struct arena *arena, const struct foreign_format *format,
                      const struct model *model, const struct setting *settings,
                      size_t setting_count, rube_diagnostics *diag);

#endif

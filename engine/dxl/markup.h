/* Reading our own flat formats with Expat, which builds no tree and fetches nothing. */
#ifndef RUBE_DXL_MARKUP_H
#define RUBE_DXL_MARKUP_H

#include "base/file.h"

struct tag {
    const char *name;              /* without its namespace */
    const char *const *attributes; /* name, value, name, value..., NULL */
    struct origin origin;
};

const char *tag_get(const struct tag *tag, const char *name);

/* A handler returns false to stop the reading. What it is given lasts only for the call. */
struct markup_handlers {
    bool (*start)(void *context, const struct tag *tag);
    /* `text` is what stands between the end tag and the tag before it. */
    bool (*end)(void *context, const char *name, const char *text);
    void *context;
};

/* Reads `stream` to its end, or `bytes` if that is NULL. False if the document is malformed, which
 * is reported, or if a handler has stopped it. */
bool markup_read(struct arena *arena, const char *path, FILE *stream, struct bytes bytes,
                 struct markup_handlers handlers, rube_diagnostics *diag);

struct root_name {
    const char *uri, *name;
};

/* The root of a document, of which the beginning is enough. Both are "" if there is none. */
struct root_name markup_root(struct arena *arena, struct bytes bytes);

/* Whether a namespace is ours, or differs from it only in its version. */
bool markup_is_version_of(const char *uri, const char *ours);
/* Refuses one that does differ so, naming both. */
bool markup_check_version(const char *path, const char *uri, const char *ours,
                          rube_diagnostics *diag);

#endif

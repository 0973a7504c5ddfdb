/* The built-in schemas and stylesheets as trees, with the files that they include. */
#ifndef RUBE_FRONT_INCLUDES_H
#define RUBE_FRONT_INCLUDES_H

#include "front/xml.h"

/* The tree of a resource, which the caller owns; or NULL, which is reported. */
xmlDoc *resource_parse(struct arena *arena, const char *name, rube_diagnostics *diag);

/* Replaces each top-level <include> with the content of the resource that its attribute names.
 * libxml2 and libxslt could load that only through a hook that the whole process shares. */
bool resource_splice_includes(struct arena *arena, xmlDoc *doc, const char *attribute,
                              rube_diagnostics *diag);

/* Reports a fault in a resource, with libxml2's last error if there is one. If that is for want of
 * memory, the arena is exhausted instead. */
void resource_blame(struct arena *arena, const char *name, const char *fault,
                    rube_diagnostics *diag);

#endif

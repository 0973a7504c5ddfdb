/* How the members that are written in a reference change those of the model that it names. */
#ifndef RUBE_FRONT_REPLACEMENT_H
#define RUBE_FRONT_REPLACEMENT_H

#include "front/xml.h"

/* The children of `holder` before `first_written`, which may be NULL, are the model's. Removes each
 * member among them whose name a written one has, and joins behaviours of one kind. */
void replace_members(struct arena *arena, xmlNode *holder, xmlNode *first_written,
                     rube_diagnostics *diag);

#endif

/* Keeping the arrangement of a model that becomes a part of another. */
#ifndef RUBE_FRONT_INNER_DIAGRAMS_H
#define RUBE_FRONT_INNER_DIAGRAMS_H

#include "front/xml.h"

/* Copies each <diagram> of `model` into the scene of `mxl` that names no drawing, which is added if
 * need be: once for the block `holder`, or for each single use of that component. A diagram that
 * the scene already has for such a block goes first. */
void adopt_diagrams(struct arena *arena, xmlNode *mxl, const xmlNode *holder, xmlNode *model);

#endif

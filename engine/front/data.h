/* Copying data files into the model that names them, so that what is merged or lowered is whole. */
#ifndef RUBE_FRONT_DATA_H
#define RUBE_FRONT_DATA_H

#include "base/text.h"
#include "front/reach.h"
#include "front/xml.h"

/* Gives each valid <csv> in and below `root` that lacks them its `times` and `values`. Its href
 * starts from the file `reach.model`. */
void embed_data(struct arena *arena, xmlNode *root, struct reach reach, rube_diagnostics *diag);

/* Appends a text as code would write it. */
void add_string_literal(struct text *list, const char *text);

#endif

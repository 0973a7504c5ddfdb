/* Copying data files into the model that names them, so that what is merged or lowered is whole. */
#ifndef RUBE_FRONT_DATA_H
#define RUBE_FRONT_DATA_H

#include "base/text.h"
#include "front/xml.h"

/* Gives a valid <csv> element its `times` and `values` from the file at `path`. */
void embed_csv(struct arena *arena, xmlNode *element, const char *path, rube_diagnostics *diag);

/* Appends a text as code would write it. */
void add_string_literal(struct text *list, const char *text);

#endif

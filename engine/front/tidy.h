/* A model as MXL for people to read and edit. */
#ifndef RUBE_FRONT_TIDY_H
#define RUBE_FRONT_TIDY_H

#include "front/model.h"

/* A document of the model alone, without the data that its files can give again. */
xmlDoc *extract_model(struct arena *arena, const struct model *model);

/* A document of the model alone, indented, and without what reading has added to it. Its references
 * to files hold from `out_path`, if that is not NULL. */
xmlDoc *tidy_model(struct arena *arena, const struct model *model, const char *out_path);

/* What the white space before an element or a comment says about its place. */
bool begins_line(const xmlNode *node);
bool follows_blank_line(const xmlNode *node);

/* Gives each element a line of its own, wherever no text stands beside it. */
void indent_markup(struct arena *arena, xmlNode *root);

#endif

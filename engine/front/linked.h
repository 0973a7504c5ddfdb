/* The files that a drawing links to, and data URIs, which stand in for them. */
#ifndef RUBE_FRONT_LINKED_H
#define RUBE_FRONT_LINKED_H

#include "base/file.h"

/* Each of the two readers returns NULL, or why it cannot be done. */

/* Reads the file that `path` names from the folder of the file `base`. With symbolic links followed
 * it must lie in that folder or below, and be a plain file of at most so many megabytes. */
const char *read_linked(struct arena *arena, const char *base, const char *path, unsigned megabytes,
                        struct bytes *bytes, const rube_diagnostics *diag);
/* Reads a data URI in base64. */
const char *read_data_uri(struct arena *arena, const char *uri, struct bytes *bytes);

const char *data_uri(struct arena *arena, const char *media_type, struct bytes bytes);

/* The reason for a link that leads anywhere else. */
#define LINK_LEADS_OUTSIDE "only files in the scene's folder and below are read"

#endif

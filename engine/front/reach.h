/* Which files a model may use as data. A symbolic link counts for where it leads. */
#ifndef RUBE_FRONT_REACH_H
#define RUBE_FRONT_REACH_H

#include "base/file.h"

/* The folders below which files may be used. Neither may come from an origin, since a model can
 * state its own. */
struct reach {
    const char *model;   /* the path of a file, whose folder is one */
    const char *allowed; /* another, or NULL */
};

/* Absolute, and with symbolic links followed. NULL, with errno set, if the path leads nowhere. */
const char *true_path(struct arena *arena, const char *path);
/* Whether a true path lies below one of the folders. */
bool reach_holds(struct arena *arena, struct reach reach, const char *path);

/* Reads a file that is no device, pipe or folder. Returns NULL, or why it cannot be done. */
const char *read_plain_file(struct arena *arena, const char *path, unsigned megabytes,
                            struct bytes *bytes);
enum { MOST_MEGABYTES_OF_DATA = 1074 }; /* 1 GiB */

/* Reads a plain file that is within reach, or reports at `wanted_by` why not. */
bool reach_read(struct arena *arena, struct reach reach, const char *path, struct origin wanted_by,
                struct bytes *bytes, rube_diagnostics *diag);

#endif

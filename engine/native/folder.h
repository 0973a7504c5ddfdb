/* A temporary folder that no other user can enter, to load native code from. */
#ifndef RUBE_NATIVE_FOLDER_H
#define RUBE_NATIVE_FOLDER_H

#include "base/arena.h"

/* Makes one in `parent`, or in TMPDIR if that is NULL, and sets its absolute path. It is removed
 * with all in it when the arena is freed, or when the process ends in any way. Returns NULL, or the
 * reason why there is none. */
const char *folder_make(struct arena *arena, const char *parent, const char **path);
/* Removes any folder with all in it, and follows no link. */
void folder_remove(const char *path);

#endif

/* The zip archive of an FMU, which may have come from anyone.
 *
 * A function that can fail returns NULL, or the reason as the end of a message. */
#ifndef RUBE_EXT_FMU_ARCHIVE_H
#define RUBE_EXT_FMU_ARCHIVE_H

#include "base/file.h"

struct archive;

/* Opens an archive until the arena is freed; the bytes must last as long. It is refused unless all
 * in it are plain files and folders, of a bounded number and size, whose paths stay within it. */
const char *archive_open(struct arena *arena, struct bytes bytes, struct archive **archive);

bool archive_has(const struct archive *archive, const char *name);
/* Reads a file that it has. */
const char *archive_read(struct archive *archive, const char *name, struct bytes *bytes);
/* Makes a folder with its files, but for its sources and documentation. */
const char *archive_unpack(struct archive *archive, const char *folder);

/* What tells one archive from a changed one. */
const char *archive_checksum(struct arena *arena, struct bytes bytes);

#endif

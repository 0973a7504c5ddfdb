/* ZIP archives whose bytes depend on nothing but their files. */
#ifndef RUBE_EXPORTERS_FMU_ARCHIVE_H
#define RUBE_EXPORTERS_FMU_ARCHIVE_H

#include "base/file.h"
#include "base/vec.h"

struct archived_file {
    const char *path;
    struct bytes bytes;
};

typedef VEC(struct archived_file) archived_file_vec;

void archive_write(struct arena *arena, const archived_file_vec *files, FILE *out);

#endif

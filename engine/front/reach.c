#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */

#include "front/reach.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *true_path(struct arena *arena, const char *path)
{
    char found[PATH_MAX];
    return arena_strdup(arena, realpath(path, found));
}

static bool lies_below(struct arena *arena, const char *path, const char *folder)
{
    const char *top = folder ? true_path(arena, folder) : NULL;
    if (!top)
        return false;
    size_t length = same(top, "/") ? 0 : strlen(top);
    return strncmp(path, top, length) == 0 && path[length] == '/';
}

bool reach_holds(struct arena *arena, struct reach reach, const char *path)
{
    return lies_below(arena, path, path_beside(arena, reach.model, ".")) ||
           lies_below(arena, path, reach.allowed);
}

const char *read_plain_file(struct arena *arena, const char *path, unsigned megabytes,
                            struct bytes *bytes)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a plain file";
    if (status.st_size > (off_t)megabytes * 1000 * 1000)
        return arena_format(arena, "it is larger than %u MB", megabytes);
    char *data = arena_array(arena, (size_t)status.st_size + 1, char);
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    *bytes = (struct bytes){data, fread(data, 1, (size_t)status.st_size, file)};
    const char *fault = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return fault;
}

bool reach_read(struct arena *arena, struct reach reach, const char *path, struct origin wanted_by,
                struct bytes *bytes, rube_diagnostics *diag)
{
    diag_announce_read(diag, path);
    const char *found = true_path(arena, path);
    if (found && !reach_holds(arena, reach, found))
        return diag_error(diag, wanted_by,
                          "'%s' lies outside the model's folder; move it there, or allow its "
                          "folder with --allow-files %s",
                          path, true_path(arena, path_beside(arena, found, ".")));
    const char *fault =
        found ? read_plain_file(arena, found, MOST_MEGABYTES_OF_DATA, bytes) : strerror(errno);
    return !fault || diag_call_error(diag, wanted_by, "cannot read '%s': %s", path, fault);
}

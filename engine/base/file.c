#include "base/file.h"

#include "base/text.h"
#include "base/vec.h"

#include <errno.h>

enum { READ_SIZE = 64 * 1024 };
static const size_t largest_file = (size_t)1 << 30;

/* 0 unless the stream can tell without being read. */
static size_t bytes_left(FILE *stream)
{
    long here = ftell(stream);
    if (here < 0 || fseek(stream, 0, SEEK_END) != 0)
        return 0;
    long end = ftell(stream);
    return fseek(stream, here, SEEK_SET) == 0 && end > here ? (size_t)(end - here) : 0;
}

/* NULL on success, and else the reason. */
static const char *read_all(struct arena *arena, FILE *stream, struct bytes *bytes)
{
    VEC(char) data = {0};
    size_t got;
    do {
        vec_reserve(arena, &data, READ_SIZE + 1);
        got = fread(data.items + data.count, 1, READ_SIZE, stream);
        data.count += got;
        if (data.count + (data.count == READ_SIZE && got ? bytes_left(stream) : 0) > largest_file)
            return "it is larger than 1 GiB";
    } while (got == READ_SIZE);
    data.items[data.count] = '\0';
    *bytes = (struct bytes){data.items, data.count};
    return ferror(stream) ? strerror(errno) : NULL;
}

static void close_stream(void *stream)
{
    fclose(stream);
}

static bool refuse(rube_diagnostics *diag, const char *path, struct origin wanted_by,
                   const char *reason)
{
    if (wanted_by.file)
        return diag_call_error(diag, wanted_by, "cannot read '%s': %s", path, reason);
    return diag_call_error(diag, origin_of_file(path), "cannot read the file: %s", reason);
}

FILE *file_open(struct arena *arena, const char *path, struct origin wanted_by,
                rube_diagnostics *diag)
{
    diag_announce_read(diag, path);
    FILE *stream = fopen(path, "rb");
    if (stream)
        return arena_defer(arena, close_stream, stream);
    refuse(diag, path, wanted_by, strerror(errno));
    return NULL;
}

bool file_read(struct arena *arena, const char *path, struct origin wanted_by, struct bytes *bytes,
               rube_diagnostics *diag)
{
    struct arena *opened = arena_child(arena);
    FILE *stream = file_open(opened, path, wanted_by, diag);
    const char *fault = stream ? read_all(arena, stream, bytes) : NULL;
    bool done = stream && !fault;
    arena_free(opened);
    return fault ? refuse(diag, path, wanted_by, fault) : done;
}

bool file_read_stream(struct arena *arena, const char *path, FILE *stream, struct bytes *bytes,
                      rube_diagnostics *diag)
{
    const char *fault = read_all(arena, stream, bytes);
    return !fault || refuse(diag, path, (struct origin){0}, fault);
}

bool file_read_from(struct arena *arena, const char *path, FILE *stream, struct bytes *bytes,
                    rube_diagnostics *diag)
{
    return stream ? file_read_stream(arena, path, stream, bytes, diag)
                  : file_read(arena, path, (struct origin){0}, bytes, diag);
}

const char *path_beside(struct arena *arena, const char *base, const char *href)
{
    const char *slash = strrchr(base, '/');
    if (href[0] == '/' || !slash)
        return arena_strdup(arena, href);
    return arena_format(arena, "%.*s%s", (int)(slash + 1 - base), base, href);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

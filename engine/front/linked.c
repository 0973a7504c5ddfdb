#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */

#include "front/linked.h"

#include "base/text.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Absolute, and with symbolic links followed; or NULL. */
static const char *resolved(struct arena *arena, const char *base, const char *path)
{
    char *real = realpath(path_beside(arena, base, path), NULL);
    return real ? arena_defer(arena, free, real) : NULL;
}

static bool lies_below(const char *file, const char *folder)
{
    size_t length = same(folder, "/") ? 0 : strlen(folder);
    return strncmp(file, folder, length) == 0 && file[length] == '/';
}

static const char *load(struct arena *arena, const char *path, size_t size, struct bytes *bytes)
{
    char *data = arena_array(arena, size + 1, char);
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    *bytes = (struct bytes){data, fread(data, 1, size, file)};
    const char *fault = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return fault;
}

const char *read_linked(struct arena *arena, const char *base, const char *path, unsigned megabytes,
                        struct bytes *bytes, const rube_diagnostics *diag)
{
    diag_announce_read(diag, path_beside(arena, base, path));
    const char *folder = resolved(arena, base, ".");
    const char *file = folder ? resolved(arena, base, path) : NULL;
    struct stat status;
    if (!file || stat(file, &status) != 0)
        return strerror(errno);
    if (!lies_below(file, folder))
        return LINK_LEADS_OUTSIDE;
    if (!S_ISREG(status.st_mode))
        return "it is not a plain file";
    if (status.st_size > (off_t)megabytes * 1000 * 1000)
        return arena_format(arena, "it is larger than %u MB", megabytes);
    return load(arena, file, (size_t)status.st_size, bytes);
}

const char *read_data_uri(struct arena *arena, const char *uri, struct bytes *bytes)
{
    static const char start[] = ";base64,";
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/= \n";
    const char *code = strstr(uri, start);
    code = code ? code + strlen(start) : NULL;
    if (!code || code[strspn(code, digits)])
        return "its data is not in base64";
    char *data = arena_format(arena, "%s==", code); /* the padding is often left out */
    gsize size = 0;
    g_base64_decode_inplace(data, &size);
    data[size] = '\0';
    *bytes = (struct bytes){data, size};
    return NULL;
}

const char *data_uri(struct arena *arena, const char *media_type, struct bytes bytes)
{
    const char *code =
        arena_defer(arena, g_free, g_base64_encode((const guchar *)bytes.data, bytes.size));
    return arena_format(arena, "data:%s;base64,%s", media_type, code);
}

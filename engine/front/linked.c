#include "front/linked.h"

#include "base/text.h"
#include "front/reach.h"

#include <errno.h>
#include <glib.h>

const char *read_linked(struct arena *arena, const char *base, const char *path, unsigned megabytes,
                        struct bytes *bytes, const rube_diagnostics *diag)
{
    diag_announce_read(diag, path_beside(arena, base, path));
    const char *file = true_path(arena, path_beside(arena, base, path));
    if (!file)
        return strerror(errno);
    if (!reach_holds(arena, (struct reach){base, NULL}, file))
        return LINK_LEADS_OUTSIDE;
    return read_plain_file(arena, file, megabytes, bytes);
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

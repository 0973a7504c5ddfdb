#include "front/gltf/uri.h"

#include <glib.h>
#include <string.h>

enum { MOST_MEGABYTES = 1000 };

const char *uri_load(struct arena *arena, const char *base, const char *uri, struct bytes *bytes,
                     const rube_diagnostics *diag)
{
    if (strncmp(uri, "data:", strlen("data:")) == 0)
        return read_data_uri(arena, uri, bytes);
    if (uri[strcspn(uri, ":/")] == ':')
        return LINK_LEADS_OUTSIDE;
    char *unescaped = g_uri_unescape_string(uri, NULL);
    const char *path = unescaped ? arena_defer(arena, g_free, unescaped) : uri;
    return read_linked(arena, base, path, MOST_MEGABYTES, bytes, diag);
}

const char *image_type(struct bytes bytes)
{
    if (bytes.size > 32 && memcmp(bytes.data, "\x89PNG\r\n\x1A\n", 8) == 0)
        return "image/png";
    return bytes.size > 3 && memcmp(bytes.data, "\xFF\xD8\xFF", 3) == 0 ? "image/jpeg" : NULL;
}

#include "exporters/embed.h"

#include "base/text.h"
#include "exporters/x3d/nodes.h"
#include "scene/x3d_fields.h"

#include <glib.h>

/* As text it stays within the 10 MB that XML parsers allow an attribute. */
enum { MOST_MEGABYTES = 7 };

static const char *media_type_of(const char *path)
{
    static const char *const types[][2] = {
        {"png", "image/png"},     {"jpg", "image/jpeg"},  {"jpeg", "image/jpeg"},
        {"gif", "image/gif"},     {"webp", "image/webp"}, {"bmp", "image/bmp"},
        {"svg", "image/svg+xml"}, {"wav", "audio/x-wav"}, {"ogg", "audio/ogg"},
        {"mp3", "audio/mpeg"},    {"mp4", "video/mp4"},   {"avif", "image/avif"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (same_ignoring_case(path_extension(path), types[i][0]))
            return types[i][1];
    return NULL;
}

const char *embed_file(struct arena *arena, const char *base, const char *path, const char **fault,
                       rube_diagnostics *diag)
{
    struct bytes bytes = {0};
    *fault = read_linked(arena, base, path, MOST_MEGABYTES, &bytes, diag);
    if (!*fault && !media_type_of(path))
        *fault = "it is not a PNG, JPEG, GIF, WebP, AVIF, BMP, SVG, WAV, Ogg, MP3 or MP4 file";
    return *fault ? NULL : data_uri(arena, media_type_of(path), bytes);
}

/* NULL for a URL that names no file of this machine. */
static const char *path_of(struct arena *arena, const char *url)
{
    const char *scheme = g_uri_peek_scheme(url);
    if (scheme ? !same(scheme, "file") : !*url || *url == '#')
        return NULL;
    char *path = scheme ? g_filename_from_uri(url, NULL, NULL) : g_uri_unescape_string(url, NULL);
    return path ? arena_defer(arena, g_free, path) : url;
}

const char *embed_url(struct arena *arena, const char *base, const char *url, const char **fault,
                      rube_diagnostics *diag)
{
    const char *path = path_of(arena, url);
    return path ? embed_file(arena, base, path, fault, diag) : NULL;
}

/* The first of a list of alternatives that can be embedded, or NULL. */
static const char *embed_first(struct arena *arena, const xmlNode *node, string_vec urls,
                               const char *base, rube_diagnostics *diag)
{
    const char *first_fault = NULL, *missed = NULL;
    vec_each (const char *, url, &urls) {
        const char *fault = NULL;
        const char *uri = embed_url(arena, base, *url, &fault, diag);
        if (uri)
            return uri;
        if (fault && !first_fault)
            first_fault = fault, missed = *url;
    }
    if (first_fault)
        diag_warning(diag, xml_origin(arena, node), "'%s' stays a link, and is not embedded: %s",
                     missed, first_fault);
    return NULL;
}

static bool is_link(const xmlNode *node, const char *attribute)
{
    if (xml_is(node, "image") || xml_is(node, "feImage"))
        return same(attribute, "href");
    if (xml_is(node, "Background"))
        return strstr(attribute, "Url") != NULL;
    return same(attribute, "url") && (xml_is(node, "ImageTexture") ||
                                      xml_is(node, "MovieTexture") || xml_is(node, "AudioClip"));
}

static void embed_link(struct arena *arena, xmlNode *node, const xmlAttr *link, const char *base,
                       rube_diagnostics *diag)
{
    const char *name = (const char *)link->name;
    if (!same(name, "href")) {
        const char *uri = embed_first(arena, node, x3d_strings(arena, node, name), base, diag);
        if (uri)
            x3d_set_string(arena, node, name, uri);
        return;
    }
    const char *url =
        link->ns ? xml_get_ns(node, (const char *)link->ns->href, name) : xml_get(node, name);
    const char *uri = embed_first(arena, node, (string_vec){&url, url != NULL, 1}, base, diag);
    if (uri && !xmlSetNsProp(node, link->ns, link->name, BAD_CAST uri))
        arena_exhausted(arena);
}

void embed_links(struct arena *arena, xmlDoc *drawing, const char *path, rube_diagnostics *diag)
{
    xmlNode *root = xmlDocGetRootElement(drawing);
    for (xmlNode *node = root; node; node = xml_next(node, root))
        for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
            if (is_link(node, (const char *)attribute->name))
                embed_link(arena, node, attribute, path, diag);
}

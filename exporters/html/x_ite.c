#include "exporters/html/x_ite.h"

#include "base/names.h"
#include "base/resources.h"
#include "base/text.h"
#include "exporters/embed.h"
#include "front/xml.h"

#define PLAYER "node_modules/x_ite/dist/"
#define ASSETS PLAYER "assets/"
#define COMPONENTS ASSETS "components/"

bool x_ite_is_built_in(void)
{
    return resource_find(PLAYER "x_ite.min.js").data;
}

/* Each node registers itself with its own name and its component's. */
static bool defines_any(struct arena *arena, const char *file, const struct names *nodes)
{
    const char *name = file + strlen(COMPONENTS);
    int length = (int)(strstr(name, "Component.") - name);
    vec_each (const char *const, node, &nodes->list)
        if (strstr(resource_find(file).data,
                   arena_format(arena, "(\"%s\",\"%.*s\",", *node, length, name)))
            return true;
    return false;
}

/* Text goes first and always, since others build on it. Without `nodes`, all are added. */
static void add_components(struct page *page, const struct names *nodes)
{
    static const char text[] = COMPONENTS "TextComponent.min.js";
    vec_push(page->arena, &page->libraries, resource_find(text).data);
    for (const char *const *file = resource_names; *file; file++)
        if (strncmp(*file, COMPONENTS, strlen(COMPONENTS)) == 0 && !same(*file, text) &&
            (!nodes || defines_any(page->arena, *file, nodes)))
            vec_push(page->arena, &page->libraries, resource_find(*file).data);
}

static void add_player(struct page *page, const struct names *nodes)
{
    page->uses_wasm = true;
    vec_push(page->arena, &page->libraries,
             resource_find("exporters/html/web/before_x_ite.js").data);
    vec_push(page->arena, &page->libraries, resource_find(PLAYER "x_ite.min.js").data);
    add_components(page, nodes);
}

void x_ite_add_whole(struct page *page)
{
    add_player(page, NULL);
}

static void add_asset(struct data assets, const char *name, const char *media_type)
{
    struct bytes bytes = resource_find(arena_format(assets.arena, ASSETS "%s", name));
    data_text(assets, strrchr(name, '/') + 1, data_uri(assets.arena, media_type, bytes));
}

/* The font that a FontStyle asks for; without one, the default. */
static const char *font_of(struct arena *arena, const xmlNode *font_style)
{
    static const char *const serif[] = {"Regular", "Bold", "Italic", "BoldItalic"};
    static const char *const sans[] = {"R", "B", "RI", "BI"};
    const char *family = font_style ? xml_get(font_style, "family") : NULL;
    const char *style = font_style ? xml_get(font_style, "style") : NULL;
    int cut = style ? (strstr(style, "BOLD") != NULL) + 2 * (strstr(style, "ITALIC") != NULL) : 0;
    if (family && strstr(family, "SANS"))
        return arena_format(arena, "fonts/Ubuntu/Ubuntu-%s.ttf", sans[cut]);
    if (family && strstr(family, "TYPEWRITER"))
        return arena_format(arena, "fonts/Ubuntu/UbuntuMono-%s.ttf", sans[cut]);
    return arena_format(arena, "fonts/Droid/DroidSerif-%s.ttf", serif[cut]);
}

static struct names fonts_of(struct arena *arena, const xmlNode *root)
{
    struct names fonts = {.arena = arena};
    for (const xmlNode *node = root; node; node = xml_next(node, root)) {
        if (xml_get(node, "USE"))
            continue;
        if (xml_is(node, "FontStyle") || xml_is(node, "ScreenFontStyle"))
            names_add(&fonts, font_of(arena, node));
        else if (xml_is(node, "Text") && !xmlFirstElementChild((xmlNode *)node))
            names_add(&fonts, font_of(arena, NULL));
    }
    return fonts;
}

void x_ite_add(struct page *page, const xmlDoc *scene)
{
    struct arena *arena = page->arena;
    const xmlNode *root = xmlDocGetRootElement(scene);
    struct names nodes = {.arena = arena};
    for (const xmlNode *node = root; node; node = xml_next(node, root))
        names_add(&nodes, (const char *)node->name);
    add_player(page, &nodes);
    data_text(page->data, "licence", resource_find(PLAYER "LICENSE.md").data);
    struct data assets = data_object(page->data, "assets");
    struct names fonts = fonts_of(arena, root);
    vec_each (const char *const, font, &fonts.list)
        add_asset(assets, *font, "font/ttf");
    add_asset(assets, "linetype/linetypes.png", "image/png");
    if (names_find(&nodes, "EnvironmentLight") != NO_INDEX)
        add_asset(assets, "lib/lut_ggx.png", "image/png");
    add_asset(assets, "lib/mikktspace_bg.wasm", "application/wasm");
}

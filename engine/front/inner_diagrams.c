#include "front/inner_diagrams.h"

#include "base/text.h"

static bool says(const xmlNode *element, const char *name, const char *value)
{
    return xml_get(element, name) && same(xml_get(element, name), value);
}

static xmlNode *automatic_scene(const xmlNode *mxl)
{
    xml_each_child (scene, mxl)
        if (xml_is(scene, "scene") && !xml_get(scene, "href") && !says(scene, "merged", "true"))
            return scene;
    return NULL;
}

static bool has_diagram_of(const xmlNode *scene, const char *path)
{
    xml_each_child (diagram, scene)
        if (xml_is(diagram, "diagram") && says(diagram, "of", path))
            return true;
    return false;
}

/* NULL if it has no one path: it stands in a component, or is an array. */
static const char *path_of(struct arena *arena, const xmlNode *mxl, const xmlNode *block)
{
    const char *path = xml_get(block, "id");
    for (const xmlNode *outer = block; outer != mxl; outer = outer->parent) {
        if (xml_is(outer, "component") || xml_get(outer, "count"))
            return NULL;
        if (outer != block && xml_is(outer, "block"))
            path = arena_format(arena, "%s.%s", xml_get(outer, "id"), path);
    }
    return path;
}

static void copy_diagrams(struct arena *arena, xmlNode *mxl, const xmlNode *inner, const char *path)
{
    xmlNode *scene = automatic_scene(mxl);
    if (!path || has_diagram_of(scene, path))
        return;
    xml_each_child (diagram, inner) {
        if (!xml_is(diagram, "diagram"))
            continue;
        if (!scene) {
            scene = xml_add(arena, mxl, "scene");
            xml_set(arena, scene, "origin", xml_get(inner, "origin"));
        }
        const char *of = xml_get(diagram, "of");
        xml_import(arena, scene, NULL, diagram);
        xml_set(arena, xmlLastElementChild(scene), "of",
                of ? arena_format(arena, "%s.%s", path, of) : path);
    }
}

void adopt_diagrams(struct arena *arena, xmlNode *mxl, const xmlNode *holder, xmlNode *model)
{
    const xmlNode *inner = automatic_scene(model);
    if (inner && xml_is(holder, "block"))
        copy_diagrams(arena, mxl, inner, path_of(arena, mxl, holder));
    else if (inner)
        for (const xmlNode *use = mxl; use; use = xml_next(use, mxl))
            if (xml_is(use, "use") && says(use, "component", xml_get(holder, "id")))
                copy_diagrams(arena, mxl, inner, path_of(arena, mxl, use));
}

#include "front/merge.h"

#include "base/text.h"
#include "front/gltf/to_x3d.h"
#include "front/links.h"
#include "front/xml_parse.h"
#include "front/xslt.h"

enum drawing_format drawing_format_of(const xmlDoc *drawing)
{
    const xmlNode *root = xmlDocGetRootElement(drawing);
    return xml_is(root, "svg") ? DRAWING_SVG : xml_is(root, "X3D") ? DRAWING_X3D : DRAWING_OTHER;
}

xmlDoc *parse_drawing(struct arena *arena, const char *path, struct bytes bytes,
                      rube_diagnostics *diag)
{
    xmlDoc *doc = gltf_recognise(bytes) ? gltf_read_as_x3d(arena, path, bytes, diag)
                                        : xml_parse(arena, path, bytes.data, bytes.size, diag);
    if (!doc || drawing_format_of(doc) != DRAWING_OTHER)
        return doc;
    const xmlNode *root = xmlDocGetRootElement(doc);
    diag_error(diag, xml_origin(arena, root),
               "this is not a drawing: its root is <%s>, not <svg> or <X3D>",
               (const char *)root->name);
    return NULL;
}

static xmlDoc *read_drawing(struct arena *arena, const char *path, struct origin wanted_by,
                            rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    struct bytes bytes;
    xmlDoc *doc = file_read(scratch, path, wanted_by, &bytes, diag)
                      ? parse_drawing(arena, path, bytes, diag)
                      : NULL;
    arena_free(scratch);
    return doc;
}

enum drawing_format drawing_format_by_name(const char *path)
{
    static const char *const solid[] = {"x3d", "x3dz", "glb", "gltf"};
    for (size_t i = 0; i < COUNT_OF(solid); i++)
        if (same_ignoring_case(path_extension(path), solid[i]))
            return DRAWING_X3D;
    return DRAWING_SVG;
}

/* ---- Choosing a scene ----------------------------------------------------------------------- */

static bool is_carried(const struct model *model, const xmlNode *scene)
{
    const char *merged = xml_get(scene, "merged");
    return merged && same(merged, "true") && drawing_format_of(model->doc) != DRAWING_OTHER;
}

/* A scene that names no file is laid out in whatever format is asked for. */
static bool fits(const struct model *model, const xmlNode *scene, enum drawing_format format)
{
    const char *href = xml_get(scene, "href");
    if (is_carried(model, scene))
        return drawing_format_of(model->doc) == format;
    return !href || format == drawing_format_by_name(href);
}

/* The scene that names the file at `path`, which may be NULL, or else the first that fits. */
static const xmlNode *choose_scene(struct arena *arena, const struct model *model,
                                   enum drawing_format format, const char *path)
{
    const xmlNode *first = NULL;
    bool is_own = !path || is_same_file(path, model->path);
    xml_each_child (scene, model->mxl) {
        if (!xml_is(scene, "scene") || !fits(model, scene, format))
            continue;
        const char *href = xml_get(scene, "href");
        if (is_own ? is_carried(model, scene)
                   : href && is_same_file(path_beside(arena, model->path, href), path))
            return scene;
        first = first ? first : scene;
    }
    return first;
}

/* ---- Merging -------------------------------------------------------------------------------- */

static xmlDoc *copy_model(struct arena *arena, const xmlNode *mxl)
{
    xmlDoc *doc = xml_own(arena, xmlNewDoc(BAD_CAST "1.0"));
    xmlNode *copy = xmlDocCopyNode((xmlNode *)mxl, doc, 1);
    if (!copy)
        arena_exhausted(arena);
    xmlDocSetRootElement(doc, copy);
    return doc;
}

/* Returns the chosen scene's twin in the copy, which is added if there is none. */
static xmlNode *mark_scene(struct arena *arena, const xmlNode *mxl, const xmlNode *chosen,
                           xmlNode *copy)
{
    xmlNode *marked = NULL, *twin = xmlFirstElementChild(copy);
    xml_each_child (child, mxl) {
        xmlUnsetProp(twin, BAD_CAST "merged");
        marked = child == chosen ? twin : marked;
        twin = xmlNextElementSibling(twin);
    }
    if (!marked) {
        marked = xml_add(arena, copy, "scene");
        xml_set(arena, marked, "origin", xml_get(mxl, "origin"));
    }
    xml_set(arena, marked, "merged", "true");
    return marked;
}

xmlDoc *merge_documents(struct arena *arena, xmlDoc *drawing, xmlDoc *model, rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    xsltTransformContext *transform = xslt_prepare(scratch, "xslt/merge/merge.xsl", drawing, diag);
    if (transform)
        xslt_pass_document(scratch, transform, "model", model);
    xmlDoc *merged = transform ? xslt_apply(arena, transform, diag) : NULL;
    arena_free(scratch);
    if (merged && !merged->URL)
        merged->URL = xmlStrdup(drawing->URL);
    return merged;
}

/* The model as the drawing at `path` is to carry it. */
static xmlDoc *model_for(struct arena *arena, const struct model *model, const xmlDoc *drawing,
                         const char *path, const char *out_path)
{
    xmlDoc *copy = copy_model(arena, model->mxl);
    xmlNode *mxl = xmlDocGetRootElement(copy);
    const xmlNode *chosen = choose_scene(arena, model, drawing_format_of(drawing), path);
    xmlNode *marked = mark_scene(arena, model->mxl, chosen, mxl);
    xml_each_child (scene, mxl) {
        const char *href = xml_is(scene, "scene") ? xml_get(scene, "href") : NULL;
        const char *target = scene == marked ? path
                             : href          ? path_beside(arena, model->path, href)
                                             : NULL;
        if (target)
            xml_set(arena, scene, "href", link_from(arena, out_path, target));
    }
    for (xmlNode *fmu = mxl; fmu; fmu = xml_next(fmu, mxl))
        if (xml_is(fmu, "fmu") && xml_get(fmu, "href")[0] != '/')
            xml_set(
                arena, fmu, "href",
                link_from(arena, out_path, path_beside(arena, model->path, xml_get(fmu, "href"))));
    return copy;
}

static void release_xml(void *memory)
{
    xmlFree(memory);
}

/* A scene's extras are what Blender keeps, as custom properties. */
static void merge_gltf(struct gltf *gltf, xmlDoc *model, FILE *out, rube_diagnostics *diag)
{
    if (!gltf)
        return;
    const json_t *extras = member(gltf_scene(gltf), "extras");
    if (extras && !json_is_object(extras)) {
        gltf_fault(gltf, diag, "the scene's extras",
                   "are not an object, so they cannot hold a model");
        return;
    }
    xmlChar *text = NULL;
    int size = 0;
    xmlDocDumpMemoryEnc(model, &text, &size, "UTF-8");
    member_set(gltf->arena, gltf_scene(gltf), "extras/" GLTF_MODEL,
               json_string(arena_defer(gltf->arena, release_xml, text)));
    gltf_write(gltf, out, diag);
}

void merge_model(struct arena *arena, const struct model *model, const char *path,
                 const char *format, const char *out_path, FILE *out, rube_diagnostics *diag)
{
    if (!model->mxl) {
        diag_call_error(diag, origin_of_file(model->path),
                        "DXL cannot be merged; merge the MXL that it was made from");
        return;
    }
    struct bytes bytes;
    xmlDoc *drawing = file_read(arena, path, (struct origin){0}, &bytes, diag)
                          ? parse_drawing(arena, path, bytes, diag)
                          : NULL;
    if (!drawing)
        return;
    const char *own_format = gltf_recognise(bytes)                       ? "glb"
                             : drawing_format_of(drawing) == DRAWING_X3D ? "x3d"
                                                                         : "svg";
    if (format && !same(format, own_format)) {
        diag_call_error(diag, origin_of_file(path),
                        "merging keeps a drawing's format, so the output must be .%s", own_format);
        return;
    }
    xmlDoc *carried = model_for(arena, model, drawing, path, out_path);
    if (gltf_recognise(bytes)) {
        merge_gltf(gltf_read(arena, path, bytes, diag), carried, out, diag);
        return;
    }
    xmlDoc *merged = merge_documents(arena, drawing, carried, diag);
    if (merged)
        xml_write(arena, merged, out);
}

/* ---- Staging -------------------------------------------------------------------------------- */

static void remove_model(xmlDoc *merged)
{
    xmlNode *mxl = model_within(merged);
    const char *holder = xml_get(mxl->parent, "id");
    xmlNode *removed = holder && same(holder, "rube-model") ? mxl->parent : mxl;
    xmlUnlinkNode(removed);
    xmlFreeNode(removed);
}

/* Every drawing passes through the merge, so it comes out the same whether or not it has been
 * through a merged file. The scene is at hand already, so an empty model will do. */
static bool stage(struct arena *arena, xmlDoc *drawing, const char *path, const xmlNode *scene,
                  struct staging *staging, rube_diagnostics *diag)
{
    static const char empty[] = "<mxl/>";
    if (!drawing)
        return false;
    struct arena *scratch = arena_child(arena);
    xmlDoc *merged =
        merge_documents(scratch, drawing, xml_parse(scratch, "", empty, strlen(empty), diag), diag);
    if (merged) {
        remove_model(merged);
        *staging = (struct staging){xml_own(arena, xmlCopyDoc(merged, 1)), path, scene};
        xmlFree((xmlChar *)staging->drawing->URL);
        staging->drawing->URL = xmlStrdup(BAD_CAST path);
    }
    arena_free(scratch);
    return merged;
}

bool stage_scene(struct arena *arena, const struct model *model, const xmlNode *scene,
                 struct staging *staging, rube_diagnostics *diag)
{
    const char *href = scene ? xml_get(scene, "href") : NULL;
    *staging = (struct staging){.scene = scene};
    if (scene && is_carried(model, scene))
        return stage(arena, xml_own(arena, xmlCopyDoc(model->doc, 1)), model->path, scene, staging,
                     diag);
    if (!href)
        return true;
    const char *path = path_beside(arena, model->path, href);
    struct origin wanted_by = origin_of_part(xml_origin(arena, scene), "href");
    if (!stage(arena, read_drawing(arena, path, wanted_by, diag), path, scene, staging, diag))
        return false;
    return fits(model, scene, drawing_format_of(staging->drawing)) ||
           diag_error(diag, wanted_by,
                      "the drawing's name must end in .svg or .x3d, or for glTF in .glb or .gltf, "
                      "as its content is");
}

bool stage_format(struct arena *arena, const struct model *model, enum drawing_format format,
                  const string_vec *replacements, struct staging *staging, rube_diagnostics *diag)
{
    vec_each (const char *const, path, replacements) {
        xmlDoc *drawing = read_drawing(arena, *path, (struct origin){0}, diag);
        if (!drawing || drawing_format_of(drawing) == format)
            return stage(arena, drawing, *path, choose_scene(arena, model, format, *path), staging,
                         diag);
    }
    return stage_scene(arena, model, choose_scene(arena, model, format, NULL), staging, diag);
}

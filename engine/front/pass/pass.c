#include "front/pass/pass.h"

#include "base/names.h"
#include "base/text.h"
#include "front/merge.h"
#include "front/pass/sandbox.h"
#include "front/tidy.h"
#include "front/xml_parse.h"

#include <libxslt/xsltutils.h>

static void release_xml(void *memory)
{
    xmlFree(memory);
}

static bool is_in_mxl(const xmlNode *element)
{
    return element->ns && same((const char *)element->ns->href, MXL_NAMESPACE);
}

/* ---- A result of any kind ------------------------------------------------------------------- */

void pass_write(struct arena *arena, const struct model *source, const char *stylesheet, FILE *out,
                rube_diagnostics *diag)
{
    struct outcome outcome;
    if (!sandbox_run(arena, stylesheet, extract_model(arena, source), &outcome, diag))
        return;
    xml_each_child (root, outcome.result) {
        for (xmlNode *element = root; element; element = xml_next(element, root)) {
            xml_unset(element, FOREIGN_STAMP);
            if (is_in_mxl(element))
                xml_unset(element, "origin");
        }
    }
    xmlChar *text = NULL;
    int size = 0;
    if (xsltSaveResultToString(&text, &size, outcome.result, outcome.stylesheet) != 0)
        arena_exhausted(arena);
    if (text)
        fwrite(arena_defer(arena, release_xml, text), 1, (size_t)size, out);
}

/* ---- A result that is a model --------------------------------------------------------------- */

static bool check_is_model(struct arena *arena, xmlDoc *result, const char *stylesheet,
                           rube_diagnostics *diag)
{
    const xmlNode *root = xmlDocGetRootElement(result);
    if (xml_is(root, "mxl") && (!root->ns || is_in_mxl(root)))
        return true;
    return diag_error(diag, origin_of_file(stylesheet),
                      "the result is %s, not an <mxl> of '" MXL_NAMESPACE
                      "'; to have it as it is, write -o txt:FILE",
                      root               ? arena_format(arena, "<%s>", (const char *)root->name)
                      : result->children ? "text"
                                         : "empty");
}

/* Lowering tells elements apart by their stamps, and a stylesheet may make many from one. */
static void stamp_apart(struct arena *arena, xmlNode *root, const char *stylesheet)
{
    struct names stamps = {.arena = arena};
    unsigned serial = 1;
    for (xmlNode *element = root; element; element = xml_next(element, root)) {
        const char *stem = xml_get(element, "origin");
        stem = stem ? stem : xml_get(element, FOREIGN_STAMP);
        stem = stem ? stem : element == root ? stylesheet : xml_get(element->parent, "origin");
        const char *stamp = arena_strdup(arena, stem);
        while (names_find(&stamps, stamp) != NO_INDEX)
            stamp = arena_format(arena, "%s #%u", stem, ++serial);
        names_add(&stamps, stamp);
        xml_set(arena, element, "origin", stamp);
        xml_unset(element, FOREIGN_STAMP);
    }
}

/* Parsing puts elements without a namespace into ours, as it does for a file. */
static xmlDoc *read_back(struct arena *arena, xmlDoc *result, const char *stylesheet,
                         rube_diagnostics *diag)
{
    xmlChar *text = NULL;
    int size = 0;
    xmlDocDumpMemoryEnc(xml_extract(arena, xmlDocGetRootElement(result)), &text, &size, "UTF-8");
    return xml_parse(arena, arena_format(arena, "<the result of %s>", stylesheet),
                     arena_defer(arena, release_xml, text), (size_t)size, diag);
}

/* A model that a drawing carried goes back into it. NULL if an error has been reported. */
static xmlDoc *transformed(struct arena *arena, const struct model *source, const char *stylesheet,
                           struct outcome *outcome, rube_diagnostics *diag)
{
    if (!sandbox_run(arena, stylesheet, extract_model(arena, source), outcome, diag) ||
        !check_is_model(arena, outcome->result, stylesheet, diag))
        return NULL;
    stamp_apart(arena, xmlDocGetRootElement(outcome->result), stylesheet);
    xmlDoc *doc = read_back(arena, outcome->result, stylesheet, diag);
    if (!doc || drawing_format_of(source->doc) == DRAWING_OTHER)
        return doc;
    return merge_documents(arena, xml_extract(arena, xmlDocGetRootElement(source->doc)), doc, diag);
}

static void add_files(struct arena *arena, struct model *model, const string_vec *files)
{
    vec_each (const char *const, file, files)
        vec_push(arena, &model->files, arena_strdup(arena, *file));
}

bool pass_model(struct arena *arena, struct model *result, const struct model *source,
                const char *stylesheet, const struct model_options *options, rube_diagnostics *diag)
{
    *result =
        (struct model){.path = arena_strdup(arena, source->path), .checksum = source->checksum};
    if (source->gltf.data)
        result->gltf = (struct bytes){
            arena_copy(arena, source->gltf.data, source->gltf.size + 1, 1), source->gltf.size};
    struct arena *scratch = arena_child(arena);
    struct outcome outcome;
    xmlDoc *doc = transformed(scratch, source, stylesheet, &outcome, diag);
    if (doc) {
        doc = xml_extract(arena, xmlDocGetRootElement(doc));
        xml_set_url(arena, doc, result->path);
        add_files(arena, result, &source->files);
        add_files(arena, result, &outcome.files);
    }
    arena_free(scratch);
    return model_take(arena, result, doc, options, diag);
}

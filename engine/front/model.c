#define _POSIX_C_SOURCE 200809L /* NOLINT: for fmemopen */

#include "front/model.h"

#include "base/text.h"
#include "dxl/markup.h"
#include "front/components.h"
#include "front/data.h"
#include "front/exchange/exchange.h"
#include "front/fmu/interface.h"
#include "front/gltf/to_x3d.h"
#include "front/gpss/read.h"
#include "front/imports.h"
#include "front/lower.h"
#include "front/merge.h"
#include "front/references.h"
#include "front/validate.h"
#include "front/xml_parse.h"

#include <zlib.h>

static void count_element(struct arena *arena, struct model *model, const char *name)
{
    size_t at = 0;
    while (at < model->counts.count && strcmp(model->counts.items[at].name, name) < 0)
        at++;
    if (at == model->counts.count || !same(model->counts.items[at].name, name)) {
        vec_reserve(arena, &model->counts, 1);
        struct element_count *slot = model->counts.items + at;
        memmove(slot + 1, slot, (model->counts.count++ - at) * sizeof *slot);
        *slot = (struct element_count){arena_strdup(arena, name), 0};
    }
    model->counts.items[at].count++;
}

/* ---- DXL ------------------------------------------------------------------------------------ */

struct dxl_counter {
    struct arena *arena;
    struct model *model;
};

static bool count_block(void *context, const struct tag *tag)
{
    const struct dxl_counter *counter = context;
    if (same(tag->name, "block") || same(tag->name, "connector"))
        count_element(counter->arena, counter->model,
                      same(tag->name, "block") ? tag_get(tag, "kind") : tag->name);
    return true;
}

static bool ignore_end(void *context, const char *name, const char *text)
{
    (void)context, (void)name, (void)text;
    return true;
}

static void close_stream(void *stream)
{
    fclose(stream);
}

static bool read_dxl(struct arena *arena, struct model *model, struct bytes bytes,
                     rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    FILE *stream =
        arena_defer(scratch, close_stream, fmemopen((void *)bytes.data, bytes.size, "rb"));
    bool valid = validate_stream(scratch, "schemas/dxl.xsd", model->path, stream, diag);
    arena_free(scratch);
    model->dxl = (struct bytes){arena_strndup(arena, bytes.data, bytes.size), bytes.size};
    struct dxl_counter counter = {arena, model};
    return valid && markup_read(arena, model->path, NULL, bytes,
                                (struct markup_handlers){count_block, ignore_end, &counter}, diag);
}

/* ---- MXL ------------------------------------------------------------------------------------ */

xmlNode *model_within(xmlDoc *doc)
{
    xmlNode *root = xmlDocGetRootElement(doc);
    for (xmlNode *element = root; element; element = xml_next(element, root))
        if (xml_is(element, "mxl") && element->ns &&
            markup_is_version_of((const char *)element->ns->href, MXL_NAMESPACE))
            return element;
    return NULL;
}

bool model_check_version(const char *path, const xmlNode *mxl, rube_diagnostics *diag)
{
    return markup_check_version(path, (const char *)mxl->ns->href, MXL_NAMESPACE, diag);
}

static bool refuse_document(struct arena *arena, const struct model *model, rube_diagnostics *diag)
{
    const xmlNode *root = xmlDocGetRootElement(model->doc);
    struct origin origin = xml_origin(arena, root);
    const char *uri = root->ns ? (const char *)root->ns->href : "";
    if (xml_is(root, "mxl"))
        return diag_error(diag, origin,
                          "the namespace of <mxl> must be '" MXL_NAMESPACE "', not '%s'", uri);
    return diag_error(diag, origin, "this is not a model: its root is <%s>, not <mxl>%s",
                      (const char *)root->name,
                      xml_is(root, "recording")
                          ? "; to export a recording, use 'rube animate MODEL RUN.rec'"
                          : "");
}

/* XML Schema allows no white space in an element that holds nothing, but people write it. */
static void drop_lone_blanks(xmlNode *mxl)
{
    for (xmlNode *element = mxl; element; element = xml_next(element, mxl)) {
        bool is_blank = true;
        for (const xmlNode *node = element->children; node && is_blank; node = node->next)
            is_blank = node->type == XML_COMMENT_NODE || xmlIsBlankNode(node);
        for (xmlNode *node = element->children, *next; is_blank && node; node = next) {
            next = node->next;
            if (node->type != XML_COMMENT_NODE) {
                xmlUnlinkNode(node);
                xmlFreeNode(node);
            }
        }
    }
}

static void check_singles(struct arena *arena, const xmlNode *scope, rube_diagnostics *diag)
{
    static const char *const singles[] = {"title", "simulation", "fsm", "script"};
    bool seen[COUNT_OF(singles)] = {false};
    if (xml_is(scope, "transition") || xml_is(scope, "event"))
        return;
    xml_each_child (child, scope) {
        for (size_t i = 0; i < COUNT_OF(singles); i++) {
            if (!xml_is(child, singles[i]))
                continue;
            if (seen[i])
                diag_error(diag, xml_origin(arena, child), "there can be only one <%s> in <%s>",
                           singles[i], (const char *)scope->name);
            seen[i] = true;
        }
    }
}

static bool is_added_by_reading(const xmlNode *element)
{
    return xml_is(element, "inherit") || xml_is(element, "interface") ||
           xml_is(element->parent, "interface");
}

static void take_stock(struct arena *arena, struct model *model, rube_diagnostics *diag)
{
    for (xmlNode *element = model->mxl; element; element = xml_next(element, model->mxl)) {
        const char *href = xml_get(element, "href");
        const char *path = href ? path_beside(arena, model->path, href) : NULL;
        if (element != model->mxl && !is_added_by_reading(element))
            count_element(arena, model, (const char *)element->name);
        check_singles(arena, element, diag);
        if (xml_is(element, "scene") && xml_get(element, "theme"))
            vec_push(arena, &model->files,
                     path_beside(arena, model->path, xml_get(element, "theme")));
        if (xml_is(element, "experiment") && xml_get(element, "scenarios"))
            vec_push(arena, &model->files,
                     path_beside(arena, model->path, xml_get(element, "scenarios")));
        if (path && !is_built_in_library(href))
            vec_push(arena, &model->files, path);
        if (xml_is(element, "fmu"))
            embed_fmu_interface(arena, element, path, diag);
    }
}

static bool admit(struct arena *arena, xmlNode *mxl, rube_diagnostics *diag)
{
    drop_lone_blanks(mxl);
    return validate_model(arena, mxl, diag);
}

/* Brings into a document all that its model needs. It is NULL if reading it has failed. */
static bool complete(struct arena *arena, struct model *model, xmlDoc *doc,
                     const char *allowed_folder, struct referrer *referrer)
{
    struct reach reach = {model->path, allowed_folder};
    rube_diagnostics *diag = referrer->diag;
    size_t errors = diag_errors(diag);
    model->doc = doc;
    if (!model->doc)
        return false;
    model->mxl = model_within(model->doc);
    if (!model->mxl)
        return refuse_document(arena, model, diag);
    if (!model_check_version(model->path, model->mxl, diag) || !admit(arena, model->mxl, diag) ||
        !resolve_imports(arena, reach, model->mxl, admit, diag) ||
        !resolve_references(referrer, model->path, model->mxl))
        return false;
    check_components(arena, model->mxl, diag);
    take_stock(arena, model, diag);
    embed_data(arena, model->mxl, reach, diag);
    return diag_errors(diag) == errors;
}

/* Gives a drawing the model that it shows, unless it has one. Other documents, and NULL, pass. */
static xmlDoc *with_model(struct arena *arena, xmlDoc *doc, const struct model_options *options,
                          rube_diagnostics *diag)
{
    if (!doc || drawing_format_of(doc) == DRAWING_OTHER ||
        (model_within(doc) && !options->formalism))
        return doc;
    xmlDoc *shown = options->recognise(arena, doc, options->formalism, diag);
    return shown ? merge_documents(arena, doc, shown, diag) : NULL;
}

/* ---- Any format ----------------------------------------------------------------------------- */

static bool is_dxl(struct arena *arena, const char *path, struct bytes bytes)
{
    return !gltf_recognise(bytes) && !gpss_recognise(path, bytes) &&
           same(markup_root(arena, bytes).name, "dxl");
}

/* Of any format but DXL. NULL if an error has been reported. */
static xmlDoc *read_document(struct arena *arena, struct model *model, struct bytes bytes,
                             const struct model_options *options, rube_diagnostics *diag)
{
    const char *path = model->path;
    xmlDoc *doc;
    if (same_ignoring_case(path_extension(path), "fmu")) {
        diag_error(diag, origin_of_file(path),
                   "an FMU runs as a block of a model: <fbm><fmu id=\"f\" href=\"%s\"/></fbm>",
                   path_name(path));
        return NULL;
    }
    if (gltf_recognise(bytes)) {
        model->gltf = (struct bytes){arena_copy(arena, bytes.data, bytes.size + 1, 1), bytes.size};
        doc = gltf_read_as_x3d(arena, path, bytes, diag);
    } else if (gpss_recognise(path, bytes)) {
        struct reach reach = {path, options->allowed_folder};
        doc = gpss_read(arena, bytes, reach, &model->files, diag);
    } else {
        const struct foreign_format *format = foreign_format_named(xml_root_name(arena, bytes));
        doc = format ? foreign_read(arena, format, path, bytes, &model->files, diag)
                     : xml_parse(arena, path, bytes.data, bytes.size, diag);
    }
    return with_model(arena, doc, options, diag);
}

/* The reading of one model, and of those that it refers to. */
struct assembly {
    struct referrer referrer;
    struct model_options options; /* for the latter */
    string_vec files;             /* of the latter */
};

static xmlNode *read_referenced(void *context, const char *path, struct origin wanted_by)
{
    struct assembly *assembly = context;
    struct arena *arena = assembly->referrer.arena;
    rube_diagnostics *diag = assembly->referrer.diag;
    struct model model = {.path = path};
    struct bytes bytes;
    if (!file_read(arena, path, wanted_by, &bytes, diag))
        return NULL;
    if (is_dxl(arena, path, bytes)) {
        diag_error(diag, wanted_by, "'%s' is DXL; refer to the model that it was made from", path);
        return NULL;
    }
    xmlDoc *doc = read_document(arena, &model, bytes, &assembly->options, diag);
    if (!complete(arena, &model, doc, assembly->options.allowed_folder, &assembly->referrer))
        return NULL;
    vec_each (const char *const, file, &model.files)
        vec_push(arena, &assembly->files, *file);
    return model.mxl;
}

static void list_files_once(struct arena *arena, struct model *model, const string_vec *further)
{
    struct names files = {.arena = arena};
    vec_each (const char *const, file, &model->files)
        names_add(&files, *file);
    vec_each (const char *const, file, further)
        names_add(&files, *file);
    model->files = files.list;
}

bool model_take(struct arena *arena, struct model *model, xmlDoc *doc,
                const struct model_options *options, rube_diagnostics *diag)
{
    struct assembly assembly = {{arena_child(arena), diag, read_referenced, .context = &assembly},
                                .options = *options};
    assembly.options.formalism = NULL;
    bool is_complete = complete(arena, model, doc, options->allowed_folder, &assembly.referrer);
    list_files_once(arena, model, &assembly.files);
    arena_free(assembly.referrer.arena);
    return is_complete && lower_model(arena, model->doc, &model->dxl, diag);
}

static bool read_any(struct arena *arena, struct model *model, struct bytes bytes,
                     const struct model_options *options, rube_diagnostics *diag)
{
    if (is_dxl(arena, model->path, bytes))
        return markup_check_version(model->path, markup_root(arena, bytes).uri, DXL_NAMESPACE,
                                    diag) &&
               read_dxl(arena, model, bytes, diag);
    return model_take(arena, model, read_document(arena, model, bytes, options, diag), options,
                      diag);
}

bool model_read(struct arena *arena, struct model *model, const char *path, struct bytes bytes,
                const struct model_options *options, rube_diagnostics *diag)
{
    *model =
        (struct model){.path = arena_strdup(arena, path),
                       .checksum = (uint32_t)crc32_z(0, (const Bytef *)bytes.data, bytes.size)};
    vec_push(arena, &model->files, model->path);
    if (!read_any(arena, model, bytes, options, diag))
        return false;
    return !options->formalism || (model->doc && drawing_format_of(model->doc) != DRAWING_OTHER) ||
           diag_call_error(diag, origin_of_file(path),
                           "--as says what a drawing shows, but this is no drawing");
}

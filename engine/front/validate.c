#include "front/validate.h"

#include "base/names.h"
#include "base/resources.h"
#include "base/text.h"
#include "front/includes.h"
#include "front/schema/inspection.h"
#include "front/xml_parse.h"

#include <errno.h>
#include <expat.h>

static struct inspection *inspection_by(struct arena *arena, const char *schema,
                                        rube_diagnostics *diag)
{
    if (!resource_find(schema).data) {
        diag_call_error(diag, (struct origin){0}, "there is no schema '%s'", schema);
        return NULL;
    }
    xml_silence(arena);
    xmlDoc *doc = resource_parse(arena, schema, diag);
    if (!doc || !resource_splice_includes(arena, xml_own(arena, doc), "schemaLocation", diag))
        return NULL;
    return inspection_new(arena, doc, diag);
}

/* ---- Trees ---------------------------------------------------------------------------------- */

struct walk {
    struct arena *arena;
    struct inspection *inspection;
    struct start_tag tag;
    rube_diagnostics *diag;
};

static struct qualified_name name_in(const xmlNs *ns, const xmlChar *name)
{
    return (struct qualified_name){ns ? (const char *)ns->href : NULL, (const char *)name};
}

static void show_start(struct walk *walk, const xmlNode *element)
{
    walk->tag.name = name_in(element->ns, element->name);
    walk->tag.attributes.count = 0;
    for (const xmlAttr *node = element->properties; node; node = node->next) {
        const xmlChar *value = node->children ? node->children->content : NULL;
        struct attribute attribute = {name_in(node->ns, node->name),
                                      value ? (const char *)value : ""};
        vec_push(walk->arena, &walk->tag.attributes, attribute);
    }
    inspect_start(walk->inspection, &walk->tag, (struct whereabouts){.element = element});
}

/* The parser has bounded the depth. Text has no stamp, so it goes by the start tag before it. */
static void show_element(struct walk *walk, const xmlNode *element)
{
    show_start(walk, element);
    struct whereabouts latest = {.element = element};
    for (const xmlNode *node = element->children; node; node = node->next) {
        const char *text = (const char *)node->content;
        if (node->type == XML_ELEMENT_NODE && !diag_saturated(walk->diag)) {
            show_element(walk, node);
            latest.element = node;
        } else if ((node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) && text) {
            inspect_text(walk->inspection, text, strlen(text), latest);
        }
    }
    inspect_end(walk->inspection);
}

bool validate_model(struct arena *arena, xmlNode *mxl, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct walk walk = {.arena = arena_child(arena), .diag = diag};
    walk.inspection = inspection_by(walk.arena, "schemas/mxl.xsd", diag);
    if (walk.inspection)
        show_element(&walk, mxl);
    arena_free(walk.arena);
    return diag_errors(diag) == errors && !diag_saturated(diag);
}

/* ---- Streams -------------------------------------------------------------------------------- */

/* Expat reads them, as it does for the loader. It knows the line and column at which each tag
 * starts, loads nothing unasked, and limits the expansion of entities. */
struct reading {
    struct arena *arena;
    struct inspection *inspection;
    XML_Parser parser;
    const char *path;
    struct start_tag tag;
    struct names spellings; /* as Expat passes them, with `names` beside them */
    VEC(struct qualified_name) names;
    bool started;
};

enum { NAMESPACE_END = '\n', READ_SIZE = 64 * 1024 };

static struct origin current_origin(const struct reading *reading)
{
    return (struct origin){.file = reading->path,
                           .line = (uint32_t)XML_GetCurrentLineNumber(reading->parser),
                           .column = (uint32_t)XML_GetCurrentColumnNumber(reading->parser) + 1};
}

static struct qualified_name lasting_name(struct reading *reading, const char *spelling)
{
    uint32_t number = names_add(&reading->spellings, spelling);
    if (number == reading->names.count) {
        char *copy = arena_strdup(reading->arena, spelling), *end = strrchr(copy, NAMESPACE_END);
        if (end)
            *end = '\0';
        struct qualified_name name = {end ? copy : NULL, end ? end + 1 : copy};
        vec_push(reading->arena, &reading->names, name);
    }
    return reading->names.items[number];
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct reading *reading = context;
    reading->started = true;
    reading->tag.name = lasting_name(reading, name);
    reading->tag.attributes.count = 0;
    for (; *attributes; attributes += 2) {
        struct attribute attribute = {lasting_name(reading, attributes[0]), attributes[1]};
        vec_push(reading->arena, &reading->tag.attributes, attribute);
    }
    inspect_start(reading->inspection, &reading->tag,
                  (struct whereabouts){.origin = current_origin(reading)});
}

static void on_text(void *context, const char *text, int length)
{
    struct reading *reading = context;
    inspect_text(reading->inspection, text, (size_t)length,
                 (struct whereabouts){.origin = current_origin(reading)});
}

static void on_end(void *context, const char *name)
{
    (void)name;
    inspect_end(((struct reading *)context)->inspection);
}

static int refuse_entity(XML_Parser parser, const char *context, const char *base,
                         const char *system_id, const char *public_id)
{
    (void)parser, (void)context, (void)base, (void)system_id, (void)public_id;
    return XML_STATUS_ERROR;
}

static void report_malformed(const struct reading *reading, rube_diagnostics *diag)
{
    struct origin origin = current_origin(reading);
    enum XML_Error code = XML_GetErrorCode(reading->parser);
    if (code == XML_ERROR_NO_MEMORY)
        arena_exhausted(reading->arena);
    if (code == XML_ERROR_NO_ELEMENTS && !reading->started)
        diag_error(diag, origin_of_file(reading->path), "the file is empty, or has no element");
    else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
             code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION)
        diag_error(diag, origin, "the file ends too early, as if cut off; write or copy it again");
    else if (code == XML_ERROR_EXTERNAL_ENTITY_HANDLING)
        diag_error(diag, origin, "external entities are never loaded; write the text itself");
    else if (code == XML_ERROR_INVALID_TOKEN)
        diag_error(diag, origin, "not well-formed XML: this character cannot stand here");
    else
        diag_error(diag, origin, "not well-formed XML: %s", XML_ErrorString(code));
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

static void read_stream(struct reading *reading, FILE *stream, rube_diagnostics *diag)
{
    XML_Parser parser = reading->parser =
        arena_defer(reading->arena, free_parser, XML_ParserCreateNS(NULL, NAMESPACE_END));
    XML_SetUserData(parser, reading);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetExternalEntityRefHandler(parser, refuse_entity);
    size_t size;
    do {
        void *buffer = XML_GetBuffer(parser, READ_SIZE);
        if (!buffer)
            arena_exhausted(reading->arena);
        size = fread(buffer, 1, READ_SIZE, stream);
        if (ferror(stream)) {
            diag_call_error(diag, origin_of_file(reading->path), "cannot read the file: %s",
                            strerror(errno));
            return;
        }
        if (XML_ParseBuffer(parser, (int)size, size < READ_SIZE) != XML_STATUS_OK) {
            report_malformed(reading, diag);
            return;
        }
    } while (size == READ_SIZE && !diag_saturated(diag));
}

bool validate_stream(struct arena *arena, const char *schema, const char *path, FILE *stream,
                     rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag);
    struct arena *scratch = arena_child(arena);
    struct reading reading = {.arena = scratch,
                              .inspection = inspection_by(scratch, schema, diag),
                              .path = path,
                              .spellings = {.arena = scratch}};
    if (reading.inspection)
        read_stream(&reading, stream, diag);
    arena_free(scratch);
    return diag_errors(diag) == errors && !diag_saturated(diag);
}

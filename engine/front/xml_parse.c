#include "front/xml_parse.h"

#include "base/file.h"
#include "base/text.h"
#include "base/vec.h"
#include "front/decode.h"
#include "front/plain_locale.h"

#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>
#include <zlib.h>

enum { DEEPEST_NESTING = 250, LARGEST_UNPACKED = 1 << 30, UNPACK_STEP = 1 << 16 };

struct reading {
    const char *path;
    rube_diagnostics *diag;
    const xmlParserCtxt *parser; /* of the document; an entity's text gets one of its own */
    char *stamp;                 /* the path, with room behind it for a position */
    size_t stamp_size;           /* of the path */
    xmlNode *model;              /* the latest <mxl> */
    int model_depth;
    bool decoded; /* to UTF-8, whatever the text declares */
    enum purpose { AS_OURS, AS_FOREIGN, FOR_ROOT_ONLY } purpose;
    bool failed, exhausted;
};

struct saved_handler {
    xmlStructuredErrorFunc handler;
    void *context;
};

static void ignore_error(void *context, xmlError *error)
{
    (void)context, (void)error;
}

static void restore_handler(void *object)
{
    const struct saved_handler *saved = object;
    xmlSetStructuredErrorFunc(saved->context, saved->handler);
}

void xml_silence(struct arena *arena)
{
    use_plain_locale(arena);
    xmlInitParser();
    struct saved_handler *saved = arena_make(arena, struct saved_handler);
    *saved = (struct saved_handler){xmlStructuredError, xmlStructuredErrorContext};
    arena_defer(arena, restore_handler, saved);
    xmlSetStructuredErrorFunc(NULL, ignore_error);
}

static const char *advice_for(int code)
{
    switch (code) {
    case XML_ERR_LT_IN_ATTRIBUTE:
    case XML_ERR_NAME_REQUIRED:
        return "; in code write 'lt', 'le' and 'and' for '<', '<=' and '&&', and in text '&lt;' "
               "and '&amp;'";
    case XML_ERR_UNDECLARED_ENTITY:
    case XML_WAR_UNDECLARED_ENTITY:
        return "; external entities are never loaded, so write the text itself";
    case XML_ERR_INVALID_CHAR:
        return "; save the file as UTF-8, or name its encoding in the <?xml?> line";
    default:
        return "";
    }
}

/* Only the first fault is reported: the parser's guesses after it mislead. */
static void note_error(void *context, xmlError *error)
{
    struct reading *reading = ((xmlParserCtxt *)context)->_private;
    /* An odd namespace URI is harmless, and old drawing programs wrote them. */
    if (error->level < XML_ERR_ERROR || error->code == XML_WAR_NS_URI ||
        error->domain == XML_FROM_VALID || reading->failed)
        return;
    if (error->code == XML_NS_ERR_UNDEFINED_NAMESPACE && reading->purpose != AS_OURS)
        return;
    reading->failed = true;
    const char *message = error->message ? error->message : "";
    struct origin origin = {
        .file = reading->path, .line = (uint32_t)error->line, .column = (uint32_t)error->int2};
    diag_error(reading->diag, origin, "not well-formed XML: %.*s%s", (int)strcspn(message, "\n"),
               message, advice_for(error->code));
}

static void declare_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *content)
{
    xmlParserCtxt *parser = context;
    parser->options &= ~XML_PARSE_HUGE; /* which would switch off the guard against expansion */
    if (type == XML_INTERNAL_GENERAL_ENTITY || type == XML_INTERNAL_PARAMETER_ENTITY)
        xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
}

/* The parser stands at the end of a start tag or a reference; this finds its beginning. */
static struct position start_of_markup(const xmlParserInput *input, char opening)
{
    const char *base = (const char *)input->base, *at = (const char *)input->cur;
    int line = input->line, column = input->col;
    while (at > base) {
        at--;
        line -= *at == '\n';
        column -= !is_utf8_continuation(*at);
        if (*at == opening)
            break;
    }
    if (line != input->line)
        for (column = 1; at > base && at[-1] != '\n'; at--)
            column += !is_utf8_continuation(at[-1]);
    return (struct position){(uint32_t)line, column > 0 ? (uint32_t)column : 1, NULL};
}

enum { POSITION_ROOM = sizeof ":4294967295:4294967295" };

static void stamp(struct reading *reading, xmlNode *element, const char *name, bool in_entity)
{
    if (xml_get(element, name))
        return;
    struct position position = start_of_markup(reading->parser->input, in_entity ? '&' : '<');
    snprintf(reading->stamp + reading->stamp_size, POSITION_ROOM, ":%u:%u", (unsigned)position.line,
             (unsigned)position.column);
    reading->exhausted |= !xmlNewProp(element, BAD_CAST name, BAD_CAST reading->stamp);
}

static void adopt(struct reading *reading, xmlNode *element)
{
    xmlNs *ours = xmlSearchNsByHref(element->doc, element, BAD_CAST MXL_NAMESPACE);
    if (!ours)
        ours = xmlNewNs(element, BAD_CAST MXL_NAMESPACE, NULL);
    if (!ours) /* xmlns="" has taken the default prefix */
        ours = xmlNewNs(element, BAD_CAST MXL_NAMESPACE, BAD_CAST "mxl");
    reading->exhausted |= !ours;
    xmlSetNs(element, ours);
}

static void stamp_if_ours(struct reading *reading, xmlNode *element, int depth, bool in_entity)
{
    const xmlChar *uri = element->ns ? element->ns->href : NULL;
    if (reading->model && depth <= reading->model_depth)
        reading->model = NULL;
    if (uri && *uri && !xmlStrEqual(uri, BAD_CAST MXL_NAMESPACE))
        return;
    if (!reading->model && xml_is(element, "mxl")) {
        reading->model = element;
        reading->model_depth = depth;
    }
    if (!reading->model)
        return;
    if (!uri || !*uri)
        adopt(reading, element);
    stamp(reading, element, "origin", in_entity);
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    xmlParserCtxt *parser = context;
    struct reading *reading = parser->_private;
    bool in_entity = parser != reading->parser;
    int open = parser->nodeNr, depth = open + (in_entity ? reading->parser->nodeNr : 0);
    if (depth >= DEEPEST_NESTING) {
        struct origin origin = {.file = reading->path, .line = (uint32_t)parser->input->line};
        diag_error(reading->diag, origin, "elements are nested more than %d deep", DEEPEST_NESTING);
        reading->failed = true;
        xmlStopParser(parser);
        return;
    }
    xmlSAX2StartElementNs(context, name, prefix, uri, namespace_count, namespaces, attribute_count,
                          defaulted_count, attributes);
    if (parser->nodeNr == open)
        return;
    if (reading->purpose == FOR_ROOT_ONLY)
        xmlStopParser(parser);
    else if (reading->purpose == AS_FOREIGN)
        stamp(reading, parser->node, FOREIGN_STAMP, in_entity);
    else
        stamp_if_ours(reading, parser->node, depth, in_entity);
}

static void end_inflation(void *stream)
{
    inflateEnd(stream);
}

/* Unpacks without keeping anything, so that a bomb costs no memory. Returns zlib's last status. */
static int measure_unpacked(struct arena *arena, z_stream *stream)
{
    Bytef *waste = arena_array(arena, UNPACK_STEP, Bytef);
    int status = Z_OK;
    while (status == Z_OK && stream->total_out <= LARGEST_UNPACKED) {
        stream->next_out = waste;
        stream->avail_out = UNPACK_STEP;
        status = inflate(stream, Z_NO_FLUSH);
    }
    return status;
}

static z_stream *begin_inflation(struct arena *arena, struct bytes bytes)
{
    z_stream *stream = arena_make(arena, z_stream);
    if (inflateInit2(stream, MAX_WBITS + 16) != Z_OK)
        arena_exhausted(arena);
    stream->next_in = (Bytef *)bytes.data;
    stream->avail_in = (uInt)bytes.size;
    return arena_defer(arena, end_inflation, stream);
}

/* Returns what is wrong with the data, or NULL. */
static const char *gunzip(struct arena *arena, struct bytes *bytes)
{
    z_stream *trial = begin_inflation(arena, *bytes), *stream = begin_inflation(arena, *bytes);
    int status = measure_unpacked(arena, trial);
    if (trial->total_out > LARGEST_UNPACKED)
        return "larger than 1 GiB when unpacked";
    if (status != Z_STREAM_END && status != Z_MEM_ERROR)
        return "damaged";
    char *plain = arena_array(arena, trial->total_out + 1, char);
    stream->next_out = (Bytef *)plain;
    stream->avail_out = (uInt)trial->total_out + 1;
    if (inflate(stream, Z_FINISH) != Z_STREAM_END)
        arena_exhausted(arena);
    *bytes = (struct bytes){plain, stream->total_out};
    return NULL;
}

static bool starts_with(struct bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

/* A path may hold any bytes, but a stamp must be fit for XML. */
static void prepare_stamp(struct arena *arena, struct reading *reading)
{
    reading->stamp_size = strlen(reading->path);
    reading->stamp = arena_alloc(arena, reading->stamp_size + POSITION_ROOM, 1);
    bool utf8 = xmlCheckUTF8(BAD_CAST reading->path);
    for (size_t i = 0; i < reading->stamp_size; i++) {
        unsigned char c = (unsigned char)reading->path[i];
        reading->stamp[i] = (char)(c < ' ' || (c >= 0x80 && !utf8) ? '?' : c);
    }
}

static void free_parser(void *object)
{
    xmlParserCtxt *parser = object;
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
}

static xmlDoc *parse(struct arena *scratch, struct reading *reading, struct bytes bytes)
{
    xml_silence(scratch);
    prepare_stamp(scratch, reading);
    xmlParserCtxt *parser =
        arena_defer(scratch, free_parser, xmlCreateMemoryParserCtxt(bytes.data, (int)bytes.size));
    xmlCtxtUseOptions(parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_BIG_LINES |
                                  XML_PARSE_HUGE | XML_PARSE_COMPACT |
                                  (reading->decoded ? XML_PARSE_IGNORE_ENC : 0));
    reading->parser = parser;
    parser->_private = reading;
    parser->sax->serror = note_error;
    parser->sax->entityDecl = declare_entity;
    parser->sax->externalSubset = NULL;
    parser->sax->startElementNs = start_element;
    xmlParseDocument(parser);
    if (reading->exhausted)
        arena_exhausted(scratch);
    bool is_whole = parser->wellFormed || reading->purpose == FOR_ROOT_ONLY;
    if (!reading->failed && (!is_whole || !xmlDocGetRootElement(parser->myDoc)))
        reading->failed =
            !diag_error(reading->diag, origin_of_file(reading->path), "not well-formed XML");
    if (reading->failed)
        return NULL;
    xmlDoc *doc = parser->myDoc;
    parser->myDoc = NULL;
    return doc;
}

static bool is_utf16(struct bytes bytes)
{
    return starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF") ||
           (bytes.size >= 2 &&
            (memcmp(bytes.data, "<\0", 2) == 0 || memcmp(bytes.data, "\0<", 2) == 0));
}

/* XML reads a lone CR as a line end, but libxml2 does not count it as one. */
static const char *with_countable_lines(struct arena *arena, struct bytes bytes)
{
    if (!memchr(bytes.data, '\r', bytes.size))
        return bytes.data;
    char *text = arena_strndup(arena, bytes.data, bytes.size);
    for (char *at = text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            *at = '\n';
    return text;
}

/* Messages quote the text and point into it. Windows-1252 stands in for whichever encoding of one
 * byte a character the file declares: the columns are the same. */
static void keep_source(struct arena *scratch, const struct reading *reading, struct bytes bytes)
{
    struct arena *copies = arena_child(scratch);
    const char *text = arena_strndup(copies, bytes.data, bytes.size);
    bool has_zeros = strlen(text) < bytes.size;
    if (!has_zeros && xmlCheckUTF8(BAD_CAST text))
        diag_add_source(reading->diag, reading->path, text, bytes.size);
    else if (!has_zeros && text[0] == '<')
        decode_text(copies, reading->path, bytes, reading->diag);
    arena_free(copies);
}

/* Unpacks a file, and brings it into a form in which the parser counts lines as editors do. */
static bool prepare_text(struct arena *scratch, struct reading *reading, struct bytes *bytes)
{
    struct origin file = origin_of_file(reading->path);
    const char *fault = starts_with(*bytes, "\x1F\x8B") ? gunzip(scratch, bytes) : NULL;
    if (fault)
        return diag_error(reading->diag, file, "the gzip data is %s", fault);
    if (starts_with(*bytes, "\xEF\xBB\xBF"))
        *bytes = (struct bytes){bytes->data + 3, bytes->size - 3};
    if (bytes->size == 0 || bytes->size > LARGEST_UNPACKED)
        return diag_error(reading->diag, file, "the file is %s",
                          bytes->size ? "larger than 1 GiB" : "empty");
    reading->decoded = is_utf16(*bytes);
    if (reading->decoded) {
        const char *text = decode_text(scratch, reading->path, *bytes, reading->diag);
        if (!text)
            return false;
        if (!*text)
            return diag_error(reading->diag, file, "the file is empty");
        *bytes = (struct bytes){text, strlen(text)};
    } else {
        keep_source(scratch, reading, *bytes);
    }
    bytes->data = with_countable_lines(scratch, *bytes);
    return true;
}

static xmlDoc *read_document(struct arena *arena, struct reading reading, struct bytes text)
{
    struct arena *scratch = arena_child(arena);
    xmlDoc *doc = prepare_text(scratch, &reading, &text) ? parse(scratch, &reading, text) : NULL;
    arena_free(scratch);
    if (!doc)
        return NULL;
    xml_set_url(arena, xml_own(arena, doc), reading.path);
    return doc;
}

xmlDoc *xml_parse(struct arena *arena, const char *path, const char *bytes, size_t size,
                  rube_diagnostics *diag)
{
    return read_document(arena, (struct reading){.path = path, .diag = diag},
                         (struct bytes){bytes, size});
}

xmlDoc *xml_parse_foreign(struct arena *arena, const char *path, struct bytes bytes,
                          rube_diagnostics *diag)
{
    return read_document(arena, (struct reading){.path = path, .diag = diag, .purpose = AS_FOREIGN},
                         bytes);
}

const char *xml_root_name(struct arena *arena, struct bytes bytes)
{
    struct arena *scratch = arena_child(arena);
    struct reading reading = {.path = "", .diag = diag_aside(scratch), .purpose = FOR_ROOT_ONLY};
    const xmlDoc *doc = read_document(scratch, reading, bytes);
    const char *name =
        arena_strdup(arena, doc ? (const char *)xmlDocGetRootElement(doc)->name : "");
    arena_free(scratch);
    return name;
}

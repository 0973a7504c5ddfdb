/* The tree of a large model's DXL would take gigabytes, so each finished child of the root is
 * written out and freed whenever the stylesheet calls host:flush(). */
#include "front/lower.h"

#include "base/text.h"
#include "front/xslt.h"

#include <libxml/xpathInternals.h>
#include <libxslt/extensions.h>

struct writer {
    struct text text;
    xmlOutputBuffer *buffer; /* that leads into the text */
    const char *chunk;
    size_t chunk_size;
    bool begun, exhausted;
};

static void append_chunk(void *context)
{
    struct writer *writer = context;
    text_add_bytes(&writer->text, writer->chunk, writer->chunk_size);
}

/* Nothing may unwind through libxml2. */
static int write_chunk(void *context, const char *bytes, int size)
{
    struct writer *writer = context;
    writer->chunk = bytes;
    writer->chunk_size = (size_t)size;
    writer->exhausted =
        writer->exhausted || !arena_protect(writer->text.arena, append_chunk, writer);
    return size;
}

static void write_start_tag(struct writer *writer, xmlNode *root)
{
    xmlNode *children = root->children;
    xmlOutputBufferWriteString(writer->buffer, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    root->children = NULL;
    xmlNodeDumpOutput(writer->buffer, root->doc, root, 0, true, "UTF-8");
    root->children = children;
    xmlOutputBufferFlush(writer->buffer);
    if (!writer->exhausted)
        writer->text.length -= strlen("/>");
    xmlOutputBufferWriteString(writer->buffer, ">\n");
    writer->begun = true;
}

static void write_children(struct writer *writer, xmlNode *root)
{
    if (!writer->begun)
        write_start_tag(writer, root);
    for (xmlNode *child; (child = root->children); xmlFreeNode(child)) {
        xmlOutputBufferWriteString(writer->buffer, "  ");
        xmlNodeDumpOutput(writer->buffer, root->doc, child, 1, true, "UTF-8");
        xmlOutputBufferWriteString(writer->buffer, "\n");
        xmlUnlinkNode(child);
    }
}

static void flush(xmlXPathParserContext *xpath, int argument_count)
{
    (void)argument_count;
    xsltTransformContext *transform = xsltXPathGetTransformContext(xpath);
    if (transform->insert == xmlDocGetRootElement(transform->output)) {
        write_children(transform->_private, transform->insert);
        transform->lasttext = NULL; /* it pointed into what is gone */
    }
    valuePush(xpath, xmlXPathNewCString(""));
}

static void close_buffer(void *buffer)
{
    xmlOutputBufferClose(buffer);
}

bool lower_model(struct arena *arena, xmlDoc *doc, struct bytes *dxl, rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    struct writer *writer = arena_make(scratch, struct writer);
    writer->text.arena = arena;
    writer->buffer = arena_defer(scratch, close_buffer,
                                 xmlOutputBufferCreateIO(write_chunk, NULL, writer, NULL));
    xsltTransformContext *transform = xslt_prepare(scratch, "xslt/lower/lower.xsl", doc, diag);
    if (!transform) {
        arena_free(scratch);
        return false;
    }
    transform->_private = writer;
    xsltRegisterExtFunction(transform, BAD_CAST "flush", BAD_CAST HOST_NAMESPACE, flush);

    xmlDoc *result = xslt_apply(scratch, transform, diag);
    if (result) {
        write_children(writer, xmlDocGetRootElement(result));
        xmlOutputBufferWriteString(writer->buffer, "</dxl>\n");
        if (xmlOutputBufferFlush(writer->buffer) < 0 || writer->exhausted)
            arena_exhausted(arena);
        *dxl = (struct bytes){writer->text.bytes, writer->text.length};
    }
    arena_free(scratch);
    return result;
}

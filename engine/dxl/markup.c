#include "dxl/markup.h"

#include "base/text.h"

#include <errno.h>
#include <expat.h>

enum { CHUNK = 1 << 16, NAMESPACE_END = '\n' };

struct reader {
    XML_Parser parser;
    const char *path;
    struct markup_handlers handlers;
    struct text text;
    bool stopped;
};

const char *tag_get(const struct tag *tag, const char *name)
{
    for (const char *const *attribute = tag->attributes; *attribute; attribute += 2)
        if (same(attribute[0], name))
            return attribute[1];
    return NULL;
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

static XML_Parser new_parser(struct arena *arena, void *context)
{
    XML_Parser parser = arena_defer(arena, free_parser, XML_ParserCreateNS(NULL, NAMESPACE_END));
    XML_SetUserData(parser, context);
    return parser;
}

static const char *local_name(const char *name)
{
    const char *separator = strchr(name, NAMESPACE_END);
    return separator ? separator + 1 : name;
}

static struct origin place_of(const struct reader *reader)
{
    return (struct origin){.file = reader->path,
                           .line = (uint32_t)XML_GetCurrentLineNumber(reader->parser),
                           .column = (uint32_t)XML_GetCurrentColumnNumber(reader->parser) + 1};
}

static void go_on_if(struct reader *reader, bool wanted)
{
    text_clear(&reader->text);
    reader->stopped = !wanted;
    if (!wanted)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct reader *reader = context;
    struct tag tag = {local_name(name), attributes, place_of(reader)};
    if (!reader->stopped)
        go_on_if(reader, reader->handlers.start(reader->handlers.context, &tag));
}

static void on_end(void *context, const char *name)
{
    struct reader *reader = context;
    if (!reader->stopped)
        go_on_if(reader, reader->handlers.end(reader->handlers.context, local_name(name),
                                              text_string(&reader->text)));
}

static void on_text(void *context, const char *text, int length)
{
    text_add_bytes(&((struct reader *)context)->text, text, (size_t)length);
}

static bool feed(struct reader *reader, FILE *stream, struct bytes bytes)
{
    char *buffer = stream ? arena_alloc(reader->text.arena, CHUNK, 1) : NULL;
    for (size_t size = CHUNK; size == CHUNK;) {
        const char *chunk = stream ? buffer : bytes.data;
        size = stream ? fread(buffer, 1, CHUNK, stream) : bytes.size < CHUNK ? bytes.size : CHUNK;
        if (!stream)
            bytes = (struct bytes){bytes.data + size, bytes.size - size};
        if (XML_Parse(reader->parser, chunk, (int)size, size < CHUNK) != XML_STATUS_OK)
            return false;
    }
    return true;
}

bool markup_read(struct arena *arena, const char *path, FILE *stream, struct bytes bytes,
                 struct markup_handlers handlers, rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    struct reader reader = {.path = path, .handlers = handlers, .text.arena = scratch};
    reader.parser = new_parser(scratch, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    bool done = feed(&reader, stream, bytes);
    enum XML_Error error = XML_GetErrorCode(reader.parser);
    if (error == XML_ERROR_NO_MEMORY)
        arena_exhausted(arena);
    if (stream && ferror(stream))
        done = diag_call_error(diag, origin_of_file(path), "cannot read the file: %s",
                               strerror(errno));
    else if (!done && !reader.stopped)
        diag_error(diag, place_of(&reader), "not well-formed XML: %s", XML_ErrorString(error));
    arena_free(scratch);
    return done;
}

struct sniffer {
    XML_Parser parser;
    struct arena *arena;
    struct root_name root;
};

static void note_root(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    struct sniffer *sniffer = context;
    const char *local = local_name(name);
    sniffer->root.uri =
        arena_strndup(sniffer->arena, name, local == name ? 0 : (size_t)(local - name - 1));
    sniffer->root.name = arena_strdup(sniffer->arena, local);
    XML_StopParser(sniffer->parser, XML_FALSE);
}

struct root_name markup_root(struct arena *arena, struct bytes bytes)
{
    struct arena *scratch = arena_child(arena);
    struct sniffer sniffer = {.arena = arena, .root = {"", ""}};
    sniffer.parser = new_parser(scratch, &sniffer);
    XML_SetStartElementHandler(sniffer.parser, note_root);
    XML_Parse(sniffer.parser, bytes.data, (int)(bytes.size < CHUNK ? bytes.size : CHUNK),
              XML_FALSE);
    arena_free(scratch);
    return sniffer.root;
}

bool markup_is_version_of(const char *uri, const char *ours)
{
    return strncmp(uri, ours, (size_t)(strrchr(ours, ':') - ours)) == 0;
}

bool markup_check_version(const char *path, const char *uri, const char *ours,
                          rube_diagnostics *diag)
{
    if (same(uri, ours) || !markup_is_version_of(uri, ours))
        return true;
    return diag_error(diag, origin_of_file(path),
                      "the file is in the format '%s', and rube %s reads only '%s'", uri,
                      RUBE_VERSION, ours);
}

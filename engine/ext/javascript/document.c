/* Reading XML for a script, with Expat. Its handlers must not throw, so they only take notes. */
#include "ext/javascript/session.h"

#include <expat.h>

/* Each note is a mark and some text: <name opens an element, @name and =value give it an attribute,
 * > closes it, and "text stands within it. */
struct reader {
    struct arena *arena;
    string_vec notes;
};

static void note(struct reader *reader, char mark, const char *text, size_t length)
{
    vec_push(reader->arena, &reader->notes,
             arena_format(reader->arena, "%c%.*s", mark, (int)length, text));
}

static void open_element(void *reader, const char *name, const char **attributes)
{
    note(reader, '<', name, strlen(name));
    for (size_t i = 0; attributes[i]; i++)
        note(reader, i % 2 ? '=' : '@', attributes[i], strlen(attributes[i]));
}

static void close_element(void *reader, const char *name)
{
    note(reader, '>', name, 0);
}

static void add_text(void *reader, const char *text, int length)
{
    note(reader, '"', text, (size_t)length);
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

/* NULL, or why the text is no XML. */
static const char *take_notes(struct reader *reader, const char *text)
{
    struct arena *scratch = arena_child(reader->arena);
    XML_Parser parser = arena_defer(scratch, free_parser, XML_ParserCreate("UTF-8"));
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    bool is_sound = XML_Parse(parser, text, (int)strlen(text), true) == XML_STATUS_OK;
    const char *fault = is_sound ? NULL : XML_ErrorString(XML_GetErrorCode(parser));
    arena_free(scratch);
    return fault;
}

duk_ret_t parse_document(duk_context *context)
{
    const char *text = text_at(context, 0);
    if (strstr(text, "<!ENTITY")) /* whose expansion would escape the heap's limits */
        return duk_syntax_error(context, "XML that declares entities is not read");
    struct reader reader = {.arena = arena_child(heap_of(context)->arena)};
    const char *fault = take_notes(&reader, text);
    duk_push_array(context);
    for (size_t i = 0; i < reader.notes.count && !fault; i++) {
        push_text(context, reader.notes.items[i]);
        duk_put_prop_index(context, -2, (duk_uarridx_t)i);
    }
    arena_free(reader.arena);
    return fault ? duk_syntax_error(context, "not well-formed XML: %s", fault) : 1;
}

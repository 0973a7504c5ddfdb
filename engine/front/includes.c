#include "front/includes.h"

#include "base/resources.h"
#include "base/text.h"

#include <libxml/parser.h>

void resource_blame(struct arena *arena, const char *name, const char *fault,
                    rube_diagnostics *diag)
{
    const xmlError *error = xmlGetLastError();
    if (error && error->code == XML_ERR_NO_MEMORY)
        arena_exhausted(arena);
    struct text cause = {.arena = arena};
    if (error && error->message)
        text_add_format(&cause, ": %.*s", (int)strcspn(error->message, "\n"), error->message);
    if (error && error->domain == XML_FROM_XPATH && error->str1)
        text_add_format(&cause, " in '%s'", error->str1);
    struct origin origin = {.file = name, .line = error ? (uint32_t)error->line : 0};
    diag_error(diag, origin, "a bug in rube: this built-in file %s%s", fault, text_string(&cause));
}

xmlDoc *resource_parse(struct arena *arena, const char *name, rube_diagnostics *diag)
{
    struct bytes bytes = resource_find(name);
    xmlResetLastError();
    xmlDoc *doc = xmlReadMemory(bytes.data, (int)bytes.size, name, NULL,
                                XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NODICT);
    if (!doc)
        resource_blame(arena, name, bytes.data ? "is not well-formed" : "is missing", diag);
    return doc;
}

static bool splice(struct arena *arena, xmlNode *include, const char *attribute,
                   rube_diagnostics *diag)
{
    xmlDoc *doc = include->doc;
    const char *path = path_beside(arena, (const char *)doc->URL, xml_get(include, attribute));
    xmlDoc *included = resource_parse(arena, path, diag);
    if (!included)
        return false;
    xml_each_child (part, xmlDocGetRootElement(xml_own(arena, included))) {
        xmlNode *copy = NULL;
        if (xmlDOMWrapCloneNode(NULL, included, part, &copy, doc, include->parent, 1, 0) != 0)
            arena_exhausted(arena);
        xmlAddPrevSibling(include, copy);
    }
    xml_remove(include);
    return true;
}

bool resource_splice_includes(struct arena *arena, xmlDoc *doc, const char *attribute,
                              rube_diagnostics *diag)
{
    xmlNode *root = xmlDocGetRootElement(doc);
    for (xmlNode *child = xmlFirstElementChild(root), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        if (xml_is(child, "include") && !splice(arena, child, attribute, diag))
            return false;
    }
    return true;
}

#include "front/includes.h"

#include "base/resources.h"

#include <libxml/parser.h>

xmlDoc *resource_parse(struct arena *arena, const char *name)
{
    struct bytes bytes = resource_find(name);
    xmlDoc *doc = xmlReadMemory(bytes.data, (int)bytes.size, name, NULL,
                                XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NODICT);
    if (!doc)
        arena_exhausted(arena);
    return doc;
}

void resource_splice_includes(struct arena *arena, xmlDoc *doc, const char *attribute)
{
    xmlNode *root = xmlDocGetRootElement(doc);
    for (xmlNode *include = xmlFirstElementChild(root), *next; include; include = next) {
        next = xmlNextElementSibling(include);
        if (!xml_is(include, "include"))
            continue;
        const char *path = path_beside(arena, (const char *)doc->URL, xml_get(include, attribute));
        xml_each_child (part, xmlDocGetRootElement(xml_own(arena, resource_parse(arena, path)))) {
            xmlNode *copy = NULL;
            if (xmlDOMWrapCloneNode(NULL, part->doc, part, &copy, doc, root, 1, 0) != 0)
                arena_exhausted(arena);
            xmlAddPrevSibling(include, copy);
        }
        xml_remove(include);
    }
}

#include "front/xml.h"

#include "base/number.h"
#include "base/text.h"

#include <libxml/xmlsave.h>
#include <math.h>

static void free_document(void *doc)
{
    xmlFreeDoc(doc);
}

xmlDoc *xml_own(struct arena *arena, xmlDoc *doc)
{
    return arena_defer(arena, free_document, doc);
}

xmlNode *xml_new_document(struct arena *arena, const char *uri, const char *name)
{
    xmlDoc *doc = xml_own(arena, xmlNewDoc(BAD_CAST "1.0"));
    xmlNode *root = xmlNewDocNode(doc, NULL, BAD_CAST name, NULL);
    if (!root)
        arena_exhausted(arena);
    xmlDocSetRootElement(doc, root);
    if (uri)
        xmlSetNs(root, xmlNewNs(root, BAD_CAST uri, NULL));
    if (uri && !root->ns)
        arena_exhausted(arena);
    return root;
}

void xml_set_url(struct arena *arena, xmlDoc *doc, const char *url)
{
    xmlFree((void *)doc->URL);
    doc->URL = xmlStrdup(BAD_CAST url);
    if (!doc->URL)
        arena_exhausted(arena);
}

xmlDoc *xml_extract(struct arena *arena, xmlNode *element)
{
    xmlDoc *doc = xml_own(arena, xmlNewDoc(BAD_CAST "1.0"));
    xmlNode *root = xmlDocCopyNode(element, doc, 1);
    if (!root)
        arena_exhausted(arena);
    xmlDocSetRootElement(doc, root);
    if (element->doc->URL)
        xml_set_url(arena, doc, (const char *)element->doc->URL);
    return doc;
}

struct origin xml_origin(struct arena *arena, const xmlNode *element)
{
    bool is_ours = element->ns && same((const char *)element->ns->href, MXL_NAMESPACE);
    const char *stamp = xml_get(element, is_ours ? "origin" : FOREIGN_STAMP);
    if (stamp)
        return origin_parse(arena, stamp);
    long line = xmlGetLineNo(element);
    return (struct origin){.file = arena_strdup(arena, (const char *)element->doc->URL),
                           .line = line > 0 ? (uint32_t)line : 0};
}

bool xml_is(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && same((const char *)node->name, name);
}

const char *xml_get_ns(const xmlNode *element, const char *uri, const char *name)
{
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
        const xmlChar *own_uri = attribute->ns ? attribute->ns->href : NULL;
        /* With entities replaced, a value is a single text node. */
        if (same((const char *)attribute->name, name) && xmlStrEqual(own_uri, BAD_CAST uri))
            return attribute->children && attribute->children->content
                       ? (const char *)attribute->children->content
                       : "";
    }
    return NULL;
}

const char *xml_get(const xmlNode *element, const char *name)
{
    return xml_get_ns(element, NULL, name);
}

double xml_number(const xmlNode *element, const char *name, double otherwise)
{
    const char *text = element ? xml_get(element, name) : NULL;
    double number;
    return text && number_parse(text, &number) && isfinite(number) ? number : otherwise;
}

void xml_set(struct arena *arena, xmlNode *element, const char *name, const char *value)
{
    if (!xmlSetProp(element, BAD_CAST name, BAD_CAST value))
        arena_exhausted(arena);
}

xmlNode *xml_add(struct arena *arena, xmlNode *parent, const char *name)
{
    xmlNode *child = xmlNewChild(parent, NULL, BAD_CAST name, NULL);
    if (!child)
        arena_exhausted(arena);
    return child;
}

void xml_add_text(struct arena *arena, xmlNode *element, const char *text)
{
    xmlNode *node = xmlNewDocText(element->doc, BAD_CAST text);
    if (!node)
        arena_exhausted(arena);
    xmlAddChild(element, node);
}

void xml_unset(xmlNode *element, const char *name)
{
    for (xmlAttr *attribute = element->properties, *next; attribute; attribute = next) {
        next = attribute->next;
        if (same((const char *)attribute->name, name))
            xmlRemoveProp(attribute);
    }
}

xmlNode *xml_add_before(struct arena *arena, xmlNode *node, const char *name)
{
    return xmlAddPrevSibling(node, xml_add(arena, node->parent, name));
}

xmlNode *xml_wrap(struct arena *arena, xmlNode *node, const char *name)
{
    xmlNode *wrapper = xml_add_before(arena, node, name);
    xmlUnlinkNode(node);
    xmlAddChild(wrapper, node);
    return wrapper;
}

xmlNode *xml_copy(struct arena *arena, xmlNode *element)
{
    xmlNode *copy = xmlDocCopyNode(element, element->doc, 1);
    if (!copy)
        arena_exhausted(arena);
    return copy;
}

void xml_move(struct arena *arena, xmlNode *parent, xmlNode *next, xmlNode *element)
{
    enum { DROP_REDUNDANT_DECLARATIONS = 1 };
    xmlUnlinkNode(element);
    next ? xmlAddPrevSibling(next, element) : xmlAddChild(parent, element);
    if (xmlDOMWrapReconcileNamespaces(NULL, element, DROP_REDUNDANT_DECLARATIONS) != 0)
        arena_exhausted(arena);
}

void xml_import(struct arena *arena, xmlNode *parent, xmlNode *next, xmlNode *element)
{
    xmlNode *copy = xmlDocCopyNode(element, parent->doc, 1);
    if (!copy)
        arena_exhausted(arena);
    xml_move(arena, parent, next, copy);
}

void xml_remove(xmlNode *node)
{
    xmlUnlinkNode(node);
    xmlFreeNode(node);
}

void xml_clear(xmlNode *element)
{
    while (element->children)
        xml_remove(element->children);
}

static void gather_text(struct text *text, const xmlNode *parent)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE)
            gather_text(text, node);
        else if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)
            text_add(text, node->content ? (const char *)node->content : "");
    }
}

const char *xml_text(struct arena *arena, const xmlNode *element)
{
    struct text text = {.arena = arena};
    gather_text(&text, element);
    return text_string(&text);
}

xmlNode *xml_next(const xmlNode *element, const xmlNode *root)
{
    xmlNode *next = xmlFirstElementChild((xmlNode *)element);
    for (; !next && element != root; element = element->parent)
        next = xmlNextElementSibling((xmlNode *)element);
    return next;
}

/* Always reports success, or libxml2 would print; the stream remembers a failure. */
static int write_bytes(void *stream, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, stream);
    return length;
}

void xml_write(struct arena *arena, xmlDoc *doc, FILE *out)
{
    xmlSaveCtxt *save = xmlSaveToIO(write_bytes, NULL, out, "UTF-8", XML_SAVE_NO_XHTML);
    if (!save)
        arena_exhausted(arena);
    bool saved = xmlSaveDoc(save, doc) >= 0;
    if (xmlSaveClose(save) < 0 || !saved)
        arena_exhausted(arena);
}

/* Conveniences over libxml2's trees. */
#ifndef RUBE_FRONT_XML_H
#define RUBE_FRONT_XML_H

#include "base/diag.h"

#include <libxml/tree.h>

#define MXL_NAMESPACE "urn:rube:mxl:1"
#define DXL_NAMESPACE "urn:rube:dxl:1"
#define RECORDING_NAMESPACE "urn:rube:recording:1"
#define SVG_NAMESPACE "http://www.w3.org/2000/svg"
/* Of the functions that our stylesheets can call. */
#define HOST_NAMESPACE "urn:rube:host:1"

/* The attribute that holds an element's origin in the document of another tool. */
#define FOREIGN_STAMP "rube-origin"

/* Makes the arena own a document, and returns it. */
xmlDoc *xml_own(struct arena *arena, xmlDoc *doc);
/* The root of a new document that the arena owns. The namespace may be NULL. */
xmlNode *xml_new_document(struct arena *arena, const char *uri, const char *name);
void xml_set_url(struct arena *arena, xmlDoc *doc, const char *url);
/* A new document, with the same URL, whose root is a copy of an element. */
xmlDoc *xml_extract(struct arena *arena, xmlNode *element);

/* An element's stamp if it has one, and else its document and line. */
struct origin xml_origin(struct arena *arena, const xmlNode *element);

/* Whether a node is an element of that local name, in whatever namespace. */
bool xml_is(const xmlNode *node, const char *name);
/* The value of an attribute without a namespace, or NULL; valid until the attribute changes. */
const char *xml_get(const xmlNode *element, const char *name);
const char *xml_get_ns(const xmlNode *element, const char *uri, const char *name);
/* `otherwise` unless there is an element, and its attribute is a finite number. */
double xml_number(const xmlNode *element, const char *name, double otherwise);
void xml_set(struct arena *arena, xmlNode *element, const char *name, const char *value);
/* Appends a new element in its parent's namespace. */
xmlNode *xml_add(struct arena *arena, xmlNode *parent, const char *name);
/* Appends text, which is never taken as markup. */
void xml_add_text(struct arena *arena, xmlNode *element, const char *text);
/* Removes the attributes of that local name, in whatever namespace. */
void xml_unset(xmlNode *element, const char *name);
/* Puts a new element, in the parent's namespace, just before a node or around it. */
xmlNode *xml_add_before(struct arena *arena, xmlNode *node, const char *name);
xmlNode *xml_wrap(struct arena *arena, xmlNode *node, const char *name);
/* A deep copy, which the caller must link into the same document at once. */
xmlNode *xml_copy(struct arena *arena, xmlNode *element);
/* Moves an element of the same document, or copies one of another, into `parent`: before its child
 * `next`, or to the end if that is NULL. */
void xml_move(struct arena *arena, xmlNode *parent, xmlNode *next, xmlNode *element);
void xml_import(struct arena *arena, xmlNode *parent, xmlNode *next, xmlNode *element);
/* Frees a node, or all its children. */
void xml_remove(xmlNode *node);
void xml_clear(xmlNode *element);
/* All the text within an element. */
const char *xml_text(struct arena *arena, const xmlNode *element);

/* The element after `element` in document order, within `root`; NULL after the last. */
xmlNode *xml_next(const xmlNode *element, const xmlNode *root);

#define xml_each_child(child, parent)                                       \
    for (xmlNode *child = xmlFirstElementChild((xmlNode *)(parent)); child; \
         child = xmlNextElementSibling(child))

/* Writes a document as UTF-8, adding no white space. The caller checks the stream for errors. */
void xml_write(struct arena *arena, xmlDoc *doc, FILE *out);

#endif

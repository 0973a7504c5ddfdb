/* Reading XML with libxml2: no network, no external entities, and a DOCTYPE is never fetched. */
#ifndef RUBE_FRONT_XML_PARSE_H
#define RUBE_FRONT_XML_PARSE_H

#include "base/file.h"
#include "front/xml.h"

/* Parses a document in any encoding, gzipped or not, which the arena then owns. `path` becomes its
 * URL, unescaped. Internal entities are replaced. Each element of a model (an <mxl> in our
 * namespace or in none, and all within it) is put into our namespace and, unless it has one, given
 * an attribute origin="path:line:column". NULL, with errors reported, if it is not well formed. */
xmlDoc *xml_parse(struct arena *arena, const char *path, const char *bytes, size_t size,
                  rube_diagnostics *diag);

/* The same for a document of another tool. Every element is stamped, in the attribute
 * FOREIGN_STAMP. A prefix need not be declared: it then stays a part of the name. */
xmlDoc *xml_parse_foreign(struct arena *arena, const char *path, struct bytes bytes,
                          rube_diagnostics *diag);

/* The local name of a document's root, or "" if the bytes do not begin as XML. */
const char *xml_root_name(struct arena *arena, struct bytes bytes);

/* Keeps libxml2 from printing and from heeding the locale on this thread, until the arena is freed.
 */
void xml_silence(struct arena *arena);

#endif

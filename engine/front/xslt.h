/* Running the stylesheets that are compiled into the library. They can read and write no file. */
#ifndef RUBE_FRONT_XSLT_H
#define RUBE_FRONT_XSLT_H

#include "front/xml.h"

#include <libxslt/xsltInternals.h>

/* Gives the stylesheets that are prepared from now on the functions of EXSLT. libxslt keeps those
 * in a table of its own, which this fills once. */
void xslt_enable_exslt(void);

/* For the stylesheets of users: one that the arena owns, or NULL if it has faults. */
xsltStylesheet *xslt_compile(struct arena *arena, xmlDoc *doc);
/* A transformation by it, as below. It can read files if `may_read` says so, and never write. */
xsltTransformContext *xslt_begin(struct arena *arena, xsltStylesheet *stylesheet, xmlDoc *source,
                                 bool may_read);

/* A transformation that the arena owns, ready for parameters and extension functions. Its _private
 * member is the caller's. `stylesheet` is the name of a resource. NULL, which is reported, if
 * that has faults. */
xsltTransformContext *xslt_prepare(struct arena *arena, const char *stylesheet, xmlDoc *source,
                                   rube_diagnostics *diag);

/* Sets a parameter to a URI at which document() finds `doc`. */
void xslt_pass_document(struct arena *arena, xsltTransformContext *transform, const char *parameter,
                        xmlDoc *doc);

/* The result, which the arena owns; or NULL, which is reported. */
xmlDoc *xslt_apply(struct arena *arena, xsltTransformContext *transform, rube_diagnostics *diag);

#endif

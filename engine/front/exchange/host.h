/* Running the stylesheet of an import or export, with functions in the namespace urn:rube:host:1.
 * Each takes strings and gives one. All stylesheets have EXSLT, and these:
 *
 *   host:error(node, message)        reports at an element or attribute, and gives ''
 *   host:warning(node, message)
 *   host:name(scope, text, sort?)    an identifier of MXL for a foreign name: the same for the same
 *                                    arguments, and otherwise unique within that scope
 *   host:quoted(text)                a string literal, of MXL and of JavaScript alike */
#ifndef RUBE_FRONT_EXCHANGE_HOST_H
#define RUBE_FRONT_EXCHANGE_HOST_H

#include "front/exchange/exchange.h"

enum { MOST_HOST_ARGUMENTS = 6 };

struct host_call {
    struct exchange *job;
    const char *argument[MOST_HOST_ARGUMENTS]; /* "" where none is given */
    xmlNode *node;        /* the first node of the first argument, or else the context node */
    struct origin origin; /* of that */
};

struct host_function {
    const char *name;
    const char *(*call)(const struct host_call *call);
};

/* `stylesheet` is the name of a resource. `functions` ends with one that has no name, or is NULL.
 * The job's arena owns the result, which is NULL if there were errors. */
xmlDoc *exchange_transform(struct exchange *job, const char *stylesheet, xmlDoc *source,
                           const struct host_function *functions);

/* What host:name() gives. */
const char *exchange_name(struct exchange *job, const char *scope, const char *text,
                          const char *sort);

#endif

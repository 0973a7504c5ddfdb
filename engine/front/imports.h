/* Libraries: the models that a model imports. */
#ifndef RUBE_FRONT_IMPORTS_H
#define RUBE_FRONT_IMPORTS_H

#include "front/reach.h"
#include "front/xml.h"

/* Makes an <mxl> element ready for use, or reports why it is not. */
typedef bool admit_function(struct arena *arena, xmlNode *mxl, rube_diagnostics *diag);

/* Puts the components and declarations of each file that the model at `reach.model` imports, once
 * `admit` has passed it, before the <import>, which is marked as resolved. The same goes for what
 * those files import. Every href that comes along is made relative to the model, and the data of
 * each file is read from below its own folder. */
bool resolve_imports(struct arena *arena, struct reach reach, xmlNode *mxl, admit_function *admit,
                     rube_diagnostics *diag);

/* Whether an href names a library that is compiled in, and not a file. */
bool is_built_in_library(const char *href);

#endif

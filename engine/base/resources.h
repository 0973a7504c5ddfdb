/* The schemas, stylesheets, libraries of components and scripts that are compiled in. */
#ifndef RUBE_BASE_RESOURCES_H
#define RUBE_BASE_RESOURCES_H

#include "base/file.h"

/* By its path in the source tree, such as "schemas/mxl.xsd". The data is NULL if there is none. */
struct bytes resource_find(const char *name);
/* All their paths; the last is NULL. */
extern const char *const resource_names[];

#endif

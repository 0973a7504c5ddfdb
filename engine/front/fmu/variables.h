/* The variables of an FMU's description, as the ports and parameters of a block. */
#ifndef RUBE_FRONT_FMU_VARIABLES_H
#define RUBE_FRONT_FMU_VARIABLES_H

#include "front/xml.h"

/* Adds a <variable> to the interface for each, and warns of any that cannot be carried. `variables`
 * is the element ModelVariables, or NULL. Returns NULL, or what is wrong with them. */
const char *fmu_list_variables(struct arena *arena, xmlNode *interface, int version,
                               const xmlNode *variables, rube_diagnostics *diag);

/* Whether an attribute, which may be NULL, is true as XML Schema writes that. */
bool fmu_is_true(const char *text);

#endif

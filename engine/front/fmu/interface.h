/* What a model needs to know of an FMU, from its modelDescription.xml. None of its code is run. */
#ifndef RUBE_FRONT_FMU_INTERFACE_H
#define RUBE_FRONT_FMU_INTERFACE_H

#include "front/xml.h"

/* Gives an <fmu> the <interface> of the file at `path`, in place of any that it has, and checks its
 * <set> elements against that. */
void embed_fmu_interface(struct arena *arena, xmlNode *fmu, const char *path,
                         rube_diagnostics *diag);
void remove_fmu_interface(xmlNode *fmu);

#endif

/* The XML files of an FMU. */
#ifndef RUBE_EXPORTERS_FMU_DESCRIPTION_H
#define RUBE_EXPORTERS_FMU_DESCRIPTION_H

#include "fmi/variables.h"

struct description {
    unsigned version; /* of FMI: 2 or 3 */
    const struct build *build;
    struct variables variables;
    const char *identifier, *token;
    string_vec sources; /* the files to compile */
};

/* modelDescription.xml, and for FMI 3.0 buildDescription.xml. */
struct bytes describe_model(struct arena *arena, const struct description *description);
struct bytes describe_build(struct arena *arena, const struct description *description);

#endif

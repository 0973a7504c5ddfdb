/* Blocks and components whose content is the model in another file. */
#ifndef RUBE_FRONT_REFERENCES_H
#define RUBE_FRONT_REFERENCES_H

#include "base/names.h"
#include "front/xml.h"

/* Serves one model, and all that it refers to. */
struct referrer {
    struct arena *arena;
    rube_diagnostics *diag;
    /* Reads a model, with its own references resolved; NULL if it has reported an error. */
    xmlNode *(*read)(void *context, const char *path, struct origin wanted_by);
    void *context;

    /* These start zeroed. */
    string_vec trail; /* the paths in hand, each referring to the next */
    struct names paths;
    VEC(xmlNode *) models; /* beside the paths */
    size_t elements_repeated;
};

/* Fills each block and component of the valid model at `path` that has an href, and marks it as
 * resolved. The model takes over a step if it has none. */
bool resolve_references(struct referrer *referrer, const char *path, xmlNode *mxl);

#endif

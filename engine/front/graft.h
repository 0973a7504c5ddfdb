/* Making one model a part of another. */
#ifndef RUBE_FRONT_GRAFT_H
#define RUBE_FRONT_GRAFT_H

#include "base/names.h"
#include "front/xml.h"

/* A model that takes in others, with what must stay unique in it. */
struct rootstock {
    struct arena *arena;
    xmlNode *mxl;
    struct names stamps;
    struct names names; /* of its components, and of the homes of those that came with a model */
    unsigned serial;    /* the last number that has told a copy from its like */
};

struct rootstock rootstock_of(struct arena *arena, xmlNode *mxl);

/* Copies the members of `model` into `holder`, a block or component whose href names it, except for
 * those that the holder replaces. Its components join the rootstock's, under new ids. Every href
 * that comes along is made relative to the rootstock. */
void graft(struct rootstock *stock, xmlNode *holder, xmlNode *model, rube_diagnostics *diag);

#endif

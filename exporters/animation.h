/* A scene brought to life: planned before the run, written from its history afterwards. */
#ifndef RUBE_EXPORTERS_ANIMATION_H
#define RUBE_EXPORTERS_ANIMATION_H

#include "base/diag.h"
#include "kernel/outline.h"
#include "study/history.h"

#include <libxml/tree.h>

enum animation_format { ANIMATION_SVG, ANIMATION_X3D };

struct animation_request {
    enum animation_format format;
    const struct outline *outline;
    /* X3D for an X3D animation and SVG otherwise, with no model inside. The animation may change
     * it. If it is NULL the outline is laid out automatically. */
    xmlDoc *drawing;
    const char *drawing_path; /* for messages, and to find linked images */
    const char *model_path;   /* to find sounds where there is no drawing */
    const xmlNode *scene;     /* the model's valid <scene> element for this drawing, or NULL */
    const char *theme;        /* for an automatic diagram, in place of the scene's; or NULL */
    bool leaves_links;        /* to the caller, in place of embedding what they lead to */
    /* Asks for a value to be followed, and returns its index among the history's curves. */
    uint32_t (*follow)(void *context, struct probe probe, struct probe_nature *nature);
    void *context;
};

struct animation {
    enum animation_format format;
    const char *drawing_path;       /* NULL for an automatic diagram */
    const struct binding *bindings; /* one for each element of the outline, and then the scene's */
    struct plan *plan;
};

/* Binds the model to the drawing. NULL if that reported an error. */
struct animation *animation_plan(struct arena *arena, const struct animation_request *asked,
                                 rube_diagnostics *diag);

/* Brings the plan's drawing to life, once, and leaves its document fit to write. With `still_at` it
 * stands still at that time of the run. NULL if that reported an error. */
const struct timeline *animation_make(struct animation *animation, const struct history *history,
                                      const double *still_at, rube_diagnostics *diag);

#endif

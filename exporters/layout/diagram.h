/* The drawing of a model that has none. */
#ifndef RUBE_EXPORTERS_LAYOUT_DIAGRAM_H
#define RUBE_EXPORTERS_LAYOUT_DIAGRAM_H

#include "exporters/animation.h"
#include "exporters/layout/arrangement.h"
#include "scene/binding.h"

/* Whether what has no position is little enough to be laid out. */
bool fits_diagram(const struct arrangement *arrangement);

/* The diagram at rest. NULL if a fault was reported. */
xmlDoc *draw_diagram(struct arena *arena, const struct animation_request *request,
                     const struct arrangement *arrangement, enum drawing_format format,
                     rube_diagnostics *diag);

/* Also binds each element to the shape that was made for it. NULL if a fault was reported. */
struct drawing *open_diagram(struct arena *arena, const struct animation_request *request,
                             const struct arrangement *arrangement, enum drawing_format format,
                             struct binding *bindings, rube_diagnostics *diag);

#endif

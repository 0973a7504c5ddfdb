/* A user's own pass over a model: an XSLT stylesheet, which is given the model's stamped MXL. */
#ifndef RUBE_FRONT_PASS_PASS_H
#define RUBE_FRONT_PASS_PASS_H

#include "front/model.h"

/* Reads the result as a model. Its elements keep the origins that they were copied with; new ones
 * point into the stylesheet. */
bool pass_model(struct arena *arena, struct model *result, const struct model *source,
                const char *stylesheet, const struct model_options *options,
                rube_diagnostics *diag);

/* Writes the result, whatever it is, without origins. The caller checks the stream for errors. */
void pass_write(struct arena *arena, const struct model *source, const char *stylesheet, FILE *out,
                rube_diagnostics *diag);

#endif

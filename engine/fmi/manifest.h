/* A model as an FMU of ours carries it: its graph, and what was changed as it was converted. The
 * FMU's binary is the same for all models, and builds its program from this. */
#ifndef RUBE_FMI_MANIFEST_H
#define RUBE_FMI_MANIFEST_H

#include "kernel/build/build.h"

/* Within the FMU's resources. */
#define MANIFEST_FILE "model.graph"

struct manifest {
    struct graph graph;
    VEC(struct setting) settings;
    string_vec watched;
    const char *solver; /* or NULL */
    double rtol, atol;  /* NaN to keep the model's */
    double until, warmup;
};

/* Its origins lose their folders, so that the text is the same wherever the model stood. */
const char *manifest_write(struct arena *arena, struct manifest *manifest);
/* A checksum of such a text, by which the FMU's description names it. */
const char *manifest_token(struct arena *arena, const char *text);
/* False if the text is not one of those. */
bool manifest_read(struct arena *arena, const char *text, struct manifest *manifest);

/* How an FMU builds it: with the kinds and solvers that need no library, with every parameter
 * steered that can be, and with no need of an end. They refer to the manifest. */
struct build_options manifest_options(const struct manifest *manifest);

#endif

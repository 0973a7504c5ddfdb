/* From a model as it was read to a build of its program. */
#ifndef RUBE_STUDY_COMPILE_H
#define RUBE_STUDY_COMPILE_H

#include "front/model.h"
#include "kernel/build/build.h"

struct routines;

/* What is changed in a model from outside. */
struct variant {
    VEC(struct setting) settings;
    string_vec watched, steered;
    VEC(struct callback) callbacks;
    double until, warmup; /* NaN to keep the model's */
    const rube_integrator *integrator;
    const char *solver;
    double rtol, atol;                      /* NaN likewise */
    bool is_open, steers_all, is_inspected; /* see build_options */
    bool allows_native;                     /* likewise; only the caller can set it, never a file */
    bool is_native;                  /* its code is to be compiled by the system's compiler */
    const struct routines *routines; /* that have been compiled beforehand, or NULL */
};

struct variant variant_copy(struct arena *arena, const struct variant *variant);

/* As build_program. The variant must last as long as `scratch`. */
struct build *compile_model(struct arena *arena, struct arena *scratch, const struct model *model,
                            const struct variant *variant, rube_diagnostics *diag);
/* As build_link, for a program that is to be run: its code is made native if the variant says so.
 */
const struct program *link_model(struct build *build, const struct variant *variant);

#endif

#include "study/compile.h"

#include "blocks/kinds.h"
#include "dxl/load.h"
#include "ext/cvode.h"
#include "ext/fmu/fmu.h"
#include "ext/javascript/javascript.h"
#include "native/native.h"
#include "solver/solver.h"
#include "study/model_files.h"

static const rube_integrator *const integrators[] = {
    &auto_integrator,   &euler_integrator,  &rk4_integrator,
    &dopri5_integrator, &dop853_integrator, &rosenbrock_integrator,
    &bdf_integrator,    &adams_integrator,  NULL};

static const struct language *const languages[] = {&javascript_language, NULL};

static const struct kind *const *all_kinds(struct arena *arena)
{
    const struct kind *const *const lists[] = {standard_kinds, javascript_kinds, fmu_kinds};
    VEC(const struct kind *) kinds = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct kind *const *kind = lists[i]; *kind; kind++)
            vec_push(arena, &kinds, *kind);
    vec_push(arena, &kinds, NULL);
    return kinds.items;
}

struct variant variant_copy(struct arena *arena, const struct variant *variant)
{
    struct variant copy = {.until = variant->until,
                           .warmup = variant->warmup,
                           .integrator = variant->integrator,
                           .solver = arena_strdup(arena, variant->solver),
                           .rtol = variant->rtol,
                           .atol = variant->atol,
                           .steers_all = variant->steers_all,
                           .allows_native = variant->allows_native,
                           .is_native = variant->is_native,
                           .routines = variant->routines};
    vec_each (const struct setting, setting, &variant->settings)
        vec_push(arena, &copy.settings,
                 (struct setting){arena_strdup(arena, setting->path),
                                  arena_strdup(arena, setting->value)});
    vec_each (const char *const, name, &variant->watched)
        vec_push(arena, &copy.watched, arena_strdup(arena, *name));
    vec_each (const char *const, name, &variant->steered)
        vec_push(arena, &copy.steered, arena_strdup(arena, *name));
    vec_each (const struct callback, callback, &variant->callbacks)
        vec_push(arena, &copy.callbacks,
                 (struct callback){arena_strdup(arena, callback->name), callback->function,
                                   callback->context});
    return copy;
}

struct build *compile_model(struct arena *arena, struct arena *scratch, const struct model *model,
                            const struct variant *variant, rube_diagnostics *diag)
{
    struct variant own = without_allowed_folder(scratch, variant);
    struct build_options *options = arena_make(scratch, struct build_options);
    *options =
        (struct build_options){.kinds = all_kinds(scratch),
                               .languages = languages,
                               .integrators = integrators,
                               .integrator = variant->integrator,
                               .solver = variant->solver,
                               .rtol = variant->rtol,
                               .atol = variant->atol,
                               .settings = own.settings.items,
                               .setting_count = own.settings.count,
                               .watched = variant->watched.items,
                               .watched_count = variant->watched.count,
                               .callbacks = variant->callbacks.items,
                               .callback_count = variant->callbacks.count,
                               .files = model_files(arena, model->path, allowed_folder(variant)),
                               .until = variant->until,
                               .warmup = variant->warmup,
                               .is_open = variant->is_open,
                               .steered = variant->steered.items,
                               .steered_count = variant->steered.count,
                               .steers_all = variant->steers_all,
                               .allows_native = variant->allows_native,
                               .is_inspected = variant->is_inspected,
                               .notes_formulas = variant->is_native || variant->routines};
    const struct graph *graph = dxl_load(arena, scratch, model->path, model->dxl, diag);
    struct build *build = graph ? build_program(arena, scratch, graph, options, diag) : NULL;
    if (build)
        build->program->fingerprint = graph_fingerprint(graph);
    return build;
}

const struct program *link_model(struct build *build, const struct variant *variant)
{
    const struct program *program = build ? build_link(build) : NULL;
    if (!program || variant->is_open)
        return program;
    if (variant->routines)
        native_adopt(build, variant->routines);
    else if (variant->is_native)
        native_compile(build);
    return program;
}

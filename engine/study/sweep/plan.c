/* From the options of a sweep to the scenarios of its experiment. */
#include "base/number.h"
#include "front/reach.h"
#include "study/model_files.h"
#include "study/sweep/listed.h"
#include "study/sweep/parameters.h"
#include "study/sweep/sweep.h"

enum { USUAL_REPLICATIONS = 10, MOST_VALUES = 250 * 1000 * 1000 };

struct build *sweep_build(struct arena *arena, const struct sweep *sweep, size_t scenario,
                          rube_diagnostics *diag)
{
    struct variant *variant = arena_make(arena, struct variant);
    *variant = scenario_variant(arena, sweep->experiment, scenario);
    return compile_model(arena, arena, sweep->experiment->model, variant, diag);
}

/* The model as it is without the factors; NULL if that does not compile. */
static struct build *build_unvaried(struct arena *arena, const struct experiment *experiment)
{
    struct variant *variant = arena_copy(arena, &experiment->variant, 1, sizeof *variant);
    variant->is_open = true;
    return compile_model(arena, arena, experiment->model, variant, diag_aside(arena));
}

static bool compiles(const struct sweep *sweep, size_t scenario)
{
    struct arena *arena = arena_child(sweep->experiment->arena);
    struct build *build = sweep_build(arena, sweep, scenario, diag_aside(arena));
    bool is_sound = build && build_link(build);
    arena_free(arena);
    return is_sound;
}

/* ---- Scenarios ------------------------------------------------------------------------------ */

/* The user may name any file of scenarios, but a model only one within its reach. */
static bool list_scenarios(const struct sweep *sweep, struct design *design, struct build *unvaried,
                           rube_diagnostics *diag)
{
    const struct experiment *experiment = sweep->experiment;
    struct arena *arena = experiment->arena;
    struct source file = sweep->scenario_file;
    struct reach reach = {experiment->model->path, allowed_folder(&experiment->variant)};
    struct bytes bytes;
    bool is_read = file.origin.file ? reach_read(arena, reach, file.text, file.origin, &bytes, diag)
                                    : file_read(arena, file.text, file.origin, &bytes, diag);
    return is_read && design_from_file(arena, design, file.text, bytes, unvaried, diag);
}

static bool make_design(struct sweep *sweep, struct build *unvaried, rube_diagnostics *diag)
{
    struct arena *arena = sweep->experiment->arena;
    const struct request *request = &sweep->experiment->request;
    struct design *design = &sweep->design;
    struct origin origin = sweep->design_origin;
    struct source file = sweep->scenario_file;
    if (file.text && (design->factors.count || design->kind != DESIGN_FULL || sweep->size))
        return sweep_error(diag, file.origin,
                           "a file lists all scenarios, so it does not go with --vary, --design "
                           "or --samples");
    if (file.text)
        return list_scenarios(sweep, design, unvaried, diag);
    if (design->kind == DESIGN_FULL)
        return sweep->size ? sweep_error(diag, origin,
                                         "--samples is the size of --design lhs or fractional; "
                                         "did you mean --replications?")
                           : design_full(arena, design, origin, diag);
    if (!design->factors.count)
        return sweep_error(diag, origin,
                           "the design has nothing to vary; add --vary NAME=LOW:HIGH");
    if (design->kind == DESIGN_FRACTIONAL)
        return design_fraction(arena, design, sweep->size, origin, diag);
    design_hypercube(arena, design, sweep->size,
                     request->has_seed ? request->seed
                     : unvaried        ? unvaried->program->seed
                                       : 1);
    return true;
}

/* Factors come from files too, and a file must not widen its own reach. */
static bool keeps_reach(const struct design *design, rube_diagnostics *diag)
{
    vec_each (const struct factor, factor, &design->factors)
        if (same(factor->name, ALLOWED_FOLDER_SETTING))
            return sweep_error(diag, factor->origin,
                               "a scenario cannot set '%s'; allow a folder with --allow-files",
                               factor->name);
    return true;
}

static void add_scenarios(const struct sweep *sweep)
{
    struct experiment *experiment = sweep->experiment;
    for (size_t i = 0; i < sweep->design.scenario_count; i++) {
        struct scenario scenario = {0};
        vec_each (const struct factor, factor, &sweep->design.factors)
            if (factor_level(factor, i))
                vec_push(experiment->arena, &scenario.settings,
                         (struct setting){factor->name, factor_level(factor, i)});
        vec_push(experiment->arena, &experiment->scenarios, scenario);
    }
}

/* The build would report a value of the wrong type too, but without its line. */
static void check_stored_levels(const struct factor *factor, struct build *build,
                                const struct block *parameter, rube_diagnostics *diag)
{
    vec_each (const char *const, level, &factor->levels.list) {
        if (factor->origin.part &&
            !parameter_check(build, parameter, (struct source){*level, factor->origin}, diag))
            return;
    }
}

/* A parameter that one build lacks may be in an array that is empty there. */
static bool check_factors(const struct sweep *sweep, struct build *build, rube_diagnostics *diag)
{
    size_t errors = diag_errors(diag), size = sweep->design.scenario_count;
    vec_each (const struct factor, factor, &sweep->design.factors) {
        if (variant_sets(&sweep->experiment->variant, factor->name))
            sweep_error(diag, factor->origin, "'%s' is both set and varied", factor->name);
        size_t last = size - 1;
        while (last < size && !factor_level(factor, last))
            last--;
        const struct block *parameter = parameter_named(build, factor->name);
        if (parameter)
            check_stored_levels(factor, build, parameter, diag);
        else if (!strchr(factor->name, ':') && !(last < size && compiles(sweep, last)))
            sweep_error(diag, factor->origin, "the model has no parameter '%s'%s", factor->name,
                        parameter_advice(build, factor->name));
    }
    return diag_errors(diag) == errors;
}

static bool find_baseline(struct sweep *sweep, rube_diagnostics *diag)
{
    const struct design *design = &sweep->design;
    const char *wanted = sweep->baseline.text;
    if (!wanted)
        return true;
    for (uint32_t i = 0; i < design->names.count; i++) {
        sweep->findings.baseline = i;
        if (same(design->names.items[i], wanted))
            return true;
    }
    double number;
    if (!number_parse(wanted, &number) || number != floor(number) || number < 1 ||
        number > (double)design->scenario_count)
        return sweep_error(diag, sweep->baseline.origin,
                           "the baseline is a scenario's %snumber from 1 to %zu, not '%s'",
                           design->names.count ? "name, or its " : "", design->scenario_count,
                           wanted);
    sweep->findings.baseline = (uint32_t)number - 1;
    return true;
}

static void advise_on_spans(const struct design *design, rube_diagnostics *diag)
{
    vec_each (const struct factor, factor, &design->factors)
        if (design->kind == DESIGN_LHS && factor->is_span && factor->low == floor(factor->low) &&
            factor->high == floor(factor->high) && diag_errors(diag))
            diag_warning(diag, factor->origin, "if '%s' takes only whole numbers, write %s:%s:1",
                         factor->name, number_exact(factor->low).text,
                         number_exact(factor->high).text);
}

/* If none compiles, the faults of the first are reported. */
static struct build *build_first_sound(struct arena *arena, const struct sweep *sweep,
                                       rube_diagnostics *diag)
{
    uint32_t scenario = 0;
    while (scenario < sweep->design.scenario_count && !compiles(sweep, scenario))
        scenario++;
    if (scenario < sweep->design.scenario_count) {
        sweep->experiment->first_sound = scenario;
        return sweep_build(arena, sweep, scenario, diag_aside(arena));
    }
    struct build *build = sweep_build(arena, sweep, 0, diag);
    if (build)
        build_link(build);
    advise_on_spans(&sweep->design, diag);
    return NULL;
}

/* ---- Runs ----------------------------------------------------------------------------------- */

/* Kinds that survey their own statistics may have their own generators too, as GPSS does. */
static bool may_be_random(const struct experiment *experiment, const struct program *program)
{
    return program->streams.count || program->surveyors.count ||
           experiment->variant.callbacks.count;
}

static bool settle_runs(struct sweep *sweep, const struct program *program, rube_diagnostics *diag)
{
    struct request *request = &sweep->experiment->request;
    sweep->findings.is_random = may_be_random(sweep->experiment, program);
    request->keeps_samples = true;
    if (sweep->findings.is_random && !request->replications && !request->batches &&
        !request->targets.count)
        request->replications = USUAL_REPLICATIONS;
    struct request settled = *request;
    if (!request_settle(&settled, diag))
        return false;
    double runs = (double)sweep->design.scenario_count *
                  (double)(settled.batches ? settled.batches : settled.replications);
    return runs * (double)program->statistics.count <= MOST_VALUES ||
           diag_call_error(diag, (struct origin){0},
                           "%s runs would have more than %d million values to compare; ask for "
                           "fewer scenarios or replications",
                           number_exact(runs).text, MOST_VALUES / 1000000);
}

static bool plan_in(struct arena *arena, struct sweep *sweep, rube_diagnostics *diag)
{
    if (!sweep_complete_options(sweep, diag))
        return false;
    struct build *unvaried = build_unvaried(arena, sweep->experiment);
    if (!make_design(sweep, unvaried, diag) || !keeps_reach(&sweep->design, diag) ||
        !find_baseline(sweep, diag))
        return false;
    add_scenarios(sweep);
    if (unvaried && !check_factors(sweep, unvaried, diag))
        return false;
    struct build *build = build_first_sound(arena, sweep, diag);
    return build && (unvaried || check_factors(sweep, build, diag)) &&
           sweep_check_measures(sweep, build, diag) && settle_runs(sweep, build->program, diag);
}

static bool plan(struct sweep *sweep, rube_diagnostics *diag)
{
    struct arena *arena = arena_child(sweep->experiment->arena);
    bool is_planned = plan_in(arena, sweep, diag);
    arena_free(arena);
    return is_planned;
}

bool sweep_conduct(struct sweep *sweep, rube_diagnostics *diag)
{
    if (sweep->experiment->request.is_sliced)
        return diag_call_error(diag, (struct origin){0}, "a sweep cannot seek a warm-up");
    if (!plan(sweep, diag) || !experiment_conduct(sweep->experiment, diag))
        return false;
    sweep_conclude(sweep, diag);
    return true;
}

void sweep_check_stored(struct arena *arena, const struct model *model,
                        const struct variant *variant, rube_diagnostics *diag)
{
    struct names ids = {.arena = arena};
    xml_each_child (child, model->mxl) {
        if (!xml_is(child, "experiment"))
            continue;
        const char *id = xml_get(child, "id");
        struct arena *scratch = arena_child(arena);
        struct experiment experiment = {scratch, model, .variant = variant_copy(scratch, variant)};
        experiment.variant.is_open = true;
        if (names_find(&ids, id) == NO_INDEX)
            plan(&(struct sweep){&experiment, .stored = id}, diag);
        else
            diag_error(diag, xml_origin(arena, child), "there is already an experiment '%s'", id);
        names_add(&ids, id);
        arena_free(scratch);
    }
}

#include "api/objects.h"

static const rube_options defaults = {
    .variant = {.until = NAN, .warmup = NAN, .rtol = NAN, .atol = NAN},
    .showing = {
        .from = NAN, .to = NAN, .sample = NAN, .still_at = NAN, .seconds = NAN, .frame_rate = NAN}};

const rube_options *options_or_defaults(const rube_options *options)
{
    return options ? options : &defaults;
}

static void set_defaults(void *object, void *context)
{
    (void)context;
    rube_options *options = object;
    struct arena *arena = options->arena;
    *options = defaults;
    options->arena = arena;
}

rube_options *rube_options_new(void)
{
    return object_new(sizeof(rube_options), set_defaults, NULL, NULL);
}

static void copy_options(void *object, void *context)
{
    rube_options *copy = object;
    const rube_options *original = *(const rube_options **)context;
    copy->variant = variant_copy(copy->arena, &original->variant);
    vec_each (const char *const, path, &original->scenes)
        vec_push(copy->arena, &copy->scenes, arena_strdup(copy->arena, *path));
    copy->theme = arena_strdup(copy->arena, original->theme);
    copy->formalism = arena_strdup(copy->arena, original->formalism);
    copy->showing = original->showing;
}

rube_options *rube_options_copy(const rube_options *options)
{
    options = options_or_defaults(options);
    return object_new(sizeof(rube_options), copy_options, (void *)&options, NULL);
}

void rube_options_free(rube_options *options)
{
    object_free(options);
}

struct addition {
    rube_options *options;
    string_vec *list; /* or NULL, for a setting */
    const char *path, *value;
};

static void add(void *context)
{
    const struct addition *addition = context;
    struct arena *arena = addition->options->arena;
    const char *path = arena_strdup(arena, addition->path);
    if (addition->list)
        vec_push(arena, addition->list, path);
    else
        vec_push(arena, &addition->options->variant.settings,
                 (struct setting){path, arena_strdup(arena, addition->value)});
}

bool rube_options_set(rube_options *options, const char *path, const char *value)
{
    return arena_protect(options->arena, add, &(struct addition){options, NULL, path, value});
}

bool rube_options_watch(rube_options *options, const char *path)
{
    return arena_protect(options->arena, add,
                         &(struct addition){options, &options->variant.watched, path, NULL});
}

bool rube_options_steer(rube_options *options, const char *path)
{
    return arena_protect(options->arena, add,
                         &(struct addition){options, &options->variant.steered, path, NULL});
}

struct preview {
    rube_options *options;
    const char *path;
    FILE *stream;
    rube_diagnostics *diag;
};

static void preview_inputs(void *context)
{
    const struct preview *job = context;
    struct arena *arena = job->options->arena, *scratch = arena_child(arena);
    struct bytes bytes;
    if (file_read_from(scratch, job->path, job->stream, &bytes, job->diag))
        inputs_find_ports(arena, job->path, bytes, &job->options->variant.steered);
    arena_free(scratch);
}

bool rube_options_steer_by(rube_options *options, const char *path, FILE *stream,
                           rube_diagnostics *diagnostics)
{
    struct preview job = {options, path, stream, diagnostics};
    return diag_protect(diagnostics, options->arena, preview_inputs, &job);
}

bool rube_options_scene(rube_options *options, const char *path)
{
    return arena_protect(options->arena, add,
                         &(struct addition){options, &options->scenes, path, NULL});
}

struct offer {
    rube_options *options;
    struct callback callback;
};

static void add_callback(void *context)
{
    struct offer *offer = context;
    struct arena *arena = offer->options->arena;
    offer->callback.name = arena_strdup(arena, offer->callback.name);
    vec_push(arena, &offer->options->variant.callbacks, offer->callback);
}

bool rube_options_callback(rube_options *options, const char *name, rube_callback *callback,
                           void *context)
{
    return arena_protect(options->arena, add_callback,
                         &(struct offer){options, {name, callback, context}});
}

static void name_solver(void *context)
{
    const struct addition *addition = context;
    addition->options->variant.solver = arena_strdup(addition->options->arena, addition->value);
}

bool rube_options_solver(rube_options *options, const char *name)
{
    options->variant.integrator = NULL;
    return arena_protect(options->arena, name_solver,
                         &(struct addition){.options = options, .value = name});
}

static void name_theme(void *context)
{
    const struct addition *addition = context;
    addition->options->theme = arena_strdup(addition->options->arena, addition->value);
}

bool rube_options_theme(rube_options *options, const char *theme)
{
    return arena_protect(options->arena, name_theme,
                         &(struct addition){.options = options, .value = theme});
}

static void name_formalism(void *context)
{
    const struct addition *addition = context;
    addition->options->formalism = arena_strdup(addition->options->arena, addition->value);
}

bool rube_options_formalism(rube_options *options, const char *name)
{
    return arena_protect(options->arena, name_formalism,
                         &(struct addition){.options = options, .value = name});
}

void rube_options_integrator(rube_options *options, const rube_integrator *integrator)
{
    options->variant.integrator = integrator;
}

void rube_options_tolerances(rube_options *options, double rtol, double atol)
{
    options->variant.rtol = isnan(rtol) ? options->variant.rtol : rtol;
    options->variant.atol = isnan(atol) ? options->variant.atol : atol;
}

void rube_options_allow_native(rube_options *options, bool allow)
{
    options->variant.allows_native = allow;
}

void rube_options_warmup(rube_options *options, double time)
{
    options->variant.warmup = time;
}

void rube_options_until(rube_options *options, double time)
{
    options->variant.until = time;
}

void rube_options_sample(rube_options *options, double interval)
{
    options->showing.sample = interval;
}

void rube_options_still_at(rube_options *options, double time)
{
    options->showing.still_at = time;
}

void rube_options_window(rube_options *options, double from, double to)
{
    options->showing.from = isnan(from) ? options->showing.from : from;
    options->showing.to = isnan(to) ? options->showing.to : to;
}

void rube_options_duration(rube_options *options, double seconds)
{
    options->showing.seconds = seconds;
}

void rube_options_native(rube_options *options, bool is_native)
{
    options->variant.is_native = is_native;
}

void rube_options_routines(rube_options *options, const void *routines)
{
    options->variant.routines = routines;
}

void rube_options_loop(rube_options *options, bool loop)
{
    options->showing.loop = loop ? LOOP_ALWAYS : LOOP_NEVER;
}

void rube_options_budget(rube_options *options, uint64_t changes)
{
    options->showing.budget = changes;
}

void rube_options_frame_rate(rube_options *options, double rate)
{
    options->showing.frame_rate = rate;
}

void rube_options_width(rube_options *options, uint64_t pixels)
{
    options->showing.width = pixels;
}

void rube_options_progress(rube_options *options, rube_progress *progress, void *context)
{
    options->showing.progress = progress;
    options->showing.progress_context = context;
}

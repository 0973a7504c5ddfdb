/* A model as an FMU. Nothing is compiled: the binary and its sources are the same for all models,
 * and are among the resources. The model goes beside them as data. */
#include "api/objects.h"
#include "base/resources.h"
#include "dxl/load.h"
#include "exporters/fmu/archive.h"
#include "exporters/fmu/description.h"
#include "exporters/fmu/needs.h"
#include "fmi/fmi.h"
#include "fmi/manifest.h"
#include "study/model_files.h"

#include <float.h>

/* The resources below this are named as in the FMU. */
#define SOURCES "fmu/sources/"

struct job {
    struct arena *arena;
    const struct model *model;
    const struct variant *variant;
    FILE *out;
    rube_diagnostics *diag;
    struct description description;
    archived_file_vec files;
};

static struct manifest manifest_of(const struct graph *graph, const struct variant *variant)
{
    return (struct manifest){
        *graph,           {variant->settings.items, variant->settings.count, 0},
        variant->watched, variant->solver,
        variant->rtol,    variant->atol,
        variant->until,   variant->warmup};
}

/* The master gives the end, but nothing else may be missing. */
static bool lacks_nothing(const struct job *job, const struct graph *graph,
                          struct build_options options)
{
    options.is_open = false;
    options.until = DBL_MAX;
    struct arena *arena = arena_child(job->arena);
    struct build *build = build_program(arena, arena, graph, &options, job->diag);
    bool is_sound = build && check_files(build) && build_link(build);
    arena_free(arena);
    return is_sound;
}

/* The model's name as an identifier of C. */
static const char *identifier_for(struct arena *arena, const struct model *model, const char *name)
{
    name = name && *name ? name : path_name(model->path);
    char *identifier = arena_format(arena, "%s%s", is_digit(*name) ? "_" : "", name);
    for (char *c = identifier; *c; c++)
        if (!is_digit(*c) && !(to_lower(*c) >= 'a' && to_lower(*c) <= 'z'))
            *c = '_';
    return identifier;
}

static void add_file(struct job *job, const char *path, struct bytes bytes)
{
    vec_push(job->arena, &job->files, (struct archived_file){path, bytes});
}

static struct bytes bytes_of(const char *text)
{
    return (struct bytes){text, strlen(text)};
}

/* Tools compile all sources into one folder, so each gets a name that is its whole path. */
static void add_source(struct job *job, const char *path, struct bytes bytes)
{
    struct arena *arena = job->arena;
    char *name = arena_strdup(arena, path);
    if (same(path_extension(path), "c")) {
        for (char *slash; (slash = strchr(name, '/'));)
            *slash = '_';
        vec_push(arena, &job->description.sources, name);
        bytes = bytes_of(arena_format(arena, "#include \"fmi/runtime/prelude.h\"\n%s", bytes.data));
    }
    add_file(job, arena_format(arena, "sources/%s", name), bytes);
}

static void add_files(struct job *job, const char *manifest)
{
    struct arena *arena = job->arena;
    const struct description *description = &job->description;
    const char *platform = description->version == 2 ? FMI2_PLATFORM : FMI3_PLATFORM;
    add_file(job, "resources/" MANIFEST_FILE, bytes_of(manifest));
    add_file(job, arena_format(arena, "binaries/%s/%s.so", platform, description->identifier),
             resource_find("fmu/runtime.so"));
    add_file(job, "documentation/licenses/rube.txt", resource_find("LICENSE"));
    for (const char *const *name = resource_names; *name; name++)
        if (strncmp(*name, SOURCES, strlen(SOURCES)) == 0)
            add_source(job, *name + strlen(SOURCES), resource_find(*name));
    if (description->version == 3)
        add_file(job, "sources/buildDescription.xml", describe_build(arena, description));
    add_file(job, "modelDescription.xml", describe_model(arena, description));
}

static void write_fmu(void *context)
{
    struct job *job = context;
    struct arena *arena = job->arena;
    const struct graph *graph =
        dxl_load(arena, arena, job->model->path, job->model->dxl, job->diag);
    if (!graph)
        return;
    struct variant own = without_allowed_folder(job->arena, job->variant);
    struct manifest manifest = manifest_of(graph, &own);
    struct build_options options = manifest_options(&manifest);
    if (!check_parts(arena, graph, &options, job->diag) || !lacks_nothing(job, graph, options))
        return;
    struct diag_mark mark = diag_mark(job->diag);
    struct build *build = build_program(arena, arena, graph, &options, job->diag);
    if (!build)
        return;
    diag_rewind(job->diag, mark); /* it may have missed an end */
    struct description *description = &job->description;
    description->build = build;
    description->variables = variables_of(build);
    description->identifier = identifier_for(arena, job->model, build->program->name);
    const char *text = manifest_write(arena, &manifest);
    description->token = manifest_token(arena, text);
    add_files(job, text);
    archive_write(arena, &job->files, job->out);
}

bool rube_model_write_fmu(const rube_model *model, const rube_options *options, unsigned version,
                          FILE *out, rube_diagnostics *diagnostics)
{
    const struct variant *variant = &options_or_defaults(options)->variant;
    if (version != 2 && version != 3)
        return diag_call_error(diagnostics, (struct origin){0},
                               "the version of FMI must be 2 or 3, not %u", version);
    if (variant->integrator)
        return diag_call_error(diagnostics, (struct origin){0},
                               "an FMU cannot hold the caller's integrator");
    struct job job = {arena_new(), &model->model, variant,
                      out,         diagnostics,   .description.version = version};
    bool done = diag_protect(diagnostics, job.arena, write_fmu, &job);
    arena_free(job.arena);
    return done && check_written(out, "the FMU", diagnostics);
}

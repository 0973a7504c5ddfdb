#include "api/objects.h"

#include "front/exchange/exchange.h"
#include "front/gpss/write.h"
#include "front/merge.h"
#include "front/pass/pass.h"
#include "front/tidy.h"
#include "scene/recognition/recognise.h"
#include "study/model_files.h"

struct reading {
    const char *path;
    FILE *stream;
    struct bytes bytes;
    struct model_options options;
    rube_diagnostics *diag;
};

static void read_model(void *object, void *context)
{
    rube_model *model = object;
    struct reading *reading = context;
    struct arena *scratch = arena_child(model->arena);
    const char *path = reading->path;
    if (reading->bytes.data ||
        (reading->stream
             ? file_read_stream(scratch, path, reading->stream, &reading->bytes, reading->diag)
             : file_read(scratch, path, (struct origin){0}, &reading->bytes, reading->diag)))
        model_read(model->arena, &model->model, path, reading->bytes, &reading->options,
                   reading->diag);
    arena_free(scratch);
}

static struct model_options model_options_of(const rube_options *options)
{
    options = options_or_defaults(options);
    return (struct model_options){allowed_folder(&options->variant), options->formalism,
                                  recognise_model};
}

rube_model *rube_model_read(const char *path, rube_diagnostics *diagnostics)
{
    return rube_model_read_stream(path, NULL, diagnostics);
}

rube_model *rube_model_read_stream(const char *path, FILE *stream, rube_diagnostics *diagnostics)
{
    return rube_model_read_with(path, stream, NULL, diagnostics);
}

rube_model *rube_model_read_with(const char *path, FILE *stream, const rube_options *options,
                                 rube_diagnostics *diagnostics)
{
    struct reading reading = {path, stream, .options = model_options_of(options), diagnostics};
    return object_new(sizeof(rube_model), read_model, &reading, diagnostics);
}

rube_model *rube_model_parse(const char *path, const void *bytes, size_t size,
                             rube_diagnostics *diagnostics)
{
    struct reading reading = {.path = path,
                              .bytes = {bytes ? bytes : "", size},
                              .options = model_options_of(NULL),
                              .diag = diagnostics};
    return object_new(sizeof(rube_model), read_model, &reading, diagnostics);
}

void rube_model_free(rube_model *model)
{
    object_free(model);
}

const char *rube_model_element(const rube_model *model, size_t index, size_t *count)
{
    if (index >= model->model.counts.count)
        return NULL;
    *count = model->model.counts.items[index].count;
    return model->model.counts.items[index].name;
}

const char *rube_model_file(const rube_model *model, size_t index)
{
    return index < model->model.files.count ? model->model.files.items[index] : NULL;
}

bool rube_model_write_dxl(const rube_model *model, FILE *out, rube_diagnostics *diagnostics)
{
    fwrite(model->model.dxl.data, 1, model->model.dxl.size, out);
    return check_written(out, "the DXL", diagnostics);
}

struct conversion {
    struct arena *arena;
    const struct model *model;
    const char *out_path;
    FILE *out;
    rube_diagnostics *diag;
    const struct foreign_format *format;
    const struct variant *variant;
    const char *stylesheet;
};

static void write_mxl(void *context)
{
    const struct conversion *job = context;
    xml_write(job->arena, tidy_model(job->arena, job->model, job->out_path), job->out);
}

static void write_gpss(void *context)
{
    const struct conversion *job = context;
    const char *text = gpss_write(job->arena, job->model->mxl, job->diag);
    if (text)
        fputs(text, job->out);
}

static void write_foreign(void *context)
{
    const struct conversion *job = context;
    struct variant own = without_allowed_folder(job->arena, job->variant);
    xmlDoc *doc = foreign_write(job->arena, job->format, job->model, own.settings.items,
                                own.settings.count, job->diag);
    if (doc)
        xml_write(job->arena, doc, job->out);
}

static void write_transformed(void *context)
{
    const struct conversion *job = context;
    pass_write(job->arena, job->model, job->stylesheet, job->out, job->diag);
}

static bool has_mxl(const struct model *model, rube_diagnostics *diag)
{
    return model->mxl ||
           diag_call_error(diag, origin_of_file(model->path),
                           "DXL cannot be turned back; convert the model that it was made from");
}

static bool convert(struct conversion job, void (*write)(void *context), const char *what)
{
    if (!has_mxl(job.model, job.diag))
        return false;
    job.arena = arena_new();
    bool done = diag_protect(job.diag, job.arena, write, &job);
    arena_free(job.arena);
    return done && check_written(job.out, what, job.diag);
}

bool rube_model_write_mxl(const rube_model *model, const char *out_path, FILE *out,
                          rube_diagnostics *diagnostics)
{
    return convert((struct conversion){NULL, &model->model, out_path, out, .diag = diagnostics},
                   write_mxl, "the MXL");
}

bool rube_model_write_gpss(const rube_model *model, FILE *out, rube_diagnostics *diagnostics)
{
    return convert((struct conversion){NULL, &model->model, NULL, out, .diag = diagnostics},
                   write_gpss, "the GPSS text");
}

bool rube_model_write_foreign(const rube_model *model, const rube_options *options,
                              const char *format, FILE *out, rube_diagnostics *diagnostics)
{
    const struct foreign_format *known = foreign_format_named(format);
    if (!known)
        return diag_call_error(diagnostics, (struct origin){0},
                               "'%s' is no format of another tool that can be written", format);
    const struct variant *variant = &options_or_defaults(options)->variant;
    return convert(
        (struct conversion){.model = &model->model, .out = out, diagnostics, known, variant},
        write_foreign, "the converted model");
}

bool rube_model_write_transformed(const rube_model *model, const char *stylesheet_path, FILE *out,
                                  rube_diagnostics *diagnostics)
{
    return convert(
        (struct conversion){
            .model = &model->model, .out = out, diagnostics, .stylesheet = stylesheet_path},
        write_transformed, "the stylesheet's result");
}

struct transforming {
    const struct model *source;
    const char *stylesheet;
    struct model_options options;
    rube_diagnostics *diag;
};

static void transform_model(void *object, void *context)
{
    rube_model *model = object;
    const struct transforming *job = context;
    if (has_mxl(job->source, job->diag))
        pass_model(model->arena, &model->model, job->source, job->stylesheet, &job->options,
                   job->diag);
}

rube_model *rube_model_transform(const rube_model *model, const char *stylesheet_path,
                                 const rube_options *options, rube_diagnostics *diagnostics)
{
    struct transforming job = {&model->model, stylesheet_path, model_options_of(options),
                               diagnostics};
    return object_new(sizeof(rube_model), transform_model, &job, diagnostics);
}

struct merging {
    struct arena *arena;
    const struct model *model;
    const char *scene_path, *format, *out_path;
    FILE *out;
    rube_diagnostics *diag;
};

static void write_merged(void *context)
{
    const struct merging *job = context;
    merge_model(job->arena, job->model, job->scene_path, job->format, job->out_path, job->out,
                job->diag);
}

bool rube_model_write_merged(const rube_model *model, const char *scene_path, const char *format,
                             const char *out_path, FILE *out, rube_diagnostics *diagnostics)
{
    struct merging job = {arena_new(), &model->model, scene_path, format,
                          out_path,    out,           diagnostics};
    bool done = diag_protect(diagnostics, job.arena, write_merged, &job);
    arena_free(job.arena);
    return done && check_written(out, "the merged drawing", diagnostics);
}

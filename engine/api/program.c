#include "api/objects.h"

#include "native/native.h"

struct compilation {
    const struct model *model;
    const struct variant *variant;
    rube_diagnostics *diag;
};

static void compile(void *object, void *context)
{
    rube_program *program = object;
    const struct compilation *job = context;
    struct arena *scratch = arena_child(program->arena);
    struct build *build =
        compile_model(program->arena, scratch, job->model, job->variant, job->diag);
    program->program = link_model(build, job->variant);
    program->variant = variant_copy(program->arena, job->variant);
    arena_free(scratch);
}

rube_program *rube_compile(const rube_model *model, const rube_options *options,
                           rube_diagnostics *diagnostics)
{
    struct compilation job = {&model->model, &options_or_defaults(options)->variant, diagnostics};
    return object_new(sizeof(rube_program), compile, &job, diagnostics);
}

static void compile_with_experiments(void *object, void *context)
{
    const struct compilation *job = context;
    size_t errors = diag_errors(job->diag);
    compile(object, context);
    if (diag_errors(job->diag) == errors)
        sweep_check_stored(((rube_program *)object)->arena, job->model, job->variant, job->diag);
}

bool rube_check(const rube_model *model, const rube_options *options, rube_diagnostics *diagnostics)
{
    struct variant variant = options_or_defaults(options)->variant;
    variant.is_open = true;
    struct compilation job = {&model->model, &variant, diagnostics};
    rube_program *program =
        object_new(sizeof(rube_program), compile_with_experiments, &job, diagnostics);
    object_free(program);
    return program != NULL;
}

struct translation {
    struct arena *arena;
    const struct model *model;
    struct variant variant;
    FILE *out;
    rube_diagnostics *diag;
};

static void translate(void *context)
{
    const struct translation *job = context;
    struct build *build =
        compile_model(job->arena, job->arena, job->model, &job->variant, job->diag);
    if (build && build_link(build))
        fputs(native_program(build, job->model->path, job->model->dxl), job->out);
}

bool rube_model_write_c(const rube_model *model, const rube_options *options, FILE *out,
                        rube_diagnostics *diagnostics)
{
    struct translation job = {arena_new(), &model->model, options_or_defaults(options)->variant,
                              out, diagnostics};
    job.variant.is_native = true;
    bool done = diag_protect(diagnostics, job.arena, translate, &job);
    arena_free(job.arena);
    return done && check_written(out, "the C", diagnostics);
}

void rube_program_free(rube_program *program)
{
    object_free(program);
}

uint64_t rube_program_seed(const rube_program *program)
{
    return program->program->seed;
}

struct input_reading {
    const struct program *program;
    const char *path;
    FILE *stream;
    rube_diagnostics *diag;
};

static void read_inputs(void *object, void *context)
{
    rube_inputs *inputs = object;
    const struct input_reading *job = context;
    struct arena *scratch = arena_child(inputs->arena);
    struct bytes bytes;
    inputs->program = job->program;
    if (file_read_from(scratch, job->path, job->stream, &bytes, job->diag))
        inputs_parse(inputs->arena, job->program, job->path, bytes, &inputs->inputs, job->diag);
    arena_free(scratch);
}

rube_inputs *rube_inputs_read(const rube_program *program, const char *path, FILE *stream,
                              rube_diagnostics *diagnostics)
{
    struct input_reading job = {program->program, path, stream, diagnostics};
    return object_new(sizeof(rube_inputs), read_inputs, &job, diagnostics);
}

void rube_inputs_free(rube_inputs *inputs)
{
    object_free(inputs);
}

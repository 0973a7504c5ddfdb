/* A model as a whole program in C. */
#include "base/text.h"
#include "expr/machine.h"
#include "kernel/run.h"
#include "native/native.h"
#include "native/routines.h"
#include "native/spelling.h"

static const char opening[] =
    " as a program, written by rube " RUBE_VERSION ".\n"
    " *\n"
    " *     cc -O2 -std=c11 -ffp-contract=off model.c $(pkg-config --cflags --libs rube) -o model\n"
    " *     ./model [SEED]\n"
    " *\n"
    " * The library supplies the kernel and the kinds of block. With -DRUBE_NO_MAIN this file is a "
    "part\n"
    " * of your own program, which calls rube_compile_model(). */\n"
    "#include <rube.h>\n\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n\n";

static const char compiling[] =
    "\nrube_program *rube_compile_model(rube_diagnostics *diagnostics);\n\n"
    "rube_program *rube_compile_model(rube_diagnostics *diagnostics)\n"
    "{\n"
    "    size_t size = 0;\n"
    "    for (const char *const *line = dxl; *line; line++)\n"
    "        size += strlen(*line);\n"
    "    char *text = malloc(size + 1), *end = text;\n"
    "    for (const char *const *line = dxl; text && *line; end += strlen(*line++))\n"
    "        strcpy(end, *line);\n"
    "    rube_model *model = text ? rube_model_parse(path, text, size, diagnostics) : NULL;\n"
    "    rube_options *options = rube_options_new();\n"
    "    rube_program *program = NULL;\n"
    "    if (model && options && set_options(options))\n"
    "        program = rube_compile(model, options, diagnostics);\n"
    "    rube_options_free(options);\n"
    "    rube_model_free(model);\n"
    "    free(text);\n"
    "    return program;\n"
    "}\n";

static const char running[] =
    "\n#ifndef RUBE_NO_MAIN\n"
    "static void print(void *context, double time, const char *line)\n"
    "{\n"
    "    fprintf(stderr, \"[%.15g] %s\\n\", time, line);\n"
    "}\n\n"
    "int main(int argc, char **argv)\n"
    "{\n"
    "    rube_diagnostics *diagnostics = rube_diagnostics_new();\n"
    "    rube_program *program = diagnostics ? rube_compile_model(diagnostics) : NULL;\n"
    "    rube_run *run = NULL;\n"
    "    rube_results *results = NULL;\n"
    "    if (program) {\n"
    "        uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : rube_program_seed(program);\n"
    "        run = rube_run_new(program, seed, 0, diagnostics);\n"
    "    }\n"
    "    if (run)\n"
    "        rube_run_set_printer(run, print, NULL);\n"
    "    if (run && rube_run_finish(run, diagnostics))\n"
    "        results = rube_results_new(run, diagnostics);\n"
    "    bool done = results && rube_results_write(results, RUBE_STYLE_TEXT, stdout, "
    "diagnostics);\n"
    "    for (size_t i = 0; diagnostics && i < rube_diagnostics_count(diagnostics); i++) {\n"
    "        const rube_diagnostic *report = rube_diagnostics_get(diagnostics, i);\n"
    "        fprintf(stderr, \"%s:%u: %s: %s\\n\", report->file ? report->file : path, "
    "report->line,\n"
    "                report->severity == RUBE_WARNING ? \"warning\" : \"error\", "
    "report->message);\n"
    "    }\n"
    "    rube_results_free(results);\n"
    "    rube_run_free(run);\n"
    "    rube_program_free(program);\n"
    "    rube_diagnostics_free(diagnostics);\n"
    "    return done ? EXIT_SUCCESS : EXIT_FAILURE;\n"
    "}\n"
    "#endif\n";

static void add_string(struct text *out, const char *before, const char *string)
{
    text_add(out, before);
    spell_string(out, string, strlen(string));
}

/* A compiler need not take a string of more than 4,095 bytes. */
static void write_dxl(struct text *out, const char *path, struct bytes dxl)
{
    enum { LONGEST_STRING = 4000 };
    add_string(out, "\nstatic const char path[] = ", path);
    text_add(out, ";\n\n/* The graph of blocks that the kernel is built from. */\nstatic const "
                  "char *const dxl[] = {\n");
    for (size_t at = 0, length; at < dxl.size; at += length) {
        length = strcspn(dxl.data + at, "\n");
        length = length < LONGEST_STRING ? length + (at + length < dxl.size) : LONGEST_STRING;
        text_add(out, "    ");
        spell_string(out, dxl.data + at, length);
        text_add(out, ",\n");
    }
    text_add(out, "    NULL,\n};\n");
}

/* The options that cannot fail. */
static void write_plain_options(struct text *out, const struct build_options *options)
{
    struct arena *arena = out->arena;
    text_add(out, "    rube_options_routines(options, &" ROUTINES_SYMBOL ");\n");
    if (!isnan(options->until))
        text_add_format(out, "    rube_options_until(options, %s);\n",
                        spell_number(arena, options->until));
    if (!isnan(options->warmup))
        text_add_format(out, "    rube_options_warmup(options, %s);\n",
                        spell_number(arena, options->warmup));
    if (!isnan(options->rtol) || !isnan(options->atol))
        text_add_format(out, "    rube_options_tolerances(options, %s, %s);\n",
                        spell_number(arena, options->rtol), spell_number(arena, options->atol));
    if (options->allows_native)
        text_add(out, "    rube_options_allow_native(options, true);\n");
}

/* `second` may be NULL. */
static void write_option(struct text *out, const char *name, const char *first, const char *second)
{
    text_add_format(out, "\n        && rube_options_%s(options", name);
    add_string(out, ", ", first);
    if (second)
        add_string(out, ", ", second);
    text_add_char(out, ')');
}

static void write_options(struct text *out, const struct build_options *options)
{
    text_add(out, "\nstatic bool set_options(rube_options *options)\n{\n");
    write_plain_options(out, options);
    text_add(out, "    return true");
    if (options->solver)
        write_option(out, "solver", options->solver, NULL);
    for (size_t i = 0; i < options->setting_count; i++)
        write_option(out, "set", options->settings[i].path, options->settings[i].value);
    for (size_t i = 0; i < options->watched_count; i++)
        write_option(out, "watch", options->watched[i], NULL);
    for (size_t i = 0; i < options->steered_count; i++)
        write_option(out, "steer", options->steered[i], NULL);
    text_add(out, ";\n}\n");
}

const char *native_program(struct build *build, const char *path, struct bytes dxl)
{
    struct text out = {.arena = build->scratch};
    if (build->options->integrator || build->options->callback_count)
        diag_warning(build->diag, origin_of_file(path),
                     "the C cannot hold the caller's integrator or callbacks; give them again in "
                     "its set_options()");
    text_add(&out, "/* The model ");
    spell_comment(&out, path_name(path));
    text_add(&out, opening);
    text_add(&out, routines_readable(build));
    write_dxl(&out, path, dxl);
    write_options(&out, build->options);
    text_add(&out, compiling);
    text_add(&out, running);
    return text_string(&out);
}

void native_adopt(struct build *build, const struct routines *routines)
{
    if (same(routines->fingerprint, routines_fingerprint(build)))
        machine_adopt_routines(&build->program->code, routines, run_assign);
    else
        diag_warning(build->diag, origin_of_file(build->program->origin.file),
                     "the model's C was written for another release or other options, so its code "
                     "is interpreted; convert it again");
}

/* Compiling routines with the system's compiler, and keeping the result under the hash of its text.
 */
#include "base/text.h"
#include "expr/machine.h"
#include "kernel/run.h"
#include "native/folder.h"
#include "native/native.h"
#include "native/routines.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fused or reordered arithmetic would change results. */
#define FLAGS "-std=c11 -O2 -ffp-contract=off -fno-math-errno -fPIC -shared"

struct job {
    struct arena *arena;
    const char *text;
    const char *command;
    const char *kept;             /* the path in the cache, or NULL if there is no cache */
    const char *source, *library; /* in a temporary folder */
};

static const char *owned(struct arena *arena, char *text)
{
    return arena_defer(arena, g_free, text);
}

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* NULL unless it is the user's alone to write, since what lies in it is run. */
static const char *cache_folder(struct arena *arena)
{
    const char *home = variable_or("HOME", NULL);
    const char *base =
        variable_or("XDG_CACHE_HOME", home ? arena_format(arena, "%s/.cache", home) : NULL);
    const char *folder = base && *base == '/' ? arena_format(arena, "%s/rube", base) : NULL;
    struct stat status;
    bool is_fit = folder && g_mkdir_with_parents(folder, S_IRWXU) == 0 &&
                  stat(folder, &status) == 0 && status.st_uid == geteuid() &&
                  !(status.st_mode & (S_IWGRP | S_IWOTH)) && access(folder, W_OK) == 0;
    return is_fit ? folder : NULL;
}

/* These return NULL, or why they have failed. */

static const char *lay_out(struct job *job, const char *cache)
{
    const char *folder, *fault = folder_make(job->arena, cache, &folder);
    if (fault)
        return fault;
    job->source = arena_format(job->arena, "%s/model.c", folder);
    job->library = arena_format(job->arena, "%s/model.so", folder);
    FILE *file = fopen(job->source, "w");
    bool is_written = file && fputs(job->text, file) >= 0;
    is_written &= file && fclose(file) == 0;
    return is_written ? NULL
                      : arena_format(job->arena, "'%s' cannot be written (%s)", job->source,
                                     strerror(errno));
}

static const char *run_compiler(const struct job *job)
{
    struct arena *arena = job->arena;
    const char *line = arena_format(arena, "%s %s -o %s -lm", job->command,
                                    owned(arena, g_shell_quote(job->source)),
                                    owned(arena, g_shell_quote(job->library)));
    char *said = NULL, *complaints = NULL;
    int status = 0;
    if (!g_spawn_command_line_sync(line, &said, &complaints, &status, NULL))
        return arena_format(arena, "there is no C compiler '%s'; install one, or name it in CC",
                            variable_or("CC", "cc"));
    owned(arena, said);
    const char *complaint = owned(arena, complaints);
    return status ? arena_format(arena, "the C compiler has failed: %.*s",
                                 (int)strcspn(complaint, "\n"), complaint)
                  : NULL;
}

static void unload(void *library)
{
    dlclose(library);
}

static const char *load(struct build *build, const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct routines *routines =
        library ? dlsym(arena_defer(build->arena, unload, library), ROUTINES_SYMBOL) : NULL;
    if (!routines)
        return arena_format(build->scratch, "cannot load what was compiled: %s", dlerror());
    machine_adopt_routines(&build->program->code, routines, run_assign);
    return NULL;
}

/* Renaming keeps other processes from seeing half a file. */
static const char *compile_and_load(struct build *build, struct job *job, const char *cache)
{
    const char *fault = lay_out(job, cache);
    fault = fault ? fault : run_compiler(job);
    if (fault)
        return fault;
    return load(build,
                job->kept && rename(job->library, job->kept) == 0 ? job->kept : job->library);
}

void native_compile(struct build *build)
{
    struct arena *arena = arena_child(build->scratch);
    struct job *job = arena_make(arena, struct job);
    *job = (struct job){arena, routines_bare(build),
                        .command = arena_format(arena, "%s " FLAGS, variable_or("CC", "cc"))};
    const char *cache = cache_folder(arena);
    const char *content = arena_format(arena, "%s\n%s", job->command, job->text);
    if (cache)
        job->kept = arena_format(
            arena, "%s/%s.so", cache,
            owned(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, -1)));
    const char *fault =
        job->kept && !load(build, job->kept) ? NULL : compile_and_load(build, job, cache);
    if (fault)
        diag_warning(build->diag, (struct origin){0}, "the model's code is interpreted, since %s",
                     fault);
    arena_free(arena);
}

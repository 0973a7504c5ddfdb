/* --depfile: a rule that gives the outputs the files that were read, in the part of Make's syntax
 * that Ninja reads too. The same list keeps any output from replacing an input. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: for strdup */

#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct prerequisite {
    dev_t device;
    ino_t inode;
    struct prerequisite *next;
    char path[];
};

/* A pipe, its nameless copy, or a file that is missing has no date to go by. */
void note_prerequisite(void *context, const char *path)
{
    struct call *call = context;
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !file.st_nlink)
        return;
    struct prerequisite **end = &call->prerequisites;
    for (; *end; end = &(*end)->next)
        if ((*end)->device == file.st_dev && (*end)->inode == file.st_ino)
            return;
    size_t size = strlen(path) + 1;
    if (!(*end = malloc(sizeof **end + size))) {
        refuse(call, "out of memory");
        return;
    }
    **end = (struct prerequisite){file.st_dev, file.st_ino, NULL};
    memcpy((*end)->path, path, size);
}

bool was_read(const struct call *call, const char *path)
{
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return false;
    for (const struct prerequisite *read = call->prerequisites; read; read = read->next)
        if (read->device == file.st_dev && read->inode == file.st_ino)
            return true;
    return false;
}

void free_prerequisites(struct call *call)
{
    for (struct prerequisite *next; call->prerequisites; call->prerequisites = next) {
        next = call->prerequisites->next;
        free(call->prerequisites);
    }
}

/* ---- Names ---------------------------------------------------------------------------------- */

/* Whether Make would take a character for syntax, and has no escape for it that Ninja shares. */
static bool is_unspeakable(const char *path, const char *at)
{
    return (unsigned char)*at < ' ' || strchr(";=|\\", *at) || (at == path && *at == '~') ||
           (!at[1] && strchr(")&", *at));
}

static bool can_be_target(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '%' || is_unspeakable(path, at))
            return false;
    return true;
}

/* With a wildcard Make still finds the file; Ninja finds none, and so always builds anew. */
static void write_name(const char *path, FILE *out)
{
    for (const char *at = path; *at; at++) {
        if (strchr(" #:$", *at))
            fputc(*at == '$' ? '$' : '\\', out);
        fputc(is_unspeakable(path, at) ? '?' : *at, out);
    }
}

/* ---- The rules ------------------------------------------------------------------------------ */

/* The first frame stands for all. NULL for want of memory. */
static char *target_of(const struct output *output)
{
    return output->is_sequence ? frame_name(output->path, 0) : strdup(output->path);
}

static bool check_target(struct call *call, const char *target)
{
    if (!target)
        return refuse(call, "out of memory");
    return can_be_target(target) ||
           refuse(call,
                  "a depfile cannot name the target '%s'; choose a name without %% = ; | or \\",
                  target);
}

/* Without a stream, this only tries whether they can be written. */
static bool write_targets(struct call *call, FILE *out)
{
    size_t count = 0;
    for (size_t i = 0; i < call->given[OPTION_OUTPUT].count; i++) {
        if (!call->outputs[i].path)
            continue;
        char *target = target_of(&call->outputs[i]);
        bool is_fit = check_target(call, target);
        if (target && is_fit && out) {
            fputs(count ? " " : "", out);
            write_name(target, out);
        }
        free(target);
        if (!is_fit)
            return false;
        count++;
    }
    return count ||
           refuse(call, "--depfile lists what files are made from, but there is no -o FILE");
}

bool check_depfile_targets(struct call *call)
{
    return write_targets(call, NULL);
}

/* The rules without prerequisites keep Make going once a file has been deleted. */
bool write_depfile(struct call *call, FILE *out)
{
    if (!write_targets(call, out))
        return false;
    fputc(':', out);
    for (const struct prerequisite *file = call->prerequisites; file; file = file->next) {
        fputs(" \\\n  ", out);
        write_name(file->path, out);
    }
    fputc('\n', out);
    for (const struct prerequisite *file = call->prerequisites; file; file = file->next) {
        if (strchr(file->path, '%')) /* it would be a pattern */
            continue;
        fputc('\n', out);
        write_name(file->path, out);
        fputs(":\n", out);
    }
    return true;
}

#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct command *const commands[] = {
    &run_command,   &sweep_command,   &warmup_command, &explain_command,
    &debug_command, &serve_command,   &check_command,  &convert_command,
    &merge_command, &animate_command, &new_command,    NULL};

static const char *command_name(size_t index)
{
    return commands[index] ? commands[index]->name : NULL;
}

static const struct command *find_command(const char *name)
{
    size_t i = 0;
    while (commands[i] && strcmp(commands[i]->name, name) != 0)
        i++;
    return commands[i];
}

static void print_help(FILE *out)
{
    fputs("rube runs simulation models, and brings their drawings to life.\n\n"
          "usage: rube COMMAND [ARGUMENTS]\n\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'rube COMMAND --help' tells more, and 'rube --version' gives the version.\n"
          "Exit status: 0 done; 1 a fault in the model or its run; 2 a wrong call, or a file\n"
          "that cannot be read or written.\n",
          out);
}

bool read_model(struct call *call)
{
    const char *path = call->operands[0];
    bool is_piped = strcmp(path, "-") == 0;
    call->model = rube_model_read_with(is_piped ? "<stdin>" : path, is_piped ? stdin : NULL,
                                       call->options, call->diagnostics);
    return call->model;
}

struct spool {
    const char *path;
    FILE *copy;
    struct spool *next;
};

/* An endless source is cut off just past the size at which the library refuses a file. */
static bool copy_into(FILE *copy, FILE *source)
{
    enum { LARGEST_FILE = 1 << 30 };
    char buffer[1 << 16];
    for (size_t total = 0, size; total <= LARGEST_FILE && !feof(source); total += size) {
        size = fread(buffer, 1, sizeof buffer, source);
        if (ferror(source) || fwrite(buffer, 1, size, copy) != size)
            return false;
    }
    return fflush(copy) == 0;
}

/* NULL if it cannot be made, with the reason in errno. */
static struct spool *add_spool(struct call *call, const char *path, bool is_stdin)
{
    struct spool *spool = malloc(sizeof *spool);
    if (!spool)
        return NULL;
    *spool = (struct spool){path, tmpfile(), call->spools};
    call->spools = spool;
    FILE *source = !spool->copy ? NULL : is_stdin ? stdin : fopen(path, "rb");
    bool is_whole = source && copy_into(spool->copy, source);
    if (source && !is_stdin)
        fclose(source);
    return is_whole ? spool : NULL;
}

bool piped_input(struct call *call, const char **path, FILE **stream)
{
    struct stat file;
    bool is_stdin = strcmp(*path, "-") == 0;
    *stream = NULL;
    if (!is_stdin && (stat(*path, &file) != 0 || !S_ISFIFO(file.st_mode)))
        return true;
    struct spool *spool = call->spools;
    while (spool && strcmp(spool->path, *path) != 0)
        spool = spool->next;
    spool = spool ? spool : add_spool(call, *path, is_stdin);
    *path = is_stdin ? "<stdin>" : *path;
    if (!spool || !spool->copy || fseek(spool->copy, 0, SEEK_SET) != 0)
        return refuse(call, "cannot keep a copy of '%s': %s", *path, strerror(errno));
    *stream = spool->copy;
    return true;
}

static void close_spools(struct spool *spool)
{
    for (struct spool *next; spool; spool = next) {
        next = spool->next;
        if (spool->copy)
            fclose(spool->copy);
        free(spool);
    }
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static void dispatch(struct call *call, int count, char **words)
{
    if (count == 0) {
        print_help(stderr);
        call->status = STATUS_WRONG_CALL;
    } else if (is_help(words[0])) {
        const struct command *command = count > 1 ? find_command(words[1]) : NULL;
        command ? print_command_help(command, stdout) : print_help(stdout);
    } else if (strcmp(words[0], "--version") == 0) {
        printf("rube %s\n", rube_version());
    } else if (!(call->command = find_command(words[0]))) {
        const char *nearest = nearest_name(words[0], command_name);
        nearest ? refuse(call, "unknown command '%s'; did you mean '%s'?", words[0], nearest)
                : refuse(call, "unknown command '%s'; 'rube --help' lists them", words[0]);
    } else if (read_arguments(call, count - 1, words + 1)) {
        call->given[OPTION_FOLLOW].count ? follow(call) : perform_within_limits(call);
    }
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    struct call call = {.diagnostics = rube_diagnostics_new(), .options = rube_options_new()};
    if (call.diagnostics && call.options) {
        rube_options_progress(call.options, show_progress, &call.progress);
        rube_diagnostics_on_read(call.diagnostics, note_prerequisite, &call);
        if (join_ranks(&call))
            dispatch(&call, argc - 1, argv + 1);
        show_diagnostics(&call);
    } else {
        refuse(&call, "out of memory");
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && call.status == STATUS_DONE)
        refuse(&call, "cannot write to standard output: %s", strerror(errno));

    close_outputs(&call);
    close_spools(call.spools);
    free_prerequisites(&call);
    rube_study_free(call.study);
    rube_session_free(call.session);
    rube_model_free(call.model);
    rube_options_free(call.options);
    rube_diagnostics_free(call.diagnostics);
    for (int i = 0; i < OPTION_COUNT; i++)
        free((void *)call.given[i].items);
    free((void *)call.further_operands.items);
    leave_ranks(&call);
    if (call.signal && signal(call.signal, SIG_DFL) != SIG_ERR)
        raise(call.signal);
    return (int)call.status;
}

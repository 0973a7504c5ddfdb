/* Outputs are written as drafts, and take their places only when the whole call has succeeded. */
#define _XOPEN_SOURCE 700 /* NOLINT: for mkstemp, realpath and their kin */

#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* A signal handler has no other way to find the drafts. */
static const struct call *volatile interruptible;

static size_t output_count(const struct call *call)
{
    return call->outputs ? call->given[OPTION_OUTPUT].count + call->given[OPTION_DEPFILE].count : 0;
}

void remove_drafts(void)
{
    const struct call *call = interruptible;
    for (size_t i = 0; call && i < output_count(call); i++)
        if (call->outputs[i].draft)
            unlink(call->outputs[i].draft);
}

static void remove_drafts_and_die(int number)
{
    remove_drafts();
    raise(number);
}

/* An FMU, or a library that has run out of memory, may crash or exit. */
static void clean_up_at_any_end(const struct call *call)
{
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE, SIGXCPU,
                                SIGABRT, SIGTRAP, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
    struct sigaction action = {.sa_handler = remove_drafts_and_die, .sa_flags = SA_RESETHAND},
                     before;
    interruptible = call;
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    atexit(remove_drafts);
}

/* Returns the mask to go back to. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* ---- Naming --------------------------------------------------------------------------------- */

static const char *find_format(const char *name, size_t length,
                               const char *(*format_at)(size_t index))
{
    size_t i = 0;
    while (format_at(i) &&
           !(strlen(format_at(i)) == length && strncasecmp(format_at(i), name, length) == 0))
        i++;
    return format_at(i);
}

bool name_output(struct call *call, struct output *output, const char *word,
                 const char *(*format_at)(size_t index))
{
    const char *colon = strchr(word, ':'), *dot = strrchr(word, '.');
    output->format = colon ? find_format(word, (size_t)(colon - word), format_at) : NULL;
    output->path = output->format ? colon + 1 : word;
    if (!output->format && dot)
        output->format = find_format(dot + 1, strlen(dot + 1), format_at);
    if (strcmp(output->path, "-") == 0) {
        output->path = NULL;
        output->format = output->format ? output->format : find_format("dxl", 3, format_at);
    }
    output->is_sequence = output->format && output->path && is_sequence_name(output->path) &&
                          strncmp(output->format, "png", strlen("png")) == 0;
    if (output->is_sequence)
        output->format = "pngs";
    if (output->format)
        return true;
    char known[128] = "";
    for (size_t i = 0; format_at(i); i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), " .%s", format_at(i));
    return refuse(
        call,
        "'rube %s' cannot write '%s'; end the name in one of%s, or write %s:- for standard output",
        call->command->name, word, known, format_at(0));
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (!a || !b || stat(a, &first) != 0 || !S_ISREG(first.st_mode))
        return false;
    int found = strcmp(b, "-") == 0 ? fstat(STDIN_FILENO, &second) : stat(b, &second);
    return found == 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_among(const char *path, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_same_file(path, others[i]))
            return true;
    return false;
}

bool is_input(const struct call *call, const char *path)
{
    for (size_t i = 0; call->model && rube_model_file(call->model, i); i++)
        if (is_same_file(path, rube_model_file(call->model, i)))
            return true;
    const struct words *scenes = &call->given[OPTION_SCENE], *inputs = &call->given[OPTION_INPUT];
    return is_among(path, call->operands, MOST_OPERANDS) || was_read(call, path) ||
           is_among(path, call->given[OPTION_THEME].items, call->given[OPTION_THEME].count) ||
           is_among(path, call->given[OPTION_SCENARIOS].items,
                    call->given[OPTION_SCENARIOS].count) ||
           is_among(path, scenes->items, scenes->count) ||
           is_among(path, inputs->items, inputs->count);
}

/* ---- Drafts --------------------------------------------------------------------------------- */

static char *joined(const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s%s", first, second, third);
    return text;
}

/* The file's absolute path. A symbolic link is followed, so that it stays a link. */
static char *resolve(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole || errno != ENOENT)
        return whole;
    const char *slash = strrchr(path, '/');
    char *given = slash ? strndup(path, (size_t)(slash + 1 - path)) : strdup(".");
    char *folder = given ? realpath(given, NULL) : NULL;
    whole = folder ? joined(folder, "/", slash ? slash + 1 : path) : NULL;
    free(given);
    free(folder);
    return whole;
}

static mode_t usual_permissions(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

FILE *open_draft(struct output *output)
{
    struct stat old;
    bool exists = output->path && stat(output->path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return errno = EISDIR, NULL;
    if (!output->path || (exists && !S_ISREG(old.st_mode)))
        return tmpfile();
    if (!(output->destination = resolve(output->path)) ||
        (exists && access(output->path, W_OK) != 0))
        return NULL;
    char *draft = joined(output->destination, ".", "XXXXXX");
    sigset_t usual = hold_signals();
    int descriptor = draft ? mkstemp(draft) : -1;
    output->draft = descriptor < 0 ? NULL : draft;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (descriptor < 0) {
        free(draft);
        return NULL;
    }
    fchmod(descriptor, exists ? old.st_mode & 0777 : usual_permissions());
    return fdopen(descriptor, "wb");
}

bool place_draft(struct output *output)
{
    char *draft = output->draft;
    if (draft && rename(draft, output->destination) != 0)
        return false;
    output->draft = NULL;
    free(draft);
    return true;
}

void close_output(struct output *output)
{
    char *draft = output->draft;
    if (draft)
        unlink(draft);
    output->draft = NULL;
    free(draft);
    free(output->destination);
    if (output->stream)
        fclose(output->stream);
}

static const char *shown_name(const struct output *output)
{
    return output->path ? output->path : "standard output";
}

static bool fail(struct call *call, const struct output *output)
{
    return refuse(call, "cannot write '%s': %s", shown_name(output), strerror(errno));
}

static bool coincide(const struct output *a, const struct output *b)
{
    if (a->is_sequence && b->is_sequence)
        return strcmp(a->path, b->path) == 0;
    return a->destination && b->destination ? strcmp(a->destination, b->destination) == 0
                                            : !a->path && !b->path;
}

/* Neither need exist yet. */
static bool is_journal(const struct call *call, const char *path)
{
    const struct words *journals = &call->given[OPTION_JOURNAL];
    if (!path || !journals->count)
        return false;
    char *ours = resolve(path), *theirs = resolve(journals->items[journals->count - 1]);
    bool is_same = ours && theirs && strcmp(ours, theirs) == 0;
    free(ours);
    free(theirs);
    return is_same;
}

static bool check_no_input(struct call *call, const struct output *output)
{
    return !is_input(call, output->path) ||
           refuse(call, "'%s' is an input of this call; write to another file", output->path);
}

static bool open_output(struct call *call, struct output *output)
{
    if (!check_no_input(call, output))
        return false;
    if (is_journal(call, output->path))
        return refuse(call, "'%s' is the journal; write to another file", output->path);
    output->stream = output->is_sequence ? open_sequence(output) : open_draft(output);
    if (!output->stream)
        return fail(call, output);
    for (const struct output *other = call->outputs; other < output; other++)
        if (coincide(output, other))
            return refuse(call, "two outputs would go to '%s'", shown_name(output));
    return true;
}

bool open_outputs(struct call *call, const char *(*format_at)(size_t index))
{
    const struct words *words = &call->given[OPTION_OUTPUT],
                       *depfile = &call->given[OPTION_DEPFILE];
    call->outputs = calloc(words->count + 1, sizeof *call->outputs);
    if (!call->outputs)
        return refuse(call, "out of memory");
    clean_up_at_any_end(call);
    for (size_t i = 0; i < words->count; i++)
        if (!name_output(call, &call->outputs[i], words->items[i], format_at) ||
            !open_output(call, &call->outputs[i]))
            return false;
    if (!depfile->count)
        return true;
    const char *path = strcmp(depfile->items[0], "-") == 0 ? NULL : depfile->items[0];
    call->outputs[words->count] = (struct output){.format = "d", .path = path};
    return check_depfile_targets(call) && open_output(call, &call->outputs[words->count]);
}

unsigned outputs_heed(const struct call *call)
{
    unsigned heeded = 0;
    for (size_t i = 0; i < output_count(call); i++)
        heeded |= rube_export_heeds(call->outputs[i].format);
    return heeded;
}

bool writes_to_stdout(const struct call *call)
{
    for (size_t i = 0; i < output_count(call); i++)
        if (!call->outputs[i].path)
            return true;
    return false;
}

/* ---- Committing ----------------------------------------------------------------------------- */

static bool copy_out(const struct output *output)
{
    FILE *to = output->path ? fopen(output->path, "wb") : stdout;
    if (!to)
        return false;
    char buffer[1 << 16];
    bool done = fseek(output->stream, 0, SEEK_SET) == 0;
    for (size_t size; done && (size = fread(buffer, 1, sizeof buffer, output->stream));)
        done = fwrite(buffer, 1, size, to) == size;
    return (output->path ? fclose(to) : fflush(to)) == 0 && done && !ferror(output->stream);
}

static bool place_outputs(struct call *call, struct output *end)
{
    for (struct output *output = call->outputs; output < end; output++)
        if (output->is_sequence && !commit_sequence(call, output))
            return false;
    for (struct output *output = call->outputs; output < end; output++)
        if (!place_draft(output))
            return fail(call, output);
    return true;
}

/* All that can still go wrong is tried before the first file is replaced. */
bool commit_outputs(struct call *call)
{
    struct output *end = call->outputs + output_count(call);
    for (struct output *output = call->outputs; output < end; output++)
        if (!check_no_input(call, output)) /* more has been read since it was opened */
            return false;
    if (call->given[OPTION_DEPFILE].count && !write_depfile(call, end[-1].stream))
        return false;
    for (struct output *output = call->outputs; output < end; output++)
        if (fflush(output->stream) != 0 || ferror(output->stream))
            return fail(call, output);
    for (struct output *output = call->outputs; output < end; output++)
        if (!output->draft && !output->is_sequence && !copy_out(output))
            return fail(call, output);
    sigset_t usual = hold_signals(); /* so that none leaves old files among new ones */
    bool done = place_outputs(call, end);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return done;
}

void close_outputs(struct call *call)
{
    for (size_t i = 0; i < output_count(call); i++)
        close_output(&call->outputs[i]);
    interruptible = NULL;
    free(call->outputs);
}

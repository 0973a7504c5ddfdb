/* --follow. Each run is a child process, so it starts clean, and a save can cut it short. It lists
 * the files that it reads in a nameless log, and the parent looks at those until one has changed.
 * Looking by name, unlike a watch on the file, survives a save by rename and works on any mount. */
#define _XOPEN_SOURCE 700 /* NOLINT: for fork, sigtimedwait and their kin */

#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct timespec between_looks = {.tv_nsec = 100000000};

struct follower {
    struct call *call;
    int log; /* of sightings */
    sigset_t endings, usual_mask;
    pid_t child; /* 0 between runs */
};

/* ---- Files ---------------------------------------------------------------------------------- */

/* A file as it was just before it was read. */
struct sighting {
    uint64_t stamp;
    char path[PATH_MAX];
};

uint64_t stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_ctim.tv_sec,
                              (uint64_t)file.st_ctim.tv_nsec};
    uint64_t stamp = 1;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        stamp = (stamp ^ facts[i]) * 0x9E3779B97F4A7C15U;
    return stamp;
}

static void log_file(void *context, const char *path)
{
    const struct follower *follower = context;
    note_prerequisite(follower->call, path);
    struct sighting sighting = {0};
    snprintf(sighting.path, sizeof sighting.path, "%s", path);
    sighting.stamp = stamp_of(sighting.path);
    if (write(follower->log, &sighting, sizeof sighting) != sizeof sighting)
        fprintf(stderr, "rube: warning: cannot follow '%s': %s\n", path, strerror(errno));
}

/* Sums up how the files differ from what the run saw: 0 if they do not. */
static uint64_t changes(const struct follower *follower)
{
    struct sighting seen;
    uint64_t sum = 0;
    for (off_t at = 0; pread(follower->log, &seen, sizeof seen, at) == sizeof seen;
         at += (off_t)sizeof seen)
        sum += stamp_of(seen.path) - seen.stamp;
    return sum;
}

/* ---- The child ------------------------------------------------------------------------------ */

static void log_option(struct follower *follower, enum option_id option)
{
    const struct words *paths = &follower->call->given[option];
    for (size_t i = 0; i < paths->count; i++)
        log_file(follower, paths->items[i]);
}

/* Files that are named are followed even if this run does not come to read them. */
static bool perform_and_log(struct follower *follower)
{
    struct call *call = follower->call;
    sigprocmask(SIG_SETMASK, &follower->usual_mask, NULL);
    log_option(follower, OPTION_INPUT);
    log_option(follower, OPTION_SCENE);
    rube_diagnostics_on_read(call->diagnostics, log_file, follower);
    bool done = perform_within_limits(call);
    rube_diagnostics_on_read(call->diagnostics, NULL, NULL);
    for (size_t i = 0; call->model && rube_model_file(call->model, i); i++)
        log_file(follower, rube_model_file(call->model, i));
    return done;
}

/* ---- The parent ----------------------------------------------------------------------------- */

/* Holds back the signals that end the command, to take them between looks. */
static void defer_endings(struct follower *follower)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before;
    sigemptyset(&follower->endings);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaddset(&follower->endings, endings[i]);
    sigprocmask(SIG_BLOCK, &follower->endings, &follower->usual_mask);
}

/* Says so if the run has ended. False if nobody reads its results any more. */
static bool attend_to_child(struct follower *follower)
{
    int status;
    if (!follower->child || waitpid(follower->child, &status, WNOHANG) != follower->child)
        return true;
    follower->child = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE)
        return false;
    if (WIFSIGNALED(status))
        fprintf(stderr, "rube: error: the run was ended: %s\n", strsignal(WTERMSIG(status)));
    fputs("rube: waiting for a save; Ctrl-C ends\n", stderr);
    return true;
}

/* A save is over when two looks agree. False if the command is to end instead. */
static bool await_save(struct follower *follower)
{
    for (uint64_t before = 0, now;; before = now) {
        if (sigtimedwait(&follower->endings, NULL, &between_looks) > 0 ||
            !attend_to_child(follower))
            return false;
        now = changes(follower);
        if (now && now == before)
            return true;
    }
}

/* The child removes its drafts as it goes, so older outputs stay. */
static void stop_child(struct follower *follower)
{
    if (follower->child && kill(follower->child, SIGTERM) == 0)
        waitpid(follower->child, NULL, 0);
    follower->child = 0;
}

/* Returns in each child too, once that has done its run. */
static bool run_at_each_save(struct follower *follower)
{
    defer_endings(follower);
    for (;;) {
        if (ftruncate(follower->log, 0) != 0 || lseek(follower->log, 0, SEEK_SET) != 0 ||
            (follower->child = fork()) < 0)
            return refuse(follower->call, "cannot start a run: %s", strerror(errno));
        if (!follower->child)
            return perform_and_log(follower);
        bool is_saved = await_save(follower);
        stop_child(follower);
        if (!is_saved)
            return true;
        fputs("\nrube: running again\n", stderr);
    }
}

bool reads_standard_input(const struct call *call)
{
    const struct words *inputs = &call->given[OPTION_INPUT];
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i], "-") == 0)
            return true;
    return strcmp(call->operands[0], "-") == 0;
}

bool follow(struct call *call)
{
    if (call->transport.ranks)
        return refuse(call, "--follow does not work on several ranks; leave out mpirun");
    if (reads_standard_input(call))
        return refuse(call, "--follow cannot read standard input again; name a file instead of -");
    FILE *log = tmpfile();
    if (!log)
        return refuse(call, "cannot make a temporary file: %s", strerror(errno));
    bool done = run_at_each_save(&(struct follower){.call = call, .log = fileno(log)});
    fclose(log);
    return done;
}

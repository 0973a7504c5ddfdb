#define _GNU_SOURCE /* NOLINT: for pipe2, mkdtemp and nftw */
#include "ext/fmu/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16 };

struct folder {
    char path[PATH_MAX];
    pid_t janitor; /* or 0 */
    int lifeline;  /* the end of a pipe, whose closing the janitor waits for */
};

static bool spawn_janitor(struct folder *folder, int input)
{
    char *const words[] = {"sh", "-c", "read -r _; [ ! -d \"$0\" ] || rm -rf \"$0\"", folder->path,
                           NULL};
    char *const environment[] = {"PATH=/usr/bin:/bin", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP); /* out of the way of Ctrl-C */
    int error = posix_spawn(&folder->janitor, "/bin/sh", &actions, &attributes, words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !error;
}

/* Foreign code may crash or exit, and a library cannot catch signals. So another process waits to
 * clear up after this one. Without it only those cases leave the folder behind. */
static void hire_janitor(struct folder *folder)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    folder->lifeline = ends[1];
    if (!spawn_janitor(folder, ends[0])) {
        folder->janitor = 0;
        close(ends[1]);
    }
    close(ends[0]);
}

static int remove_entry(const char *path, const struct stat *status, int sort, struct FTW *place)
{
    (void)status, (void)sort, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void release(void *object)
{
    const struct folder *folder = object;
    folder_remove(folder->path);
    if (!folder->janitor)
        return;
    kill(folder->janitor, SIGKILL); /* a forked process may still hold the lifeline */
    while (waitpid(folder->janitor, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(folder->lifeline);
}

const char *folder_make(struct arena *arena, const char **path)
{
    static const char pattern[] = "/rube-fmu-XXXXXX";
    const char *wish = getenv("TMPDIR"), *parent = wish && *wish ? wish : "/tmp";
    struct folder *folder = arena_make(arena, struct folder);
    size_t length = realpath(parent, folder->path) ? strlen(folder->path) : 0;
    if (length && length + sizeof pattern <= sizeof folder->path) {
        memcpy(folder->path + length, pattern, sizeof pattern);
        if ((*path = mkdtemp(folder->path))) {
            hire_janitor(arena_defer(arena, release, folder));
            return NULL;
        }
    }
    return arena_format(arena, "no folder can be made in '%s' (%s); set TMPDIR to another place",
                        parent, strerror(errno));
}

#define _XOPEN_SOURCE 700 /* NOLINT: for mkdtemp and nftw */
#include "native/folder.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <limits.h>
#include <signal.h>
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

static void avoid_ctrl_c(void *unused)
{
    (void)unused;
    setpgid(0, 0);
}

/* Foreign code may crash or exit, and a library cannot catch signals. So another process waits to
 * clear up after this one. Without it only those cases leave the folder behind. */
static void hire_janitor(struct folder *folder)
{
    char *words[] = {"/bin/sh", "-c", "read -r _; rm -rf \"$0\"", folder->path, NULL};
    char *environment[] = {"PATH=/usr/bin:/bin", NULL};
    if (!g_spawn_async_with_pipes("/", words, environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, avoid_ctrl_c,
                                  NULL, &folder->janitor, &folder->lifeline, NULL, NULL, NULL))
        folder->janitor = 0;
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

const char *folder_make(struct arena *arena, const char *parent, const char **path)
{
    static const char pattern[] = "/rube-XXXXXX";
    const char *wish = parent ? parent : getenv("TMPDIR"), *place = wish && *wish ? wish : "/tmp";
    struct folder *folder = arena_make(arena, struct folder);
    size_t length = realpath(place, folder->path) ? strlen(folder->path) : 0;
    if (length && length + sizeof pattern <= sizeof folder->path) {
        memcpy(folder->path + length, pattern, sizeof pattern);
        if ((*path = mkdtemp(folder->path))) {
            hire_janitor(arena_defer(arena, release, folder));
            return NULL;
        }
    }
    return arena_format(arena, "no folder can be made in '%s' (%s)%s", place, strerror(errno),
                        parent ? "" : "; set TMPDIR to another place");
}

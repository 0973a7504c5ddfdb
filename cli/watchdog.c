/* --timeout and --max-memory. A thread looks at the clock and at the memory in use, so it stops
 * other people's code as well as ours. A limit on address space would instead make allocations
 * fail, which some libraries answer by aborting, and which sanitizers cannot live with. */
#define _XOPEN_SOURCE 700 /* NOLINT: for sigaction, pread and their kin */

#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MILLISECONDS_BETWEEN_LOOKS = 5, MILLISECONDS_OF_GRACE = 2000, MILLISECONDS_TO_SPEAK = 200 };

/* The thread that performs the command ends it, so never while that holds signals back. */
#define SIGNAL_WIND_UP SIGRTMIN
#define SIGNAL_END (SIGRTMIN + 1)

struct watchdog {
    const struct call *call;
    pthread_t thread, performer;
    int dismissal[2]; /* a pipe that is closed once the command is done */
    int statm;        /* the system's account of our memory, or -1 */
    bool has_barked;
};

static void end_now(int number)
{
    if (number == SIGNAL_WIND_UP && interrupt_study())
        return;
    remove_drafts();
    _exit(STATUS_MODEL_FAULT);
}

static double resident_bytes(int statm)
{
    char pages[128] = "";
    const char *resident = pread(statm, pages, sizeof pages - 1, 0) > 0 ? strchr(pages, ' ') : NULL;
    return resident ? (double)strtoull(resident, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static bool becomes_ready(int descriptor, short events, int milliseconds)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, milliseconds) > 0;
}

/* It shuns stdio, whose lock the performer may hold, and a pipe that nobody empties. */
static void bark(struct watchdog *dog, enum option_id option, const char *complaint, int signal)
{
    char line[256];
    snprintf(line, sizeof line, "%srube: error: %s than %s %.40s allows\n",
             isatty(STDERR_FILENO) ? "\n" : "", complaint, option_name(option),
             dog->call->given[option].items[0]);
    if (becomes_ready(STDERR_FILENO, POLLOUT, MILLISECONDS_TO_SPEAK))
        (void)!write(STDERR_FILENO, line, strlen(line));
    dog->has_barked = true;
    pthread_kill(dog->performer, signal);
    if (!becomes_ready(dog->dismissal[0], POLLIN, MILLISECONDS_OF_GRACE))
        pthread_kill(dog->performer, SIGNAL_END);
}

static void *keep_watch(void *context)
{
    struct watchdog *dog = context;
    const struct call *call = dog->call;
    double began = seconds_now();
    while (!dog->has_barked &&
           !becomes_ready(dog->dismissal[0], POLLIN, MILLISECONDS_BETWEEN_LOOKS)) {
        if (call->most_bytes && resident_bytes(dog->statm) > call->most_bytes)
            bark(dog, OPTION_MOST_MEMORY, "this needs more memory", SIGNAL_END);
        else if (call->most_seconds && seconds_now() - began > call->most_seconds)
            bark(dog, OPTION_TIMEOUT, "this takes longer", SIGNAL_WIND_UP);
    }
    return NULL;
}

/* The new thread takes no signals. Leaves the reason for a failure in errno. */
static bool start_thread(struct watchdog *dog)
{
    struct sigaction action = {.sa_handler = end_now, .sa_flags = SA_RESTART};
    sigset_t all, usual;
    sigaction(SIGNAL_WIND_UP, &action, NULL);
    sigaction(SIGNAL_END, &action, NULL);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    errno = pthread_create(&dog->thread, NULL, keep_watch, dog);
    sigdelset(&usual, SIGNAL_WIND_UP);
    sigdelset(&usual, SIGNAL_END);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return errno == 0;
}

static bool perform_watched(struct call *call, struct watchdog *dog)
{
    if (pipe(dog->dismissal) != 0)
        return refuse(call, "cannot keep to the limits: %s", strerror(errno));
    fcntl(dog->dismissal[0], F_SETFD, FD_CLOEXEC);
    fcntl(dog->dismissal[1], F_SETFD, FD_CLOEXEC);
    bool is_watched =
        start_thread(dog) || refuse(call, "cannot keep to the limits: %s", strerror(errno));
    bool done = is_watched && call->command->perform(call);
    close(dog->dismissal[1]);
    if (is_watched)
        pthread_join(dog->thread, NULL);
    close(dog->dismissal[0]);
    if (dog->has_barked)
        call->status = STATUS_MODEL_FAULT;
    return done && !dog->has_barked;
}

bool perform_within_limits(struct call *call)
{
    if (!call->most_seconds && !call->most_bytes)
        return call->command->perform(call);
    struct watchdog dog = {call, .performer = pthread_self(), .statm = -1};
    if (call->most_bytes && (dog.statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC)) < 0)
        return refuse(call, "--max-memory needs /proc: %s", strerror(errno));
    bool done = perform_watched(call, &dog);
    if (dog.statm >= 0)
        close(dog.statm);
    return done;
}

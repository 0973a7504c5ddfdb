/* What the commands that question a run share. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: for sigaction */

#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 20 };

bool open_session(struct call *call)
{
    call->session = rube_session_new(call->model, call->options,
                                     call->given[OPTION_SEED].count ? &call->seed : NULL,
                                     call->replication, call->diagnostics);
    for (size_t i = 0; call->session && i < call->given[OPTION_INPUT].count; i++) {
        const char *path = call->given[OPTION_INPUT].items[i];
        FILE *stream;
        if (!piped_input(call, &path, &stream) ||
            !rube_session_feed(call->session, path, stream, call->diagnostics))
            return false;
    }
    show_diagnostics(call);
    return call->session;
}

/* A signal handler can be passed nothing. */
static rube_session *volatile busy_session;

static void interrupt(int number)
{
    (void)number;
    rube_session_interrupt(busy_session);
}

/* On a terminal, Ctrl-C ends only the reply. */
static bool reply_to(struct call *call, session_reply *reply, const char *line, bool is_typed)
{
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART}, usual;
    rube_diagnostics *diagnostics = call->diagnostics;
    size_t shown = call->diagnostics_shown;
    if (!(call->diagnostics = rube_diagnostics_new())) {
        call->diagnostics = diagnostics;
        return refuse(call, "out of memory");
    }
    busy_session = call->session;
    if (is_typed)
        sigaction(SIGINT, &action, &usual);
    bool done = reply(call->session, line, call->style, stdout, call->diagnostics);
    if (is_typed)
        sigaction(SIGINT, &usual, NULL);
    fflush(stdout); /* whoever sends the next line may be waiting for this reply */
    call->diagnostics_shown = 0;
    show_diagnostics(call);
    rube_diagnostics_free(call->diagnostics);
    call->diagnostics = diagnostics;
    call->diagnostics_shown = shown;
    return done;
}

static bool is_farewell(const char *line)
{
    return strcmp(line, "quit") == 0 || strcmp(line, "exit") == 0 || strcmp(line, "q") == 0;
}

bool begins_with_any(const char *line, const char *ends, const char *const *words)
{
    size_t length = strcspn(line, ends);
    for (; *words; words++)
        if (strlen(*words) == length && strncmp(line, *words, length) == 0)
            return true;
    return false;
}

static char *trimmed(char *line)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    line += strspn(line, " \t");
    for (size_t end = strlen(line); end && strchr(" \t\r\n", line[end - 1]);)
        line[--end] = '\0';
    return line;
}

static void do_nothing(int number)
{
    (void)number;
}

/* At the prompt, Ctrl-C drops only what has been typed. */
static bool read_typed(char *buffer, const char *prompt)
{
    struct sigaction action = {.sa_handler = do_nothing}, usual;
    bool is_read;
    sigaction(SIGINT, &action, &usual);
    do {
        clearerr(stdin);
        fputs(prompt, stderr);
        is_read = fgets(buffer, LONGEST_LINE, stdin);
        fputs(is_read ? "" : "\n", stderr);
    } while (!is_read && !feof(stdin) && errno == EINTR);
    sigaction(SIGINT, &usual, NULL);
    return is_read;
}

bool converse(struct call *call, session_reply *reply, const char *prompt)
{
    bool is_typed = isatty(STDIN_FILENO), goes_on = true;
    char *buffer = malloc(LONGEST_LINE);
    if (!buffer)
        return refuse(call, "out of memory");
    while (goes_on) {
        buffer[LONGEST_LINE - 1] = '\n'; /* it stays unless a line fills the buffer */
        if (!(is_typed ? read_typed(buffer, prompt) : fgets(buffer, LONGEST_LINE, stdin) != NULL))
            break;
        if (!buffer[LONGEST_LINE - 1]) {
            goes_on = refuse(call, "a line of standard input is longer than 1 MiB");
            break;
        }
        const char *line = trimmed(buffer);
        if (is_farewell(line))
            break;
        if (*line && *line != '#')
            goes_on = reply_to(call, reply, line, is_typed) || is_typed;
    }
    free(buffer);
    if (is_typed)
        call->status = STATUS_DONE;
    return goes_on;
}

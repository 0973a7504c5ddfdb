/* What the commands that make many runs share: their options, Ctrl-C, and failures. */
#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */

#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

/* A signal handler has no other way to find the study. */
static rube_study *volatile conducted;
static volatile sig_atomic_t caught;

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
enum { INTERRUPTIONS = sizeof interruptions / sizeof *interruptions };

void print_line(void *call, double time, const char *line)
{
    hide_progress(&((struct call *)call)->progress);
    fprintf(stderr, "[%.15g] %s\n", time, line);
}

/* A warning is of more use before a long study than after it. Whatever else is written shows those
 * that have come first, so the order does not depend on timing. */
static void show_news(struct call *call)
{
    if (rube_diagnostics_count(call->diagnostics) > call->diagnostics_shown)
        show_diagnostics(call);
}

static void print_in_turn(void *call, double time, const char *line)
{
    show_news(call);
    print_line(call, time, line);
}

static bool report_progress(void *context, const char *task, size_t done, size_t total)
{
    struct call *call = context;
    show_news(call);
    return show_progress(&call->progress, task, done, total);
}

/* ---- Failures ------------------------------------------------------------------------------- */

static void put_word(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:%@";
    bool needs_quotes = !*word || word[strspn(word, plain)];
    fputs(needs_quotes ? " '" : " ", stderr);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", stderr)
                      : fputc((unsigned char)*word < ' ' ? ' ' : *word, stderr);
    fputs(needs_quotes ? "'" : "", stderr);
}

/* Whether a --set is a list, of which the scenario has one value. */
static bool is_varied(const char *word, const rube_failure *failure)
{
    for (const char *const *setting = failure->settings; *setting; setting++)
        if (strncmp(word, *setting, strcspn(word, "=") + 1) == 0)
            return true;
    return false;
}

/* A time that no option gives is from an <experiment>. */
static void put_time(const struct call *call, enum option_id option, double time)
{
    if (!isnan(time) && !call->given[option].count)
        fprintf(stderr, " %s %.15g", option_name(option), time);
}

static void show_replay(void *context, const rube_failure *failure)
{
    struct call *call = context;
    show_diagnostics(call);
    fprintf(stderr, "rube: note: replication %" PRIu64 " has failed; to replay it: rube run",
            failure->replication + 1);
    put_word(call->operands[0]);
    for (int id = 0; id < OPTION_COUNT; id++) {
        for (size_t i = 0; (SHAPES_A_RUN & TAKES(id)) && i < call->given[id].count; i++) {
            if (id == OPTION_SET && is_varied(call->given[id].items[i], failure))
                continue;
            put_word(option_name((size_t)id));
            if (option_has_value(id))
                put_word(call->given[id].items[i]);
        }
    }
    put_time(call, OPTION_UNTIL, failure->until);
    put_time(call, OPTION_WARMUP, failure->warmup);
    for (const char *const *setting = failure->settings; *setting; setting++) {
        put_word("--set");
        put_word(*setting);
    }
    fprintf(stderr, " --seed %" PRIu64 " --replication %" PRIu64 "\n", failure->seed,
            failure->replication + 1);
}

/* ---- The study ------------------------------------------------------------------------------ */

/* Ranks keep to one each, since a launcher starts one for each core. */
static bool set_jobs(struct call *call)
{
    if (call->transport.ranks)
        return true;
    cpu_set_t allowed;
    char count[16];
    snprintf(count, sizeof count, "%d",
             sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1);
    return rube_study_set(call->study, "jobs", count, call->diagnostics);
}

bool open_study(struct call *call)
{
    rube_options_progress(call->options, report_progress, call);
    call->study = rube_study_new(call->model, call->options, call->diagnostics);
    if (!call->study || !set_jobs(call))
        return false;
    rube_study_spread(call->study, &call->transport);
    rube_study_set_printer(call->study, print_in_turn, call);
    rube_study_on_failure(call->study, show_replay, call);
    for (int id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; (SHAPES_A_STUDY & TAKES(id)) && i < call->given[id].count; i++)
            if (!rube_study_set(call->study, option_name((size_t)id) + strlen("--"),
                                option_has_value(id) ? call->given[id].items[i] : NULL,
                                call->diagnostics))
                return false;
    for (size_t i = 0; i < call->given[OPTION_INPUT].count; i++) {
        const char *path = call->given[OPTION_INPUT].items[i];
        FILE *stream;
        if (!piped_input(call, &path, &stream) ||
            !rube_study_feed(call->study, path, stream, call->diagnostics))
            return false;
    }
    return true;
}

bool interrupt_study(void)
{
    rube_study *study = conducted;
    if (study)
        rube_study_interrupt(study);
    return study;
}

static void interrupt(int number)
{
    caught = number;
    interrupt_study();
}

static void tell_outcome(struct call *call)
{
    const rube_study_summary *summary = rube_study_get(call->study);
    show_diagnostics(call);
    if (summary->failures) {
        fprintf(stderr,
                "rube: error: %" PRIu64 " of %" PRIu64 " runs have failed, and are left out\n",
                summary->failures, summary->runs + summary->failures);
        call->status = call->status == STATUS_DONE ? STATUS_MODEL_FAULT : call->status;
    }
    if (summary->complete)
        return;
    call->signal = caught;
    if (summary->ahead)
        fprintf(stderr,
                "rube: note: %" PRIu64 " later runs are finished, but count only once all before "
                "them are\n",
                summary->ahead);
    fprintf(stderr, "rube: interrupted after %" PRIu64 " runs%s\n",
            summary->runs + summary->failures,
            summary->journal ? "; to go on, give the same command with --resume" : "");
}

bool conduct_study(struct call *call)
{
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART},
                     usual[INTERRUPTIONS];
    conducted = call->study;
    for (size_t i = 0; i < INTERRUPTIONS; i++)
        if (sigaction(interruptions[i], NULL, &usual[i]) == 0 && usual[i].sa_handler != SIG_IGN)
            sigaction(interruptions[i], &action, NULL);
    bool has_results = rube_study_conduct(call->study, call->diagnostics);
    for (size_t i = 0; i < INTERRUPTIONS; i++)
        sigaction(interruptions[i], &usual[i], NULL);
    conducted = NULL;
    if (has_results)
        tell_outcome(call);
    return has_results;
}

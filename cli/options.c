/* Each option: its help, and what its value does. The command never sets a locale, so numbers are
 * read with a decimal point. */
#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool read_number(struct call *call, const struct option *option, const char *text,
                        double *number)
{
    char *end;
    *number = strtod(text, &end);
    return (end != text && !*end && isfinite(*number)) ||
           refuse(call, "%s takes a number, not '%s'", option->name, text);
}

static bool read_whole(struct call *call, const struct option *option, const char *text,
                       uint64_t *number)
{
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return (*text && !text[strspn(text, "0123456789")] && errno == 0) ||
           refuse(call, "%s takes a whole number, not '%s'", option->name, text);
}

static bool have_memory(struct call *call, bool done)
{
    return done || refuse(call, "out of memory");
}

static bool apply_scene(struct call *call, const struct option *option, const char *path)
{
    (void)option;
    return have_memory(call, rube_options_scene(call->options, path));
}

static bool apply_watch(struct call *call, const struct option *option, const char *name)
{
    (void)option;
    return have_memory(call, rube_options_watch(call->options, name));
}

static bool apply_set(struct call *call, const struct option *option, const char *setting)
{
    size_t length = strcspn(setting, "=");
    if (!length || !setting[length])
        return refuse(call, "%s takes %s, not '%s'", option->name, option->value, setting);
    char *name = calloc(length + 1, 1);
    bool done = name && rube_options_set(call->options, memcpy(name, setting, length),
                                         setting + length + 1);
    free(name);
    return have_memory(call, done);
}

static bool apply_seed(struct call *call, const struct option *option, const char *text)
{
    return read_whole(call, option, text, &call->seed);
}

static bool apply_replications(struct call *call, const struct option *option, const char *text)
{
    return read_whole(call, option, text, &call->replications) &&
           (call->replications > 0 || refuse(call, "%s must be at least 1", option->name));
}

static bool apply_replication(struct call *call, const struct option *option, const char *text)
{
    return read_whole(call, option, text, &call->replication) &&
           (call->replication-- > 0 || refuse(call, "%s counts from 1", option->name));
}

static bool apply_warmup(struct call *call, const struct option *option, const char *text)
{
    double time;
    if (read_number(call, option, text, &time))
        rube_options_warmup(call->options, time);
    return call->status == STATUS_DONE;
}

static bool apply_until(struct call *call, const struct option *option, const char *text)
{
    double time;
    if (read_number(call, option, text, &time))
        rube_options_until(call->options, time);
    return call->status == STATUS_DONE;
}

static bool apply_at(struct call *call, const struct option *option, const char *text)
{
    double time;
    if (read_number(call, option, text, &time))
        rube_options_still_at(call->options, time);
    return call->status == STATUS_DONE;
}

static bool read_positive(struct call *call, const struct option *option, const char *text,
                          void (*set)(rube_options *options, double number))
{
    double number;
    if (!read_number(call, option, text, &number))
        return false;
    set(call->options, number);
    return number > 0 || refuse(call, "%s must be more than 0", option->name);
}

static bool read_count(struct call *call, const struct option *option, const char *text,
                       void (*set)(rube_options *options, uint64_t count))
{
    uint64_t count;
    if (!read_whole(call, option, text, &count))
        return false;
    set(call->options, count);
    return count > 0 || refuse(call, "%s must be at least 1", option->name);
}

static bool apply_sample(struct call *call, const struct option *option, const char *text)
{
    return read_positive(call, option, text, rube_options_sample);
}

static bool apply_window(struct call *call, const struct option *option, const char *text)
{
    double time;
    bool is_start = strcmp(option->name, "--from") == 0;
    if (read_number(call, option, text, &time))
        rube_options_window(call->options, is_start ? time : NAN, is_start ? NAN : time);
    return call->status == STATUS_DONE;
}

static bool apply_duration(struct call *call, const struct option *option, const char *text)
{
    return read_positive(call, option, text, rube_options_duration);
}

static bool apply_native(struct call *call, const struct option *option, const char *text)
{
    (void)option, (void)text;
    rube_options_native(call->options, true);
    return true;
}

static bool apply_loop(struct call *call, const struct option *option, const char *text)
{
    bool loop = strcmp(text, "true") == 0 || strcmp(text, "yes") == 0;
    rube_options_loop(call->options, loop);
    return loop || strcmp(text, "false") == 0 || strcmp(text, "no") == 0 ||
           refuse(call, "%s takes 'yes' or 'no', not '%s'", option->name, text);
}

static bool apply_budget(struct call *call, const struct option *option, const char *text)
{
    return read_count(call, option, text, rube_options_budget);
}

static bool apply_fps(struct call *call, const struct option *option, const char *text)
{
    return read_positive(call, option, text, rube_options_frame_rate);
}

static bool apply_width(struct call *call, const struct option *option, const char *text)
{
    return read_count(call, option, text, rube_options_width);
}

static bool apply_theme(struct call *call, const struct option *option, const char *theme)
{
    (void)option;
    return have_memory(call, rube_options_theme(call->options, theme));
}

static bool apply_formalism(struct call *call, const struct option *option, const char *name)
{
    (void)option;
    return have_memory(call, rube_options_formalism(call->options, name));
}

static bool apply_solver(struct call *call, const struct option *option, const char *name)
{
    (void)option;
    return have_memory(call, rube_options_solver(call->options, name));
}

static bool apply_tolerance(struct call *call, const struct option *option, const char *text)
{
    double tolerance;
    bool is_relative = strcmp(option->name, "--rtol") == 0;
    if (!read_number(call, option, text, &tolerance))
        return false;
    rube_options_tolerances(call->options, is_relative ? tolerance : NAN,
                            is_relative ? NAN : tolerance);
    return tolerance >= 0 || refuse(call, "%s must be 0 or more", option->name);
}

static bool apply_format(struct call *call, const struct option *option, const char *text)
{
    call->style = strcmp(text, "json") == 0 ? RUBE_STYLE_JSON : RUBE_STYLE_TEXT;
    return call->style == RUBE_STYLE_JSON || strcmp(text, "text") == 0 ||
           refuse(call, "%s takes 'text' or 'json', not '%s'", option->name, text);
}

static bool apply_reach_limit(struct call *call, const struct option *option, const char *text)
{
    return read_whole(call, option, text, &call->reach_limit) &&
           (call->reach_limit > 0 || refuse(call, "%s must be at least 1", option->name));
}

static bool apply_port(struct call *call, const struct option *option, const char *text)
{
    return read_whole(call, option, text, &call->port) &&
           (call->port <= UINT16_MAX || refuse(call, "%s can be at most 65535", option->name));
}

static bool apply_start(struct call *call, const struct option *option, const char *text)
{
    uint64_t count;
    return read_whole(call, option, text, &count) &&
           (count > 0 || refuse(call, "%s must be at least 1", option->name)) &&
           have_memory(call, rube_options_set(call->options, "gpss:start", text));
}

static bool apply_integer_clock(struct call *call, const struct option *option, const char *none)
{
    (void)option, (void)none;
    return have_memory(call, rube_options_set(call->options, "gpss:clock", "integer"));
}

static bool apply_allow_files(struct call *call, const struct option *option, const char *folder)
{
    struct stat status;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return refuse(call, "%s takes a folder, and '%s' is none", option->name, folder);
    return have_memory(call, rube_options_set(call->options, "gpss:files", folder));
}

static bool apply_allow_native(struct call *call, const struct option *option, const char *none)
{
    (void)option, (void)none;
    rube_options_allow_native(call->options, true);
    return true;
}

static bool apply_timeout(struct call *call, const struct option *option, const char *text)
{
    return read_number(call, option, text, &call->most_seconds) &&
           (call->most_seconds > 0 || refuse(call, "%s must be more than 0", option->name));
}

/* As in coreutils: M and MiB count in 1024s, and MB in 1000s. 0 for any other word. */
static double bytes_in(const char *unit)
{
    static const char prefixes[] = "KMGT";
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (!prefix)
        return *unit ? 0 : 1;
    bool is_binary = !unit[1] || strcasecmp(unit + 1, "iB") == 0;
    double base = is_binary ? 1024 : strcasecmp(unit + 1, "B") == 0 ? 1000 : 0;
    return pow(base, (double)(prefix - prefixes + 1));
}

static bool apply_most_memory(struct call *call, const struct option *option, const char *text)
{
    char *unit;
    double count = strtod(text, &unit);
    call->most_bytes = count * bytes_in(unit + strspn(unit, " "));
    return (isfinite(call->most_bytes) && call->most_bytes >= 1e6) ||
           refuse(call, "%s takes a size such as 500M or 2G, not '%s'", option->name, text);
}

const struct option options[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"--output", "FILE", "write FILE; FORMAT:- is standard output", true, NULL},
    [OPTION_DEPFILE] = {"--depfile", "FILE", "list the files that were read, for Make or Ninja",
                        false, NULL},
    [OPTION_XSLT] = {"--xslt", "FILE.xsl", "first pass the model's MXL through this stylesheet",
                     true, NULL},
    [OPTION_FMI] = {"--fmi", "VERSION", "the version of FMI for an .fmu: 3 (default) or 2", false,
                    NULL},
    [OPTION_AS] = {"--as", "KIND", "read a drawing as fsm, fbm, eventgraph, petri, gpss or layout",
                   false, apply_formalism},
    [OPTION_SCENE] = {"--scene", "FILE", "animate this drawing instead of the model's", true,
                      apply_scene},
    [OPTION_THEME] = {"--theme", "NAME", "the look of an automatic diagram: plain, city or a file",
                      false, apply_theme},
    [OPTION_SET] = {"--set", "NAME=VALUE", "give a parameter a value", true, apply_set},
    [OPTION_VARY] = {"--vary", "NAME=VALUES", "give a parameter each of these values", true, NULL},
    [OPTION_DESIGN] = {"--design", "KIND", "how to combine them: full (default), fractional or lhs",
                       false, NULL},
    [OPTION_SAMPLES] = {"--samples", "N", "the number of scenarios of the last two", false, NULL},
    [OPTION_SCENARIOS] = {"--scenarios", "FILE.csv", "or take a scenario from each row of a table",
                          false, NULL},
    [OPTION_EXPERIMENT] = {"--experiment", "ID", "take this <experiment> of the model, or none",
                           false, NULL},
    [OPTION_BASELINE] = {"--baseline", "SCENARIO", "compare with this number or name (default: 1)",
                         false, NULL},
    [OPTION_SHOW] = {"--show", "NAME", "look at this statistic", true, NULL},
    [OPTION_MINIMIZE] = {"--minimize", "MEASURE", "find the scenario where this is least", false,
                         NULL},
    [OPTION_MAXIMIZE] = {"--maximize", "MEASURE", "or greatest", false, NULL},
    [OPTION_SUBJECT_TO] = {"--subject-to", "'A <= B'", "of those that meet this constraint", true,
                           NULL},
    [OPTION_SEED] = {"--seed", "N", "seed the random streams (default: the model's, or 1)", false,
                     apply_seed},
    [OPTION_UNTIL] = {"--until", "T", "end at this time instead of the model's end", false,
                      apply_until},
    [OPTION_SOLVER] = {"--solver", "NAME",
                       "auto, euler, rk4, dopri5, dop853, rosenbrock, bdf or adams", false,
                       apply_solver},
    [OPTION_RTOL] = {"--rtol", "X",
                     "the solver's relative tolerance (default: the model's, or 1e-8)", false,
                     apply_tolerance},
    [OPTION_ATOL] = {"--atol", "X", "its absolute tolerance (default: the model's, or 1e-10)",
                     false, apply_tolerance},
    [OPTION_INPUT] = {"--input", "EVENTS.csv",
                      "feed inputs and set values, by time,port,value rows", true, NULL},
    [OPTION_WATCH] = {"--watch", "NAME", "give a port or variable statistics and a CSV column",
                      true, apply_watch},
    [OPTION_SAMPLE] = {"--sample", "T", "write a CSV row every T, instead of at each change", false,
                       apply_sample},
    [OPTION_AT] = {"--at", "T", "the time that a PNG shows (default: the end)", false, apply_at},
    [OPTION_FROM] = {"--from", "T", "begin animations and CSV at this time of the run", false,
                     apply_window},
    [OPTION_TO] = {"--to", "T", "end them at this time", false, apply_window},
    [OPTION_DURATION] = {"--duration", "SECONDS", "how long an animation plays", false,
                         apply_duration},
    [OPTION_LOOP] = {"--loop", "yes|no", "whether it repeats (default: the scene's, or yes)", false,
                     apply_loop},
    [OPTION_BUDGET] = {"--budget", "N", "cut an animation after N changes (default: 1000000)",
                       false, apply_budget},
    [OPTION_FPS] = {"--fps", "N", "frames in a second of video (default: 25)", false, apply_fps},
    [OPTION_WIDTH] = {"--width", "PIXELS", "of pictures and video (default: the drawing's)", false,
                      apply_width},
    [OPTION_REPLICATIONS] = {"--replications", "N", "run N times, and report the means", false,
                             apply_replications},
    [OPTION_WARMUP] = {"--warmup", "T", "begin the statistics at this time", false, apply_warmup},
    [OPTION_REPLICATION] = {"--replication", "K", "run the K-th replication, or begin with it",
                            false, apply_replication},
    [OPTION_PRECISION] = {"--precision", "NAME=5%",
                          "replicate until that statistic's interval is so tight", true, NULL},
    [OPTION_MOST_REPLICATIONS] = {"--max-replications", "N",
                                  "but at most N times (default: 100000)", false, NULL},
    [OPTION_BATCHES] = {"--batches", "N", "take the intervals from N parts of one long run", false,
                        NULL},
    [OPTION_JOBS] = {"--jobs", "N", "make N runs at once (default: one for each core)", false,
                     NULL},
    [OPTION_JOURNAL] = {"--journal", "FILE", "keep finished runs in this file", false, NULL},
    [OPTION_RESUME] = {"--resume", NULL, "go on from the runs in the journal", false, NULL},
    [OPTION_FORMAT] = {"--format", "text|json", "how results are printed (default: text)", false,
                       apply_format},
    [OPTION_FOLLOW] = {"--follow", NULL,
                       "run again whenever the model or one of its files is saved", false, NULL},
    [OPTION_PORT] = {"--port", "N", "listen on this port (default: one that is free)", false,
                     apply_port},
    [OPTION_REACH] = {"--reach", NULL, "explore the markings of the model's Petri nets", false,
                      NULL},
    [OPTION_REACH_LIMIT] = {"--reach-limit", "N", "the same, up to N markings (default: 1000000)",
                            false, apply_reach_limit},
    [OPTION_START] = {"--start", "N", "run GPSS until its termination count has fallen by N", false,
                      apply_start},
    [OPTION_NATIVE] = {"--native", NULL, "compile the model's code with the system's C compiler",
                       false, apply_native},
    [OPTION_INTEGER_CLOCK] = {"--integer-clock", NULL, "run GPSS with the whole numbers of GPSS/PC",
                              false, apply_integer_clock},
    [OPTION_ALLOW_FILES] = {"--allow-files", "DIR",
                            "let a model use data below DIR, as well as its own folder", false,
                            apply_allow_files},
    [OPTION_ALLOW_NATIVE] = {"--allow-native", NULL,
                             "load the model's FMUs, whose code you must trust", false,
                             apply_allow_native},
    [OPTION_TIMEOUT] = {"--timeout", "SECONDS", "give up after so long", false, apply_timeout},
    [OPTION_MOST_MEMORY] = {"--max-memory", "SIZE",
                            "give up past so much memory, such as 500M or 2G", false,
                            apply_most_memory},
};

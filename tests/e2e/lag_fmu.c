/* An FMU for the tests, with the functions of both FMI 2.0 and 3.0. It solves tau x' = k u - x
 * exactly, echoes values of other types, refuses calls out of order, and misbehaves on request.
 * With -DSINGLE its code can hold only one instance. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OK, WARNING, DISCARD, ERROR, FATAL };
enum { U, X, K, TAU, MISHAP_AT, MISHAP, N, TWICE, ON, OFF, WORD, ECHO, CLOCK, NUMBERS };
enum { FAILS = 1, DIES, ENDS, DISCARDS, GIVES_NAN, WARNS, CRASHES, HANGS };
enum { ITEMS = 4, TEXT = 200, PATH = 4096 };

struct callbacks {
    void (*log)(void *, const char *, int, const char *, const char *, ...);
    void *allocate, *release, *finished, *environment;
};

struct lag {
    enum { NEW, INITIALISING, STEPPING, OVER } mode;
    double value[NUMBERS];
    float grid[ITEMS];
    char greeting[TEXT], word[TEXT], echo[2 * TEXT];
    bool logs, has_ended;
    const struct callbacks *callbacks;
    void (*log)(void *, int, const char *, const char *);
    void *environment;
};

/* Like many a real one, it cannot bear two instances at once, and does not say so. */
static int instances;

static int say(const struct lag *lag, int status, const char *text)
{
    if (lag->callbacks)
        lag->callbacks->log(lag->callbacks->environment, "lag", status, "all", "%s", text);
    else if (lag->log)
        lag->log(lag->environment, status, "all", text);
    return status;
}

static struct lag *make(struct lag lag, const char *token, const char *resources)
{
#ifdef SINGLE
    static bool is_taken;
    if (is_taken)
        return NULL;
    is_taken = true;
#endif
    char path[PATH];
    snprintf(path, sizeof path, "%sgreeting.txt", resources);
    FILE *file = strcmp(token, "{lag}") == 0 ? fopen(path, "r") : NULL;
    if (!file) {
        say(&lag, ERROR, "wrong token, or no resources");
        return NULL;
    }
    fread(lag.greeting, 1, TEXT - 1, file);
    fclose(file);
    lag.value[K] = lag.value[TAU] = 1;
    lag.value[MISHAP_AT] = INFINITY;
    instances++;
    struct lag *made = malloc(sizeof lag);
    *made = lag;
    return made;
}

static int move(struct lag *lag, unsigned from)
{
    return lag->mode++ == from ? OK : say(lag, ERROR, "out of order");
}

static int set(struct lag *lag, unsigned reference, double value)
{
    bool is_input = reference == U || reference == N || reference == ON;
    if (is_input ? lag->mode == NEW : reference != TAU && lag->mode >= STEPPING)
        return say(lag, ERROR, "cannot be set now");
    if (reference == TAU && value <= 0)
        return say(lag, ERROR, "tau must be positive");
    lag->value[reference] = value;
    return OK;
}

static double get(struct lag *lag, unsigned reference)
{
    lag->value[TWICE] = 2 * lag->value[N];
    lag->value[OFF] = lag->value[ON] == 0;
    return lag->value[reference];
}

static int misbehave(struct lag *lag)
{
    switch ((int)lag->value[MISHAP]) {
    case FAILS:
        return say(lag, ERROR, "the valve\nis 100% stuck\033");
    case DIES:
        lag->mode = OVER + 1;
        return FATAL;
    case ENDS:
        lag->has_ended = true;
        return lag->callbacks ? DISCARD : OK;
    case DISCARDS:
        return DISCARD;
    case GIVES_NAN:
        lag->value[X] = NAN;
        return OK;
    case WARNS:
        return say(lag, WARNING, "running hot");
    case HANGS:
        for (;;)
            continue;
    default:
        _Exit(CRASHES);
    }
}

static int step(struct lag *lag, double time, double size)
{
    double *value = lag->value, goal = value[K] * value[U];
    if (instances != 1)
        return say(lag, ERROR, "another instance has spoilt the global data");
    if (lag->mode != STEPPING || fabs(time - value[CLOCK]) > 1e-9 || size <= 0)
        return say(lag, ERROR, "a step out of order");
    value[X] = goal + (value[X] - goal) * exp(-size / value[TAU]);
    value[CLOCK] = time + size;
    if (lag->logs)
        say(lag, OK, "stepped");
    return value[CLOCK] >= value[MISHAP_AT] ? misbehave(lag) : OK;
}

/* ---- FMI 2.0 -------------------------------------------------------------------------------- */

void *fmi2Instantiate(const char *name, int type, const char *guid, const char *uri,
                      const struct callbacks *callbacks, int is_visible, int logs)
{
    char path[PATH] = "", *end = path;
    for (uri += strlen("file://"); *uri && *uri != ' '; uri += *uri == '%' ? 3 : 1)
        *end++ = (char)(*uri == '%' ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
    *end = '/';
    return type == 1 ? make((struct lag){.callbacks = callbacks, .logs = logs}, guid, path) : NULL;
}

int fmi2SetupExperiment(struct lag *lag, int has_tolerance, double tolerance, double start,
                        int has_stop, double stop)
{
    lag->value[CLOCK] = start;
    return OK;
}

int fmi2EnterInitializationMode(struct lag *lag)
{
    return move(lag, NEW);
}

int fmi2ExitInitializationMode(struct lag *lag)
{
    return move(lag, INITIALISING);
}

int fmi2Terminate(struct lag *lag)
{
    if (lag->logs)
        say(lag, OK, "terminated");
    return move(lag, STEPPING);
}

void fmi2FreeInstance(struct lag *lag)
{
    if (lag->mode > OVER) /* nothing may follow a fatal status */
        abort();
    instances--;
    free(lag);
}

int fmi2DoStep(struct lag *lag, double time, double size, int never_goes_back)
{
    return step(lag, time, size);
}

int fmi2GetBooleanStatus(struct lag *lag, int kind, int *value)
{
    *value = kind == 3 && lag->has_ended;
    return OK;
}

int fmi2SetString(struct lag *lag, const unsigned *at, size_t count, const char **values)
{
    snprintf(lag->word, TEXT, "%s", *values);
    return OK;
}

int fmi2GetString(struct lag *lag, const unsigned *at, size_t count, const char **values)
{
    snprintf(lag->echo, sizeof lag->echo, "%s %s", lag->greeting, lag->word);
    *values = lag->echo;
    return OK;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ACCESS(version, name, type, ...)                                           \
    int version##Set##name(struct lag *lag, const unsigned *at, size_t count,      \
                           const type *values __VA_ARGS__)                         \
    {                                                                              \
        return set(lag, *at, *values);                                             \
    }                                                                              \
    int version##Get##name(struct lag *lag, const unsigned *at, size_t count,      \
                           type *values __VA_ARGS__)                               \
    {                                                                              \
        *values = (type)get(lag, *at);                                             \
        return lag->mode == NEW ? say(lag, ERROR, "nothing can be read yet") : OK; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

ACCESS(fmi2, Real, double, )
ACCESS(fmi2, Integer, int, )
ACCESS(fmi2, Boolean, int, )

/* ---- FMI 3.0 -------------------------------------------------------------------------------- */

ACCESS(fmi3, Float64, double, , size_t items)
ACCESS(fmi3, Int32, int32_t, , size_t items)
ACCESS(fmi3, Boolean, bool, , size_t items)

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources,
                                  bool is_visible, bool logs, bool has_events, bool returns_early,
                                  const unsigned *required, size_t count, void *environment,
                                  void (*logger)(void *, int, const char *, const char *),
                                  void *update)
{
    return make((struct lag){.log = logger, .environment = environment, .logs = logs}, token,
                resources);
}

int fmi3EnterInitializationMode(struct lag *lag, bool has_tolerance, double tolerance, double start,
                                bool has_stop, double stop)
{
    lag->value[CLOCK] = start;
    return move(lag, NEW);
}

int fmi3ExitInitializationMode(struct lag *lag)
{
    return move(lag, INITIALISING);
}

int fmi3Terminate(struct lag *lag)
{
    return fmi2Terminate(lag);
}

void fmi3FreeInstance(struct lag *lag)
{
    fmi2FreeInstance(lag);
}

int fmi3DoStep(struct lag *lag, double time, double size, bool never_goes_back, bool *has_event,
               bool *ends, bool *is_early, double *reached)
{
    int status = step(lag, time, size);
    *has_event = *is_early = false;
    *ends = lag->has_ended;
    *reached = lag->value[CLOCK];
    return status;
}

int fmi3SetString(struct lag *lag, const unsigned *at, size_t count, const char **values,
                  size_t items)
{
    return fmi2SetString(lag, at, count, values);
}

int fmi3GetString(struct lag *lag, const unsigned *at, size_t count, const char **values,
                  size_t items)
{
    return fmi2GetString(lag, at, count, values);
}

int fmi3SetFloat32(struct lag *lag, const unsigned *at, size_t count, const float *values,
                   size_t items)
{
    memcpy(lag->grid, values, sizeof lag->grid);
    return items == ITEMS ? OK : ERROR;
}

int fmi3GetInt8(struct lag *lag, const unsigned *at, size_t count, int8_t *values, size_t items)
{
    for (size_t i = 0; i < ITEMS; i++)
        values[i] = (int8_t)(-2 * lag->grid[i]);
    return items == ITEMS ? OK : ERROR;
}

/* The table of all options. */
#ifndef RUBE_CLI_OPTIONS_H
#define RUBE_CLI_OPTIONS_H

#include "cli/cli.h"

struct option {
    const char *name, *value, *help; /* the value is NULL for an option that takes none */
    bool repeats;
    bool (*apply)(struct call *call, const struct option *option, const char *value);
};

extern const struct option options[OPTION_COUNT];

#endif

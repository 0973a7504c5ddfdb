/* Turning what libxslt would print about a stylesheet into diagnostics. */
#ifndef RUBE_FRONT_PASS_COMPLAINTS_H
#define RUBE_FRONT_PASS_COMPLAINTS_H

#include "base/diag.h"
#include "base/vec.h"

#include <libxslt/xsltInternals.h>

struct complaint {
    struct origin origin;
    const char *text;
};

struct complaints {
    struct arena *arena;
    rube_diagnostics *diag;
    const char *path; /* of the stylesheet */
    /* The user's name for one of the stylesheet's files, or NULL. */
    const char *(*path_of)(void *context, const char *url);
    void *context;
    const xsltTransformContext *transform; /* once it runs */

    /* These start zeroed. */
    VEC(struct complaint) faults;
    struct complaint message; /* the latest xsl:message, which may prove to be the last */
    struct origin place;      /* of the fault whose text comes next */
    const char *cause;        /* what was said without a place since the last fault */
    const char *grievance;    /* the same, in our own words */
    bool is_doomed, exhausted;
};

/* Takes one piece of libxslt's output, with the format that it was made by. It never unwinds. */
void complaints_hear(struct complaints *complaints, const char *format, const char *text);
/* Fails the stylesheet, for a reason that is better than the one that libxslt may give next. */
void complain(struct complaints *complaints, const char *text);
/* Reports the faults: as warnings if the stylesheet came to its end all the same, and not
 * at all if an error of ours explains them. */
void complaints_settle(struct complaints *complaints, bool is_done, bool is_explained);

#endif

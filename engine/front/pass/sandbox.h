/* Running a stylesheet that is not ours. It can read the files in and below its own folder, and
 * reach nothing else. */
#ifndef RUBE_FRONT_PASS_SANDBOX_H
#define RUBE_FRONT_PASS_SANDBOX_H

#include "base/vec.h"
#include "front/xml.h"

#include <libxslt/xsltInternals.h>

/* The arena owns all of it. */
struct outcome {
    xsltStylesheet *stylesheet;
    /* An element that is written out in a template has its place there in FOREIGN_STAMP. */
    xmlDoc *result;
    string_vec files; /* that were read */
};

/* Faults are reported at their lines in the stylesheet, and its messages as warnings. */
bool sandbox_run(struct arena *arena, const char *path, xmlDoc *source, struct outcome *outcome,
                 rube_diagnostics *diag);

#endif

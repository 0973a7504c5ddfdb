/* The files of a GPSS program: knowing one, getting at its text, and which others it may read. */
#ifndef RUBE_FRONT_GPSS_SOURCE_H
#define RUBE_FRONT_GPSS_SOURCE_H

#include "front/reach.h"

/* Whether a file is meant as GPSS. Its name counts only where its content leaves a doubt. */
bool gpss_recognise(const char *path, struct bytes bytes);

/* The text of a plain, RTF or native GPSS World file, as UTF-8 whose lines end in '\n'. It is also
 * handed to diag_add_source. NULL, with an error reported, if the file holds none. */
const char *gpss_decode(struct arena *arena, const char *path, struct bytes bytes,
                        rube_diagnostics *diag);

struct source_file {
    const char *path;     /* as messages show it */
    const char *identity; /* the same for all paths to one file */
    const char *text;
};

/* Reads and decodes the file that a statement names, relative to the statement's own file. */
bool gpss_read_named(struct arena *arena, struct reach reach, const char *name,
                     struct origin wanted_by, struct source_file *file, rube_diagnostics *diag);

/* The identity of the file at a path; the path itself if there is no such file. */
const char *file_identity(struct arena *arena, const char *path);

#endif

/* How cells and the user's text are written in C. */
#ifndef RUBE_NATIVE_SPELLING_H
#define RUBE_NATIVE_SPELLING_H

#include "base/text.h"
#include "kernel/build/build.h"

/* A zeroed one with its arena set writes every cell by its number. */
struct spelling {
    struct arena *arena;
    struct names identifiers;
    const char **cells, **channels; /* for each, or NULL */
};

/* Gives the cells of constants their values, and those of the model's values a name, which is
 * declared in `declarations`. */
void spelling_learn(struct spelling *spelling, struct build *build, struct text *declarations);
const char *spell_cell(const struct spelling *spelling, uint32_t cell);
const char *spell_channel(const struct spelling *spelling, uint32_t channel);
/* A new identifier: the prefix, and the ASCII letters and digits of a name. */
const char *spell_identifier(struct spelling *spelling, const char *prefix, const char *name);

const char *spell_number(struct arena *arena, double value);
/* Any text, so that it can neither end nor continue what it stands in. A comment is made one line.
 */
void spell_string(struct text *text, const char *bytes, size_t size);
void spell_comment(struct text *text, const char *remark);

#endif

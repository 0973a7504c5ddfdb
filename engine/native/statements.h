/* Instructions as statements of C, over `machine`, `cell` and `kernel`: see expr/routine.h. */
#ifndef RUBE_NATIVE_STATEMENTS_H
#define RUBE_NATIVE_STATEMENTS_H

#include "native/spelling.h"

struct scribe {
    struct text *out;
    const struct code *code;
    const struct spelling *spelling;
    const bool *has_label; /* for each instruction */
};

/* The instruction that one may lead to, other than the next; or NO_INDEX. After a yield that is the
 * next, but from outside. */
uint32_t jump_target(const struct code *code, uint32_t at);

/* Writes those from `first` up to but not including `end`. */
void write_statements(const struct scribe *scribe, uint32_t first, uint32_t end);

#endif

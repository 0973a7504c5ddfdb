/* The virtual machine that runs bytecode on a frame. */
#ifndef RUBE_EXPR_MACHINE_H
#define RUBE_EXPR_MACHINE_H

#include "base/diag.h"
#include "base/text.h"
#include "expr/arithmetic.h"
#include "expr/code.h"

#include <setjmp.h>

/* Carries out OP_ASSIGN. `site` is where to blame a value that is refused. */
typedef void assign_function(struct machine *machine, uint32_t channel, uint32_t item, double value,
                             uint32_t site);

/* A call in progress, for failures to name. */
struct call_link {
    uint32_t function;
    const struct origin *from;
    const struct call_link *outer;
};

struct machine {
    double *frame;
    const struct code *code;
    assign_function *assign;
    struct arena *arena;
    rube_diagnostics *diag;
    jmp_buf *escape;
    struct tape *tape;    /* that decisions go by, or NULL */
    bool timed;           /* failures say at what time they came */
    struct names strings; /* made while running, and numbered after those of the code */
    size_t string_bytes;  /* that those take */
    struct text scratch;
    number_vec saved;              /* the registers of functions that have been called again */
    const struct call_link *calls; /* in progress, the innermost first */
    uint32_t depth;
    uint64_t laps;
    void (*remark)(struct machine *machine, uint32_t remark, double value); /* or NULL */
    /* The code's own strings, if more code may come: new ones are then added there. Or NULL. */
    struct names *fixed_strings;
};

void machine_init(struct machine *machine, struct arena *arena, const struct code *code,
                  double *frame);

/* Calls work(context). Returns false if it ended in machine_fail or ran out of memory; either has
 * then been reported to `diag`. Running code is only allowed within such a call. */
bool machine_protect(struct machine *machine, rube_diagnostics *diag, void (*work)(void *context),
                     void *context);
/* Reports an error, and unwinds to machine_protect. The frame stays as it is. */
_Noreturn void machine_fail(struct machine *machine, struct origin origin, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The same for an error that has been reported. */
_Noreturn void machine_abandon(struct machine *machine);

/* Runs the code at `entry`, and returns its value. */
double machine_run(struct machine *machine, uint32_t entry);

/* Has machines run routines in place of the bytecode that they were made from. No code may be added
 * afterwards, and `assign` takes the place of each machine's own. */
void machine_adopt_routines(struct code *code, const struct routines *routines,
                            assign_function *assign);

/* Equal strings have equal values. */
double machine_intern(struct machine *machine, const char *text);
const char *machine_string(const struct machine *machine, double value);
/* Appends a value as `print` shows it. */
void machine_show(const struct machine *machine, struct text *text, enum type type, double value);

#endif

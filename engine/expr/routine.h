/* What bytecode that has been compiled to C shares with the machine. Each such file begins with a
 * copy of this one, so it includes nothing else of ours. */
#ifndef RUBE_EXPR_ROUTINE_H
#define RUBE_EXPR_ROUTINE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

struct machine;
struct native_call;

/* One place where code calls a kind of block, or draws. */
struct kernel_call {
    double (*function)(struct machine *machine, const double *arguments,
                       const struct native_call *call);
    const struct native_call *call;
};

/* What a routine leaves to the kernel. `at` is the instruction in question. */
struct kernel {
    const struct kernel_call *calls;
    void (*assign)(struct machine *machine, uint32_t channel, uint32_t item, double value,
                   uint32_t site);
    double (*call)(struct machine *machine, uint32_t at);
    void (*settle)(struct machine *machine, uint32_t at);
    /* While a solver holds the outcomes of comparisons, this makes the next one, and says so. */
    bool (*decide)(struct machine *machine, uint32_t at);
    void (*count_lap)(struct machine *machine, uint32_t at);
    void (*refuse_index)(struct machine *machine, uint32_t at); /* which does not return */
    double (*remainder)(double x, double y);
    double (*modulo)(double x, double y);
};

/* Does to the cells of a run what the bytecode from `entry` on would. */
typedef double routine_function(struct machine *machine, double *cell, const struct kernel *kernel,
                                uint32_t entry);

struct routine_entry {
    uint32_t entry;
    routine_function *run; /* NULL after the last */
};

struct routines {
    const char *fingerprint; /* of the bytecode; in every release this comes first */
    const struct routine_entry *entries;
};

/* These pass on a NaN, as arithmetic does, where fmin and fmax would hide it. */
static inline double lesser(double a, double b)
{
    return isnan(a) ? a : a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return isnan(a) ? a : a > b ? a : b;
}

/* A square is a product, whether or not its exponent was known when it was compiled. */
static inline double power(double base, double exponent)
{
    return exponent == 2 ? base * base : pow(base, exponent);
}

static inline double signum(double x)
{
    return isnan(x) ? x : (x > 0) - (x < 0);
}

#endif

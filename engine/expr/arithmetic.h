/* The arithmetic of the language, where it is not simply C's. */
#ifndef RUBE_EXPR_ARITHMETIC_H
#define RUBE_EXPR_ARITHMETIC_H

#include "expr/routine.h"

/* Like !=, but one NaN is as good as another. */
static inline bool differs(double a, double b)
{
    return a != b && !(isnan(a) && isnan(b));
}

/* The remainder that has the sign of y. */
double modulo(double x, double y);
/* The same as fmod. */
double remainder_of(double x, double y);

struct interval {
    double low, high;
};

/* For a function whose graph is a staircase: where it has this value. */
typedef struct interval stair_function(double value);

stair_function stair_of_floor, stair_of_trunc;

struct math_function {
    const char *name;
    double (*apply)(double x);
    stair_function *stair; /* NULL if it is smooth */
};

/* The functions of OP_MATH. The last has no name. */
extern const struct math_function math_functions[];

#endif

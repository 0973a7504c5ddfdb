#include "expr/arithmetic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Counts are the usual operands, and whole numbers divide several times faster than fmod does. */
double remainder_of(double x, double y)
{
    bool are_small = x >= 1 && x <= UINT32_MAX && y >= 1 && y <= UINT32_MAX;
    return are_small && (uint32_t)x == x && (uint32_t)y == y ? (uint32_t)x % (uint32_t)y
                                                             : fmod(x, y);
}

double modulo(double x, double y)
{
    double remainder = remainder_of(x, y);
    return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

struct interval stair_of_floor(double value)
{
    return (struct interval){value, value + 1};
}

static struct interval stair_of_ceil(double value)
{
    return (struct interval){value - 1, value};
}

static struct interval stair_of_round(double value)
{
    return (struct interval){value - 0.5, value + 0.5};
}

struct interval stair_of_trunc(double value)
{
    return (struct interval){value - (value <= 0), value + (value >= 0)};
}

static struct interval stair_of_sign(double value)
{
    return (struct interval){value < 0 ? -INFINITY : 0, value > 0 ? INFINITY : 0};
}

const struct math_function math_functions[] = {
    {"sqrt", sqrt, NULL},
    {"cbrt", cbrt, NULL},
    {"exp", exp, NULL},
    {"log", log, NULL},
    {"ln", log, NULL},
    {"log2", log2, NULL},
    {"log10", log10, NULL},
    {"sin", sin, NULL},
    {"cos", cos, NULL},
    {"tan", tan, NULL},
    {"asin", asin, NULL},
    {"acos", acos, NULL},
    {"atan", atan, NULL},
    {"sinh", sinh, NULL},
    {"cosh", cosh, NULL},
    {"tanh", tanh, NULL},
    {"floor", floor, stair_of_floor},
    {"ceil", ceil, stair_of_ceil},
    {"round", round, stair_of_round},
    {"trunc", trunc, stair_of_trunc},
    {"sign", signum, stair_of_sign},
    {NULL, NULL, NULL},
};

/* Advice to the compiler, for the few paths that every event takes. */
#ifndef RUBE_BASE_HINTS_H
#define RUBE_BASE_HINTS_H

/* Keeps a function out of callers that mostly do without it, so that they save fewer registers. */
#if defined(__GNUC__)
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

/* Makes a copy of a function for each caller, in which a constant argument costs nothing. */
#if defined(__GNUC__)
#define IN_LINE inline __attribute__((always_inline))
#else
#define IN_LINE inline
#endif

/* A condition that seldom holds, so that the usual path is laid out without jumps. */
#if defined(__GNUC__)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define RARELY(condition) (condition)
#endif

#endif

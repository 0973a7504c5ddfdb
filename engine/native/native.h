/* A program's bytecode as C: to read, to build into a program, or to compile and load at once.
 * The kernel and the kinds of block stay as they are, so the results do too.
 *
 * Each function takes a build that is linked, and that has noted its formulas. */
#ifndef RUBE_NATIVE_NATIVE_H
#define RUBE_NATIVE_NATIVE_H

#include "kernel/build/build.h"

struct routines;

/* Both leave the program as it is, with a warning, if they cannot do it. */
void native_compile(struct build *build);
void native_adopt(struct build *build, const struct routines *routines);

/* The text of a whole program, which holds the model's DXL and has a main(). */
const char *native_program(struct build *build, const char *path, struct bytes dxl);

#endif

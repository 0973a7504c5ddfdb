/* Compiling JavaScript before any run, to bytecode that every realm can load. */
#ifndef RUBE_EXT_JAVASCRIPT_COMPILER_H
#define RUBE_EXT_JAVASCRIPT_COMPILER_H

#include "base/file.h"

struct heap;

struct bytecode {
    struct bytes bytes; /* without data if the text is not sound */
    const char *fault;  /* then what is wrong with it */
    uint32_t line;      /* and where, from 1 */
};

/* A heap for nothing but that, which goes with the arena. */
struct heap *js_compiler(struct arena *arena);

/* Compiles a program. Errors that it throws will have `name` as their file. */
struct bytecode js_compile(struct heap *compiler, struct arena *arena, const char *name,
                           const char *text);
/* The same for one of our own scripts, each of which is one function. */
struct bytes js_compile_script(struct heap *compiler, struct arena *arena, const char *name);

#endif

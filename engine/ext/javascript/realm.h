/* A realm as the program knows it, and calling into the one that a run has made of it.
 *
 * C and scripts/realm.js meet in two objects: the `host`, whose functions are in C, and the
 * `steward`, whose methods C calls. Other parts add to both. */
#ifndef RUBE_EXT_JAVASCRIPT_REALM_H
#define RUBE_EXT_JAVASCRIPT_REALM_H

#include "ext/javascript/compiler.h"
#include "ext/javascript/values.h"
#include "kernel/build/build.h"

/* What all realms of a program share. */
struct workshop {
    struct heap *compiler; /* only during the build */
    struct bytes realm_script, session_script, document_script;
    uint32_t attachment; /* of the heap */
};

/* Statements or an expression, as the user wrote them in one place. */
struct piece {
    const struct realm *realm;
    uint32_t number; /* in the realm */
    struct source source;
    struct bytes bytecode;
    enum type type;
    uint32_t stream;
    VEC(const struct binding *) bindings; /* the names of the model that it mentions */
};

/* A global whose value the model can read, while that is of the channel's type. */
struct variable {
    const char *name;
    uint32_t channel;
};

/* An output of the realm's scope that takes messages. */
struct exit {
    const char *name, *label;
    uint32_t outlet, channel;
};

struct realm {
    struct workshop *workshop;
    struct origin origin;
    uint32_t attachment;
    uint32_t starts; /* the cell that counts those of its scope */
    VEC(struct piece *) pieces;
    VEC(struct variable) variables;
    struct names variable_names; /* beside those */
    VEC(struct exit) exits;
    struct names paths;                   /* of the model's names that its code mentions */
    VEC(const struct binding *) bindings; /* of all its pieces */
    uint32_t arguments;                   /* the first cell of those that bindings take */

    /* Adds to a new realm, whose host and steward are on the stack. It may be NULL. */
    void (*extend)(duk_context *context, const void *extension);
    const void *extension;
};

/* The realm of the code in a scope, which is that of the block around it if it is a state. */
struct realm *realm_of(struct build *build, const struct block *scope);

struct native {
    const char *name;
    duk_c_function function;
};

/* Gives the object at `host` these functions, up to one without a name. Each can get `self`. */
void add_natives(duk_context *context, duk_idx_t host, const struct native *natives,
                 const void *self);
const void *native_self(duk_context *context);
void push_bytecode(duk_context *context, struct bytes bytecode);

struct argument {
    enum type type; /* TYPE_NOTHING stands for undefined */
    double value;
    const char *text; /* in place of those, unless it is NULL */
};

/* Calls a method of the steward with up to two arguments, and converts its result to a type. */
double realm_call(struct run *run, const struct realm *realm, const char *method, enum type result,
                  struct argument first, struct argument second);
/* The same without arguments, for text that is valid until the next such call; NULL for null. */
const char *realm_ask(struct run *run, const struct realm *realm, const char *method);
/* Runs a piece. What it throws is the steward's to deal with. */
double realm_run(struct run *run, const struct piece *piece);

#define NO_ARGUMENT ((struct argument){.type = TYPE_NOTHING})

static inline struct argument number_argument(double value)
{
    return (struct argument){TYPE_NUMBER, .value = value};
}

/* ---- pieces.c ------------------------------------------------------------------------------- */

/* Compiles a piece whose text stands between two of our own, of which the first is one line. */
struct operand emit_piece(struct unit *unit, const char *before, struct source source,
                          const char *after, enum type type);
/* report(piece, line, message, isFatal), for the host. */
duk_ret_t report_fault(duk_context *context);

/* ---- variables.c ---------------------------------------------------------------------------- */

extern const struct kind javascript_var_kind;
/* Brings the channels of a realm's variables up to date. */
void publish_variables(duk_context *context, const struct realm *realm);

#endif

/* Register bytecode.
 *
 * The registers are the cells of one frame, an array of doubles that holds all of a run's values:
 * constants, variables, ports and temporaries alike. An instruction names cells by their offsets,
 * so nothing is loaded or looked up, and a copy of the frame is a copy of the state. */
#ifndef RUBE_EXPR_CODE_H
#define RUBE_EXPR_CODE_H

#include "base/map.h"
#include "base/names.h"
#include "base/origin.h"
#include "base/type.h"

/* Every frame begins with these. The last changes whenever anything smooth does. */
enum { CELL_ZERO, CELL_TIME, CELL_MOMENT };

/* [x] is the cell at offset x. Jumps count from the next instruction. */
#define OPCODES(X)                                                                       \
    X(RETURN)   /* return [b] */                                                         \
    X(MOVE)     /* [a] = [b] */                                                          \
    X(ADD)      /* [a] = [b] + [c] */                                                    \
    X(SUBTRACT) /* [a] = [b] - [c] */                                                    \
    X(MULTIPLY) /* [a] = [b] * [c] */                                                    \
    X(DIVIDE)   /* [a] = [b] / [c] */                                                    \
    X(THEN_ADD) /* the same four, where [b] is what the previous instruction made */     \
    X(THEN_SUBTRACT)                                                                     \
    X(THEN_MULTIPLY)                                                                     \
    X(THEN_DIVIDE)                                                                       \
    X(REMAINDER)   /* [a] = fmod([b], [c]) */                                            \
    X(MODULO)      /* [a] = mod([b], [c]) */                                             \
    X(POWER)       /* [a] = power([b], [c]) */                                           \
    X(MIN)         /* [a] = the lesser of [b] and [c] */                                 \
    X(MAX)         /* [a] = the greater of [b] and [c] */                                \
    X(LESS)        /* [a] = [b] < [c] */                                                 \
    X(LESS_EQUAL)  /* [a] = [b] <= [c] */                                                \
    X(EQUAL)       /* [a] = [b] == [c] */                                                \
    X(UNEQUAL)     /* [a] = [b] != [c] */                                                \
    X(NEGATE)      /* [a] = -[b] */                                                      \
    X(ABS)         /* [a] = |[b]| */                                                     \
    X(NOT)         /* [a] = not [b] */                                                   \
    X(MATH)        /* [a] = math function c of [b] */                                    \
    X(LOAD)        /* [a] = [b + [c]] */                                                 \
    X(ADDRESS)     /* [a] = b */                                                         \
    X(CALL)        /* [a] = function c of the arguments from [b] on */                   \
    X(NATIVE)      /* [a] = native call c of the arguments from [b] on */                \
    X(MOVE_IF)     /* if [c], [a] = [b] */                                               \
    X(STORE)       /* [a + [c]] = [b] */                                                 \
    X(CHECK_INDEX) /* fail unless [b] is an index into c items; a is the array's name */ \
    X(ASSIGN)      /* item [c] of the host's channel a takes the value [b] */            \
    X(REMARK)      /* tell the host that remark a has the value [b]: see remarks.h */    \
    X(SETTLE)      /* unless [a] == [b], make it so and run the code at c */             \
    X(BATCH)       /* the next a instructions are a batch: see batch.h */                \
    X(TOTAL)       /* the next a instructions add to one cell */                         \
    X(DECIDE)      /* the next instruction makes a decision: see decisions.h */          \
    X(JUMP)        /* skip a instructions */                                             \
    X(JUMP_IF)     /* if [b], skip a instructions */                                     \
    X(JUMP_UNLESS) /* unless [b], skip a instructions */                                 \
    X(YIELD)       /* return the offset of the next instruction, to go on from later */  \
    X(TEST_LESS)   /* these three compare, and then do the JUMP_UNLESS that follows */   \
    X(TEST_LESS_EQUAL)                                                                   \
    X(TEST_EQUAL)                                                                        \
    X(LOOP) /* go back a instructions */

#define OPCODE_ENUMERATOR(name) OP_##name,
enum opcode { OPCODES(OPCODE_ENUMERATOR) };
#undef OPCODE_ENUMERATOR

/* Whether an instruction does nothing to the frame but give [a] a new value. */
static inline bool opcode_yields(enum opcode op)
{
    return op >= OP_MOVE && op <= OP_NATIVE;
}

enum { MOST_SITES = 1 << 24 };

struct instruction {
    unsigned op : 8;
    unsigned site : 24; /* where to blame a failure: an index into the code's sites */
    uint32_t a, b, c;
};

typedef VEC(struct instruction) instruction_vec;

struct machine;
struct native_call;

typedef double native_function(struct machine *machine, const double *arguments,
                               const struct native_call *call);

/* One place where code calls C. */
struct native_call {
    native_function *function;
    const void *data;
    uint32_t number;
    struct origin origin;
};

/* What running some code depends on and does. Channels and signals are the host's to number. */
struct effects {
    index_vec channels, signals;
    index_vec functions; /* that it calls directly */
    bool smooth;         /* it reads something that changes between events */
    bool draws;          /* it takes random numbers */
    bool acts;           /* it assigns, sends, prints or stops */
};

/* A function's registers are fixed cells. If it is called while it is running they are saved. */
struct function {
    const char *name;
    uint32_t entry;                     /* NO_INDEX until it is compiled */
    uint32_t registers, register_count; /* the parameters come first */
    uint32_t running;                   /* the cell that counts its calls in progress */
    string_vec parameter_names;
    VEC(enum type) parameters;
    enum type result;
    struct effects effects; /* of its own code, without the functions that it calls */
    uint32_t visit;         /* marks it during a walk over the calls */
};

struct code {
    struct arena *arena;
    instruction_vec instructions;
    number_vec cells; /* the frame as a run finds it */
    struct names strings;
    VEC(struct origin) sites;
    VEC(struct function) functions;
    VEC(struct native_call) native_calls;
    struct names constants; /* by their bits; the cells are in constant_cells */
    index_vec constant_cells;
    uint32_t visits;
    VEC(struct remark) remarks;
    struct map remarks_by_entry;   /* the last remark of the unit that begins there */
    const struct adopted *adopted; /* routines that take the place of bytecode; or NULL */
};

void code_init(struct code *code, struct arena *arena);
/* Adds zeroed cells to the frame, and returns the first. */
uint32_t code_cells(struct code *code, size_t count);
/* Adds a cell that starts with a value. */
uint32_t code_cell(struct code *code, double value);
/* A shared cell that always has this value. */
uint32_t code_constant(struct code *code, double value);
uint32_t code_site(struct code *code, struct origin origin);

/* Appends instructions, and returns the offset of the first. */
uint32_t code_append(struct code *code, const struct instruction *instructions, size_t count);
/* Lets arithmetic take its left operand, and a jump its condition, straight from the instruction
 * before. Call it last. */
void code_fuse(struct code *code, struct arena *scratch);

#endif

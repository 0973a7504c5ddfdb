/* A unit is one piece of code while it is compiled: its instructions, registers and effects. */
#ifndef RUBE_EXPR_UNIT_H
#define RUBE_EXPR_UNIT_H

#include "base/diag.h"
#include "expr/code.h"

/* A value as the compiler knows it. Of a faulty one, only that its type is TYPE_UNKNOWN. */
struct operand {
    enum type type;
    uint32_t length; /* of an array; 0 for a single value */
    uint32_t cell;   /* a single constant needs none: see unit_cell */
    bool constant;
    bool smooth;  /* it flows between events, rather than jump */
    double value; /* of a single constant */
};

struct unit;
struct node;

/* Compiles a call of something that is not the user's function. */
typedef struct operand intrinsic_function(struct unit *unit, const struct node *call,
                                          const void *data);

enum symbol_kind {
    SYMBOL_VALUE,     /* a constant, or a cell that is not the host's concern */
    SYMBOL_LOCAL,     /* a register that may be assigned */
    SYMBOL_VARIABLE,  /* a channel that may be assigned */
    SYMBOL_CHANNEL,   /* a channel that may not */
    SYMBOL_SIGNAL,    /* a cell that must be settled before it is read */
    SYMBOL_FUNCTION,  /* one of the code's functions */
    SYMBOL_INTRINSIC, /* something else to call */
};

struct symbol {
    enum symbol_kind kind;
    struct operand operand;
    uint32_t number;    /* of the channel, signal or function */
    const char *advice; /* why it cannot be assigned, as the end of a message; or NULL */
    bool is_timed;      /* it changes between events, if only by jumps */
    bool may_change;    /* a call of this intrinsic may change what code reads */
    intrinsic_function *compile;
    const void *data;
};

/* The names around a unit. Values and things to call are looked up apart. */
struct environment {
    bool (*find)(struct unit *unit, const struct node *name, bool callable, struct symbol *symbol);
    void (*suggest)(struct unit *unit, bool callable, struct suggestion *suggestion);
    /* Reads an attribute of a token or, given a value, assigns it. NULL if there are no tokens. */
    struct operand (*access)(struct unit *unit, struct origin origin, struct operand token,
                             const char *name, const struct operand *value);
    /* The number of instances in the array of that name; 0 if there is none. */
    uint32_t (*count_instances)(struct unit *unit, const char *name);
};

struct local {
    const char *name;
    struct symbol symbol;
};

/* A local variable of a unit that remarks, for a debugger to show. */
struct remarked_local {
    const char *name;
    struct operand value;
    uint32_t offset;     /* among the unit's registers */
    uint32_t first, end; /* the remarks within its scope */
};

/* Jumps whose target is not yet known. */
struct loop {
    struct loop *outer;
    index_vec breaks, continues;
};

struct unit {
    struct code *code;
    struct arena *arena; /* for all that goes with the unit */
    rube_diagnostics *diag;
    const struct environment *environment;
    /* If set, the code may neither act nor draw, and this says what it is: "a signal". */
    const char *pure_as;
    bool sees_tokens; /* even so it may look into tokens, since nothing has to follow its value */
    bool is_stepped;  /* time takes fixed steps, at which a value that flows may equal another */
    bool signals_settled; /* the host runs it only after the signals that it reads */
    uint32_t function;    /* the function whose body it is, or NO_INDEX */
    struct origin origin; /* of what is being compiled, to blame a decision on */

    instruction_vec instructions;
    size_t latest_target; /* the furthest instruction that a jump leads to */
    uint32_t registers_used, register_count;
    VEC(struct local) locals;
    size_t block_start; /* the first local of the innermost block */
    struct loop *loop;
    uint32_t depth;    /* of the expression in hand */
    bool copies_reads; /* it calls a function, which may change what has been read */
    struct effects effects;

    bool remarks;           /* see remarks.h */
    uint32_t last_remark;   /* that of the expression that was compiled last */
    uint32_t governor;      /* that of the innermost `if` */
    index_vec open_remarks; /* that are not yet part of another */
    VEC(struct remarked_local) remarked_locals;
};

void unit_init(struct unit *unit, struct code *code, struct arena *arena,
               const struct environment *environment, rube_diagnostics *diag);
/* Gives a name a meaning within the unit, above any that the environment gives it. */
void unit_bind(struct unit *unit, const char *name, struct symbol symbol);

struct compiled {
    uint32_t entry, length; /* the last instruction is OP_RETURN */
    uint32_t registers;
    struct operand result; /* with its final cell */
};

/* Adds the unit to the code, returning `result`. */
struct compiled unit_finish(struct unit *unit, struct operand result);

/* ---- Operands ------------------------------------------------------------------------------- */

static inline struct operand operand_constant(enum type type, double value)
{
    return (struct operand){.type = type, .constant = true, .value = value};
}

static inline struct operand operand_at(enum type type, uint32_t cell)
{
    return (struct operand){.type = type, .cell = cell};
}

static inline struct operand operand_faulty(void)
{
    return operand_at(TYPE_UNKNOWN, CELL_ZERO);
}

static inline struct operand operand_nothing(void)
{
    return operand_at(TYPE_NOTHING, CELL_ZERO);
}

/* For messages: "a number", "an array of strings". */
const char *operand_describe(struct operand operand);

/* ---- Emitting ------------------------------------------------------------------------------- */

/* Adjacent registers, free again at the end of the statement. Returns the first. */
uint32_t unit_registers(struct unit *unit, uint32_t count);
uint32_t unit_cell(struct unit *unit, struct operand operand);

void emit(struct unit *unit, enum opcode op, uint32_t a, uint32_t b, uint32_t c);
/* The same for an instruction that can fail. */
void emit_at(struct unit *unit, struct origin origin, enum opcode op, uint32_t a, uint32_t b,
             uint32_t c);
/* Whether an operation that jumps or bends on these values must be marked as a decision. */
bool unit_decides(const struct unit *unit, struct operand left, struct operand right);
/* Applies an arithmetic or comparing opcode to single values, at once if they are constants. A
 * unary opcode ignores `right`. */
struct operand emit_operation(struct unit *unit, enum opcode op, struct operand left,
                              struct operand right);
/* The sum of one or more numbers, added in order. */
struct operand emit_total(struct unit *unit, const struct operand *terms, size_t count);
/* Copies a value or an array. A register that holds only this value may be bypassed. */
void emit_move(struct unit *unit, uint32_t cell, struct operand value);
/* A single value as it is now, in a register of its own. */
struct operand emit_copy(struct unit *unit, struct operand value);
/* `condition ? yes : no`, of single values that are both computed already. */
struct operand emit_select(struct unit *unit, struct operand condition, struct operand yes,
                           struct operand no);
/* Calls C. A single value takes one argument, and an array two: its offset and its length. */
struct operand emit_native(struct unit *unit, struct native_call call, enum type result,
                           const struct operand *arguments, size_t count);
/* Notes that a symbol is read, settling it if need be. */
struct operand emit_read(struct unit *unit, struct symbol symbol);

struct operand emit_time(struct unit *unit);

/* Emits a forward jump, for emit_target to complete. OP_JUMP ignores the condition. */
uint32_t emit_jump(struct unit *unit, enum opcode op, struct operand condition);
/* Makes a jump lead to the next instruction. */
void emit_target(struct unit *unit, uint32_t jump);
/* The next instruction, as somewhere for emit_loop to go back to. */
uint32_t emit_label(struct unit *unit);
void emit_loop(struct unit *unit, struct origin origin, uint32_t label);

struct counted_loop {
    struct operand index;
    uint32_t top;
};

/* What is emitted between these two runs for each index from `first` to `last`, at least once. */
struct counted_loop emit_count_from(struct unit *unit, double first);
void emit_count_to(struct unit *unit, struct counted_loop loop, double last, struct origin origin);

#endif

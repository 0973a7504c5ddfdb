/* From syntax trees to typed bytecode. An error is reported and yields a faulty operand, which
 * causes no further errors, so compiling always goes on. */
#ifndef RUBE_EXPR_COMPILE_H
#define RUBE_EXPR_COMPILE_H

#include "expr/syntax.h"
#include "expr/unit.h"

struct operand compile_expression(struct unit *unit, const struct node *node);
/* An expression that must be a single value of one type, or of any if that is TYPE_UNKNOWN. `what`
 * names it in messages: "the guard". */
struct operand compile_value(struct unit *unit, const struct node *node, enum type type,
                             const char *what);
/* The same check, for a value that is compiled already. */
struct operand require_value(struct unit *unit, struct operand value, struct origin origin,
                             enum type type, const char *what);
/* A binary operator other than `and` and `or`. */
struct operand compile_operator(struct unit *unit, enum token_kind op, struct operand left,
                                struct operand right, struct origin origin);
/* The index of a NODE_INDEX, checked against the array's length. */
struct operand compile_index(struct unit *unit, const struct node *node, struct operand array);
/* The same check, for an index that is compiled already. */
struct operand check_index(struct unit *unit, const struct node *node, struct operand array,
                           struct operand index);
struct operand emit_item(struct unit *unit, struct operand array, struct operand index);
struct operand compile_array(struct unit *unit, const struct node *node);

/* Arrays of instances (instances.c): a NODE_MEMBER; whether a NODE_CALL acts on what an instance
 * holds, as `acquire(a[i].r)` and `spawn(a[i].f())` do; and such a call, a NODE_METHOD, or an
 * item of a member. */
struct operand compile_member(struct unit *unit, const struct node *node);
bool acts_on_instance(struct unit *unit, const struct node *call);
struct operand compile_for_instance(struct unit *unit, const struct node *node);

/* Compiles an expression of our own, in which a, b, c and so on stand for the operands, and no name
 * of the user's is seen. */
struct operand compile_template(struct unit *unit, const char *text,
                                const struct operand *operands);

/* If a node is a name such as `job.size`, of which the first part is a token, reads that token and
 * returns the attribute's name. Else NULL. */
const char *compile_token_of(struct unit *unit, const struct node *name, struct operand *token);

/* Whether an expression calls something that may change what it reads. */
bool may_change_values(struct unit *unit, const struct node *node);

void compile_statement(struct unit *unit, const struct node *node);

/* Gives a function the names and types of a list such as "x, unit: string". */
void read_parameters(struct code *code, struct function *function, struct source parameters,
                     rube_diagnostics *diag);
/* Adds a function to the code, with such a list of parameters, and returns its number.
 * `result` is TYPE_UNKNOWN if the body is to decide. */
uint32_t declare_function(struct code *code, const char *name, struct source parameters,
                          enum type result, rube_diagnostics *diag);
/* Makes a function's parameters the first registers of an empty unit. */
void bind_parameters(struct unit *unit, uint32_t number);
/* Compiles a function's body into an empty unit. */
void compile_function(struct unit *unit, uint32_t number, const struct node *body);
/* Finishes that unit, and with it the function. */
void finish_function(struct unit *unit);

/* ---- For intrinsics ------------------------------------------------------------------------- */

/* Finds what a NODE_NAME or NODE_CALL names. If there is nothing, that is reported. */
bool resolve(struct unit *unit, const struct node *name, struct symbol *symbol);
struct operand compile_call(struct unit *unit, const struct node *call);
/* Compiles one argument for each letter of `signature`: 'n' a number, 's' a string, 'a' an array
 * of numbers. `parameters` names them in messages. False if any is faulty. */
bool compile_arguments(struct unit *unit, const struct node *call, const char *signature,
                       const char *parameters, struct operand *arguments);
/* Note an effect, and report it where it is not allowed. `what` is "assign", "print"... */
void note_action(struct unit *unit, struct origin origin, const char *what);
void note_draw(struct unit *unit, struct origin origin);

#endif

/* What the verbs of processes share. Each is compiled as a native call with a request. */
#ifndef RUBE_BLOCKS_PROCESS_REQUESTS_H
#define RUBE_BLOCKS_PROCESS_REQUESTS_H

#include "blocks/process/verbs.h"

/* What a native needs to know. */
struct request {
    const struct routine *routine; /* that it stands in, if it waits */
    const struct routine *activity;
    const struct resource *resource;
    const struct pause *pause; /* of a wait */
    uint32_t ring, crowd;
};

static inline const struct request *request_of(const struct native_call *call)
{
    return call->data;
}

struct operand emit_request(struct unit *unit, const struct node *call, native_function *function,
                            struct request request, enum type result,
                            const struct operand *arguments, size_t count);
bool verb_takes(struct unit *unit, const struct node *call, uint32_t least, uint32_t most,
                const char *parameters);
/* Compiles the numbers from `node` on. Those that are left out keep their values. */
void compile_numbers(struct unit *unit, const struct node *node, struct operand *values);

static inline struct operand plain_number(double value)
{
    return operand_constant(TYPE_NUMBER, value);
}

/* The plan of the routine that a unit is the body of; or NULL, which is reported. */
struct routine_plan *waiting_routine(struct unit *unit, const struct node *call);
struct operand emit_outcome(struct unit *unit, const struct routine *routine);
/* Call it once the delay or the condition is compiled. */
struct pause *add_pause(struct unit *unit, const struct node *call, struct routine *routine);
void emit_yield(struct unit *unit, struct pause *pause);
/* For a native that returns whether the process must wait, and that sets the outcome if not. */
struct operand emit_pause_if(struct unit *unit, const struct node *call, struct routine *routine,
                             struct operand must_wait);

static inline double go_on(struct run *run, const struct request *request, bool outcome)
{
    run->cell[request->routine->outcome] = outcome;
    return false;
}

void check_delay(struct machine *machine, const struct native_call *call, double delay);

/* spawning.c */
intrinsic_function compile_join, compile_spawn, compile_interrupt, compile_self;
/* acquiring.c */
intrinsic_function compile_acquire, compile_release;

#endif

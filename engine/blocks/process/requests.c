#include "blocks/process/requests.h"

#include "base/number.h"
#include "blocks/kinds.h"
#include "blocks/process/accounts.h"

struct operand emit_request(struct unit *unit, const struct node *call, native_function *function,
                            struct request request, enum type result,
                            const struct operand *arguments, size_t count)
{
    struct build *build = build_of(unit);
    request.crowd = build_attachment(build, CROWD_ATTACHMENT);
    const struct request *kept = arena_copy(build->arena, &request, 1, sizeof request);
    return emit_native(unit, (struct native_call){function, kept, 0, call->origin}, result,
                       arguments, count);
}

bool verb_takes(struct unit *unit, const struct node *call, uint32_t least, uint32_t most,
                const char *parameters)
{
    return (call->count >= least && call->count <= most) ||
           diag_error(unit->diag, call->origin, "write %s(%s)", call->text, parameters);
}

void compile_numbers(struct unit *unit, const struct node *node, struct operand *values)
{
    for (; node; node = node->next, values++) {
        struct operand value = compile_value(unit, node, TYPE_NUMBER, "the argument");
        *values = operand_at(TYPE_NUMBER, unit_registers(unit, 1));
        emit_move(unit, values->cell, value);
    }
}

struct routine_plan *waiting_routine(struct unit *unit, const struct node *call)
{
    const struct block *block = block_of(unit);
    struct routine_plan *plan =
        block->kind == &process_kind || block->kind == &activity_kind ? block->data : NULL;
    unit->effects.acts = true;
    if (plan && plan->is_in_hand && !unit->pure_as)
        return plan;
    if (unit->function != NO_INDEX)
        diag_error(unit->diag, call->origin,
                   "a function takes no time, so it cannot call '%s'; make it an <activity>",
                   call->text);
    else
        diag_error(unit->diag, call->origin,
                   "'%s' takes time, so only a <process> or an <activity> can call it; start one "
                   "with spawn()",
                   call->text);
    return NULL;
}

struct operand emit_outcome(struct unit *unit, const struct routine *routine)
{
    struct operand outcome = operand_at(TYPE_BOOLEAN, unit_registers(unit, 1));
    emit(unit, OP_MOVE, outcome.cell, routine->outcome, 0);
    return outcome;
}

struct pause *add_pause(struct unit *unit, const struct node *call, struct routine *routine)
{
    struct arena *arena = build_of(unit)->arena;
    struct pause *pause = arena_make(arena, struct pause);
    *pause = (struct pause){routine, arena_strdup(arena, call->text), call->origin,
                            .argument = call->count ? unit->last_remark : 0,
                            .remark = (uint32_t)unit->code->remarks.count};
    vec_push(arena, &routine->pauses, pause);
    return pause;
}

void emit_yield(struct unit *unit, struct pause *pause)
{
    emit(unit, OP_YIELD, 0, 0, 0);
    pause->offset = (uint32_t)unit->instructions.count;
}

struct operand emit_pause_if(struct unit *unit, const struct node *call, struct routine *routine,
                             struct operand must_wait)
{
    uint32_t goes_on = emit_jump(unit, OP_JUMP_UNLESS, must_wait);
    emit_yield(unit, add_pause(unit, call, routine));
    emit_target(unit, goes_on);
    return emit_outcome(unit, routine);
}

void check_delay(struct machine *machine, const struct native_call *call, double delay)
{
    if (!(delay >= 0))
        machine_fail(machine, call->origin, "the delay is %s; it must be 0 or more",
                     isnan(delay) ? "not a number (NaN)" : number_exact(delay).text);
}

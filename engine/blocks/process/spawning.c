/* The verbs that call, start, join and interrupt other processes. */
#include "blocks/process/requests.h"

#include "blocks/process/accounts.h"

static double wait_for(struct run *run, const struct request *request, struct process *other)
{
    struct process *process = process_running(run, request->routine);
    if (!other || other == process_outermost(process))
        return go_on(run, request, true);
    process_wait(run, process, INFINITY, true);
    process_enlist(run, process, &other->joiners, 0);
    return true;
}

static double begin_join(struct machine *machine, const double *arguments,
                         const struct native_call *call)
{
    return wait_for(run_of(machine), request_of(call),
                    process_of_handle(run_of(machine), request_of(call)->crowd, arguments[0]));
}

struct operand compile_join(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    const struct routine_plan *plan = waiting_routine(unit, call);
    struct operand handle;
    if (!plan || !compile_arguments(unit, call, "n", "process", &handle))
        return operand_faulty();
    struct request request = {.routine = plan->routine};
    return emit_pause_if(unit, call, plan->routine,
                         emit_request(unit, call, begin_join, request, TYPE_BOOLEAN, &handle, 1));
}

/* Compiles the arguments of an activity, with room for one more. NULL if their number is wrong. */
static struct operand *compile_passed(struct unit *unit, const struct node *call,
                                      const struct routine_plan *plan)
{
    const struct function *signature = &unit->code->functions.items[plan->routine->signature];
    if (call->count != signature->parameters.count) {
        diag_error(unit->diag, call->origin, "'%s' takes %zu argument%s, not %u", call->text,
                   signature->parameters.count, signature->parameters.count == 1 ? "" : "s",
                   (unsigned)call->count);
        return NULL;
    }
    struct operand *values = arena_array(unit->arena, call->count + 1, struct operand);
    size_t i = 0;
    for (const struct node *node = call->first; node; node = node->next, i++) {
        values[i] = operand_at(signature->parameters.items[i], unit_registers(unit, 1));
        emit_move(unit, values[i].cell, compile_value(unit, node, values[i].type, "the argument"));
    }
    return values;
}

static double begin_call(struct machine *machine, const double *arguments,
                         const struct native_call *call)
{
    const struct request *request = request_of(call);
    struct run *run = run_of(machine);
    struct process *callee = process_spawn(run, request->activity, arguments, NAN);
    if (!callee)
        return go_on(run, request, false);
    callee->call = (struct call_link){request->activity->signature, &call->origin, machine->calls};
    callee->caller = process_running(run, request->routine);
    callee->caller->callee = callee;
    return wait_for(run, request, callee);
}

struct operand compile_activity_call(struct unit *unit, const struct node *call, const void *data)
{
    const struct routine_plan *plan = waiting_routine(unit, call), *activity = data;
    const struct operand *arguments = plan ? compile_passed(unit, call, activity) : NULL;
    if (!arguments)
        return operand_faulty();
    struct request request = {.routine = plan->routine, .activity = activity->routine};
    return emit_pause_if(
        unit, call, plan->routine,
        emit_request(unit, call, begin_call, request, TYPE_BOOLEAN, arguments, call->count));
}

static double spawn_now(struct machine *machine, const double *arguments,
                        const struct native_call *call)
{
    return process_handle(
        process_spawn(run_of(machine), request_of(call)->activity, arguments, NAN));
}

static double spawn_later(struct machine *machine, const double *arguments,
                          const struct native_call *call)
{
    const struct routine *activity = request_of(call)->activity;
    check_delay(machine, call, arguments[activity->parameter_count]);
    return process_handle(
        process_spawn(run_of(machine), activity, arguments, arguments[activity->parameter_count]));
}

struct operand compile_spawn(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    static const char usage[] = "activity(...)) or spawn(activity(...), delay";
    const struct node *started = call->first;
    struct symbol symbol = {0};
    note_action(unit, call->origin, "spawn");
    if (!verb_takes(unit, call, 1, started && started->kind == NODE_CALL ? 2 : 0, usage) ||
        !started || !resolve(unit, started, &symbol))
        return operand_faulty();
    if (symbol.compile != compile_activity_call) {
        diag_error(unit->diag, started->origin,
                   "only an <activity> can be spawned, and '%s' is none", started->text);
        return operand_faulty();
    }
    const struct routine_plan *activity = symbol.data;
    struct operand *arguments = compile_passed(unit, started, activity);
    if (!arguments)
        return operand_faulty();
    compile_numbers(unit, started->next, arguments + started->count);
    return emit_request(unit, call, started->next ? spawn_later : spawn_now,
                        (struct request){.activity = activity->routine}, TYPE_NUMBER, arguments,
                        started->count + call->count - 1);
}

static double interrupt(struct machine *machine, const double *arguments,
                        const struct native_call *call)
{
    struct run *run = run_of(machine);
    struct process *process = process_of_handle(run, request_of(call)->crowd, arguments[0]);
    while (process && process->callee)
        process = process->callee;
    if (!process || process == process_running(run, process->routine))
        return false;
    if (run->witness && (process->is_waiting || process->resume_at == process->routine->entry))
        tell_interruption(run, process);
    if (process->resume_at == process->routine->entry)
        process_kill(run, process);
    else if (process->is_waiting)
        process_wake(run, process, false);
    else
        return false;
    return true;
}

struct operand compile_interrupt(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct operand handle;
    note_action(unit, call->origin, "interrupt");
    if (!compile_arguments(unit, call, "n", "process", &handle))
        return operand_faulty();
    return emit_request(unit, call, interrupt, (struct request){0}, TYPE_BOOLEAN, &handle, 1);
}

static double own_handle(struct machine *machine, const double *arguments,
                         const struct native_call *call)
{
    (void)arguments;
    const struct crowd *crowd = run_of(machine)->attachments[request_of(call)->crowd];
    return process_handle(crowd ? process_outermost(crowd->running) : NULL);
}

struct operand compile_self(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "ask which process runs");
    compile_arguments(unit, call, "", "", NULL);
    return emit_request(unit, call, own_handle, (struct request){0}, TYPE_NUMBER, NULL, 0);
}

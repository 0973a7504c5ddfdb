/* The verbs that wait, and the list of all. */
#include "blocks/process/requests.h"

#include "blocks/process/accounts.h"

static double begin_wait(struct machine *machine, const double *arguments,
                         const struct native_call *call)
{
    const struct request *request = request_of(call);
    struct run *run = run_of(machine);
    struct process *process = process_running(run, request->routine);
    check_delay(machine, call, arguments[0]);
    process_wait(run, process, arguments[0], true);
    if (request->ring != NO_INDEX)
        process_enlist(run, process, &run->attachments[request->ring], 0);
    return 0;
}

static double begin_wait_aloud(struct machine *machine, const double *arguments,
                               const struct native_call *call)
{
    const struct request *request = request_of(call);
    struct run *run = run_of(machine);
    begin_wait(machine, arguments, call);
    if (run->witness)
        tell_wait(run, process_running(run, request->routine), request->pause, arguments[0]);
    return 0;
}

static void emit_wait(struct unit *unit, const struct node *call, struct request request,
                      struct pause *pause, struct operand delay)
{
    request.pause = pause;
    emit_request(unit, call, unit->remarks ? begin_wait_aloud : begin_wait, request, TYPE_NOTHING,
                 &delay, 1);
    emit_yield(unit, pause);
}

struct alarm {
    uint32_t ring;
    bool outcome;
};

static void ring_alarm(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct alarm *alarm = self;
    process_resume_all(run, &run->attachments[alarm->ring], alarm->outcome);
}

/* Makes a ring, and returns the handler that ends the waits in it. */
static uint32_t build_alarm(struct unit *unit, struct routine_plan *plan, bool outcome,
                            uint32_t *ring)
{
    struct build *build = build_of(unit);
    struct alarm *alarm = arena_make(build->arena, struct alarm);
    *ring = build_attachment(
        build, arena_format(unit->arena, "%s %u", block_of(unit)->id, (unsigned)plan->rings++));
    *alarm = (struct alarm){*ring, outcome};
    return build_handler(build, block_of(unit), ring_alarm, alarm);
}

static void wait_on_port(struct unit *unit, const struct node *name, uint32_t handler)
{
    struct build *build = build_of(unit);
    struct named named =
        build_find(build, scope_of(unit), name->kind == NODE_NAME ? name->text : "");
    if (named.port || named.definition)
        build_on(build, block_of(unit), named, handler, name->origin);
    else if (compile_expression(unit, name).type != TYPE_UNKNOWN)
        diag_error(unit->diag, name->origin, "only a port or a variable can cut a wait short");
}

static struct operand compile_wait(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct routine_plan *plan = waiting_routine(unit, call);
    if (!plan || !verb_takes(unit, call, 1, UINT32_MAX, "delay) or wait(delay, port, ..."))
        return operand_faulty();
    struct request request = {plan->routine, .ring = NO_INDEX};
    struct operand delay = compile_value(unit, call->first, TYPE_NUMBER, "the delay");
    struct pause *pause = add_pause(unit, call, plan->routine);
    uint32_t handler = call->count > 1 ? build_alarm(unit, plan, false, &request.ring) : NO_INDEX;
    for (const struct node *name = call->first->next; name; name = name->next)
        wait_on_port(unit, name, handler);
    emit_wait(unit, call, request, pause, delay);
    return emit_outcome(unit, plan->routine);
}

/* The first name of a local variable within a node, or NULL. */
static const struct node *find_local(const struct unit *unit, const struct node *node)
{
    for (size_t i = 0; node->kind == NODE_NAME && i < unit->locals.count; i++)
        if (strcmp(unit->locals.items[i].name, node->text) == 0)
            return node;
    const struct node *found = NULL;
    for (const struct node *child = node->first; child && !found; child = child->next)
        found = find_local(unit, child);
    return found;
}

/* The condition is compiled once more by itself, where no local variable is known, to find out what
 * it depends on. One that has locals can be waited for only if it is discrete. */
static void listen_to_condition(struct unit *unit, const struct node *condition,
                                struct effects effects, uint32_t handler)
{
    const struct node *local = effects.smooth ? find_local(unit, condition) : NULL;
    if (local) {
        diag_error(unit->diag, local->origin,
                   "a condition on time or continuous values cannot use the local variable '%s'; "
                   "keep it in a <var>, or use wait(delay)",
                   local->text);
        return;
    }
    struct unit *apart = build_unit(build_of(unit), block_of(unit), scope_of(unit), "when",
                                    "a condition that is waited for");
    struct operand value = operand_constant(TYPE_BOOLEAN, false);
    if (effects.smooth)
        value = compile_value(apart, condition, TYPE_BOOLEAN, "the condition");
    else
        apart->effects = effects;
    build_await(apart, value, block_of(unit)->activity, guard_for(handler));
}

static struct operand compile_await(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct routine_plan *plan = waiting_routine(unit, call);
    if (!plan || !verb_takes(unit, call, 1, 1, "condition"))
        return operand_faulty();
    struct request request = {.routine = plan->routine};
    uint32_t handler = build_alarm(unit, plan, true, &request.ring);
    struct operand result = operand_at(TYPE_BOOLEAN, unit_registers(unit, 1));
    struct effects others = unit->effects;
    uint32_t again = emit_label(unit);
    unit->effects = (struct effects){0};
    unit->pure_as = "a condition that is waited for";
    emit_move(unit, result.cell, compile_value(unit, call->first, TYPE_BOOLEAN, "the condition"));
    unit->pure_as = NULL;
    struct pause *pause = add_pause(unit, call, plan->routine);
    pause->is_await = true;
    listen_to_condition(unit, call->first, unit->effects, handler);
    unit->effects = others;

    uint32_t if_true = emit_jump(unit, OP_JUMP_IF, result);
    emit_wait(unit, call, request, pause, plain_number(INFINITY));
    uint32_t if_interrupted = emit_jump(unit, OP_JUMP_UNLESS, emit_outcome(unit, plan->routine));
    emit_loop(unit, call->origin, again);
    emit_target(unit, if_true);
    if (unit->remarks)
        emit_native(unit, (struct native_call){end_await, pause, 0, call->origin}, TYPE_NOTHING,
                    NULL, 0);
    emit_target(unit, if_interrupted);
    return result;
}

const struct intrinsic process_verbs[] = {
    {"wait", compile_wait, NULL},
    {"await", compile_await, NULL},
    {"spawn", compile_spawn, NULL},
    {"join", compile_join, NULL},
    {"interrupt", compile_interrupt, NULL},
    {"self", compile_self, NULL},
    {"acquire", compile_acquire, NULL},
    {"release", compile_release, NULL},
    {0},
};

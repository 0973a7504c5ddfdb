/* The verbs that acquire and release resources. */
#include "blocks/process/requests.h"

#include "base/number.h"
#include "blocks/kinds.h"
#include "blocks/process/accounts.h"

static const struct resource *find_resource(struct unit *unit, const struct node *name)
{
    struct build *build = build_of(unit);
    struct suggestion suggestion = {.wanted = name->kind == NODE_NAME ? name->text : ""};
    for (const struct block *scope = scope_of(unit); scope && *suggestion.wanted;
         scope = scope->outer) {
        const struct block *block = build_block_in(build, scope, suggestion.wanted);
        if (block && block->kind == &resource_kind)
            return block->data;
    }
    for (size_t i = 0; i < build->block_count && !diag_saturated(unit->diag); i++)
        if (build->blocks[i].kind == &resource_kind)
            suggestion_offer(&suggestion, build->blocks[i].name);
    diag_error(unit->diag, name->origin, "the name of a <resource> must stand here%s",
               suggestion_text(unit->arena, &suggestion));
    return NULL;
}

static double begin_acquire(struct machine *machine, const double *arguments,
                            const struct native_call *call)
{
    enum { UNITS, PRIORITY, TIMEOUT };
    const struct request *request = request_of(call);
    const struct resource *resource = request->resource;
    struct run *run = run_of(machine);
    if (!(arguments[UNITS] >= 0 && arguments[UNITS] <= resource->capacity) ||
        isnan(arguments[PRIORITY]))
        machine_fail(machine, call->origin,
                     "cannot acquire %s of '%s', whose capacity is %s, at priority %s",
                     number_exact(arguments[UNITS]).text, resource->name,
                     number_exact(resource->capacity).text, number_exact(arguments[PRIORITY]).text);
    check_delay(machine, call, arguments[TIMEOUT]);
    struct process *process = process_running(run, request->routine);
    bool is_granted = resource_acquire(run, resource, process, arguments[UNITS],
                                       arguments[PRIORITY], arguments[TIMEOUT]);
    return process->is_waiting ? true : go_on(run, request, is_granted);
}

struct operand compile_acquire(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    const struct routine_plan *plan = waiting_routine(unit, call);
    if (!plan ||
        !verb_takes(
            unit, call, 1, 4,
            "resource, units, priority, timeout), or leave out the last ones: acquire(resource"))
        return operand_faulty();
    struct request request = {.routine = plan->routine,
                              .resource = find_resource(unit, call->first)};
    struct operand arguments[] = {plain_number(1), plain_number(0), plain_number(INFINITY)};
    compile_numbers(unit, call->first->next, arguments);
    return emit_pause_if(
        unit, call, plan->routine,
        emit_request(unit, call, begin_acquire, request, TYPE_BOOLEAN, arguments, 3));
}

/* What the process does next follows from its release, and not from what that has let others do. */
static void release_aloud(struct run *run, const struct resource *resource, struct crowd *crowd,
                          double units)
{
    tell_deal(run, (struct deal){RELEASED, resource, crowd ? crowd->running : NULL, units});
    uint32_t lead = witness_lead(run);
    resource_release(run, resource, crowd, units);
    witness_follow(run, lead);
}

static double release(struct machine *machine, const double *arguments,
                      const struct native_call *call)
{
    const struct resource *resource = request_of(call)->resource;
    struct run *run = run_of(machine);
    double busy = run->cell[run->program->channels.items[resource->busy].cell];
    if (!(arguments[0] >= 0 && arguments[0] <= busy + 1e-9 * resource->capacity))
        machine_fail(machine, call->origin, "cannot release %s of '%s', of which %s is in use",
                     number_exact(arguments[0]).text, resource->name, number_exact(busy).text);
    struct crowd *crowd = run->attachments[request_of(call)->crowd];
    if (run->witness)
        release_aloud(run, resource, crowd, arguments[0]);
    else
        resource_release(run, resource, crowd, arguments[0]);
    return 0;
}

struct operand compile_release(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "release");
    if (!verb_takes(unit, call, 1, 2, "resource) or release(resource, units"))
        return operand_faulty();
    struct request request = {.resource = find_resource(unit, call->first)};
    struct operand units = plain_number(1);
    compile_numbers(unit, call->first->next, &units);
    return emit_request(unit, call, release, request, TYPE_NOTHING, &units, 1);
}

/* Building processes, activities and resources. */
#include "blocks/kinds.h"

#include "blocks/process/accounts.h"
#include "blocks/process/verbs.h"
#include "kernel/statistics.h"

static uint32_t own_attachment(struct build *build, const struct block *block, const char *what)
{
    return build_attachment(build, arena_format(build->scratch, "%s %s", block->id, what));
}

/* ---- Routines ------------------------------------------------------------------------------- */

static struct routine_plan *declare_routine(struct build *build, struct block *block)
{
    struct code *code = &build->program->code;
    struct source parameters = item_source(block->item, "params");
    parameters.text = parameters.text ? parameters.text : "";
    struct routine_plan *plan = block->data = arena_make(build->scratch, struct routine_plan);
    struct routine *routine = plan->routine = arena_make(build->arena, struct routine);
    routine->signature = declare_function(code, block->name, parameters, TYPE_NOTHING, build->diag);
    routine->parameter_count = (uint32_t)code->functions.items[routine->signature].parameters.count;
    routine->outcome = code_cells(code, 1);
    routine->started = code_cells(code, 1);
    routine->crowd = build_attachment(build, CROWD_ATTACHMENT);
    routine->resident = own_attachment(build, block, "resident");
    routine->spare = own_attachment(build, block, "spare");
    routine->origin = block_origin(block);
    return plan;
}

static void build_routine(struct build *build, struct block *block)
{
    struct routine_plan *plan = block->data;
    struct routine *routine = plan->routine;
    struct source body = item_source(block->item, "body");
    body.text = body.text ? body.text : "";
    routine->waker = build_handler(build, block, routine_resume, routine);
    build->program->handlers.items[routine->waker].stands = routine_booking_stands;
    build_at(build, block, MOMENT_STOP, routine_stop, routine);

    routine->owner = block->owner;
    routine->is_activity = block->kind == &activity_kind;
    routine->first_remark = (uint32_t)build->program->code.remarks.count;
    build_inspector(build, block, &routine_inspector, routine);

    struct unit *unit = build_unit(build, block, block->outer, "body", NULL);
    bind_parameters(unit, routine->signature);
    plan->is_in_hand = true;
    compile_statement(unit, parse_statements(unit->arena, body, build->diag));
    plan->is_in_hand = false;
    struct compiled compiled = build_finish(unit, operand_nothing());
    routine->entry = compiled.entry;
    routine->registers = compiled.registers;
    routine->register_count = unit->register_count;
    routine->end_of_remarks = (uint32_t)build->program->code.remarks.count;
    vec_each (const struct remarked_local, local, &unit->remarked_locals)
        vec_push(build->arena, &routine->locals, *local);
    build_discard(unit);
}

static void declare_activity(struct build *build, struct block *block)
{
    struct definition *definition = build_define(build, block, NULL);
    definition->state = DEFINED;
    definition->symbol = (struct symbol){.kind = SYMBOL_INTRINSIC,
                                         .may_change = true,
                                         .compile = compile_activity_call,
                                         .data = declare_routine(build, block)};
}

static void build_activity(struct build *build, struct block *block)
{
    build_routine(build, block);
    build_statistic(build, "activity", block->path, "count", measure_count,
                    ((struct routine_plan *)block->data)->routine->started);
}

const struct kind activity_kind = {"activity", " params body ", .testifies = true,
                                   .declare = declare_activity, .build = build_activity};

/* ---- Processes ------------------------------------------------------------------------------ */

struct starter {
    const struct routine *routine;
    uint32_t handle; /* the channel, or NO_INDEX */
};

static void start_process(struct run *run, const void *self, double unused)
{
    const struct starter *starter = self;
    const struct process *process = process_spawn(run, starter->routine, &unused, NAN);
    if (starter->handle != NO_INDEX)
        run_set(run, starter->handle, process_handle(process));
}

/* A process without an id speaks for its block, but a state has facts of its own. */
static void name_after_scope(struct build *build, struct block *block)
{
    const struct block *scope = block->scope;
    struct owner *owners = build->program->owners.items;
    if (!scope->kind->is_activity) {
        block->owner = scope->owner;
        return;
    }
    owners[block->owner].path = owners[scope->owner].path;
    owners[block->owner].label = arena_format(build->arena, "the process in %s", scope->path);
}

/* A process's id stands for its handle. */
static void declare_process(struct build *build, struct block *block)
{
    struct routine_plan *plan = declare_routine(build, block);
    plan->handle = NO_INDEX;
    if (strchr(block->name, '(')) {
        name_after_scope(build, block);
        return;
    }
    struct definition *definition = build_define(build, block, NULL);
    plan->handle = build_channel(build, block->id, TYPE_NUMBER, 0);
    definition->state = DEFINED;
    definition->symbol = build_channel_symbol(build, plan->handle);
    definition->symbol.advice = "; it is a process";
    struct element *element = build_element(build, block, FIGURE_BOX);
    element->note = element->notation = "process";
}

static void build_process(struct build *build, struct block *block)
{
    const struct routine_plan *plan = block->data;
    struct starter *starter = arena_make(build->arena, struct starter);
    *starter = (struct starter){plan->routine, plan->handle};
    build_routine(build, block);
    build_at(build, block, MOMENT_START, start_process, starter);
}

const struct kind process_kind = {"process",
                                  " body ",
                                  .intrinsics = process_verbs,
                                  .testifies = true,
                                  .declare = declare_process,
                                  .build = build_process};

/* ---- Resources ------------------------------------------------------------------------------ */

enum { BUSY, WAITING };

static void declare_resource(struct build *build, struct block *block)
{
    struct resource *resource = block->data = arena_make(build->arena, struct resource);
    resource->name = block->path;
    resource->owner = block->owner;
    resource->crowd = build_attachment(build, CROWD_ATTACHMENT);
    build_inspector(build, block, &resource_inspector, resource);
    resource->line = own_attachment(build, block, "line");
    resource->holders = own_attachment(build, block, "holders");
    struct element *element = build_element(build, block, FIGURE_PLOT);
    vec_push(build->scratch, &element->series, (struct series){"busy", block->ports[BUSY].id});
    vec_push(build->scratch, &element->series,
             (struct series){"waiting", block->ports[WAITING].id});
}

static const char *const resource_measures[] = {"entries",    "utilization", "mean_wait",
                                                "mean_queue", "max_queue",   "timeouts"};

static void report_resource(struct run *run, const void *self, struct survey *survey)
{
    const struct resource *resource = self;
    double entries = measure_count(run, resource->entries);
    const double values[COUNT_OF(resource_measures)] = {
        entries,
        resource->capacity > 0 ? measure_mean(run, resource->busy) / resource->capacity : 0,
        entries > 0 ? measure_count(run, resource->time_waited) / entries : 0,
        measure_mean(run, resource->waiting),
        measure_max(run, resource->waiting),
        measure_count(run, resource->timeouts),
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        survey_add(survey, resource->statistics.items[i], values[i]);
}

static void free_all_units(struct run *run, const void *self, double unused)
{
    (void)unused;
    resource_release(run, self, NULL, ((const struct resource *)self)->capacity);
}

static void build_resource(struct build *build, struct block *block)
{
    struct code *code = &build->program->code;
    struct resource *resource = block->data;
    resource->capacity = build_number(build, block, "capacity", RANGE_NOT_NEGATIVE, 1);
    resource->busy = block->ports[BUSY].channel;
    resource->waiting = block->ports[WAITING].channel;
    resource->entries = code_cells(code, 1);
    resource->time_waited = code_cells(code, 1);
    resource->timeouts = code_cells(code, 1);
    resource->unclaimed = code_cells(code, 1);
    build_tally(build, resource->busy);
    build_tally(build, resource->waiting);
    if (block->activity != ROOT_ACTIVITY)
        build_at(build, block, MOMENT_INITIALISE, free_all_units, resource);
    for (size_t i = 0; i < COUNT_OF(resource_measures); i++)
        vec_push(
            build->arena, &resource->statistics,
            arena_format(build->arena, "resource.%s.%s", resource->name, resource_measures[i]));
    vec_push(build->arena, &build->program->surveyors,
             (struct surveyor){report_resource, resource, resource->statistics});
}

const struct kind resource_kind = {
    "resource",
    " capacity ",
    {[BUSY] = {"busy", PORT_LEVEL}, [WAITING] = {"waiting", PORT_LEVEL}},
    .testifies = true,
    .declare = declare_resource,
    .build = build_resource};

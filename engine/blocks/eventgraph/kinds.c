/* Building an event graph from its blocks: the graph, its events, and their edges. */
#include "blocks/eventgraph/accounts.h"
#include "blocks/vertices.h"

#include "base/number.h"
#include "base/text.h"
#include "blocks/eventgraph/events.h"
#include "kernel/statistics.h"

/* The data of an event while it is built. That of an edge is the event to which it leads. */
struct event_plan {
    struct vertex *vertex;
    struct function signature;
    block_vec edges; /* that leave it */
    bool is_initial, is_cancelled;
    size_t sure_arrivals; /* see goes_on_for_ever */
};

static struct event_plan *plan_of(const struct block *event)
{
    return event->data;
}

/* ---- Edges ---------------------------------------------------------------------------------- */

static void attach_edge(struct build *build, struct block *block)
{
    const struct block *from = edge_source(block);
    if (from && from->kind == &event_kind)
        vec_push(build->scratch, &plan_of(from)->edges, block);
}

static void show_edge(struct build *build, struct block *block)
{
    const struct block *from = edge_source(block), *to = block->data;
    if (!from || from->kind != &event_kind || !to) {
        if (!build_has_failed(build))
            build_error(build, block_origin(block), "an edge must join two events");
        return;
    }
    struct element *arrow = build_element(build, block, FIGURE_ARROW);
    arrow->from = from->element;
    arrow->to = to->element;
    arrow->pulse = block->ports[LINK_OUT].id;
    arrow->note = describe_timing(build, block);
    arrow->notation = arena_format(build->scratch, "%s%s", block->kind->name,
                                   item_text(block->item, "if") ? "-if" : "");
}

const struct kind schedule_kind = {
    "schedule",        " if after priority with ", {{"from", PORT_LINK}, {"taken", PORT_MESSAGES}},
    .testifies = true, .prepare = attach_edge,     .build = show_edge};

const struct kind cancel_kind = {
    "cancel",          " if with all ",        {{"from", PORT_LINK}, {"taken", PORT_MESSAGES}},
    .testifies = true, .prepare = attach_edge, .build = show_edge};

/* Compiles `with`: a value for each parameter of the event to which an edge leads. */
static void compile_parameters(struct unit *unit, const struct block *block, struct operand *values)
{
    const struct block *to = block->data;
    const struct function *signature = &plan_of(to)->signature;
    size_t wanted = signature->parameters.count;
    struct source with = item_source(block->item, "with");
    const struct node *list =
        with.text ? parse_list(unit->arena, with, unit->diag) : &(struct node){.kind = NODE_ARRAY};
    if (list->kind == NODE_FAULT)
        return;
    if (list->count != wanted) {
        diag_error(unit->diag, with.origin, "'%s' has %zu parameter%s, but 'with' gives %u",
                   to->name, wanted, wanted == 1 ? "" : "s", (unsigned)list->count);
        return;
    }
    build_speak_for(unit, block, "with");
    const struct node *node = list->first;
    for (size_t i = 0; node; i++, node = node->next) {
        const char *what = arena_format(unit->arena, "the parameter '%s' of '%s'",
                                        signature->parameter_names.items[i], to->name);
        values[i] = compile_value(unit, node, signature->parameters.items[i], what);
        if (node->next) /* which may change what has been read */
            values[i] = emit_copy(unit, values[i]);
    }
}

static struct operand edge_attribute(struct unit *unit, const struct block *block, const char *name,
                                     enum type type, const char *fallback)
{
    build_speak_for(unit, block, name);
    return build_attribute(unit, block->item, name, type, fallback);
}

/* Fills in the arguments of edge_schedule, and returns how many there are. */
static size_t compile_scheduling(struct unit *unit, const struct block *block, struct edge *edge,
                                 struct operand *arguments)
{
    size_t count = 1 + edge->to->parameter_count;
    struct operand delay = edge_attribute(unit, block, "after", TYPE_NUMBER, "0");
    edge->delay = unit->last_remark;
    if (delay.constant && !(delay.value >= 0))
        diag_error(unit->diag, item_source(block->item, "after").origin,
                   "the delay of '%s' is %s; it must be 0 or more", block->path,
                   number_exact(delay.value).text);
    arguments[0] = count > 1 ? emit_copy(unit, delay) : delay;
    compile_parameters(unit, block, arguments + 1);

    struct operand priority = edge_attribute(unit, block, "priority", TYPE_NUMBER, "0");
    edge->has_varying_priority = !priority.constant;
    if (!priority.constant)
        arguments[count++] = priority;
    else if (is_priority(priority.value))
        edge->priority = (int)priority.value;
    else
        diag_error(unit->diag, item_source(block->item, "priority").origin, PRIORITY_DEMAND,
                   number_exact(priority.value).text);
    return count;
}

/* The same for edge_cancel. */
static size_t compile_cancelling(struct unit *unit, const struct block *block, struct edge *edge,
                                 struct operand *arguments)
{
    edge->cancels_all = item_says(block->item, "all", "true");
    edge->compares = item_text(block->item, "with");
    if (!edge->compares)
        return 0;
    compile_parameters(unit, block, arguments);
    return edge->to->parameter_count;
}

/* Only code that remarks has anything to do if the condition has failed. */
static void end_condition(struct unit *unit, uint32_t skip, struct native_call otherwise)
{
    if (unit->remarks) {
        uint32_t taken = emit_jump(unit, OP_JUMP, operand_nothing());
        emit_target(unit, skip);
        emit_native(unit, otherwise, TYPE_NOTHING, NULL, 0);
        skip = taken;
    }
    emit_target(unit, skip);
}

static void compile_edge(struct unit *unit, const struct block *block)
{
    struct edge *edge = arena_make(build_of(unit)->arena, struct edge);
    *edge = (struct edge){.to = plan_of(block->data)->vertex,
                          .outlet = block->ports[LINK_OUT].outlet,
                          .path = block->path,
                          .from = plan_of(edge_source(block))->vertex,
                          .owner = block->owner,
                          .cancels = block->kind != &schedule_kind};
    uint32_t skip = NO_INDEX;
    if (item_text(block->item, "if")) {
        skip =
            emit_jump(unit, OP_JUMP_UNLESS, edge_attribute(unit, block, "if", TYPE_BOOLEAN, NULL));
        edge->condition = unit->last_remark;
    }

    bool schedules = !edge->cancels;
    if (schedules)
        vec_push(build_of(unit)->arena, &plan_of(block->data)->vertex->arrivals, edge);
    struct operand *arguments =
        arena_array(unit->arena, edge->to->parameter_count + 2, struct operand);
    size_t count = schedules ? compile_scheduling(unit, block, edge, arguments)
                             : compile_cancelling(unit, block, edge, arguments);
    native_function *function = !schedules                          ? edge_cancel
                                : count > 1 || edge->to->has_agenda ? edge_schedule
                                                                    : edge_schedule_plainly;
    if (function == edge_schedule_plainly &&
        build_take_exponential(unit, arguments[0], &edge->draw)) {
        function = edge_schedule_exponentially;
        count = 0;
    }
    struct native_call call = {function, edge, edge->to->handler, block_origin(block)};
    emit_native(unit, call, TYPE_NOTHING, arguments, count);
    if (skip != NO_INDEX)
        end_condition(unit, skip, (struct native_call){edge_decline, edge, 0, call.origin});
}

/* ---- Events --------------------------------------------------------------------------------- */

static void declare_event(struct build *build, struct block *block)
{
    struct code *code = &build->program->code;
    struct event_plan *plan = block->data = arena_make(build->scratch, struct event_plan);
    struct source parameters = item_source(block->item, "params");
    if (parameters.text)
        read_parameters(code, &plan->signature, parameters, build->diag);
    uint32_t count = (uint32_t)plan->signature.parameters.count;
    plan->vertex = arena_make(build->arena, struct vertex);
    plan->vertex->owner = block->owner;
    plan->vertex->on = arena_strdup(build->arena, item_text(block->item, "on"));
    plan->vertex->signature = plan->signature;
    build_inspector(build, block, &vertex_inspector, plan->vertex);
    plan->vertex->parameter_count = count;
    plan->vertex->parameters = code_cells(code, count ? count : 1);
    plan->vertex->count = code_cells(code, 1);
    block->ports[LINK_OUT].type = count ? plan->signature.parameters.items[0] : TYPE_NUMBER;

    struct element *element = build_element(build, block, FIGURE_PLACE);
    element->notation = "event";
    element->pulse = block->ports[LINK_OUT].id;
    element->total = (struct gauge){.port = element->pulse, .counts_messages = true};
    element->note =
        item_text(block->item, "on") ? describe_timing(build, block) : item_text(block->item, "do");
}

static void trace_arrivals(struct build *build, struct block *block)
{
    struct event_plan *plan = plan_of(block);
    bool can_occur = item_text(block->item, "on");
    vec_each (struct port *const, source, &block->ports[LINK_IN].sources) {
        struct block *other = (*source)->block;
        if (other->kind == &event_graph_kind) {
            plan->is_initial = true;
            vec_push(build->scratch, (block_vec *)other->data, block);
        } else if (other->kind == &schedule_kind || other->kind == &cancel_kind) {
            other->data = block;
        } else {
            refuse_connector(build, block, *source);
        }
        plan->is_cancelled |= other->kind == &cancel_kind;
        can_occur |= other->kind != &cancel_kind && edge_source(other) != block;
    }
    if (!can_occur && !build_has_failed(build))
        diag_warning(build->diag, block_origin(block),
                     "the event '%s' can never occur; schedule it, or name it in 'initial'",
                     block->name);
}

static void prepare_event(struct build *build, struct block *block)
{
    const struct event_plan *plan = plan_of(block);
    struct vertex *vertex = plan->vertex;
    trace_arrivals(build, block);
    build->outline.elements.items[block->element].initial = plan->is_initial;
    vertex->outlet = block->ports[LINK_OUT].outlet;
    vertex->has_agenda = plan->is_cancelled || vertex->parameter_count > 1;
    handler_function *occur = vertex->has_agenda        ? vertex_occur_as_noted
                              : vertex->parameter_count ? vertex_occur
                                                        : vertex_occur_plainly;
    vertex->handler = build_handler(build, block, occur, vertex);
    if (vertex->has_agenda)
        build_agenda(build, block, &vertex->agenda, PENDING_PARAMETERS + vertex->parameter_count);
    if (plan->is_cancelled)
        build->program->handlers.items[vertex->handler].stands = vertex_is_pending;
}

static struct unit *unit_with_parameters(struct build *build, const struct block *block)
{
    const struct event_plan *plan = plan_of(block);
    struct unit *unit = build_unit(build, block, block->outer, "do", NULL);
    for (uint32_t i = 0; i < plan->vertex->parameter_count; i++) {
        struct symbol symbol = {.operand = operand_at(plan->signature.parameters.items[i],
                                                      plan->vertex->parameters + i),
                                .advice = "; it is a parameter, so copy it into a variable"};
        unit_bind(unit, plan->signature.parameter_names.items[i], symbol);
    }
    return unit;
}

/* A `return` ends an event's statements, but not its edges. */
static void go_on_after_returns(struct unit *unit)
{
    for (uint32_t i = 0; i < unit->instructions.count; i++) {
        if (unit->instructions.items[i].op == OP_RETURN) {
            unit->instructions.items[i].op = OP_JUMP;
            emit_target(unit, i);
        }
    }
}

static struct formula compile_event(struct build *build, const struct block *block)
{
    struct unit *unit = unit_with_parameters(build, block);
    vec_each (const struct attribute, attribute, &block->item->attributes)
        if (same(attribute->name, "do"))
            compile_statement(unit, parse_statements(unit->arena, attribute->source, unit->diag));
    go_on_after_returns(unit);
    vec_each (struct block *const, edge, &plan_of(block)->edges)
        if ((*edge)->data)
            compile_edge(unit, *edge);
    return build_formula(unit, operand_nothing());
}

static void build_event(struct build *build, struct block *block)
{
    const struct event_plan *plan = plan_of(block);
    struct vertex *vertex = plan->vertex;
    vertex->code = compile_event(build, block);
    if (item_text(block->item, "on"))
        follow_triggers(build, block, build_handler(build, block, vertex_occur, vertex),
                        vertex->parameter_count ? block->ports[LINK_OUT].type : TYPE_UNKNOWN);
    build_statistic(build, "event", block->path, "count", measure_count, vertex->count);
}

const struct kind event_kind = {"event",
                                " params on do ",
                                {{"in", PORT_LINK}, {"out", PORT_MESSAGES}},
                                .testifies = true,
                                .declare = declare_event,
                                .prepare = prepare_event,
                                .build = build_event};

/* ---- The graph ------------------------------------------------------------------------------ */

/* The event that an edge is sure to bring about, or NULL. */
static struct block *sure_target(const struct block *edge)
{
    const char *after = item_text(edge->item, "after");
    struct block *to = edge->data;
    bool is_sure = to && !plan_of(to)->is_cancelled && !item_text(edge->item, "if") &&
                   !(after && strstr(after, "inf"));
    return is_sure ? to : NULL;
}

/* Whether sure edges lead from the start into a cycle. They do if the events that they reach cannot
 * all be put in an order in which each comes after those that schedule it. */
static bool goes_on_for_ever(struct build *build, const block_vec *initials)
{
    block_vec reached = {0}, ordered = {0};
    vec_each (struct block *const, event, initials)
        vec_push(build->scratch, &reached, *event);
    for (size_t i = 0; i < reached.count; i++) {
        vec_each (struct block *const, edge, &plan_of(reached.items[i])->edges) {
            struct block *to = sure_target(*edge);
            if (to && plan_of(to)->sure_arrivals++ == 0 && !plan_of(to)->is_initial)
                vec_push(build->scratch, &reached, to);
        }
    }
    vec_each (struct block *const, event, initials)
        if (!plan_of(*event)->sure_arrivals)
            vec_push(build->scratch, &ordered, *event);
    for (size_t i = 0; i < ordered.count; i++) {
        vec_each (struct block *const, edge, &plan_of(ordered.items[i])->edges) {
            struct block *to = sure_target(*edge);
            if (to && --plan_of(to)->sure_arrivals == 0)
                vec_push(build->scratch, &ordered, to);
        }
    }
    return ordered.count < reached.count;
}

static void declare_graph(struct build *build, struct block *block)
{
    block->data = arena_make(build->scratch, block_vec);
    block->owner = block->scope->owner;
}

static void build_graph(struct build *build, struct block *block)
{
    const block_vec *initials = block->data;
    vec_each (struct block *const, event, initials)
        build_at(build, *event, MOMENT_START, vertex_occur, plan_of(*event)->vertex);
    if (block->activity == ROOT_ACTIVITY && goes_on_for_ever(build, initials))
        build_note_endless(build, block);
}

const struct kind event_graph_kind = {
    "event-graph", "", {{"start", PORT_MESSAGES}}, .declare = declare_graph, .build = build_graph};

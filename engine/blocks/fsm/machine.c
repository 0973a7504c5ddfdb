/* The kind of block for the chart, which joins a machine's states and transitions into a whole. */
#include "blocks/fsm/plan.h"

struct chart_plan *machine_in(struct build *build, const struct block *scope, const char *path)
{
    const char *name = *path ? arena_format(build->scratch, "%s(fsm)", path) : "(fsm)";
    const struct block *chart = build_block_in(build, scope, name);
    return chart && chart->kind == &chart_kind ? chart->data : NULL;
}

struct chart_plan *machine_of(struct build *build, const struct block *block)
{
    const struct state_plan *holder = as_state(block->scope);
    struct chart_plan *whole = holder ? holder->whole : machine_in(build, block->scope, "");
    if (!whole && !build_has_failed(build))
        build_error(build, block_origin(block), "no chart '(fsm)' comes before this %s",
                    block->kind->name);
    return whole;
}

static void declare_chart(struct build *build, struct block *block)
{
    struct chart_plan *whole = block->data = arena_make(build->scratch, struct chart_plan);
    whole->block = block;
    whole->chart = arena_make(build->arena, struct chart);
    whole->state_names.arena = whole->event_names.arena = build->scratch;
    block->owner = whole->chart->owner = block->scope->owner;
    add_state(build, whole, block, NULL);
    block->ports[CHART_STATE].type = TYPE_STRING;
    build_alias(build, block->scope, "state", &block->ports[CHART_STATE]);
    build_alias(build, block->scope, "elapsed", &block->ports[CHART_ELAPSED]);
}

static struct operand elapsed_time(struct build *build, struct port *port, struct unit *unit)
{
    (void)build;
    struct operand entered = build_read(unit, &port->block->ports[CHART_ENTERED]);
    return emit_operation(unit, OP_SUBTRACT, emit_time(unit), entered);
}

/* ---- Joining -------------------------------------------------------------------------------- */

/* The targets of a transition, or the initial states of a state or the chart. NULL for others. */
static state_vec *targets_of(const struct chart_plan *whole, const struct block *block)
{
    if (block->kind == &transition_kind) {
        const struct transition_plan *plan = block->data;
        return plan->whole == whole ? &plan->transition->targets : NULL;
    }
    const struct state_plan *plan =
        block == whole->block ? whole->states.items[0] : as_state(block);
    return plan && plan->whole == whole && plan->state->sort == SORT_PLAIN ? &plan->state->initials
                                                                           : NULL;
}

static void trace_entries(struct build *build, const struct state_plan *plan)
{
    vec_each (struct port *const, source, &plan->block->ports[STATE_ENTER].sources) {
        state_vec *targets = targets_of(plan->whole, (*source)->block);
        if (targets)
            vec_push(build->arena, targets, plan->state);
        else if (!build_has_failed(build))
            build_error(build, block_origin(plan->block), "'%s' cannot lead into '%s'",
                        (*source)->id, plan->block->name);
    }
}

/* Children come after their parents, so their widths are known first. */
static void measure_widths(const struct chart_plan *whole)
{
    for (size_t i = whole->states.count; i-- > 0;) {
        struct state_plan *plan = whole->states.items[i];
        uint32_t total = 0, most = 1;
        vec_each (const struct state *const, child, &plan->state->children) {
            uint32_t width = plan_of(whole, *child)->width;
            total += width;
            most = width > most ? width : most;
        }
        plan->width = plan->state->sort == SORT_PARALLEL && total ? total : most;
    }
}

static void prepare_chart(struct build *build, struct block *block)
{
    const struct chart_plan *whole = block->data;
    for (size_t i = 1; i < whole->states.count; i++)
        trace_entries(build, whole->states.items[i]);
    measure_widths(whole);
}

/* ---- Building ------------------------------------------------------------------------------- */

static void build_initials(struct build *build, const struct state_plan *plan)
{
    const struct state *state = plan->state;
    check_targets(build, plan->whole, &state->initials, state, block_origin(plan->block));
    vec_each (const struct state *const, initial, &state->initials)
        build->outline.elements.items[plan_of(plan->whole, *initial)->block->element].initial =
            true;
}

static void build_internal_events(struct build *build, const struct chart_plan *whole)
{
    struct chart *chart = whole->chart;
    chart->queue = code_cells(&build->program->code, QUEUE_CELLS);
    chart->raised = build_channel(build, NULL, TYPE_NUMBER, 0);
    build->program->channels.items[chart->raised].messages = true;
    struct unit *unit = build_unit(build, whole->block, whole->block->outer, "raised", "a signal");
    emit_read(unit, build_channel_symbol(build, chart->raised));
    build_listen(unit, whole->settle);
    build_discard(unit);
    build_at(build, whole->block, MOMENT_INITIALISE, chart_reset, chart);
}

/* The last atomic state that the defaults lead to. */
static const struct state *first_resting_place(const struct state *state)
{
    while (state->children.count) {
        const state_vec *ways = state->sort == SORT_PARALLEL ? &state->children : &state->initials;
        bool is_plain = ways->count && vec_last(ways)->sort != SORT_HISTORY;
        state = is_plain ? vec_last(ways) : state->children.items[0];
    }
    return state;
}

/* Being in the initial state from the outset is no change that others should react to. */
static void build_outset(struct build *build, const struct chart_plan *whole)
{
    const struct block *block = whole->block;
    const struct chart *chart = whole->chart;
    const struct state *state = first_resting_place(chart->states.items[0]);
    build_initial_value(
        build, block, chart->name,
        names_add(&build->program->code.strings, plan_of(whole, state)->block->name));
    build_initial_value(build, block, chart->entered, build_start_time(build));
    while (state->depth > 1)
        state = state->parent;
    build_initial_value(build, block, plan_of(whole, state)->block->ports[STATE_ACTIVE].channel,
                        block->activity == ROOT_ACTIVITY);
}

static void build_chart(struct build *build, struct block *block)
{
    struct chart_plan *whole = block->data;
    struct chart *chart = whole->chart;
    const struct state_plan *root = whole->states.items[0];
    whole->settle = build_handler(build, block, chart_settle, chart);
    if (!root->state->initials.count && (!build_has_failed(build) || whole->states.count == 1))
        build_error(build, block_origin(block), "the machine needs a state to start in");
    if (build_has_failed(build))
        return;
    vec_each (struct state_plan *const, plan, &whole->states)
        build_initials(build, *plan);
    chart->name = block->ports[CHART_STATE].channel;
    chart->entered = block->ports[CHART_ENTERED].channel;
    chart->round = code_cells(&build->program->code, 1);
    chart->chosen = code_cells(&build->program->code, 1 + root->width);
    build_internal_events(build, whole);
    build_outset(build, whole);
    if (item_text(block->item, "script"))
        build_hook(build, block->activity, MOMENT_START,
                   build_code_handler(build, block, block->activity,
                                      build_action(build, block, block->scope, "script")));
    build_at(build, block, MOMENT_START, chart_start, chart);
    build_at(build, block, MOMENT_STOP, chart_stop, chart);
}

static void check_chart(struct build *build, struct block *block)
{
    const struct chart_plan *whole = block->data;
    if (!whole->chart->mailroom)
        check_events(build, whole);
    if (!build_has_failed(build))
        check_reach(build, whole);
}

const struct kind chart_kind = {
    "chart",
    " script ",
    {
        [CHART_START] = {"start", PORT_MESSAGES},
        [CHART_STATE] = {"state", PORT_LEVEL},
        [CHART_ENTERED] = {"entered", PORT_LEVEL},
        [CHART_ELAPSED] = {"elapsed", PORT_SIGNAL},
    },
    .testifies = true,
    .intrinsics = chart_intrinsics,
    .declare = declare_chart,
    .prepare = prepare_chart,
    .signal = elapsed_time,
    .build = build_chart,
    .check = check_chart,
};

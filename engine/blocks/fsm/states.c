/* The kinds of state, and the stopwatch that gives one its own `elapsed`. */
#include "blocks/fsm/plan.h"

#include "blocks/fsm/accounts.h"
#include "kernel/statistics.h"

static void declare_state(struct build *build, struct block *block);

struct state_plan *as_state(const struct block *block)
{
    return block->kind->declare == declare_state ? block->data : NULL;
}

static enum state_sort sort_of(const struct kind *kind)
{
    return kind == &parallel_kind  ? SORT_PARALLEL
           : kind == &final_kind   ? SORT_FINAL
           : kind == &history_kind ? SORT_HISTORY
                                   : SORT_PLAIN;
}

struct state_plan *add_state(struct build *build, struct chart_plan *whole, struct block *block,
                             struct state *parent)
{
    uint32_t number = names_add(&whole->state_names, parent ? block->name : "");
    if (number < whole->states.count) {
        build_error(build, block_origin(block),
                    "there is already a state '%s', on line %u; states are unique within their "
                    "machine",
                    block->name, (unsigned)block_origin(whole->states.items[number]->block).line);
        return NULL;
    }
    struct state *state = arena_make(build->arena, struct state);
    *state = (struct state){.chart = whole->chart,
                            .sort = sort_of(block->kind),
                            .owner = block->owner,
                            .number = number,
                            .depth = parent ? parent->depth + 1 : 0,
                            .slots = code_cells(&build->program->code, STATE_SLOTS),
                            .parent = parent,
                            .memory = CELL_ZERO};
    struct state_plan *plan = arena_make(build->scratch, struct state_plan);
    *plan = (struct state_plan){.state = state, .block = block, .whole = whole};
    vec_push(build->scratch, &whole->states, plan);
    vec_push(build->arena, &whole->chart->states, state);
    if (parent && state->sort != SORT_HISTORY)
        vec_push(build->arena, &parent->children, state);
    return plan;
}

const char *state_given_name(const struct state_plan *plan)
{
    const char *label = item_text(plan->block->item, "label");
    return word_or(plan->whole->chart->mailroom ? label : NULL, plan->block->name);
}

/* A final state completes its parent, and may complete the parallel states around that. */
static void declare_completion(struct build *build, struct chart_plan *whole, struct state *state)
{
    const struct block *scope = whole->block->scope;
    const struct state_plan *holder = scope->scope ? as_state(scope->scope) : NULL;
    if (state->parent) {
        const char *name = state_given_name(plan_of(whole, state));
        state->done = add_done_event(
            build, whole,
            whole->chart->mailroom ? arena_format(build->scratch, "state.%s", name) : name);
        if (state->parent->sort == SORT_PARALLEL)
            declare_completion(build, whole, plan_of(whole, state->parent)->state);
    } else if (holder) {
        whole->chart->outer = holder->whole->chart;
        state->done = add_done_event(build, holder->whole, scope->name);
    } else if (!scope->scope) {
        whole->chart->ends_run = true;
        build_note_stop(build);
    }
}

static bool may_hold(const struct state *parent, enum state_sort sort)
{
    if (parent->sort == SORT_PARALLEL)
        return sort != SORT_FINAL;
    return parent->sort == SORT_PLAIN && (parent->parent || sort != SORT_HISTORY);
}

static const char *notation_of(const struct block *block)
{
    if (block->kind == &history_kind)
        return item_says(block->item, "type", "deep") ? "state-history-deep" : "state-history";
    if (block->kind == &final_kind)
        return "state-final";
    if (sort_of(block->kind) == SORT_PARALLEL)
        return "state-parallel";
    const struct state_plan *holder = as_state(block->scope);
    return holder && holder->state->sort == SORT_PARALLEL ? "state-region" : "state";
}

static void declare_state(struct build *build, struct block *block)
{
    struct element *element = build_element(build, block, FIGURE_PLACE);
    element->lit = block->ports[STATE_ACTIVE].id;
    element->notation = notation_of(block);
    block->ports[STATE_ACTIVE].type = TYPE_BOOLEAN;
    struct chart_plan *whole = machine_of(build, block);
    if (!whole)
        return;
    const struct state_plan *holder = as_state(block->scope);
    struct state *parent = (holder ? holder : whole->states.items[0])->state;
    if (!may_hold(parent, sort_of(block->kind)))
        build_error(build, block_origin(block), "a <%s> cannot stand here; put it into a <state>",
                    block->kind->name);
    block->data = add_state(build, whole, block, parent);
    if (block->kind == &final_kind)
        declare_completion(build, whole, parent);
}

static void hook_code(struct build *build, struct block *block, const char *name,
                      enum moment moment)
{
    if (!item_text(block->item, name))
        return;
    struct formula code = build_action(build, block, block, name);
    build_hook(build, block->inner_activity, moment,
               build_code_handler(build, block, block->inner_activity, code));
}

static void build_during(struct build *build, const struct state_plan *plan)
{
    struct chart_plan *whole = plan->whole;
    struct source during = item_source(plan->block->item, "during");
    plan->state->during = build_action(build, plan->block, plan->block, "during");
    if (!during.text)
        return;
    if (!whole->ticks)
        build_at(build, whole->block, MOMENT_TICK, chart_tick, whole->chart);
    whole->ticks = true;
    build_require_ticks(build, during.origin, "<during> never runs");
}

static const char *resting_path(struct build *build, const struct state_plan *plan)
{
    const struct block *block = plan->block;
    const char *name = state_given_name(plan);
    return name == block->name
               ? block->path
               : arena_format(build->arena, "%.*s%s",
                              (int)(strlen(block->path) - strlen(block->name)), block->path, name);
}

static void build_state(struct build *build, struct block *block)
{
    const struct state_plan *plan = block->data;
    if (!plan)
        return;
    struct program *program = build->program;
    struct state *state = plan->state;
    state->activity = block->inner_activity;
    state->active = block->ports[STATE_ACTIVE].channel;
    state->name = names_add(&program->code.strings, block->name);
    state->entered = code_cells(&program->code, 1);
    build_inspector(build, block, &state_inspector, state);
    hook_code(build, block, "entry", MOMENT_START);
    hook_code(build, block, "exit", MOMENT_STOP);
    build_during(build, plan);

    build_tally(build, state->active);
    build_statistic(build, "state", block->path, "entries", measure_count,
                    program->activities.items[state->activity].starts);
    build_statistic(build, "state", block->path, "time", measure_area, state->active);
    if (!state->children.count)
        vec_push(build->arena, &program->resting_places,
                 (struct resting_place){resting_path(build, plan),
                                        build_channel_cell(build, state->active)});
}

static void forget(struct run *run, const void *self, double unused)
{
    (void)unused;
    run->cell[((const struct state *)self)->memory] = 0;
}

static void build_history(struct build *build, struct block *block)
{
    const struct state_plan *plan = block->data;
    if (!plan)
        return;
    struct state *history = plan->state;
    const struct state_plan *parent = plan_of(plan->whole, history->parent);
    if (!parent->state->children.count)
        build_error(build, block_origin(block), "'%s' holds no states for '%s' to remember",
                    parent->block->name, block->name);
    if (item_says(block->item, "type", "none"))
        return;
    history->is_deep = item_says(block->item, "type", "deep");
    history->memory = code_cells(&build->program->code, 1 + parent->width);
    vec_push(build->arena, &parent->state->histories, history);
    build_at(build, plan->whole->block, MOMENT_INITIALISE, forget, history);
}

#define STATE_KIND(name, attributes, builder)                                                   \
    {                                                                                           \
        name, attributes,                                                                       \
            {[STATE_ENTER] = {"enter", PORT_LINK}, [STATE_ACTIVE] = {"active", PORT_LEVEL}},    \
            .is_scope = true, .is_activity = true, .testifies = true, .declare = declare_state, \
            .build = (builder)                                                                  \
    }

const struct kind state_kind = STATE_KIND("state", " entry exit during ", build_state);
const struct kind parallel_kind = STATE_KIND("parallel", " entry exit during ", build_state);
const struct kind final_kind = STATE_KIND("final", " entry exit ", build_state);
const struct kind history_kind = STATE_KIND("history", " type ", build_history);

/* ---- The stopwatch: the time since its activity started ------------------------------------- */

enum { STOPWATCH_STARTED, STOPWATCH_OUT };

static struct operand read_stopwatch(struct build *build, struct port *port, struct unit *unit)
{
    (void)build;
    struct operand started = build_read(unit, &port->block->ports[STOPWATCH_STARTED]);
    return emit_operation(unit, OP_SUBTRACT, emit_time(unit), started);
}

static void start_stopwatch(struct run *run, const void *channel, double unused)
{
    (void)unused;
    run_set(run, *(const uint32_t *)channel, run_time(run));
}

static void build_stopwatch(struct build *build, struct block *block)
{
    const uint32_t *channel = &block->ports[STOPWATCH_STARTED].channel;
    build_at(build, block, MOMENT_INITIALISE, start_stopwatch,
             arena_copy(build->arena, channel, 1, sizeof *channel));
}

const struct kind stopwatch_kind = {
    "stopwatch",
    "",
    {[STOPWATCH_STARTED] = {"started", PORT_LEVEL}, [STOPWATCH_OUT] = {"out", PORT_SIGNAL}},
    .signal = read_stopwatch,
    .build = build_stopwatch,
};

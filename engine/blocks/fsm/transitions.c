/* The kind of block for a transition. Its chart has found its ends by the time that it is built. */
#include "blocks/fsm/plan.h"

#include "base/text.h"
#include "blocks/fsm/accounts.h"
#include "kernel/statistics.h"

static void declare_transition(struct build *build, struct block *block)
{
    struct transition_plan *plan = block->data = arena_make(build->scratch, struct transition_plan);
    struct transition *transition = plan->transition = arena_make(build->arena, struct transition);
    plan->whole = machine_of(build, block);
    if (!plan->whole)
        return;
    struct chart *chart = plan->whole->chart;
    transition->chart = chart;
    transition->number = (uint32_t)chart->transitions.count;
    vec_push(build->arena, &chart->transitions, transition);
}

static void prepare_transition(struct build *build, struct block *block)
{
    struct transition_plan *plan = block->data;
    const port_vec *sources = &block->ports[TRANSITION_FROM].sources;
    struct state_plan *from = sources->count == 1 ? as_state(sources->items[0]->block) : NULL;
    if (from && from->whole == plan->whole) {
        plan->from = from;
        plan->transition->from = from->state;
        vec_push(build->scratch, &from->leaving, plan);
        vec_push(build->arena, &from->state->leaving, plan->transition);
    } else if (!build_has_failed(build)) {
        build_error(
            build, block_origin(block),
            "a transition must leave one state; give it a 'from', or put it into the state");
    }
}

/* ---- Its reach ------------------------------------------------------------------------------ */

static bool holds_all(const struct state *state, const state_vec *targets)
{
    vec_each (const struct state *const, target, targets)
        if (!state_is_within((*target)->parent, state))
            return false;
    return state->sort == SORT_PLAIN;
}

/* The innermost state, other than a parallel one, that the transition stays within. */
static const struct state *find_domain(const struct transition *transition, bool is_internal)
{
    if (!transition->targets.count)
        return NULL;
    const struct state *domain = is_internal ? transition->from : transition->from->parent;
    while (domain->parent && !holds_all(domain, &transition->targets))
        domain = domain->parent;
    return domain;
}

/* ---- Its trigger ---------------------------------------------------------------------------- */

static bool may_be_infinite(const struct build *build, struct formula delay, const char *text)
{
    return isinf(build->program->code.cells.items[delay.cell]) ||
           (delay.entry != NO_INDEX && (build->steers_infinity || strstr(text, "inf")));
}

static void build_timer(struct build *build, const struct block *block)
{
    struct transition_plan *plan = block->data;
    struct transition *transition = plan->transition;
    uint32_t activity = plan->from->block->inner_activity;
    transition->trigger = build_delay_formula(build, block, plan->from->block, "after");
    transition->delay = code_cells(&build->program->code, DELAY_CELLS);
    transition->timer = build_handler_in(build, block, activity, transition_time_out, transition);
    build_hook(build, activity, MOMENT_START,
               build_handler_in(build, block, activity, transition_set_timer, transition));
    plan->is_inevitable =
        transition->domain && transition->domain != transition->from &&
        !item_text(block->item, "if") && !build_has_failed(build) &&
        !may_be_infinite(build, transition->trigger, item_text(block->item, "after"));
}

static void build_condition(struct build *build, const struct block *block, const char *attribute)
{
    const struct transition_plan *plan = block->data;
    struct transition *transition = plan->transition;
    const struct block *from = plan->from->block;
    struct unit *unit = build_unit(build, block, from, attribute, "a condition that is waited for");
    struct operand condition = build_attribute(unit, block->item, attribute, TYPE_BOOLEAN, "true");
    struct guard guard = guard_for(plan->whole->settle);
    transition->is_smooth = unit->effects.smooth;
    if (transition->is_smooth)
        guard.notice =
            build_handler_in(build, block, from->inner_activity, transition_notice, transition);
    transition->crossing = (uint32_t)build->program->dynamics.guards.count;
    transition->trigger = build_await(unit, condition, from->inner_activity, guard);
    transition->armed = code_cells(&build->program->code, 1);
    transition->repeats = same(attribute, "if");
    plan->whole->chart->is_watchful = true;
    vec_push(build->arena, &plan->from->state->reactions,
             (struct reaction){transition, NULL, NO_INDEX, NULL});
}

/* Without any trigger, `if` is the condition and not a guard. */
static void build_trigger(struct build *build, const struct block *block)
{
    const struct transition_plan *plan = block->data;
    const struct item *item = block->item;
    bool on = item_text(item, "on"), after = item_text(item, "after"),
         when = item_text(item, "when");
    if (on + after + when > 1)
        build_error(build, item->origin,
                    "a transition takes only one of 'on', 'after' and 'when'; write one for each, "
                    "or test the other with 'if'");
    if (on)
        build_reactions(build, block);
    else if (after)
        build_timer(build, block);
    else
        build_condition(build, block, when ? "when" : "if");
    plan->transition->guard =
        (on || after || when) && item_text(item, "if")
            ? build_varying(build, block, plan->from->block, "if", TYPE_BOOLEAN)
            : (struct formula){NO_INDEX, code_constant(&build->program->code, true)};
}

/* The transition from a history says where to go while that remembers nothing. */
static void build_fallback(struct build *build, const struct block *block, bool has_trigger)
{
    const struct transition_plan *plan = block->data;
    struct state *history = plan->from->state;
    const state_vec *targets = &plan->transition->targets;
    bool is_sound = !has_trigger && !history->fallback && targets->count;
    vec_each (const struct state *const, target, targets)
        is_sound &= (*target)->sort != SORT_HISTORY || (*target)->parent != history->parent ||
                    (history->memory == CELL_ZERO && (*target)->memory != CELL_ZERO);
    if (!is_sound && !build_has_failed(build))
        build_error(build, block_origin(block),
                    "a history takes one transition, its default, which leads to a state and has "
                    "no trigger or guard");
    history->fallback = plan->transition;
}

/* ---- The block ------------------------------------------------------------------------------ */

/* NULL if it has neither trigger nor guard. */
static const char *describe_transition(struct build *build, const struct item *item)
{
    static const struct {
        const char *attribute, *before, *after;
    } parts[] = {{"on", "", ""}, {"after", "after ", ""}, {"when", "when ", ""}, {"if", "[", "]"}};
    struct text note = {.arena = build->scratch};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (item_text(item, parts[i].attribute))
            text_add_format(&note, "%s%s%s%s", note.length ? " " : "", parts[i].before,
                            item_text(item, parts[i].attribute), parts[i].after);
    return note.bytes;
}

/* An arrow to each target, or a loop if there is none. */
static void show_transition(struct build *build, struct block *block, const char *note)
{
    const struct transition_plan *plan = block->data;
    const state_vec *targets = &plan->transition->targets;
    for (size_t i = 0; i == 0 || i < targets->count; i++) {
        const struct state *to = targets->count ? targets->items[i] : plan->from->state;
        struct element *arrow = build_element(build, block, FIGURE_ARROW);
        arrow->from = plan->from->block->element;
        arrow->to = plan_of(plan->whole, to)->block->element;
        arrow->pulse = block->ports[TRANSITION_TAKEN].id;
        arrow->note = note;
        arrow->notation = "transition";
    }
}

static void build_transition(struct build *build, struct block *block)
{
    const struct transition_plan *plan = block->data;
    struct transition *transition = plan->transition;
    if (!plan->from)
        return;
    const struct state *from = transition->from;
    const char *note = describe_transition(build, block->item);
    transition->domain = find_domain(transition, item_says(block->item, "type", "internal"));
    transition->taken = block->ports[TRANSITION_TAKEN].channel;
    transition->count = code_cells(&build->program->code, 1);
    transition->owner = block->owner;
    transition->on = arena_strdup(build->arena, item_text(block->item, "on"));
    build_inspector(build, block, &transition_inspector, transition);
    check_targets(build, plan->whole, &transition->targets,
                  from->sort == SORT_HISTORY ? from->parent : plan->whole->chart->states.items[0],
                  block_origin(block));
    if (from->sort == SORT_FINAL)
        build_error(build, block_origin(block),
                    "'%s' is final, so no transition starts there; make it a <state>, or leave the "
                    "state around it",
                    plan->from->block->name);
    else if (from->sort == SORT_HISTORY)
        build_fallback(build, block, note != NULL);
    else
        build_trigger(build, block);
    transition->action = build_action(build, block, plan->from->block, "do");
    build_statistic(build, "transition", block->path, "count", measure_count, transition->count);
    show_transition(build, block, note);
}

const struct kind transition_kind = {
    "transition",
    " on after when if do type ",
    {[TRANSITION_FROM] = {"from", PORT_LINK}, [TRANSITION_TAKEN] = {"taken", PORT_MESSAGES}},
    .testifies = true,
    .declare = declare_transition,
    .prepare = prepare_transition,
    .build = build_transition,
};

/* Taking transitions: states are left in reverse document order, and entered in document order. */
#include "blocks/fsm/accounts.h"

#include "base/hints.h"

/* ---- Leaving -------------------------------------------------------------------------------- */

static void remember(struct run *run, const struct chart *chart, const struct state *history,
                     const struct state *state)
{
    struct state_span children = active_children(run, chart, state);
    for (size_t i = 0; i < children.count; i++) {
        if (history->is_deep && children.items[i]->children.count)
            remember(run, chart, history, children.items[i]);
        else
            list_add(run, history->memory, children.items[i]->number);
    }
}

static void leave_within(struct run *run, const struct chart *chart, const struct state *state)
{
    struct state_span children = active_children(run, chart, state);
    for (size_t i = children.count; i-- > 0;) {
        const struct state *child = children.items[i];
        vec_each (const struct state *const, history, &child->histories) {
            run->cell[(*history)->memory] = 0;
            remember(run, chart, *history, child);
        }
        leave_within(run, chart, child);
        run_stop_activity(run, child->activity);
        run_set(run, child->active, false);
    }
    run->cell[state->slots + SLOT_CHILD] = 0;
}

void chart_leave_all(struct run *run, const struct chart *chart)
{
    leave_within(run, chart, chart->states.items[0]);
}

/* ---- Completion ----------------------------------------------------------------------------- */

void chart_raise(struct run *run, const struct chart *chart, uint32_t event)
{
    if (chart->mailroom) {
        chart->mailroom->raise(run, chart->mail, chart->event_names.items[event]);
        return;
    }
    run_enqueue(run, chart->queue, event);
    run_set(run, chart->raised, 0);
}

static bool is_complete(const struct run *run, const struct chart *chart, const struct state *state)
{
    if (state->sort != SORT_PARALLEL)
        return chart->states.items[(size_t)run->cell[state->slots + SLOT_CHILD]]->sort ==
               SORT_FINAL;
    for (size_t i = state->children.count; i-- > 0;)
        if (!is_complete(run, chart, state->children.items[i]))
            return false;
    return state->children.count != 0;
}

static void complete(struct run *run, const struct chart *chart, const struct state *state)
{
    if (state->parent) {
        chart_raise(run, chart, state->done);
        if (state->parent->sort == SORT_PARALLEL && is_complete(run, chart, state->parent))
            complete(run, chart, state->parent);
        return;
    }
    if (chart->mailroom) {
        run_stop_activity(run, active_children(run, chart, state).items[0]->activity);
        chart->mailroom->close(run, chart->mail);
    }
    if (chart->outer)
        chart_raise(run, chart->outer, state->done);
    else if (chart->ends_run)
        run_stop(run);
}

/* ---- Entering ------------------------------------------------------------------------------- */

static void mark_way(struct run *run, const struct state *domain, const struct state *target)
{
    for (; target != domain; target = target->parent)
        run->cell[target->parent->slots + SLOT_NEXT] = target->number;
}

/* Marks the way from a domain down to each target, or to what a history stands for. */
static void aim(struct run *run, const struct chart *chart, const struct state *domain,
                const state_vec *targets)
{
    vec_each (const struct state *const, each, targets) {
        const struct state *target = *each, *parent = target->parent;
        mark_way(run, domain, target->sort == SORT_HISTORY ? parent : target);
        size_t remembered = list_length(run, target->memory);
        for (size_t i = 0; i < remembered; i++)
            mark_way(run, parent, chart->states.items[list_item(run, target->memory, i)]);
        if (!remembered && target->fallback) {
            aim(run, chart, parent, &target->fallback->targets);
            run->cell[parent->slots + SLOT_FALLBACK] = target->number;
        }
    }
}

static void act(struct run *run, const struct transition *transition)
{
    if (transition->armed)
        run->cell[transition->armed] = transition->repeats ? ARMED : DISARMED;
    run_value(run, transition->action);
    run_set(run, transition->taken, ++run->cell[transition->count]);
}

/* A history that remembers nothing may lead to another of the same state. */
static void take_default(struct run *run, const struct state *history)
{
    const struct state *next = history->fallback->targets.items[0];
    act(run, history->fallback);
    if (next->parent == history->parent && next->fallback && !list_length(run, next->memory))
        act(run, next->fallback);
}

static void enter_within(struct run *run, const struct chart *chart, const struct state *state);

static void enter(struct run *run, const struct chart *chart, const struct state *state)
{
    run->cell[state->parent->slots + SLOT_CHILD] = state->number;
    run_set(run, chart->name, state->name);
    run_set(run, chart->entered, run_time(run));
    run_set(run, state->active, true);
    vec_each (const struct reaction, reaction, &state->reactions)
        if (reaction->transition->armed)
            run->cell[reaction->transition->armed] = ARMED;
    if (run->witness)
        tell_entry(run, state);
    run_start_activity(run, state->activity);
    if (state->children.count)
        enter_within(run, chart, state);
    else if (state->sort == SORT_FINAL)
        complete(run, chart, state->parent);
}

/* Follows the marks, and wipes them. Where there are none it takes the defaults. */
static void enter_within(struct run *run, const struct chart *chart, const struct state *state)
{
    double *slot = &run->cell[state->slots];
    if (slot[SLOT_NEXT] == 0)
        aim(run, chart, state, &state->initials);
    size_t next = (size_t)slot[SLOT_NEXT], history = (size_t)slot[SLOT_FALLBACK];
    slot[SLOT_NEXT] = slot[SLOT_FALLBACK] = 0;
    if (history)
        take_default(run, chart->states.items[history]);
    if (state->sort == SORT_PARALLEL)
        for (size_t i = 0; i < state->children.count; i++)
            enter(run, chart, state->children.items[i]);
    else
        enter(run, chart, next ? chart->states.items[next] : state->children.items[0]);
}

void chart_enter_all(struct run *run, const struct chart *chart)
{
    enter_within(run, chart, chart->states.items[0]);
}

static IN_LINE void take_chosen(struct run *run, const struct chart *chart, bool is_witnessed)
{
    size_t count = list_length(run, chart->chosen);
    for (size_t i = count; i-- > 0;) {
        const struct transition *transition = chart_chosen(run, chart, i);
        if (is_witnessed)
            follow_transition(run, transition);
        if (transition->domain)
            leave_within(run, chart, transition->domain);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_witnessed)
            follow_transition(run, chart_chosen(run, chart, i));
        act(run, chart_chosen(run, chart, i));
    }
    for (size_t i = 0; i < count; i++) {
        const struct transition *transition = chart_chosen(run, chart, i);
        if (!transition->domain)
            continue;
        if (is_witnessed)
            follow_transition(run, transition);
        aim(run, chart, transition->domain, &transition->targets);
        enter_within(run, chart, transition->domain);
    }
}

void chart_step(struct run *run, const struct chart *chart)
{
    if (run->witness) {
        tell_step(run, chart);
        take_chosen(run, chart, true);
    } else {
        take_chosen(run, chart, false);
    }
}

/* Choosing the transitions of one step. Each active atomic state, in document order, proposes the
 * first enabled transition of the innermost state around it that has one. */
#include "blocks/fsm/accounts.h"

#include "expr/arithmetic.h"

struct selection {
    struct run *run;
    const struct chart *chart;
    uint32_t event;
    const char *letter; /* or NULL */
    double round;
};

/* ---- Which are enabled ---------------------------------------------------------------------- */

bool transition_is_allowed(struct run *run, const struct transition *transition)
{
    bool is_allowed = run_value(run, transition->guard) != 0;
    if (!is_allowed && run->witness)
        tell_guard_failure(run, transition);
    return is_allowed;
}

/* The first to ask uses the change up, but all in the same round see it. */
static bool has_changed(const struct selection *selection, const struct followed *followed)
{
    struct run *run = selection->run;
    double value = run_value(run, followed->value);
    if (differs(value, run->cell[followed->seen])) {
        run->cell[followed->seen] = value;
        run->cell[followed->round] = selection->round;
    }
    return run->cell[followed->round] == selection->round;
}

/* An enabled transition keeps its readiness until it is taken, since another may preempt it. */
static bool condition_enables(struct run *run, const struct transition *transition)
{
    double before = run->cell[transition->armed];
    bool holds = run_value(run, transition->trigger) != 0;
    if ((before == DUE || (before == ARMED && holds)) && transition_is_allowed(run, transition))
        return true;
    run->cell[transition->armed] = holds ? DISARMED : ARMED;
    return false;
}

bool descriptor_matches(const char *descriptor, const char *name)
{
    size_t length = strlen(descriptor);
    return !length || (strncmp(descriptor, name, length) == 0 && strchr(".", name[length]));
}

static bool is_triggered(const struct selection *selection, const struct reaction *reaction)
{
    if (reaction->descriptor)
        return selection->letter && descriptor_matches(reaction->descriptor, selection->letter);
    return reaction->change ? has_changed(selection, reaction->change)
                            : reaction->event == selection->event;
}

static bool enables(const struct selection *selection, const struct reaction *reaction)
{
    if (reaction->transition->armed)
        return !selection->letter && condition_enables(selection->run, reaction->transition);
    return is_triggered(selection, reaction) &&
           transition_is_allowed(selection->run, reaction->transition);
}

/* ---- Conflicts ------------------------------------------------------------------------------ */

static void unchoose(struct run *run, const struct chart *chart, size_t index)
{
    double *item = &run->cell[chart->chosen + 1 + index];
    memmove(item, item + 1, (list_length(run, chart->chosen) - index - 1) * sizeof *item);
    run->cell[chart->chosen]--;
}

/* Of two that would leave the same state the earlier wins, unless the later starts within its
 * source. The chosen domains lie apart and in document order, so only the last ones can conflict,
 * and at most one can lose. */
static void propose(struct run *run, const struct chart *chart, const struct transition *transition)
{
    size_t count = list_length(run, chart->chosen), loser = count;
    for (size_t i = count; transition->domain && i-- > 0;) {
        const struct transition *rival = chart_chosen(run, chart, i);
        if (!rival->domain)
            continue;
        if (!state_is_within(rival->domain, transition->domain) &&
            !state_is_within(transition->domain, rival->domain))
            break;
        if (!state_is_within(transition->from, rival->from)) {
            if (run->witness)
                tell_preemption(run, transition, rival);
            return;
        }
        loser = i;
    }
    if (loser < count && run->witness)
        tell_preemption(run, chart_chosen(run, chart, loser), transition);
    if (loser < count)
        unchoose(run, chart, loser);
    list_add(run, chart->chosen, transition->number);
}

/* ---- The search ----------------------------------------------------------------------------- */

/* An ancestor that an earlier region has reached has had its say, so no guard is tested twice. */
static void search_outwards(const struct selection *selection, const struct state *state)
{
    struct run *run = selection->run;
    for (; state->parent && run->cell[state->slots + SLOT_ROUND] != selection->round;
         state = state->parent) {
        run->cell[state->slots + SLOT_ROUND] = selection->round;
        vec_each (const struct reaction, reaction, &state->reactions) {
            if (enables(selection, reaction)) {
                propose(run, selection->chart, reaction->transition);
                return;
            }
        }
    }
}

static void search_within(const struct selection *selection, const struct state *state)
{
    struct state_span children = active_children(selection->run, selection->chart, state);
    if (!children.count)
        search_outwards(selection, state);
    for (size_t i = 0; i < children.count; i++)
        search_within(selection, children.items[i]);
}

static bool select_all(struct selection selection)
{
    struct run *run = selection.run;
    const struct chart *chart = selection.chart;
    selection.round = ++run->cell[chart->round];
    run->cell[chart->chosen] = 0;
    search_within(&selection, chart->states.items[0]);
    return list_length(run, chart->chosen) != 0;
}

bool chart_select(struct run *run, const struct chart *chart, uint32_t event)
{
    return select_all((struct selection){run, chart, .event = event});
}

bool chart_select_for_letter(struct run *run, const struct chart *chart, const char *name)
{
    return select_all((struct selection){run, chart, NO_INDEX, .letter = name});
}

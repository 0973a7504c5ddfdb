/* The facts of a machine: what it has taken and entered, and what it has not. */
#include "blocks/fsm/accounts.h"

/* The states that a machine rests in. */
static void add_resting(struct text *text, const struct account *account, const struct chart *chart,
                        const struct state *state)
{
    struct state_span children = active_children(account->run, chart, state);
    if (!children.count && state->parent)
        text_add_format(text, "%s%s", text->length ? " and " : "", state_name(account, state));
    for (size_t i = 0; i < children.count; i++)
        add_resting(text, account, chart, children.items[i]);
}

const char *chart_whereabouts(const struct account *account, const struct chart *chart)
{
    struct text text = {.arena = account->arena};
    add_resting(&text, account, chart, chart->states.items[0]);
    return text.length ? arena_format(account->arena, "the machine was in %s", text_string(&text))
                       : "the machine was not running";
}

double transition_due(const struct run *run, const struct transition *transition)
{
    return run->cell[transition->from->entered] + run->cell[transition->delay + DELAY_LENGTH];
}

static void say_way(struct account *account, const struct transition *transition, const char *verb)
{
    const char *from = state_name(account, transition->from);
    if (transition->targets.count)
        account_say(account, "%s %s from %s", state_name(account, transition->targets.items[0]),
                    verb, from);
    else
        account_say(account, "%s %s", owner_name(account->run, transition->owner),
                    same(verb, "was entered") ? "was taken" : "was not taken");
}

static void tell_trigger(struct account *account, const struct transition *transition)
{
    const struct run *run = account->run;
    uint32_t trigger = formula_remark(run, transition->trigger);
    if (transition->on) {
        account_rule(account, "on %s", transition->on);
    } else if (transition->delay) {
        account_rule(account, "after a stay of %s",
                     shown(run->cell[transition->delay + DELAY_LENGTH]).text);
        account_terms(account, trigger);
    } else if (trigger) {
        account_rule(account, transition->is_smooth ? "by a crossing" : "by its condition");
        account_condition(account, trigger, "the condition");
    } else {
        account_rule(account, ", as that needs no trigger");
    }
}

static void word_taking(struct account *account, const void *about)
{
    const struct transition *transition = about;
    say_way(account, transition, "was entered");
    tell_trigger(account, transition);
    account_condition(account, formula_remark(account->run, transition->guard), "the guard");
}

static void word_guard_failure(struct account *account, const void *about)
{
    const struct transition *transition = about;
    say_way(account, transition, "was not entered");
    account_rule(account, ", though %s",
                 transition->on      ? arena_format(account->arena, "%s came", transition->on)
                 : transition->delay ? "its time had come"
                                     : "its condition held");
    account_condition(account, formula_remark(account->run, transition->guard), "the guard");
    if (!account->reasons.count)
        account_reason(account, "the guard is false");
    if (transition->delay)
        account_detail(account,
                       "A delay ends only once in each stay, so the guard is not tried again.");
}

struct contest {
    const struct transition *loser, *winner; /* the second is NULL if the machine stops */
};

static void tell_order(struct account *account, const struct contest *contest)
{
    const struct transition *loser = contest->loser, *winner = contest->winner;
    double due = loser->delay ? transition_due(account->run, loser) : NAN;
    if (!winner) {
        account_reason(account, "it was due at %s, but the state around its machine was left first",
                       shown(due).text);
        return;
    }
    const char *rival = owner_name(account->run, winner->owner);
    if (due > run_time(account->run))
        account_reason(account, "it was due at %s, but %s came first", shown(due).text, rival);
    else if (loser->delay)
        account_reason(account, "it was due at the same time as %s, which was scheduled earlier",
                       rival);
    else if (loser->from == winner->from)
        account_reason(account, "%s was taken, which stands earlier in the model", rival);
    else if (state_is_within(winner->from, loser->from))
        account_reason(account, "%s was taken, since an inner state goes first", rival);
    else
        account_reason(account, "%s leaves the same state, and its region stands earlier", rival);
}

static void word_contest(struct account *account, const void *about)
{
    const struct contest *contest = about;
    say_way(account, contest->loser, "was not entered");
    tell_order(account, contest);
}

static uint32_t testify(struct run *run, enum outcome outcome, const struct transition *transition,
                        struct fact fact)
{
    fact.outcome = outcome;
    fact.subject = transition->owner;
    fact.also = transition->targets.count ? transition->targets.items[0]->owner : 0;
    return run_testify(run, fact);
}

void tell_guard_failure(struct run *run, const struct transition *transition)
{
    testify(run, OUTCOME_MISSED, transition,
            (struct fact){.gap = condition_gap(run, formula_remark(run, transition->guard)),
                          .words = word_guard_failure,
                          .about = transition});
}

void tell_preemption(struct run *run, const struct transition *loser,
                     const struct transition *winner)
{
    struct contest contest = {loser, winner};
    double gap = formula_remark(run, loser->guard) ? NAN
                 : loser->delay                    ? transition_due(run, loser) - run_time(run)
                                                   : 0;
    testify(run, OUTCOME_MISSED, loser,
            (struct fact){.gap = gap,
                          .due = loser->delay ? transition_due(run, loser) : 0,
                          .words = word_contest,
                          .about = &contest});
}

/* Whether one that was not asked shares the winner's trigger. Its guard stays untried, since that
 * might draw. */
static bool is_overshadowed(const struct transition *other, const struct transition *winner)
{
    return other->on && winner->on && same(other->on, winner->on) &&
           (other->from != winner->from || other->number > winner->number);
}

static bool is_chosen(const struct run *run, const struct transition *transition)
{
    for (size_t i = 0; i < list_length(run, transition->chart->chosen); i++)
        if (chart_chosen(run, transition->chart, i) == transition)
            return true;
    return false;
}

static void tell_overshadowed(struct run *run, const struct transition *winner)
{
    for (const struct state *state = winner->from; state->parent; state = state->parent)
        vec_each (const struct transition *const, other, &state->leaving)
            if (is_overshadowed(*other, winner) && !is_chosen(run, *other))
                tell_preemption(run, *other, winner);
}

/* Those of all active states within one. */
static void tell_cancelled_timers(struct run *run, const struct state *state,
                                  const struct transition *winner)
{
    struct state_span children = active_children(run, state->chart, state);
    for (size_t i = 0; i < children.count; i++) {
        tell_cancelled_timers(run, children.items[i], winner);
        vec_each (const struct transition *const, other, &children.items[i]->leaving)
            if ((*other)->delay && run->cell[(*other)->delay + DELAY_PENDING] != 0)
                tell_preemption(run, *other, winner);
    }
}

/* A crossing follows from what has set its values going, unless its state was entered since. */
static uint32_t cause_of_crossing(struct run *run, const struct transition *transition)
{
    const struct guard *guard = &run->program->dynamics.guards.items[transition->crossing];
    uint32_t mover = witness_mover(run, &guard->reads);
    uint32_t entry = witness_last_deed(run, transition->from->owner).serial;
    return entry > mover ? entry : mover;
}

void tell_step(struct run *run, const struct chart *chart)
{
    uint32_t cause = witness_lead(run);
    for (size_t i = 0; i < list_length(run, chart->chosen); i++) {
        const struct transition *transition = chart_chosen(run, chart, i);
        witness_follow(run, transition->is_smooth ? cause_of_crossing(run, transition) : cause);
        tell_overshadowed(run, transition);
        if (transition->domain)
            tell_cancelled_timers(run, transition->domain, transition);
        testify(run, OUTCOME_DONE, transition,
                (struct fact){.words = word_taking, .about = transition});
    }
}

void tell_stop(struct run *run, const struct chart *chart)
{
    tell_cancelled_timers(run, chart->states.items[0], NULL);
}

void follow_transition(struct run *run, const struct transition *transition)
{
    witness_follow(run, witness_last_deed(run, transition->owner).serial);
}

bool history_recalls(const struct run *run, const struct state *target, const struct state *state)
{
    if (target->sort != SORT_HISTORY || state->depth < target->depth)
        return false;
    for (size_t i = 0; i < list_length(run, target->memory); i++)
        if (state_is_within(state->chart->states.items[list_item(run, target->memory, i)], state))
            return true;
    return false;
}

/* The history through which the step in hand enters a state, or NULL. */
static const struct state *recalling_history(const struct run *run, const struct state *state)
{
    for (size_t i = 0; i < list_length(run, state->chart->chosen); i++)
        vec_each (const struct state *const, target, &chart_chosen(run, state->chart, i)->targets)
            if (history_recalls(run, *target, state))
                return *target;
    return NULL;
}

static void word_entry(struct account *account, const void *about)
{
    const struct state *state = about, *parent = state->parent;
    const struct state *history = recalling_history(account->run, state);
    account_say(account, "%s was entered", state_name(account, state));
    if (!parent->parent && !list_length(account->run, state->chart->chosen))
        account_rule(account, "as the initial state");
    else if (parent->parent && parent->sort == SORT_PARALLEL)
        account_rule(account, "as a region of %s", state_name(account, parent));
    else if (history)
        account_rule(account, "by the history %s, since it was active when %s was last left",
                     state_name(account, history), state_name(account, history->parent));
    else if (account->run->cell[state->slots + SLOT_NEXT] != 0)
        account_rule(account, "on the way to a state within it");
    else if (parent->parent)
        account_rule(account, "together with %s", state_name(account, parent));
}

void tell_entry(struct run *run, const struct state *state)
{
    const struct chart *chart = state->chart;
    run->cell[state->entered] = run_time(run);
    for (size_t i = 0; i < list_length(run, chart->chosen); i++) {
        const state_vec *targets = &chart_chosen(run, chart, i)->targets;
        if (targets->count && targets->items[0] == state) {
            follow_transition(run, chart_chosen(run, chart, i));
            return;
        }
    }
    if (state->parent->parent && state->parent->sort == SORT_PARALLEL)
        witness_follow(run, witness_last_deed(run, state->parent->owner).serial);
    run_testify(run,
                (struct fact){OUTCOME_DONE, state->owner, .words = word_entry, .about = state});
}

static void word_drop(struct account *account, const void *about)
{
    const struct inbox *inbox = about;
    account_say(account, "The message on %s was dropped", inbox->name);
    account_reason(account, "%s, and no transition took it",
                   chart_whereabouts(account, inbox->chart));
}

void tell_drop(struct run *run, const struct inbox *inbox)
{
    run_testify(run, (struct fact){OUTCOME_MISSED, inbox->owner, .gap = NAN, .words = word_drop,
                                   .about = inbox});
}

struct ignored {
    const struct chart *chart;
    const char *name;
};

static void word_ignored(struct account *account, const void *about)
{
    const struct ignored *letter = about;
    account_say(account, "The event %s was dropped", letter->name);
    account_reason(account, "%s, and no transition took it",
                   chart_whereabouts(account, letter->chart));
}

void tell_ignored_letter(struct run *run, const struct chart *chart, const char *name)
{
    struct ignored letter = {chart, name};
    run_testify(run, (struct fact){OUTCOME_MISSED, chart->owner, .gap = NAN, .words = word_ignored,
                                   .about = &letter});
}

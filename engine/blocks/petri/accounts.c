#include "blocks/petri/accounts.h"

enum { MOST_RIVALS = 8 };

static const char *name_of(const struct account *account, const struct net_transition *transition)
{
    return owner_name(account->run, transition->owner);
}

static double weight_of(const struct run *run, const struct net_transition *transition)
{
    return run->cell[transition->weight.cell];
}

/* ---- What it lacks -------------------------------------------------------------------------- */

/* How many tokens there are too few in a place, or too many. */
static double shortfall(const struct run *run, const struct bond *bond)
{
    double tokens = run->cell[bond->place->cell];
    double excess =
        fmax(tokens + 1 - bond->below, tokens_left(bond, tokens) - bond->place->capacity);
    return fmax(0, fmax(fmax(bond->takes, bond->at_least) - tokens, excess));
}

static double lacking_tokens(const struct run *run, const struct net_transition *transition)
{
    double total = 0;
    vec_each (const struct bond, bond, &transition->bonds)
        total += shortfall(run, bond);
    return total;
}

static void tell_shortfall(struct account *account, const struct bond *bond)
{
    const char *name = owner_name(account->run, bond->place->owner);
    double tokens = account->run->cell[bond->place->cell], need = fmax(bond->takes, bond->at_least);
    if (tokens < need)
        account_reason(account, "%s held %s of the %s that it needs", name, shown(tokens).text,
                       shown(need).text);
    else if (tokens >= bond->below)
        account_reason(account, "%s held %s and so inhibited it", name, shown(tokens).text);
    else
        account_reason(account, "%s held %s and had no room for more than %s", name,
                       shown(tokens).text, shown(bond->place->capacity).text);
    account_value(account, name, TYPE_NUMBER, tokens);
    account_channel(account, bond->place->channel);
}

/* With all its tokens, it is the guard that has just failed. */
static void tell_lack(struct account *account, const struct net_transition *transition)
{
    vec_each (const struct bond, bond, &transition->bonds)
        if (shortfall(account->run, bond) > 0)
            tell_shortfall(account, bond);
    if (lacking_tokens(account->run, transition) == 0)
        account_condition(account, formula_remark(account->run, transition->guard), "the guard");
}

static double gap_of(const struct run *run, const struct net_transition *transition)
{
    double lacking = lacking_tokens(run, transition);
    return lacking > 0 ? lacking : condition_gap(run, formula_remark(run, transition->guard));
}

/* ---- Firing --------------------------------------------------------------------------------- */

static bool share_a_place(const struct net_transition *a, const struct net_transition *b)
{
    vec_each (const struct bond, one, &a->bonds)
        vec_each (const struct bond, other, &b->bonds)
            if (one->place == other->place && (one->takes > 0 || one->empties) && other->takes > 0)
                return true;
    return false;
}

/* The winner, then the enabled ones that want its tokens, by priority and then by weight. */
static net_transition_vec rivals_of(struct account *account, const struct net_transition *winner)
{
    const struct run *run = account->run;
    net_transition_vec rivals = {0};
    vec_push(account->arena, &rivals, winner);
    for (size_t i = 0; i < (size_t)run->cell[winner->net->candidates]; i++) {
        const struct net_transition *rival = net_candidate(run, winner->net, i);
        if (rival == winner || !share_a_place(rival, winner) || rivals.count == MOST_RIVALS)
            continue;
        vec_push(account->arena, &rivals, rival);
        size_t at = rivals.count - 1;
        for (; at > 1 && rivals.items[at - 1]->priority < rival->priority; at--)
            rivals.items[at] = rivals.items[at - 1];
        rivals.items[at] = rival;
    }
    return rivals;
}

/* False if there was none. */
static bool tell_conflict(struct account *account, const struct net_transition *winner)
{
    net_transition_vec rivals = rivals_of(account, winner);
    if (rivals.count == 1)
        return false;
    bool is_drawn = rivals.items[1]->priority == winner->priority;
    account_rule(account, is_drawn ? "by a random draw among rivals" : "by its priority");
    vec_each (const struct net_transition *const, each, &rivals) {
        bool has_drawn = is_drawn && (*each)->priority == winner->priority;
        double value = has_drawn ? weight_of(account->run, *each) : (*each)->priority;
        account_reason(account, has_drawn ? "%s had the weight %s" : "%s had the priority %s",
                       name_of(account, *each), shown(value).text);
        account_value(account, name_of(account, *each), TYPE_NUMBER, value);
    }
    return true;
}

static void word_firing(struct account *account, const void *about)
{
    const struct net_transition *transition = about;
    account_say(account, "%s fired", name_of(account, transition));
    bool had_rivals = transition->timing == TIMING_IMMEDIATE && tell_conflict(account, transition);
    if (transition->timing != TIMING_IMMEDIATE)
        account_rule(account, transition->timing == TIMING_DELAYED ? "when its delay was over"
                                                                   : "on its trigger");
    vec_each (const struct bond, bond, &transition->bonds) {
        const char *name = owner_name(account->run, bond->place->owner);
        double tokens = account->run->cell[bond->place->cell];
        if (bond->takes == 0 && bond->at_least == 0 && isinf(bond->below))
            continue;
        (had_rivals ? account_detail : account_reason)(account, "%s held %s", name,
                                                       shown(tokens).text);
        if (!had_rivals)
            account_value(account, name, TYPE_NUMBER, tokens);
        account_channel(account, bond->place->channel);
    }
    account_condition(account, formula_remark(account->run, transition->guard), "the guard");
}

void tell_firing(struct run *run, const struct net_transition *transition)
{
    if (transition->timing == TIMING_IMMEDIATE)
        witness_follow(run, (uint32_t)run->cell[transition->enabler]);
    run->cell[transition->net->firing] = transition->number + 1;
    run_testify(run, (struct fact){OUTCOME_DONE, transition->owner, .words = word_firing,
                                   .about = transition});
}

struct loss {
    const struct net_transition *loser, *winner; /* the second may be NULL */
    double due;
};

static const char *how_it_lost(const struct account *account, const struct loss *loss)
{
    const struct net_transition *loser = loss->loser, *winner = loss->winner;
    const struct run *run = account->run;
    if (loss->due > run_time(run))
        return arena_format(account->arena, "before its delay was over at %s",
                            shown(loss->due).text);
    if (winner->timing != loser->timing)
        return "first";
    if (winner->priority != loser->priority)
        return arena_format(account->arena, "with the priority %d against its %d", winner->priority,
                            loser->priority);
    if (loser->timing == TIMING_DELAYED)
        return "first, being due at the same time and enabled earlier";
    return arena_format(account->arena, "by a random draw, with the weight %s against its %s",
                        shown(weight_of(run, winner)).text, shown(weight_of(run, loser)).text);
}

static void word_loss(struct account *account, const void *about)
{
    const struct loss *loss = about;
    account_say(account, "%s lost its turn", name_of(account, loss->loser));
    if (loss->winner)
        account_reason(account, "%s fired %s", name_of(account, loss->winner),
                       how_it_lost(account, loss));
    tell_lack(account, loss->loser);
}

void tell_disabling(struct run *run, const struct net_transition *transition, double due)
{
    const struct net *net = transition->net;
    size_t firing = (size_t)run->cell[net->firing];
    struct loss loss = {transition, firing ? net->transitions.items[firing - 1] : NULL, due};
    if (loss.winner != transition)
        run_testify(run,
                    (struct fact){OUTCOME_MISSED, transition->owner,
                                  .gap = isnan(due) ? 0 : due - run_time(run),
                                  .due = isnan(due) ? 0 : due, .words = word_loss, .about = &loss});
}

static void word_missed_trigger(struct account *account, const void *about)
{
    account_say(account, "%s did not fire", name_of(account, about));
    account_rule(account, ", though its trigger came");
    tell_lack(account, about);
}

void tell_missed_trigger(struct run *run, const struct net_transition *transition)
{
    run_testify(run,
                (struct fact){OUTCOME_MISSED, transition->owner, .gap = gap_of(run, transition),
                              .words = word_missed_trigger, .about = transition});
}

/* ---- The inspector -------------------------------------------------------------------------- */

static bool is_running(const struct run *run, const struct net_transition *transition)
{
    return run->cell[transition->net->epoch] != 0;
}

static bool can_be_given(const struct net *net, const struct place *place)
{
    vec_each (const struct net_transition *const, transition, &net->transitions)
        vec_each (const struct bond, bond, &(*transition)->bonds)
            if (bond->place == place && bond->gives > (bond->empties ? 0 : bond->takes))
                return true;
    return false;
}

static void advise(struct account *account, const struct net_transition *transition)
{
    const struct run *run = account->run;
    bool restarts = run->program->owners.items[transition->owner].activity != ROOT_ACTIVITY;
    const char *unless = restarts ? ", unless its state is entered anew" : "";
    bool is_dead = true;
    vec_each (const struct net_transition *const, other, &transition->net->transitions)
        is_dead &= lacking_tokens(run, *other) > 0;
    if (is_dead)
        account_advise(account,
                       "This is a deadlock: no transition can fire again%s. 'rube check --reach' "
                       "shows the shortest way into one; a transition that takes all it needs at "
                       "once often mends it",
                       unless);
    vec_each (const struct bond, bond, &transition->bonds)
        if (run->cell[bond->place->cell] < fmax(bond->takes, bond->at_least) &&
            !can_be_given(transition->net, bond->place))
            account_advise(account,
                           "Nothing gives tokens to %s, so %s can never fire now%s. Add an arc "
                           "that leads there, or more tokens at the start",
                           owner_name(run, bond->place->owner), name_of(account, transition),
                           unless);
}

static double first_due(const struct run *run, const struct net_transition *transition)
{
    const struct agenda *agenda = &transition->agenda;
    double due = INFINITY;
    double ticket = agenda_newest(run, agenda);
    while (ticket != 0) {
        due = fmin(due, *agenda_values(run, agenda, ticket));
        ticket = agenda_older(run, agenda, ticket);
    }
    return due;
}

static void excuse_transition(struct account *account, const void *self)
{
    const struct net_transition *transition = self;
    struct run *run = account->run;
    if (account_is_dormant(account, transition->owner))
        return;
    if (lacking_tokens(run, transition) > 0 || condition_fails(run, transition->guard)) {
        tell_lack(account, transition);
        advise(account, transition);
    } else if (transition->timing == TIMING_DELAYED) {
        account_reason(account, "it was enabled, but not due until %s",
                       shown(first_due(run, transition)).text);
    } else {
        account_reason(account, "it was enabled, and waiting for its %s",
                       transition->timing == TIMING_TRIGGERED ? "trigger" : "turn");
    }
}

static bool transition_status(struct account *account, const void *self)
{
    const struct net_transition *transition = self;
    account_say(account, "%s has fired %s", name_of(account, transition),
                account_times(account, account->run->cell[transition->count]));
    excuse_transition(account, self);
    return false;
}

/* The guard of a triggered transition may draw, so only its tokens count. */
static double transition_gap(struct run *run, const void *self)
{
    const struct net_transition *transition = self;
    double lacking = lacking_tokens(run, transition);
    if (!is_running(run, transition) || (lacking == 0 && transition->timing == TIMING_TRIGGERED))
        return NAN;
    return lacking > 0 || run_value(run, transition->guard) == 0 ? gap_of(run, transition) : 0;
}

static void foretell_transition(struct account *account, const void *self, struct event event)
{
    (void)event;
    account_say(account, "%s will fire", name_of(account, self));
    account_rule(account, ", if it stays enabled");
}

const struct inspector net_transition_inspector = {.status = transition_status,
                                                   .excuse = excuse_transition,
                                                   .gap = transition_gap,
                                                   .foretell = foretell_transition,
                                                   .absence = "did not fire"};

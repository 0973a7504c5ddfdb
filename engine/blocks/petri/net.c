#include "blocks/petri/net.h"

#include "base/number.h"
#include "blocks/petri/accounts.h"
#include "kernel/ziggurat.h"

double enabling_degree(const struct net_transition *transition, const double *frame)
{
    double degree = INFINITY;
    vec_each (const struct bond, bond, &transition->bonds) {
        double tokens = frame[bond->place->cell], gain = tokens_left(bond, tokens) - tokens;
        double room = bond->place->capacity - tokens;
        if (tokens < bond->takes || tokens < bond->at_least || tokens >= bond->below || gain > room)
            return 0;
        if (bond->takes > 0 && tokens < degree * bond->takes)
            degree = tokens / bond->takes;
        if (gain > 0 && room < degree * gain)
            degree = room / gain;
    }
    return degree < 2 ? 1 : floor(degree);
}

/* How many firings should be in progress. */
static double demand(struct run *run, const struct net_transition *transition)
{
    double degree = enabling_degree(transition, run->cell);
    if (degree == 0 || run_value(run, transition->guard) == 0)
        return 0;
    return degree < transition->servers ? degree : transition->servers;
}

/* ---- Following the marking ------------------------------------------------------------------ */

/* The firings that began last are the first to be given up. */
static void adjust_timers(struct run *run, const struct net_transition *transition, double wanted)
{
    const struct agenda *agenda = &transition->agenda;
    double *running = &run->cell[transition->progress];
    while (*running > wanted) {
        if (run->witness)
            tell_disabling(run, transition,
                           *agenda_values(run, agenda, agenda_newest(run, agenda)));
        agenda_remove(run, agenda, agenda_newest(run, agenda));
        --*running;
    }
    while (*running < wanted) {
        double delay = run_value(run, transition->delay), ticket = agenda_add(run, agenda);
        run_schedule_after(run, delay, transition->priority, transition->timer, ticket);
        ++*running;
        if (!run->witness)
            continue;
        *agenda_values(run, agenda, ticket) = run_time(run) + delay;
        run_testify_delay(
            run, (struct delaying){transition->owner, "a delay", transition->delay, delay, 0});
    }
}

static void adjust_candidates(struct run *run, const struct net_transition *transition,
                              bool is_enabled)
{
    const struct net *net = transition->net;
    double *candidates = run->cell + net->candidates, *place = &run->cell[transition->progress];
    if (is_enabled && *place == 0) {
        *place = ++candidates[0];
        candidates[(size_t)*place] = transition->number;
        if (run->witness)
            run->cell[transition->enabler] = witness_lead(run);
    } else if (!is_enabled && *place != 0) {
        if (run->witness)
            tell_disabling(run, transition, NAN);
        double last = candidates[(size_t)candidates[0]--];
        candidates[(size_t)*place] = last;
        run->cell[net->transitions.items[(size_t)last]->progress] = *place;
        *place = 0;
    }
}

static void examine(struct run *run, const struct net_transition *transition)
{
    if (transition->timing == TIMING_DELAYED)
        adjust_timers(run, transition, demand(run, transition));
    else if (transition->timing == TIMING_IMMEDIATE)
        adjust_candidates(run, transition, demand(run, transition) > 0);
}

static void examine_all(struct run *run, const net_transition_vec *transitions)
{
    vec_each (const struct net_transition *const, transition, transitions)
        examine(run, *transition);
}

/* Tokens are taken and given in one step, so a place that gets its token back disables nothing. */
static void fire(struct run *run, const struct net_transition *transition)
{
    if (run->witness)
        tell_firing(run, transition);
    vec_each (const struct bond, bond, &transition->bonds)
        run_set(run, bond->place->channel, tokens_left(bond, run->cell[bond->place->cell]));
    double count = ++run->cell[transition->count];
    run_value(run, transition->action);
    run_publish(run, transition->outlet, count);
    examine(run, transition);
    vec_each (const struct bond, bond, &transition->bonds)
        if (bond->takes != bond->gives || bond->empties)
            examine_all(run, &bond->place->dependants);
    examine_all(run, &transition->net->guarded);
    if (run->witness)
        run->cell[transition->net->firing] = 0;
}

/* ---- Immediate transitions ------------------------------------------------------------------ */

/* Of exponential times whose rates are the weights, each is the least in proportion to its weight.
 * So rivals can be picked by drawing from their own streams, with none for the whole net. */
static double draw_lot(struct run *run, const struct net_transition *transition)
{
    double weight = run_value(run, transition->weight);
    if (!(weight >= 0) || isinf(weight)) {
        const struct owner *owner = &run->program->owners.items[transition->owner];
        machine_fail(&run->machine, owner->origin,
                     "the weight of '%s' is %s; it must be 0 or more, and finite", owner->path,
                     number_exact(weight).text);
    }
    return weight > 0 ? variate_exponential(&run->streams[transition->stream]) / weight : INFINITY;
}

const struct net_transition *net_candidate(const struct run *run, const struct net *net,
                                           size_t index)
{
    return net->transitions.items[(size_t)run->cell[net->candidates + 1 + index]];
}

static const struct net_transition *pick(struct run *run, const struct net *net)
{
    size_t count = (size_t)run->cell[net->candidates], rivals = 0;
    const struct net_transition *best = net_candidate(run, net, 0);
    for (size_t i = 1; i < count; i++) {
        const struct net_transition *other = net_candidate(run, net, i);
        rivals =
            other->priority > best->priority ? 0 : rivals + (other->priority == best->priority);
        best = other->priority > best->priority ? other : best;
    }
    double least = INFINITY;
    for (size_t i = 0; rivals && i < count; i++) {
        const struct net_transition *other = net_candidate(run, net, i);
        double lot = other->priority == best->priority ? draw_lot(run, other) : INFINITY;
        if (lot < least) {
            least = lot;
            best = other;
        }
    }
    return best;
}

static void schedule_step(struct run *run, const struct net *net)
{
    if (run->cell[net->is_stepping] == 0)
        run_schedule_after(run, net->pace, 0, net->stepper, 0);
    run->cell[net->is_stepping] = 1;
}

static void settle(struct run *run, const struct net *net)
{
    while (run->cell[net->candidates] > 0 && run->stage == RUN_GOING) {
        if (net->pace > 0) {
            schedule_step(run, net);
            return;
        }
        const struct net_transition *transition = pick(run, net);
        run_count_step(run, transition->owner);
        fire(run, transition);
    }
}

/* ---- Handlers ------------------------------------------------------------------------------- */

void place_fill(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct place *place = self;
    run_set(run, place->channel, place->tokens);
}

void place_empty(struct run *run, const void *self, double unused)
{
    (void)unused;
    run_set(run, ((const struct place *)self)->channel, 0);
}

void net_start(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct net *net = self;
    run->cell[net->candidates] = run->cell[net->is_stepping] = 0;
    vec_each (const struct net_transition *const, transition, &net->transitions)
        run->cell[(*transition)->progress] = 0;
    examine_all(run, &net->transitions);
    settle(run, net);
}

void net_step(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct net *net = self;
    run->cell[net->is_stepping] = 0;
    if (run->cell[net->candidates] > 0)
        fire(run, pick(run, net));
    settle(run, net);
}

void net_reconsider(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct net *net = ((const struct net_transition *)self)->net;
    examine_all(run, &net->guarded); /* one change may enable rivals, or several at once */
    settle(run, net);
}

void net_time_out(struct run *run, const void *self, double ticket)
{
    const struct net_transition *transition = self;
    agenda_remove(run, &transition->agenda, ticket);
    run->cell[transition->progress]--;
    fire(run, transition);
    settle(run, transition->net);
}

void net_react(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct net_transition *transition = self;
    if (demand(run, transition) == 0) {
        if (run->witness)
            tell_missed_trigger(run, transition);
        return;
    }
    fire(run, transition);
    settle(run, transition->net);
}

bool net_timer_stands(const struct run *run, const void *self, double ticket)
{
    return agenda_holds(run, &((const struct net_transition *)self)->agenda, ticket);
}

/* Building a Petri net from its blocks: the net, its places and transitions, and their arcs. */
#include "blocks/petri/plan.h"

#include "base/number.h"
#include "base/text.h"
#include "blocks/petri/accounts.h"
#include "kernel/statistics.h"

enum { PLACE_MARKED = LINK_OUT + 1 };

/* Far enough below 2^53 that tokens can be counted exactly. */
static const double most_tokens = 1e12;

/* A whole number from `least` on. It may be infinite only if its default is. */
static double count_of(struct build *build, const struct block *block, const char *name,
                       double least, double fallback)
{
    double count = build_number(build, block, name, RANGE_COUNT, fallback);
    if (count >= least && (count <= most_tokens || count == fallback))
        return count;
    build_error(build, item_source(block->item, name).origin, "'%s' must be from %s to %s, not %s",
                name, number_exact(least).text, number_exact(most_tokens).text,
                number_exact(count).text);
    return fallback;
}

static void warn_if_unused(struct build *build, const struct block *block, const char *name,
                           bool is_used, const char *user)
{
    struct source source = item_source(block->item, name);
    if (source.text && !is_used)
        diag_warning(build->diag, source.origin, "'%s' has no effect here; it is for %s", name,
                     user);
}

/* Tells the arcs that lead to a place or a transition where they end. */
static void claim_arcs(struct build *build, struct block *block)
{
    vec_each (struct port *const, source, &block->ports[LINK_IN].sources) {
        if ((*source)->block->kind == &arc_kind)
            (*source)->block->data = block;
        else
            refuse_connector(build, block, *source);
    }
}

/* ---- Places --------------------------------------------------------------------------------- */

static void declare_place(struct build *build, struct block *block)
{
    block->data = arena_make(build->arena, struct place);
    /* Hooked this early, it is filled before the state's variables take their first values, and
     * emptied after the state's exit code. */
    if (block->activity != ROOT_ACTIVITY) {
        build_at(build, block, MOMENT_INITIALISE, place_fill, block->data);
        build_at(build, block, MOMENT_STOP, place_empty, block->data);
    }
    struct element *element = build_element(build, block, FIGURE_PLACE);
    element->notation = "petri";
    element->current.port = block->ports[LINK_OUT].id;
    element->lit = block->ports[PLACE_MARKED].id;
    vec_push(build->scratch, &element->series,
             (struct series){block->name, block->ports[LINK_OUT].id});
}

static struct operand is_marked(struct build *build, struct port *port, struct unit *unit)
{
    (void)build;
    return emit_operation(unit, OP_LESS, operand_constant(TYPE_NUMBER, 0),
                          build_read(unit, &port->block->ports[LINK_OUT]));
}

static void build_place(struct build *build, struct block *block)
{
    struct place *place = block->data;
    double tokens = place->tokens = count_of(build, block, "tokens", 0, 0);
    build->outline.elements.items[block->element].current.initial = tokens;
    place->capacity = count_of(build, block, "capacity", 0, INFINITY);
    place->channel = block->ports[LINK_OUT].channel;
    place->owner = block->owner;
    place->cell = build_channel_cell(build, place->channel);
    if (tokens > place->capacity)
        build_error(build, block_origin(block), "'%s' has %s tokens, but a capacity of %s",
                    block->name, number_exact(tokens).text, number_exact(place->capacity).text);
    if (block->activity == ROOT_ACTIVITY)
        build_initial_value(build, block, place->channel, tokens);
    build_channel_statistics(build, "place", block->path, place->channel);
}

const struct kind place_kind = {"place",
                                " tokens capacity ",
                                {{"in", PORT_LINK}, {"out", PORT_LEVEL}, {"marked", PORT_SIGNAL}},
                                .declare = declare_place,
                                .prepare = claim_arcs,
                                .signal = is_marked,
                                .build = build_place};

/* ---- Arcs ----------------------------------------------------------------------------------- */

static bool joins(const struct block *from, const struct block *to)
{
    return from->kind == &place_kind && to->kind == &net_transition_kind;
}

static void attach_arc(struct build *build, struct block *block)
{
    struct block *from = edge_source(block), *to = block->data;
    if (!from || !to || !(joins(from, to) || joins(to, from))) {
        if ((from && to) || !build_has_failed(build))
            build_error(build, block_origin(block), "an arc must join a place and a transition");
        block->data = NULL;
        return;
    }
    struct block *transition = joins(from, to) ? to : from;
    vec_push(build->scratch, &((struct net_transition_plan *)transition->data)->arcs, block);

    const char *type = item_text(block->item, "type");
    struct element *arrow = build_element(build, block, FIGURE_ARROW);
    arrow->from = from->element;
    arrow->to = to->element;
    arrow->doer = transition == to ? DOER_TO : DOER_FROM;
    arrow->pulse =
        item_says(block->item, "type", "inhibitor") ? NULL : transition->ports[LINK_OUT].id;
    arrow->note =
        item_says(block->item, "type", "reset") ? "all" : item_text(block->item, "weight");
    arrow->notation = type && !same(type, "normal") ? type : "arc";
}

const struct kind arc_kind = {
    "arc", " weight type ", {{"from", PORT_LINK}, {"to", PORT_MESSAGES}}, .prepare = attach_arc};

static struct bond *bond_with(struct build *build, struct net_transition *transition,
                              struct place *place)
{
    vec_each (struct bond, bond, &transition->bonds)
        if (bond->place == place)
            return bond;
    vec_push(build->arena, &transition->bonds, (struct bond){.place = place, .below = INFINITY});
    return &vec_last(&transition->bonds);
}

static void add_arc(struct build *build, struct net_transition *transition, const struct block *arc)
{
    const struct block *from = edge_source(arc), *to = arc->data;
    bool is_input = joins(from, to);
    struct bond *bond = bond_with(build, transition, (is_input ? from : to)->data);
    struct source type = item_source(arc->item, "type");
    double weight = count_of(build, arc, "weight", 1, 1);
    warn_if_unused(build, arc, "weight", !item_says(arc->item, "type", "reset"),
                   "arcs that count tokens");
    if (!type.text || same(type.text, "normal"))
        *(is_input ? &bond->takes : &bond->gives) += weight;
    else if (!is_input)
        build_error(build, type.origin,
                    "an arc of the type '%s' must lead from the place to the transition",
                    type.text);
    else if (same(type.text, "read"))
        bond->at_least = fmax(bond->at_least, weight);
    else if (same(type.text, "inhibitor"))
        bond->below = fmin(bond->below, weight);
    else if (same(type.text, "reset"))
        bond->empties = true;
    else
        build_error(build, type.origin,
                    "the type must be 'normal', 'read', 'inhibitor' or 'reset'");
}

/* ---- Transitions ---------------------------------------------------------------------------- */

static void declare_transition(struct build *build, struct block *block)
{
    struct net_transition_plan *plan = arena_make(build->scratch, struct net_transition_plan);
    struct net_transition *transition = arena_make(build->arena, struct net_transition);
    block->data = plan;
    plan->transition = transition;
    struct element *element = build_element(build, block, FIGURE_BOX);
    element->notation = item_text(block->item, "after") ? "petri-timed" : "petri";
    element->pulse = block->ports[LINK_OUT].id;
    element->total = (struct gauge){.port = element->pulse, .counts_messages = true};
    element->note = describe_timing(build, block);

    const struct block *whole = build_block_in(build, block->scope, "(petri)");
    if (!whole || whole->kind != &net_kind || whole > block) {
        build_error(build, block_origin(block), "no net '(petri)' comes before this transition");
        return;
    }
    struct net *net = whole->data;
    transition->net = net;
    transition->number = (uint32_t)net->transitions.count;
    vec_push(build->arena, &net->transitions, transition);
    if (item_text(block->item, "if") && !item_text(block->item, "on"))
        vec_push(build->arena, &net->guarded, transition);
}

static void build_guard(struct build *build, struct block *block)
{
    struct net_transition_plan *plan = block->data;
    struct net_transition *transition = plan->transition;
    bool is_awaited = item_text(block->item, "if") && transition->timing != TIMING_TRIGGERED;
    struct unit *unit = build_unit(build, block, block->outer, "if",
                                   is_awaited ? "a condition that is waited for" : NULL);
    struct operand guard = build_attribute(unit, block->item, "if", TYPE_BOOLEAN, "true");
    const struct effects *effects = &unit->effects;
    vec_each (const uint32_t, channel, &effects->channels)
        vec_push(build->scratch, &plan->guard_channels, *channel);
    plan->guard_reads_more =
        effects->signals.count || effects->smooth || effects->draws || effects->acts;
    transition->guard =
        is_awaited ? build_await(unit, guard, block->activity,
                                 guard_for(build_handler(build, block, net_reconsider, transition)))
                   : build_formula(unit, guard);
}

/* Enters a transition among the dependants of the places that can disable it. Returns whether any
 * limits how often it can fire at once. */
static bool follow_places(struct build *build, const struct net_transition *transition,
                          bool *can_be_disabled)
{
    bool is_limited = false;
    vec_each (const struct bond, bond, &transition->bonds) {
        bool limits = bond->takes > 0 || (bond->gives > 0 && isfinite(bond->place->capacity));
        is_limited |= limits;
        if (limits || bond->at_least > 0 || isfinite(bond->below)) {
            vec_push(build->arena, &bond->place->dependants, transition);
            *can_be_disabled = true;
        }
    }
    return is_limited;
}

static double servers_of(struct build *build, const struct block *block)
{
    if (item_says(block->item, "servers", "infinite"))
        return INFINITY;
    double servers = build_number(build, block, "servers", RANGE_COUNT, 1);
    if (servers < 1)
        build_error(build, item_source(block->item, "servers").origin,
                    "'servers' must be 1 or more, or 'infinite'");
    return servers;
}

static void build_timer(struct build *build, struct block *block, struct net_transition *transition)
{
    transition->delay = build_delay_formula(build, block, block->outer, "after");
    transition->timer = build_handler(build, block, net_time_out, transition);
    build->program->handlers.items[transition->timer].stands = net_timer_stands;
    /* For a witness, an entry keeps the time at which it is due. */
    build_agenda(build, block, &transition->agenda, build->options->is_inspected);
}

static void build_weight(struct build *build, struct block *block,
                         struct net_transition *transition)
{
    struct unit *unit = build_unit(build, block, block->outer, "weight", "a weight");
    struct operand weight = build_attribute(unit, block->item, "weight", TYPE_NUMBER, "1");
    if (weight.constant && !(weight.value > 0 && isfinite(weight.value)) && weight.value != 0)
        build_error(build, item_source(block->item, "weight").origin,
                    "the weight of '%s' is %s; it must be 0 or more, and finite", block->path,
                    number_exact(weight.value).text);
    transition->weight = build_formula(unit, weight);
    transition->stream = build_stream(build, arena_format(build->scratch, "%s lot", block->id));
}

static void build_timing(struct build *build, struct block *block,
                         struct net_transition *transition)
{
    bool on = item_text(block->item, "on"), after = item_text(block->item, "after");
    transition->timing = on ? TIMING_TRIGGERED : after ? TIMING_DELAYED : TIMING_IMMEDIATE;
    if (on && after)
        build_error(build, block_origin(block),
                    "a transition takes only one of 'on' and 'after'; write one for each, with a "
                    "place between them");
    else if (on)
        follow_triggers(build, block, build_handler(build, block, net_react, transition),
                        TYPE_UNKNOWN);
    else if (after)
        build_timer(build, block, transition);
    else
        build_weight(build, block, transition);
    warn_if_unused(build, block, "weight", !on && !after, "immediate transitions");
    warn_if_unused(build, block, "servers", after, "transitions with 'after'");

    double priority = build_number(build, block, "priority", RANGE_FINITE, 0);
    if (is_priority(priority))
        transition->priority = (int)priority;
    else
        build_error(build, item_source(block->item, "priority").origin, PRIORITY_DEMAND,
                    number_exact(priority).text);
}

static void build_transition(struct build *build, struct block *block)
{
    const struct net_transition_plan *plan = block->data;
    struct net_transition *transition = plan->transition;
    vec_each (struct block *const, arc, &plan->arcs)
        add_arc(build, transition, *arc);
    build_timing(build, block, transition);
    build_guard(build, block);
    transition->servers = servers_of(build, block);
    transition->action = build_action(build, block, block->outer, "do");
    transition->progress = code_cells(&build->program->code, 1);
    transition->count = code_cells(&build->program->code, 1);
    transition->outlet = block->ports[LINK_OUT].outlet;
    transition->owner = block->owner;
    transition->enabler = code_cells(&build->program->code, 1);
    build_inspector(build, block, &net_transition_inspector, transition);
    build_statistic(build, "transition", block->path, "count", measure_count, transition->count);

    bool can_be_disabled = item_text(block->item, "if") || block->activity != ROOT_ACTIVITY;
    bool is_limited = follow_places(build, transition, &can_be_disabled);
    if (transition->timing != TIMING_DELAYED || build_has_failed(build))
        return;
    if (!is_limited && isinf(transition->servers))
        build_error(build, block_origin(block),
                    "'%s' takes no tokens, so all of its infinitely many servers would start",
                    block->name);
    if (!can_be_disabled && !strstr(item_text(block->item, "after"), "inf"))
        build_note_endless(build, block);
}

const struct kind net_transition_kind = {"net-transition",
                                         " on after if priority weight servers do ",
                                         {{"in", PORT_LINK}, {"out", PORT_MESSAGES}},
                                         .testifies = true,
                                         .declare = declare_transition,
                                         .prepare = claim_arcs,
                                         .build = build_transition};

/* ---- The net -------------------------------------------------------------------------------- */

static void declare_net(struct build *build, struct block *block)
{
    struct net *net = block->data = arena_make(build->arena, struct net);
    net->firing = code_cells(&build->program->code, 1);
    net->epoch = build->program->activities.items[block->activity].epoch;
    block->owner = block->scope->owner;
}

static void build_net(struct build *build, struct block *block)
{
    struct net *net = block->data;
    net->candidates = code_cells(&build->program->code, 1 + net->transitions.count);
    net->is_stepping = code_cells(&build->program->code, 1);
    net->pace = build_number(build, block, "pace", RANGE_POSITIVE, 0);
    if (net->pace > 0)
        net->stepper = build_handler(build, block, net_step, net);
    build_at(build, block, MOMENT_START, net_start, net);
}

const struct kind net_kind = {"net", " pace ", .declare = declare_net, .build = build_net};

/* What `on` can name, and the functions through which code reaches a machine. */
#include "blocks/fsm/plan.h"

#include "base/text.h"

static uint32_t add_event(struct build *build, struct chart_plan *whole, const char *name)
{
    uint32_t number = names_add(&whole->event_names, name);
    if (number < whole->events.count)
        return number;
    vec_push(build->scratch, &whole->events, (struct event_plan){0});
    if (whole->chart->mailroom)
        vec_push(build->arena, &whole->chart->event_names, arena_strdup(build->arena, name));
    return number;
}

uint32_t add_done_event(struct build *build, struct chart_plan *whole, const char *name)
{
    uint32_t number = add_event(build, whole, arena_format(build->scratch, "done.%s", name));
    whole->events.items[number].is_raised = whole->events.items[number].is_awaited = true;
    return number;
}

/* ---- on ------------------------------------------------------------------------------------- */

/* The variable, place or list that is named, which starts anew with its activity; or NULL. */
static const struct block *store_of(struct named named)
{
    if (named.definition)
        return named.definition->block;
    const struct block *block = named.port->block;
    return block->kind == &place_kind || block->kind == &list_kind ? block : NULL;
}

static const struct followed *follow(struct build *build, const struct chart_plan *whole,
                                     struct named named, struct origin origin)
{
    const struct block *block = whole->block;
    struct followed *followed = arena_make(build->arena, struct followed);
    struct unit *unit = build_unit(build, block, block->outer, "change", "a signal");
    struct operand value = require_value(unit, emit_read(unit, build_symbol(build, named)), origin,
                                         TYPE_UNKNOWN, "what is followed");
    if (value.smooth)
        build_error(build, origin,
                    "this signal changes all the time, so there is no one change to act on; sample "
                    "it with a sampler, or look for a crossing with 'when'");
    struct guard guard = guard_for(build_handler(build, block, followed_offer, followed));
    followed->chart = whole->chart;
    followed->value = build_await(unit, value, block->activity, guard);
    followed->seen = code_cells(&build->program->code, 1);
    followed->round = code_cells(&build->program->code, 1);
    build_at(build, block, MOMENT_PREPARE, followed_note, followed);
    const struct block *store = store_of(named); /* its first value within a state is no change */
    if (store && store->activity > block->activity)
        build_hook(build, store->activity, MOMENT_PREPARE,
                   build_handler(build, block, followed_note, followed));
    whole->chart->is_watchful = true;
    return followed;
}

/* The event of a port or variable, which all that wait for it share. */
static uint32_t subscribe(struct build *build, struct chart_plan *whole, struct named named,
                          struct origin origin)
{
    const char *id = named.port ? named.port->id : named.definition->id;
    size_t known = whole->events.count;
    uint32_t event = add_event(build, whole, arena_format(build->scratch, " %s", id));
    if (event < known)
        return event;
    build_show_listening(build, whole->block, named.port);
    if (named.port && named.port->cargo == CARGO_MESSAGES) {
        struct inbox *inbox = arena_make(build->arena, struct inbox);
        *inbox = (struct inbox){whole->chart, event, named.port->id, whole->block->owner};
        build_on(build, whole->block, named,
                 build_handler(build, whole->block, inbox_receive, inbox), origin);
    } else {
        whole->events.items[event].followed = follow(build, whole, named, origin);
    }
    return event;
}

static void add_reaction(struct build *build, const struct transition_plan *plan, uint32_t event)
{
    struct event_plan *known = &plan->whole->events.items[event];
    known->is_awaited = true;
    vec_push(build->arena, &plan->from->state->reactions,
             (struct reaction){plan->transition, known->followed, event, NULL});
}

/* "a.*" and "a." mean the same as "a", and "*" every letter. */
static char *bare_descriptor(char *word)
{
    size_t length = strlen(word);
    length -= word[length - 1] == '*' && (length == 1 || word[length - 2] == '.');
    length -= length && word[length - 1] == '.';
    word[length] = '\0';
    return word;
}

/* Where one descriptor covers another, a guard that fails would be tried twice. */
static void await_letters(struct build *build, const struct transition_plan *plan, const char *on)
{
    string_vec words = {0};
    for (char *word; (word = next_word(build->arena, &on));)
        vec_push(build->scratch, &words, bare_descriptor(word));
    for (size_t i = 0; i < words.count; i++) {
        bool is_covered = false;
        for (size_t k = 0; k < words.count; k++)
            is_covered |= descriptor_matches(words.items[k], words.items[i]) &&
                          (k < i || !same(words.items[k], words.items[i]));
        if (!is_covered)
            vec_push(build->arena, &plan->from->state->reactions,
                     (struct reaction){plan->transition, NULL, NO_INDEX, words.items[i]});
    }
}

/* A name means the internal event, as well as any port or variable that it may name. */
void build_reactions(struct build *build, const struct block *block)
{
    const struct transition_plan *plan = block->data;
    struct source on = item_source(block->item, "on");
    if (!next_word(build->scratch, &(const char *){on.text}))
        build_error(build, on.origin, "'on' must name a port, a variable or an event");
    if (plan->whole->chart->mailroom) {
        await_letters(build, plan, on.text);
        return;
    }
    for (const char *name; (name = next_word(build->scratch, &on.text));) {
        struct named named = build_find(build, plan->from->block, name);
        uint32_t event = add_event(build, plan->whole, name);
        add_reaction(build, plan, event);
        if (named.port || named.definition)
            add_reaction(build, plan, subscribe(build, plan->whole, named, on.origin));
        else if (!plan->whole->events.items[event].needed_by)
            plan->whole->events.items[event].needed_by = block;
    }
}

static void report_unraised(struct build *build, const struct chart_plan *whole,
                            const struct block *transition, const char *name)
{
    const struct transition_plan *plan = transition->data;
    struct suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < whole->events.count; i++)
        if (whole->events.items[i].is_raised)
            suggestion_offer(&suggestion, whole->event_names.list.items[i]);
    build_error(build, item_source(transition->item, "on").origin,
                "unknown port or variable '%s', and no such event is raised%s", name,
                suggestion.best ? suggestion_text(build->scratch, &suggestion)
                                : build_suggest(build, plan->from->block, name));
}

void check_events(struct build *build, const struct chart_plan *whole)
{
    for (size_t i = 0; i < whole->events.count && !diag_saturated(build->diag); i++) {
        const struct event_plan *event = &whole->events.items[i];
        const char *name = whole->event_names.list.items[i];
        if (event->needed_by && !event->is_raised)
            report_unraised(build, whole, event->needed_by, name);
        else if (!event->is_awaited)
            diag_warning(build->diag, event->raised_at, "no transition waits for '%s'", name);
    }
}

/* ---- raise and in --------------------------------------------------------------------------- */

/* The one argument of a call, bare or in quotes; or NULL, which is reported. */
static const char *name_in_call(struct unit *unit, const struct node *call, const char *what)
{
    const struct node *name = call->first;
    if (call->count == 1 && (name->kind == NODE_NAME || name->kind == NODE_STRING) && *name->text &&
        !strchr(name->text, ' '))
        return name->text;
    diag_error(unit->diag, call->origin, "%s() takes the name of %s", call->text, what);
    return NULL;
}

static double raise_event(struct machine *machine, const double *arguments,
                          const struct native_call *call)
{
    (void)arguments;
    chart_raise(run_of(machine), call->data, call->number);
    return 0;
}

static struct operand compile_raise(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    struct build *build = build_of(unit);
    note_action(unit, call->origin, "raise an event");
    struct chart_plan *whole = NULL;
    for (const struct block *scope = scope_of(unit); scope && !whole; scope = scope->outer)
        whole = machine_in(build, scope, "");
    const char *name = name_in_call(unit, call, "an event");
    if (!whole)
        diag_error(unit->diag, call->origin, "there is no <fsm> around this code to raise it in");
    if (!whole || !name)
        return operand_faulty();
    uint32_t event = add_event(build, whole, name);
    whole->events.items[event].is_raised = true;
    whole->events.items[event].raised_at = call->first->origin;
    return emit_native(unit, (struct native_call){raise_event, whole->chart, event, call->origin},
                       TYPE_NOTHING, NULL, 0);
}

/* Looks outwards for a machine with such a state, which may be written "block.State". */
static struct block *find_state(struct unit *unit, const char *written, struct origin origin)
{
    const char *dot = strrchr(written, '.'), *name = dot ? dot + 1 : written;
    const char *path = arena_format(unit->arena, "%.*s", (int)(name - written), written);
    struct suggestion suggestion = {.wanted = name};
    for (const struct block *scope = scope_of(unit); scope; scope = scope->outer) {
        const struct chart_plan *whole = machine_in(build_of(unit), scope, path);
        if (!whole)
            continue;
        uint32_t number = names_find(&whole->state_names, name);
        if (number != NO_INDEX && number != 0)
            return whole->states.items[number]->block;
        for (size_t i = 1; i < whole->states.count && !diag_saturated(unit->diag); i++)
            suggestion_offer(&suggestion, whole->state_names.list.items[i]);
    }
    diag_error(unit->diag, origin, "unknown state '%s'%s", written,
               suggestion_text(unit->arena, &suggestion));
    return NULL;
}

static struct operand compile_in(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    const char *name = name_in_call(unit, call, "a state");
    struct block *state = name ? find_state(unit, name, call->first->origin) : NULL;
    if (state && state->kind == &history_kind)
        diag_error(unit->diag, call->first->origin, "'%s' is a history, which is never active",
                   name);
    return state ? build_read(unit, &state->ports[STATE_ACTIVE]) : operand_faulty();
}

const struct intrinsic chart_intrinsics[] = {
    {"raise", compile_raise, NULL}, {"in", compile_in, NULL}, {0}};

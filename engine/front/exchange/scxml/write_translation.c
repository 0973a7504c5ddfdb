/* The actions and triggers of a machine, in the terms of SCXML. */
#include "front/exchange/scxml/write_translation.h"

#include "base/number.h"
#include "base/text.h"
#include "kernel/random.h"

#include <math.h>

typedef VEC(xmlNode *) element_vec;

/* ---- Actions -------------------------------------------------------------------------------- */

static void add_code(struct translation *whole, struct node *block, const xmlNode *element,
                     const char *part)
{
    struct source source = source_of(whole->arena, element, part);
    if (!source.text)
        return;
    struct node *piece = parse_statements(whole->arena, source, whole->job->diag);
    *(block->last ? &block->last->next : &block->first) = piece;
    block->last = piece;
    block->count++;
}

/* The code of an element and of its children of some name is one action, which a `return` ends.
 * It comes to stand in the `do` of `holder`, and the other children go. */
static void translate_action(struct passage *passage, xmlNode *element, const char *name,
                             xmlNode *holder)
{
    struct node block = {.kind = NODE_BLOCK};
    add_code(passage->whole, &block, element, "do");
    for (xmlNode *child = xmlFirstElementChild(element), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        if (xml_is(child, name) && child != holder) {
            add_code(passage->whole, &block, child, "do");
            add_code(passage->whole, &block, child, ORIGIN_TEXT);
            xml_remove(child);
        }
    }
    xml_set(passage->whole->arena, holder, "do", translate_statements(passage, &block));
}

static void translate_state_action(struct translation *whole, xmlNode *state, const char *action)
{
    xmlNode *first = xmlFirstElementChild(state);
    while (first && !xml_is(first, action))
        first = xmlNextElementSibling(first);
    if (!first)
        return;
    xmlNode *holder = xml_add_before(whole->arena, first, action);
    xml_set(whole->arena, holder, "origin", xml_get(first, "origin"));
    struct passage passage = begin_passage(whole, state);
    passage.is_early = same(action, "exit");
    translate_action(&passage, state, action, holder);
}

/* ---- Triggers ------------------------------------------------------------------------------- */

static struct passage passage_of(struct translation *whole, xmlNode *transition)
{
    const char *from = xml_get(transition, "from");
    xmlNode *source = from ? state_named(whole, from) : NULL;
    return begin_passage(whole, source ? source : transition->parent);
}

static const struct node *parsed(struct translation *whole, const xmlNode *element,
                                 const char *attribute)
{
    return parse_expression(whole->arena, source_of(whole->arena, element, attribute),
                            whole->job->diag);
}

/* Whole numbers where they will do, since some processors read no fractions. */
const char *delay_text(struct arena *arena, double seconds)
{
    double millis = round(seconds * 1000);
    if (seconds != floor(seconds) && millis / 1000 == seconds)
        return arena_format(arena, "%sms", number_exact(millis).text);
    return arena_format(arena, "%ss",
                        (seconds < 1e-6 ? number_fixed(seconds, 15) : number_exact(seconds)).text);
}

static void translate_delay(struct translation *whole, xmlNode *transition)
{
    struct arena *arena = whole->arena;
    struct passage passage = passage_of(whole, transition);
    const struct node *delay = parsed(whole, transition, "after");
    const char *seconds = translate_expression(&passage, delay, AS_SUM);
    bool is_fixed = delay->kind == NODE_NUMBER && isfinite(delay->number);
    xml_set(arena, transition, "after",
            is_fixed ? delay_text(arena, delay->number) : arena_format(arena, "%s + 's'", seconds));
    if (!is_fixed)
        xml_set(arena, transition, "finite", arena_format(arena, "isFinite(%s)", seconds));
}

/* The one input that a transition waits for, or NULL. */
static const char *sole_input(struct passage *passage, const xmlNode *transition)
{
    const char *on = xml_get(transition, "on");
    const char *first = on ? next_word(passage->whole->arena, &on) : NULL;
    if (!first || next_word(passage->whole->arena, &on))
        return NULL;
    const struct declared *declared = find_declared(passage, first, false);
    return declared && xml_is(declared->element, "input") ? first : NULL;
}

/* A condition that an input makes true competes with the transitions that wait for that input, so
 * it gets a twin that does so too. */
static xmlNode *add_twin(struct arena *arena, xmlNode *transition, const struct names *inputs)
{
    struct text on = {.arena = arena};
    vec_each (const char *const, input, &inputs->list)
        text_add_format(&on, "%s ", *input);
    xmlNode *twin = xmlAddPrevSibling(transition, xml_copy(arena, transition));
    xml_set(arena, twin, "on", text_string(&on));
    return twin;
}

static struct needs translate_guard(struct translation *whole, xmlNode *transition,
                                    const struct node *guard)
{
    struct passage passage = passage_of(whole, transition);
    passage.trigger = sole_input(&passage, transition);
    passage.is_early = xml_get(transition, "on") && !passage.trigger;
    if (guard)
        xml_set(whole->arena, transition, "if", translate_expression(&passage, guard, AS_ANY));
    return passage.needs;
}

static void translate_transition(struct translation *whole, xmlNode *transition,
                                 element_vec *triggered)
{
    struct passage action = passage_of(whole, transition);
    action.trigger = sole_input(&action, transition);
    const char *part = xml_get(transition, "when") ? "when" : "if";
    const struct node *guard = xml_get(transition, part) ? parsed(whole, transition, part) : NULL;
    struct needs needs = translate_guard(whole, transition, guard);
    translate_action(&action, transition, "script", transition);
    if (xml_get(transition, "on")) {
        vec_push(whole->arena, triggered, transition);
    } else if (xml_get(transition, "after")) {
        translate_delay(whole, transition);
    } else if (needs.inputs.list.count) {
        xmlNode *twin = add_twin(whole->arena, transition, &needs.inputs);
        translate_guard(whole, twin, guard);
        vec_push(whole->arena, triggered, twin);
    }
}

/* ---- Events, once it is known which inputs are read and which events are raised ------------- */

static void prefix(struct arena *arena, xmlNode *element, const char *attribute, const char *text)
{
    const char *old = xml_get(element, attribute);
    xml_set(arena, element, attribute, arena_format(arena, "%s%s", text, old ? old : ""));
}

static void store_input(struct passage *passage, xmlNode *transition, const struct declared *input)
{
    struct arena *arena = passage->whole->arena;
    const char *value = passage->trigger ? "_event.data" : latest_input(arena, input);
    prefix(arena, transition, "do", arena_format(arena, "%s = %s;\n", input->name, value));
}

static void require_exact_names(struct arena *arena, xmlNode *transition, const char *names)
{
    const char *guard = xml_get(transition, "if");
    const char *test = arena_format(arena, "[%s].indexOf(_event.name) >= 0", names);
    xml_set(arena, transition, "if", guard ? arena_format(arena, "%s && (%s)", test, guard) : test);
}

/* The descriptor `a` matches the event `a.b` too, which `on` does not. */
static void translate_events(struct translation *whole, xmlNode *transition)
{
    struct arena *arena = whole->arena;
    struct passage passage = passage_of(whole, transition);
    struct source on = source_of(arena, transition, "on");
    struct text descriptors = {.arena = arena}, quoted = {.arena = arena};
    bool matches_more = false;
    passage.trigger = sole_input(&passage, transition);
    for (const char *word; (word = next_word(arena, &on.text));) {
        const struct declared *declared = find_declared(&passage, word, false);
        if (declared ? !xml_is(declared->element, "input") : same(word, "state"))
            diag_error(whole->job->diag, on.origin,
                       "SCXML cannot wait for '%s' to change; raise an event where it does", word);
        else if (declared && xmlFirstElementChild(declared->element))
            store_input(&passage, transition, declared);
        const char *name = event_name(whole, word, on.origin);
        matches_more |= names_find(&whole->stems, name) != NO_INDEX;
        text_add_format(&descriptors, "%s%s", descriptors.length ? " " : "", name);
        text_add_format(&quoted, "%s'%s'", quoted.length ? ", " : "", name);
    }
    xml_set(arena, transition, "on", text_string(&descriptors));
    if (matches_more)
        require_exact_names(arena, transition, text_string(&quoted));
}

/* ---- The whole ------------------------------------------------------------------------------ */

static void add_words(struct names *names, const char *list)
{
    for (const char *word; (word = next_word(names->arena, &list));)
        names_add(names, word);
}

/* In a machine of JavaScript only `after` and `when` are in our language. */
static void translate_trigger(struct translation *whole, xmlNode *transition)
{
    if (xml_get(transition, "after"))
        translate_delay(whole, transition);
    else if (xml_get(transition, "when"))
        translate_guard(whole, transition, parsed(whole, transition, "when"));
}

static void translate_part(struct translation *whole, xmlNode *part, element_vec *triggered)
{
    if (xml_is(part, "transition") && is_in_javascript(part)) {
        translate_trigger(whole, part);
    } else if (xml_is(part, "transition")) {
        translate_transition(whole, part, triggered);
    } else if (!is_in_javascript(part)) {
        translate_state_action(whole, part, "entry");
        translate_state_action(whole, part, "exit");
    }
}

static void finish_declaration(struct translation *whole, const struct declared *declared)
{
    xmlNode *element = declared->element;
    if (xml_is(element, "input") && xmlFirstElementChild(element))
        translate_events(whole, xmlFirstElementChild(element));
    else if (xml_is(element, "function") && !declared->is_begun)
        diag_warning(
            whole->job->diag, xml_origin(whole->arena, element),
            "the function '%s' is left out of the SCXML, since the machine does not use it",
            xml_get(element, "name"));
}

void translate_machine(struct exchange *job, xmlNode *mxl, struct names *lacking)
{
    struct arena *arena = job->arena;
    struct names empty = {.arena = arena};
    struct translation whole = {job,
                                arena,
                                mxl,
                                .keys = empty,
                                .state_ids = empty,
                                .globals = empty,
                                .helpers = empty,
                                .stems = empty};
    add_words(&whole.stems, "after done done.state error");
    add_words(lacking, "time state elapsed");
    for (size_t i = 0; distribution_at(i); i++)
        names_add(lacking, distribution_at(i)->name);
    gather_names(&whole, lacking);
    xml_set(arena, mxl, "whole", global_name(&whole, "machine", "own"));
    vec_each (struct declared *const, declared, &whole.declared)
        if (is_data((*declared)->element))
            translate_declaration(&whole, *declared);
    element_vec triggered = {0};
    for (xmlNode *part = mxl; part; part = next_part(part, mxl))
        translate_part(&whole, part, &triggered);
    vec_each (xmlNode *const, transition, &triggered)
        translate_events(&whole, *transition);
    vec_each (struct declared *const, declared, &whole.declared)
        finish_declaration(&whole, *declared);
}

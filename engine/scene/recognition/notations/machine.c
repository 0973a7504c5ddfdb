/* Drawings of state machines. */
#include "base/number.h"
#include "base/text.h"
#include "scene/recognition/notations/author.h"
#include "scene/recognition/notations/phrases.h"

#define ROLES "state final history parallel"

/* What a transition's text comes to. */
struct rule {
    const char *on, *after, *when, *guard, *action;
    bool is_last_resort;
};

struct chart {
    struct author *author;
    const struct drawn_node *nodes;
    const struct drawn_arrow *arrows;
    uint32_t node_count, arrow_count;
    struct rule *rules;   /* by arrow */
    index_vec *members;   /* by node: those that it holds */
    uint32_t *machine_of; /* by node */
    bool *is_marked;      /* by node: as the one to start in */
};

static bool is_transition(const struct drawn_arrow *arrow)
{
    return arrow->from != NO_INDEX;
}

/* ---- Transitions ---------------------------------------------------------------------------- */

static const char *both(struct arena *arena, const char *first, const char *second)
{
    return first && second ? arena_format(arena, "(%s) and (%s)", first, second)
           : first         ? first
                           : second;
}

/* The test for values on the input 'in', such as "0, 1"; NULL unless all parts are numbers. */
static const char *test_for_values(struct arena *arena, const string_vec *parts)
{
    struct text test = {.arena = arena};
    vec_each (const char *, part, parts) {
        double number;
        if (!number_parse(*part, &number) || !isfinite(number))
            return NULL;
        text_add_format(&test, "%sin == %s", test.length ? " or " : "", number_exact(number).text);
    }
    return test.bytes;
}

static const char *inputs_named(struct arena *arena, const string_vec *parts)
{
    struct text inputs = {.arena = arena};
    vec_each (const char *, part, parts) {
        bool is_completion = strncmp(*part, "done.", strlen("done.")) == 0;
        const char *input = is_completion ? *part : identifier_from(arena, *part);
        if (input)
            text_add_format(&inputs, "%s%s%s", inputs.length ? " " : "", input,
                            is_among(input, BUILT_IN) ? "_" : "");
    }
    return inputs.bytes;
}

static void read_trigger(struct arena *arena, const char *trigger, struct rule *rule)
{
    rule->after = read_delay(arena, trigger);
    rule->when = rule->after ? NULL : read_condition(arena, trigger);
    if (rule->after || rule->when)
        return;
    string_vec parts = split_outside_brackets(arena, trigger, ",|;");
    const char *test = test_for_values(arena, &parts);
    rule->on = test ? "in" : inputs_named(arena, &parts);
    rule->guard = both(arena, test, rule->guard);
}

/* The time in the last line of "Red", "30 s"; or NULL. */
static const char *stay_in(struct arena *arena, const struct drawn_node *node)
{
    return node->inside.count > 1 ? read_delay(arena, plain_signs(arena, vec_last(&node->inside)))
                                  : NULL;
}

static struct rule rule_of(struct author *author, const struct drawn_arrow *arrow)
{
    const struct tags *tags = &arrow->tags;
    struct phrase phrase = read_phrase(author->arena, arrow->text);
    struct rule rule = {.is_last_resort = is_among(phrase.guard, "else otherwise"),
                        .action = phrase.action};
    rule.guard = tags_get(tags, "if")  ? tags_get(tags, "if")
                 : rule.is_last_resort ? NULL
                                       : phrase.guard;
    rule.on = tags_get(tags, "on");
    rule.when = tags_get(tags, "when");
    if (tags_get(tags, "after"))
        rule.after = delay_from(author->arena, tags_get(tags, "after"));
    if (phrase.trigger && !rule.on && !rule.when && !rule.after)
        read_trigger(author->arena, phrase.trigger, &rule);
    if (rule.on && !tags_get(tags, "on") && resembles_delay(author->arena, phrase.trigger))
        doubt_arrow(author, arrow,
                    arena_format(author->arena,
                                 "its text is taken as the input '%s'; for a delay write it like "
                                 "'after 30' or '30 s'",
                                 rule.on));
    if (!arrow->text && !rule.on && !rule.when && !rule.after)
        rule.after = stay_in(author->arena, &author->graph->nodes.items[arrow->from]);
    if (rule.on || rule.when || rule.after || rule.guard)
        return rule;
    if (phrase.trigger)
        doubt_arrow(author, arrow, "its text names no input, so it is taken after 1");
    *(rule.is_last_resort ? &rule.guard : &rule.after) = rule.is_last_resort ? "true" : "1";
    return rule;
}

static void add_transition(const struct chart *chart, xmlNode *fsm, uint32_t index)
{
    struct author *author = chart->author;
    const struct drawn_arrow *arrow = &chart->arrows[index];
    const struct rule *rule = &chart->rules[index];
    xmlNode *transition = author_add_arrow(author, fsm, "transition", arrow);
    author_set(author, transition, "on", rule->on);
    author_set(author, transition, "after", rule->after);
    author_set(author, transition, "when", rule->when);
    author_set(author, transition, "if", rule->guard);
    author_set(author, transition, "do", rule->action);
    author_copy_tags(author, transition, &arrow->tags, "do type", "on after when if");
    author_add_text(author, transition, "script", arrow->tags.code);
    author_allow_for(author, rule->after);
}

/* ---- States --------------------------------------------------------------------------------- */

static const char *kind_of(const struct chart *chart, const struct drawn_node *node)
{
    const char *role = tags_get(&node->tags, "role");
    if (is_among(role, ROLES))
        return loose_name(chart->author->arena, role);
    if (role)
        doubt_node(chart->author, node,
                   arena_format(chart->author->arena,
                                "a state machine has no role '%s', so it is a state; choose state, "
                                "final, history, parallel or initial",
                                role));
    if (node->holder != NO_INDEX && (same(node->name, "H") || same(node->name, "H*")))
        return "history";
    bool is_bulls_eye = node->is_double && !node->inside.count && node->named_by == NAMED_BY_EDITOR;
    return is_bulls_eye && !node->outs.count ? "final" : "state";
}

static void add_action(struct author *author, xmlNode *state, const char *moment, const char *code)
{
    author_add_text(author, state, moment, code);
    if (code && same(moment, "during") && !xml_get(author->simulation, "step")) {
        author_set(author, author->simulation, "step", "1");
        author->is_endless = true;
    }
}

/* A line such as "exit / beep" below the name. A mere assignment runs on entry. */
static const char *code_in_line(struct arena *arena, const char *line, const char **moment)
{
    static const char *const words[] = {"entry", "exit", "during", "do"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *moment = same(words[i], "do") ? "during" : words[i];
        if (after_word(line, words[i]))
            return as_statements(arena, plain_signs(arena, after_word(line, words[i])));
    }
    *moment = "entry";
    bool assigns = strchr(line, '=') && strcspn(line, "=") < strcspn(line, "/[<>");
    return assigns ? plain_signs(arena, line) : NULL;
}

static void add_actions(const struct chart *chart, xmlNode *state, const struct drawn_node *node)
{
    struct author *author = chart->author;
    const string_vec *lines = node->inside.count ? &node->inside : &node->beside;
    for (size_t i = lines == &node->inside ? node->name_lines : 1; i < lines->count; i++) {
        const char *moment, *code = code_in_line(author->arena, lines->items[i], &moment);
        add_action(author, state, moment, code);
    }
    for (const char *list = "entry exit during", *moment;
         (moment = next_word(author->arena, &list));)
        add_action(author, state, moment, tags_get(&node->tags, moment));
    add_action(author, state, "entry", node->tags.code);
}

static uint32_t choose_initial(const struct chart *chart, const index_vec *states)
{
    uint32_t marked = NO_INDEX, first = NO_INDEX;
    vec_each (const uint32_t, state, states) {
        if (chart->is_marked[*state] && marked != NO_INDEX)
            doubt_node(
                chart->author, &chart->nodes[*state],
                "another state is marked as the first too, and goes before it; remove one mark");
        else if (chart->is_marked[*state])
            marked = *state;
        if (!xml_is(chart->author->elements[*state], "history") &&
            (first == NO_INDEX ||
             reading_order(chart->author, *state) < reading_order(chart->author, first)))
            first = *state;
    }
    if (marked == NO_INDEX && first != NO_INDEX && states->count > 1)
        doubt_node(chart->author, &chart->nodes[first],
                   "no state is marked as the first, so this one at the top left starts; draw an "
                   "arrow from a dot, or tag one with 'initial: yes'");
    return marked != NO_INDEX ? marked : first;
}

/* Without the time that is written below it. */
static const char *name_of(struct arena *arena, const struct drawn_node *node)
{
    if (!stay_in(arena, node) || node->named_by != NAMED_BY_TEXT ||
        node->name_lines < node->inside.count)
        return node->name;
    return arena_strndup(arena, node->name, strlen(node->name) - strlen(vec_last(&node->inside)));
}

static void add_states(const struct chart *chart, xmlNode *parent, const index_vec *states)
{
    struct author *author = chart->author;
    vec_each (const uint32_t, index, states) {
        const struct drawn_node *node = &chart->nodes[*index];
        xmlNode *state = author_add_node(author, parent, kind_of(chart, node), node,
                                         name_of(author->arena, node));
        if (xml_is(state, "history") && same(node->name, "H*"))
            author_set(author, state, "type", "deep");
        author_copy_tags(author, state, &node->tags, xml_is(state, "history") ? "type" : "",
                         "entry exit during");
        author_add_text(author, state, "description", node->tags.prose);
        add_actions(chart, state, node);
        add_states(chart, state, &chart->members[*index]);
        author->is_endless |= node->tags.markup && xmlFirstElementChild(state);
    }
    uint32_t initial = xml_is(parent, "parallel") ? NO_INDEX : choose_initial(chart, states);
    if (initial != NO_INDEX)
        author_set(author, parent, "initial", author_id(author, initial));
}

/* ---- Machines ------------------------------------------------------------------------------- */

static void spread_machine(const struct chart *chart, uint32_t first, uint32_t machine)
{
    struct arena *arena = chart->author->arena;
    index_vec pending = {0};
    vec_push(arena, &pending, first);
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        if (index == NO_INDEX || chart->machine_of[index] != NO_INDEX)
            continue;
        const struct drawn_node *node = &chart->nodes[index];
        chart->machine_of[index] = machine;
        vec_push(arena, &pending, node->holder);
        vec_each (const uint32_t, member, &chart->members[index])
            vec_push(arena, &pending, *member);
        vec_each (const uint32_t, arrow, &node->ins)
            vec_push(arena, &pending,
                     is_transition(&chart->arrows[*arrow]) ? chart->arrows[*arrow].from : NO_INDEX);
        vec_each (const uint32_t, arrow, &node->outs)
            vec_push(arena, &pending,
                     is_transition(&chart->arrows[*arrow]) ? chart->arrows[*arrow].to : NO_INDEX);
    }
}

/* Parts that no arrow joins, and that each have a first state, run side by side. */
static uint32_t find_machines(const struct chart *chart)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < chart->node_count; i++)
        chart->machine_of[i] = NO_INDEX;
    for (uint32_t i = 0; i < chart->node_count; i++)
        if (chart->is_marked[i] && chart->nodes[i].holder == NO_INDEX &&
            chart->machine_of[i] == NO_INDEX)
            spread_machine(chart, i, count++);
    for (uint32_t i = 0; i < chart->node_count; i++)
        spread_machine(chart, i, 0);
    return count ? count : 1;
}

/* Whether the transitions that need no input form a ring. Those that lead to none are peeled off.
 */
static bool runs_by_itself(const struct chart *chart)
{
    struct arena *arena = chart->author->arena;
    uint32_t *ways_in = arena_array(arena, chart->node_count, uint32_t);
    for (uint32_t i = 0; i < chart->arrow_count; i++) {
        const struct drawn_arrow *arrow = &chart->arrows[i];
        if (!is_transition(arrow) || chart->rules[i].on)
            continue;
        if (chart->members[arrow->from].count || chart->members[arrow->to].count)
            return true;
        ways_in[arrow->to]++;
    }
    index_vec peeled = {0};
    for (uint32_t i = 0; i < chart->node_count; i++)
        if (!ways_in[i])
            vec_push(arena, &peeled, i);
    for (size_t i = 0; i < peeled.count; i++)
        vec_each (const uint32_t, out, &chart->nodes[peeled.items[i]].outs)
            if (is_transition(&chart->arrows[*out]) && !chart->rules[*out].on &&
                !--ways_in[chart->arrows[*out].to])
                vec_push(arena, &peeled, chart->arrows[*out].to);
    return peeled.count < chart->node_count;
}

/* Inputs keep the names that are drawn, since people type those; states give way. */
static bool read_rules(const struct chart *chart)
{
    struct author *author = chart->author;
    bool has_input = false;
    for (uint32_t i = 0; i < chart->arrow_count; i++) {
        const struct drawn_arrow *arrow = &chart->arrows[i];
        chart->is_marked[arrow->to] |= arrow->from == NO_INDEX;
        if (!is_transition(arrow))
            continue;
        const struct rule *rule = &chart->rules[i];
        chart->rules[i] = rule_of(author, arrow);
        const char *pieces[] = {rule->on,    rule->after,  rule->when,
                                rule->guard, rule->action, arrow->tags.code};
        for (size_t k = 0; k < COUNT_OF(pieces); k++)
            author_reserve(author, pieces[k]);
        has_input |= arrow->text || rule->on;
    }
    return has_input;
}

static void add_machine(const struct chart *chart, xmlNode *scope, const index_vec *states,
                        const index_vec *arrows)
{
    xmlNode *fsm = author_add(chart->author, scope, "fsm");
    add_states(chart, fsm, states);
    for (int pass = 0; pass < 2; pass++)
        vec_each (const uint32_t, arrow, arrows)
            if (chart->rules[*arrow].is_last_resort == pass)
                add_transition(chart, fsm, *arrow);
}

static void add_machines(const struct chart *chart)
{
    struct author *author = chart->author;
    uint32_t count = find_machines(chart);
    index_vec *states = arena_array(author->arena, count, index_vec);
    index_vec *arrows = arena_array(author->arena, count, index_vec);
    for (uint32_t i = 0; i < chart->node_count; i++)
        if (chart->nodes[i].holder == NO_INDEX)
            vec_push(author->arena, &states[chart->machine_of[i]], i);
    for (uint32_t i = 0; i < chart->arrow_count; i++)
        if (is_transition(&chart->arrows[i]))
            vec_push(author->arena, &arrows[chart->machine_of[chart->arrows[i].to]], i);
    xmlNode *fbm = count > 1 ? author_add(author, author->mxl, "fbm") : NULL;
    for (uint32_t i = 0; i < count; i++) {
        xmlNode *scope = fbm ? author_add(author, fbm, "block") : author->mxl;
        if (fbm) {
            const char *id = author_fresh_id(
                author, arena_format(author->arena, "machine%u", (unsigned)i + 1), NULL);
            author_stamp(author, scope, node_origin(author, &chart->nodes[states[i].items[0]]));
            author_set(author, scope, "id", id);
            author->scope = "";
            author_bind(author, scope, id, NULL, 0);
            author->scope = arena_format(author->arena, "%s.", id);
        }
        add_machine(chart, scope, &states[i], &arrows[i]);
    }
}

static void write_machine(struct author *author)
{
    leave_out_plain_lines(author);
    const struct drawn_graph *graph = author->graph;
    struct chart chart = {author,
                          graph->nodes.items,
                          graph->arrows.items,
                          (uint32_t)graph->nodes.count,
                          (uint32_t)graph->arrows.count,
                          arena_array(author->arena, graph->arrows.count, struct rule),
                          arena_array(author->arena, graph->nodes.count, index_vec),
                          arena_array(author->arena, graph->nodes.count, uint32_t),
                          arena_array(author->arena, graph->nodes.count, bool)};
    for (uint32_t i = 0; i < chart.node_count; i++) {
        chart.is_marked[i] = tags_affirm(&chart.nodes[i].tags, "initial");
        if (chart.nodes[i].holder != NO_INDEX)
            vec_push(author->arena, &chart.members[chart.nodes[i].holder], i);
    }
    /* Blender's X3D has lost the texts, but the events that were meant for it should not be
     * refused. */
    if (!read_rules(&chart) && names_find(&author->taken, "in") == NO_INDEX)
        author_set(author, author_add(author, author->mxl, "input"), "id",
                   author_fresh_id(author, "in", NULL));
    add_machines(&chart);
    author->is_endless |= runs_by_itself(&chart);
}

static enum likeness likeness_to_machine(const struct drawn_graph *graph)
{
    vec_each (const struct drawn_node, node, &graph->nodes)
        if (is_among(tags_get(&node->tags, "role"), ROLES))
            return LIKENESS_IN_ROLES;
    return LIKENESS_NONE;
}

const struct formalism machine_formalism = {"fsm",
                                            "statemachine statechart machine",
                                            {.marks_start = true, .names_matter = true},
                                            likeness_to_machine,
                                            write_machine};

/* Drawings of event graphs. */
#include "base/number.h"
#include "base/text.h"
#include "scene/recognition/notations/author.h"
#include "scene/recognition/notations/phrases.h"

#define FIRST_NAMES "run init initialize initialise"

/* What an edge's texts come to. */
struct edge {
    const char *after, *condition;
    bool cancels;
};

struct events {
    struct author *author;
    const struct drawn_node *nodes;
    const struct drawn_arrow *arrows;
    uint32_t node_count, arrow_count;
    struct edge *edges; /* by arrow */
    const char **codes; /* by node */
};

static bool is_test(const char *text)
{
    return *text == '[' || (*text == '(' && strpbrk(text, "<>=!"));
}

static enum annotation remark_on_events(struct arena *arena, const char *text)
{
    return *text == '{' || *text == '}'                               ? ANNOTATION_ON_NODE
           : *text == '(' || is_test(text) || read_delay(arena, text) ? ANNOTATION_ON_ARROW
                                                                      : ANNOTATION_NONE;
}

/* ---- Edges ---------------------------------------------------------------------------------- */

/* A part in brackets that stands by itself is the condition, unless it is all of "after (x)". */
static void read_edge_text(struct arena *arena, const char *text, struct edge *edge)
{
    string_vec words = split_outside_brackets(arena, plain_signs(arena, text), " ,");
    struct text rest = {.arena = arena};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_operand = rest.length && (is_among(rest.bytes, "after if when") ||
                                          strchr("+-*/^", rest.bytes[rest.length - 1]));
        bool is_followed = i + 1 < words.count && strchr("+-*/^", *words.items[i + 1]);
        const char *inner = without_brackets(arena, word);
        if (inner != word && !is_operand && !is_followed)
            edge->condition = as_test(arena, inner);
        else
            text_add_format(&rest, "%s%s", rest.length ? " " : "", word);
    }
    if (!rest.length)
        return;
    const char *delay = read_delay(arena, rest.bytes);
    const char *condition = delay ? NULL : read_condition(arena, rest.bytes);
    *(condition ? &edge->condition : &edge->after) = condition ? condition
                                                     : delay   ? delay
                                                               : delay_from(arena, rest.bytes);
}

static struct edge edge_of(struct author *author, const struct drawn_arrow *arrow)
{
    const char *role = tags_get(&arrow->tags, "role");
    struct edge edge = {.cancels = is_among(role, "cancel") ||
                                   (arrow->is_dashed && !is_among(role, "schedule"))};
    if (arrow->text)
        read_edge_text(author->arena, arrow->text, &edge);
    vec_each (const char *, remark, &arrow->remarks)
        read_edge_text(author->arena, *remark, &edge);
    if (tags_get(&arrow->tags, "after"))
        edge.after = delay_from(author->arena, tags_get(&arrow->tags, "after"));
    if (tags_get(&arrow->tags, "if"))
        edge.condition = tags_get(&arrow->tags, "if");
    if (edge.cancels && edge.after)
        doubt_arrow(author, arrow,
                    "a dashed edge cancels at once, so its delay is ignored; to schedule, draw it "
                    "solid or give it the role 'schedule'");
    if (arrow->tags.code)
        doubt_arrow(author, arrow, "an edge has no code, so that is ignored; move it to an event");
    author_reserve(author, edge.after);
    author_reserve(author, edge.condition);
    return edge;
}

static bool *find_loops(const struct events *events, bool with_delays)
{
    bool *counts = arena_array(events->author->arena, events->arrow_count, bool);
    for (uint32_t i = 0; i < events->arrow_count; i++)
        counts[i] = events->arrows[i].from != NO_INDEX && !events->edges[i].cancels &&
                    (with_delays || !events->edges[i].after);
    return arrows_on_loops(events->author->graph, counts);
}

/* If an event took all its bare edges each time, their number would double without end. */
static void take_turns(const struct events *events, uint32_t node, const index_vec *bare)
{
    struct author *author = events->author;
    const char *turn = author_fresh_id(
        author, arena_format(author->arena, "%s turn", events->nodes[node].name), NULL);
    const char *code = events->codes[node];
    events->codes[node] = arena_format(author->arena, "%s++; %s", turn, code ? code : "");
    for (size_t i = 0; i < bare->count; i++)
        events->edges[bare->items[i]].condition = arena_format(
            author->arena, "%s %% %zu == %zu", turn, bare->count, (i + 1) % bare->count);
    doubt_node(author, &events->nodes[node],
               "several of its edges say nothing and lead back to it, so it takes them in turn; "
               "give them delays or conditions");
}

static void let_time_pass(const struct events *events)
{
    const bool *stands_still = find_loops(events, false);
    for (uint32_t i = 0; i < events->node_count; i++) {
        index_vec bare = {0};
        vec_each (const uint32_t, out, &events->nodes[i].outs) {
            if (!stands_still[*out] || events->edges[*out].condition)
                continue;
            events->edges[*out].after = "1";
            vec_push(events->author->arena, &bare, *out);
        }
        if (bare.count > 1)
            take_turns(events, i, &bare);
    }
}

static void add_edge(const struct events *events, xmlNode *graph, uint32_t index)
{
    struct author *author = events->author;
    const struct edge *edge = &events->edges[index];
    const struct drawn_arrow *arrow = &events->arrows[index];
    xmlNode *element =
        author_add_arrow(author, graph, edge->cancels ? "cancel" : "schedule", arrow);
    author_set(author, element, "after", edge->cancels ? NULL : edge->after);
    author_set(author, element, "if", edge->condition);
    author_copy_tags(author, element, &arrow->tags, edge->cancels ? "with all" : "with priority",
                     "after if");
    author_allow_for(author, edge->after);
}

/* ---- Events --------------------------------------------------------------------------------- */

/* Adds the statements in a line such as "{Q++, S=0}", which may go on in the next. */
static void add_statements(struct arena *arena, struct text *code, const char *line)
{
    char *bare = arena_strdup(arena, plain_signs(arena, line + (*line == '{')));
    char *closing = strrchr(bare, '}');
    if (closing && !strchr(bare, '{'))
        *closing = '\0';
    string_vec statements = split_outside_brackets(arena, bare, ",;");
    vec_each (const char *, statement, &statements)
        text_add_format(code, "%s%s", code->length ? "; " : "", *statement);
}

/* Returns the words before the code, or NULL. */
static const char *read_lines(struct arena *arena, struct text *code, const string_vec *lines)
{
    struct text name = {.arena = arena};
    vec_each (const char *, line, lines) {
        size_t length = strcspn(*line, "{");
        if (!(*line)[length] &&
            (strpbrk(*line, "=}") || strstr(*line, "++") || strstr(*line, "--")))
            length = 0;
        text_add_format(&name, "%.*s ", (int)length, *line);
        add_statements(arena, code, *line + length);
    }
    return plain_words(arena, text_string(&name));
}

/* Returns its name. */
static const char *read_event(const struct events *events, uint32_t index)
{
    struct author *author = events->author;
    const struct drawn_node *node = &events->nodes[index];
    struct text code = {.arena = author->arena};
    const char *inside = read_lines(author->arena, &code, &node->inside);
    const char *beside = read_lines(author->arena, &code, &node->beside);
    vec_each (const char *, remark, &node->remarks)
        add_statements(author->arena, &code, *remark);
    events->codes[index] = code.bytes;
    author_reserve(author, code.bytes);
    author_reserve(author, node->tags.code);
    const char *role = tags_get(&node->tags, "role");
    if (role && !is_among(role, "event"))
        doubt_node(author, node,
                   arena_format(author->arena, "an event graph has no role '%s', so it is an event",
                                role));
    const char *written = inside ? inside : beside ? beside : node->label;
    return node->named_by == NAMED_BY_TEXT && written ? written : node->name;
}

static bool is_marked(const struct events *events, const struct drawn_node *node)
{
    vec_each (const uint32_t, in, &node->ins)
        if (events->arrows[*in].from == NO_INDEX)
            return true;
    return tags_affirm(&node->tags, "initial");
}

/* NO_INDEX if inputs set the graph going. */
static uint32_t choose_initial(const struct events *events)
{
    struct author *author = events->author;
    uint32_t marked = NO_INDEX, named = NO_INDEX, first = 0;
    bool has_trigger = false;
    for (uint32_t i = 0; i < events->node_count; i++) {
        const struct drawn_node *node = &events->nodes[i];
        if (is_marked(events, node) && marked != NO_INDEX)
            doubt_node(
                author, node,
                "another event is marked as the first too, and goes before it; remove one mark");
        else if (is_marked(events, node))
            marked = i;
        named = is_among(author_id(author, i), FIRST_NAMES) && named == NO_INDEX ? i : named;
        first = reading_order(author, i) < reading_order(author, first) ? i : first;
        has_trigger |= tags_get(&node->tags, "on") != NULL;
    }
    if (marked != NO_INDEX || named != NO_INDEX || has_trigger)
        return marked != NO_INDEX ? marked : named;
    if (events->node_count > 1)
        doubt_node(author, &events->nodes[first],
                   "no event is marked as the first, so this one at the top left starts; call one "
                   "Run, draw an arrow from a dot, or tag one with 'initial: yes'");
    return first;
}

static void add_event(const struct events *events, xmlNode *graph, uint32_t index, const char *name)
{
    struct author *author = events->author;
    const struct drawn_node *node = &events->nodes[index];
    xmlNode *event = author_add_node(author, graph, "event", node, name);
    author_set(author, event, "do", events->codes[index]);
    author_copy_tags(author, event, &node->tags, "params on do", "");
    author_add_text(author, event, "script", node->tags.code);
}

static void write_events(struct author *author)
{
    leave_out_plain_lines(author);
    const struct drawn_graph *graph = author->graph;
    struct events events = {author,
                            graph->nodes.items,
                            graph->arrows.items,
                            (uint32_t)graph->nodes.count,
                            (uint32_t)graph->arrows.count,
                            arena_array(author->arena, graph->arrows.count, struct edge),
                            arena_array(author->arena, graph->nodes.count, const char *)};
    const char **names = arena_array(author->arena, events.node_count, const char *);
    for (uint32_t i = 0; i < events.node_count; i++)
        names[i] = read_event(&events, i);
    for (uint32_t i = 0; i < events.arrow_count; i++)
        if (events.arrows[i].from != NO_INDEX)
            events.edges[i] = edge_of(author, &events.arrows[i]);
    let_time_pass(&events);

    xmlNode *element = author_add(author, author->mxl, "eventgraph");
    for (uint32_t i = 0; i < events.node_count; i++)
        add_event(&events, element, i, names[i]);
    const bool *is_on_loop = find_loops(&events, true);
    for (uint32_t i = 0; i < events.arrow_count; i++) {
        if (events.arrows[i].from != NO_INDEX)
            add_edge(&events, element, i);
        author->is_endless |= is_on_loop[i];
    }
    uint32_t initial = choose_initial(&events);
    author_set(author, element, "initial", initial == NO_INDEX ? NULL : author_id(author, initial));
}

/* ---- Likeness ------------------------------------------------------------------------------- */

static bool has_changes_in_braces(const struct drawing *drawing)
{
    vec_each (const struct shape, shape, &drawing->shapes) {
        const char *open = shape->text && !shape->hidden ? strchr(shape->text, '{') : NULL;
        if (open && open < shape->text + strcspn(shape->text, "/:") &&
            (strchr(open, '=') || strstr(open, "++") || strstr(open, "--")))
            return true;
    }
    return false;
}

static enum likeness likeness_to_events(const struct drawn_graph *graph)
{
    bool has_run = false, has_condition = false, has_action = false;
    vec_each (const struct drawn_node, node, &graph->nodes) {
        if (is_among(tags_get(&node->tags, "role"), "event"))
            return LIKENESS_IN_ROLES;
        has_run |= is_among(node->name, "run") && !node->ins.count;
        vec_each (const char *, line, &node->inside)
            has_action |= after_word(*line, "entry") || after_word(*line, "exit");
    }
    vec_each (const struct drawn_arrow, arrow, &graph->arrows) {
        if (is_among(tags_get(&arrow->tags, "role"), "cancel schedule"))
            return LIKENESS_IN_ROLES;
        has_condition |= arrow->text && *arrow->text == '(' && is_test(arrow->text);
        has_action |= arrow->text && (strstr(arrow->text, " / ") || *arrow->text == '/');
    }
    bool is_likely = has_changes_in_braces(graph->drawing) || (has_run && has_condition);
    return is_likely && !has_action ? LIKENESS_IN_WORDS : LIKENESS_NONE;
}

const struct formalism events_formalism = {
    "eventgraph",
    "events",
    {.marks_start = true, .names_matter = true, .remark_in = remark_on_events},
    likeness_to_events,
    write_events};

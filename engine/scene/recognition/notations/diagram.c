/* Drawings of block diagrams. */
#include "base/text.h"
#include "scene/recognition/notations/author.h"
#include "scene/recognition/notations/legends.h"
#include "scene/recognition/notations/phrases.h"

#define WITH_MEMORY "integrator transferfunction statespace hold delay sampler"
#define BEHAVIOURS "script fbm fsm continuous process eventgraph petri gpss output"
#define USUAL_INPUTS "in u x"

struct diagram {
    struct author *author;
    const struct drawn_node *nodes;
    const struct drawn_arrow *arrows;
    uint32_t node_count, arrow_count;
    xmlNode *fbm;
    struct legend *legends;    /* by node */
    bool *is_silent;           /* by node: it does not say what it does */
    const char **froms, **tos; /* by arrow: the port, if the block's id will not do */
    struct names ports;        /* of the model */
    index_vec port_nodes;      /* beside them: the first that has the name */
    struct text watched;
};

static bool is_kind(const struct legend *legend, const char *kinds)
{
    return legend->block && is_among(legend->block->kind, kinds);
}

/* ---- What arrows say ------------------------------------------------------------------------ */

static enum annotation remark_in_diagram(struct arena *arena, const char *text)
{
    return is_among(plain_signs(arena, text), "+ - _") ? ANNOTATION_AT_HEAD : ANNOTATION_NONE;
}

static bool is_negative(struct arena *arena, const struct drawn_arrow *arrow)
{
    const char *sign = arrow->remarks.count ? arrow->remarks.items[0] : arrow->text;
    return sign && is_among(plain_signs(arena, sign), "- _");
}

/* "Y(s)" and "y(t)" are Y and y. The text may be NULL. */
static const char *signal_in(struct arena *arena, const char *text)
{
    const char *open = text ? strchr(text, '(') : NULL;
    if (is_among(open, "(s) (t) (z) (k) (n)"))
        text = arena_strndup(arena, text, (size_t)(open - text));
    return text ? identifier_from(arena, text) : NULL;
}

static const char *port_named_by(struct arena *arena, const struct drawn_arrow *arrow)
{
    const char *port = tags_get(&arrow->tags, "port");
    return signal_in(arena, port ? port : arrow->text);
}

/* ---- Blocks of the library ------------------------------------------------------------------ */

static void set_arguments(struct author *author, xmlNode *element, const struct legend *legend,
                          const struct tags *tags)
{
    const char *keys = legend->block->attributes;
    string_vec defaults = split_outside_brackets(author->arena, legend->block->defaults, " ");
    vec_each (const char *, value, &defaults)
        author_set(author, element, next_word(author->arena, &keys), *value);
    keys = legend->block->attributes;
    author_copy_tags(author, element, &legend->arguments, keys, "");
    author_copy_tags(author, element, tags, keys, "");
    for (const char *list = "by at period", *key; (key = next_word(author->arena, &list));)
        author_allow_for(author, xml_get(element, key));
    if (is_kind(legend, "hold"))
        author_set(author, author->simulation, "step", "1");
}

/* An arrow that names no port takes the first, or the next free one if it is full. */
static void choose_library_ports(const struct diagram *diagram, uint32_t index)
{
    struct author *author = diagram->author;
    const struct legend *legend = &diagram->legends[index];
    const char *inputs = legend->block->inputs, *free = inputs;
    const index_vec *ins = &diagram->nodes[index].ins;
    struct text taken = {.arena = author->arena};
    vec_each (const uint32_t, in, ins) {
        const struct drawn_arrow *arrow = &diagram->arrows[*in];
        const char *port = is_kind(legend, "sum") && is_negative(author->arena, arrow)
                               ? "minus"
                               : port_named_by(author->arena, arrow);
        if (!is_among(port, inputs) && !tags_get(&arrow->tags, "port"))
            continue;
        diagram->tos[*in] = loose_name(author->arena, port ? port : "in");
        text_add_format(&taken, "%s ", diagram->tos[*in]);
    }
    vec_each (const uint32_t, in, ins)
        while (is_kind(legend, "switch flipflop") && !diagram->tos[*in] && *free) {
            const char *port = next_word(author->arena, &free);
            diagram->tos[*in] = is_among(port, text_string(&taken)) ? NULL : port;
        }
}

/* ---- Blocks with code ----------------------------------------------------------------------- */

static void add_port(const struct author *author, xmlNode *block, const char *kind, const char *id)
{
    author_set(author, author_add(author, block, kind), "id", id);
}

static string_vec ports_of(struct arena *arena, const xmlNode *block, const char *kind)
{
    string_vec ids = {0};
    xml_each_child (child, block)
        if (xml_is(child, kind) && xml_get(child, "id"))
            vec_push(arena, &ids, xml_get(child, "id"));
    return ids;
}

/* The inputs that a block declares, and then the names that could be made inputs. */
struct sockets {
    struct names names;
    size_t declared;
    bool *is_taken;
};

enum fit { FIT_BY_TEXT, FIT_BY_SOURCE, FIT_DECLARED, FIT_USUAL, FIT_ANY, FIT_COUNT };

static uint32_t socket_for(const struct diagram *diagram, const struct sockets *sockets,
                           const struct drawn_arrow *arrow, enum fit fit)
{
    if (fit <= FIT_BY_SOURCE) {
        const char *name = fit == FIT_BY_TEXT ? port_named_by(diagram->author->arena, arrow)
                                              : author_id(diagram->author, arrow->from);
        return name ? names_find(&sockets->names, name) : NO_INDEX;
    }
    for (uint32_t i = 0; i < sockets->names.list.count; i++)
        if (!sockets->is_taken[i] &&
            (fit == FIT_ANY || i < sockets->declared ||
             (fit == FIT_USUAL && is_among(sockets->names.list.items[i], USUAL_INPUTS))))
            return i;
    return NO_INDEX;
}

static void plug_in(const struct diagram *diagram, xmlNode *block, struct sockets *sockets,
                    uint32_t in, enum fit fit)
{
    struct author *author = diagram->author;
    uint32_t socket = socket_for(diagram, sockets, &diagram->arrows[in], fit);
    if (socket >= sockets->names.list.count)
        return;
    const char *name = diagram->tos[in] = sockets->names.list.items[socket];
    if (!sockets->is_taken[socket] && socket >= sockets->declared)
        add_port(author, block, "input", name);
    sockets->is_taken[socket] = true;
    if (fit > FIT_BY_SOURCE && socket_for(diagram, sockets, &diagram->arrows[in], fit) != NO_INDEX)
        doubt_arrow(author, &diagram->arrows[in],
                    arena_format(author->arena,
                                 "the arrow names no input of '%s', so it is taken to be '%s'; "
                                 "write the name beside it",
                                 xml_get(block, "id"), name));
}

static void choose_inputs(const struct diagram *diagram, xmlNode *block, uint32_t index,
                          const string_vec *open_names)
{
    struct author *author = diagram->author;
    string_vec declared = ports_of(author->arena, block, "input");
    struct sockets sockets = {{.arena = author->arena},
                              declared.count,
                              arena_array(author->arena, declared.count + open_names->count, bool)};
    vec_each (const char *, name, &declared)
        names_add(&sockets.names, *name);
    vec_each (const char *, name, open_names)
        names_add(&sockets.names, *name);
    const index_vec *ins = &diagram->nodes[index].ins;
    for (enum fit fit = FIT_BY_TEXT; fit < FIT_COUNT; fit++)
        vec_each (const uint32_t, in, ins)
            if (!diagram->tos[*in])
                plug_in(diagram, block, &sockets, *in, fit);
    vec_each (const uint32_t, in, ins) {
        if (diagram->tos[*in])
            continue;
        diagram->tos[*in] = author_fresh_id(author, "trigger", NULL);
        add_port(author, block, "input", diagram->tos[*in]);
    }
}

static void choose_outputs(const struct diagram *diagram, xmlNode *block, uint32_t index)
{
    struct author *author = diagram->author;
    const index_vec *outs = &diagram->nodes[index].outs;
    string_vec outputs = ports_of(author->arena, block, "output");
    string_vec variables = {0};
    xml_each_child (child, block)
        if (xml_is(child, "var") && xml_get(child, "name"))
            vec_push(author->arena, &variables, xml_get(child, "name"));
    if (!outputs.count && outs->count) {
        xmlNode *output = author_add(author, block, "output");
        author_set(author, output, "id", "out");
        author_set(author, output, "value", variables.count ? vec_last(&variables) : NULL);
    }
    vec_each (const uint32_t, out, outs) {
        const char *named = port_named_by(author->arena, &diagram->arrows[*out]);
        vec_each (const char *, output, &outputs)
            if (outputs.count > 1 && (!diagram->froms[*out] || (named && same(named, *output))))
                diagram->froms[*out] = *output;
    }
}

static void fill_block(const struct diagram *diagram, xmlNode *block, uint32_t index)
{
    struct author *author = diagram->author;
    const struct drawn_node *node = &diagram->nodes[index];
    const struct legend *legend = &diagram->legends[index];
    author_copy_tags(author, block, &node->tags, "mode", "");
    author_add_text(author, block, "description", node->tags.prose);
    if (legend->formula) {
        xmlNode *output = author_add(author, block, "output");
        author_set(author, output, "id", legend->result ? legend->result : "out");
        author_set(author, output, "value", legend->formula);
    } else {
        author_add_text(author, block, "script", node->tags.code);
    }
    string_vec open_names = declare_within(author, block);
    vec_each (const char *, name, &open_names)
        if (legend->formula && (same(*name, "s") || same(*name, "z")))
            doubt_node(author, node,
                       arena_format(author->arena,
                                    "its text is not a ratio of polynomials in s, nor 1/z, so '%s' "
                                    "is taken to be an ordinary name",
                                    *name));
    choose_inputs(diagram, block, index, &open_names);
    choose_outputs(diagram, block, index);
}

/* A <plot> takes one signal, but charts can share a shape. */
static void fill_scope(const struct diagram *diagram, xmlNode *block, uint32_t index)
{
    struct author *author = diagram->author;
    const struct drawn_node *node = &diagram->nodes[index];
    vec_each (const uint32_t, in, &node->ins) {
        const struct drawn_arrow *arrow = &diagram->arrows[*in];
        const char *port = arena_format(author->arena, "in%zu", (size_t)(in - node->ins.items) + 1);
        add_port(author, block, "input", diagram->tos[*in] = port);
        xmlNode *chart = author_add(author, author->scene, "chart");
        author_stamp(author, chart, node_origin(author, node));
        author_set(author, chart, "shape", scene_name(author->graph->drawing, node->body));
        author_set(author, chart, "label",
                   arrow->text ? arrow->text : author_id(author, arrow->from));
        author_set(author, chart, "value",
                   arena_format(author->arena, "%s.%s", xml_get(block, "id"), port));
    }
}

/* ---- Nodes ---------------------------------------------------------------------------------- */

static bool is_junction(const struct drawn_node *node)
{
    return node->form == FORM_ROUND && !node->inside.count &&
           (node->named_by < NAMED_BY_LABEL || node->ins.count > 1);
}

/* Markup may also be for the scene alone. */
static bool has_own_markup(struct arena *arena, const struct drawn_node *node)
{
    for (const char *at = node->tags.markup; at && (at = strchr(at, '<')); at++)
        if (is_among(arena_strndup(arena, at + 1, strcspn(at + 1, " \t\n/>")), BEHAVIOURS))
            return true;
    return false;
}

static void doubt_role(struct author *author, const struct drawn_node *node)
{
    const char *role = tags_get(&node->tags, "role"), *rest = role;
    if (role && !is_among(role, "block") && !library_block_named(next_word(author->arena, &rest)))
        doubt_node(author, node,
                   arena_format(author->arena,
                                "a block diagram has no role '%s', so it is ignored; choose block, "
                                "or a block of the library such as gain",
                                role));
}

static void read_node(const struct diagram *diagram, uint32_t index)
{
    struct author *author = diagram->author;
    const struct drawn_node *node = &diagram->nodes[index];
    struct legend *legend = &diagram->legends[index];
    *legend = read_legend(author->arena, node);
    doubt_role(author, node);
    if (legend->block && !*legend->block->inputs && node->ins.count) {
        doubt_node(
            author, node,
            arena_format(
                author->arena,
                "a %s has no input, so this is not read as one; remove the arrow, or rename it",
                legend->block->kind));
        *legend = (struct legend){.name = node->name};
    }
    if (has_own_markup(author->arena, node)) {
        *legend = (struct legend){.name = legend->name};
        return;
    }
    if (!legend->block && node->tags.code && !read_equation(author->arena, node->tags.code, legend))
        legend->formula = NULL;
    if (legend->block && node->tags.code)
        doubt_node(author, node, "a block of the library has no code, so that is ignored");
    vec_each (const struct tag_pair, pair, &legend->arguments.pairs)
        author_reserve(author, pair->value);
    if (legend->block || legend->formula || node->tags.code)
        return;
    legend->block = library_block_named(!node->ins.count    ? "step"
                                        : !node->outs.count ? "plot"
                                                            : "sum");
    diagram->is_silent[index] = !is_junction(node);
    if (diagram->is_silent[index] && node->ins.count && node->outs.count)
        doubt_node(author, node,
                   "it does not say what it does, so it passes on what enters; write a text such "
                   "as 'gain 1' or '1/(s+1)' in it");
}

/* A block without a name of its own goes by the signal that leaves it. */
static const char *name_for(const struct diagram *diagram, uint32_t index)
{
    const struct drawn_node *node = &diagram->nodes[index];
    const struct legend *legend = &diagram->legends[index];
    if (node->named_by == NAMED_BY_TAG)
        return node->name;
    if (legend->name || node->beside.count)
        return legend->name ? legend->name : node->beside.items[0];
    if (node->inside.count && node->label)
        return node->label;
    vec_each (const uint32_t, out, &node->outs) {
        const struct drawn_arrow *arrow = &diagram->arrows[*out];
        const char *signal = signal_in(diagram->author->arena, arrow->text);
        const struct library_block *target = diagram->legends[arrow->to].block;
        if (signal && names_find(&diagram->author->taken, signal) == NO_INDEX &&
            !(target && is_among(signal, target->inputs)))
            return signal;
    }
    return node->named_by == NAMED_BY_ID && !node->label ? node->name : "";
}

static bool is_shared_scope(const struct diagram *diagram, uint32_t index)
{
    return is_kind(&diagram->legends[index], "plot") && diagram->nodes[index].ins.count > 1;
}

static void add_block(const struct diagram *diagram, uint32_t index)
{
    struct author *author = diagram->author;
    const struct drawn_node *node = &diagram->nodes[index];
    const struct legend *legend = &diagram->legends[index];
    bool is_plain = legend->block && !is_shared_scope(diagram, index);
    xmlNode *block = author_add_node(author, diagram->fbm, is_plain ? legend->block->kind : "block",
                                     node, name_for(diagram, index));
    if (node->named_by == NAMED_BY_EDITOR)
        xml_unset(block, "label");
    if (is_plain)
        set_arguments(author, block, legend, &node->tags);
}

static void wire_block(const struct diagram *diagram, uint32_t index)
{
    xmlNode *block = (xmlNode *)diagram->author->elements[index];
    if (is_shared_scope(diagram, index))
        fill_scope(diagram, block, index);
    else if (diagram->legends[index].block)
        choose_library_ports(diagram, index);
    else
        fill_block(diagram, block, index);
}

/* Loose ends with one name are one port. An output is plotted, since it has no shape to show in. */
static void add_model_port(struct diagram *diagram, uint32_t index)
{
    struct author *author = diagram->author;
    const struct drawn_node *node = &diagram->nodes[index];
    const char *kind = node->ins.count ? "output" : "input";
    const char *name = signal_in(author->arena, node->name);
    uint32_t number =
        names_add(&diagram->ports, arena_format(author->arena, "%s %s", kind, name ? name : kind));
    if (number < diagram->port_nodes.count) {
        author->elements[index] = author->elements[diagram->port_nodes.items[number]];
        return;
    }
    vec_push(author->arena, &diagram->port_nodes, index);
    xmlNode *port = xml_add_before(author->arena, diagram->fbm, kind);
    const char *id = author_fresh_id(author, name ? name : "", kind);
    author_stamp(author, port, node_origin(author, node));
    author_set(author, port, "id", id);
    author->elements[index] = port;
    if (!node->ins.count)
        return;
    text_add_format(&diagram->watched, "%s%s", diagram->watched.length ? " " : "", id);
    xmlNode *chart = author_add(author, author->scene, "chart");
    author_stamp(author, chart, node_origin(author, node));
    author_set(author, chart, "value", id);
}

/* ---- Traces --------------------------------------------------------------------------------- */

static const char *end_of_trace(const struct author *author, uint32_t node, const char *port)
{
    return port ? arena_format(author->arena, "%s.%s", author_id(author, node), port)
                : author_id(author, node);
}

static bool *find_instant_loops(const struct diagram *diagram)
{
    bool *is_instant = arena_array(diagram->author->arena, diagram->arrow_count, bool);
    for (uint32_t i = 0; i < diagram->arrow_count; i++)
        is_instant[i] = !is_kind(&diagram->legends[diagram->arrows[i].from], WITH_MEMORY) &&
                        !tags_get(&diagram->arrows[i].tags, "delay");
    return arrows_on_loops(diagram->author->graph, is_instant);
}

static void add_traces(const struct diagram *diagram)
{
    struct author *author = diagram->author;
    const bool *is_on_loop = find_instant_loops(diagram);
    for (uint32_t i = 0; i < diagram->arrow_count; i++) {
        const struct drawn_arrow *arrow = &diagram->arrows[i];
        xmlNode *trace =
            author_add_arrow_between(author, diagram->fbm, "trace", arrow,
                                     end_of_trace(author, arrow->from, diagram->froms[i]),
                                     end_of_trace(author, arrow->to, diagram->tos[i]));
        if (is_on_loop[i] && diagram->is_silent[arrow->from])
            author_set(author, trace, "delay", "1");
        author_copy_tags(author, trace, &arrow->tags, "delay initial", "port");
        if (is_negative(author->arena, arrow) && !is_kind(&diagram->legends[arrow->to], "sum"))
            doubt_arrow(author, arrow, "it leads to no sum, so its minus sign is ignored");
    }
}

static void write_diagram(struct author *author)
{
    leave_out_plain_lines(author);
    const struct drawn_graph *graph = author->graph;
    struct arena *arena = author->arena;
    struct diagram diagram = {.author = author,
                              .nodes = graph->nodes.items,
                              .arrows = graph->arrows.items,
                              .node_count = (uint32_t)graph->nodes.count,
                              .arrow_count = (uint32_t)graph->arrows.count,
                              .fbm = author_add(author, author->mxl, "fbm"),
                              .legends = arena_array(arena, graph->nodes.count, struct legend),
                              .is_silent = arena_array(arena, graph->nodes.count, bool),
                              .froms = arena_array(arena, graph->arrows.count, const char *),
                              .tos = arena_array(arena, graph->arrows.count, const char *),
                              .ports.arena = arena,
                              .watched.arena = arena};
    for (uint32_t i = 0; i < diagram.node_count; i++)
        if (diagram.nodes[i].is_port)
            add_model_port(&diagram, i);
    for (uint32_t i = 0; i < diagram.node_count; i++)
        if (!diagram.nodes[i].is_port)
            read_node(&diagram, i);
    for (uint32_t i = 0; i < diagram.node_count; i++)
        if (!diagram.nodes[i].is_port)
            add_block(&diagram, i);
    for (uint32_t i = 0; i < diagram.node_count; i++)
        if (!diagram.nodes[i].is_port)
            wire_block(&diagram, i);
    add_traces(&diagram);
    author_set(author, author->simulation, "watch", diagram.watched.bytes);
    author->is_endless = true;
}

static bool has_minus(struct arena *arena, const string_vec *lines)
{
    return lines->count && is_among(plain_signs(arena, vec_last(lines)), "-");
}

/* A circle without a name, with a minus sign and one way out, as in every feedback loop. */
static bool is_comparator(const struct drawn_graph *graph, const struct drawn_node *node)
{
    bool subtracts =
        has_minus(graph->arena, &node->inside) || has_minus(graph->arena, &node->beside);
    vec_each (const uint32_t, in, &node->ins)
        subtracts |= is_negative(graph->arena, &graph->arrows.items[*in]);
    return subtracts && node->form == FORM_ROUND && node->outs.count == 1 &&
           (node->named_by < NAMED_BY_LABEL || !identifier_from(graph->arena, node->name)) &&
           graph->nodes.items[graph->arrows.items[node->outs.items[0]].to].form != FORM_ROUND;
}

/* States may be called Step, Hold or Display, so it takes more than such words. */
static enum likeness likeness_to_diagram(const struct drawn_graph *graph)
{
    size_t known = 0, unmistakable = 0;
    bool has_source = false, has_plot = false;
    vec_each (const struct drawn_node, node, &graph->nodes) {
        const char *role = tags_get(&node->tags, "role");
        if (is_among(role, "block") || (library_block_named(role) && !is_among(role, "delay")))
            return LIKENESS_IN_ROLES;
        if (is_comparator(graph, node))
            return LIKENESS_IN_WORDS;
        struct legend legend = read_legend(graph->arena, node);
        known += legend.block || legend.formula || (is_junction(node) && node->outs.count);
        unmistakable += legend.is_unmistakable;
        has_source |= legend.block && !*legend.block->inputs && !node->ins.count;
        has_plot |= is_kind(&legend, "plot") && !node->outs.count;
    }
    unmistakable += has_source && has_plot;
    return unmistakable > 1 || (unmistakable && 2 * known >= graph->nodes.count) ? LIKENESS_IN_WORDS
                                                                                 : LIKENESS_NONE;
}

const struct formalism diagram_formalism = {
    "fbm",
    "blockdiagram blocks",
    {.counts_inside = true, .has_ports = true, .remark_in = remark_in_diagram},
    likeness_to_diagram,
    write_diagram};

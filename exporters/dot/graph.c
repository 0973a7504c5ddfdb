/* A block is a record, with its inputs on the left and its outputs on the right. */
#include "exporters/dot/dot.h"

#include "base/names.h"

static const char record_signs[] = "{}|<>";

struct writer {
    struct arena *arena;
    const struct graph *graph;
    struct names ids; /* of blocks and ports */
    string_vec ends;  /* for each of them, how an edge names it */
    FILE *out;
};

static void add_end(struct writer *writer, const char *id, const char *end)
{
    if (names_add(&writer->ids, id) == writer->ends.count)
        vec_push(writer->arena, &writer->ends, end);
}

/* ---- Blocks --------------------------------------------------------------------------------- */

/* The fields of those ports of a block that have a direction, in braces; or "". */
static const char *port_fields(struct writer *writer, const struct graph_block *block,
                               const char *direction, char side)
{
    struct arena *arena = writer->arena;
    const char *id = item_text(&block->item, "id");
    struct text fields = {.arena = arena};
    for (size_t i = 0; i < block->port_count; i++) {
        const struct item *port = &writer->graph->ports.items[block->first_port + i];
        if (!item_says(port, "dir", direction))
            continue;
        const char *name = item_text(port, "id");
        text_add_format(&fields, "%c<p%zu>%s", fields.length ? '|' : '{', i,
                        dot_escaped(arena, name, record_signs));
        add_end(writer, *id ? arena_format(arena, "%s.%s", id, name) : name,
                arena_format(arena, "%s:p%zu:%c", dot_quoted(arena, id), i, side));
    }
    text_add(&fields, fields.length ? "}" : "");
    return text_string(&fields);
}

static const char *middle_field(struct arena *arena, const struct item *block)
{
    struct text words = {.arena = arena};
    text_add(&words, item_text(block, "id"));
    dot_add_lines(&words, item_text(block, "label"));
    dot_add_lines(&words, arena_format(arena, "«%s»", item_text(block, "kind")));
    return dot_escaped(arena, text_string(&words), record_signs);
}

static void write_block(struct writer *writer, const struct graph_block *block)
{
    const char *id = item_text(&block->item, "id"), *name = dot_quoted(writer->arena, id);
    const char *inputs = port_fields(writer, block, "in", 'w');
    const char *outputs = port_fields(writer, block, "out", 'e');
    add_end(writer, id, name);
    fprintf(writer->out, "  %s [label=\"{%s%s%s%s%s}\"]\n", name, inputs, *inputs ? "|" : "",
            middle_field(writer->arena, &block->item), *outputs ? "|" : "", outputs);
}

/* ---- Connectors ----------------------------------------------------------------------------- */

/* A port that its block's kind has, but that is not listed, is shown as the block. */
static const char *end_of(const struct writer *writer, const char *written)
{
    char *id = arena_strdup(writer->arena, written);
    uint32_t number = names_find(&writer->ids, id);
    for (char *dot; number == NO_INDEX && (dot = strrchr(id, '.'));) {
        *dot = '\0';
        number = names_find(&writer->ids, id);
    }
    return number < writer->ends.count ? writer->ends.items[number]
                                       : dot_quoted(writer->arena, written);
}

static void write_connector(const struct writer *writer, const struct item *connector)
{
    const char *label = item_text(connector, "label");
    fprintf(writer->out, "  %s -> %s", end_of(writer, item_text(connector, "from")),
            end_of(writer, item_text(connector, "to")));
    if (label)
        fprintf(writer->out, " [label=%s]", dot_quoted(writer->arena, label));
    fputc('\n', writer->out);
}

void dot_write_graph(struct arena *arena, const struct graph *graph, FILE *out)
{
    struct writer writer = {arena, graph, .ids.arena = arena, .out = out};
    dot_begin(arena, item_text(&graph->model, "name"), item_text(&graph->model, "title"), out);
    fputs("  graph [rankdir=LR]\n  node [shape=record]\n", out);
    vec_each (const struct graph_block, block, &graph->blocks)
        write_block(&writer, block);
    vec_each (const struct item, connector, &graph->connectors)
        write_connector(&writer, connector);
    fputs("}\n", out);
}

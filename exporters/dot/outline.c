/* Elements are nodes and edges, and one that holds others is a cluster. Since no edge can end at a
 * cluster, each has a point within it that stands for it. */
#include "exporters/dot/dot.h"

#include "base/number.h"

struct look {
    enum figure figure;
    const char *notation; /* or its first words */
    const char *attributes;
};

/* The first that fits is taken. */
static const struct look looks[] = {
    {FIGURE_PLACE, "state-final", "shape=box, style=rounded, peripheries=2"},
    {FIGURE_PLACE, "state-history-deep", "shape=doublecircle, margin=0"},
    {FIGURE_PLACE, "state-history", "shape=circle, margin=0"},
    {FIGURE_PLACE, "state", "shape=box, style=rounded"},
    {FIGURE_PLACE, "", "shape=ellipse"},
    {FIGURE_BOX, "petri-timed", "shape=box"},
    {FIGURE_BOX, "petri", "shape=box, style=filled, fillcolor=gray20, fontcolor=white"},
    {FIGURE_BOX, "", "shape=box"},
    {FIGURE_PLOT, "", "shape=note"},
    {FIGURE_READOUT, "", "shape=note"},
    {FIGURE_ARROW, "inhibitor", "arrowhead=odot"},
    {FIGURE_ARROW, "read", "arrowhead=none"},
    {FIGURE_ARROW, "reset", "arrowhead=normalnormal"},
    {FIGURE_ARROW, "cancel", "style=dashed"},
    {FIGURE_ARROW, "link", "style=dotted"},
    {FIGURE_ARROW, "", "arrowhead=normal"},
};

/* How an element stands to the others. */
struct kin {
    index_vec held;     /* but for arrows */
    bool is_met_within; /* an arrow joins it to itself or to something that it holds */
};

struct writer {
    struct arena *arena;
    const struct element *elements;
    struct kin *kin;
    FILE *out;
};

static const char *look_of(const struct element *element)
{
    const char *notation = element->notation ? element->notation : "";
    const struct look *look = looks;
    while (look->figure != element->figure ||
           strncmp(notation, look->notation, strlen(look->notation)) != 0)
        look++;
    return look->attributes;
}

static const char *label_of(struct arena *arena, const struct element *element)
{
    struct text label = {.arena = arena};
    const char *name = element->label ? element->label : element->name;
    if (element->figure == FIGURE_ARROW) {
        dot_add_lines(&label, element->label ? element->label : element->note);
    } else {
        if (!element->keyword || !same_ignoring_case(name, element->keyword))
            dot_add_lines(&label, name);
        dot_add_lines(&label, element->keyword);
        dot_add_lines(&label, element->note);
    }
    if (element->current.initial > 0)
        dot_add_lines(&label,
                      arena_format(arena, "● %s", number_exact(element->current.initial).text));
    return dot_quoted(arena, text_string(&label));
}

static const char *name_of(const struct writer *writer, const char *prefix, uint32_t index)
{
    return dot_quoted(writer->arena,
                      arena_format(writer->arena, "%s%s", prefix, writer->elements[index].path));
}

static bool is_within(const struct writer *writer, uint32_t inner, uint32_t outer)
{
    while (inner != NO_INDEX && inner != outer)
        inner = writer->elements[inner].parent;
    return inner == outer;
}

/* ---- Nodes and clusters --------------------------------------------------------------------- */

static void write_elements(const struct writer *writer, const index_vec *indices, int indent);

static void write_cluster(const struct writer *writer, uint32_t index, int indent)
{
    const struct element *element = &writer->elements[index];
    bool is_region = element->notation && same(element->notation, "state-region");
    const char *style = is_region                         ? "dashed"
                        : element->figure == FIGURE_PLACE ? "rounded"
                                                          : "solid";
    FILE *out = writer->out;
    fprintf(out, "%*ssubgraph %s {\n", indent, "", name_of(writer, "cluster ", index));
    fprintf(out, "%*s  graph [label=%s, style=%s]\n", indent, "", label_of(writer->arena, element),
            style);
    fprintf(out, "%*s  %s [shape=point, %s]\n", indent, "", name_of(writer, "", index),
            writer->kin[index].is_met_within ? "width=0.1, fillcolor=white" : "style=invis");
    write_elements(writer, &writer->kin[index].held, indent + 2);
    fprintf(out, "%*s}\n", indent, "");
}

static void write_start(const struct writer *writer, uint32_t index, int indent)
{
    const char *dot = name_of(writer, "start of ", index);
    fprintf(writer->out, "%*s%s [shape=point, width=0.12]\n", indent, "", dot);
    fprintf(writer->out, "%*s%s -> %s", indent, "", dot, name_of(writer, "", index));
    if (writer->kin[index].held.count)
        fprintf(writer->out, " [lhead=%s]", name_of(writer, "cluster ", index));
    fputc('\n', writer->out);
}

static void write_elements(const struct writer *writer, const index_vec *indices, int indent)
{
    vec_each (const uint32_t, index, indices) {
        const struct element *element = &writer->elements[*index];
        if (writer->kin[*index].held.count)
            write_cluster(writer, *index, indent);
        else
            fprintf(writer->out, "%*s%s [label=%s, %s]\n", indent, "", name_of(writer, "", *index),
                    label_of(writer->arena, element), look_of(element));
        if (element->initial)
            write_start(writer, *index, indent);
    }
}

/* ---- Edges ---------------------------------------------------------------------------------- */

static void clip_at_cluster(const struct writer *writer, const char *attribute, uint32_t end,
                            uint32_t other_end)
{
    if (writer->kin[end].held.count && !is_within(writer, other_end, end))
        fprintf(writer->out, ", %s=%s", attribute, name_of(writer, "cluster ", end));
}

static void write_edge(const struct writer *writer, const struct element *arrow)
{
    fprintf(writer->out, "  %s -> %s [%s", name_of(writer, "", arrow->from),
            name_of(writer, "", arrow->to), look_of(arrow));
    if (arrow->label || arrow->note)
        fprintf(writer->out, ", label=%s", label_of(writer->arena, arrow));
    clip_at_cluster(writer, "ltail", arrow->from, arrow->to);
    clip_at_cluster(writer, "lhead", arrow->to, arrow->from);
    fputs("]\n", writer->out);
}

void dot_write_outline(struct arena *arena, const struct outline *outline, FILE *out)
{
    struct kin *kin = arena_array(arena, outline->elements.count, struct kin);
    struct writer writer = {arena, outline->elements.items, kin, out};
    index_vec outermost = {0};
    bool downwards = false;
    for (uint32_t i = 0; i < outline->elements.count; i++) {
        const struct element *element = &writer.elements[i];
        downwards |= element->downwards;
        if (element->figure == FIGURE_ARROW) {
            kin[element->from].is_met_within |= is_within(&writer, element->to, element->from);
            kin[element->to].is_met_within |= is_within(&writer, element->from, element->to);
        } else {
            index_vec *siblings =
                element->parent == NO_INDEX ? &outermost : &kin[element->parent].held;
            vec_push(arena, siblings, i);
        }
    }
    dot_begin(arena, outline->name, outline->title, out);
    fprintf(out, "  graph [rankdir=%s, compound=true]\n", downwards ? "TB" : "LR");
    write_elements(&writer, &outermost, 2);
    vec_each (const struct element, element, &outline->elements)
        if (element->figure == FIGURE_ARROW)
            write_edge(&writer, element);
    fputs("}\n", out);
}

/* Graphs in DOT, for Graphviz and whatever else reads it. The caller checks the stream. */
#ifndef RUBE_EXPORTERS_DOT_DOT_H
#define RUBE_EXPORTERS_DOT_DOT_H

#include "base/text.h"
#include "kernel/graph.h"
#include "kernel/outline.h"

#include <stdio.h>

/* A model as its author thinks of it. A node's name is its element's path. */
void dot_write_outline(struct arena *arena, const struct outline *outline, FILE *out);
/* The blocks, ports and connectors of DXL whose arrays are unrolled. A node's name is its block's
 * id. */
void dot_write_graph(struct arena *arena, const struct graph *graph, FILE *out);

/* ---- strings.c ---- */

/* A string in quotes, which Graphviz shows just as it is. */
const char *dot_quoted(struct arena *arena, const char *text);
/* The same without the quotes, and with the signs in `also` escaped too. */
const char *dot_escaped(struct arena *arena, const char *text, const char *also);
/* Adds words to a label on lines of their own, and an ellipsis for what is too long. They may be
 * NULL. */
void dot_add_lines(struct text *label, const char *words);
/* Opens a graph, and sets what all have in common. The name and the title may be NULL. */
void dot_begin(struct arena *arena, const char *name, const char *title, FILE *out);

#endif

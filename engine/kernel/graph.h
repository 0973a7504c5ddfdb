/* A flat graph of blocks, ports and connectors, all still text: DXL without the XML. */
#ifndef RUBE_KERNEL_GRAPH_H
#define RUBE_KERNEL_GRAPH_H

#include "base/vec.h"
#include "expr/lexer.h"

/* An XML attribute, or a piece of code. There may be several of one name. */
struct attribute {
    const char *name;
    struct source source;
    const char *language; /* of code that is not in ours; or NULL */
};

/* What every element of the graph has. The strings within origins must outlive the program. */
struct item {
    struct origin origin;
    VEC(struct attribute) attributes;
};

/* A block is followed by its ports, and comes after the block whose id begins its own. */
struct graph_block {
    struct item item;
    size_t first_port, port_count;
};

struct graph {
    struct item model, simulation;
    VEC(struct graph_block) blocks;
    VEC(struct item) ports;
    VEC(struct item) connectors;
};

/* The first attribute of that name, or NULL. */
const struct attribute *item_attribute(const struct item *item, const char *name);
/* Its source. If there is none its text is NULL, and it lies at the item. */
struct source item_source(const struct item *item, const char *name);

static inline const char *item_text(const struct item *item, const char *name)
{
    return item_source(item, name).text;
}

/* Whether the attribute is there and has this value. */
bool item_says(const struct item *item, const char *name, const char *value);

#endif

#include "dxl/load.h"

#include "base/names.h"
#include "base/text.h"
#include "dxl/markup.h"

struct loader {
    struct arena *scratch;
    struct graph *graph;
    struct names lasting;  /* the names of files and attributes, each kept once */
    struct attribute code; /* whose text is being read */
};

static const char *lasting(struct loader *loader, const char *name)
{
    uint32_t number = names_add(&loader->lasting, name);
    return loader->lasting.list.items[number];
}

static bool is_stamped(const struct tag *tag)
{
    const char *stamp = tag_get(tag, "origin");
    return stamp && *stamp;
}

static struct origin origin_of(struct loader *loader, const struct tag *tag)
{
    struct origin origin =
        is_stamped(tag) ? origin_parse(loader->scratch, tag_get(tag, "origin")) : tag->origin;
    origin.file = lasting(loader, origin.file);
    origin.landmark = origin.landmark ? lasting(loader, origin.landmark) : NULL;
    return origin;
}

static struct item read_item(struct loader *loader, const struct tag *tag)
{
    struct item item = {.origin = origin_of(loader, tag)};
    size_t count = 0;
    while (tag->attributes[2 * count])
        count++;
    vec_reserve(loader->scratch, &item.attributes, count - is_stamped(tag));
    for (const char *const *pair = tag->attributes; *pair; pair += 2) {
        if (same(pair[0], "origin") || strchr(pair[0], ':'))
            continue;
        const char *name = lasting(loader, pair[0]);
        struct source value = {arena_strdup(loader->scratch, pair[1]),
                               origin_of_part(item.origin, name)};
        vec_push(loader->scratch, &item.attributes, (struct attribute){name, .source = value});
    }
    return item;
}

static void begin_code(struct loader *loader, const struct tag *tag)
{
    const char *part = is_stamped(tag) ? tag_get(tag, "part") : NULL;
    const char *language = tag_get(tag, "lang");
    loader->code.name = lasting(loader, tag_get(tag, "name"));
    loader->code.language = language && !same(language, "mxl") ? lasting(loader, language) : NULL;
    loader->code.source.origin =
        origin_of_part(origin_of(loader, tag), part ? lasting(loader, part) : ORIGIN_TEXT);
}

static bool start(void *context, const struct tag *tag)
{
    struct loader *loader = context;
    struct graph *graph = loader->graph;
    if (same(tag->name, "code")) {
        begin_code(loader, tag);
        return true;
    }
    struct item item = read_item(loader, tag);
    if (same(tag->name, "port")) {
        if (!is_stamped(tag))
            item.origin = vec_last(&graph->blocks).item.origin;
        vec_push(loader->scratch, &graph->ports, item);
        vec_last(&graph->blocks).port_count++;
    } else if (same(tag->name, "block")) {
        vec_push(loader->scratch, &graph->blocks,
                 (struct graph_block){item, graph->ports.count, 0});
    } else if (same(tag->name, "connector")) {
        vec_push(loader->scratch, &graph->connectors, item);
    } else if (same(tag->name, "simulation")) {
        graph->simulation = item;
    } else {
        graph->model = item;
        graph->simulation.origin = item.origin;
    }
    return true;
}

static bool end(void *context, const char *name, const char *text)
{
    struct loader *loader = context;
    if (same(name, "code")) {
        loader->code.source.text = arena_strdup(loader->scratch, text);
        vec_push(loader->scratch, &vec_last(&loader->graph->blocks).item.attributes, loader->code);
    }
    return true;
}

const struct graph *dxl_load(struct arena *arena, struct arena *scratch, const char *path,
                             struct bytes text, rube_diagnostics *diag)
{
    struct loader loader = {scratch, arena_make(scratch, struct graph), .lasting.arena = arena};
    struct markup_handlers handlers = {start, end, &loader};
    return markup_read(scratch, path, NULL, text, handlers, diag) ? loader.graph : NULL;
}

/* The sum makes the order of attributes immaterial. */
static uint64_t mix_item(uint64_t hash, const struct item *item)
{
    uint64_t sum = 0;
    vec_each (const struct attribute, attribute, &item->attributes)
        if (!same(attribute->name, "label") && !same(attribute->name, "href"))
            sum += name_hash(attribute->name) * (name_hash(attribute->source.text) | 1);
    return (hash << 5 | hash >> 59) * 0x9E3779B97F4A7C15U + sum;
}

uint64_t graph_fingerprint(const struct graph *graph)
{
    uint64_t hash = mix_item(0, &graph->simulation);
    vec_each (const struct graph_block, block, &graph->blocks)
        hash = mix_item(hash, &block->item);
    vec_each (const struct item, port, &graph->ports)
        hash = mix_item(hash, port);
    vec_each (const struct item, connector, &graph->connectors)
        hash = mix_item(hash, connector);
    return hash;
}

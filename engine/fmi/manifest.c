/* The text is a list of fields, each on a line: "5:hello", or "-" for none. One walk over the
 * manifest both writes and reads it, so the two cannot disagree. */
#include "fmi/manifest.h"

#include "base/number.h"
#include "base/text.h"
#include "blocks/kinds.h"
#include "solver/solver.h"

#include <inttypes.h>
#include <stdlib.h>

struct walk {
    struct arena *arena;
    struct text *out;     /* NULL while reading */
    const char *at, *end; /* what is still to be read */
    bool has_failed;
};

static const char *read_field(struct walk *walk)
{
    if (strncmp(walk->at, "-\n", 2) == 0) {
        walk->at += 2;
        return NULL;
    }
    char *colon;
    unsigned long length = strtoul(walk->at, &colon, 10);
    walk->has_failed |= *colon != ':' || length >= (size_t)(walk->end - colon - 1);
    if (walk->has_failed)
        return NULL;
    walk->at = colon + length + 2;
    return arena_strndup(walk->arena, colon + 1, length);
}

static const char *pass_text(struct walk *walk, const char *text)
{
    if (!walk->out)
        return read_field(walk);
    if (text)
        text_add_format(walk->out, "%zu:", strlen(text));
    text_add(walk->out, text ? text : "-");
    text_add_char(walk->out, '\n');
    return text;
}

static double pass_number(struct walk *walk, double number)
{
    struct numeral numeral = number_exact(number);
    const char *text = pass_text(walk, numeral.text);
    walk->has_failed |= !text || !number_parse(text, &number);
    return number;
}

static uint32_t pass_count(struct walk *walk, size_t count)
{
    double number = pass_number(walk, (double)count);
    walk->has_failed |= !(number >= 0 && number <= UINT32_MAX);
    return walk->has_failed ? 0 : (uint32_t)number;
}

static void *items_for(struct walk *walk, void *items, size_t count, size_t item_size)
{
    return walk->out ? items : arena_alloc(walk->arena, count, item_size);
}

/* Passes the length of an array, and then visits each item. */
#define pass_each(walk, type, item, vec)                                              \
    (vec)->count = pass_count(walk, (vec)->count);                                    \
    (vec)->items = items_for(walk, (vec)->items, (vec)->count, sizeof *(vec)->items); \
    vec_each (type, item, vec)

static void pass_origin(struct walk *walk, struct origin *origin)
{
    origin->file = pass_text(walk, origin->file ? path_name(origin->file) : NULL);
    origin->line = pass_count(walk, origin->line);
    origin->column = pass_count(walk, origin->column);
    origin->part = pass_text(walk, origin->part);
    origin->landmark = pass_text(walk, origin->landmark);
}

static void pass_item(struct walk *walk, struct item *item)
{
    pass_origin(walk, &item->origin);
    pass_each (walk, struct attribute, attribute, &item->attributes) {
        attribute->name = pass_text(walk, attribute->name);
        attribute->source.text = pass_text(walk, attribute->source.text);
        pass_origin(walk, &attribute->source.origin);
    }
}

static void pass_graph(struct walk *walk, struct graph *graph)
{
    pass_item(walk, &graph->model);
    pass_item(walk, &graph->simulation);
    pass_each (walk, struct graph_block, block, &graph->blocks) {
        pass_item(walk, &block->item);
        block->first_port = pass_count(walk, block->first_port);
        block->port_count = pass_count(walk, block->port_count);
    }
    pass_each (walk, struct item, port, &graph->ports)
        pass_item(walk, port);
    pass_each (walk, struct item, connector, &graph->connectors)
        pass_item(walk, connector);
}

static void pass_manifest(struct walk *walk, struct manifest *manifest)
{
    pass_graph(walk, &manifest->graph);
    pass_each (walk, struct setting, setting, &manifest->settings) {
        setting->path = pass_text(walk, setting->path);
        setting->value = pass_text(walk, setting->value);
    }
    pass_each (walk, const char *, name, &manifest->watched)
        *name = pass_text(walk, *name);
    manifest->solver = pass_text(walk, manifest->solver);
    manifest->rtol = pass_number(walk, manifest->rtol);
    manifest->atol = pass_number(walk, manifest->atol);
    manifest->until = pass_number(walk, manifest->until);
    manifest->warmup = pass_number(walk, manifest->warmup);
}

const char *manifest_write(struct arena *arena, struct manifest *manifest)
{
    struct text text = {.arena = arena};
    pass_manifest(&(struct walk){.arena = arena, .out = &text}, manifest);
    return text_string(&text);
}

const char *manifest_token(struct arena *arena, const char *text)
{
    return arena_format(arena, "rube-" RUBE_VERSION "-%016" PRIx64, name_hash(text));
}

bool manifest_read(struct arena *arena, const char *text, struct manifest *manifest)
{
    struct walk walk = {.arena = arena, .at = text, .end = text + strlen(text)};
    *manifest = (struct manifest){0};
    pass_manifest(&walk, manifest);
    return !walk.has_failed;
}

struct build_options manifest_options(const struct manifest *manifest)
{
    static const rube_integrator *const integrators[] = {&auto_integrator,
                                                         &euler_integrator,
                                                         &rk4_integrator,
                                                         &dopri5_integrator,
                                                         &dop853_integrator,
                                                         &rosenbrock_integrator,
                                                         NULL};
    return (struct build_options){.kinds = standard_kinds,
                                  .integrators = integrators,
                                  .solver = manifest->solver,
                                  .rtol = manifest->rtol,
                                  .atol = manifest->atol,
                                  .settings = manifest->settings.items,
                                  .setting_count = manifest->settings.count,
                                  .watched = manifest->watched.items,
                                  .watched_count = manifest->watched.count,
                                  .until = manifest->until,
                                  .warmup = manifest->warmup,
                                  .is_open = true,
                                  .steers_all = true};
}

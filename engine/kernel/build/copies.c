/* Arrays: a block with `instances` stands for so many of itself and of all that is within it.
 *
 * Block `a` becomes a[0], a[1] and so on, each with its number in the attribute `copy`. A
 * connector that comes from outside names `a[]`, and means all the copies unless `from-index` or
 * `to-index` says which. An index that is just "index" makes the connector once for each copy.
 *
 * Counts and indices are expressions, so they are evaluated in a trial build of what stands
 * around the outermost arrays. Arrays within those are left for the next round. */
#include "kernel/build/builder.h"

#include "base/number.h"

#include <math.h>

enum { MOST_ITEMS = 5 * 1000 * 1000 };

typedef VEC(const struct graph_block *) block_vec;

struct array {
    const char *id;
    block_vec blocks;    /* itself, and then those within it */
    struct block *scope; /* that holds it in the trial */
    uint32_t count;
    bool is_counted; /* else a parameter is still to be given, and one copy stands for all */
};

struct unroller {
    struct arena *arena;
    rube_diagnostics *diag;
    const struct graph *graph;
    struct graph *result;
    struct build *trial;
    struct names ids;
    VEC(struct array) arrays; /* beside the ids; none is within another */
    struct text key;
};

/* ---- Items ---------------------------------------------------------------------------------- */

/* The array that an id is or lies in, if its name is followed there by `mark`. */
static struct array *array_of(struct unroller *unroller, const char *id, const char *mark)
{
    size_t marked = strlen(mark);
    for (const char *end = id; id && *end; end += *end == '.') {
        end += strcspn(end, ".");
        if ((size_t)(end - id) < marked || strncmp(end - marked, mark, marked) != 0)
            continue;
        text_clear(&unroller->key);
        text_add_bytes(&unroller->key, id, (size_t)(end - id) - marked);
        uint32_t number = names_find(&unroller->ids, text_string(&unroller->key));
        if (number != NO_INDEX)
            return &unroller->arrays.items[number];
    }
    return NULL;
}

static struct item clone(struct unroller *unroller, const struct item *item)
{
    struct item copy = {.origin = item->origin};
    vec_reserve(unroller->arena, &copy.attributes, item->attributes.count);
    vec_each (const struct attribute, attribute, &item->attributes)
        copy.attributes.items[copy.attributes.count++] = *attribute;
    return copy;
}

static struct attribute *attribute_of(struct item *item, const char *name)
{
    vec_each (struct attribute, attribute, &item->attributes)
        if (same(attribute->name, name))
            return attribute;
    return NULL;
}

static const char *numeral(struct arena *arena, uint32_t number)
{
    return arena_format(arena, "%u", (unsigned)number);
}

/* Makes an attribute that names the array, or something in it, name one copy instead. */
static void redirect(struct unroller *unroller, struct item *item, const char *name,
                     const struct array *array, uint32_t copy)
{
    struct attribute *attribute = attribute_of(item, name);
    if (!attribute || !array || strncmp(attribute->source.text, array->id, strlen(array->id)) != 0)
        return;
    const char *rest = attribute->source.text + strlen(array->id);
    rest += strncmp(rest, "[]", 2) == 0 ? 2 : 0;
    if (!*rest || *rest == '.')
        attribute->source.text =
            arena_format(unroller->arena, "%s[%u]%s", array->id, (unsigned)copy, rest);
}

/* Whether so many more items can be made. If not, that is reported. */
static bool has_room(struct unroller *unroller, double items, struct origin origin)
{
    const struct graph *result = unroller->result;
    size_t made = result->blocks.count + result->ports.count + result->connectors.count;
    return (double)made + items <= MOST_ITEMS ||
           diag_error(unroller->diag, origin,
                      "with its arrays expanded, the model has more than %d elements", MOST_ITEMS);
}

/* ---- Evaluating ----------------------------------------------------------------------------- */

static void define_answer(struct build *build, struct definition *definition)
{
    const struct block *asker = definition->block;
    definition->symbol.operand = build_constant(build, asker, asker->name, TYPE_NUMBER, NULL);
}

/* A constant as seen from beside an array, or NaN. `index` may be NO_INDEX. */
static double evaluate(struct unroller *unroller, const struct array *array,
                       struct attribute question, uint32_t index)
{
    struct build *trial = unroller->trial;
    struct item item = {.origin = question.source.origin};
    vec_push(trial->scratch, &item.attributes, question);
    if (index != NO_INDEX)
        vec_push(trial->scratch, &item.attributes,
                 (struct attribute){"copy", .source = {.text = numeral(trial->scratch, index)}});
    struct block asker = {.item = &item,
                          .id = array->id,
                          .name = question.name,
                          .path = array->id,
                          .scope = array->scope,
                          .outer = array->scope};
    struct definition answer = {.define = define_answer, .block = &asker, .id = asker.id};
    make_definition(trial, &answer);
    struct operand value = answer.symbol.operand;
    if (value.type == TYPE_NUMBER && value.value != floor(value.value))
        diag_error(unroller->diag, item.origin, "the %s must be a whole number, not %s",
                   question.name, number_exact(value.value).text);
    return value.type == TYPE_NUMBER && value.value == floor(value.value) ? value.value : NAN;
}

static void count_copies(struct unroller *unroller, struct array *array)
{
    struct source source = item_source(&array->blocks.items[0]->item, "instances");
    source.origin.part = "count"; /* as MXL calls it */
    array->scope = names_member(unroller->trial, array->id)->named.block->scope;
    double count =
        evaluate(unroller, array, (struct attribute){"count", .source = source}, NO_INDEX);
    double items = 0;
    vec_each (const struct graph_block *const, block, &array->blocks)
        items += 1 + (double)(*block)->port_count;
    array->is_counted = !isnan(count);
    if (count < 0)
        diag_error(unroller->diag, source.origin, "the count must be 0 or more, not %s",
                   number_exact(count).text);
    else if (!array->is_counted || has_room(unroller, count * items, source.origin))
        array->count = array->is_counted ? (uint32_t)count : 1;
}

/* ---- Blocks --------------------------------------------------------------------------------- */

static void add_block(struct unroller *unroller, struct graph *graph,
                      const struct graph_block *block, struct item item)
{
    vec_push(unroller->arena, &graph->blocks,
             (struct graph_block){item, graph->ports.count, block->port_count});
    for (size_t i = 0; i < block->port_count; i++)
        vec_push(unroller->arena, &graph->ports,
                 unroller->graph->ports.items[block->first_port + i]);
}

/* Finds the outermost arrays, and returns the blocks that are within none. */
static const struct graph *find_arrays(struct unroller *unroller)
{
    const struct graph *graph = unroller->graph;
    struct graph *outside = arena_make(unroller->arena, struct graph);
    *outside = (struct graph){.model = graph->model, .simulation = graph->simulation};
    vec_each (const struct graph_block, block, &graph->blocks) {
        const char *id = item_text(&block->item, "id");
        struct array *array = array_of(unroller, id, "");
        if (!array)
            add_block(unroller, outside, block, block->item);
        if (!array && *id && item_text(&block->item, "instances")) {
            names_add(&unroller->ids, id);
            vec_push(unroller->arena, &unroller->arrays, (struct array){.id = id});
            array = &vec_last(&unroller->arrays);
        }
        if (array)
            vec_push(unroller->arena, &array->blocks, block);
    }
    return outside;
}

static void add_copy(struct unroller *unroller, const struct array *array, uint32_t copy)
{
    vec_each (const struct graph_block *const, block, &array->blocks) {
        struct item item = clone(unroller, &(*block)->item);
        redirect(unroller, &item, "id", array, copy);
        redirect(unroller, &item, "outer", array, copy);
        if (block == array->blocks.items)
            *attribute_of(&item, "instances") =
                (struct attribute){"copy", .source = {numeral(unroller->arena, copy), item.origin}};
        add_block(unroller, unroller->result, *block, item);
    }
}

static void unroll_block(struct unroller *unroller, const struct graph_block *block)
{
    struct array *array = array_of(unroller, item_text(&block->item, "id"), "");
    if (!array) {
        add_block(unroller, unroller->result, block, block->item);
    } else if (block == array->blocks.items[0]) {
        count_copies(unroller, array);
        for (uint32_t copy = 0; copy < array->count; copy++)
            add_copy(unroller, array, copy);
    }
}

/* ---- Connectors ----------------------------------------------------------------------------- */

struct end {
    const struct array *array; /* or NULL */
    struct source index;       /* whose text is NULL if all copies are meant */
    bool runs;                 /* the index is just "index" */
};

struct span {
    uint32_t first, end;
};

static struct end end_of(struct unroller *unroller, const struct item *connector, const char *name,
                         const char *index_name)
{
    struct source source = item_source(connector, name);
    const struct array *array = array_of(unroller, source.text, "[]");
    source.text = array ? item_text(connector, index_name) : NULL;
    return (struct end){array, source, source.text && same(source.text, "index")};
}

/* The copies that an end means. An index that follows a running one may fall off the array. */
static struct span span_of(struct unroller *unroller, struct end end, uint32_t running)
{
    if (!end.index.text)
        return (struct span){0, end.array ? end.array->count : 1};
    double index = end.runs ? running
                            : evaluate(unroller, end.array,
                                       (struct attribute){"index", .source = end.index}, running);
    if (index >= 0 && index < end.array->count)
        return (struct span){(uint32_t)index, (uint32_t)index + 1};
    bool follows = running != NO_INDEX && !end.runs && strstr(end.index.text, "index");
    if (!follows && !isnan(index) && end.array->is_counted)
        diag_error(unroller->diag, end.index.origin,
                   "there is no '%s[%s]': the count is %u, and indices start at 0", end.array->id,
                   number_exact(index).text, (unsigned)end.array->count);
    return (struct span){0, 0};
}

/* Gives a connector's id a subscript, unless that is NO_INDEX. */
static void tell_apart(struct unroller *unroller, struct item *connector, uint32_t subscript)
{
    struct attribute *id = attribute_of(connector, "id");
    if (id && subscript != NO_INDEX)
        id->source.text =
            arena_format(unroller->arena, "%s[%u]", id->source.text, (unsigned)subscript);
}

/* False if there is no room. */
static bool join_spans(struct unroller *unroller, const struct item *connector, struct end from,
                       struct end to, uint32_t running)
{
    struct span sources = span_of(unroller, from, running), sinks = span_of(unroller, to, running);
    if (!has_room(unroller, (double)(sources.end - sources.first) * (sinks.end - sinks.first),
                  connector->origin))
        return false;
    for (uint32_t source = sources.first; source < sources.end; source++) {
        for (uint32_t sink = sinks.first; sink < sinks.end; sink++) {
            struct item item = clone(unroller, connector);
            redirect(unroller, &item, "from", from.array, source);
            redirect(unroller, &item, "to", to.array, sink);
            tell_apart(unroller, &item, running);
            tell_apart(unroller, &item, from.array && !from.index.text ? source : NO_INDEX);
            tell_apart(unroller, &item, to.array && !to.index.text ? sink : NO_INDEX);
            vec_push(unroller->arena, &unroller->result->connectors, item);
        }
    }
    return true;
}

static void unroll_outer_connector(struct unroller *unroller, const struct item *connector)
{
    struct end from = end_of(unroller, connector, "from", "from-index");
    struct end to = end_of(unroller, connector, "to", "to-index");
    if (!from.runs && !to.runs) {
        join_spans(unroller, connector, from, to, NO_INDEX);
        return;
    }
    uint32_t from_count = from.runs ? from.array->count : 0;
    uint32_t to_count = to.runs ? to.array->count : 0;
    size_t errors = diag_errors(unroller->diag);
    for (uint32_t index = 0; index < from_count || index < to_count; index++)
        if (!join_spans(unroller, connector, from, to, index) ||
            diag_errors(unroller->diag) > errors)
            return;
}

static void unroll_connector(struct unroller *unroller, const struct item *connector)
{
    const struct array *array = array_of(unroller, item_text(connector, "from"), "");
    if (!array) {
        unroll_outer_connector(unroller, connector);
        return;
    }
    for (uint32_t copy = 0; copy < array->count && has_room(unroller, 1, connector->origin);
         copy++) {
        struct item item = clone(unroller, connector);
        redirect(unroller, &item, "id", array, copy);
        redirect(unroller, &item, "from", array, copy);
        redirect(unroller, &item, "to", array, copy);
        vec_push(unroller->arena, &unroller->result->connectors, item);
    }
}

/* ---- Rounds --------------------------------------------------------------------------------- */

static bool has_arrays(const struct graph *graph)
{
    vec_each (const struct graph_block, block, &graph->blocks)
        if (item_text(&block->item, "instances") && *item_text(&block->item, "id"))
            return true;
    return false;
}

static const struct graph *unroll_outermost(struct arena *arena, const struct graph *graph,
                                            const struct build_options *options,
                                            rube_diagnostics *diag)
{
    struct arena *scratch = arena_child(arena);
    struct unroller unroller = {arena,
                                diag,
                                graph,
                                arena_make(arena, struct graph),
                                .ids.arena = scratch,
                                .key.arena = scratch};
    *unroller.result = (struct graph){.model = graph->model, .simulation = graph->simulation};
    unroller.trial = build_trial(scratch, find_arrays(&unroller), options, diag);
    vec_each (const struct graph_block, block, &graph->blocks)
        if (unroller.trial)
            unroll_block(&unroller, block);
    bool is_sound = unroller.trial && !build_has_failed(unroller.trial);
    vec_each (const struct item, connector, &graph->connectors)
        if (is_sound)
            unroll_connector(&unroller, connector);
    is_sound = is_sound && !build_has_failed(unroller.trial);
    arena_free(scratch);
    return is_sound ? unroller.result : NULL;
}

const struct graph *unroll_arrays(struct arena *arena, const struct graph *graph,
                                  const struct build_options *options, rube_diagnostics *diag)
{
    struct diag_mark mark = diag_mark(diag);
    while (graph && has_arrays(graph))
        graph = unroll_outermost(arena, graph, options, diag);
    if (graph) /* the build itself will repeat any warning that holds */
        diag_rewind(diag, mark);
    return graph;
}

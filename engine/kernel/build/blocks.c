/* Making the blocks and ports that a graph lists, and checking them against their kinds. */
#include "kernel/build/builder.h"

struct port *block_port(const struct block *block, const char *name)
{
    for (size_t i = 0; i < block->port_count; i++)
        if (same(block->ports[i].name, name))
            return &block->ports[i];
    return NULL;
}

static const struct kind *find_kind(struct build *build, const struct item *item)
{
    struct suggestion suggestion = {.wanted = item_text(item, "kind")};
    for (const struct kind *const *kind = build->options->kinds; *kind; kind++)
        if (same((*kind)->name, suggestion.wanted))
            return *kind;
    for (const struct kind *const *kind = build->options->kinds; *kind; kind++)
        suggestion_offer(&suggestion, (*kind)->name);
    build_error(build, item->origin, "unknown kind of block '%s'%s", suggestion.wanted,
                suggestion_text(build->scratch, &suggestion));
    return NULL;
}

static bool is_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; length && at && (at = strstr(at, name)); at++)
        if (at > list && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void check_attributes(struct build *build, const struct block *block)
{
    const char *mode = item_text(block->item, "mode");
    if (!block->kind->attributes)
        return;
    if (mode && !same(mode, "sync") && !same(mode, "async"))
        build_error(build, block_origin(block), "the mode must be 'sync' or 'async', not '%s'",
                    mode);
    vec_each (const struct attribute, attribute, &block->item->attributes)
        if (!is_listed(" id kind label mode outer home models instances copy ", attribute->name) &&
            !is_listed(block->kind->attributes, attribute->name))
            build_error(build, block_origin(block), "a block of kind '%s' has no attribute '%s'",
                        block->kind->name, attribute->name);
}

/* ---- Ports ---------------------------------------------------------------------------------- */

static void add_port(struct build *build, struct block *block, const struct item *item,
                     struct port_rule rule)
{
    struct builder *builder = build->builder;
    struct port *port = &block->ports[block->port_count];
    const char *id = names_declare(build, names_join(build, block->id, rule.name),
                                   (struct member){{.port = port}, item->origin});
    if (!id)
        return;
    *port = (struct port){.block = block,
                          .item = item,
                          .id = id,
                          .name = id + strlen(id) - strlen(rule.name),
                          .role = rule.role,
                          .channel = NO_INDEX,
                          .outlet = NO_INDEX,
                          .number = (uint32_t)builder->ports.count,
                          .type = builder->hints[builder->ports.count].type};
    block->port_count++;
    vec_push(build->scratch, &builder->ports, port);
}

static void add_chosen_port(struct build *build, struct block *block, const struct item *item)
{
    enum port_role output = item_text(item, "value") ? PORT_SIGNAL : PORT_RELAY;
    enum port_role role = item_says(item, "dir", "in") ? PORT_INPUT : output;
    add_port(build, block, item, (struct port_rule){item_text(item, "id"), role});
}

static void check_fixed_port(struct build *build, const struct block *block,
                             const struct item *item)
{
    const struct port *port = block_port(block, item_text(item, "id"));
    if (!port || item_says(item, "dir", "in") != port_is_input(port))
        build_error(build, item->origin, "a block of kind '%s' has no %sput '%s'",
                    block->kind->name, item_text(item, "dir"), item_text(item, "id"));
}

static void add_ports(struct build *build, struct block *block, const struct graph_block *listed)
{
    const struct kind *kind = block->kind;
    size_t fixed = 0;
    while (fixed < MOST_FIXED_PORTS && kind->ports[fixed].name)
        fixed++;
    size_t chosen = kind->chooses_ports ? listed->port_count : 0;
    block->ports = arena_array(build->scratch, fixed + chosen, struct port);
    for (size_t i = 0; i < fixed; i++)
        add_port(build, block, block->item, kind->ports[i]);
    for (size_t i = 0; i < listed->port_count; i++) {
        const struct item *item = &build->graph->ports.items[listed->first_port + i];
        if (chosen)
            add_chosen_port(build, block, item);
        else
            check_fixed_port(build, block, item);
    }
}

/* ---- Blocks --------------------------------------------------------------------------------- */

static uint32_t add_activity(struct build *build)
{
    struct program *program = build->program;
    struct activity activity = {.epoch = code_cell(&program->code, !program->activities.count)};
    activity.starts = code_cells(&program->code, 1);
    vec_push(build->arena, &program->activities, activity);
    return (uint32_t)program->activities.count - 1;
}

static struct block *find_scope(struct build *build, const struct item *item, const char *id,
                                size_t length)
{
    struct text *key = &build->builder->key;
    text_clear(key);
    text_add_bytes(key, id, length);
    const struct member *member = names_member(build, text_string(key));
    if (member && member->named.block && member->named.block->kind->is_scope)
        return member->named.block;
    /* After an error, it is most likely the one that could not be made. */
    if (!build_has_failed(build))
        build_error(build, item->origin, "no scope '%s' comes before this block", text_string(key));
    return NULL;
}

static bool holds_model(struct build *build, const struct block *scope, const char *name)
{
    const char *models = item_text(scope->item, "models");
    for (const char *model; models && (model = next_word(build->scratch, &models));)
        if (same(model, name))
            return true;
    return false;
}

/* The scope in which a block looks for names. */
static struct block *find_outer(struct build *build, const struct block *block)
{
    const char *outer = item_text(block->item, "outer"), *home = item_text(block->item, "home");
    if (outer)
        return find_scope(build, block->item, outer, strlen(outer));
    struct block *scope = block->scope;
    while (home && scope && !holds_model(build, scope, home))
        scope = scope->scope;
    if (!scope)
        build_error(build, block->item->origin,
                    "the component belongs to the model in '%s', and can be used only there", home);
    return scope;
}

static bool place_block(struct build *build, struct block *block, const char *id)
{
    const struct item *item = block->item;
    const char *dot = strrchr(id, '.');
    if (block == build->blocks) {
        if (*id || !block->kind->is_scope || block->kind->is_activity)
            return diag_error(build->diag, item->origin, "the first block must be the scope ''");
        block->inner_activity = add_activity(build);
        return true;
    }
    block->scope = find_scope(build, item, id, dot ? (size_t)(dot - id) : 0);
    block->outer = block->scope ? find_outer(build, block) : NULL;
    if (!block->outer)
        return false;
    block->activity = block->scope->inner_activity;
    block->inner_activity = block->kind->is_activity ? add_activity(build) : block->activity;
    return true;
}

static void add_block(struct build *build, const struct graph_block *listed)
{
    const struct item *item = &listed->item;
    struct block *block = &build->blocks[build->block_count];
    *block = (struct block){.kind = find_kind(build, item), .item = item, .element = NO_INDEX};
    if (!block->kind || !place_block(build, block, item_text(item, "id")))
        return;
    block->id = names_declare(build, item_text(item, "id"),
                              (struct member){{.block = block}, item->origin});
    if (!block->id)
        return;
    const char *dot = strrchr(block->id, '.');
    block->name = dot ? dot + 1 : block->id;
    build->block_count++;
    check_attributes(build, block);
    add_ports(build, block, listed);
}

/* The id without the activities in it. */
static const char *short_path(struct build *build, const struct block *block)
{
    const struct block *scope = block->scope;
    if (!scope || (block->activity == ROOT_ACTIVITY))
        return block->id;
    while (scope->kind->is_activity)
        scope = scope->scope;
    return arena_strdup(build->arena, names_join(build, scope->path, block->name));
}

/* Blocks whose short paths would be alike keep their ids. */
static void assign_paths(struct build *build)
{
    struct block *end = build->blocks + build->block_count;
    struct names seen = {.arena = build->scratch}, shared = {.arena = build->scratch};
    for (struct block *block = build->blocks; block < end; block++) {
        block->path = short_path(build, block);
        size_t seen_before = seen.list.count;
        if (block->path != block->id &&
            (names_add(&seen, block->path) < seen_before || names_member(build, block->path)))
            names_add(&shared, block->path);
    }
    struct program *program = build->program;
    for (struct block *block = build->blocks; block < end; block++) {
        if (names_find(&shared, block->path) != NO_INDEX)
            block->path = block->id;
        const char *shown = block->scope    ? block->path
                            : program->name ? program->name
                                            : "the model";
        block->owner = (uint32_t)program->owners.count;
        vec_push(build->arena, &program->owners,
                 (struct owner){.path = shown, .origin = block_origin(block)});
    }
}

void make_blocks(struct build *build)
{
    const struct graph *graph = build->graph;
    build->blocks = arena_array(build->scratch, graph->blocks.count, struct block);
    if (!graph->blocks.count)
        build_error(build, graph->model.origin, "there are no blocks");
    vec_each (const struct graph_block, listed, &graph->blocks) {
        add_block(build, listed);
        if (!build->block_count)
            return;
    }
    assign_paths(build);
    for (struct block *block = build->blocks; block < build->blocks + build->block_count; block++)
        if (block->kind->declare)
            block->kind->declare(build, block);
}

struct element *build_element(struct build *build, struct block *block, enum figure figure)
{
    block->element = (uint32_t)build->outline.elements.count;
    vec_push(build->scratch, &build->outline.elements,
             (struct element){.figure = figure,
                              .path = block->path,
                              .name = block->name,
                              .label = item_text(block->item, "label"),
                              .origin = block_origin(block),
                              .parent = block->scope->element,
                              .from = NO_INDEX,
                              .to = NO_INDEX});
    return &vec_last(&build->outline.elements);
}

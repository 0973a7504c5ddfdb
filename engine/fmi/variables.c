#include "fmi/variables.h"

#include "base/text.h"
#include "blocks/kinds.h"

struct listing {
    struct build *build;
    struct variables variables;
    struct names ids; /* beside the variables */
    struct names names;
};

bool variable_symbol(struct build *build, const char *id, struct symbol *symbol)
{
    struct named named = build_find(build, build->blocks, id);
    if (!named.port && !named.definition)
        return false;
    *symbol = build_symbol(build, named);
    return symbol->kind < SYMBOL_FUNCTION && symbol->operand.type <= TYPE_TOKEN;
}

/* Labels are free text, and paths leave states out, so two may be alike. */
static const char *unique_name(struct listing *listing, const char *wanted)
{
    struct arena *arena = listing->build->scratch;
    char *plain = arena_strdup(arena, wanted);
    for (char *c = plain; *c; c++)
        *c = (char)(is_space(*c) ? ' ' : *c);
    const char *name = plain;
    for (unsigned copy = 2; names_find(&listing->names, name) != NO_INDEX; copy++)
        name = arena_format(arena, "%s-%u", plain, copy);
    names_add(&listing->names, name);
    return name;
}

static void append(struct listing *listing, struct variable variable)
{
    struct variables *variables = &listing->variables;
    variable.leader = names_add(&listing->ids, variable.id ? variable.id : variable.label);
    if (variable.leader < variables->list.count)
        return;
    variable.name = unique_name(listing, variable.name);
    variable.reference = variables->reference_count;
    variables->reference_count += variable_width(&variable);
    vec_push(listing->build->scratch, &variables->list, variable);
}

static const double *start_of(struct build *build, struct operand value)
{
    const double *cells = build->program->code.cells.items;
    const double *start = value.constant && !value.length ? &value.value : &cells[value.cell];
    return arena_copy(build->scratch, start, value.length ? value.length : 1, sizeof *start);
}

static enum role role_of_parameter(struct symbol symbol)
{
    return symbol.kind == SYMBOL_SIGNAL  ? ROLE_DERIVED
           : symbol.kind == SYMBOL_VALUE ? ROLE_FIXED
                                         : ROLE_TUNABLE;
}

/* Any parameter is given as ROLE_FIXED. */
static void add(struct listing *listing, struct column column, enum role role)
{
    struct build *build = listing->build;
    struct symbol symbol;
    if (!variable_symbol(build, column.id, &symbol))
        return;
    struct named named = build_find(build, build->blocks, column.id);
    const struct item *item = named.port ? named.port->item : named.block->item;
    struct variable variable = {.name = column.name,
                                .id = named.port ? named.port->id : column.id,
                                .label = item_text(item, "label"),
                                .role = role == ROLE_FIXED ? role_of_parameter(symbol) : role,
                                .type = symbol.operand.type,
                                .is_smooth = symbol.operand.smooth || symbol.is_timed,
                                .length = symbol.operand.length};
    if (is_parameter(&variable) || role == ROLE_INPUT)
        variable.start = start_of(build, symbol.operand);
    append(listing, variable);
}

static void add_inputs(struct listing *listing)
{
    const struct block *model = listing->build->blocks;
    for (struct port *port = model->ports; port < model->ports + model->port_count; port++) {
        if (port_is_input(port) && build_port_type(port) == TYPE_TOKEN)
            diag_warning(listing->build->diag, port->item->origin,
                         "the FMU lacks the input '%s', since tokens cannot come from outside",
                         port->name);
        else if (port_is_input(port))
            add(listing, (struct column){port->id, port->id}, ROLE_INPUT);
    }
}

static size_t add_outputs(struct listing *listing, const struct block *scope, enum role role)
{
    size_t before = listing->variables.list.count;
    for (const struct port *port = scope->ports; port < scope->ports + scope->port_count; port++)
        if (!port_is_input(port))
            add(listing, (struct column){port->id, port->id}, role);
    return listing->variables.list.count - before;
}

/* ---- Inputs that are sent together ---------------------------------------------------------- */

static void join_inputs(struct variables *variables, uint32_t one, uint32_t other)
{
    uint32_t a = variables->list.items[one].leader, b = variables->list.items[other].leader;
    if (a == b)
        return;
    vec_each (struct variable, variable, &variables->list)
        if (variable->leader == a || variable->leader == b)
            variable->leader = a < b ? a : b;
}

static void join_inputs_of(struct listing *listing, const struct block *block)
{
    uint32_t first = NO_INDEX;
    for (const struct port *port = block->ports; port < block->ports + block->port_count; port++) {
        if (!port_is_input(port) || port->cargo != CARGO_MESSAGES)
            continue;
        uint32_t source = names_find(&listing->ids, port->head->id);
        if (source == NO_INDEX || listing->variables.list.items[source].role != ROLE_INPUT)
            continue;
        first = first == NO_INDEX ? source : first;
        join_inputs(&listing->variables, first, source);
    }
}

/* ---- The list ------------------------------------------------------------------------------- */

static void add_own_variables(struct listing *listing)
{
    const struct program *program = listing->build->program;
    double *seed = arena_make(listing->build->scratch, double);
    *seed = (double)program->seed;
    append(listing, (struct variable){"time", .label = "The simulated time", .role = ROLE_TIME,
                                      .is_smooth = true});
    if (program->streams.count)
        append(listing, (struct variable){"simulation.seed", .label = "The seed of random numbers",
                                          .role = ROLE_SEED, .start = seed});
}

struct variables variables_of(struct build *build)
{
    struct listing listing = {build, .ids.arena = build->scratch, .names.arena = build->scratch};
    const struct block *end = build->blocks + build->block_count;
    add_own_variables(&listing);
    for (const struct block *block = build->blocks; block < end; block++)
        if (block->kind == &param_kind)
            add(&listing, (struct column){block->path, block->id}, ROLE_FIXED);
    add_inputs(&listing);
    bool has_outputs = add_outputs(&listing, build->blocks, ROLE_OUTPUT) || build->watched.count;
    vec_each (const struct column, column, &build->watched)
        add(&listing, *column, ROLE_OUTPUT);
    vec_each (const struct column, column, &build->variables)
        add(&listing, *column, has_outputs ? ROLE_LOCAL : ROLE_OUTPUT);
    for (const struct block *block = build->blocks; block < end; block++) {
        if (block->kind == &scope_kind)
            add_outputs(&listing, block, ROLE_LOCAL);
        if (block->firing && !item_says(block->item, "mode", "async"))
            join_inputs_of(&listing, block);
    }
    return listing.variables;
}

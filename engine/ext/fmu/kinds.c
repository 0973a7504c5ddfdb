#include "ext/fmu/fmu.h"

#include "base/number.h"
#include "blocks/library.h"
#include "ext/fmu/archive.h"
#include "ext/fmu/coupling.h"

/* ---- The FMU -------------------------------------------------------------------------------- */

/* "" if it is missing, as it can be in DXL that someone has written. */
static const char *text_of(const struct block *block, const char *name)
{
    return item_text(block->item, name) ? item_text(block->item, name) : "";
}

static int version_of(const struct block *fmu)
{
    return item_says(fmu->item, "fmi", "2") ? 2 : 3;
}

static void declare_fmu(struct build *build, struct block *block)
{
    block->data = arena_make(build->arena, struct coupling);
    for (struct port *port = block->ports; port < block->ports + block->port_count; port++)
        if (!port_is_input(port))
            port->role = PORT_LEVEL;
    if (block->scope)
        show_box(build, block);
}

static bool exists(const char *path)
{
    FILE *file = fopen(path, "rb");
    return file && fclose(file) == 0;
}

/* DXL may have been written to another folder than its model's. */
static const char *locate(struct build *build, const struct block *block)
{
    const char *path =
        path_beside(build->scratch, build->options->files.model, text_of(block, "href"));
    return exists(path) || !exists(text_of(block, "file")) ? path : text_of(block, "file");
}

/* All blocks of one file share it. NULL if an error has been reported. */
static struct package *read_package(struct build *build, const struct block *block)
{
    const char *path = locate(build, block);
    struct origin origin = item_source(block->item, "href").origin;
    const char *key = arena_format(build->scratch, "fmu %d %s", version_of(block), path);
    struct package *package = build_common(build, key, sizeof *package);
    if (package->bytes.data)
        return package;
    if (!file_read(build->arena, path, origin, &package->bytes, build->diag))
        return NULL;
    if (!item_says(block->item, "checksum", archive_checksum(build->scratch, package->bytes)))
        build_error(build, origin, "'%s' has changed since the model was read; convert it again",
                    path);
    package->version = version_of(block);
    package->identifier = arena_strdup(build->arena, text_of(block, "identifier"));
    package->is_single = item_says(block->item, "single", "true");
    package_prepare(build->arena, package);
    return package;
}

/* NULL if the FMU is not to be run. */
static struct package *admit(struct build *build, const struct block *block)
{
    struct origin origin = item_source(block->item, "href").origin;
    if (!item_says(block->item, "binary", "true"))
        build_lack(build, origin,
                   "'%s' has no binary for this kind of Linux, '%s'; export it again for Linux, or "
                   "compile its sources",
                   text_of(block, "href"),
                   binary_path(build->scratch, version_of(block), text_of(block, "identifier")));
    else if (build->options->is_open)
        return NULL;
    else if (!build->options->allows_native)
        build_error(build, origin,
                    "'%s' is native code, which can do all that you can on this computer; if you "
                    "trust it, pass --allow-native",
                    text_of(block, "href"));
    else
        return read_package(build, block);
    return NULL;
}

static double choose_step(struct build *build, const struct block *block)
{
    double usual = build_number(build, block, "default-step", RANGE_POSITIVE, build->program->step);
    if (isinf(usual) && !item_text(block->item, "step"))
        build_lack(build, block_origin(block),
                   "the FMU suggests no communication step; give '%s' or <simulation> a 'step'",
                   block->name);
    return build_number(build, block, "step", RANGE_POSITIVE, usual);
}

static void build_fmu(struct build *build, struct block *block)
{
    struct coupling *coupling = block->data;
    coupling->plan =
        (struct instance_plan){.package = admit(build, block),
                               .token = arena_strdup(build->arena, text_of(block, "token")),
                               .path = block->path,
                               .origin = block_origin(block),
                               .logs = item_says(block->item, "log", "true"),
                               .longest = 1};
    const char *categories = text_of(block, "categories");
    for (const char *name; (name = next_word(build->arena, &categories));)
        vec_push(build->arena, &coupling->plan.categories, name);
    coupling->step = choose_step(build, block);
    coupling->varies_step = item_says(block->item, "varies-step", "true");
    build_coupling(build, block, coupling);
    build_note_endless(build, block);
    build->program->has_foreign_state = true;
    build->program->runs_alone |= item_says(block->item, "single", "true");
}

static const struct kind fmu_kind = {
    "fmu",
    " href step log file checksum fmi identifier token binary single varies-step default-step "
    "categories ",
    .is_scope = true,
    .chooses_ports = true,
    .declare = declare_fmu,
    .build = build_fmu,
};

/* ---- Its variables -------------------------------------------------------------------------- */

static struct formula constant_formula(struct build *build, double value)
{
    return (struct formula){NO_INDEX, code_cell(&build->program->code, value)};
}

/* The value of a `param` within the FMU. Unless it is tunable it cannot be steered. */
static struct formula parameter_formula(struct build *build, const struct block *block,
                                        const char *name, enum type type, bool is_tunable)
{
    const struct block *parameter = build_block_in(build, block->scope, name);
    struct named named = build_find(build, block->scope, name);
    if (!parameter || !named.definition) {
        build_error(build, block_origin(block), "'%s' has no parameter '%s'", block->scope->name,
                    name);
        return NO_FORMULA;
    }
    struct origin origin = item_source(parameter->item, "value").origin;
    struct unit *unit = build_unit(build, block, block->scope, "value", "a parameter");
    struct operand value = require_value(unit, emit_read(unit, build_symbol(build, named)), origin,
                                         type, arena_format(unit->arena, "'%s'", parameter->path));
    return is_tunable ? build_formula(unit, value)
                      : constant_formula(build, build_evaluate(unit, value, origin).value);
}

/* Until it has a source, or a first message, an input has its start value. */
static void tie_input(struct build *build, const struct block *block, struct port *port,
                      enum type type, struct strand *strand)
{
    struct formula start = NO_FORMULA;
    if (port->cargo != CARGO_SIGNAL && item_text(block->item, "start"))
        start = parameter_formula(build, block, text_of(block, "start"), type, false);
    if (port->cargo == CARGO_MESSAGES)
        build_initial_value(build, port->block, port->channel,
                            build->program->code.cells.items[start.cell]);
    struct operand nature;
    strand->value = port->cargo == CARGO_NONE ? start : build_port_formula(build, port, &nature);
    strand->channel = port->cargo == CARGO_SIGNAL ? port->head->channel : port->channel;
}

/* Returns the links that the strand belongs among; NULL if an error has been reported. */
static link_vec *tie(struct build *build, const struct block *block, enum type type,
                     struct strand *strand)
{
    struct coupling *coupling = block->scope->data;
    const char *role = text_of(block, "role");
    if (same(role, "parameter") || same(role, "tunable")) {
        strand->value = parameter_formula(build, block, strand->name, type, same(role, "tunable"));
        strand->start = build_constant(build, block, "start", type, NULL).value;
        return same(role, "tunable") ? &coupling->tunables : &coupling->parameters;
    }
    struct port *port = build_find(build, block->scope, strand->name).port;
    if (!port || port->block != block->scope || port->type != type ||
        !same(role, port_is_input(port) ? "input" : "output")) {
        build_error(build, block_origin(block), "'%s' has no %s '%s' of %ss", block->scope->name,
                    role, strand->name, type_name(type));
        return NULL;
    }
    if (port_is_input(port))
        tie_input(build, block, port, type, strand);
    else
        strand->channel = port->channel;
    return port_is_input(port) ? &coupling->inputs : &coupling->outputs;
}

/* The items of an array follow each other, and are passed together. */
static void add_strand(struct build *build, const struct block *block, link_vec *links,
                       const struct fmu_type *type, struct strand strand)
{
    double reference = build_number(build, block, "reference", RANGE_COUNT, 0);
    struct fmu_variable variable = {arena_strdup(build->arena, text_of(block, "label")), type,
                                    .reference = (uint32_t)fmin(reference, UINT32_MAX)};
    if (!item_says(block->item, "continues", "true") || !links->count ||
        vec_last(links).variable.type != type)
        vec_push(build->arena, links, (struct link){.variable = variable});
    struct link *link = &vec_last(links);
    vec_push(build->arena, &link->strands, strand);
    if (++link->variable.length > link->room) {
        link->room = 2 * link->variable.length - 1;
        link->cells = code_cells(&build->program->code, link->room);
    }
    struct instance_plan *plan = &((struct coupling *)block->scope->data)->plan;
    plan->longest = link->room > plan->longest ? link->room : plan->longest;
}

static void build_variable(struct build *build, struct block *block)
{
    const struct fmu_type *type = fmu_type_named(version_of(block->scope), text_of(block, "as"));
    if (block->scope->kind != &fmu_kind || !type) {
        build_error(build, block_origin(block),
                    "an 'fmu-variable' must stand in an 'fmu', and have one of its types as 'as'");
        return;
    }
    struct strand strand = {NO_FORMULA, NAN, NO_INDEX,
                            arena_strdup(build->arena, text_of(block, "name"))};
    link_vec *links = tie(build, block, type->ours, &strand);
    if (links)
        add_strand(build, block, links, type, strand);
}

static const struct kind variable_kind = {
    "fmu-variable", " name role as reference start continues ", .build = build_variable};

const struct kind *const fmu_kinds[] = {&fmu_kind, &variable_kind, NULL};

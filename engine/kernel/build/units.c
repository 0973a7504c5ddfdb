/* Compiling the code and the attributes of blocks. */
#include "kernel/build/builder.h"

#include "base/number.h"
#include "expr/machine.h"

struct unit *build_unit(struct build *build, const struct block *block, const struct block *scope,
                        const char *purpose, const char *pure_as)
{
    struct arena *arena = arena_child(build->scratch);
    struct placed_unit *place = arena_make(arena, struct placed_unit);
    *place = (struct placed_unit){
        .build = build, .block = block, .scope = scope, .purpose = purpose, .draws.arena = arena};
    place->begun = (struct formula_note){.block = block, .purpose = purpose};
    unit_init(&place->unit, &build->program->code, arena, &model_environment, build->diag);
    place->unit.pure_as = pure_as;
    place->unit.is_stepped = item_says(&build->graph->simulation, "switches", "stepped");
    place->unit.remarks = build->options->is_inspected;
    place->unit.origin = block_origin(block);
    return &place->unit;
}

void build_speak_for(struct unit *unit, const struct block *block, const char *purpose)
{
    struct placed_unit *place = placed(unit);
    place->block = block;
    place->purpose = purpose;
    place->draws = (struct names){.arena = unit->arena};
    place->draw_counts.count = 0;
    unit->origin = block_origin(block);
}

struct build *build_of(struct unit *unit)
{
    return placed(unit)->build;
}

const struct block *block_of(struct unit *unit)
{
    return placed(unit)->block;
}

const struct block *scope_of(struct unit *unit)
{
    return placed(unit)->scope;
}

void build_discard(struct unit *unit)
{
    arena_free(unit->arena);
}

struct compiled build_finish(struct unit *unit, struct operand result)
{
    struct build *build = build_of(unit);
    struct formula_note note = placed(unit)->begun;
    struct compiled compiled = unit_finish(unit, result);
    if (!build->options->notes_formulas)
        return compiled;
    note.entry = compiled.entry;
    note.purpose = arena_strdup(build->scratch, note.purpose);
    note.block =
        arena_copy(build->scratch, note.block, 1, sizeof *note.block); /* it may be a stand-in */
    vec_push(build->scratch, &build->formula_notes, note);
    return compiled;
}

struct formula build_formula(struct unit *unit, struct operand result)
{
    struct formula formula = {NO_INDEX, unit_cell(unit, result)};
    if (unit->instructions.count) {
        struct compiled compiled = build_finish(unit, result);
        formula = (struct formula){compiled.entry, compiled.result.cell};
    }
    build_discard(unit);
    return formula;
}

/* ---- Constants ------------------------------------------------------------------------------ */

struct evaluation {
    struct machine machine;
    struct code *code;
    struct compiled compiled;
};

static void evaluate(void *context)
{
    struct evaluation *evaluation = context;
    struct code *code = evaluation->code;
    struct operand *result = &evaluation->compiled.result;
    machine_run(&evaluation->machine, evaluation->compiled.entry);

    /* The strings that the machine made are numbered after the code's: they can simply follow. */
    vec_each (const char *const, text, &evaluation->machine.strings.list)
        names_add(&code->strings, *text);
    result->value = result->length ? 0 : code->cells.items[result->cell];
    result->constant = true;
}

/* Runs a unit on the frame that runs will start from. */
static struct operand run_now(struct unit *unit, struct operand result)
{
    struct evaluation evaluation = {.code = unit->code, .compiled = unit_finish(unit, result)};
    machine_init(&evaluation.machine, unit->arena, unit->code, unit->code->cells.items);
    bool done = machine_protect(&evaluation.machine, unit->diag, evaluate, &evaluation);
    return done ? evaluation.compiled.result : operand_faulty();
}

bool build_is_fixed(const struct unit *unit)
{
    const struct effects *effects = &unit->effects;
    return !effects->channels.count && !effects->signals.count && !effects->smooth &&
           !effects->draws && !effects->acts;
}

struct operand build_evaluate(struct unit *unit, struct operand result, struct origin origin)
{
    struct build *build = placed(unit)->build;
    if (result.type != TYPE_UNKNOWN && !result.constant) {
        if (build_is_steered(unit))
            build_pin(unit);
        else if (!build_is_fixed(unit) && !unit->effects.draws && !unit->effects.acts)
            build_error(build, origin,
                        "this value is fixed before the run, so it can use parameters, but not "
                        "variables, ports or the time");
        bool can_run = build_is_fixed(unit) && build_is_ready(build) && !build_has_failed(build);
        result = can_run ? run_now(unit, result) : operand_faulty();
    }
    build_discard(unit);
    return result;
}

/* ---- Attributes ----------------------------------------------------------------------------- */

static struct source required_source(struct unit *unit, const struct item *item, const char *name,
                                     const char *fallback)
{
    struct source source = item_source(item, name);
    source.text = source.text ? source.text : fallback;
    if (!source.text)
        diag_error(unit->diag, item->origin, "the attribute '%s' is missing", name);
    return source;
}

static struct operand compile_foreign(struct unit *unit, const struct attribute *code,
                                      enum type type)
{
    const struct language *const *language = build_of(unit)->options->languages;
    for (; language && *language; language++)
        if (same((*language)->name, code->language))
            return (*language)->compile(unit, code->source, type);
    diag_error(unit->diag, code->source.origin, "unknown language '%s'", code->language);
    return operand_faulty();
}

struct operand build_attribute(struct unit *unit, const struct item *item, const char *name,
                               enum type type, const char *fallback)
{
    const struct attribute *attribute = item_attribute(item, name);
    if (attribute && attribute->language)
        return compile_foreign(unit, attribute, type);
    struct source source = required_source(unit, item, name, fallback);
    if (!source.text)
        return operand_faulty();
    return compile_value(unit, parse_expression(unit->arena, source, unit->diag), type,
                         arena_format(unit->arena, "'%s'", name));
}

struct formula build_varying(struct build *build, const struct block *block,
                             const struct block *scope, const char *name, enum type type)
{
    struct unit *unit = build_unit(build, block, scope, name, NULL);
    return build_formula(unit, build_attribute(unit, block->item, name, type, NULL));
}

struct formula build_delay_formula(struct build *build, const struct block *block,
                                   const struct block *scope, const char *name)
{
    struct unit *unit = build_unit(build, block, scope, name, NULL);
    struct operand delay = build_attribute(unit, block->item, name, TYPE_NUMBER, NULL);
    if (delay.constant && !(delay.value >= 0))
        build_error(build, item_source(block->item, name).origin,
                    "the delay of '%s' is %s; it must be 0 or more", block->path,
                    number_exact(delay.value).text);
    return build_formula(unit, delay);
}

static struct unit *constant_unit(struct build *build, const struct block *block, const char *name)
{
    return build_unit(build, block, block->outer, name, "a value that is fixed before the run");
}

struct operand build_constant(struct build *build, const struct block *block, const char *name,
                              enum type type, const char *fallback)
{
    struct unit *unit = constant_unit(build, block, name);
    struct operand value = build_attribute(unit, block->item, name, type, fallback);
    return build_evaluate(unit, value, item_source(block->item, name).origin);
}

static bool is_within(double value, enum range range)
{
    switch (range) {
    case RANGE_NOT_NEGATIVE:
        return isfinite(value) && value >= 0;
    case RANGE_POSITIVE:
        return isfinite(value) && value > 0;
    case RANGE_COUNT:
        return value >= 0 && value == floor(value);
    default:
        return isfinite(value);
    }
}

double build_number(struct build *build, const struct block *block, const char *name,
                    enum range range, double fallback)
{
    static const char *const demands[] = {[RANGE_FINITE] = "a finite number",
                                          [RANGE_NOT_NEGATIVE] = "0 or more, and finite",
                                          [RANGE_POSITIVE] = "more than 0, and finite",
                                          [RANGE_COUNT] = "a whole number, 0 or more"};
    struct source source = item_source(block->item, name);
    if (!source.text)
        return fallback;
    struct operand number = build_constant(build, block, name, TYPE_NUMBER, NULL);
    if (number.type == TYPE_UNKNOWN)
        return fallback;
    if (is_within(number.value, range))
        return number.value;
    build_error(build, source.origin, "'%s' must be %s, not %s", name, demands[range],
                number_exact(number.value).text);
    return fallback;
}

struct operand build_list(struct build *build, const struct block *block, const char *name)
{
    struct unit *unit = constant_unit(build, block, name);
    struct source source = required_source(unit, block->item, name, NULL);
    struct operand list = operand_faulty();
    if (source.text)
        list = compile_expression(unit, parse_list(unit->arena, source, unit->diag));
    return build_evaluate(unit, list, source.origin);
}

struct formula build_action(struct build *build, const struct block *block,
                            const struct block *scope, const char *name)
{
    if (!item_text(block->item, name))
        return NO_FORMULA;
    struct unit *unit = build_unit(build, block, scope, name, NULL);
    vec_each (const struct attribute, attribute, &block->item->attributes) {
        if (same(attribute->name, name) && attribute->language)
            compile_foreign(unit, attribute, TYPE_NOTHING);
        else if (same(attribute->name, name))
            compile_statement(unit, parse_statements(unit->arena, attribute->source, unit->diag));
    }
    return build_formula(unit, operand_nothing());
}

/* The functions through which code reaches the run: send, print, stop, rate and the distributions.
 */
#include "kernel/build/builder.h"

#include "kernel/continuous/continuum.h"
#include "kernel/ziggurat.h"

enum { MOST_PARAMETERS = 8, MOST_UNDELIVERED = 16 * 1000 * 1000 };

/* ---- send ----------------------------------------------------------------------------------- */

static double send(struct machine *machine, const double *arguments, const struct native_call *call)
{
    struct run *run = run_of(machine);
    if (run->messages.added - run->messages.taken > MOST_UNDELIVERED)
        machine_fail(
            machine, call->origin,
            "%d million messages have been sent at once; look for a loop that does not end",
            MOST_UNDELIVERED / 1000000);
    run_send(run, call->number, arguments[0]);
    return 0;
}

static struct port *find_output(struct unit *unit, const struct node *name)
{
    const struct placed_unit *place = placed(unit);
    bool is_plain = name->kind == NODE_NAME && !strchr(name->text, '.');
    struct port *port = is_plain ? build_find(place->build, place->scope, name->text).port : NULL;
    bool is_output = port && port->block->kind->chooses_ports && !port_is_input(port);
    struct symbol other;
    if (is_output && port->outlet != NO_INDEX)
        return port;
    if (is_output)
        diag_error(unit->diag, name->origin,
                   "cannot send on '%s', which is a signal; take away its value, or assign to a "
                   "variable that the value reads",
                   name->text);
    else if (!is_plain || resolve(unit, name, &other))
        diag_error(unit->diag, name->origin, "'send' needs an output of the code's own block");
    return NULL;
}

static struct operand compile_send(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "send");
    if (call->count < 1 || call->count > 2) {
        diag_error(unit->diag, call->origin,
                   "send(port, value) takes a port and, if wanted, a value");
        return operand_faulty();
    }
    struct operand value = call->count == 2
                               ? compile_value(unit, call->last, TYPE_UNKNOWN, "a message")
                               : operand_constant(TYPE_NUMBER, 1);
    struct port *port = find_output(unit, call->first);
    if (!port)
        return operand_faulty();
    build_carry(placed(unit)->build, port, value.type, call->last->origin);
    return emit_native(unit, (struct native_call){send, NULL, port->outlet, call->origin},
                       TYPE_NOTHING, &value, 1);
}

/* ---- print and stop ------------------------------------------------------------------------- */

static double print(struct machine *machine, const double *arguments,
                    const struct native_call *call)
{
    const struct run *run = run_of(machine);
    const enum type *types = call->data;
    if (!run->printer)
        return 0;
    text_clear(&machine->scratch);
    for (uint32_t i = 0; i < call->number; i++) {
        text_add(&machine->scratch, i ? " " : "");
        machine_show(machine, &machine->scratch, types[i], arguments[i]);
    }
    run->printer(run->printer_context, run_time(run), text_string(&machine->scratch));
    return 0;
}

static struct operand compile_print(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "print");
    struct operand *values = arena_array(unit->arena, call->count, struct operand);
    enum type *types = arena_array(unit->code->arena, call->count, enum type);
    size_t i = 0;
    for (const struct node *node = call->first; node; node = node->next, i++) {
        values[i] = compile_value(unit, node, TYPE_UNKNOWN, "what is printed");
        types[i] = values[i].type;
    }
    return emit_native(unit, (struct native_call){print, types, call->count, call->origin},
                       TYPE_NOTHING, values, call->count);
}

static double stop(struct machine *machine, const double *arguments, const struct native_call *call)
{
    (void)arguments, (void)call;
    run_stop(run_of(machine));
    return 0;
}

static struct operand compile_stop(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    note_action(unit, call->origin, "stop the run");
    build_note_stop(placed(unit)->build);
    compile_arguments(unit, call, "", "", NULL);
    return emit_native(unit, (struct native_call){.function = stop}, TYPE_NOTHING, NULL, 0);
}

/* ---- rate ----------------------------------------------------------------------------------- */

static double compute_rates(struct machine *machine, const double *arguments,
                            const struct native_call *call)
{
    (void)arguments, (void)call;
    continuum_compute_rates(run_of(machine));
    return 0;
}

static struct operand compile_rate(struct unit *unit, const struct node *call, const void *data)
{
    (void)data;
    const struct node *argument = call->first;
    const struct node *name = argument && argument->kind == NODE_INDEX ? argument->first : argument;
    struct symbol symbol = {0};
    if (unit->function != NO_INDEX || (unit->pure_as && !same(placed(unit)->purpose, "when"))) {
        diag_error(unit->diag, call->origin,
                   "%s cannot call rate(); give the rate a name with <let>",
                   unit->pure_as ? unit->pure_as : "a function");
        return operand_faulty();
    }
    if (call->count == 1 && name && name->kind == NODE_NAME && !resolve(unit, name, &symbol))
        return operand_faulty();
    if (!symbol.operand.smooth ||
        (symbol.kind != SYMBOL_VARIABLE && symbol.kind != SYMBOL_CHANNEL)) {
        diag_error(unit->diag, call->origin, "rate(x) takes a variable that has a <rate>");
        return operand_faulty();
    }
    struct operand rates = symbol.operand;
    rates.cell = placed(unit)->build->program->channels.items[symbol.number].rates;
    struct operand index =
        name == argument ? operand_constant(TYPE_NUMBER, 0) : compile_index(unit, argument, rates);
    build_note_rates_read(unit);
    emit_native(unit, (struct native_call){.function = compute_rates}, TYPE_NOTHING, NULL, 0);
    return name == argument && rates.length ? rates : emit_item(unit, rates, index);
}

/* ---- Random numbers ------------------------------------------------------------------------- */

static double draw(struct machine *machine, const double *arguments, const struct native_call *call)
{
    const struct distribution *distribution = call->data;
    const char *complaint = NULL;
    double value = distribution->draw(&run_of(machine)->streams[call->number], arguments,
                                      machine->frame, &complaint);
    if (complaint)
        machine_fail(machine, call->origin, "cannot draw from %s(%s): %s", distribution->name,
                     distribution->parameters, complaint);
    return value;
}

static double draw_exponential(struct machine *machine, const double *arguments,
                               const struct native_call *call)
{
    return run_draw(run_of(machine), (struct exponential){arguments[0], call->number});
}

bool build_take_exponential(struct unit *unit, struct operand value, struct exponential *draw)
{
    size_t count = unit->instructions.count;
    const struct instruction *last = count ? &unit->instructions.items[count - 1] : NULL;
    if (!last || last->op != OP_NATIVE || value.constant || last->a != value.cell ||
        unit->latest_target >= count)
        return false;
    const struct native_call *call = &unit->code->native_calls.items[last->c];
    if (call->function != draw_exponential)
        return false;
    *draw = (struct exponential){unit->code->cells.items[last->b], call->number};
    unit->instructions.count--;
    return true;
}

uint32_t build_stream(struct build *build, const char *site)
{
    vec_push(build->arena, &build->program->streams, name_hash(site));
    return (uint32_t)build->program->streams.count - 1;
}

/* A stream is known by its element, the attribute, the distribution, and how many calls of that
 * one come before it there. So nothing written elsewhere can change its numbers. */
uint32_t build_unit_stream(struct unit *unit, const char *distribution)
{
    struct placed_unit *place = placed(unit);
    struct arena *arena = unit->arena;
    uint32_t number = names_add(&place->draws, distribution);
    if (number == place->draw_counts.count)
        vec_push(arena, &place->draw_counts, 0);
    const char *site = arena_format(arena, "%s %s %s %u", place->block->id, place->purpose,
                                    distribution, (unsigned)place->draw_counts.items[number]++);
    return build_stream(place->build, site);
}

static struct operand compile_draw(struct unit *unit, const struct node *call, const void *data)
{
    const struct distribution *distribution = data;
    struct operand arguments[MOST_PARAMETERS];
    note_draw(unit, call->origin);
    if (!compile_arguments(unit, call, distribution->signature, distribution->parameters,
                           arguments))
        return operand_faulty();
    struct native_call native = {draw, distribution, build_unit_stream(unit, distribution->name),
                                 call->origin};
    if (same(distribution->name, "exponential") && arguments[0].constant &&
        isfinite(arguments[0].value) && arguments[0].value >= 0)
        native.function = draw_exponential;
    return emit_native(unit, native, TYPE_NUMBER, arguments, call->count);
}

/* ---- Names ---------------------------------------------------------------------------------- */

static const struct intrinsic actions[] = {{"send", compile_send, NULL},
                                           {"print", compile_print, NULL},
                                           {"stop", compile_stop, NULL},
                                           {"rate", compile_rate, NULL},
                                           {0}};

static bool find_among(const struct intrinsic *table, const char *name, struct symbol *symbol)
{
    while (table && table->name && !same(table->name, name))
        table++;
    if (table && table->name)
        *symbol = (struct symbol){
            .kind = SYMBOL_INTRINSIC, .compile = table->compile, .data = table->data};
    return table && table->name;
}

bool intrinsic_find(const struct build *build, const char *name, struct symbol *symbol)
{
    for (const struct kind *const *kind = build->options->kinds; *kind; kind++)
        if (find_among((*kind)->intrinsics, name, symbol)) {
            symbol->may_change = true;
            return true;
        }
    for (size_t i = 0; distribution_at(i); i++) {
        const struct intrinsic draws[] = {
            {distribution_at(i)->name, compile_draw, distribution_at(i)}, {0}};
        if (find_among(draws, name, symbol))
            return true;
    }
    return find_among(actions, name, symbol) || find_among(token_intrinsics, name, symbol);
}

static void suggest_among(const struct intrinsic *table, struct suggestion *suggestion)
{
    for (; table && table->name; table++)
        suggestion_offer(suggestion, table->name);
}

void intrinsic_suggest(const struct build *build, struct suggestion *suggestion)
{
    suggest_among(actions, suggestion);
    suggest_among(token_intrinsics, suggestion);
    for (const struct kind *const *kind = build->options->kinds; *kind; kind++)
        suggest_among((*kind)->intrinsics, suggestion);
    for (size_t i = 0; distribution_at(i); i++)
        suggestion_offer(suggestion, distribution_at(i)->name);
}

#include "study/playback.h"

#include "kernel/chebyshev.h"

struct playback *playback_new(struct arena *arena, const struct model *model,
                              const struct variant *variant, rube_diagnostics *diag)
{
    struct playback *playback = arena_make(arena, struct playback);
    playback->arena = arena;
    playback->build = compile_model(arena, arena_child(arena), model, variant, diag);
    return playback->build ? playback : NULL;
}

static struct operand message_count(struct playback *playback, uint32_t channel)
{
    while (playback->counters.count <= channel)
        vec_push(playback->arena, &playback->counters, 0);
    if (!playback->counters.items[channel])
        playback->counters.items[channel] = code_cells(&playback->build->program->code, 1);
    return operand_at(TYPE_NUMBER, playback->counters.items[channel]);
}

/* Gives an expression the names `value` and `messages`. */
static void bind_port(struct unit *unit, struct playback *playback, const char *port)
{
    struct named named = build_find(playback->build, playback->build->blocks, port);
    if (!named.port && !named.definition)
        return;
    unit_bind(unit, "value", build_symbol(playback->build, named));
    if (named.port && named.port->cargo == CARGO_MESSAGES)
        unit_bind(unit, "messages",
                  (struct symbol){.operand = message_count(playback, named.port->channel)});
}

static struct operand compile_probe(struct unit *unit, struct playback *playback,
                                    struct probe probe, struct followed *followed)
{
    struct build *build = playback->build;
    if (probe.expression) {
        if (probe.port)
            bind_port(unit, playback, probe.port);
        struct source source = {probe.expression, probe.origin};
        return compile_expression(unit, parse_expression(unit->arena, source, build->diag));
    }
    struct named named = build_find(build, build->blocks, probe.port);
    if (named.port && named.port->cargo == CARGO_MESSAGES) {
        followed->nature.messages = true;
        followed->channel = named.port->channel;
    }
    if (named.port || named.definition)
        return emit_read(unit, build_symbol(build, named));
    build_error(build, probe.origin, "there is no port '%s'%s", probe.port,
                build_suggest(build, build->blocks, probe.port));
    return operand_faulty();
}

uint32_t playback_follow(struct playback *playback, struct probe probe, bool arrays_too)
{
    struct build *build = playback->build;
    struct followed followed = {0};
    struct unit *unit = build_unit(build, build->blocks, build->blocks, "scene", "a scene");
    struct operand value = compile_probe(unit, playback, probe, &followed);
    if (!arrays_too || !value.length)
        value = require_value(unit, value, probe.origin, TYPE_UNKNOWN, "what is shown");
    followed.nature.type = value.type;
    followed.nature.smooth = unit->effects.smooth;
    followed.length = value.length;
    followed.formula = build_formula(unit, value);
    if (probe.each && followed.nature.messages)
        vec_push(playback->arena, &playback->keepers, (uint32_t)playback->followed.count);
    vec_push(playback->arena, &playback->followed, followed);
    return (uint32_t)playback->followed.count - 1;
}

static bool match_channels(struct playback *playback, const struct channel *channels, size_t count,
                           struct origin source)
{
    const struct program *program = playback->run.program;
    struct names names = {.arena = playback->build->scratch};
    index_vec numbers = {0};
    playback->own_channel = arena_array(playback->arena, count, uint32_t);
    for (uint32_t i = 0; i < count; i++) {
        playback->own_channel[i] = NO_INDEX;
        if (channels[i].name && names_add(&names, channels[i].name) == numbers.count)
            vec_push(names.arena, &numbers, i);
    }
    for (uint32_t own = 0; own < program->channels.count; own++) {
        const struct channel *wanted = &program->channels.items[own];
        playback->heard_at[own] = NAN;
        if (!wanted->name)
            continue;
        uint32_t found = names_find(&names, wanted->name);
        const struct channel *given =
            found < numbers.count ? &channels[numbers.items[found]] : NULL;
        if (!given || given->type != wanted->type || given->length != wanted->length)
            return diag_error(*playback->diag, source,
                              "the run is not of this model: it has no '%s' like the model's; run "
                              "the model again",
                              wanted->name);
        playback->own_channel[numbers.items[found]] = own;
        memset(playback->run.cell + wanted->cell, 0,
               (wanted->length ? wanted->length : 1) * sizeof(double));
    }
    return true;
}

static void match_states(struct playback *playback, const struct run_heading *heading)
{
    const struct channel *channels = playback->run.program->channels.items;
    for (size_t i = 0; i < heading->state_count; i++) {
        uint32_t own = playback->own_channel[heading->states[i].channel];
        vec_push(playback->arena, &playback->state_cells,
                 own == NO_INDEX ? NO_INDEX : channels[own].cell + heading->states[i].item);
    }
    playback->first_values = arena_array(playback->arena, heading->state_count, double);
}

bool playback_connect(struct playback *playback, const struct run_heading *heading,
                      struct origin source, rube_diagnostics *const *diag)
{
    playback->diag = diag;
    playback->build->diag = *diag;
    const struct program *program = build_link(playback->build);
    if (!program)
        return false;
    run_init(&playback->run, playback->arena, program, 0, 0);
    playback->heard_at = arena_array(playback->arena, program->channels.count, double);
    if (!match_channels(playback, heading->channels, heading->channel_count, source))
        return false;
    match_states(playback, heading);
    return true;
}

bool playback_has_news(const struct playback *playback, const struct followed *followed)
{
    return followed->nature.messages &&
           playback->heard_at[followed->channel] == run_time(&playback->run);
}

/* ---- Observing ------------------------------------------------------------------------------ */

struct step {
    struct playback *playback;
    double time; /* NaN after the last instant */
    struct change change;
};

static void take(struct step step, void (*work)(void *context))
{
    struct playback *playback = step.playback;
    if (!playback->failed)
        playback->failed = !machine_protect(&playback->run.machine, *playback->diag, work, &step);
}

static void end_instant(struct playback *playback)
{
    if (playback->in_instant)
        playback->audience.instant(playback->audience.context, playback, playback->is_tick);
    playback->in_instant = playback->is_tick = false;
}

static void pass_time(struct playback *playback, double end)
{
    struct run *run = &playback->run;
    while (run_time(run) < end) {
        double horizon = run_time(run) + run->program->dynamics.horizon;
        double until = horizon > run_time(run) && horizon < end ? horizon : end;
        playback->audience.interval(playback->audience.context, playback, until);
        vec_each (const uint32_t, handler, &run->program->hooks[MOMENT_REMEMBER])
            run_call(run, *handler, until);
        run_visit(run, until);
    }
}

static void move_on(void *context)
{
    const struct step *step = context;
    struct playback *playback = step->playback;
    end_instant(playback);
    if (isnan(step->time))
        return;
    if (playback->begun)
        pass_time(playback, step->time);
    run_set_time(&playback->run, step->time);
    playback->begun = playback->in_instant = true;
}

/* Working with differences from the first value keeps one that does not change exact. */
static void follow_flow(void *context, double time)
{
    struct playback *playback = context;
    const struct flow *flow = &playback->flow;
    size_t size = playback->state_cells.count;
    double weights[HIGHEST_DEGREE + 1];
    chebyshev_weights(playback->flow_start, flow->until, flow->degree, time, weights);
    for (size_t i = 0; i < size; i++) {
        double first = playback->first_values[i], change = 0;
        for (size_t k = 1; k <= flow->degree; k++)
            change += weights[k] * (flow->values[(k - 1) * size + i] - first);
        if (playback->state_cells.items[i] != NO_INDEX)
            playback->run.cell[playback->state_cells.items[i]] =
                time == flow->until ? flow->values[(flow->degree - 1) * size + i] : first + change;
    }
}

static void show_flow(void *context)
{
    struct playback *playback = ((const struct step *)context)->playback;
    struct run *run = &playback->run;
    end_instant(playback);
    playback->flow_start = run_time(run);
    for (size_t i = 0; i < playback->state_cells.count; i++)
        if (playback->state_cells.items[i] != NO_INDEX)
            playback->first_values[i] = run->cell[playback->state_cells.items[i]];
    run->trajectory = (struct trajectory){follow_flow, playback};
    pass_time(playback, playback->flow.until);
    run->trajectory = (struct trajectory){0};
}

static void keep_message(struct playback *playback, struct change change)
{
    vec_each (const uint32_t, keeper, &playback->keepers) {
        struct followed *followed = &playback->followed.items[*keeper];
        if (followed->channel != change.channel)
            continue;
        if (!playback_has_news(playback, followed))
            followed->news.count = 0;
        vec_push(playback->arena, &followed->news, change.number);
    }
}

static void apply_change(void *context)
{
    const struct step *step = context;
    struct run *run = &step->playback->run;
    struct change change = step->change;
    keep_message(step->playback, change);
    step->playback->heard_at[change.channel] = run_time(run);
    const index_vec *counters = &step->playback->counters;
    if (change.channel < counters->count && counters->items[change.channel])
        run->cell[counters->items[change.channel]]++;
    run_set_item(run, change.channel, change.item,
                 change.text ? machine_intern(&run->machine, change.text) : change.number);
}

static void on_instant(void *context, double time)
{
    take((struct step){.playback = context, .time = time}, move_on);
}

static void on_tick(void *context)
{
    ((struct playback *)context)->is_tick = true;
}

static void on_change(void *context, struct change change)
{
    struct playback *playback = context;
    change.channel = playback->own_channel[change.channel];
    if (change.channel != NO_INDEX)
        take((struct step){.playback = playback, .change = change}, apply_change);
}

static void on_flow(void *context, struct flow flow)
{
    ((struct playback *)context)->flow = flow;
    take((struct step){.playback = context}, show_flow);
}

struct observer playback_observer(struct playback *playback)
{
    return (struct observer){on_instant, on_tick, on_change, on_flow, playback, NULL};
}

bool playback_finish(struct playback *playback)
{
    on_instant(playback, NAN);
    return !playback->failed;
}

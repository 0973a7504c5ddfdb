/* A value as it was some ticks ago. */
#include "blocks/library.h"

#include "base/number.h"

/* A sample, in a memory of the run. */
enum { TIME, VALUE, SAMPLE_SIZE };

struct lag {
    struct formula input, delay, initial;
    bool has_fixed_delay;
    uint32_t channel, memory, site;
    uint32_t first, next; /* cells */
    struct origin origin;
};

static void begin(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct lag *lag = self;
    run->memories[lag->memory].count = 0;
    run->cell[lag->first] = run_value(run, lag->initial);
    run_assign(&run->machine, lag->channel, 0, run->cell[lag->first], lag->site);
}

static void keep_sample(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct lag *lag = self;
    double value = run_value(run, lag->input);
    vec_push(run->machine.arena, &run->memories[lag->memory], run_time(run));
    vec_push(run->machine.arena, &run->memories[lag->memory], value);
}

static size_t samples_up_to(const number_vec *past, double time)
{
    size_t low = 0, high = past->count / SAMPLE_SIZE;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (past->items[middle * SAMPLE_SIZE + TIME] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A delay that varies may reach back any way, so only one that is fixed lets samples go. */
static void choose_sample(struct run *run, const void *self, double unused)
{
    (void)unused;
    static const double just_under_half = 0.5 - 1e-6; /* so that rounding does not decide a tie */
    const struct lag *lag = self;
    number_vec *past = &run->memories[lag->memory];
    double delay = run_value(run, lag->delay);
    if (!(delay >= 0))
        machine_fail(&run->machine, lag->origin, "the delay is %s; it must be 0 or more",
                     number_exact(delay).text);
    size_t count =
        samples_up_to(past, run_time(run) - delay + just_under_half * run->program->step);
    size_t chosen = count ? (count - 1) * SAMPLE_SIZE : 0;
    run->cell[lag->next] = count ? past->items[chosen + VALUE] : run->cell[lag->first];
    if (lag->has_fixed_delay && chosen > past->count / 2) {
        past->count -= chosen;
        memmove(past->items, past->items + chosen, past->count * sizeof(double));
    }
}

static void show_sample(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct lag *lag = self;
    run_assign(&run->machine, lag->channel, 0, run->cell[lag->next], lag->site);
}

/* Only the first value is needed to define it, so a lag breaks an algebraic loop. */
static void define_lag(struct build *build, struct definition *definition)
{
    struct block *block = definition->block;
    struct unit *unit = build_unit(build, block, block->outer, "initial", NULL);
    struct operand initial = build_attribute(unit, block->item, "initial", TYPE_NUMBER, "0");
    if (!build_is_ready(build)) {
        build_discard(unit);
        return;
    }
    struct lag *lag = block->data = arena_make(build->arena, struct lag);
    lag->initial = build_formula(unit, initial);
    lag->channel = build_channel(build, block->id, TYPE_NUMBER, 0);
    build_at(build, block, MOMENT_INITIALISE, begin, lag);
    definition->symbol = build_channel_symbol(build, lag->channel);
    definition->symbol.advice = "; it is a <lag>, which follows from other values";
}

static void declare_lag(struct build *build, struct block *block)
{
    build_define(build, block, define_lag)->is_signal = true;
}

static void build_lag(struct build *build, struct block *block)
{
    struct lag *lag = block->data;
    if (!item_text(&build->graph->simulation, "step"))
        build_error(build, block_origin(block),
                    "a lag takes its samples at ticks; give <simulation> a 'step'");
    struct unit *unit = build_unit(build, block, block->outer, "by", NULL);
    struct operand delay = build_attribute(unit, block->item, "by", TYPE_NUMBER, "0");
    lag->has_fixed_delay = build_is_fixed(unit);
    lag->delay = build_formula(unit, delay);
    lag->input = build_varying(build, block, block->outer, "value", TYPE_NUMBER);
    lag->memory = build->program->memory_count++;
    lag->origin = block_origin(block);
    lag->site = code_site(&build->program->code, lag->origin);
    lag->first = code_cells(&build->program->code, 1);
    lag->next = code_cells(&build->program->code, 1);
    build_at(build, block, MOMENT_START, keep_sample, lag);
    build_at(build, block, MOMENT_SAMPLE, choose_sample, lag);
    build_at(build, block, MOMENT_COMMIT, show_sample, lag);
    build_at(build, block, MOMENT_TICK, keep_sample, lag);
    vec_push(build->scratch, &build->variables, (struct column){block->path, block->id});
}

const struct kind lag_kind = {"lag", " value by initial ", .declare = declare_lag,
                              .build = build_lag};

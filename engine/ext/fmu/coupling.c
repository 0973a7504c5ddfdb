#include "ext/fmu/coupling.h"

#include "kernel/statistics.h"
#include "kernel/witness/witness.h"

/* The cells of a coupling. */
enum {
    LATENESS, /* by how much the run's clock is ahead of the FMU's, which starts anew in a state */
    STEPS,    /* since it started */
    ALL_STEPS,
    DUE, /* when the next step ends; infinite if none is under way */
    COUPLING_CELLS
};

/* A tick this near to a communication point, in steps, is meant to be at it. */
static const double snap_distance = 1e-9;

static double *cells_of(const struct run *run, const struct coupling *coupling)
{
    return run->cell + coupling->cells;
}

static struct instance *instance_of(const struct run *run, const struct coupling *coupling)
{
    return run->attachments[coupling->attachment];
}

/* A communication point on the FMU's clock. */
static double own_time(const struct run *run, const struct coupling *coupling, double steps)
{
    return run->program->start + steps * coupling->step;
}

/* ---- Accounts ------------------------------------------------------------------------------- */

static void tell_inputs(struct account *account, const struct coupling *coupling)
{
    vec_each (const struct link, link, &coupling->inputs) {
        for (uint32_t i = 0; i < link->strands.count; i++) {
            const char *name = link->strands.items[i].name;
            enum type type = link->variable.type->ours;
            double value = account->run->cell[link->cells + i];
            account_reason(account, "%s was %s", name, account_show(account, type, value));
            account_value(account, name, type, value);
        }
    }
}

static void word_sample(struct account *account, const void *about)
{
    const struct coupling *coupling = about;
    account_say(account, "%s took its inputs", owner_name(account->run, coupling->owner));
    tell_inputs(account, coupling);
    vec_each (const struct link, link, &coupling->inputs)
        vec_each (const struct strand, strand, &link->strands)
            if (strand->channel != NO_INDEX)
                account_channel(account, strand->channel);
}

static void word_step(struct account *account, const void *about)
{
    const struct coupling *coupling = about;
    const double *cells = cells_of(account->run, coupling);
    account_say(account, "%s finished a step", owner_name(account->run, coupling->owner));
    account_rule(account, "that its FMU began at %s",
                 shown(own_time(account->run, coupling, cells[STEPS] - 1) + cells[LATENESS]).text);
    tell_inputs(account, coupling);
}

static bool tell_status(struct account *account, const void *self)
{
    const struct coupling *coupling = self;
    const double *cells = cells_of(account->run, coupling);
    account_say(account, "%s had stepped %s", owner_name(account->run, coupling->owner),
                account_times(account, cells[STEPS]));
    if (isfinite(cells[DUE]) && instance_of(account->run, coupling))
        account_reason(account, "its outputs hold until %s", shown(cells[DUE]).text);
    return false;
}

static void excuse(struct account *account, const void *self)
{
    const struct coupling *coupling = self;
    if (!account_is_dormant(account, coupling->owner))
        account_reason(account, "its FMU steps only every %s", shown(coupling->step).text);
}

static void foretell(struct account *account, const void *self, struct event event)
{
    const struct coupling *coupling = self;
    account_say(account, "%s will %s", owner_name(account->run, coupling->owner),
                event.handler == coupling->stepper ? "finish a step" : "take its inputs");
}

static const struct inspector inspector = {
    .status = tell_status, .excuse = excuse, .foretell = foretell, .absence = "did not step"};

static void testify(struct run *run, const struct coupling *coupling, wording *words)
{
    if (run->witness)
        run_testify(
            run, (struct fact){OUTCOME_DONE, coupling->owner, .words = words, .about = coupling});
}

/* ---- Values --------------------------------------------------------------------------------- */

static void assume_starts(struct run *run, const link_vec *links)
{
    vec_each (const struct link, link, links)
        for (uint32_t i = 0; i < link->strands.count; i++)
            run->cell[link->cells + i] = link->strands.items[i].start;
}

/* Tells the FMU what has changed, and returns whether anything has. While the model is still taking
 * its first values, one that is NaN is left for later. */
static bool send(struct run *run, const struct coupling *coupling, const link_vec *links,
                 bool is_early)
{
    bool has_sent = false;
    vec_each (const struct link, link, links) {
        bool has_changed = false, is_ready = true;
        for (uint32_t i = 0; i < link->strands.count; i++) {
            double value = run_value(run, link->strands.items[i].value);
            has_changed |= value != run->cell[link->cells + i];
            is_ready &= !is_early || !isnan(value);
            run->cell[link->cells + i] = value;
        }
        if (has_changed && is_ready)
            instance_set(instance_of(run, coupling), &link->variable, run->cell + link->cells);
        has_sent |= has_changed;
    }
    return has_sent;
}

static void publish(struct run *run, const struct coupling *coupling, bool is_early)
{
    uint32_t cause = run->witness ? witness_lead(run) : 0;
    vec_each (const struct link, link, &coupling->outputs) {
        instance_get(instance_of(run, coupling), &link->variable, run->cell + link->cells);
        for (uint32_t i = 0; i < link->strands.count; i++) {
            double value = run->cell[link->cells + i];
            if (run->witness)
                witness_follow(run, cause);
            if (isnan(value) && !is_early)
                machine_fail(&run->machine, coupling->plan.origin,
                             "the FMU '%s' gives NaN (not a number) for '%s'", coupling->plan.path,
                             link->variable.name);
            run_set(run, link->strands.items[i].channel, isnan(value) ? 0 : value);
        }
    }
}

/* ---- Starting and stopping ------------------------------------------------------------------ */

/* Outputs get a value as early as variables do, so that nobody takes their first for a change. */
static void initialise(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct coupling *coupling = self;
    double *cells = cells_of(run, coupling);
    if (!coupling->plan.package)
        machine_fail(&run->machine, coupling->plan.origin, "the FMU '%s' may not be run",
                     coupling->plan.path);
    cells[LATENESS] = run_time(run) - run->program->start;
    cells[STEPS] = 0;
    cells[DUE] = INFINITY;
    run->attachments[coupling->attachment] = instance_new(run, &coupling->plan);
    assume_starts(run, &coupling->parameters);
    assume_starts(run, &coupling->tunables);
    assume_starts(run, &coupling->inputs);
    send(run, coupling, &coupling->parameters, false);
    send(run, coupling, &coupling->tunables, false);
    instance_begin_initialising(instance_of(run, coupling), run->program->start);
    send(run, coupling, &coupling->inputs, true);
    publish(run, coupling, true);
}

static void start(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct coupling *coupling = self;
    send(run, coupling, &coupling->inputs, false);
    instance_end_initialising(instance_of(run, coupling));
    publish(run, coupling, false);
    run_schedule(run, run_time(run), PRIORITY_LAST, coupling->sampler, 0);
}

static void stop(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct coupling *coupling = self;
    struct instance *instance = instance_of(run, coupling);
    run->attachments[coupling->attachment] = NULL;
    if (instance)
        instance_end(instance);
}

/* ---- Stepping ------------------------------------------------------------------------------- */

static double next_point(const struct run *run, const struct coupling *coupling)
{
    const double *cells = cells_of(run, coupling);
    return run_periodic_time(run, run->program->start + cells[LATENESS], cells[STEPS] + 1,
                             coupling->step);
}

static void sample(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct coupling *coupling = self;
    double end = run->program->end, next = next_point(run, coupling);
    if (run_time(run) >= end)
        return;
    send(run, coupling, &coupling->tunables, false);
    if (send(run, coupling, &coupling->inputs, false))
        testify(run, coupling, word_sample);
    double due = fmax(coupling->varies_step ? fmin(next, end) : next, run_time(run));
    cells_of(run, coupling)[DUE] = due;
    run_schedule(run, due, PRIORITY_FIRST, coupling->stepper, 0);
}

static void step(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct coupling *coupling = self;
    double *cells = cells_of(run, coupling);
    double from = own_time(run, coupling, cells[STEPS]);
    bool is_short = cells[DUE] < next_point(run, coupling);
    bool goes_on = instance_step(instance_of(run, coupling), from,
                                 is_short ? cells[DUE] - cells[LATENESS] - from : coupling->step);
    cells[STEPS]++;
    cells[ALL_STEPS]++;
    cells[DUE] = INFINITY;
    testify(run, coupling, word_step);
    publish(run, coupling, false);
    if (goes_on) {
        run_schedule(run, run_time(run), PRIORITY_LAST, coupling->sampler, 0);
        return;
    }
    if (run->printer)
        run->printer(run->printer_context, run_time(run),
                     arena_format(run->machine.arena, "%s: the FMU has ended the simulation",
                                  coupling->plan.path));
    run_stop(run);
}

/* A tick may have been scheduled before the step that ends with it. */
static void catch_up(struct run *run, const void *self, double unused)
{
    const struct coupling *coupling = self;
    if (cells_of(run, coupling)[DUE] - run_time(run) > snap_distance * coupling->step)
        return;
    run_cancel(run, coupling->stepper);
    step(run, self, unused);
}

void build_coupling(struct build *build, struct block *block, struct coupling *coupling)
{
    struct code *code = &build->program->code;
    coupling->owner = block->owner;
    coupling->attachment =
        build_attachment(build, arena_format(build->scratch, "fmu %s", block->id));
    coupling->cells = code_cells(code, COUPLING_CELLS);
    coupling->plan.warnings = code_cells(code, 1);
    coupling->sampler = build_handler(build, block, sample, coupling);
    coupling->stepper = build_cancellable(build, block, step, coupling);
    build_at(build, block, MOMENT_INITIALISE, initialise, coupling);
    build_at(build, block, MOMENT_START, start, coupling);
    build_at(build, block, MOMENT_CATCH_UP, catch_up, coupling);
    build_at(build, block, MOMENT_STOP, stop, coupling);
    build_at(build, block, MOMENT_FINISH, stop, coupling);
    build_statistic(build, "block", block->path, "steps", measure_count,
                    coupling->cells + ALL_STEPS);
    build_inspector(build, block, &inspector, coupling);
}

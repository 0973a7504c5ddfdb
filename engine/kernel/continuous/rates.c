/* Evaluating the rates: for the integrator, with their decisions held, and for the model's code. */
#include "kernel/continuous/state.h"

#include <float.h>

/* As a share of the run. */
static const double trend_reach = 1e-8;

void set_states(struct run *run, const double *y)
{
    const struct dynamics *dynamics = &run->program->dynamics;
    for (size_t i = 0; i < dynamics->states.count; i++)
        run->cell[dynamics->states.items[i].cell] = y[i];
}

void get_states(const struct run *run, double *y)
{
    const struct dynamics *dynamics = &run->program->dynamics;
    for (size_t i = 0; i < dynamics->states.count; i++)
        y[i] = run->cell[dynamics->states.items[i].cell];
}

/* Returns whether all are numbers. */
static bool get_rates(const struct run *run, double *rates)
{
    const struct dynamics *dynamics = &run->program->dynamics;
    bool has_nan = false;
    for (size_t i = 0; i < dynamics->states.count; i++) {
        rates[i] = run->cell[dynamics->states.items[i].rate];
        has_nan |= isnan(rates[i]);
    }
    return !has_nan;
}

/* The code sets only the active ones. */
static void clear_rates(struct run *run)
{
    vec_each (const struct integrated, state, &run->program->dynamics.states)
        run->cell[state->rate] = 0;
}

static void run_rates(struct run *run, struct tape *tape)
{
    struct tape *outer = run->machine.tape;
    run->machine.tape = tape;
    run->cell[CELL_MOMENT]++;
    run->continuum->computing = true;
    run_value(run, run->program->dynamics.rates);
    run->continuum->computing = false;
    run->machine.tape = outer;
    run->cell[CELL_MOMENT]++; /* or signals would keep what the tape made of them */
}

bool record_rates(struct run *run)
{
    const struct dynamics *dynamics = &run->program->dynamics;
    struct tape *tape = &run->continuum->rate_tape;
    bool any_active = false;
    vec_each (const uint32_t, epoch, &dynamics->epochs)
        any_active |= run->cell[*epoch] != 0;
    if (run->continuum->reshaped)
        clear_rates(run);
    tape->decisions.count = tape->position = 0;
    tape->recording = true;
    if (any_active && dynamics->decides)
        run_rates(run, tape);
    tape->recording = false;
    return any_active;
}

void replay_rates(struct run *run, struct verdict *verdicts)
{
    struct tape *tape = &run->continuum->rate_tape;
    tape->position = 0;
    tape->verdicts = verdicts;
    run_rates(run, tape->decisions.count ? tape : NULL);
    tape->verdicts = NULL;
}

struct evaluation {
    struct run *run;
    const double *y;
    double *rates;
};

static bool is_all_numbers(const double *y, size_t count)
{
    while (count && !isnan(y[count - 1]))
        count--;
    return count == 0;
}

/* A branch that is held past its end may be undefined there, as in x > 0 ? sqrt(x) : 0. The step
 * is going to be cut short of that place anyway, so there the code may decide for itself. */
static void evaluate(void *context)
{
    const struct evaluation *evaluation = context;
    struct run *run = evaluation->run;
    replay_rates(run, NULL);
    if (get_rates(run, evaluation->rates) || !run->continuum->rate_tape.decisions.count ||
        !is_all_numbers(evaluation->y, run->continuum->equations.size))
        return;
    run_rates(run, NULL);
    get_rates(run, evaluation->rates);
}

/* A fault must not unwind through the integrator, which may be anyone's. */
void evaluate_rates(void *context, double time, const double *y, double *rates)
{
    struct run *run = context;
    struct continuum *continuum = run->continuum;
    struct evaluation evaluation = {run, y, rates};
    run->cell[CELL_TIME] = time;
    continuum->evaluations++;
    set_states(run, y);
    if (!continuum->dynamics->can_fail)
        evaluate(&evaluation);
    else if (!continuum->faulted)
        continuum->faulted =
            !machine_protect(&run->machine, run->machine.diag, evaluate, &evaluation);
    for (size_t i = 0; continuum->faulted && i < continuum->equations.size; i++)
        rates[i] = NAN;
}

void evaluate_plain_rates(void *context, double time, const double *y, double *rates)
{
    struct run *run = context;
    const struct dynamics *dynamics = &run->program->dynamics;
    const struct integrated *states = dynamics->states.items;
    size_t count = dynamics->states.count;
    double *cell = run->cell;
    run->continuum->evaluations++;
    cell[CELL_TIME] = time;
    cell[CELL_MOMENT]++;
    for (size_t i = 0; i < count; i++)
        cell[states[i].cell] = y[i];
    run_value(run, dynamics->rates);
    for (size_t i = 0; i < count; i++)
        rates[i] = cell[states[i].rate];
}

void continuum_compute_rates(struct run *run)
{
    if (!run->continuum || !run->program->dynamics.states.count)
        return;
    if (run->continuum->computing)
        machine_fail(&run->machine, run->program->origin,
                     "a rate depends on itself by way of rate()");
    clear_rates(run);
    run_rates(run, NULL);
}

double brief_time(const struct run *run)
{
    double now = run_time(run);
    return now - (now - fmax(trend_reach * run_span(run), 1024 * DBL_EPSILON * fabs(now)));
}

void extrapolate(struct run *run, double by)
{
    continuum_compute_rates(run);
    get_states(run, run->continuum->y);
    vec_each (const struct integrated, state, &run->program->dynamics.states)
        run->cell[state->cell] += by * run->cell[state->rate];
    run_set_time(run, run_time(run) + by);
}

double continuum_trend(struct run *run, struct formula formula)
{
    struct tape *tape = run->machine.tape;
    double now = run_time(run);
    run->machine.tape = NULL;
    extrapolate(run, -brief_time(run));
    double before = run_value(run, formula);
    set_states(run, run->continuum->y);
    run_set_time(run, now);
    double value = run_value(run, formula);
    run->machine.tape = tape;
    return value - before;
}

#include "solver/explicit.h"

#include "base/hints.h"
#include "solver/control.h"
#include "solver/solver.h"

/* The weight of the coarser of two estimates in their blend. */
static const double COARSE_WEIGHT = 0.1;

/* One sum is a chain of additions that wait for each other, so several are taken side by side. */
enum { WIDEST = 4 };

/* h times a weighted sum of the first stages. A weight of zero does not hide a NaN. */
struct combination {
    const double *weights;
    size_t count;
    const double *base; /* to which it is added, or NULL */
    double *result;
};

static IN_LINE void combine_some(const struct stepper *stepper, struct combination combination,
                                 size_t first, size_t width)
{
    double h = stepper->end - stepper->start, sums[WIDEST] = {0};
    const double *stage = stepper->stages + first;
    for (size_t j = 0; j < combination.count; j++, stage += stepper->size) {
#pragma GCC unroll 4
        for (size_t i = 0; i < width; i++)
            sums[i] += combination.weights[j] * stage[i];
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++)
        combination.result[first + i] =
            combination.base ? combination.base[first + i] + h * sums[i] : h * sums[i];
}

static IN_LINE void combine(const struct stepper *stepper, struct combination combination)
{
    size_t first = 0;
    for (; stepper->size - first >= WIDEST; first += WIDEST)
        combine_some(stepper, combination, first, WIDEST);
    if (stepper->size - first == 3)
        combine_some(stepper, combination, first, 3);
    else if (stepper->size - first == 2)
        combine_some(stepper, combination, first, 2);
    else if (stepper->size - first == 1)
        combine_some(stepper, combination, first, 1);
}

/* Computes the stages from `first` up to but not including `stop`, leaving in `y` the point where
 * the last of them was taken. */
static void compute_stages(struct stepper *stepper, const struct tableau *tableau, size_t first,
                           size_t stop, double *y)
{
    for (size_t j = first; j < stop; j++) {
        combine(stepper, (struct combination){tableau->a[j], j, stepper->y0, y});
        stepper_rates(stepper, stepper_time(stepper, tableau->c[j]), y,
                      stepper->stages + j * stepper->size);
    }
}

static void combine_stages(const struct stepper *stepper, const double *weights, size_t count,
                           double *result)
{
    combine(stepper, (struct combination){weights, count, NULL, result});
}

static double estimate(struct stepper *stepper, const struct tableau *tableau, size_t which)
{
    combine_stages(stepper, tableau->errors[which], tableau->estimate_stages, stepper->scratch);
    return stepper_error(stepper, stepper->scratch);
}

static double estimate_error(struct stepper *stepper, const struct tableau *tableau)
{
    if (tableau->estimates < 2)
        return estimate(stepper, tableau, 0);
    /* The ratio of two estimates shows how fast errors fall with the order, and so carries the
     * finer one on to the order of the method. */
    double coarse = estimate(stepper, tableau, 1);
    double fine = estimate(stepper, tableau, 0);
    if (fine == 0 || isinf(fine))
        return fine;
    double ratio = COARSE_WEIGHT * coarse / fine;
    return isinf(coarse) ? coarse : fine / sqrt(1 + ratio * ratio);
}

/* False if the dense output is not finite. */
static bool prepare_dense_output(struct stepper *stepper, const struct tableau *tableau)
{
    size_t size = stepper->size;
    stepper->degree = tableau->degree;
    if (tableau->degree < HERMITE_DEGREE)
        return true;

    double h = stepper->end - stepper->start;
    const double *rates0 = stepper->stages, *rates1 = stepper->stages + tableau->last * size;
    double *terms = stepper->terms;
    for (size_t i = 0; i < size; i++) {
        double change = stepper->y1[i] - stepper->y0[i];
        terms[i] = h * rates0[i] - change;
        terms[size + i] = change - h * rates1[i] - terms[i];
    }
    compute_stages(stepper, tableau, tableau->last + 1, tableau->stages, stepper->scratch);
    for (size_t j = 0; j < tableau->degree - HERMITE_DEGREE; j++)
        combine_stages(stepper, tableau->dense[j], tableau->stages, terms + (j + 2) * size);
    return stepper_finite(stepper, terms, tableau->degree - 1);
}

double explicit_attempt(struct stepper *stepper, const void *method)
{
    const struct tableau *tableau = method;
    compute_stages(stepper, tableau, 1, tableau->last, stepper->probe);
    compute_stages(stepper, tableau, tableau->last, tableau->last + 1, stepper->y1);
    double error = estimate_error(stepper, tableau);
    if (error <= 1 && !prepare_dense_output(stepper, tableau))
        error = INFINITY;
    if (error <= 1)
        stepper->end_rates = stepper->stages + tableau->last * stepper->size;
    else if (isinf(error)) /* A NaN spreads from stage to stage: blame the first. */
        stepper_finite(stepper, stepper->stages, tableau->last + 1);
    return error;
}

rube_step_status explicit_step(struct stepper *stepper, const struct tableau *tableau, double limit,
                               rube_step *step)
{
    if (!stepper_begin(stepper))
        return stepper_collapse(stepper, step);
    return control_step(stepper, explicit_attempt, tableau, tableau->error_order, limit, step);
}

/* Two stages are taken at the end of the step, at y1 and at the probe. These differ mostly in the
 * fastest mode, so the difference of their rates shows how fast that is. */
double explicit_strain(const struct stepper *stepper, const struct tableau *tableau)
{
    const double *rates = stepper->end_rates, *probe_rates = rates - stepper->size;
    double rise = 0, run = 0;
    for (size_t i = 0; i < stepper->size; i++) {
        double weight = 1 / stepper_tolerance(stepper, stepper->y0[i], stepper->y1[i]);
        rise = larger(weight * fabs(rates[i] - probe_rates[i]), rise);
        run = larger(weight * fabs(stepper->y1[i] - stepper->probe[i]), run);
    }
    return run > 0 ? (stepper->end - stepper->start) * rise / (run * tableau->stability) : 0;
}

static rube_step_status dopri5_step(void *state, double limit, rube_step *step)
{
    return explicit_step(state, &dopri5_tableau, limit, step);
}

static rube_step_status dop853_step(void *state, double limit, rube_step *step)
{
    return explicit_step(state, &dop853_tableau, limit, step);
}

const rube_integrator dopri5_integrator = {
    .name = "dopri5",
    .create = stepper_create,
    .destroy = stepper_destroy,
    .restart = stepper_restart,
    .step = dopri5_step,
    .interpolate = stepper_interpolate,
};

const rube_integrator dop853_integrator = {
    .name = "dop853",
    .create = stepper_create,
    .destroy = stepper_destroy,
    .restart = stepper_restart,
    .step = dop853_step,
    .interpolate = stepper_interpolate,
};

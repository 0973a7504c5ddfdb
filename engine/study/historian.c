#include "study/historian.h"

#include "base/number.h"

enum {
    PANELS_IN_A_RUN = 1024, /* a smooth value is looked at at least this often */
    PANELS_IF_ENDLESS = 32, /* in each interval, if the length of the run is not known */
    DEEPEST_SPLIT = 20,
};

/* Of a curve's range. It is spent twice: in sampling, and in thinning. */
static const double tolerance = 0.0005;

/* Of a curve's size. What should be constant, such as an energy, has only rounding for a range. */
static const double rounding_noise = 1e-12;

/* Off-centre, so that the samples do not fall into step with a periodic value. */
static const double split_ratio = 0.4812118250596034;

/* What is known of a curve beside its points. */
struct ledger {
    double low, high; /* of the finite values seen */
    size_t thinned;   /* the points before this one have been through thinning */
    uint32_t price;   /* of a point, in changes */
};

/* The values of a curve at the ends of a stretch of time, and where that would be split. */
struct span {
    size_t curve;
    double from, middle, to;
};

struct historian {
    struct history history;
    struct curve *curves;
    struct ledger *ledgers;
    size_t count;
    VEC(struct span) spans;      /* a stack of those that are still to be drawn */
    struct window asked, window; /* the second is cut short when the budget is spent */
    uint64_t budget, spent;
    bool begun, has_smooth;
};

/* One curve, while points are added to it. */
struct pen {
    struct historian *historian;
    struct run *run;
    struct formula formula;
    struct curve *curve;
    struct ledger *ledger;
};

static struct pen pen_for(struct historian *historian, struct playback *playback, size_t index)
{
    return (struct pen){historian, &playback->run, playback->followed.items[index].formula,
                        &historian->curves[index], &historian->ledgers[index]};
}

static void add_point(const struct pen *pen, struct point point)
{
    pen->historian->spent += pen->ledger->price;
    vec_push(pen->run->machine.arena, &pen->curve->points, point);
}

static void drop_point(const struct pen *pen)
{
    pen->historian->spent -= pen->ledger->price;
    pen->curve->points.count--;
}

/* At the time that the run is visiting. */
static struct point sample(const struct pen *pen)
{
    double value = run_value(pen->run, pen->formula);
    if (isfinite(value)) {
        pen->ledger->low = fmin(pen->ledger->low, value);
        pen->ledger->high = fmax(pen->ledger->high, value);
    }
    return (struct point){run_time(pen->run), value};
}

static double allowed_error(const struct ledger *ledger)
{
    double size = fmax(fabs(ledger->low), fabs(ledger->high));
    return fmax(tolerance * (ledger->high - ledger->low), rounding_noise * size);
}

/* ---- Thinning and the budget ---------------------------------------------------------------- */

/* Drops each point that a line between its kept neighbours passes near to. The slopes from the
 * last kept point that do so for all points since form a fan, which only narrows.
 * Returns how many are kept. */
static size_t thin(struct point *points, size_t count, double allowed)
{
    size_t kept = 1;
    double least = -INFINITY, most = INFINITY;
    for (size_t i = 1; i < count; i++) {
        struct point anchor = points[kept - 1], point = points[i];
        double width = point.time - anchor.time, rise = point.value - anchor.value;
        least = fmax(least, (rise - allowed) / width);
        most = fmin(most, (rise + allowed) / width);
        if (i + 1 < count && width > 0 && points[i + 1].time > point.time && isfinite(rise)) {
            double slope =
                (points[i + 1].value - anchor.value) / (points[i + 1].time - anchor.time);
            if (slope >= least && slope <= most)
                continue;
        }
        points[kept++] = point;
        least = -INFINITY, most = INFINITY;
    }
    return kept;
}

/* No point is thinned twice, so errors do not add up. */
static void thin_curves(struct historian *historian)
{
    for (size_t i = 0; i < historian->count; i++) {
        struct curve *curve = &historian->curves[i];
        struct ledger *ledger = &historian->ledgers[i];
        size_t fresh = curve->points.count - ledger->thinned;
        if (!curve->nature.smooth || !fresh)
            continue;
        size_t dropped =
            fresh - thin(curve->points.items + ledger->thinned, fresh, allowed_error(ledger));
        curve->points.count -= dropped;
        historian->spent -= dropped * ledger->price;
        ledger->thinned = curve->points.count - 1;
    }
}

/* Every curve is complete up to this time. */
static void settle_budget(struct historian *historian, double time)
{
    if (historian->spent > historian->budget)
        thin_curves(historian);
    if (historian->spent > historian->budget)
        historian->window.to = time;
}

/* Between two settlements one wild value could fill the memory. */
static bool is_far_overspent(const struct historian *historian)
{
    return historian->spent > historian->budget &&
           historian->spent - historian->budget > (uint64_t)1 << DEEPEST_SPLIT;
}

/* ---- At events ------------------------------------------------------------------------------ */

/* Adds a point to a curve of steps, in which a value that lasts no time has no place. */
static void add_step(const struct pen *pen, struct point point)
{
    struct curve *curve = pen->curve;
    if (curve->points.count && vec_last(&curve->points).time == point.time)
        drop_point(pen);
    if (!curve->points.count || differs(vec_last(&curve->points).value, point.value))
        add_point(pen, point);
}

static void begin_history(struct historian *historian, struct playback *playback)
{
    double now = historian->history.start = run_time(&playback->run);
    historian->begun = true;
    for (size_t i = 0; i < historian->count; i++) {
        const struct followed *followed = &playback->followed.items[i];
        struct curve *curve = &historian->curves[i];
        curve->has_earlier =
            followed->nature.messages && playback->heard_at[followed->channel] < now;
        if (curve->has_earlier)
            curve->earlier = run_value(&playback->run, followed->formula);
    }
}

static void note_instant(void *context, struct playback *playback, bool is_tick)
{
    (void)is_tick;
    struct historian *historian = context;
    double now = historian->history.end = run_time(&playback->run);
    if (!historian->begun)
        begin_history(historian, playback);
    for (size_t i = 0; i < playback->followed.count; i++) {
        struct pen pen = pen_for(historian, playback, i);
        const struct curve *curve = pen.curve;
        const struct followed *followed = &playback->followed.items[i];
        if (curve->nature.messages && !playback_has_news(playback, followed))
            continue;
        for (size_t k = 0; k + 1 < followed->news.count; k++)
            add_point(&pen, (struct point){now, followed->news.items[k]});
        struct point point = sample(&pen);
        if (!curve->nature.messages && !curve->nature.smooth)
            add_step(&pen, point);
        else if (curve->nature.messages || !curve->points.count ||
                 differs(vec_last(&curve->points).value, point.value))
            add_point(&pen, point);
    }
    settle_budget(historian, now);
}

/* ---- Between events ------------------------------------------------------------------------- */

static bool is_near_chord(const struct pen *pen, struct point from, struct point to,
                          struct point between)
{
    if (!isfinite(from.value) || !isfinite(to.value) || !isfinite(between.value))
        return !isfinite(from.value) && !isfinite(to.value) && !isfinite(between.value);
    double share = (between.time - from.time) / (to.time - from.time);
    double miss = fabs(from.value + share * (to.value - from.value) - between.value);
    return !(miss > allowed_error(pen->ledger));
}

static double split_time(struct window times)
{
    return times.from + split_ratio * (times.to - times.from);
}

/* Draws those of the spans from `first` on that are straight enough, and leaves only the others. */
static void draw_straight(struct historian *historian, struct playback *playback, size_t first,
                          struct window times, bool is_deepest)
{
    struct span *spans = historian->spans.items;
    double width = times.to - times.from, middle = split_time(times);
    run_visit(&playback->run, middle);
    for (size_t i = first; i < historian->spans.count; i++) {
        struct pen pen = pen_for(historian, playback, spans[i].curve);
        spans[i].middle = sample(&pen).value;
    }
    run_visit(&playback->run, times.to - split_ratio * split_ratio * width);
    size_t kept = first;
    for (size_t i = first; i < historian->spans.count; i++) {
        struct pen pen = pen_for(historian, playback, spans[i].curve);
        struct point from = {times.from, spans[i].from}, to = {times.to, spans[i].to};
        struct point late = sample(&pen);
        if (is_deepest || is_far_overspent(historian) ||
            (is_near_chord(&pen, from, to, (struct point){middle, spans[i].middle}) &&
             is_near_chord(&pen, from, to, late)))
            add_point(&pen, to);
        else
            spans[kept++] = spans[i];
    }
    historian->spans.count = kept;
}

/* Draws and pops the spans from `first` on. To visit a time costs as much as the model is large,
 * so the curves are split together and share each visit. */
static void draw_lines(struct historian *historian, struct playback *playback, size_t first,
                       struct window times, int depth)
{
    if (historian->spans.count == first)
        return;
    draw_straight(historian, playback, first, times, depth == DEEPEST_SPLIT);
    size_t end = historian->spans.count;
    for (size_t i = first; i < end; i++) {
        struct span *span = &historian->spans.items[i];
        struct span earlier = {.curve = span->curve, .from = span->from, .to = span->middle};
        span->from = span->middle;
        vec_push(playback->arena, &historian->spans, earlier);
    }
    double middle = split_time(times);
    draw_lines(historian, playback, end, (struct window){times.from, middle}, depth + 1);
    draw_lines(historian, playback, first, (struct window){middle, times.to}, depth + 1);
}

/* Finds where a boolean or string changes. One that does so all the time changes once a panel. */
static void draw_step(const struct pen *pen, struct point from, struct point to)
{
    struct point change = to;
    for (int i = 0; i < 2 * DEEPEST_SPLIT && from.value != to.value && change.value == to.value;
         i++) {
        run_visit(pen->run, (from.time + change.time) / 2);
        struct point middle = sample(pen);
        *(middle.value == from.value ? &from : &change) = middle;
    }
    add_step(pen, change.value == to.value ? change : to);
}

/* Pushes a span for each value that changes between events. */
static void begin_spans(struct historian *historian, struct playback *playback, struct window times)
{
    run_visit(&playback->run, times.from);
    for (size_t i = 0; i < historian->count; i++) {
        if (!playback->followed.items[i].nature.smooth)
            continue;
        struct pen pen = pen_for(historian, playback, i);
        struct span span = {.curve = i, .from = sample(&pen).value};
        vec_push(playback->arena, &historian->spans, span);
    }
    run_visit(&playback->run, times.to);
    vec_each (struct span, span, &historian->spans) {
        struct pen pen = pen_for(historian, playback, span->curve);
        span->to = sample(&pen).value;
    }
}

static void draw_panel(struct historian *historian, struct playback *playback, struct window times)
{
    begin_spans(historian, playback, times);
    size_t lines = 0;
    vec_each (const struct span, span, &historian->spans) {
        struct pen pen = pen_for(historian, playback, span->curve);
        if (pen.curve->nature.smooth)
            historian->spans.items[lines++] = *span;
        else
            draw_step(&pen, (struct point){times.from, span->from},
                      (struct point){times.to, span->to});
    }
    historian->spans.count = lines;
    draw_lines(historian, playback, 0, times, 0);
}

/* Ends the history at the start of a panel that could not be drawn as finely as it needs. */
static void give_up_panel(struct historian *historian, struct playback *playback, double from)
{
    for (size_t i = 0; i < historian->count; i++) {
        struct pen pen = pen_for(historian, playback, i);
        while (pen.curve->points.count && vec_last(&pen.curve->points).time > from)
            drop_point(&pen);
    }
    historian->window.to = from;
}

/* The tolerance rests on the range, so a look ahead spares needless points at the start. */
static void widen_ranges(struct historian *historian, struct playback *playback, double time)
{
    run_visit(&playback->run, time);
    for (size_t i = 0; i < historian->count; i++) {
        struct pen pen = pen_for(historian, playback, i);
        if (playback->followed.items[i].nature.smooth)
            sample(&pen);
    }
}

static void note_interval(void *context, struct playback *playback, double until)
{
    struct historian *historian = context;
    if (!historian->has_smooth)
        return;
    double now = run_time(&playback->run), from = now;
    widen_ranges(historian, playback, until);
    struct window whole = window_within(historian->asked, playback->run.program);
    double share = (until - now) / (whole.to - whole.from);
    int panels = share > 0 ? (int)ceil(fmin(share, 1) * PANELS_IN_A_RUN) : PANELS_IF_ENDLESS;
    for (int panel = 1; panel <= panels && from < historian->window.to; panel++) {
        double to = panel == panels ? until : now + (until - now) * panel / panels;
        draw_panel(historian, playback, (struct window){from, to});
        if (is_far_overspent(historian))
            give_up_panel(historian, playback, from);
        else
            settle_budget(historian, to);
        from = to;
    }
    run_visit(&playback->run, now);
}

/* ---- The whole ------------------------------------------------------------------------------ */

struct historian *historian_new(struct playback *playback, struct window window, uint64_t budget,
                                const uint32_t *uses)
{
    size_t count = playback->followed.count;
    struct historian *historian = arena_make(playback->arena, struct historian);
    *historian = (struct historian){.curves = arena_array(playback->arena, count, struct curve),
                                    .ledgers = arena_array(playback->arena, count, struct ledger),
                                    .count = count,
                                    .asked = window,
                                    .window = window,
                                    .budget = budget};
    historian->history.curves = historian->curves;
    for (size_t i = 0; i < count; i++) {
        historian->curves[i].nature = curve_nature(playback->followed.items[i].nature);
        historian->has_smooth |= playback->followed.items[i].nature.smooth;
        historian->ledgers[i] =
            (struct ledger){.low = INFINITY, .high = -INFINITY, .price = uses[i] ? uses[i] : 1};
    }
    window_seat(&historian->window, playback,
                (struct audience){note_instant, note_interval, historian});
    return historian;
}

struct window historian_window(const struct historian *historian)
{
    return historian->window;
}

void historian_charge(struct historian *historian, uint64_t changes)
{
    historian->spent += changes;
}

static void warn_if_cut(const struct historian *historian, const struct run *run,
                        rube_diagnostics *diag)
{
    double wanted = fmin(historian->asked.to, run_time(run));
    if (historian->window.to < wanted)
        diag_warning(diag, origin_of_file(run->program->origin.file),
                     "the animation is cut at time %s instead of %s, having spent its budget of %s "
                     "changes; choose another window with --from and --to, or raise --budget",
                     number_rounded(historian->window.to, 9).text, number_rounded(wanted, 9).text,
                     number_exact((double)historian->budget).text);
}

const struct history *historian_finish(struct historian *historian, struct playback *playback,
                                       rube_diagnostics *diag)
{
    if (!window_check_met(historian->asked, playback, diag))
        return NULL;
    warn_if_cut(historian, &playback->run, diag);
    thin_curves(historian);
    const struct machine *machine = &playback->run.machine;
    size_t count = machine->code->strings.list.count + machine->strings.list.count;
    const char **strings = arena_array(playback->arena, count, const char *);
    for (size_t i = 0; i < count; i++)
        strings[i] = machine_string(machine, (double)i);
    historian->history.strings = strings;
    return &historian->history;
}

struct probe_nature curve_nature(struct probe_nature followed)
{
    followed.smooth &= followed.type == TYPE_NUMBER;
    return followed;
}

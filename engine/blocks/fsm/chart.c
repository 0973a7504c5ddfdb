/* What sets a machine going. After each such thing it runs to completion. */
#include "blocks/fsm/accounts.h"

static bool select_or_ignore(struct run *run, const struct chart *chart, const char *letter)
{
    if (chart_select_for_letter(run, chart, letter))
        return true;
    if (run->witness)
        tell_ignored_letter(run, chart, letter);
    chart->mailroom->ignore(run, chart->mail);
    return false;
}

/* Conditions are tried anew after each letter, since they can read it. */
static bool select_by_mail(struct run *run, const struct chart *chart)
{
    for (;; run_count_step(run, chart->owner)) {
        if (chart->is_watchful && chart_select(run, chart, NO_INDEX))
            return true;
        const char *letter = chart->mailroom->open_next(run, chart->mail);
        if (letter && select_or_ignore(run, chart, letter))
            return true;
        if (!letter && !chart->mailroom->rest(run, chart->mail))
            return false;
    }
}

/* Conditions and changes go before internal events. */
static bool select_next(struct run *run, const struct chart *chart)
{
    if (chart->mailroom)
        return select_by_mail(run, chart);
    if (chart->is_watchful && chart_select(run, chart, NO_INDEX))
        return true;
    while (!run_queue_is_empty(run, chart->queue))
        if (chart_select(run, chart, (uint32_t)run_dequeue(run, chart->queue)))
            return true;
    return false;
}

void chart_settle(struct run *run, const void *self, double unused)
{
    (void)unused;
    while (run->stage == RUN_GOING && select_next(run, self)) {
        chart_step(run, self);
        run_count_step(run, chart_chosen(run, self, 0)->owner);
    }
}

void chart_reset(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct chart *chart = self;
    while (!run_queue_is_empty(run, chart->queue))
        run_dequeue(run, chart->queue);
}

void chart_start(struct run *run, const void *self, double unused)
{
    run->cell[((const struct chart *)self)->chosen] = 0;
    chart_enter_all(run, self);
    chart_settle(run, self, unused);
}

void chart_stop(struct run *run, const void *self, double unused)
{
    (void)unused;
    if (run->witness)
        tell_stop(run, self);
    chart_leave_all(run, self);
    run_set(run, ((const struct chart *)self)->name, 0);
}

static void tick_within(struct run *run, const struct chart *chart, const struct state *state)
{
    struct state_span children = active_children(run, chart, state);
    for (size_t i = 0; i < children.count; i++) {
        run_value(run, children.items[i]->during);
        tick_within(run, chart, children.items[i]);
    }
}

void chart_tick(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct chart *chart = self;
    tick_within(run, chart, chart->states.items[0]);
}

void inbox_receive(struct run *run, const void *self, double value)
{
    const struct inbox *inbox = self;
    if (!chart_select(run, inbox->chart, inbox->event)) {
        if (run->witness)
            tell_drop(run, inbox);
        return;
    }
    chart_step(run, inbox->chart);
    chart_settle(run, inbox->chart, value);
}

void chart_receive_letter(struct run *run, const struct chart *chart, const char *name)
{
    if (select_or_ignore(run, chart, name))
        chart_step(run, chart);
    chart_settle(run, chart, 0);
}

void followed_note(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct followed *followed = self;
    run->cell[followed->seen] = run_value(run, followed->value);
}

/* The active states find the change themselves. If none has asked for it, it is dropped. */
void followed_offer(struct run *run, const void *self, double unused)
{
    chart_settle(run, ((const struct followed *)self)->chart, unused);
    followed_note(run, self, unused);
}

void transition_set_timer(struct run *run, const void *self, double unused)
{
    const struct transition *transition = self;
    double delay = run_value(run, transition->trigger);
    if (run->witness) {
        run->cell[transition->delay + DELAY_LENGTH] = delay;
        run->cell[transition->delay + DELAY_PENDING] = true;
    }
    run_schedule_after(run, delay, PRIORITY_NORMAL, transition->timer, unused);
}

void transition_time_out(struct run *run, const void *self, double unused)
{
    const struct transition *transition = self;
    const struct chart *chart = transition->chart;
    if (run->witness)
        run->cell[transition->delay + DELAY_PENDING] = false;
    if (!transition_is_allowed(run, transition))
        return;
    run->cell[chart->chosen] = 0;
    list_add(run, chart->chosen, transition->number);
    chart_step(run, chart);
    chart_settle(run, chart, unused);
}

void transition_notice(struct run *run, const void *self, double unused)
{
    (void)unused;
    const struct transition *transition = self;
    if (run->cell[transition->armed] == ARMED && run_value(run, transition->trigger) != 0)
        run->cell[transition->armed] = DUE;
}

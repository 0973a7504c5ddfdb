/* What a machine tells a witness. Each of the functions needs one. */
#ifndef RUBE_BLOCKS_FSM_ACCOUNTS_H
#define RUBE_BLOCKS_FSM_ACCOUNTS_H

#include "blocks/fsm/chart.h"
#include "kernel/witness/witness.h"

/* Before the chosen transitions are taken: they, and those that will now not be. */
void tell_step(struct run *run, const struct chart *chart);
/* Makes one of them the cause of what is done next. */
void follow_transition(struct run *run, const struct transition *transition);
/* Before a machine is left with the state that it stands in. */
void tell_stop(struct run *run, const struct chart *chart);
/* Once a state is active, unless its transition has said so. */
void tell_entry(struct run *run, const struct state *state);
/* It was triggered, and its guard has failed. */
void tell_guard_failure(struct run *run, const struct transition *transition);
/* It was enabled, and has lost to a transition of another region. */
void tell_preemption(struct run *run, const struct transition *loser,
                     const struct transition *winner);
/* No active state has taken a message. */
void tell_ignored_letter(struct run *run, const struct chart *chart, const char *name);
void tell_drop(struct run *run, const struct inbox *inbox);

extern const struct inspector state_inspector, transition_inspector;

/* ---- Shared with inspectors.c --------------------------------------------------------------- */

static inline const char *state_name(const struct account *account, const struct state *state)
{
    return owner_name(account->run, state->owner);
}

/* "the machine was in A and B" */
const char *chart_whereabouts(const struct account *account, const struct chart *chart);
/* When the delay that it last began is over. */
double transition_due(const struct run *run, const struct transition *transition);
/* Whether a target is a history that now stands for a state, or for one within it. */
bool history_recalls(const struct run *run, const struct state *target, const struct state *state);

#endif

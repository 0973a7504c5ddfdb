/* The kinds of block that DXL has. */
#ifndef RUBE_BLOCKS_KINDS_H
#define RUBE_BLOCKS_KINDS_H

#include "kernel/build/build.h"

/* All of them; the last is NULL. */
extern const struct kind *const standard_kinds[];

/* scope.c, declarations.c */
extern const struct kind scope_kind, script_kind, param_kind, var_kind, function_kind, enum_kind;
/* tally.c */
extern const struct kind tally_kind, time_tally_kind;
/* sources.c, waves.c */
extern const struct kind sequence_kind, clock_kind, csv_kind;
extern const struct kind constant_kind, step_kind, pulse_kind, impulse_kind, ramp_kind, sine_kind;
/* arithmetic.c */
extern const struct kind gain_kind, sum_kind, product_kind, switch_kind, lookup_kind;
/* memory.c */
extern const struct kind hold_kind, delay_kind, trace_kind, merge_kind;
/* sinks.c */
extern const struct kind plot_kind, display_kind, expect_kind;
/* logic.c */
extern const struct kind gate_kind, flip_flop_kind, sampler_kind;
/* continuous/ */
extern const struct kind rate_kind, let_kind, lag_kind, difference_kind;
extern const struct kind state_event_kind, crossing_kind, hysteresis_kind;
extern const struct kind integrator_kind, pid_kind, state_space_kind, transfer_kind;
extern const struct kind saturation_kind, dead_zone_kind, backlash_kind;
/* process/kinds.c */
extern const struct kind process_kind, activity_kind, resource_kind;
/* eventgraph/ */
extern const struct kind event_graph_kind, event_kind, schedule_kind, cancel_kind, list_kind;
/* petri/kinds.c */
extern const struct kind net_kind, place_kind, net_transition_kind, arc_kind;
/* queueing/ */
extern const struct kind token_source_kind, token_sink_kind, buffer_kind, server_kind;
extern const struct kind router_kind, branch_kind, batch_kind, fork_kind, join_kind;
/* gpss/kinds.c */
extern const struct kind gpss_kind, gpss_statement_kind;
/* fsm/ */
extern const struct kind chart_kind, transition_kind, stopwatch_kind;
extern const struct kind state_kind, parallel_kind, final_kind, history_kind;

#endif

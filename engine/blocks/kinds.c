#include "blocks/kinds.h"

/* clang-format off */
const struct kind *const standard_kinds[] = {
    &scope_kind, &script_kind, &param_kind, &var_kind, &function_kind, &enum_kind,
    &tally_kind, &time_tally_kind,
    &sequence_kind, &clock_kind, &csv_kind,
    &constant_kind, &step_kind, &pulse_kind, &impulse_kind, &ramp_kind, &sine_kind,
    &gain_kind, &sum_kind, &product_kind, &switch_kind, &lookup_kind,
    &hold_kind, &delay_kind, &trace_kind, &merge_kind,
    &plot_kind, &display_kind, &expect_kind,
    &gate_kind, &flip_flop_kind, &sampler_kind,
    &rate_kind, &let_kind, &lag_kind, &difference_kind,
    &state_event_kind, &crossing_kind, &hysteresis_kind,
    &integrator_kind, &pid_kind, &state_space_kind, &transfer_kind,
    &saturation_kind, &dead_zone_kind, &backlash_kind,
    &process_kind, &activity_kind, &resource_kind,
    &event_graph_kind, &event_kind, &schedule_kind, &cancel_kind, &list_kind,
    &net_kind, &place_kind, &net_transition_kind, &arc_kind,
    &token_source_kind, &token_sink_kind, &buffer_kind, &server_kind,
    &router_kind, &branch_kind, &batch_kind, &fork_kind, &join_kind,
    &gpss_kind, &gpss_statement_kind,
    &chart_kind, &state_kind, &parallel_kind, &final_kind, &history_kind, &transition_kind,
    &stopwatch_kind,
    NULL,
};
/* clang-format on */

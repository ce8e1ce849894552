/* The parameters that the opinion methods share, and what follows from them. */
#ifndef OPINION_SETTINGS_H
#define OPINION_SETTINGS_H

#include "algorithms/opinion/integrator.h"

#include <faultline/algorithm.h>

enum { FL_MAX_RUNS = 100000 };

extern const fl_param fl_param_gain, fl_param_step_size, fl_param_horizon, fl_param_signal,
    fl_param_signal_levels, fl_param_epsilon, fl_param_retries;

/* For the end of a method's list of parameters. */
#define FL_OPINION_PARAMS                                                                          \
    &fl_param_step_size, &fl_param_horizon, &fl_param_signal, &fl_param_signal_levels,             \
        &fl_param_seed, &fl_param_weighted

/* Derives `h`, and refuses a horizon that gives no step or too many to count. */
bool fl_prepare_opinions(const fl_network *network, fl_params *params, fl_error *error);

/* Of prepared parameters. */
fl_schedule fl_schedule_of(const fl_params *params, double runs);

/* For `rounds` rounds. The caller adds the memory that it takes beyond integrator and result. */
fl_estimate fl_estimate_opinions(const fl_network *network, const fl_schedule *schedule,
                                 unsigned threads, double rounds, double result_bytes);

/* Sets `converged`, and warns of an unstable step. */
void fl_report_stability(const fl_integrator *integrator, const fl_params *params,
                         fl_result *result);

#endif

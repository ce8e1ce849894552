/* Describes the shared parameters, and turns their values into a schedule and an estimate. */
#include "algorithms/opinion/settings.h"

#define MAX_STEPS 1e9

const fl_param fl_param_gain = {
    .name = "K",
    .type = FL_PARAM_NUMBER,
    .default_value = 4,
    .maximum = 1e6,
    .exclusive_minimum = true,
    .description = "The gain from opinion to action. Below the graph's critical gain everyone "
                   "agrees; the further above it, the smaller the groups that can hold out.",
};

const fl_param fl_param_step_size = {
    .name = "h",
    .type = FL_PARAM_NUMBER,
    .default_value = NAN,
    .maximum = 1,
    .exclusive_minimum = true,
    .advanced = true,
    .description = "The size of a step, by default min(0.5, 1.8/(1+K)). From 2/(1+K) up, opinions "
                   "can flip back and forth for ever.",
};

const fl_param fl_param_horizon = {
    .name = "T",
    .type = FL_PARAM_NUMBER,
    .default_value = 300,
    .maximum = 1e9,
    .exclusive_minimum = true,
    .advanced = true,
    .description = "The horizon: a run lasts at most T/h steps.",
};

const fl_param fl_param_signal = {
    .name = "signal",
    .type = FL_PARAM_CHOICE,
    .default_value = FL_SATURATION,
    .choices = (const char *const[]){"saturation", "tanh", "staircase", NULL},
    .description = "How K times an opinion becomes an action: clipped to [-1, 1], by the "
                   "hyperbolic tangent, or rounded to one of n_levels values.",
};

const fl_param fl_param_signal_levels = {
    .name = "n_levels",
    .type = FL_PARAM_INTEGER,
    .default_value = 3,
    .minimum = 2,
    .maximum = 1000,
    .advanced = true,
    .description = "How many actions the staircase signal has.",
};

const fl_param fl_param_epsilon = {
    .name = "epsilon",
    .type = FL_PARAM_NUMBER,
    .default_value = 0.5,
    .maximum = 2,
    .exclusive_minimum = true,
    .description = "The ends of an edge agree if they finish a run closer than this.",
};

const fl_param fl_param_retries = {
    .name = "n_retry",
    .type = FL_PARAM_INTEGER,
    .default_value = 50,
    .minimum = 1,
    .maximum = FL_MAX_RUNS,
    .description = "How many runs must cut nothing for the pruning to end.",
};

static double steps_of(const fl_params *params)
{
    return rint(fl_params_get(params, "T") / fl_params_get(params, "h"));
}

bool fl_prepare_opinions(const fl_network *network, fl_params *params, fl_error *error)
{
    (void)network;
    fl_params_derive(params, "h", fmin(0.5, 1.8 / (1 + fl_params_get(params, "K"))));
    double horizon = fl_params_get(params, "T"), step_size = fl_params_get(params, "h");
    double steps = steps_of(params);
    if (steps < 1)
        return fl_fail(error, FL_INVALID, "invalid_parameter",
                       "T = %g is too short for one step of h = %g; raise T or lower h.", horizon,
                       step_size);
    if (steps > MAX_STEPS)
        return fl_fail(error, FL_TOO_LARGE, "too_many_steps",
                       "T = %g and h = %g make %g steps, and a run can have at most %.0f; lower T "
                       "or raise h.",
                       horizon, step_size, steps, MAX_STEPS);
    return true;
}

fl_schedule fl_schedule_of(const fl_params *params, double runs)
{
    return (fl_schedule){
        .rule = fl_step_rule_of(
            (fl_signal)fl_params_get(params, "signal"), (float)fl_params_get(params, "K"),
            (float)fl_params_get(params, "h"), (float)fl_params_get(params, "n_levels")),
        .steps = (uint32_t)steps_of(params),
        .runs = (uint32_t)runs,
    };
}

fl_estimate fl_estimate_opinions(const fl_network *network, const fl_schedule *schedule,
                                 unsigned threads, double rounds, double result_bytes)
{
    double step_seconds = 1e-9 * network->edge_count + 3e-9 * network->node_count;
    return (fl_estimate){
        .memory_bytes = fl_integrator_bytes(network, schedule, threads) + result_bytes,
        .result_bytes = result_bytes,
        .steps = schedule->steps,
        .runs = schedule->runs,
        .seconds =
            rounds * ceil(schedule->runs / (double)FL_LANES) * schedule->steps * step_seconds,
    };
}

void fl_report_stability(const fl_integrator *integrator, const fl_params *params,
                         fl_result *result)
{
    result->converged = !integrator->unsettled;
    double gain = fl_params_get(params, "K"), step_size = fl_params_get(params, "h");
    if (step_size >= 2 / (1 + gain))
        fl_warn(&result->warnings, "unstable_step",
                "With K = %g, a step of h = %g can make opinions flip back and forth for ever, "
                "which cuts edges that should hold. Leave h out, or keep it below 2/(1+K) = %g.",
                gain, step_size, 2 / (1 + gain));
}

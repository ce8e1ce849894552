/* `leiden`: Traag, Waltman and van Eck, Scientific Reports 9:5233 (2019). */
#include "algorithms/leiden/solution.h"

enum { MODULARITY, CPM };

#define LOYALTY 0.2

static const fl_param objective = {
    .name = "objective",
    .type = FL_PARAM_CHOICE,
    .default_value = MODULARITY,
    .choices = (const char *const[]){"modularity", "cpm", NULL},
    .description = "What to maximise: modularity, or the constant Potts model, whose communities "
                   "are denser than the resolution whatever the size of the graph.",
};

static const fl_param resolution = {
    .name = "resolution",
    .type = FL_PARAM_NUMBER,
    .default_value = 1,
    .minimum = 0,
    .maximum = 1e12,
    .description = "Higher values give smaller communities. For cpm it is a weight per pair of "
                   "nodes, so on an unweighted graph choose one below 1.",
};

static const fl_param iterations = {
    .name = "iterations",
    .type = FL_PARAM_INTEGER,
    .default_value = 2,
    .minimum = 1,
    .maximum = 1000,
    .advanced = true,
    .description = "How many times to run, each time from the last result, which never gets worse.",
};

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    double nodes = network->node_count, result = 4 * nodes + fl_levels_bytes(network);
    return (fl_estimate){
        .memory_bytes = 65536 + 8 * nodes + fl_optimizer_bytes(network, threads) +
                        fl_solution_bytes(network, params) + result,
        .result_bytes = result,
        .seconds = 1e-7 * (network->edge_count + nodes) * fl_params_get(params, "iterations"),
    };
}

static bool solve_afresh(const fl_context *context, const fl_problem *problem, uint32_t count,
                         fl_solution *solution)
{
    fl_search search = {problem->objective, .iterations = count};
    double share = problem->max_size ? 0.5 : 1;
    fl_context searching = fl_phase(context, 0, share), bounding = fl_phase(context, share, 1);
    return fl_optimize(&searching, problem->optimizer, problem->network, &search, solution->labels,
                       &solution->levels) &&
           fl_bound_sizes(&bounding, problem, solution);
}

static bool publish_warm_or_fresh(const fl_context *context, const fl_problem *problem,
                                  fl_solution *fresh, fl_result *result)
{
    const fl_network *network = problem->network;
    FL_AUTO(fl_arena) scratch = {0};
    FL_AUTO(fl_solution) warm = fl_solution_of(network, &scratch);
    double warm_gain, fresh_gain;
    if (!fl_arena_ok(&scratch, context->error) ||
        !fl_warm_start(context, problem, LOYALTY, &warm) ||
        !fl_objective_gain(network, problem->objective, warm.labels, &warm_gain, context->error) ||
        !fl_objective_gain(network, problem->objective, fresh->labels, &fresh_gain, context->error))
        return false;
    bool keep = warm_gain >= (1 - fl_warm_tolerance(problem)) * fresh_gain;
    return fl_solution_publish(keep ? &warm : fresh, result, context->error);
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    FL_AUTO(fl_arena) scratch = {0};
    FL_AUTO(fl_solution) fresh = fl_solution_of(network, &scratch);
    double *masses = fl_new(&scratch, double, network->node_count);
    FL_OWNED(fl_optimizer) optimizer = fl_optimizer_new(context, network);
    fl_problem problem = fl_problem_of(network, params, optimizer);
    if (!optimizer || !fl_arena_ok(&scratch, context->error))
        return false;
    double gamma = fl_params_get(params, "resolution");
    problem.objective = fl_params_get(params, "objective") == CPM
                            ? fl_potts_objective(network, gamma, masses)
                            : fl_modularity_objective(network, gamma, masses);

    double share = problem.initial ? 0.75 : 1;
    fl_context first = fl_phase(context, 0, share), second = fl_phase(context, share, 1);
    if (!solve_afresh(&first, &problem, (uint32_t)fl_params_get(params, "iterations"), &fresh))
        return false;
    return problem.initial ? publish_warm_or_fresh(&second, &problem, &fresh, result)
                           : fl_solution_publish(&fresh, result, context->error);
}

const fl_algorithm fl_algorithm_leiden = {
    .name = "leiden",
    .description = "The Leiden algorithm: connected communities that maximise modularity or the "
                   "constant Potts model. The fastest choice, with a resolution to set the scale.",
    .params =
        (const fl_param *const[]){&objective, &resolution, &iterations, &fl_param_max_size,
                                  &fl_param_initial, &fl_param_seed, &fl_param_weighted, NULL},
    .outputs = (const char *const[]){"levels", NULL},
    .estimate = estimate,
    .run = run,
};

/* Solutions, and the warm start, which costs one iteration. */
#include "algorithms/leiden/solution.h"

/* A size bound parts nodes that would rather be together, and makes scores vary far more from one
 * seed to the next. */
#define BOUNDED_LOYALTY 0.9
#define TOLERANCE 0.05
#define BOUNDED_TOLERANCE 0.25

const fl_param fl_param_max_size = {
    .name = "max_size",
    .type = FL_PARAM_INTEGER,
    .default_value = NAN,
    .minimum = 1,
    .maximum = INT32_MAX,
    .description = "The most nodes that a community may have. Larger ones are split again, and "
                   "the stages become the levels.",
};

const fl_param fl_param_initial = {
    .name = "initial",
    .type = FL_PARAM_JOB,
    .default_value = NAN,
    .advanced = true,
    .description = "An earlier job to start from, matched by node id. Its communities are kept "
                   "except where the graph has clearly changed.",
};

fl_problem fl_problem_of(const fl_network *network, const fl_params *params,
                         fl_optimizer *optimizer)
{
    double max_size = fl_params_get(params, "max_size");
    return (fl_problem){
        .network = network,
        .optimizer = optimizer,
        .max_size = max_size < network->node_count ? (uint32_t)max_size : 0,
        .initial = params->labels,
    };
}

fl_solution fl_solution_of(const fl_network *network, fl_arena *arena)
{
    uint32_t *labels = fl_new(arena, uint32_t, network->node_count);
    if (labels)
        fl_label_singletons(labels, network->node_count);
    return (fl_solution){.labels = labels, .levels.node_count = network->node_count};
}

void fl_solution_release(fl_solution *solution)
{
    fl_levels_release(&solution->levels);
}

bool fl_solution_publish(fl_solution *solution, fl_result *result, fl_error *error)
{
    memcpy(result->communities, solution->labels, solution->levels.node_count * sizeof(uint32_t));
    if (solution->forced_cuts > 0)
        fl_warn(&result->warnings, "forced_split",
                "Communities above max_size with no structure left to split them by, such as "
                "cliques and stars, were cut into connected parts: %u of them. Raise max_size to "
                "keep them whole.",
                solution->forced_cuts);
    return fl_levels_publish(&solution->levels, result, error);
}

bool fl_name_by_first_node(const uint32_t *labels, uint32_t node_count, uint32_t *names,
                           fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *firsts = fl_new(&scratch, uint32_t, node_count);
    if (!fl_arena_ok(&scratch, error))
        return false;
    for (uint32_t node = node_count; node-- > 0;)
        if (labels[node] != FL_NONE)
            firsts[labels[node]] = node;
    for (uint32_t node = 0; node < node_count; node++)
        names[node] = labels[node] == FL_NONE ? node : firsts[labels[node]];
    return true;
}

bool fl_warm_start(const fl_context *context, const fl_problem *problem, double loyalty,
                   fl_solution *solution)
{
    const fl_network *network = problem->network;
    FL_AUTO(fl_arena) scratch = {0};
    double *inertia = fl_new(&scratch, double, network->node_count);
    if (!fl_arena_ok(&scratch, context->error) ||
        !fl_name_by_first_node(problem->initial, network->node_count, solution->labels,
                               context->error))
        return false;

    double share = problem->max_size ? BOUNDED_LOYALTY : loyalty;
    fl_measure_strengths(network, inertia);
    for (uint32_t node = 0; node < network->node_count; node++)
        inertia[node] *= problem->initial[node] == FL_NONE ? 0 : share;

    fl_search search = {problem->objective, .iterations = 1, .inertia = inertia,
                        .max_size = problem->max_size};
    fl_context moving = fl_phase(context, 0, 0.7), bounding = fl_phase(context, 0.7, 1);
    return fl_optimize(&moving, problem->optimizer, network, &search, solution->labels,
                       &solution->levels) &&
           fl_bound_sizes(&bounding, problem, solution);
}

double fl_warm_tolerance(const fl_problem *problem)
{
    return problem->max_size ? BOUNDED_TOLERANCE : TOLERANCE;
}

double fl_solution_bytes(const fl_network *network, const fl_params *params)
{
    fl_problem problem = fl_problem_of(network, params, NULL);
    double nodes = network->node_count, arcs = 2.0 * network->edge_count;
    double solution = 4 * nodes + 2 * fl_levels_bytes(network);
    double bounding = 40 * nodes + (network->weights ? 12 : 4) * arcs;
    return solution + (problem.max_size ? bounding : 0) + (problem.initial ? solution : 0);
}

/* Scores a partition that the caller brings. */
#include <faultline/algorithm.h>

static const fl_param labels_param = {
    .name = "labels",
    .type = FL_PARAM_LABELS,
    .default_value = NAN,
    .description = "The partition to score: the name of a node attribute, or an object from node "
                   "id to label. Every node needs a label.",
};

static bool prepare(const fl_network *network, fl_params *params, fl_error *error)
{
    if (!params->labels)
        return fl_fail(error, FL_INVALID, "missing_parameter",
                       "evaluate needs \"labels\": the name of a node attribute, or an object from "
                       "node id to label.");
    uint32_t unlabelled = 0;
    for (uint32_t node = 0; node < network->node_count; node++)
        unlabelled += params->labels[node] >= network->node_count;
    if (unlabelled > 0)
        return fl_fail(error, FL_INVALID, "invalid_parameter",
                       "labels leaves out %u of the %u nodes; every node needs a label.",
                       unlabelled, network->node_count);
    return true;
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    (void)params, (void)threads;
    double nodes = network->node_count;
    return (fl_estimate){.memory_bytes = (sizeof(uint32_t) + sizeof(fl_community)) * nodes + 1024,
                         .result_bytes = sizeof(uint32_t) * nodes,
                         .seconds = 1e-8 * (nodes + network->edge_count)};
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    (void)context;
    memcpy(result->communities, params->labels, network->node_count * sizeof(uint32_t));
    return true;
}

const fl_algorithm fl_algorithm_evaluate = {
    .name = "evaluate",
    .description = "Scores a partition that you bring, with the same metrics and tables as any "
                   "other job.",
    .params = (const fl_param *const[]){&labels_param, &fl_param_weighted, &fl_param_seed, NULL},
    .outputs = (const char *const[]){NULL},
    .prepare = prepare,
    .estimate = estimate,
    .run = run,
};

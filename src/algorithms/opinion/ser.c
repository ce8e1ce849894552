/* Score-based Edge Reliability: the communities are held together by the edges whose ends agree in
 * enough runs. */
#include "algorithms/opinion/consensus.h"
#include "algorithms/opinion/settings.h"

#include <faultline/reliability.h>

enum { COMPARE_ACTIONS, COMPARE_OPINIONS };

static const fl_param param_runs = {
    .name = "n_runs",
    .type = FL_PARAM_INTEGER,
    .default_value = 200,
    .minimum = 1,
    .maximum = FL_MAX_RUNS,
    .description = "How many runs are made, each from random opinions.",
};

static const fl_param param_tau = {
    .name = "tau",
    .type = FL_PARAM_NUMBER,
    .default_value = 1,
    .maximum = 1,
    .description = "An edge is kept if its ends agree in at least this share of the runs.",
};

static const fl_param param_attach = {
    .name = "attach",
    .type = FL_PARAM_BOOLEAN,
    .maximum = 1,
    .description =
        "Give each node that is left alone to the community it is most strongly tied to.",
};

static const fl_param param_mode = {
    .name = "mode",
    .type = FL_PARAM_CHOICE,
    .default_value = COMPARE_ACTIONS,
    .choices = (const char *const[]){"action", "opinion", NULL},
    .advanced = true,
    .description = "What a node compares with its neighbour's action: its own action, or its "
                   "opinion, which scores an edge each way.",
};

static bool scores_each_way(const fl_params *params)
{
    return fl_params_get(params, "mode") == COMPARE_OPINIONS;
}

static fl_schedule schedule_of(const fl_params *params)
{
    return fl_schedule_of(params, fl_params_get(params, "n_runs"));
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    bool each_way = scores_each_way(params);
    double result_bytes = 8.0 * network->node_count + (each_way ? 8.0 : 4.0) * network->edge_count;
    fl_schedule schedule = schedule_of(params);
    fl_estimate cost = fl_estimate_opinions(network, &schedule, threads, 1, result_bytes);
    cost.memory_bytes =
        fmax(cost.memory_bytes + fl_score_bytes(network, &schedule, threads, each_way),
             result_bytes + network->edge_count + fl_consensus_bytes(network));
    return cost;
}

static bool score(const fl_context *context, const fl_network *network, const fl_params *params,
                  float *forward, float *reverse, fl_result *result)
{
    FL_AUTO(fl_integrator) integrator = {0};
    fl_schedule schedule = schedule_of(params);
    float epsilon = (float)fl_params_get(params, "epsilon");
    if (!fl_integrator_init(&integrator, context, network, &schedule) ||
        !fl_score_edges(&integrator, context, 0, epsilon, forward, reverse))
        return false;
    fl_report_stability(&integrator, params, result);
    return true;
}

/* Mends the scores themselves, so that a later cut at any tau holds too. Leaves the cut at 1. */
static bool uphold_consensus(const fl_context *context, const fl_network *network, double gain,
                             float *forward, float *reverse, uint32_t *labels,
                             uint32_t *component_count)
{
    FL_AUTO(fl_arena) scratch = {0};
    bool *kept = fl_new(&scratch, bool, network->edge_count);
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    fl_reliability scores = {forward, reverse};
    float *backward = reverse ? reverse : forward;
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        kept[edge] = fl_reliability_score(scores, edge) == 1;
    if (!fl_uphold_consensus(context, network, gain, kept, labels, component_count))
        return false;
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        if (kept[edge] != (fl_reliability_score(scores, edge) == 1))
            forward[edge] = backward[edge] = 1;
    return true;
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    fl_columns *columns = &result->columns;
    float *confidence =
        fl_columns_add(columns, "partition.confidence", FL_F32, network->node_count, 1);
    float *forward = fl_columns_add(columns, "edges.reliability", FL_F32, network->edge_count, 1);
    float *reverse = NULL;
    if (scores_each_way(params))
        reverse =
            fl_columns_add(columns, "edges.reliability_reverse", FL_F32, network->edge_count, 1);
    if (!fl_arena_ok(&columns->arena, context->error))
        return false;

    fl_context running = fl_phase(context, 0, 0.95), ending = fl_phase(context, 0.95, 1);
    double gain = fl_params_get(params, "K"), tau = fl_params_get(params, "tau");
    bool attach = fl_params_get(params, "attach") != 0;
    uint32_t *labels = result->communities, component_count;
    if (!score(&running, network, params, forward, reverse, result) ||
        !uphold_consensus(&ending, network, gain, forward, reverse, labels, &component_count))
        return false;
    fl_reliability scores = {forward, reverse};
    bool recut = tau < 1 || attach;
    return fl_checkpoint(&ending, 0) &&
           (!recut || fl_cut_at(network, scores, tau, attach, labels, context->error)) &&
           fl_checkpoint(&ending, 0) &&
           fl_confidence(network, scores, labels, confidence, context->error) &&
           fl_explain_consensus(&ending, network, gain, component_count, result);
}

const fl_algorithm fl_algorithm_ser = {
    .name = "ser",
    .description = "Score-based Edge Reliability: runs the opinion dynamics many times, and keeps "
                   "the edges whose ends reliably agree.",
    .params = (const fl_param *const[]){&fl_param_gain, &param_runs, &fl_param_epsilon, &param_tau,
                                        &param_attach, &param_mode, FL_OPINION_PARAMS, NULL},
    .outputs = (const char *const[]){"series", "histogram", NULL},
    .prepare = fl_prepare_opinions,
    .estimate = estimate,
    .run = run,
};

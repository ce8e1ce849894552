/* Objectives for the Leiden algorithm. Each function takes time linear in the network. */
#include "algorithms/leiden/objective.h"

#include <faultline/partition.h>
#include <math.h>

double fl_measure_strengths(const fl_network *network, double *strengths)
{
    double total = 0;
    for (uint32_t node = 0; node < network->node_count; node++) {
        double strength = network->arc_weights ? 0 : fl_degree(network, node);
        if (network->arc_weights)
            for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
                strength += network->arc_weights[arc];
        strengths[node] = strength + 2 * fl_loop_weight(network, node);
        total += strengths[node];
    }
    return total;
}

fl_objective fl_modularity_objective(const fl_network *network, double resolution, double *masses)
{
    double total = fl_measure_strengths(network, masses);
    return (fl_objective){masses, total > 0 ? resolution / total : 0};
}

fl_objective fl_potts_objective(const fl_network *network, double resolution, double *masses)
{
    for (uint32_t node = 0; node < network->node_count; node++)
        masses[node] = 1;
    /* Any penalty above the heaviest weight leaves all nodes alone; the bound keeps it finite. */
    double penalty = network->weights ? resolution * network->scale : resolution;
    return (fl_objective){masses, FL_MIN(penalty, 16)};
}

bool fl_separate_modularity(const fl_network *network, const uint32_t *groups, double *masses,
                            fl_objective *objective, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    double *totals = fl_new(&scratch, double, fl_label_count(groups, network->node_count));
    if (!fl_arena_ok(&scratch, error))
        return false;
    fl_measure_strengths(network, masses);
    for (uint32_t node = 0; node < network->node_count; node++)
        totals[groups[node]] += masses[node];
    for (uint32_t node = 0; node < network->node_count; node++)
        if (masses[node] > 0)
            masses[node] /= sqrt(totals[groups[node]]);
    *objective = (fl_objective){masses, 1};
    return true;
}

bool fl_objective_gain(const fl_network *network, fl_objective objective, const uint32_t *labels,
                       double *gain, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    double *masses = fl_new(&scratch, double, network->node_count);
    if (!fl_arena_ok(&scratch, error))
        return false;
    double inside = 0, pairs = 0;
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        inside +=
            fl_weight_if(labels[network->edges[edge].source] == labels[network->edges[edge].target],
                         fl_edge_weight(network, edge));
    for (uint32_t node = 0; node < network->node_count; node++) {
        pairs += objective.masses[node] * masses[labels[node]];
        masses[labels[node]] += objective.masses[node];
    }
    *gain = inside - objective.penalty * pairs;
    return true;
}

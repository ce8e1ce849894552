/* Decides which split components are below their critical gain. A split into real communities
 * proves by itself that λ₂ is large, so the usual cost is three passes over the edges and no
 * eigenvalue.
 */
#include "algorithms/opinion/consensus.h"

#include "algorithms/spectrum/spectrum.h"

#include <faultline/metrics.h>
#include <faultline/partition.h>

/* Tolerances of λ₂. */
#define ROUGH 1e-2
#define FOR_SHOW 1e-3
#define EXACT 1e-7

typedef struct {
    double volume;
    uint32_t piece_count;
    bool can_split;
} component;

/* The Rayleigh quotient of a piece's indicator vector is a lower bound on λ₂. */
static bool bound_eigenvalues(const fl_network *network, const uint32_t *labels,
                              uint32_t piece_count, const uint32_t *component_of, double gain,
                              component *components, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    component **wholes = fl_new(&scratch, component *, piece_count);
    fl_community *pieces = fl_measure_communities(network, labels, piece_count, &scratch, error);
    if (!pieces)
        return false;
    for (uint32_t node = 0; node < network->node_count; node++) {
        wholes[labels[node]] = &components[component_of[node]];
        pieces[labels[node]].volume -= fl_loop_weight(network, node); /* the walk has it once */
    }
    for (uint32_t i = 0; i < piece_count; i++) {
        wholes[i]->volume += pieces[i].volume;
        wholes[i]->piece_count++;
    }
    for (uint32_t i = 0; i < piece_count; i++) {
        double share = pieces[i].volume / wholes[i]->volume;
        if (share <= 0.5 && gain * (1 - pieces[i].cut_weight / pieces[i].volume / (1 - share)) >= 1)
            wholes[i]->can_split = true;
    }
    return true;
}

/* An estimate of λ₂ never lies above it, so a rough one can prove that the gain is enough. */
static bool test_gain(const fl_context *context, const fl_network *connected, double gain,
                      bool *can_split)
{
    double lambda2;
    if (!fl_second_eigenvalue(context, connected, ROUGH, &lambda2))
        return false;
    if (gain * lambda2 < 1 && !fl_second_eigenvalue(context, connected, EXACT, &lambda2))
        return false;
    *can_split = gain * lambda2 >= 1;
    return true;
}

static bool test_doubtful_components(const fl_context *context, const fl_network *network,
                                     double gain, const uint32_t *component_of,
                                     component *components)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *position = fl_new(&scratch, uint32_t, network->node_count);
    fl_groups nodes;
    if (!fl_group_by_label(component_of, network->node_count, &nodes, &scratch, context->error))
        return false;
    for (uint32_t i = 0; i < nodes.count; i++) {
        if (components[i].can_split || components[i].piece_count == 1)
            continue;
        FL_AUTO(fl_arena) arena = {0};
        fl_network part = *network;
        if (nodes.count > 1 && !fl_network_induce(network, nodes.members + nodes.starts[i],
                                                  nodes.starts[i + 1] - nodes.starts[i], position,
                                                  &part, &arena, context->error))
            return false;
        if (!test_gain(context, &part, gain, &components[i].can_split))
            return false;
    }
    return true;
}

bool fl_uphold_consensus(const fl_context *context, const fl_network *network, double gain,
                         bool *kept, uint32_t *labels, uint32_t *component_count)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *component_of = fl_new(&scratch, uint32_t, network->node_count);
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    uint32_t piece_count = fl_components(network, kept, labels);
    *component_count = fl_components(network, NULL, component_of);
    component *components = fl_new(&scratch, component, *component_count);
    if (!fl_arena_ok(&scratch, context->error) ||
        !bound_eigenvalues(network, labels, piece_count, component_of, gain, components,
                           context->error))
        return false;

    bool any_can_split = gain > 1; /* since λ₂ < 1 */
    if (any_can_split &&
        !test_doubtful_components(context, network, gain, component_of, components))
        return false;

    bool mended = false;
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        const component *whole = &components[component_of[network->edges[edge].source]];
        if (!whole->can_split && whole->piece_count > 1)
            kept[edge] = mended = true;
    }
    if (mended)
        fl_components(network, kept, labels);
    return true;
}

bool fl_explain_consensus(const fl_context *context, const fl_network *network, double gain,
                          uint32_t component_count, fl_result *result)
{
    if (network->edge_count == 0 ||
        fl_label_count(result->communities, network->node_count) > component_count)
        return true;
    double lambda2;
    if (!fl_second_eigenvalue(context, network, FOR_SHOW, &lambda2))
        return false;
    if (gain * lambda2 < 1 && gain * (lambda2 + FOR_SHOW) >= 1 &&
        !fl_second_eigenvalue(context, network, EXACT, &lambda2))
        return false;

    if (lambda2 <= EXACT)
        fl_warn(&result->warnings, "consensus",
                "Nothing was split, and no gain K would split the largest component: its critical "
                "gain K* is infinite, as for a clique or a star.");
    else if (gain * lambda2 < 1)
        fl_warn(&result->warnings, "consensus",
                "Nothing was split: K = %g is below the critical gain K* = %.4g, so everyone comes "
                "to agree. Try K = %.3g or more, or the algorithm auto.",
                gain, 1 / lambda2, 3 / lambda2);
    else
        fl_warn(
            &result->warnings, "consensus",
            "Nothing was split, although K = %g is above the critical gain K* = %.4g: no group "
            "held out against the rest. Try K = %.3g or more, more runs, or the algorithm auto.",
            gain, 1 / lambda2, 2 * gain);
    return true;
}

double fl_consensus_bytes(const fl_network *network)
{
    double induced = (network->weights ? 40.0 : 16.0) * network->edge_count;
    return 80.0 * network->node_count + induced + fl_second_eigenvalue_bytes(network);
}

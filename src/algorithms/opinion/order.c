/* An order of the nodes that suits the integrator, for the cost of a few passes over the arcs.
 *
 * Rough clusters from label propagation go side by side, so that most neighbours are found in the
 * nearest caches. Within a window of that order nodes go by degree, so that the processor can
 * predict where each row ends.
 */
#include "algorithms/opinion/walk.h"

#include <faultline/partition.h>

enum {
    CACHED_NODES = 4096, /* the runs on so few nodes stay in cache in any order */
    SWEEPS = 2,
    WINDOW = 1024,
    DEGREE_CLASSES = 64,
    NODES_PER_CHECK = 1 << 16,
};

/* `votes` is all zeros, before and after. */
static uint32_t commonest_label(const fl_network *network, uint32_t node, const uint32_t *labels,
                                uint32_t *votes)
{
    uint32_t begin = network->offsets[node], end = network->offsets[node + 1];
    uint64_t best = labels[node];
    for (uint32_t arc = begin; arc < end; arc++) {
        uint32_t label = labels[network->neighbors[arc]];
        uint64_t score = (uint64_t)++votes[label] << 32 | label;
        best = FL_MAX(best, score);
    }
    for (uint32_t arc = begin; arc < end; arc++)
        votes[labels[network->neighbors[arc]]] = 0;
    return (uint32_t)best;
}

static bool propagate_labels(const fl_context *context, const fl_network *network, uint32_t *labels,
                             uint32_t *votes)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t node = 0; node < network->node_count; node++) {
            if (node % NODES_PER_CHECK == 0 && !fl_checkpoint(context, 0))
                return false;
            labels[node] = commonest_label(network, node, labels, votes);
        }
    return true;
}

static uint32_t degree_class(const fl_network *network, uint32_t node)
{
    return FL_MIN(fl_degree(network, node), DEGREE_CLASSES - 1);
}

static void sort_by_degree(const fl_network *network, const uint32_t *nodes, uint32_t count,
                           uint32_t *sorted)
{
    uint32_t starts[DEGREE_CLASSES + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[degree_class(network, nodes[i]) + 1]++;
    for (int degree = 0; degree < DEGREE_CLASSES; degree++)
        starts[degree + 1] += starts[degree];
    for (uint32_t i = 0; i < count; i++)
        sorted[starts[degree_class(network, nodes[i])]++] = nodes[i];
}

bool fl_order_nodes(const fl_context *context, const fl_network *network, uint32_t *nodes)
{
    uint32_t count = network->node_count;
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *labels = fl_new(&scratch, uint32_t, count);
    uint32_t *votes = fl_new(&scratch, uint32_t, count);
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    for (uint32_t node = 0; node < count; node++)
        labels[node] = node;
    if (count > CACHED_NODES && !propagate_labels(context, network, labels, votes))
        return false;

    fl_groups clusters;
    if (!fl_group_by_label(labels, count, &clusters, &scratch, context->error))
        return false;
    for (uint32_t first = 0; first < count; first += WINDOW)
        sort_by_degree(network, clusters.members + first, FL_MIN(WINDOW, count - first),
                       nodes + first);
    return true;
}

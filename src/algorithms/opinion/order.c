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
    SWEEPS = 3,
    TURNS = 8, /* in a sweep */
    NODES_PER_TASK = 256,
    VOTERS = 16,         /* of a node's neighbours */
    BALLOT_BOXES = 4096, /* labels that share one only blur the clusters */
    WINDOW = 512,
    DEGREE_CLASSES = 64,
};

/* The nodes from `first` on choose their labels, and none sees another's choice. */
typedef struct {
    const fl_network *network;
    const uint32_t *labels;
    uint32_t first, *choices;
} election;

/* `votes` is all zeros, before and after. */
static uint32_t commonest_label(const election *turn, uint32_t node, uint8_t *votes)
{
    const uint32_t *voters = turn->network->neighbors + turn->network->offsets[node];
    uint32_t count = FL_MIN(fl_degree(turn->network, node), VOTERS), ballots[VOTERS];
    uint64_t best = turn->labels[node];
    for (uint32_t i = 0; i < count; i++)
        ballots[i] = turn->labels[voters[i]];
    for (uint32_t i = 0; i < count; i++) {
        uint64_t score = (uint64_t)++votes[ballots[i] % BALLOT_BOXES] << 32 | ballots[i];
        best = FL_MAX(best, score);
    }
    for (uint32_t i = 0; i < count; i++)
        votes[ballots[i] % BALLOT_BOXES] = 0;
    return (uint32_t)best;
}

static void choose_labels(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const election turn = *(election *)argument;
    uint8_t votes[BALLOT_BOXES] = {0};
    for (size_t i = begin; i < end; i++)
        turn.choices[i] = commonest_label(&turn, turn.first + (uint32_t)i, votes);
}

/* Taking turns makes the labels the same at any thread count. */
static bool propagate_labels(const fl_context *context, const fl_network *network, uint32_t *labels,
                             uint32_t *choices)
{
    election turn = {.network = network, .labels = labels};
    turn.choices = choices;
    uint32_t most = network->node_count / TURNS + 1;
    for (uint32_t sweep = 0; sweep < SWEEPS; sweep++)
        for (turn.first = 0; turn.first < network->node_count; turn.first += most) {
            if (!fl_checkpoint(context, 0))
                return false;
            uint32_t count = FL_MIN(most, network->node_count - turn.first);
            fl_parallel(context->pool, count, NODES_PER_TASK, choose_labels, &turn);
            memcpy(labels + turn.first, choices, count * sizeof *labels);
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
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    for (uint32_t node = 0; node < count; node++)
        labels[node] = node;
    if (count > CACHED_NODES && !propagate_labels(context, network, labels, nodes))
        return false;

    fl_groups clusters;
    if (!fl_group_by_label(labels, count, &clusters, &scratch, context->error))
        return false;
    for (uint32_t first = 0; first < count; first += WINDOW)
        sort_by_degree(network, clusters.members + first, FL_MIN(WINDOW, count - first),
                       nodes + first);
    return true;
}

#include <faultline/reliability.h>

#include <faultline/partition.h>

/* How strongly an edge ties its ends together. */
static double tie_of(const fl_network *network, fl_reliability scores, uint32_t edge)
{
    return fl_edge_weight(network, edge) *
           fl_reliability_factor(fl_reliability_score(scores, edge));
}

typedef struct {
    const fl_network *network;
    fl_reliability scores;
    const uint32_t *arc_edges;
    uint32_t *labels;
    uint32_t *waves; /* by node: 1 in a community, later waves as they are reached, else 0 */
    double *ties;    /* by community; zero between uses */
} attachment;

/* Among the communities of neighbours from earlier waves; the first of them on a tie. */
static uint32_t strongest_community(const attachment *state, uint32_t node)
{
    const fl_network *network = state->network;
    uint32_t begin = network->offsets[node], end = network->offsets[node + 1], best = FL_NONE;
    for (uint32_t arc = begin; arc < end; arc++) {
        uint32_t neighbor = network->neighbors[arc], community = state->labels[neighbor];
        if (state->waves[neighbor] == 0 || state->waves[neighbor] >= state->waves[node])
            continue;
        state->ties[community] += tie_of(network, state->scores, state->arc_edges[arc]);
        if (best == FL_NONE || state->ties[community] > state->ties[best])
            best = community;
    }
    for (uint32_t arc = begin; arc < end; arc++)
        state->ties[state->labels[network->neighbors[arc]]] = 0;
    return best;
}

/* A breadth-first search from all the nodes that are in communities. */
static bool attach_lone_nodes(const fl_network *network, fl_reliability scores, uint32_t count,
                              uint32_t *labels, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *sizes = fl_new(&scratch, uint32_t, count);
    uint32_t *queue = fl_new(&scratch, uint32_t, network->node_count), queued = 0;
    attachment state = {.network = network,
                        .scores = scores,
                        .labels = labels,
                        .waves = fl_new(&scratch, uint32_t, network->node_count),
                        .ties = fl_new(&scratch, double, count)};
    state.arc_edges = fl_network_arc_edges(network, &scratch, error);
    if (!state.arc_edges)
        return false;

    for (uint32_t node = 0; node < network->node_count; node++)
        sizes[labels[node]]++;
    for (uint32_t node = 0; node < network->node_count; node++) {
        state.waves[node] = sizes[labels[node]] > 1;
        if (state.waves[node] > 0)
            queue[queued++] = node;
    }
    for (uint32_t next = 0; next < queued; next++) {
        uint32_t node = queue[next];
        if (state.waves[node] > 1)
            labels[node] = strongest_community(&state, node);
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
            uint32_t neighbor = network->neighbors[arc];
            if (state.waves[neighbor] == 0) {
                state.waves[neighbor] = state.waves[node] + 1;
                queue[queued++] = neighbor;
            }
        }
    }
    return true;
}

bool fl_cut_at(const fl_network *network, fl_reliability scores, double tau, bool attach,
               uint32_t *labels, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    bool *kept = fl_new(&scratch, bool, network->edge_count);
    if (!fl_arena_ok(&scratch, error))
        return false;
    /* Compared as floats, so that 190 runs of 200 do reach a tau of 0.95. */
    for (uint32_t e = 0; e < network->edge_count; e++)
        kept[e] = fl_reliability_score(scores, e) >= (float)tau;
    uint32_t count = fl_components(network, kept, labels);
    return !attach || attach_lone_nodes(network, scores, count, labels, error);
}

bool fl_confidence(const fl_network *network, fl_reliability scores, const uint32_t *labels,
                   float *confidence, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    struct {
        double inside, all;
    } *ties = fl_allocate(&scratch, network->node_count, sizeof *ties);
    if (!fl_arena_ok(&scratch, error))
        return false;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        fl_edge edge = network->edges[e];
        double tie = tie_of(network, scores, e);
        double inside = fl_weight_if(labels[edge.source] == labels[edge.target], tie);
        ties[edge.source].all += tie;
        ties[edge.source].inside += inside;
        ties[edge.target].all += tie;
        ties[edge.target].inside += inside;
    }
    for (uint32_t node = 0; node < network->node_count; node++)
        confidence[node] = ties[node].all > 0 ? (float)(ties[node].inside / ties[node].all) : 1;
    return true;
}

/* The structure of an undirected graph, without its names: what algorithms and metrics work on.
 *
 * A network only points at arrays, so a copy of the struct is a cheap view. It holds each edge
 * twice over: once in a sorted list, which numbers the edges, and as two arcs in adjacency rows.
 */
#ifndef FAULTLINE_NETWORK_H
#define FAULTLINE_NETWORK_H

#include <faultline/text.h>

typedef struct {
    uint32_t source, target;
} fl_edge;

typedef struct {
    uint32_t node_count, edge_count;
    const fl_edge *edges;  /* source < target, sorted, each pair once */
    const double *weights; /* by edge, positive, as given; NULL where all are 1 */
    const double *loops;   /* by node, a self-loop's weight or 0; NULL where there is none */
    const uint64_t *keys;  /* by node, a hash of its id: the seed of its random numbers */

    /* Filled in by fl_network_link(). */
    const uint32_t *offsets;   /* node i's arcs are offsets[i] up to offsets[i + 1] */
    const uint32_t *neighbors; /* by arc, ascending within a row */
    const double *arc_weights; /* by arc, times `scale`; NULL where `weights` is */
    double scale; /* a power of two that brings the heaviest weight near 1, so sums stay finite */
} fl_network;

bool fl_network_link(fl_network *network, fl_arena *arena, fl_error *error);

/* The same network with every edge and self-loop weighing 1. */
fl_network fl_network_unweighted(const fl_network *network);

/* The part of `network` on `nodes`, which ascend and become 0, 1, ... `position` is scratch with an
 * entry for each node of `network`; its contents do not matter. Costs the sum of their degrees. */
bool fl_network_induce(const fl_network *network, const uint32_t *nodes, uint32_t count,
                       uint32_t *position, fl_network *part, fl_arena *arena, fl_error *error);

/* By arc, the number of its edge. */
uint32_t *fl_network_arc_edges(const fl_network *network, fl_arena *arena, fl_error *error);

static inline uint32_t fl_degree(const fl_network *network, uint32_t node)
{
    return network->offsets[node + 1] - network->offsets[node];
}

/* `weight` or 0. Compilers turn a product with the condition itself into a branch. */
static inline double fl_weight_if(bool condition, double weight)
{
    static const double factors[] = {0, 1};
    return weight * factors[condition];
}

/* These three are times `scale`. */
static inline double fl_edge_weight(const fl_network *network, size_t edge)
{
    return network->weights ? network->weights[edge] * network->scale : 1;
}

static inline double fl_arc_weight(const fl_network *network, size_t arc)
{
    return network->arc_weights ? network->arc_weights[arc] : 1;
}

static inline double fl_loop_weight(const fl_network *network, uint32_t node)
{
    if (!network->loops || network->loops[node] == 0)
        return 0;
    return network->weights ? network->loops[node] * network->scale : 1;
}

#endif

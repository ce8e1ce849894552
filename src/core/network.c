#include <faultline/network.h>

#include "core/sort.h"

#include <math.h>

static double scale_of(const fl_network *network)
{
    if (!network->weights)
        return 1;
    double heaviest = 0x1p-1022; /* the scale of anything lighter would overflow */
    for (uint32_t e = 0; e < network->edge_count; e++)
        heaviest = FL_MAX(heaviest, network->weights[e]);
    for (uint32_t node = 0; network->loops && node < network->node_count; node++)
        heaviest = FL_MAX(heaviest, network->loops[node]);
    return ldexp(1, -FL_MIN(ilogb(heaviest), 1022));
}

bool fl_network_link(fl_network *network, fl_arena *arena, fl_error *error)
{
    size_t arc_count = 2 * (size_t)network->edge_count;
    uint32_t *offsets = fl_new(arena, uint32_t, (size_t)network->node_count + 2);
    uint32_t *neighbors = fl_new(arena, uint32_t, arc_count);
    double *arc_weights = network->weights ? fl_new(arena, double, arc_count) : NULL;
    if (!fl_arena_ok(arena, error))
        return false;
    network->scale = scale_of(network);

    /* Each node's cursor ends where the next row starts, which is the offset one place on. */
    uint32_t *cursors = offsets + 1;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        cursors[network->edges[e].source + 1]++;
        cursors[network->edges[e].target + 1]++;
    }
    fl_accumulate(cursors, network->node_count);
    for (uint32_t e = 0; e < network->edge_count; e++) {
        if (e + FL_LOOKAHEAD < network->edge_count) {
            uint32_t soon = cursors[network->edges[e + FL_LOOKAHEAD].target];
            fl_prepare_write(neighbors, soon);
            fl_prepare_write(arc_weights, soon);
        }
        fl_edge edge = network->edges[e];
        uint32_t forward = cursors[edge.source]++, backward = cursors[edge.target]++;
        neighbors[forward] = edge.target;
        neighbors[backward] = edge.source;
        if (arc_weights)
            arc_weights[forward] = arc_weights[backward] = fl_edge_weight(network, e);
    }
    network->offsets = offsets;
    network->neighbors = neighbors;
    network->arc_weights = arc_weights;
    return true;
}

fl_network fl_network_unweighted(const fl_network *network)
{
    fl_network plain = *network;
    plain.weights = plain.arc_weights = NULL;
    plain.scale = 1;
    return plain;
}

uint32_t *fl_network_arc_edges(const fl_network *network, fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *cursors =
        fl_duplicate(&scratch, network->offsets, network->node_count, sizeof *cursors);
    uint32_t *arc_edges = fl_new(arena, uint32_t, 2 * (size_t)network->edge_count);
    if (!fl_arena_ok(&scratch, error) || !fl_arena_ok(arena, error))
        return NULL;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        arc_edges[cursors[network->edges[e].source]++] = e;
        arc_edges[cursors[network->edges[e].target]++] = e;
    }
    return arc_edges;
}

typedef struct {
    const uint32_t *nodes, *position;
    uint32_t count;
} selection;

/* Counts the edges among the selected nodes, and lists them where given arrays to fill. */
static uint32_t list_inner_edges(const fl_network *network, selection selected, fl_edge *edges,
                                 double *weights)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < selected.count; i++) {
        uint32_t node = selected.nodes[i];
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
            uint32_t neighbor = network->neighbors[arc], j = selected.position[neighbor];
            if (j <= i || j >= selected.count || selected.nodes[j] != neighbor)
                continue;
            if (edges)
                edges[count] = (fl_edge){i, j};
            if (weights)
                weights[count] = network->arc_weights[arc] / network->scale;
            count++;
        }
    }
    return count;
}

bool fl_network_induce(const fl_network *network, const uint32_t *nodes, uint32_t count,
                       uint32_t *position, fl_network *part, fl_arena *arena, fl_error *error)
{
    for (uint32_t i = 0; i < count; i++)
        position[nodes[i]] = i;
    selection selected = {nodes, position, count};
    uint32_t edge_count = list_inner_edges(network, selected, NULL, NULL);

    fl_edge *edges = fl_new(arena, fl_edge, edge_count);
    double *weights = network->weights ? fl_new(arena, double, edge_count) : NULL;
    double *loops = network->loops ? fl_new(arena, double, count) : NULL;
    uint64_t *keys = fl_new(arena, uint64_t, count);
    if (!fl_arena_ok(arena, error))
        return false;
    list_inner_edges(network, selected, edges, weights);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = network->keys[nodes[i]];
        if (loops)
            loops[i] = network->loops[nodes[i]];
    }
    *part = (fl_network){.node_count = count,
                         .edge_count = edge_count,
                         .edges = edges,
                         .weights = weights,
                         .loops = loops,
                         .keys = keys};
    return fl_network_link(part, arena, error);
}

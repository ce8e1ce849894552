/* Parts, and the cap on their weights. Linear in the graph. */
#include "algorithms/auto/parts.h"

#include "algorithms/auto/overlay.h"

#include <stdlib.h>

enum { MIN_PART_NODES = 30, QUANTILE_SAMPLE = 2048 };
enum { SMALL_COMPONENTS, LONE_NODES, FIRST_LARGE_COMPONENT };

/* Lighter edges count for nothing either way, and products of their weights would underflow. */
#define LIGHTEST 1e-30

static int compare_weights(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The 99th percentile, from an even sample where the edges are many. */
static double weight_cap(const double *weights, fl_members edges)
{
    double sample[QUANTILE_SAMPLE];
    size_t size = FL_MIN(edges.count, QUANTILE_SAMPLE);
    for (size_t i = 0; i < size; i++)
        sample[i] = weights[edges.items[i * edges.count / size]];
    qsort(sample, size, sizeof *sample, compare_weights);
    return sample[size - 1 - (size - 1) / 100];
}

static bool cap_weights(fl_parts *parts, fl_arena *arena, fl_error *error)
{
    const double *given = parts->network.weights;
    fl_overlay capped = fl_overlay_of(&parts->network, arena);
    if (!fl_arena_ok(arena, error))
        return false;
    for (uint32_t part = 0; part < parts->edges.count; part++) {
        fl_members edges = fl_members_of(&parts->edges, part);
        double cap = edges.count > 0 ? weight_cap(given, edges) : 1;
        for (const uint32_t *edge = edges.items; edge < edges.items + edges.count; edge++)
            capped.weights[*edge] = FL_MAX(FL_MIN(given[*edge] / cap, 1), LIGHTEST);
    }
    fl_overlay_link(&capped);
    parts->network = capped.network;
    return true;
}

bool fl_find_parts(const fl_network *network, fl_parts *parts, fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *sizes = fl_new(&scratch, uint32_t, network->node_count);
    uint32_t *edge_parts = fl_new(&scratch, uint32_t, network->edge_count);
    *parts = (fl_parts){
        .network = *network,
        .count = FIRST_LARGE_COMPONENT,
        .labels = fl_new(arena, uint32_t, network->node_count),
        .components = fl_new(arena, uint32_t, network->node_count),
    };
    parts->network.loops = NULL;
    if (!fl_arena_ok(&scratch, error) || !fl_arena_ok(arena, error))
        return false;

    uint32_t component_count = fl_components(network, NULL, parts->components);
    for (uint32_t node = 0; node < network->node_count; node++)
        sizes[parts->components[node]]++;
    uint32_t *part_of = sizes;
    for (uint32_t component = 0; component < component_count; component++) {
        uint32_t shared_part = sizes[component] == 1 ? LONE_NODES : SMALL_COMPONENTS;
        part_of[component] = sizes[component] >= MIN_PART_NODES ? parts->count++ : shared_part;
    }
    for (uint32_t node = 0; node < network->node_count; node++)
        parts->labels[node] = part_of[parts->components[node]];
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        edge_parts[edge] = parts->labels[network->edges[edge].source];

    return fl_group_by_label(parts->labels, network->node_count, &parts->nodes, arena, error) &&
           fl_group_by_label(edge_parts, network->edge_count, &parts->edges, arena, error) &&
           (!network->weights || cap_weights(parts, arena, error));
}

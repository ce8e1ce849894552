/* Costs 24 bytes an edge, as the rows themselves are shared. */
#include "algorithms/auto/overlay.h"

fl_overlay fl_overlay_of(const fl_network *network, fl_arena *arena)
{
    fl_overlay overlay = {
        .network = *network,
        .weights = fl_new(arena, double, network->edge_count),
        .arc_weights = fl_new(arena, double, 2 * (size_t)network->edge_count),
        .cursors = fl_new(arena, uint32_t, network->node_count),
    };
    overlay.network.weights = overlay.weights;
    overlay.network.arc_weights = overlay.arc_weights;
    overlay.network.scale = 1;
    return overlay;
}

/* Sorted edges fill each row in ascending order. */
void fl_overlay_link(const fl_overlay *overlay)
{
    const fl_network *network = &overlay->network;
    memcpy(overlay->cursors, network->offsets, network->node_count * sizeof(uint32_t));
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        fl_edge ends = network->edges[edge];
        overlay->arc_weights[overlay->cursors[ends.source]++] = overlay->weights[edge];
        overlay->arc_weights[overlay->cursors[ends.target]++] = overlay->weights[edge];
    }
}

/* Builds and prunes the rows of a walk. Both take time linear in the arcs that they touch. */
#include "algorithms/opinion/walk.h"

enum { ROWS_PER_TASK = 512, HUB_DEGREE = 4096 };

typedef struct {
    const fl_context *context;
    fl_walk *walk;
    const uint32_t *arc_edges;
} filling;

static void normalize(const fl_walk *walk, fl_row *row)
{
    double strength = fl_row_length(row);
    if (walk->weights) {
        strength = 0;
        for (uint32_t arc = row->begin; arc < row->end; arc++)
            strength += walk->weights[arc];
    }
    row->inverse_strength = strength > 0 ? 1 / strength : 0;
    walk->scales[row - walk->rows] = walk->weights ? 1 : (float)row->inverse_strength;
}

static void set_arc(fl_walk *walk, uint32_t arc, uint32_t neighbor, double weight, uint32_t edge)
{
    walk->neighbors[arc] = neighbor;
    if (walk->weights)
        walk->weights[arc] = FL_MAX(weight, FL_LIGHTEST_WEIGHT);
    if (walk->edges)
        walk->edges[arc] = edge;
}

/* Goes in the network's order, since scattered writes stall less than scattered reads. */
static void fill_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const filling *work = argument;
    fl_walk *walk = work->walk;
    const fl_network *network = walk->network;
    if (fl_is_cancelled(work->context))
        return;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        fl_row *row = &walk->rows[walk->places[node]];
        uint32_t next = row->begin, last = network->offsets[node + 1];
        for (uint32_t arc = network->offsets[node]; arc < last; arc++)
            set_arc(walk, next++, walk->places[network->neighbors[arc]],
                    fl_arc_weight(network, arc), work->arc_edges ? work->arc_edges[arc] : 0);
        if (next < row->end)
            set_arc(walk, next, walk->places[node], fl_loop_weight(network, node), FL_NONE);
        normalize(walk, row);
    }
}

static void place_rows(fl_walk *walk)
{
    const fl_network *network = walk->network;
    uint32_t next = 0;
    for (uint32_t place = 0; place < walk->node_count; place++) {
        uint32_t node = walk->nodes[place];
        walk->places[node] = place;
        walk->keys[place] = network->keys[node];
        walk->rows[place].begin = next;
        next += fl_degree(network, node) + (fl_loop_weight(network, node) > 0);
        walk->rows[place].end = next;
        if (fl_row_length(&walk->rows[place]) > HUB_DEGREE)
            walk->hubs[walk->hub_count++] = place;
    }
    walk->arc_count = next;
}

static size_t most_arcs(const fl_network *network)
{
    return FL_ARCS_AHEAD + 2 * (size_t)network->edge_count +
           (network->loops ? network->node_count : 0);
}

bool fl_walk_build(const fl_context *context, const fl_network *network, bool prunable,
                   fl_walk *walk, fl_arena *arena)
{
    size_t arcs = most_arcs(network);
    *walk = (fl_walk){
        .network = network,
        .node_count = network->node_count,
        .nodes = fl_new(arena, uint32_t, network->node_count),
        .places = fl_new(arena, uint32_t, network->node_count),
        .keys = fl_new(arena, uint64_t, network->node_count),
        .rows = fl_new(arena, fl_row, network->node_count),
        .hubs = fl_new(arena, uint32_t, arcs / HUB_DEGREE),
        .scales = fl_new(arena, float, network->node_count),
        .neighbors = fl_new(arena, uint32_t, arcs),
        .weights = network->weights ? fl_new(arena, double, arcs) : NULL,
        .edges = prunable ? fl_new(arena, uint32_t, arcs) : NULL,
    };
    if (!fl_arena_ok(arena, context->error) || !fl_order_nodes(context, network, walk->nodes))
        return false;
    place_rows(walk);

    FL_AUTO(fl_arena) scratch = {0};
    filling work = {.context = context, .walk = walk};
    if (prunable) {
        work.arc_edges = fl_network_arc_edges(network, &scratch, context->error);
        if (!work.arc_edges)
            return false;
    }
    fl_parallel(context->pool, network->node_count, ROWS_PER_TASK, fill_rows, &work);
    return fl_checkpoint(context, 0);
}

double fl_walk_bytes(const fl_network *network, bool prunable)
{
    double per_arc = 4 + (network->weights ? 8 : 0) + (prunable ? 8 : 0);
    return 52.0 * network->node_count + per_arc * (double)most_arcs(network);
}

void fl_walk_prune(fl_walk *walk, const uint32_t *places, size_t count, const bool *kept)
{
    size_t dropped = 0;
    for (size_t i = 0; i < count; i++) {
        fl_row *row = &walk->rows[places[i]];
        uint32_t next = row->begin, end = row->end;
        for (uint32_t arc = next; arc < end; arc++) {
            uint32_t edge = walk->edges[arc];
            set_arc(walk, next, walk->neighbors[arc], walk->weights ? walk->weights[arc] : 1, edge);
            next += edge == FL_NONE || kept[edge];
        }
        dropped += end - next;
        row->end = next;
        normalize(walk, row);
    }
    walk->arc_count -= dropped;
}

/* Aggregation: each piece becomes a node of the next pass, in the community that it came from.
 *
 * Threads claim room for their rows as they go, so nothing is counted beforehand and no more memory
 * is touched than the rows fill. Where a row lies varies from run to run; what it holds does not.
 * The arcs inside a piece are dropped, as no later move depends on them. */
#include "algorithms/leiden/phases.h"

#include <float.h>

/* Short rows share a stretch of arcs, less than a short row of which is left unused. */
enum { STRETCH = 1024, SHORT_ROW = STRETCH / 16 };

typedef struct {
    const fl_optimizer *optimizer;
    double *masses, *inertia, *weights;
    uint32_t *begins, *ends, *sizes, *neighbors;
    atomic_uint claimed;
} aggregator;

void fl_list_members(fl_optimizer *optimizer, const uint32_t *labels, uint32_t label_count)
{
    uint32_t *starts = optimizer->starts, count = optimizer->graph.node_count;
    memset(starts, 0, (label_count + (size_t)1) * sizeof *starts);
    for (uint32_t node = 0; node < count; node++)
        starts[labels[node]]++;
    for (uint32_t label = 0; label < label_count; label++)
        starts[label + 1] += starts[label];
    for (uint32_t i = count; i-- > 0;)
        optimizer->members[--starts[labels[optimizer->order[i]]]] = optimizer->order[i];
}

/* Adds up the arcs from `node` to other pieces, and returns the row's new length. */
static inline uint32_t extend_row(const fl_optimizer *optimizer, tally links, uint32_t node,
                                  uint32_t length)
{
    const pass_graph *graph = &optimizer->graph;
    double total;
    uint32_t count =
        gather_others(links, graph, node, optimizer->pieces, optimizer->pieces[node], &total);
    for (size_t i = 0; i < count; i++) {
        uint32_t piece = links.labels[i];
        /* A weight that underflowed must still mark its piece as reached. */
        double weight = FL_MAX(gathered_weight(links, graph, i), DBL_MIN);
        links.row[length] = piece;
        length += add_to_sum(links, graph, piece, weight) <= 0;
    }
    return length;
}

static inline uint32_t claim(aggregator *self, stretch *room, uint32_t length)
{
    if (length > room->end - room->next) {
        if (length > SHORT_ROW)
            return atomic_fetch_add(&self->claimed, length);
        room->next = atomic_fetch_add(&self->claimed, STRETCH);
        room->end = room->next + STRETCH;
    }
    room->next += length;
    return room->next - length;
}

/* Sums what the members of a piece carry, and returns the length of its row. */
static inline uint32_t merge_members(const aggregator *self, tally links, size_t piece)
{
    const fl_optimizer *optimizer = self->optimizer;
    const pass_graph *graph = &optimizer->graph;
    uint32_t length = 0, size = 0;
    double mass = 0, inertia = 0;
    for (uint32_t i = optimizer->starts[piece]; i < optimizer->starts[piece + 1]; i++) {
        uint32_t node = optimizer->members[i];
        prefetch_ahead(graph, optimizer->members + i, graph->node_count - i, optimizer->pieces);
        length = extend_row(optimizer, links, node, length);
        size += node_size(graph, node);
        mass += graph->masses[node];
        inertia += graph->inertia ? graph->inertia[node] : 0;
    }
    self->sizes[piece] = size;
    self->masses[piece] = mass;
    if (graph->inertia)
        self->inertia[piece] = inertia;
    return length;
}

static void write_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    aggregator *self = argument;
    tally links = self->optimizer->tallies[slot];
    if (fl_is_cancelled(self->optimizer->context))
        return;
    stretch room = self->optimizer->tallies[slot].room;
    for (size_t piece = begin; piece < end; piece++) {
        uint32_t length = merge_members(self, links, piece), arc = claim(self, &room, length);
        self->begins[piece] = arc;
        self->ends[piece] = arc + length;
        for (uint32_t i = 0; i < length; i++) {
            self->neighbors[arc + i] = links.row[i];
            self->weights[arc + i] = take_sum(links, &self->optimizer->graph, links.row[i]);
        }
    }
    self->optimizer->tallies[slot].room = room;
}

/* The pieces of a community are numbered in a run, and it takes the number of the first. */
static void inherit_communities(fl_optimizer *optimizer)
{
    uint32_t *inherited = optimizer->queue, previous = FL_NONE, first = 0;
    for (uint32_t piece = 0; piece < optimizer->piece_count; piece++) {
        uint32_t community = optimizer->communities[optimizer->members[optimizer->starts[piece]]];
        first = community == previous ? first : piece;
        inherited[piece] = first;
        previous = community;
    }
    memcpy(optimizer->communities, inherited, optimizer->piece_count * sizeof *inherited);
}

/* The arrays are written before they are read, so those of an earlier pass are simply laid over. */
static bool lay_out(aggregator *self, fl_arena *storage)
{
    enum { PADDING = 512 };
    const fl_context *context = self->optimizer->context;
    size_t nodes = self->optimizer->piece_count, arcs = self->optimizer->graph.arc_count;
    arcs += arcs / (STRETCH / SHORT_ROW - 1) + (size_t)STRETCH * fl_pool_threads(context->pool);
    if (arcs > UINT32_MAX)
        return fl_fail(context->error, FL_TOO_LARGE, "too_many_edges",
                       "Leiden takes graphs of up to 2 billion edges.");
    size_t size =
        (2 * nodes + arcs) * sizeof(double) + (3 * nodes + arcs) * sizeof(uint32_t) + PADDING;
    if (size > storage->spare_bytes) {
        fl_arena_release(storage);
        fl_arena_reserve(storage, size + size / 8); /* and for the next iteration */
    }
    if (!fl_arena_ok(storage, context->error))
        return false;
    fl_arena space = *storage; /* a copy, which leaves the reservation whole */
    self->masses = fl_new(&space, double, nodes);
    self->inertia = fl_new(&space, double, nodes);
    self->begins = fl_new(&space, uint32_t, nodes);
    self->ends = fl_new(&space, uint32_t, nodes);
    self->sizes = fl_new(&space, uint32_t, nodes);
    self->neighbors = fl_new(&space, uint32_t, arcs);
    self->weights = fl_new(&space, double, arcs);
    return true;
}

bool fl_aggregate(fl_optimizer *optimizer, fl_arena *storage)
{
    aggregator self = {.optimizer = optimizer};
    if (!lay_out(&self, storage))
        return false;
    fl_pool *pool = optimizer->context->pool;
    for (unsigned slot = 0; slot < fl_pool_threads(pool); slot++)
        optimizer->tallies[slot].room = (stretch){0};
    uint32_t count = optimizer->piece_count;
    fl_list_members(optimizer, optimizer->pieces, count);
    fl_parallel(pool, count, task_grain(count, optimizer->graph.arc_count), write_rows, &self);
    if (!fl_checkpoint(optimizer->context, 0))
        return false;
    inherit_communities(optimizer);

    optimizer->graph = (pass_graph){
        .node_count = count,
        .begins = self.begins,
        .ends = self.ends,
        .neighbors = self.neighbors,
        .weights = self.weights,
        .masses = self.masses,
        .inertia = optimizer->graph.inertia ? self.inertia : NULL,
        .sizes = self.sizes,
    };
    for (uint32_t node = 0; node < count; node++)
        optimizer->graph.arc_count += self.ends[node] - self.begins[node];
    return true;
}

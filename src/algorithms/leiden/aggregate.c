/* Aggregation: each piece becomes a node of the next pass, in the community that it came from.
 *
 * A row is given room for all the arcs of its members, so threads write their rows in one go with
 * no count beforehand. The arcs inside a piece are dropped, as no later move depends on them. */
#include "algorithms/leiden/phases.h"

#include <float.h>

typedef struct {
    const fl_optimizer *optimizer;
    const pass_storage *next;
    double *weights;
    uint32_t *neighbors;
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

/* Adds up the arcs from `node` to other pieces. `row` lists the `length` pieces reached so far, and
 * the new length is returned. */
static inline uint32_t extend_row(const fl_optimizer *optimizer, tally links, uint32_t node,
                                  uint32_t *row, uint32_t length)
{
    const pass_graph *graph = &optimizer->graph;
    double total;
    uint32_t count =
        gather_others(links, graph, node, optimizer->pieces, optimizer->pieces[node], &total);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t piece = links.labels[i];
        double sum = links.sums[piece], weight = gathered_weight(links, graph, i);
        /* A weight that underflowed must still mark its piece as reached. */
        links.sums[piece] = sum + FL_MAX(weight, DBL_MIN);
        row[length] = piece;
        length += sum <= 0;
    }
    return length;
}

static void write_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    const aggregator *self = argument;
    const fl_optimizer *optimizer = self->optimizer;
    const uint32_t *starts = optimizer->starts, *members = optimizer->members;
    tally links = optimizer->tallies[slot];
    if (fl_is_cancelled(optimizer->context))
        return;

    uint32_t arc = self->next->begins[begin];
    for (size_t piece = begin; piece < end; piece++) {
        uint32_t length = 0;
        for (uint32_t i = starts[piece]; i < starts[piece + 1]; i++) {
            prefetch_ahead(&optimizer->graph, members + i, optimizer->graph.node_count - i,
                           optimizer->pieces);
            length = extend_row(optimizer, links, members[i], self->neighbors + arc, length);
        }
        self->next->begins[piece] = arc;
        for (; length > 0; length--, arc++)
            self->weights[arc] = take_sum(links, self->neighbors[arc]);
        self->next->ends[piece] = arc;
    }
}

/* Sums what the members of each piece carry, and finds room for its row. */
static void merge_nodes(const fl_optimizer *optimizer, const pass_storage *next)
{
    const pass_graph *graph = &optimizer->graph;
    size_t count = optimizer->piece_count;
    memset(next->masses, 0, count * sizeof(double));
    memset(next->sizes, 0, count * sizeof(uint32_t));
    memset(next->ends, 0, count * sizeof(uint32_t));
    if (graph->inertia)
        memset(next->inertia, 0, count * sizeof(double));
    for (uint32_t node = 0; node < graph->node_count; node++) {
        uint32_t piece = optimizer->pieces[node];
        next->masses[piece] += graph->masses[node];
        next->sizes[piece] += node_size(graph, node);
        next->ends[piece] += graph->ends[node] - graph->begins[node];
        if (graph->inertia)
            next->inertia[piece] += graph->inertia[node];
    }
    for (uint32_t piece = 0, arc = 0; piece < count; arc += next->ends[piece++])
        next->begins[piece] = arc;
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

/* Growing would copy arcs that are dead. The slack spares the next iteration another allocation. */
static void *make_room(fl_buffer *buffer, size_t size)
{
    if (size < buffer->capacity)
        return buffer->bytes;
    fl_buffer_release(buffer);
    return fl_buffer_room(buffer, size + size / 8);
}

bool fl_aggregate(fl_optimizer *optimizer, pass_storage *storage)
{
    size_t arc_room = optimizer->graph.arc_count;
    void *room = make_room(&storage->arcs, arc_room * (sizeof(double) + sizeof(uint32_t)));
    if (!fl_buffer_ok(&storage->arcs, optimizer->context->error))
        return false;
    uint32_t count = optimizer->piece_count;
    fl_list_members(optimizer, optimizer->pieces, count);
    merge_nodes(optimizer, storage);
    aggregator self = {optimizer, storage, room, (void *)((double *)room + arc_room)};
    fl_parallel(optimizer->context->pool, count, task_grain(count, optimizer->graph.arc_count),
                write_rows, &self);
    if (!fl_checkpoint(optimizer->context, 0))
        return false;
    inherit_communities(optimizer);

    optimizer->graph = (pass_graph){
        .node_count = count,
        .begins = storage->begins,
        .ends = storage->ends,
        .neighbors = self.neighbors,
        .weights = self.weights,
        .masses = storage->masses,
        .inertia = optimizer->graph.inertia ? storage->inertia : NULL,
        .sizes = storage->sizes,
    };
    for (uint32_t node = 0; node < count; node++)
        optimizer->graph.arc_count += storage->ends[node] - storage->begins[node];
    return true;
}

/* Local moving: each node joins the neighbouring community that gains the most.
 *
 * Threads work out a batch of proposals against the same frozen state. One thread then checks each
 * against the moves made since and applies it, so every move is a true gain, and the outcome is the
 * same at any thread count.
 *
 * A node remembers by how much its community leads the next best. Its neighbours' moves wear that
 * lead down, and it is visited again only once the lead is gone. */
#include "algorithms/leiden/phases.h"

#include <math.h>

enum {
    BATCHES_PER_SWEEP = 16,
    MIN_BATCH_ARCS = 16384, /* less is not worth waking a thread for */
    MAX_SWEEPS = 200,       /* bounds the slow creep of borders along paths and lattices */
};

/* A gain below this share of a node's links is rounding noise. */
#define TOLERANCE 1e-12

typedef struct {
    fl_optimizer *optimizer;
    const uint32_t *batch;
    uint32_t *waiting; /* the next sweep: the nodes whose lead has turned negative */
    uint32_t waiting_count, vacant_count;
} mover;

/* What holds a node in its community, apart from its links. */
static inline double attachment(const fl_optimizer *optimizer, uint32_t node, double price)
{
    const pass_graph *graph = &optimizer->graph;
    double others = optimizer->masses[optimizer->communities[node]] - graph->masses[node];
    return (graph->inertia ? graph->inertia[node] : 0) - price * others;
}

static inline bool has_room(const fl_optimizer *optimizer, uint32_t node, uint32_t target)
{
    uint32_t max_size = optimizer->search->max_size;
    return max_size == 0 ||
           optimizer->sizes[target] + node_size(&optimizer->graph, node) <= max_size;
}

/* The best of the gathered communities, with its lead over the second best. */
static inline proposal best_target(const fl_optimizer *optimizer, tally links, uint32_t count,
                                   uint32_t node, double price, double *best_score)
{
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&optimizer->masses[links.labels[i]]);
        links.sums[links.labels[i]] += gathered_weight(links, &optimizer->graph, i);
    }
    uint32_t target = FL_NONE;
    double best = 0, second = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t label = links.labels[i];
        double score = take_sum(links, label) - price * optimizer->masses[label];
        if (!has_room(optimizer, node, label))
            continue;
        double lower = FL_MIN(score, best);
        second = FL_MAX(second, lower);
        target = score > best ? label : target;
        best = FL_MAX(score, best);
    }
    *best_score = best;
    return (proposal){node, target, best - second};
}

static inline proposal propose(const fl_optimizer *optimizer, tally links, uint32_t node)
{
    const pass_graph *graph = &optimizer->graph;
    uint32_t home = optimizer->communities[node];
    double total;
    uint32_t count = gather_others(links, graph, node, optimizer->communities, home, &total);
    double outside = graph->weights ? 0 : count;
    for (uint32_t i = 0; graph->weights && i < count; i++)
        outside += links.weights[i];
    double price = optimizer->search->objective.penalty * graph->masses[node];
    double stay = total - outside + attachment(optimizer, node, price);
    if (stay >= outside)
        return (proposal){node, home, stay - outside};

    double best;
    proposal move = best_target(optimizer, links, count, node, price, &best);
    if (best - stay <= TOLERANCE * total)
        return (proposal){node, home, FL_MAX(stay - best, 0)};
    move.lead = FL_MIN(move.lead, best - stay);
    return move;
}

static void propose_batch(void *argument, size_t begin, size_t end, unsigned slot)
{
    const mover *self = argument;
    const fl_optimizer *optimizer = self->optimizer;
    for (size_t i = begin; i < end; i++) {
        prefetch_ahead(&optimizer->graph, self->batch + i, end - i, optimizer->communities);
        optimizer->proposals[i] = propose(optimizer, optimizer->tallies[slot], self->batch[i]);
    }
}

/* Wears down the neighbours' leads as a move would, and returns what it would gain in links. */
static double unsettle_neighbors(mover *self, uint32_t node, uint32_t home, uint32_t target)
{
    static const double gains[3] = {1, 0, -1}, wear[3] = {0, 1, 2};
    const pass_graph graph = self->optimizer->graph;
    const uint32_t *communities = self->optimizer->communities;
    double *leads = self->optimizer->leads, gain = 0;
    uint32_t *waiting = self->waiting;
    size_t count = self->waiting_count;
    for (uint32_t arc = graph.begins[node], end = graph.ends[node]; arc < end; arc++) {
        uint32_t neighbor = graph.neighbors[arc], label = communities[neighbor];
        int side = 1 + (label == home) - (label == target);
        double weight = arc_weight(&graph, arc), before = leads[neighbor];
        double after = before - weight * wear[side];
        gain += weight * gains[side];
        leads[neighbor] = after;
        waiting[count] = neighbor;
        count += (size_t)((signbit(after) != 0) > (signbit(before) != 0));
    }
    self->waiting_count = (uint32_t)count;
    return gain;
}

/* Whether a move that was proposed at the start of the batch is still a gain. */
static bool confirm(mover *self, uint32_t node, uint32_t target)
{
    const fl_optimizer *optimizer = self->optimizer;
    if (!has_room(optimizer, node, target))
        return false;
    double price = optimizer->search->objective.penalty * optimizer->graph.masses[node];
    return unsettle_neighbors(self, node, optimizer->communities[node], target) >
           price * optimizer->masses[target] + attachment(optimizer, node, price);
}

static void apply(mover *self, uint32_t node, uint32_t target)
{
    fl_optimizer *optimizer = self->optimizer;
    uint32_t home = optimizer->communities[node], size = node_size(&optimizer->graph, node);
    bool founds = target == FL_NONE;
    if (founds && optimizer->sizes[home] == size)
        return;
    if (founds)
        target = optimizer->vacant[self->vacant_count - 1];
    if ((!founds && optimizer->sizes[target] == 0) || !confirm(self, node, target)) {
        if (!signbit(optimizer->leads[node]))
            self->waiting[self->waiting_count++] = node;
        optimizer->leads[node] = -1;
        return;
    }
    self->vacant_count -= founds;
    optimizer->communities[node] = target;
    optimizer->masses[target] += optimizer->graph.masses[node];
    optimizer->masses[home] -= optimizer->graph.masses[node];
    optimizer->sizes[target] += size;
    optimizer->sizes[home] -= size;
    if (optimizer->sizes[home] == 0) {
        optimizer->masses[home] = 0;
        optimizer->vacant[self->vacant_count++] = home;
    }
}

static void run_batch(mover *self, uint32_t count, size_t grain)
{
    fl_optimizer *optimizer = self->optimizer;
    if (count <= grain)
        propose_batch(self, 0, count, 0);
    else
        fl_parallel(optimizer->context->pool, count, grain, propose_batch, self);

    proposal *proposals = optimizer->proposals;
    uint32_t moves = 0;
    for (uint32_t i = 0; i < count; i++) {
        proposal next = proposals[i];
        optimizer->leads[next.node] = next.lead;
        proposals[moves] = next;
        optimizer->members[moves] = next.node;
        moves += next.target != optimizer->communities[next.node];
    }
    for (uint32_t i = 0; i < moves; i++) {
        prefetch_ahead(&optimizer->graph, optimizer->members + i, moves - i,
                       optimizer->communities);
        apply(self, proposals[i].node, proposals[i].target);
    }
}

static bool sweep(mover *self, const uint32_t *nodes, uint32_t count)
{
    const fl_optimizer *optimizer = self->optimizer;
    size_t arcs = (size_t)optimizer->graph.arc_count * count / optimizer->graph.node_count;
    size_t batches = FL_MIN(arcs / MIN_BATCH_ARCS, BATCHES_PER_SWEEP);
    uint32_t size = batches < 4 ? 1 : (uint32_t)(count / batches + 1);
    size_t grain = task_grain(count, arcs);
    for (uint32_t done = 0; done < count; done += size) {
        if ((size > 1 || done == 0) && !fl_checkpoint(optimizer->context, 0))
            return false;
        self->batch = nodes + done;
        run_batch(self, FL_MIN(size, count - done), grain);
    }
    return true;
}

static void measure_communities(mover *self)
{
    fl_optimizer *optimizer = self->optimizer;
    const pass_graph *graph = &optimizer->graph;
    memset(optimizer->masses, 0, graph->node_count * sizeof(double));
    memset(optimizer->sizes, 0, graph->node_count * sizeof(uint32_t));
    for (uint32_t node = 0; node < graph->node_count; node++) {
        optimizer->masses[optimizer->communities[node]] += graph->masses[node];
        optimizer->sizes[optimizer->communities[node]] += node_size(graph, node);
        optimizer->leads[node] = -1;
    }
    for (uint32_t label = 0; label < graph->node_count; label++)
        if (optimizer->sizes[label] == 0)
            optimizer->vacant[self->vacant_count++] = label;
}

bool fl_move_nodes(fl_optimizer *optimizer)
{
    mover self = {.optimizer = optimizer};
    measure_communities(&self);

    uint32_t *queues[2] = {optimizer->queue, optimizer->positions};
    const uint32_t *nodes = optimizer->order;
    uint32_t count = optimizer->graph.node_count;
    for (unsigned round = 0; round < MAX_SWEEPS && count > 0; round++) {
        self.waiting = queues[round % 2];
        self.waiting_count = 0;
        if (!sweep(&self, nodes, count))
            return false;
        nodes = self.waiting;
        count = self.waiting_count;
    }
    return true;
}

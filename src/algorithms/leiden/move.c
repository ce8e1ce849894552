/* Local moving: each node joins the neighbouring community that gains the most.
 *
 * Threads work out a batch of proposals against the same frozen state. One thread then checks each
 * against the moves made since and applies it, so every move is a true gain, and the outcome is the
 * same at any thread count.
 *
 * A node remembers by how much its community leads the next best. Its neighbours' moves wear that
 * lead down, and it is visited again only once the lead is gone.
 *
 * Both cost that one thread a scan of each mover's arcs. From singletons nearly every node moves
 * and there is nothing to lose, so the first sweeps are rough: they do without. */
#include "algorithms/leiden/phases.h"

#include <math.h>

enum {
    BATCHES_PER_SWEEP = 16,
    MIN_BATCH_ARCS = 16384, /* less is not worth waking a thread for */
    MAX_ROUGH_SWEEPS = 4,
    MAX_SWEEPS = 200, /* bounds the slow creep of borders along paths and lattices */
};

/* A gain below this share of a node's links is rounding noise. */
#define TOLERANCE 1e-12

/* By node, after the rough sweeps. Beyond this, small groups creep from one community to another
 * node by node, which the next pass does in one move each. */
#define VISITS_FROM_SCRATCH 1.4

typedef struct {
    fl_optimizer *optimizer;
    const uint32_t *batch;
    uint32_t *waiting; /* the next sweep: the nodes whose lead has turned negative */
    uint32_t waiting_count, vacant_count;
    uint32_t move_count; /* of this sweep */
    bool rough;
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
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&optimizer->masses[links.labels[i]]);
        add_to_sum(links, &optimizer->graph, links.labels[i],
                   gathered_weight(links, &optimizer->graph, i));
    }
    uint32_t target = FL_NONE;
    double best = 0, second = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t label = links.labels[i];
        double score = take_sum(links, &optimizer->graph, label) - price * optimizer->masses[label];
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

/* While communities are as many as nodes, each that a node may join is a miss in the cache. */
__attribute__((always_inline)) static inline void prefetch_targets(const fl_optimizer *optimizer,
                                                                   tally links, uint32_t node)
{
    const pass_graph *graph = &optimizer->graph;
    for (size_t arc = graph->begins[node]; arc < graph->ends[node]; arc++) {
        uint32_t label = optimizer->communities[graph->neighbors[arc]];
        __builtin_prefetch(&optimizer->masses[label]);
        __builtin_prefetch(graph->weights ? (void *)&links.sums[label]
                                          : (void *)&links.counts[label]);
    }
}

__attribute__((flatten)) static void propose_batch(void *argument, size_t begin, size_t end,
                                                   unsigned slot)
{
    const mover *self = argument;
    const fl_optimizer *optimizer = self->optimizer;
    bool scattered = self->rough && optimizer->graph.node_count > CACHED_NODES;
    for (size_t i = begin; i < end; i++) {
        prefetch_ahead(&optimizer->graph, self->batch + i, end - i, optimizer->communities);
        if (scattered && i + 1 < end)
            prefetch_targets(optimizer, optimizer->tallies[slot], self->batch[i + 1]);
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
    if (self->rough)
        return true;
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
    self->move_count++;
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

__attribute__((always_inline)) static inline void
prefetch_move(const fl_optimizer *optimizer, const proposal *moves, size_t remaining)
{
    enum { AHEAD = 12 };
    if (remaining <= AHEAD || moves[AHEAD].target == FL_NONE)
        return;
    uint32_t home = optimizer->communities[moves[AHEAD].node], target = moves[AHEAD].target;
    __builtin_prefetch(&optimizer->masses[home]);
    __builtin_prefetch(&optimizer->sizes[home]);
    __builtin_prefetch(&optimizer->masses[target]);
    __builtin_prefetch(&optimizer->sizes[target]);
}

static void run_batch(mover *self, uint32_t count, size_t grain)
{
    fl_optimizer *optimizer = self->optimizer;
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
        if (self->rough)
            prefetch_move(optimizer, proposals + i, moves - i);
        else
            prefetch_ahead(&optimizer->graph, optimizer->members + i, moves - i,
                           optimizer->communities);
        apply(self, proposals[i].node, proposals[i].target);
    }
}

/* For sweeps that are too short to share. */
__attribute__((flatten)) static void run_in_turn(mover *self, const uint32_t *nodes, uint32_t count)
{
    fl_optimizer *optimizer = self->optimizer;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(&optimizer->graph, nodes + i, count - i, optimizer->communities);
        proposal next = propose(optimizer, optimizer->tallies[0], nodes[i]);
        optimizer->leads[next.node] = next.lead;
        if (next.target != optimizer->communities[next.node])
            apply(self, next.node, next.target);
    }
}

static bool sweep(mover *self, const uint32_t *nodes, uint32_t count)
{
    const fl_optimizer *optimizer = self->optimizer;
    self->waiting_count = self->move_count = 0;
    size_t arcs = (size_t)optimizer->graph.arc_count * count / optimizer->graph.node_count;
    size_t batches = FL_MIN(arcs / MIN_BATCH_ARCS, BATCHES_PER_SWEEP);
    if (batches < MIN_BATCHES) {
        run_in_turn(self, nodes, count);
        return fl_checkpoint(optimizer->context, 0);
    }
    uint32_t size = (uint32_t)(count / batches + 1);
    size_t grain = task_grain(count, arcs);
    for (uint32_t done = 0; done < count; done += size) {
        if (!fl_checkpoint(optimizer->context, 0))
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
    }
    for (uint32_t label = 0; label < graph->node_count; label++)
        if (optimizer->sizes[label] == 0)
            optimizer->vacant[self->vacant_count++] = label;
}

static bool sweep_roughly(mover *self)
{
    uint32_t count = self->optimizer->graph.node_count;
    self->rough = true;
    for (unsigned round = 0; round < MAX_ROUGH_SWEEPS && self->rough; round++) {
        if (!sweep(self, self->optimizer->order, count))
            return false;
        self->rough = self->move_count > count / 2;
    }
    self->rough = false;
    return true;
}

bool fl_move_nodes(fl_optimizer *optimizer)
{
    const pass_graph *graph = &optimizer->graph;
    uint32_t *queues[2] = {optimizer->queue, optimizer->positions}, count = graph->node_count;
    mover self = {.optimizer = optimizer, .waiting = queues[0]};
    measure_communities(&self);
    bool from_scratch = count > 0 && self.vacant_count == 0 && !graph->sizes && !graph->inertia;
    if (from_scratch && !sweep_roughly(&self))
        return false;

    const uint32_t *nodes = optimizer->order;
    for (uint32_t node = 0; node < count; node++)
        optimizer->leads[node] = -1;
    double visits = from_scratch ? VISITS_FROM_SCRATCH * count : INFINITY;
    for (unsigned round = 0; round < MAX_SWEEPS && count > 0 && visits > 0; round++) {
        visits -= count;
        self.waiting = queues[round % 2];
        if (!sweep(&self, nodes, count))
            return false;
        nodes = self.waiting;
        count = self.waiting_count;
    }
    return true;
}

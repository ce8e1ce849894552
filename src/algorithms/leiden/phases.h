/* The three phases of a Leiden pass, and the state that they share. */
#ifndef LEIDEN_PHASES_H
#define LEIDEN_PHASES_H

#include "algorithms/leiden/optimize.h"

#include <float.h>

/* The graph of one pass. Each node stands for a connected set of the network's nodes. */
typedef struct {
    uint32_t node_count, arc_count;
    const uint32_t *begins, *ends; /* by node, its row of arcs; there may be gaps between rows */
    const uint32_t *neighbors;
    const double *weights; /* NULL where all are 1 */
    const double *masses;
    const double *inertia; /* may be NULL */
    const uint32_t *sizes; /* NULL where all are 1 */
} pass_graph;

/* Room for an aggregated graph. */
typedef struct {
    uint32_t *begins, *ends, *neighbors, *sizes;
    double *weights, *masses, *inertia;
} pass_storage;

/* A thread's sums of weight by label. All are 0 between uses, and `labels` lists those in use. */
typedef struct {
    double *sums;
    uint32_t *labels;
} tally;

typedef struct {
    uint32_t node, target; /* a target of FL_NONE is a new community */
    double lead;           /* of the target over the next best */
} proposal;

/* Every array has an entry for each node of the network, and one more. */
struct fl_optimizer {
    const fl_context *context;
    const fl_search *search;
    uint64_t random;
    tally *tallies; /* by slot */
    pass_storage storage[2];

    pass_graph graph;
    uint32_t *order;       /* the nodes, in the order of their visits */
    uint32_t *communities; /* by node */
    uint32_t *pieces;      /* by node, its node in the next pass */
    uint32_t piece_count;

    /* Any phase may overwrite these. */
    double *masses, *leads;
    uint32_t *sizes, *queue, *vacant, *starts, *members, *positions;
    proposal *proposals;
};

/* Each fails only when cancelled. */
bool fl_move_nodes(fl_optimizer *optimizer);
bool fl_refine(fl_optimizer *optimizer, double penalty);
bool fl_aggregate(fl_optimizer *optimizer, const pass_storage *storage);

/* Lists the nodes by label in `members` and `starts`, keeping their `order`. */
void fl_list_members(fl_optimizer *optimizer, const uint32_t *labels, uint32_t label_count);

/* How many of `count` items make a task, if together they cost a scan of `arcs` arcs. */
static inline size_t task_grain(size_t count, size_t arcs)
{
    enum { TASK_ARCS = 8192 };
    return 1 + count * TASK_ARCS / (arcs + count + 1);
}

static inline double arc_weight(const pass_graph *graph, uint32_t arc)
{
    return graph->weights ? graph->weights[arc] : 1;
}

static inline uint32_t node_size(const pass_graph *graph, uint32_t node)
{
    return graph->sizes ? graph->sizes[node] : 1;
}

/* Nodes are visited out of order, so their rows are asked for ahead of time, in two steps. */
static inline void prefetch_rows(const pass_graph *graph, const uint32_t *nodes, size_t remaining)
{
    if (remaining <= 8)
        return;
    __builtin_prefetch(&graph->begins[nodes[8]]);
    __builtin_prefetch(&graph->masses[nodes[8]]);
    uint32_t arc = graph->begins[nodes[4]];
    __builtin_prefetch(&graph->neighbors[arc]);
    __builtin_prefetch(&graph->neighbors[graph->ends[nodes[4]]]);
    if (graph->weights)
        __builtin_prefetch(&graph->weights[arc]);
}

/* Adds to a tally that has `used` labels in use, and returns how many it has then. There is no
 * branch to mispredict, and a weight that underflowed still marks its label. */
static inline uint32_t tally_add(tally links, uint32_t used, uint32_t label, double weight)
{
    double sum = links.sums[label];
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    links.labels[used] = label;
    links.sums[label] = sum + FL_MAX(weight, DBL_MIN);
    return used + (bits == 0);
}

/* Tallies the arcs of `node` by the label of their far ends. */
static inline uint32_t tally_row(tally links, uint32_t used, const pass_graph *graph, uint32_t node,
                                 const uint32_t *labels)
{
    for (uint32_t arc = graph->begins[node], end = graph->ends[node]; arc < end; arc++)
        used = tally_add(links, used, labels[graph->neighbors[arc]], arc_weight(graph, arc));
    return used;
}

static inline double tally_take(tally links, uint32_t label)
{
    double sum = links.sums[label];
    links.sums[label] = 0;
    return sum;
}

#endif

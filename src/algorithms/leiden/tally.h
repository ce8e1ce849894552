/* The graph of a pass, and the inner loops that add up a node's arcs by label.
 *
 * Labels are as good as random, so none of these loops branches on one. They first gather the arcs
 * that matter into a list, and only then add them up: adding to one sum again and again, as most
 * of a settled node's arcs would, makes each addition wait for the last. */
#ifndef LEIDEN_TALLY_H
#define LEIDEN_TALLY_H

#include <faultline/text.h>

/* Each node stands for a connected set of the network's nodes. */
typedef struct {
    uint32_t node_count, arc_count;
    const uint32_t *begins, *ends; /* by node, its row of arcs; there may be gaps between rows */
    const uint32_t *neighbors;
    const double *weights; /* NULL where all are 1 */
    const double *masses;
    const double *inertia; /* may be NULL */
    const uint32_t *sizes; /* NULL where all are 1 */
} pass_graph;

static inline double arc_weight(const pass_graph *graph, uint32_t arc)
{
    return graph->weights ? graph->weights[arc] : 1;
}

static inline uint32_t node_size(const pass_graph *graph, uint32_t node)
{
    return graph->sizes ? graph->sizes[node] : 1;
}

enum { CACHED_NODES = 1 << 17 };

/* Nodes are visited out of order, so what they need is asked for ahead of time, in steps: where the
 * row is, the row, and in a graph that outgrows the cache the neighbours' `labels`. Unless it is
 * inlined first, GCC drops the call as having no effect. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pass_graph *graph,
                                                                 const uint32_t *nodes,
                                                                 size_t remaining,
                                                                 const uint32_t *labels)
{
    enum { FAR = 12, NEAR = 6, NEXT = 3 };
    if (remaining <= FAR)
        return;
    __builtin_prefetch(&graph->begins[nodes[FAR]]);
    __builtin_prefetch(&graph->ends[nodes[FAR]]);
    __builtin_prefetch(&graph->masses[nodes[FAR]]);

    uint32_t begin = graph->begins[nodes[NEAR]], end = graph->ends[nodes[NEAR]];
    __builtin_prefetch(&graph->neighbors[begin]);
    __builtin_prefetch(&graph->neighbors[begin + (end - begin) / 2]);
    __builtin_prefetch(&graph->neighbors[end]);
    if (graph->weights) {
        __builtin_prefetch(&graph->weights[begin]);
        __builtin_prefetch(&graph->weights[begin + (end - begin) / 3]);
        __builtin_prefetch(&graph->weights[end - (end - begin) / 3]);
        __builtin_prefetch(&graph->weights[end]);
    }
    if (graph->node_count > CACHED_NODES)
        for (uint32_t arc = graph->begins[nodes[NEXT]]; arc < graph->ends[nodes[NEXT]]; arc++)
            __builtin_prefetch(&labels[graph->neighbors[arc]]);
}

/* Arcs that are claimed but not yet written. */
typedef struct {
    uint32_t next, end;
} stretch;

/* One thread's scratch. */
typedef struct {
    uint32_t *labels; /* by gathered arc */
    double *weights;  /* by gathered arc, if the graph has weights */
    uint32_t *row;    /* the distinct labels that several nodes reach */
    double *sums;     /* by label; all 0 between uses */
    uint32_t *counts; /* in their place where the graph has no weights, as integers add faster */
    stretch room;     /* for its rows in the graph being aggregated */
} tally;

/* Gathers the arcs of `node` whose far end has one of the `span` labels from `first` on, and
 * returns how many there are. The range may wrap around. `total` is the weight of all its arcs. */
static inline uint32_t gather_range(tally links, const pass_graph *graph, uint32_t node,
                                    const uint32_t *labels, uint32_t first, uint32_t span,
                                    double *total)
{
    const uint32_t *neighbors = graph->neighbors;
    const double *weights = graph->weights;
    size_t begin = graph->begins[node], end = graph->ends[node], count = 0;
    double sum = 0;
    for (size_t arc = begin; arc < end; arc++) {
        uint32_t label = labels[neighbors[arc]];
        links.labels[count] = label;
        if (weights) {
            links.weights[count] = weights[arc];
            sum += weights[arc];
        }
        count += label - first < span;
    }
    *total = weights ? sum : (uint32_t)(end - begin);
    return (uint32_t)count;
}

/* Gathers the arcs to every label but `own`. */
static inline uint32_t gather_others(tally links, const pass_graph *graph, uint32_t node,
                                     const uint32_t *labels, uint32_t own, double *total)
{
    return gather_range(links, graph, node, labels, own + 1, UINT32_MAX, total);
}

static inline double gathered_weight(tally links, const pass_graph *graph, size_t i)
{
    return graph->weights ? links.weights[i] : 1;
}

/* Returns the sum as it was before. */
static inline double add_to_sum(tally links, const pass_graph *graph, uint32_t label, double weight)
{
    if (!graph->weights)
        return links.counts[label]++;
    double sum = links.sums[label];
    links.sums[label] = sum + weight;
    return sum;
}

/* A label that was gathered twice gives its sum the first time, and 0 after that. */
static inline double take_sum(tally links, const pass_graph *graph, uint32_t label)
{
    double sum = graph->weights ? links.sums[label] : links.counts[label];
    if (graph->weights)
        links.sums[label] = 0;
    else
        links.counts[label] = 0;
    return sum;
}

#endif

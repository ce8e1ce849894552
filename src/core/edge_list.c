#include "core/edge_list.h"

#include "core/sort.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    uint32_t count;
    fl_edge *ends;
    double *weights; /* or NULL */
} edge_list;

static uint64_t rank_of(fl_edge edge)
{
    return (uint64_t)edge.source << 32 | edge.target;
}

/* Turns handles into nodes, the lower first, and negates the weights of the edges that this turns
 * round. Returns whether they are in order, as a file that a program wrote often has them. */
static bool orient(edge_list list, const uint32_t *node_of)
{
    bool sorted = true;
    uint64_t previous = 0;
    for (uint32_t e = 0; e < list.count; e++) {
        uint32_t from = node_of[list.ends[e].source], to = node_of[list.ends[e].target];
        fl_edge edge = list.ends[e] = (fl_edge){FL_MIN(from, to), FL_MAX(from, to)};
        if (list.weights)
            list.weights[e] = copysign(list.weights[e], (double)((int64_t)to - from));
        sorted &= previous <= rank_of(edge);
        previous = rank_of(edge);
    }
    return sorted;
}

/* Two counting sorts, by higher end and then by lower. */
static bool sort_pairs(edge_list list, uint32_t node_count, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *by_lower = fl_new(&scratch, uint32_t, (size_t)node_count + 1);
    uint32_t *by_higher = fl_new(&scratch, uint32_t, (size_t)node_count + 1);
    uint32_t *sources = fl_new(&scratch, uint32_t, list.count);
    double *weights = list.weights ? fl_new(&scratch, double, list.count) : NULL;
    if (!fl_arena_ok(&scratch, error))
        return false;

    for (uint32_t e = 0; e < list.count; e++) {
        by_lower[list.ends[e].source + 1]++;
        by_higher[list.ends[e].target + 1]++;
    }
    fl_accumulate(by_lower, node_count);
    fl_accumulate(by_higher, node_count);
    for (uint32_t e = 0; e < list.count; e++) {
        if (e + FL_LOOKAHEAD < list.count) {
            uint32_t soon = by_higher[list.ends[e + FL_LOOKAHEAD].target];
            fl_prepare_write(sources, soon);
            fl_prepare_write(weights, soon);
        }
        uint32_t place = by_higher[list.ends[e].target]++;
        sources[place] = list.ends[e].source;
        if (weights)
            weights[place] = list.weights[e];
    }
    for (uint32_t higher = 0, e = 0; higher < node_count; higher++) {
        for (; e < by_higher[higher]; e++) {
            if (e + FL_LOOKAHEAD < list.count) {
                uint32_t soon = by_lower[sources[e + FL_LOOKAHEAD]];
                fl_prepare_write(list.ends, soon);
                fl_prepare_write(list.weights, soon);
            }
            uint32_t place = by_lower[sources[e]]++;
            list.ends[place] = (fl_edge){sources[e], higher};
            if (weights)
                list.weights[place] = weights[e];
        }
    }
    return true;
}

/* Where the listings of the pair at `start` end. */
static uint32_t end_of_pair(edge_list list, uint32_t start)
{
    uint32_t end = start + 1;
    while (end < list.count && rank_of(list.ends[end]) == rank_of(list.ends[start]))
        end++;
    return end;
}

static int compare_magnitudes(const void *first, const void *second)
{
    double a = fabs(*(const double *)first), b = fabs(*(const double *)second);
    return (a > b) - (a < b);
}

/* So that no sum depends on the order of the input. That of two never does. */
static void order_weights(double *weights, uint32_t count)
{
    if (count > 2)
        qsort(weights, count, sizeof *weights, compare_magnitudes);
}

/* Whether each weight comes as often with one sign as with the other. */
static bool cancel_out(double *weights, uint32_t count)
{
    order_weights(weights, count);
    int64_t balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (balance != 0 && fabs(weights[i]) != fabs(weights[i - 1]))
            return false;
        balance += weights[i] > 0 ? 1 : -1;
    }
    return balance == 0;
}

/* Whether every edge is listed both ways with equal weight. */
static bool is_mirrored(edge_list list)
{
    bool any_edge = false;
    for (uint32_t start = 0, end; start < list.count; start = end) {
        end = end_of_pair(list, start);
        if (list.ends[start].source == list.ends[start].target)
            continue;
        if (!cancel_out(list.weights + start, end - start))
            return false;
        any_edge = true;
    }
    return any_edge;
}

typedef enum { COUNT_ONCE, ADD_UP, ADD_ONE_DIRECTION, KEEP_HEAVIEST } merge_rule;

static double merged_weight(double *weights, uint32_t count, merge_rule rule)
{
    order_weights(weights, count);
    double merged = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (rule == KEEP_HEAVIEST)
            merged = FL_MAX(merged, fabs(weights[i]));
        else if (rule == ADD_UP || weights[i] > 0)
            merged += fabs(weights[i]);
    }
    return merged;
}

static merge_rule choose_rule(edge_list list, fl_duplicates duplicates)
{
    if (duplicates != FL_DUPLICATES_AUTO)
        return duplicates == FL_DUPLICATES_SUM ? ADD_UP : KEEP_HEAVIEST;
    if (!list.weights)
        return COUNT_ONCE;
    return is_mirrored(list) ? ADD_ONE_DIRECTION : ADD_UP;
}

static void report_merges(uint32_t repeats, merge_rule rule, fl_warnings *warnings)
{
    static const char *const outcomes[] = {
        [COUNT_ONCE] = "each pair counts once (duplicates=sum would add them up)",
        [ADD_UP] = "their weights were added up (duplicates=max would keep the heaviest)",
        [ADD_ONE_DIRECTION] = "every edge is listed both ways with equal weight, so each counts "
                              "once (duplicates=sum would add them up)",
        [KEEP_HEAVIEST] = "the heaviest was kept",
    };
    if (repeats > 0)
        fl_warn(warnings, "duplicate_edges", "Merged %u repeated or opposite edge%s: %s.", repeats,
                repeats == 1 ? "" : "s", outcomes[rule]);
}

static bool refuse_infinity(const fl_graph *graph, fl_edge edge, fl_error *error)
{
    return fl_fail(error, FL_INVALID, "invalid_weight",
                   "The weights between \"%.*s\" and \"%.*s\" add up to infinity.",
                   FL_QUOTE(fl_scalar_at(&graph->ids, edge.source).text),
                   FL_QUOTE(fl_scalar_at(&graph->ids, edge.target).text));
}

bool fl_merge_edges(fl_buffer *ends, fl_buffer *weights, const uint32_t *node_of,
                    fl_duplicates duplicates, fl_graph *graph, fl_warnings *warnings,
                    fl_error *error)
{
    fl_network *network = &graph->network;
    edge_list list = {(uint32_t)(ends->length / sizeof(fl_edge)), (fl_edge *)ends->bytes,
                      (double *)weights->bytes};
    if (!orient(list, node_of) && !sort_pairs(list, network->node_count, error))
        return false;
    merge_rule rule = choose_rule(list, duplicates);

    uint32_t kept = 0, repeats = 0;
    double *loops = NULL;
    bool weighted = false;
    for (uint32_t start = 0, end; start < list.count; start = end) {
        end = end_of_pair(list, start);
        repeats += end - start - 1;
        fl_edge edge = list.ends[start];
        double weight = list.weights ? merged_weight(list.weights + start, end - start, rule) : 1;
        if (isinf(weight))
            return refuse_infinity(graph, edge, error);
        weighted |= weight != 1;
        if (edge.source == edge.target) {
            if (!loops && !(loops = fl_new(&graph->arena, double, network->node_count)))
                break;
            loops[edge.source] = weight;
            continue;
        }
        if (list.weights)
            list.weights[kept] = weight;
        list.ends[kept++] = edge;
    }
    report_merges(repeats, rule, warnings);
    network->edge_count = kept;
    network->edges = fl_arena_keep(&graph->arena, ends, kept * sizeof(fl_edge));
    if (weighted)
        network->weights = fl_arena_keep(&graph->arena, weights, kept * sizeof(double));
    fl_buffer_release(weights);
    network->loops = loops;
    return fl_arena_ok(&graph->arena, error);
}

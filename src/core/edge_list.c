#include "core/edge_list.h"

#include "core/sort.h"

#include <math.h>
#include <stdlib.h>

/* Set in `source` where the file had the higher node first. */
#define REVERSED (UINT32_C(1) << 31)

static uint32_t lower_end(fl_edge edge)
{
    return edge.source & ~REVERSED;
}

/* Two counting sorts, by higher end and then by lower. */
static bool sort_pairs(fl_edge_list list, const uint32_t *node_of, uint32_t node_count,
                       fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *by_lower = fl_new(&scratch, uint32_t, (size_t)node_count + 1);
    uint32_t *by_higher = fl_new(&scratch, uint32_t, (size_t)node_count + 1);
    uint32_t *sources = fl_new(&scratch, uint32_t, list.count);
    double *weights = list.weights ? fl_new(&scratch, double, list.count) : NULL;
    if (!fl_arena_ok(&scratch, error))
        return false;

    for (uint32_t e = 0; e < list.count; e++) {
        uint32_t from = node_of[list.ends[e].source], to = node_of[list.ends[e].target];
        uint32_t lower = FL_MIN(from, to), higher = FL_MAX(from, to);
        list.ends[e] = (fl_edge){lower | (from > to) * REVERSED, higher};
        by_lower[lower + 1]++;
        by_higher[higher + 1]++;
    }
    fl_accumulate(by_lower, node_count);
    fl_accumulate(by_higher, node_count);
    for (uint32_t e = 0; e < list.count; e++) {
        uint32_t place = by_higher[list.ends[e].target]++;
        sources[place] = list.ends[e].source;
        if (weights)
            weights[place] = list.weights[e];
    }
    for (uint32_t higher = 0, e = 0; higher < node_count; higher++) {
        for (; e < by_higher[higher]; e++) {
            fl_edge edge = {sources[e], higher};
            uint32_t place = by_lower[lower_end(edge)]++;
            list.ends[place] = edge;
            if (weights)
                list.weights[place] = weights[e];
        }
    }
    return true;
}

/* Where the listings of the pair at `start` end. */
static uint32_t end_of_pair(fl_edge_list list, uint32_t start)
{
    uint32_t end = start + 1;
    while (end < list.count && list.ends[end].target == list.ends[start].target &&
           lower_end(list.ends[end]) == lower_end(list.ends[start]))
        end++;
    return end;
}

static int compare_magnitudes(const void *first, const void *second)
{
    double a = fabs(*(const double *)first), b = fabs(*(const double *)second);
    return (a > b) - (a < b);
}

/* Whether each weight, in order of magnitude, comes as often with one sign as with the other. */
static bool cancel_out(const double *weights, uint32_t count)
{
    int64_t balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (balance != 0 && fabs(weights[i]) != fabs(weights[i - 1]))
            return false;
        balance += weights[i] > 0 ? 1 : -1;
    }
    return balance == 0;
}

/* Marks reversed listings by their sign, and sorts each pair's weights so that no sum depends on
 * the order of the input. Returns whether every edge is listed both ways with equal weight. */
static bool order_weights(fl_edge_list list)
{
    bool mirrored = true, any_edge = false;
    for (uint32_t start = 0, end; start < list.count; start = end) {
        end = end_of_pair(list, start);
        for (uint32_t e = start; e < end; e++)
            list.weights[e] *= list.ends[e].source & REVERSED ? -1 : 1;
        if (end - start > 1)
            qsort(list.weights + start, end - start, sizeof(double), compare_magnitudes);
        if (lower_end(list.ends[start]) != list.ends[start].target) {
            any_edge = true;
            mirrored = mirrored && cancel_out(list.weights + start, end - start);
        }
    }
    return mirrored && any_edge;
}

typedef enum { COUNT_ONCE, ADD_UP, ADD_ONE_DIRECTION, KEEP_HEAVIEST } merge_rule;

static double merged_weight(fl_edge_list list, uint32_t start, uint32_t end, merge_rule rule)
{
    if (!list.weights)
        return rule == ADD_UP ? end - start : 1;
    if (rule == KEEP_HEAVIEST)
        return fabs(list.weights[end - 1]);
    double sum = 0;
    for (uint32_t e = start; e < end; e++)
        if (rule == ADD_UP || list.weights[e] > 0)
            sum += fabs(list.weights[e]);
    return sum;
}

static merge_rule choose_rule(fl_edge_list list, fl_duplicates duplicates)
{
    bool mirrored = list.weights && order_weights(list);
    if (duplicates != FL_DUPLICATES_AUTO)
        return duplicates == FL_DUPLICATES_SUM ? ADD_UP : KEEP_HEAVIEST;
    if (!list.weights)
        return COUNT_ONCE;
    return mirrored ? ADD_ONE_DIRECTION : ADD_UP;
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

typedef struct {
    uint32_t edges, loops;
    bool weighted;
} census;

static census count_merged(fl_edge_list list, merge_rule rule)
{
    census found = {0};
    for (uint32_t start = 0, end; start < list.count; start = end) {
        end = end_of_pair(list, start);
        bool is_loop = lower_end(list.ends[start]) == list.ends[start].target;
        found.loops += is_loop;
        found.edges += !is_loop;
        found.weighted = found.weighted || merged_weight(list, start, end, rule) != 1;
    }
    return found;
}

bool fl_merge_edges(fl_edge_list list, const uint32_t *node_of, fl_duplicates duplicates,
                    fl_graph *graph, fl_warnings *warnings, fl_error *error)
{
    fl_network *network = &graph->network;
    if (!sort_pairs(list, node_of, network->node_count, error))
        return false;
    merge_rule rule = choose_rule(list, duplicates);
    census found = count_merged(list, rule);
    report_merges(list.count - found.edges - found.loops, rule, warnings);

    fl_edge *edges = fl_new(&graph->arena, fl_edge, found.edges);
    double *weights = found.weighted ? fl_new(&graph->arena, double, found.edges) : NULL;
    double *loops = found.loops > 0 ? fl_new(&graph->arena, double, network->node_count) : NULL;
    if (!fl_arena_ok(&graph->arena, error))
        return false;

    for (uint32_t start = 0, end; start < list.count; start = end) {
        end = end_of_pair(list, start);
        fl_edge edge = {lower_end(list.ends[start]), list.ends[start].target};
        double weight = weights ? merged_weight(list, start, end, rule) : 1;
        if (isinf(weight))
            return fl_fail(error, FL_INVALID, "invalid_weight",
                           "The weights between \"%.*s\" and \"%.*s\" add up to infinity.",
                           FL_QUOTE(fl_scalar_at(&graph->ids, edge.source).text),
                           FL_QUOTE(fl_scalar_at(&graph->ids, edge.target).text));
        if (loops && edge.source == edge.target) {
            loops[edge.source] = weight;
            continue;
        }
        if (weights)
            weights[network->edge_count] = weight;
        edges[network->edge_count++] = edge;
    }
    network->edges = edges;
    network->weights = weights;
    network->loops = loops;
    return true;
}

/* Parts, and the weights on them. Linear in the graph, apart from the dynamics. */
#include "algorithms/auto/parts.h"

#include "algorithms/opinion/balanced.h"

#include <faultline/reliability.h>
#include <math.h>
#include <stdlib.h>

enum { MIN_PART_NODES = 30, QUANTILE_SAMPLE = 2048, ROUNDS = 3, LATER_RUNS = 32 };

/* A network's structure under weights that may be rewritten. */
typedef struct {
    fl_network network;
    double *weights, *arc_weights;
    uint32_t *cursors;
} overlay;

static overlay overlay_of(const fl_network *network, fl_arena *arena)
{
    overlay self = {
        .network = *network,
        .weights = fl_new(arena, double, network->edge_count),
        .arc_weights = fl_new(arena, double, 2 * (size_t)network->edge_count),
        .cursors = fl_new(arena, uint32_t, network->node_count),
    };
    self.network.weights = self.weights;
    self.network.arc_weights = self.arc_weights;
    self.network.scale = 1;
    return self;
}

/* Sorted edges fill each row in ascending order. */
static void copy_weights_to_arcs(const overlay *self)
{
    memcpy(self->cursors, self->network.offsets, self->network.node_count * sizeof(uint32_t));
    for (uint32_t edge = 0; edge < self->network.edge_count; edge++) {
        fl_edge ends = self->network.edges[edge];
        self->arc_weights[self->cursors[ends.source]++] = self->weights[edge];
        self->arc_weights[self->cursors[ends.target]++] = self->weights[edge];
    }
}

static int compare_weights(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The 99th percentile, from an even sample where the edges are many. */
static double weight_cap(const double *weights, const uint32_t *edges, size_t count)
{
    double sample[QUANTILE_SAMPLE];
    size_t size = FL_MIN(count, QUANTILE_SAMPLE);
    for (size_t i = 0; i < size; i++)
        sample[i] = weights[edges[i * count / size]];
    qsort(sample, size, sizeof *sample, compare_weights);
    return sample[size - 1 - (size - 1) / 100];
}

static bool cap_weights(fl_parts *parts, fl_arena *arena, fl_error *error)
{
    const double *given = parts->network.weights;
    overlay capped = overlay_of(&parts->network, arena);
    if (!fl_arena_ok(arena, error))
        return false;
    for (uint32_t part = 0; part < parts->edges.count; part++) {
        const uint32_t *edges = parts->edges.members + parts->edges.starts[part];
        size_t count = parts->edges.starts[part + 1] - parts->edges.starts[part];
        double cap = count > 0 ? weight_cap(given, edges, count) : 1;
        for (size_t i = 0; i < count; i++)
            capped.weights[edges[i]] = FL_MAX(FL_MIN(given[edges[i]] / cap, 1), 1e-100);
    }
    copy_weights_to_arcs(&capped);
    parts->network = capped.network;
    return true;
}

bool fl_find_parts(const fl_network *network, fl_parts *parts, fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *sizes = fl_new(&scratch, uint32_t, network->node_count);
    uint32_t *edge_parts = fl_new(&scratch, uint32_t, network->edge_count);
    *parts = (fl_parts){
        .network = *network,
        .count = 1,
        .labels = fl_new(arena, uint32_t, network->node_count),
        .components = fl_new(arena, uint32_t, network->node_count),
    };
    parts->network.loops = NULL;
    if (!fl_arena_ok(&scratch, error) || !fl_arena_ok(arena, error))
        return false;

    uint32_t component_count = fl_components(network, NULL, parts->components);
    for (uint32_t node = 0; node < network->node_count; node++)
        sizes[parts->components[node]]++;
    uint32_t *part_of = sizes;
    for (uint32_t component = 0; component < component_count; component++)
        part_of[component] = sizes[component] >= MIN_PART_NODES ? parts->count++ : 0;
    for (uint32_t node = 0; node < network->node_count; node++)
        parts->labels[node] = part_of[parts->components[node]];
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        edge_parts[edge] = parts->labels[network->edges[edge].source];

    return fl_group_by_label(parts->labels, network->node_count, &parts->nodes, arena, error) &&
           fl_group_by_label(edge_parts, network->edge_count, &parts->edges, arena, error) &&
           (!network->weights || cap_weights(parts, arena, error));
}

typedef struct {
    const fl_parts *parts;
    const fl_network *network;
    uint32_t number, runs;
    float *scores;
    uint32_t *positions;
} round_plan;

static bool score_part(const fl_context *context, const round_plan *round, uint32_t part)
{
    const fl_groups *nodes = &round->parts->nodes, *edges = &round->parts->edges;
    uint32_t first = edges->starts[part], count = edges->starts[part + 1] - first;
    if (count == 0)
        return true;
    if (count == round->network->edge_count)
        return fl_balanced_reliability(context, round->network, round->number, round->runs,
                                       round->scores);

    FL_AUTO(fl_arena) scratch = {0};
    float *scores = fl_new(&scratch, float, count);
    fl_network network;
    if (!fl_arena_ok(&scratch, context->error) ||
        !fl_network_induce(round->network, nodes->members + nodes->starts[part],
                           nodes->starts[part + 1] - nodes->starts[part], round->positions,
                           &network, &scratch, context->error) ||
        !fl_balanced_reliability(context, &network, round->number, round->runs, scores))
        return false;
    for (uint32_t i = 0; i < count; i++)
        round->scores[edges->members[first + i]] = scores[i];
    return true;
}

static bool score_parts(const fl_context *context, const round_plan *round)
{
    const fl_groups *edges = &round->parts->edges;
    double total = round->network->edge_count;
    for (uint32_t part = 0; part < edges->count; part++) {
        fl_context phase =
            fl_phase(context, edges->starts[part] / total, edges->starts[part + 1] / total);
        if (!score_part(&phase, round, part))
            return false;
    }
    return true;
}

bool fl_reweigh_by_dynamics(const fl_context *context, const fl_parts *parts, uint32_t runs,
                            float *reliability, fl_network *reweighted, fl_arena *arena)
{
    const fl_network *plain = &parts->network;
    FL_AUTO(fl_arena) scratch = {0};
    float *later_scores = fl_new(&scratch, float, plain->edge_count);
    uint32_t *positions = fl_new(&scratch, uint32_t, plain->node_count);
    overlay next = overlay_of(plain, arena);
    if (!fl_arena_ok(&scratch, context->error) || !fl_arena_ok(arena, context->error))
        return false;

    round_plan round = {parts, plain, 0, runs, reliability, positions};
    double done = 0, total = runs + (ROUNDS - 1.0) * LATER_RUNS;
    while (round.number < ROUNDS) {
        fl_context phase = fl_phase(context, done / total, (done + round.runs) / total);
        if (!score_parts(&phase, &round))
            return false;
        for (uint32_t edge = 0; edge < plain->edge_count; edge++)
            next.weights[edge] =
                fl_edge_weight(plain, edge) * fl_reliability_factor(round.scores[edge]);
        copy_weights_to_arcs(&next);
        done += round.runs;
        round = (round_plan){parts,      &next.network, round.number + 1,
                             LATER_RUNS, later_scores,  positions};
    }
    *reweighted = next.network;
    return true;
}

/* Each round of the dynamics runs on the weights that the round before gave, and so sharpens them.
 * Rounds end early once little weight is left on edges in doubt. */
#include "algorithms/auto/reweigh.h"

#include "algorithms/auto/overlay.h"
#include "algorithms/opinion/balanced.h"

#include <faultline/reliability.h>

enum { MAX_ROUNDS = 3, LATER_RUNS = 32 };

#define SHARP_ENOUGH 0.85

/* Returns how sharp the new weights are: their mean factor, weighed by themselves. */
static double apply_scores(const fl_network *network, const float *scores, double *weights)
{
    double total = 0, sharp = 0;
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        double factor = fl_reliability_factor(scores[edge]);
        weights[edge] = fl_edge_weight(network, edge) * factor;
        total += weights[edge];
        sharp += weights[edge] * factor;
    }
    return sharp / total;
}

/* Leaves the last weights in `overlay`, not yet linked. */
static bool run_rounds(const fl_context *context, const fl_network *network, uint32_t runs,
                       float *reliability, const fl_overlay *overlay)
{
    double share = runs / (runs + (MAX_ROUNDS - 1.0) * LATER_RUNS);
    fl_context first = fl_phase(context, 0, share), later = fl_phase(context, share, 1);
    FL_AUTO(fl_arena) scratch = {0};
    FL_AUTO(fl_balanced) dynamics = {0};
    float *scores = fl_new(&scratch, float, network->edge_count);
    if (!fl_arena_ok(&scratch, context->error) || !fl_balanced_init(&dynamics, &first, network) ||
        !fl_balanced_reliability(&dynamics, &first, network, 0, runs, reliability))
        return false;
    double sharpness = apply_scores(network, reliability, overlay->weights);
    for (uint32_t round = 1; round < MAX_ROUNDS && sharpness < SHARP_ENOUGH; round++) {
        fl_context phase =
            fl_phase(&later, (round - 1) / (MAX_ROUNDS - 1.0), round / (MAX_ROUNDS - 1.0));
        fl_overlay_link(overlay);
        if (!fl_balanced_reliability(&dynamics, &phase, &overlay->network, round, LATER_RUNS,
                                     scores))
            return false;
        sharpness = apply_scores(network, scores, overlay->weights);
    }
    return true;
}

typedef struct {
    const fl_parts *parts;
    uint32_t runs;
    float *reliability;
    fl_overlay overlay;
    uint32_t *positions;
} weigher;

static bool weigh_part(const fl_context *context, const weigher *self, uint32_t part)
{
    const fl_network *whole = &self->parts->network;
    fl_members nodes = fl_members_of(&self->parts->nodes, part);
    fl_members edges = fl_members_of(&self->parts->edges, part);
    if (edges.count == 0)
        return true;
    if (edges.count == whole->edge_count && nodes.count > whole->node_count / 2)
        return run_rounds(context, whole, self->runs, self->reliability, &self->overlay);

    FL_AUTO(fl_arena) scratch = {0};
    fl_network network;
    if (!fl_network_induce(whole, nodes.items, nodes.count, self->positions, &network, &scratch,
                           context->error))
        return false;
    float *reliability = fl_new(&scratch, float, edges.count);
    fl_overlay overlay = fl_overlay_of(&network, &scratch);
    if (!fl_arena_ok(&scratch, context->error) ||
        !run_rounds(context, &network, self->runs, reliability, &overlay))
        return false;
    for (uint32_t i = 0; i < edges.count; i++) {
        self->reliability[edges.items[i]] = reliability[i];
        self->overlay.weights[edges.items[i]] = overlay.weights[i];
    }
    return true;
}

bool fl_reweigh_by_dynamics(const fl_context *context, const fl_parts *parts, uint32_t runs,
                            float *reliability, fl_network *reweighted, fl_arena *arena)
{
    FL_AUTO(fl_arena) scratch = {0};
    weigher self = {.parts = parts, .runs = runs, .overlay = fl_overlay_of(&parts->network, arena)};
    self.reliability = reliability;
    self.positions = fl_new(&scratch, uint32_t, parts->network.node_count);
    if (!fl_arena_ok(&scratch, context->error) || !fl_arena_ok(arena, context->error))
        return false;
    const uint32_t *starts = parts->edges.starts;
    double total = parts->network.edge_count;
    for (uint32_t part = 0; part < parts->edges.count; part++) {
        fl_context phase = fl_phase(context, starts[part] / total, starts[part + 1] / total);
        if (!weigh_part(&phase, &self, part))
            return false;
    }
    fl_overlay_link(&self.overlay);
    *reweighted = self.overlay.network;
    return true;
}

double fl_reweigh_bytes(const fl_network *network, unsigned threads)
{
    double copy_of_part = (network->weights ? 68.0 : 44.0) * network->edge_count;
    return fl_balanced_bytes(network, threads) + copy_of_part + 4.0 * network->edge_count +
           20.0 * network->node_count;
}

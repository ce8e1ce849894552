/* One round of the balanced dynamics: at most 28 passes over the arcs for each 16 runs. */
#include "algorithms/opinion/balanced.h"

#include "algorithms/opinion/integrator.h"

#define EPSILON 0.5F

static fl_schedule schedule_of(uint32_t runs)
{
    return (fl_schedule){
        .rule = fl_step_rule_of(FL_SATURATION, 4, 0.36F, 0), .steps = 28, .runs = runs};
}

static double strength_of(const fl_row *row)
{
    return row->inverse_strength > 0 ? 1 / row->inverse_strength : 0;
}

/* By place, a node's share of all the strength. */
static void weigh_nodes(const fl_walk *walk, float *masses)
{
    double total = 0;
    for (uint32_t place = 0; place < walk->node_count; place++)
        total += strength_of(&walk->rows[place]);
    for (uint32_t place = 0; total > 0 && place < walk->node_count; place++)
        masses[place] = (float)(strength_of(&walk->rows[place]) / total);
}

bool fl_balanced_reliability(const fl_context *context, const fl_network *network, uint32_t round,
                             uint32_t runs, float *reliability)
{
    fl_network loopless = *network;
    loopless.loops = NULL;
    FL_AUTO(fl_integrator) integrator = {0};
    fl_schedule schedule = schedule_of(runs);
    float *masses = fl_new(&integrator.arena, float, network->node_count);
    schedule.rule.masses = masses;
    if (!fl_integrator_init(&integrator, context, &loopless, &schedule))
        return false;
    integrator.unsettled = true; /* these runs are not meant to settle, so spare the test */
    weigh_nodes(&integrator.walk, masses);
    return fl_score_edges(&integrator, context, round, EPSILON, reliability, NULL);
}

double fl_balanced_bytes(const fl_network *network, uint32_t runs, unsigned threads)
{
    fl_schedule schedule = schedule_of(runs);
    fl_network weighted = *network;
    weighted.weights = &(double){1};
    return fl_integrator_bytes(&weighted, &schedule, threads) +
           fl_score_bytes(network, &schedule, threads, false) + 4.0 * network->node_count;
}

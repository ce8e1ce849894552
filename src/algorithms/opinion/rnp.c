/* Recursive Neighbor Pruning: cuts the edges whose ends take opposite sides, and runs again on what
 * is left until nothing more is cut. */
#include "algorithms/opinion/pruning.h"

enum { BATCH, SEQUENTIAL };
enum { USUAL_ROUNDS = 6, USUAL_SEQUENTIAL_ROUNDS = 100 };

/* Signs that are closer than this are rounding noise. */
#define LEAST_GAP 0.01F

static const fl_param param_mode = {
    .name = "mode",
    .type = FL_PARAM_CHOICE,
    .default_value = BATCH,
    .choices = (const char *const[]){"batch", "sequential", NULL},
    .description = "Whether edges are cut after every n_retry runs, or after each run.",
};

static bool is_sequential(const fl_params *params)
{
    return fl_params_get(params, "mode") == SEQUENTIAL;
}

static fl_schedule schedule_of(const fl_params *params)
{
    double runs = is_sequential(params) ? 1 : fl_params_get(params, "n_retry");
    fl_schedule schedule = fl_schedule_of(params, runs);
    schedule.prunable = true;
    return schedule;
}

static fl_tension opposition_in(unsigned runs)
{
    return (fl_tension){.gap = LEAST_GAP, .opposed = true, .runs = runs};
}

static void mark_opposed(fl_pruning *pruning, uint32_t index, unsigned runs)
{
    for (uint32_t place = 0; place < pruning->integrator.walk.node_count; place++)
        fl_mark_tense_edges(pruning, index, place, opposition_in(runs));
}

static void observe_all_runs(void *pruning, const fl_batch *batch, uint32_t index)
{
    (void)batch;
    mark_opposed(pruning, index, FL_ALL_RUNS);
}

static bool prune_in_batches(fl_pruning *pruning, const fl_context *context,
                             const fl_params *params)
{
    (void)params;
    for (;; pruning->round++) {
        fl_context phase = fl_round_phase(context, pruning->round, USUAL_ROUNDS);
        if (!fl_run_round(&pruning->integrator, &phase, pruning->round, observe_all_runs, pruning))
            return false;
        if (!fl_prune(pruning, context->pool))
            return true;
    }
}

/* Each run is a round. Those after the first that cuts ran on a graph that is gone, and are void.
 */
static void observe_run_by_run(void *argument, const fl_batch *batch, uint32_t index)
{
    fl_pruning *pruning = argument;
    const fl_kernel *kernel = pruning->integrator.kernel;
    uint32_t quiet = batch->run_count;
    for (uint32_t place = 0; place < batch->walk->node_count; place++)
        while (quiet > 0 && kernel->find_tense_arcs(batch, place, opposition_in((1U << quiet) - 1),
                                                    pruning->tense_arcs[index]) > 0)
            quiet--;
    pruning->round += FL_MIN(quiet, batch->run_count - 1);
    if (quiet < batch->run_count)
        mark_opposed(pruning, index, 1U << quiet);
}

/* A quiet round leaves the graph as it was, so the longer the quiet, the more rounds are tried side
 * by side. */
static bool prune_in_sequence(fl_pruning *pruning, const fl_context *context,
                              const fl_params *params)
{
    uint32_t needed = (uint32_t)fl_params_get(params, "n_retry"), quiet = 0;
    for (;; pruning->round++) {
        uint32_t runs = FL_MIN(FL_MIN(quiet + 1, needed - quiet), FL_LANES);
        pruning->integrator.schedule.runs = runs;
        fl_context phase =
            fl_round_phase(context, pruning->round, USUAL_SEQUENTIAL_ROUNDS + needed);
        if (!fl_run_round(&pruning->integrator, &phase, pruning->round, observe_run_by_run,
                          pruning))
            return false;
        quiet = fl_prune(pruning, context->pool) ? 0 : quiet + runs;
        if (quiet == needed)
            return true;
    }
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    fl_schedule schedule = schedule_of(params);
    double retries = fl_params_get(params, "n_retry");
    double rounds =
        is_sequential(params) ? USUAL_SEQUENTIAL_ROUNDS + retries / FL_LANES : USUAL_ROUNDS;
    fl_estimate cost = fl_estimate_pruner(network, &schedule, threads, rounds);
    cost.runs = retries;
    return cost;
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    fl_schedule schedule = schedule_of(params);
    fl_pruner *prune = is_sequential(params) ? prune_in_sequence : prune_in_batches;
    return fl_run_pruner(context, network, params, &schedule, FL_RECORD_ROUND, prune, result);
}

const fl_algorithm fl_algorithm_rnp = {
    .name = "rnp",
    .description = "Recursive Neighbor Pruning: cuts the edges whose ends take opposite sides in "
                   "the opinion dynamics, and repeats until none do.",
    .params = (const fl_param *const[]){&fl_param_gain, &fl_param_retries, &param_mode,
                                        FL_OPINION_PARAMS, NULL},
    .outputs = (const char *const[]){NULL},
    .prepare = fl_prepare_opinions,
    .estimate = estimate,
    .run = run,
};

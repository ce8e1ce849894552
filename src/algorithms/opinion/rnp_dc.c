/* RNP with Decaying Confidence: a round's runs share one graph, and an edge is cut as soon as any
 * of them takes its ends further apart than a shrinking radius.
 *
 * Batches run on their own until the radius can first cut, and from then on step together.
 */
#include "algorithms/opinion/radius.h"

enum {
    USUAL_ROUNDS = 3,
    BUSY_ROWS = 1024, /* a step that changed fewer is not worth waking other threads for */
};

/* Below this radius, a round ends once its runs have settled. */
#define FINAL_RADIUS 1e-3F

static const fl_param param_radius = FL_PARAM_RADIUS(FL_DEFAULT_RADIUS);
static const fl_param param_decay = FL_PARAM_DECAY(FL_DEFAULT_DECAY);

typedef struct {
    fl_pruning *pruning;
    const fl_context *context;
    fl_watch *watches; /* by batch */
    float radius;      /* before pruning->step, or FL_WIDEST_GAP after the last */
    atomic_size_t rows_changed;
} lockstep;

static fl_schedule schedule_of(const fl_params *params)
{
    fl_schedule schedule = fl_schedule_of(params, fl_params_get(params, "n_retry"));
    schedule.prunable = schedule.lockstep = true;
    return schedule;
}

static void start_batch(void *argument, size_t index, size_t end, unsigned slot)
{
    (void)end, (void)slot;
    lockstep *state = argument;
    fl_pruning *pruning = state->pruning;
    fl_batch *batch = &pruning->integrator.batches[index];
    if (fl_is_cancelled(state->context))
        return;
    fl_start_batch(&pruning->integrator, batch, state->context->seed, pruning->round,
                   (uint32_t)index * FL_LANES);
    for (uint32_t step = 0; step < pruning->step && batch->moving; step++) {
        if (fl_is_cancelled(state->context))
            return;
        pruning->integrator.kernel->step(batch);
        if (index == 0)
            fl_report_progress(state->context, (double)step / pruning->integrator.schedule.steps);
    }
    state->watches[index].current = false;
    fl_mark_beyond(pruning, (uint32_t)index, &state->watches[index], state->radius);
}

static void step_batch(void *argument, size_t index, size_t end, unsigned slot)
{
    (void)end, (void)slot;
    lockstep *state = argument;
    fl_pruning *pruning = state->pruning;
    fl_batch *batch = &pruning->integrator.batches[index];
    if (fl_is_cancelled(state->context))
        return;
    fl_step_after_pruning(pruning, batch);
    state->rows_changed += batch->changed_count;
    fl_mark_beyond(pruning, (uint32_t)index, &state->watches[index], state->radius);
}

/* Whether every run is at rest, with no edge left for a radius of `last_radius` to cut. */
static bool is_over(const lockstep *state, float last_radius)
{
    const fl_integrator *integrator = &state->pruning->integrator;
    for (uint32_t i = 0; i < integrator->batch_count; i++)
        if (integrator->batches[i].moving ||
            (state->radius >= FINAL_RADIUS && state->watches[i].widest > last_radius))
            return false;
    return true;
}

static uint32_t first_cutting_step(fl_radius radius, uint32_t steps)
{
    uint32_t low = 0, high = steps - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (fl_radius_at(radius, middle) < FL_WIDEST_GAP)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool run_round(lockstep *state, fl_radius radius, bool *any_cut)
{
    fl_pruning *pruning = state->pruning;
    fl_integrator *integrator = &pruning->integrator;
    fl_pool *pool = state->context->pool;
    uint32_t steps = integrator->schedule.steps;
    float last_radius = fl_radius_at(radius, steps - 1);

    pruning->step = first_cutting_step(radius, steps);
    state->radius = fl_radius_at(radius, pruning->step);
    fl_parallel(pool, integrator->batch_count, 1, start_batch, state);
    while (pruning->step < steps) {
        if (!fl_checkpoint(state->context, (double)pruning->step / steps))
            return false;
        if (fl_prune(pruning, pool))
            *any_cut = true;
        else if (is_over(state, last_radius))
            break;
        pruning->step++;
        state->radius = pruning->step < steps ? fl_radius_at(radius, pruning->step) : FL_WIDEST_GAP;
        bool busy = atomic_exchange(&state->rows_changed, 0) + pruning->pruned_count >= BUSY_ROWS;
        fl_parallel(busy ? pool : NULL, integrator->batch_count, 1, step_batch, state);
    }
    for (uint32_t i = 0; i < integrator->batch_count && !fl_is_cancelled(state->context); i++)
        fl_finish_batch(integrator, &integrator->batches[i]);
    return fl_checkpoint(state->context, 1);
}

static bool prune(fl_pruning *pruning, const fl_context *context, const fl_params *params)
{
    fl_integrator *integrator = &pruning->integrator;
    fl_watch *watches = fl_new(&integrator->arena, fl_watch, integrator->batch_count);
    for (uint32_t i = 0; watches && i < integrator->batch_count; i++)
        watches[i] = fl_watch_new(integrator->walk.node_count, &integrator->arena);
    if (!fl_arena_ok(&integrator->arena, context->error))
        return false;
    for (;; pruning->round++) {
        fl_context phase = fl_round_phase(context, pruning->round, USUAL_ROUNDS);
        lockstep state = {.pruning = pruning, .context = &phase, .watches = watches};
        bool any_cut = false;
        if (!run_round(&state, fl_radius_of(params), &any_cut))
            return false;
        if (!any_cut)
            return true;
    }
}

static bool prepare(const fl_network *network, fl_params *params, fl_error *error)
{
    return fl_prepare_opinions(network, params, error) && fl_check_radius(params, error);
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    fl_schedule schedule = schedule_of(params);
    return fl_estimate_pruner(network, &schedule, threads, USUAL_ROUNDS);
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    fl_schedule schedule = schedule_of(params);
    return fl_run_pruner(context, network, params, &schedule, FL_RECORD_ROUND | FL_RECORD_STEP,
                         prune, result);
}

const fl_algorithm fl_algorithm_rnp_dc = {
    .name = "rnp_dc",
    .description = "RNP with Decaying Confidence: cuts an edge as soon as its ends' actions are "
                   "further apart than a shrinking radius, and repeats until none are.",
    .params = (const fl_param *const[]){&fl_param_gain, &fl_param_retries, &param_radius,
                                        &param_decay, FL_OPINION_PARAMS, NULL},
    .outputs = (const char *const[]){NULL},
    .prepare = prepare,
    .estimate = estimate,
    .run = run,
};

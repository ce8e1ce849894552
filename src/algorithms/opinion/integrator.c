/* Chooses a kernel, owns the batches, and shares a round's batches out among the threads. */
#include "algorithms/opinion/integrator.h"

#include "algorithms/opinion/node_set.h"
#include "core/random.h"
#include "core/vectors.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A run has settled once |P s − x| is nowhere above this. */
#define SETTLED 1e-4F

/* Where actions respond, a small pull may be the start of an escape from an unstable balance, so
 * only rounding noise, or a pull too weak to change a float, counts as rest. */
fl_step_rule fl_step_rule_of(fl_signal signal, float gain, float step_size, float levels)
{
    float responsive = signal == FL_SATURATION ? fminf(1 / gain + SETTLED, 1) : 1;
    float noise = FLT_EPSILON * fmaxf(2, responsive / step_size);
    return (fl_step_rule){
        .signal = signal,
        .gain = gain,
        .step_size = step_size,
        .levels = levels,
        .responsive = responsive,
        .fine_tolerance = fminf(noise, SETTLED),
        .coarse_tolerance = SETTLED,
    };
}

const fl_kernel *fl_choose_kernel(void)
{
#ifdef __x86_64__
    fl_vectors vectors = fl_widest_vectors();
    if (vectors != FL_VECTORS_BASELINE)
        return vectors == FL_VECTORS_AVX512 ? &fl_kernel_avx512 : &fl_kernel_avx2;
#endif
    return &fl_kernel_baseline;
}

static uint32_t batches_of_round(const fl_schedule *schedule)
{
    return (schedule->runs + FL_LANES - 1) / FL_LANES;
}

uint32_t fl_batches_kept(const fl_schedule *schedule, unsigned threads)
{
    uint32_t all = batches_of_round(schedule);
    return schedule->lockstep ? all : FL_MIN(all, threads);
}

bool fl_integrator_init(fl_integrator *integrator, const fl_context *context,
                        const fl_network *network, const fl_schedule *schedule)
{
    fl_arena *arena = &integrator->arena;
    integrator->kernel = fl_choose_kernel();
    integrator->schedule = *schedule;
    integrator->batch_count = fl_batches_kept(schedule, fl_pool_threads(context->pool));
    integrator->batches = fl_new(arena, fl_batch, integrator->batch_count);
    if (!fl_walk_build(context, network, schedule->prunable, &integrator->walk, arena))
        return false;
    for (uint32_t i = 0; i < integrator->batch_count; i++)
        integrator->batches[i] = (fl_batch){
            .walk = &integrator->walk,
            .pool = context->pool,
            .opinions = fl_new(arena, fl_lanes, network->node_count),
            .actions = fl_new(arena, fl_lanes, network->node_count),
            .spare = fl_new(arena, fl_lanes, network->node_count),
            .changed = fl_new(arena, uint32_t, network->node_count),
            .awake = fl_new(arena, uint64_t, fl_set_words(network->node_count)),
        };
    return fl_arena_ok(arena, context->error);
}

void fl_integrator_release(fl_integrator *integrator)
{
    fl_arena_release(&integrator->arena);
}

double fl_integrator_bytes(const fl_network *network, const fl_schedule *schedule, unsigned threads)
{
    double batch = (3.0 * sizeof(fl_lanes) + 5) * network->node_count + 1024;
    double arrays =
        fl_walk_bytes(network, schedule->prunable) + batch * fl_batches_kept(schedule, threads);
    return 1.05 * arrays + 8192; /* with the allocator's share */
}

void fl_start_batch(const fl_integrator *integrator, fl_batch *batch, uint64_t seed, uint32_t round,
                    uint32_t first_run)
{
    batch->rule = integrator->schedule.rule;
    batch->run_count = FL_MIN(FL_LANES, integrator->schedule.runs - first_run);
    integrator->kernel->draw(batch, fl_mix_pair(seed, round), first_run);
    integrator->kernel->begin(batch);
}

void fl_finish_batch(fl_integrator *integrator, fl_batch *batch)
{
    if (!batch->moving || integrator->unsettled)
        return;
    batch->rule.fine_tolerance = batch->rule.coarse_tolerance = SETTLED;
    integrator->kernel->step(batch);
    if (batch->moving)
        integrator->unsettled = true;
}

typedef struct {
    fl_integrator *integrator;
    const fl_context *context;
    uint32_t round;
    fl_observer *observe;
    void *argument;
    atomic_uint batches_taken;
    _Atomic uint64_t steps_done;
} round_state;

static void report_steps(round_state *state, uint32_t steps)
{
    const fl_schedule *schedule = &state->integrator->schedule;
    double all = (double)batches_of_round(schedule) * schedule->steps;
    uint64_t done = atomic_fetch_add(&state->steps_done, steps) + steps;
    fl_report_progress(state->context, (double)done / all);
}

/* Returns false if the run was cancelled. */
static bool run_to_end(round_state *state, fl_batch *batch)
{
    enum { STEPS_PER_REPORT = 32 };
    uint32_t steps = state->integrator->schedule.steps, step = 0;
    while (step < steps && batch->moving) {
        if (fl_is_cancelled(state->context))
            return false;
        state->integrator->kernel->step(batch);
        if (++step % STEPS_PER_REPORT == 0)
            report_steps(state, STEPS_PER_REPORT);
    }
    report_steps(state, steps - step / STEPS_PER_REPORT * STEPS_PER_REPORT);
    return true;
}

/* Fills one of the integrator's batches with the next runs that nobody has taken, until none are
 * left. */
static void work_through_round(void *argument, size_t index, size_t end, unsigned slot)
{
    (void)end, (void)slot;
    round_state *state = argument;
    fl_integrator *integrator = state->integrator;
    fl_batch *batch = &integrator->batches[index];
    for (uint32_t next;
         (next = state->batches_taken++) < batches_of_round(&integrator->schedule);) {
        fl_start_batch(integrator, batch, state->context->seed, state->round, next * FL_LANES);
        if (!run_to_end(state, batch))
            return;
        state->observe(state->argument, batch, (uint32_t)index);
        fl_finish_batch(integrator, batch);
    }
}

bool fl_run_round(fl_integrator *integrator, const fl_context *context, uint32_t round,
                  fl_observer *observe, void *argument)
{
    round_state state = {integrator, context, round, observe, argument, 0, 0};
    fl_parallel(context->pool, integrator->batch_count, 1, work_through_round, &state);
    return fl_checkpoint(context, 1);
}

/* Each batch counts on its own, in integers, so the totals are the same however runs are shared. */
typedef struct {
    const fl_kernel *kernel;
    float epsilon;
    size_t edge_count;
    uint32_t *forward, *reverse; /* by batch, then by edge */
} tally;

static void count_batch(void *argument, const fl_batch *batch, uint32_t index)
{
    const tally *counts = argument;
    size_t first = index * counts->edge_count;
    const fl_lanes *own = counts->reverse ? batch->opinions : batch->actions;
    counts->kernel->count_agreement(batch, own, batch->actions, counts->epsilon,
                                    counts->forward + first);
    if (counts->reverse)
        counts->kernel->count_agreement(batch, batch->actions, own, counts->epsilon,
                                        counts->reverse + first);
}

static void share_of_runs(const fl_integrator *integrator, uint32_t *counts, float *shares)
{
    size_t edge_count = integrator->walk.network->edge_count;
    for (size_t batch = 1; batch < integrator->batch_count; batch++)
        for (size_t edge = 0; edge < edge_count; edge++)
            counts[edge] += counts[batch * edge_count + edge];
    for (size_t edge = 0; edge < edge_count; edge++)
        shares[edge] = (float)counts[edge] / (float)integrator->schedule.runs;
}

bool fl_score_edges(fl_integrator *integrator, const fl_context *context, uint32_t round,
                    float epsilon, float *forward, float *reverse)
{
    FL_AUTO(fl_arena) scratch = {0};
    size_t edge_count = integrator->walk.network->edge_count;
    size_t size = edge_count * integrator->batch_count;
    tally counts = {
        .kernel = integrator->kernel,
        .epsilon = epsilon,
        .edge_count = edge_count,
        .forward = fl_new(&scratch, uint32_t, size),
        .reverse = reverse ? fl_new(&scratch, uint32_t, size) : NULL,
    };
    if (!fl_arena_ok(&scratch, context->error) ||
        !fl_run_round(integrator, context, round, count_batch, &counts))
        return false;
    share_of_runs(integrator, counts.forward, forward);
    if (reverse)
        share_of_runs(integrator, counts.reverse, reverse);
    return true;
}

double fl_score_bytes(const fl_network *network, const fl_schedule *schedule, unsigned threads,
                      bool each_way)
{
    return (each_way ? 8.0 : 4.0) * network->edge_count * fl_batches_kept(schedule, threads);
}

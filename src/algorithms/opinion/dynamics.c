/* One run of the opinion dynamics, recorded for replay. It takes every step up to the horizon. */
#include "algorithms/opinion/radius.h"

#include <faultline/partition.h>
#include <float.h>

/* A replay rests only where a float could not move, so the faintest start still grows. */
#define NEGLIGIBLE_PULL 1e-24F

static const fl_param param_start = {
    .name = "x0",
    .type = FL_PARAM_NODE_VALUES,
    .default_value = NAN,
    .minimum = -1,
    .maximum = 1,
    .advanced = true,
    .description = "Opinions to start from, by node id. Other nodes draw theirs from the seed.",
};

static const fl_param param_frames = {
    .name = "frames",
    .type = FL_PARAM_INTEGER,
    .default_value = 160,
    .minimum = 2,
    .maximum = 100000,
    .description = "How many steps the trajectory shows at most, spaced logarithmically.",
};

static const fl_param param_radius = FL_PARAM_RADIUS(NAN);
static const fl_param param_decay = FL_PARAM_DECAY(NAN);

typedef struct {
    uint32_t count;
    uint32_t *steps;
    double *times;
    float *opinions, *actions; /* by frame, then by node */
} trajectory;

static bool cuts_edges(const fl_params *params)
{
    return !isnan(fl_params_get(params, "R")) || !isnan(fl_params_get(params, "rho"));
}

static fl_schedule schedule_of(const fl_params *params)
{
    fl_schedule schedule = fl_schedule_of(params, 1);
    schedule.rule.fine_tolerance = NEGLIGIBLE_PULL;
    schedule.rule.coarse_tolerance =
        fminf(schedule.rule.coarse_tolerance, FLT_EPSILON / schedule.rule.step_size);
    schedule.prunable = cuts_edges(params);
    return schedule;
}

static uint32_t frame_count(const fl_params *params)
{
    return (uint32_t)fmin(fl_params_get(params, "frames"), schedule_of(params).steps + 1);
}

/* Each frame spreads the rest evenly in the logarithm, and is at least a step after the last. */
static void space_frames(const trajectory *frames, uint32_t steps, double step_size)
{
    for (uint32_t frame = 1; frame < frames->count; frame++) {
        double before = frames->steps[frame - 1], left = frames->count - frame;
        double spaced = rint((before + 1) * pow((steps + 1) / (before + 1), 1 / left)) - 1;
        frames->steps[frame] = (uint32_t)fmax(before + 1, spaced);
        frames->times[frame] = frames->steps[frame] * step_size;
    }
}

static bool add_trajectory(trajectory *frames, uint32_t node_count, const fl_params *params,
                           fl_columns *columns, fl_error *error)
{
    uint32_t count = frames->count = frame_count(params);
    frames->steps = fl_columns_add(columns, "trajectory.step", FL_U32, count, 1);
    frames->times = fl_columns_add(columns, "trajectory.time", FL_F64, count, 1);
    frames->opinions = fl_columns_add(columns, "trajectory.opinions", FL_F32, count, node_count);
    frames->actions = fl_columns_add(columns, "trajectory.actions", FL_F32, count, node_count);
    if (!fl_arena_ok(&columns->arena, error))
        return false;
    space_frames(frames, schedule_of(params).steps, fl_params_get(params, "h"));
    return true;
}

static void record(const trajectory *frames, size_t frame, const fl_batch *batch)
{
    const fl_walk *walk = batch->walk;
    for (uint32_t place = 0; place < walk->node_count; place++) {
        size_t cell = frame * walk->node_count + walk->nodes[place];
        frames->opinions[cell] = batch->opinions[place].lane[0];
        frames->actions[cell] = batch->actions[place].lane[0];
    }
}

static void start(const fl_integrator *integrator, uint64_t seed, const double *given)
{
    fl_batch *batch = integrator->batches;
    fl_start_batch(integrator, batch, seed, 0, 0);
    for (uint32_t node = 0; given && node < integrator->walk.node_count; node++)
        for (int lane = 0; lane < FL_LANES && !isnan(given[node]); lane++)
            batch->opinions[integrator->walk.places[node]].lane[lane] = (float)given[node];
    integrator->kernel->begin(batch);
}

static bool play(fl_pruning *pruning, const fl_context *context, const fl_params *params,
                 const trajectory *frames)
{
    fl_integrator *integrator = &pruning->integrator;
    fl_batch *batch = integrator->batches;
    fl_watch watch = fl_watch_new(integrator->walk.node_count, &integrator->arena);
    if (!fl_arena_ok(&integrator->arena, context->error))
        return false;
    fl_radius radius = fl_radius_of(params);
    start(integrator, context->seed, params->node_values);
    for (uint32_t frame = 0; frame < frames->count; frame++) {
        for (; pruning->step < frames->steps[frame]; pruning->step++) {
            if (!fl_checkpoint(context, (double)pruning->step / integrator->schedule.steps))
                return false;
            if (integrator->schedule.prunable) {
                fl_mark_beyond(pruning, 0, &watch, fl_radius_at(radius, pruning->step));
                fl_prune(pruning, context->pool);
            }
            fl_step_after_pruning(pruning, batch);
        }
        record(frames, frame, batch);
    }
    fl_finish_batch(integrator, batch);
    return true;
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    trajectory frames;
    FL_AUTO(fl_pruning) pruning = {0};
    fl_schedule schedule = schedule_of(params);
    unsigned records = schedule.prunable ? FL_RECORD_STEP : 0;
    if (!add_trajectory(&frames, network->node_count, params, &result->columns, context->error) ||
        !fl_pruning_init(&pruning, context, network, &schedule, records, &result->columns) ||
        !play(&pruning, context, params, &frames))
        return false;
    fl_report_stability(&pruning.integrator, params, result);

    const float *last = frames.actions + (size_t)(frames.count - 1) * network->node_count;
    float epsilon = (float)fl_params_get(params, "epsilon");
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        fl_edge ends = network->edges[edge];
        pruning.kept[edge] &= fabsf(last[ends.source] - last[ends.target]) < epsilon;
    }
    fl_components(network, pruning.kept, result->communities);
    return true;
}

static bool prepare(const fl_network *network, fl_params *params, fl_error *error)
{
    if (!fl_prepare_opinions(network, params, error))
        return false;
    for (uint32_t node = 0; params->node_values && node < network->node_count; node++)
        if (!isnan(params->node_values[node]) &&
            !fl_param_check(&param_start, params->node_values[node], error))
            return false;
    if (!cuts_edges(params))
        return true;
    fl_params_derive(params, "R", FL_DEFAULT_RADIUS);
    fl_params_derive(params, "rho", FL_DEFAULT_DECAY);
    return fl_check_radius(params, error);
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    fl_schedule schedule = schedule_of(params);
    double nodes = network->node_count;
    double result_bytes = (8 * nodes + 12) * frame_count(params) + 4 * nodes +
                          (schedule.prunable ? 5.0 : 1.0) * network->edge_count;
    fl_estimate cost = fl_estimate_opinions(network, &schedule, threads, 1, result_bytes);
    cost.memory_bytes += fl_pruning_bytes(network, &schedule, threads);
    return cost;
}

const fl_algorithm fl_algorithm_dynamics = {
    .name = "dynamics",
    .description = "One run of the opinion dynamics with its trajectory, for replay. With R or rho "
                   "it cuts edges as rnp_dc does.",
    .params =
        (const fl_param *const[]){&fl_param_gain, &fl_param_epsilon, &param_frames, &param_start,
                                  &param_radius, &param_decay, FL_OPINION_PARAMS, NULL},
    .outputs = (const char *const[]){"trajectory", NULL},
    .prepare = prepare,
    .estimate = estimate,
    .run = run,
};

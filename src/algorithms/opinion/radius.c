/* The confidence radius over time, and finding the edges that have fallen outside it. */
#include "algorithms/opinion/radius.h"

enum { BLOCK = 64 };

/* Narrower gaps cannot be told from rounding. */
#define LEAST_RADIUS 1e-4

fl_radius fl_radius_of(const fl_params *params)
{
    return (fl_radius){fl_params_get(params, "R"), fl_params_get(params, "rho")};
}

float fl_radius_at(fl_radius radius, uint32_t step)
{
    return (float)fmax(radius.start * pow(radius.decay, step), LEAST_RADIUS);
}

bool fl_check_radius(const fl_params *params, fl_error *error)
{
    fl_radius radius = fl_radius_of(params);
    uint32_t steps = fl_schedule_of(params, 1).steps;
    float last = fl_radius_at(radius, steps - 1);
    if (last < FL_WIDEST_GAP)
        return true;
    return fl_fail(error, FL_INVALID, "invalid_parameter",
                   "With R = %g and rho = %g the radius is still %.3g at the last of %u steps. "
                   "Actions differ by at most 2, so no edge could be cut; lower R or rho%s.",
                   radius.start, radius.decay, last, steps, radius.decay < 1 ? ", or raise T" : "");
}

static uint32_t block_count(uint32_t node_count)
{
    return (node_count + BLOCK - 1) / BLOCK;
}

fl_watch fl_watch_new(uint32_t node_count, fl_arena *arena)
{
    return (fl_watch){
        .gaps = fl_new(arena, float, node_count),
        .block_gaps = fl_new(arena, float, block_count(node_count)),
    };
}

static void forget_changed_gaps(fl_watch *watch, fl_batch *batch)
{
    uint32_t all = batch->walk->node_count, count = watch->current ? batch->changed_count : all;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = count == all ? i : batch->changed[i];
        watch->gaps[place] = watch->block_gaps[place / BLOCK] = watch->widest = FL_WIDEST_GAP;
    }
    watch->current = true;
    batch->changed_count = 0;
}

/* Returns the block's widest gap. */
static float mark_block(fl_pruning *pruning, uint32_t index, float *gaps, uint32_t block,
                        float radius)
{
    const fl_integrator *integrator = &pruning->integrator;
    uint32_t end = FL_MIN((block + 1) * BLOCK, integrator->walk.node_count);
    float widest = 0;
    for (uint32_t place = block * BLOCK; place < end; place++) {
        if (gaps[place] > radius) {
            gaps[place] = integrator->kernel->widest_gap(&integrator->batches[index], place);
            if (gaps[place] > radius)
                fl_mark_tense_edges(pruning, index, place,
                                    (fl_tension){.gap = radius, .runs = FL_ALL_RUNS});
        }
        widest = FL_MAX(widest, gaps[place]);
    }
    return widest;
}

void fl_mark_beyond(fl_pruning *pruning, uint32_t index, fl_watch *watch, float radius)
{
    if (radius >= FL_WIDEST_GAP)
        return;
    forget_changed_gaps(watch, &pruning->integrator.batches[index]);
    if (watch->widest <= radius)
        return;
    float widest = 0;
    for (uint32_t block = 0; block < block_count(pruning->integrator.walk.node_count); block++) {
        if (watch->block_gaps[block] > radius)
            watch->block_gaps[block] = mark_block(pruning, index, watch->gaps, block, radius);
        widest = FL_MAX(widest, watch->block_gaps[block]);
    }
    watch->widest = widest;
}

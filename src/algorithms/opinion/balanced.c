/* Rounds of the balanced dynamics: 28 passes over the arcs for each 32 runs.
 *
 * Threads share each pass in fixed pieces. Only where a network has too few pieces to keep them
 * busy do several batches run side by side.
 */
#include "algorithms/opinion/balanced.h"

#include "algorithms/opinion/integrator.h"
#include "core/random.h"

enum {
    STEPS = 28,
    PIECE_NODES = 512, /* so few that a node's mass in its piece keeps several bits */
    PIECES_PER_THREAD = 64,
    EDGES_PER_TASK = 1 << 15,
};

typedef struct fl_balanced_batch {
    fl_narrow_batch runs;
    const fl_balanced *owner;
    fl_narrow_pass *pass;
    fl_narrow_lanes *piece_means;
    uint32_t *counts; /* by edge */
} batch;

typedef struct {
    fl_balanced *balanced;
    const fl_context *context;
    const fl_network *network;
    uint32_t number, runs;
    float *reliability;
    atomic_uint runs_taken, steps_done;
} round_state;

static size_t piece_count(const fl_network *network)
{
    return ((size_t)network->node_count + PIECE_NODES - 1) / PIECE_NODES;
}

static uint32_t batches_of(uint32_t runs)
{
    return (runs + FL_NARROW_LANES - 1) / FL_NARROW_LANES;
}

static uint32_t batches_kept(const fl_network *network, unsigned threads)
{
    size_t wanted = 1 + (size_t)threads * PIECES_PER_THREAD / (piece_count(network) + 1);
    return (uint32_t)FL_MIN(wanted, threads);
}

static fl_network shape_of(const fl_network *network)
{
    fl_network shape = fl_network_unweighted(network);
    shape.loops = NULL;
    return shape;
}

bool fl_balanced_init(fl_balanced *balanced, const fl_context *context, const fl_network *network)
{
    fl_arena *arena = &balanced->arena;
    balanced->kernel = fl_choose_kernel()->narrow;
    balanced->shape = shape_of(network);
    balanced->shares = fl_new(arena, int16_t, 2 * (size_t)network->edge_count);
    balanced->masses = fl_new(arena, int16_t, network->node_count);
    balanced->strengths = fl_new(arena, double, network->node_count);
    balanced->piece_strengths = fl_new(arena, double, piece_count(network));
    balanced->batch_count = batches_kept(network, fl_pool_threads(context->pool));
    balanced->batches = fl_new(arena, batch, balanced->batch_count);
    if (!fl_walk_build(context, &balanced->shape, false, &balanced->walk, arena))
        return false;
    for (uint32_t i = 0; i < balanced->batch_count; i++)
        balanced->batches[i] = (batch){
            .runs = {.walk = &balanced->walk,
                     .shares = balanced->shares,
                     .masses = balanced->masses,
                     .opinions = fl_new(arena, fl_narrow_lanes, network->node_count),
                     .actions = fl_new(arena, fl_narrow_lanes, network->node_count),
                     .next_actions = fl_new(arena, fl_narrow_lanes, network->node_count)},
            .owner = balanced,
            .piece_means = fl_new(arena, fl_narrow_lanes, piece_count(network)),
            .counts = fl_new(arena, uint32_t, network->edge_count),
        };
    return fl_arena_ok(arena, context->error);
}

void fl_balanced_release(fl_balanced *balanced)
{
    fl_arena_release(&balanced->arena);
}

double fl_balanced_bytes(const fl_network *network, unsigned threads)
{
    fl_network shape = shape_of(network);
    double nodes = network->node_count, edges = network->edge_count;
    double each_batch = (3.0 * sizeof(fl_narrow_lanes) + 1) * nodes + 4 * edges + 1024;
    double shared = fl_walk_bytes(&shape, false) + 11 * nodes + 4 * edges;
    return 1.05 * (shared + each_batch * batches_kept(network, threads)) + 8192;
}

/* Divides FL_WHOLE in proportion to `weights`, which are all 1 if NULL, and returns their sum.
 * Rounding the running total loses nothing, however many weights are too light for a unit. */
static double apportion(const double *weights, size_t count, int16_t *shares)
{
    double total = weights ? 0 : (double)count, so_far = 0;
    for (size_t i = 0; weights && i < count; i++)
        total += weights[i];
    double scale = FL_WHOLE / FL_MAX(total, FL_LIGHTEST_WEIGHT);
    int given = 0;
    for (size_t i = 0; i < count; i++) {
        so_far += weights ? weights[i] : 1;
        int due = (int)(so_far * scale + 0.5); /* NOLINT(*-incorrect-roundings): not negative */
        shares[i] = (int16_t)(due - given);
        given = due;
    }
    return total;
}

static void weigh_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const round_state *round = argument;
    const fl_network *network = round->network;
    fl_balanced *balanced = round->balanced;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        uint32_t place = balanced->walk.places[node];
        balanced->strengths[place] = apportion(
            network->arc_weights ? network->arc_weights + network->offsets[node] : NULL,
            fl_degree(network, node), balanced->shares + balanced->walk.rows[place].begin);
    }
}

static void weigh_piece(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    fl_balanced *balanced = argument;
    balanced->piece_strengths[begin / PIECE_NODES] =
        apportion(balanced->strengths + begin, end - begin, balanced->masses + begin);
}

static void pass_over_piece(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const batch *self = argument;
    self->pass(&self->runs, begin, end, &self->piece_means[begin / PIECE_NODES]);
}

/* Gives every node its next opinion and action. */
static void advance(batch *self, fl_pool *pool, fl_narrow_pass *pass)
{
    const fl_network *network = &self->owner->shape;
    self->pass = pass;
    fl_parallel(pool, network->node_count, PIECE_NODES, pass_over_piece, self);
    fl_narrow_lanes *shown = self->runs.next_actions;
    self->runs.next_actions = self->runs.actions;
    self->runs.actions = shown;

    double sums[FL_NARROW_LANES] = {0}, total = FL_LIGHTEST_WEIGHT;
    for (size_t piece = 0; piece < piece_count(network); piece++) {
        double strength = self->owner->piece_strengths[piece];
        total += strength;
        for (int lane = 0; lane < FL_NARROW_LANES; lane++)
            sums[lane] += strength * self->piece_means[piece].lane[lane];
    }
    for (int lane = 0; lane < FL_NARROW_LANES; lane++)
        self->runs.mean.lane[lane] = (int16_t)(sums[lane] / total);
}

static void count_edges(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const batch *self = argument;
    self->owner->kernel->count_agreement(&self->runs, begin, end, self->counts);
}

/* Fills a batch with the next runs that nobody has taken, until none are left. */
static void work_through_round(void *argument, size_t index, size_t end, unsigned slot)
{
    (void)end, (void)slot;
    round_state *round = argument;
    const fl_context *context = round->context;
    const fl_narrow_kernel *kernel = round->balanced->kernel;
    batch *self = &round->balanced->batches[index];
    double all_steps = (double)STEPS * batches_of(round->runs);
    self->runs.stream = fl_mix_pair(context->seed, round->number);
    for (uint32_t first;
         (first = atomic_fetch_add(&round->runs_taken, FL_NARROW_LANES)) < round->runs;) {
        self->runs.first_run = first;
        self->runs.run_count = FL_MIN(FL_NARROW_LANES, round->runs - first);
        advance(self, context->pool, kernel->draw);
        for (int step = 0; step < STEPS; step++) {
            if (fl_is_cancelled(context))
                return;
            advance(self, context->pool, kernel->step);
            fl_report_progress(context, ++round->steps_done / all_steps);
        }
        fl_parallel(context->pool, round->network->edge_count, EDGES_PER_TASK, count_edges, self);
    }
}

/* Leaves the counts at zero for the next round. */
static void collect_counts(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const round_state *round = argument;
    const fl_balanced *balanced = round->balanced;
    for (size_t edge = begin; edge < end; edge++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < balanced->batch_count; i++) {
            count += balanced->batches[i].counts[edge];
            balanced->batches[i].counts[edge] = 0;
        }
        round->reliability[edge] = (float)count / (float)round->runs;
    }
}

bool fl_balanced_reliability(fl_balanced *balanced, const fl_context *context,
                             const fl_network *network, uint32_t round, uint32_t runs,
                             float *reliability)
{
    round_state state = {balanced, context, network, round, runs, NULL, 0, 0};
    state.reliability = reliability;
    fl_pool *pool = context->pool;
    fl_parallel(pool, network->node_count, PIECE_NODES, weigh_rows, &state);
    fl_parallel(pool, network->node_count, PIECE_NODES, weigh_piece, balanced);
    fl_parallel(pool, FL_MIN(balanced->batch_count, batches_of(runs)), 1, work_through_round,
                &state);
    fl_parallel(pool, network->edge_count, EDGES_PER_TASK, collect_counts, &state);
    return fl_checkpoint(context, 1);
}

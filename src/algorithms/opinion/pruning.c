/* Marks and prunes edges. Marking costs a row's length, and pruning those of the marked rows. */
#include "algorithms/opinion/pruning.h"

#include "algorithms/opinion/consensus.h"

enum { ROWS_PER_TASK = 2048 };

/* Batches that mark one edge at the same time all store the same values. */
#define STORE_SHARED(target, value) __atomic_store_n(&(target), value, __ATOMIC_RELAXED)

static uint32_t *add_null_column(fl_columns *columns, const char *name, size_t rows)
{
    uint32_t *values = fl_columns_add(columns, name, FL_U32, rows, 1);
    for (size_t row = 0; values && row < rows; row++)
        values[row] = FL_NONE;
    return values;
}

static uint32_t longest_row(const fl_walk *walk)
{
    uint32_t longest = 0;
    for (uint32_t place = 0; place < walk->node_count; place++)
        longest = FL_MAX(longest, fl_row_length(&walk->rows[place]));
    return longest;
}

bool fl_pruning_init(fl_pruning *pruning, const fl_context *context, const fl_network *network,
                     const fl_schedule *schedule, unsigned records, fl_columns *columns)
{
    fl_integrator *integrator = &pruning->integrator;
    pruning->round = 1;
    pruning->kept = fl_columns_add(columns, "edges.kept", FL_FLAG, network->edge_count, 1);
    if (records & FL_RECORD_ROUND)
        pruning->cut_round = add_null_column(columns, "edges.cut_round", network->edge_count);
    if (records & FL_RECORD_STEP)
        pruning->cut_step = add_null_column(columns, "edges.cut_step", network->edge_count);
    if (!fl_arena_ok(&columns->arena, context->error) ||
        !fl_integrator_init(integrator, context, network, schedule))
        return false;
    memset(pruning->kept, true, network->edge_count);

    fl_arena *arena = &integrator->arena;
    pruning->marked = fl_new(arena, bool, network->node_count);
    pruning->pruned = fl_new(arena, uint32_t, network->node_count);
    pruning->tense_arcs = fl_new(arena, uint32_t *, integrator->batch_count);
    uint32_t longest = longest_row(&integrator->walk);
    for (uint32_t i = 0; pruning->tense_arcs && i < integrator->batch_count; i++)
        pruning->tense_arcs[i] = fl_new(arena, uint32_t, longest);
    return fl_arena_ok(arena, context->error);
}

void fl_pruning_release(fl_pruning *pruning)
{
    fl_integrator_release(&pruning->integrator);
}

double fl_pruning_bytes(const fl_network *network, const fl_schedule *schedule, unsigned threads)
{
    return (5 + 9.0 * fl_batches_kept(schedule, threads)) * network->node_count;
}

/* A self-loop is never tense, so every arc here has an edge. */
void fl_mark_tense_edges(fl_pruning *pruning, uint32_t index, uint32_t place, fl_tension tension)
{
    const fl_integrator *integrator = &pruning->integrator;
    uint32_t *arcs = pruning->tense_arcs[index];
    uint32_t count =
        integrator->kernel->find_tense_arcs(&integrator->batches[index], place, tension, arcs);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = integrator->walk.edges[arcs[i]];
        if (!__atomic_load_n(&pruning->kept[edge], __ATOMIC_RELAXED))
            continue;
        STORE_SHARED(pruning->kept[edge], false);
        if (pruning->cut_round)
            STORE_SHARED(pruning->cut_round[edge], pruning->round);
        if (pruning->cut_step)
            STORE_SHARED(pruning->cut_step[edge], pruning->step);
        STORE_SHARED(pruning->marked[place], true);
        STORE_SHARED(pruning->marked[integrator->walk.neighbors[arcs[i]]], true);
    }
    if (count > 0 && !pruning->any_marked)
        pruning->any_marked = true;
}

static void prune_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    fl_pruning *pruning = argument;
    fl_walk_prune(&pruning->integrator.walk, pruning->pruned + begin, end - begin, pruning->kept);
}

bool fl_prune(fl_pruning *pruning, fl_pool *pool)
{
    pruning->pruned_count = 0;
    if (!atomic_exchange(&pruning->any_marked, false))
        return false;
    bool *next = pruning->marked, *end = next + pruning->integrator.walk.node_count;
    while ((next = memchr(next, true, (size_t)(end - next)))) {
        pruning->pruned[pruning->pruned_count++] = (uint32_t)(next - pruning->marked);
        *next++ = false;
    }
    fl_parallel(pool, pruning->pruned_count, ROWS_PER_TASK, prune_rows, pruning);
    return true;
}

void fl_step_after_pruning(const fl_pruning *pruning, fl_batch *batch)
{
    if (!batch->moving && pruning->pruned_count == 0)
        return;
    pruning->integrator.kernel->refresh(batch, pruning->pruned, pruning->pruned_count);
    pruning->integrator.kernel->step(batch);
}

static void forget_mended_cuts(const fl_pruning *pruning, uint32_t edge_count, uint32_t *column)
{
    for (uint32_t edge = 0; column && edge < edge_count; edge++)
        column[edge] = pruning->kept[edge] ? FL_NONE : column[edge];
}

bool fl_run_pruner(const fl_context *context, const fl_network *network, const fl_params *params,
                   const fl_schedule *schedule, unsigned records, fl_pruner *prune,
                   fl_result *result)
{
    fl_context running = fl_phase(context, 0, 0.95), ending = fl_phase(context, 0.95, 1);
    FL_AUTO(fl_pruning) pruning = {0};
    if (!fl_pruning_init(&pruning, &running, network, schedule, records, &result->columns) ||
        !prune(&pruning, &running, params))
        return false;
    fl_result_add_figure(result, "rounds", FL_PARAM_INTEGER, pruning.round);
    fl_report_stability(&pruning.integrator, params, result);
    fl_integrator_release(&pruning.integrator);

    double gain = fl_params_get(params, "K");
    uint32_t component_count;
    if (!fl_uphold_consensus(&ending, network, gain, pruning.kept, result->communities,
                             &component_count))
        return false;
    forget_mended_cuts(&pruning, network->edge_count, pruning.cut_round);
    forget_mended_cuts(&pruning, network->edge_count, pruning.cut_step);
    return fl_explain_consensus(&ending, network, gain, component_count, result);
}

fl_estimate fl_estimate_pruner(const fl_network *network, const fl_schedule *schedule,
                               unsigned threads, double rounds)
{
    double result_bytes = 4.0 * network->node_count + 9.0 * network->edge_count;
    fl_estimate cost = fl_estimate_opinions(network, schedule, threads, rounds, result_bytes);
    cost.memory_bytes = fmax(cost.memory_bytes + fl_pruning_bytes(network, schedule, threads),
                             result_bytes + fl_consensus_bytes(network));
    return cost;
}

fl_context fl_round_phase(const fl_context *context, uint32_t round, double usual_rounds)
{
    double before = round - 1;
    return fl_phase(context, before / (before + usual_rounds / 2),
                    round / (round + usual_rounds / 2));
}

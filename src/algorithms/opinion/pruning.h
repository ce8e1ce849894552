/* Cutting edges while the dynamics run: what RNP and RNP-DC share.
 *
 * A cut has two halves. Batches mark edges, concurrently; then, while no batch is running, the rows
 * at their ends are pruned. The graph is never rebuilt.
 */
#ifndef OPINION_PRUNING_H
#define OPINION_PRUNING_H

#include "algorithms/opinion/settings.h"

#define FL_ALL_RUNS ((1U << FL_LANES) - 1)

typedef struct {
    fl_integrator integrator;
    uint32_t round, step; /* to be recorded with the next cuts */

    bool *kept; /* by edge: the result's columns; the last two may be NULL */
    uint32_t *cut_round, *cut_step;

    atomic_bool any_marked;
    bool *marked;                   /* by place: its row has an edge to lose */
    uint32_t *pruned, pruned_count; /* the places that the last fl_prune() changed */
    uint32_t **tense_arcs;          /* by batch, room for the longest row */
} fl_pruning;

/* Which of the columns edges.cut_round and edges.cut_step go with edges.kept. */
enum { FL_RECORD_ROUND = 1, FL_RECORD_STEP = 2 };

/* Starts the integrator too, and is used likewise. */
bool fl_pruning_init(fl_pruning *pruning, const fl_context *context, const fl_network *network,
                     const fl_schedule *schedule, unsigned records, fl_columns *columns);
void fl_pruning_release(fl_pruning *pruning);

/* Memory beyond the integrator and the result, and with a watch for each batch. */
double fl_pruning_bytes(const fl_network *network, const fl_schedule *schedule, unsigned threads);

/* Marks the edges at `place` that are tense in the integrator's batch number `index`. */
void fl_mark_tense_edges(fl_pruning *pruning, uint32_t index, uint32_t place, fl_tension tension);

/* Takes the marked edges out of the walk, and says whether there were any. */
bool fl_prune(fl_pruning *pruning, fl_pool *pool);

/* Takes a batch one step further on what the last fl_prune() left, unless it is at rest there. */
void fl_step_after_pruning(const fl_pruning *pruning, fl_batch *batch);

/* Makes a method's rounds, and leaves `round`, which starts at 1, at the last of them. */
typedef bool fl_pruner(fl_pruning *pruning, const fl_context *context, const fl_params *params);

/* All of a method whose communities are the components of the edges that `prune` leaves. */
bool fl_run_pruner(const fl_context *context, const fl_network *network, const fl_params *params,
                   const fl_schedule *schedule, unsigned records, fl_pruner *prune,
                   fl_result *result);
fl_estimate fl_estimate_pruner(const fl_network *network, const fl_schedule *schedule,
                               unsigned threads, double rounds);

/* The share of the progress that falls to one of an unknown number of rounds. */
fl_context fl_round_phase(const fl_context *context, uint32_t round, double usual_rounds);

#endif

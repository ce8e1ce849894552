/* Runs of the opinion dynamics on one network, in batches that are spread over the threads.
 *
 * A run is named by the seed, its round and its number, and batches always hold the same runs, so
 * nothing depends on the thread count. A batch takes about 200 bytes a node.
 */
#ifndef OPINION_INTEGRATOR_H
#define OPINION_INTEGRATOR_H

#include "algorithms/opinion/kernel.h"

fl_step_rule fl_step_rule_of(fl_signal signal, float gain, float step_size, float levels);

typedef struct {
    fl_step_rule rule;
    uint32_t steps, runs; /* of a run, and of a round */
    bool prunable;
    bool lockstep; /* keep all of a round's batches at once, rather than one for each thread */
} fl_schedule;

typedef struct {
    const fl_kernel *kernel;
    fl_schedule schedule;
    fl_walk walk;
    fl_batch *batches;
    uint32_t batch_count;
    atomic_bool unsettled; /* some run has reached its horizon without settling */
    fl_arena arena;
} fl_integrator;

/* The widest kernel that the processor runs; FAULTLINE_VECTORS=avx2 or baseline caps it. */
const fl_kernel *fl_choose_kernel(void);

/* `integrator` starts zeroed, must not be moved, and is to be released even after a failure. */
bool fl_integrator_init(fl_integrator *integrator, const fl_context *context,
                        const fl_network *network, const fl_schedule *schedule);
void fl_integrator_release(fl_integrator *integrator);
double fl_integrator_bytes(const fl_network *network, const fl_schedule *schedule,
                           unsigned threads);

/* How many batches an integrator keeps. */
uint32_t fl_batches_kept(const fl_schedule *schedule, unsigned threads);

/* Gives `batch` fresh opinions: those of a round's runs from `first_run` on. */
void fl_start_batch(const fl_integrator *integrator, fl_batch *batch, uint64_t seed, uint32_t round,
                    uint32_t first_run);

/* Notes whether a batch that has ended had settled. Its opinions are of no use afterwards. */
void fl_finish_batch(fl_integrator *integrator, fl_batch *batch);

/* Looks at a batch that has ended, which is the integrator's batch number `index`. Calls for
 * different indices may be concurrent. */
typedef void fl_observer(void *argument, const fl_batch *batch, uint32_t index);

/* Takes every run of a round to its end. */
bool fl_run_round(fl_integrator *integrator, const fl_context *context, uint32_t round,
                  fl_observer *observe, void *argument);

/* Runs a round and gives, by edge, the share of runs whose ends' actions finish within `epsilon`.
 * With `reverse`, each end's opinion is compared with the other's action instead. */
bool fl_score_edges(fl_integrator *integrator, const fl_context *context, uint32_t round,
                    float epsilon, float *forward, float *reverse);
double fl_score_bytes(const fl_network *network, const fl_schedule *schedule, unsigned threads,
                      bool each_way);

#endif

/* The integrator's inner loops: x ← x + h (P f(K x) − x) for a batch of runs at once.
 *
 * kernel.c is compiled once for each kind of vector instructions, and all give the same bits.
 */
#ifndef OPINION_KERNEL_H
#define OPINION_KERNEL_H

#include "algorithms/opinion/narrow.h"

enum { FL_LANES = 16 };

/* One value for each run of a batch: a cache line. */
typedef struct {
    _Alignas(64) float lane[FL_LANES];
} fl_lanes;

typedef enum { FL_SATURATION, FL_TANH, FL_STAIRCASE } fl_signal;

typedef struct {
    fl_signal signal;
    float gain, step_size, levels;
    /* An opinion rests while |P s − x| is within a tolerance: the fine one if |x| is within
     * `responsive`, where the action would follow, and else the coarse one. */
    float responsive, fine_tolerance, coarse_tolerance;
} fl_step_rule;

/* Up to FL_LANES runs that step together. Spare lanes repeat the last run. */
typedef struct {
    _Alignas(64) const fl_walk *walk;
    fl_pool *pool; /* whose idle threads may share a dense step */
    fl_step_rule rule;
    uint32_t run_count;
    fl_lanes *opinions, *actions;
    /* The places whose actions the last step may have changed. If that is all, the list is void. */
    uint32_t *changed, changed_count;
    atomic_bool moving; /* false once a step has moved no opinion */

    /* A sparse batch keeps each row's sum in `spare`, and steps only the places that are awake. */
    bool sparse;
    fl_lanes *spare;
    uint64_t *awake;
} fl_batch;

/* An edge is tense if in one of `runs`, a bit each, its ends' actions are more than `gap` apart
 * and, with `opposed`, of opposite signs. */
typedef struct {
    float gap;
    bool opposed;
    unsigned runs;
} fl_tension;

typedef struct {
    /* Draws the opinions of the runs from `first_run` on, from `stream` and the nodes' keys. */
    void (*draw)(fl_batch *batch, uint64_t stream, uint32_t first_run);
    /* Makes a batch ready to step from its opinions. */
    void (*begin)(fl_batch *batch);
    void (*step)(fl_batch *batch);
    /* Takes note that the rows of these places have been pruned. */
    void (*refresh)(fl_batch *batch, const uint32_t *places, uint32_t count);

    /* Adds, for each edge, the runs in which |source's value − target's value| < `epsilon`. */
    void (*count_agreement)(const fl_batch *batch, const fl_lanes *of_sources,
                            const fl_lanes *of_targets, float epsilon, uint32_t *counts);
    /* The largest difference in action between a place and a neighbour, in any run. */
    float (*widest_gap)(const fl_batch *batch, uint32_t place);
    /* Lists the tense arcs of a row, and returns how many there are. */
    uint32_t (*find_tense_arcs)(const fl_batch *batch, uint32_t place, fl_tension tension,
                                uint32_t *arcs);

    const fl_narrow_kernel *narrow; /* for the same vectors */
} fl_kernel;

/* The last two exist on x86-64 only. */
extern const fl_kernel fl_kernel_baseline, fl_kernel_avx2, fl_kernel_avx512;

#endif

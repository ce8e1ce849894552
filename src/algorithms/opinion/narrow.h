/* The inner loops of the balanced dynamics, in 16-bit fixed point, so that a cache line holds 32
 * runs. That suits short runs of which only rough agreement is read, and no others.
 *
 * narrow.c is compiled once for each kind of vector instructions, and all give the same bits.
 */
#ifndef OPINION_NARROW_H
#define OPINION_NARROW_H

#include "algorithms/opinion/walk.h"

enum { FL_NARROW_LANES = 32 };

/* Stands for 1 in an action, a share or a mass. */
enum { FL_WHOLE = INT16_MAX };

/* One value for each run of a batch: a cache line. */
typedef struct {
    _Alignas(64) int16_t lane[FL_NARROW_LANES];
} fl_narrow_lanes;

typedef struct {
    fl_narrow_lanes mean; /* of `actions` */
    const fl_walk *walk;
    const int16_t *shares; /* by arc; a row's add up to FL_WHOLE */
    const int16_t *masses; /* by place; a piece's add up to FL_WHOLE */
    uint64_t stream;
    uint32_t first_run, run_count;
    fl_narrow_lanes *opinions, *actions, *next_actions;
} fl_narrow_batch;

/* Sets the opinions and next actions of a piece of the places, and gives those actions' mean. */
typedef void fl_narrow_pass(const fl_narrow_batch *batch, size_t begin, size_t end,
                            fl_narrow_lanes *mean);

typedef struct {
    fl_narrow_pass *draw, *step;
    /* Adds, for each of these edges, the runs in which its ends agree. */
    void (*count_agreement)(const fl_narrow_batch *batch, size_t begin, size_t end,
                            uint32_t *counts);
} fl_narrow_kernel;

/* The last two exist on x86-64 only. */
extern const fl_narrow_kernel fl_narrow_baseline, fl_narrow_avx2, fl_narrow_avx512;

#endif

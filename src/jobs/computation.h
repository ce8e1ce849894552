/* A job's algorithm and scores, on a graph that is loaded. */
#ifndef JOBS_COMPUTATION_H
#define JOBS_COMPUTATION_H

#include "store/store.h"

#include <faultline/algorithm.h>

typedef struct {
    const fl_graph *graph;
    const fl_columns *inputs;
    const fl_algorithm *algorithm;
    fl_params params;
    fl_result result; /* starts as {0}; it may borrow from `inputs` */
} computation;

/* Sets the job's `compute_s` and, on success, its status, summary and warnings, in `arena`. */
bool computation_run(computation *work, job_record *job, fl_pool *pool, fl_monitor *monitor,
                     fl_arena *arena, fl_error *error);
void computation_release(computation *work);

#endif

/* One attempt at a claimed job: load it, run it, score it, publish it. */
#ifndef JOBS_ATTEMPT_H
#define JOBS_ATTEMPT_H

#include "store/store.h"

#include <faultline/context.h>

typedef enum { KEEP_GOING, STOP_TIMED_OUT, STOP_TAKEN_AWAY, STOP_SHUTTING_DOWN } stop_reason;

typedef struct {
    store *stored;
    fl_pool *pool;
    job_record *job;

    /* Shared with the thread that watches over the workers. */
    fl_monitor monitor;
    _Atomic double deadline; /* on clock_seconds(); 0 unless the algorithm is running */
    _Atomic stop_reason stop;
} attempt;

/* Leaves in `job` how it went: succeeded, failed, queued again, or cancelled if it was taken from
 * this worker. Strings go in `arena`. */
void attempt_run(attempt *self, fl_arena *arena);

/* From another thread. */
void attempt_stop(attempt *self, stop_reason reason);

#endif

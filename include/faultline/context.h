/* What a run takes with it into the core: threads, a seed, and a line back to its caller. */
#ifndef FAULTLINE_CONTEXT_H
#define FAULTLINE_CONTEXT_H

#include <faultline/memory.h>
#include <stdatomic.h>
#include <stdint.h>

/* Threads that any number of concurrent runs share. A NULL pool means the calling thread alone. */
typedef struct fl_pool fl_pool;

/* `threads` counts the caller of a loop, so it starts one fewer. */
fl_pool *fl_pool_new(unsigned threads, fl_error *error);
void fl_pool_free(fl_pool *pool);
FL_DEFINE_OWNED(fl_pool, fl_pool_free)
unsigned fl_pool_threads(const fl_pool *pool);

/* `slot` is below fl_pool_threads(), and no two calls of one loop hold the same slot at once. */
typedef void fl_task(void *argument, size_t begin, size_t end, unsigned slot);

/* Calls `task` on [0, grain), [grain, 2 grain), ... up to `count`, and returns when all are done.
 * The pieces are the same at any thread count; their order and slots are not. Loops may nest. */
void fl_parallel(fl_pool *pool, size_t count, size_t grain, fl_task *task, void *argument);

/* Shared with whoever watches a run from another thread. */
typedef struct {
    atomic_bool cancelled;
    _Atomic double progress; /* from 0 to 1, never falling */
} fl_monitor;

typedef struct {
    fl_pool *pool;
    fl_monitor *monitor; /* may be NULL */
    fl_error *error;
    uint64_t seed;
    double progress_start, progress_span; /* this phase's part of the whole run */
} fl_context;

/* The context of a phase that takes this one's progress from `start` to `end`. */
fl_context fl_phase(const fl_context *context, double start, double end);

/* These two are safe inside a task. `done` is the finished share of this phase. */
void fl_report_progress(const fl_context *context, double done);
bool fl_is_cancelled(const fl_context *context);

/* Reports progress, and fails with FL_CANCELLED if the run should stop. Not for use in a task. */
bool fl_checkpoint(const fl_context *context, double done);

#endif

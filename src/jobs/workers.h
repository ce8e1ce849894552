/* The threads that take jobs from the store's queue and run them. */
#ifndef JOBS_WORKERS_H
#define JOBS_WORKERS_H

#include "jobs/computation.h"
#include "jobs/watch.h"
#include "store/store.h"
#include "support/settings.h"

typedef struct workers workers;

/* `changes` must be told of every change in the store. */
workers *workers_start(store *stored, watch_list *changes, const settings *chosen, fl_error *error);

/* Gives running jobs a moment to finish, and puts the rest back in the queue. */
void workers_stop(workers *self);

/* Stops them first, if need be. */
void workers_free(workers *self);
FL_DEFINE_OWNED(workers, workers_free)

/* Computes a job that is not stored yet on the caller's thread, taking turns with other callers.
 * False where this server has no workers, or the job did not succeed. */
bool workers_compute_here(workers *self, computation *work, job_record *job, fl_arena *arena);

/* Logs and counts the end of an attempt. */
void workers_record(workers *self, const job_record *job);

void workers_print_metrics(workers *self, fl_buffer *out);

#endif

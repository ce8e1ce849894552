/* The threads that take jobs from the store's queue and run them. */
#ifndef JOBS_WORKERS_H
#define JOBS_WORKERS_H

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

void workers_print_metrics(workers *self, fl_buffer *out);

#endif

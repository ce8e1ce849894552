/* From a request to a queued job. All that can be refused is refused here, before any work. */
#ifndef JOBS_ADMISSION_H
#define JOBS_ADMISSION_H

#include "jobs/request.h"
#include "jobs/workers.h"

typedef struct {
    const job_request *asked;
    const pinned_graph *graph;
    fl_warnings warnings; /* of the upload, if the graph came with the request */
    const char *request_id, *idempotency_key; /* the key may be NULL */
    double wait_s;                            /* NaN where the client does not wait */
} application;

/* {params, estimate, warnings}, storing nothing. */
json_t *admission_dry_run(store *stored, const settings *limits, const application *applied,
                          fl_error *error);

/* The job may have succeeded already. */
job_record *admission_submit(store *stored, workers *team, const settings *limits,
                             const application *applied, fl_arena *arena, fl_error *error);

#endif

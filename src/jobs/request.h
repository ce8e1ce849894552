/* What a client asks of a job, from the envelope and the query together. */
#ifndef JOBS_REQUEST_H
#define JOBS_REQUEST_H

#include "support/options.h"

#include <faultline/algorithm.h>
#include <jansson.h>

/* Starts as {0}. */
typedef struct {
    json_t *envelope; /* with the query merged in; all below points into it */
    const fl_algorithm *algorithm;
    const char *graph_id, *name; /* or NULL */
    json_t *given_params, *truth;
    fl_params params;
    double timeout_s; /* infinite unless given */
} job_request;

/* `envelope` may be NULL. */
bool job_request_read(json_t *envelope, options *query, job_request *asked, fl_error *error);
void job_request_release(job_request *asked);

#endif

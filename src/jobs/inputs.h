/* What a job needs for each node: truth, labels, a warm start, first opinions. They are resolved
 * to columns at admission, so that a job never depends on anything that can be deleted. */
#ifndef JOBS_INPUTS_H
#define JOBS_INPUTS_H

#include "jobs/request.h"
#include "store/store.h"

bool inputs_resolve(store *stored, const job_request *asked, const fl_graph *graph,
                    fl_columns *inputs, fl_warnings *warnings, fl_error *error);

/* Points the per-node parameters at their columns. */
void inputs_attach(const fl_columns *inputs, fl_params *params);

#endif

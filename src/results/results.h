/* A stored result and a query in, rows out.
 *
 * Each function takes the keys that it knows from `query`, and the caller finishes it. A stream
 * borrows the graphs and columns that it was opened on, but not the query.
 */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "formats/stream.h"
#include "store/store.h"
#include "support/options.h"

/* A job that has succeeded. Besides the algorithm's columns (see algorithm.h), a job with truth has
 * `truth.label` (U32 by node, or FL_NONE) and the scalars `truth.names` (by label). */
typedef struct {
    const job_record *job;
    const fl_graph *graph;
    const fl_columns *columns;
} outcome;

extern const char *const table_names[]; /* NULL-terminated */

/* FL_NOT_FOUND unless a job of this algorithm has the table `name`. */
bool results_check_table(const char *algorithm, const char *name, fl_error *error);

/* The most memory that opening any one stream on this graph takes. A comparison takes the sum for
 * its two graphs. */
uint64_t results_memory_estimate(const fl_graph *graph);

/* {"NAME":[rows],"total":N}, or CSV by `format` or else by `prefers_csv`. */
stream *open_table(const outcome *source, const char *name, options *query, bool prefers_csv,
                   fl_error *error);

/* The whole table as a bare JSON array, to be put inside the job. Takes `level` and `tau` only. */
stream *open_included_table(const outcome *source, const char *name, options *query,
                            fl_error *error);

stream *open_comparison(const outcome *first, const outcome *second, options *query,
                        fl_error *error);
stream *open_result_export(const outcome *source, options *query, fl_error *error);
stream *open_graph_export(const fl_graph *graph, options *query, fl_error *error);

#endif

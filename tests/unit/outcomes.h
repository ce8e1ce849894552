/* Hand-made results, and reading streams to their end. */
#ifndef TESTS_OUTCOMES_H
#define TESTS_OUTCOMES_H

#include "results/results.h"
#include "tests/support/fixtures.h"

typedef struct {
    job_record job;
    fl_graph *graph;
    fl_columns columns;
    fl_buffer reply; /* the latest, with a NUL after it */
    fl_error error;  /* of the latest refusal */
} mock_job;

/* Takes `graph`. The parameters and the summary start as {}. */
mock_job mock_job_of(const char *algorithm, fl_graph *graph);
void mock_job_release(mock_job *mock);

/* Adds a column of one value a row. */
#define MOCK_COLUMN(mock, name, type, c_type, ...)                                                 \
    mock_column(mock, name, type, (c_type[]){__VA_ARGS__}, FL_COUNT(((c_type[]){__VA_ARGS__})), 1)
#define MOCK_LABELS(mock, name, ...) MOCK_COLUMN(mock, name, FL_U32, uint32_t, __VA_ARGS__)
void mock_column(mock_job *mock, const char *name, fl_type type, const void *values, size_t rows,
                 size_t width);

/* SER on TWO_TRIANGLES at tau 1, where only {0,1} and {3,4,5} hold. At 0.95 node 2 joins the first,
 * and at 0.25 all are one. */
mock_job mock_ser(void);

/* A real run. Takes `graph`. `settings` is as for params_of(), and `params` says the same in JSON,
 * as far as results read it. */
mock_job mock_run(const fl_algorithm *algorithm, fl_graph *graph, const char *settings,
                  const char *params);

/* `request` is a table, "export", "graph" or "compare" (with `other`), and then "?key=value&...".
 * Gives the reply, or NULL for a refusal. */
const char *mock_try(mock_job *mock, const mock_job *other, const char *request);

/* These fail the test on a refusal. */
const char *mock_get(mock_job *mock, const char *request);
json_t *mock_get_json(mock_job *mock, const char *request);

void assert_refused(mock_job *mock, const char *request, fl_status status, const char *code,
                    const char *part_of_message);

/* `expected` has ' for ". */
void assert_reply(const char *reply, const char *expected);

/* Closes `source`, and returns the length of its longest piece. */
size_t drain(stream *source, fl_buffer *reply);

#endif

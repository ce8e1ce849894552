/* A store on a fresh database of either kind, for one API_TEST. All of these fail the test rather
 * than return an error, and what they give lasts until it ends. */
#ifndef TESTS_STORE_FIXTURE_H
#define TESTS_STORE_FIXTURE_H

#include "store/store.h"
#include "tests/api/harness.h"
#include "tests/support/fixtures.h"

#include <stdatomic.h>
#include <sys/resource.h>

typedef struct {
    store *store; /* NULL while it is closed */
    store_config config;
    fl_arena arena;
    fl_error error;
    atomic_int status_changes, progress_changes, blanket_changes;
} test_store;

/* Fields of the config that are left out get generous values, and a fresh database. */
#define open_store(...) open_configured_store((store_config){__VA_ARGS__})
test_store *open_configured_store(store_config config);
void close_store(test_store *t);

/* To the database this is a crash, as a store writes nothing when it closes. */
void reopen_store(test_store *t);

#define must(t, call) assert_succeeds(call, (t)->error)
#define assert_refused(t, call, expected)                                                          \
    do {                                                                                           \
        assert_false(call);                                                                        \
        if ((t)->error.status != (expected))                                                       \
            fail_with("%s is not %s: %s", #call, #expected, (t)->error.message);                   \
    } while (0)

/* A number from the database itself. */
long sql_number(const test_store *t, const char *format, ...) FL_PRINTF(2);

/* A ring on the ids 0, 1, ..., in which each node is tied to the next `reach`. */
fl_graph *lattice(uint32_t nodes, uint32_t reach);

/* The caller unpins these two. */
pinned_graph *adopt(test_store *t, fl_graph *graph);
pinned_graph *adopt_and_save(test_store *t, fl_graph *graph);

/* Inline, small, and with room in the queue. */
job_submission submission_on(const pinned_graph *graph);
job_record *submit(test_store *t, job_submission submission);
job_record *submit_triangles(test_store *t);
job_record *stored_job(test_store *t, const char *id);

/* NULL if there is none. */
job_record *claim(test_store *t);

/* One community, and a series of `steps` values 0, 1, ... to give it any size. */
fl_columns result_of(uint32_t nodes, size_t steps);

/* Publishes result_of() as a success, and gives the outcome. */
bool try_to_finish(test_store *t, job_record *job, uint32_t nodes, size_t steps);

/* Submits, claims and publishes a job on TWO_TRIANGLES. */
job_record *finished_job(test_store *t, size_t steps);

/* Maintains the store until it holds this many chunks and nothing loose. */
void sweep_down_to(test_store *t, long chunks);

/* For the whole process. Give the second to at_test_end(). */
void limit_file_size(rlim_t bytes);
bool lift_file_limit(void *unused);

#endif

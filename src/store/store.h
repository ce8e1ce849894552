/* Graphs, jobs and results in SQL, and the cache of those that are loaded. Every function may be
 * called from any thread, and what one reports as done is on disk.
 *
 * Any call can fail with FL_UNAVAILABLE (no connection, or no memory) or FL_DISK_FULL; both heal
 * by themselves. An id that is not stored gives FL_NOT_FOUND.
 */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "support/clock.h"

#include <faultline/columns.h>
#include <faultline/graph.h>

typedef struct store store;

/* 32 hexadecimal digits. */
enum { STORE_ID_SIZE = 33 };

typedef struct {
    const char *location;  /* a file, or postgresql://... */
    uint64_t memory_bytes; /* the one budget for uploads, the cache and running jobs */
    double lease_s;        /* how long a silent worker keeps a job in a shared store */
    double retention_s;    /* 0 keeps everything */

    /* Called from any thread, with no lock held, after a job was added, changed or deleted by any
     * server. `progress_only` says that no wait ends and no work came. A NULL id means that any job
     * may have changed. */
    void (*on_change)(void *listener, const char *job_id, bool progress_only);
    void *listener;
} store_config;

/* Creates or migrates the schema, and queues again what a crash left running. */
store *store_open(const store_config *config, fl_error *error);
void store_close(store *self);
FL_DEFINE_OWNED(store, store_close)

bool store_ping(store *self, fl_error *error);

/* To be called every second: takes back expired leases, applies the retention, sweeps orphaned
 * chunks and gives space back, a bounded amount at a time. */
bool store_maintain(store *self, fl_error *error);

/* Where a large upload may wait. */
const char *store_spool_directory(const store *self);

/* These two work on a store of either kind that a server is using. The target is a new file, or an
 * empty PostgreSQL database. */
bool store_backup(const char *location, const char *target_file, fl_error *error);
bool store_copy(const char *from_location, const char *to_location, fl_error *error);

/* ---- Memory ---- */

/* Starts as {0}. */
typedef struct {
    store *owner;
    uint64_t bytes;
} reservation;

/* Makes the reservation `bytes` in all, or leaves it as it was. Never waits. Evicts from the cache
 * first. FL_TOO_LARGE if it can never fit, FL_UNAVAILABLE if it does not fit now. */
bool store_reserve(store *self, uint64_t bytes, reservation *reserved, fl_error *error);
void reservation_release(reservation *reserved);

typedef struct {
    uint64_t capacity;
    uint64_t held;   /* reserved or pinned */
    uint64_t cached; /* evictable */
} memory_usage;

memory_usage store_memory(store *self);

/* ---- Graphs ---- */

/* Immutable, and in memory until it is unpinned, even if it is deleted meanwhile. */
typedef struct {
    char id[STORE_ID_SIZE];
    const fl_graph *graph;
} pinned_graph;

/* Takes `graph`, even on failure, and names it by its content. Stores nothing. The memory that it
 * was built in, if any, is released as the cache takes over the charge. */
pinned_graph *store_adopt_graph(store *self, fl_graph *graph, reservation *built_in,
                                fl_error *error);
pinned_graph *store_pin_graph(store *self, const char *id, fl_error *error);
void store_unpin_graph(pinned_graph *pinned);
FL_DEFINE_OWNED(pinned_graph, store_unpin_graph)

typedef struct {
    char id[STORE_ID_SIZE];
    int64_t sequence;
    uint32_t nodes, edges, self_loops, components;
    bool weighted;
    const char *attributes; /* a JSON array of names */
    timestamp created_at;
} graph_record;

/* Newest first, below the sequence number `before` unless that is 0. */
typedef struct {
    int64_t before;
    uint32_t limit;
} store_page;

/* Records and their strings are allocated in `arena`. */
bool store_save_graph(store *self, const pinned_graph *pinned, bool *created, fl_error *error);
graph_record *store_get_graph(store *self, const char *id, fl_arena *arena, fl_error *error);
graph_record *store_list_graphs(store *self, store_page page, size_t *count, fl_arena *arena,
                                fl_error *error);

/* FL_CONFLICT while jobs use it, unless `cascade` deletes them too. */
bool store_delete_graph(store *self, const char *id, bool cascade, fl_error *error);

/* ---- Jobs ---- */

typedef enum { JOB_QUEUED, JOB_RUNNING, JOB_SUCCEEDED, JOB_FAILED, JOB_CANCELLED } job_status;
enum { JOB_STATUS_COUNT = JOB_CANCELLED + 1 };
extern const char *const job_status_names[]; /* NULL-terminated */

static inline bool job_has_ended(job_status status)
{
    return status >= JOB_SUCCEEDED;
}

typedef struct {
    /* What was asked. */
    const char *name; /* may be NULL */
    const char *algorithm;
    const char *params; /* JSON */
    const char *request_id;
    double timeout_s;
    uint64_t memory_bytes; /* to run it, with its graph */
    bool small;            /* quick enough to pass the others */

    /* What came of it: JSON, or NULL. Warnings start as those of the upload. */
    const char *warnings, *summary, *problem;
    double compute_s;

    /* Kept by the store. Times are 0 until they have come. */
    char id[STORE_ID_SIZE], graph_id[STORE_ID_SIZE];
    int64_t sequence;
    int64_t attempt; /* the token of the latest claim */
    job_status status;
    double progress;
    timestamp created_at, started_at, finished_at, updated_at;
} job_record;

typedef struct {
    job_record job;
    const pinned_graph *graph;
    bool graph_is_inline;     /* save it along with the job if it is not stored yet */
    const fl_columns *inputs; /* per-node data that the run needs; may be empty */
    const fl_columns *result; /* NULL, unless `job` has succeeded already */
    const char *idempotency_key, *fingerprint; /* both or neither */
    uint32_t max_queued;
} job_submission;

/* Stores all of it or nothing. Gives the first job again for a known key and fingerprint, and
 * FL_INVALID for a known key with another. FL_BUSY when the queue is full. */
job_record *store_submit(store *self, const job_submission *submission, fl_arena *arena,
                         fl_error *error);

/* The same look-up of a key alone. `*job` is NULL where the key is new. */
bool store_find_submitted(store *self, const char *idempotency_key, const char *fingerprint,
                          job_record **job, fl_arena *arena, fl_error *error);

job_record *store_get_job(store *self, const char *id, fl_arena *arena, fl_error *error);

/* NULL and 0 match all. */
typedef struct {
    const char *status, *algorithm, *graph_id, *name;
    timestamp updated_after; /* a change is stamped before it commits, so overlap the polls */
    store_page page;
} job_filter;

/* `params` is the JSON null where it would be over 16 KB. */
job_record *store_list_jobs(store *self, const job_filter *filter, size_t *count, fl_arena *arena,
                            fl_error *error);

typedef struct {
    uint64_t queued, running;
    timestamp now; /* on the store's clock */
} queue_state;

bool store_queue_state(store *self, queue_state *state, fl_error *error);

/* Cancelling a job that has ended changes nothing. Both work on a full disk. */
bool store_cancel_job(store *self, const char *id, fl_error *error);
bool store_delete_job(store *self, const char *id, fl_error *error);

/* ---- A worker's side. Each call after the claim fails with FL_CANCELLED once the job is no longer
 * running under this attempt. ---- */

/* Claims the oldest job that can ever fit in this server's memory, if it fits now; `*job` is NULL
 * otherwise. It reserves nothing. After a failure, or a job that did not fit, store_maintain()
 * calls on_change. A job that crashes have cut short five times fails instead of being queued. */
bool store_claim(store *self, bool small_only, job_record **job, fl_arena *arena, fl_error *error);
bool store_load_inputs(store *self, const job_record *job, fl_columns *inputs, fl_error *error);

/* Extends the lease. Progress need not survive a power cut. */
bool store_renew(store *self, const job_record *job, double progress, fl_error *error);

/* Puts the job back in the queue at no cost in attempts. */
bool store_requeue(store *self, const job_record *job, fl_error *error);

/* Ends the job with its `status`, `warnings`, `summary`, `problem` and `compute_s`. `result` is
 * NULL for a failure. Safe to repeat: it succeeds again if an earlier call went through. */
bool store_publish(store *self, const job_record *job, const fl_columns *result, fl_error *error);

/* ---- Results ---- */

typedef struct {
    fl_columns columns;
} pinned_result;

/* For a job that has succeeded. The columns have been checked against `graph`: their lengths fit,
 * and every node and label in them is in range. */
pinned_result *store_pin_result(store *self, const job_record *job, const fl_graph *graph,
                                fl_error *error);
void store_unpin_result(pinned_result *pinned);
FL_DEFINE_OWNED(pinned_result, store_unpin_result)

#endif

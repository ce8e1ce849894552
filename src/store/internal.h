/* What the files that implement store.h share. */
#ifndef STORE_INTERNAL_H
#define STORE_INTERNAL_H

#include "store/cache.h"
#include "store/storage.h"

#include <stdatomic.h>

/* What one row and its index entries may add to the database. */
enum { ROW_BYTES = 4096 };

struct store {
    fl_arena arena;
    store_config config; /* without its location */
    const char *spool_directory;
    store_id origin; /* tells this server's messages from the others' */
    database *pool;
    cache memory;
    atomic_bool claim_put_off; /* a job waits for room, whose coming no change will announce */
};

/* Tells the listeners of all servers. Call it with no session open. */
void store_announce(store *self, const char *job_id, bool progress_only);

/* ---- graphs.c ---- */

/* A graph on its way into the database. Starts as {0}. */
typedef struct {
    staged_storage storage; /* nothing is staged if the graph was found stored */
    const pinned_graph *pinned;
    uint32_t components;
    fl_buffer attributes;
} staged_graph;

bool graph_stage(store *self, const pinned_graph *pinned, staged_graph *staged, fl_error *error);
void staged_graph_release(staged_graph *staged);
uint64_t graph_growth(const staged_graph *staged);

/* True if the graph is new. */
bool graph_insert(session *db, const staged_graph *staged);

/* Keeps the graph from being deleted before the transaction ends. */
void graph_hold(session *db, const char *id);

bool graph_not_found(session *db, const char *id);

/* ---- jobs.c ---- */

job_record *job_select(session *db, const char *id, fl_arena *arena);
bool job_not_found(session *db, const char *id);

/* ---- queue.c ---- */

#define JOB_BACK_IN_QUEUE                                                                          \
    "status = 'queued', attempt = 0, progress = 0, started_at = 0, updated_at = store_now()"

/* Takes the running jobs away from workers that are gone: all of them, or in a shared database
 * those whose lease has run out. */
bool queue_recover(store *self, fl_error *error);

/* ---- deletion.c ---- */

/* Deletes one batch of what is older than the retention. */
bool retention_apply(store *self, bool *more, fl_error *error);

#endif

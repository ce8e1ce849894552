/* Deleting jobs and graphs, on request and by age.
 *
 * Only rows go here, a batch to a transaction; their chunks are left to the sweep. What is loaded
 * stays in memory for as long as it is pinned.
 */
#include "store/internal.h"

enum { BATCH = 128 };

typedef struct {
    store_id ids[BATCH];
    size_t count;
} id_batch;

static void collect(session *db, const sql_value *row, id_batch *batch)
{
    for (batch->count = 0; row && batch->count < BATCH; row = sql_next(db))
        id_copy(batch->ids[batch->count++].text, row[0].bytes);
}

/* Runs a DELETE that returns two storage ids, and discards those. False if it found no row. */
static bool remove_owner(session *db, const char *text, const char *id)
{
    const sql_value *row = sql_query(db, text, sql_text(id));
    if (!row)
        return false;
    store_id first, second;
    id_copy(first.text, row[0].bytes);
    id_copy(second.text, row[1].bytes);
    storage_discard(db, &first);
    storage_discard(db, &second);
    return true;
}

static bool remove_job(session *db, const char *id)
{
    return remove_owner(
        db, "DELETE FROM jobs WHERE id = $1 RETURNING input_storage, result_storage", id);
}

/* The graph must be locked already, so that this sees every job that was submitted with it. */
static bool remove_graph_if_unused(session *db, const char *id)
{
    return remove_owner(db,
                        "DELETE FROM graphs WHERE id = $1 AND NOT EXISTS "
                        "(SELECT 1 FROM jobs WHERE graph_id = $1) RETURNING storage, ''",
                        id);
}

static void forget(store *self, cache_kind kind, const id_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        cache_forget(&self->memory, kind, batch->ids[i].text);
        if (kind == CACHED_RESULT)
            store_announce(self, batch->ids[i].text, false);
    }
}

/* ---- On request ---- */

bool store_delete_job(store *self, const char *id, fl_error *error)
{
    FL_AUTO(session) db = session_write(self->pool, (write_plan){.alone = true}, error);
    if (!remove_job(&db, id))
        job_not_found(&db, id);
    if (!session_commit(&db))
        return false;
    cache_forget(&self->memory, CACHED_RESULT, id);
    store_announce(self, id, false);
    return true;
}

static bool delete_graph_step(store *self, const char *id, bool cascade, bool *done,
                              fl_error *error)
{
    id_batch jobs = {0};
    FL_AUTO(session) db = session_write(self->pool, (write_plan){.alone = true}, error);
    if (!sql_query(&db, "SELECT 1 FROM graphs WHERE id = $1{| FOR UPDATE}", sql_text(id)))
        return graph_not_found(&db, id);
    if (cascade)
        collect(&db,
                sql_query(&db, "SELECT id FROM jobs WHERE graph_id = $1 ORDER BY sequence LIMIT $2",
                          sql_text(id), sql_integer(BATCH)),
                &jobs);
    for (size_t i = 0; i < jobs.count; i++)
        remove_job(&db, jobs.ids[i].text);

    *done = remove_graph_if_unused(&db, id);
    if (!*done && !cascade)
        return session_fail(&db, FL_CONFLICT, "graph_in_use",
                            "Jobs still use graph %s; delete them first, or add ?cascade=true.",
                            id);
    if (session_commit(&db))
        forget(self, CACHED_RESULT, &jobs);
    return !db.failed;
}

bool store_delete_graph(store *self, const char *id, bool cascade, fl_error *error)
{
    for (bool done = false; !done;)
        if (!delete_graph_step(self, id, cascade, &done, error))
            return false;
    cache_forget(&self->memory, CACHED_GRAPH, id);
    return true;
}

/* ---- By age ---- */

typedef struct {
    const char *find, *find_and_lock;
    bool (*remove)(session *db, const char *id);
    cache_kind kind;
} expiry_rule;

#define AND_LOCKING(query) query, query "{| FOR UPDATE SKIP LOCKED}"

/* A job that has ended is never updated, so its last update is its end. */
static const expiry_rule expiry_rules[] = {
    {AND_LOCKING("SELECT id FROM jobs WHERE updated_at < store_now() - $1 AND finished_at > 0 "
                 "ORDER BY updated_at LIMIT $2"),
     remove_job, CACHED_RESULT},
    {AND_LOCKING("SELECT id FROM graphs WHERE saved_at < store_now() - $1 AND NOT EXISTS "
                 "(SELECT 1 FROM jobs WHERE graph_id = graphs.id) ORDER BY saved_at LIMIT $2"),
     remove_graph_if_unused, CACHED_GRAPH},
};

static bool expire(store *self, const expiry_rule *rule, bool *more, fl_error *error)
{
    sql_value age = sql_seconds(self->config.retention_s);
    FL_AUTO(session) look = session_read(self->pool, error);
    bool any = sql_query(&look, rule->find, age, sql_integer(1));
    if (!session_commit(&look) || !any)
        return !look.failed;

    id_batch batch;
    FL_AUTO(session) db =
        session_write(self->pool, (write_plan){.lazy = true, .alone = true}, error);
    collect(&db, sql_query(&db, rule->find_and_lock, age, sql_integer(BATCH)), &batch);
    for (size_t i = 0; i < batch.count; i++)
        rule->remove(&db, batch.ids[i].text);
    if (session_commit(&db))
        forget(self, rule->kind, &batch);
    *more |= batch.count == BATCH;
    return !db.failed;
}

bool retention_apply(store *self, bool *more, fl_error *error)
{
    *more = false;
    for (size_t i = 0; self->config.retention_s > 0 && i < FL_COUNT(expiry_rules); i++)
        if (!expire(self, &expiry_rules[i], more, error))
            return false;
    return true;
}

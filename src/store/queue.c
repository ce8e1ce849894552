/* A worker's side of jobs. The database is the queue.
 *
 * A claim marks a job as running under a new token. Every later change by the worker requires the
 * job to be running under that token still, so one that was cancelled, deleted, or taken back from
 * a stalled worker cannot be published late. Only publishing waits for the disk: a claim that a
 * power cut undoes leaves the job queued, which is right.
 */
#include "store/internal.h"

#define STILL_MINE " WHERE id = $1 AND attempt = $2 AND {+|}status = 'running'"

static bool job_was_taken(session *db, const job_record *job)
{
    return session_fail(db, FL_CANCELLED, "cancelled",
                        "Job %s was cancelled, deleted or given to another worker.", job->id);
}

/* ---- Claiming ---- */

#define FIND_OLDEST(condition)                                                                     \
    "SELECT id, memory_bytes, graph_id FROM jobs WHERE status = 'queued'" condition                \
    " AND memory_bytes <= $1 ORDER BY sequence LIMIT 1"
#define UNLESS_TAKEN "{| FOR UPDATE SKIP LOCKED}"

static bool find_next(store *self, session *db, bool small_only, store_id *id)
{
    static const char *const queries[2][2] = {
        {FIND_OLDEST(""), FIND_OLDEST("") UNLESS_TAKEN},
        {FIND_OLDEST(" AND small = 1"), FIND_OLDEST(" AND small = 1") UNLESS_TAKEN},
    };
    uint64_t capacity = self->config.memory_bytes;
    const sql_value *row = sql_query(db, queries[small_only][db->in_transaction],
                                     sql_integer((int64_t)FL_MIN(capacity, INT64_MAX)));
    if (!row)
        return false;
    id_copy(id->text, row[0].bytes);
    store_id graph;
    id_copy(graph.text, row[2].bytes);
    bool fits = (uint64_t)row[1].integer <= cache_room_beside(&self->memory, graph.text);
    if (!fits)
        atomic_store(&self->claim_put_off, true);
    return fits;
}

static bool try_to_claim(store *self, bool small_only, job_record **job, fl_arena *arena,
                         fl_error *error)
{
    store_id id;
    FL_AUTO(session) look = session_read(self->pool, error);
    bool found = find_next(self, &look, small_only, &id);
    if (!session_commit(&look) || !found)
        return !look.failed;

    /* A job that is started with no room for its result would only be computed in vain. */
    write_plan plan = {.growth = ROW_BYTES, .lazy = true};
    FL_AUTO(session) db = session_write(self->pool, plan, error);
    if (!find_next(self, &db, small_only, &id))
        return !db.failed;

    /* The token is the time: a counter that a crash had set back would give the same one twice. */
    sql_change(
        &db,
        "UPDATE jobs SET status = 'running', attempt = store_now(), started_at = store_now(), "
        "updated_at = store_now(), lease_until = store_now() + $2 WHERE id = $1",
        sql_text(id.text), sql_seconds(self->config.lease_s));
    job_record *claimed = job_select(&db, id.text, arena);
    if (!session_commit(&db))
        return false;
    *job = claimed;
    store_announce(self, id.text, false);
    return true;
}

bool store_claim(store *self, bool small_only, job_record **job, fl_arena *arena, fl_error *error)
{
    *job = NULL;
    if (try_to_claim(self, small_only, job, arena, error))
        return true;
    atomic_store(&self->claim_put_off, true);
    return false;
}

/* ---- Running ---- */

bool store_renew(store *self, const job_record *job, double progress, fl_error *error)
{
    progress = progress > 0 ? FL_MIN(progress, 1) : 0;
    FL_AUTO(session) db = session_write(self->pool, (write_plan){.lazy = true}, error);
    const sql_value *row =
        sql_query(&db,
                  "UPDATE jobs SET lease_until = store_now() + $3, progress = $4, updated_at = "
                  "CASE WHEN progress = $4 THEN updated_at ELSE store_now() END" STILL_MINE
                  " RETURNING updated_at = store_now()",
                  sql_text(job->id), sql_integer(job->attempt), sql_seconds(self->config.lease_s),
                  sql_real(progress));
    if (!row)
        return job_was_taken(&db, job);
    bool moved = row[0].integer != 0;
    if (session_commit(&db) && moved)
        store_announce(self, job->id, true);
    return !db.failed;
}

/* Durable, or a power cut after a clean shutdown would count as a crash. */
bool store_requeue(store *self, const job_record *job, fl_error *error)
{
    FL_AUTO(session) db = session_write(self->pool, (write_plan){0}, error);
    if (!sql_change(&db, "UPDATE jobs SET " JOB_BACK_IN_QUEUE STILL_MINE, sql_text(job->id),
                    sql_integer(job->attempt)))
        return job_was_taken(&db, job);
    if (session_commit(&db))
        store_announce(self, job->id, false);
    return !db.failed;
}

static bool end_job(store *self, const job_record *job, const fl_columns *result, fl_error *error)
{
    FL_AUTO(staged_storage) staged = {0};
    if (result && !storage_stage(self->pool, result, &staged, error))
        return false;

    FL_AUTO(session) db =
        session_write(self->pool, (write_plan){.growth = staged.tail.length}, error);
    sql_value status = sql_text(job_status_names[job->status]);
    if (sql_change(&db,
                   "UPDATE jobs SET status = $3, warnings = $4, summary = $5, problem = $6, "
                   "compute_s = $7, result_storage = $8, finished_at = store_now(), "
                   "updated_at = store_now(), "
                   "progress = CASE WHEN $3 = 'succeeded' THEN 1 ELSE progress END" STILL_MINE,
                   sql_text(job->id), sql_integer(job->attempt), status, sql_text(job->warnings),
                   sql_text(job->summary), sql_text(job->problem), sql_real(job->compute_s),
                   storage_id(&staged)))
        storage_attach(&db, &staged);
    /* An earlier call may have been committed although its caller never heard so. */
    else if (!sql_query(&db,
                        "SELECT 1 FROM jobs WHERE id = $1 AND attempt = $2 AND {+|}status = $3",
                        sql_text(job->id), sql_integer(job->attempt), status))
        job_was_taken(&db, job);
    return session_commit(&db);
}

bool store_publish(store *self, const job_record *job, const fl_columns *result, fl_error *error)
{
    if (!end_job(self, job, result, error))
        return false;
    store_announce(self, job->id, false);
    return true;
}

/* ---- Recovering ---- */

#define ABANDONED                                                                                  \
    "SELECT sequence FROM jobs WHERE status = 'running'{| AND lease_until < store_now()}"

enum { MAX_ATTEMPTS = 5 };

static const char TOO_MANY_ATTEMPTS[] =
    "{\"type\":\"about:blank\",\"title\":\"Internal Server Error\",\"status\":500,"
    "\"code\":\"too_many_attempts\",\"detail\":\"Five times the server that ran this job crashed "
    "or went silent; check its log and its memory, then submit the job again.\"}";

bool queue_recover(store *self, fl_error *error)
{
    FL_AUTO(session) look = session_read(self->pool, error);
    bool any = sql_query(&look, ABANDONED " LIMIT 1");
    if (!session_commit(&look) || !any)
        return !look.failed;

    FL_AUTO(session) db = session_write(self->pool, (write_plan){.alone = true}, error);
    sql_change(
        &db,
        "UPDATE jobs SET status = 'failed', crashes = crashes + 1, attempt = 0, problem = $2, "
        "finished_at = store_now(), updated_at = store_now() "
        "WHERE sequence IN (" ABANDONED " AND crashes + 1 >= $1" UNLESS_TAKEN ")",
        sql_integer(MAX_ATTEMPTS), sql_text(TOO_MANY_ATTEMPTS));
    sql_change(&db,
               "UPDATE jobs SET crashes = crashes + 1, " JOB_BACK_IN_QUEUE
               " WHERE sequence IN (" ABANDONED " AND crashes + 1 < $1" UNLESS_TAKEN ")",
               sql_integer(MAX_ATTEMPTS));

    /* A database's only server recovers as it opens, when it has nobody to tell yet. */
    if (session_commit(&db) && database_is_shared(self->pool))
        store_announce(self, NULL, false);
    return !db.failed;
}

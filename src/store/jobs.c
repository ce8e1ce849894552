/* A client's side of jobs: submitting, reading, listing and cancelling. */
#include "store/internal.h"

const char *const job_status_names[] = {"queued", "running",   "succeeded",
                                        "failed", "cancelled", NULL};

bool job_not_found(session *db, const char *id)
{
    return session_fail(db, FL_NOT_FOUND, "job_not_found",
                        "There is no job \"%.80s\"; it may have been deleted.", id);
}

/* ---- Reading ---- */

#define JOB_COLUMNS(params)                                                                        \
    "sequence, id, graph_id, status, progress, attempt, created_at, started_at, finished_at, "     \
    "updated_at, small, memory_bytes, timeout_s, compute_s, request_id, name, algorithm, " params  \
    ", warnings, summary, problem"

/* A value for each node makes parameters as large as the graph, and a page holds many jobs. */
#define SHORT_PARAMS "CASE WHEN {length|octet_length}(params) > 16384 THEN 'null' ELSE params END"

static job_status read_status(const char *name)
{
    for (job_status status = 0; name && job_status_names[status]; status++)
        if (strcmp(name, job_status_names[status]) == 0)
            return status;
    return JOB_FAILED;
}

static job_record read_record(session *db, const sql_value *row, fl_arena *arena)
{
    job_record job = {.sequence = (row++)->integer};
    id_copy(job.id, (row++)->bytes);
    id_copy(job.graph_id, (row++)->bytes);
    job.status = read_status((row++)->bytes);
    job.progress = (row++)->real;
    job.attempt = (row++)->integer;
    job.created_at = (row++)->integer;
    job.started_at = (row++)->integer;
    job.finished_at = (row++)->integer;
    job.updated_at = (row++)->integer;
    job.small = (row++)->integer != 0;
    job.memory_bytes = (uint64_t)(row++)->integer;
    job.timeout_s = (row++)->real;
    job.compute_s = (row++)->real;
    const char **texts[] = {&job.request_id, &job.name,    &job.algorithm, &job.params,
                            &job.warnings,   &job.summary, &job.problem};
    for (size_t i = 0; i < FL_COUNT(texts); i++)
        *texts[i] = sql_keep_text(db, row[i], arena);
    if (!job.algorithm || !job.params)
        (void)session_fail(db, FL_INTERNAL, DAMAGED_DATA,
                           "The record of job %s is damaged; delete it, or restore a backup.",
                           job.id);
    return job;
}

job_record *job_select(session *db, const char *id, fl_arena *arena)
{
    const sql_value *row =
        sql_query(db, "SELECT " JOB_COLUMNS("params") " FROM jobs WHERE id = $1", sql_text(id));
    if (!row) {
        job_not_found(db, id);
        return NULL;
    }
    job_record job = read_record(db, row, arena);
    return sql_keep(db, &job, sizeof job, arena);
}

job_record *store_get_job(store *self, const char *id, fl_arena *arena, fl_error *error)
{
    FL_AUTO(session) db = session_read(self->pool, error);
    return job_select(&db, id, arena);
}

/* ---- Listing ---- */

typedef struct {
    bool given;
    const char *indexed, *unindexed; /* the same condition, of which an index can serve the first */
} condition;

/* SQLite has no statistics to choose an index by, so only the condition that is likely to match
 * the fewest jobs is written in a way that one can serve. */
static void write_list_query(const job_filter *filter, fl_buffer *text)
{
    bool rare_status = filter->status && read_status(filter->status) != JOB_SUCCEEDED;
    const condition conditions[] = {
        {filter->updated_after != 0, "updated_at > $1", NULL},
        {filter->name != NULL,
         "name IS NOT NULL AND substr(name, 1, 200) = substr($2, 1, 200) AND {+|}name = $2",
         "{+|}name = $2"},
        {rare_status, "status = $3", "{+|}status = $3"},
        {filter->graph_id != NULL, "graph_id = $4", "{+|}graph_id = $4"},
        {filter->algorithm != NULL, "algorithm = $5", "{+|}algorithm = $5"},
        {filter->status && !rare_status, "status = $3", "{+|}status = $3"},
    };
    fl_buffer_print(text, "SELECT " JOB_COLUMNS(SHORT_PARAMS) " FROM jobs WHERE ");
    bool first = true;
    for (const condition *each = conditions; each < conditions + FL_COUNT(conditions); each++)
        if (each->given) {
            fl_buffer_format(text, "%s AND ", first ? each->indexed : each->unindexed);
            first = false;
        }

    /* The few jobs that changed lately are sorted, rather than looked for among all. */
    const char *order = filter->updated_after ? "sequence + 0" : "sequence";
    fl_buffer_format(text, "%s < $6 ORDER BY %s DESC LIMIT $7", order, order);
}

job_record *store_list_jobs(store *self, const job_filter *filter, size_t *count, fl_arena *arena,
                            fl_error *error)
{
    FL_AUTO(fl_buffer) text = {0};
    write_list_query(filter, &text);
    if (!fl_buffer_ok(&text, error))
        return NULL;

    FL_AUTO(fl_buffer) records = {0};
    FL_AUTO(session) db = session_read(self->pool, error);
    store_page page = filter->page;
    const sql_value *row =
        sql_query(&db, text.bytes, sql_integer(filter->updated_after), sql_text(filter->name),
                  sql_text(filter->status), sql_text(filter->graph_id), sql_text(filter->algorithm),
                  sql_integer(page.before ? page.before : INT64_MAX), sql_integer(page.limit));
    for (*count = 0; row; row = sql_next(&db), ++*count) {
        job_record job = read_record(&db, row, arena);
        fl_buffer_append(&records, &job, sizeof job);
    }
    return fl_buffer_ok(&records, error) ? sql_keep(&db, records.bytes, records.length, arena)
                                         : NULL;
}

#define COUNT_JOBS(status) "(SELECT count(*) FROM jobs WHERE status = '" status "')"

bool store_queue_state(store *self, queue_state *state, fl_error *error)
{
    FL_AUTO(session) db = session_read(self->pool, error);
    const sql_value *row =
        sql_query(&db, "SELECT " COUNT_JOBS("queued") ", " COUNT_JOBS("running") ", store_now()");
    if (row)
        *state = (queue_state){(uint64_t)row[0].integer, (uint64_t)row[1].integer, row[2].integer};
    return !db.failed;
}

/* ---- Submitting ---- */

bool store_find_submitted(store *self, const char *idempotency_key, const char *fingerprint,
                          job_record **job, fl_arena *arena, fl_error *error)
{
    store_id key = id_of_text(idempotency_key), request = id_of_text(fingerprint), id;
    FL_AUTO(session) db = session_snapshot(self->pool, error);
    const sql_value *row =
        sql_query(&db, "SELECT id, fingerprint = $2 FROM jobs WHERE idempotency_key = $1",
                  sql_text(key.text), sql_text(request.text));
    *job = NULL;
    if (!row)
        return !db.failed;
    id_copy(id.text, row[0].bytes);
    if (!row[1].integer)
        return fl_fail(error, FL_INVALID, "idempotency_key_reused",
                       "Idempotency-Key \"%.80s\" was used for a different request, which made "
                       "job %s; send a new key.",
                       idempotency_key, id.text);
    *job = job_select(&db, id.text, arena);
    return !db.failed;
}

/* `data` is the job's result if it has one, and else its inputs. */
static void insert_job(session *db, const job_submission *submission, const store_id *id,
                       const staged_storage *data)
{
    const job_record *job = &submission->job;
    bool keyed = submission->idempotency_key != NULL, done = submission->result != NULL;
    store_id key = keyed ? id_of_text(submission->idempotency_key) : (store_id){0};
    store_id request = keyed ? id_of_text(submission->fingerprint) : (store_id){0};
    sql_value none = sql_text(NULL);
    if (!sql_change(
            db,
            "INSERT INTO jobs (id, graph_id, small, memory_bytes, timeout_s, input_storage, "
            "idempotency_key, fingerprint, request_id, name, algorithm, params, warnings, "
            "status, result_storage, summary, compute_s, progress, "
            "created_at, started_at, finished_at, updated_at) "
            "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, "
            "$18, "
            "store_now() - $19, (store_now() - $19) * $18, store_now() * $18, store_now()) "
            "ON CONFLICT DO NOTHING",
            sql_text(id->text), sql_text(submission->graph->id), sql_integer(job->small),
            sql_integer((int64_t)job->memory_bytes), sql_real(job->timeout_s),
            done ? none : storage_id(data), keyed ? sql_text(key.text) : none,
            keyed ? sql_text(request.text) : none, sql_text(job->request_id), sql_text(job->name),
            sql_text(job->algorithm), sql_text(job->params), sql_text(job->warnings),
            sql_text(job_status_names[done ? JOB_SUCCEEDED : JOB_QUEUED]),
            done ? storage_id(data) : none, sql_text(job->summary),
            sql_real(done ? job->compute_s : 0), sql_integer(done),
            sql_seconds(done ? job->compute_s : 0)))
        (void)session_fail(db, FL_CONFLICT, "idempotency_key_reused", "The key was just taken.");
    storage_attach(db, data);

    const sql_value *row = sql_query(db, "SELECT " COUNT_JOBS("queued"));
    if (row && row[0].integer > submission->max_queued)
        (void)session_fail(db, FL_BUSY, "queue_full",
                           "The queue is at its limit of %u jobs; try again when some have run.",
                           submission->max_queued);
}

static job_record *try_to_submit(store *self, const job_submission *submission, fl_arena *arena,
                                 fl_error *error)
{
    FL_AUTO(staged_graph) graph = {0};
    FL_AUTO(staged_storage) data = {0};
    const fl_columns *columns = submission->result ? submission->result : submission->inputs;
    if (submission->graph_is_inline && !graph_stage(self, submission->graph, &graph, error))
        return NULL;
    if (columns && columns->count > 0 && !storage_stage(self->pool, columns, &data, error))
        return NULL;

    store_id id = id_random();
    write_plan plan = {.growth = ROW_BYTES + strlen(submission->job.params) + data.tail.length +
                                 graph_growth(&graph)};
    FL_AUTO(session) db = session_write(self->pool, plan, error);
    if (!graph_insert(&db, &graph))
        graph_hold(&db, submission->graph->id);
    insert_job(&db, submission, &id, &data);
    job_record *job = job_select(&db, id.text, arena);
    return session_commit(&db) ? job : NULL;
}

job_record *store_submit(store *self, const job_submission *submission, fl_arena *arena,
                         fl_error *error)
{
    /* Between the look and the write, a twin request can take the key, or a delete the graph. */
    job_record *job = NULL;
    do {
        if (submission->idempotency_key &&
            (!store_find_submitted(self, submission->idempotency_key, submission->fingerprint, &job,
                                   arena, error) ||
             job))
            return job;
        job = try_to_submit(self, submission, arena, error);
    } while (!job && (error->status == FL_CONFLICT ||
                      (error->status == FL_NOT_FOUND && submission->graph_is_inline)));
    if (job) /* a job that arrives finished is news for events alone */
        store_announce(self, job->id, submission->result != NULL);
    return job;
}

/* ---- Cancelling ---- */

bool store_cancel_job(store *self, const char *id, fl_error *error)
{
    FL_AUTO(session) db = session_write(self->pool, (write_plan){.alone = true}, error);
    bool cancelled = sql_change(&db,
                                "UPDATE jobs SET status = 'cancelled', finished_at = store_now(), "
                                "updated_at = store_now() WHERE id = $1 AND finished_at = 0",
                                sql_text(id));
    if (!cancelled && !sql_query(&db, "SELECT 1 FROM jobs WHERE id = $1", sql_text(id)))
        job_not_found(&db, id);
    if (session_commit(&db) && cancelled)
        store_announce(self, id, false);
    return !db.failed;
}

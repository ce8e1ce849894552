#include "http/handlers.h"

#include "http/intake.h"
#include "http/job_document.h"
#include "http/tables.h"
#include "jobs/admission.h"
#include "support/list.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

static bool reply_job(exchange *call, unsigned status, const job_record *job)
{
    job_print(&call->reply.start, job);
    return reply_text(call, status, "application/json", "\n");
}

/* `?wait=` past the limit is a mistake, while a preference is only a wish (RFC 7240). */
static bool read_wait(exchange *call, double *seconds)
{
    double limit = call->shared->chosen->max_wait;
    *seconds = NAN;
    fl_text item;
    for (const char *cursor = request_header(call, "Prefer"); list_next(&cursor, &item);)
        if (strncasecmp(item.bytes, "wait=", 5) == 0)
            *seconds = fmin(fmax(strtod(item.bytes + 5, NULL), 0), limit);
    return option_number(&call->query, "wait", 0, limit, seconds, &call->error);
}

static bool client_has_left(const exchange *call)
{
    struct pollfd socket = {
        MHD_get_connection_info(call->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .events = POLLRDHUP};
    return poll(&socket, 1, 0) > 0;
}

/* Whether there is news of the job, and time to look at it. */
static bool await_change(exchange *call, watcher *watching, double deadline)
{
    while (clock_seconds() < deadline) {
        watch_event event = watcher_wait(watching, fmin(deadline, clock_seconds() + 1));
        if (event == WATCH_CLOSED || client_has_left(call))
            return false;
        if (event == WATCH_CHANGED)
            return true;
    }
    return false;
}

/* The job once it has ended, or as it is when the time is up. */
static const job_record *await_job(exchange *call, const char *id, double deadline)
{
    store *stored = call->shared->stored;
    bool waiting = clock_seconds() < deadline;
    FL_AUTO(watcher) watching = {.job_id = id};
    if (waiting)
        watcher_add(&watching, call->shared->changes);
    for (;; waiting = await_change(call, &watching, deadline)) {
        FL_AUTO(fl_arena) arena = {0};
        const job_record *job = store_get_job(stored, id, &arena, &call->error);
        bool outage = !job && call->error.status == FL_UNAVAILABLE;
        if (waiting && (outage || (job && !job_has_ended(job->status))))
            continue;
        fl_arena_adopt(&call->arena, &arena);
        return job;
    }
}

typedef struct {
    bool dry_run;
    double wait_s; /* NaN where the client does not wait */
    inclusion included;
} delivery;

static bool read_delivery(exchange *call, const fl_algorithm *algorithm, delivery *wanted)
{
    if (!option_flag(&call->query, "dry_run", &wanted->dry_run, &call->error) ||
        !read_wait(call, &wanted->wait_s))
        return false;
    const char *tables = option_text(&call->query, "include");
    if (!tables && !isnan(wanted->wait_s))
        tables = "partition";
    return inclusion_read(tables, algorithm->name, &wanted->included, &call->error);
}

static bool read_idempotency_key(exchange *call, const char **key)
{
    enum { MAX_KEY_BYTES = 255 };
    *key = request_header(call, "Idempotency-Key");
    size_t length = *key ? strlen(*key) : 0;
    if (*key &&
        (length == 0 || length > MAX_KEY_BYTES || fl_utf8_prefix(fl_text_of(*key)) < length))
        return fl_fail(&call->error, FL_MALFORMED, "invalid_idempotency_key",
                       "Idempotency-Key must be text of 1 to %d bytes.", MAX_KEY_BYTES);
    return true;
}

static bool find_graph(exchange *call, const job_request *asked, intake *taken)
{
    if (taken->graph && asked->graph_id)
        return fl_fail(&call->error, FL_INVALID, "conflicting_values",
                       "The request has both a graph and a graph_id; keep one.");
    if (!taken->graph && !asked->graph_id)
        return fl_fail(&call->error, FL_INVALID, "missing_graph",
                       "The request has no graph. Send \"edges\", a \"graph\" or a \"graph_id\".");
    if (asked->graph_id)
        taken->graph = store_pin_graph(call->shared->stored, asked->graph_id, &call->error);
    return taken->graph != NULL;
}

/* Leaves `*job` NULL after a dry run, which it answers itself. The graph is let go before any
 * wait, since the job may need its memory. */
static bool submit(exchange *call, delivery *wanted, const job_record **job)
{
    const service *shared = call->shared;
    FL_AUTO(intake) taken = {0};
    FL_AUTO(job_request) asked = {0};
    application applied = {.asked = &asked, .request_id = call->id};
    bool all_in_query = call->content.length == 0 && option_text(&call->query, "graph_id");
    if (!read_idempotency_key(call, &applied.idempotency_key) ||
        (!all_in_query && !intake_read(call, true, &taken)) ||
        !job_request_read(taken.envelope, &call->query, &asked, &call->error) ||
        !read_delivery(call, asked.algorithm, wanted) || !request_finish_query(call) ||
        !find_graph(call, &asked, &taken))
        return false;

    applied.graph = taken.graph;
    applied.warnings = taken.warnings;
    applied.wait_s = wanted->wait_s;
    if (wanted->dry_run) {
        json_t *plan = admission_dry_run(shared->stored, shared->chosen, &applied, &call->error);
        return plan && reply_json(call, MHD_HTTP_OK, plan);
    }
    *job = admission_submit(shared->stored, shared->team, shared->chosen, &applied, &call->arena,
                            &call->error);
    return *job != NULL;
}

/* A client that waits for a job also waits for the memory to send its tables. */
static bool await_tables(exchange *call, const job_record *job, const inclusion *included,
                         double deadline)
{
    enum { RETRY_MICROSECONDS = 50000 };
    while (!reply_job_with_tables(call, job, included, &(options){0})) {
        exchange_unpin(call);
        if (call->error.status != FL_UNAVAILABLE || clock_seconds() >= deadline ||
            call->shared->draining || client_has_left(call))
            return false;
        usleep(RETRY_MICROSECONDS);
    }
    return true;
}

bool post_job(exchange *call)
{
    delivery wanted = {0};
    const job_record *submitted = NULL;
    if (!submit(call, &wanted, &submitted))
        return false;
    if (!submitted)
        return true;
    reply_header(call, "Location", "/v1/jobs/%s", submitted->id);

    /* The job is stored, so whatever goes wrong from here, the client must get its id. */
    double deadline = clock_seconds() + wanted.wait_s;
    const job_record *job = isnan(deadline) ? NULL : submitted;
    if (job && !job_has_ended(job->status))
        job = await_job(call, submitted->id, deadline);
    if (!job || !job_has_ended(job->status))
        return reply_job(call, MHD_HTTP_ACCEPTED, job ? job : submitted);
    if (job->status != JOB_SUCCEEDED || wanted.included.count == 0)
        return reply_job(call, MHD_HTTP_OK, job);
    return await_tables(call, job, &wanted.included, deadline) ||
           reply_job(call, MHD_HTTP_ACCEPTED, job);
}

bool get_job(exchange *call)
{
    double wait_s;
    const char *tables = option_text(&call->query, "include");
    if (tables) { /* known even while there is nothing to apply them to */
        option_text(&call->query, "level");
        option_text(&call->query, "tau");
    }
    if (!read_wait(call, &wait_s) || !request_finish_query(call))
        return false;
    const job_record *job = await_job(call, call->arguments[0], clock_seconds() + wait_s);
    inclusion included;
    if (!job || !inclusion_read(tables, job->algorithm, &included, &call->error))
        return false;
    if (job_has_ended(job->status) && reply_unchanged(call))
        return true;
    if (job->status == JOB_SUCCEEDED && included.count > 0)
        return reply_job_with_tables(call, job, &included, &call->query);
    return reply_job(call, MHD_HTTP_OK, job);
}

bool list_jobs(exchange *call)
{
    options *query = &call->query;
    job_filter filter = {.status = option_text(query, "status"),
                         .algorithm = option_text(query, "algorithm"),
                         .graph_id = option_text(query, "graph_id"),
                         .name = option_text(query, "name")};
    if (!option_choice(query, "status", job_status_names, &(unsigned){0}, &call->error) ||
        (filter.algorithm && !fl_algorithm_find(filter.algorithm, &call->error)) ||
        !request_page(call, &filter.page))
        return false;
    size_t count;
    const job_record *jobs =
        store_list_jobs(call->shared->stored, &filter, &count, &call->arena, &call->error);
    if (!jobs)
        return false;

    fl_buffer *out = &call->reply.start;
    fl_buffer_print(out, "{\"jobs\":[");
    for (size_t i = 0; i < count && i + 1 < filter.page.limit; i++) {
        fl_buffer_print(out, i > 0 ? "," : "");
        job_print(out, &jobs[i]);
    }
    if (count == filter.page.limit)
        fl_buffer_format(out, "],\"next\":\"%" PRId64 "\"}", jobs[count - 2].sequence);
    else
        fl_buffer_print(out, "],\"next\":null}");
    return reply_text(call, MHD_HTTP_OK, "application/json", "\n");
}

bool cancel_job(exchange *call)
{
    store *stored = call->shared->stored;
    if (!request_finish_query(call) || !store_cancel_job(stored, call->arguments[0], &call->error))
        return false;
    const job_record *job = store_get_job(stored, call->arguments[0], &call->arena, &call->error);
    return job && reply_job(call, MHD_HTTP_OK, job);
}

bool delete_job(exchange *call)
{
    call->reply.status = MHD_HTTP_NO_CONTENT;
    return request_finish_query(call) &&
           store_delete_job(call->shared->stored, call->arguments[0], &call->error);
}

/* Server-sent events. Each is the present state of a job, read from the store, so a slow client
 * gets fewer of them and never a backlog. */
#include "http/handlers.h"

#include "http/job_document.h"

#include <unistd.h>

/* Transactions do not commit in the order of their timestamps, so each look reaches back a bit. */
enum { OVERLAP_MICROSECONDS = 2000000, COALESCE_MICROSECONDS = 100000, PAGE_JOBS = 500 };

typedef struct {
    stream base;
    exchange *call;
    watcher watching;
    bool begun;
    timestamp since;
    json_t *told; /* by job id, the `updated_at` of its last event, while that is in the overlap */
} subscription;

static void tell(subscription *self, const job_record *job, fl_buffer *out)
{
    if (json_integer_value(json_object_get(self->told, job->id)) == job->updated_at)
        return;
    json_object_set_new(self->told, job->id, json_integer(job->updated_at));
    fl_buffer_print(out, "data: ");
    job_print(out, job);
    fl_buffer_print(out, "\n\n");
}

static void tell_matching(subscription *self, job_filter filter, fl_buffer *out)
{
    filter.page.limit = PAGE_JOBS;
    for (size_t count = PAGE_JOBS; count == PAGE_JOBS;) {
        FL_AUTO(fl_arena) arena = {0};
        fl_error error;
        const job_record *jobs =
            store_list_jobs(self->call->shared->stored, &filter, &count, &arena, &error);
        if (!jobs)
            return;
        for (size_t i = 0; i < count; i++) {
            tell(self, &jobs[i], out);
            filter.page.before = jobs[i].sequence;
        }
    }
}

static void forget_before(subscription *self, timestamp time)
{
    const char *id;
    json_t *updated_at;
    void *next;
    json_object_foreach_safe (self->told, next, id, updated_at)
        if (json_integer_value(updated_at) <= time)
            json_object_del(self->told, id);
}

static void tell_of_all(subscription *self, fl_buffer *out)
{
    queue_state queue;
    fl_error error;
    if (!store_queue_state(self->call->shared->stored, &queue, &error))
        return;
    if (!self->begun) {
        tell_matching(self, (job_filter){.status = job_status_names[JOB_RUNNING]}, out);
        tell_matching(self, (job_filter){.status = job_status_names[JOB_QUEUED]}, out);
    }
    tell_matching(self, (job_filter){.updated_after = self->since}, out);
    self->since = FL_MAX(self->since, queue.now - OVERLAP_MICROSECONDS);
    forget_before(self, self->since);
}

/* False once there will be no more to tell. */
static bool tell_of_one(subscription *self, fl_buffer *out)
{
    FL_AUTO(fl_arena) arena = {0};
    fl_error error;
    const job_record *job =
        store_get_job(self->call->shared->stored, self->watching.job_id, &arena, &error);
    if (!job)
        return error.status == FL_UNAVAILABLE;
    tell(self, job, out);
    return !job_has_ended(job->status);
}

/* The comment keeps proxies from hanging up, and shows us when the client has. */
static bool write_events(stream *base, fl_buffer *out)
{
    subscription *self = (subscription *)base;
    double speak_by = clock_seconds() + fmin(5, self->call->shared->chosen->client_timeout / 3);
    while (out->length == 0 && !out->failed) {
        if (self->begun) {
            usleep(COALESCE_MICROSECONDS);
            if (watcher_wait(&self->watching, speak_by) == WATCH_CLOSED)
                return false;
        }
        if (!self->watching.job_id)
            tell_of_all(self, out);
        else if (!tell_of_one(self, out))
            return false;
        if (out->length == 0 && (!self->begun || clock_seconds() >= speak_by))
            fl_buffer_print(out, ": waiting\n\n");
        self->begun = true;
    }
    return true;
}

static void close_events(stream *base)
{
    subscription *self = (subscription *)base;
    watcher_release(&self->watching);
    json_decref(self->told);
}

bool get_events(exchange *call)
{
    store *stored = call->shared->stored;
    const char *job_id = option_text(&call->query, "job");
    subscription *self = fl_new(&call->arena, subscription, 1);
    queue_state queue;
    if (!fl_arena_ok(&call->arena, &call->error) ||
        !store_queue_state(stored, &queue, &call->error))
        return false;
    const job_record *job =
        job_id ? store_get_job(stored, job_id, &call->arena, &call->error) : NULL;
    if (job_id && !job)
        return false;

    *self = (subscription){{write_events, close_events, .content_type = "text/event-stream"},
                           .call = call,
                           .watching = {.job_id = job ? job->id : NULL, .wants_progress = true},
                           .since = queue.now,
                           .told = json_object()};
    watcher_add(&self->watching, call->shared->changes);
    reply_header(call, "X-Accel-Buffering", "no");
    return reply_stream(call, &self->base, NULL);
}

/* Server-sent events. Each is the present state of a job, read from the store, so a slow client
 * gets fewer of them and never a backlog. */
#include "http/handlers.h"

#include "http/job_document.h"

#include <unistd.h>

/* Transactions do not commit in the order of their timestamps, so each look reaches back a bit. */
enum { OVERLAP_MICROSECONDS = 2000000, COALESCE_MICROSECONDS = 100000, PAGE_JOBS = 100 };

typedef struct {
    stream base;
    exchange *call;
    watcher watching;
    bool begun, must_wait;
    job_filter
        looks[3]; /* those that are not finished, each read a page at a time; the last first */
    size_t look_count;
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

static void forget_before(subscription *self, timestamp time)
{
    const char *id;
    json_t *updated_at;
    void *next;
    json_object_foreach_safe (self->told, next, id, updated_at)
        if (json_integer_value(updated_at) <= time)
            json_object_del(self->told, id);
}

static bool look_for_changes(subscription *self)
{
    queue_state queue;
    fl_error error;
    if (!store_queue_state(self->call->shared->stored, &queue, &error))
        return false;
    forget_before(self, self->since);
    self->looks[self->look_count++] = (job_filter){.updated_after = self->since};
    self->since = FL_MAX(self->since, queue.now - OVERLAP_MICROSECONDS);
    return true;
}

/* Whether another page is ready. A look that an outage cuts short goes on later. */
static bool tell_of_a_page(subscription *self, fl_buffer *out)
{
    if (self->look_count == 0 && !look_for_changes(self))
        return false;
    job_filter *look = &self->looks[self->look_count - 1];
    look->page.limit = PAGE_JOBS;
    FL_AUTO(fl_arena) arena = {0};
    fl_error error;
    size_t count;
    const job_record *jobs =
        store_list_jobs(self->call->shared->stored, look, &count, &arena, &error);
    if (!jobs)
        return false;
    for (size_t i = 0; i < count; i++) {
        tell(self, &jobs[i], out);
        look->page.before = jobs[i].sequence;
    }
    self->look_count -= count < PAGE_JOBS;
    return self->look_count > 0;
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
        if (self->must_wait) {
            usleep(COALESCE_MICROSECONDS);
            if (watcher_wait(&self->watching, speak_by) == WATCH_CLOSED)
                return false;
        }
        if (self->watching.job_id && !tell_of_one(self, out))
            return false;
        self->must_wait = self->watching.job_id || !tell_of_a_page(self, out);
        if (out->length == 0 && self->must_wait && (!self->begun || clock_seconds() >= speak_by))
            fl_buffer_print(out, ": waiting\n\n");
    }
    self->begun = true;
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
                           .looks = {{.updated_after = queue.now},
                                     {.status = job_status_names[JOB_QUEUED]},
                                     {.status = job_status_names[JOB_RUNNING]}},
                           .look_count = FL_COUNT(self->looks),
                           .since = queue.now,
                           .told = json_object()};
    watcher_add(&self->watching, call->shared->changes);
    reply_header(call, "X-Accel-Buffering", "no");
    return reply_stream(call, &self->base, NULL);
}

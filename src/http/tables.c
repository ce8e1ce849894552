#include "http/tables.h"

#include "http/handlers.h"
#include "http/job_document.h"
#include "support/list.h"

static const job_record *succeeded_job(exchange *call, const char *id)
{
    const job_record *job = store_get_job(call->shared->stored, id, &call->arena, &call->error);
    if (!job || job->status == JOB_SUCCEEDED)
        return job;
    fl_set_error(&call->error, FL_CONFLICT, "job_not_succeeded", "Job %s is %s, so it has %s.",
                 job->id, job_status_names[job->status],
                 job_has_ended(job->status)
                     ? "no result"
                     : "no result yet; GET it with ?wait=30 to wait for one");
    return NULL;
}

/* Pins all that replies on these jobs need, and takes a turn at the work of opening them. */
static const outcome *load(exchange *call, const job_record *const *jobs, size_t count,
                           heavy_turn *turn)
{
    store *stored = call->shared->stored;
    outcome *outcomes = fl_new(&call->arena, outcome, count);
    if (!fl_arena_ok(&call->arena, &call->error))
        return NULL;
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        call->graphs[i] = store_pin_graph(stored, jobs[i]->graph_id, &call->error);
        if (!call->graphs[i])
            return NULL;
        const fl_graph *graph = call->graphs[i]->graph;
        call->results[i] = store_pin_result(stored, jobs[i], graph, &call->error);
        if (!call->results[i])
            return NULL;
        outcomes[i] = (outcome){jobs[i], graph, &call->results[i]->columns};
        bytes += results_memory_estimate(graph);
    }
    *turn = heavy_turn_take(call, bytes);
    return reply_reserve(call, bytes) ? outcomes : NULL;
}

bool get_table(exchange *call)
{
    const char *name = call->arguments[1];
    const job_record *job = succeeded_job(call, call->arguments[0]);
    if (!job || !results_check_table(job->algorithm, name, &call->error))
        return false;
    if (reply_unchanged(call))
        return true;
    FL_AUTO(heavy_turn) turn = {0};
    const outcome *source = load(call, &job, 1, &turn);
    bool prefers_csv = request_accepts(call, "Accept", "text/csv");
    return source &&
           reply_stream(call, open_table(source, name, &call->query, prefers_csv, &call->error),
                        name);
}

bool export_result(exchange *call)
{
    const job_record *job = succeeded_job(call, call->arguments[0]);
    if (!job || reply_unchanged(call))
        return job != NULL;
    FL_AUTO(heavy_turn) turn = {0};
    const outcome *source = load(call, &job, 1, &turn);
    return source && reply_stream(call, open_result_export(source, &call->query, &call->error),
                                  "communities");
}

bool compare_jobs(exchange *call)
{
    const job_record *jobs[2] = {succeeded_job(call, call->arguments[0])};
    jobs[1] = jobs[0] ? succeeded_job(call, call->arguments[1]) : NULL;
    if (!jobs[1] || reply_unchanged(call))
        return jobs[1] != NULL;
    FL_AUTO(heavy_turn) turn = {0};
    const outcome *both = load(call, jobs, 2, &turn);
    return both && reply_stream(call, open_comparison(both, both + 1, &call->query, &call->error),
                                "comparison");
}

bool inclusion_read(const char *list, const char *algorithm, inclusion *included, fl_error *error)
{
    included->count = 0;
    for (fl_text item; included->count < MAX_INCLUDED && list_next(&list, &item);) {
        char *name = included->names[included->count];
        snprintf(name, sizeof included->names[0], "%.*s", FL_QUOTE(item));
        if (!results_check_table(algorithm, name, error)) {
            error->status = FL_INVALID; /* the job is there; the query is wrong */
            return false;
        }
        size_t first = 0;
        while (strcmp(included->names[first], name) != 0)
            first++;
        included->count += first == included->count;
    }
    return true;
}

/* The end of a job's object: each table under its name, and the closing brace. */
typedef struct {
    stream base;
    inclusion included;
    stream *tables[MAX_INCLUDED];
    size_t current;
    bool begun;
} job_tail;

static bool write_tail(stream *base, fl_buffer *out)
{
    job_tail *tail = (job_tail *)base;
    for (; tail->current < tail->included.count; tail->current++) {
        if (!tail->begun)
            fl_buffer_format(out, ",\"%s\":", tail->included.names[tail->current]);
        stream *table = tail->tables[tail->current];
        tail->begun = table->write(table, out);
        if (tail->begun)
            return true;
    }
    fl_buffer_print(out, "}\n");
    return false;
}

static void close_tail(stream *base)
{
    job_tail *tail = (job_tail *)base;
    for (size_t i = 0; i < tail->included.count; i++)
        stream_free_owned(&tail->tables[i]);
}

bool reply_job_with_tables(exchange *call, const job_record *job, const inclusion *included,
                           options *query)
{
    FL_AUTO(heavy_turn) turn = {0};
    const outcome *source = load(call, &job, 1, &turn);
    job_tail *tail = fl_new(&call->arena, job_tail, 1);
    if (!source || !fl_arena_ok(&call->arena, &call->error))
        return false;
    *tail = (job_tail){{write_tail, close_tail, .content_type = "application/json"},
                       .included = *included};
    FL_OWNED(stream) owned = &tail->base;
    for (size_t i = 0; i < included->count; i++) {
        if (!reply_reserve(call, tail->base.held_bytes + results_memory_estimate(source->graph)))
            return false;
        tail->tables[i] = open_included_table(source, included->names[i], query, &call->error);
        if (!tail->tables[i])
            return false;
        tail->base.held_bytes += tail->tables[i]->held_bytes;
    }
    job_print_members(&call->reply.start, job);
    return reply_stream(call, fl_take(owned), NULL);
}

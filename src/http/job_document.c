#include "http/job_document.h"

#include "support/json.h"

#include <faultline/algorithm.h>

static json_t *time_or_null(timestamp time)
{
    return time ? json_string_nocheck(clock_format(time).text) : json_null();
}

static json_t *timings_of(const job_record *job)
{
    double queued_s = 1e-6 * (double)(job->started_at - job->created_at);
    bool computed = job->status == JOB_SUCCEEDED || job->status == JOB_FAILED;
    return json_pack("{s:o, s:o}", "queued_s",
                     job->started_at ? json_from_seconds(FL_MAX(queued_s, 0)) : json_null(),
                     "compute_s", computed ? json_from_seconds(job->compute_s) : json_null());
}

/* These hold only hexadecimal ids and our own names, which need no escaping. */
static void print_link(fl_buffer *out, const char *name, const char *job_id)
{
    const char *const parts[] = {",\"", name, "\":\"/v1/jobs/", job_id, "/", name, "\""};
    for (size_t i = 0; i < FL_COUNT(parts); i++)
        fl_buffer_print(out, parts[i]);
}

static void print_links(fl_buffer *out, const job_record *job)
{
    static const char *const always[] = {"partition", "communities", "community_links", "edges",
                                         "export"};
    fl_buffer_format(out, ",\"links\":{\"self\":\"/v1/jobs/%s\",\"graph\":\"/v1/graphs/%s\"",
                     job->id, job->graph_id);
    for (size_t i = 0; i < FL_COUNT(always); i++)
        print_link(out, always[i], job->id);
    fl_error unknown;
    const fl_algorithm *algorithm = fl_algorithm_find(job->algorithm, &unknown);
    for (size_t i = 0; algorithm && algorithm->outputs[i]; i++)
        print_link(out, algorithm->outputs[i], job->id);
    fl_buffer_print(out, "}");
}

/* What the store keeps as JSON goes out as it is, unparsed. */
static void print_stored(fl_buffer *out, const char *key, const char *json, const char *absent)
{
    fl_buffer_print(out, key);
    fl_buffer_print(out, json ? json : absent);
}

void job_print_members(fl_buffer *out, const job_record *job)
{
    double progress = job->status == JOB_SUCCEEDED ? 1 : floor(job->progress * 1e4) / 1e4;
    /* clang-format off */
    json_auto_t *head = json_pack("{s:s, s:s?, s:s, s:o, s:s, s:s, s:o, s:o, s:o, s:o}",
        "id", job->id,
        "name", job->name,
        "status", job_status_names[job->status],
        "progress", json_from_number(progress),
        "algorithm", job->algorithm,
        "graph_id", job->graph_id,
        "created_at", time_or_null(job->created_at),
        "started_at", time_or_null(job->started_at),
        "finished_at", time_or_null(job->finished_at),
        "timings", timings_of(job));
    /* clang-format on */
    json_print(out, head);
    out->length -= !out->failed;
    print_stored(out, ",\"params\":", job->params, "{}");
    print_stored(out, ",\"summary\":", job->summary, "null");
    print_stored(out, ",\"warnings\":", job->warnings, "[]");
    print_stored(out, ",\"error\":", job->problem, "null");
    print_links(out, job);
}

void job_print(fl_buffer *out, const job_record *job)
{
    job_print_members(out, job);
    fl_buffer_print(out, "}");
}

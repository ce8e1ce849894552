#include "tests/unit/outcomes.h"

#include "support/json.h"

#include <stdio.h>

mock_job mock_job_of(const char *algorithm, fl_graph *graph)
{
    return (mock_job){{.algorithm = algorithm, .params = "{}", .summary = "{}"}, .graph = graph};
}

void mock_job_release(mock_job *mock)
{
    fl_graph_free(mock->graph);
    fl_columns_release(&mock->columns);
    fl_buffer_release(&mock->reply);
}

void mock_column(mock_job *mock, const char *name, fl_type type, const void *values, size_t rows,
                 size_t width)
{
    fl_columns_borrow(&mock->columns, name, type, rows, width,
                      fl_duplicate(&mock->columns.arena, values, rows * width, fl_type_size(type)));
}

mock_job mock_ser(void)
{
    mock_job mock = mock_job_of("ser", graph_of(TWO_TRIANGLES));
    mock.job.params = "{\"tau\":1,\"attach\":false}";
    MOCK_LABELS(&mock, "partition.community", 1, 1, 2, 0, 0, 0);
    MOCK_COLUMN(&mock, "partition.confidence", FL_F32, float, 0.5F, 0.75F, 0, 0.99F, 1, 1);
    MOCK_COLUMN(&mock, "edges.reliability", FL_F32, float, 1, 0.95F, 0.6F, 0.25F, 1, 1, 1);
    MOCK_COLUMN(&mock, "edges.kept", FL_FLAG, bool, 1, 0, 0, 0, 1, 1, 1);
    return mock;
}

mock_job mock_run(const fl_algorithm *algorithm, fl_graph *graph, const char *settings,
                  const char *params)
{
    fl_result result = run_on_threads(algorithm, graph, settings, 1);
    mock_job mock = mock_job_of(algorithm->name, graph);
    json_auto_t *summary =
        json_pack("{so}", "level", json_from_number(fl_result_figure(&result, "level")));
    mock.columns = result.columns;
    mock.job.params = params;
    mock.job.summary = json_print_in(&mock.columns.arena, summary);
    return mock;
}

size_t drain(stream *source, fl_buffer *reply)
{
    size_t longest = 0;
    reply->length = 0;
    for (bool more = true; more && !reply->failed;) {
        size_t start = reply->length;
        more = source->write(source, reply);
        longest = FL_MAX(longest, reply->length - start);
    }
    stream_close(source);
    fl_buffer_append(reply, "", 1);
    reply->length -= !reply->failed;
    return longest;
}

static outcome outcome_of(const mock_job *mock)
{
    return (outcome){&mock->job, mock->graph, &mock->columns};
}

static stream *open_request(mock_job *mock, const mock_job *other, const char *name, options *query)
{
    outcome first = outcome_of(mock), second = outcome_of(other ? other : mock);
    if (strcmp(name, "compare") == 0)
        return open_comparison(&first, &second, query, &mock->error);
    if (strcmp(name, "export") == 0)
        return open_result_export(&first, query, &mock->error);
    if (strcmp(name, "graph") == 0)
        return open_graph_export(mock->graph, query, &mock->error);
    return open_table(&first, name, query, false, &mock->error);
}

const char *mock_try(mock_job *mock, const mock_job *other, const char *request)
{
    char copy[512], *rest = copy;
    assert_true(snprintf(copy, sizeof copy, "%s", request) < (int)sizeof copy);
    const char *name = strsep(&rest, "?");
    options query = {0};
    while (rest) {
        const char *key = strsep(&rest, "=");
        assert_true(options_add(&query, key, strsep(&rest, "&"), &mock->error));
    }
    FL_OWNED(stream) opened = open_request(mock, other, name, &query);
    if (!opened || !options_finish(&query, &mock->error))
        return NULL;
    explicit_bzero(copy, sizeof copy); /* a stream must not borrow the query */
    drain(fl_take(opened), &mock->reply);
    return fl_buffer_ok(&mock->reply, &mock->error) ? mock->reply.bytes : NULL;
}

const char *mock_get(mock_job *mock, const char *request)
{
    const char *reply = mock_try(mock, NULL, request);
    if (!reply)
        fail_with("%s: %s", request, mock->error.message);
    return reply;
}

json_t *mock_get_json(mock_job *mock, const char *request)
{
    json_error_t error;
    json_t *parsed =
        json_loads(mock_get(mock, request), JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!parsed)
        fail_with("%s: %s", request, error.text);
    return parsed;
}

void assert_refused(mock_job *mock, const char *request, fl_status status, const char *code,
                    const char *part_of_message)
{
    if (mock_try(mock, NULL, request))
        fail_with("%s was not refused", request);
    assert_string_equal(mock->error.code, code);
    assert_int_equal(mock->error.status, status);
    assert_contains(mock->error.message, part_of_message);
}

void assert_reply(const char *reply, const char *expected)
{
    FL_AUTO(fl_buffer) spelt = {0};
    for (const char *at = expected; *at; at++)
        fl_buffer_append(&spelt, *at == '\'' ? "\"" : at, 1);
    fl_buffer_append(&spelt, "", 1);
    assert_non_null(reply);
    assert_string_equal(reply, spelt.bytes);
}

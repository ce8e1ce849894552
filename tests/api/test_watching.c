/* Events, metrics and the log. */
#include "tests/api/harness.h"

/* The JSON that follows `prefix` on each line that has it, as an array. */
static json_t *json_lines(const char *lines, const char *prefix)
{
    json_t *values = keep(json_array());
    char *rest = text("%s", lines);
    for (const char *line; (line = strsep(&rest, "\n")) && rest;) {
        if (strncmp(line, prefix, strlen(prefix)) != 0)
            continue;
        json_t *value = json_loads(line + strlen(prefix), 0, NULL);
        if (!value)
            fail_with("not JSON: %s", line);
        json_array_append_new(values, value);
    }
    return values;
}

TEST(events_follow_one_job_to_its_end)
{
    server *api = start_server();
    const char *id = start_long_job(api);
    connection *stream = begin_get(api, "/v1/events?job=%s", id);
    assert_contains(receive_until(stream, "\"running\""), "text/event-stream");
    const char *other = id_of(run_job(api, TRIANGLES));
    cancel_job(api, id);
    const char *all = receive_until(stream, NULL);
    json_t *events = json_lines(all, "data: ");
    assert_matches(at(events, "0"), "{'id':'%s','status':'running'}", id);
    assert_non_null(find_row(events, "{'status':'cancelled'}"));
    assert_null(strstr(all, other));
    expect(get(api, "/v1/events?job=%032d", 0), 404);
}

TEST(events_give_the_present_and_no_replay)
{
    server *api = start_server();
    const char *past = id_of(run_job(api, TRIANGLES)), *present = start_long_job(api);
    restart_server(api);
    connection *stream = begin_get(api, "/v1/events");
    receive_until(stream, present);
    const char *future = id_of(run_job(api, "{'edges':[],'name':'one\\n\\ndata: two'}"));
    receive_until(stream, "\"succeeded\"");
    stop_server(api);
    json_t *events = json_lines(receive_until(stream, NULL), "data: ");
    assert_non_null(find_row(events, "{'id':'%s','status':'succeeded'}", future));
    assert_null(find_row(events, "{'id':'%s'}", past));
}

TEST(metrics_count_requests_and_jobs)
{
    server *api = start_server(.flags = "--workers 1");
    const char *id = id_of(run_job(api, TRIANGLES));
    start_long_job(api);
    submit_long_job(api);
    get(api, "/no/such/route");
    assert_near(metric(api, "faultline_jobs_running"), 1, 0);
    assert_near(metric(api, "faultline_jobs_queued"), 1, 0);

    /* Ids and unknown paths as labels would grow without bound. */
    blob page = get(api, "/metrics")->body;
    assert_null(strstr(page.bytes, id));
    assert_null(strstr(page.bytes, "/no/such"));

    skip_without_program("promtool");
    write_file(scratch_path("metrics"), page);
    output_of("promtool check metrics < %s", scratch_path("metrics"));
}

TEST(a_request_and_its_job_are_logged_under_one_id)
{
    server *api = start_server();
    reply *answer = post(api, "/v1/jobs?wait=100", "{'edges':[],'name':'x\\n{'}");
    const char *request_id = header(answer, "X-Request-Id");
    assert_non_null(request_id);
    reply *refused = get(api, "/v1/jobs/%%0A%%7B%%22");
    stop_server(api);

    json_t *log = json_lines(server_log(api), "");
    assert_int_equal(count_rows(log, "{'event':'request'}"), 2);
    assert_non_null(find_row(
        log, "{'event':'request','request_id':'%s','method':'POST','status':200}", request_id));
    assert_non_null(
        find_row(log, "{'request_id':'%s','status':404}", header(refused, "X-Request-Id")));
    assert_int_equal(
        count_rows(log, "{'event':'job','request_id':'%s','status':'succeeded'}", request_id), 1);
}

TEST(a_client_may_name_its_request)
{
    server *api = start_server();
    reply *answer = ask(api, .path = "/healthz", .headers = {"X-Request-Id: trace-42"});
    assert_string_equal(header(answer, "X-Request-Id"), "trace-42");
    eventually(strstr(server_log(api), "trace-42"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(events_follow_one_job_to_its_end),
        API_TEST(events_give_the_present_and_no_replay),
        API_TEST(metrics_count_requests_and_jobs),
        API_TEST(a_request_and_its_job_are_logged_under_one_id),
        API_TEST(a_client_may_name_its_request),
    };
    return run_api_tests(tests);
}

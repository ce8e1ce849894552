/* A server whose memory is nearly all taken, and requests that are large or slow in odd ways. */
#include "tests/api/harness.h"

static double estimate_of(server *api, const char *job)
{
    json_t *plan = expect(post(api, "/v1/jobs?dry_run=true", "%s", job), 200);
    return number_at(plan, "estimate.memory_bytes");
}

static void restart_with(server *api, const char *flags)
{
    api->options.flags = flags;
    restart_server(api);
}

static const char *labels_of_ring(unsigned nodes)
{
    fl_buffer labels = {0};
    for (unsigned node = 0; node < nodes; node++)
        fl_buffer_format(&labels, "%s'%u':%u", node > 0 ? "," : "", node, node / 10);
    return text("'labels':{%s}", keep_buffer(&labels).bytes);
}

TEST(a_job_that_just_fits_runs_and_can_be_read)
{
    server *api = start_server();
    const char *ring = id_of(upload(api, ring_edges(50000)));
    static const char *const algorithms[] = {"leiden", "dynamics"};
    for (size_t i = 0; i < FL_COUNT(algorithms); i++) {
        const char *job = text("{'graph_id':'%s','algorithm':'%s'}", ring, algorithms[i]);
        restart_with(api, "");
        restart_with(api, text("--memory %.0f", estimate_of(api, job)));
        json_t *done = expect(
            post(api, "/v1/jobs?wait=100&include=partition,communities,community_links", "%s", job),
            200);
        assert_int_equal(json_array_size(at(done, "partition")), 50000);
    }
}

TEST(a_job_waits_for_memory_in_the_queue)
{
    server *api = start_server(.flags = "--workers 0");
    const char *hungry = text("{'graph_id':'%s','algorithm':'dynamics',"
                              "'params':{'h':0.0001,'T':90,'frames':100}}",
                              id_of(upload(api, ring_edges(100000))));
    submit_job(api, "%s", hungry);
    submit_job(api, "%s", hungry);
    restart_with(api, text("--workers 2 --memory %.0f", 1.1 * estimate_of(api, hungry)));
    json_t *jobs;
    eventually(
        (jobs = at(get(api, "/v1/jobs")->json, "jobs"),
         count_rows(jobs, "{'progress':0}") == 1 && count_rows(jobs, "{'status':'queued'}") == 1));
}

TEST(a_stalled_download_holds_little_and_stops_no_small_job)
{
    server *api = start_server();
    const char *ring = id_of(upload(api, ring_edges(200000)));
    const char *done = id_of(run_on(api, ring, "leiden", ""));
    const char *hungry =
        text("{'graph_id':'%s','algorithm':'dynamics'}", id_of(upload(api, ring_edges(100000))));
    restart_with(api, text("--client-timeout 1h --memory %.0f", estimate_of(api, hungry)));

    const char *path = "/v1/jobs/%s?include=partition,edges,communities";
    connection *stalled = begin_get(api, path, done);
    receive_until(stalled, "200 OK");
    assert_in_range(metric(api, "faultline_memory_held_bytes"), 1, 30 << 20);
    const char *waiting = submit_job(api, "%s", hungry);
    run_job(api, TRIANGLES);
    assert_true(job_is(api, waiting, "queued"));
    hang_up(stalled);
    eventually(!job_is(api, waiting, "queued"));
}

TEST(lists_leave_out_parameters_as_large_as_the_graph)
{
    server *api = start_server();
    run_on(api, id_of(upload(api, ring_edges(10))), "evaluate", labels_of_ring(10));
    json_t *large =
        run_on(api, id_of(upload(api, ring_edges(5000))), "evaluate", labels_of_ring(5000));
    assert_int_equal(json_object_size(at(large, "params.labels")), 5000);
    assert_matches(expect(get(api, "/v1/jobs?limit=5000"), 200),
                   "{'jobs':[{'params':null},{'params':{'labels':{'9':0}}}],'next':null}");
}

TEST(events_tell_of_a_long_queue_once)
{
    enum { JOBS = 210 };
    server *api = start_server(.flags = "--workers 0");
    const char *oldest = submit_job(api, TRIANGLES);
    for (int i = 1; i < JOBS; i++)
        submit_job(api, TRIANGLES);
    connection *events = begin_get(api, "/v1/events");
    receive_until(events, oldest);
    cancel_job(api, oldest);
    assert_int_equal(occurrences(receive_until(events, "cancelled"), "data: "), JOBS + 1);
}

TEST(a_fast_start_does_not_pay_for_trickling)
{
    server *api = start_server(.flags = "--client-timeout 1");
    connection *link = connect_to(api);
    transmit(link,
             "POST /v1/graphs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n");
    transmit(link, repeated(" ", 1000000));
    eventually(!transmit(link, " "));
}

TEST(a_body_that_nobody_reads_is_not_kept)
{
    server *api = start_server(.flags = "--max-body 1K");
    expect(ask(api, .method = "GET", .path = "/healthz", .body = ring_edges(1000),
               .headers = {"Transfer-Encoding: chunked"}),
           200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_job_that_just_fits_runs_and_can_be_read),
        API_TEST(a_job_waits_for_memory_in_the_queue),
        API_TEST(a_stalled_download_holds_little_and_stops_no_small_job),
        API_TEST(lists_leave_out_parameters_as_large_as_the_graph),
        API_TEST(events_tell_of_a_long_queue_once),
        API_TEST(a_fast_start_does_not_pay_for_trickling),
        API_TEST(a_body_that_nobody_reads_is_not_kept),
    };
    return run_api_tests(tests);
}

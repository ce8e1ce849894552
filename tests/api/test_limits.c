/* Each limit, just inside and just outside. A refusal quotes the limit. */
#include "tests/api/harness.h"

#include <poll.h>

static reply *send_graph(server *api, blob body)
{
    return ask(api, .path = "/v1/graphs", .body = body);
}

static blob padded_to(size_t length)
{
    return blob_of(text("[[1,2]]%s", repeated(" ", length - strlen("[[1,2]]"))));
}

TEST(the_body_is_limited_however_it_comes)
{
    server *api = start_server(.flags = "--max-body 64K");
    expect(send_graph(api, padded_to(65536)), 201);
    expect(send_graph(api, gzipped(padded_to(65536))), 200);
    blob over = padded_to(65537);
    assert_problem(send_graph(api, over), 413, "65536");
    assert_problem(send_graph(api, gzipped(over)), 413, "65536");
    assert_problem(
        ask(api, .path = "/v1/jobs", .body = over, .headers = {"Transfer-Encoding: chunked"}), 413,
        "65536");
    assert_problem(ask(api, .path = "/v1/jobs", .body = over, .headers = {"Expect: 100-continue"}),
                   413, "65536");
}

TEST(a_gzip_bomb_is_refused)
{
    blob megabyte = gzipped(blob_of(repeated(" ", 1 << 20)));
    fl_buffer bomb = {0};
    for (int member = 0; member < 1000; member++)
        fl_buffer_append(&bomb, megabyte.bytes, megabyte.length);
    server *api = start_server(.flags = "--max-body 8M --memory 64M");
    assert_problem(send_graph(api, keep_buffer(&bomb)), 413, "8388608");
    run_job(api, TRIANGLES);
}

TEST(nodes_and_edges_are_limited_in_uploads_and_generators)
{
    server *api = start_server(.flags = "--max-nodes 10 --max-edges 10");
    expect(send_graph(api, ring_edges(10)), 201);
    assert_problem(post(api, "/v1/graphs", "1 2\n3 4\n5 6\n7 8\n9 10\n10 11\n"), 413, "nodes");
    assert_problem(post(api, "/v1/graphs", "%s0 5\n", ring_edges(10).bytes), 413, "edges");
    expect(post(api, "/v1/samples/sbm", "{'blocks':1,'size':5,'p_in':1}"), 201);
    assert_problem(post(api, "/v1/samples/sbm", "{'blocks':1,'size':6,'p_in':1}"), 413, "edges");
    assert_problem(post(api, "/v1/samples/karate", "{}"), 413, "nodes");
}

TEST(a_generator_is_refused_before_it_starts)
{
    server *api = start_server(.flags = "--memory 64M");
    assert_problem(post(api, "/v1/samples/sbm", "{'blocks':1000,'size':10000}"), 413, "edges");
    assert_problem(post(api, "/v1/samples/planted", "{'nodes':3000000}"), 413, "memory");
}

TEST(ids_and_nesting_are_limited)
{
    server *api = start_server();
    expect(post(api, "/v1/graphs", "[[1,'%s']]", repeated("x", 1024)), 201);
    assert_problem(post(api, "/v1/graphs", "[[1,'%s']]", repeated("x", 1025)), 413, "1024");
    const char *nested = "{'edges':[],'metadata':%s%s}";
    expect(post(api, "/v1/graphs", nested, repeated("[", 63), repeated("]", 63)), 201);
    assert_problem(post(api, "/v1/graphs", nested, repeated("[", 64), repeated("]", 64)), 413,
                   "64");

    api = start_server(.flags = "--max-id-length 2 --max-nesting 2");
    expect(post(api, "/v1/graphs", "[[1,22]]"), 201);
    expect(post(api, "/v1/graphs", "1 333\n"), 413);
    expect(post(api, "/v1/graphs", "{'edges':[[1,2]]}"), 413);
}

static reply *plan(server *api, const char *query)
{
    return post(api, text("/v1/jobs?dry_run=true&%s", query), TRIANGLES);
}

TEST(steps_and_runs_are_limited)
{
    server *api = start_server(.flags = "--max-steps 1000 --max-runs 50");
    expect(plan(api, "algorithm=ser&h=0.25&T=250&n_runs=50"), 200);
    assert_problem(plan(api, "algorithm=ser&h=0.25&T=250.25&n_runs=50"), 413, "--max-steps");
    assert_problem(plan(api, "algorithm=ser&h=0.25&T=250&n_runs=51"), 413, "--max-runs");
    assert_problem(plan(api, "algorithm=rnp&n_retry=51"), 413, "--max-runs");
    expect(plan(api, "algorithm=information_dynamics&max_steps=1000"), 200);
    assert_problem(plan(api, "algorithm=information_dynamics&max_steps=1001"), 413, "--max-steps");
}

TEST(the_result_and_the_memory_are_limited_by_the_estimate)
{
    const char *path = "/v1/jobs?dry_run=true&algorithm=dynamics&frames=800";
    const blob ring = ring_edges(5000);
    server *api = start_server();
    json_t *estimate = at(expect(ask(api, .path = path, .body = ring), 200), "estimate");
    const char *const limits[][2] = {{"--max-result", "result_bytes"},
                                     {"--memory", "memory_bytes"}};
    for (size_t i = 0; i < FL_COUNT(limits); i++) {
        double bytes = number_at(estimate, limits[i][1]);
        api->options.flags = text("%s %.0f", limits[i][0], bytes + 1);
        restart_server(api);
        expect(ask(api, .path = path, .body = ring), 200);
        api->options.flags = text("%s %.0f", limits[i][0], bytes - 1);
        restart_server(api);
        assert_problem(ask(api, .path = path, .body = ring), 413, text("%.0f", bytes - 1));
    }
}

TEST(the_queue_is_bounded)
{
    server *api = start_server(.flags = "--workers 0 --max-queued 2");
    const char *first = submit_job(api, TRIANGLES);
    submit_job(api, TRIANGLES);
    reply *answer = post(api, "/v1/jobs", "[[1,2]]");
    assert_problem(answer, 429, "");
    assert_non_null(header(answer, "Retry-After"));
    assert_matches(get(api, "/v1/graphs")->json, "{'graphs':[{'nodes':6}]}");
    cancel_job(api, first);
    submit_job(api, TRIANGLES);
}

TEST(waiting_is_limited)
{
    server *api = start_server(.flags = "--workers 0 --max-wait 0.2");
    const char *id = submit_job(api, TRIANGLES);
    double since = clock_seconds();
    expect(get(api, "/v1/jobs/%s?wait=0.2", id), 200);
    assert_true(clock_seconds() - since >= 0.2);
    assert_problem(get(api, "/v1/jobs/%s?wait=0.21", id), 422, "0.2");
    expect(ask(api, .path = text("/v1/jobs/%s", id), .headers = {"Prefer: wait=1000"}), 200);
}

static void assert_times_out(server *api, const char *timeout)
{
    reply *answer =
        ask(api, .body = ring_edges(3000),
            .path = text("/v1/jobs?algorithm=ser&n_runs=100000&h=0.001&timeout_s=%s", timeout));
    json_t *job = await_job(api, id_of(expect(answer, 202)));
    assert_matches(job, "{'status':'failed','summary':null,'error':{'code':'timeout'}}");
    assert_problem(get(api, "/v1/jobs/%s/partition", id_of(job)), 409, "failed");
}

TEST(a_job_can_only_lower_its_run_time)
{
    assert_times_out(start_server(), "0.1");
    assert_times_out(start_server(.flags = "--max-run-time 0.1"), "3000");
}

static bool is_served(server *api)
{
    connection *link = connect_to(api);
    transmit(link, "GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n");
    bool served = strstr(receive_until(link, NULL), "200 OK");
    hang_up(link);
    return served;
}

TEST(connections_are_limited)
{
    server *api = start_server(.flags = "--max-connections 3");
    connection *held[3];
    for (size_t i = 0; i < FL_COUNT(held); i++)
        receive_until(held[i] = begin_get(api, "/v1/events"), "200 OK");
    connection *extra = begin_get(api, "/healthz");
    struct pollfd answer = {.fd = extra->socket, .events = POLLIN};
    if (poll(&answer, 1, 200) > 0) /* it may be turned away, or left to wait */
        assert_null(strstr(receive_until(extra, NULL), "200 OK"));
    hang_up(held[0]);
    eventually(is_served(api));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(the_body_is_limited_however_it_comes),
        API_TEST(a_gzip_bomb_is_refused),
        API_TEST(nodes_and_edges_are_limited_in_uploads_and_generators),
        API_TEST(a_generator_is_refused_before_it_starts),
        API_TEST(ids_and_nesting_are_limited),
        API_TEST(steps_and_runs_are_limited),
        API_TEST(the_result_and_the_memory_are_limited_by_the_estimate),
        API_TEST(the_queue_is_bounded),
        API_TEST(waiting_is_limited),
        API_TEST(a_job_can_only_lower_its_run_time),
        API_TEST(connections_are_limited),
    };
    return run_api_tests(tests);
}

/* Jobs that share the workers and the memory, and jobs that are cut short. */
#include "tests/api/harness.h"

TEST(a_small_job_passes_long_ones)
{
    server *api = start_server(.flags = "--workers 2");
    const char *running[] = {start_long_job(api), start_long_job(api)};
    const char *queued = submit_long_job(api);
    run_on(api, add_sample(api, "karate"), "ser", "");
    assert_true(job_is(api, running[0], "running") && job_is(api, running[1], "running"));
    assert_true(job_is(api, queued, "queued"));
}

TEST(jobs_start_in_order_and_a_cancelled_one_never_does)
{
    server *api = start_server(.flags = "--workers 1");
    const char *ids[] = {start_long_job(api), submit_long_job(api), submit_long_job(api),
                         submit_long_job(api)};
    cancel_job(api, ids[1]);
    cancel_job(api, ids[0]);
    eventually(job_is(api, ids[2], "running"));
    assert_matches(get_job(api, ids[1]), "{'status':'cancelled','started_at':null}");
    assert_true(job_is(api, ids[3], "queued"));
}

TEST(every_algorithm_reports_progress_and_can_be_cancelled)
{
    static const char *const runs[][2] = {
        {"auto", "'n_runs':100000"},
        {"leiden", "'iterations':1000,'max_size':2"},
        {"ser", "'n_runs':100000,'T':5"},
        {"rnp", "'n_retry':100000,'T':5"},
        {"rnp_dc", "'n_retry':16,'h':0.01,'rho':0.9999"},
        {"information_dynamics", "'preset':'paper','alpha':1.001,'max_steps':10000"},
        {"dynamics", "'h':0.0001,'T':90,'frames':2"},
        {"spectrum", "'tolerance':1e-12,'max_steps':1000000"},
    };
    server *api = start_server(.flags = "--workers 1");
    const char *ring = id_of(upload(api, ring_edges(100000)));
    for (size_t i = 0; i < FL_COUNT(runs); i++) {
        const char *id = submit_job(api, "{'graph_id':'%s','algorithm':'%s','params':{%s}}", ring,
                                    runs[i][0], runs[i][1]);
        eventually(number_at(get_job(api, id), "progress") > 0);
        connection *waiter = begin_get(api, "/v1/jobs/%s?wait=300", id);
        cancel_job(api, id);
        assert_contains(receive_until(waiter, NULL), "cancelled");
        eventually(is_resting(api));
        assert_matches(get_job(api, id), "{'status':'cancelled','summary':null}");
    }
}

TEST(deleting_a_running_job_or_its_graph_frees_the_worker)
{
    server *api = start_server(.flags = "--workers 1");
    const char *id = start_long_job(api);
    connection *waiter = begin_get(api, "/v1/jobs/%s?wait=300", id);
    expect(delete_at(api, "/v1/jobs/%s", id), 204);
    assert_contains(receive_until(waiter, NULL), "404");

    id = start_long_job(api);
    expect(delete_at(api, "/v1/graphs/%s?cascade=true", text_at(get_job(api, id), "graph_id")),
           204);
    expect(get(api, "/v1/jobs/%s", id), 404);
    start_long_job(api);
}

TEST(short_of_memory_a_job_waits_and_a_request_gets_503)
{
    server *api = start_server();
    const char *hungry = text("{'graph_id':'%s','algorithm':'dynamics',"
                              "'params':{'h':0.0001,'T':90,'frames':100}}",
                              id_of(upload(api, ring_edges(100000))));
    json_t *plan = expect(post(api, "/v1/jobs?dry_run=true", "%s", hungry), 200);
    api->options.flags =
        text("--workers 2 --memory %.0f", 1.1 * number_at(plan, "estimate.memory_bytes"));
    restart_server(api);

    const char *first = submit_job(api, "%s", hungry);
    eventually(number_at(get_job(api, first), "progress") > 0);
    const char *second = submit_job(api, "%s", hungry);
    const blob large = ring_edges(200000);
    assert_problem(ask(api, .path = "/v1/graphs", .body = large), 503, "memory");
    assert_true(job_is(api, second, "queued"));

    cancel_job(api, first);
    eventually(job_is(api, second, "running"));
    cancel_job(api, second);
    eventually(ask(api, .path = "/v1/graphs", .body = large)->status == 201);
}

TEST(many_waiting_clients_are_all_answered)
{
    server *api = start_server(.flags = "--workers 0");
    const char *id = submit_job(api, TRIANGLES);
    connection *waiting[200];
    for (size_t i = 0; i < FL_COUNT(waiting); i++)
        waiting[i] = begin_get(api, "/v1/jobs/%s?wait=300", id);
    cancel_job(api, id);
    for (size_t i = 0; i < FL_COUNT(waiting); i++)
        assert_contains(receive_until(waiting[i], NULL), "cancelled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_small_job_passes_long_ones),
        API_TEST(jobs_start_in_order_and_a_cancelled_one_never_does),
        API_TEST(every_algorithm_reports_progress_and_can_be_cancelled),
        API_TEST(deleting_a_running_job_or_its_graph_frees_the_worker),
        API_TEST(short_of_memory_a_job_waits_and_a_request_gets_503),
        API_TEST(many_waiting_clients_are_all_answered),
    };
    return run_api_tests(tests);
}

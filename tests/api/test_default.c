/* What someone gets who posts a graph and asks for nothing else. */
#include "tests/api/harness.h"

TEST(small_communities_are_not_merged)
{
    server *api = start_server();
    assert_matches(run_on(api, id_of(upload(api, clique_ring_edges(30, 5))), "auto", ""),
                   "{'summary':{'communities':30},'warnings':[]}");
}

TEST(noise_is_not_passed_off_as_structure)
{
    server *api = start_server();
    json_t *job = run_on(api, add_sample(api, "sbm?blocks=1&size=500&p_in=0.02"), "auto", "");
    assert_true(number_at(rows_of(api, job, "communities"), "0.size") > 490 ||
                find_row(at(job, "warnings"), "{'code':'weak_structure'}"));
}

TEST(one_new_node_moves_few_others)
{
    json_t *cora = keep(read_json_file(public_data_path("graphs/cora.json")));
    server *api = start_server();
    json_t *before = run_on(api, id_of(upload(api, blob_of(dump(cora)))), "auto", "");
    json_array_append(at(cora, "edges"), json("[99999999,%s]", dump(at(cora, "nodes.0.id"))));
    json_t *after = run_on(api, id_of(upload(api, blob_of(dump(cora)))), "auto",
                           text("'initial':'%s'", id_of(before)));
    reply *answer = get(api, "/v1/jobs/%s/compare/%s?include=changes", id_of(before), id_of(after));
    json_t *changes = at(expect(answer, 200), "changes");
    assert_int_equal(count_rows(changes, "{'change':'added'}"), 1);
    assert_in_range(count_rows(changes, "{'change':'moved'}"), 0, 27);
}

TEST(a_warm_start_outlives_the_job_that_it_came_from)
{
    server *api = start_server(.flags = "--workers 1");
    const char *graph = id_of(upload(api, ring_edges(60)));
    json_t *earlier = run_on(api, graph, "leiden", "'seed':5");
    json_t *expected = rows_of(api, earlier, "partition");
    api->options.flags = "--workers 0";
    restart_server(api);
    const char *request = "{'graph_id':'%s','algorithm':'leiden','params':{'initial':'%s'}}";
    const char *later = submit_job(api, request, graph, id_of(earlier));
    assert_problem(post(api, "/v1/jobs", request, graph, later), 409, later);
    expect(delete_at(api, "/v1/jobs/%s", id_of(earlier)), 204);

    api->options.flags = NULL;
    restart_server(api);
    assert_same_json(rows_of(api, await_job(api, later), "partition"), expected);
}

TEST(max_size_is_a_hard_bound)
{
    blob facebook = file_bytes(public_data_path("graphs/ego-facebook.json.gz"));
    server *api = start_server();
    json_t *job = run_on(api, id_of(upload(api, facebook)), "auto", "'max_size':10");
    assert_true(number_at(rows_of(api, job, "communities?limit=1"), "0.size") <= 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(small_communities_are_not_merged),
        API_TEST(noise_is_not_passed_off_as_structure),
        API_TEST(one_new_node_moves_few_others),
        API_TEST(a_warm_start_outlives_the_job_that_it_came_from),
        API_TEST(max_size_is_a_hard_bound),
    };
    return run_api_tests(tests);
}

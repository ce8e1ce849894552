/* Asking for jobs, and what a job says about itself. */
#include "tests/api/harness.h"

#define TEAMS                                                                                      \
    "{'edges':" TRIANGLES ",'nodes':[{'id':0,'team':'a'},{'id':1,'team':'a'},{'id':2,'team':'a'}," \
    "{'id':3,'team':'b'},{'id':4,'team':'b'},{'id':5,'team':'b'}]}"

static void assert_nothing_stored(server *api)
{
    assert_matches(expect(get(api, "/v1/jobs"), 200), "{'jobs':[],'next':null}");
    assert_matches(expect(get(api, "/v1/graphs"), 200), "{'graphs':[]}");
}

TEST(one_call_gives_one_answer)
{
    json_t *job = expect(post(start_server(), "/v1/jobs?wait=100", "{'edges':" TRIANGLES "}"), 200);
    assert_matches(job, "{'name':null,'status':'succeeded','progress':1,'algorithm':'auto',"
                        "'params':{'seed':0},'error':null}");
    assert_matches(at(job, "summary"),
                   "{'nodes':6,'edges':7,'communities':2,'singletons':0,'modularity':%f,"
                   "'coverage':%f,'conductance':%f,'converged':true,"
                   "'nmi':null,'ami':null,'ari':null}",
                   5 / 14.0, 6 / 7.0, 1 / 7.0);
    assert_matches(column(at(job, "partition"), "community"), "[0,0,0,1,1,1]");
    assert_true(strcmp(text_at(job, "created_at"), text_at(job, "started_at")) <= 0);
    assert_true(strcmp(text_at(job, "started_at"), text_at(job, "finished_at")) <= 0);
    assert_true(number_at(job, "timings.compute_s") > 0);
}

TEST(every_way_of_asking_gives_the_same_job)
{
    server *api = start_server();
    const char *graph = upload_json(api, TRIANGLES);
    const char *const ways[][2] = {
        {"", text("{'graph_id':'%s','algorithm':'ser','params':{'K':5},'name':'n'}", graph)},
        {"", "{'name':'n','params':{'K':5},'graph':{'edges':" TRIANGLES "},'algorithm':'ser'}"},
        {"", "{'params':{'K':5},'directed':false,'links':" TRIANGLES ",'algorithm':'ser',"
             "'name':'n','graph':{}}"},
        {"&algorithm=ser&K=5&name=n", "source,target\n0,1\n0,2\n1,2\n2,3\n3,4\n3,5\n4,5\n"},
        {"&algorithm=ser&K=5.0&name=n", "{'edges':" TRIANGLES ",'params':{'K':5}}"},
        {text("&graph_id=%s&algorithm=ser&K=5&name=n", graph), ""},
    };
    const char *first = NULL;
    for (size_t i = 0; i < FL_COUNT(ways); i++) {
        const char *path = text("/v1/jobs?wait=100%s", ways[i][0]);
        json_t *job = expect(post(api, path, "%s", ways[i][1]), 200);
        assert_matches(job, "{'graph_id':'%s','algorithm':'ser','name':'n','params':{'K':5}}",
                       graph);
        first = first ?: all_tables(api, job);
        assert_string_equal(all_tables(api, job), first);
    }
}

TEST(a_job_that_has_not_ended_is_accepted_with_its_location)
{
    server *api = start_server(.flags = "--workers 0");
    reply *answer = post(api, "/v1/jobs?wait=0.05", TRIANGLES);
    json_t *job = expect(answer, 202);
    assert_string_equal(header(answer, "Location"), text("/v1/jobs/%s", id_of(job)));
    assert_matches(job, "{'status':'queued','progress':0,'started_at':null,'summary':null}");
    assert_matches(expect(get(api, "/v1/jobs/%s?wait=0.05&include=edges", id_of(job)), 200),
                   "{'status':'queued'}");
    assert_problem(get(api, "/v1/jobs/%s/partition", id_of(job)), 409, "queued");
    assert_problem(get(api, "/v1/jobs/%s/export", id_of(job)), 409, "queued");
}

TEST(prefer_is_another_way_to_wait)
{
    reply *answer = ask(start_server(), .path = "/v1/jobs", .body = blob_of(TRIANGLES),
                        .headers = {"Prefer: respond-async, wait=100"});
    assert_int_equal(json_array_size(at(expect(answer, 200), "partition")), 6);
}

TEST(include_puts_tables_into_the_job)
{
    server *api = start_server();
    json_t *job = expect(post(api, "/v1/jobs?wait=100&include=", TRIANGLES), 200);
    assert_null(json_object_get(job, "partition"));
    assert_same_json(job, get_job(api, id_of(job)));

    json_t *full = expect(get(api, "/v1/jobs/%s?include=edges,communities", id_of(job)), 200);
    assert_null(json_object_get(full, "partition"));
    assert_same_json(at(full, "edges"), rows_of(api, job, "edges"));
    assert_same_json(at(full, "communities"), rows_of(api, job, "communities"));
    assert_problem(get(api, "/v1/jobs/%s?include=egdes", id_of(job)), 422, SUGGESTING("edges"));

    const char *const *links = (const char *[]){"self", "graph", "partition", "edges", NULL};
    for (; *links; links++)
        expect(get(api, "%s", text_at(at(job, "links"), *links)), 200);
}

TEST(posting_the_params_again_gives_the_same_result)
{
    server *api = start_server();
    const char *karate = add_sample(api, "karate");
    const char *earlier = id_of(run_on(api, karate, "rnp", ""));
    const char *const runs[][2] = {
        {"auto", ""},
        {"leiden", text("'initial':'%s'", earlier)},
        {"ser", "'K':6"},
        {"rnp", "'mode':'sequential'"},
        {"rnp_dc", "'signal':'tanh'"},
        {"information_dynamics", "'preset':'paper'"},
        {"dynamics", "'x0':{'0':1,'33':-1}"},
        {"spectrum", "'weighted':false"},
        {"evaluate", "'labels':'truth'"},
    };
    for (size_t i = 0; i < FL_COUNT(runs); i++) {
        json_t *job = run_on(api, karate, runs[i][0], runs[i][1]);
        json_t *again = run_job(api, "{'graph_id':'%s','algorithm':'%s','params':%s}", karate,
                                runs[i][0], dump(at(job, "params")));
        assert_same_json(at(again, "params"), at(job, "params"));
        assert_string_equal(all_tables(api, again), all_tables(api, job));
    }
}

TEST(truth_is_an_attribute_or_an_object)
{
    server *api = start_server();
    const char *teams = upload_json(api, TEAMS);
    assert_matches(run_job(api, "{'graph_id':'%s'}", teams), "{'summary':{'nmi':null}}");
    assert_matches(run_job(api, "{'graph_id':'%s','truth':'team'}", teams),
                   "{'summary':{'nmi':1,'ami':1,'ari':1}}");
    assert_matches(run_job(api, "{'graph_id':'%s','truth':{'0':1,'1':2,'3':1,'4':2}}", teams),
                   "{'summary':{'nmi':0,'ari':-0.5}}");
    assert_true(number_at(run_on(api, add_sample(api, "football"), "auto", ""), "summary.ami") >
                .8);

    assert_problem(post(api, "/v1/jobs", "{'graph_id':'%s','truth':'taem'}", teams), 422,
                   SUGGESTING("team"));
    assert_problem(post(api, "/v1/jobs", "{'graph_id':'%s','truth':{'77':1}}", teams), 422, "77");
}

TEST(weights_can_be_ignored)
{
    server *api = start_server();
    const char *graph = upload_json(api, "[[0,1],[0,2],[1,2],[2,3,10],[3,4],[3,5],[4,5]]");
    json_t *job = run_on(api, graph, "leiden", "'weighted':false");
    assert_matches(job, "{'summary':{'communities':2,'modularity':%f}}", 5 / 14.0);
    assert_matches(rows_of(api, job, "community_links"), "[{'weight':1}]");
}

TEST(a_wrong_request_is_explained_and_stores_nothing)
{
    static const struct {
        const char *query, *members, *mention;
    } cases[] = {
        {"", ",'algorithm':'lieden'", SUGGESTING("leiden")},
        {"algorithm=lieden", "", SUGGESTING("leiden")},
        {"", ",'algoritm':'ser'", SUGGESTING("algorithm")},
        {"wiat=3", "", SUGGESTING("wait")},
        {"algorithm=ser&n_rnus=3", "", SUGGESTING("n_runs")},
        {"algorithm=ser", ",'params':{'h':2}", "1"},
        {"algorithm=ser", ",'params':{'K':'strong'}", "K"},
        {"algorithm=ser&n_runs=2.5", "", "2.5"},
        {"algorithm=ser&signal=tahn", "", SUGGESTING("tanh")},
        {"algorithm=rnp_dc&rho=0.999999", "", "rho"},
        {"algorithm=ser&K=4&K=5", "", "K"},
        {"algorithm=ser&K=4", ",'params':{'K':5}", "K"},
        {"algorithm=ser", ",'algorithm':'rnp'", "algorithm"},
        {"", ",'algorithm':'ser','algorithm':'rnp'", "algorithm"},
        {"", ",'graph_id':'00000000000000000000000000000000'", "graph_id"},
        {"", ",'params':[1]", "params"},
        {"", ",'name':7", "name"},
        {"", ",'timeout_s':-1", "timeout_s"},
        {"wait=soon", "", "soon"},
        {"wait=1&include=partitoin", "", SUGGESTING("partition")},
        {"wait=1&include=trajectory", "", "trajectory"},
        {"algorithm=evaluate", "", "labels"},
    };
    server *api = start_server();
    for (size_t i = 0; i < FL_COUNT(cases); i++)
        assert_problem(post(api, text("/v1/jobs?%s", cases[i].query), "{'edges':" TRIANGLES "%s}",
                            cases[i].members),
                       422, cases[i].mention);
    assert_problem(post(api, "/v1/jobs", "{'algorithm':'ser'}"), 422, "graph");
    assert_matches(post(api, "/v1/jobs?algorithm=ser", "{'edges':[],'params':{'K':0}}")->json,
                   "{'status':422,'pointer':'/params/K'}");
    assert_nothing_stored(api);
}

TEST(a_dry_run_gives_the_plan_and_stores_nothing)
{
    server *api = start_server();
    json_t *plan = expect(post(api, "/v1/jobs?dry_run=true&algorithm=ser&K=5", TRIANGLES), 200);
    assert_matches(plan, "{'params':{'K':5,'h':0.3,'n_runs':200}}");
    json_t *larger = expect(
        ask(api, .path = "/v1/jobs?dry_run=true&algorithm=ser", .body = ring_edges(10000)), 200);
    assert_true(number_at(larger, "estimate.memory_bytes") >
                number_at(plan, "estimate.memory_bytes"));
    assert_true(number_at(larger, "estimate.result_bytes") > 10000);
    assert_nothing_stored(api);
}

static reply *submit_with_key(server *api, const char *key, const char *query, const char *body)
{
    return ask(api, .path = text("/v1/jobs?%s", query), .body = blob_of(body),
               .headers = {text("Idempotency-Key: %s", key)});
}

TEST(an_idempotency_key_gives_the_first_job_again)
{
    server *api = start_server();
    const char *id = id_of(expect(submit_with_key(api, "monday", "seed=1", TRIANGLES), 202));
    assert_string_equal(id_of(submit_with_key(api, "monday", "seed=1", TRIANGLES)->json), id);
    restart_server(api);
    assert_matches(expect(submit_with_key(api, "monday", "seed=1&wait=100", TRIANGLES), 200),
                   "{'id':'%s'}", id);
    assert_problem(submit_with_key(api, "monday", "seed=2", TRIANGLES), 422, "Idempotency-Key");
    assert_problem(submit_with_key(api, "monday", "seed=1", "[[1,2]]"), 422, "Idempotency-Key");
    assert_string_not_equal(id_of(submit_with_key(api, "tuesday", "seed=1", TRIANGLES)->json), id);
    assert_matches(expect(get(api, "/v1/jobs"), 200), "{'jobs':[{},{}]}");
    assert_matches(expect(get(api, "/v1/graphs"), 200), "{'graphs':[{}]}");
}

static json_t *listed(server *api, const char *query)
{
    return column(at(expect(get(api, "/v1/jobs?%s", query), 200), "jobs"), "name");
}

TEST(jobs_are_listed_newest_first_by_filter_and_page)
{
    server *api = start_server(.flags = "--workers 0");
    const char *pair = upload_json(api, "[[1,2]]");
    submit_job(api, "{'name':'a','graph_id':'%s','algorithm':'ser'}", pair);
    cancel_job(api, submit_job(api, "{'name':'b','graph_id':'%s'}", pair));
    submit_job(api, "{'name':'c d','edges':" TRIANGLES "}");

    assert_matches(listed(api, ""), "['c d','b','a']");
    assert_matches(listed(api, "status=queued"), "['c d','a']");
    assert_matches(listed(api, "algorithm=ser"), "['a']");
    assert_matches(listed(api, text("graph_id=%s&algorithm=auto", pair)), "['b']");
    assert_matches(listed(api, "name=c%20d"), "['c d']");
    assert_matches(listed(api, "name='%20OR%20''='"), "[]");

    const char *cursor = text_at(expect(get(api, "/v1/jobs?limit=2"), 200), "next");
    submit_job(api, "{'name':'later','graph_id':'%s'}", pair);
    assert_matches(expect(get(api, "/v1/jobs?limit=1&cursor=%s", cursor), 200),
                   "{'jobs':[{'name':'a'}],'next':null}");
    assert_problem(get(api, "/v1/jobs?status=runing"), 422, SUGGESTING("running"));
    assert_problem(get(api, "/v1/jobs?cursor=nonsense"), 422, "cursor");
}

TEST(a_job_that_has_ended_never_changes)
{
    server *api = start_server();
    json_t *job = run_job(api, TRIANGLES);
    assert_same_json(expect(post(api, text("/v1/jobs/%s/cancel", id_of(job)), " "), 200), job);
    restart_server(api);
    assert_same_json(get_job(api, id_of(job)), job);
}

TEST(a_deleted_job_is_gone_and_its_graph_stays)
{
    server *api = start_server();
    json_t *job = run_job(api, TRIANGLES);
    rows_of(api, job, "partition");
    expect(delete_at(api, "/v1/jobs/%s", id_of(job)), 204);
    assert_problem(get(api, "/v1/jobs/%s", id_of(job)), 404, id_of(job));
    assert_problem(get(api, "/v1/jobs/%s/partition", id_of(job)), 404, id_of(job));
    assert_problem(delete_at(api, "/v1/jobs/%s", id_of(job)), 404, id_of(job));
    expect(get(api, "/v1/graphs/%s", text_at(job, "graph_id")), 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(one_call_gives_one_answer),
        API_TEST(every_way_of_asking_gives_the_same_job),
        API_TEST(a_job_that_has_not_ended_is_accepted_with_its_location),
        API_TEST(prefer_is_another_way_to_wait),
        API_TEST(include_puts_tables_into_the_job),
        API_TEST(posting_the_params_again_gives_the_same_result),
        API_TEST(truth_is_an_attribute_or_an_object),
        API_TEST(weights_can_be_ignored),
        API_TEST(a_wrong_request_is_explained_and_stores_nothing),
        API_TEST(a_dry_run_gives_the_plan_and_stores_nothing),
        API_TEST(an_idempotency_key_gives_the_first_job_again),
        API_TEST(jobs_are_listed_newest_first_by_filter_and_page),
        API_TEST(a_job_that_has_ended_never_changes),
        API_TEST(a_deleted_job_is_gone_and_its_graph_stays),
    };
    return run_api_tests(tests);
}

/* Graphs and results as files, and one result against another. */
#include "tests/api/harness.h"

#define AWKWARD                                                                                    \
    "[['a b','c,d',0.1],['c,d','<e>&\\\"',1e-7],['<e>&\\\"','Zoë',3],['Zoë','a b',12345.678],"   \
    "['Zoë','Zoë',2]]"

static json_t *edges_of(server *api, const char *graph)
{
    return rows_of(api, run_on(api, graph, "spectrum", ""), "edges");
}

static void assert_uploads_again(server *api, const char *graph, const char *path)
{
    reply *file = get(api, "%s", path);
    expect(file, 200);
    json_t *again = upload(api, file->body), *original = get(api, "/v1/graphs/%s", graph)->json;
    assert_same_json(at(again, "nodes"), at(original, "nodes"));
    assert_same_json(at(again, "self_loops"), at(original, "self_loops"));
    assert_same_json(edges_of(api, id_of(again)), edges_of(api, graph));
}

TEST(an_export_uploads_again_to_the_same_graph)
{
    static const char *const formats[] = {"json", "cytoscape", "graphml", "csv"};
    server *api = start_server();
    const char *graphs[] = {upload_json(api, AWKWARD), add_sample(api, "dolphins")};
    for (size_t g = 0; g < FL_COUNT(graphs); g++) {
        const char *job = id_of(run_on(api, graphs[g], "auto", ""));
        for (size_t f = 0; f < FL_COUNT(formats); f++) {
            const char *tail = text("export?format=%s", formats[f]);
            assert_uploads_again(api, graphs[g], text("/v1/graphs/%s/%s", graphs[g], tail));
            if (strcmp(formats[f], "csv") != 0)
                assert_uploads_again(api, graphs[g], text("/v1/jobs/%s/%s", job, tail));
        }
    }
}

TEST(a_json_export_keeps_even_the_id)
{
    server *api = start_server();
    const char *karate = add_sample(api, "karate");
    assert_string_equal(id_of(upload(api, get(api, "/v1/graphs/%s/export", karate)->body)), karate);
    assert_problem(get(api, "/v1/graphs/%s/export?format=grahpml", karate), 422,
                   SUGGESTING("graphml"));
}

static json_t *export_of(server *api, const json_t *job, const char *query)
{
    return expect(get(api, "/v1/jobs/%s/export?%s", id_of(job), query), 200);
}

TEST(a_result_carries_its_communities_and_scores)
{
    server *api = start_server();
    json_t *job = run_on(api, add_sample(api, "karate"), "ser", "");
    json_t *file = export_of(api, job, "tau=0.7");
    assert_same_json(column(at(file, "nodes"), "community"),
                     column(rows_of(api, job, "partition?tau=0.7"), "community"));
    assert_same_json(column(at(file, "links"), "reliability"),
                     column(rows_of(api, job, "edges"), "reliability"));
    assert_same_json(
        column(at(export_of(api, job, "format=cytoscape"), "elements.nodes"), "data.community"),
        column(rows_of(api, job, "partition"), "community"));
}

TEST(a_part_can_be_exported)
{
    server *api = start_server();
    json_t *job = run_job(api, TRIANGLES);
    assert_matches(export_of(api, job, "community=1"),
                   "{'nodes':[{'id':3},{'id':4},{'id':5}],'links':[{},{},{}]}");
    assert_matches(export_of(api, job, "top=2"),
                   "{'nodes':[{'id':2},{'id':3}],'links':[{'source':2,'target':3}]}");
}

TEST(a_comparison_matches_communities_and_lists_changes)
{
    server *api = start_server();
    json_t *before = run_on(api, upload_json(api, "[[1,2],[2,3],[3,4],[4,5],[5,6],[6,7]]"),
                            "evaluate", "'labels':{'1':0,'2':0,'3':0,'4':0,'5':1,'6':1,'7':1}");
    json_t *after = run_on(api, upload_json(api, "2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n"), "evaluate",
                           "'labels':{'2':0,'3':0,'4':1,'5':1,'6':1,'7':1,'8':1}");
    const char *path = text("/v1/jobs/%s/compare/%s", id_of(before), id_of(after));
    json_t *comparison = expect(get(api, "%s", path), 200);
    assert_matches(comparison,
                   "{'nodes':6,'ari':%f,'matches':[{'community':0,'other':1,"
                   "'jaccard':%f},{'community':1,'other':0,'jaccard':0.75}]}",
                   12 / 37.0, 2 / 3.0);
    assert_null(json_object_get(comparison, "changes"));
    assert_matches(at(expect(get(api, "%s?include=changes", path), 200), "changes"),
                   "[{'node':1,'before':0,'after':null,'change':'removed'},"
                   "{'node':4,'before':0,'after':0,'change':'moved'},"
                   "{'node':8,'before':null,'after':0,'change':'added'}]");
    assert_matches(expect(get(api, "/v1/jobs/%s/compare/%s", id_of(after), id_of(after)), 200),
                   "{'nodes':7,'nmi':1,'ami':1,'ari':1}");
    expect(get(api, "/v1/jobs/%s/compare/%032d", id_of(after), 0), 404);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(an_export_uploads_again_to_the_same_graph),
        API_TEST(a_json_export_keeps_even_the_id),
        API_TEST(a_result_carries_its_communities_and_scores),
        API_TEST(a_part_can_be_exported),
        API_TEST(a_comparison_matches_communities_and_lists_changes),
    };
    return run_api_tests(tests);
}

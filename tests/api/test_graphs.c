/* Storing, listing and deleting graphs, and the rules that hold for every format. */
#include "tests/api/harness.h"

static json_t *exported_edges(server *api, const json_t *graph)
{
    return at(expect(get(api, "/v1/graphs/%s/export?format=json", id_of(graph)), 200), "links");
}

static json_t *upload_with(server *api, const char *query, const char *body)
{
    return expect(post(api, text("/v1/graphs?%s", query), "%s", body), 201);
}

static json_t *nodes_of(server *api, const char *query, const char *body)
{
    const char *graph = id_of(upload_with(api, query, body));
    return column(rows_of(api, run_on(api, graph, "spectrum", ""), "partition"), "node");
}

TEST(a_graph_is_stored_once_and_described)
{
    server *api = start_server();
    const char *body = "{'nodes':[{'id':9,'team':'red'}],'edges':[[1,2,0.5],[2,3],[3,3]]}";
    reply *first = post(api, "/v1/graphs", "%s", body);
    json_t *graph = expect(first, 201);
    assert_matches(graph, "{'nodes':4,'edges':2,'self_loops':1,'weighted':true,'components':2,"
                          "'attributes':['team']}");
    assert_true(matches(graph, expect(get(api, "%s", header(first, "Location")), 200)));
    assert_non_null(strstr(header(first, "Server-Timing"), "read;dur="));
    assert_matches(expect(post(api, "/v1/graphs", "%s", body), 200),
                   "{'id':'%s','created_at':'%s'}", id_of(graph), text_at(graph, "created_at"));
}

TEST(the_id_covers_weights_attributes_and_the_type_of_ids)
{
    server *api = start_server();
    upload_with(api, "", "[[1,2]]");
    upload_with(api, "", "[[1,2,2]]");
    upload_with(api, "", "[['1','2']]");
    upload_with(api, "", "{'nodes':[{'id':1,'team':'red'}],'edges':[[1,2]]}");
    upload_with(api, "", "{'nodes':[{'id':1,'team':'blue'}],'edges':[[1,2]]}");
    expect(post(api, "/v1/graphs", "2 1\n"), 200);
}

TEST(graphs_are_listed_newest_first_in_pages)
{
    server *api = start_server();
    const char *ids[3];
    for (unsigned i = 0; i < 3; i++)
        ids[i] = id_of(upload(api, ring_edges(3 + i)));
    json_t *page = expect(get(api, "/v1/graphs?limit=2"), 200);
    assert_matches(page, "{'graphs':[{'id':'%s'},{'id':'%s'}]}", ids[2], ids[1]);
    page = expect(get(api, "/v1/graphs?limit=2&cursor=%s", text_at(page, "next")), 200);
    assert_matches(page, "{'graphs':[{'id':'%s','nodes':3}],'next':null}", ids[0]);
}

TEST(a_graph_in_use_is_deleted_only_with_its_jobs)
{
    server *api = start_server();
    const char *graph = upload_json(api, TRIANGLES);
    const char *job = id_of(run_on(api, graph, "leiden", ""));
    assert_problem(delete_at(api, "/v1/graphs/%s", graph), 409, "cascade");
    get_job(api, job);

    expect(delete_at(api, "/v1/graphs/%s?cascade=true", graph), 204);
    assert_problem(get(api, "/v1/jobs/%s", job), 404, job);
    assert_problem(get(api, "/v1/graphs/%s", graph), 404, graph);
    assert_problem(get(api, "/v1/graphs/%s/export", graph), 404, graph);
    assert_problem(delete_at(api, "/v1/graphs/%s", graph), 404, graph);
    assert_problem(post(api, "/v1/jobs", "{'graph_id':'%s'}", graph), 404, graph);

    expect(post(api, "/v1/graphs", TRIANGLES), 201);
    expect(delete_at(api, "/v1/graphs/%s", graph), 204);
}

TEST(ids_are_opaque_text)
{
    server *api = start_server();
    assert_matches(nodes_of(api, "", "[[10,9],[9,-3]]"), "[-3,9,10]");
    assert_matches(nodes_of(api, "ids=string", "[[10,9],[9,-3]]"), "['-3','9','10']");
    assert_matches(nodes_of(api, "", "[[7,10],['7',2]]"), "['2','7','10']");
    assert_matches(nodes_of(api, "", "7 10\n007 2\n"), "['007','10','2','7']");
    assert_matches(nodes_of(api, "", "[[1,9007199254740992]]"), "[1,9007199254740992]");
    assert_matches(nodes_of(api, "", "[[1,9007199254740993]]"), "['1','9007199254740993']");
}

TEST(repeated_pairs_are_merged_and_reported)
{
    static const struct {
        const char *query, *edges;
        double weight;
    } cases[] = {
        {"", "[[1,2],[2,1],[1,2],[2,3]]", 1},
        {"", "[[1,2,2],[2,1,3],[2,3]]", 5},
        {"", "[[1,2,2],[2,1,2],[2,3,1],[3,2,1]]", 2},
        {"duplicates=sum", "[[1,2,2],[2,1,2],[2,3,1],[3,2,1]]", 4},
        {"duplicates=max", "[[1,2,2],[2,1,3],[2,3]]", 3},
    };
    server *api = start_server();
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        json_t *graph = upload_with(api, cases[i].query, cases[i].edges);
        assert_true(json_array_size(at(graph, "warnings")) > 0);
        assert_matches(rows_of(api, run_on(api, id_of(graph), "leiden", ""), "edges"),
                       "[{'source':1,'target':2,'weight':%g},{}]", cases[i].weight);
    }
}

TEST(an_edge_of_weight_zero_goes_and_its_ends_stay)
{
    json_t *graph = upload_with(start_server(), "", "[[1,2,0],[2,3,4]]");
    assert_matches(graph, "{'nodes':3,'edges':1,'components':2,'warnings':[{}]}");
}

TEST(columns_are_picked_by_name_or_number)
{
    server *api = start_server();
    const char *ledger = "day,from_account,to_account,amount\n1,a,b,2.5\n2,b,c,4\n";
    json_t *problem = assert_problem(post(api, "/v1/graphs", "%s", ledger), 422, "from_account");
    assert_contains(text_at(problem, "detail"), "source=");

    json_t *graph = upload_with(api, "source=from_account&target=to_account&weight=amount", ledger);
    assert_matches(exported_edges(api, graph), "[{'source':'a','target':'b','weight':2.5},{}]");
    expect(post(api, "/v1/graphs?source=2&target=3&weight=4&header=true", "%s", ledger), 200);
    assert_matches(upload_with(api, "source=from_account&target=to_account&weight=none", ledger),
                   "{'nodes':3,'edges':2,'weighted':false}");
}

TEST(no_header_or_timestamp_is_misread)
{
    server *api = start_server();
    const char *timed = "1 2 1700000000\n2 3 1700000050\n";
    assert_problem(post(api, "/v1/graphs", "%s", timed), 422, "weight=");
    assert_matches(upload_with(api, "weight=none", timed), "{'edges':2,'weighted':false}");
    assert_matches(upload_with(api, "header=false", "source,target\na,b\n"), "{'edges':2}");
    assert_matches(upload_with(api, "header=true", "x,y\na,b\n"), "{'edges':1}");
}

TEST(a_list_loads_as_spreadsheets_save_it)
{
    static const char *const savings[] = {
        "\xEF\xBB\xBFSource,TARGET,Weight\r\nZoë,b,1.5\r\nb,c,2\r\n",
        "source;target;weight\nZoë;b;1,5\nb;c;2\n",
        "Our network,,\n,,\nsource,target,weight\nZoë,b,1.5\n,,\nb,c,2\n\n",
        "\"source\",\"target\",\"weight\"\r\"Zoë\",\"b\",\"1.5\"\r\"b\",\"c\",\"2\"",
        "source\ttarget\tweight\nZoë\tb\t1.5\nb\tc\t2\n",
    };
    server *api = start_server();
    const char *id = upload_json(api, "[['Zoë','b',1.5],['b','c',2]]");
    for (size_t i = 0; i < FL_COUNT(savings); i++)
        assert_string_equal(id_of(upload(api, blob_of(savings[i]))), id);

    blob latin = blob_of("source,target,weight\nZo\xEB,b,1.5\nb,c,2\n");
    assert_problem(ask(api, .path = "/v1/graphs", .body = latin), 400, "charset");
    expect(ask(api, .path = "/v1/graphs?charset=windows-1252", .body = latin), 200);
    expect(ask(api, .path = "/v1/graphs", .body = latin,
               .headers = {"Content-Type: text/csv; charset=ISO-8859-1"}),
           200);
    assert_problem(ask(api, .path = "/v1/graphs?charset=runic", .body = latin), 415, "runic");
}

TEST(format_overrides_the_first_bytes)
{
    server *api = start_server();
    const char *body = "[a],[b]\n[b],[c]\n";
    expect(post(api, "/v1/graphs", "%s", body), 400);
    assert_matches(upload_with(api, "format=csv&header=false", body), "{'nodes':3,'edges':2}");
}

TEST(a_refusal_names_the_place_and_stores_nothing)
{
    server *api = start_server();
    assert_matches(assert_problem(post(api, "/v1/graphs", "{'edges':[[1,2],[3]]}"), 422, ""),
                   "{'pointer':'/edges/1'}");
    assert_matches(assert_problem(post(api, "/v1/graphs", "{'edges':\n[[1,2],\n[3 4]]}"), 400, ""),
                   "{'line':3}");
    assert_matches(assert_problem(post(api, "/v1/graphs", "1 2 1\n2 3 -4\n"), 422, "-4"),
                   "{'line':2}");
    assert_problem(ask(api, .path = "/v1/graphs", .body = blob_of("")), 400, "empty");
    assert_problem(post(api, "/v1/graphs", "{'greeting':'hello'}"), 422, "edges");
    assert_problem(post(api, "/v1/graphs?wieght=none", TRIANGLES), 422, SUGGESTING("weight"));

    blob cut_short = gzipped(ring_edges(1000));
    cut_short.length /= 2;
    assert_problem(ask(api, .path = "/v1/graphs", .body = cut_short), 400, "gzip");
    assert_problem(
        ask(api, .path = "/v1/graphs", .body = ring_edges(3), .headers = {"Content-Encoding: br"}),
        415, "br");
    assert_matches(expect(get(api, "/v1/graphs"), 200), "{'graphs':[]}");
}

TEST(a_body_may_come_chunked_or_marked_as_gzip)
{
    server *api = start_server();
    blob body = ring_edges(50000);
    assert_matches(upload(api, body), "{'edges':50000}");
    expect(ask(api, .path = "/v1/graphs", .body = body, .headers = {"Transfer-Encoding: chunked"}),
           200);
    expect(ask(api, .path = "/v1/graphs", .body = gzipped(body),
               .headers = {"Content-Encoding: gzip"}),
           200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_graph_is_stored_once_and_described),
        API_TEST(the_id_covers_weights_attributes_and_the_type_of_ids),
        API_TEST(graphs_are_listed_newest_first_in_pages),
        API_TEST(a_graph_in_use_is_deleted_only_with_its_jobs),
        API_TEST(ids_are_opaque_text),
        API_TEST(repeated_pairs_are_merged_and_reported),
        API_TEST(an_edge_of_weight_zero_goes_and_its_ends_stay),
        API_TEST(columns_are_picked_by_name_or_number),
        API_TEST(no_header_or_timestamp_is_misread),
        API_TEST(a_list_loads_as_spreadsheets_save_it),
        API_TEST(format_overrides_the_first_bytes),
        API_TEST(a_refusal_names_the_place_and_stores_nothing),
        API_TEST(a_body_may_come_chunked_or_marked_as_gzip),
    };
    return run_api_tests(tests);
}

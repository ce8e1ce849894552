/* Files as their tools save them, sent as `curl --data-binary` sends them. */
#include "tests/api/harness.h"

static json_t *upload_plain_and_gzipped(server *api, const char *path)
{
    blob bytes = file_bytes(path);
    json_t *graph = upload(api, bytes);
    assert_string_equal(id_of(upload(api, gzipped(bytes))), id_of(graph));
    return graph;
}

TEST(the_same_graph_in_every_format_gives_the_same_partition)
{
    server *api = start_server();
    char *paths = text("%s", output_of("ls -d tests/samples/*"));
    assert_true(occurrences(paths, "\n") >= 20);
    for (const char *path; (path = strsep(&paths, "\n")) && *path;) {
        json_t *job = run_on(api, id_of(upload_plain_and_gzipped(api, path)), "leiden", "");
        json_t *found = keep(json_pack("[O, O]", column(rows_of(api, job, "edges"), "weight"),
                                       column(rows_of(api, job, "partition"), "community")));
        if (!matches(found, json("[[2,1.5,3,0.25,1200.5,1,4],[0,0,0,1,1,1]]")))
            fail_with("%s gives %s", path, dump(found));
    }
}

TEST(every_public_file_loads_with_its_counts_weights_and_names)
{
    static const struct {
        const char *file;
        unsigned nodes, edges, self_loops;
        bool weighted;
        const char *name; /* of some node, as its id or its label */
    } files[] = {
        {"snap-as20000102.txt", 6474, 12572, 1323, false, "701"},
        {"gephi-asoiaf-book1-edges.csv", 187, 684, 0, true, "Eddard-Stark"},
        {"gephi-got-edges.csv", 107, 352, 0, true, "Tyrion"},
        {"newman-football.gml", 115, 613, 0, false, "BrighamYoung"},
        {"gephi-got.graphml", 107, 352, 0, true, "Tyrion"},
        {"yed-edges.graphml", 5, 3, 0, false, "n0"},
        {"pajek-usair97.net", 332, 2126, 0, true, "Anchorage Intl"},
        {"matrixmarket-chesapeake.mtx", 39, 170, 0, false, "39"},
        {"d3-miserables-by-index.json", 77, 254, 0, true, "Valjean"},
        {"d3-miserables-by-id.json", 77, 254, 0, true, "Valjean"},
        {"cytoscape-galfiltered.cyjs", 331, 361, 0, false, "YKR026C"},
        {"cytoscape-genes-array.json", 21, 117, 0, true, "PCNA"},
        {"jgf-v1-miserables.json", 77, 254, 0, true, "Valjean"},
        {"jgf-v2-miserables.json", 77, 254, 0, true, "Valjean"},
        {"graphology-miserables.json", 77, 254, 0, true, "Valjean"},
        {"visjs-process.json", 10, 13, 0, false, "kernel"},
        {"gephi-miserables.gexf", 77, 254, 0, true, "Valjean"},
    };
    public_data_path("formats");
    server *api = start_server();
    for (size_t i = 0; i < FL_COUNT(files); i++) {
        const char *path = public_data_path(text("formats/%s", files[i].file));
        json_t *graph = upload_plain_and_gzipped(api, path);
        assert_matches(graph, "{'nodes':%u,'edges':%u,'self_loops':%u,'weighted':%s}",
                       files[i].nodes, files[i].edges, files[i].self_loops,
                       files[i].weighted ? "true" : "false");
        json_t *job = run_on(api, id_of(graph), "leiden", "");
        assert_contains(get(api, "/v1/jobs/%s/partition?format=csv", id_of(job))->body.bytes,
                        files[i].name);
    }
}

TEST(a_large_real_graph_goes_through)
{
    blob enron = file_bytes(public_data_path("graphs/email-enron.json.gz"));
    server *api = start_server();
    json_t *job = await_job(
        api, id_of(expect(ask(api, .path = "/v1/jobs?algorithm=leiden", .body = enron), 202)));
    assert_matches(job, "{'status':'succeeded','summary':{'nodes':36692,'edges':183831}}");
    assert_true(number_at(job, "summary.modularity") > 0.5);

    job = run_on(api, text_at(job, "graph_id"), "ser", "'n_runs':16,'T':5");
    const char *edges = get(api, "/v1/jobs/%s/edges?format=csv", id_of(job))->body.bytes;
    assert_int_equal(occurrences(edges, "\n"), 1 + 183831);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(the_same_graph_in_every_format_gives_the_same_partition),
        API_TEST(every_public_file_loads_with_its_counts_weights_and_names),
        API_TEST(a_large_real_graph_goes_through),
    };
    return run_api_tests(tests);
}

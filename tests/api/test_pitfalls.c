/* Faults that community detection tools have shipped, each as a small input with a right answer. */
#include "tests/api/harness.h"

#include "core/random.h"

/* The last two do not look for communities: one is a single run, and one gives the components. */
static const char *const algorithms[] = {
    "auto", "leiden", "ser", "rnp", "rnp_dc", "information_dynamics", "dynamics", "spectrum",
};
enum { ALGORITHMS = FL_COUNT(algorithms), DETECTORS = ALGORITHMS - 2 };

static json_t *labels_of(server *api, const json_t *job)
{
    return column(rows_of(api, job, "partition"), "community");
}

static void assert_all_find(server *api, size_t count, const char *graph, const char *labels)
{
    for (size_t i = 0; i < count; i++) {
        json_t *found = labels_of(api, run_on(api, graph, algorithms[i], ""));
        if (!matches(found, json("%s", labels)))
            fail_with("%s finds %s, not %s", algorithms[i], dump(found), labels);
    }
}

/* The lines of an edge list in another order, and every other one back to front. */
static blob shuffled(blob list)
{
    size_t count = occurrences(list.bytes, "\n");
    char **lines = scratch_bytes(count * sizeof *lines), *rest = text("%s", list.bytes);
    for (size_t i = 0; i < count; i++) {
        size_t place = fl_below(fl_mix(i), i + 1);
        lines[i] = lines[place];
        lines[place] = strsep(&rest, "\n");
    }
    fl_buffer result = {0};
    for (size_t i = 0; i < count; i++) {
        const char *first = strsep(&lines[i], " "), *ends[] = {first, lines[i]};
        fl_buffer_format(&result, "%s %s\n", ends[i % 2], ends[1 - i % 2]);
    }
    return keep_buffer(&result);
}

TEST(neither_threads_nor_input_order_nor_a_restart_change_a_table)
{
    server *one = start_server(.flags = "--threads 1"),
           *many = start_server(.flags = "--threads 5");
    const blob lists[] = {ring_edges(30), clique_ring_edges(40, 6)};
    for (size_t g = 0; g < FL_COUNT(lists); g++) {
        const char *graph = id_of(upload(one, lists[g]));
        assert_string_equal(id_of(upload(many, shuffled(lists[g]))), graph);
        json_t *jobs[ALGORITHMS];
        for (size_t i = 0; i < ALGORITHMS; i++)
            jobs[i] = run_on(one, graph, algorithms[i], "");
        restart_server(one);
        for (size_t i = 0; i < ALGORITHMS; i++) {
            json_t *job = run_on(many, graph, algorithms[i], "");
            assert_same_json(at(job, "summary"), at(jobs[i], "summary"));
            assert_string_equal(all_tables(many, job), all_tables(one, jobs[i]));
        }
    }
}

TEST(threads_change_nothing_on_a_graph_large_enough_to_share_out)
{
    server *one = start_server(.flags = "--threads 1"),
           *many = start_server(.flags = "--threads 5");
    const char *sample = "planted?nodes=5000&mixing=0.15&min_degree=8&max_degree=30";
    const char *graph = add_sample(one, sample);
    assert_string_equal(add_sample(many, sample), graph);
    const char *const params[ALGORITHMS] = {"'n_runs':48",
                                            "",
                                            "'n_runs':48,'T':10",
                                            "'n_retry':20,'T':10",
                                            "'n_retry':20,'T':20,'rho':0.8",
                                            "'top_k':4",
                                            "'T':10,'frames':3",
                                            ""};
    for (size_t i = 0; i < ALGORITHMS; i++)
        if (strcmp(all_tables(one, run_on(one, graph, algorithms[i], params[i])),
                   all_tables(many, run_on(many, graph, algorithms[i], params[i]))) != 0)
            fail_with("%s depends on the thread count", algorithms[i]);
}

TEST(a_warm_start_leaves_no_community_in_pieces)
{
    server *api = start_server();
    const char *graph = upload_json(api, "[[0,1],[0,2],[1,2],[3,4],[3,5],[4,5]]");
    json_t *as_one =
        run_on(api, graph, "evaluate", "'labels':{'0':0,'1':0,'2':0,'3':0,'4':0,'5':0}");
    const char *params = text("'initial':'%s'", id_of(as_one));
    assert_matches(labels_of(api, run_on(api, graph, "leiden", params)), "[0,0,0,1,1,1]");
    assert_matches(labels_of(api, run_on(api, graph, "auto", params)), "[0,0,0,1,1,1]");
}

TEST(weights_count)
{
    server *api = start_server();
    const char *graph = upload_json(api, "[[0,1],[0,2],[1,2],[2,3,10],[3,4],[3,5],[4,5]]");
    json_t *job = run_on(api, graph, "leiden", "");
    assert_matches(labels_of(api, job), "[0,0,1,1,2,2]");
    assert_near(number_at(job, "summary.modularity"), 5 / 32.0, 1e-9);
}

TEST(a_misspelt_option_is_refused)
{
    server *api = start_server();
    assert_problem(post(api, "/v1/jobs?algorithm=leiden", "{'edges':[],'params':{'resolutoin':2}}"),
                   422, SUGGESTING("resolution"));
    for (size_t i = 0; i < ALGORITHMS; i++)
        assert_problem(post(api, text("/v1/jobs?algorithm=%s&seeed=1", algorithms[i]), TRIANGLES),
                       422, SUGGESTING("seed"));
}

TEST(scores_are_the_standard_ones)
{
    static const char *const cases[][4] = {
        {"[[1,1],[1,2],[1,3],[1,4],[2,4],[3,5]]", "'1':0,'2':0,'4':0,'3':1,'5':1", "'1':0",
         "'modularity':0.2083333"},
        {TRIANGLES, "'0':1000000,'1':1000000,'2':1000000,'3':-5,'4':-5,'5':-5", "'0':0",
         "'modularity':0.3571429"},
        {TRIANGLES, "'0':0,'1':0,'2':0,'3':1,'4':1,'5':1", "'0':0,'1':0,'2':1,'3':1,'4':2,'5':2",
         "'nmi':0.515804"},
        {"[[0,1]]", "'0':0,'1':0", "'0':7,'1':7", "'nmi':1"},
        {"[[0,1]]", "'0':0,'1':0", "'0':7,'1':8", "'nmi':0"},
    };
    server *api = start_server();
    for (size_t i = 0; i < FL_COUNT(cases); i++)
        assert_matches(run_job(api,
                               "{'algorithm':'evaluate','edges':%s,'params':{'labels':{%s}},"
                               "'truth':{%s}}",
                               cases[i][0], cases[i][1], cases[i][2]),
                       "{'summary':{%s}}", cases[i][3]);
}

TEST(no_node_vanishes)
{
    server *api = start_server();
    const char *graph = upload_json(api, "{'nodes':[{'id':'z'}],'edges':[['x','y'],"
                                         "[0,1],[0,2],[1,2],[2,3],[3,4],[3,5],[4,5]]}");
    assert_all_find(api, DETECTORS, graph, "[0,0,0,1,1,1,2,2,3]");
}

TEST(nothing_to_find_is_an_answer)
{
    server *api = start_server();
    const char *lone = upload_json(api, "{'nodes':[{'id':1},{'id':2},{'id':3}],'edges':[]}");
    assert_all_find(api, ALGORITHMS, lone, "[0,1,2]");
    assert_all_find(api, ALGORITHMS, upload_json(api, "{'nodes':[{'id':1}],'edges':[]}"), "[0]");
    assert_all_find(api, ALGORITHMS, upload_json(api, "[[1,2]]"), "[0,0]");
    assert_all_find(api, ALGORITHMS, id_of(upload(api, clique_ring_edges(1, 5))), "[0,0,0,0,0]");

    const char *empty = upload_json(api, "{'edges':[]}");
    assert_all_find(api, ALGORITHMS, empty, "[]");
    for (size_t i = 0; i < ALGORITHMS; i++) {
        json_t *job = run_on(api, lone, algorithms[i], "");
        assert_matches(job, "{'summary':{'singletons':3,'modularity':null}}");
        all_tables(api, job);
        all_tables(api, run_on(api, empty, algorithms[i], ""));
    }
}

TEST(a_duplicate_does_not_double_an_edge)
{
    server *api = start_server();
    for (size_t i = 0; i < DETECTORS; i++) {
        json_t *job = run_job(api,
                              "{'algorithm':'%s','edges':[[0,1],[0,2],[1,2],[2,3],[3,4],[3,5],"
                              "[4,5],[3,2]]}",
                              algorithms[i]);
        assert_near(number_at(job, "summary.modularity"), 5 / 14.0, 1e-9);
        assert_contains(text_at(job, "warnings.0.message"), "1 ");
    }
}

TEST(long_and_large_ids_come_back_exactly)
{
    server *api = start_server(.flags = "--memory 64M");
    const char *long_ids = upload_json(api, "[[320015954360525044901,9007199254740992],"
                                            "[9007199254740993,'007'],['007','7']]");
    const char *large_ids = upload_json(api, "100000000 1000000000\n");
    for (size_t i = 0; i < ALGORITHMS; i++) {
        json_t *rows = rows_of(api, run_on(api, long_ids, algorithms[i], ""), "partition");
        assert_matches(column(rows, "node"),
                       "['007','320015954360525044901','7','9007199254740992','9007199254740993']");
        rows = rows_of(api, run_on(api, large_ids, algorithms[i], ""), "partition");
        assert_matches(column(rows, "node"), "[100000000,1000000000]");
    }
}

TEST(names_come_back_in_every_table_and_export)
{
    static const char *const places[] = {"partition", "communities", "edges", "export"};
    server *api = start_server();
    const char *graph = upload_json(api, "[['a b','c\\\"d'],['a b','e,f'],['c\\\"d','e,f'],"
                                         "['e,f','Zoë'],['Zoë','東京'],['Zoë','x'],['東京','x']]");
    for (size_t i = 0; i < DETECTORS; i++) {
        const char *job = id_of(run_on(api, graph, algorithms[i], ""));
        for (size_t p = 0; p < FL_COUNT(places); p++) {
            const char *body = dump(expect(get(api, "/v1/jobs/%s/%s", job, places[p]), 200));
            assert_contains(body, "\"c\\\"d\"");
            assert_contains(body, "\"東京\"");
        }
        const char *csv = get(api, "/v1/jobs/%s/edges?format=csv", job)->body.bytes;
        assert_contains(csv, "\"c\"\"d\",\"e,f\"");
        assert_contains(get(api, "/v1/jobs/%s/export?format=graphml", job)->body.bytes, "c&quot;d");
    }
}

TEST(community_numbers_go_by_size)
{
    server *api = start_server();
    const char *graph = upload_json(api, "[[0,1],[0,2],[1,2],[3,4],[3,5],[3,6],[4,5],[4,6],[5,6]]");
    for (size_t i = 0; i < DETECTORS; i++)
        for (int seed = 0; seed < 10; seed++)
            assert_matches(
                labels_of(api, run_on(api, graph, algorithms[i], text("'seed':%d", seed))),
                "[1,1,1,0,0,0,0]");
}

TEST(what_cannot_fit_is_refused_with_its_estimate)
{
    server *api = start_server(.flags = "--memory 1G");
    assert_problem(ask(api, .path = "/v1/jobs?algorithm=information_dynamics&top_k=50000",
                       .body = ring_edges(50000)),
                   413, "memory");
    run_job(api, TRIANGLES);
}

TEST(rounding_ties_end)
{
    fl_buffer grid = {0}, ring = {0}, petersen = {0};
    for (int i = 0; i < 30; i++) {
        fl_buffer_format(&ring, "%d %d 0.1\n", i, (i + 1) % 30);
        fl_buffer_format(&grid, "%d %d 0.1\n%d %d 0.1\n", i, i + 6, i / 5 + i, i / 5 + i + 1);
    }
    for (int i = 0; i < 5; i++)
        fl_buffer_format(&petersen, "%d %d 0.1\n%d %d 0.1\n%d %d 0.1\n", i, (i + 1) % 5, i, i + 5,
                         i + 5, (i + 2) % 5 + 5);
    const blob lists[] = {keep_buffer(&grid), keep_buffer(&ring), keep_buffer(&petersen)};
    server *api = start_server();
    for (size_t g = 0; g < FL_COUNT(lists); g++)
        for (size_t i = 0; i < ALGORITHMS; i++)
            run_on(api, id_of(upload(api, lists[g])), algorithms[i], "");
}

TEST(odd_weights_are_refused_or_harmless)
{
    server *api = start_server();
    for (const char *const *weight = (const char *[]){"-1", "1e999", NULL}; *weight; weight++) {
        reply *answer = post(api, "/v1/jobs", "{'edges':[[0,1],[1,2,%s]]}", *weight);
        assert_contains(text_at(assert_problem(answer, 422, *weight), "pointer"), "/edges/1");
    }
    for (const char *const *weight = (const char *[]){"1e300", "1e-300", NULL}; *weight; weight++) {
        const char *list = "";
        for (const char *pair = "01021223343545"; *pair; pair += 2)
            list = text("%s%c %c %s\n", list, pair[0], pair[1], *weight);
        const char *graph = id_of(expect(post(api, "/v1/graphs?weight=3", "%s", list), 201));
        assert_all_find(api, DETECTORS, graph, "[0,0,0,1,1,1]");
    }
}

static json_t *football_file(server *api)
{
    return expect(get(api, "/v1/graphs/%s/export", add_sample(api, "football")), 200);
}

static double ami_of_auto(server *api, const json_t *file)
{
    const char *graph = id_of(upload(api, blob_of(dump(file))));
    return number_at(run_on(api, graph, "auto", ""), "summary.ami");
}

TEST(one_heavy_edge_hides_nothing)
{
    server *api = start_server();
    json_t *file = football_file(api);
    json_object_set(at(file, "links.0"), "weight", json("1000"));
    assert_true(ami_of_auto(api, file) > 0.85);
}

TEST(unrelated_pieces_erase_nothing)
{
    server *api = start_server();
    json_t *file = football_file(api);
    for (int i = 0; i < 2000; i++)
        json_array_append(at(file, "links"), json("{'source':'a%d','target':'b%d'}", i, i));
    assert_true(ami_of_auto(api, file) > 0.85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(neither_threads_nor_input_order_nor_a_restart_change_a_table),
        API_TEST(threads_change_nothing_on_a_graph_large_enough_to_share_out),
        API_TEST(a_warm_start_leaves_no_community_in_pieces),
        API_TEST(weights_count),
        API_TEST(a_misspelt_option_is_refused),
        API_TEST(scores_are_the_standard_ones),
        API_TEST(no_node_vanishes),
        API_TEST(nothing_to_find_is_an_answer),
        API_TEST(a_duplicate_does_not_double_an_edge),
        API_TEST(long_and_large_ids_come_back_exactly),
        API_TEST(names_come_back_in_every_table_and_export),
        API_TEST(community_numbers_go_by_size),
        API_TEST(what_cannot_fit_is_refused_with_its_estimate),
        API_TEST(rounding_ties_end),
        API_TEST(odd_weights_are_refused_or_harmless),
        API_TEST(one_heavy_edge_hides_nothing),
        API_TEST(unrelated_pieces_erase_nothing),
    };
    return run_api_tests(tests);
}

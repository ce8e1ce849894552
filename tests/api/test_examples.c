/* The scripts of api/examples, and the commands of the manual, run as they are written. */
#include "tests/api/harness.h"

static const char *run_script(const server *api, const char *command)
{
    skip_without_program("jq");
    return output_of("FAULTLINE_URL=%s FAULTLINE_KEY=%s api/examples/%s", api->url, api->key ?: "",
                     command);
}

static const char *saved(const char *edges)
{
    write_file(scratch_path("edges.txt"), blob_of(edges));
    return scratch_path("edges.txt");
}

TEST(the_papers_experiments_are_reproduced)
{
    const char *report = run_script(start_server(), "papers.sh");
    assert_contains(report, "karate: 5 communities, NMI 0.58\n");
    assert_contains(strstr(report, "football: "), "NMI 0.9");
    assert_contains(report, "Big Ten");
}

TEST(the_nightly_script_reports_what_changed)
{
    server *api = start_server();
    const char *cliques = clique_ring_edges(3, 5).bytes;
    const char *monday = text("%sa 0\na 1\nb 2\nb 3\n", cliques);
    const char *tuesday = text("%sa 5\na 6\nc 2\nc 3\n", cliques);
    assert_string_equal(run_script(api, text("nightly.sh %s", saved(monday))),
                        "17 nodes in 3 communities\n");
    assert_string_equal(run_script(api, text("nightly.sh %s", saved(tuesday))),
                        "17 nodes in 3 communities\nmoved\ta\nremoved\tb\nadded\tc\n");
}

TEST(a_ring_is_found_in_a_random_graph)
{
    server *api = start_server();
    const char *noise = add_sample(api, "sbm?blocks=1&size=3000&p_in=0.002");
    const char *edges = get(api, "/v1/graphs/%s/export?format=csv", noise)->body.bytes;
    for (int first = 1; first <= 6; first++)
        for (int second = 1; second < first; second++)
            edges = text("%s%d00,%d00\n", edges, first, second);
    assert_string_equal(run_script(api, text("rings.sh %s", saved(edges))),
                        "density 1: 100 200 300 400 500 600\n");
}

TEST(the_hierarchy_has_small_leaves_with_parents)
{
    const char *command = text("hierarchy.sh %s 5", saved(clique_ring_edges(4, 8).bytes));
    json_t *tree = json("%s", run_script(start_server(), text("%s | jq --slurp .", command)));
    size_t leaves = count_rows(tree, "{'level':0}"), nodes = 0;
    for (size_t i = 0; i < leaves; i++) {
        json_t *leaf = json_array_get(tree, i);
        assert_in_range(json_array_size(at(leaf, "nodes")), 1, 5);
        assert_non_null(find_row(tree, "{'level':1,'community':%g}", number_at(leaf, "parent")));
        nodes += json_array_size(at(leaf, "nodes"));
    }
    assert_int_equal(nodes, 32);
    assert_non_null(find_row(tree, "{'nodes':[0,1,2,3,4,5,6,7]}"));
}

TEST(a_dashboard_needs_only_a_read_key)
{
    server *api =
        start_server(.environment = "FAULTLINE_API_KEYS=writer FAULTLINE_READ_KEYS=reader");
    api->key = "writer";
    run_job(api, "{'name':'sales & leads','graph_id':'%s'}", add_sample(api, "football"));
    api->key = "reader";
    json_t *panel = json("%s", run_script(api, "dashboard.sh 'sales & leads'"));
    assert_matches(panel, "{'summary':{'nodes':115}}");
    assert_int_equal(json_array_size(at(panel, "largest")), 10);
    assert_int_equal(json_array_size(at(panel, "heaviest_links")), 10);
    assert_int_equal(json_array_size(at(panel, "drawing.nodes")), 100);
    assert_contains(run_script(api, "papers.sh || echo failed"), "read");
}

TEST(the_library_works_without_a_server)
{
    assert_string_equal(output_of("$(dirname %s)/examples/library", faultline_binary()),
                        "Ada 0\nBo 0\nCy 0\nDee 1\nEli 1\nFay 1\nmodularity 0.357\n");
}

/* Runs a page's ```sh blocks as one script in an empty folder, against this server. */
static const char *run_page(const server *api, const char *page)
{
    skip_without_program("jq");
    const char *script = scratch_path("page.sh");
    output_of("sed -n '/^```sh$/,/^```$/{/^```/d;s/localhost:8080/127.0.0.1:%d/g;p}' %s > %s",
              api->port, page, script);
    output_of("ln -s \"$PWD/api\" %s", scratch_path("api"));
    const char *output = output_of("cd %s && bash -eo pipefail %s", scratch_path(""), script);
    assert_null(strstr(output, "\"detail\""));
    return output;
}

TEST(the_commands_of_the_api_page_work)
{
    server *api = start_server();
    const char *output = run_page(api, "docs/api.md");
    assert_contains(output, "\"modularity\":0.357");
    assert_contains(output, "karate: 5 communities");
    assert_matches(get(api, "/v1/jobs?status=failed")->json, "{'jobs':[]}");
}

TEST(the_command_of_the_readme_works)
{
    const char *output = run_page(start_server(), "README.md");
    assert_contains(output, "\"communities\":2,\"singletons\":0,\"modularity\":0.3571428571428571");
    assert_contains(output, "{\"node\":6,\"community\":1,\"confidence\":1}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(the_papers_experiments_are_reproduced),
        API_TEST(the_nightly_script_reports_what_changed),
        API_TEST(a_ring_is_found_in_a_random_graph),
        API_TEST(the_hierarchy_has_small_leaves_with_parents),
        API_TEST(a_dashboard_needs_only_a_read_key),
        API_TEST(the_library_works_without_a_server),
        API_TEST(the_commands_of_the_api_page_work),
        API_TEST(the_command_of_the_readme_works),
    };
    return run_api_tests(tests);
}

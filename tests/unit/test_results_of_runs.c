/* Where the algorithms' columns and the tables must agree with each other. */
#include "tests/unit/outcomes.h"

static fl_graph *noisy_blocks(void)
{
    return block_graph(4, 15, 0.45, 0.05, 7);
}

static void assert_serves_its_tables(const fl_algorithm *algorithm, fl_graph *graph)
{
    FL_AUTO(mock_job) mock =
        mock_run(algorithm, graph, "", algorithm == &fl_algorithm_ser ? "{\"tau\":1}" : "{}");
    for (const char *const *name = algorithm->outputs; *name; name++)
        assert_succeeds(results_check_table(algorithm->name, *name, &mock.error), mock.error);
    for (const char *const *name = table_names; *name; name++) {
        if (!results_check_table(algorithm->name, *name, &mock.error))
            continue;
        json_auto_t *reply = mock_get_json(&mock, *name);
        size_t rows = json_array_size(json_object_get(reply, *name));
        assert_int_equal(json_integer_value(json_object_get(reply, "total")), rows);
        if (rows == 0 && graph->network.edge_count > 0 && strcmp(*name, "levels") != 0 &&
            strcmp(*name, "community_links") != 0)
            fail_with("%s of %s is empty", *name, algorithm->name);
    }
    json_auto_t *export = mock_get_json(&mock, "export");
    assert_int_equal(json_array_size(json_object_get(export, "links")), graph->network.edge_count);
}

TEST(each_algorithm_has_the_tables_that_it_lists)
{
    for (const fl_algorithm *const *algorithm = fl_algorithms; *algorithm; algorithm++) {
        if (*algorithm == &fl_algorithm_evaluate) /* needs labels, and lists none */
            continue;
        assert_serves_its_tables(*algorithm, noisy_blocks());
        assert_serves_its_tables(*algorithm, graph_of("a b"));
        assert_serves_its_tables(*algorithm, graph_of(""));
    }
}

static void assert_recut_equals_run(const char *settings, const char *attach)
{
    static const char *const requests[] = {"partition", "communities", "community_links", "edges",
                                           "export"};
    char own[96], first_params[64], second_params[64], request[64];
    snprintf(own, sizeof own, "%s attach=%s", settings, attach);
    snprintf(first_params, sizeof first_params, "{\"tau\":1,\"attach\":%s}", attach);
    FL_AUTO(mock_job) first = mock_run(&fl_algorithm_ser, noisy_blocks(), own, first_params);
    snprintf(own, sizeof own, "%s attach=%s tau=0.95", settings, attach);
    snprintf(second_params, sizeof second_params, "{\"tau\":0.95,\"attach\":%s}", attach);
    FL_AUTO(mock_job) second = mock_run(&fl_algorithm_ser, noisy_blocks(), own, second_params);

    assert_string_not_equal(mock_get(&first, "partition"), mock_get(&second, "partition"));
    for (size_t i = 0; i < FL_COUNT(requests); i++) {
        snprintf(request, sizeof request, "%s?tau=0.95", requests[i]);
        assert_string_equal(mock_get(&first, request), mock_get(&second, requests[i]));
    }
}

TEST(a_recut_equals_a_new_run)
{
    assert_recut_equals_run("n_runs=100", "false");
    assert_recut_equals_run("n_runs=100", "true");
    assert_recut_equals_run("n_runs=100 mode=opinion", "true");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_algorithm_has_the_tables_that_it_lists),
        cmocka_unit_test(a_recut_equals_a_new_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

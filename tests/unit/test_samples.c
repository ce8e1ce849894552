/* The built-in graphs against their published figures, and the generators against their models. */
#include "samples/samples.h"
#include "tests/support/fixtures.h"

static fl_params settings_of(const sample *source, const char *settings)
{
    return params_of(&(fl_algorithm){.params = source->params}, settings);
}

static fl_graph *build(const sample *source, const char *settings)
{
    fl_error error = {0};
    fl_params params = settings_of(source, settings);
    fl_graph *graph = sample_build(source, &params, FL_DEFAULT_LIMITS, &error);
    assert_succeeds(graph, error);
    return graph;
}

static fl_error refusal_of(const sample *source, const char *settings, fl_limits limits)
{
    fl_error error = {0};
    fl_params params = settings_of(source, settings);
    uint64_t bytes;
    assert_false(sample_plan(source, &params, limits, &bytes, &error));
    assert_null(sample_build(source, &params, limits, &error));
    return error;
}

static fl_quality quality_of_truth(const fl_graph *graph)
{
    FL_AUTO(fl_arena) arena = {0};
    fl_error error = {0};
    fl_quality quality;
    assert_succeeds(fl_measure_quality(&graph->network, truth_of(graph, &arena), &quality, &error),
                    error);
    return quality;
}

static bool same_edges(const fl_graph *first, const fl_graph *second)
{
    const fl_network *a = &first->network, *b = &second->network;
    return a->edge_count == b->edge_count &&
           memcmp(a->edges, b->edges, a->edge_count * sizeof(fl_edge)) == 0;
}

TEST(built_in_graphs_have_their_stated_sizes_and_credits)
{
    for (const sample *const *source = samples; *source; source++) {
        if (!(*source)->document)
            continue;
        FL_OWNED(fl_graph) graph = build(*source, "");
        assert_int_equal(graph->network.node_count, (*source)->size.nodes);
        assert_int_equal(graph->network.edge_count, (*source)->size.edges);
        assert_non_null((*source)->credit);
    }
}

/* The figures are NetworkX's and SciPy's, from other copies of these graphs. */
TEST(real_graphs_have_their_known_figures)
{
    FL_OWNED(fl_graph) karate = build(&sample_karate, "");
    assert_near(quality_of_truth(karate).modularity, 0.39143756676224206, 1e-12);
    uint32_t truth = fl_graph_find_attribute(karate, fl_text_of("truth"));
    assert_true(fl_text_equal(fl_graph_attribute(karate, truth, 0).text, fl_text_of("Mr. Hi")));
    assert_true(fl_text_equal(fl_graph_attribute(karate, truth, 33).text, fl_text_of("Officer")));

    FL_OWNED(fl_graph) football = build(&sample_football, "");
    assert_near(quality_of_truth(football).modularity, 0.553973318714423, 1e-12);

    FL_OWNED(fl_graph) dolphins = build(&sample_dolphins, "");
    FL_AUTO(fl_result) result = run_on_threads(&fl_algorithm_spectrum, dolphins, "", 1);
    assert_near(fl_result_figure(&result, "lambda2"), 0.9604754462, 1e-7);
}

static void assert_valid_setting(const sample_setting *setting, const fl_graph *graph)
{
    fl_error error = {0};
    const fl_algorithm *algorithm = fl_algorithm_find(setting->algorithm, &error);
    assert_succeeds(algorithm, error);
    fl_params params = fl_params_of(algorithm->params);
    json_t *given = json_loads(setting->params, 0, NULL), *value;
    assert_true(json_is_object(given));
    const char *name;
    json_object_foreach (given, name, value) {
        double number = json_is_true(value) ? 1 : json_number_value(value);
        assert_succeeds(json_is_string(value)
                            ? fl_params_choose(&params, name, json_string_value(value), &error)
                            : fl_params_set(&params, name, number, &error),
                        error);
    }
    json_decref(given);
    fl_estimate estimate;
    assert_succeeds(fl_plan(algorithm, &graph->network, &params, 1, &estimate, &error), error);
}

TEST(every_setting_is_one_that_its_algorithm_takes)
{
    for (const sample *const *source = samples; *source; source++) {
        FL_OWNED(fl_graph) graph = build(*source, "");
        for (const sample_setting *setting = (*source)->settings; setting->name; setting++)
            assert_valid_setting(setting, graph);
    }
}

TEST(an_unknown_name_gets_the_nearest)
{
    fl_error error = {0};
    assert_ptr_equal(sample_find("sbm", &error), &sample_sbm);
    assert_null(sample_find("karat", &error));
    assert_int_equal(error.status, FL_NOT_FOUND);
    assert_contains(error.message, "karate");
}

TEST(the_seed_alone_decides_a_generated_graph)
{
    for (const sample *const *source = samples; *source; source++) {
        if (!(*source)->generate)
            continue;
        FL_OWNED(fl_graph) first = build(*source, "seed=1");
        FL_OWNED(fl_graph) again = build(*source, "seed=1");
        FL_OWNED(fl_graph) other = build(*source, "seed=2");
        assert_true(same_edges(first, again));
        assert_false(same_edges(first, other));
    }
}

TEST(certain_probabilities_give_exact_graphs)
{
    FL_OWNED(fl_graph) cliques = build(&sample_sbm, "blocks=2 size=3 p_in=1 p_out=0");
    FL_OWNED(fl_graph) triangles = graph_of("0-1 0-2 1-2 3-4 3-5 4-5");
    assert_true(same_edges(cliques, triangles));
    FL_OWNED(fl_graph) across = build(&sample_sbm, "blocks=2 size=2 p_in=0 p_out=1");
    FL_OWNED(fl_graph) square = graph_of("0-2 0-3 1-2 1-3");
    assert_true(same_edges(across, square));
}

static void assert_binomial(double count, double trials, double probability)
{
    assert_near(count, trials * probability, 4 * sqrt(trials * probability * (1 - probability)));
}

TEST(each_level_of_a_hierarchy_has_its_probability)
{
    FL_OWNED(fl_graph) graph = build(&sample_hierarchical, "size=100");
    double counts[3] = {0};
    for (uint32_t i = 0; i < graph->network.edge_count; i++) {
        fl_edge edge = graph->network.edges[i];
        counts[(edge.source / 100 != edge.target / 100) +
               (edge.source / 400 != edge.target / 400)]++;
    }
    assert_binomial(counts[0], 800 * 99, 0.5);
    assert_binomial(counts[1], 800 * 300, 0.03);
    assert_binomial(counts[2], 800 * 1200, 0.002);
    assert_int_equal(quality_of_truth(graph).communities, 16);
    uint32_t group = fl_graph_find_attribute(graph, fl_text_of("group"));
    assert_true(fl_text_equal(fl_graph_attribute(graph, group, 800).text, fl_text_of("2")));
}

/* Looking at each of its five billion pairs would not end in a test's time. */
TEST(a_sparse_block_model_costs_only_its_output)
{
    FL_OWNED(fl_graph) graph = build(&sample_sbm, "blocks=50000 size=2 p_in=0 p_out=1e-5");
    assert_binomial(graph->network.edge_count, 50000.0 * 99998, 1e-5);
}

/* tests/bench/planted.py gives these means over twenty seeds. */
TEST(planted_graphs_follow_their_model)
{
    FL_OWNED(fl_graph) graph = build(&sample_planted, "nodes=10000 mixing=0.3");
    fl_quality quality = quality_of_truth(graph);
    assert_int_equal(graph->network.node_count, 10000);
    assert_near(graph->network.edge_count, 91022, 3000);
    assert_near(quality.coverage, 0.668, 0.015);
    assert_near(quality.communities, 141, 30);
    assert_int_equal(graph->self_loops, 0);

    FL_OWNED(fl_graph) apart = build(&sample_planted, "mixing=0");
    assert_near(quality_of_truth(apart).coverage, 1, 0);
    FL_OWNED(fl_graph) lone = build(&sample_planted, "nodes=1 mixing=1 min_degree=1");
    assert_int_equal(lone->network.edge_count, 0);
}

TEST(limits_and_contradictions_are_refused_before_any_work)
{
    fl_error error = refusal_of(&sample_sbm, "blocks=1e9 size=1e9", FL_DEFAULT_LIMITS);
    assert_int_equal(error.status, FL_TOO_LARGE);
    error = refusal_of(&sample_sbm, "blocks=1 size=1e6 p_in=1", FL_DEFAULT_LIMITS);
    assert_contains(error.message, "499999500000 edges");
    error = refusal_of(&sample_planted, "nodes=2e7", FL_DEFAULT_LIMITS);
    assert_contains(error.message, "--max-edges");
    error = refusal_of(&sample_karate, "", (fl_limits){33, 78, 16});
    assert_contains(error.message, "34 nodes");
    error = refusal_of(&sample_planted, "min_size=300", FL_DEFAULT_LIMITS);
    assert_int_equal(error.status, FL_INVALID);
    assert_contains(error.message, "max_size (250)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_graphs_have_their_stated_sizes_and_credits),
        cmocka_unit_test(real_graphs_have_their_known_figures),
        cmocka_unit_test(every_setting_is_one_that_its_algorithm_takes),
        cmocka_unit_test(an_unknown_name_gets_the_nearest),
        cmocka_unit_test(the_seed_alone_decides_a_generated_graph),
        cmocka_unit_test(certain_probabilities_give_exact_graphs),
        cmocka_unit_test(each_level_of_a_hierarchy_has_its_probability),
        cmocka_unit_test(a_sparse_block_model_costs_only_its_output),
        cmocka_unit_test(planted_graphs_follow_their_model),
        cmocka_unit_test(limits_and_contradictions_are_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

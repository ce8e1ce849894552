#include "tests/support/fixtures.h"

#include "core/random.h"

static fl_quality quality_of(const fl_graph *graph, const uint32_t *labels)
{
    fl_error error;
    fl_quality quality;
    assert_succeeds(fl_measure_quality(&graph->network, labels, &quality, &error), error);
    return quality;
}

static fl_agreement agreement_of(const uint32_t *first, const uint32_t *second, uint32_t count)
{
    fl_error error;
    fl_agreement agreement;
    assert_succeeds(fl_measure_agreement(first, second, count, &agreement, &error), error);
    return agreement;
}

static double figure(const json_t *expected, const char *group, const char *name)
{
    return json_number_value(json_object_get(json_object_get(expected, group), name));
}

/* The golden "thirds" go by position in the file, not by canonical order. */
static void check_golden_graph(const char *path, const json_t *expected)
{
    FL_AUTO(fl_arena) arena = {0};
    json_auto_t *document = read_json_file(path);
    FL_OWNED(fl_graph) graph = graph_of_json(document);
    uint32_t count = graph->network.node_count, *thirds = fl_new(&arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        json_t *id = json_object_get(json_array_get(json_object_get(document, "nodes"), i), "id");
        uint32_t node = json_is_string(id)
                            ? fl_graph_find_node(graph, fl_text_of(json_string_value(id)))
                            : (uint32_t)json_integer_value(id);
        thirds[node] = 3 * i / count;
    }
    const uint32_t *truth = truth_of(graph, &arena);
    fl_quality quality = quality_of(graph, truth);
    assert_near(quality.modularity, figure(expected, "truth_as_partition", "modularity"), 1e-9);
    assert_near(quality.coverage, figure(expected, "truth_as_partition", "coverage"), 1e-9);
    assert_near(quality.conductance, figure(expected, "truth_as_partition", "conductance"), 1e-9);
    fl_agreement agreement = agreement_of(thirds, truth, count);
    assert_near(agreement.nmi, figure(expected, "thirds_against_truth", "nmi"), 1e-9);
    assert_near(agreement.ami, figure(expected, "thirds_against_truth", "ami"), 1e-9);
    assert_near(agreement.ari, figure(expected, "thirds_against_truth", "ari"), 1e-9);
}

TEST(metrics_match_networkx_and_scikit_learn)
{
    static const char *const names[] = {"graphs/karate.json", "graphs/football.json",
                                        "graphs/polbooks.json"};
    for (size_t i = 0; i < FL_COUNT(names); i++) {
        const char *path = public_data_path(names[i]);
        json_auto_t *golden = read_json_file("tests/golden/social-learning.json");
        check_golden_graph(
            path, json_object_get(json_object_get(golden, "metrics"), strchr(names[i], '/') + 1));
    }
}

TEST(a_self_loop_adds_twice_its_weight_to_the_degree)
{
    FL_OWNED(fl_graph) graph = graph_of("1-1 1-2 1-3 1-4 2-4 3-5");
    assert_near(quality_of(graph, (uint32_t[]){0, 0, 1, 0, 1}).modularity, 5.0 / 24, 1e-15);
}

TEST(extreme_weights_change_nothing)
{
    static const char *const graphs[] = {"0-1 1-2 2-3", "0-1:1.7e308 1-2:1.7e308 2-3:1.7e308",
                                         "0-1:5e-324 1-2:5e-324 2-3:5e-324"};
    for (size_t i = 0; i < FL_COUNT(graphs); i++) {
        FL_OWNED(fl_graph) graph = graph_of(graphs[i]);
        fl_quality quality = quality_of(graph, (uint32_t[]){0, 0, 1, 1});
        assert_near(quality.modularity, 1.0 / 6, 1e-15);
        assert_near(quality.conductance, 1.0 / 3, 1e-15);
    }
}

TEST(without_edges_modularity_is_undefined)
{
    FL_OWNED(fl_graph) graph = graph_of("a b c");
    fl_quality quality = quality_of(graph, (uint32_t[]){0, 1, 2});
    assert_int_equal(quality.singletons, 3);
    assert_true(isnan(quality.modularity) && isnan(quality.conductance));
}

TEST(nmi_uses_the_arithmetic_mean_and_only_labelled_items)
{
    const uint32_t halves[] = {0, 0, 0, 1, 1, 1, 0}, constant[7] = {0};
    const uint32_t thirds[] = {0, 0, 1, 1, 2, 2, FL_NONE};
    assert_near(agreement_of(halves, thirds, 7).nmi, 0.515804, 1e-6);
    assert_near(agreement_of(constant, constant, 7).nmi, 1, 0);
    assert_near(agreement_of(constant, halves, 7).nmi, 0, 0);
    assert_true(isnan(agreement_of(halves + 6, thirds + 6, 1).nmi));
}

TEST(unrelated_labellings_score_zero_after_adjustment)
{
    enum { ITEMS = 400000, GROUPS = 100000 };
    FL_AUTO(fl_arena) arena = {0};
    uint32_t *first = fl_new(&arena, uint32_t, ITEMS), *second = fl_new(&arena, uint32_t, ITEMS);
    for (uint32_t i = 0; i < ITEMS; i++) {
        first[i] = fl_below(fl_mix_pair(1, i), GROUPS);
        second[i] = fl_below(fl_mix_pair(2, i), i % 2 ? GROUPS : 5);
    }
    fl_agreement agreement = agreement_of(first, second, ITEMS);
    assert_true(agreement.nmi > 0.5);
    assert_near(agreement.ami, 0, 1e-3);
    assert_near(agreement.ari, 0, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metrics_match_networkx_and_scikit_learn),
        cmocka_unit_test(a_self_loop_adds_twice_its_weight_to_the_degree),
        cmocka_unit_test(extreme_weights_change_nothing),
        cmocka_unit_test(without_edges_modularity_is_undefined),
        cmocka_unit_test(nmi_uses_the_arithmetic_mean_and_only_labelled_items),
        cmocka_unit_test(unrelated_labellings_score_zero_after_adjustment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "algorithms/leiden/optimize.h"
#include "tests/unit/hierarchy.h"

#define HEAVY_BRIDGE "0-1 0-2 1-2 2-3:10 3-4 3-5 4-5"

static const fl_algorithm *const leiden = &fl_algorithm_leiden;

TEST(weights_count_unless_turned_off)
{
    assert_partition(leiden, HEAVY_BRIDGE, "", "001122");
    assert_partition(leiden, HEAVY_BRIDGE, "weighted=false", "000111");
    FL_OWNED(fl_graph) graph = graph_of(HEAVY_BRIDGE);
    FL_AUTO(fl_result) result = checked_run(leiden, graph, "", NULL);
    assert_near(result.quality.modularity, 5.0 / 32, 1e-12);
}

/* Two nodes with loops of weight w and an edge of 1 gain by merging only while w < 1/2. */
TEST(a_loop_adds_twice_its_weight_to_the_degree)
{
    assert_partition(leiden, "a-a:0.49 a-b:1 b-b:0.49", "", "00");
    assert_partition(leiden, "a-a:0.51 a-b:1 b-b:0.51", "", "01");
}

/* The triangles gain by merging while 1 > resolution * 7 * 7 / 14. */
TEST(the_resolution_of_modularity_has_its_usual_scale)
{
    assert_partition(leiden, TWO_TRIANGLES " x-y", "resolution=0", "00000011");
    assert_partition(leiden, TWO_TRIANGLES, "resolution=0.28", "000000");
    assert_partition(leiden, TWO_TRIANGLES, "resolution=0.29", "000111");
    assert_partition(leiden, TWO_TRIANGLES, "resolution=1e12", "012345");
}

TEST(the_resolution_of_cpm_is_a_weight_per_pair)
{
    assert_partition(leiden, TWO_TRIANGLES, "objective=cpm resolution=0.11", "000000");
    assert_partition(leiden, TWO_TRIANGLES, "objective=cpm resolution=0.12", "000111");
    assert_partition(leiden, TWO_TRIANGLES, "objective=cpm resolution=1", "012345");
    assert_partition(leiden, HEAVY_BRIDGE, "objective=cpm resolution=9.9", "120034");
    assert_partition(leiden, HEAVY_BRIDGE, "objective=cpm resolution=10.1", "012345");
    assert_partition(leiden, "a-b:1e-300", "objective=cpm resolution=1e12", "01");

    FL_OWNED(fl_graph) ring = ring_of_cliques(200, 4);
    FL_AUTO(fl_result) result = checked_run(leiden, ring, "objective=cpm resolution=0.5", NULL);
    assert_near(ami_with_blocks(&result, 200, 4), 1, 1e-9);
}

TEST(more_iterations_never_lower_modularity)
{
    fl_error error;
    FL_OWNED(fl_graph) graph = graph_built_by(sparse_blocks(1, 9000, 0, 8, 2, &error));
    double last = 0;
    for (char settings[] = "iterations=1"; settings[11] <= '4'; settings[11]++) {
        FL_AUTO(fl_result) result = checked_run(leiden, graph, settings, NULL);
        assert_true(result.quality.modularity > last);
        last = result.quality.modularity;
    }
}

/* In a dense graph the proposals of a batch are mostly out of date by their turn. */
TEST(batched_moves_find_planted_blocks)
{
    FL_OWNED(fl_graph) graph = block_graph(4, 150, 0.7, 0.3, 1);
    FL_AUTO(fl_result) result = checked_run(leiden, graph, "", NULL);
    assert_near(ami_with_blocks(&result, 4, 150), 1, 1e-9);
    assert_true(fl_result_figure(&result, "level") > 0);
}

TEST(the_gain_of_modularity_differs_from_it_by_a_constant)
{
    fl_error error;
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    double masses[6], gain;
    fl_objective objective = fl_modularity_objective(&graph->network, 1, masses);
    assert_succeeds(fl_objective_gain(&graph->network, objective, (uint32_t[]){0, 0, 0, 1, 1, 1},
                                      &gain, &error),
                    error);
    double singletons = -(4 * 2 * 2 + 2 * 3 * 3) / (14.0 * 14);
    assert_near(gain / 7, 5.0 / 14 - singletons, 1e-12);
}

/* The means of ten seeds of igraph's community_leiden, with two iterations. */
TEST(modularity_is_within_three_thousandths_of_igraph)
{
    const struct {
        const char *name;
        double modularity;
    } graphs[] = {
        {"ca-condmat.json.gz", 0.74100},  {"cora.json", 0.82150},
        {"dolphins.json", 0.52516},       {"ego-facebook.json.gz", 0.83574},
        {"email-enron.json.gz", 0.62602}, {"email-eu-core.json", 0.41641},
        {"football.json", 0.60456},       {"karate.json", 0.44469},
        {"lesmis.json", 0.56651},         {"polbooks.json", 0.52699},
    };
    for (size_t i = 0; i < FL_COUNT(graphs); i++) {
        FL_OWNED(fl_graph) graph = public_graph(graphs[i].name);
        double mean = 0;
        for (char seed[] = "seed=0"; seed[5] < '5'; seed[5]++) {
            FL_AUTO(fl_result) result = checked_run(leiden, graph, seed, NULL);
            mean += result.quality.modularity / 5;
        }
        if (mean < 0.997 * graphs[i].modularity)
            fail_with("%s has modularity %.5f", graphs[i].name, mean);
    }
}

TEST(a_cancelled_search_fails)
{
    fl_error error = {0};
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    fl_context context = {.monitor = &(fl_monitor){.cancelled = true}, .error = &error};
    FL_OWNED(fl_optimizer) optimizer = fl_optimizer_new(&context, &graph->network);
    double masses[6];
    fl_search search = {fl_modularity_objective(&graph->network, 1, masses), .iterations = 1};
    assert_false(
        fl_optimize(&context, optimizer, &graph->network, &search, (uint32_t[6]){0}, NULL));
    assert_int_equal(error.status, FL_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_count_unless_turned_off),
        cmocka_unit_test(a_loop_adds_twice_its_weight_to_the_degree),
        cmocka_unit_test(the_resolution_of_modularity_has_its_usual_scale),
        cmocka_unit_test(the_resolution_of_cpm_is_a_weight_per_pair),
        cmocka_unit_test(more_iterations_never_lower_modularity),
        cmocka_unit_test(batched_moves_find_planted_blocks),
        cmocka_unit_test(the_gain_of_modularity_differs_from_it_by_a_constant),
        cmocka_unit_test(modularity_is_within_three_thousandths_of_igraph),
        cmocka_unit_test(a_cancelled_search_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

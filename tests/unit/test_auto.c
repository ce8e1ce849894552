#include "algorithms/auto/evidence.h"
#include "core/random.h"
#include "tests/unit/hierarchy.h"

static fl_result run_auto(const fl_graph *graph)
{
    return checked_run(&fl_algorithm_auto, graph, "", NULL);
}

static double evidence_for(const char *description, const uint32_t *labels)
{
    fl_error error;
    FL_OWNED(fl_graph) graph = graph_of(description);
    FL_AUTO(fl_arena) scratch = {0};
    fl_parts parts;
    fl_verdict verdicts[2];
    assert_succeeds(fl_find_parts(&graph->network, &parts, &scratch, &error), error);
    assert_int_equal(parts.count, 2);
    assert_succeeds(fl_judge(&parts, labels, verdicts, &error), error);
    return fl_evidence(verdicts[parts.labels[0]]);
}

/* The values are from a separate implementation in NumPy. */
TEST(evidence_has_its_known_values)
{
    const uint32_t halves[] = {0, 0, 0, 1, 1, 1}, uneven[] = {0, 0, 0, 0, 1, 2};
    assert_near(evidence_for(TWO_TRIANGLES, (uint32_t[6]){0}), 0, 1e-9);
    assert_near(evidence_for(TWO_TRIANGLES, halves), 0.4319600508, 1e-9);
    assert_near(evidence_for(TWO_TRIANGLES " 0-0", halves), 0.4319600508, 1e-9);
    assert_near(evidence_for(TWO_TRIANGLES, uneven), -5.5583830823, 1e-9);
    assert_near(evidence_for("0-1:3 0-2 1-2 2-3:0.5 3-4:2 3-5 4-5", halves), -2.9122825993, 1e-9);
}

TEST(a_ring_of_cliques_escapes_the_resolution_limit)
{
    for (uint32_t cliques = 30; cliques <= 3000; cliques *= 10) {
        FL_OWNED(fl_graph) ring = ring_of_cliques(cliques, 5);
        FL_AUTO(fl_result) result = checked_run(&fl_algorithm_auto, ring, "n_runs=64", NULL);
        assert_int_equal(result.quality.communities, cliques);
        assert_near(ami_with_blocks(&result, cliques, 5), 1, 1e-9);
        assert_true(fl_result_figure(&result, "evidence") > 0);
        assert_int_equal(result.warnings.count, 0);
    }
}

TEST(random_graphs_get_one_community_or_a_warning)
{
    for (uint32_t trial = 0; trial < 12; trial++) {
        fl_error error;
        FL_OWNED(fl_graph) graph = graph_built_by(
            sparse_blocks(1, 40 << trial % 4, 0, 2 + 3 * (trial / 2), trial, &error));
        FL_AUTO(fl_result) result = run_auto(graph);
        assert_true(result.quality.communities == 1 ||
                    has_warning(&result.warnings, "weak_structure"));
        assert_true(fl_result_figure(&result, "evidence") <= 0);
    }
}

TEST(a_size_bound_leaves_the_evidence_alone)
{
    FL_OWNED(fl_graph) ring = ring_of_cliques(10, 8);
    FL_AUTO(fl_result) whole = run_auto(ring);
    FL_AUTO(fl_result) bounded = checked_run(&fl_algorithm_auto, ring, "max_size=2", NULL);
    assert_near(fl_result_figure(&bounded, "evidence"), fl_result_figure(&whole, "evidence"), 0);
    assert_false(has_warning(&bounded.warnings, "weak_structure"));
}

TEST(evidence_is_null_on_a_weighted_graph)
{
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES " 0-5:0.5");
    FL_AUTO(fl_result) result = run_auto(graph);
    assert_true(isnan(fl_result_figure(&result, "evidence")));
    assert_false(has_warning(&result.warnings, "weak_structure"));
}

TEST(a_node_between_two_cliques_has_the_least_confidence_and_reliability)
{
    fl_error error;
    FL_OWNED(fl_graph) cliques = block_graph(2, 8, 1, 0, 0);
    fl_builder *builder = builder_from(cliques, &error);
    uint32_t between = fl_builder_integer_node(builder, 16);
    assert_true(fl_builder_edge(builder, between, 0) && fl_builder_edge(builder, between, 8));
    fl_builder_integer_node(builder, 17);
    FL_OWNED(fl_graph) graph = graph_built_by(builder);
    FL_AUTO(fl_result) result = run_auto(graph);

    const float *confidence = fl_columns_values(&result.columns, "partition.confidence");
    for (uint32_t node = 0; node < 18; node++)
        assert_int_equal(confidence[node] < 0.9, node == between);
    const float *reliability = fl_columns_values(&result.columns, "edges.reliability");
    for (uint32_t edge = 0; edge < graph->network.edge_count; edge++)
        assert_int_equal(reliability[edge] < 0.9, graph->network.edges[edge].target == between);
}

TEST(two_large_sparse_blocks_are_not_shattered)
{
    fl_error error;
    FL_OWNED(fl_graph) graph = graph_built_by(sparse_blocks(2, 1500, 5, 2, 4, &error));
    FL_AUTO(fl_result) result = run_auto(graph);
    assert_true(ami_with_blocks(&result, 2, 1500) > 0.7);
}

TEST(cliques_are_found_in_a_random_graph)
{
    enum { NODES = 3000, SIZE = 10, IN_CLIQUES = 6 * SIZE };
    fl_error error;
    fl_builder *builder = sparse_blocks(1, NODES, 0, 8, 5, &error);
    uint32_t truth[NODES] = {0};
    for (uint32_t node = 0; node < IN_CLIQUES; node++) {
        truth[node] = 1 + node / SIZE;
        for (uint32_t other = node / SIZE * SIZE; other < node; other++)
            assert_true(fl_builder_edge(builder, other, node));
    }
    FL_OWNED(fl_graph) graph = graph_built_by(builder);
    FL_AUTO(fl_result) result = run_auto(graph);
    assert_true(ami_between(result.communities, truth, NODES) > 0.9);
}

enum { BLOB = 250, POINTS = 3 * BLOB };

/* Three Gaussian blobs in the plane, with each point joined to its ten nearest. */
static fl_graph *point_cloud(double spacing)
{
    double x[POINTS], y[POINTS];
    uint64_t random = 6;
    for (uint32_t i = 0; i < POINTS; i++) {
        double radius = sqrt(-2 * log(1 - fl_unit(fl_next_random(&random))));
        double angle = 2 * M_PI * fl_unit(fl_next_random(&random));
        x[i] = radius * cos(angle) + spacing * (i / BLOB == 1);
        y[i] = radius * sin(angle) + spacing * (i / BLOB == 2);
    }
    fl_error error;
    fl_builder *builder = sparse_blocks(1, POINTS, 0, 0, 0, &error);
    for (uint32_t i = 0; i < POINTS; i++) {
        double distances[POINTS];
        for (uint32_t j = 0; j < POINTS; j++)
            distances[j] = j == i ? INFINITY : hypot(x[i] - x[j], y[i] - y[j]);
        for (int taken = 0; taken < 10; taken++) {
            uint32_t nearest = 0;
            for (uint32_t j = 1; j < POINTS; j++)
                nearest = distances[j] < distances[nearest] ? j : nearest;
            distances[nearest] = INFINITY;
            assert_true(fl_builder_edge(builder, i, nearest));
        }
    }
    return graph_built_by(builder);
}

TEST(a_point_cloud_gives_its_blobs_whether_or_not_they_touch)
{
    for (int spacing = 6; spacing <= 18; spacing += 12) {
        FL_OWNED(fl_graph) graph = point_cloud(spacing);
        FL_AUTO(fl_result) result = run_auto(graph);
        assert_int_equal(result.quality.communities, 3);
        assert_true(ami_with_blocks(&result, 3, BLOB) > 0.95);
    }
}

TEST(the_finer_level_shows_blocks_within_groups)
{
    fl_error error;
    fl_builder *builder = sparse_blocks(16, 32, 30, 2, 7, &error);
    uint64_t random = 8;
    for (uint32_t i = 0; i < 512 * 7; i++)
        assert_true(fl_builder_edge(builder, i % 512,
                                    i % 512 / 128 * 128 + fl_below(fl_next_random(&random), 128)));
    FL_OWNED(fl_graph) graph = graph_built_by(builder);
    FL_AUTO(fl_result) result = run_auto(graph);
    assert_near(ami_with_blocks(&result, 4, 128), 1, 1e-9);
    fl_result finer = {.communities =
                           (uint32_t *)fl_columns_values(&result.columns, "levels.community")};
    assert_near(ami_with_blocks(&finer, 16, 32), 1, 1e-9);
}

static void assert_finds_conferences(const fl_graph *football, fl_builder *changed)
{
    FL_OWNED(fl_graph) graph = graph_built_by(changed);
    FL_AUTO(fl_result) result = run_auto(graph);
    const uint32_t *truth = truth_of(football, &graph->arena);
    assert_true(ami_between(result.communities, truth, football->network.node_count) > 0.85);
}

TEST(one_heavy_edge_hides_nothing)
{
    fl_error error;
    FL_OWNED(fl_graph) football = public_graph("football.json");
    fl_builder *builder = builder_from(football, &error);
    fl_edge heavy = football->network.edges[100];
    assert_true(fl_builder_weighted_edge(builder, heavy.source, heavy.target, 999));
    assert_finds_conferences(football, builder);
}

TEST(unrelated_pieces_erase_nothing)
{
    fl_error error;
    FL_OWNED(fl_graph) football = public_graph("football.json");
    fl_builder *builder = builder_from(football, &error);
    for (int64_t id = 1000; id < 5000; id += 2)
        assert_true(fl_builder_edge(builder, fl_builder_integer_node(builder, id),
                                    fl_builder_integer_node(builder, id + 1)));
    assert_finds_conferences(football, builder);
}

TEST(mean_ami_on_the_labelled_graphs_is_high)
{
    const char *const names[] = {"karate.json",   "football.json",      "dolphins.json",
                                 "polbooks.json", "email-eu-core.json", "cora.json"};
    double sum = 0;
    for (size_t i = 0; i < FL_COUNT(names); i++) {
        FL_OWNED(fl_graph) graph = public_graph(names[i]);
        FL_AUTO(fl_result) result = run_auto(graph);
        sum += ami_between(result.communities, truth_of(graph, &graph->arena),
                           graph->network.node_count);
    }
    assert_true(sum / 6 >= 0.65);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evidence_has_its_known_values),
        cmocka_unit_test(a_ring_of_cliques_escapes_the_resolution_limit),
        cmocka_unit_test(random_graphs_get_one_community_or_a_warning),
        cmocka_unit_test(a_size_bound_leaves_the_evidence_alone),
        cmocka_unit_test(evidence_is_null_on_a_weighted_graph),
        cmocka_unit_test(a_node_between_two_cliques_has_the_least_confidence_and_reliability),
        cmocka_unit_test(two_large_sparse_blocks_are_not_shattered),
        cmocka_unit_test(cliques_are_found_in_a_random_graph),
        cmocka_unit_test(a_point_cloud_gives_its_blobs_whether_or_not_they_touch),
        cmocka_unit_test(the_finer_level_shows_blocks_within_groups),
        cmocka_unit_test(one_heavy_edge_hides_nothing),
        cmocka_unit_test(unrelated_pieces_erase_nothing),
        cmocka_unit_test(mean_ami_on_the_labelled_graphs_is_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

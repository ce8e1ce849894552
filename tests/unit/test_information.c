/* Information dynamics as its callers see it. */
#include "samples/samples.h"
#include "tests/support/fixtures.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static const fl_algorithm *const algorithm = &fl_algorithm_information_dynamics;
static const char *const presets[] = {"preset=default", "preset=paper", "preset=hierarchy"};

static fl_result detect(const fl_graph *graph, const char *settings)
{
    return run_on_threads(algorithm, graph, settings, 1);
}

static uint32_t count_communities(const fl_graph *graph, const char *settings)
{
    FL_AUTO(fl_result) result = detect(graph, settings);
    return result.quality.communities;
}

static fl_graph *sample_graph(const sample *source, const char *settings)
{
    fl_error error;
    fl_params params = params_of(&(fl_algorithm){.params = source->params}, settings);
    fl_graph *graph = sample_build(source, &params, FL_DEFAULT_LIMITS, &error);
    assert_succeeds(graph, error);
    return graph;
}

typedef double weight_function(uint32_t source, uint32_t target, uint32_t size);

/* Joins each pair, source below target, whose weight is not 0. */
static fl_graph *graph_by(weight_function *weight, uint32_t node_count, uint32_t size, double unit)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    for (uint32_t target = 0; target < node_count; target++) {
        assert_int_equal(fl_builder_integer_node(builder, target), target);
        for (uint32_t source = 0; source < target; source++)
            if (weight(source, target, size) > 0)
                assert_true(fl_builder_weighted_edge(builder, source, target,
                                                     unit * weight(source, target, size)));
    }
    return fl_builder_finish(builder, &(fl_warnings){0});
}

static double clique(uint32_t source, uint32_t target, uint32_t size)
{
    return source < size && target < size;
}

static double bipartite(uint32_t source, uint32_t target, uint32_t side)
{
    return source < side && target >= side;
}

static double cycle(uint32_t source, uint32_t target, uint32_t size)
{
    return target - source == 1 || target - source == size - 1;
}

static double grid(uint32_t source, uint32_t target, uint32_t side)
{
    return (target - source == 1 && target % side != 0) || target - source == side;
}

static double petersen(uint32_t source, uint32_t target, uint32_t half)
{
    uint32_t gap = target - source;
    if (target < half)
        return gap == 1 || gap == 4;
    return source < half ? gap == half : gap == 2 || gap == 3;
}

static double two_stars(uint32_t source, uint32_t target, uint32_t size)
{
    return (source == 0 && target <= size) || source == size;
}

static double two_cliques(uint32_t source, uint32_t target, uint32_t size)
{
    return source / size == target / size || (source == size - 1 && target == size);
}

static double two_cliques_and_middle(uint32_t source, uint32_t target, uint32_t size)
{
    return target == 2 * size ? source % size == 0 : source / size == target / size;
}

static double heavy_blocks(uint32_t source, uint32_t target, uint32_t size)
{
    return (source / size == target / size ? 8 : 1) * (1 + (source * 7 + target * 3) % 5 / 10.0);
}

static double agreement(const uint32_t *first, const uint32_t *second, uint32_t count)
{
    fl_agreement measured;
    assert_true(fl_measure_agreement(first, second, count, &measured, &(fl_error){0}));
    return measured.ami;
}

static double accuracy(const fl_graph *graph, const char *settings)
{
    FL_AUTO(fl_arena) arena = {0};
    FL_AUTO(fl_result) result = detect(graph, settings);
    return agreement(truth_of(graph, &arena), result.communities, graph->network.node_count);
}

/* Checks one node's rows of `memberships` or `views`, and returns the row after them. */
static size_t check_shares(const fl_column *column, const float *shares, size_t row, uint32_t node)
{
    const uint32_t *nodes = column->values;
    double total = 0, previous = 1;
    for (; row < column->rows && nodes[row] == node; row++) {
        assert_true(shares[row] > 0 && shares[row] <= previous);
        total += previous = shares[row];
    }
    assert_near(total, 1, 1e-6);
    return row;
}

static void check_views(const fl_result *result, uint32_t node_count)
{
    const fl_column *levels = fl_columns_find(&result->columns, "levels.community");
    const fl_column *views = fl_columns_find(&result->columns, "views.node");
    const float *shares = fl_columns_values(&result->columns, "views.share");
    const uint32_t *homes = fl_columns_values(&result->columns, "views.community");
    const uint32_t *view_levels = fl_columns_values(&result->columns, "views.level");
    const uint32_t *labels = levels ? levels->values : result->communities;
    assert_int_equal(levels != NULL, view_levels != NULL);
    size_t row = 0;
    for (size_t level = 0; level < (levels ? levels->rows : 1); level++) {
        for (uint32_t node = 0; node < node_count; node++) {
            assert_int_equal(homes[row], labels[level * node_count + node]);
            assert_int_equal(view_levels ? view_levels[row] : 0, level);
            row = check_shares(views, shares, row, node);
        }
    }
    assert_int_equal(row, views->rows);
}

static void check_tables(const fl_graph *graph, const fl_result *result)
{
    uint32_t node_count = graph->network.node_count;
    const fl_column *members = fl_columns_find(&result->columns, "memberships.node");
    const float *shares = fl_columns_values(&result->columns, "memberships.share");
    const uint32_t *joined = fl_columns_values(&result->columns, "memberships.community");
    size_t row = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        size_t own = 0;
        for (size_t end = check_shares(members, shares, row, node); row < end; row++)
            own += joined[row] == result->communities[node];
        assert_int_equal(own, 1);
    }
    assert_int_equal(row, members->rows);
    check_views(result, node_count);

    FL_AUTO(fl_arena) arena = {0};
    uint32_t *pieces = fl_new(&arena, uint32_t, node_count);
    assert_int_equal(fl_connected_pieces(&graph->network, result->communities, pieces),
                     result->quality.communities);
}

TEST(gives_the_papers_karate_and_dolphin_groups)
{
    FL_OWNED(fl_graph) karate = sample_graph(&sample_karate, "");
    assert_int_equal(count_communities(karate, "preset=paper weighted=false"), 3);

    FL_OWNED(fl_graph) dolphins = sample_graph(&sample_dolphins, "");
    FL_AUTO(fl_result) result = detect(dolphins, "preset=paper m=0.5 alpha=1.03 max_steps=3000");
    assert_int_equal(result.quality.communities, 2);
    assert_true(result.converged);
}

TEST(the_bridge_between_two_hubs_is_in_both_communities)
{
    FL_OWNED(fl_graph) graph = sample_graph(&sample_two_hubs, "");
    FL_AUTO(fl_result) result = detect(graph, "preset=paper normalization=row");
    const uint32_t nodes[] = {0, 1, 2, 3, 3, 4, 5, 5, 6, 7, 8};
    const uint32_t joined[] = {0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 1};
    const fl_columns *columns = &result.columns;
    assert_int_equal(fl_columns_find(columns, "memberships.node")->rows, FL_COUNT(nodes));
    assert_memory_equal(fl_columns_values(columns, "memberships.node"), nodes, sizeof nodes);
    assert_memory_equal(fl_columns_values(columns, "memberships.community"), joined, sizeof joined);
}

TEST(finds_planted_communities)
{
    for (int seed = 1; seed <= 3; seed++) {
        char settings[64];
        snprintf(settings, sizeof settings, "nodes=2000 mixing=0.35 seed=%d", seed);
        FL_OWNED(fl_graph) graph = sample_graph(&sample_planted, settings);
        assert_true(accuracy(graph, "") >= 0.97);
    }
}

TEST(degenerate_graphs_give_the_known_counts)
{
    enum { ANY = -1 }; /* an arbitrary split of a symmetric graph */
    static const char *const settings[] = {"", "preset=paper",
                                           "preset=paper merge=false top_k=200"};
    static const struct {
        weight_function *weight;
        uint32_t nodes, size;
        int counts[FL_COUNT(settings)];
    } cases[] = {
        {clique, 0, 0, {0, 0, 0}},
        {clique, 1, 0, {1, 1, 1}},
        {clique, 3, 0, {3, 3, 3}},
        {clique, 2, 2, {1, 1, ANY}},
        {clique, 5, 5, {1, 1, 1}},
        {clique, 16, 16, {1, 1, 16}},
        {clique, 50, 50, {1, 1, 50}},
        {clique, 200, 200, {1, 1, 200}},
        {clique, 6, 4, {3, 3, 3}},
        {grid, 3, 3, {1, 1, 1}},
        {bipartite, 21, 1, {1, 1, 20}},
        {bipartite, 10, 2, {1, 1, 1}},
        {bipartite, 10, 5, {1, 1, ANY}},
        {bipartite, 60, 30, {1, 1, ANY}},
        {two_stars, 22, 11, {2, 2, ANY}},
        {two_cliques, 10, 5, {2, 2, 2}},
        {two_cliques_and_middle, 11, 5, {2, 2, 2}},
        {cycle, 12, 12, {3, ANY, ANY}},
        {cycle, 100, 100, {20, ANY, ANY}},
        {petersen, 10, 5, {2, ANY, 10}},
    };
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        FL_OWNED(fl_graph) graph = graph_by(cases[i].weight, cases[i].nodes, cases[i].size, 1);
        for (size_t j = 0; j < FL_COUNT(settings); j++) {
            FL_AUTO(fl_result) result = detect(graph, settings[j]);
            check_tables(graph, &result);
            if (cases[i].counts[j] != ANY && cases[i].counts[j] != (int)result.quality.communities)
                fail_with("case %zu with \"%s\" gives %u", i, settings[j],
                          result.quality.communities);
        }
    }
    FL_OWNED(fl_graph) ring = ring_of_cliques(30, 5);
    assert_int_equal(count_communities(ring, "preset=paper"), 30);
    assert_int_equal(count_communities(ring, ""), 30);
}

TEST(a_random_graph_scores_low)
{
    FL_OWNED(fl_graph) graph = block_graph(1, 1000, 0.016, 0, 1);
    FL_AUTO(fl_result) result = detect(graph, "max_steps=60");
    assert_true(result.quality.modularity < 0.25);
    assert_false(result.converged);
    assert_true(has_warning(&result.warnings, "not_converged"));
    assert_near(fl_result_figure(&result, "steps"), 60, 0);
}

TEST(hierarchy_finds_blocks_and_groups)
{
    enum { NODES = 4 * 4 * 32 };
    int found = 0;
    for (uint32_t seed = 0; seed < 10; seed++) {
        char settings[64];
        snprintf(settings, sizeof settings, "groups=4 blocks=4 size=32 seed=%u", seed);
        FL_OWNED(fl_graph) graph = sample_graph(&sample_hierarchical, settings);
        FL_AUTO(fl_result) result = detect(graph, "preset=hierarchy");
        check_tables(graph, &result);
        uint32_t blocks[NODES], groups[NODES];
        for (uint32_t node = 0; node < NODES; node++) {
            blocks[node] = node / 32;
            groups[node] = node / 128;
        }
        const fl_column *levels = fl_columns_find(&result.columns, "levels.community");
        const uint32_t *labels = levels->values;
        assert_memory_equal(labels + NODES * (size_t)fl_result_figure(&result, "level"),
                            result.communities, sizeof blocks);
        bool fine = false, coarse = false;
        for (size_t level = 0; level < levels->rows; level++, labels += NODES) {
            uint32_t count = fl_label_count(labels, NODES);
            fine |= count == 16 && agreement(labels, blocks, NODES) > 0.95;
            coarse |= count == 4 && agreement(labels, groups, NODES) > 0.95;
        }
        found += fine && coarse;
    }
    assert_in_range(found, 8, 10);
}

TEST(without_levels_hierarchy_gives_the_default_partition)
{
    FL_OWNED(fl_graph) graph = sample_graph(&sample_football, "");
    FL_AUTO(fl_result) plain = detect(graph, "");
    FL_AUTO(fl_result) result = detect(graph, "preset=hierarchy");
    assert_true(has_warning(&result.warnings, "no_levels"));
    assert_null(fl_columns_find(&result.columns, "levels.community"));
    assert_true(isnan(fl_result_figure(&result, "level")));
    assert_memory_equal(result.communities, plain.communities, 115 * sizeof(uint32_t));
}

TEST(tables_hold_at_the_ends_of_each_range)
{
    static const char *const settings[] = {
        "",
        "preset=paper",
        "preset=hierarchy",
        "top_k=1",
        "top_k=1000000000",
        "m=0",
        "m=0.999999",
        "alpha=100",
        "alpha=1.0001",
        "balance=0.9999999999999",
        "floor=0",
        "floor=0.9999999999",
        "jitter=10",
        "max_steps=1",
        "preset=hierarchy max_steps=1",
    };
    fl_graph *graphs[] = {
        graph_of(""),
        graph_of("a b c-c"),
        graph_of(TWO_TRIANGLES " z x-y"),
        graph_of("a-b:1e300 b-c:1e-300 c-d:1e-300 a-e:1e-15 e-f:1e-20 a-g:1e299"),
        graph_by(bipartite, 12, 2, 1),
        graph_by(grid, 36, 6, 0.1),
        block_graph(4, 12, 0.4, 0.05, 1),
    };
    for (size_t i = 0; i < FL_COUNT(graphs); i++) {
        for (size_t j = 0; j < FL_COUNT(settings); j++) {
            FL_AUTO(fl_result) result = detect(graphs[i], settings[j]);
            check_tables(graphs[i], &result);
        }
        fl_graph_free(graphs[i]);
    }
}

TEST(the_series_starts_at_step_0)
{
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    FL_AUTO(fl_result) result = detect(graph, "");
    size_t last = (size_t)fl_result_figure(&result, "steps");
    const double *entropy = fl_columns_values(&result.columns, "series.entropy");
    const double *change = fl_columns_values(&result.columns, "series.entropy_change");
    const double *crisp = fl_columns_values(&result.columns, "series.crisp_entropy");
    assert_int_equal(fl_columns_find(&result.columns, "series.step")->rows, last + 1);
    assert_near(entropy[0], log(6), 1e-12);
    assert_true(isnan(change[0]));
    assert_near(change[3], entropy[3] - entropy[2], 0);
    assert_near(crisp[last], log(2), 1e-12);
}

TEST(the_unit_of_weight_changes_nothing)
{
    static const double units[] = {0.1, 3, 1e300, 1e-300};
    static const struct {
        weight_function *weight;
        uint32_t nodes, size;
    } cases[] = {{heavy_blocks, 24, 8}, {cycle, 30, 30}, {grid, 25, 5}, {petersen, 10, 5}};
    for (size_t i = 0; i < FL_COUNT(cases) * FL_COUNT(presets); i++) {
        size_t shape = i / FL_COUNT(presets);
        const char *settings = presets[i % FL_COUNT(presets)];
        uint32_t nodes = cases[shape].nodes;
        FL_OWNED(fl_graph) graph = graph_by(cases[shape].weight, nodes, cases[shape].size, 1);
        FL_AUTO(fl_result) expected = detect(graph, settings);
        for (size_t j = 0; j < FL_COUNT(units); j++) {
            FL_OWNED(fl_graph)
            scaled = graph_by(cases[shape].weight, nodes, cases[shape].size, units[j]);
            FL_AUTO(fl_result) result = detect(scaled, settings);
            assert_memory_equal(result.communities, expected.communities, nodes * sizeof(uint32_t));
        }
    }
}

TEST(finds_communities_that_lie_only_in_the_weights)
{
    FL_OWNED(fl_graph) graph = graph_by(heavy_blocks, 80, 20, 1);
    FL_AUTO(fl_result) result = detect(graph, "");
    for (uint32_t node = 0; node < 80; node++)
        assert_int_equal(result.communities[node], node / 20);
    assert_int_equal(count_communities(graph, "weighted=false"), 1);
}

TEST(self_loops_play_no_part)
{
    FL_OWNED(fl_graph) plain = graph_of(TWO_TRIANGLES);
    FL_OWNED(fl_graph) looped = graph_of(TWO_TRIANGLES " 2-2 5-5");
    FL_AUTO(fl_result) expected = detect(plain, "");
    FL_AUTO(fl_result) result = detect(looped, "");
    assert_same_columns(&result.columns, &expected.columns);
}

TEST(any_thread_count_gives_the_same_bits)
{
    FL_OWNED(fl_graph) graph = sample_graph(&sample_planted, "nodes=5000 mixing=0.2");
    static const char *const settings[] = {"seed=7", "preset=hierarchy max_steps=30"};
    for (size_t i = 0; i < FL_COUNT(settings); i++) {
        FL_AUTO(fl_result) alone = detect(graph, settings[i]);
        FL_AUTO(fl_result) shared = run_on_threads(algorithm, graph, settings[i], 3 + 2 * i);
        assert_same_columns(&alone.columns, &shared.columns);
    }
}

TEST(any_vector_path_gives_the_same_bits)
{
    FL_OWNED(fl_graph) graph = sample_graph(&sample_planted, "nodes=600 mixing=0.3");
    static const char *const settings[] = {"", "top_k=3", "preset=paper top_k=41 max_steps=20"};
    for (size_t i = 0; i < FL_COUNT(settings); i++) {
        assert_int_equal(setenv("FAULTLINE_VECTORS", "baseline", 1), 0);
        FL_AUTO(fl_result) narrow = detect(graph, settings[i]);
        assert_int_equal(unsetenv("FAULTLINE_VECTORS"), 0);
        FL_AUTO(fl_result) wide = detect(graph, settings[i]);
        assert_same_columns(&narrow.columns, &wide.columns);
    }
}

TEST(a_given_parameter_overrides_its_preset_and_the_rest_are_filled_in)
{
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    fl_params params = params_of(algorithm, "preset=paper m=0.4");
    fl_estimate estimate;
    fl_error error;
    assert_succeeds(fl_plan(algorithm, &graph->network, &params, 1, &estimate, &error), error);
    assert_near(fl_params_get(&params, "m"), 0.4, 0);
    assert_near(fl_params_get(&params, "top_k"), 64, 0);
    assert_near(estimate.steps, 200, 0);

    fl_params again = fl_params_of(algorithm->params);
    for (size_t i = 0; params.specs[i]; i++)
        assert_succeeds(fl_params_set(&again, params.specs[i]->name, params.values[i], &error),
                        error);
    FL_AUTO(fl_result) first = detect(graph, "preset=paper m=0.4");
    FL_AUTO(fl_result) second = {0};
    assert_succeeds(fl_run(algorithm, &graph->network, &again, NULL, NULL, &second, &error), error);
    assert_same_columns(&first.columns, &second.columns);
}

static double memory_needed(const fl_network *network, const char *settings)
{
    fl_params params = params_of(algorithm, settings);
    fl_estimate estimate;
    assert_true(fl_plan(algorithm, network, &params, 2, &estimate, &(fl_error){0}));
    return estimate.memory_bytes;
}

TEST(the_estimate_grows_with_top_k_up_to_the_nodes)
{
    FL_OWNED(fl_graph) graph = ring_of_cliques(25000, 2);
    assert_true(memory_needed(&graph->network, "") < 60e6);
    assert_true(memory_needed(&graph->network, "top_k=50000") > 80e9);
    assert_near(memory_needed(&graph->network, "top_k=9000000"),
                memory_needed(&graph->network, "top_k=50000"), 0);
}

static void *cancel_once_started(void *argument)
{
    fl_monitor *monitor = argument;
    while (monitor->progress == 0)
        sched_yield();
    monitor->cancelled = true;
    return NULL;
}

TEST(reports_progress_and_can_be_cancelled)
{
    /* A star never settles. */
    FL_OWNED(fl_graph) graph = graph_by(bipartite, 1000, 1, 1);
    fl_params params = params_of(algorithm, "max_steps=1000000");
    fl_monitor monitor = {0};
    fl_result result;
    fl_error error;
    pthread_t canceller;
    assert_int_equal(pthread_create(&canceller, NULL, cancel_once_started, &monitor), 0);
    assert_false(fl_run(algorithm, &graph->network, &params, NULL, &monitor, &result, &error));
    pthread_join(canceller, NULL);
    assert_int_equal(error.status, FL_CANCELLED);
    assert_true(monitor.progress < 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_papers_karate_and_dolphin_groups),
        cmocka_unit_test(the_bridge_between_two_hubs_is_in_both_communities),
        cmocka_unit_test(finds_planted_communities),
        cmocka_unit_test(degenerate_graphs_give_the_known_counts),
        cmocka_unit_test(a_random_graph_scores_low),
        cmocka_unit_test(hierarchy_finds_blocks_and_groups),
        cmocka_unit_test(without_levels_hierarchy_gives_the_default_partition),
        cmocka_unit_test(tables_hold_at_the_ends_of_each_range),
        cmocka_unit_test(the_series_starts_at_step_0),
        cmocka_unit_test(the_unit_of_weight_changes_nothing),
        cmocka_unit_test(finds_communities_that_lie_only_in_the_weights),
        cmocka_unit_test(self_loops_play_no_part),
        cmocka_unit_test(any_thread_count_gives_the_same_bits),
        cmocka_unit_test(any_vector_path_gives_the_same_bits),
        cmocka_unit_test(a_given_parameter_overrides_its_preset_and_the_rest_are_filled_in),
        cmocka_unit_test(the_estimate_grows_with_top_k_up_to_the_nodes),
        cmocka_unit_test(reports_progress_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What `leiden` and `auto` both promise. */
#include "core/random.h"
#include "tests/unit/hierarchy.h"

#include <stdio.h>

#define FOR_BOTH(algorithm)                                                                        \
    for (const fl_algorithm *const *each =                                                         \
             (const fl_algorithm *const[]){&fl_algorithm_leiden, &fl_algorithm_auto, NULL};        \
         ((algorithm) = *each) != NULL; each++)

#define K5 "0-1 0-2 0-3 0-4 1-2 1-3 1-4 2-3 2-4 3-4"

TEST(graphs_with_nothing_to_find_stay_whole)
{
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        assert_partition(algorithm, "", "", "");
        assert_partition(algorithm, "a", "", "0");
        assert_partition(algorithm, "a b c", "", "012");
        assert_partition(algorithm, "a-a b-b:2", "", "01");
        assert_partition(algorithm, "a-b", "", "00");
        assert_partition(algorithm, K5, "", "00000");
        assert_partition(algorithm, "0-1 0-2 0-3 0-4 0-5", "", "000000");
    }
}

TEST(no_node_vanishes_and_numbers_go_by_size)
{
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        assert_partition(algorithm, TWO_TRIANGLES " x-y z", "", "000111223");
        for (char seed[] = "seed=0"; seed[5] <= '9'; seed[5]++)
            assert_partition(algorithm, "0-1 0-2 1-2 3-4 3-5 3-6 4-5 4-6 5-6", seed, "1110000");
    }
}

static void weigh_all(char *out, size_t size, const char *edges, const char *weight)
{
    int used = 0;
    char edge[16];
    for (int length; sscanf(edges, "%15s%n", edge, &length) == 1; edges += length)
        used += snprintf(out + used, size - used, "%s:%s ", edge, weight);
}

TEST(the_unit_of_weight_does_not_matter)
{
    const char *const weights[] = {"1e300", "1e-300", "5e-324", "1.7e308", "0.1"};
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        for (size_t i = 0; i < FL_COUNT(weights); i++) {
            char description[256];
            weigh_all(description, sizeof description, TWO_TRIANGLES, weights[i]);
            assert_partition(algorithm, description, "", "000111");
        }
    }
}

TEST(ties_under_rounding_end)
{
    const char *const shapes[] = {
        "0-1 1-2 2-3 3-4 4-5 5-6 6-7 7-8 8-9 9-10 10-11 11-0",
        "0-1 1-2 3-4 4-5 6-7 7-8 0-3 3-6 1-4 4-7 2-5 5-8",
        "0-1 1-2 2-3 3-4 4-0 0-5 1-6 2-7 3-8 4-9 5-7 7-9 9-6 6-8 8-5",
    };
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        for (size_t i = 0; i < FL_COUNT(shapes); i++) {
            char description[256];
            weigh_all(description, sizeof description, shapes[i], "0.1");
            FL_OWNED(fl_graph) graph = graph_of(description);
            FL_AUTO(fl_result) result = checked_run(algorithm, graph, "", NULL);
            assert_true(result.quality.modularity > 0.09);
        }
    }
}

TEST(threads_do_not_change_a_bit)
{
    fl_error error;
    FL_OWNED(fl_graph) ring = ring_of_cliques(30, 1);
    FL_OWNED(fl_graph) large = graph_built_by(sparse_blocks(60, 100, 10, 6, 1, &error));
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        for (int i = 0; i < 2; i++) {
            const char *settings = algorithm == &fl_algorithm_auto ? "n_runs=32" : "max_size=70";
            FL_AUTO(fl_result) one = run_on_threads(algorithm, i ? large : ring, settings, 1);
            FL_AUTO(fl_result) many = run_on_threads(algorithm, i ? large : ring, settings, 5);
            assert_same_columns(&one.columns, &many.columns);
        }
    }
}

/* With loops, lone nodes, several components, and weights over as much as 600 orders. */
static fl_graph *odd_graph(uint64_t *random)
{
    fl_error error;
    uint32_t count = 1 + fl_below(fl_next_random(random), 90);
    fl_builder *builder = sparse_blocks(1, count, 0, 0, 0, &error);
    double orders = (double[]){0, 1, 600}[fl_below(fl_next_random(random), 3)];
    for (uint32_t left = fl_below(fl_next_random(random), 4 * count); left > 0; left--) {
        uint32_t source = fl_below(fl_next_random(random), count);
        uint32_t target = fl_below(fl_next_random(random), source + 1);
        double weight = pow(10, orders * (fl_unit(fl_next_random(random)) - 0.5));
        assert_true(orders > 0 ? fl_builder_weighted_edge(builder, source, target, weight)
                               : fl_builder_edge(builder, source, target));
    }
    return graph_built_by(builder);
}

TEST(the_promises_hold_on_odd_graphs_from_any_start)
{
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < 240; trial++) {
        FL_OWNED(fl_graph) graph = odd_graph(&random);
        uint32_t count = graph->network.node_count, initial[90];
        for (uint32_t node = 0; node < count; node++) {
            uint32_t label = fl_below(fl_next_random(&random), 5);
            initial[node] = label == 4 ? FL_NONE : label % count;
        }
        uint32_t max_size = trial % 3 ? 1 + trial % 13 : 100;
        const char *const kinds[] = {"n_runs=16", "", "objective=cpm resolution=0.2",
                                     "resolution=0"};
        char settings[80];
        snprintf(settings, sizeof settings, "max_size=%u seed=%u %s", max_size, trial,
                 kinds[trial % 4]);
        FL_AUTO(fl_result) result =
            checked_run(trial % 4 ? &fl_algorithm_leiden : &fl_algorithm_auto, graph, settings,
                        trial % 5 < 2 ? initial : NULL);
        assert_in_range(largest_community(&result, graph), 1, max_size);
    }
}

TEST(a_bound_splits_along_structure_where_there_is_some)
{
    FL_OWNED(fl_graph) ring = ring_of_cliques(60, 5);
    FL_AUTO(fl_result) plain = checked_run(&fl_algorithm_leiden, ring, "", NULL);
    FL_AUTO(fl_result) bounded = checked_run(&fl_algorithm_leiden, ring, "max_size=7", NULL);
    assert_true(largest_community(&plain, ring) > 7);
    assert_near(ami_with_blocks(&bounded, 60, 5), 1, 1e-9);
    assert_false(has_warning(&bounded.warnings, "forced_split"));

    const fl_column *levels = fl_columns_find(&bounded.columns, "levels.community");
    assert_near(fl_result_figure(&bounded, "level"), 0, 0);
    assert_memory_equal((const uint32_t *)levels->values + 300 * (levels->rows - 1),
                        plain.communities, 300 * sizeof(uint32_t));
}

TEST(a_bound_cuts_a_clique_into_few_parts_and_says_so)
{
    FL_OWNED(fl_graph) clique = block_graph(1, 30, 1, 0, 0);
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        FL_AUTO(fl_result) result = checked_run(algorithm, clique, "max_size=10", NULL);
        assert_in_range(largest_community(&result, clique), 8, 10);
        assert_in_range(result.quality.communities, 3, 4);
        assert_true(has_warning(&result.warnings, "forced_split"));
        assert_partition(algorithm, K5, "max_size=1", "01234");
    }
}

TEST(a_bound_of_ten_holds_on_facebook)
{
    FL_OWNED(fl_graph) graph = public_graph("ego-facebook.json.gz");
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        FL_AUTO(fl_result) result = checked_run(algorithm, graph, "max_size=10", NULL);
        assert_int_equal(largest_community(&result, graph), 10);
        assert_true(result.quality.singletons < 200);
    }
}

TEST(a_warm_start_does_not_keep_a_community_in_pieces)
{
    FL_OWNED(fl_graph) graph = graph_of("0-1 0-2 1-2 3-4 3-5 4-5");
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        FL_AUTO(fl_result) result = checked_run(algorithm, graph, "", (uint32_t[6]){0});
        assert_near(ami_with_blocks(&result, 2, 3), 1, 1e-9);
    }
}

TEST(a_warm_start_follows_real_changes_and_drops_a_useless_start)
{
    FL_OWNED(fl_graph) graph = block_graph(8, 20, 0.6, 0.01, 3);
    uint32_t starts[4][160];
    for (uint32_t node = 0; node < 160; node++) {
        starts[0][node] = node == 7 ? 5 : node / 20;
        starts[1][node] = node < 140 ? node / 20 : FL_NONE;
        starts[2][node] = 0;
        starts[3][node] = node;
    }
    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        for (size_t i = 0; i < FL_COUNT(starts); i++) {
            FL_AUTO(fl_result) result = checked_run(algorithm, graph, "", starts[i]);
            assert_near(ami_with_blocks(&result, 8, 20), 1, 1e-9);
        }
    }
}

/* At least as many as have moved: those outside the main remnant of their earlier community, and
 * those of a remnant that has joined a larger one. */
static uint32_t count_moved(const uint32_t *before, const uint32_t *after, uint32_t count)
{
    fl_error error;
    FL_AUTO(fl_arena) scratch = {0};
    fl_contingency table;
    assert_succeeds(fl_tabulate(before, after, count, &table, &scratch, &error), error);
    for (const fl_overlap *cell = table.cells; cell < table.cells + table.cell_count; cell++)
        if (2 * cell->shared >
            FL_MAX(table.first_sizes[cell->first], table.second_sizes[cell->second]))
            count -= cell->shared;
    return count;
}

TEST(one_new_node_moves_under_a_hundredth_of_cora)
{
    fl_error error;
    FL_OWNED(fl_graph) cora = public_graph("cora.json");
    fl_builder *builder = builder_from(cora, &error);
    uint32_t count = fl_builder_integer_node(builder, cora->network.node_count);
    assert_true(fl_builder_edge(builder, count, 5) && fl_builder_edge(builder, count, 1500));
    FL_OWNED(fl_graph) grown = graph_built_by(builder);

    const fl_algorithm *algorithm;
    FOR_BOTH(algorithm)
    {
        for (int bounded = 0; bounded < 2; bounded++) {
            const char *settings = bounded ? "max_size=50" : "";
            FL_AUTO(fl_result) before = checked_run(algorithm, cora, settings, NULL);
            uint32_t *initial = fl_new(&before.columns.arena, uint32_t, count + 1);
            memcpy(initial, before.communities, count * sizeof *initial);
            initial[count] = FL_NONE;
            FL_AUTO(fl_result) after = checked_run(algorithm, grown, settings, initial);
            assert_in_range(count_moved(initial, after.communities, count), 0, count / 100);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphs_with_nothing_to_find_stay_whole),
        cmocka_unit_test(no_node_vanishes_and_numbers_go_by_size),
        cmocka_unit_test(the_unit_of_weight_does_not_matter),
        cmocka_unit_test(ties_under_rounding_end),
        cmocka_unit_test(threads_do_not_change_a_bit),
        cmocka_unit_test(the_promises_hold_on_odd_graphs_from_any_start),
        cmocka_unit_test(a_bound_splits_along_structure_where_there_is_some),
        cmocka_unit_test(a_bound_cuts_a_clique_into_few_parts_and_says_so),
        cmocka_unit_test(a_bound_of_ten_holds_on_facebook),
        cmocka_unit_test(a_warm_start_does_not_keep_a_community_in_pieces),
        cmocka_unit_test(a_warm_start_follows_real_changes_and_drops_a_useless_start),
        cmocka_unit_test(one_new_node_moves_under_a_hundredth_of_cora),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

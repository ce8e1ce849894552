#include "tests/support/fixtures.h"

#include "core/random.h"

static void assert_ids(const fl_graph *graph, fl_kind kind, const char *expected)
{
    FL_AUTO(fl_buffer) joined = {0};
    for (uint32_t node = 0; node < graph->network.node_count; node++) {
        fl_scalar id = fl_scalar_at(&graph->ids, node);
        assert_int_equal(id.kind, kind);
        assert_int_equal(fl_graph_find_node(graph, id.text), node);
        fl_buffer_format(&joined, "%s%.*s", node > 0 ? " " : "", FL_QUOTE(id.text));
    }
    assert_string_equal(joined.bytes, expected);
}

TEST(integers_are_ordered_by_value_and_other_ids_by_bytes)
{
    FL_OWNED(fl_graph) small = graph_of("10-9 100000000-1000000000");
    assert_ids(small, FL_NUMBER, "9 10 100000000 1000000000");
    FL_OWNED(fl_graph) large = graph_of("320015954360525044901 9007199254740993 "
                                        "320015954360525044900 9007199254740992 7");
    assert_ids(large, FL_STRING,
               "7 9007199254740992 9007199254740993 320015954360525044900 320015954360525044901");
    FL_OWNED(fl_graph) mixed = graph_of("7 007 10 a_long_prefix_b a_long_prefix_a");
    assert_ids(mixed, FL_STRING, "007 10 7 a_long_prefix_a a_long_prefix_b");
    assert_int_equal(fl_graph_find_node(small, fl_text_of("09")), FL_NONE);
}

TEST(an_id_has_one_handle_however_it_is_given)
{
    enum { COUNT = 3000 };
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    char spellings[COUNT][16];
    fl_text ids[COUNT];
    uint32_t handles[COUNT];
    for (int i = 0; i < COUNT; i++) {
        /* ':' and '/' stand next to the digits, so "1:" must not pass for 20. */
        static const char *const endings[] = {"", "0", "00000", "000000", ":", "/", "\xC3\xBA"};
        snprintf(spellings[i], sizeof spellings[i], "%d%s", i / 7, endings[i % 7]);
        ids[i] = fl_text_of(spellings[i]);
    }
    for (int id = 0; id < 5000; id++)
        assert_int_equal(fl_builder_integer_node(builder, id), id);
    assert_int_equal(fl_builder_nodes(builder, ids, COUNT, false, handles), COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(handles[i], fl_builder_find_node(builder, ids[i]));
        assert_int_equal(handles[i], fl_builder_node(builder, ids[i], false));
    }
}

TEST(repeats_follow_the_rule_for_their_weights)
{
    FL_OWNED(fl_graph) plain = graph_of("0-1 1-0 0-1");
    assert_int_equal(plain->network.edge_count, 1);
    assert_null(plain->network.weights);
    FL_OWNED(fl_graph) mirrored = graph_of("0-1:2 1-0:2 1-2:3 2-1:3");
    assert_near(mirrored->network.weights[0], 2, 0);
    FL_OWNED(fl_graph) summed = graph_of("0-1:2 1-0:2 1-2 2-3:0 3-3:4");
    assert_int_equal(summed->network.edge_count, 2);
    assert_near(summed->network.weights[0], 4, 0);
    assert_near(summed->network.weights[1], 1, 0);
    assert_near(summed->network.loops[3], 4, 0);
    assert_int_equal(summed->self_loops, 1);
}

enum { NODES = 30, LISTINGS = 600 };

typedef struct {
    uint32_t from, to;
    double weight;
} listing;

static fl_graph *build(const listing *listings)
{
    fl_error error;
    fl_warnings warnings = {0};
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    for (const listing *each = listings; each < listings + LISTINGS; each++) {
        uint32_t from = fl_builder_integer_node(builder, each->from);
        uint32_t to = fl_builder_integer_node(builder, each->to);
        assert_true(fl_builder_weighted_edge(builder, from, to, each->weight));
    }
    return fl_builder_finish(builder, &warnings);
}

TEST(any_order_and_direction_gives_the_sums_of_a_dense_matrix)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint64_t random = fl_mix(seed);
        listing listings[LISTINGS], shuffled[LISTINGS];
        double matrix[NODES][NODES] = {0};
        for (uint32_t i = 0; i < LISTINGS; i++) {
            listing drawn = {fl_below(fl_next_random(&random), NODES),
                             fl_below(fl_next_random(&random), NODES),
                             fl_unit(fl_next_random(&random))};
            matrix[FL_MIN(drawn.from, drawn.to)][FL_MAX(drawn.from, drawn.to)] += drawn.weight;
            listings[i] = shuffled[i] = drawn;
            uint32_t place = fl_below(fl_next_random(&random), i + 1);
            shuffled[i] = shuffled[place];
            shuffled[place] = i % 2 ? drawn : (listing){drawn.to, drawn.from, drawn.weight};
        }
        FL_OWNED(fl_graph) first = build(listings);
        FL_OWNED(fl_graph) second = build(shuffled);
        const fl_network *a = &first->network, *b = &second->network;
        assert_int_equal(a->edge_count, b->edge_count);
        assert_memory_equal(a->edges, b->edges, a->edge_count * sizeof(fl_edge));
        assert_memory_equal(a->weights, b->weights, a->edge_count * sizeof(double));
        for (uint32_t e = 0; e < a->edge_count; e++)
            assert_near(a->weights[e], matrix[a->edges[e].source][a->edges[e].target], 1e-12);
    }
}

TEST(handles_come_in_order_whichever_way_ids_are_found)
{
    enum { COUNT = 2000, DISTINCT = 300 };
    fl_error error;
    fl_builder_options options = {FL_DEFAULT_LIMITS, .dense_ids = 100};
    FL_OWNED(fl_builder) builder = fl_builder_new(&options, &error);
    char spellings[DISTINCT][32];
    for (int i = 0; i < DISTINCT; i++)
        snprintf(spellings[i], sizeof spellings[i], "%.*s%d", i % 2 * (i % 20),
                 "a-long-common-prefix", i);
    fl_text ids[COUNT];
    uint32_t handles[COUNT], expected[COUNT], numbers[DISTINCT] = {0}, seen = 0;
    uint64_t random = 1;
    for (int i = 0; i < COUNT; i++) {
        uint32_t drawn = fl_below(fl_next_random(&random), DISTINCT);
        ids[i] = fl_text_of(spellings[drawn]);
        if (numbers[drawn] == 0)
            numbers[drawn] = ++seen;
        expected[i] = numbers[drawn] - 1;
    }
    assert_int_equal(fl_builder_nodes(builder, ids, COUNT, false, handles), COUNT);
    assert_memory_equal(handles, expected, sizeof handles);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(fl_builder_find_node(builder, ids[i]), expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_ordered_by_value_and_other_ids_by_bytes),
        cmocka_unit_test(an_id_has_one_handle_however_it_is_given),
        cmocka_unit_test(repeats_follow_the_rule_for_their_weights),
        cmocka_unit_test(any_order_and_direction_gives_the_sums_of_a_dense_matrix),
        cmocka_unit_test(handles_come_in_order_whichever_way_ids_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

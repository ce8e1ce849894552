/* What is exported must upload again as the same graph, whatever its names hold. */
#include "core/random.h"
#include "formats/read.h"
#include "tests/unit/outcomes.h"

static uint32_t draw(uint64_t *random, uint32_t bound)
{
    return fl_below(fl_next_random(random), bound);
}

static fl_text awkward_text(uint64_t *random, fl_buffer *text)
{
    static const char *const pieces[] = {
        "a", "Z", "7",  "007", "-",  "=",  "+", "@",   "'",    "\"",     ",",
        ";", " ", "\t", "\n",  "\r", "\\", "<", ">",   "&",    "#",      "%",
        "{", "[", "|",  ".",   "é",  "漢", "😀", "]]>", "null", "source",
    };
    text->length = 0;
    for (uint32_t left = 1 + draw(random, 4); left > 0; left--)
        fl_buffer_print(text, pieces[draw(random, FL_COUNT(pieces))]);
    return (fl_text){text->bytes, text->length};
}

static fl_graph *awkward_graph(uint64_t seed)
{
    uint64_t random = fl_mix(seed);
    fl_error error;
    FL_AUTO(fl_buffer) text = {0};
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    uint32_t count = 1 + draw(&random, 8);
    while (fl_builder_node_count(builder) < count) {
        if (seed % 5 == 0)
            fl_builder_integer_node(builder, (int64_t)draw(&random, 40) - 20);
        else
            fl_builder_node(builder, awkward_text(&random, &text), true);
    }
    for (uint32_t node = 0; node < count; node += 2)
        assert_true(fl_builder_attribute(builder, node, fl_text_of("a \"<note>\""),
                                         (fl_scalar){FL_STRING, awkward_text(&random, &text)}));
    for (uint32_t left = draw(&random, 8); left > 0; left--) {
        uint32_t source = draw(&random, count), target = draw(&random, count);
        double weight = ldexp(1 - fl_unit(fl_next_random(&random)), (int)draw(&random, 140) - 70);
        assert_true(seed % 2 ? fl_builder_weighted_edge(builder, source, target, weight)
                             : fl_builder_edge(builder, source, target));
    }
    return fl_builder_finish(builder, &(fl_warnings){0});
}

static bool same_bytes(const void *first, const void *second, size_t size)
{
    return size == 0 || (first && second ? memcmp(first, second, size) == 0 : first == second);
}

static bool same_texts(const fl_scalars *first, const fl_scalars *second)
{
    bool same = first->count == second->count;
    for (uint32_t i = 0; same && i < first->count; i++)
        same = fl_text_equal(fl_scalar_at(first, i).text, fl_scalar_at(second, i).text);
    return same;
}

static bool same_structure(const fl_graph *first, const fl_graph *second)
{
    const fl_network *a = &first->network, *b = &second->network;
    return same_texts(&first->ids, &second->ids) && a->edge_count == b->edge_count &&
           same_bytes(a->edges, b->edges, a->edge_count * sizeof *a->edges) &&
           same_bytes(a->weights, b->weights, a->edge_count * sizeof *a->weights) &&
           same_bytes(a->loops, b->loops, a->node_count * sizeof *a->loops);
}

static void assert_round_trips(const char *request, bool with_attributes)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        FL_AUTO(mock_job) mock = mock_job_of("evaluate", awkward_graph(seed));
        fl_columns_add(&mock.columns, "partition.community", FL_U32, mock.graph->ids.count, 1);
        fl_columns_add(&mock.columns, "edges.reliability", FL_F32, mock.graph->network.edge_count,
                       1);
        const char *text = mock_get(&mock, request);
        read_options settings = {.builder.limits = FL_DEFAULT_LIMITS, .max_depth = 64};
        FL_AUTO(upload) again = {0};
        if (!read_upload(fl_text_of(text), &settings, &again, &mock.error))
            fail_with("%s\n%s", mock.error.message, text);
        const fl_attributes *given = &mock.graph->attributes, *read = &again.graph->attributes;
        if (!same_structure(mock.graph, again.graph) ||
            (with_attributes && !(same_texts(&given->names, &read->names) &&
                                  same_texts(&given->values, &read->values))))
            fail_with("seed %d came back changed:\n%s", (int)seed, text);
    }
}

TEST(json_uploads_again)
{
    assert_round_trips("graph", true);
    assert_round_trips("export", false);
}

TEST(cytoscape_uploads_again)
{
    assert_round_trips("graph?format=cytoscape", true);
}

TEST(graphml_uploads_again)
{
    assert_round_trips("graph?format=graphml", true);
}

TEST(csv_uploads_again)
{
    assert_round_trips("graph?format=csv", false);
    assert_round_trips("export?format=csv", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_uploads_again),
        cmocka_unit_test(cytoscape_uploads_again),
        cmocka_unit_test(graphml_uploads_again),
        cmocka_unit_test(csv_uploads_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

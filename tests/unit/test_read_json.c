#include "tests/unit/uploads.h"

TEST(edges_come_in_many_shapes)
{
    const reading cases[] = {
        {"[]", .graph = ""},
        {"{\"edges\":[[1,2]],\"nodes\":null,\"graph\":[ ]}", .graph = "1-2"},
        {"{\"nodes\":[]}", .graph = ""},
        {"{\"nodes\":[\"a\",1]}", .graph = "1 a"},
        {"[[1,2],[\"2\",3],[3.0,4,null],[4,5,\"2.5\"]]", .graph = "1-2 2-3 3-4 4-5:2.5",
         .warnings = "missing_weights"},
        {"[[\"7\",\"007\"],[320015954360525044901,7]]", .graph = "007-7 320015954360525044901-7",
         .warnings = "mixed_ids"},
        {"[[\"a\",\"b\",{\"weight\":2}],[\"b\",\"c\",{}]]", .graph = "a-b:2 b-c",
         .warnings = "missing_weights"},
        {"[[\"from\",\"to\",\"Weight\"],[\"a\",\"b\",2]]", .graph = "a-b:2",
         .warnings = "header_assumed"},
        {"[[\"from\",\"to\"]]", .graph = "from-to", .query = "header=false"},
        {"[{\"Source\":1,\"Target\":2,\"value\":-9,\"weight\":3}]", .graph = "1-2:3"},
        {"[{\"from\":1,\"to\":2,\"source\":\"web\",\"value\":\"friend\"}]", .graph = "1-2"},
        {"[{\"source\":1,\"target\":2,\"metadata\":{\"source\":\"x\",\"target\":\"y\"}}]",
         .graph = "1-2"},
        {"[{\"source\":1,\"source\":1,\"target\":2,\"calls\":4}]", .graph = "1-2",
         .warnings = "weight_not_used"},
        {"[{\"a\":1,\"b\":2,\"calls\":4,\"weight\":9}]", .graph = "1-2:4",
         .query = "source=a&target=b&weight=calls"},
        {"[[1,2,-1],[2,3,5],[3,4,0]]", .graph = "1-2 2-3 3-4", .query = "weight=none"},
        {"[[1,2,0],[3,3,2]]", .graph = "1 2 3-3:2", .warnings = "zero_weight_edges"},
        {"[[1,2,2],[2,1,3]]", .graph = "1-2:3", .warnings = "duplicate_edges",
         .query = "duplicates=max"},
        {"{\"source\":[1,2],\"target\":[2,3],\"value\":[4,5]}", .graph = "1-2:4 2-3:5",
         .warnings = "weight_assumed"},
        {"{\"schema\":{},\"data\":[{\"index\":0,\"source\":1,\"target\":2}]}", .graph = "1-2"},
        {"{\"graphs\":[{\"edges\":[[1,2]],\"directed\":true}]}", .graph = "1-2",
         .warnings = "direction_ignored"},
        {"{\"graph\":{\"nodes\":2,\"edges\":1},\"links\":[[1,2]],\"note\":1}", .graph = "1-2",
         .warnings = "members_ignored"},
        {"{\"edges\":[[1,2]],\"edges\":[[1,2]]}", .graph = "1-2"},
        {"\357\273\277 [[\"\\u00e9\\ud83d\\ude00\",\"a\\\"b\"]]", .graph = "a\"b-é😀"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(ends_are_ids_or_positions_in_any_key_order)
{
    const reading cases[] = {
        {"{\"nodes\":[{\"id\":1},{\"id\":0},{\"id\":0}],\"links\":[[0,2]]}", .graph = "0-2 1",
         .warnings = "nodes_added nodes_merged"},
        {"{\"nodes\":[{\"name\":\"a\"},{\"name\":\"b\"},{\"name\":\"c\"}],\"links\":[[0,2],[\"a\","
         "\"b\"]]}",
         .graph = "a-b a-c"},
        {"{\"links\":[[0,1],[1,2],[0,2]],\"n\\u006fdes\":[{\"name\":5},{\"name\":6},{\"name\":7}]}",
         .graph = "5-6 5-7 6-7"},
        {"{\"links\":[[0,1]],\"nodes\":[{\"name\":\"a\"},{\"name\":\"a\"},{}]}", .graph = "0-1 2"},
        {"{\"nodes\":[[\"a\",{\"x\":1}]],\"links\":[{\"source\":{\"id\":\"a\",\"x\":1},\"target\":{"
         "\"id\":\"a\"}}]}",
         .graph = "a-a"},
        {"{\"nodes\":[\"z\"],\"edges\":[[1,2]]}", .graph = "1-2 z",
         .warnings = "nodes_added mixed_ids"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(what_is_not_json_is_located)
{
    const refusal cases[] = {
        {"{\"edges\":[[1,2],\n[3 4]]}", FL_MALFORMED, "malformed_json", 2, .says = "`4]]}`",
         .pointer = "/edges/1"},
        {"{\"edges\":[[1,2],[2,3],]}", FL_MALFORMED, "malformed_json", 1, .says = "comma",
         .pointer = "/edges/2"},
        {"[[1,2],[2,03],[3,4]]", FL_MALFORMED, "malformed_json", 1, .says = "',' or ']'",
         .pointer = "/1"},
        {"{\"edges\":[[1,2]", FL_MALFORMED, "malformed_json", 1, .says = "ends early",
         .pointer = "/edges"},
        {"{\"a/b~\":[tru]}", FL_MALFORMED, "malformed_json", 1, .says = "tru",
         .pointer = "/a~1b~0/0"},
        {"[[1,2]] x", FL_MALFORMED, "malformed_json", 1, .says = "the end of the body"},
        {"[[\"\\ud83d\",2]]", FL_MALFORMED, "malformed_json", 1, .says = "escape",
         .pointer = "/0/0"},
        {"'{\"edges\":[]}'", FL_MALFORMED, "malformed_json", 1, .says = "`'{"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(what_is_no_graph_is_located)
{
    const refusal cases[] = {
        {"{}", FL_INVALID, "no_graph", 0, .says = "\"edges\""},
        {"{\"edges\":5}", FL_INVALID, "invalid_graph", 1, .says = "`5`", .pointer = "/edges"},
        {"{\"edges\":[[1,2],[3]]}", FL_INVALID, "invalid_edge", 1, .says = "two ends",
         .pointer = "/edges/1"},
        {"[[0,1,1,0]]", FL_INVALID, "invalid_graph", 1, .says = "should end here",
         .pointer = "/0/3"},
        {"[[1,2],[2,3,-1],[3,4]]", FL_INVALID, "invalid_weight", 1, .says = "\"-1\"",
         .pointer = "/1/2"},
        {"{\"graph\":{\"edges\":[[1,2,1e999]]}}", FL_INVALID, "invalid_weight", 1, .says = "1e999",
         .pointer = "/graph/edges/0/2"},
        {"[{\"source\":1,\"target\":2,\"data\":{\"weight\":NaN}}]", FL_INVALID, "invalid_weight", 1,
         .says = "NaN", .pointer = "/0/data/weight"},
        {"[[1,2],{\"source\":1,\"target\":2,\"value\":-1}]", FL_INVALID, "invalid_weight", 1,
         .says = "weight=none", .pointer = "/1"},
        {"[{\"source\":1,\"target\":2,\"weight\":[1]}]", FL_INVALID, "invalid_weight", 1,
         .says = "[1]", .pointer = "/0/weight"},
        {"[[1,null]]", FL_INVALID, "invalid_id", 1, .says = "null", .pointer = "/0/1"},
        {"[{\"u\":1,\"v\":2}]", FL_INVALID, "invalid_edge", 1,
         .says = "\"u\", \"v\". Add them, or name its ends with source=", .pointer = "/0"},
        {"[{\"source\":1,\"target\":2}]", FL_INVALID, "unknown_column", 0, .says = "calls",
         .query = "weight=calls"},
        {"[{\"source\":1,\"target\":2,\"source\":3}]", FL_INVALID, "duplicate_key", 1,
         .says = "source", .pointer = "/0/source"},
        {"{\"edges\":[[1,2]],\"edges\":[[1,3]]}", FL_INVALID, "duplicate_key", 1, .says = "edges",
         .pointer = "/edges"},
        {"{\"nodes\":[{\"id\":1,\"x\":1,\"x\":2}]}", FL_INVALID, "conflicting_attribute", 0,
         .says = "\"x\""},
        {"{\"nodes\":[{\"id\":1},{\"x\":2}]}", FL_INVALID, "invalid_graph", 1, .says = "\"id\"",
         .pointer = "/nodes/1"},
        {"{\"nodes\":[{},{}],\"links\":[[0,2]]}", FL_INVALID, "unknown_node", 1, .says = "position",
         .pointer = "/links/0"},
        {"{\"nodes\":[\"a\",\"b\"],\"links\":[[0,1]]}", FL_INVALID, "ambiguous_ends", 0,
         .says = "\"name\""},
        {"{\"nodes\":[{\"name\":1},{\"name\":2}],\"links\":[[\"0\",\"1\"]]}", FL_INVALID,
         "unknown_node", 1, .says = "\"0\"", .pointer = "/links/0"},
        {"{\"nodes\":[1,2],\"egdes\":[[1,2]]}", FL_INVALID, "invalid_graph", 1, .says = "egdes",
         .pointer = "/egdes"},
        {"{\"source\":{\"0\":1,\"1\":2},\"target\":{\"1\":3,\"0\":2}}", FL_INVALID, "invalid_graph",
         1, .says = "same rows", .pointer = "/target/1"},
        {"{\"nodes\":[1],\"hyperedges\":[]}", FL_INVALID, "invalid_graph", 1, .says = "two nodes",
         .pointer = "/hyperedges"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(two_graphs_are_refused)
{
    const refusal cases[] = {
        {"{\"edges\":[],\"links\":[]}", FL_INVALID, "several_graphs", 1, .says = "two lists",
         .pointer = "/links"},
        {"{\"edges\":[[1,2]],\"graph\":{\"edges\":[]}}", FL_INVALID, "several_graphs", 1,
         .says = "one at a time", .pointer = "/graph/edges"},
        {"{\"graph\":{\"edges\":[]},\"edges\":[[1,2]]}", FL_INVALID, "several_graphs", 1,
         .says = "one at a time", .pointer = "/edges"},
        {"{\"graph\":[[1,3]],\"edges\":[[1,2]]}", FL_INVALID, "several_graphs", 1,
         .says = "one at a time", .pointer = "/graph"},
        {"{\"elements\":{\"nodes\":[1]},\"nodes\":[2]}", FL_INVALID, "several_graphs", 1,
         .says = "one at a time", .pointer = "/nodes"},
        {"{\"graphs\":[{\"nodes\":[1]},{\"nodes\":[2]}]}", FL_INVALID, "several_graphs", 1,
         .says = "one at a time", .pointer = "/graphs/1/nodes"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(limits_are_located)
{
    const refusal cases[] = {
        {"[[1,2],[2,3],[3,4],[1,3]]", FL_TOO_LARGE, "too_many_nodes", 1, .says = "3",
         .pointer = "/2", .query = "max_nodes=3"},
        {"[[1,2],[2,3],[3,4],[1,3]]", FL_TOO_LARGE, "too_many_edges", 1, .says = "2",
         .pointer = "/2", .query = "max_edges=2"},
        {"[[\"abc\",\"b\"],[\"a\",\"abcd\"]]", FL_TOO_LARGE, "id_too_long", 1, .says = "abcd",
         .pointer = "/1", .query = "max_id=3"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(ids_keep_their_type)
{
    const struct {
        const char *body, *query;
        fl_kind kind;
    } cases[] = {
        {"[[1,2],[2,3],[3,4]]", NULL, FL_NUMBER},
        {"[[1,2],[2,\"3\"],[3,4]]", NULL, FL_STRING},
        {"[[1,2]]", "ids=string", FL_STRING},
        {"\"1\",\"2\"", NULL, FL_NUMBER},
    };
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        FL_AUTO(upload) parsed = upload_of(cases[i].body, cases[i].query);
        assert_int_equal(fl_scalar_at(&parsed.graph->ids, 0).kind, cases[i].kind);
    }
}

TEST(scalar_attributes_are_kept_and_a_name_stands_in_for_a_label)
{
    FL_AUTO(upload) parsed =
        upload_of("{\"nodes\":[{\"id\":1,\"name\":\"a\",\"x\":NaN,\"list\":[1]},"
                  "{\"id\":2,\"name\":\"b\",\"label\":\"B\",\"x\":1.50,\"metadata\":{\"x\":9}},"
                  "{\"data\":{\"id\":3,\"x\":true},\"x\":0,\"selected\":false}]}",
                  NULL);
    assert_attribute(parsed.graph, "label", "a,B,");
    assert_attribute(parsed.graph, "name", "a,b,");
    assert_attribute(parsed.graph, "x", ",1.50,true");
    assert_int_equal(parsed.graph->attributes.names.count, 3);
}

TEST(the_envelope_is_what_no_format_owns)
{
    const struct {
        const char *body, *envelope;
        bool has_graph;
    } cases[] = {
        {"{\"params\":{\"K\":5},\"edges\":[[1,2]],\"directed\":false}", "{\"params\":{\"K\":5}}",
         true},
        {"{\"graph\":[[1,2]],\"name\":\"x\",\"directed\":false}",
         "{\"name\":\"x\",\"directed\":false}", true},
        {"{\"truth\":\"club\",\"graph\":{\"graph\":{\"edges\":[]}}}", "{\"truth\":\"club\"}", true},
        {"{\"graph\":{\"name\":\"g\"},\"links\":[],\"nmae\":1}", "{\"nmae\":1}", true},
        {"{\"graph_id\":\"abc\",\"options\":{}}", "{\"graph_id\":\"abc\",\"options\":{}}", false},
    };
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        FL_AUTO(upload) parsed = upload_of(cases[i].body, "envelope=true");
        char *envelope = json_dumps(parsed.envelope, JSON_COMPACT);
        assert_string_equal(envelope, cases[i].envelope);
        free(envelope);
        assert_int_equal(parsed.graph != NULL, cases[i].has_graph);
    }
}

TEST(a_bad_envelope_is_refused)
{
    const refusal cases[] = {
        {"{\"params\":{\"K\":1,\"K\":2}}", FL_INVALID, "duplicate_key", 1, .says = "K",
         .pointer = "/params", .query = "envelope=true"},
        {"{\"params\":{\"K\":NaN}}", FL_INVALID, "invalid_value", 1, .says = "NaN",
         .pointer = "/params", .query = "envelope=true"},
        {"{\"graph\":\"karate\"}", FL_INVALID, "invalid_graph", 1, .says = "karate",
         .pointer = "/graph", .query = "envelope=true"},
        {"{\"graph\":{\"egdes\":[]}}", FL_INVALID, "invalid_graph", 1, .says = "\"edges\"",
         .pointer = "/graph", .query = "envelope=true"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(the_envelope_has_a_limit)
{
    FL_AUTO(fl_buffer) body = {0};
    fl_buffer_print(&body, "{\"egdes\":[");
    for (int i = 0; i < 10000; i++)
        fl_buffer_print(&body, "[1,2],");
    fl_buffer_format(&body, "0]}");
    assert_refusals(&(refusal){body.bytes, FL_TOO_LARGE, "envelope_too_large", 1, "egdes", "/egdes",
                               "envelope=true"},
                    1);
}

TEST(nesting_has_a_limit)
{
    for (size_t depth = 64; depth <= 65; depth++) {
        FL_AUTO(fl_buffer) body = {0};
        fl_buffer_print(&body, "{\"edges\":[],\"metadata\":");
        for (size_t i = 0; i < 2 * (depth - 1); i++)
            fl_buffer_print(&body, i < depth - 1 ? "[" : "]");
        fl_buffer_print(&body, "}");
        FL_AUTO(upload) parsed = {0};
        fl_error error = {0};
        try_upload((fl_text){body.bytes, body.length}, NULL, &parsed, &error);
        assert_int_equal(error.status, depth == 64 ? FL_OK : FL_TOO_LARGE);
    }
}

TEST(records_written_alike_are_each_read_for_themselves)
{
    const reading cases[] = {
        {"[{\"from\":1,\"to\":2,\"weight\":2},{\"from\":\"\\u0033\",\"to\":4.0,\"weight\": 3},"
         "{\"from\":4,\"to\":5,\"weight\":null},{\"to\":5,\"from\":6,\"weight\":4},"
         "{\"to\":{\"id\":7},\"from\":6,\"weight\":5},{\"to\":{\"id\":8},\"from\":6,\"weight\":6}]",
         .graph = "1-2:2 3-4:3 4-5 5-6:4 6-7:5 6-8:6", .warnings = "missing_weights"},
        {"[{\"group\":\"edges\",\"data\":{\"id\":\"e\",\"source\":\"a\",\"target\":\"b\"}},"
         "{\"group\":\"nodes\",\"data\":{\"id\":\"z\",\"source\":\"a\",\"target\":\"c\"}},"
         "{\"group\":\"edges\",\"data\":{\"id\":\"f\",\"source\":\"b\",\"target\":\"z\"}}]",
         .graph = "a-b b-z", .warnings = "nodes_added"},
    };
    assert_readings(cases, FL_COUNT(cases));
    const refusal refused[] = {
        {"[{\"from\":1,\"to\":2,\"to\":2},{\"from\":1,\"to\":2,\"to\":3},[1,2]]", FL_INVALID,
         "duplicate_key", 1, .says = "to", .pointer = "/1/to"},
        {"[{\"from\":1,\"to\":2},\n{\"from\":1,\"to\":true},[1,2]]", FL_INVALID, "invalid_id", 2,
         .says = "true", .pointer = "/1/to"},
        {"[{\"from\":1,\"to\":2},{\"from\":1,\"to\":\"\"},[1,2]]", FL_INVALID, "invalid_id", 1,
         .says = "empty", .pointer = "/1"},
    };
    assert_refusals(refused, FL_COUNT(refused));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_come_in_many_shapes),
        cmocka_unit_test(ends_are_ids_or_positions_in_any_key_order),
        cmocka_unit_test(what_is_not_json_is_located),
        cmocka_unit_test(what_is_no_graph_is_located),
        cmocka_unit_test(two_graphs_are_refused),
        cmocka_unit_test(limits_are_located),
        cmocka_unit_test(ids_keep_their_type),
        cmocka_unit_test(scalar_attributes_are_kept_and_a_name_stands_in_for_a_label),
        cmocka_unit_test(the_envelope_is_what_no_format_owns),
        cmocka_unit_test(a_bad_envelope_is_refused),
        cmocka_unit_test(the_envelope_has_a_limit),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(records_written_alike_are_each_read_for_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

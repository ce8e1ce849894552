#include "tests/unit/uploads.h"

#include <glob.h>
#include <stdio.h>

TEST(every_sample_is_the_same_graph)
{
    glob_t samples;
    assert_int_equal(glob("tests/samples/*", 0, NULL, &samples), 0);
    size_t labelled = 0;
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        FL_AUTO(upload) parsed = upload_of_file(samples.gl_pathv[i]);
        FL_AUTO(fl_buffer) graph = {0};
        describe_graph(parsed.graph, &graph);
        if (strcmp(graph.bytes, "1-2:2 1-3:1.5 2-3:3 3-4:0.25 4-5:1200.5 4-6 5-6:4") != 0)
            fail_with("%s is %s", samples.gl_pathv[i], graph.bytes);
        if (parsed.graph->attributes.names.count == 0)
            continue;
        assert_attribute(parsed.graph, "label", "Ann Lee,Bob,Zoë,Dee & Co,Eve,Finn");
        assert_attribute(parsed.graph, "truth", "a,a,a,b,b,b");
        labelled++;
    }
    globfree(&samples);
    assert_int_equal(labelled, 14);
}

/* The counts are the collection's own. The weights were added up with Python. */
TEST(files_from_other_tools_load_as_they_are)
{
    static const struct {
        const char *name;
        uint32_t nodes, edges, loops;
        double weight;
        const char *id, *label;
    } files[] = {
        {"snap-as20000102.txt", 6474, 12572, 1323, 12572, "0", NULL},
        {"gephi-asoiaf-book1-edges.csv", 187, 684, 0, 7366, "Jon-Snow", NULL},
        {"gephi-got-edges.csv", 107, 352, 0, 4324, "Aemon", NULL},
        {"newman-football.gml", 115, 613, 0, 613, "1", "FloridaState"},
        {"gephi-got.graphml", 107, 352, 0, 4324, "Aemon", "Aemon"},
        {"yed-edges.graphml", 5, 3, 0, 3, "n2", "Northern Italy"},
        {"pajek-usair97.net", 332, 2126, 0, 153.3864, "6", "St Mary's"},
        {"matrixmarket-chesapeake.mtx", 39, 170, 0, 170, "39", NULL},
        {"d3-miserables-by-index.json", 77, 254, 0, 820, "Myriel", NULL},
        {"d3-miserables-by-id.json", 77, 254, 0, 820, "Myriel", NULL},
        {"cytoscape-galfiltered.cyjs", 331, 361, 0, 361, "752", "YDL194W"},
        {"cytoscape-genes-array.json", 21, 117, 0, 47.69446579, "605755", "PCNA"},
        {"jgf-v1-miserables.json", 77, 254, 0, 820, "Myriel", "Myriel"},
        {"jgf-v2-miserables.json", 77, 254, 0, 820, "Myriel", "Myriel"},
        {"graphology-miserables.json", 77, 254, 0, 820, "0.0", "Myriel"},
        {"visjs-process.json", 10, 13, 0, 13, "run", "run"},
        {"gephi-miserables.gexf", 77, 254, 0, 820, "11", "Valjean"},
    };
    for (size_t i = 0; i < FL_COUNT(files); i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "formats/%s", files[i].name);
        FL_AUTO(upload) parsed = upload_of_file(public_data_path(name));
        const fl_graph *graph = parsed.graph;
        assert_int_equal(graph->network.node_count, files[i].nodes);
        assert_int_equal(graph->network.edge_count, files[i].edges);
        assert_int_equal(graph->self_loops, files[i].loops);
        double weight = 0;
        for (uint32_t e = 0; e < graph->network.edge_count; e++)
            weight += graph->network.weights ? graph->network.weights[e] : 1;
        assert_near(weight, files[i].weight, 1e-6);

        uint32_t node = fl_graph_find_node(graph, fl_text_of(files[i].id));
        uint32_t labels = fl_graph_find_attribute(graph, fl_text_of("label"));
        assert_int_not_equal(node, FL_NONE);
        assert_int_equal(labels != FL_NONE, files[i].label != NULL);
        if (files[i].label)
            assert_true(fl_text_equal(fl_graph_attribute(graph, labels, node).text,
                                      fl_text_of(files[i].label)));
    }
}

TEST(a_named_charset_is_converted)
{
    const reading cases[] = {
        {"from,to\nZo\353,\200\n", .graph = "Zoë-€", .query = "charset=windows-1252"},
        {"from,to\nZoë,b\n", .graph = "Zoë-b", .query = "charset=UTF-8"},
        {"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><graphml><graph><node "
         "id=\"\353\"/></graph></graphml>",
         .graph = "ë", .query = "charset=latin1"},
        {"[a] b\nb c\n", .graph = "[a]-b b-c", .query = "format=edgelist"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(utf_16_needs_its_name)
{
    static const char bytes[] = "\377\376"
                                "1\0 \0"
                                "2\0";
    fl_text body = {bytes, sizeof bytes - 1};
    FL_AUTO(upload) parsed = {0};
    fl_error error;
    assert_false(try_upload(body, NULL, &parsed, &error));
    assert_contains(error.message, "charset=utf-16");
    assert_succeeds(try_upload(body, "charset=utf-16", &parsed, &error), error);
    assert_int_equal(parsed.graph->network.edge_count, 1);
}

TEST(what_is_no_text_or_no_option_is_refused)
{
    const refusal cases[] = {
        {"", FL_MALFORMED, "empty_body", 0, .says = "empty"},
        {"\357\273\277 \n", FL_MALFORMED, "empty_body", 0, .says = "empty"},
        {"a,b\nZo\353,b\n", FL_MALFORMED, "invalid_encoding", 2, .says = "0xEB"},
        {"a,b\n\201", FL_MALFORMED, "invalid_encoding", 2, .says = "0x81",
         .query = "charset=windows-1252"},
        {"a,b", FL_UNSUPPORTED, "unknown_charset", 0, .says = "klingon",
         .query = "charset=klingon"},
        {"PK\003\004", FL_UNSUPPORTED, "unsupported_format", 0, .says = "CSV"},
        {"```\n1 2\n```\n", FL_MALFORMED, "code_fence", 1, .says = "Remove"},
        {"1 2", FL_INVALID, "unknown_format", 0, .says = "\"graphml\"?", .query = "format=grapml"},
        {"graph []", FL_INVALID, "invalid_option", 0, .says = "gml", .query = "source=a"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(xml_is_read)
{
    const reading cases[] = {
        {"<graphml><key id=\"w\" attr.name=\"Weight\"/><graph>\n<edge source=\"a\" "
         "target=\"b\"><data key=\"w\"> 2 </data></edge></graph></graphml>",
         .graph = "a-b:2"},
        {"<graphml><key id=\"d\" attr.name=\"km\" attr.type=\"int\"/><graph>\n<edge source=\"a\" "
         "target=\"b\"><data key=\"d\">4</data></edge></graph></graphml>",
         .graph = "a-b", .warnings = "weight_not_used"},
        {"<graphml><graph>\n<node id=\"g\"><graph><node id=\"a\"/><edge source=\"a\" target=\"g\" "
         "directed=\"true\"/></graph></node></graph></graphml>",
         .graph = "a-g", .warnings = "direction_ignored"},
        {"<!DOCTYPE graphml SYSTEM \"graphml.dtd\"><graphml><graph>\n<node "
         "id=\"a\"/></graph></graphml>",
         .graph = "a"},
        {"<gexf><graph><node id=\"a\"><attvalue for=\"x\" value=\"1\" "
         "start=\"1\"/></node></graph></gexf>",
         .graph = "a", .warnings = "timed_values_dropped"},
        {"<gexf><graph><attributes class=\"edge\"><attribute id=\"0\" "
         "title=\"n\"/></attributes><edge source=\"a\" target=\"b\" weight=\"9\"><attvalue "
         "for=\"0\" value=\"3\"/></edge></graph></gexf>",
         .graph = "a-b:3", .query = "weight=n"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(bad_xml_is_located)
{
    const refusal cases[] = {
        {"<graphml><graph>\n<node id=\"a\"></graph></graphml>", FL_MALFORMED, "malformed_xml", 2,
         .says = "mismatched tag"},
        {"<html/>", FL_UNSUPPORTED, "unsupported_format", 1, .says = "<html>"},
        {"<graphml/>", FL_INVALID, "no_graph", 1, .says = "<graph>"},
        {"<graphml><graph>\n</graph><graph></graph></graphml>", FL_INVALID, "several_graphs", 2,
         .says = "one at a time"},
        {"<graphml><graph>\n<edge source=\"a\"/></graph></graphml>", FL_INVALID, "invalid_graph", 2,
         .says = "\"target\""},
        {"<graphml><graph>\n<hyperedge/></graph></graphml>", FL_INVALID, "invalid_edge", 2,
         .says = "Hyperedges"},
        {"<graphml><graph>\n<edge source=\"a\" target=\"b\"><data "
         "key=\"weight\">-1</data></edge></graph></graphml>",
         FL_INVALID, "invalid_weight", 2, .says = "\"-1\""},
        {"<!DOCTYPE graphml [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]><graphml><graph>\n<node "
         "id=\"&b;\"/></graph></graphml>",
         FL_MALFORMED, "malformed_xml", 1, .says = "DOCTYPE"},
        {"<!DOCTYPE graphml [<!ENTITY a SYSTEM "
         "\"tests/samples/snap.txt\">]><graphml><graph>\n&a;</graph></graphml>",
         FL_MALFORMED, "malformed_xml", 1, .says = "DOCTYPE"},
        {"<!DOCTYPE graphml SYSTEM \"graphml.dtd\"><graphml><graph>\n&a;</graph></graphml>",
         FL_MALFORMED, "malformed_xml", 2, .says = "&a;"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(xml_defaults_cannot_outgrow_the_file)
{
    FL_AUTO(fl_buffer) body = {0};
    fl_buffer_format(&body, "<graphml><key id=\"k\"><default>%010000d</default></key><graph>", 0);
    for (int node = 0; node < 1000; node++)
        fl_buffer_format(&body, "<node id=\"%d\"/>", node);
    fl_buffer_format(&body, "</graph></graphml>");
    assert_refusals(
        &(refusal){body.bytes, FL_TOO_LARGE, "too_many_defaults", 1, .says = "defaults"}, 1);
}

TEST(attributes_keep_their_declared_types)
{
    FL_AUTO(upload) parsed = upload_of(
        "<graphml><key id=\"b\" attr.type=\"boolean\"/><key id=\"n\" attr.type=\"double\"/><graph>"
        "<node id=\"1\"><data key=\"b\">True</data><data key=\"n\">NaN</data></node>"
        "<node id=\"2\"><data key=\"n\"> 2.5 </data><port><data key=\"b\">0</data></port></node>"
        "</graph></graphml>",
        NULL);
    assert_attribute(parsed.graph, "b", "true,");
    assert_attribute(parsed.graph, "n", ",2.5");
    assert_int_equal(fl_graph_attribute(parsed.graph, 1, 1).kind, FL_NUMBER);
}

TEST(gml_pajek_and_matrix_market_are_read)
{
    const reading cases[] = {
        {"Creator \"x [\" graph[directed 1 node[id \"a&#x42;&c\" k 1 k 2]edge[source 1 target "
         "\"aB&c\" value 2]]",
         .graph = "1-aB&c:2", .warnings = "weight_assumed nodes_added direction_ignored"},
        {"*vertices 4\n*arcs :1 \"likes\"\n1 2 c Blue\n*Edgeslist\n2 3 2\n",
         .graph = "1-2 2-3 2-2 4", .warnings = "direction_ignored"},
        {"*Vertices 3 1\n*Matrix\n2 0\n*Partition p\n*Vertices 3\n1\n", .graph = "1-2:2 3",
         .warnings = "sections_ignored"},
        {"%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 2\n2 1 2\n", .graph = "1-2:2 3",
         .warnings = "duplicate_edges"},
        {"%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 -1 1\n", .graph = "1-2",
         .query = "weight=none"},
        {"%%MatrixMarket matrix array real general\n2 2\n3\n4\n0\n0\n", .graph = "1-2:4 1-1:3"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(bad_gml_pajek_and_matrix_market_are_located)
{
    const refusal cases[] = {
        {"graph [\nnode [ id 1 ]\n", FL_MALFORMED, "malformed_gml", 3,
         .says = "the end of the file"},
        {"graph [\nnode [ id 1 label \"a ] ]", FL_MALFORMED, "malformed_gml", 2,
         .says = "closed string"},
        {"graph [\nedge [ source 1 ] ]", FL_INVALID, "invalid_edge", 2, .says = "target"},
        {"graph [ node [ id 1\nid 2 ] ]", FL_INVALID, "duplicate_key", 2, .says = "id"},
        {"graph []\ngraph []", FL_INVALID, "several_graphs", 2, .says = "one at a time"},
        {"*Vertices 2\n*Edges\n0 1\n", FL_INVALID, "unknown_node", 3, .says = "from 1 to 2"},
        {"*Vertices 2\n*Edges\n1 2 NaN\n", FL_INVALID, "invalid_weight", 3, .says = "NaN"},
        {"*Vertices 2\n*Matrix\n0 1\n1\n", FL_MALFORMED, "malformed_pajek", 4, .says = "4 numbers"},
        {"*Vertices 2\n*Edgs\n", FL_MALFORMED, "malformed_pajek", 2, .says = "*Edgs"},
        {"*Vertices 4000000000\n", FL_TOO_LARGE, "too_many_nodes", 1, .says = "4000000000"},
        {"%%MatrixMarket matrix coordinate pattern general\n20000001 20000001 0\n", FL_TOO_LARGE,
         "too_many_nodes", 2, .says = "20000001"},
        {"%%MatrixMarket matrix coordinate pattern general\n2 3 0\n", FL_INVALID, "invalid_graph",
         2, .says = "square"},
        {"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", FL_MALFORMED,
         "malformed_matrix", 3, .says = "declares 2 entries but has 1"},
        {"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2 5\n", FL_MALFORMED,
         "malformed_matrix", 3, .says = "2 numbers"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(declared_nodes_show_in_the_estimate)
{
    read_options settings = {.builder.limits = FL_DEFAULT_LIMITS, .max_depth = 64};
    static const char *const bodies[] = {
        "*Vertices 200000", "%%MatrixMarket matrix coordinate pattern general\n200000 200000 0"};
    for (size_t i = 0; i < FL_COUNT(bodies); i++) {
        FL_AUTO(upload) parsed = upload_of(bodies[i], NULL);
        assert_in_range(read_memory_estimate(fl_text_of(bodies[i]), &settings),
                        2 * parsed.graph->arena.bytes, 40 << 20);
    }
    /* What will be refused at once must not wait for memory first. */
    assert_in_range(read_memory_estimate(fl_text_of("*Vertices 20000001"), &settings), 1, 8 << 20);

    FL_AUTO(fl_buffer) late = {0};
    fl_buffer_format(&late, "*Network n\n%%%01000000d\n*Vertices 20000000\n", 0);
    assert_true(read_memory_estimate(fl_text_of(late.bytes), &settings) > 1 << 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_is_the_same_graph),
        cmocka_unit_test(files_from_other_tools_load_as_they_are),
        cmocka_unit_test(a_named_charset_is_converted),
        cmocka_unit_test(utf_16_needs_its_name),
        cmocka_unit_test(what_is_no_text_or_no_option_is_refused),
        cmocka_unit_test(xml_is_read),
        cmocka_unit_test(bad_xml_is_located),
        cmocka_unit_test(xml_defaults_cannot_outgrow_the_file),
        cmocka_unit_test(attributes_keep_their_declared_types),
        cmocka_unit_test(gml_pajek_and_matrix_market_are_read),
        cmocka_unit_test(bad_gml_pajek_and_matrix_market_are_located),
        cmocka_unit_test(declared_nodes_show_in_the_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

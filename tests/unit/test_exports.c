#include "tests/unit/outcomes.h"

#include <ctype.h>

typedef struct {
    const char *node, *name, *value; /* a number if it starts with a digit */
} attribute;

/* Lone nodes in one community. An attribute without a name only adds its node. */
#define MOCK_NODES(...)                                                                            \
    mock_nodes((attribute[]){__VA_ARGS__}, FL_COUNT(((attribute[]){__VA_ARGS__})))

static mock_job mock_nodes(const attribute *attributes, size_t count)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    for (const attribute *next = attributes; next < attributes + count; next++) {
        uint32_t node = fl_builder_node(builder, fl_text_of(next->node), false);
        if (!next->name)
            continue;
        fl_kind kind = isdigit(next->value[0])            ? FL_NUMBER
                       : strcmp(next->value, "true") == 0 ? FL_BOOLEAN
                                                          : FL_STRING;
        assert_true(fl_builder_attribute(builder, node, fl_text_of(next->name),
                                         (fl_scalar){kind, fl_text_of(next->value)}));
    }
    mock_job mock = mock_job_of("evaluate", fl_builder_finish(builder, &(fl_warnings){0}));
    fl_columns_add(&mock.columns, "partition.community", FL_U32, mock.graph->ids.count, 1);
    return mock;
}

TEST(a_graph_keeps_its_loops_and_lone_nodes)
{
    FL_AUTO(mock_job) mock = mock_job_of("evaluate", graph_of("1-2:0.1 3-3:2 4"));
    assert_reply(mock_get(&mock, "graph?format=csv"),
                 "source,target,weight\n1,2,0.1\n3,3,2\n4,,\n");
    assert_reply(mock_get(&mock, "graph"),
                 "{'directed':false,'multigraph':false,'graph':{},"
                 "'nodes':[{'id':1},{'id':2},{'id':3},{'id':4}],'links':["
                 "{'source':1,'target':2,'weight':0.1},{'source':3,'target':3,'weight':2}]}\n");
    assert_reply(strstr(mock_get(&mock, "graph?format=graphml"), "<key"),
                 "<key id='e2' for='edge' attr.name='weight' attr.type='double'/>\n"
                 "<graph edgedefault='undirected'>\n"
                 "<node id='1'></node>\n<node id='2'></node>\n"
                 "<node id='3'></node>\n<node id='4'></node>\n"
                 "<edge source='1' target='2'><data key='e2'>0.1</data></edge>\n"
                 "<edge source='3' target='3'><data key='e2'>2</data></edge>\n"
                 "</graph>\n</graphml>\n");
}

TEST(an_unweighted_graph_has_no_weights)
{
    FL_AUTO(mock_job) mock = mock_job_of("evaluate", graph_of("1-1 2"));
    assert_reply(mock_get(&mock, "graph?format=csv"), "source,target\n1,1\n2,\n");
    assert_reply(mock_get(&mock, "graph?format=cytoscape"),
                 "{'elements':{'nodes':[{'data':{'id':'1'}},{'data':{'id':'2'}}],"
                 "'edges':[{'data':{'source':'1','target':'1'}}]}}\n");
}

TEST(no_edge_looks_like_the_header)
{
    FL_AUTO(mock_job) mock = mock_job_of("evaluate", graph_of("a-source source-target"));
    MOCK_LABELS(&mock, "partition.community", 0, 0, 1);
    assert_reply(mock_get(&mock, "graph?format=csv"), "source,target\na,source\ntarget,source\n");
    assert_contains(mock_get(&mock, "export?format=csv"), "\ntarget,source,1,0\n");
}

TEST(a_result_puts_its_fields_on_nodes_and_edges)
{
    FL_AUTO(mock_job) mock = mock_ser();
    assert_reply(strstr(mock_get(&mock, "export?community=1"), "\"nodes\""),
                 "'nodes':[{'id':0,'community':1,'confidence':0.5},"
                 "{'id':1,'community':1,'confidence':0.75}],"
                 "'links':[{'source':0,'target':1,'reliability':1,'kept':true}]}\n");
    assert_reply(mock_get(&mock, "export?top=2&format=csv"),
                 "source,target,reliability,kept,source_community,target_community,"
                 "source_confidence,target_confidence\n2,3,0.25,false,2,0,0,0.99\n");
    assert_contains(mock_get(&mock, "export?community=2&format=csv"), "confidence\n2,,,,2,,0,\n");
    const char *graphml = mock_get(&mock, "export?format=graphml");
    assert_contains(graphml, "id=\"n1\" for=\"node\" attr.name=\"community\" attr.type=\"int\"");
    assert_contains(graphml, "id=\"e3\" for=\"edge\" attr.name=\"kept\" attr.type=\"boolean\"");
    assert_contains(graphml,
                    "<node id=\"3\"><data key=\"n1\">0</data><data key=\"n2\">0.99</data>");
}

TEST(the_top_of_a_community_is_best_connected_inside_it)
{
    FL_AUTO(mock_job) mock = mock_job_of("evaluate", graph_of("a-b:1 b-c:2 c-c:5 a-z:9 z-z:1"));
    MOCK_LABELS(&mock, "partition.community", 0, 0, 0, 1);
    assert_reply(strchr(mock_get(&mock, "export?community=0&top=2&format=csv"), '\n'),
                 "\nb,c,2,0,0\nc,c,5,0,0\n");
    assert_reply(strchr(mock_get(&mock, "export?top=2&format=csv"), '\n'),
                 "\na,z,9,0,1\nz,z,1,1,1\n");
    assert_contains(mock_get(&mock, "export?top=0"), "\"nodes\":[],\"links\":[]");
}

TEST(attributes_give_way_to_our_fields_but_stay)
{
    FL_AUTO(mock_job) mock =
        MOCK_NODES({"a", "community", "x"}, {"a", "input_community", "y"}, {"a", "id", "7"},
                   {"a", "node", "true"}, {"b", "label", "Bo"}, {"b", "p,q", "1.50"});
    assert_reply(strstr(mock_get(&mock, "export"), "\"nodes\""),
                 "'nodes':[{'id':'a','community':0,'input_input_community':'x','input_id':7,"
                 "'input_community':'y','node':true},"
                 "{'id':'b','community':0,'label':'Bo','p,q':1.50}],'links':[]}\n");
    assert_contains(mock_get(&mock, "graph"), "{\"id\":\"a\",\"community\":\"x\",\"input_id\":7,");
    assert_reply(mock_get(&mock, "partition?limit=1"),
                 "{'partition':[{'node':'a','community':0,'label':null}],'total':2}\n");
    assert_reply(
        mock_get(&mock, "partition?format=csv&attributes=node,label,id,node,community,p,q"),
        "node,community,label,input_node,id,input_input_community,'p,q'\n"
        "a,0,,true,7,x,\nb,0,Bo,,,,1.50\n");
}

TEST(graphml_declares_a_type_that_holds_every_value)
{
    FL_AUTO(mock_job) mock = MOCK_NODES(
        {"a", "age", "3"}, {"a", "big", "123456789012345678901"}, {"a", "flag", "true"},
        {"a", "mass", "3"}, {"b", "mass", "1e3"}, {"a", "mix", "3"}, {"b", "mix", "true"});
    const char *reply = mock_get(&mock, "graph?format=graphml");
    assert_contains(reply, "\"age\" attr.type=\"long\"");
    assert_contains(reply, "\"big\" attr.type=\"string\"");
    assert_contains(reply, "\"flag\" attr.type=\"boolean\"");
    assert_contains(reply, "\"mass\" attr.type=\"double\"");
    assert_contains(reply, "\"mix\" attr.type=\"string\"");
}

TEST(a_spreadsheet_runs_no_cell)
{
    static const char *const cells[][2] = {
        {"=1+1", "'=1+1"}, {"+x", "'+x"},         {"-x", "'-x"},
        {"@x", "'@x"},     {"\t=x", "\"'\t=x\""}, {"\r=x", "\"'\r=x\""},
        {"'=x", "''=x"},   {"'tis", "'tis"},      {"-5", "-5"},
        {"a=b", "a=b"},    {"a;=b", "\"a;=b\""},  {"=\"a\",b", "\"'=\"\"a\"\",b\""},
        {"#a", "\"#a\""},  {"a ", "\"a \""},      {"a\nb", "\"a\nb\""},
    };
    for (size_t i = 0; i < FL_COUNT(cells); i++) {
        FL_AUTO(mock_job) mock = MOCK_NODES({.node = cells[i][0]});
        char expected[64];
        snprintf(expected, sizeof expected, "node,community\n%s,0\n", cells[i][1]);
        assert_string_equal(mock_get(&mock, "partition?format=csv"), expected);
    }
    FL_AUTO(mock_job) mock = MOCK_NODES({"=a\"", "@b", ""});
    assert_string_equal(mock_get(&mock, "partition?format=csv&attributes=@b"),
                        "node,community,'@b\n\"'=a\"\"\",0,\"\"\n");
    assert_string_equal(mock_get(&mock, "partition?format=csv&attributes=@b&raw=true"),
                        "node,community,@b\n\"=a\"\"\",0,\"\"\n");
    assert_contains(mock_get(&mock, "graph?format=csv&raw=true"), "\n\"=a\"\"\",\n");
    assert_contains(mock_get(&mock, "communities?format=csv"), ",\"[\"\"=a\\\"\"\"\"]\",");
}

TEST(markup_in_names_stays_text)
{
    FL_AUTO(mock_job) mock = MOCK_NODES({"<a>\t\"&\\\n\r", "\"><", "]]></data>é"});
    const char *reply = mock_get(&mock, "graph?format=graphml");
    assert_contains(reply, "attr.name=\"&quot;&gt;&lt;\"");
    assert_contains(reply, "<node id=\"&lt;a&gt;&#9;&quot;&amp;\\&#10;&#13;\">"
                           "<data key=\"n1\">]]&gt;&lt;/data&gt;é</data>");
    json_auto_t *parsed = mock_get_json(&mock, "graph");
    json_auto_t *expected = json_pack("[{ssss}]", "id", "<a>\t\"&\\\n\r", "\"><", "]]></data>é");
    assert_true(json_equal(json_object_get(parsed, "nodes"), expected));
}

TEST(graphml_refuses_what_xml_cannot_hold)
{
    FL_AUTO(mock_job) id = MOCK_NODES({.node = "a"}, {.node = "bell\a"});
    assert_refused(&id, "graph?format=graphml", FL_INVALID, "not_xml",
                   "U+0007, which follows \"bell\"");
    assert_contains(mock_get(&id, "export?format=graphml&top=1"), "<node id=\"a\">");
    assert_contains(mock_get(&id, "graph"), "\"bell\\u0007\"");
    FL_AUTO(mock_job) name = MOCK_NODES({"a", "\x1b", "x"});
    assert_refused(&name, "export?format=graphml", FL_INVALID, "not_xml", "name");
    FL_AUTO(mock_job) value = MOCK_NODES({"a", "b", "\xef\xbf\xbd\xef\xbf\xbf"});
    assert_refused(&value, "export?format=graphml", FL_INVALID, "not_xml", "U+FFFF");
}

TEST(many_attributes_fit_an_export_but_not_a_table)
{
    enum { COUNT = 3000 };
    static char names[COUNT][16];
    static attribute attributes[COUNT];
    FL_AUTO(fl_buffer) request = {0};
    fl_buffer_print(&request, "partition?attributes=");
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof names[i], "a%d", i);
        attributes[i] = (attribute){names[i], names[i], "x"};
        if (i <= 64)
            fl_buffer_format(&request, "%s,", names[i]);
    }
    fl_buffer_append(&request, "", 1);
    FL_AUTO(mock_job) mock = mock_nodes(attributes, COUNT);
    assert_refused(&mock, request.bytes, FL_INVALID, "too_many_attributes", "64");

    size_t keys = 0;
    for (const char *at = mock_get(&mock, "graph?format=graphml"); (at = strchr(at, '\n')); at++)
        keys += strncmp(at, "\n<key id=", 9) == 0;
    assert_int_equal(keys, COUNT);
    assert_contains(mock.reply.bytes, "<node id=\"a999\"><data key=\"n3000\">x</data></node>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_keeps_its_loops_and_lone_nodes),
        cmocka_unit_test(an_unweighted_graph_has_no_weights),
        cmocka_unit_test(no_edge_looks_like_the_header),
        cmocka_unit_test(a_result_puts_its_fields_on_nodes_and_edges),
        cmocka_unit_test(the_top_of_a_community_is_best_connected_inside_it),
        cmocka_unit_test(attributes_give_way_to_our_fields_but_stay),
        cmocka_unit_test(graphml_declares_a_type_that_holds_every_value),
        cmocka_unit_test(a_spreadsheet_runs_no_cell),
        cmocka_unit_test(markup_in_names_stays_text),
        cmocka_unit_test(graphml_refuses_what_xml_cannot_hold),
        cmocka_unit_test(many_attributes_fit_an_export_but_not_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/outcomes.h"

static void add_truth(mock_job *mock, const uint32_t *labels)
{
    static const uint64_t offsets[] = {0, 3, 4};
    static const uint8_t kinds[] = {FL_STRING, FL_NUMBER};
    mock_column(mock, "truth.label", FL_U32, labels, mock->graph->network.node_count, 1);
    fl_columns_borrow_scalars(&mock->columns, "truth.names",
                              &(fl_scalars){2, offsets, kinds, "red7"});
}

static double number_in(const json_t *reply, const char *table, size_t row, const char *field)
{
    const json_t *value =
        json_object_get(json_array_get(json_object_get(reply, table), row), field);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

/* Weighted, with a self-loop: {a,b,c}, {d,e} and {f}. */
static mock_job mock_weighted(void)
{
    mock_job mock =
        mock_job_of("evaluate", graph_of("a-b:1 b-c:2.5 c-d:0.5 a-e:0.25 d-e:4 d-d:3 e-f:6"));
    MOCK_LABELS(&mock, "partition.community", 0, 0, 0, 1, 1, 2);
    return mock;
}

/* A path of six with three levels, of which the job's own is the middle one. */
static mock_job mock_levels(void)
{
    static const uint32_t levels[] = {0, 0, 1, 1,      2, 2, /**/ 1, 1, 0,
                                      0, 0, 0, /**/ 0, 0, 0, 0,      0, 0};
    mock_job mock = mock_job_of("information_dynamics", graph_of("0-1 1-2 2-3 3-4 4-5"));
    mock.job.summary = "{\"level\":1}";
    mock_column(&mock, "partition.community", FL_U32, levels + 6, 6, 1);
    mock_column(&mock, "levels.community", FL_U32, levels, 3, 6);
    return mock;
}

TEST(pages_count_what_the_filters_left)
{
    FL_AUTO(mock_job) mock = mock_weighted();
    assert_reply(mock_get(&mock, "partition?community=0&offset=1&limit=1"),
                 "{'partition':[{'node':'b','community':0}],'total':3}\n");
    assert_reply(mock_get(&mock, "partition?offset=9"), "{'partition':[],'total':6}\n");
    assert_reply(mock_get(&mock, "partition?limit=0"), "{'partition':[],'total':6}\n");
    assert_reply(mock_get(&mock, "partition?node=e&format=csv"), "node,community\ne,1\n");
    assert_reply(mock_get(&mock, "partition?node=e&community=0"), "{'partition':[],'total':0}\n");
}

TEST(the_format_key_outranks_the_accept_header)
{
    FL_AUTO(mock_job) mock = mock_weighted();
    outcome source = {&mock.job, mock.graph, &mock.columns};
    options query = {0};
    FL_OWNED(stream) csv = open_table(&source, "edges", &query, true, &mock.error);
    assert_contains(csv->content_type, "text/csv");
    assert_true(options_add(&query, "format", "json", &mock.error));
    FL_OWNED(stream) json = open_table(&source, "edges", &query, true, &mock.error);
    assert_string_equal(json->content_type, "application/json");
}

TEST(an_included_table_is_a_bare_array_and_takes_no_filter)
{
    FL_AUTO(mock_job) mock = mock_ser();
    outcome source = {&mock.job, mock.graph, &mock.columns};
    options query = {0};
    assert_true(options_add(&query, "tau", "0.9", &mock.error));
    assert_true(options_add(&query, "sort", "weight", &mock.error));
    drain(open_included_table(&source, "community_links", &query, &mock.error), &mock.reply);
    assert_reply(mock.reply.bytes, "[{'source':0,'target':1,'weight':1}]");
    assert_false(options_finish(&query, &mock.error));
}

TEST(communities_are_measured)
{
    FL_AUTO(mock_job) mock = mock_weighted();
    add_truth(&mock, (uint32_t[]){1, 1, 0, 0, FL_NONE, 1});
    /* The volumes are 7.75, 20.75 and 6, and the cuts 0.75, 6.75 and 6. */
    assert_reply(mock_get(&mock, "communities?format=csv"),
                 "community,size,internal_weight,density,conductance,top_nodes,truth,parent\n"
                 "0,3,3.5,0.6666666666666666,0.0967741935483871,'[''b'',''c'',''a'']',7,\n"
                 "1,2,7,1,0.4909090909090909,'[''d'',''e'']',red,\n"
                 "2,1,0,0,1,'[''f'']',,\n");
    json_auto_t *densest = mock_get_json(&mock, "communities?sort=density&min_size=2");
    assert_near(number_in(densest, "communities", 0, "community"), 1, 0);
    assert_int_equal(json_integer_value(json_object_get(densest, "total")), 2);
    json_auto_t *loosest = mock_get_json(&mock, "communities?sort=conductance&offset=2");
    assert_near(number_in(loosest, "communities", 0, "community"), 2, 0);
}

TEST(top_nodes_are_the_five_strongest)
{
    FL_AUTO(mock_job) mock =
        mock_job_of("evaluate", graph_of("0-7:1 1-7:5 2-7:2 3-7:2 4-7:1 5-7:2 6-7:9"));
    MOCK_LABELS(&mock, "partition.community", 0, 0, 0, 0, 0, 0, 0, 0);
    assert_contains(mock_get(&mock, "communities"),
                    "\"conductance\":null,\"top_nodes\":[7,6,1,2,3]");
}

TEST(links_add_up_the_weights_between_communities)
{
    FL_AUTO(mock_job) mock = mock_weighted();
    assert_reply(mock_get(&mock, "community_links?format=csv"),
                 "source,target,weight\n0,1,0.75\n1,2,6\n");
    assert_reply(mock_get(&mock, "community_links?sort=weight&limit=1"),
                 "{'community_links':[{'source':1,'target':2,'weight':6}],'total':2}\n");
}

TEST(a_job_that_ignored_weights_is_reported_without_them)
{
    FL_AUTO(mock_job) mock = mock_weighted();
    assert_contains(mock_get(&mock, "edges?sort=weight&limit=1&format=csv"), "\ne,f,6,false\n");
    mock.job.params = "{\"weighted\":false}";
    assert_contains(mock_get(&mock, "edges?format=csv"), "\ne,f,1,false\n");
    assert_contains(mock_get(&mock, "community_links?format=csv"), "\n0,1,2\n1,2,1\n");
    assert_contains(mock_get(&mock, "communities?format=csv"), "\n1,2,2,1,");
    assert_null(strstr(mock_get(&mock, "export"), "weight"));
}

TEST(edges_carry_their_scores)
{
    FL_AUTO(mock_job) mock = mock_ser();
    assert_reply(mock_get(&mock, "edges?community=2&sort=reliability&format=csv"),
                 "source,target,weight,internal,reliability,kept\n"
                 "2,3,1,false,0.25,false\n1,2,1,false,0.6,false\n0,2,1,false,0.95,false\n");
    MOCK_COLUMN(&mock, "edges.reliability_reverse", FL_F32, float, 0, 0, 0, 0.75F, 0, 0, 0);
    MOCK_LABELS(&mock, "edges.cut_round", 1, 1, FL_NONE, 1, 1, 1, 1);
    assert_reply(mock_get(&mock, "edges?sort=reliability&limit=1"),
                 "{'edges':[{'source':1,'target':2,'weight':1,'internal':false,'reliability':0.6,"
                 "'kept':false,'reliability_reverse':0,'cut_round':null}],'total':7}\n");
}

TEST(a_score_on_a_bound_counts_in_the_bin_above)
{
    FL_AUTO(mock_job) mock = mock_job_of("ser", ring_of_cliques(200, 1));
    float *scores = fl_columns_add(&mock.columns, "edges.reliability", FL_F32, 200, 1);
    for (int edge = 0; edge < 200; edge++)
        scores[edge] = (float)((edge + 1) / 200.0);
    json_auto_t *reply = mock_get_json(&mock, "histogram");
    for (size_t bin = 0; bin < 20; bin++) {
        assert_near(number_in(reply, "histogram", bin, "from"), bin / 20.0, 0);
        assert_near(number_in(reply, "histogram", bin, "to"), (bin + 1) / 20.0, 0);
        assert_near(number_in(reply, "histogram", bin, "edges"), 10 - (bin == 0) + (bin == 19), 0);
    }
}

TEST(a_recut_reaches_all_that_follows_from_the_partition)
{
    FL_AUTO(mock_job) mock = mock_ser();
    assert_contains(mock_get(&mock, "partition?format=csv&tau=1"), "\n0,1,0.5\n1,1,0.75\n2,2,0\n");
    json_auto_t *reply = mock_get_json(&mock, "partition?tau=0.95&community=0");
    assert_near(number_in(reply, "partition", 0, "confidence"), 1, 0);
    /* Its edges count 0.02 + 0.98 * 0.9^2, 0.02 + 0.98 * 0.2^2 and 0.02. */
    assert_near(number_in(reply, "partition", 2, "confidence"), 0.873 / 0.893, 1e-6);
    assert_contains(mock_get(&mock, "edges?tau=0.95&format=csv"),
                    "\n0,2,1,true,0.95,true\n1,2,1,true,0.6,false\n");
    assert_contains(mock_get(&mock, "communities?tau=0.25"), "\"size\":6");
    assert_contains(mock_get(&mock, "export?tau=0.25"),
                    "{\"id\":2,\"community\":0,\"confidence\":1}");
    assert_refused(&mock, "partition?tau=0.95&community=2", FL_INVALID, "unknown_community", "2");

    assert_contains(mock_get(&mock, "partition?tau=0.99&format=csv"), "\n2,2,");
    mock.job.params = "{\"tau\":1,\"attach\":true}";
    assert_contains(mock_get(&mock, "partition?tau=0.99&format=csv"), "\n2,0,");
}

TEST(the_series_of_ser_sweeps_tau)
{
    FL_AUTO(mock_job) mock = mock_ser();
    assert_contains(mock_get(&mock, "series"), "\"nmi\":null");
    add_truth(&mock, (uint32_t[]){0, 0, 0, 1, 1, 1});
    json_auto_t *reply = mock_get_json(&mock, "series");
    for (size_t row = 0; row <= 20; row++) {
        bool split = row > 18;
        assert_near(number_in(reply, "series", row, "tau"), 0.5 + row / 40.0, 1e-15);
        assert_near(number_in(reply, "series", row, "communities"), 2 + split, 0);
        assert_near(number_in(reply, "series", row, "singletons"), split, 0);
        assert_near(number_in(reply, "series", row, "modularity"), split ? 19.0 / 98 : 5.0 / 14,
                    1e-12);
        assert_near(number_in(reply, "series", row, "nmi"), split ? 0.813290 : 1, 1e-6);
    }
}

TEST(levels_make_a_tree)
{
    FL_AUTO(mock_job) mock = mock_levels();
    json_auto_t *levels = mock_get_json(&mock, "levels");
    json_auto_t *finest = mock_get_json(&mock, "communities?level=0");
    for (size_t row = 0; row < 3; row++) {
        assert_near(number_in(levels, "levels", row, "communities"), 3 - row, 0);
        assert_near(number_in(levels, "levels", row, "modularity"),
                    ((double[]){0.26, 0.22, 0})[row], 1e-12);
        assert_near(number_in(finest, "communities", row, "parent"), row == 0, 0);
    }
    assert_contains(mock_get(&mock, "communities"), "\"parent\":0}],\"total\":2");
    assert_contains(mock_get(&mock, "communities?level=2"), "\"parent\":null}],\"total\":1");
    assert_refused(&mock, "edges?level=3", FL_INVALID, "unknown_level", "0 to 2");
}

TEST(confidence_follows_the_level)
{
    FL_AUTO(mock_job) mock = mock_levels();
    MOCK_COLUMN(&mock, "edges.reliability", FL_F32, float, 1, 1, 1, 1, 1);
    MOCK_COLUMN(&mock, "partition.confidence", FL_F32, float, 1, 0.5F, 0.5F, 0.875F, 1, 1);
    assert_contains(mock_get(&mock, "partition?node=3&format=csv"), "\n3,0,0.875\n");
    assert_contains(mock_get(&mock, "partition?node=3&level=0&format=csv"), "\n3,1,0.5\n");
}

TEST(views_and_memberships_are_filtered)
{
    FL_AUTO(mock_job) mock = mock_levels();
    MOCK_COLUMN(&mock, "views.node", FL_NODE, uint32_t, 2, 3, 1, 2, 2, 2);
    MOCK_COLUMN(&mock, "views.about", FL_NODE, uint32_t, 0, 1, 2, 3, 4, 5);
    MOCK_LABELS(&mock, "views.level", 0, 0, 1, 1, 1, 2);
    assert_reply(mock_get(&mock, "views?node=2&format=csv"), "node,about,level\n2,3,1\n2,4,1\n");
    assert_reply(mock_get(&mock, "views?level=0&offset=1&format=csv"), "node,about,level\n3,1,0\n");
    assert_reply(mock_get(&mock, "views?node=5"), "{'views':[],'total':0}\n");

    MOCK_COLUMN(&mock, "memberships.node", FL_NODE, uint32_t, 0, 1, 1, 2);
    MOCK_LABELS(&mock, "memberships.community", 1, 1, 0, 0);
    assert_reply(mock_get(&mock, "memberships?community=0&format=csv"),
                 "node,community\n1,0\n2,0\n");
    assert_reply(mock_get(&mock, "memberships?node=1&community=0&format=csv"),
                 "node,community\n1,0\n");
    assert_refused(&mock, "memberships?level=0", FL_INVALID, "unknown_level", "views");

    MOCK_COLUMN(&mock, "series.entropy_change", FL_F64, double, NAN, -0.5, INFINITY);
    MOCK_LABELS(&mock, "series.step", 0, 1, 2);
    assert_reply(mock_get(&mock, "series?format=csv"), "entropy_change,step\n,0\n-0.5,1\n,2\n");
}

TEST(a_trajectory_has_arrays_even_for_one_node)
{
    FL_AUTO(mock_job) mock = mock_job_of("dynamics", graph_of("a"));
    MOCK_LABELS(&mock, "trajectory.step", 0, 5);
    MOCK_COLUMN(&mock, "trajectory.opinions", FL_F32, float, -0.1F, NAN);
    assert_reply(mock_get(&mock, "trajectory"), "{'trajectory':[{'step':0,'opinions':[-0.1]},"
                                                "{'step':5,'opinions':[null]}],'total':2}\n");
}

TEST(a_long_row_comes_in_pieces)
{
    const size_t width = 60000;
    FL_AUTO(mock_job) mock = mock_job_of("dynamics", graph_of("a"));
    MOCK_LABELS(&mock, "trajectory.step", 0, 5);
    float *values = fl_columns_add(&mock.columns, "trajectory.opinions", FL_F32, 2, width);
    mock_column(&mock, "trajectory.actions", FL_F32, values, 2, width);
    for (size_t i = 0; i < 2 * width; i++)
        values[i] = (float)i;
    outcome source = {&mock.job, mock.graph, &mock.columns};
    stream *opened = open_table(&source, "trajectory", &(options){0}, false, &mock.error);
    assert_in_range(drain(opened, &mock.reply), STREAM_PIECE_BYTES, STREAM_PIECE_BYTES + 100);

    json_auto_t *reply = mock_get_json(&mock, "trajectory");
    for (size_t i = 0; i < 2 * width; i++) {
        const json_t *row = json_array_get(json_object_get(reply, "trajectory"), i / width);
        assert_int_equal(
            json_integer_value(json_array_get(json_object_get(row, "opinions"), i % width)), i);
        assert_int_equal(json_array_size(json_object_get(row, "actions")), width);
    }
}

TEST(an_empty_graph_has_empty_tables)
{
    FL_AUTO(mock_job) mock = mock_job_of("evaluate", graph_of(""));
    mock_column(&mock, "partition.community", FL_U32, NULL, 0, 1);
    const char *const names[] = {"partition", "communities", "community_links", "edges"};
    for (size_t i = 0; i < FL_COUNT(names); i++)
        assert_contains(mock_get(&mock, names[i]), "\":[],\"total\":0}");
    assert_reply(mock_get(&mock, "compare"),
                 "{'nodes':0,'nmi':null,'ami':null,'ari':null,'matches':[]}\n");
    assert_contains(mock_get(&mock, "export"), "\"nodes\":[],\"links\":[]}");
    mock.job.algorithm = "information_dynamics";
    assert_reply(mock_get(&mock, "levels"), "{'levels':[],'total':0}\n");
}

TEST(refusals_say_what_is_wrong)
{
    FL_AUTO(mock_job) mock = mock_weighted();
    assert_refused(&mock, "partiton", FL_NOT_FOUND, "unknown_table", "\"partition\"");
    assert_refused(&mock, "series", FL_NOT_FOUND, "table_not_produced",
                   "ser, information_dynamics");
    assert_refused(&mock, "partition?node=z", FL_INVALID, "unknown_node", "\"z\"");
    assert_refused(&mock, "edges?community=3", FL_INVALID, "unknown_community", "has 3");
    assert_refused(&mock, "export?community=4294967295", FL_INVALID, "unknown_community", "has 3");
    assert_refused(&mock, "partition?level=0", FL_INVALID, "unknown_level", "no levels");
    assert_refused(&mock, "partition?attributes=age", FL_INVALID, "unknown_attribute", "\"age\"");
    assert_refused(&mock, "partition?tau=0.5", FL_INVALID, "no_recut", "evaluate");
    assert_refused(&mock, "edges?sort=reliability", FL_INVALID, "no_reliability", "evaluate");
    assert_refused(&mock, "edges?node=a", FL_INVALID, "unknown_query_key", "node");
    assert_refused(&mock, "edges?limit=-1", FL_INVALID, "invalid_option", "-1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_count_what_the_filters_left),
        cmocka_unit_test(the_format_key_outranks_the_accept_header),
        cmocka_unit_test(an_included_table_is_a_bare_array_and_takes_no_filter),
        cmocka_unit_test(communities_are_measured),
        cmocka_unit_test(top_nodes_are_the_five_strongest),
        cmocka_unit_test(links_add_up_the_weights_between_communities),
        cmocka_unit_test(a_job_that_ignored_weights_is_reported_without_them),
        cmocka_unit_test(edges_carry_their_scores),
        cmocka_unit_test(a_score_on_a_bound_counts_in_the_bin_above),
        cmocka_unit_test(a_recut_reaches_all_that_follows_from_the_partition),
        cmocka_unit_test(the_series_of_ser_sweeps_tau),
        cmocka_unit_test(levels_make_a_tree),
        cmocka_unit_test(confidence_follows_the_level),
        cmocka_unit_test(views_and_memberships_are_filtered),
        cmocka_unit_test(a_trajectory_has_arrays_even_for_one_node),
        cmocka_unit_test(a_long_row_comes_in_pieces),
        cmocka_unit_test(an_empty_graph_has_empty_tables),
        cmocka_unit_test(refusals_say_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

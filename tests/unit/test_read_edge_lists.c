#include "tests/unit/uploads.h"

TEST(cells_are_parted_as_people_part_them)
{
    const reading cases[] = {
        {"1 2\n2\t3\n  3   4  \n", .graph = "1-2 2-3 3-4"},
        {"1,2\r2, 3\r\n\r\n,\n3 ,4", .graph = "1-2 2-3 3-4"},
        {"\357\273\277a b|c\nc|d\n", .graph = "a b-c c-d"},
        {"Lee, Ann\tBob\nBob\tRay, Cy\n", .graph = "Bob-Lee, Ann Bob-Ray, Cy"},
        {"\"Ann Lee\" Bob\nBob Cy # a note\n", .graph = "Ann Lee-Bob Bob-Cy"},
        {"source,target\n\"a,\"\"b\"\"\nc\",\" d\"\n5\" disk,e\n",
         .graph = " d-a,\"b\"\nc 5\" disk-e"},
        {"sep=;\nfrom;to\na,1;b,2\n", .graph = "a,1-b,2"},
        {"1 2\t3\n2 3\t4\n", .graph = "1-2:3 2-3:4", .warnings = "weight_assumed"},
        {"source,target\n1 2 3,x\n4 5 6,x\n7 8 9,x\n", .graph = "1 2 3-x 4 5 6-x 7 8 9-x"},
        {"#c,#go\n# a, b\n#go,#rust\n", .graph = "#c-#go #go-#rust",
         .warnings = "comments_skipped"},
        {"a b {'w': 3, 'x': [1, {'weight': 9}], 'weight': 2}\nb c {}\n", .graph = "a-b:2 b-c",
         .warnings = "missing_weights"},
        {"a,b,{'w': 3, 'weight': 2}\n", .graph = "a-b:3", .query = "weight=w"},
        {"source,target,weight\n'=a,''-b,2\nz,,\n'c,d,\n", .graph = "'-b-=a:2 'c-d z",
         .warnings = "rows_without_target apostrophes_removed missing_weights"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(a_header_never_turns_into_an_edge_unnoticed)
{
    const reading cases[] = {
        {"source,target\n", .graph = ""},
        {"Report, 2024\nsource,target\n1,2\n", .graph = "1-2", .warnings = "title_skipped"},
        {"My graph data\n1 2\n2 3\n", .graph = "1-2 2-3", .warnings = "title_skipped"},
        {"from,to,time\n1,2,1600000000\n", .graph = "1-2"},
        {"Weight,TARGET ,Source\n2,b,a\n", .graph = "a-b:2"},
        {"My links\n\nSource ID,Target ID\na,b\n", .graph = "a-b", .warnings = "title_skipped"},
        {"Links from A to B\n\nfrom to\na b\n", .graph = "a-b", .warnings = "title_skipped"},
        {"By,Ann\n\nfrom,to\na,b\n", .graph = "a-b", .warnings = "title_skipped"},
        {"By,Ann\nfrom,to\na,b\n", .graph = "a-b", .warnings = "title_skipped",
         .query = "header=true"},
        {"from,to\na,b\nfrom,to\nb,c\n", .graph = "a-b b-c", .warnings = "header_repeated"},
        {"source,target,weight\nsource,target,2\n", .graph = "source-target:2"},
        {"u v\n1 2\n", .graph = "1-2", .warnings = "header_assumed"},
        {"user_a,user_b\nAnn,Bob\n", .graph = "Ann-Bob", .warnings = "header_assumed"},
        {"node1,node2\nnode2,node3\n", .graph = "node1-node2 node2-node3"},
        {"x,y\nAnn,Bob\n", .graph = "Ann-Bob x-y", .warnings = "no_header_assumed"},
        {"x,y\nAnn,Bob\n", .graph = "Ann-Bob", .query = "header=true"},
        {"u v\n1 2\n2 3\n", .graph = "1-2 2-3 u-v", .warnings = "mixed_ids",
         .query = "header=false"},
        {"one,other,weight\na,b,2\n", .graph = "a-b:2",
         .warnings = "header_assumed columns_assumed"},
        {",source,target\n0,a,b\n1,b,c\n", .graph = "a-b b-c"},
        {"\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"\n", .graph = "a-b b-c",
         .warnings = "header_assumed columns_assumed"},
        {"\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", .graph = "a-b b-c"},
        {"# src dst time\n1 2 5\n2 3 6\n", .graph = "1-2 2-3", .warnings = "weight_not_used"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(weights_are_picked_and_parsed)
{
    const reading cases[] = {
        {"from,to,amount\na,b,5\n", .graph = "a-b", .warnings = "weight_not_used"},
        {"from,to,amount\na,b,5\n", .graph = "a-b:5", .query = "weight=Amount"},
        {"from_account,to_account,amount\na,b,5\n", .graph = "a-b:5",
         .query = "source=from_account&target=to_account&weight=amount"},
        {"from_account,to_account,amount\na,b,5\n", .graph = "a-b:5", .warnings = "columns_assumed",
         .query = "weight=amount"},
        {"x 5 a b\ny 6 b c\n", .graph = "a-b:5 b-c:6", .query = "source=3&target=4&weight=2"},
        {"1 2 1600000000\n", .graph = "1-2", .query = "weight=none"},
        {"1 2 1600000000\n", .graph = "1-2:1.6e+09", .query = "weight=3"},
        {"% asym positive\n1 2 3 9\n", .graph = "1-2:3",
         .warnings = "weight_assumed direction_ignored"},
        {"source,target,type,value\na,b,Directed,2\n", .graph = "a-b:2",
         .warnings = "weight_assumed direction_ignored"},
        {"from;to;weight\na;b;1,234\n", .graph = "a-b:1.234", .warnings = "decimal_comma"},
        {"a b 0,5\nb c 1,250\n", .graph = "a-b:0.5 b-c:1.25",
         .warnings = "weight_assumed decimal_comma"},
        {"from,to,weight\na,b,1E+03\nb,c,.5\n", .graph = "a-b:1000 b-c:0.5"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(ids_that_look_like_slips_are_pointed_out)
{
    const reading cases[] = {
        {"1,2.0\n2,a\n", .graph = "1-2.0 2-a", .warnings = "similar_ids mixed_ids"},
        {"from,to\na b,c\na\302\240b,c\n", .graph = "a b-c a\302\240b-c",
         .warnings = "similar_ids"},
        {"1E+00,2E+00\n1,3E+00\n", .graph = "1-3E+00 1E+00-2E+00", .warnings = "mixed_ids"},
        {"from,to\n1,2\n3,#N/A\n", .graph = "#N/A-3 1-2", .warnings = "mixed_ids"},
    };
    assert_readings(cases, FL_COUNT(cases));
}

TEST(what_can_be_read_in_two_ways_is_refused)
{
    const refusal cases[] = {
        {"from_account,to_account,amount\na,b,5\n", FL_INVALID, "ambiguous_columns", 1,
         .says = "\"from_account\", \"to_account\", \"amount\". Pick them with source="},
        {"# times\n1 2 1600000000\n", FL_INVALID, "ambiguous_columns", 2, .says = "weight=none"},
        {"a b {'kind': 'x' 'weight': 2}\n", FL_MALFORMED, "malformed_attributes", 1,
         .says = "comma is missing"},
        {"a pp b\nb pp c\n", FL_INVALID, "ambiguous_columns", 1, .says = "holds text"},
        {"0,1,1,0\n1,0,0,1\n", FL_INVALID, "ambiguous_columns", 1, .says = "weight=NUMBER"},
        {"Nodes,,Strength\n1,2,3\n", FL_INVALID, "ambiguous_columns", 1, .says = "source="},
        {"Id,Label\n1,Ann\n", FL_INVALID, "ambiguous_columns", 1, .says = "source="},
        {"from,to,weight,weight\na,b,1,2\n", FL_INVALID, "ambiguous_columns", 1,
         .says = "same name"},
        {"from,to\na,b\n", FL_INVALID, "ambiguous_columns", 1, .says = "twice",
         .query = "source=1&target=1"},
        {"a,b\nfrom,to\nb,c\n", FL_INVALID, "ambiguous_header", 2, .says = "header=true"},
        {"a\tb\t7\nb\tc\t1,234\n", FL_INVALID, "ambiguous_weight", 2, .says = "1,234"},
        {"a;b;1.234\nb;c;1,5\n", FL_INVALID, "ambiguous_weight", 2, .says = "1.234"},
        {"% bip unweighted\n1 1\n", FL_INVALID, "bipartite_ids", 1, .says = "different ids"},
        {"# a\nb 2\nc 1\n# b\nc 3\n", FL_UNSUPPORTED, "unsupported_format", 1, .says = "LGL"},
        {"source,targeta,bb,c", FL_INVALID, "no_line_breaks", 1, .says = "--data-binary"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

TEST(a_broken_row_is_located)
{
    const refusal cases[] = {
        {"hello", FL_MALFORMED, "no_graph", 1, .says = "edge list"},
        {"# nothing\n", FL_MALFORMED, "no_graph", 0, .says = "edge list"},
        {"1 2\r\n3\r\n", FL_INVALID, "invalid_edge", 2, .says = "no target"},
        {"from,to,weight\ra,b,1\rTotal,,1\r", FL_INVALID, "invalid_edge", 3, .says = "Total,,1"},
        {"from,to\n,b\n", FL_INVALID, "invalid_edge", 2, .says = "no source"},
        {"from,to,weight\na,b,1,5\n", FL_INVALID, "invalid_edge", 2, .says = "\"5\" is left over"},
        {"from,to,weight\na,b,n/a\n", FL_INVALID, "invalid_weight", 2, .says = "\"n/a\""},
        {"from;to;weight\na;b;1.234,5\n", FL_INVALID, "invalid_weight", 2, .says = "\"1.234,5\""},
        {"from,to\na,b\n\"c,d\ne,f\n", FL_MALFORMED, "malformed_csv", 3, .says = "quote"},
        {"from,to\na,b\n", FL_INVALID, "unknown_column", 1, .says = "\"amount\"",
         .query = "weight=amount"},
        {"1 2\n2 3\n3 4\n", FL_TOO_LARGE, "too_many_nodes", 2, .says = "2", .query = "max_nodes=2"},
    };
    assert_refusals(cases, FL_COUNT(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_parted_as_people_part_them),
        cmocka_unit_test(a_header_never_turns_into_an_edge_unnoticed),
        cmocka_unit_test(weights_are_picked_and_parsed),
        cmocka_unit_test(ids_that_look_like_slips_are_pointed_out),
        cmocka_unit_test(what_can_be_read_in_two_ways_is_refused),
        cmocka_unit_test(a_broken_row_is_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

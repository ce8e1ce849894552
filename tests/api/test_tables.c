/* The tables of a result: rows, filters, pages, CSV, re-cuts and levels. */
#include "tests/api/harness.h"

/* A triangle {a,b,c}, a square {p,q,r,s} with one diagonal, and a lone z, scored as such. */
static json_t *known_job(server *api)
{
    return run_job(api, "{'algorithm':'evaluate','params':{'labels':'shape'},'truth':'side',"
                        "'nodes':[{'id':'a','shape':1,'side':'left','label':'Ada','age':36},"
                        "{'id':'b','shape':1,'side':'left'},{'id':'c','shape':1,'side':'left'},"
                        "{'id':'p','shape':2,'side':'right'},{'id':'q','shape':2,'side':'right'},"
                        "{'id':'r','shape':2,'side':'right'},{'id':'s','shape':2,'side':'left'},"
                        "{'id':'z','shape':3}],"
                        "'edges':[['a','b'],['b','c'],['a','c'],['c','p',2],"
                        "['p','q'],['q','r'],['r','s'],['s','p'],['p','r']]}");
}

static json_t *labels_of(server *api, const json_t *job, const char *query)
{
    return column(rows_of(api, job, text("partition?%s", query)), "community");
}

TEST(partition_has_every_node_and_takes_filters)
{
    server *api = start_server();
    json_t *job = known_job(api);
    assert_matches(labels_of(api, job, ""), "[1,1,1,0,0,0,0,2]");
    assert_matches(column(rows_of(api, job, "partition?community=1"), "node"), "['a','b','c']");
    assert_matches(rows_of(api, job, "partition?node=a&attributes=age,side"),
                   "[{'node':'a','community':1,'label':'Ada','age':36,'side':'left'}]");
    assert_matches(rows_of(api, job, "partition?node=z&attributes=age"), "[{'age':null}]");
    assert_problem(get(api, "/v1/jobs/%s/partition?attributes=aeg", id_of(job)), 422, "aeg");
    assert_problem(get(api, "/v1/jobs/%s/partition?comunity=1", id_of(job)), 422,
                   SUGGESTING("community"));
}

TEST(communities_are_measured_and_matched_to_the_truth)
{
    server *api = start_server();
    json_t *job = known_job(api);
    json_t *rows = rows_of(api, job, "communities");
    assert_matches(rows,
                   "[{'community':0,'size':4,'internal_weight':5,'density':%f,'conductance':0.25,"
                   "'truth':'right'},"
                   "{'community':1,'size':3,'internal_weight':3,'density':1,'truth':'left'},"
                   "{'community':2,'size':1,'conductance':null,'top_nodes':['z'],'truth':null}]",
                   5 / 6.0);
    assert_matches(job, "{'summary':{'communities':3,'singletons':1}}");
    assert_matches(rows_of(api, job, "communities?min_size=3&sort=density"),
                   "[{'community':1},{'community':0}]");
    assert_matches(rows_of(api, job, "community_links"), "[{'source':0,'target':1,'weight':2}]");
}

TEST(edges_say_which_are_internal)
{
    server *api = start_server();
    assert_matches(rows_of(api, known_job(api), "edges?community=1"),
                   "[{'source':'a','target':'b','weight':1,'internal':true},{},{},"
                   "{'source':'c','target':'p','weight':2,'internal':false}]");
}

static void assert_sorted(const json_t *values, double direction)
{
    double before = -INFINITY;
    for (size_t i = 0; i < json_array_size(values); i++) {
        double value = direction * json_number_value(json_array_get(values, i));
        assert_true(value >= before);
        before = value;
    }
    assert_true(before > direction * number_at(values, "0"));
}

TEST(tables_can_be_sorted)
{
    server *api = start_server();
    json_t *job = run_on(api, add_sample(api, "football"), "auto", "");
    assert_sorted(column(rows_of(api, job, "edges?sort=reliability"), "reliability"), 1);
    assert_sorted(column(rows_of(api, job, "community_links?sort=weight"), "weight"), -1);
    assert_sorted(column(rows_of(api, job, "communities"), "size"), -1);
}

TEST(a_table_is_whole_unless_paged)
{
    server *api = start_server();
    json_t *job = run_on(api, id_of(upload(api, ring_edges(12000))), "leiden", "");
    const char *path = text("/v1/jobs/%s/partition", id_of(job));
    assert_int_equal(json_array_size(rows_of(api, job, "partition")), 12000);
    assert_matches(expect(get(api, "%s?limit=2&offset=7000", path), 200),
                   "{'partition':[{'node':7000},{'node':7001}],'total':12000}");
    assert_matches(expect(get(api, "%s?offset=12001", path), 200),
                   "{'partition':[],'total':12000}");
    assert_problem(get(api, "%s?limit=-1", path), 422, "limit");
}

TEST(csv_comes_by_format_or_accept)
{
    server *api = start_server();
    const char *path = text("/v1/jobs/%s/community_links", id_of(known_job(api)));
    reply *answer = get(api, "%s?format=csv", path);
    assert_contains(header(answer, "Content-Type"), "text/csv");
    assert_string_equal(answer->body.bytes, "source,target,weight\n0,1,2\n");
    assert_string_equal(ask(api, .path = path, .headers = {"Accept: text/csv"})->body.bytes,
                        answer->body.bytes);
}

TEST(a_formula_in_csv_stays_text)
{
    server *api = start_server();
    const char *job = id_of(run_job(api, "[['=1+1','@sum'],['@sum','+x']]"));
    const char *guarded = get(api, "/v1/jobs/%s/partition?format=csv", job)->body.bytes;
    assert_contains(guarded, "'=1+1");
    assert_int_equal(occurrences(guarded, "'"), 3);
    assert_contains(get(api, "/v1/jobs/%s/partition?format=csv&raw=true", job)->body.bytes,
                    "\n=1+1");
}

TEST(a_table_that_the_job_lacks_is_refused)
{
    server *api = start_server();
    const char *job = id_of(known_job(api));
    assert_problem(get(api, "/v1/jobs/%s/partitoin", job), 404, SUGGESTING("partition"));
    assert_problem(get(api, "/v1/jobs/%s/trajectory", job), 404, "trajectory");
    assert_problem(get(api, "/v1/jobs/%s/partition?tau=0.5", job), 422, "tau");
    assert_problem(get(api, "/v1/jobs/%s/partition?level=3", job), 422, "level");
}

TEST(a_recut_equals_a_new_run_at_that_tau)
{
    static const char *const settings[] = {"", "'attach':true,", "'mode':'opinion',"};
    static const char *const tables[] = {"partition", "communities", "community_links", "edges"};
    server *api = start_server();
    const char *karate = add_sample(api, "karate");
    for (size_t i = 0; i < FL_COUNT(settings); i++) {
        json_t *stored = run_on(api, karate, "ser", text("%s'tau':1", settings[i]));
        json_t *fresh = run_on(api, karate, "ser", text("%s'tau':0.7", settings[i]));
        assert_true(number_at(fresh, "summary.communities") <
                    number_at(stored, "summary.communities"));
        for (size_t t = 0; t < FL_COUNT(tables); t++)
            assert_same_json(rows_of(api, stored, text("%s?tau=0.7", tables[t])),
                             rows_of(api, fresh, tables[t]));

        json_t *row = keep(json_copy(find_row(rows_of(api, stored, "series"), "{'tau':0.7}")));
        json_object_del(row, "tau");
        assert_matches(at(fresh, "summary"), "%s", dump(row));
    }
}

static void assert_level_nests(server *api, const json_t *job, size_t level)
{
    json_t *fine = labels_of(api, job, text("level=%zu", level));
    json_t *coarse = labels_of(api, job, text("level=%zu", level + 1));
    json_t *parents = column(rows_of(api, job, text("communities?level=%zu", level)), "parent");
    assert_int_equal(json_array_size(parents),
                     number_at(rows_of(api, job, "levels"), text("%zu.communities", level)));
    for (size_t node = 0; node < json_array_size(fine); node++)
        assert_same_json(json_array_get(parents, json_integer_value(json_array_get(fine, node))),
                         json_array_get(coarse, node));
}

TEST(levels_make_a_tree_below_max_size)
{
    server *api = start_server();
    const char *graph = add_sample(api, "hierarchical");
    for (const char *const *name = (const char *[]){"auto", "leiden", NULL}; *name; name++) {
        json_t *job = run_on(api, graph, *name, "'max_size':10");
        assert_true(number_at(rows_of(api, job, "communities"), "0.size") <= 10);
        assert_same_json(labels_of(api, job, text("level=%g", number_at(job, "summary.level"))),
                         labels_of(api, job, ""));
        size_t levels = json_array_size(rows_of(api, job, "levels"));
        assert_true(levels >= 2);
        for (size_t level = 0; level + 1 < levels; level++)
            assert_level_nests(api, job, level);
    }
}

TEST(each_algorithm_adds_its_own_columns)
{
    server *api = start_server();
    const char *graph = id_of(upload(api, clique_ring_edges(3, 6)));
    const char *const cases[][4] = {
        {"auto", "", "partition", "confidence"},
        {"auto", "", "edges", "reliability"},
        {"ser", "", "partition", "confidence"},
        {"rnp", "", "edges", "kept"},
        {"ser", "'mode':'opinion'", "edges", "reliability_reverse"},
        {"rnp", "", "edges", "cut_round"},
        {"rnp_dc", "", "edges", "cut_step"},
        {"dynamics", "'R':20,'rho':0.99", "edges", "cut_step"},
    };
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        json_t *rows = rows_of(api, run_on(api, graph, cases[i][0], cases[i][1]), cases[i][2]);
        assert_true(json_array_size(column(rows, cases[i][3])) >= 18);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(partition_has_every_node_and_takes_filters),
        API_TEST(communities_are_measured_and_matched_to_the_truth),
        API_TEST(edges_say_which_are_internal),
        API_TEST(tables_can_be_sorted),
        API_TEST(a_table_is_whole_unless_paged),
        API_TEST(csv_comes_by_format_or_accept),
        API_TEST(a_formula_in_csv_stays_text),
        API_TEST(a_table_that_the_job_lacks_is_refused),
        API_TEST(a_recut_equals_a_new_run_at_that_tau),
        API_TEST(levels_make_a_tree_below_max_size),
        API_TEST(each_algorithm_adds_its_own_columns),
    };
    return run_api_tests(tests);
}

/* What the two papers report, run on the samples with the settings that /v1/samples publishes. */
#include "tests/api/harness.h"

static json_t *settings_of(server *api, const char *sample)
{
    json_t *samples = at(expect(get(api, "/v1/samples"), 200), "samples");
    return at(find_row(samples, "{'name':'%s'}", sample), "settings");
}

static json_t *run_setting(server *api, const char *graph, const json_t *setting)
{
    return run_job(api, "{'graph_id':'%s','algorithm':'%s','params':%s}", graph,
                   text_at(setting, "algorithm"), dump(at(setting, "params")));
}

static json_t *run_as_published(server *api, const char *sample, const char *algorithm)
{
    json_t *setting = find_row(settings_of(api, sample), "{'algorithm':'%s'}", algorithm);
    return run_setting(api, add_sample(api, sample), setting);
}

static json_t *golden(const char *path)
{
    return at(keep(read_json_file("tests/golden/social-learning.json")), path);
}

TEST(ser_finds_the_karate_factions_and_a_few_smaller_groups)
{
    server *api = start_server();
    json_t *job = run_as_published(api, "karate", "ser");
    assert_matches(job, "{'summary':{'nodes':34,'edges':78,'communities':5}}");
    assert_near(number_at(job, "summary.nmi"), 0.58, 0.01);

    /* Four standard errors of a share of 200 runs. */
    json_t *edges = rows_of(api, job, "edges"), *expected = golden("karate_reliability.edges");
    for (size_t i = 0; i < json_array_size(expected); i++) {
        json_t *edge = json_array_get(expected, i);
        json_t *row = find_row(edges, "{'source':%g,'target':%g}", number_at(edge, "0"),
                               number_at(edge, "1"));
        assert_near(number_at(row, "reliability"), number_at(edge, "2"), 2 / sqrt(200));
    }
}

TEST(ser_finds_the_football_conferences)
{
    json_t *job = run_as_published(start_server(), "football", "ser");
    assert_true(number_at(job, "summary.nmi") >= 0.89);
    assert_true(number_at(job, "summary.singletons") > 0);
}

TEST(every_method_finds_three_blocks_exactly)
{
    server *api = start_server();
    const char *graph = add_sample(api, "sbm");
    json_t *settings = settings_of(api, "sbm");
    assert_non_null(find_row(settings, "{'params':{'signal':'staircase'}}"));
    for (size_t i = 0; i < json_array_size(settings); i++)
        assert_matches(run_setting(api, graph, json_array_get(settings, i)),
                       "{'summary':{'nodes':120,'communities':3,'nmi':1}}");
}

TEST(sequential_rnp_holds_until_the_mixing_nears_a_half)
{
    server *api = start_server();
    json_t *clear =
        run_on(api, add_sample(api, "planted?mixing=0.25"), "rnp", "'mode':'sequential'");
    assert_true(number_at(clear, "summary.nmi") > 0.99);
    const char *mixed = add_sample(api, "planted?mixing=0.55");
    assert_true(number_at(run_on(api, mixed, "rnp", "'mode':'sequential'"), "summary.nmi") < 0.3);
    assert_true(number_at(run_on(api, mixed, "leiden", ""), "summary.nmi") > 0.8);
}

TEST(below_the_critical_gain_everyone_agrees_and_the_job_says_why)
{
    server *api = start_server();
    const char *karate = add_sample(api, "karate");
    json_t *expected = golden("spectrum_of_largest_component");
    expected = json_object_get(expected, "karate.json");
    assert_matches(run_on(api, karate, "spectrum", ""),
                   "{'summary':{'lambda2':%f,'critical_gain':%f}}", number_at(expected, "lambda2"),
                   number_at(expected, "critical_gain"));

    for (const char *const *name = (const char *[]){"ser", "rnp", "rnp_dc", NULL}; *name; name++) {
        json_t *job = run_on(api, karate, *name, "'K':0.9");
        assert_matches(job, "{'summary':{'communities':1},'warnings':[{'code':'consensus'}]}");
        assert_contains(text_at(job, "warnings.0.message"), "1.12");
        assert_matches(run_on(api, upload_json(api, "[[0,1],[0,2],[0,3],[0,4]]"), *name, ""),
                       "{'summary':{'communities':1}}");
        assert_non_null(find_row(at(run_on(api, karate, *name, "'h':0.5"), "warnings"),
                                 "{'code':'unstable_step'}"));
    }
}

TEST(one_run_replays_the_golden_trajectory)
{
    server *api = start_server();
    json_t *start = golden("karate_trajectories.x0"), *by_node = keep(json_object());
    for (size_t node = 0; node < json_array_size(start); node++)
        json_object_set(by_node, text("%zu", node), json_array_get(start, node));
    json_t *job = run_on(api, add_sample(api, "karate"), "dynamics",
                         text("'K':5,'h':0.1,'T':1,'x0':%s", dump(by_node)));
    json_t *frames = rows_of(api, job, "trajectory");
    assert_matches(column(frames, "step"), "[0,1,2,3,4,5,6,7,8,9,10]");
    assert_matches(at(frames, "0.opinions"), "%s", dump(start));
    assert_matches(at(frames, "1"), "{'time':0.1,'opinions':%s}",
                   dump(golden("karate_trajectories.cases.0.opinions_after_step.1")));
}

TEST(evaluate_scores_the_true_groups_as_networkx_does)
{
    server *api = start_server();
    json_t *summary =
        at(run_on(api, add_sample(api, "karate"), "evaluate", "'labels':'truth'"), "summary");
    json_t *expected = at(json_object_get(golden("metrics"), "karate.json"), "truth_as_partition");
    const char *name;
    json_t *value;
    json_object_foreach (expected, name, value)
        assert_near(number_at(summary, name), json_number_value(value), 1e-9);
}

TEST(information_dynamics_finds_three_karate_groups_and_two_of_dolphins)
{
    server *api = start_server();
    assert_matches(run_as_published(api, "dolphins", "information_dynamics"),
                   "{'summary':{'communities':2}}");
    json_t *job = run_as_published(api, "karate", "information_dynamics");
    assert_matches(job, "{'summary':{'communities':3}}");
    assert_matches(at(rows_of(api, job, "series"), "0"), "{'step':0,'entropy':%f}", log(34));
}

TEST(the_nodes_between_two_hubs_belong_to_both)
{
    server *api = start_server();
    json_t *job = run_as_published(api, "two_hubs", "information_dynamics");
    assert_matches(column(rows_of(api, job, "memberships"), "node"), "[1,2,3,4,4,5,6,6,7,8,9]");
    json_t *shares = rows_of(api, job, "memberships?node=4");
    assert_near(number_at(shares, "0.share") + number_at(shares, "1.share"), 1, 1e-6);
    assert_matches(column(rows_of(api, job, "memberships?community=1"), "node"), "[4,6,7,8,9]");
    assert_matches(at(rows_of(api, job, "views?node=1"), "0"),
                   "{'node':1,'about':5,'community':0}");
}

TEST(the_hierarchy_shows_blocks_within_groups)
{
    server *api = start_server();
    json_t *setting = at(settings_of(api, "hierarchical"), "0");
    unsigned found = 0;
    for (unsigned seed = 0; seed < 10; seed++) {
        json_t *job =
            run_setting(api, add_sample(api, text("hierarchical?seed=%u", seed)), setting);
        json_t *levels = rows_of(api, job, "levels");
        found += find_row(levels, "{'communities':16}") && find_row(levels, "{'communities':4}");
    }
    assert_in_range(found, 8, 10);
}

TEST(generators_take_parameters_and_samples_keep_their_credit)
{
    server *api = start_server();
    json_t *graph =
        expect(post(api, "/v1/samples/sbm", "{'blocks':2,'size':5,'p_in':1,'p_out':0}"), 201);
    assert_matches(graph, "{'nodes':10,'edges':20,'components':2,'attributes':['truth']}");
    expect(post(api, "/v1/samples/sbm?blocks=2&size=5", "{'p_in':1,'p_out':0}"), 200);
    assert_problem(post(api, "/v1/samples/sbm", "{'p_in':2}"), 422, "p_in");
    assert_problem(post(api, "/v1/samples/sbm", "{'blokcs':2}"), 422, SUGGESTING("blocks"));
    assert_problem(post(api, "/v1/samples/krate", "{}"), 404, SUGGESTING("karate"));
    json_t *samples = at(expect(get(api, "/v1/samples"), 200), "samples");
    assert_contains(text_at(find_row(samples, "{'name':'karate'}"), "credit"), "Zachary");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(ser_finds_the_karate_factions_and_a_few_smaller_groups),
        API_TEST(ser_finds_the_football_conferences),
        API_TEST(every_method_finds_three_blocks_exactly),
        API_TEST(sequential_rnp_holds_until_the_mixing_nears_a_half),
        API_TEST(below_the_critical_gain_everyone_agrees_and_the_job_says_why),
        API_TEST(one_run_replays_the_golden_trajectory),
        API_TEST(evaluate_scores_the_true_groups_as_networkx_does),
        API_TEST(information_dynamics_finds_three_karate_groups_and_two_of_dolphins),
        API_TEST(the_nodes_between_two_hubs_belong_to_both),
        API_TEST(the_hierarchy_shows_blocks_within_groups),
        API_TEST(generators_take_parameters_and_samples_keep_their_credit),
    };
    return run_api_tests(tests);
}

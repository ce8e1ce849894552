/* SER, RNP, RNP-DC and the recorded run, against golden values, the paper and degenerate graphs. */
#include "tests/support/fixtures.h"

#include "samples/samples.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

static const struct {
    const fl_algorithm *algorithm;
    const char *settings;
} methods[] = {
    {&fl_algorithm_ser, ""},    {&fl_algorithm_ser, "mode=opinion"},
    {&fl_algorithm_rnp, ""},    {&fl_algorithm_rnp, "mode=sequential"},
    {&fl_algorithm_rnp_dc, ""},
};
static const char *const signals[] = {"saturation", "tanh", "staircase"};

static FL_PRINTF(3) fl_result
    run_method(size_t method, const fl_graph *graph, const char *format, ...)
{
    char settings[200];
    int length = snprintf(settings, sizeof settings, "%s ", methods[method].settings);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(settings + length, sizeof settings - length, format, arguments);
    va_end(arguments);
    return run_on_threads(methods[method].algorithm, graph, settings, 1);
}

static fl_graph *built_in(const sample *source)
{
    fl_error error;
    fl_params params = fl_params_of(source->params);
    fl_graph *graph = sample_build(source, &params, FL_DEFAULT_LIMITS, &error);
    assert_succeeds(graph, error);
    return graph;
}

static double nmi_of(const fl_graph *graph, const fl_result *result)
{
    fl_error error;
    FL_AUTO(fl_arena) arena = {0};
    fl_agreement agreement;
    assert_true(fl_measure_agreement(truth_of(graph, &arena), result->communities,
                                     graph->network.node_count, &agreement, &error));
    return agreement.nmi;
}

static fl_result run_from(const fl_graph *graph, const char *settings, const double *opinions)
{
    fl_error error;
    fl_params params = params_of(&fl_algorithm_dynamics, settings);
    params.node_values = opinions;
    fl_result result;
    assert_succeeds(
        fl_run(&fl_algorithm_dynamics, &graph->network, &params, NULL, NULL, &result, &error),
        error);
    return result;
}

static double number_at(const json_t *array, size_t index)
{
    return json_number_value(json_array_get(array, index));
}

TEST(karate_trajectories_match_the_golden_values)
{
    json_auto_t *golden = read_json_file("tests/golden/social-learning.json");
    json_t *trajectories = json_object_get(golden, "karate_trajectories"), *each, *expected;
    FL_OWNED(fl_graph) graph = built_in(&sample_karate);
    double start[34];
    for (size_t node = 0; node < 34; node++)
        start[node] = number_at(json_object_get(trajectories, "x0"), node);
    size_t i, compared = 0;
    json_array_foreach (json_object_get(trajectories, "cases"), i, each) {
        char settings[80];
        snprintf(settings, sizeof settings, "T=10 h=0.1 K=%g signal=%s",
                 json_number_value(json_object_get(each, "K")),
                 json_string_value(json_object_get(each, "signal")));
        FL_AUTO(fl_result) result = run_from(graph, settings, start);
        const float *opinions = fl_columns_values(&result.columns, "trajectory.opinions");
        const char *step;
        json_object_foreach (json_object_get(each, "opinions_after_step"), step, expected)
            for (size_t node = 0; node < 34; node++, compared++)
                assert_near(opinions[34 * strtoul(step, NULL, 10) + node],
                            number_at(expected, node), 1e-5);
    }
    assert_int_equal(compared, 3 * 3 * 34);
}

TEST(karate_reliability_matches_the_golden_values)
{
    json_auto_t *golden = read_json_file("tests/golden/social-learning.json");
    json_t *edges = json_object_get(json_object_get(golden, "karate_reliability"), "edges"), *edge;
    FL_OWNED(fl_graph) graph = built_in(&sample_karate);
    FL_AUTO(fl_result) result = run_method(0, graph, "K=5 h=0.1 T=50 epsilon=0.2 n_runs=10000");
    const float *scores = fl_columns_values(&result.columns, "edges.reliability");
    assert_int_equal(json_array_size(edges), graph->network.edge_count);
    size_t i;
    json_array_foreach (edges, i, edge) {
        assert_int_equal(graph->network.edges[i].source, number_at(edge, 0));
        assert_int_equal(graph->network.edges[i].target, number_at(edge, 1));
        double expected = number_at(edge, 2), error = sqrt(expected * (1 - expected) / 10000);
        assert_near(scores[i], expected, 4 * error + 3e-4);
    }
}

TEST(ser_gives_the_papers_results)
{
    FL_OWNED(fl_graph) karate = built_in(&sample_karate);
    FL_OWNED(fl_graph) football = built_in(&sample_football);
    for (int seed = 0; seed < 10; seed++) {
        FL_AUTO(fl_result) club = run_method(0, karate, "K=5 h=0.1 T=50 epsilon=0.2 seed=%d", seed);
        assert_int_equal(club.quality.communities, 5);
        assert_near(nmi_of(karate, &club), 0.58, 0.01);
        assert_int_equal(club.warnings.count, 0);
        FL_AUTO(fl_result) league =
            run_method(0, football, "K=6 h=0.1 T=200 epsilon=0.25 n_runs=100 seed=%d", seed);
        assert_near(nmi_of(football, &league), 0.92, 0.03);
    }
}

static void assert_blocks(const fl_result *result, uint32_t blocks, uint32_t size)
{
    for (uint32_t node = 0; node < blocks * size; node++)
        assert_int_equal(result->communities[node], node / size);
}

TEST(every_method_recovers_three_blocks)
{
    FL_OWNED(fl_graph) graph = block_graph(3, 40, 0.5, 0.01, 2);
    for (size_t method = 0; method < FL_COUNT(methods); method++) {
        FL_AUTO(fl_result) result = run_method(method, graph, "seed=%zu", method);
        assert_blocks(&result, 3, 40);
        assert_true(result.converged);
        assert_int_equal(result.warnings.count, 0);
    }
    FL_AUTO(fl_result) stairs =
        run_on_threads(&fl_algorithm_rnp_dc, graph, "signal=staircase K=2.5 h=0.1 R=4 rho=0.98", 2);
    assert_blocks(&stairs, 3, 40);
}

/* The edge columns must tell the same story as the partition. */
static void assert_edges_hold_together(const fl_result *result, const fl_network *network)
{
    fl_error error;
    FL_AUTO(fl_arena) arena = {0};
    uint32_t *labels = fl_new(&arena, uint32_t, network->node_count);
    fl_reliability scores = {fl_columns_values(&result->columns, "edges.reliability"),
                             fl_columns_values(&result->columns, "edges.reliability_reverse")};
    const bool *kept = fl_columns_values(&result->columns, "edges.kept");
    const uint32_t *rounds = fl_columns_values(&result->columns, "edges.cut_round");
    if (kept)
        fl_components(network, kept, labels);
    else
        assert_true(fl_cut_at(network, scores, 1, false, labels, &error));
    assert_int_equal(fl_label_count(labels, network->node_count), 1);
    for (uint32_t e = 0; kept && e < network->edge_count; e++)
        assert_int_equal(kept[e], rounds[e] == FL_NONE);
}

/* The karate club's K* is 1.123689. */
TEST(below_the_critical_gain_there_is_one_community_and_a_reason)
{
    static const double gains[] = {0.01, 0.9, 1, 1.05, 1.12368};
    FL_OWNED(fl_graph) graph = built_in(&sample_karate);
    for (size_t method = 0; method < FL_COUNT(methods); method++)
        for (size_t i = 0; i < FL_COUNT(signals) * FL_COUNT(gains); i++) {
            FL_AUTO(fl_result) result =
                run_method(method, graph, "K=%g signal=%s", gains[i / 3], signals[i % 3]);
            assert_int_equal(result.quality.communities, 1);
            assert_edges_hold_together(&result, &graph->network);
            assert_true(has_warning(&result.warnings, "consensus"));
            assert_contains(result.warnings.items[0].message, "below the critical gain K* = 1.124");
        }
}

TEST(just_above_the_critical_gain_the_runs_decide)
{
    FL_OWNED(fl_graph) graph = built_in(&sample_karate);
    FL_AUTO(fl_result) stairs = run_method(0, graph, "K=1.1237 signal=staircase");
    assert_true(stairs.quality.communities > 1);
    assert_false(has_warning(&stairs.warnings, "consensus"));
    FL_AUTO(fl_result) smooth = run_method(0, graph, "K=1.13 signal=tanh n_runs=16");
    assert_int_equal(smooth.quality.communities, 1);
    assert_contains(smooth.warnings.items[0].message, "above the critical gain K* = 1.124");
}

TEST(what_cannot_split_stays_whole)
{
    static const struct {
        const char *graph;
        uint32_t communities;
    } cases[] = {
        {"", 0},
        {"a", 1},
        {"a b c", 3},
        {"a-a b", 2},
        {"a-b", 1},
        {"a-b b-c", 1},
        {"h-a h-b h-c h-d h-e h-f", 1},
        {"1-2 1-3 1-4 1-5 2-3 2-4 2-5 3-4 3-5 4-5", 1},
        {"a-b x-y:1e-200 z", 3},
    };
    for (size_t method = 0; method < FL_COUNT(methods); method++)
        for (size_t i = 0; i < FL_COUNT(signals) * FL_COUNT(cases); i++) {
            FL_OWNED(fl_graph) graph = graph_of(cases[i / 3].graph);
            FL_AUTO(fl_result) result = run_method(method, graph, "signal=%s", signals[i % 3]);
            assert_int_equal(result.quality.communities, cases[i / 3].communities);
            assert_int_equal(result.warnings.count, graph->network.edge_count > 0);
            assert_true(result.converged || i % 3 == 2);
        }
}

TEST(each_component_and_each_scale_of_weights_is_treated_alike)
{
    static const char *const weights[] = {"1", "1e300", "1e-300", "1e-100"};
    for (size_t i = 0; i < FL_COUNT(weights); i++) {
        char text[300];
        const char *w = weights[i];
        snprintf(text, sizeof text, "0-1:%s 0-2:%s 1-2:%s 2-3:%s 3-4:%s 3-5:%s 4-5:%s x-y:%s z", w,
                 w, w, w, w, w, w, i == 3 ? "1e100" : w);
        FL_OWNED(fl_graph) graph = graph_of(text);
        for (size_t method = 0; method < FL_COUNT(methods); method++) {
            FL_AUTO(fl_result) result = run_method(method, graph, "K=6");
            assert_memory_equal(result.communities, ((uint32_t[]){0, 0, 0, 1, 1, 1, 2, 2, 3}),
                                9 * sizeof(uint32_t));
        }
    }
}

/* A path of four can balance with its halves apart, but the least push ends that. */
TEST(runs_do_not_rest_on_an_unstable_balance)
{
    FL_OWNED(fl_graph) graph = graph_of("a-b b-c c-d");
    FL_AUTO(fl_result) result = run_method(0, graph, "n_runs=100000");
    assert_int_equal(result.quality.communities, 1);
}

TEST(unsettled_runs_and_unstable_steps_are_reported)
{
    FL_OWNED(fl_graph) karate = built_in(&sample_karate);
    FL_OWNED(fl_graph) pair = graph_of("a-b");
    for (size_t method = 0; method < FL_COUNT(methods); method++) {
        bool decays = methods[method].algorithm == &fl_algorithm_rnp_dc;
        FL_AUTO(fl_result) hasty = run_method(method, karate, "T=2 %s", decays ? "R=2" : "");
        assert_false(hasty.converged);
        assert_false(has_warning(&hasty.warnings, "unstable_step"));
        FL_AUTO(fl_result) flipping = run_method(method, pair, "h=0.4");
        assert_true(has_warning(&flipping.warnings, "unstable_step"));
    }
    FL_AUTO(fl_result) flipping = run_from(pair, "h=1", (double[]){1, -1});
    assert_false(flipping.converged);
    assert_int_equal(flipping.quality.communities, 2);
    FL_AUTO(fl_result) resting = run_from(karate, "", NULL);
    assert_true(resting.converged);
}

TEST(tau_and_attach_shape_the_cut)
{
    FL_OWNED(fl_graph) graph = built_in(&sample_football);
    FL_AUTO(fl_result) strict = run_method(0, graph, "K=6");
    FL_AUTO(fl_result) attached = run_method(0, graph, "K=6 attach=true");
    FL_AUTO(fl_result) loose = run_method(0, graph, "K=6 tau=0");
    assert_true(strict.quality.singletons > 0);
    assert_int_equal(attached.quality.communities,
                     strict.quality.communities - strict.quality.singletons);
    assert_int_equal(loose.quality.communities, 1);
    const float *confidence = fl_columns_values(&loose.columns, "partition.confidence");
    assert_near(confidence[7], 1, 0);
}

TEST(sequential_pruning_ends_after_n_retry_quiet_rounds)
{
    FL_OWNED(fl_graph) graph = built_in(&sample_football);
    FL_AUTO(fl_result) result = run_method(3, graph, "n_retry=37");
    const uint32_t *rounds = fl_columns_values(&result.columns, "edges.cut_round");
    uint32_t last = 0;
    for (uint32_t e = 0; e < graph->network.edge_count; e++)
        last = rounds[e] == FL_NONE ? last : FL_MAX(last, rounds[e]);
    assert_true(last > 1);
    assert_near(fl_result_figure(&result, "rounds"), last + 37, 0);
}

TEST(frames_run_from_the_first_step_to_the_last)
{
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    for (uint32_t steps = 1; steps < 400; steps += 1 + steps / 20) {
        char settings[60];
        snprintf(settings, sizeof settings, "h=0.25 T=%g frames=20", steps * 0.25);
        FL_AUTO(fl_result) result = run_from(graph, settings, NULL);
        const fl_column *column = fl_columns_find(&result.columns, "trajectory.step");
        const uint32_t *shown = column->values;
        const double *times = fl_columns_values(&result.columns, "trajectory.time");
        assert_int_equal(column->rows, FL_MIN(20, steps + 1));
        assert_int_equal(shown[0], 0);
        assert_int_equal(shown[1], 1);
        assert_int_equal(shown[column->rows - 1], steps);
        for (size_t frame = 1; frame < column->rows; frame++) {
            assert_true(shown[frame] > shown[frame - 1] &&
                        shown[frame] <= 2 * shown[frame - 1] + 1);
            assert_near(times[frame], shown[frame] * 0.25, 0);
        }
    }
}

TEST(a_partial_start_leaves_the_other_nodes_to_the_seed)
{
    FL_OWNED(fl_graph) graph = graph_of("a-b b-c");
    FL_AUTO(fl_result) drawn = run_from(graph, "seed=5", NULL);
    FL_AUTO(fl_result) given = run_from(graph, "seed=5", (double[]){NAN, 0.25, NAN});
    FL_AUTO(fl_result) other = run_from(graph, "seed=6", NULL);
    const float *first = fl_columns_values(&drawn.columns, "trajectory.opinions");
    assert_memory_equal(fl_columns_values(&given.columns, "trajectory.opinions"),
                        ((float[]){first[0], 0.25F, first[2]}), 3 * sizeof(float));
    assert_memory_not_equal(fl_columns_values(&other.columns, "trajectory.opinions"), first,
                            sizeof(float));
}

TEST(plans_give_steps_and_runs_or_say_what_to_change)
{
    static const struct {
        const fl_algorithm *algorithm;
        const char *settings, *refusal;
        double steps, runs;
    } cases[] = {
        {&fl_algorithm_ser, "", NULL, 833, 200},
        {&fl_algorithm_rnp, "K=1 mode=sequential", NULL, 600, 50},
        {&fl_algorithm_rnp_dc, "R=1.5 rho=1 h=0.1 T=50 n_retry=7", NULL, 500, 7},
        {&fl_algorithm_dynamics, "T=1", NULL, 3, 1},
        {&fl_algorithm_ser, "T=0.1", "raise T or lower h", 0, 0},
        {&fl_algorithm_rnp, "h=1e-300", "lower T or raise h", 0, 0},
        {&fl_algorithm_rnp_dc, "T=50", "lower R or rho, or raise T", 0, 0},
        {&fl_algorithm_dynamics, "rho=1", "R = 20 and rho = 1", 0, 0},
    };
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        fl_error error;
        fl_estimate estimate = {0};
        fl_params params = params_of(cases[i].algorithm, cases[i].settings);
        assert_int_equal(
            fl_plan(cases[i].algorithm, &graph->network, &params, 2, &estimate, &error),
            cases[i].refusal == NULL);
        if (cases[i].refusal)
            assert_contains(error.message, cases[i].refusal);
        assert_near(estimate.steps, cases[i].steps, 0);
        assert_near(estimate.runs, cases[i].runs, 0);
    }
}

static void *cancel_on_progress(void *argument)
{
    fl_monitor *monitor = argument;
    while (monitor->progress == 0)
        sched_yield();
    monitor->cancelled = true;
    return NULL;
}

/* With h = 1 a pair can flip for ever, so only the cancellation ends these runs. */
TEST(an_endless_run_shows_progress_and_can_be_cancelled)
{
    static const fl_algorithm *const algorithms[] = {&fl_algorithm_ser, &fl_algorithm_rnp,
                                                     &fl_algorithm_rnp_dc, &fl_algorithm_dynamics};
    fl_error error;
    FL_OWNED(fl_graph) graph = graph_of("a-b c-d e-f g-h i-j k-l");
    FL_OWNED(fl_pool) pool = fl_pool_new(2, &error);
    for (size_t i = 0; i < FL_COUNT(algorithms); i++) {
        fl_params params =
            params_of(algorithms[i], i == 2 ? "h=1 T=1e9 rho=0.99999999" : "h=1 T=1e9");
        fl_monitor monitor = {0};
        pthread_t watcher;
        assert_int_equal(pthread_create(&watcher, NULL, cancel_on_progress, &monitor), 0);
        fl_result result;
        bool finished =
            fl_run(algorithms[i], &graph->network, &params, pool, &monitor, &result, &error);
        pthread_join(watcher, NULL);
        assert_false(finished);
        assert_int_equal(error.status, FL_CANCELLED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(karate_trajectories_match_the_golden_values),
        cmocka_unit_test(karate_reliability_matches_the_golden_values),
        cmocka_unit_test(ser_gives_the_papers_results),
        cmocka_unit_test(every_method_recovers_three_blocks),
        cmocka_unit_test(below_the_critical_gain_there_is_one_community_and_a_reason),
        cmocka_unit_test(just_above_the_critical_gain_the_runs_decide),
        cmocka_unit_test(what_cannot_split_stays_whole),
        cmocka_unit_test(each_component_and_each_scale_of_weights_is_treated_alike),
        cmocka_unit_test(runs_do_not_rest_on_an_unstable_balance),
        cmocka_unit_test(unsettled_runs_and_unstable_steps_are_reported),
        cmocka_unit_test(tau_and_attach_shape_the_cut),
        cmocka_unit_test(sequential_pruning_ends_after_n_retry_quiet_rounds),
        cmocka_unit_test(frames_run_from_the_first_step_to_the_last),
        cmocka_unit_test(a_partial_start_leaves_the_other_nodes_to_the_seed),
        cmocka_unit_test(plans_give_steps_and_runs_or_say_what_to_change),
        cmocka_unit_test(an_endless_run_shows_progress_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The vectorised integrator against a plain one in double precision, on every vector path. */
#include "tests/support/fixtures.h"

#include "algorithms/opinion/balanced.h"
#include "algorithms/opinion/settings.h"
#include "core/random.h"

#include <stdio.h>

static const char *const paths[] = {"baseline", "avx2", "avx512"};
static const char *const signals[] = {"saturation", "tanh", "staircase"};

static void use_path(size_t path)
{
    assert_int_equal(setenv("FAULTLINE_VECTORS", paths[path], 1), 0);
}

/* The verifier: runs that share a graph, straight from the formulas. */
typedef struct {
    const fl_network *network;
    fl_step_rule rule;
    bool balanced;
    uint32_t runs;
    double *opinions, *actions; /* by run, then by node */
    uint32_t *cut_step;
    double *sums, *strengths;
    fl_arena arena;
} verifier;

static void verifier_release(verifier *plain)
{
    fl_arena_release(&plain->arena);
}

static double signal_of(const fl_step_rule *rule, double opinion)
{
    double z = rule->gain * opinion, clipped = fmax(-1, fmin(1, z)), levels = rule->levels;
    double bin = fmax(0, fmin(levels - 1, floor((clipped + 1 - 0.01) * levels / 2)));
    if (rule->signal == FL_STAIRCASE)
        return (2 * bin + 1) / levels - 1;
    return rule->signal == FL_TANH ? tanh(z) : clipped;
}

static void act(verifier *plain)
{
    for (size_t i = 0; i < (size_t)plain->runs * plain->network->node_count; i++)
        plain->actions[i] = signal_of(&plain->rule, plain->opinions[i]);
}

/* Starts from the opinions that the integrator draws for `round` under seed 0. */
static verifier verifier_of(const fl_network *network, fl_schedule schedule, uint32_t round)
{
    size_t nodes = network->node_count;
    verifier plain = {.network = network, .rule = schedule.rule, .runs = schedule.runs};
    plain.opinions = fl_new(&plain.arena, double, nodes *plain.runs);
    plain.actions = fl_new(&plain.arena, double, nodes *plain.runs);
    plain.sums = fl_new(&plain.arena, double, nodes);
    plain.strengths = fl_new(&plain.arena, double, nodes);
    plain.cut_step = fl_new(&plain.arena, uint32_t, network->edge_count);
    memset(plain.cut_step, 0xff, network->edge_count * sizeof(uint32_t));

    fl_error error;
    FL_AUTO(fl_integrator) integrator = {0};
    assert_true(
        fl_integrator_init(&integrator, &(fl_context){.error = &error}, network, &schedule));
    for (uint32_t run = 0; run < plain.runs; run++) {
        fl_start_batch(&integrator, integrator.batches, 0, round, run);
        for (size_t node = 0; node < nodes; node++)
            plain.opinions[run * nodes + node] =
                integrator.batches->opinions[integrator.walk.places[node]].lane[0];
    }
    act(&plain);
    return plain;
}

static void step_run(verifier *plain, double *x, const double *s)
{
    const fl_network *network = plain->network;
    for (uint32_t i = 0; i < network->node_count; i++) {
        plain->strengths[i] = plain->balanced ? 0 : fl_loop_weight(network, i);
        plain->sums[i] = plain->strengths[i] * s[i];
    }
    double mean = 0, total = 0;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        uint32_t i = network->edges[e].source, j = network->edges[e].target;
        double weight = plain->cut_step[e] == FL_NONE ? fl_edge_weight(network, e) : 0;
        plain->sums[i] += weight * s[j];
        plain->sums[j] += weight * s[i];
        plain->strengths[i] += weight;
        plain->strengths[j] += weight;
        mean += weight * (s[i] + s[j]);
        total += 2 * weight;
    }
    for (uint32_t i = 0; i < network->node_count; i++) {
        double heard = plain->strengths[i] > 0 ? plain->sums[i] / plain->strengths[i] : 0;
        x[i] += plain->rule.step_size * (heard - (plain->balanced ? mean / total : 0) - x[i]);
    }
}

/* The share of runs in which a value at `from` ends within `epsilon` of the action at `to`. */
static double agreement(const verifier *plain, const double *values, uint32_t from, uint32_t to,
                        double epsilon)
{
    double count = 0;
    for (size_t run = 0, nodes = plain->network->node_count; run < plain->runs; run++)
        count += fabs(values[run * nodes + from] - plain->actions[run * nodes + to]) < epsilon;
    return count / plain->runs;
}

static void advance(verifier *plain, uint32_t steps, double radius, double decay)
{
    const fl_network *network = plain->network;
    for (uint32_t step = 0; step < steps; step++) {
        double now = radius * pow(decay, step);
        for (uint32_t e = 0; now < 2 && e < network->edge_count; e++) {
            fl_edge edge = network->edges[e];
            if (plain->cut_step[e] == FL_NONE &&
                agreement(plain, plain->actions, edge.source, edge.target, now) < 1)
                plain->cut_step[e] = step;
        }
        for (size_t run = 0; run < plain->runs; run++)
            step_run(plain, plain->opinions + run * network->node_count,
                     plain->actions + run * network->node_count);
        act(plain);
    }
}

static fl_schedule schedule_for(const fl_algorithm *algorithm, const fl_graph *graph,
                                const char *settings, uint32_t runs)
{
    fl_error error;
    fl_params params = params_of(algorithm, settings);
    assert_succeeds(algorithm->prepare(&graph->network, &params, &error), error);
    return fl_schedule_of(&params, runs);
}

/* Groups of 20 with some edges between them, a few self-loops and one isolated node. With `hub`,
 * node 0 is also tied to every other node. */
static fl_graph *mixed_graph(uint32_t node_count, uint32_t draws, bool weighted, bool hub)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    for (uint32_t node = 0; node <= node_count; node++)
        fl_builder_integer_node(builder, node);
    uint64_t random = node_count;
    for (uint32_t i = 0; i < (draws + hub) * node_count; i++) {
        uint32_t node = i % node_count,
                 near = node / 20 * 20 + fl_below(fl_next_random(&random), 20);
        uint32_t far = i < draws * node_count ? fl_below(fl_next_random(&random), node_count) : 0;
        uint32_t other = i % 7 == 0 || i >= draws * node_count ? far : near;
        double weight = 0.1 + fl_unit(fl_next_random(&random));
        assert_true(weighted ? fl_builder_weighted_edge(builder, node, other, weight)
                             : fl_builder_edge(builder, node, other));
    }
    return fl_builder_finish(builder, &(fl_warnings){0});
}

/* Runs on every path, and requires the same bits from each. */
static fl_result run_on_paths(const fl_algorithm *algorithm, const fl_graph *graph,
                              const char *settings)
{
    use_path(0);
    fl_result first = run_on_threads(algorithm, graph, settings, 1);
    for (size_t path = 1; path < FL_COUNT(paths); path++) {
        use_path(path);
        FL_AUTO(fl_result) other = run_on_threads(algorithm, graph, settings, 1 + path);
        assert_same_columns(&first.columns, &other.columns);
        assert_int_equal(first.converged, other.converged);
    }
    return first;
}

TEST(the_environment_caps_the_vector_path)
{
    use_path(0);
    assert_ptr_equal(fl_choose_kernel(), &fl_kernel_baseline);
#ifdef __x86_64__
    use_path(1);
    if (__builtin_cpu_supports("avx2"))
        assert_ptr_equal(fl_choose_kernel(), &fl_kernel_avx2);
    unsetenv("FAULTLINE_VECTORS");
    if (__builtin_cpu_supports("avx512dq"))
        assert_ptr_equal(fl_choose_kernel(), &fl_kernel_avx512);
#endif
}

static void check_one_run(const fl_graph *graph, const char *settings, double radius, double decay)
{
    const fl_network *network = &graph->network;
    FL_AUTO(fl_result) result = run_on_paths(&fl_algorithm_dynamics, graph, settings);
    fl_schedule schedule = schedule_for(&fl_algorithm_dynamics, graph, settings, 1);
    FL_AUTO(verifier) plain = verifier_of(network, schedule, 0);
    advance(&plain, schedule.steps, radius, decay);

    const float *opinions = fl_columns_values(&result.columns, "trajectory.opinions");
    const float *actions = fl_columns_values(&result.columns, "trajectory.actions");
    for (uint32_t node = 0; node < network->node_count; node++) {
        assert_near(opinions[network->node_count + node], plain.opinions[node], 1e-4);
        assert_near(actions[network->node_count + node], plain.actions[node], 4e-4);
    }
    if (radius < INFINITY)
        assert_memory_equal(fl_columns_values(&result.columns, "edges.cut_step"), plain.cut_step,
                            network->edge_count * sizeof(uint32_t));
}

TEST(one_run_follows_the_formula)
{
    for (size_t i = 0; i < 2 * FL_COUNT(signals); i++) {
        FL_OWNED(fl_graph) graph = mixed_graph(140, 4, i % 2, false);
        char settings[100];
        snprintf(settings, sizeof settings, "frames=2 T=20 n_levels=5 signal=%s", signals[i / 2]);
        check_one_run(graph, settings, INFINITY, 1);
        snprintf(settings, sizeof settings, "frames=2 T=30 R=3 rho=0.96 signal=%s", signals[i / 2]);
        check_one_run(graph, settings, 3, 0.96);
    }
}

/* Large enough to be reordered and prefetched, and for the hub to be summed afresh. */
TEST(a_large_graph_with_a_hub_follows_the_formula)
{
    for (int weighted = 0; weighted < 2; weighted++) {
        FL_OWNED(fl_graph) graph = mixed_graph(40020, 2, weighted, true);
        check_one_run(graph, "frames=2 K=8 h=0.2 T=2.4", INFINITY, 1);
    }
}

/* Rounding may send a run another way now and then, so the scores may be off by a few runs, and by
 * `slack` of all the disagreement. */
static void check_scores(const verifier *plain, const double *values, bool reversed,
                         const float *scores, double slack)
{
    double runs_off = 0, disagreement = 0;
    for (uint32_t e = 0; e < plain->network->edge_count; e++) {
        fl_edge edge = plain->network->edges[e];
        double expected = reversed ? agreement(plain, values, edge.target, edge.source, 0.5)
                                   : agreement(plain, values, edge.source, edge.target, 0.5);
        runs_off += fabs(scores[e] - expected) * plain->runs;
        disagreement += (1 - expected) * plain->runs;
    }
    assert_true(disagreement > 200);
    assert_near(runs_off, 0, 2.5 + slack * disagreement);
}

TEST(ser_counts_the_runs_that_agree)
{
    for (size_t i = 0; i < 2 * FL_COUNT(signals); i++) {
        bool by_opinion = i % 2;
        FL_OWNED(fl_graph) graph = mixed_graph(100, 5, i % 3 == 0, false);
        char settings[100];
        snprintf(settings, sizeof settings, "n_runs=37 T=40 signal=%s mode=%s", signals[i / 2],
                 by_opinion ? "opinion" : "action");
        FL_AUTO(fl_result) result = run_on_paths(&fl_algorithm_ser, graph, settings);
        fl_schedule schedule = schedule_for(&fl_algorithm_ser, graph, settings, 37);
        FL_AUTO(verifier) plain = verifier_of(&graph->network, schedule, 0);
        advance(&plain, schedule.steps, INFINITY, 1);

        const float *reverse = fl_columns_values(&result.columns, "edges.reliability_reverse");
        check_scores(&plain, by_opinion ? plain.opinions : plain.actions, false,
                     fl_columns_values(&result.columns, "edges.reliability"), 0);
        assert_int_equal(reverse != NULL, by_opinion);
        if (reverse)
            check_scores(&plain, plain.opinions, true, reverse, 0);
    }
}

TEST(balanced_runs_subtract_the_mean_action)
{
    fl_error error;
    fl_schedule schedule = {.rule = {.gain = 4, .step_size = 0.36F}, .runs = 40};
    for (int weighted = 0; weighted < 2; weighted++) {
        FL_OWNED(fl_graph) graph = mixed_graph(1200, 6, weighted, true);
        FL_AUTO(verifier) plain = verifier_of(&graph->network, schedule, 2);
        plain.balanced = true;
        advance(&plain, 28, INFINITY, 1);
        size_t count = graph->network.edge_count;
        float *scores = fl_new(&plain.arena, float, FL_COUNT(paths) * count);
        for (size_t path = 0; path < FL_COUNT(paths); path++) {
            use_path(path);
            FL_OWNED(fl_pool) pool = fl_pool_new(1 + path, &error);
            fl_context context = {.pool = pool, .error = &error};
            FL_AUTO(fl_balanced) dynamics = {0};
            assert_true(fl_balanced_init(&dynamics, &context, &graph->network));
            assert_true(fl_balanced_reliability(&dynamics, &context, &graph->network, 2, 40,
                                                scores + path * count));
            assert_memory_equal(scores, scores + path * count, count * sizeof(float));
        }
        check_scores(&plain, plain.actions, false, scores, 0.02);
    }
}

static bool ever_opposed(const verifier *plain, fl_edge edge)
{
    for (size_t run = 0; run < plain->runs; run++) {
        const double *s = plain->actions + run * plain->network->node_count;
        if (s[edge.source] * s[edge.target] < 0 && fabs(s[edge.source] - s[edge.target]) > 0.01)
            return true;
    }
    return false;
}

/* Each round is replayed on the edges that the earlier ones left. */
static void check_rounds(const fl_algorithm *algorithm, bool weighted, const char *settings,
                         double radius, double decay)
{
    FL_OWNED(fl_graph) graph = mixed_graph(100, 3, weighted, false);
    const fl_network *network = &graph->network;
    FL_AUTO(fl_result) result = run_on_paths(algorithm, graph, settings);
    const bool *kept = fl_columns_values(&result.columns, "edges.kept");
    const uint32_t *cut_round = fl_columns_values(&result.columns, "edges.cut_round");
    const uint32_t *cut_step = fl_columns_values(&result.columns, "edges.cut_step");
    fl_schedule schedule = schedule_for(algorithm, graph, settings, 20);
    assert_true(fl_result_figure(&result, "rounds") >= 2);
    for (uint32_t round = 1; round <= fl_result_figure(&result, "rounds"); round++) {
        FL_AUTO(verifier) plain = verifier_of(network, schedule, round);
        for (uint32_t e = 0; e < network->edge_count; e++)
            plain.cut_step[e] = cut_round[e] < round ? 0 : FL_NONE;
        advance(&plain, schedule.steps, radius, decay);
        for (uint32_t e = 0; e < network->edge_count; e++) {
            assert_int_equal(kept[e], cut_round[e] == FL_NONE);
            if (cut_round[e] >= round && cut_step)
                assert_int_equal(plain.cut_step[e], cut_round[e] == round ? cut_step[e] : FL_NONE);
            else if (cut_round[e] >= round)
                assert_int_equal(ever_opposed(&plain, network->edges[e]), cut_round[e] == round);
        }
    }
}

TEST(rnp_cuts_the_opposed_edges_of_each_round)
{
    check_rounds(&fl_algorithm_rnp, false, "n_retry=20 T=30", INFINITY, 1);
    check_rounds(&fl_algorithm_rnp, true, "n_retry=20 T=30 signal=tanh", INFINITY, 1);
}

TEST(rnp_dc_cuts_each_edge_at_the_step_when_it_leaves_the_radius)
{
    check_rounds(&fl_algorithm_rnp_dc, false, "n_retry=20 T=60 R=9 rho=0.97", 9, 0.97);
    check_rounds(&fl_algorithm_rnp_dc, true, "n_retry=20 T=60 R=9 rho=0.97", 9, 0.97);
    check_rounds(&fl_algorithm_rnp_dc, true, "n_retry=20 T=60 R=4 rho=0.98 signal=staircase", 4,
                 0.98);
}

TEST(opinions_are_uniform_and_independent)
{
    enum { NODES = 500, RUNS = 64, BINS = 8 };
    FL_OWNED(fl_graph) graph = mixed_graph(NODES, 1, false, false);
    FL_AUTO(verifier) plain = verifier_of(&graph->network, (fl_schedule){.runs = RUNS}, 0);
    static const size_t lags[] = {1, NODES + 1}; /* the next node, and the next run */
    for (size_t lag = 0; lag < FL_COUNT(lags); lag++) {
        double cells[BINS * BINS] = {0}, count = NODES * (RUNS - 1), chi_square = 0;
        for (size_t i = 0; i < (size_t)count; i++) {
            double a = plain.opinions[i], b = plain.opinions[i + lags[lag]];
            assert_true(fabs(a) < 1 && fabs(b) < 1);
            cells[(int)((a + 1) * BINS / 2) * BINS + (int)((b + 1) * BINS / 2)]++;
        }
        for (size_t cell = 0; cell < FL_COUNT(cells); cell++)
            chi_square += pow(cells[cell] - count / BINS / BINS, 2) / (count / BINS / BINS);
        assert_near(chi_square, BINS * BINS - 1, 45);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_environment_caps_the_vector_path),
        cmocka_unit_test(one_run_follows_the_formula),
        cmocka_unit_test(a_large_graph_with_a_hub_follows_the_formula),
        cmocka_unit_test(ser_counts_the_runs_that_agree),
        cmocka_unit_test(balanced_runs_subtract_the_mean_action),
        cmocka_unit_test(rnp_cuts_the_opposed_edges_of_each_round),
        cmocka_unit_test(rnp_dc_cuts_each_edge_at_the_step_when_it_leaves_the_radius),
        cmocka_unit_test(opinions_are_uniform_and_independent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

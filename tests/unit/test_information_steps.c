/* The steps of information dynamics, against golden values and against the formulas as written. */
#include "algorithms/information/cleanup.h"
#include "algorithms/information/diffusion.h"
#include "algorithms/information/plateaus.h"
#include "algorithms/information/power.h"
#include "core/random.h"
#include "tests/support/fixtures.h"

#include <stdio.h>

static double number_at(const json_t *array, size_t index)
{
    return json_number_value(json_array_get(array, index));
}

static double number_named(const json_t *object, const char *name)
{
    return json_number_value(json_object_get(object, name));
}

static fl_rule golden_rule(const json_t *params, uint32_t node_count)
{
    const char *normalization = json_string_value(json_object_get(params, "normalization"));
    double top_k = number_named(params, "top_k");
    return (fl_rule){
        .normalization = strcmp(normalization, "none") == 0  ? FL_NORMALIZE_NONE
                         : strcmp(normalization, "row") == 0 ? FL_NORMALIZE_ROW
                                                             : FL_NORMALIZE_COLUMN,
        .memory = number_named(params, "m"),
        .alpha = number_named(params, "alpha"),
        .balance = number_named(params, "balance"),
        .jitter = number_named(params, "jitter"),
        .floor = number_named(params, "floor"),
        .top_k = top_k > 0 && top_k < node_count ? (uint32_t)top_k : node_count,
        .max_steps = (uint32_t)number_named(params, "max_steps"),
        .stop_on_stable_leaders =
            strcmp(json_string_value(json_object_get(params, "stop")), "rule A or B") == 0,
    };
}

static double share_of(const fl_knowledge *knowledge, uint32_t node, uint32_t name)
{
    const fl_belief *row = fl_row(&knowledge->rows, node);
    for (uint32_t i = 0; i < knowledge->rows.lengths[node]; i++)
        if (knowledge->names[fl_label_of(row[i])] == name)
            return (double)fl_amount_of(row[i]) / FL_WHOLE_SHARE;
    return 0;
}

static void assert_labels(const uint32_t *labels, const json_t *expected)
{
    for (size_t node = 0; node < json_array_size(expected); node++)
        assert_int_equal(labels[node], number_at(expected, node));
}

static void assert_same_partition(const uint32_t *labels, const json_t *expected)
{
    for (size_t a = 0; a < json_array_size(expected); a++)
        for (size_t b = 0; b < a; b++)
            assert_int_equal(labels[a] == labels[b],
                             number_at(expected, a) == number_at(expected, b));
}

static void check_golden_step(const fl_diffusion *diffusion, const json_t *golden)
{
    uint32_t step = diffusion->knowledge.step;
    const json_t *entropy = json_object_get(golden, "entropy");
    const json_t *crisp = json_object_get(golden, "crisp_entropy");
    assert_near(diffusion->entropy, number_at(entropy, step), 1e-5);
    if (crisp)
        assert_near(diffusion->crisp_entropy, number_at(crisp, step), 1e-9);
    if (step == 50)
        assert_labels(diffusion->leaders, json_object_get(golden, "labels_at_50"));

    char key[16];
    snprintf(key, sizeof key, "%u", step);
    const json_t *state = json_object_get(json_object_get(golden, "state"), key);
    for (uint32_t node = 0; node < json_array_size(state); node++)
        for (uint32_t name = 0; name < json_array_size(state); name++)
            assert_near(share_of(&diffusion->knowledge, node, name),
                        number_at(json_array_get(state, node), name), 1e-5);
}

static void check_golden_steps(const fl_graph *graph, const json_t *golden)
{
    fl_error error;
    fl_context context = {.error = &error};
    fl_rule rule = golden_rule(json_object_get(golden, "params"), graph->network.node_count);
    FL_AUTO(fl_diffusion) diffusion = {0};
    assert_succeeds(fl_diffusion_start(&context, &graph->network, &rule, &diffusion), error);
    uint32_t stop = (uint32_t)number_named(golden, "stop_step"), communities[34];
    for (uint32_t step = 0; step < json_array_size(json_object_get(golden, "entropy")); step++) {
        check_golden_step(&diffusion, golden);
        if (step <= stop)
            assert_int_equal(diffusion.converged, step == stop);
        if (step == stop) {
            assert_labels(diffusion.leaders, json_object_get(golden, "final_labels"));
            assert_true(
                fl_clean_up(&context, &graph->network, diffusion.leaders, true, communities));
            assert_same_partition(communities, json_object_get(golden, "final_communities"));
        }
        assert_true(fl_diffusion_step(&context, &diffusion));
    }
}

static void check_golden_overlap(const fl_result *result, const json_t *expected)
{
    const fl_column *column = fl_columns_find(&result->columns, "memberships.node");
    const uint32_t *nodes = column->values;
    size_t count = 0;
    for (size_t row = 1; row < column->rows; row++)
        if (nodes[row] == nodes[row - 1] && (row == 1 || nodes[row] != nodes[row - 2]))
            assert_int_equal(nodes[row], number_at(expected, count++));
    assert_int_equal(count, json_array_size(expected));
}

static void check_golden_result(const fl_graph *graph, const json_t *golden)
{
    static const char *const normalizations[] = {"none", "row", "column"};
    fl_rule rule = golden_rule(json_object_get(golden, "params"), graph->network.node_count);
    char settings[256];
    snprintf(settings, sizeof settings,
             "preset=%s normalization=%s m=%g alpha=%g balance=%g jitter=%g floor=%g top_k=%u",
             rule.stop_on_stable_leaders ? "default" : "hierarchy",
             normalizations[rule.normalization], rule.memory, rule.alpha, rule.balance, rule.jitter,
             rule.floor, rule.top_k);
    FL_AUTO(fl_result)
    result = run_on_threads(&fl_algorithm_information_dynamics, graph, settings, 1);
    assert_near(fl_result_figure(&result, "steps"), number_named(golden, "stop_step"), 0);
    assert_true(result.converged);

    const json_t *plateau = json_array_get(json_object_get(golden, "plateaus"), 0);
    if (plateau) { /* the later ones have no fewer communities, or only one */
        assert_int_equal(fl_columns_find(&result.columns, "levels.community")->rows, 1);
        assert_same_partition(result.communities, json_object_get(plateau, "communities"));
        return;
    }
    assert_same_partition(result.communities, json_object_get(golden, "final_communities"));
    assert_near(result.quality.modularity, number_named(golden, "modularity"), 1e-9);
    check_golden_overlap(&result, json_object_get(golden, "overlapping_nodes"));
}

TEST(matches_the_golden_cases)
{
    json_t *document = read_json_file("tests/golden/information-dynamics.json");
    const json_t *cases = json_object_get(document, "cases");
    assert_int_equal(json_array_size(cases), 9);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *golden = json_array_get(cases, i);
        const char *name = json_string_value(json_object_get(golden, "graph"));
        FL_OWNED(fl_graph)
        graph = graph_of_json(json_object_get(json_object_get(document, "graphs"), name));
        check_golden_steps(graph, golden);
        check_golden_result(graph, golden);
    }
    json_decref(document);
}

/* A dense verifier */

enum { NODES = 120 };

typedef double matrix[NODES][NODES];

typedef struct {
    double value, rank;
    uint64_t hash;
    uint32_t label;
} ranked;

static int compare_ranked(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static void mix_densely(const fl_knowledge *knowledge, matrix shares, uint32_t node, double *mixed)
{
    const fl_network *network = knowledge->network;
    const fl_rule *rule = &knowledge->rule;
    for (uint32_t label = 0; label < NODES; label++)
        mixed[label] = rule->memory * shares[node][label];
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
        uint32_t other = network->neighbors[arc];
        double divisors[] = {knowledge->strengths[node] / fl_degree(network, node),
                             knowledge->strengths[node], knowledge->strengths[other]};
        for (uint32_t label = 0; label < NODES; label++)
            mixed[label] += (1 - rule->memory) * fl_arc_weight(network, arc) /
                            divisors[rule->normalization] * shares[other][label];
    }
}

/* False where two labels at the edge of memory are too close for fixed point to tell apart. */
static bool compete_densely(const fl_knowledge *knowledge, uint32_t node, const double *reach,
                            double *row)
{
    const fl_rule *rule = &knowledge->rule;
    double total = 0, best = 0;
    for (uint32_t label = 0; label < NODES; label++)
        total += row[label];
    for (uint32_t label = 0; label < NODES; label++) {
        row[label] = fmax(0, row[label] - rule->balance * total * reach[label]);
        if (knowledge->step == 0)
            row[label] *= 1 + rule->jitter * fl_unit(fl_mix((knowledge->seed << 32) + label));
        best = fmax(best, row[label]);
    }
    ranked order[NODES];
    for (uint32_t label = 0; label < NODES; label++) {
        double value = row[label] / best < rule->floor ? 0 : row[label] / best;
        order[label] = (ranked){value, value > 0 ? floor(value * 0x1p32 + 0.5) : -1,
                                fl_mix(((uint64_t)node << 32) + label), label};
    }
    qsort(order, NODES, sizeof *order, compare_ranked);
    bool clear = true;
    for (uint32_t i = 0; i < NODES && order[rule->top_k].value > 0; i++) {
        double gap = fabs(order[i].value - order[rule->top_k].value);
        clear &= gap < 1e-14 || gap * best > 2e-9 * total;
    }
    total = 0;
    for (uint32_t i = 0; i < NODES; i++)
        total += row[order[i].label] = i < rule->top_k ? pow(order[i].value, rule->alpha) : 0;
    for (uint32_t label = 0; label < NODES; label++)
        row[label] /= total;
    return clear;
}

static void step_densely(const fl_knowledge *knowledge, matrix next, bool *clear)
{
    static matrix shares;
    double reach[NODES] = {0}, total_strength = 0;
    for (uint32_t node = 0; node < NODES; node++)
        total_strength += knowledge->strengths[node];
    for (uint32_t node = 0; node < NODES; node++) {
        for (uint32_t label = 0; label < NODES; label++) {
            shares[node][label] = share_of(knowledge, node, label);
            reach[label] += shares[node][label] * knowledge->strengths[node] / total_strength;
        }
    }
    for (uint32_t node = 0; node < NODES; node++) {
        mix_densely(knowledge, shares, node, next[node]);
        clear[node] = compete_densely(knowledge, node, reach, next[node]);
    }
}

static void verify_steps(const fl_network *network, const fl_rule *rule, uint64_t seed)
{
    static matrix expected;
    fl_error error;
    fl_context context = {.error = &error, .seed = seed};
    FL_AUTO(fl_diffusion) diffusion = {0};
    assert_succeeds(fl_diffusion_start(&context, network, rule, &diffusion), error);
    while (!fl_diffusion_is_over(&diffusion)) {
        bool clear[NODES];
        step_densely(&diffusion.knowledge, expected, clear);
        assert_true(fl_diffusion_step(&context, &diffusion));
        uint32_t checked = 0;
        for (uint32_t node = 0; node < NODES; node++) {
            for (uint32_t label = 0; clear[node] && label < NODES; label++)
                assert_near(share_of(&diffusion.knowledge, node, label), expected[node][label],
                            2e-6);
            checked += clear[node];
        }
        assert_true(checked > NODES * 0.8);
    }
}

TEST(each_step_follows_the_formulas)
{
    static const uint32_t widths[] = {1, 3, 8, 16, 21};
    for (uint64_t seed = 0; seed < 15; seed++) {
        FL_OWNED(fl_graph) graph = block_graph(6, NODES / 6, 0.5, 0.04, seed);
        FL_AUTO(fl_arena) arena = {0};
        fl_network network = graph->network;
        uint64_t random = seed;
        if (seed % 2) {
            double *weights = fl_new(&arena, double, network.edge_count);
            for (uint32_t edge = 0; edge < network.edge_count; edge++)
                weights[edge] = 0.1 + 9 * fl_unit(fl_next_random(&random));
            network.weights = weights;
            assert_true(fl_network_link(&network, &arena, &(fl_error){0}));
        }
        fl_rule rule = {
            .normalization = (fl_normalization)(seed % 3),
            .memory = seed == 4 ? 0 : 0.8 * fl_unit(fl_next_random(&random)),
            .alpha = 1.05 + fl_unit(fl_next_random(&random)),
            .balance = seed % 4 ? 0.6 : 0,
            .jitter = seed % 4 > 1 ? 0.3 : 0,
            .floor = seed < 8 ? 1e-6 : 0.013,
            .top_k = widths[seed % FL_COUNT(widths)],
            .max_steps = 12,
        };
        verify_steps(&network, &rule, seed);
    }
}

TEST(powers_are_close_to_the_c_librarys)
{
    static const float exponents[] = {1.0001F, 1.05F, 1.4F, 2, 7.5F, 100};
    uint64_t random = 1;
    for (size_t trial = 0; trial < 20000; trial++) {
        float exponent = exponents[trial % FL_COUNT(exponents)];
        float base =
            (float)exp2(-fl_unit(fl_next_random(&random)) * (double)(trial % 90) / exponent);
        double expected = pow((double)base, exponent);
        assert_near(fl_power(base, exponent) / expected, 1, 3e-7 * (2 - log2(expected)));
    }
}

TEST(plateaus_are_long_pauses_with_some_modularity)
{
    fl_moment history[101];
    for (uint32_t step = 0; step <= 100; step++)
        history[step] = (fl_moment){.crisp_entropy = 100 - step, .modularity = 0.1};
    for (uint32_t step = 3; step <= 7; step++)
        history[step].crisp_entropy = 95 + 0.01 * step;
    history[5].modularity = history[6].modularity = 0.4;
    for (uint32_t step = 40; step <= 48; step++) /* a step short, this late */
        history[step].crisp_entropy = 55;
    for (uint32_t step = 60; step <= 80; step++)
        history[step] = (fl_moment){.crisp_entropy = 30};

    uint32_t steps[FL_MAX_LEVELS];
    assert_int_equal(fl_find_plateaus(history, 100, steps), 2);
    assert_int_equal(steps[0], 5);
    assert_int_equal(steps[1], 100);
}

TEST(of_too_many_plateaus_the_weakest_go)
{
    enum { LAST = 1023 };
    fl_moment history[LAST + 1] = {0};
    for (uint32_t step = 1; step <= LAST; step++) { /* pauses begin at 8, 16, ... 512 */
        double octave = floor(log2(step));
        history[step] =
            (fl_moment){.crisp_entropy = -octave, .modularity = octave == 5 ? 0.1 : 0.5};
    }
    uint32_t steps[FL_MAX_LEVELS], expected[] = {8, 16, 64, 128, 256, 512};
    assert_int_equal(fl_find_plateaus(history, LAST, steps), FL_COUNT(expected));
    assert_memory_equal(steps, expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_golden_cases),
        cmocka_unit_test(each_step_follows_the_formulas),
        cmocka_unit_test(powers_are_close_to_the_c_librarys),
        cmocka_unit_test(plateaus_are_long_pauses_with_some_modularity),
        cmocka_unit_test(of_too_many_plateaus_the_weakest_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The second eigenvalue against closed forms, SciPy's values and a dense solver. */
#include "algorithms/spectrum/spectrum.h"
#include "core/random.h"
#include "tests/support/fixtures.h"

static double lambda2_of(const fl_graph *graph)
{
    fl_error error = {0};
    double lambda2;
    assert_succeeds(
        fl_second_eigenvalue(&(fl_context){.error = &error}, &graph->network, 1e-9, &lambda2),
        error);
    return lambda2;
}

static fl_graph *path_of(uint32_t nodes, bool closed)
{
    FL_AUTO(fl_buffer) text = {0};
    for (uint32_t node = 0; node + 1 < nodes + closed; node++)
        fl_buffer_format(&text, "%u-%u ", node, (node + 1) % nodes);
    return graph_of(text.bytes);
}

TEST(small_graphs_have_their_closed_forms)
{
    const struct {
        const char *graph;
        double lambda2;
    } cases[] = {
        {"a-b", -1},
        {"a-b b-c", 0},
        {"a-b b-c a-c", -0.5},
        {"a-b a-c a-d b-c b-d c-d", -1.0 / 3},
        {"h-a h-b h-c h-d h-e", 0},
        {"a-x a-y a-z b-x b-y b-z", 0},
        {"a-b b-c c-d", 0.5},
        {"a-a a-b", -0.5}, /* the trace of P is 1/2 */
        {"a-a:3 b-b:3 a-b:1", 0.5},
        {"a-b:1e300 b-c:1e300 c-d:1e300", 0.5},
        {"a-b:1e-300 b-c:1e-300 c-d:1e-300", 0.5},
        {"a-b:1 b-c:1e-200 c-d:1", 1},
        {"a-b p-q q-r r-s z", 0.5}, /* the largest component counts */
    };
    for (size_t i = 0; i < FL_COUNT(cases); i++) {
        FL_OWNED(fl_graph) graph = graph_of(cases[i].graph);
        assert_near(lambda2_of(graph), cases[i].lambda2, 1e-9);
    }
}

TEST(paths_cycles_and_cliques_have_their_closed_forms)
{
    for (uint32_t nodes = 3; nodes < 1500; nodes += 1 + nodes / 2) {
        FL_OWNED(fl_graph) path = path_of(nodes, false);
        FL_OWNED(fl_graph) cycle = path_of(nodes, true);
        assert_near(lambda2_of(path), cos(M_PI / (nodes - 1)), 1e-9);
        assert_near(lambda2_of(cycle), cos(2 * M_PI / nodes), 1e-9);
    }
    FL_OWNED(fl_graph) clique = block_graph(1, 200, 1, 0, 0);
    assert_near(lambda2_of(clique), -1.0 / 199, 1e-9);
}

TEST(a_long_path_ends_long_before_its_length)
{
    FL_OWNED(fl_graph) path = path_of(20000, false);
    FL_AUTO(fl_result) result = run_on_threads(&fl_algorithm_spectrum, path, "tolerance=1e-5", 1);
    assert_true(result.converged);
    assert_near(fl_result_figure(&result, "lambda2"), cos(M_PI / 19999), 1e-5);
    assert_true(fl_result_figure(&result, "steps") < 1000);
}

enum { DENSE_NODES = 12 };

/* Jacobi rotations, which leave the eigenvalues on the diagonal. */
static void diagonalize(double matrix[DENSE_NODES][DENSE_NODES])
{
    for (int turn = 0; turn < 12 * DENSE_NODES * DENSE_NODES; turn++) {
        int p = turn / DENSE_NODES % DENSE_NODES, q = turn % DENSE_NODES;
        if (p >= q || matrix[p][q] == 0)
            continue;
        double angle = atan(2 * matrix[p][q] / (matrix[p][p] - matrix[q][q])) / 2;
        double c = cos(angle), s = sin(angle);
        for (int k = 0; k < DENSE_NODES; k++) {
            double first = matrix[p][k], second = matrix[q][k];
            matrix[p][k] = c * first + s * second;
            matrix[q][k] = c * second - s * first;
        }
        for (int k = 0; k < DENSE_NODES; k++) {
            double first = matrix[k][p], second = matrix[k][q];
            matrix[k][p] = c * first + s * second;
            matrix[k][q] = c * second - s * first;
        }
    }
}

static double dense_lambda2(double matrix[DENSE_NODES][DENSE_NODES])
{
    double degrees[DENSE_NODES] = {0};
    for (int i = 0; i < DENSE_NODES; i++)
        for (int j = 0; j < DENSE_NODES; j++)
            degrees[i] += matrix[i][j];
    for (int i = 0; i < DENSE_NODES; i++)
        for (int j = 0; j < DENSE_NODES; j++)
            matrix[i][j] /= sqrt(degrees[i] * degrees[j]);
    diagonalize(matrix);
    double first = -1, second = -1;
    for (int i = 0; i < DENSE_NODES; i++) {
        second = fmax(second, fmin(first, matrix[i][i]));
        first = fmax(first, matrix[i][i]);
    }
    return second;
}

TEST(random_weighted_graphs_with_loops_agree_with_a_dense_solver)
{
    for (uint64_t trial = 0, random = 1; trial < 200; trial++) {
        double matrix[DENSE_NODES][DENSE_NODES] = {0};
        double density = fl_unit(fl_next_random(&random));
        FL_AUTO(fl_buffer) text = {0};
        for (int i = 0; i < DENSE_NODES; i++)
            for (int j = i; j < DENSE_NODES; j++)
                if (j == i + 1 || fl_unit(fl_next_random(&random)) < density) {
                    matrix[i][j] = matrix[j][i] = 1 << fl_below(fl_next_random(&random), 12);
                    fl_buffer_format(&text, "%d-%d:%g ", i, j, matrix[i][j]);
                }
        FL_OWNED(fl_graph) graph = graph_of(text.bytes);
        assert_near(lambda2_of(graph), dense_lambda2(matrix), 1e-9);
    }
}

TEST(public_graphs_agree_with_scipy)
{
    public_data_path("graphs/karate.json");
    json_t *golden = read_json_file("tests/golden/social-learning.json"), *expected;
    json_t *cases = json_object_get(golden, "spectrum_of_largest_component");
    assert_int_equal(json_object_size(cases), 10);
    const char *name;
    json_object_foreach (cases, name, expected) {
        FL_OWNED(fl_graph) graph = public_graph(name);
        FL_AUTO(fl_result) result = run_on_threads(&fl_algorithm_spectrum, graph, "", 2);
        assert_true(result.converged);
        assert_near(fl_result_figure(&result, "lambda2"),
                    json_number_value(json_object_get(expected, "lambda2")), 1e-7);
        assert_near(fl_result_figure(&result, "critical_gain"),
                    json_number_value(json_object_get(expected, "critical_gain")), 1e-6);
        assert_int_equal(result.quality.communities,
                         json_integer_value(json_object_get(expected, "components")));
    }
    json_decref(golden);
}

TEST(there_is_no_gain_where_no_split_is_possible)
{
    const char *graphs[] = {"", "a", "a-a b", "a-b", "h-a h-b h-c:7 h-d"};
    for (size_t i = 0; i < FL_COUNT(graphs); i++) {
        FL_OWNED(fl_graph) graph = graph_of(graphs[i]);
        FL_AUTO(fl_result) result = run_on_threads(&fl_algorithm_spectrum, graph, "", 1);
        assert_true(result.converged);
        assert_true(isnan(fl_result_figure(&result, "critical_gain")));
        assert_true(!isnan(fl_result_figure(&result, "lambda2")) ==
                    (graph->network.edge_count > 0));
    }
}

TEST(threads_do_not_change_a_bit)
{
    FL_OWNED(fl_graph) graph = ring_of_cliques(700, 5);
    FL_AUTO(fl_result) one = run_on_threads(&fl_algorithm_spectrum, graph, "max_steps=150", 1);
    FL_AUTO(fl_result) many = run_on_threads(&fl_algorithm_spectrum, graph, "max_steps=150", 4);
    assert_near(fl_result_figure(&one, "lambda2"), fl_result_figure(&many, "lambda2"), 0);
}

TEST(running_out_of_steps_gives_a_lower_bound_and_says_so)
{
    FL_OWNED(fl_graph) path = path_of(500, false);
    FL_AUTO(fl_result) result = run_on_threads(&fl_algorithm_spectrum, path, "max_steps=20", 1);
    assert_false(result.converged);
    assert_true(has_warning(&result.warnings, "not_converged"));
    assert_near(fl_result_figure(&result, "steps"), 20, 0);
    assert_true(fl_result_figure(&result, "lambda2") < cos(M_PI / 499));
}

TEST(a_cancelled_run_fails)
{
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    fl_error error = {0};
    fl_context context = {.monitor = &(fl_monitor){.cancelled = true}, .error = &error};
    double lambda2;
    assert_false(fl_second_eigenvalue(&context, &graph->network, 1e-6, &lambda2));
    assert_int_equal(error.status, FL_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_graphs_have_their_closed_forms),
        cmocka_unit_test(paths_cycles_and_cliques_have_their_closed_forms),
        cmocka_unit_test(a_long_path_ends_long_before_its_length),
        cmocka_unit_test(random_weighted_graphs_with_loops_agree_with_a_dense_solver),
        cmocka_unit_test(public_graphs_agree_with_scipy),
        cmocka_unit_test(there_is_no_gain_where_no_split_is_possible),
        cmocka_unit_test(threads_do_not_change_a_bit),
        cmocka_unit_test(running_out_of_steps_gives_a_lower_bound_and_says_so),
        cmocka_unit_test(a_cancelled_run_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

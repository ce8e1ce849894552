/* Fails each allocation of the core in turn. The linker sends them through the wrappers here. */
#include "tests/support/fixtures.h"

#include "formats/read.h"

#include <glob.h>
#include <stdio.h>

static atomic_long allocations_left = -1, live_blocks;
static atomic_bool allocation_failed;

static bool should_fail(void)
{
    bool fail = allocations_left-- == 0;
    if (fail)
        allocation_failed = true;
    return fail;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void *__wrap_calloc(size_t count, size_t size)
{
    void *block = should_fail() ? NULL : __real_calloc(count, size);
    live_blocks += block != NULL;
    return block;
}

void *__wrap_realloc(void *block, size_t size)
{
    void *moved = should_fail() ? NULL : __real_realloc(block, size);
    live_blocks += moved && !block;
    return moved;
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void fail_each_allocation(const char *name, bool (*work)(const void *, fl_error *),
                                 const void *argument)
{
    for (long spared = 0;; spared++) {
        fl_error error = {0};
        long blocks_before = live_blocks;
        allocation_failed = false;
        allocations_left = spared;
        bool succeeded = work(argument, &error);
        allocations_left = -1;
        if (live_blocks != blocks_before)
            fail_with("%s leaks when allocation %ld fails", name, spared);
        if (!allocation_failed) {
            assert_succeeds(succeeded, error);
            assert_true(spared > 0);
            return;
        }
        if (succeeded || !error.code || strcmp(error.code, "out_of_memory") != 0)
            fail_with("%s does not report that allocation %ld failed", name, spared);
    }
}

static bool build_a_graph(const void *argument, fl_error *error)
{
    (void)argument;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, error);
    for (int i = 0; builder && i < 150; i++) {
        char id[16];
        snprintf(id, sizeof id, "node %d", i % 70);
        uint32_t named = fl_builder_node(builder, fl_text_of(id), true);
        uint32_t other = i % 9 ? fl_builder_integer_node(builder, i) : named;
        if (!(i % 2 ? fl_builder_edge(builder, named, other)
                    : fl_builder_weighted_edge(builder, named, other, i)) ||
            !fl_builder_attribute(builder, named, fl_text_of("label"),
                                  (fl_scalar){FL_STRING, fl_text_of(id)}))
            return false;
    }
    FL_OWNED(fl_graph) graph = builder ? fl_builder_finish(builder, &(fl_warnings){0}) : NULL;
    return graph != NULL;
}

TEST(the_builder_reports_it)
{
    fail_each_allocation("the builder", build_a_graph, NULL);
}

static bool read_a_body(const void *argument, fl_error *error)
{
    read_options settings = {.builder.limits = FL_DEFAULT_LIMITS, .max_depth = 64};
    FL_AUTO(upload) parsed = {0};
    return read_upload(fl_text_of(argument), &settings, &parsed, error);
}

TEST(every_reader_reports_it)
{
    glob_t samples;
    assert_int_equal(glob("tests/samples/*", 0, NULL, &samples), 0);
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        FL_AUTO(fl_buffer) body = read_file(samples.gl_pathv[i]);
        fail_each_allocation(samples.gl_pathv[i], read_a_body, body.bytes);
    }
    globfree(&samples);
}

typedef struct {
    const fl_algorithm *algorithm;
    const char *settings;
    bool with_labels;
    const fl_graph *graph;
} trial;

static bool run_and_score(const void *argument, fl_error *error)
{
    const trial *tried = argument;
    const fl_network *network = &tried->graph->network;
    uint32_t thirds[64];
    for (uint32_t node = 0; node < network->node_count; node++)
        thirds[node] = 3 * node / network->node_count;
    fl_params params = params_of(tried->algorithm, tried->settings);
    params.labels = tried->with_labels ? thirds : NULL;

    FL_OWNED(fl_pool) pool = fl_pool_new(1, error);
    FL_AUTO(fl_result) result = {0};
    fl_agreement agreement;
    return pool && fl_run(tried->algorithm, network, &params, pool, NULL, &result, error) &&
           fl_measure_agreement(result.communities, thirds, network->node_count, &agreement, error);
}

TEST(every_algorithm_reports_it)
{
    FL_OWNED(fl_graph) ring = ring_of_cliques(7, 5);
    FL_OWNED(fl_graph) pieces = graph_of(TWO_TRIANGLES " 0-0:2 x-y:3 z");
    const trial trials[] = {
        {&fl_algorithm_auto, "n_runs=16", false, ring},
        {&fl_algorithm_auto, "n_runs=16 max_size=2", true, pieces},
        {&fl_algorithm_leiden, "", false, ring},
        {&fl_algorithm_leiden, "max_size=2 objective=cpm resolution=0.1", true, pieces},
        {&fl_algorithm_ser, "n_runs=20 attach=true mode=opinion", false, pieces},
        {&fl_algorithm_ser, "n_runs=20 K=0.5", false, ring},
        {&fl_algorithm_rnp, "n_retry=20", false, pieces},
        {&fl_algorithm_rnp, "n_retry=3 mode=sequential", false, ring},
        {&fl_algorithm_rnp_dc, "n_retry=20 R=2 rho=0.9", false, pieces},
        {&fl_algorithm_dynamics, "R=2 rho=0.9", false, pieces},
        {&fl_algorithm_information_dynamics, "", false, pieces},
        {&fl_algorithm_information_dynamics, "preset=hierarchy max_steps=40", false, ring},
        {&fl_algorithm_spectrum, "", false, pieces},
        {&fl_algorithm_evaluate, "", true, ring},
    };
    for (size_t i = 0; i < FL_COUNT(trials); i++)
        fail_each_allocation(trials[i].algorithm->name, run_and_score, &trials[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_builder_reports_it),
        cmocka_unit_test(every_reader_reports_it),
        cmocka_unit_test(every_algorithm_reports_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/hierarchy.h"

#include "core/random.h"

static void check_levels(const fl_network *network, const fl_result *result)
{
    const fl_column *levels = fl_columns_find(&result->columns, "levels.community");
    size_t width = network->node_count, level = (size_t)fl_result_figure(result, "level");
    const uint32_t *rows = levels->values;
    assert_true(level < levels->rows);
    assert_memory_equal(rows + level * width, result->communities, width * sizeof *rows);

    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *other = fl_new(&scratch, uint32_t, width), finer_count = FL_NONE;
    for (size_t i = 0; i < levels->rows; i++) {
        const uint32_t *labels = rows + i * width;
        uint32_t count = fl_label_count(labels, width);
        assert_true(count < finer_count);
        assert_int_equal(fl_connected_pieces(network, labels, other), count);
        finer_count = count;
        if (i == 0)
            continue;
        const uint32_t *finer = labels - width;
        for (size_t node = 0; node < width; node++)
            other[finer[node]] = labels[node];
        for (size_t node = 0; node < width; node++)
            assert_int_equal(other[finer[node]], labels[node]);
    }
}

fl_result checked_run(const fl_algorithm *algorithm, const fl_graph *graph, const char *settings,
                      const uint32_t *initial)
{
    fl_error error;
    fl_params params = params_of(algorithm, settings);
    params.labels = initial;
    fl_result result;
    assert_succeeds(fl_run(algorithm, &graph->network, &params, NULL, NULL, &result, &error),
                    error);
    check_levels(&graph->network, &result);
    return result;
}

void assert_partition(const fl_algorithm *algorithm, const char *description, const char *settings,
                      const char *expected)
{
    FL_OWNED(fl_graph) graph = graph_of(description);
    FL_AUTO(fl_result) result = checked_run(algorithm, graph, settings, NULL);
    char found[64] = "";
    for (uint32_t node = 0; node < graph->network.node_count; node++)
        found[node] = (char)('0' + result.communities[node]);
    if (strcmp(found, expected) != 0)
        fail_with("%s with \"%s\" on \"%s\" gives %s, not %s", algorithm->name, settings,
                  description, found, expected);
}

static fl_builder *builder_of_nodes(uint32_t count, fl_error *error)
{
    fl_builder *builder = fl_builder_new(NULL, error);
    for (uint32_t node = 0; node < count; node++)
        fl_builder_integer_node(builder, node);
    return builder;
}

fl_builder *sparse_blocks(uint32_t blocks, uint32_t size, uint32_t inside, uint32_t between,
                          uint64_t seed, fl_error *error)
{
    uint32_t count = blocks * size;
    fl_builder *builder = builder_of_nodes(count, error);
    uint64_t random = fl_mix(seed);
    for (uint32_t i = 0; i < count * (inside + between) / 2; i++) {
        uint32_t source = fl_below(fl_next_random(&random), count);
        uint32_t target = fl_below(fl_next_random(&random), count);
        if (i < count * inside / 2)
            target = source / size * size + target % size;
        assert_true(source == target || fl_builder_edge(builder, source, target));
    }
    return builder;
}

fl_graph *graph_built_by(fl_builder *builder)
{
    fl_graph *graph = fl_builder_finish(builder, &(fl_warnings){0});
    fl_builder_free(builder);
    if (!graph)
        fail_with("the graph was not built");
    return graph;
}

fl_builder *builder_from(const fl_graph *graph, fl_error *error)
{
    const fl_network *network = &graph->network;
    fl_builder *builder = builder_of_nodes(network->node_count, error);
    for (const fl_edge *edge = network->edges; edge < network->edges + network->edge_count; edge++)
        assert_true(fl_builder_edge(builder, edge->source, edge->target));
    return builder;
}

double ami_between(const uint32_t *first, const uint32_t *second, uint32_t count)
{
    fl_error error;
    fl_agreement agreement;
    assert_succeeds(fl_measure_agreement(first, second, count, &agreement, &error), error);
    return agreement.ami;
}

double ami_with_blocks(const fl_result *result, uint32_t blocks, uint32_t size)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t count = blocks * size, *truth = fl_new(&scratch, uint32_t, count);
    for (uint32_t node = 0; node < count; node++)
        truth[node] = node / size;
    return ami_between(result->communities, truth, count);
}

uint32_t largest_community(const fl_result *result, const fl_graph *graph)
{
    uint32_t size = 0;
    for (uint32_t node = 0; node < graph->network.node_count; node++)
        size += result->communities[node] == 0;
    return size;
}

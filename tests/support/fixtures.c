#include "tests/support/fixtures.h"

#include "core/dictionary.h"
#include "core/random.h"

#include <stdio.h>

static fl_graph *finish(fl_builder *builder, const fl_error *error)
{
    fl_warnings warnings = {0};
    fl_graph *graph = fl_builder_finish(builder, &warnings);
    assert_succeeds(graph, *error);
    return graph;
}

static uint32_t next_node(fl_builder *builder, const char **cursor)
{
    fl_text id = {*cursor, strcspn(*cursor, "-: ")};
    *cursor += id.length;
    return fl_builder_node(builder, id, false);
}

fl_graph *graph_of(const char *description)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    for (const char *at = description; *at; at += strspn(at, " ")) {
        uint32_t source = next_node(builder, &at);
        if (*at != '-')
            continue;
        at++;
        uint32_t target = next_node(builder, &at);
        if (*at == ':')
            assert_true(
                fl_builder_weighted_edge(builder, source, target, strtod(at + 1, (char **)&at)));
        else
            assert_true(fl_builder_edge(builder, source, target));
    }
    return finish(builder, &error);
}

static fl_builder *builder_with_nodes(uint32_t count, fl_error *error)
{
    fl_builder *builder = fl_builder_new(NULL, error);
    for (uint32_t node = 0; node < count; node++)
        assert_int_equal(fl_builder_integer_node(builder, node), node);
    return builder;
}

fl_graph *ring_of_cliques(uint32_t cliques, uint32_t size)
{
    fl_error error;
    uint32_t count = cliques * size;
    FL_OWNED(fl_builder) builder = builder_with_nodes(count, &error);
    for (uint32_t node = 0; node < count; node++) {
        for (uint32_t other = node / size * size; other < node; other++)
            assert_true(fl_builder_edge(builder, other, node));
        if (node % size == size - 1)
            assert_true(fl_builder_edge(builder, node, (node + 1) % count));
    }
    return finish(builder, &error);
}

fl_graph *block_graph(uint32_t blocks, uint32_t size, double inside, double between, uint64_t seed)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = builder_with_nodes(blocks * size, &error);
    uint64_t random = fl_mix(seed);
    for (uint32_t node = 0; node < blocks * size; node++)
        for (uint32_t other = 0; other < node; other++)
            if (fl_unit(fl_next_random(&random)) < (node / size == other / size ? inside : between))
                assert_true(fl_builder_edge(builder, other, node));
    return finish(builder, &error);
}

static uint32_t node_of_json(fl_builder *builder, const json_t *id)
{
    return json_is_string(id) ? fl_builder_node(builder, fl_text_of(json_string_value(id)), true)
                              : fl_builder_integer_node(builder, json_integer_value(id));
}

static void add_truth(fl_builder *builder, uint32_t node, const json_t *truth)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", json_integer_value(truth));
    fl_scalar value = json_is_string(truth)
                          ? (fl_scalar){FL_STRING, fl_text_of(json_string_value(truth))}
                          : (fl_scalar){truth ? FL_NUMBER : FL_NULL, fl_text_of(digits)};
    assert_true(fl_builder_attribute(builder, node, fl_text_of("truth"), value));
}

fl_graph *graph_of_json(const json_t *document)
{
    fl_error error;
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, &error);
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(document, "nodes"), i, item)
        add_truth(builder, node_of_json(builder, json_object_get(item, "id")),
                  json_object_get(item, "truth"));
    json_array_foreach (json_object_get(document, "edges"), i, item) {
        uint32_t source = node_of_json(builder, json_array_get(item, 0));
        uint32_t target = node_of_json(builder, json_array_get(item, 1));
        const json_t *weight = json_array_get(item, 2);
        assert_true(
            weight ? fl_builder_weighted_edge(builder, source, target, json_number_value(weight))
                   : fl_builder_edge(builder, source, target));
    }
    return finish(builder, &error);
}

fl_graph *public_graph(const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "graphs/%s", name);
    json_auto_t *document = read_json_file(public_data_path(path));
    return graph_of_json(document);
}

uint32_t *truth_of(const fl_graph *graph, fl_arena *arena)
{
    fl_error error;
    FL_AUTO(fl_dictionary) names = {0};
    uint32_t attribute = fl_graph_find_attribute(graph, fl_text_of("truth"));
    assert_int_not_equal(attribute, FL_NONE);
    uint32_t *labels = fl_new(arena, uint32_t, graph->network.node_count);
    for (uint32_t node = 0; node < graph->network.node_count; node++) {
        fl_scalar value = fl_graph_attribute(graph, attribute, node);
        labels[node] = value.kind == FL_NULL ? FL_NONE : fl_dictionary_add(&names, value, &error);
    }
    return labels;
}

fl_params params_of(const fl_algorithm *algorithm, const char *settings)
{
    fl_error error;
    fl_params params = fl_params_of(algorithm->params);
    char name[40], value[40];
    for (int used; sscanf(settings, " %39[^=]=%39s%n", name, value, &used) == 2; settings += used) {
        const fl_param *spec = fl_params_find(&params, name, &error);
        assert_succeeds(spec, error);
        double number = strcmp(value, "true") == 0 ? 1 : strtod(value, NULL);
        assert_succeeds(spec->choices ? fl_params_choose(&params, name, value, &error)
                                      : fl_params_set(&params, name, number, &error),
                        error);
    }
    return params;
}

fl_result run_on_threads(const fl_algorithm *algorithm, const fl_graph *graph, const char *settings,
                         unsigned threads)
{
    fl_error error;
    fl_params params = params_of(algorithm, settings);
    FL_OWNED(fl_pool) pool = fl_pool_new(threads, &error);
    fl_result result;
    assert_succeeds(fl_run(algorithm, &graph->network, &params, pool, NULL, &result, &error),
                    error);
    return result;
}

bool has_warning(const fl_warnings *warnings, const char *code)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i].code, code) == 0)
            return true;
    return false;
}

void assert_same_columns(const fl_columns *first, const fl_columns *second)
{
    assert_int_equal(first->count, second->count);
    for (size_t i = 0; i < first->count; i++) {
        const fl_column *a = &first->items[i], *b = &second->items[i];
        assert_string_equal(a->name, b->name);
        size_t size = a->rows * a->width * fl_type_size(a->type);
        if (a->type != b->type || a->rows != b->rows || a->width != b->width ||
            (size > 0 && memcmp(a->values, b->values, size) != 0))
            fail_with("the column %s differs", a->name);
    }
}

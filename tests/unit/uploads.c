#include "tests/unit/uploads.h"

static void take_limit(options *query, const char *name, uint32_t *limit)
{
    const char *value = option_text(query, name);
    if (value)
        *limit = (uint32_t)strtoul(value, NULL, 10);
}

bool try_upload(fl_text body, const char *query, upload *parsed, fl_error *error)
{
    FL_AUTO(fl_arena) copies = {0};
    options given = {0};
    char *rest = query ? fl_duplicate(&copies, query, strlen(query) + 1, 1) : NULL;
    for (char *value; (value = strsep(&rest, "&"));) {
        const char *name = strsep(&value, "=");
        assert_succeeds(options_add(&given, name, value, error), *error);
    }
    read_options settings = {.builder.limits = FL_DEFAULT_LIMITS, .max_depth = 64};
    settings.with_envelope = option_text(&given, "envelope") != NULL;
    take_limit(&given, "max_nodes", &settings.builder.limits.max_nodes);
    take_limit(&given, "max_edges", &settings.builder.limits.max_edges);
    take_limit(&given, "max_id", &settings.builder.limits.max_id_bytes);
    body.bytes = fl_duplicate(&copies, body.bytes, body.length, 1);
    return read_options_from_query(&given, &settings, error) && options_finish(&given, error) &&
           read_upload(body, &settings, parsed, error);
}

upload upload_of(const char *body, const char *query)
{
    upload parsed = {0};
    fl_error error = {0};
    if (!try_upload(fl_text_of(body), query, &parsed, &error))
        fail_with("line %zu: %s\n%.2000s", error.line, error.message, body);
    return parsed;
}

upload upload_of_file(const char *path)
{
    FL_AUTO(fl_buffer) bytes = read_file(path);
    return upload_of(bytes.bytes, NULL);
}

static void describe_edge(const fl_graph *graph, uint32_t source, uint32_t target, double weight,
                          fl_buffer *text)
{
    fl_buffer_format(text, "%s%.*s-%.*s", text->length > 0 ? " " : "",
                     FL_QUOTE(fl_scalar_at(&graph->ids, source).text),
                     FL_QUOTE(fl_scalar_at(&graph->ids, target).text));
    if (weight != 1)
        fl_buffer_format(text, ":%g", weight);
}

void describe_graph(const fl_graph *graph, fl_buffer *text)
{
    const fl_network *network = &graph->network;
    fl_buffer_format(text, "%s", "");
    for (uint32_t e = 0; e < network->edge_count; e++)
        describe_edge(graph, network->edges[e].source, network->edges[e].target,
                      network->weights ? network->weights[e] : 1, text);
    for (uint32_t node = 0; node < network->node_count; node++) {
        if (network->loops && network->loops[node] > 0)
            describe_edge(graph, node, node, network->loops[node], text);
        else if (fl_degree(network, node) == 0)
            fl_buffer_format(text, "%s%.*s", text->length > 0 ? " " : "",
                             FL_QUOTE(fl_scalar_at(&graph->ids, node).text));
    }
}

void assert_attribute(const fl_graph *graph, const char *name, const char *expected)
{
    FL_AUTO(fl_buffer) values = {0};
    fl_buffer_format(&values, "%s", "");
    uint32_t attribute = fl_graph_find_attribute(graph, fl_text_of(name));
    for (uint32_t node = 0; attribute != FL_NONE && node < graph->ids.count; node++) {
        fl_scalar value = fl_graph_attribute(graph, attribute, node);
        fl_buffer_format(&values, "%s%.*s", node > 0 ? "," : "",
                         FL_QUOTE(value.kind == FL_NULL ? fl_text_of("") : value.text));
    }
    assert_string_equal(values.bytes, expected);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

void assert_readings(const reading *cases, size_t count)
{
    size_t wrong = 0;
    for (const reading *next = cases; next < cases + count; next++) {
        FL_AUTO(upload) parsed = upload_of(next->body, next->query);
        FL_AUTO(fl_buffer) graph = {0};
        FL_AUTO(fl_buffer) codes = {0};
        describe_graph(parsed.graph, &graph);
        for (size_t i = 0; i < parsed.warnings.count; i++)
            fl_buffer_format(&codes, "%s%s", i > 0 ? " " : "", parsed.warnings.items[i].code);
        if (strcmp(graph.bytes, next->graph) == 0 &&
            strcmp(or_empty(codes.bytes), or_empty(next->warnings)) == 0)
            continue;
        print_error("%s\ngave `%s` with warnings `%s`\n\n", next->body, graph.bytes,
                    or_empty(codes.bytes));
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

void assert_refusals(const refusal *cases, size_t count)
{
    size_t wrong = 0;
    for (const refusal *next = cases; next < cases + count; next++) {
        FL_AUTO(upload) parsed = {0};
        fl_error error = {0};
        if (!try_upload(fl_text_of(next->body), next->query, &parsed, &error) &&
            error.status == next->status && strcmp(error.code, next->code) == 0 &&
            error.line == next->line && strstr(error.message, next->says) &&
            strcmp(error.pointer, or_empty(next->pointer)) == 0)
            continue;
        print_error("%s\ngave status %d, %s, line %zu, pointer `%s`: %s\n\n", next->body,
                    error.status, or_empty(error.code), error.line, error.pointer, error.message);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

/* Feeds one reader, named by FUZZ_FORMAT. Besides what the sanitizers see, it aborts on an error
 * that is not fit to send, on a graph that breaks its limits or is not canonical, and where the
 * JSON reader and jansson disagree on what is JSON. */
#include "formats/read.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef FUZZ_FORMAT
#define FUZZ_FORMAT "json"
#endif

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "It is not true that %s.\n", what);
    abort();
}

static bool is_utf8(fl_text text)
{
    return fl_utf8_prefix(text) == text.length;
}

static void check_error(const fl_error *error, size_t size)
{
    require(error->status >= FL_MALFORMED && error->status <= FL_TOO_LARGE, "the input is blamed");
    require(error->code && error->message[0], "the error has a code and a message");
    require(is_utf8(fl_text_of(error->message)) && is_utf8(fl_text_of(error->pointer)),
            "the error is UTF-8");
    require(error->line <= size + 1, "the line is in the input");
}

static void check_graph(const fl_graph *graph, fl_limits limits)
{
    const fl_network *network = &graph->network;
    require(network->node_count <= limits.max_nodes && network->edge_count <= limits.max_edges,
            "the limits hold");
    for (uint32_t node = 0; node < network->node_count; node++) {
        fl_text id = fl_scalar_at(&graph->ids, node).text;
        require(is_utf8(id) && fl_graph_find_node(graph, id) == node, "an id leads to its node");
    }
    for (uint32_t e = 0; e < network->edge_count; e++) {
        fl_edge edge = network->edges[e];
        require(edge.source < edge.target && edge.target < network->node_count,
                "an edge joins two nodes");
        require(!network->weights || (network->weights[e] > 0 && isfinite(network->weights[e])),
                "a weight is positive and finite");
    }
    for (uint32_t i = 0; i < graph->attributes.values.count; i++)
        require(is_utf8(fl_scalar_at(&graph->attributes.values, i).text), "an attribute is UTF-8");
}

static void compare_with_jansson(fl_text text, bool accepted, const fl_error *error)
{
    json_error_t problem;
    json_t *tree = json_loadb(text.bytes, text.length, JSON_DECODE_ANY, &problem);
    if (tree && !accepted && !memchr(text.bytes, '\0', text.length))
        require(strcmp(error->code, "malformed_json") != 0, "what jansson takes is called JSON");
    /* We also take a byte-order mark, JSON Lines, numbers of any size, NaN and Infinity. */
    if (!tree && accepted)
        require(text.bytes[0] == '\xEF' ||
                    json_error_code(&problem) == json_error_end_of_input_expected ||
                    json_error_code(&problem) == json_error_numeric_overflow ||
                    memmem(text.bytes, text.length, "NaN", 3) ||
                    memmem(text.bytes, text.length, "Infinity", 8),
                "what jansson refuses is refused");
    json_decref(tree);
}

/* The size picks the options, so that every input is a plain file of its format. */
static read_options options_for(size_t size)
{
    static const read_options variants[16] = {
        {.weight = "none"},
        {.weight = "value", .header = HEADER_PRESENT},
        {.source = "2", .target = "1", .weight = "3"},
        {.source = "from", .header = HEADER_ABSENT},
        {.charset = "windows-1252", .builder.duplicates = FL_DUPLICATES_MAX},
    };
    read_options settings = variants[size % FL_COUNT(variants)];
    settings.format = size % FL_COUNT(variants) == 5 ? NULL : FUZZ_FORMAT;
    settings.builder.limits = (fl_limits){.max_nodes = 200, .max_edges = 200, .max_id_bytes = 100};
    settings.max_depth = 16;
    settings.with_envelope = size % 3 == 0;
    return settings;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fl_text text = {(const char *)data, size};
    read_options settings = options_for(size);
    require(read_memory_estimate(text, &settings) < 16 << 20, "a small input is estimated small");

    FL_AUTO(upload) parsed = {0};
    fl_error error = {0};
    bool accepted = read_upload(text, &settings, &parsed, &error);
    if (!accepted)
        check_error(&error, size);
    else if (parsed.graph)
        check_graph(parsed.graph, settings.builder.limits);
    else
        require(settings.with_envelope, "only an envelope may lack a graph");
    if (settings.format && strcmp(settings.format, "json") == 0 && !settings.charset)
        compare_with_jansson(text, accepted, &error);
    return 0;
}

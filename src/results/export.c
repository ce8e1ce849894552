/* Says what goes into an export: which nodes, and which of the result's fields. */
#include "formats/writers/drawing.h"
#include "results/order.h"
#include "results/reading.h"

static bool choose_format(drawing *picture, options *query, fl_error *error)
{
    unsigned format = DRAWING_JSON;
    if (!option_choice(query, "format", drawing_format_names, &format, error))
        return false;
    picture->format = format;
    return option_flag(query, "raw", &picture->raw, error);
}

/* In a community, the best-connected nodes are those with the most weight inside it. */
static bool choose_nodes(drawing *picture, reading *result, options *query)
{
    uint32_t community;
    uint64_t top = UINT32_MAX;
    if (!reading_community_filter(result, query, &community) ||
        !option_count(query, "top", UINT32_MAX, &top, result->error))
        return false;
    row_range nodes = {.count = result->network.node_count};
    if (community == FL_NONE && top >= nodes.count)
        return true;

    FL_AUTO(fl_arena) scratch = {0};
    if (!rows_keep_equal(&nodes, result->labels, community, &scratch, result->error))
        return false;
    if (top < nodes.count) {
        const double *strengths =
            reading_strengths(result, community == FL_NONE ? NULL : result->labels, &scratch);
        if (!fl_arena_ok(&scratch, result->error) ||
            !order_rows(&nodes, order_by_array, strengths, ORDER_FALLING, &scratch, result->error))
            return false;
        nodes.count = top;
    }
    bool *chosen = fl_new(result->arena, bool, result->network.node_count);
    for (size_t row = 0; chosen && row < nodes.count; row++)
        chosen[row_item(nodes, row)] = true;
    picture->chosen = chosen;
    return fl_arena_ok(result->arena, result->error);
}

stream *open_result_export(const outcome *source, options *query, fl_error *error)
{
    drawing picture = {.graph = source->graph};
    reading result;
    FL_OWNED(document) out = document_new(error);
    if (!out || !choose_format(&picture, query, error) ||
        !reading_open(&result, source, query, READING_KEYS, &out->arena, error) ||
        !choose_nodes(&picture, &result, query) ||
        !reading_add_node_fields(&result, &picture.node_fields) ||
        !reading_add_edge_fields(&result, &picture.edge_fields))
        return NULL;
    picture.weights = result.network.weights;
    return drawing_open(fl_take(out), &picture, error);
}

stream *open_graph_export(const fl_graph *graph, options *query, fl_error *error)
{
    drawing picture = {.graph = graph, .weights = graph->network.weights};
    if (!choose_format(&picture, query, error))
        return NULL;
    document *out = document_new(error);
    return out ? drawing_open(out, &picture, error) : NULL;
}

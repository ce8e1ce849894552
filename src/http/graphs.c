#include "http/handlers.h"

#include "http/intake.h"
#include "jobs/params_json.h"
#include "samples/samples.h"
#include "support/json.h"
#include "support/problem.h"

#include <inttypes.h>

static json_t *describe(const graph_record *graph)
{
    return json_pack("{s:s, s:I, s:I, s:I, s:b, s:I, s:o, s:s}", "id", graph->id, "nodes",
                     (json_int_t)graph->nodes, "edges", (json_int_t)graph->edges, "self_loops",
                     (json_int_t)graph->self_loops, "weighted", graph->weighted, "components",
                     (json_int_t)graph->components, "attributes",
                     json_loads(graph->attributes, JSON_ALLOW_NUL, NULL), "created_at",
                     clock_format(graph->created_at).text);
}

static bool save(exchange *call, const intake *taken)
{
    store *stored = call->shared->stored;
    bool created;
    if (!store_save_graph(stored, taken->graph, &created, &call->error))
        return false;
    const graph_record *graph =
        store_get_graph(stored, taken->graph->id, &call->arena, &call->error);
    if (!graph)
        return false;
    json_t *document = json_with(describe(graph), "warnings", warnings_document(&taken->warnings));
    reply_header(call, "Location", "/v1/graphs/%s", graph->id);
    return reply_json(call, created ? MHD_HTTP_CREATED : MHD_HTTP_OK, document);
}

bool post_graph(exchange *call)
{
    FL_AUTO(intake) taken = {0};
    return intake_read(call, false, &taken) && request_finish_query(call) && save(call, &taken);
}

/* The body is empty, the parameters, or {"params": ...} as for a job. */
static bool read_sample_params(exchange *call, const sample *source, fl_params *params)
{
    enum { MAX_BYTES = 64 << 10 };
    fl_text bytes = {call->content.small.bytes, call->content.length};
    json_error_t failure = {.text = "it is too long"};
    json_auto_t *document = bytes.length == 0 ? json_object() : NULL;
    if (bytes.length > 0 && bytes.length <= MAX_BYTES)
        document = json_loadb(bytes.bytes, bytes.length, JSON_REJECT_DUPLICATES, &failure);
    if (!json_is_object(document))
        return fl_fail(&call->error, FL_MALFORMED, "malformed_json",
                       "The body must be empty or a JSON object of parameters: %s.",
                       document ? "it is an array" : failure.text);
    json_t *inner = json_object_size(document) == 1 ? json_object_get(document, "params") : NULL;
    json_t *given = json_is_object(inner) ? inner : document;
    return params_merge_query(source->params, &call->query, given, &call->error) &&
           params_from_json(source->params, given, given == inner ? "/params" : "", params,
                            &call->error);
}

static pinned_graph *generate(exchange *call, const sample *source, const fl_params *params)
{
    fl_limits limits = graph_limits(call->shared->chosen);
    uint64_t bytes;
    if (!sample_plan(source, params, limits, &bytes, &call->error))
        return NULL;
    FL_AUTO(heavy_turn) turn = heavy_turn_take(call, bytes);
    FL_AUTO(reservation) memory = {0};
    if (!store_reserve(call->shared->stored, bytes, &memory, &call->error))
        return NULL;
    fl_graph *graph = sample_build(source, params, limits, &call->error);
    return graph ? store_adopt_graph(call->shared->stored, graph, &memory, &call->error) : NULL;
}

bool post_sample(exchange *call)
{
    const sample *source = sample_find(call->arguments[0], &call->error);
    fl_params params;
    if (!source || !read_sample_params(call, source, &params) || !request_finish_query(call))
        return false;
    FL_AUTO(intake) taken = {.graph = generate(call, source, &params)};
    return taken.graph && save(call, &taken);
}

bool list_graphs(exchange *call)
{
    store_page page;
    size_t count;
    if (!request_page(call, &page))
        return false;
    const graph_record *graphs =
        store_list_graphs(call->shared->stored, page, &count, &call->arena, &call->error);
    if (!graphs)
        return false;
    json_t *list = json_array();
    for (size_t i = 0; i < count && i + 1 < page.limit; i++)
        json_array_append_new(list, describe(&graphs[i]));
    json_t *next =
        count == page.limit ? json_sprintf("%" PRId64, graphs[count - 2].sequence) : json_null();
    return reply_json(call, MHD_HTTP_OK, json_pack("{s:o, s:o}", "graphs", list, "next", next));
}

bool get_graph(exchange *call)
{
    const graph_record *graph =
        store_get_graph(call->shared->stored, call->arguments[0], &call->arena, &call->error);
    return graph && reply_json(call, MHD_HTTP_OK, describe(graph));
}

bool delete_graph(exchange *call)
{
    bool cascade = false;
    call->reply.status = MHD_HTTP_NO_CONTENT;
    return option_flag(&call->query, "cascade", &cascade, &call->error) &&
           request_finish_query(call) &&
           store_delete_graph(call->shared->stored, call->arguments[0], cascade, &call->error);
}

bool export_graph(exchange *call)
{
    store *stored = call->shared->stored;
    const graph_record *record =
        store_get_graph(stored, call->arguments[0], &call->arena, &call->error);
    if (!record || reply_unchanged(call))
        return record != NULL;
    call->graphs[0] = store_pin_graph(stored, record->id, &call->error);
    if (!call->graphs[0])
        return false;
    const fl_graph *graph = call->graphs[0]->graph;
    uint64_t bytes = results_memory_estimate(graph);
    FL_AUTO(heavy_turn) turn = heavy_turn_take(call, bytes);
    return reply_reserve(call, bytes) &&
           reply_stream(call, open_graph_export(graph, &call->query, &call->error), "graph");
}

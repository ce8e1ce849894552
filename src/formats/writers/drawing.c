/* Node-link JSON, Cytoscape.js and CSV. Self-loops follow the edges, and in CSV the nodes that no
 * row has named come last, each with an empty target. */
#include "formats/writers/graph_tables.h"
#include "formats/writers/tabular.h"

const char *const drawing_format_names[] = {"json", "csv", "cytoscape", "graphml", NULL};

typedef struct {
    const char *before_nodes, *before_edges, *ending;
    const char *opening, *closing; /* of a node or an edge */
} json_dialect;

static const json_dialect node_link = {
    "{\"directed\":false,\"multigraph\":false,\"graph\":{},\"nodes\":[", "],\"links\":[", "]}\n",
    "{", "}"};

static const json_dialect cytoscape = {"{\"elements\":{\"nodes\":[", "],\"edges\":[", "]}}\n",
                                       "{\"data\":{", "}}"};

static bool compose_json(document *out, const fl_graph *graph, const graph_tables *tables,
                         const json_dialect *dialect, fl_error *error)
{
    const sparse_fields *attributes =
        graph_tables_attributes(graph, &tables->nodes, &out->arena, error);
    if (!attributes)
        return false;
    row_layout layout = tabular_json_layout;
    layout.omit_nulls = true;
    layout.opening = dialect->opening;
    layout.closing = dialect->closing;

    fl_buffer_print(&out->text, dialect->before_nodes);
    document_add_rows(out, &tables->nodes, attributes, &layout);
    fl_buffer_print(&out->text, dialect->before_edges);
    document_add_rows(out, &tables->edges, NULL, &layout);
    if (tables->edges.rows.count > 0 && tables->loops.rows.count > 0)
        fl_buffer_print(&out->text, ",");
    document_add_rows(out, &tables->loops, NULL, &layout);
    fl_buffer_print(&out->text, dialect->ending);
    return true;
}

/* Cytoscape's ids are always strings. */
static bool compose_cytoscape(document *out, const fl_graph *graph, graph_tables *tables,
                              fl_error *error)
{
    fl_scalars *ids = fl_duplicate(&out->arena, &graph->ids, 1, sizeof *ids);
    uint8_t *kinds = fl_new(&out->arena, uint8_t, graph->ids.count);
    if (!fl_arena_ok(&out->arena, error))
        return false;
    ids->kinds = memset(kinds, FL_STRING, ids->count);
    tables->nodes.fields[0] = field_naming(tables->nodes.fields[0], ids);
    for (size_t end = 0; end < 2; end++) {
        tables->edges.fields[end] = field_naming(tables->edges.fields[end], ids);
        tables->loops.fields[end] = field_naming(tables->loops.fields[end], ids);
    }
    return compose_json(out, graph, tables, &cytoscape, error);
}

/* Reads the node field in `context` at one end of an edge. */
static cell read_at_end(const field *self, size_t edge)
{
    const field *of_node = self->context;
    return of_node->read(of_node, ((const uint32_t *)self->values)[2 * edge]);
}

/* An edge list has no place for nodes, so their fields become source_NAME and target_NAME. */
static void add_node_field(graph_tables *tables, table *lone, const field *of_node, fl_arena *arena)
{
    const field *kept = fl_duplicate(arena, of_node, 1, sizeof *of_node);
    for (size_t end = 0; end < 2; end++) {
        field at_end = tables->edges.fields[end];
        size_t length = at_end.name.length + 1 + of_node->name.length;
        char *name = fl_new(arena, char, length);
        if (!name)
            return;
        char *rest = mempcpy(name, at_end.name.bytes, at_end.name.length);
        *rest = '_';
        memcpy(rest + 1, of_node->name.bytes, of_node->name.length);
        table_add(&tables->edges,
                  (field){{name, length}, read_at_end, .values = at_end.values, .context = kept});
        table_add(&tables->loops, *of_node);
        table_add(lone, end == 0 ? *of_node : field_of_nulls(""));
    }
}

static bool is_lone(const void *context, size_t node)
{
    const drawing *picture = context;
    const fl_network *network = &picture->graph->network;
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
        if (!picture->chosen || picture->chosen[network->neighbors[arc]])
            return false;
    return !network->loops || network->loops[node] == 0;
}

/* An edge between nodes named "source" and "target" would read as a repeated header, so it is
 * written the other way round. */
static void turn_header_lookalike(const fl_graph *graph, table *edges, fl_arena *arena)
{
    const fl_network *network = &graph->network;
    uint32_t source = fl_graph_find_node(graph, edges->fields[0].name);
    uint32_t target = fl_graph_find_node(graph, edges->fields[1].name);
    if (source == FL_NONE || target == FL_NONE)
        return;
    fl_edge *turned = fl_duplicate(arena, network->edges, network->edge_count, sizeof *turned);
    if (!turned)
        return;
    for (uint32_t edge = 0; edge < network->edge_count; edge++)
        if (turned[edge].source == source && turned[edge].target == target)
            turned[edge] = (fl_edge){target, source};
    edges->fields[0].values = &turned->source;
    edges->fields[1].values = &turned->target;
}

static bool compose_csv(document *out, const drawing *picture, graph_tables *tables,
                        fl_error *error)
{
    turn_header_lookalike(picture->graph, &tables->edges, &out->arena);
    table lone = {.rows = tables->nodes.rows};
    table_add(&lone, tables->nodes.fields[0]);
    while (lone.field_count < tables->edges.field_count)
        table_add(&lone, field_of_nulls(""));
    for (size_t i = 1; i < tables->nodes.field_count; i++)
        add_node_field(tables, &lone, &tables->nodes.fields[i], &out->arena);
    if (!rows_keep(&lone.rows, is_lone, picture, &out->arena, error))
        return false;
    tabular_add_csv_header(out, &tables->edges, picture->raw);
    tabular_add_csv_rows(out, &tables->edges, picture->raw);
    tabular_add_csv_rows(out, &tables->loops, picture->raw);
    tabular_add_csv_rows(out, &lone, picture->raw);
    return true;
}

static bool compose(document *out, const drawing *picture, fl_error *error)
{
    graph_tables tables = {0};
    if (!graph_tables_lay_out(&tables, picture, &out->arena, error))
        return false;
    switch (picture->format) {
    case DRAWING_CSV:
        return compose_csv(out, picture, &tables, error);
    case DRAWING_CYTOSCAPE:
        return compose_cytoscape(out, picture->graph, &tables, error);
    case DRAWING_GRAPHML:
        return graphml_compose(out, picture->graph, &tables, error);
    default:
        return compose_json(out, picture->graph, &tables, &node_link, error);
    }
}

stream *drawing_open(document *out, const drawing *picture, fl_error *error)
{
    static const struct {
        const char *content_type, *extension;
    } files[] = {
        [DRAWING_JSON] = {JSON_CONTENT_TYPE, "json"},
        [DRAWING_CSV] = {CSV_CONTENT_TYPE, "csv"},
        [DRAWING_CYTOSCAPE] = {JSON_CONTENT_TYPE, "cyjs"},
        [DRAWING_GRAPHML] = {"application/graphml+xml", "graphml"},
    };
    FL_OWNED(document) owned = out;
    if (!compose(out, picture, error))
        return NULL;
    return document_finish(fl_take(owned), files[picture->format].content_type,
                           files[picture->format].extension, error);
}

#include "formats/writers/graph_tables.h"

static bool is_chosen(const void *context, size_t node)
{
    const drawing *picture = context;
    return picture->chosen[node];
}

static bool joins_chosen(const void *context, size_t edge)
{
    const drawing *picture = context;
    fl_edge ends = picture->graph->network.edges[edge];
    return picture->chosen[ends.source] && picture->chosen[ends.target];
}

static bool has_loop(const void *context, size_t node)
{
    const double *loops = context;
    return loops[node] > 0;
}

static bool choose_rows(graph_tables *tables, const drawing *picture, fl_arena *arena,
                        fl_error *error)
{
    const fl_network *network = &picture->graph->network;
    tables->nodes.rows.count = network->node_count;
    tables->edges.rows.count = network->edge_count;
    if (picture->chosen && !(rows_keep(&tables->nodes.rows, is_chosen, picture, arena, error) &&
                             rows_keep(&tables->edges.rows, joins_chosen, picture, arena, error)))
        return false;
    if (!network->loops)
        return true;
    tables->loops.rows = tables->nodes.rows;
    return rows_keep(&tables->loops.rows, has_loop, network->loops, arena, error);
}

bool graph_tables_lay_out(graph_tables *tables, const drawing *picture, fl_arena *arena,
                          fl_error *error)
{
    const fl_network *network = &picture->graph->network;
    const fl_scalars *ids = &picture->graph->ids;
    table_add(&tables->nodes, field_naming(field_of_item("id"), ids));
    for (size_t i = 0; i < picture->node_fields.field_count; i++)
        table_add(&tables->nodes, picture->node_fields.fields[i]);

    table_add(&tables->edges, field_naming(field_of_source(network), ids));
    table_add(&tables->edges, field_naming(field_of_target(network), ids));
    table_add(&tables->loops, field_naming(field_of_item("source"), ids));
    table_add(&tables->loops, field_naming(field_of_item("target"), ids));
    if (picture->weights) {
        table_add(&tables->edges, field_of_array("weight", FL_F64, picture->weights));
        table_add(&tables->loops, field_of_array("weight", FL_F64, network->loops));
    }
    for (size_t i = 0; i < picture->edge_fields.field_count; i++) {
        table_add(&tables->edges, picture->edge_fields.fields[i]);
        table_add(&tables->loops, field_of_nulls(""));
    }
    return choose_rows(tables, picture, arena, error);
}

const sparse_fields *graph_tables_attributes(const fl_graph *graph, const table *nodes,
                                             fl_arena *arena, fl_error *error)
{
    const fl_attributes *attributes = &graph->attributes;
    uint32_t count = attributes->names.count, entry_count = attributes->values.count;
    sparse_fields *sparse = fl_new(arena, sparse_fields, 1);
    fl_text *names = fl_new(arena, fl_text, count);
    uint32_t *fields = fl_new(arena, uint32_t, entry_count);
    if (!fl_arena_ok(arena, error))
        return NULL;
    for (uint32_t attribute = 0; attribute < count; attribute++) {
        names[attribute] = table_attribute_name(nodes, graph, attribute, arena);
        for (uint32_t i = attributes->starts[attribute]; i < attributes->starts[attribute + 1]; i++)
            fields[i] = attribute;
    }
    *sparse = (sparse_fields){count, names, .fields = fields, .values = &attributes->values};
    return fl_group_by_label(attributes->nodes, entry_count, &sparse->entries, arena, error)
               ? sparse
               : NULL;
}

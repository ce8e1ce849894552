#include "store/contents.h"

#include <math.h>

static bool has_shape(const fl_column *column, fl_type type, size_t rows, size_t width)
{
    return column && column->type == type && column->rows == rows && column->width == width;
}

static bool read_scalars(const fl_columns *columns, const char *name, fl_scalars *scalars)
{
    if (!fl_columns_find_scalars(columns, name, scalars))
        return false;
    for (uint32_t i = 0; i < scalars->count; i++) {
        fl_scalar scalar = fl_scalar_at(scalars, i);
        if (fl_utf8_prefix(scalar.text) < scalar.text.length)
            return false;
    }
    return true;
}

/* ---- Graphs ---- */

void contents_of_graph(const fl_graph *graph, fl_columns *columns)
{
    const fl_network *network = &graph->network;
    fl_columns_borrow_scalars(columns, "ids", &graph->ids);
    fl_columns_borrow(columns, "edges", FL_NODE, network->edge_count, 2, network->edges);
    if (network->weights)
        fl_columns_borrow(columns, "weights", FL_F64, network->edge_count, 1, network->weights);
    if (network->loops)
        fl_columns_borrow(columns, "loops", FL_F64, network->node_count, 1, network->loops);

    const fl_attributes *attributes = &graph->attributes;
    if (attributes->names.count == 0)
        return;
    fl_columns_borrow_scalars(columns, "attributes.names", &attributes->names);
    fl_columns_borrow(columns, "attributes.starts", FL_U32, (size_t)attributes->names.count + 1, 1,
                      attributes->starts);
    fl_columns_borrow(columns, "attributes.nodes", FL_NODE, attributes->values.count, 1,
                      attributes->nodes);
    fl_columns_borrow_scalars(columns, "attributes.values", &attributes->values);
}

static bool read_edges(const fl_columns *columns, fl_network *network)
{
    const fl_column *column = fl_columns_find(columns, "edges");
    if (!column || !has_shape(column, FL_NODE, column->rows, 2) || column->rows > UINT32_MAX / 2)
        return false;
    network->edges = column->values;
    network->edge_count = (uint32_t)column->rows;

    uint64_t previous = 0;
    for (size_t i = 0; i < column->rows; i++) {
        fl_edge edge = network->edges[i];
        uint64_t key = (uint64_t)edge.source << 32 | edge.target;
        if (key <= previous || edge.source >= edge.target || edge.target >= network->node_count)
            return false;
        previous = key;
    }
    return true;
}

/* The column may be absent. */
static bool read_weights(const fl_columns *columns, const char *name, size_t count, bool allow_zero,
                         const double **weights)
{
    const fl_column *column = fl_columns_find(columns, name);
    if (!column)
        return true;
    if (!has_shape(column, FL_F64, count, 1))
        return false;
    const double *values = *weights = column->values;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]) || values[i] < 0 || (values[i] == 0 && !allow_zero))
            return false;
    return true;
}

static bool read_attributes(const fl_columns *columns, uint32_t node_count, fl_attributes *out)
{
    const fl_column *starts = fl_columns_find(columns, "attributes.starts");
    const fl_column *nodes = fl_columns_find(columns, "attributes.nodes");
    if (!starts)
        return true;
    if (!read_scalars(columns, "attributes.names", &out->names) ||
        !read_scalars(columns, "attributes.values", &out->values) ||
        !has_shape(starts, FL_U32, (size_t)out->names.count + 1, 1) ||
        !has_shape(nodes, FL_NODE, out->values.count, 1))
        return false;
    out->starts = starts->values;
    out->nodes = nodes->values;

    for (uint32_t attribute = 0; attribute < out->names.count; attribute++) {
        uint32_t begin = out->starts[attribute], end = out->starts[attribute + 1];
        if (begin > end || end > out->values.count)
            return false;
        for (uint32_t at = begin; at < end; at++)
            if (out->nodes[at] >= node_count ||
                (at > begin && out->nodes[at] <= out->nodes[at - 1]))
                return false;
    }
    return true;
}

static bool read_graph(const fl_columns *columns, fl_graph *graph, fl_error *error)
{
    fl_network *network = &graph->network;
    if (!read_scalars(columns, "ids", &graph->ids))
        return damaged(error, "its node ids are unreadable");
    network->node_count = graph->ids.count;
    if (!read_edges(columns, network))
        return damaged(error, "its edges are out of order or out of range");
    if (!read_weights(columns, "weights", network->edge_count, false, &network->weights) ||
        !read_weights(columns, "loops", network->node_count, true, &network->loops))
        return damaged(error, "its weights are out of range");
    if (!read_attributes(columns, network->node_count, &graph->attributes))
        return damaged(error, "its attributes are unreadable");
    return true;
}

fl_graph *contents_to_graph(fl_columns *columns, fl_error *error)
{
    FL_OWNED(fl_graph) graph = fl_new(&columns->arena, fl_graph, 1);
    if (!fl_arena_ok(&columns->arena, error))
        return NULL;
    graph->arena = columns->arena;
    columns->arena = (fl_arena){0};
    if (!read_graph(columns, graph, error) || !fl_graph_complete(graph, error))
        return NULL;
    return fl_take(graph);
}

/* ---- Results ---- */

typedef enum { ANY, ONE, NODES, EDGES } extent;
typedef enum { UNBOUNDED, BELOW_NODES, BELOW_NODES_OR_NONE } bound;
enum { ANY_TYPE = -1 };

typedef struct {
    const char *prefix;
    extent rows, width;
    int type;
    bound values;
} column_rule;

/* The first rule whose prefix fits a column's name is its rule. */
static const column_rule result_rules[] = {
    {"partition.community", NODES, ONE, FL_U32, BELOW_NODES},
    {"partition.", NODES, ONE, FL_F32, UNBOUNDED},
    {"edges.reliability", EDGES, ONE, FL_F32, UNBOUNDED},
    {"edges.kept", EDGES, ONE, FL_FLAG, UNBOUNDED},
    {"edges.", EDGES, ONE, ANY_TYPE, UNBOUNDED},
    {"levels.community", ANY, NODES, FL_U32, BELOW_NODES},
    {"memberships.node", ANY, ONE, FL_NODE, BELOW_NODES},
    {"memberships.community", ANY, ONE, FL_U32, BELOW_NODES},
    {"views.node", ANY, ONE, FL_NODE, BELOW_NODES},
    {"views.about", ANY, ONE, FL_NODE, BELOW_NODES},
    {"views.community", ANY, ONE, FL_U32, BELOW_NODES_OR_NONE},
    {"trajectory.opinions", ANY, NODES, ANY_TYPE, UNBOUNDED},
    {"trajectory.actions", ANY, NODES, ANY_TYPE, UNBOUNDED},
    {"truth.label", NODES, ONE, FL_U32, UNBOUNDED},
    {"", ANY, ANY, ANY_TYPE, UNBOUNDED},
};

static bool all_below(const fl_column *column, uint32_t limit, bool allow_none)
{
    const uint32_t *values = column->values;
    bool fit = true;
    for (size_t i = 0; i < column->rows * column->width; i++)
        fit &= values[i] < limit || (allow_none && values[i] == FL_NONE);
    return fit;
}

static bool obeys_rule(const fl_column *column, const fl_network *network)
{
    const column_rule *rule = result_rules;
    while (strncmp(column->name, rule->prefix, strlen(rule->prefix)) != 0)
        rule++;
    size_t sizes[] = {[ONE] = 1, [NODES] = network->node_count, [EDGES] = network->edge_count};
    if (!has_shape(column, rule->type == ANY_TYPE ? column->type : (fl_type)rule->type,
                   rule->rows == ANY ? column->rows : sizes[rule->rows],
                   rule->width == ANY ? column->width : sizes[rule->width]))
        return false;
    return (rule->values == UNBOUNDED && column->type != FL_NODE) ||
           all_below(column, network->node_count, rule->values == BELOW_NODES_OR_NONE);
}

/* The columns of one table have the same rows. `truth` is no table. */
static bool fits_table(const fl_column *column, const fl_columns *result)
{
    size_t prefix = strcspn(column->name, ".") + 1;
    const fl_column *first = result->items;
    while (strncmp(first->name, column->name, prefix) != 0)
        first++;
    return first->rows == column->rows || strncmp(column->name, "truth.", prefix) == 0;
}

bool contents_check_result(const fl_columns *result, const fl_graph *graph, fl_error *error)
{
    if (!fl_columns_find(result, "partition.community"))
        return damaged(error, "it has no partition");
    for (const fl_column *column = result->items; column < result->items + result->count; column++)
        if (!obeys_rule(column, &graph->network) || !fits_table(column, result))
            return damaged(error, "column %s does not fit the graph", column->name);

    const fl_column *labels = fl_columns_find(result, "truth.label");
    fl_scalars names;
    if (labels &&
        !(read_scalars(result, "truth.names", &names) && all_below(labels, names.count, true)))
        return damaged(error, "its true labels lack their names");
    return true;
}

/* The tables whose rows are in order of node. One node's rows are found by bisection. */
#include "results/tables.h"

enum { MAX_ATTRIBUTES = 64 };
_Static_assert(MAX_ATTRIBUTES + 4 <= TABLE_MAX_FIELDS, "the partition has four fields of its own");

static bool keep_community(reading *result, options *query, const uint32_t *communities,
                           row_range *rows)
{
    uint32_t wanted;
    return reading_community_filter(result, query, &wanted) &&
           rows_keep_equal(rows, communities, wanted, result->arena, result->error);
}

/* `shown` lists the attributes that have a field already, up to an FL_NONE. */
static bool add_attribute(const reading *result, fl_text name, uint32_t *shown, table *rows)
{
    const fl_graph *graph = result->source->graph;
    uint32_t attribute = fl_graph_find_attribute(graph, name);
    if (attribute == FL_NONE)
        return fl_fail(result->error, FL_INVALID, "unknown_attribute",
                       "The graph has no node attribute \"%.*s\"; /v1/graphs/%s lists them.",
                       FL_QUOTE(name), result->source->job->graph_id);
    size_t count = 0;
    for (; shown[count] != FL_NONE; count++)
        if (shown[count] == attribute)
            return true;
    if (count == MAX_ATTRIBUTES)
        return fl_fail(result->error, FL_INVALID, "too_many_attributes",
                       "A table shows at most %d attributes; an export has them all.",
                       MAX_ATTRIBUTES);
    shown[count] = attribute;
    shown[count + 1] = FL_NONE;
    fl_text heading = table_attribute_name(rows, graph, attribute, result->arena);
    table_add(rows, field_of_attribute(heading, graph, attribute));
    return true;
}

static bool add_attributes(const reading *result, const char *list, table *rows)
{
    const fl_graph *graph = result->source->graph;
    uint32_t shown[MAX_ATTRIBUTES + 1] = {FL_NONE};
    fl_text label = fl_text_of("label");
    if (fl_graph_find_attribute(graph, label) != FL_NONE &&
        !add_attribute(result, label, shown, rows))
        return false;
    while (list && *list) {
        /* A name with commas in it can come last. */
        fl_text name = fl_text_of(list);
        if (fl_graph_find_attribute(graph, name) == FL_NONE)
            name.length = strcspn(list, ",");
        if (!add_attribute(result, name, shown, rows))
            return false;
        list += name.length + (list[name.length] == ',');
    }
    return true;
}

bool tables_partition(reading *result, options *query, table *rows)
{
    uint32_t node;
    if (!reading_node_filter(result, query, &node))
        return false;
    rows->rows = node == FL_NONE ? (row_range){.count = result->network.node_count}
                                 : (row_range){.first = node, .count = 1};
    table_add(rows, field_naming(field_of_item("node"), &result->source->graph->ids));
    return reading_add_node_fields(result, rows) &&
           add_attributes(result, option_text(query, "attributes"), rows) &&
           keep_community(result, query, result->labels, &rows->rows);
}

static size_t count_below(const uint32_t *values, size_t count, uint32_t bound)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (values[middle] < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Keeps the rows where the stored `column`, which ascends over them, is `wanted`. */
static void narrow(const reading *result, const char *column, uint32_t wanted, row_range *rows)
{
    const uint32_t *values = fl_columns_values(result->source->columns, column);
    if (!values || wanted == FL_NONE)
        return;
    size_t begin = count_below(values + rows->first, rows->count, wanted);
    size_t end = count_below(values + rows->first, rows->count, wanted + 1);
    *rows = (row_range){.first = rows->first + begin, .count = end - begin};
}

bool tables_memberships(reading *result, options *query, table *rows)
{
    if (result->level != result->own_level)
        return fl_fail(result->error, FL_INVALID, "unknown_level",
                       "Memberships exist only at the job's own level, %u; see views for level %u.",
                       result->own_level, result->level);
    uint32_t node;
    if (!reading_node_filter(result, query, &node))
        return false;
    rows->rows.count = reading_add_stored_fields(result, "memberships", rows);
    narrow(result, "memberships.node", node, &rows->rows);
    return keep_community(result, query,
                          fl_columns_values(result->source->columns, "memberships.community"),
                          &rows->rows);
}

bool tables_views(reading *result, options *query, table *rows)
{
    uint32_t node;
    if (!reading_node_filter(result, query, &node))
        return false;
    rows->rows.count = reading_add_stored_fields(result, "views", rows);
    narrow(result, "views.level", result->level, &rows->rows);
    narrow(result, "views.node", node, &rows->rows);
    return true;
}

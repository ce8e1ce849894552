/* GraphML declares a type for each key, and cannot hold every character, so the nodes' text is
 * read once before anything is written. A key's id is its field's position after `n` or `e`. */
#include "formats/writers/graph_tables.h"

/* What an attribute's values need, as a set. */
enum { NEEDS_BOOLEAN = 1, NEEDS_LONG = 2, NEEDS_DOUBLE = 4, NEEDS_STRING = 8 };

/* An integer of more digits than this may not fit a long, and a double would round it. */
enum { LONG_DIGITS = 18 };

static uint8_t needs_of(fl_scalar value)
{
    if (value.kind != FL_NUMBER)
        return value.kind == FL_BOOLEAN ? NEEDS_BOOLEAN : NEEDS_STRING;
    if (!fl_text_is_integer(value.text))
        return NEEDS_DOUBLE;
    return value.text.length <= LONG_DIGITS ? NEEDS_LONG : NEEDS_STRING;
}

static const char *type_for_needs(uint8_t needs)
{
    switch (needs) {
    case NEEDS_BOOLEAN:
        return "boolean";
    case NEEDS_LONG:
        return "long";
    case NEEDS_DOUBLE:
    case NEEDS_DOUBLE | NEEDS_LONG:
        return "double";
    default:
        return "string";
    }
}

static const char *type_of_field(const field *column)
{
    if (column->type == FL_FLAG)
        return "boolean";
    return column->type == FL_F32 || column->type == FL_F64 ? "double" : "int";
}

/* Checks the text of `nodes`, and gathers `needs` by attribute. */
static bool survey(const fl_graph *graph, row_range nodes, const sparse_fields *attributes,
                   uint8_t *needs, fl_error *error)
{
    const fl_groups *entries = &attributes->entries;
    for (size_t row = 0; row < nodes.count; row++) {
        uint32_t node = (uint32_t)row_item(nodes, row);
        if (!cell_check_xml(fl_scalar_at(&graph->ids, node).text, "a node's id", error))
            return false;
        if (node >= entries->count)
            continue;
        for (uint32_t i = entries->starts[node]; i < entries->starts[node + 1]; i++) {
            fl_scalar value = fl_scalar_at(attributes->values, entries->members[i]);
            if (!cell_check_xml(value.text, "an attribute's value", error))
                return false;
            needs[attributes->fields[entries->members[i]]] |= needs_of(value);
        }
    }
    return true;
}

static void declare_key(fl_buffer *out, const char *element, size_t position, fl_text name,
                        const char *type)
{
    fl_buffer_format(out, "<key id=\"%c%zu\" for=\"%s\" attr.name=\"", element[0], position,
                     element);
    cell_write_text(out, name, SYNTAX_XML);
    fl_buffer_format(out, "\" attr.type=\"%s\"/>\n", type);
}

static void declare_fields(fl_buffer *out, const char *element, const table *rows, size_t first)
{
    for (size_t i = first; i < rows->field_count; i++)
        declare_key(out, element, i, rows->fields[i].name, type_of_field(&rows->fields[i]));
}

static bool declare_attributes(fl_buffer *out, const fl_graph *graph, const table *nodes,
                               const sparse_fields *attributes, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint8_t *needs = fl_new(&scratch, uint8_t, attributes->count);
    if (!fl_arena_ok(&scratch, error) || !survey(graph, nodes->rows, attributes, needs, error))
        return false;
    for (uint32_t i = 0; i < attributes->count; i++) {
        if (!needs[i])
            continue;
        if (!cell_check_xml(attributes->names[i], "an attribute's name", error))
            return false;
        declare_key(out, "node", nodes->field_count + i, attributes->names[i],
                    type_for_needs(needs[i]));
    }
    return true;
}

static void before_node_field(fl_buffer *out, fl_text name, size_t position)
{
    (void)name;
    if (position == 0)
        fl_buffer_print(out, " id=\"");
    else
        fl_buffer_format(out, "<data key=\"n%zu\">", position);
}

static void after_node_field(fl_buffer *out, size_t position)
{
    fl_buffer_print(out, position == 0 ? "\">" : "</data>");
}

static void before_edge_field(fl_buffer *out, fl_text name, size_t position)
{
    if (position < 2)
        fl_buffer_format(out, " %.*s=\"", FL_QUOTE(name));
    else
        fl_buffer_format(out, "<data key=\"e%zu\">", position);
}

static void after_edge_field(fl_buffer *out, size_t position)
{
    fl_buffer_print(out, position == 0 ? "\"" : position == 1 ? "\">" : "</data>");
}

bool graphml_compose(document *out, const fl_graph *graph, const graph_tables *tables,
                     fl_error *error)
{
    static const row_layout node_layout = {
        SYNTAX_XML, true, "<node", "</node>\n", "", before_node_field, after_node_field};
    static const row_layout edge_layout = {
        SYNTAX_XML, true, "<edge", "</edge>\n", "", before_edge_field, after_edge_field};

    fl_buffer_print(&out->text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    declare_fields(&out->text, "node", &tables->nodes, 1);
    const sparse_fields *attributes =
        graph_tables_attributes(graph, &tables->nodes, &out->arena, error);
    if (!attributes || !declare_attributes(&out->text, graph, &tables->nodes, attributes, error))
        return false;
    declare_fields(&out->text, "edge", &tables->edges, 2);

    fl_buffer_print(&out->text, "<graph edgedefault=\"undirected\">\n");
    document_add_rows(out, &tables->nodes, attributes, &node_layout);
    document_add_rows(out, &tables->edges, NULL, &edge_layout);
    document_add_rows(out, &tables->loops, NULL, &edge_layout);
    fl_buffer_print(&out->text, "</graph>\n</graphml>\n");
    return true;
}

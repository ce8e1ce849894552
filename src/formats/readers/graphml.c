/* GraphML, as Gephi, yEd, Cytoscape, NetworkX and igraph write it. Nested graphs are flattened,
 * and the nodes that hold them stay. */
#include "formats/readers/xml.h"

typedef struct {
    bool key_is_for[2]; /* by domain, for the open <key> */
    fl_buffer data_key;
    unsigned
        opaque_depth; /* of the open <data>, <default> or <port>, whose content is not GraphML */
    bool has_markup;
} graphml;

static void graphml_release(graphml *state)
{
    fl_buffer_release(&state->data_key);
}

static bool open_key(xml_reader *xml, const char **attributes)
{
    static const char *const domains[] = {[XML_FOR_NODES] = "node", [XML_FOR_EDGES] = "edge"};
    graphml *state = xml->state;
    const char *target = xml_attribute(attributes, "for");
    for (xml_domain domain = XML_FOR_NODES; domain <= XML_FOR_EDGES; domain++) {
        state->key_is_for[domain] =
            !target || strcmp(target, "all") == 0 || strcmp(target, domains[domain]) == 0;
        if (state->key_is_for[domain] && !xml_declare(xml, domain, xml_attribute(attributes, "id"),
                                                      xml_attribute(attributes, "attr.name"),
                                                      xml_attribute(attributes, "attr.type")))
            return false;
    }
    return true;
}

static bool open_opaque(xml_reader *xml, const char *key)
{
    graphml *state = xml->state;
    state->opaque_depth = xml->depth;
    state->has_markup = false;
    state->data_key.length = 0;
    fl_buffer_print(&state->data_key, key ? key : "");
    xml_collect_text(xml);
    return fl_buffer_ok(&state->data_key, xml->input->error);
}

static bool open_element(xml_reader *xml, const char *element, const char **attributes)
{
    graphml *state = xml->state;
    if (state->opaque_depth > 0) {
        state->has_markup = true;
        if (strcmp(element, "NodeLabel") == 0)
            xml_collect_text(xml);
        else if (xml->depth == state->opaque_depth + 1)
            xml_take_text(xml);
        return true;
    }
    if (strcmp(element, "edge") == 0) {
        const char *directed = xml_attribute(attributes, "directed");
        xml->input->directed |= directed && strcmp(directed, "true") == 0;
        const char *weight = xml_attribute(attributes, "weight"); /* not standard, but common */
        return xml_open_edge(xml, attributes) &&
               (!weight || xml_named_value(xml, LITERAL("weight"),
                                           (fl_scalar){FL_STRING, fl_text_of(weight)}));
    }
    if (strcmp(element, "data") == 0 || strcmp(element, "default") == 0 ||
        strcmp(element, "port") == 0)
        return open_opaque(xml, xml_attribute(attributes, "key"));
    if (strcmp(element, "node") == 0)
        return xml_open_node(xml, attributes);
    if (strcmp(element, "key") == 0)
        return open_key(xml, attributes);
    if (strcmp(element, "graph") == 0)
        return xml_open_graph(xml, xml_attribute(attributes, "edgedefault"));
    if (strcmp(element, "hyperedge") == 0)
        return reader_invalid(
            xml->input, "invalid_edge",
            "Hyperedges cannot be read. Replace them by edges between two nodes.");
    return true;
}

static bool close_opaque(xml_reader *xml, const char *element)
{
    graphml *state = xml->state;
    state->opaque_depth = 0;
    fl_text text = xml_take_text(xml);
    if (state->has_markup)
        return true;
    if (strcmp(element, "data") == 0)
        return xml_declared_value(xml, (fl_text){state->data_key.bytes, state->data_key.length},
                                  text);
    for (xml_domain domain = XML_FOR_NODES; domain <= XML_FOR_EDGES; domain++)
        if (strcmp(element, "default") == 0 && state->key_is_for[domain] &&
            !xml_declare_default(xml, domain, text))
            return false;
    return true;
}

static bool close_element(xml_reader *xml, const char *element)
{
    const graphml *state = xml->state;
    if (xml->depth == state->opaque_depth)
        return close_opaque(xml, element);
    if (state->opaque_depth > 0) /* yEd keeps a node's label in its drawing */
        return strcmp(element, "NodeLabel") != 0 || xml_node(xml) == FL_NONE ||
               reader_shown_label(xml->input, xml_node(xml), token_trim(xml_take_text(xml)));
    if (strcmp(element, "edge") == 0)
        return xml_close_edge(xml);
    return strcmp(element, "node") != 0 || xml_close_node(xml);
}

bool read_graphml(reader *input)
{
    static const xml_format format = {"graphml", open_element, close_element};
    FL_AUTO(graphml) state = {0};
    return xml_read(input, &format, &state);
}

/* GEXF 1.1 to 1.3. A graph that changes in time is read as all that it ever holds. */
#include "formats/readers/xml.h"

typedef struct {
    xml_domain domain; /* of the open <attributes> */
    size_t timed_values;
} gexf;

static bool give_named(xml_reader *xml, const char **attributes, const char *name)
{
    const char *value = xml_attribute(attributes, name);
    return !value ||
           xml_named_value(xml, fl_text_of(name), (fl_scalar){FL_STRING, fl_text_of(value)});
}

static bool open_value(xml_reader *xml, const char **attributes)
{
    gexf *state = xml->state;
    if (xml_node(xml) != FL_NONE &&
        (xml_attribute(attributes, "start") || xml_attribute(attributes, "end") ||
         xml_attribute(attributes, "timestamp"))) {
        state->timed_values++;
        return true;
    }
    const char *id = xml_attribute(attributes, "for"), *value = xml_attribute(attributes, "value");
    if (!id)
        id = xml_attribute(attributes, "id"); /* before version 1.1 */
    if (!id || !value)
        return reader_invalid(xml->input, "invalid_graph",
                              "An <attvalue> needs the attributes \"for\" and \"value\".");
    return xml_declared_value(xml, fl_text_of(id), fl_text_of(value));
}

static bool open_element(xml_reader *xml, const char *element, const char **attributes)
{
    gexf *state = xml->state;
    if (strcmp(element, "edge") == 0) {
        const char *type = xml_attribute(attributes, "type");
        xml->input->directed |= type && strcmp(type, "directed") == 0;
        return xml_open_edge(xml, attributes) && give_named(xml, attributes, "weight");
    }
    if (strcmp(element, "attvalue") == 0)
        return open_value(xml, attributes);
    if (strcmp(element, "node") == 0)
        return xml_open_node(xml, attributes) && give_named(xml, attributes, "label");
    if (strcmp(element, "graph") == 0)
        return xml_open_graph(xml, xml_attribute(attributes, "defaultedgetype"));
    if (strcmp(element, "attribute") == 0)
        return xml_declare(xml, state->domain, xml_attribute(attributes, "id"),
                           xml_attribute(attributes, "title"), xml_attribute(attributes, "type"));
    if (strcmp(element, "attributes") == 0) {
        const char *class = xml_attribute(attributes, "class");
        state->domain = class && strcmp(class, "edge") == 0 ? XML_FOR_EDGES : XML_FOR_NODES;
    } else if (strcmp(element, "default") == 0) {
        xml_collect_text(xml);
    }
    return true;
}

static bool close_element(xml_reader *xml, const char *element)
{
    const gexf *state = xml->state;
    if (strcmp(element, "edge") == 0)
        return xml_close_edge(xml);
    if (strcmp(element, "node") == 0)
        return xml_close_node(xml);
    return strcmp(element, "default") != 0 ||
           xml_declare_default(xml, state->domain, xml_take_text(xml));
}

bool read_gexf(reader *input)
{
    static const xml_format format = {"gexf", open_element, close_element};
    gexf state = {0};
    if (!xml_read(input, &format, &state))
        return false;
    if (state.timed_values > 0)
        fl_warn(input->warnings, "timed_values_dropped",
                "Dropped %zu values of node attributes that hold only for a time.",
                state.timed_values);
    return true;
}

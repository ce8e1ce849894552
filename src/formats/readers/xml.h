/* What GraphML and GEXF share: expat, nodes that may nest, edges, and declared attributes. */
#ifndef READERS_XML_H
#define READERS_XML_H

#include "core/dictionary.h"
#include "formats/readers/reader.h"

typedef enum { XML_FOR_NODES, XML_FOR_EDGES } xml_domain;

typedef struct xml_reader xml_reader;

/* Elements are named without their prefix. `attributes` alternates names and values. */
typedef struct {
    const char *root;
    bool (*open)(xml_reader *xml, const char *element, const char **attributes);
    bool (*close)(xml_reader *xml, const char *element);
} xml_format;

typedef struct {
    fl_dictionary ids;
    fl_buffer declarations, with_defaults;
} xml_declarations;

struct xml_reader {
    reader *input;
    void *state; /* the format's own */
    unsigned depth;

    /* The rest is private to xml.c. */
    const xml_format *format;
    struct XML_ParserStruct *parser;
    bool failed, collecting, has_graph, in_edge, defaults_due;
    fl_buffer text, open_nodes;
    uint32_t ends[2];
    edge_weight weight;
    const char *edge_at;

    xml_declarations declared[2];
    fl_scalar_list strings;
    size_t item, default_budget;
};

bool xml_read(reader *input, const xml_format *format, void *state);

/* NULL where it is absent. */
const char *xml_attribute(const char **attributes, const char *name);

/* Keeps the character data from here on, until it is taken. */
void xml_collect_text(xml_reader *xml);
fl_text xml_take_text(xml_reader *xml);

bool xml_open_graph(xml_reader *xml, const char *direction);
bool xml_open_node(xml_reader *xml, const char **attributes);
bool xml_close_node(xml_reader *xml);
bool xml_open_edge(xml_reader *xml, const char **attributes);
bool xml_close_edge(xml_reader *xml);

/* The innermost open node, or FL_NONE outside any or in an edge. */
uint32_t xml_node(const xml_reader *xml);

/* `name` and `type` may be NULL. A default belongs to the domain's latest declaration. */
bool xml_declare(xml_reader *xml, xml_domain domain, const char *id, const char *name,
                 const char *type);
bool xml_declare_default(xml_reader *xml, xml_domain domain, fl_text value);

/* These two give a value to the open edge or node: by its declaration's id, and by name. */
bool xml_declared_value(xml_reader *xml, fl_text id, fl_text value);
bool xml_named_value(xml_reader *xml, fl_text name, fl_scalar value);

#endif

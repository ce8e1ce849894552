/* Streams XML through expat in linear time. A document may not define anything in a DTD, and an
 * external one is never opened, so no entity can reach a file or outgrow the input. */
#include "formats/readers/xml.h"

#include <expat.h>

typedef struct {
    uint32_t name, fallback; /* in `strings` */
    fl_kind kind;
    size_t last_item; /* the last node or edge that gave it a value */
} declaration;

static void xml_reader_release(xml_reader *xml)
{
    XML_ParserFree(xml->parser);
    fl_buffer_release(&xml->text);
    fl_buffer_release(&xml->open_nodes);
    fl_scalar_list_release(&xml->strings);
    for (size_t domain = 0; domain < FL_COUNT(xml->declared); domain++) {
        fl_dictionary_release(&xml->declared[domain].ids);
        fl_buffer_release(&xml->declared[domain].declarations);
        fl_buffer_release(&xml->declared[domain].with_defaults);
    }
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return attributes[1];
    return NULL;
}

void xml_collect_text(xml_reader *xml)
{
    xml->text.length = 0;
    xml->collecting = true;
}

fl_text xml_take_text(xml_reader *xml)
{
    xml->collecting = false;
    return xml->text.length > 0 ? (fl_text){xml->text.bytes, xml->text.length} : LITERAL("");
}

static uint32_t keep_string(xml_reader *xml, fl_text text)
{
    bool kept = fl_scalar_list_add(&xml->strings, (fl_scalar){FL_STRING, text}, xml->input->error);
    return kept ? xml->strings.view.count - 1 : FL_NONE;
}

static fl_kind kind_of_type(const char *type)
{
    static const char *const numbers[] = {"int",   "integer", "long",       "short",      "byte",
                                          "float", "double",  "bigdecimal", "biginteger", NULL};
    fl_text name = fl_text_of(type ? type : "");
    if (token_is_any(name, numbers))
        return FL_NUMBER;
    return token_is(name, "boolean") ? FL_BOOLEAN : FL_STRING;
}

bool xml_declare(xml_reader *xml, xml_domain domain, const char *id, const char *name,
                 const char *type)
{
    reader *input = xml->input;
    xml_declarations *declared = &xml->declared[domain];
    if (!id)
        return reader_invalid(input, "invalid_graph", "An attribute's declaration needs an id.");
    fl_text title = fl_text_of(name ? name : id);
    if (title.length > input->settings->builder.limits.max_id_bytes)
        return fl_fail(input->error, FL_TOO_LARGE, "id_too_long",
                       "The attribute name \"%.*s...\" is longer than an id may be.",
                       FL_QUOTE(title));
    uint32_t count = declared->ids.entries.view.count;
    uint32_t index =
        fl_dictionary_add(&declared->ids, (fl_scalar){FL_STRING, fl_text_of(id)}, input->error);
    if (index < count)
        return reader_invalid(input, "duplicate_key",
                              "The attribute id \"%.80s\" is declared twice. Keep one.", id);
    declaration added = {index == FL_NONE ? FL_NONE : keep_string(xml, title), FL_NONE,
                         kind_of_type(type), 0};
    fl_buffer_append(&declared->declarations, &added, sizeof added);
    return added.name != FL_NONE && fl_buffer_ok(&declared->declarations, input->error);
}

static declaration *declaration_at(const xml_reader *xml, xml_domain domain, uint32_t index)
{
    return (declaration *)xml->declared[domain].declarations.bytes + index;
}

bool xml_declare_default(xml_reader *xml, xml_domain domain, fl_text value)
{
    xml_declarations *declared = &xml->declared[domain];
    if (declared->ids.entries.view.count == 0 || token_trim(value).length == 0)
        return true;
    uint32_t index = declared->ids.entries.view.count - 1, kept = keep_string(xml, value);
    declaration_at(xml, domain, index)->fallback = kept;
    fl_buffer_append(&declared->with_defaults, &index, sizeof index);
    return kept != FL_NONE && fl_buffer_ok(&declared->with_defaults, xml->input->error);
}

uint32_t xml_node(const xml_reader *xml)
{
    size_t count = xml->open_nodes.length / sizeof(uint32_t);
    return count > 0 && !xml->in_edge ? ((uint32_t *)xml->open_nodes.bytes)[count - 1] : FL_NONE;
}

bool xml_named_value(xml_reader *xml, fl_text name, fl_scalar value)
{
    if (xml->in_edge)
        return reader_offer_weight(xml->input, &xml->weight, name,
                                   (fl_scalar){value.kind, token_trim(value.text)});
    return xml_node(xml) == FL_NONE || reader_attribute(xml->input, xml_node(xml), name, value);
}

static fl_scalar typed(fl_kind kind, fl_text text)
{
    fl_text trimmed = token_trim(text);
    if (kind == FL_NUMBER)
        return token_numeric_scalar(trimmed);
    if (kind == FL_BOOLEAN && (token_is(trimmed, "true") || token_is(trimmed, "1")))
        return (fl_scalar){FL_BOOLEAN, LITERAL("true")};
    if (kind == FL_BOOLEAN && (token_is(trimmed, "false") || token_is(trimmed, "0")))
        return (fl_scalar){FL_BOOLEAN, LITERAL("false")};
    return (fl_scalar){FL_STRING, text};
}

static bool give_value(xml_reader *xml, declaration *attribute, fl_text value)
{
    attribute->last_item = xml->item;
    return xml_named_value(xml, fl_scalar_at(&xml->strings.view, attribute->name).text,
                           typed(attribute->kind, value));
}

bool xml_declared_value(xml_reader *xml, fl_text id, fl_text value)
{
    xml_domain domain = xml->in_edge ? XML_FOR_EDGES : XML_FOR_NODES;
    uint32_t index = fl_dictionary_find(&xml->declared[domain].ids, id);
    if (index == FL_NONE)
        return xml_named_value(xml, id, (fl_scalar){FL_STRING, value});
    return give_value(xml, declaration_at(xml, domain, index), value);
}

/* Defaults times nodes can be far more than the input, so they are paid for from a budget. */
static bool give_defaults(xml_reader *xml)
{
    xml_domain domain = xml->in_edge ? XML_FOR_EDGES : XML_FOR_NODES;
    const fl_buffer *list = &xml->declared[domain].with_defaults;
    for (size_t i = 0; xml->defaults_due && i < list->length / sizeof(uint32_t); i++) {
        declaration *attribute = declaration_at(xml, domain, ((uint32_t *)list->bytes)[i]);
        if (attribute->last_item == xml->item || (xml->in_edge && xml->weight.rank > 0))
            continue;
        fl_text value = fl_scalar_at(&xml->strings.view, attribute->fallback).text;
        size_t cost = value.length + 32;
        if (cost > xml->default_budget)
            return fl_fail(xml->input->error, FL_TOO_LARGE, "too_many_defaults",
                           "The attributes' defaults add up to many times the size of the file. "
                           "Remove those that are not needed.");
        xml->default_budget -= cost;
        if (!give_value(xml, attribute, value))
            return false;
    }
    xml->defaults_due = false;
    return true;
}

bool xml_open_graph(xml_reader *xml, const char *direction)
{
    xml->input->directed |= direction && strcmp(direction, "directed") == 0;
    if (xml_node(xml) != FL_NONE)
        return true;
    if (xml->has_graph)
        return reader_refuse_second_graph(xml->input);
    xml->has_graph = true;
    return true;
}

static uint32_t node_named_by(xml_reader *xml, const char **attributes, const char *name)
{
    const char *id = xml_attribute(attributes, name);
    if (id)
        return fl_builder_node(xml->input->builder, fl_text_of(id), false);
    fl_set_error(xml->input->error, FL_INVALID, "invalid_graph",
                 "This element needs the attribute \"%s\".", name);
    return FL_NONE;
}

static bool open_item(xml_reader *xml)
{
    if (xml->in_edge)
        return reader_invalid(xml->input, "invalid_graph", "An edge may not hold nodes or edges.");
    if (!give_defaults(xml))
        return false;
    xml->item++;
    xml->defaults_due = true;
    return true;
}

bool xml_open_node(xml_reader *xml, const char **attributes)
{
    uint32_t node = open_item(xml) ? node_named_by(xml, attributes, "id") : FL_NONE;
    fl_buffer_append(&xml->open_nodes, &node, sizeof node);
    return reader_list_node(xml->input, node) && fl_buffer_ok(&xml->open_nodes, xml->input->error);
}

bool xml_close_node(xml_reader *xml)
{
    bool given = give_defaults(xml);
    xml->open_nodes.length -= sizeof(uint32_t);
    return given;
}

bool xml_open_edge(xml_reader *xml, const char **attributes)
{
    if (!open_item(xml))
        return false;
    xml->in_edge = true;
    xml->weight = (edge_weight){0};
    xml->edge_at = xml->input->at;
    return (xml->ends[0] = node_named_by(xml, attributes, "source")) != FL_NONE &&
           (xml->ends[1] = node_named_by(xml, attributes, "target")) != FL_NONE;
}

bool xml_close_edge(xml_reader *xml)
{
    xml->input->at = xml->edge_at;
    bool given = give_defaults(xml);
    xml->in_edge = false;
    return given && reader_edge(xml->input, xml->ends[0], xml->ends[1], xml->weight);
}

/* The newest expat deprecates these two for 64-bit forms, which Debian 12's does not have. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static unsigned long column_of(const xml_reader *xml)
{
    return (unsigned long)XML_GetCurrentColumnNumber(xml->parser) + 1;
}

static void note_place(xml_reader *xml)
{
    XML_Index index = XML_GetCurrentByteIndex(xml->parser);
    xml->input->at = xml->input->text.bytes + FL_MAX(index, 0);
}

#pragma GCC diagnostic pop

static void stop_unless(xml_reader *xml, bool succeeded)
{
    if (succeeded)
        return;
    xml->failed = true;
    XML_StopParser(xml->parser, XML_FALSE);
}

static const char *without_prefix(const char *element)
{
    const char *colon = strchr(element, ':');
    return colon ? colon + 1 : element;
}

static bool open_element(xml_reader *xml, const char *element, const char **attributes)
{
    reader *input = xml->input;
    if (++xml->depth > input->settings->max_depth)
        return reader_refuse_depth(input);
    if (xml->depth == 1 && strcmp(element, xml->format->root) != 0)
        return fl_fail(input->error, FL_UNSUPPORTED, "unsupported_format",
                       "XML must be GraphML or GEXF, but this starts with <%.80s> and not <%s>.",
                       element, xml->format->root);
    return xml->format->open(xml, element, attributes);
}

/* expat may call these a few more times after it is told to stop. */
static void on_open(void *argument, const char *element, const char **attributes)
{
    xml_reader *xml = argument;
    if (xml->failed)
        return;
    note_place(xml);
    stop_unless(xml, open_element(xml, without_prefix(element), attributes));
}

static void on_close(void *argument, const char *element)
{
    xml_reader *xml = argument;
    if (xml->failed)
        return;
    stop_unless(xml, xml->format->close(xml, without_prefix(element)));
    xml->depth--;
}

static void on_text(void *argument, const char *bytes, int length)
{
    xml_reader *xml = argument;
    if (xml->failed || !xml->collecting)
        return;
    fl_buffer_append(&xml->text, bytes, (size_t)length);
    stop_unless(xml, fl_buffer_ok(&xml->text, xml->input->error));
}

static void on_doctype(void *argument, const char *name, const char *system_id,
                       const char *public_id, int has_definitions)
{
    (void)name, (void)system_id, (void)public_id;
    xml_reader *xml = argument;
    note_place(xml);
    stop_unless(xml, !has_definitions ||
                         reader_malformed(xml->input, "malformed_xml",
                                          "A DOCTYPE that defines entities or anything else is not "
                                          "allowed. Remove it, and write the entities out."));
}

static void on_unknown_entity(void *argument, const char *name, int is_parameter)
{
    (void)is_parameter;
    xml_reader *xml = argument;
    note_place(xml);
    stop_unless(xml, reader_malformed(xml->input, "malformed_xml",
                                      "The entity &%.80s; is not one of XML's own. Write it out.",
                                      name));
}

static bool parse(xml_reader *xml)
{
    /* expat counts in int, and scans a token again for each piece that it spans. */
    enum { PIECE = 64 << 20 };
    fl_text rest = xml->input->text;
    enum XML_Status status;
    do {
        size_t length = FL_MIN(rest.length, PIECE);
        status = XML_Parse(xml->parser, rest.bytes, (int)length, length == rest.length);
        rest = token_after(rest, length);
    } while (status == XML_STATUS_OK && rest.length > 0);
    if (status == XML_STATUS_OK || xml->failed)
        return !xml->failed;
    if (XML_GetErrorCode(xml->parser) == XML_ERROR_NO_MEMORY) {
        fl_set_out_of_memory(xml->input->error);
        return false;
    }
    note_place(xml);
    return reader_malformed(xml->input, "malformed_xml",
                            "This is not valid XML: %s, at column %lu. If it is not meant to be "
                            "XML, name its format with format=.",
                            XML_ErrorString(XML_GetErrorCode(xml->parser)), column_of(xml));
}

bool xml_read(reader *input, const xml_format *format, void *state)
{
    FL_AUTO(xml_reader) xml = {
        .input = input,
        .state = state,
        .format = format,
        .parser = XML_ParserCreate("UTF-8"), /* whatever it declares, it has been converted */
        .default_budget = (1 << 20) + 4 * input->text.length,
    };
    if (!xml.parser) {
        fl_set_out_of_memory(input->error);
        return false;
    }
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, on_open, on_close);
    XML_SetCharacterDataHandler(xml.parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
    XML_SetSkippedEntityHandler(xml.parser, on_unknown_entity);
    return parse(&xml) &&
           (xml.has_graph || reader_invalid(input, "no_graph", "The XML has no <graph> element."));
}

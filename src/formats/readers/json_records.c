/* One JSON object as a flat record of named scalars, and the nodes that such records describe.
 * Linear time; memory for one record. */
#include "formats/readers/json_records.h"

#include "core/dictionary.h"

void json_reader_release(json_reader *records)
{
    fl_buffer_release(&records->outer);
    fl_buffer_release(&records->inner);
    fl_buffer_release(&records->columns);
}

bool records_refuse(json_reader *records, const char *expectation)
{
    scanner *json = &records->json;
    scan_peek(json);
    const char *start = json->at;
    if (!scan_skip(json))
        return false;
    records->input->at = start;
    fl_text found = {start, FL_MIN((size_t)(json->at - start), 40)};
    return reader_invalid(records->input, "invalid_graph", "%s, but this is `%.*s`.", expectation,
                          (int)fl_utf8_prefix(found), start);
}

void records_start(json_reader *records)
{
    records->outer.length = records->inner.length = 0;
    records->input->at = records->record_at = records->json.at;
}

static inline bool take_scalar(json_reader *records, fl_buffer *fields, fl_text name)
{
    field *taken = (field *)fl_buffer_room(fields, sizeof(field));
    if (!taken)
        return fl_buffer_ok(fields, records->input->error);
    taken->name = name;
    taken->at = records->json.at;
    fields->length += sizeof(field);
    return scan_scalar(&records->json, &taken->value);
}

/* A nested value is no attribute. It stays as a null with its JSON for a text, so that whoever
 * wants it as an id or a weight can refuse it. */
static bool take_container(json_reader *records, fl_buffer *fields, fl_text name)
{
    const char *start = records->json.at;
    if (!scan_skip(&records->json))
        return false;
    field taken = {name, {FL_NULL, token_between(start, records->json.at)}, start};
    fl_buffer_append(fields, &taken, sizeof taken);
    return fl_buffer_ok(fields, records->input->error);
}

static bool take_inner_object(json_reader *records)
{
    scanner *json = &records->json;
    fl_text name;
    for (size_t index = 0; scan_member(json, index, &name); index++)
        if (!(scan_at_container(json) ? take_container(records, &records->inner, name)
                                      : take_scalar(records, &records->inner, name)))
            return false;
    return !json->failed;
}

bool records_take_value(json_reader *records, fl_text name)
{
    static const char *const holders[] = {"data", "attributes", "metadata", NULL};
    if (!scan_at_container(&records->json))
        return take_scalar(records, &records->outer, name);
    if (scan_peek(&records->json) == '{' && token_is_any(name, holders))
        return take_inner_object(records);
    return take_container(records, &records->outer, name);
}

bool records_take_object(json_reader *records)
{
    records_start(records);
    fl_text name;
    for (size_t index = 0; scan_member(&records->json, index, &name); index++)
        if (!records_take_value(records, name))
            return false;
    return !records->json.failed;
}

bool records_find(json_reader *records, const fl_buffer *fields, const char *name,
                  const field **found)
{
    *found = NULL;
    size_t count, length = strlen(name);
    const field *all = records_fields(fields, &count), *exact = NULL, *other_case = NULL;
    for (size_t i = 0; i < count; i++) {
        if (all[i].name.length != length || ((all[i].name.bytes[0] ^ name[0]) & ~0x20))
            continue;
        bool is_exact = memcmp(all[i].name.bytes, name, length) == 0;
        if (!is_exact && !token_is(all[i].name, name))
            continue;
        const field **slot = is_exact ? &exact : &other_case;
        if (*slot && !fl_text_equal((*slot)->value.text, all[i].value.text)) {
            records->input->at = all[i].at;
            return reader_refuse_repeat(records->input, all[i].name);
        }
        *slot = &all[i];
    }
    *found = exact ? exact : other_case;
    return true;
}

bool records_refuse_id(json_reader *records, const field *holder)
{
    fl_text found = holder->value.text.length > 0 ? holder->value.text : LITERAL("null");
    records->input->at = holder->at;
    return reader_invalid(records->input, "invalid_id",
                          "A node's id must be a string or a number, but this is `%.*s`.",
                          FL_QUOTE(found));
}

static uint32_t records_node(json_reader *records, const field *holder)
{
    fl_scalar id;
    if (!records_id(records, holder, &id))
        return FL_NONE;
    return fl_builder_node(records->input->builder, id.text, id.kind == FL_STRING);
}

/* Whether one of the record's own fields hides an inner one. Only the first few are asked, which
 * keeps the time linear; past them the builder refuses a name with two values. */
static bool is_hidden(const json_reader *records, fl_text name)
{
    size_t count;
    const field *outer = records_fields(&records->outer, &count);
    for (size_t i = 0; i < FL_MIN(count, 32); i++)
        if (fl_text_equal(outer[i].name, name))
            return true;
    return false;
}

/* Lists the node, with every field of the record but those named as `id` is for attributes. */
static bool describe_node(json_reader *records, uint32_t node, const field *id)
{
    reader *input = records->input;
    if (!reader_list_node(input, node))
        return false;
    const fl_buffer *parts[] = {&records->outer, &records->inner};
    for (size_t part = 0; part < FL_COUNT(parts); part++) {
        size_t count;
        const field *fields = records_fields(parts[part], &count);
        for (size_t i = 0; i < count; i++) {
            if ((id && fl_text_equal(fields[i].name, id->name)) ||
                (part > 0 && is_hidden(records, fields[i].name)))
                continue;
            input->at = fields[i].at;
            if (!reader_attribute(input, node, fields[i].name, fields[i].value))
                return false;
        }
    }
    return true;
}

/* An id that only `data` has makes this a Cytoscape element, whose own fields are its styling. */
static bool find_id(json_reader *records, const field **id)
{
    if (!records_find(records, &records->outer, "id", id) ||
        (!*id && !records_find(records, &records->outer, "key", id)))
        return false;
    if (*id)
        return true;
    if (!records_find(records, &records->inner, "id", id))
        return false;
    if (*id)
        records->outer.length = 0;
    return true;
}

static bool refuse_mixed_ids(json_reader *records)
{
    return reader_invalid(records->input, "invalid_graph",
                          "Some nodes have an \"id\" and some have none. Give every node one, or "
                          "none if the edges' ends are positions in \"nodes\".");
}

bool records_add_node(json_reader *records)
{
    const field *id;
    if (!find_id(records, &id))
        return false;
    return id ? describe_node(records, records_node(records, id), id) : refuse_mixed_ids(records);
}

/* Takes an id, or [id, {attributes}] as NetworkX's nodes(data=True) gives. */
static bool take_bare_node(json_reader *records)
{
    scanner *json = &records->json;
    records_start(records);
    if (scan_peek(json) != '[')
        return records_take_value(records, LITERAL("id"));
    for (size_t index = 0; scan_item(json, index); index++) {
        if (index > 1 || (index == 1 && scan_peek(json) != '{'))
            return records_refuse(records, "Only an object of attributes may follow a node's id");
        if (!records_take_value(records, index == 0 ? LITERAL("id") : LITERAL("data")))
            return false;
    }
    return !json->failed;
}

static bool take_node(json_reader *records)
{
    return scan_peek(&records->json) == '{' ? records_take_object(records)
                                            : take_bare_node(records);
}

static bool find_name(json_reader *records, const field **name)
{
    if (!records_find(records, &records->outer, "name", name) ||
        (!*name && !records_find(records, &records->inner, "name", name)))
        return false;
    if (*name && ((*name)->value.kind == FL_NULL || (*name)->value.kind == FL_BOOLEAN ||
                  (*name)->value.text.length == 0))
        *name = NULL;
    return true;
}

/* Looks ahead to learn what the ends of edges mean: ids if the first node has one, and otherwise
 * positions, or names too where each node has its own. */
static bool choose_ends(json_reader *records)
{
    scanner *json = &records->json, start = *json;
    FL_AUTO(fl_dictionary) names = {0};
    for (size_t index = 0; scan_item(json, index); index++) {
        const field *id, *name;
        if (!take_node(records) || !find_id(records, &id) || !find_name(records, &name))
            return false;
        if (id)
            break;
        fl_scalar text;
        uint32_t number = FL_NONE;
        if (name && (!records_id(records, name, &text) ||
                     (number = fl_dictionary_add(&names, text, json->input->error)) == FL_NONE))
            return false;
        records->has_numeric_name |= name && token_is_number(name->value.text);
        records->ends = number == index ? ENDS_ARE_POSITIONS_OR_NAMES : ENDS_ARE_POSITIONS;
        if (number != index || index > records->input->settings->builder.limits.max_nodes)
            break;
    }
    if (json->failed)
        return false;
    *json = start;
    return true;
}

static bool add_node_without_id(json_reader *records, size_t position)
{
    const field *id, *name;
    if (!find_id(records, &id) || !find_name(records, &name))
        return false;
    if (id)
        return refuse_mixed_ids(records);
    if (records->ends == ENDS_ARE_POSITIONS_OR_NAMES && name)
        return describe_node(records, records_node(records, name), name);
    return describe_node(records,
                         fl_builder_integer_node(records->input->builder, (int64_t)position), NULL);
}

/* JSON Graph Format 2 keys its nodes by their ids. */
static bool read_keyed_nodes(json_reader *records)
{
    scanner *json = &records->json;
    fl_text id;
    for (size_t index = 0; scan_member(json, index, &id); index++) {
        if (scan_peek(json) != '{')
            return records_refuse(records, "A node under its id must be an object");
        if (!records_take_object(records) ||
            !describe_node(records, fl_builder_node(records->input->builder, id, true), NULL))
            return false;
    }
    return !json->failed;
}

bool records_read_nodes(json_reader *records)
{
    scanner *json = &records->json;
    if (scan_peek(json) == '{')
        return read_keyed_nodes(records);
    if (scan_peek(json) != '[')
        return records_refuse(records, "\"nodes\" must be an array or an object");
    if (!choose_ends(records))
        return false;
    for (size_t index = 0; scan_item(json, index); index++)
        if (!take_node(records) ||
            !(records->ends == ENDS_ARE_IDS ? records_add_node(records)
                                            : add_node_without_id(records, index)))
            return false;
    return !json->failed;
}

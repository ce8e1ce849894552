/* The edges of JSON: arrays, objects, and NetworkX's adjacency lists. Linear time. */
#include "formats/readers/json_records.h"

#include "formats/readers/column_names.h"
#include "formats/readers/json_shape.h"

#include <inttypes.h>

static uint32_t node_at_position(json_reader *records, fl_scalar end)
{
    reader *input = records->input;
    bool may_be_name = records->ends == ENDS_ARE_POSITIONS_OR_NAMES && end.kind == FL_STRING;
    uint32_t named = may_be_name ? fl_builder_find_node(input->builder, end.text) : FL_NONE;
    if (named != FL_NONE)
        return named;
    uint64_t position;
    if (!(may_be_name && records->has_numeric_name) && token_count(end.text, &position) &&
        position < input->listed_nodes)
        return (uint32_t)position;
    fl_set_error(input->error, FL_INVALID, "unknown_node",
                 "\"%.*s\" is not a node. The %" PRIu32 " nodes have no \"id\", so an end must be "
                 "their position from 0 as a number, or their \"name\" if each has its own.",
                 FL_QUOTE(end.text), input->listed_nodes);
    return FL_NONE;
}

static uint32_t node_of_end(json_reader *records, fl_scalar end)
{
    if (records->ends != ENDS_ARE_IDS)
        return node_at_position(records, end);
    return fl_builder_node(records->input->builder, end.text, end.kind == FL_STRING);
}

/* D3's simulation replaces the ends of its links by the nodes themselves. */
static bool end_of_object(json_reader *records, const field *end, fl_scalar *id)
{
    FL_AUTO(json_reader) nested = {.input = records->input, .json = records->json};
    nested.json.at = end->at;
    const field *inner;
    return records_take_object(&nested) &&
           records_find(&nested, &nested.outer, records->ends == ENDS_ARE_IDS ? "id" : "index",
                        &inner) &&
           records_id(records, inner ? inner : end, id);
}

static inline bool end_of_field(json_reader *records, const field *end, fl_scalar *id)
{
    return *end->at == '{' ? end_of_object(records, end, id) : records_id(records, end, id);
}

static bool add_edge_now(json_reader *records, const fl_scalar ends[2], edge_weight weight)
{
    uint32_t source = node_of_end(records, ends[0]);
    uint32_t target = source == FL_NONE ? FL_NONE : node_of_end(records, ends[1]);
    records->touches_listed_node |= FL_MIN(source, target) < records->input->listed_nodes;
    return reader_edge(records->input, source, target, weight);
}

static inline bool can_queue(const json_reader *records)
{
    return records->ends == ENDS_ARE_IDS &&
           (records->touches_listed_node || records->input->listed_nodes == 0);
}

static inline bool add_edge(json_reader *records, const fl_scalar ends[2], edge_weight weight)
{
    reader *input = records->input;
    if (!can_queue(records))
        return add_edge_now(records, ends, weight);
    return reader_queue_edge(input, ends[0].text, ends[1].text,
                             ends[0].kind == FL_STRING || ends[1].kind == FL_STRING, weight);
}

/* Offers every field of the record in hand but `ends`. Its own weight hides an inner one. */
static bool find_weight(json_reader *records, const field *const ends[2], edge_weight *weight)
{
    const fl_buffer *parts[] = {&records->outer, &records->inner};
    for (size_t part = 0; part < FL_COUNT(parts); part++) {
        size_t count;
        const field *fields = records_fields(parts[part], &count);
        edge_weight found = {0};
        for (const field *next = fields; count-- > 0; next++) {
            if (next == ends[0] || next == ends[1])
                continue;
            records->input->at = next->at;
            if (!reader_offer_weight(records->input, &found, next->name, next->value))
                return false;
        }
        if (found.rank > weight->rank)
            *weight = found;
    }
    records->input->at = records->record_at;
    return true;
}

/* Leaves one end NULL or both where the record has no pair of them. */
static bool find_ends(json_reader *records, const field *ends[2])
{
    const fl_buffer *parts[] = {&records->outer, &records->inner};
    const char *names[2];
    ends[0] = ends[1] = NULL;
    for (size_t part = 0; part < FL_COUNT(parts); part++) {
        for (size_t pair = 0; columns_end_names(records->input->settings, pair, names); pair++) {
            if (!records_find(records, parts[part], names[0], &ends[0]) ||
                !records_find(records, parts[part], names[1], &ends[1]))
                return false;
            if (ends[0] && ends[1])
                return true;
        }
    }
    return true;
}

static bool refuse_edge_without_ends(json_reader *records)
{
    size_t count;
    const field *fields =
        records_fields(records->inner.length > 0 ? &records->inner : &records->outer, &count);
    FL_AUTO(fl_buffer) names = {0};
    for (size_t i = 0; i < count; i++)
        columns_list(&names, i, fields[i].name);
    const char *ends[2];
    columns_end_names(records->input->settings, 0, ends);
    records->input->at = records->record_at;
    return reader_invalid(
        records->input, "invalid_edge",
        "An edge needs \"%.80s\" and \"%.80s\", and this one has: %.*s. Add them, "
        "or name its ends with source=NAME&target=NAME.",
        ends[0], ends[1], (int)names.length, names.length ? names.bytes : "");
}

static bool add_record(json_reader *records, const field *const ends[2])
{
    if (!ends[0] || !ends[1])
        return refuse_edge_without_ends(records);
    fl_scalar ids[2];
    edge_weight weight = {0};
    return end_of_field(records, ends[0], &ids[0]) && end_of_field(records, ends[1], &ids[1]) &&
           find_weight(records, ends, &weight) && add_edge(records, ids, weight);
}

bool records_add_edge(json_reader *records)
{
    return find_ends(records, records->edge_ends) && add_record(records, records->edge_ends);
}

/* Cytoscape tells its nodes by their `group`, or else by their having no ends. */
static bool read_element(json_reader *records)
{
    if (!records_take_object(records))
        return false;
    if (records->inner.length == 0)
        return records_add_edge(records);
    const field *group, *id, *source, *target;
    if (!records_find(records, &records->outer, "group", &group) ||
        !records_find(records, &records->inner, "id", &id) ||
        !records_find(records, &records->inner, "source", &source) ||
        !records_find(records, &records->inner, "target", &target))
        return false;
    bool is_node = group ? token_equals(group->value.text, "nodes") : !source && !target;
    return id && is_node ? records_add_node(records) : records_add_edge(records);
}

static bool read_row(json_reader *records)
{
    scanner *json = &records->json;
    const fl_text *names = (const fl_text *)records->columns.bytes;
    records_start(records);
    for (size_t index = 0; scan_item(json, index); index++) {
        if (index == records->columns.length / sizeof(fl_text))
            return records_refuse(records, "A row should end with its last column");
        if (!records_take_value(records, names[index]))
            return false;
    }
    return !json->failed && records_add_edge(records);
}

static bool read_end(json_reader *records, fl_scalar *id)
{
    if (scan_at_container(&records->json))
        return records_refuse(records, "An end of an edge must be a string or a number");
    field end;
    end.at = records->json.at;
    return scan_scalar(&records->json, &end.value) && records_id(records, &end, id);
}

/* The third item of an edge: a weight, or attributes as NetworkX's edges(data=True) gives. */
static bool read_weight(json_reader *records, edge_weight *weight)
{
    scanner *json = &records->json;
    if (scan_peek(json) == '{')
        return records_take_object(records) && find_weight(records, (const field *[2]){0}, weight);
    if (scan_peek(json) == '[')
        return records_refuse(records, "The weight of an edge must be a number");
    fl_scalar value;
    records->input->at = json->at;
    return scan_scalar(json, &value) && reader_take_weight(records->input, weight, value.text);
}

static bool read_pair(json_reader *records)
{
    scanner *json = &records->json;
    const char *start = records->input->at = json->at;
    fl_scalar ends[2] = {0};
    edge_weight weight = {0};
    size_t index = 0;
    for (; scan_item(json, index); index++) {
        if (index > 2)
            return records_refuse(records, "An edge is [source, target] or [source, target, "
                                           "weight] and should end here");
        if (index == 2 ? !read_weight(records, &weight) : !read_end(records, &ends[index]))
            return false;
    }
    if (json->failed)
        return false;
    records->input->at = start;
    if (index < 2)
        return reader_invalid(records->input, "invalid_edge",
                              "An edge needs two ends, as in [source, target].");
    return add_edge(records, ends, weight);
}

bool records_read_edge(json_reader *records)
{
    char next = scan_peek(&records->json);
    if (next == '[')
        return records->columns.length > 0 ? read_row(records) : read_pair(records);
    if (next == '{')
        return read_element(records);
    return records_refuse(records, "An edge must be an array such as [1, 2] or an object such as "
                                   "{\"source\": 1, \"target\": 2}");
}

bool records_read_columns(json_reader *records)
{
    scanner *json = &records->json;
    if (scan_peek(json) != '[')
        return records_refuse(records, "The names of the columns must be an array");
    for (size_t index = 0; scan_item(json, index); index++) {
        fl_scalar name;
        if (!scan_scalar(json, &name))
            return false;
        fl_buffer_append(&records->columns, &name.text, sizeof name.text);
    }
    return !json->failed && fl_buffer_ok(&records->columns, json->input->error);
}

/* Spreadsheet APIs give a table as arrays, the first of which names the columns. */
static bool is_at_header(json_reader *records)
{
    const read_options *settings = records->input->settings;
    scanner ahead = records->json;
    if (scan_peek(&ahead) != '[' || records->columns.length > 0)
        return false;
    if (settings->header != HEADER_UNSAID)
        return settings->header == HEADER_PRESENT;
    fl_text names[16];
    size_t count = 0, ends[2];
    for (fl_scalar name; count < FL_COUNT(names) && scan_item(&ahead, count) &&
                         scan_scalar(&ahead, &name) && name.kind == FL_STRING;)
        names[count++] = name.text;
    return columns_find_ends(settings, names, count, ends);
}

static bool read_first_edge(json_reader *records)
{
    const read_options *settings = records->input->settings;
    if (is_at_header(records)) {
        fl_warn(records->input->warnings, "header_assumed",
                "The first array of the edges was taken for the names of their columns. Pass "
                "header=false if it is an edge.");
        return records_read_columns(records);
    }
    if ((settings->source || settings->target) && scan_peek(&records->json) == '[' &&
        records->columns.length == 0)
        return records_refuse(records, "source= and target= need edges with named fields");
    return records_read_edge(records);
}

/* Past the byte that is wanted at `at` and the white space after it, or NULL. */
static inline const char *past(char wanted, const char *at, const char *end)
{
    if (!at || *at != wanted)
        return NULL;
    while (++at < end)
        if ((unsigned char)*at > ' ' || !token_is_space(*at))
            return at;
    return NULL;
}

/* Past a run of digits or a string without escapes, or NULL. */
static inline const char *past_plain_id(const char *at, const char *end, fl_text *id, bool *quoted)
{
    if (at && *at == '"') {
        *id = token_between(at + 1, scan_plain_characters(at + 1, end));
        *quoted = true;
        return token_end(*id) < end ? past('"', token_end(*id), end) : NULL;
    }
    if (!at)
        return NULL;
    *id = token_between(at, token_skip_digits(at, end));
    bool is_number = id->length > 0 && (*at != '0' || id->length == 1);
    return is_number && token_end(*id) < end ? token_end(*id) : NULL;
}

/* Most large bodies are one long run of [1,2], ["a", "b"] or [1,2,0.5]. This takes those that
 * have a comma after them, without the scanner's bookkeeping, and stops at anything else. */
static bool read_plain_pairs(json_reader *records)
{
    reader *input = records->input;
    const char *end = records->json.end;
    for (const char *start = records->json.at; start < end; records->json.at = start) {
        fl_text source, target, number = {0};
        bool quoted = false;
        const char *at = past_plain_id(past('[', start, end), end, &source, &quoted);
        at = past_plain_id(past(',', at, end), end, &target, &quoted);
        if ((number.bytes = past(',', at, end))) {
            number.length = token_json_number_length(token_between(number.bytes, end));
            at = number.length > 0 && token_end(number) < end ? token_end(number) : NULL;
        }
        const char *next = past(',', past(']', at, end), end);
        if (!next)
            return true;
        edge_weight weight = {0};
        input->at = number.bytes;
        if (number.bytes && !reader_take_weight(input, &weight, number))
            return false;
        input->at = start;
        if (!reader_queue_edge(input, source, target, quoted, weight))
            return false;
        start = next;
    }
    return true;
}

/* Takes the edges that are written just as the one in hand is, but for their values. */
static bool read_edges_alike(json_reader *records)
{
    record_shape shape;
    if (!shape_learn(records, &shape))
        return true;
    while (shape_take(records, &shape))
        if (!add_record(records, records->edge_ends))
            return false;
    return true;
}

bool records_read_edges(json_reader *records)
{
    scanner *json = &records->json;
    if (scan_peek(json) != '[')
        return records_refuse(records, "The edges must be an array");
    for (size_t index = 0; scan_item(json, index); index++) {
        if (index > 0 && records->edge_ends[0] && !read_edges_alike(records))
            return false;
        records->edge_ends[0] = NULL;
        if (index > 0 && can_queue(records) && records->columns.length == 0 &&
            !read_plain_pairs(records))
            return false;
        if (!(index == 0 ? read_first_edge(records) : records_read_edge(records)))
            return false;
    }
    return !json->failed;
}

static bool read_neighbours(json_reader *records, uint32_t node)
{
    scanner *json = &records->json;
    for (size_t index = 0; scan_item(json, index); index++) {
        const field *ends[2] = {0};
        if (scan_peek(json) != '{')
            return records_refuse(records, "A neighbour must be an object with an \"id\"");
        if (!records_take_object(records) || !records_find(records, &records->outer, "id", ends))
            return false;
        if (!ends[0])
            return reader_invalid(records->input, "invalid_edge", "A neighbour needs an \"id\".");
        fl_scalar neighbour;
        edge_weight weight = {0};
        if (!end_of_field(records, ends[0], &neighbour) || !find_weight(records, ends, &weight) ||
            !reader_edge(records->input, node, node_of_end(records, neighbour), weight))
            return false;
    }
    return !json->failed;
}

bool records_read_adjacency(json_reader *records)
{
    static const char rule[] = "\"adjacency\" needs one array of neighbours for each of \"nodes\"";
    scanner *json = &records->json;
    if (scan_peek(json) != '[' || records->input->relisted_nodes > 0)
        return records_refuse(records, rule);
    records->touches_listed_node = true;
    for (uint32_t node = 0; scan_item(json, node); node++) {
        if (node == records->input->listed_nodes || scan_peek(json) != '[')
            return records_refuse(records, rule);
        if (!read_neighbours(records, node))
            return false;
    }
    return !json->failed;
}

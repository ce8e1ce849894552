/* Finds the graph in a JSON body, and sets its envelope aside.
 *
 * An object's members are noted in one pass and interpreted afterwards, so their order does not
 * matter. The nodes and edges, which are nearly all of the bytes, are read during that pass
 * unless a later member could change their meaning.
 */
#include "formats/readers/json_records.h"

#include "core/dictionary.h"
#include "formats/readers/column_names.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    fl_text key, value;
    bool used;
} member;

typedef struct {
    json_reader *records;
    scanner inside; /* a bookmark at the depth of the members */
    bool is_body;
    fl_dictionary keys;
    fl_buffer members;
    bool is_graph;    /* its own members are nodes or edges */
    bool holds_graph; /* or those of an object within it are */
    bool has_edges;
} object;

static void object_release(object *self)
{
    fl_dictionary_release(&self->keys);
    fl_buffer_release(&self->members);
}

static bool read_object(json_reader *records, bool is_body, bool *found);

static member *find_member(const object *self, const char *key)
{
    uint32_t index = fl_dictionary_find(&self->keys, fl_text_of(key));
    return index == FL_NONE ? NULL : (member *)self->members.bytes + index;
}

static bool starts_with(const member *found, char bracket)
{
    return found && found->value.bytes[0] == bracket;
}

static bool is_container(const member *found)
{
    return starts_with(found, '[') || starts_with(found, '{');
}

static json_reader *go_to(object *self, member *found)
{
    found->used = true;
    self->records->json = self->inside;
    self->records->input->at = self->records->json.at = found->value.bytes;
    return self->records;
}

/* Call it before reading nodes or edges that belong to this very object. */
static bool claim(object *self)
{
    reader *input = self->records->input;
    if (self->holds_graph || (!self->is_graph && !input->no_graph))
        return reader_refuse_second_graph(input);
    self->is_graph = true;
    input->no_graph = false;
    return true;
}

static bool claim_edges(object *self)
{
    if (self->has_edges)
        return reader_invalid(self->records->input, "several_graphs",
                              "The graph has two lists of edges. Keep one.");
    self->has_edges = true;
    return claim(self);
}

/* Errs towards yes: the key may be any other string, or be spelt with escapes. */
static bool nodes_may_follow(const object *self)
{
    fl_text rest = token_between(self->records->json.at, self->records->json.end);
    return !find_member(self, "nodes") &&
           (token_contains(rest, "\"nodes\"") || token_contains(rest, "\\u00"));
}

static bool read_inner_object(object *self)
{
    bool found;
    if (!read_object(self->records, false, &found))
        return false;
    self->holds_graph |= found;
    return true;
}

static bool read_graph_list(object *self)
{
    scanner *json = &self->records->json;
    for (size_t index = 0; scan_item(json, index); index++)
        if (!(scan_peek(json) == '{'
                  ? read_inner_object(self)
                  : records_refuse(self->records, "Each of \"graphs\" must be an object")))
            return false;
    return !json->failed;
}

static bool read_elements(object *self)
{
    if (scan_peek(&self->records->json) != '{')
        return claim_edges(self) && records_read_edges(self->records);
    reader *input = self->records->input;
    if (!input->no_graph)
        return reader_refuse_second_graph(input);
    if (!read_inner_object(self))
        return false;
    input->no_graph = false;
    self->is_graph = self->has_edges = true;
    return true;
}

/* Reads the member's value if it can be understood already, and otherwise skips it. */
static bool read_or_skip(object *self, member *next)
{
    json_reader *records = self->records;
    char first = scan_peek(&records->json);
    /* NetworkX keeps a graph's own attributes under `graph`, and they may be counts of these. */
    bool counts = self->is_body || first == '[' || first == '{';
    next->used = true;
    if (counts && token_equals(next->key, "nodes"))
        return claim(self) && records_read_nodes(records);
    if (counts && token_equals(next->key, "elements"))
        return read_elements(self);
    if (counts && (token_equals(next->key, "edges") || token_equals(next->key, "links")) &&
        !nodes_may_follow(self))
        return claim_edges(self) && records_read_edges(records);
    if (first == '{' && token_equals(next->key, "graph"))
        return read_inner_object(self);
    if (first == '[' && token_equals(next->key, "graphs"))
        return read_graph_list(self);
    next->used = false;
    return scan_skip(&records->json);
}

static bool note_member(object *self, fl_text key)
{
    enum { MAX_MEMBERS = 1024 };
    reader *input = self->records->input;
    scanner *json = &self->records->json;
    self->inside = *json;
    input->at = json->at;
    uint32_t earlier = fl_dictionary_find(&self->keys, key);
    member next = {.key = key};
    if (!(earlier == FL_NONE ? read_or_skip(self, &next) : scan_skip(json)))
        return false;
    next.value = token_between(self->inside.at, json->at);
    input->at = next.value.bytes;
    if (earlier != FL_NONE)
        return fl_text_equal(((member *)self->members.bytes)[earlier].value, next.value) ||
               reader_refuse_repeat(input, key);
    if (self->members.length == MAX_MEMBERS * sizeof next)
        return reader_invalid(input, "no_graph",
                              "An object with over %d members is no graph that we know. Send "
                              "{\"edges\": [[1, 2], ...]}; from pandas, use orient=\"records\".",
                              MAX_MEMBERS);
    fl_buffer_append(&self->members, &next, sizeof next);
    return fl_buffer_ok(&self->members, input->error) &&
           fl_dictionary_add(&self->keys, (fl_scalar){FL_STRING, key}, input->error) != FL_NONE;
}

/* Steps one column of a table to its next cell, which pandas keys by the row's label. */
static bool next_cell(scanner *column, const member *source, size_t row, fl_text *label)
{
    *label = LITERAL("");
    return starts_with(source, '[') ? scan_item(column, row) : scan_member(column, row, label);
}

static bool read_columns_in_step(object *self, member *const *columns, size_t count)
{
    json_reader *records = self->records;
    scanner cursors[3];
    for (size_t i = 0; i < count; i++)
        cursors[i] = go_to(self, columns[i])->json;
    for (size_t row = 0;; row++) {
        fl_text labels[3];
        bool more[3];
        for (size_t i = 0; i < count; i++) {
            more[i] = next_cell(&cursors[i], columns[i], row, &labels[i]);
            records->json = cursors[i];
            records->input->at = cursors[i].at;
            if (more[i] != more[0] || (more[i] && !fl_text_equal(labels[i], labels[0])))
                return reader_invalid(
                    records->input, "invalid_graph",
                    "The columns \"%.*s\" and \"%.*s\" must have the same rows in "
                    "the same order. Send one object for each edge instead.",
                    FL_QUOTE(columns[0]->key), FL_QUOTE(columns[i]->key));
            if (i == 0)
                records_start(records);
            if (more[i] && !records_take_value(records, columns[i]->key))
                return false;
            cursors[i] = records->json;
        }
        if (!more[0] || !records_add_edge(records))
            return !more[0];
    }
}

/* A table by columns: pandas' default, and {"source": [...], "target": [...]}. */
static bool read_column_table(object *self)
{
    const read_options *settings = self->records->input->settings;
    member *members = (member *)self->members.bytes;
    fl_text names[64];
    size_t count = FL_MIN(self->members.length / sizeof(member), FL_COUNT(names)), ends[2];
    for (size_t i = 0; i < count; i++)
        names[i] = is_container(&members[i]) ? members[i].key : LITERAL("-");
    if (!columns_find_ends(settings, names, count, ends))
        return true;
    size_t weight = columns_find(names, count, settings->weight ? settings->weight : "weight");
    if (weight == NO_COLUMN && !settings->weight)
        weight = columns_find(names, count, "value");
    member *columns[] = {&members[ends[0]], &members[ends[1]],
                         weight == NO_COLUMN ? NULL : &members[weight]};
    size_t used = columns[2] ? 3 : 2;
    for (size_t i = 0; i < used; i++)
        if (!is_container(columns[i]))
            return true;
    return claim_edges(self) && read_columns_in_step(self, columns, used);
}

/* pandas' orients "split" and "table". */
static bool read_row_table(object *self)
{
    member *rows = find_member(self, "data"), *columns = find_member(self, "columns");
    if (!starts_with(rows, '[') || (!columns && !find_member(self, "schema")))
        return true;
    return claim_edges(self) && (!columns || records_read_columns(go_to(self, columns))) &&
           records_read_edges(go_to(self, rows));
}

static bool read_graph_member(object *self)
{
    member *graph = find_member(self, "graph");
    if (!graph)
        return true;
    /* NetworkX's adjacency data has the graph's attributes there, as an array of pairs. */
    bool is_metadata =
        self->is_graph && (find_member(self, "multigraph") || graph->value.length == 2);
    if (starts_with(graph, '[') && !is_metadata) {
        json_reader *records = go_to(self, graph);
        if (!records->input->no_graph)
            return reader_refuse_second_graph(records->input);
        records->input->no_graph = false;
        self->holds_graph = true;
        return records_read_edges(records);
    }
    if (self->is_graph || self->holds_graph || !self->is_body ||
        token_equals(graph->value, "null")) {
        graph->used = true;
        return true;
    }
    return records_refuse(go_to(self, graph), "\"graph\" must be an array of edges, or an object "
                                              "with \"edges\", \"links\" or \"elements\"");
}

static bool read_deferred_members(object *self)
{
    static const char *const keys[] = {"edges", "links", "adjacency", "hyperedges"};
    for (size_t i = 0; i < FL_COUNT(keys); i++) {
        member *edges = find_member(self, keys[i]);
        if (!edges || edges->used || !(self->is_body || is_container(edges)))
            continue;
        json_reader *records = go_to(self, edges);
        if (token_equals(edges->key, "hyperedges"))
            return records_refuse(records, "Only edges between two nodes can be read");
        bool is_adjacency = token_equals(edges->key, "adjacency");
        if (!claim_edges(self) ||
            !(is_adjacency ? records_read_adjacency(records) : records_read_edges(records)))
            return false;
    }
    return (self->has_edges || read_row_table(self)) &&
           (self->has_edges || read_column_table(self)) && read_graph_member(self);
}

static bool is_key_of_a_format(const object *self, fl_text key)
{
    static const char *const keys[] = {
        /* NetworkX, JSON Graph Format, graphology, vis.js and pandas */
        "directed", "multigraph", "id", "type", "label", "metadata", "attributes", "options",
        "index", "schema",
        /* Cytoscape and Cytoscape.js */
        "data", "format_version", "generated_by", "target_cytoscapejs_version", "style", "layout",
        "zoom", "minZoom", "maxZoom", "pan", "zoomingEnabled", "userZoomingEnabled",
        "panningEnabled", "userPanningEnabled", "boxSelectionEnabled", "renderer", NULL};
    return token_equals(key, "$schema") ||
           ((self->is_graph || find_member(self, "graphs")) && token_is_any(key, keys));
}

/* jansson takes some 50 bytes for a value and 200 for a container. The memory estimate covers a
 * partition or a truth of any size, but not a body made of nothing but brackets. */
static bool fits_in_envelope(fl_text value)
{
    size_t cost = 0;
    for (size_t i = 0; i < value.length; i++)
        cost += value.bytes[i] == '{' || value.bytes[i] == '[' ? 200 : 0;
    return cost <= 16384 + 8 * value.length;
}

static bool add_to_envelope(reader *input, const member *next)
{
    if (!fits_in_envelope(next->value))
        return fl_fail(input->error, FL_TOO_LARGE, "envelope_too_large",
                       "\"%.*s\" is no part of the graph, and holds too many arrays and objects "
                       "to be a setting of the job. Check its name, or remove it.",
                       FL_QUOTE(next->key));
    json_error_t problem;
    json_t *value = json_loadb(next->value.bytes, next->value.length,
                               JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
    if (!value && json_error_code(&problem) != json_error_out_of_memory)
        return reader_invalid(input,
                              json_error_code(&problem) == json_error_duplicate_key
                                  ? "duplicate_key"
                                  : "invalid_value",
                              "\"%.*s\" cannot be used: %s.", FL_QUOTE(next->key), problem.text);
    if (!input->envelope)
        input->envelope = json_object();
    if (json_object_setn_new(input->envelope, next->key.bytes, next->key.length, value) == 0)
        return true;
    fl_set_out_of_memory(input->error);
    return false;
}

static bool settle_other_members(object *self)
{
    reader *input = self->records->input;
    const member *members = (const member *)self->members.bytes;
    FL_AUTO(fl_buffer) ignored = {0};
    size_t count = 0;
    for (size_t i = 0; i < self->members.length / sizeof(member); i++) {
        const member *next = &members[i];
        if (next->used || is_key_of_a_format(self, next->key))
            continue;
        input->at = next->value.bytes;
        if (self->is_body && input->settings->with_envelope) {
            if (!add_to_envelope(input, next))
                return false;
        } else if (self->is_graph && !self->has_edges && starts_with(next, '[')) {
            return reader_invalid(input, "invalid_graph",
                                  "The graph has nodes and \"%.*s\", but no \"edges\". If those "
                                  "are its edges, call them so; if it has none, add \"edges\": [].",
                                  FL_QUOTE(next->key));
        } else {
            columns_list(&ignored, count++, next->key);
        }
    }
    if (count > 0 && (self->is_graph || self->holds_graph))
        fl_warn(input->warnings, "members_ignored",
                "%zu members are no part of the graph and were ignored: %.*s.", count,
                (int)ignored.length, ignored.bytes);
    return fl_buffer_ok(&ignored, input->error);
}

static bool says_directed(const object *self)
{
    const member *directed = find_member(self, "directed"),
                 *settings = find_member(self, "options");
    return (directed && token_equals(directed->value, "true")) ||
           (settings && token_contains(settings->value, "\"directed\""));
}

static bool read_object(json_reader *records, bool is_body, bool *found)
{
    FL_AUTO(object) self = {.records = records, .is_body = is_body};
    fl_text key;
    for (size_t index = 0; scan_member(&records->json, index, &key); index++)
        if (!note_member(&self, key))
            return false;
    scanner after = records->json;
    if (after.failed || !read_deferred_members(&self) || !settle_other_members(&self))
        return false;
    records->json = after;
    records->input->directed |= self.is_graph && says_directed(&self);
    *found = self.is_graph || self.holds_graph;
    return true;
}

/* JSON Lines: one edge after another, as pandas writes with lines=True. */
static bool read_lines(json_reader *records)
{
    reader *input = records->input;
    json_decref(fl_take(input->envelope));
    input->no_graph = false;
    records->json = scan_start(input);
    while (scan_peek(&records->json))
        if (!records_read_edge(records))
            return false;
    return true;
}

/* D3 before version 4 and NetworkX before 2.0 wrote positions even for nodes with ids. */
static bool check_ends_are_ids(json_reader *records)
{
    reader *input = records->input;
    uint32_t listed = input->listed_nodes;
    if (records->touches_listed_node || input->edges == 0 || listed == 0)
        return true;
    uint32_t positions = 0;
    for (uint32_t position = 0; position < listed; position++) {
        char digits[16];
        (void)snprintf(digits, sizeof digits, "%" PRIu32, position);
        uint32_t node = fl_builder_find_node(input->builder, fl_text_of(digits));
        positions += node != FL_NONE && node >= listed;
    }
    if (positions == 0 || positions < fl_builder_node_count(input->builder) - listed)
        return true;
    input->at = NULL;
    return reader_invalid(input, "ambiguous_ends",
                          "No edge names the id of a listed node, and every end could be a "
                          "position in \"nodes\". Write the ids in the edges, or rename the nodes' "
                          "\"id\" to \"name\" to have the ends read as positions.");
}

static bool read_body(json_reader *records)
{
    reader *input = records->input;
    scanner *json = &records->json;
    if (scan_peek(json) == '[')
        return records_read_edges(records) && scan_finish(json);
    if (scan_peek(json) != '{')
        return records_refuse(records, "A graph in JSON is an object or an array");
    bool found;
    input->no_graph = true;
    if (!read_object(records, true, &found))
        return false;
    if (!found && scan_peek(json) == '{')
        return read_lines(records);
    if (!scan_finish(json))
        return false;
    input->at = NULL;
    if (!found && !input->settings->with_envelope)
        return reader_invalid(input, "no_graph",
                              "The JSON holds no graph. Send an object with \"edges\", \"links\" "
                              "or \"elements\", such as {\"edges\": [[1, 2], [2, 3]]}.");
    return true;
}

bool read_json(reader *input)
{
    FL_AUTO(json_reader) records = {.input = input, .json = scan_start(input)};
    if (read_body(&records) && reader_flush_edges(input) && check_ends_are_ids(&records))
        return true;
    if (records.json.failed)
        input->at = records.json.at;
    if (input->at)
        scan_locate(input, input->at);
    return false;
}

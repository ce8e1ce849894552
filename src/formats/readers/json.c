/* Finds the graph in a JSON body, and sets its envelope aside.
 *
 * An object's members are noted in one pass and interpreted afterwards, so their order does not
 * matter. The nodes and edges, which are nearly all of the bytes, are read during that pass
 * unless a later member could change their meaning.
 */
#include "formats/readers/json_object.h"

#include <inttypes.h>
#include <stdio.h>

static void object_release(object *self)
{
    fl_dictionary_release(&self->keys);
    fl_buffer_release(&self->members);
}

static bool read_object(json_reader *records, bool is_body, bool *found);

static member *find_key(const object *self, fl_text key)
{
    uint32_t index = fl_dictionary_find(&self->keys, key);
    return index == FL_NONE ? NULL : (member *)self->members.bytes + index;
}

member *object_find(const object *self, const char *key)
{
    return find_key(self, fl_text_of(key));
}

json_reader *object_go_to(object *self, member *found)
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

bool object_claim_edges(object *self)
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
    return !object_find(self, "nodes") &&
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
        return object_claim_edges(self) && records_read_edges(self->records);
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
    if (first == 'n' && token_equals(next->key, "nodes")) /* Go writes an empty list as null */
        return scan_skip(&records->json);
    if (counts && token_equals(next->key, "nodes"))
        return claim(self) && records_read_nodes(records);
    if (counts && token_equals(next->key, "elements"))
        return read_elements(self);
    if (counts && (token_equals(next->key, "edges") || token_equals(next->key, "links")) &&
        !nodes_may_follow(self))
        return object_claim_edges(self) && records_read_edges(records);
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
    const member *earlier = find_key(self, key);
    member next = {.key = key};
    if (!(earlier ? scan_skip(json) : read_or_skip(self, &next)))
        return false;
    next.value = token_between(self->inside.at, json->at);
    input->at = next.value.bytes;
    if (earlier)
        return fl_text_equal(earlier->value, next.value) || reader_refuse_repeat(input, key);
    if (self->members.length == MAX_MEMBERS * sizeof next)
        return reader_invalid(input, "no_graph",
                              "An object with over %d members is no graph that we know. Send "
                              "{\"edges\": [[1, 2], ...]}; from pandas, use orient=\"records\".",
                              MAX_MEMBERS);
    fl_buffer_append(&self->members, &next, sizeof next);
    return fl_buffer_ok(&self->members, input->error) &&
           fl_dictionary_add(&self->keys, (fl_scalar){FL_STRING, key}, input->error) != FL_NONE;
}

static bool is_empty(const member *container)
{
    return token_trim(token_after(container->value, 1)).length == 1;
}

static bool read_graph_member(object *self)
{
    member *graph = object_find(self, "graph");
    if (!graph)
        return true;
    /* NetworkX's adjacency data has the graph's attributes there, as an array of pairs. */
    bool is_metadata = self->is_graph && (object_find(self, "multigraph") || is_empty(graph));
    if (member_starts_with(graph, '[') && !is_metadata) {
        json_reader *records = object_go_to(self, graph);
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
    return records_refuse(object_go_to(self, graph),
                          "\"graph\" must be an array of edges, or an object "
                          "with \"edges\", \"links\" or \"elements\"");
}

static bool read_deferred_members(object *self)
{
    static const char *const keys[] = {"edges", "links", "adjacency", "hyperedges"};
    for (size_t i = 0; i < FL_COUNT(keys); i++) {
        member *edges = object_find(self, keys[i]);
        if (!edges || edges->used || !(self->is_body || member_is_container(edges)))
            continue;
        json_reader *records = object_go_to(self, edges);
        if (token_equals(edges->key, "hyperedges"))
            return records_refuse(records, "Only edges between two nodes can be read");
        bool is_adjacency = token_equals(edges->key, "adjacency");
        if (!object_claim_edges(self) ||
            !(is_adjacency ? records_read_adjacency(records) : records_read_edges(records)))
            return false;
    }
    return (self->has_edges || object_read_table(self)) && read_graph_member(self);
}

static bool says_directed(const object *self)
{
    const member *directed = object_find(self, "directed"),
                 *settings = object_find(self, "options");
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
    if (after.failed || !read_deferred_members(&self) || !object_settle_other_members(&self))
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

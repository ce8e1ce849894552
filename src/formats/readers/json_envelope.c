/* The members of a JSON object that are no part of its graph. */
#include "formats/readers/json_object.h"

#include "formats/readers/column_names.h"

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
           ((self->is_graph || object_find(self, "graphs")) && token_is_any(key, keys));
}

/* A jansson tree is many times the size of its text, and the memory estimate allows for only so
 * many values, of which few are arrays or objects. The text is known to be valid. */
static bool fits_in_envelope(reader *input, fl_text value)
{
    enum { MAX_CONTAINERS = 8192 };
    bool in_string = false;
    for (size_t i = 0; i < value.length; i++) {
        char byte = value.bytes[i];
        in_string ^= byte == '"';
        i += byte == '\\';
        input->envelope_values += !in_string && byte == ',';
        input->envelope_containers += !in_string && (byte == '{' || byte == '[');
    }
    return input->envelope_values <= reader_max_envelope_values(input->settings) &&
           input->envelope_containers <= MAX_CONTAINERS;
}

static bool add_to_envelope(reader *input, const member *next)
{
    if (!fits_in_envelope(input, next->value))
        return fl_fail(input->error, FL_TOO_LARGE, "envelope_too_large",
                       "\"%.*s\" is no part of the graph, and holds too much to be a setting of "
                       "the job. Check its name, or remove it.",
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

bool object_settle_other_members(object *self)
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
        } else if (self->is_graph && !self->has_edges && member_starts_with(next, '[')) {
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

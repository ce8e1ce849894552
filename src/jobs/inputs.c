#include "jobs/inputs.h"

#include "core/dictionary.h"
#include "support/json.h"

#include <faultline/partition.h>
#include <stdio.h>

typedef struct {
    store *stored;
    const fl_graph *graph;
    fl_columns *inputs;
    fl_warnings *warnings;
    fl_error *error;
} resolver;

static uint32_t *add_labels(const resolver *self, const char *column)
{
    uint32_t count = self->graph->network.node_count;
    uint32_t *labels = fl_columns_add(self->inputs, column, FL_U32, count, 1);
    if (!fl_arena_ok(&self->inputs->arena, self->error))
        return NULL;
    for (uint32_t node = 0; node < count; node++)
        labels[node] = FL_NONE;
    return labels;
}

static bool refuse_attribute(const resolver *self, const char *name)
{
    enum { LISTED = 12 };
    const fl_scalars *names = &self->graph->attributes.names;
    char texts[LISTED][64];
    const char *known[LISTED + 1] = {0};
    for (uint32_t i = 0; i < names->count && i < LISTED; i++) {
        snprintf(texts[i], sizeof texts[i], "%.*s", FL_QUOTE(fl_scalar_at(names, i).text));
        known[i] = texts[i];
    }
    if (names->count == 0)
        return fl_fail(self->error, FL_INVALID, "unknown_attribute",
                       "The graph has no node attribute \"%.80s\", nor any other.", name);
    fl_set_unknown(self->error, "unknown_attribute", "node attribute", name, known);
    return false;
}

static bool labels_from_attribute(const resolver *self, const char *name, fl_dictionary *names,
                                  uint32_t *labels)
{
    const fl_attributes *all = &self->graph->attributes;
    uint32_t attribute = fl_graph_find_attribute(self->graph, fl_text_of(name));
    if (attribute == FL_NONE)
        return refuse_attribute(self, name);
    for (uint32_t entry = all->starts[attribute]; entry < all->starts[attribute + 1]; entry++) {
        uint32_t label = fl_dictionary_add(names, fl_scalar_at(&all->values, entry), self->error);
        if (label == FL_NONE)
            return false;
        labels[all->nodes[entry]] = label;
    }
    return true;
}

static uint32_t find_node(const resolver *self, const char *id)
{
    uint32_t node = fl_graph_find_node(self->graph, fl_text_of(id));
    if (node == FL_NONE)
        fl_set_error(self->error, FL_INVALID, "unknown_node", "The graph has no node \"%.80s\".",
                     id);
    return node;
}

static bool read_label(const resolver *self, json_t *value, fl_dictionary *names, uint32_t *label)
{
    if (json_is_null(value))
        return true;
    if (json_is_object(value) || json_is_array(value))
        return fl_fail(self->error, FL_INVALID, "invalid_label",
                       "A label must be a string, a number, a boolean or null.");
    FL_AUTO(fl_buffer) spelling = {0}; /* the same for 1 and 1.0 */
    fl_scalar scalar = {FL_STRING, {json_string_value(value), json_string_length(value)}};
    if (!json_is_string(value)) {
        json_print(&spelling, value);
        if (!fl_buffer_ok(&spelling, self->error))
            return false;
        scalar = (fl_scalar){json_is_number(value) ? FL_NUMBER : FL_BOOLEAN,
                             {spelling.bytes, spelling.length}};
    }
    *label = fl_dictionary_add(names, scalar, self->error);
    return *label != FL_NONE;
}

/* In order of first node, so that the order of an object's keys does not matter. */
static bool labels_from_object(const resolver *self, json_t *object, const char *pointer,
                               fl_dictionary *names, uint32_t *labels)
{
    const char *id;
    json_t *value;
    json_object_foreach (object, id, value) {
        if (find_node(self, id) == FL_NONE) {
            point_at_member(self->error, pointer, id);
            return false;
        }
    }
    for (uint32_t node = 0; node < self->graph->network.node_count; node++) {
        fl_text text = fl_scalar_at(&self->graph->ids, node).text;
        value = json_object_getn(object, text.bytes, text.length);
        if (value && !read_label(self, value, names, &labels[node])) {
            fl_set_pointer(self->error, "%s", pointer);
            return false;
        }
    }
    return true;
}

static bool read_labels(const resolver *self, json_t *given, const char *pointer,
                        const char *column, fl_dictionary *names)
{
    uint32_t *labels = add_labels(self, column);
    if (!labels)
        return false;
    if (json_is_object(given))
        return labels_from_object(self, given, pointer, names, labels);
    if (labels_from_attribute(self, json_string_value(given), names, labels))
        return true;
    fl_set_pointer(self->error, "%s", pointer);
    return false;
}

static bool read_truth(const resolver *self, json_t *given)
{
    json_auto_t *source = given ? json_incref(given) : json_string("truth");
    if (!given && fl_graph_find_attribute(self->graph, fl_text_of("truth")) == FL_NONE)
        return true;
    FL_AUTO(fl_dictionary) names = {0};
    fl_scalars kept;
    if (!read_labels(self, source, "/truth", "truth.label", &names) ||
        !fl_scalars_gather(&names.entries.view, NULL, names.entries.view.count, &kept,
                           &self->inputs->arena, self->error))
        return false;
    fl_columns_borrow_scalars(self->inputs, "truth.names", &kept);
    const char *name = json_string_value(source);
    uint32_t *attribute =
        name ? fl_columns_add(self->inputs, "truth.attribute", FL_U32, 1, 1) : NULL;
    if (attribute)
        *attribute = fl_graph_find_attribute(self->graph, fl_text_of(name));
    return fl_arena_ok(&self->inputs->arena, self->error);
}

static bool read_node_values(const resolver *self, const fl_param *spec, json_t *given,
                             const char *pointer)
{
    uint32_t count = self->graph->network.node_count;
    double *values = fl_columns_add(self->inputs, "input.value", FL_F64, count, 1);
    if (!fl_arena_ok(&self->inputs->arena, self->error))
        return false;
    for (uint32_t node = 0; node < count; node++)
        values[node] = NAN;

    const char *id;
    json_t *value;
    json_object_foreach (given, id, value) {
        uint32_t node = find_node(self, id);
        double number = json_is_number(value) ? json_number_value(value) : NAN;
        if (node == FL_NONE || !fl_param_check(spec, number, self->error)) {
            point_at_member(self->error, pointer, id);
            return false;
        }
        values[node] = number;
    }
    return true;
}

/* Communities are numbered anew, as this graph may have fewer nodes than that one had of them. */
static bool copy_by_id(const resolver *self, const fl_graph *earlier, const uint32_t *communities)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *renumbered = fl_new(&scratch, uint32_t, earlier->network.node_count), count = 0;
    uint32_t *labels = add_labels(self, "input.label");
    if (!labels || !fl_arena_ok(&scratch, self->error))
        return false;
    for (uint32_t node = 0; node < self->graph->network.node_count; node++) {
        uint32_t same = fl_graph_find_node(earlier, fl_scalar_at(&self->graph->ids, node).text);
        if (same == FL_NONE)
            continue;
        if (renumbered[communities[same]] == 0)
            renumbered[communities[same]] = ++count;
        labels[node] = renumbered[communities[same]] - 1;
    }
    if (count == 0)
        fl_warn(self->warnings, "no_shared_nodes",
                "The initial job has none of this graph's node ids, so this is a cold start.");
    return true;
}

static bool read_earlier_job(const resolver *self, const char *id)
{
    FL_AUTO(fl_arena) arena = {0};
    const job_record *job = store_get_job(self->stored, id, &arena, self->error);
    if (!job)
        return false;
    if (job->status != JOB_SUCCEEDED)
        return fl_fail(self->error, FL_CONFLICT, "job_not_succeeded",
                       "The initial job %s is %s; only one that has succeeded can be a start.",
                       job->id, job_status_names[job->status]);
    FL_OWNED(pinned_graph) graph = store_pin_graph(self->stored, job->graph_id, self->error);
    FL_OWNED(pinned_result) result =
        graph ? store_pin_result(self->stored, job, graph->graph, self->error) : NULL;
    return result && copy_by_id(self, graph->graph,
                                fl_columns_values(&result->columns, "partition.community"));
}

static bool read_param(const resolver *self, const fl_param *spec, json_t *given)
{
    char pointer[64];
    snprintf(pointer, sizeof pointer, "/params/%s", spec->name);
    FL_AUTO(fl_dictionary) names = {0};
    if (spec->type == FL_PARAM_LABELS)
        return read_labels(self, given, pointer, "input.label", &names);
    if (spec->type == FL_PARAM_NODE_VALUES)
        return read_node_values(self, spec, given, pointer);
    if (spec->type != FL_PARAM_JOB || read_earlier_job(self, json_string_value(given)))
        return true;
    fl_set_pointer(self->error, "%s", pointer);
    return false;
}

bool inputs_resolve(store *stored, const job_request *asked, const fl_graph *graph,
                    fl_columns *inputs, fl_warnings *warnings, fl_error *error)
{
    resolver self = {stored, graph, inputs, warnings, error};
    for (const fl_param *const *spec = asked->algorithm->params; *spec; spec++) {
        json_t *given = json_object_get(asked->given_params, (*spec)->name);
        if (given && !json_is_null(given) && !read_param(&self, *spec, given))
            return false;
    }
    return read_truth(&self, asked->truth);
}

void inputs_attach(const fl_columns *inputs, fl_params *params)
{
    params->labels = fl_columns_values(inputs, "input.label");
    params->node_values = fl_columns_values(inputs, "input.value");
}

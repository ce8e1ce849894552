#include "results/reading.h"

#include <faultline/partition.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static json_t *parse_stored(const char *text, fl_error *error)
{
    json_t *parsed = json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    if (!parsed)
        fl_set_error(error, FL_INTERNAL, "damaged_job", "The job's record cannot be read.");
    return parsed;
}

static bool recall_job(reading *self)
{
    json_auto_t *params = parse_stored(self->source->job->params, self->error);
    json_auto_t *summary = parse_stored(self->source->job->summary, self->error);
    if (!params || !summary)
        return false;
    if (json_is_false(json_object_get(params, "weighted")))
        self->network = fl_network_unweighted(&self->network);
    self->attach = json_is_true(json_object_get(params, "attach"));

    const json_t *tau = json_object_get(params, "tau"), *level = json_object_get(summary, "level");
    self->tau = self->own_tau = json_is_real(tau) ? json_real_value(tau) : NAN;
    self->level = self->own_level =
        json_is_real(level) ? (uint32_t)json_real_value(level) : FL_NONE;
    return true;
}

static bool choose_level(reading *self, options *query, const char *key)
{
    uint64_t level = 0;
    if (!option_text(query, key))
        return true;
    if (!option_count(query, key, UINT32_MAX, &level, self->error))
        return false;
    if (self->level_count == 0)
        return fl_fail(self->error, FL_INVALID, "unknown_level",
                       "This job has no levels; leave out %s=%" PRIu64 ".", key, level);
    if (level >= self->level_count)
        return fl_fail(self->error, FL_INVALID, "unknown_level",
                       "There is no %s %" PRIu64 "; the job's levels are 0 to %u.", key, level,
                       self->level_count - 1);
    self->level = (uint32_t)level;
    return true;
}

static bool choose_tau(reading *self, options *query, const char *key)
{
    if (option_text(query, key) && isnan(self->own_tau))
        return fl_fail(self->error, FL_INVALID, "no_recut",
                       "Only a result of ser can be re-cut, and this job ran %s; leave out %s.",
                       self->source->job->algorithm, key);
    return option_number(query, key, 0, 1, &self->tau, self->error);
}

bool reading_open(reading *self, const outcome *source, options *query, reading_keys keys,
                  fl_arena *arena, fl_error *error)
{
    const fl_column *levels = fl_columns_find(source->columns, "levels.community");
    *self = (reading){
        .source = source,
        .network = source->graph->network,
        .scores = {fl_columns_values(source->columns, "edges.reliability"),
                   fl_columns_values(source->columns, "edges.reliability_reverse")},
        .level_count = levels ? (uint32_t)levels->rows : 0,
        .arena = arena,
        .error = error,
    };
    return recall_job(self) && choose_level(self, query, keys.level) &&
           choose_tau(self, query, keys.tau);
}

static bool is_recut(const reading *self)
{
    return !isnan(self->tau) && self->tau != self->own_tau;
}

const uint32_t *reading_level_labels(const reading *self, uint32_t level)
{
    const uint32_t *levels = fl_columns_values(self->source->columns, "levels.community");
    return levels + (size_t)level * self->network.node_count;
}

static const uint32_t *find_labels(const reading *self)
{
    if (self->level != self->own_level)
        return reading_level_labels(self, self->level);
    if (!is_recut(self))
        return fl_columns_values(self->source->columns, "partition.community");
    uint32_t *labels = fl_new(self->arena, uint32_t, self->network.node_count);
    if (!fl_arena_ok(self->arena, self->error) ||
        !fl_cut_at(&self->network, self->scores, self->tau, self->attach, labels, self->error) ||
        !fl_number_by_size(labels, self->network.node_count, self->error))
        return NULL;
    return labels;
}

const uint32_t *reading_labels(reading *self)
{
    if (!self->labels)
        self->labels = find_labels(self);
    return self->labels;
}

bool reading_node_filter(const reading *self, options *query, uint32_t *node)
{
    const char *id = option_text(query, "node");
    *node = id ? fl_graph_find_node(self->source->graph, fl_text_of(id)) : FL_NONE;
    if (id && *node == FL_NONE)
        return fl_fail(self->error, FL_INVALID, "unknown_node",
                       "The graph has no node \"%.80s\"; give an id as the partition shows it.",
                       id);
    return true;
}

bool reading_community_filter(reading *self, options *query, uint32_t *community)
{
    uint64_t wanted = 0;
    *community = FL_NONE;
    if (!option_text(query, "community"))
        return true;
    if (!option_count(query, "community", UINT32_MAX, &wanted, self->error) ||
        !reading_labels(self))
        return false;
    uint32_t count = fl_label_count(self->labels, self->network.node_count);
    if (wanted >= count)
        return fl_fail(self->error, FL_INVALID, "unknown_community",
                       "There is no community %" PRIu64 "; this partition has %u, numbered from 0.",
                       wanted, count);
    *community = (uint32_t)wanted;
    return true;
}

bool reading_add_node_fields(reading *self, table *rows)
{
    if (!reading_labels(self))
        return false;
    table_add(rows, field_of_array("community", FL_U32, self->labels));
    const float *confidence = fl_columns_values(self->source->columns, "partition.confidence");
    if (!confidence)
        return true;
    if (is_recut(self) || self->level != self->own_level) {
        float *fresh = fl_new(self->arena, float, self->network.node_count);
        if (!fl_arena_ok(self->arena, self->error) ||
            !fl_confidence(&self->network, self->scores, self->labels, fresh, self->error))
            return false;
        confidence = fresh;
    }
    table_add(rows, field_of_array("confidence", FL_F32, confidence));
    return true;
}

bool reading_add_edge_fields(const reading *self, table *rows)
{
    reading_add_stored_fields(self, "edges", rows);
    for (size_t i = 0; is_recut(self) && i < rows->field_count; i++) {
        if (!fl_text_equal(rows->fields[i].name, fl_text_of("kept")))
            continue;
        bool *kept = fl_new(self->arena, bool, self->network.edge_count);
        for (uint32_t edge = 0; kept && edge < self->network.edge_count; edge++)
            kept[edge] = fl_reliability_score(self->scores, edge) >= (float)self->tau;
        rows->fields[i].values = kept;
    }
    return fl_arena_ok(self->arena, self->error);
}

size_t reading_add_stored_fields(const reading *self, const char *name, table *rows)
{
    const fl_columns *columns = self->source->columns;
    size_t length = strlen(name), row_count = 0;
    for (const fl_column *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (strncmp(column->name, name, length) != 0 || column->name[length] != '.')
            continue;
        field stored = field_of_array(column->name + length + 1, column->type, column->values);
        stored.width = column->width;
        table_add(rows, column->type == FL_NODE ? field_naming(stored, &self->source->graph->ids)
                                                : stored);
        row_count = column->rows;
    }
    return row_count;
}

double *reading_strengths(const reading *self, const uint32_t *labels, fl_arena *arena)
{
    const fl_network *network = &self->network;
    double *strengths = fl_new(arena, double, network->node_count);
    for (uint32_t edge = 0; strengths && edge < network->edge_count; edge++) {
        fl_edge ends = network->edges[edge];
        bool counts = !labels || labels[ends.source] == labels[ends.target];
        double weight = fl_edge_weight(network, edge) * counts;
        strengths[ends.source] += weight;
        strengths[ends.target] += weight;
    }
    return strengths;
}

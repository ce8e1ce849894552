#include <faultline/builder.h>

#include "core/attribute_list.h"
#include "core/edge_list.h"
#include "core/sort.h"
#include "core/word.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

struct fl_builder {
    fl_builder_options options;
    fl_error *error;

    fl_dictionary ids;
    bool any_quoted;
    /* Most ids are small integers. This remembers their handles (plus one), to skip the hash.
     * Those below `dense_ids` are found only here, and are never hashed at all. */
    fl_buffer shortcuts;

    fl_buffer ends, weights;
    bool any_weight;
    uint32_t edge_count, zero_weights;

    fl_attribute_list attributes;
    fl_arena arena;
};

fl_builder *fl_builder_new(const fl_builder_options *options, fl_error *error)
{
    fl_arena arena = {0};
    fl_builder *builder = fl_new(&arena, fl_builder, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    builder->options = options ? *options : (fl_builder_options){.limits = FL_DEFAULT_LIMITS};
    builder->error = error;
    builder->arena = arena;

    /* Twice the nodes, and twice the edges, must fit 32 bits. */
    fl_limits *limits = &builder->options.limits;
    limits->max_nodes = FL_MIN(limits->max_nodes, INT32_MAX);
    limits->max_edges = FL_MIN(limits->max_edges, INT32_MAX);
    return builder;
}

void fl_builder_free(fl_builder *builder)
{
    if (!builder)
        return;
    fl_dictionary_release(&builder->ids);
    fl_buffer_release(&builder->shortcuts);
    fl_buffer_release(&builder->ends);
    fl_buffer_release(&builder->weights);
    fl_attribute_list_release(&builder->attributes);
    fl_arena_release(&builder->arena);
}

uint32_t fl_builder_node_count(const fl_builder *builder)
{
    return builder->ids.entries.view.count;
}

/* The value of a plain integer of up to eight digits, or UINT64_MAX. */
static inline uint64_t small_value(fl_text id)
{
    if (id.length == 0 || id.length > 8 || id.bytes[0] > '9' ||
        (id.bytes[0] == '0' && id.length > 1))
        return UINT64_MAX;
    return word_number(word_of(id), id.length);
}

static uint32_t find_shortcut(const fl_builder *builder, uint64_t value)
{
    const uint32_t *shortcuts = (const uint32_t *)builder->shortcuts.bytes;
    return value < builder->shortcuts.length / sizeof *shortcuts ? shortcuts[value] - 1 : FL_NONE;
}

uint32_t fl_builder_find_node(const fl_builder *builder, fl_text id)
{
    uint32_t handle = find_shortcut(builder, small_value(id));
    return handle != FL_NONE ? handle : fl_dictionary_find(&builder->ids, id);
}

/* Past `dense_ids` the table only grows in step with the nodes, so a large id costs nothing. */
static inline bool add_shortcut(fl_builder *builder, uint64_t value, uint32_t handle)
{
    fl_buffer *shortcuts = &builder->shortcuts;
    if (value > builder->options.dense_ids + 8 * (uint64_t)fl_builder_node_count(builder) + 1024)
        return true;
    size_t needed = (value + 1) * sizeof handle;
    if (needed > shortcuts->length) {
        char *room = fl_buffer_room(shortcuts, needed - shortcuts->length);
        if (!fl_buffer_ok(shortcuts, builder->error))
            return false;
        memset(room, 0, needed - shortcuts->length);
        shortcuts->length = needed;
    }
    ((uint32_t *)shortcuts->bytes)[value] = handle + 1;
    return true;
}

static bool admit(fl_builder *builder, fl_text id, uint32_t handle)
{
    const fl_limits *limits = &builder->options.limits;
    if (id.length == 0)
        return fl_fail(builder->error, FL_INVALID, "invalid_id",
                       "A node's id is the empty string, which a table cannot tell from a missing "
                       "value. Give the node an id, or remove it.");
    if (id.length > limits->max_id_bytes)
        return fl_fail(builder->error, FL_TOO_LARGE, "id_too_long",
                       "The id \"%.*s...\" has %zu bytes; the limit is %u.", FL_QUOTE(id),
                       id.length, limits->max_id_bytes);
    if (handle >= limits->max_nodes)
        return fl_fail(builder->error, FL_TOO_LARGE, "too_many_nodes",
                       "The graph has more nodes than the limit of %u.", limits->max_nodes);
    return true;
}

/* Ids that wait to be looked up in the dictionary together. */
typedef struct {
    size_t count, failed_at;
    fl_text ids[FL_DICTIONARY_BATCH];
    size_t places[FL_DICTIONARY_BATCH];
} id_batch;

static bool look_up(fl_builder *builder, id_batch *batch, uint32_t *handles)
{
    uint32_t found[FL_DICTIONARY_BATCH], known = fl_builder_node_count(builder);
    size_t count = batch->count;
    if (count == 0)
        return true;
    batch->count = 0;
    batch->failed_at = batch->places[0];
    if (!fl_dictionary_add_all(&builder->ids, batch->ids, count, found, builder->error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if ((found[i] >= known && !admit(builder, batch->ids[i], found[i])) ||
            !add_shortcut(builder, small_value(batch->ids[i]), found[i])) {
            batch->failed_at = batch->places[i];
            return false;
        }
        handles[batch->places[i]] = found[i];
    }
    return true;
}

size_t fl_builder_nodes(fl_builder *builder, const fl_text *ids, size_t count, bool quoted,
                        uint32_t *handles)
{
    builder->any_quoted |= quoted;
    id_batch batch;
    batch.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = small_value(ids[i]);
        handles[i] = find_shortcut(builder, value);
        if (handles[i] != FL_NONE)
            continue;
        if (value >= builder->options.dense_ids) {
            batch.ids[batch.count] = ids[i];
            batch.places[batch.count++] = i;
            if (batch.count == FL_DICTIONARY_BATCH && !look_up(builder, &batch, handles))
                return batch.failed_at;
            continue;
        }
        if (!look_up(builder, &batch, handles)) /* first, to keep the handles in order */
            return batch.failed_at;
        handles[i] = fl_builder_node_count(builder);
        if (!fl_scalar_list_add(&builder->ids.entries, (fl_scalar){FL_STRING, ids[i]},
                                builder->error) ||
            !admit(builder, ids[i], handles[i]) || !add_shortcut(builder, value, handles[i]))
            return i;
    }
    return look_up(builder, &batch, handles) ? count : batch.failed_at;
}

uint32_t fl_builder_node(fl_builder *builder, fl_text id, bool quoted)
{
    uint32_t handle;
    return fl_builder_nodes(builder, &id, 1, quoted, &handle) == 1 ? handle : FL_NONE;
}

uint32_t fl_builder_integer_node(fl_builder *builder, int64_t id)
{
    uint32_t handle = find_shortcut(builder, (uint64_t)id);
    if (handle != FL_NONE)
        return handle;
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRId64, id);
    return fl_builder_node(builder, fl_text_of(digits), false);
}

/* A missing weight is 1. */
static void fill_missing_weights(fl_builder *builder)
{
    for (size_t e = builder->weights.length / sizeof(double); e < builder->edge_count; e++)
        fl_buffer_append(&builder->weights, &(double){1}, sizeof(double));
}

static inline bool admit_edge(fl_builder *builder, double weight, uint32_t earlier)
{
    if (!isfinite(weight) || weight < 0)
        return fl_fail(builder->error, FL_INVALID, "invalid_weight",
                       "A weight is %g; weights must be finite and not negative. weight=none "
                       "ignores them all.",
                       weight);
    if (earlier == builder->options.limits.max_edges && weight > 0)
        return fl_fail(builder->error, FL_TOO_LARGE, "too_many_edges",
                       "The graph lists more edges than the limit of %u.", earlier);
    return true;
}

size_t fl_builder_edges(fl_builder *builder, const uint32_t *ends, const double *weights,
                        size_t count)
{
    double *weight_room = NULL;
    if (weights) {
        builder->any_weight = true;
        fill_missing_weights(builder);
        weight_room = (double *)fl_buffer_room(&builder->weights, count * sizeof(double));
    }
    fl_edge *room = (fl_edge *)fl_buffer_room(&builder->ends, count * sizeof(fl_edge));
    if (!fl_buffer_ok(&builder->ends, builder->error) ||
        !fl_buffer_ok(&builder->weights, builder->error))
        return 0;

    uint32_t earlier = builder->edge_count, taken = 0, kept = 0;
    for (; taken < count; taken++, ends += 2) {
        double weight = weights ? weights[taken] : 1;
        if (!admit_edge(builder, weight, earlier + kept))
            break;
        room[kept] = (fl_edge){ends[0], ends[1]};
        if (weight_room)
            weight_room[kept] = weight;
        kept += weight > 0;
    }
    builder->edge_count += kept;
    builder->zero_weights += taken - kept;
    builder->ends.length += kept * sizeof(fl_edge);
    builder->weights.length += weights ? kept * sizeof(double) : 0;
    return taken;
}

static bool add_edge(fl_builder *builder, uint32_t source, uint32_t target, const double *weight)
{
    return source != FL_NONE && target != FL_NONE &&
           fl_builder_edges(builder, (uint32_t[]){source, target}, weight, 1) == 1;
}

bool fl_builder_edge(fl_builder *builder, uint32_t source, uint32_t target)
{
    return add_edge(builder, source, target, NULL);
}

bool fl_builder_weighted_edge(fl_builder *builder, uint32_t source, uint32_t target, double weight)
{
    return add_edge(builder, source, target, &weight);
}

bool fl_builder_attribute(fl_builder *builder, uint32_t node, fl_text name, fl_scalar value)
{
    if (node == FL_NONE)
        return false;
    return value.kind == FL_NULL ||
           fl_attribute_list_add(&builder->attributes, node, name, value, builder->error);
}

/* JavaScript reads larger integers inexactly. */
static bool survives_json(fl_text integer)
{
    return fl_integer_compare(integer, fl_text_of("9007199254740992")) <= 0 &&
           fl_integer_compare(integer, fl_text_of("-9007199254740992")) >= 0;
}

/* Sets the graph's ids, and returns the node of each handle. */
static uint32_t *number_nodes(fl_builder *builder, fl_graph *graph)
{
    /* What finds the ids is freed first, so that sorting them does not add to the peak. */
    FL_AUTO(fl_scalar_list) listed = builder->ids.entries;
    builder->ids.entries = (fl_scalar_list){0};
    fl_dictionary_release(&builder->ids);
    fl_buffer_release(&builder->shortcuts);

    const fl_scalars *ids = &listed.view;
    bool integers = true;
    for (uint32_t handle = 0; integers && handle < ids->count; handle++)
        integers = fl_text_is_integer(fl_scalar_at(ids, handle).text);

    uint32_t *node_of = fl_new(&builder->arena, uint32_t, ids->count);
    const uint32_t *order = fl_order_texts(ids, integers, &builder->arena, builder->error);
    if (!order ||
        !fl_scalars_gather(ids, order, ids->count, &graph->ids, &graph->arena, builder->error))
        return NULL;
    for (uint32_t node = 0; node < ids->count; node++)
        node_of[order[node]] = node;
    graph->network.node_count = ids->count;

    if (integers && ids->count > 0 && !builder->any_quoted && !builder->options.string_ids &&
        survives_json(fl_scalar_at(&graph->ids, 0).text) &&
        survives_json(fl_scalar_at(&graph->ids, ids->count - 1).text))
        memset((uint8_t *)graph->ids.kinds, FL_NUMBER, ids->count);
    return node_of;
}

fl_graph *fl_builder_finish(fl_builder *builder, fl_warnings *warnings)
{
    fl_error *error = builder->error;
    FL_OWNED(fl_graph) graph = fl_graph_new(error);
    const uint32_t *node_of = graph ? number_nodes(builder, graph) : NULL;
    if (!node_of || !fl_merge_attributes(&builder->attributes, node_of, graph, error))
        return NULL;

    if (builder->any_weight || builder->options.duplicates == FL_DUPLICATES_SUM)
        fill_missing_weights(builder);
    if (!fl_buffer_ok(&builder->weights, error) ||
        !fl_merge_edges(&builder->ends, &builder->weights, node_of, builder->options.duplicates,
                        graph, warnings, error))
        return NULL;
    if (builder->zero_weights > 0)
        fl_warn(warnings, "zero_weight_edges", "Dropped %u edge%s of weight 0; the nodes stay.",
                builder->zero_weights, builder->zero_weights == 1 ? "" : "s");
    return fl_graph_complete(graph, error) ? fl_take(graph) : NULL;
}

#include <faultline/builder.h>

#include "core/attribute_list.h"
#include "core/edge_list.h"
#include "core/sort.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

struct fl_builder {
    fl_builder_options options;
    fl_error *error;

    fl_dictionary ids;
    bool any_quoted;
    /* Most ids are small integers. This remembers their handles (plus one), to skip the hash. */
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

    /* A node's top bit is a flag while sorting, and twice the edges must fit 32 bits. */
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

uint32_t fl_builder_find_node(const fl_builder *builder, fl_text id)
{
    return fl_dictionary_find(&builder->ids, id);
}

/* The value of a plain integer of up to eight digits, or UINT64_MAX. The digits are taken as one
 * word, because a loop over ids of mixed lengths keeps mispredicting its end. */
static inline uint64_t small_value(fl_text id)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    if (id.length == 0 || id.length > 8 || (id.bytes[0] == '0' && id.length > 1))
        return UINT64_MAX;
    uint64_t word = 0;
    if (id.length >= 4) {
        uint32_t first, last;
        memcpy(&first, id.bytes, sizeof first);
        memcpy(&last, id.bytes + id.length - sizeof last, sizeof last);
        word = le32toh(first) | (uint64_t)le32toh(last) << 8 * (id.length - sizeof last);
    } else {
        for (size_t i = 0; i < id.length; i++)
            word |= (uint64_t)(unsigned char)id.bytes[i] << 8 * i;
    }
    /* A digit in each byte, the first lowest, after as many zeros as fill the word. */
    uint64_t digits = (word ^ '0' * ones) << 8 * (8 - id.length);
    if ((digits | (digits + 6 * ones)) & 0xF0 * ones)
        return UINT64_MAX;
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    return (uint32_t)(fours * 10000 + (fours >> 32));
}

static uint32_t find_shortcut(const fl_builder *builder, uint64_t value)
{
    const uint32_t *shortcuts = (const uint32_t *)builder->shortcuts.bytes;
    return value < builder->shortcuts.length / sizeof *shortcuts ? shortcuts[value] - 1 : FL_NONE;
}

/* The table only grows in step with the nodes, so a large id costs nothing. */
static bool add_shortcut(fl_builder *builder, uint64_t value, uint32_t handle)
{
    fl_buffer *shortcuts = &builder->shortcuts;
    if (value > 8 * (uint64_t)fl_builder_node_count(builder) + 1024)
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

/* Checks an id that came through the dictionary, and gives it a shortcut if it can have one. */
static bool admit(fl_builder *builder, fl_text id, uint32_t handle)
{
    const fl_limits *limits = &builder->options.limits;
    if (id.length > limits->max_id_bytes)
        return fl_fail(builder->error, FL_TOO_LARGE, "id_too_long",
                       "The id \"%.*s...\" has %zu bytes; the limit is %u.", FL_QUOTE(id),
                       id.length, limits->max_id_bytes);
    if (handle >= limits->max_nodes)
        return fl_fail(builder->error, FL_TOO_LARGE, "too_many_nodes",
                       "The graph has more nodes than the limit of %u.", limits->max_nodes);
    return add_shortcut(builder, small_value(id), handle);
}

/* Takes up to FL_DICTIONARY_BATCH ids. */
static size_t look_up(fl_builder *builder, const fl_text *ids, size_t count, uint32_t *handles)
{
    fl_text unknown[FL_DICTIONARY_BATCH];
    uint32_t places[FL_DICTIONARY_BATCH], found[FL_DICTIONARY_BATCH];
    size_t unknown_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        handles[i] = find_shortcut(builder, small_value(ids[i]));
        if (handles[i] == FL_NONE) {
            unknown[unknown_count] = ids[i];
            places[unknown_count++] = i;
        }
    }
    if (unknown_count == 0)
        return count;
    if (!fl_dictionary_add_all(&builder->ids, unknown, unknown_count, found, builder->error))
        return 0;
    for (size_t i = 0; i < unknown_count; i++) {
        if (!admit(builder, unknown[i], found[i]))
            return places[i];
        handles[places[i]] = found[i];
    }
    return count;
}

size_t fl_builder_nodes(fl_builder *builder, const fl_text *ids, size_t count, bool quoted,
                        uint32_t *handles)
{
    builder->any_quoted |= quoted;
    for (size_t done = 0; done < count; done += FL_DICTIONARY_BATCH) {
        size_t batch = FL_MIN(count - done, FL_DICTIONARY_BATCH);
        size_t found = look_up(builder, ids + done, batch, handles + done);
        if (found < batch)
            return done + found;
    }
    return count;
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

bool fl_builder_edge(fl_builder *builder, uint32_t source, uint32_t target)
{
    if (source == FL_NONE || target == FL_NONE)
        return false;
    if (builder->edge_count == builder->options.limits.max_edges)
        return fl_fail(builder->error, FL_TOO_LARGE, "too_many_edges",
                       "The graph lists more edges than the limit of %u.", builder->edge_count);
    fl_buffer_append(&builder->ends, &(fl_edge){source, target}, sizeof(fl_edge));
    builder->edge_count++;
    return fl_buffer_ok(&builder->ends, builder->error);
}

/* A missing weight is 1. */
static void fill_missing_weights(fl_builder *builder)
{
    for (size_t e = builder->weights.length / sizeof(double); e < builder->edge_count; e++)
        fl_buffer_append(&builder->weights, &(double){1}, sizeof(double));
}

bool fl_builder_weighted_edge(fl_builder *builder, uint32_t source, uint32_t target, double weight)
{
    if (source == FL_NONE || target == FL_NONE)
        return false;
    if (!isfinite(weight) || weight < 0)
        return fl_fail(builder->error, FL_INVALID, "invalid_weight",
                       "A weight is %g; weights must be finite and not negative. weight=none "
                       "ignores them all.",
                       weight);
    builder->any_weight = true;
    if (weight == 0) {
        builder->zero_weights++;
        return true;
    }
    fill_missing_weights(builder);
    fl_buffer_append(&builder->weights, &weight, sizeof weight);
    return fl_buffer_ok(&builder->weights, builder->error) &&
           fl_builder_edge(builder, source, target);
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
    const fl_scalars *ids = &builder->ids.entries.view;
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

    if (builder->any_weight)
        fill_missing_weights(builder);
    fl_edge_list list = {builder->edge_count, (fl_edge *)builder->ends.bytes,
                         (double *)builder->weights.bytes};
    if (!fl_buffer_ok(&builder->weights, error) ||
        !fl_merge_edges(list, node_of, builder->options.duplicates, graph, warnings, error))
        return NULL;
    if (builder->zero_weights > 0)
        fl_warn(warnings, "zero_weight_edges", "Dropped %u edge%s of weight 0; the nodes stay.",
                builder->zero_weights, builder->zero_weights == 1 ? "" : "s");

    /* Freed first, so that the adjacency rows do not add to the peak. */
    fl_buffer_release(&builder->ends);
    fl_buffer_release(&builder->weights);
    return fl_graph_complete(graph, error) ? fl_take(graph) : NULL;
}

/* The rules that hold in every format: which field is the weight, which is the label, and what
 * the caller is told. Constant time for each field. */
#include "formats/readers/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* A node's mark says how much is known about it. A better source of its label has a higher one. */
enum { UNLISTED, LISTED, HAS_NAME, HAS_SHOWN_LABEL, HAS_LABEL };

typedef struct {
    uint32_t node;
    char mark;
} label_offer;

/* Where a weight came from. Of two on one edge, the higher counts. */
enum { NO_WEIGHT, FROM_VALUE, FROM_OTHER_CASE, FROM_WEIGHT };

bool reader_start(reader *input)
{
    const char *weight = input->settings->weight;
    input->ignores_weights = weight && strcmp(weight, "none") == 0;
    fl_builder_options building = input->settings->builder;
    building.dense_ids = (uint32_t)FL_MIN(input->text.length / 8, UINT32_MAX); /* half its memory */
    input->builder = fl_builder_new(&building, input->error);
    return input->builder != NULL;
}

void reader_release(reader *input)
{
    fl_builder_free(input->builder);
    json_decref(input->envelope);
    fl_buffer_release(&input->rewritten);
    fl_buffer_release(&input->node_marks);
    fl_buffer_release(&input->label_offers);
    fl_scalar_list_release(&input->offered_labels);
}

/* Each text goes at its own offset in a buffer as long as the input. That buffer never moves, and
 * only the pages in use cost memory. */
char *reader_room_for(reader *input, const char *place)
{
    char *room = fl_buffer_room(&input->rewritten, input->text.length);
    return fl_buffer_ok(&input->rewritten, input->error) ? room + (place - input->text.bytes)
                                                         : NULL;
}

bool reader_refuse_depth(reader *input)
{
    return fl_fail(input->error, FL_TOO_LARGE, "too_deep",
                   "The body nests deeper than the limit of %u levels (--max-nesting).",
                   input->settings->max_depth);
}

bool reader_refuse_second_graph(reader *input)
{
    return reader_invalid(input, "several_graphs",
                          "The body holds more than one graph. Send one at a time.");
}

bool reader_refuse_repeat(reader *input, fl_text key)
{
    return reader_invalid(input, "duplicate_key",
                          "\"%.*s\" is given twice with different values. Keep one.",
                          FL_QUOTE(key));
}

bool reader_list_node(reader *input, uint32_t node)
{
    if (node == FL_NONE)
        return false;
    fl_buffer *marks = &input->node_marks;
    while (marks->length <= node && !marks->failed)
        fl_buffer_append(marks, &(char){UNLISTED}, 1);
    if (!fl_buffer_ok(marks, input->error))
        return false;
    if (marks->bytes[node] == UNLISTED) {
        marks->bytes[node] = LISTED;
        input->listed_nodes++;
    } else {
        input->relisted_nodes++;
    }
    return true;
}

bool reader_numbered_nodes(reader *input, uint64_t count)
{
    uint32_t limit = input->settings->builder.limits.max_nodes;
    if (count > limit)
        return fl_fail(input->error, FL_TOO_LARGE, "too_many_nodes",
                       "The file declares %" PRIu64 " nodes, and the limit is %" PRIu32
                       " (--max-nodes).",
                       count, limit);
    for (int64_t id = 1; id <= (int64_t)count; id++)
        if (!reader_list_node(input, fl_builder_integer_node(input->builder, id)))
            return false;
    return true;
}

uint32_t reader_numbered_node(reader *input, fl_text number)
{
    uint64_t id;
    if (token_count(number, &id) && id >= 1 && id <= input->listed_nodes)
        return (uint32_t)id - 1;
    fl_set_error(input->error, FL_INVALID, "unknown_node",
                 "\"%.*s\" is not a node: the file declares the numbers from 1 to %" PRIu32 ".",
                 FL_QUOTE(number), input->listed_nodes);
    return FL_NONE;
}

/* Holds a label back until it is known that the node has no better one. */
static bool offer_label(reader *input, uint32_t node, fl_scalar label, char mark)
{
    if (input->node_marks.bytes[node] >= mark || label.text.length == 0)
        return true;
    input->node_marks.bytes[node] = mark;
    fl_buffer_append(&input->label_offers, &(label_offer){node, mark}, sizeof(label_offer));
    return fl_buffer_ok(&input->label_offers, input->error) &&
           fl_scalar_list_add(&input->offered_labels, label, input->error);
}

bool reader_shown_label(reader *input, uint32_t node, fl_text label)
{
    return offer_label(input, node, (fl_scalar){FL_STRING, label}, HAS_SHOWN_LABEL);
}

bool reader_attribute(reader *input, uint32_t node, fl_text name, fl_scalar value)
{
    if (value.kind == FL_NULL)
        return true;
    if (token_equals(name, "label"))
        input->node_marks.bytes[node] = HAS_LABEL;
    else if (token_equals(name, "Label") && !offer_label(input, node, value, HAS_SHOWN_LABEL))
        return false;
    if (token_equals(name, "name") && !offer_label(input, node, value, HAS_NAME))
        return false;
    return fl_builder_attribute(input->builder, node, name, value);
}

static bool add_offered_labels(reader *input)
{
    const label_offer *offers = (const label_offer *)input->label_offers.bytes;
    const fl_scalars *labels = &input->offered_labels.view;
    for (uint32_t i = 0; i < labels->count; i++)
        if (input->node_marks.bytes[offers[i].node] == offers[i].mark &&
            !fl_builder_attribute(input->builder, offers[i].node, LITERAL("label"),
                                  fl_scalar_at(labels, i)))
            return false;
    return true;
}

static bool parse_weight(reader *input, fl_text text, double *weight)
{
    if (token_number(text, weight) && *weight >= 0 && isfinite(*weight))
        return true;
    return reader_invalid(input, "invalid_weight",
                          "The weight \"%.*s\" is not a finite number of 0 or more, written "
                          "without units or thousands separators. Correct it, pick other weights "
                          "with weight=NAME, or ignore them with weight=none.",
                          FL_QUOTE(text));
}

bool reader_take_weight(reader *input, edge_weight *weight, fl_text text)
{
    input->saw_weight_field = true;
    if (input->ignores_weights || text.length == 0)
        return true;
    weight->rank = FROM_WEIGHT;
    return parse_weight(input, text, &weight->value);
}

static inline void count_edge(reader *input, edge_weight weight)
{
    input->edges++;
    input->weighted_edges += weight.rank != NO_WEIGHT;
    input->weights_from_value += weight.rank == FROM_VALUE;
}

bool reader_edge(reader *input, uint32_t source, uint32_t target, edge_weight weight)
{
    count_edge(input, weight);
    return weight.rank == NO_WEIGHT
               ? fl_builder_edge(input->builder, source, target)
               : fl_builder_weighted_edge(input->builder, source, target, weight.value);
}

bool reader_flush_edges(reader *input)
{
    edge_queue *queue = &input->queue;
    size_t count = queue->count, weighted_before = input->weighted_edges;
    queue->count = 0;
    double weights[QUEUED_EDGES];
    for (size_t i = 0; i < count; i++) {
        count_edge(input, queue->weights[i]);
        weights[i] = queue->weights[i].rank == NO_WEIGHT ? 1 : queue->weights[i].value;
    }
    uint32_t ends[FL_COUNT(queue->ids)];
    size_t found = fl_builder_nodes(input->builder, queue->ids, 2 * count, queue->quoted, ends);
    size_t added = fl_builder_edges(
        input->builder, ends, input->weighted_edges > weighted_before ? weights : NULL, found / 2);
    if (added < count)
        input->at = queue->places[added];
    return added == count;
}

bool reader_matrix_cell(reader *input, uint32_t source, uint32_t target, fl_text cell)
{
    double number;
    if (token_number(cell, &number) && number == 0)
        return true;
    edge_weight weight = {0};
    return reader_take_weight(input, &weight, cell) && reader_edge(input, source, target, weight);
}

void reader_note_unused_number(reader *input, fl_text name)
{
    static const char *const identifiers[] = {"",     "id",           "key", "index",
                                              "suid", "networkx_key", NULL};
    if (!input->unused_number[0] && !token_is_any(name, identifiers))
        (void)snprintf(input->unused_number, sizeof input->unused_number, "%.*s", FL_QUOTE(name));
}

static unsigned weight_rank(const reader *input, fl_text name, fl_scalar value)
{
    const char *chosen = input->settings->weight;
    if (chosen ? token_equals(name, chosen) : token_equals(name, "weight"))
        return FROM_WEIGHT;
    if (token_is(name, chosen ? chosen : "weight"))
        return FROM_OTHER_CASE;
    /* `value` is too common a word for its text to be held against it. */
    bool is_value = !chosen && token_is(name, "value");
    return is_value && (value.kind == FL_NULL || token_is_number(value.text)) ? FROM_VALUE
                                                                              : NO_WEIGHT;
}

bool reader_offer_weight(reader *input, edge_weight *weight, fl_text name, fl_scalar value)
{
    if (input->ignores_weights)
        return true;
    unsigned rank = weight_rank(input, name, value);
    if (rank == NO_WEIGHT) {
        if (value.kind == FL_NUMBER && !input->saw_weight_field)
            reader_note_unused_number(input, name);
        return true;
    }
    input->saw_weight_field = true;
    if (rank < weight->rank || value.text.length == 0)
        return true;
    /* A negative `value` is the builder's to refuse, as a `weight` may still come. */
    double number;
    bool is_value = rank == FROM_VALUE && token_number(value.text, &number);
    if (!is_value && !parse_weight(input, value.text, &number))
        return false;
    if (rank == weight->rank && number != weight->value)
        return reader_refuse_repeat(input, name);
    *weight = (edge_weight){rank, number};
    return true;
}

static void warn_about_weights(const reader *input)
{
    if (input->weights_from_value > 0)
        fl_warn(input->warnings, "weight_assumed",
                "\"value\" was taken as the weight of %zu edges. Pass weight=none to ignore it.",
                input->weights_from_value);
    if (input->weighted_edges > 0 && input->weighted_edges < input->edges)
        fl_warn(input->warnings, "missing_weights",
                "%zu of %zu edges have no weight and count as 1.",
                input->edges - input->weighted_edges, input->edges);
    if (input->weighted_edges == 0 && input->unused_number[0] && !input->ignores_weights)
        fl_warn(input->warnings, "weight_not_used",
                "The %zu edges were read without weights. To weigh them by \"%s\", pass weight=%s.",
                input->edges, input->unused_number, input->unused_number);
}

static void warn_about_structure(const reader *input)
{
    uint32_t unlisted = fl_builder_node_count(input->builder) - input->listed_nodes;
    if (input->listed_nodes > 0 && unlisted > 0)
        fl_warn(input->warnings, "nodes_added",
                "%" PRIu32 " nodes that edges name are not in the list of nodes, and were added.",
                unlisted);
    if (input->relisted_nodes > 0)
        fl_warn(input->warnings, "nodes_merged",
                "%zu nodes repeat the id of an earlier one, and were merged with it.",
                input->relisted_nodes);
    if (input->directed && input->edges > 0)
        fl_warn(input->warnings, "direction_ignored",
                "The file has directed edges. All its %zu edges were read as undirected.",
                input->edges);
}

static bool check_chosen_weight(reader *input)
{
    const char *chosen = input->settings->weight;
    if (!chosen || input->ignores_weights || input->saw_weight_field || input->edges == 0)
        return true;
    return reader_invalid(input, "unknown_column",
                          "No edge has the field \"%.80s\" that weight= names. Name one that the "
                          "edges have, or pass weight=none.",
                          chosen);
}

fl_graph *reader_finish(reader *input)
{
    if (!check_chosen_weight(input) || !add_offered_labels(input))
        return NULL;
    warn_about_weights(input);
    warn_about_structure(input);
    fl_graph *graph = fl_builder_finish(input->builder, input->warnings);
    if (graph)
        reader_warn_of_odd_ids(graph, input->warnings);
    return graph;
}

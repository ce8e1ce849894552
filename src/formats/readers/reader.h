/* What all readers share, so that nodes, labels and weights mean the same in every format.
 *
 * A reader keeps `at` on the place that it is reading. If it fails, its caller turns that into
 * the error's line, so nobody counts lines on the way.
 */
#ifndef READERS_READER_H
#define READERS_READER_H

#include "core/scalar_list.h"
#include "formats/read.h"
#include "formats/readers/tokens.h"

/* The best candidate so far for an edge's weight. Starts as {0}. */
typedef struct {
    unsigned rank;
    double value;
} edge_weight;

enum { QUEUED_EDGES = 64 };

/* Edges whose ids have yet to be looked up, which is faster for many at once. */
typedef struct {
    size_t count;
    bool quoted;
    fl_text ids[2 * QUEUED_EDGES];
    edge_weight weights[QUEUED_EDGES];
    const char *places[QUEUED_EDGES];
} edge_queue;

typedef struct {
    fl_text text; /* valid UTF-8 without NUL */
    const read_options *settings;
    fl_builder *builder;
    fl_warnings *warnings;
    fl_error *error;
    const char *at;

    json_t *envelope;
    uint64_t envelope_values, envelope_containers;
    bool no_graph; /* the body is an envelope alone */
    bool directed;

    /* The rest is private to reader.c. */
    fl_buffer rewritten, node_marks, label_offers;
    fl_scalar_list offered_labels;
    edge_queue queue;
    uint32_t listed_nodes;
    size_t relisted_nodes, edges, weighted_edges, weights_from_value;
    bool ignores_weights, saw_weight_field;
    char unused_number[81];
} reader;

/* Enough for a truth and a partition of the largest graph, and the other settings of a job. */
static inline uint64_t reader_max_envelope_values(const read_options *settings)
{
    return 2 * (uint64_t)settings->builder.limits.max_nodes + 4096;
}

void reader_release(reader *input);
bool reader_start(reader *input);

/* Builds the graph, and warns of what was assumed on the way. */
fl_graph *reader_finish(reader *input);
void reader_warn_of_odd_ids(const fl_graph *graph, fl_warnings *warnings);

#define reader_malformed(input, ...) fl_fail((input)->error, FL_MALFORMED, __VA_ARGS__)
#define reader_invalid(input, ...) fl_fail((input)->error, FL_INVALID, __VA_ARGS__)

/* Room to write the text at `place` again, no longer than it was, as when escapes or quotes are
 * taken out. It stays valid as long as the reader. NULL when out of memory. */
char *reader_room_for(reader *input, const char *place);

bool reader_refuse_depth(reader *input);
bool reader_refuse_second_graph(reader *input);
bool reader_refuse_repeat(reader *input, fl_text key);

/* A named value of a node or an edge. */
typedef struct {
    fl_text name;
    fl_scalar value;
    const char *at;
} field;

/* Says that the file lists this node, apart from any edge. FL_NONE fails, as in the builder. */
bool reader_list_node(reader *input, uint32_t node);

/* Adds the nodes 1 to `count`, whose handles are 0 to `count` - 1, if the limits allow. */
bool reader_numbered_nodes(reader *input, uint64_t count);
uint32_t reader_numbered_node(reader *input, fl_text number);

/* These two take a listed node. A shown label counts where it has no `label` attribute. */
bool reader_attribute(reader *input, uint32_t node, fl_text name, fl_scalar value);
bool reader_shown_label(reader *input, uint32_t node, fl_text label);

/* Takes a field of an edge as its weight, if its name and the options say so. */
bool reader_offer_weight(reader *input, edge_weight *weight, fl_text name, fl_scalar value);

/* Takes a weight that the format knows by its place. An empty text is a missing weight. */
bool reader_take_weight(reader *input, edge_weight *weight, fl_text text);

/* Notes a numeric field or column, to be suggested if the graph ends up without weights. */
void reader_note_unused_number(reader *input, fl_text name);

/* The ends are handles. FL_NONE fails, as in the builder. */
bool reader_edge(reader *input, uint32_t source, uint32_t target, edge_weight weight);

/* Adds the edges that wait in the queue. A reader that queues any calls it last. */
bool reader_flush_edges(reader *input);

/* The ids must stay valid as long as the reader. `quoted` is as for fl_builder_node(). */
static inline bool reader_queue_edge(reader *input, fl_text source, fl_text target, bool quoted,
                                     edge_weight weight)
{
    edge_queue *queue = &input->queue;
    queue->quoted |= quoted;
    queue->ids[2 * queue->count] = source;
    queue->ids[2 * queue->count + 1] = target;
    queue->weights[queue->count] = weight;
    queue->places[queue->count] = input->at;
    return ++queue->count < QUEUED_EDGES || reader_flush_edges(input);
}

/* Adds the edge for a cell of a full adjacency matrix, unless it is 0. */
bool reader_matrix_cell(reader *input, uint32_t source, uint32_t target, fl_text cell);

/* The formats. */
bool read_json(reader *input);
bool read_edge_list(reader *input);
bool read_graphml(reader *input);
bool read_gexf(reader *input);
bool read_gml(reader *input);
bool read_pajek(reader *input);
bool read_matrix_market(reader *input);

bool gml_recognise(fl_text text);

/* The node count that a text declares, or UNKNOWN_COUNT if only its head is given and that does
 * not get so far. */
#define UNKNOWN_COUNT UINT64_MAX
uint64_t pajek_declared_nodes(fl_text head, bool is_whole);
uint64_t matrix_market_declared_nodes(fl_text head, bool is_whole);

#endif

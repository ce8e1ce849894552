/* The one way from nodes and edges in any order to a canonical graph. Time and memory are linear
 * in the input, but for sorting the ids.
 *
 * Direction is ignored. Self-loops are kept. An edge of weight 0 is dropped and its ends stay.
 * Failures go to the error given to fl_builder_new(); after one, only free the builder.
 */
#ifndef FAULTLINE_BUILDER_H
#define FAULTLINE_BUILDER_H

#include <faultline/graph.h>

typedef enum {
    /* Without weights a repeated pair counts once. With weights repeats add up, unless every edge
     * is listed both ways with equal weight. */
    FL_DUPLICATES_AUTO,
    FL_DUPLICATES_SUM,
    FL_DUPLICATES_MAX,
} fl_duplicates;

typedef struct {
    uint32_t max_nodes;
    uint32_t max_edges; /* as listed, before repeats are merged */
    uint32_t max_id_bytes;
} fl_limits;

#define FL_DEFAULT_LIMITS ((fl_limits){20000000, 100000000, 1024})

typedef struct {
    fl_limits limits;
    fl_duplicates duplicates;
    bool string_ids;    /* give ids back as strings even where all are integers */
    uint32_t dense_ids; /* integer ids below this are found fastest, for up to 4 bytes each */
} fl_builder_options;

typedef struct fl_builder fl_builder;

/* NULL options are the defaults. */
fl_builder *fl_builder_new(const fl_builder_options *options, fl_error *error);
void fl_builder_free(fl_builder *builder);
FL_DEFINE_OWNED(fl_builder, fl_builder_free)

/* The handle of the node with this id, or FL_NONE on failure, as for an empty id. A new id gets the
 * next handle, from 0. `quoted` says that the id was typed as a string, so that ids go back as
 * strings. */
uint32_t fl_builder_node(fl_builder *builder, fl_text id, bool quoted);
uint32_t fl_builder_integer_node(fl_builder *builder, int64_t id);

/* The handles of many ids, faster than one at a time. Returns how many it found before a failure.
 */
size_t fl_builder_nodes(fl_builder *builder, const fl_text *ids, size_t count, bool quoted,
                        uint32_t *handles);

/* FL_NONE where the id has not been seen. */
uint32_t fl_builder_find_node(const fl_builder *builder, fl_text id);
uint32_t fl_builder_node_count(const fl_builder *builder);

/* The ends are handles. An end of FL_NONE fails, keeping the error that came with it. */
bool fl_builder_edge(fl_builder *builder, uint32_t source, uint32_t target);
bool fl_builder_weighted_edge(fl_builder *builder, uint32_t source, uint32_t target, double weight);

/* Many edges, faster than one at a time: two valid handles for each, and a weight unless `weights`
 * is NULL. Returns how many it took before a failure. */
size_t fl_builder_edges(fl_builder *builder, const uint32_t *ends, const double *weights,
                        size_t count);

/* FL_NULL is skipped. Two different values for one node and name are refused at the finish. */
bool fl_builder_attribute(fl_builder *builder, uint32_t node, fl_text name, fl_scalar value);

/* Adds to `warnings` what was merged or dropped. Afterwards, only free the builder. */
fl_graph *fl_builder_finish(fl_builder *builder, fl_warnings *warnings);

#endif

/* An outcome as one request sees it: at a level or a tau, with or without weights. Opening one
 * costs nothing in the size of the graph; the partition is worked out when first asked for. */
#ifndef RESULTS_READING_H
#define RESULTS_READING_H

#include "formats/writers/table.h"
#include "results/results.h"

#include <faultline/reliability.h>

typedef struct {
    const outcome *source;
    fl_network network;    /* without weights if the job ignored them */
    fl_reliability scores; /* `forward` is NULL where the algorithm has none */
    uint32_t level_count;
    uint32_t level, own_level; /* FL_NONE without levels */
    double tau, own_tau;       /* NaN where there is nothing to re-cut */
    bool attach;
    const uint32_t *labels; /* see reading_labels() */

    fl_arena *arena; /* of the stream */
    fl_error *error;
} reading;

/* The names of the query keys that choose the partition. */
typedef struct {
    const char *level, *tau;
} reading_keys;

#define READING_KEYS ((reading_keys){"level", "tau"})

bool reading_open(reading *self, const outcome *source, options *query, reading_keys keys,
                  fl_arena *arena, fl_error *error);

/* By node. NULL on failure. */
const uint32_t *reading_labels(reading *self);
const uint32_t *reading_level_labels(const reading *self, uint32_t level);

/* The filters `node` and `community`; FL_NONE where not given. */
bool reading_node_filter(const reading *self, options *query, uint32_t *node);
bool reading_community_filter(reading *self, options *query, uint32_t *community);

/* Adds `community`, and `confidence` where the algorithm gives one. */
bool reading_add_node_fields(reading *self, table *rows);

/* Adds what the algorithm says about each edge. */
bool reading_add_edge_fields(const reading *self, table *rows);

/* Adds the stored columns of the table `name`, and returns their number of rows. */
size_t reading_add_stored_fields(const reading *self, const char *name, table *rows);

/* By node, the scaled weight of its edges: of those inside its community, unless `labels` is NULL.
 * The arena keeps a failure. */
double *reading_strengths(const reading *self, const uint32_t *labels, fl_arena *arena);

#endif

/* How good a partition is, and how alike two are, as NetworkX and scikit-learn define them.
 * A figure that is not defined is NaN. */
#ifndef FAULTLINE_METRICS_H
#define FAULTLINE_METRICS_H

#include <faultline/network.h>

/* Weights are times the network's `scale`. A self-loop adds its weight to `internal_weight`, twice
 * that to `volume`, and nothing to `internal_edges`. */
typedef struct {
    uint32_t size, internal_edges;
    double internal_weight, cut_weight, volume;
    double conductance;
} fl_community;

/* One entry for each label below `count`. Needs only the edge list and `scale`. */
fl_community *fl_measure_communities(const fl_network *network, const uint32_t *labels,
                                     uint32_t count, fl_arena *arena, fl_error *error);

typedef struct {
    uint32_t communities, singletons;
    double modularity, coverage, conductance;
} fl_quality;

bool fl_measure_quality(const fl_network *network, const uint32_t *labels, fl_quality *quality,
                        fl_error *error);

/* The rest compares two labellings of the same items, over the items where neither is FL_NONE. */

typedef struct {
    uint32_t first, second, shared;
} fl_overlap;

/* The non-empty cells of a contingency table, in order of `first`, and its margins. */
typedef struct {
    fl_overlap *cells;
    uint32_t cell_count, item_count;
    uint32_t first_count, second_count;
    uint32_t *first_sizes, *second_sizes;
} fl_contingency;

bool fl_tabulate(const uint32_t *first, const uint32_t *second, uint32_t item_count,
                 fl_contingency *table, fl_arena *arena, fl_error *error);

typedef struct {
    double nmi, ami, ari;
} fl_agreement;

bool fl_measure_agreement(const uint32_t *first, const uint32_t *second, uint32_t item_count,
                          fl_agreement *agreement, fl_error *error);

#endif

/* A partition is an array of labels, one for each node, all below the number of nodes. */
#ifndef FAULTLINE_PARTITION_H
#define FAULTLINE_PARTITION_H

#include <faultline/network.h>

/* Labels the components of the edges that are `kept` (NULL for all) in order of their first node,
 * and returns how many there are. Needs only the edge list. */
uint32_t fl_components(const fl_network *network, const bool *kept, uint32_t *labels);

/* Likewise for the edges inside `groups`, which must be another array than `labels`. */
uint32_t fl_connected_pieces(const fl_network *network, const uint32_t *groups, uint32_t *labels);

/* One more than the highest label, leaving out FL_NONE. */
uint32_t fl_label_count(const uint32_t *labels, uint32_t node_count);

/* Renumbers from 0 by size, largest first, then by first node. */
bool fl_number_by_size(uint32_t *labels, uint32_t node_count, fl_error *error);

/* Items listed by label: those of label c are members[starts[c]] up to members[starts[c + 1]], in
 * ascending order. Items labelled FL_NONE are left out. */
typedef struct {
    uint32_t count;
    uint32_t *starts, *members;
} fl_groups;

bool fl_group_by_label(const uint32_t *labels, uint32_t item_count, fl_groups *groups,
                       fl_arena *arena, fl_error *error);

#endif

/* Edges as a file lists them, and how they become a network's: sorted, with repeats merged. */
#ifndef CORE_EDGE_LIST_H
#define CORE_EDGE_LIST_H

#include <faultline/builder.h>

typedef struct {
    uint32_t count;
    fl_edge *ends;   /* handles, in either order */
    double *weights; /* NULL where none was given */
} fl_edge_list;

/* Fills in the edges, weights and loops of `graph`, whose ids are set. `node_of` maps a handle to
 * its node. Overwrites the list's arrays. */
bool fl_merge_edges(fl_edge_list list, const uint32_t *node_of, fl_duplicates duplicates,
                    fl_graph *graph, fl_warnings *warnings, fl_error *error);

#endif

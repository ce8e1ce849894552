/* Edges as a file lists them, and how they become a network's: sorted, with repeats merged. */
#ifndef CORE_EDGE_LIST_H
#define CORE_EDGE_LIST_H

#include <faultline/builder.h>

/* Fills in the edges, weights and loops of `graph`, whose ids are set, and takes both buffers for
 * that. `ends` has an fl_edge of handles for each listing, and `node_of` maps a handle to its node.
 * `weights` has a double for each, or may be empty if all are 1 and are not to be added up. */
bool fl_merge_edges(fl_buffer *ends, fl_buffer *weights, const uint32_t *node_of,
                    fl_duplicates duplicates, fl_graph *graph, fl_warnings *warnings,
                    fl_error *error);

#endif

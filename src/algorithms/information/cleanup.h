/* From the nodes' leading labels to communities. */
#ifndef INFORMATION_CLEANUP_H
#define INFORMATION_CLEANUP_H

#include <faultline/context.h>
#include <faultline/network.h>

enum { FL_CLEANUP_BYTES_PER_NODE = 96 };

/* Splits the groups of `leaders` into connected pieces. With `merge`, a piece that is tied to a
 * neighbour at least as strongly as to itself then joins it, unless that lowers modularity. The
 * communities come numbered by size. The network must have no self-loops. */
bool fl_clean_up(const fl_context *context, const fl_network *network, const uint32_t *leaders,
                 bool merge, uint32_t *communities);

#endif

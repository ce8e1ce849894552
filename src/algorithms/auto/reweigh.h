/* Weighing the edges by the balanced dynamics. */
#ifndef AUTO_REWEIGH_H
#define AUTO_REWEIGH_H

#include "algorithms/auto/parts.h"

/* Gives `reliability`, by edge, from a first round of `runs` runs on each part, and the network
 * with each edge weighed by how reliable the last round found it. */
bool fl_reweigh_by_dynamics(const fl_context *context, const fl_parts *parts, uint32_t runs,
                            float *reliability, fl_network *reweighted, fl_arena *arena);

/* The most that it needs besides its results. */
double fl_reweigh_bytes(const fl_network *network, unsigned threads);

#endif

/* Graphs that sample a continuum, such as the nearest neighbours of a point cloud. Any small patch
 * of one is dense, so the evidence always asks for more patches, though their borders are
 * arbitrary. What is real there is what stays the same over a range of resolutions. */
#ifndef AUTO_CONTINUUM_H
#define AUTO_CONTINUUM_H

#include "algorithms/auto/parts.h"
#include "algorithms/leiden/solution.h"

/* Finds the parts that `labels` cut into such patches, and gives them the finest communities that
 * persist instead. Communities are named after their first nodes, before and after. */
bool fl_merge_patches(const fl_context *context, const fl_parts *parts, const fl_problem *problem,
                      const float *reliability, uint32_t *labels);

#endif

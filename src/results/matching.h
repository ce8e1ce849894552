/* Pairs the groups of two labellings one to one, so that the pairs share as many items as can be.
 */
#ifndef RESULTS_MATCHING_H
#define RESULTS_MATCHING_H

#include <faultline/metrics.h>

/* For each of the `count` first labels, its partner among the second, or FL_NONE. Partners share at
 * least one item. `count` is at least the table's `first_count`. */
uint32_t *matching_find(const fl_contingency *overlaps, uint32_t count, fl_arena *arena,
                        fl_error *error);

#endif

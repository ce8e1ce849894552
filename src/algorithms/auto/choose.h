/* The candidates of `auto`, and the choice among them. */
#ifndef AUTO_CHOOSE_H
#define AUTO_CHOOSE_H

#include "algorithms/auto/parts.h"
#include "algorithms/leiden/solution.h"

/* Gives each part the candidate with the most evidence, among those with more modularity than its
 * components. `problem` is modularity, part by part, on the parts' network, and `reweighted` is
 * that network after the dynamics. Communities are named after their first nodes. */
bool fl_choose_communities(const fl_context *context, const fl_parts *parts,
                           const fl_problem *problem, const fl_network *reweighted,
                           uint32_t *labels);

#endif

/* The critical gain K* = 1/λ₂, below which a connected graph must come to agree. */
#ifndef OPINION_CONSENSUS_H
#define OPINION_CONSENSUS_H

#include <faultline/algorithm.h>

/* Keeps whole every component that `kept` splits although `gain` is below its K*: runs just below
 * K* need longer than any horizon to agree, and a staircase can hold them apart. Then labels the
 * components of the kept edges, and counts those of the whole network. */
bool fl_uphold_consensus(const fl_context *context, const fl_network *network, double gain,
                         bool *kept, uint32_t *labels, uint32_t *component_count);

/* Adds the warning `consensus` if the result's communities are just the components. */
bool fl_explain_consensus(const fl_context *context, const fl_network *network, double gain,
                          uint32_t component_count, fl_result *result);

/* The peak memory of either. */
double fl_consensus_bytes(const fl_network *network);

#endif

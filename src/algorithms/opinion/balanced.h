/* The balanced dynamics behind `auto`: short runs in which the degree-weighted mean action is taken
 * from every node's pull, so that global agreement cannot win. Self-loops are ignored. */
#ifndef OPINION_BALANCED_H
#define OPINION_BALANCED_H

#include <faultline/context.h>
#include <faultline/network.h>

/* Makes `runs` runs (at least one; 16 cost as much as 1) and gives, by edge, the share that end in
 * agreement. Opinions are drawn from the seed, `round` and the nodes' keys. `network` is linked. */
bool fl_balanced_reliability(const fl_context *context, const fl_network *network, uint32_t round,
                             uint32_t runs, float *reliability);

/* The peak memory of that call, were the network weighted. Needs only its counts. */
double fl_balanced_bytes(const fl_network *network, uint32_t runs, unsigned threads);

#endif

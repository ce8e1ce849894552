/* The second largest eigenvalue of the random walk P = D^-1 A on a graph's largest component (the
 * first of several that tie). Opinions can split the component only at gains above its inverse. */
#ifndef ALGORITHMS_SPECTRUM_H
#define ALGORITHMS_SPECTRUM_H

#include <faultline/context.h>
#include <faultline/network.h>

/* NaN without edges. A self-loop is one entry of A. The value is within `tolerance` unless the
 * default number of steps runs out first, and then it is too low. Memory is linear in the nodes. */
bool fl_second_eigenvalue(const fl_context *context, const fl_network *network, double tolerance,
                          double *lambda2);

/* The most memory that it takes. */
double fl_second_eigenvalue_bytes(const fl_network *network);

#endif

/* Lanczos iteration for the second eigenvalue of the random walk on one connected component. */
#ifndef ALGORITHMS_LANCZOS_H
#define ALGORITHMS_LANCZOS_H

#include <faultline/context.h>
#include <faultline/network.h>

typedef struct {
    const fl_network *network;
    const uint32_t *components; /* by node */
    uint32_t component;         /* of two nodes at least */
    double tolerance;
    uint32_t max_steps;
} fl_eigenproblem;

typedef struct {
    double value; /* approaches the eigenvalue from below */
    uint32_t steps;
    bool converged;
} fl_eigenvalue;

bool fl_lanczos(const fl_context *context, const fl_eigenproblem *problem, fl_eigenvalue *found);
double fl_lanczos_bytes(const fl_network *network, uint32_t max_steps);

#endif

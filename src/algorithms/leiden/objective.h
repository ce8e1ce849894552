/* Objectives of the form
 *
 *     the weight inside communities - penalty / 2 * the sum of each community's mass squared
 *
 * Modularity takes a node's strength as its mass, and the constant Potts model takes 1. */
#ifndef LEIDEN_OBJECTIVE_H
#define LEIDEN_OBJECTIVE_H

#include <faultline/network.h>

typedef struct {
    const double *masses; /* by node */
    double penalty;
} fl_objective;

/* By node, the weight of its edges, with a self-loop counted twice. Returns their sum. */
double fl_measure_strengths(const fl_network *network, double *strengths);

/* These write the masses, one for each node, and give an objective that points at them. */
fl_objective fl_modularity_objective(const fl_network *network, double resolution, double *masses);
fl_objective fl_potts_objective(const fl_network *network, double resolution, double *masses);

/* Modularity as if each of `groups`, which no edge may leave, were a graph of its own. The penalty
 * is the resolution, and is set to 1. */
bool fl_separate_modularity(const fl_network *network, const uint32_t *groups, double *masses,
                            fl_objective *objective, fl_error *error);

/* How much more `labels` score than singletons do. */
bool fl_objective_gain(const fl_network *network, fl_objective objective, const uint32_t *labels,
                       double *gain, fl_error *error);

#endif

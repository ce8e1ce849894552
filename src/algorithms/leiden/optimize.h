/* The Leiden algorithm. Only the adjacency rows of a network are read. An iteration takes time
 * about linear in the edges, and its outcome depends on the seed but not on the thread count. */
#ifndef LEIDEN_OPTIMIZE_H
#define LEIDEN_OPTIMIZE_H

#include "algorithms/leiden/levels.h"
#include "algorithms/leiden/objective.h"

typedef struct {
    fl_objective objective;
    uint32_t iterations;
    const double *inertia; /* by node, the gain that it takes to move it; NULL for none */
    uint32_t max_size;     /* no move takes a community past this many nodes; 0 for no bound */
} fl_search;

/* Working memory, for any number of searches on networks up to the size of the given one. */
typedef struct fl_optimizer fl_optimizer;

fl_optimizer *fl_optimizer_new(const fl_context *context, const fl_network *network);
void fl_optimizer_free(fl_optimizer *optimizer);
FL_DEFINE_OWNED(fl_optimizer, fl_optimizer_free)
double fl_optimizer_bytes(const fl_network *network, unsigned threads);

/* Improves `labels` into connected communities, numbered from 0. `passes`, unless NULL, is given
 * the aggregation passes of the last iteration, which nest in them. */
bool fl_optimize(const fl_context *context, fl_optimizer *optimizer, const fl_network *network,
                 const fl_search *search, uint32_t *labels, fl_levels *passes);

/* Improves `labels` by moving single nodes, which may leave a community in pieces. */
bool fl_polish(const fl_context *context, fl_optimizer *optimizer, const fl_network *network,
               const fl_search *search, uint32_t *labels);

static inline void fl_label_singletons(uint32_t *labels, uint32_t count)
{
    for (uint32_t node = 0; node < count; node++)
        labels[node] = node;
}

#endif

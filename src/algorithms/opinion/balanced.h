/* The balanced dynamics behind `auto`: short runs in which the degree-weighted mean action is taken
 * from every node's pull, so that global agreement cannot win. Self-loops are ignored. */
#ifndef OPINION_BALANCED_H
#define OPINION_BALANCED_H

#include "algorithms/opinion/narrow.h"

/* What rounds on the same edges share, whatever their weights. */
typedef struct {
    const fl_narrow_kernel *kernel;
    fl_network shape;
    fl_walk walk;
    int16_t *shares, *masses;
    double *strengths, *piece_strengths;
    struct fl_balanced_batch *batches;
    uint32_t batch_count;
    fl_arena arena;
} fl_balanced;

/* `balanced` starts zeroed, must not be moved, and is to be released even after a failure.
 * `network` is linked. */
bool fl_balanced_init(fl_balanced *balanced, const fl_context *context, const fl_network *network);
void fl_balanced_release(fl_balanced *balanced);

/* Makes `runs` runs (at least one; 32 cost as much as 1) with the weights of `network`, and gives,
 * by edge, the share that end in agreement. Opinions are drawn from the seed, `round` and the
 * nodes' keys. */
bool fl_balanced_reliability(fl_balanced *balanced, const fl_context *context,
                             const fl_network *network, uint32_t round, uint32_t runs,
                             float *reliability);

/* The peak memory of both. Needs only the network's counts. */
double fl_balanced_bytes(const fl_network *network, unsigned threads);

#endif

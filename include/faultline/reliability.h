/* What follows from edge reliability scores, with no need to run the dynamics again. */
#ifndef FAULTLINE_RELIABILITY_H
#define FAULTLINE_RELIABILITY_H

#include <faultline/network.h>

/* By edge. `reverse` is NULL unless edges were scored each way; then the higher score counts. */
typedef struct {
    const float *forward, *reverse;
} fl_reliability;

static inline float fl_reliability_score(fl_reliability scores, uint32_t edge)
{
    return scores.reverse ? FL_MAX(scores.forward[edge], scores.reverse[edge])
                          : scores.forward[edge];
}

/* Labels the components of the edges that score `tau` or more. With `attach`, nodes left alone join
 * the community that they are most strongly tied to. */
bool fl_cut_at(const fl_network *network, fl_reliability scores, double tau, bool attach,
               uint32_t *labels, fl_error *error);

/* How much an edge counts once its reliability is known. */
static inline double fl_reliability_factor(double reliability)
{
    double margin = reliability > 0.5 ? 2 * reliability - 1 : 0;
    return 0.02 + 0.98 * margin * margin;
}

/* By node, the share of its reweighted edges that lies inside its community; 1 if it has none. */
bool fl_confidence(const fl_network *network, fl_reliability scores, const uint32_t *labels,
                   float *confidence, fl_error *error);

#endif

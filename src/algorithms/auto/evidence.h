/* How well communities describe each part of a graph. */
#ifndef AUTO_EVIDENCE_H
#define AUTO_EVIDENCE_H

#include "algorithms/auto/parts.h"

typedef struct {
    double fit;  /* the log-likelihood, in nats, that the communities add */
    double cost; /* the nats that it takes to write them down */
    double modularity;
    double resolution; /* at which modularity agrees with the likelihood; 1 if nothing is cut */
} fl_verdict;

static inline double fl_evidence(fl_verdict verdict)
{
    return verdict.fit - verdict.cost;
}

/* Gives a verdict for each part. No community may span two parts. Linear in the graph. */
bool fl_judge(const fl_parts *parts, const uint32_t *labels, fl_verdict *verdicts, fl_error *error);

/* Gives one label to all the communities that do not pay for their own description. */
bool fl_pool_background(const fl_parts *parts, uint32_t *labels, fl_error *error);

#endif

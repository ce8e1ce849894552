/* What each node knows, and the rule by which one node learns from its neighbours. */
#ifndef INFORMATION_ROW_H
#define INFORMATION_ROW_H

#include <faultline/network.h>

typedef enum { FL_NORMALIZE_NONE, FL_NORMALIZE_ROW, FL_NORMALIZE_COLUMN } fl_normalization;

typedef struct {
    fl_normalization normalization;
    double memory, alpha, balance, jitter, floor;
    uint32_t top_k; /* at least 1, and no more than the nodes if there are any */
    uint32_t max_steps;
    bool stop_on_stable_leaders, merge_loose_groups;
} fl_rule;

/* Shares are in fixed point, and this is 1. */
enum { FL_WHOLE_SHARE = 1 << 30 };

typedef struct {
    uint32_t label;
    uint32_t share;
} fl_belief;

/* Larger for a larger share, and on a tie for a lower label. */
static inline uint64_t fl_belief_rank(fl_belief belief)
{
    return (uint64_t)belief.share << 32 | ~belief.label;
}

/* A row for each node: beliefs in no order, whose shares add up to a whole. Shares of 0 fill its
 * last block, since a loop over whole blocks is easier to predict than one of any length. */
typedef struct {
    fl_belief *beliefs;
    uint32_t *lengths;
    size_t width;
} fl_rows;

enum { FL_ROW_BLOCK = 8 };

static inline size_t fl_whole_blocks(size_t length)
{
    return (length + FL_ROW_BLOCK - 1) / FL_ROW_BLOCK * FL_ROW_BLOCK;
}

static inline fl_belief *fl_row(const fl_rows *rows, uint32_t node)
{
    return rows->beliefs + node * rows->width;
}

/* All that a step reads. */
typedef struct {
    const fl_network *network;
    fl_rule rule;
    uint64_t seed;
    uint32_t step; /* how many are complete */
    fl_rows rows;
    uint32_t *names;     /* by label, ascending: the node where it began */
    uint32_t *discounts; /* by label, see fl_discount() */

    /* Filled in by fl_knowledge_prepare(). */
    double *strengths; /* by node */
    double *gains;     /* by node, what scales all that it hears to a whole; 0 if it hears nobody */
    double floor;      /* the rule's, or where shares become too small to hold */
} fl_knowledge;

void fl_knowledge_prepare(fl_knowledge *knowledge);

/* What the balance takes from a label that holds the share `reach` of all edge ends. */
uint32_t fl_discount(const fl_rule *rule, double reach);

/* One thread's scratch. */
typedef struct {
    uint64_t *sums; /* by label; all 0 between calls */
    uint64_t *candidates, *spares[3];
    float *powers;
} fl_row_scratch;

fl_row_scratch fl_row_scratch_new(const fl_network *network, uint32_t top_k, fl_arena *arena);
double fl_row_scratch_bytes(const fl_network *network, uint32_t top_k);

/* Starts to fetch what the nodes that are next in turn will need. Any nodes will do. */
enum { FL_LOOKAHEAD = 3 };
void fl_prefetch_rows(const fl_knowledge *knowledge, const uint32_t coming[FL_LOOKAHEAD],
                      const fl_rows *next);

/* Writes the node's next row into `next`. */
void fl_update_row(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                   fl_rows *next);

/* The sum of the differences between the node's shares in `first` and in `second`. */
uint64_t fl_row_distance(const fl_rows *first, const fl_rows *second, uint32_t node,
                         const fl_row_scratch *scratch);

#endif

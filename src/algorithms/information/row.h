/* What each node knows, and the rule by which one node learns from its neighbours. */
#ifndef INFORMATION_ROW_H
#define INFORMATION_ROW_H

#include "algorithms/information/loops.h"

#include <faultline/network.h>

typedef enum { FL_NORMALIZE_NONE, FL_NORMALIZE_ROW, FL_NORMALIZE_COLUMN } fl_normalization;

typedef struct {
    fl_normalization normalization;
    double memory, alpha, balance, jitter, floor;
    uint32_t top_k; /* at least 1, and no more than the nodes if there are any */
    uint32_t max_steps;
    bool stop_on_stable_leaders, merge_loose_groups;
} fl_rule;

/* A row for each node: beliefs in no order, whose shares add up to a whole. Shares of 0 fill its
 * last block, and the one after that if the row has room. Their labels are below FL_OVERRUN or the
 * number of nodes. */
typedef struct {
    fl_belief *beliefs;
    uint32_t *lengths;
    size_t width;
} fl_rows;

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
    uint32_t label_count;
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
    uint64_t *sums;        /* by label; all 0 between calls */
    fl_belief *candidates; /* of a batch of nodes, one after the other */
    float *powers;         /* likewise */
    uint64_t *spares[3];
    const fl_loops *loops;
} fl_row_scratch;

fl_row_scratch fl_row_scratch_new(const fl_network *network, uint32_t top_k, fl_arena *arena);
double fl_row_scratch_bytes(const fl_network *network, uint32_t top_k);

/* Writes the row in which the node knows only itself. */
void fl_start_row(fl_rows *rows, uint32_t node);

/* Writes the next rows of up to FL_ROW_BATCH nodes into `next`, and lists their leading labels.
 * `nodes` goes on for FL_LOOKAHEAD more, best those that are next in turn. */
enum { FL_ROW_BATCH = 32, FL_LOOKAHEAD = 5 };
void fl_update_rows(const fl_knowledge *knowledge, const uint32_t *nodes, size_t count,
                    const fl_row_scratch *scratch, fl_rows *next, uint32_t *leaders);

/* The sum of the differences between the node's shares in `first` and in `second`. */
uint64_t fl_row_distance(const fl_rows *first, const fl_rows *second, uint32_t node,
                         const fl_row_scratch *scratch);

#endif

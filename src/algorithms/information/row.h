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
    bool stop_on_stable_leaders;
} fl_rule;

typedef struct {
    uint32_t label;
    float share; /* positive */
} fl_belief;

/* A row for each node: up to `width` beliefs in no order, whose shares add up to 1. */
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
    fl_rows rows;
    double *strengths; /* by node */
    uint32_t *names;   /* by label, ascending: the node where it began */
    double *reach;     /* by label, the share of all edge ends that believe in it */
    uint64_t seed;
    uint32_t step; /* how many are complete */
} fl_knowledge;

/* One thread's scratch. */
typedef struct {
    double *sums; /* by label; all 0 between calls */
    struct fl_candidate *candidates;
    uint64_t *keys;
} fl_row_scratch;

fl_row_scratch fl_row_scratch_new(const fl_network *network, uint32_t top_k, fl_arena *arena);
double fl_row_scratch_bytes(const fl_network *network, uint32_t top_k);

/* Writes the node's next row into `next`, and returns its distance (L1) from the present one. */
double fl_update_row(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                     fl_rows *next);

#endif

/* A label and how much of it there is, in one word that orders by the amount. */
#ifndef INFORMATION_BELIEF_H
#define INFORMATION_BELIEF_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t fl_belief;

/* In a row the amounts are shares, in fixed point, and this is 1. */
enum { FL_WHOLE_SHARE = 1 << 30 };

static inline fl_belief fl_belief_of(uint32_t amount, uint32_t label)
{
    return (uint64_t)amount << 32 | label;
}

static inline uint32_t fl_amount_of(uint64_t belief_or_sum)
{
    return (uint32_t)(belief_or_sum >> 32);
}

static inline uint32_t fl_label_of(fl_belief belief)
{
    return (uint32_t)belief;
}

/* Larger for a larger amount, and on a tie for a lower label. */
static inline uint64_t fl_belief_rank(fl_belief belief)
{
    return belief ^ UINT32_MAX;
}

/* Rows are handled in blocks, since a loop over those is easier to predict and to vectorise. */
enum { FL_ROW_BLOCK = 8 };

static inline size_t fl_whole_blocks(size_t length)
{
    return (length + FL_ROW_BLOCK - 1) / FL_ROW_BLOCK * FL_ROW_BLOCK;
}

#endif

/* Bounded memory: which of the labels that a node has heard it keeps. */
#ifndef INFORMATION_SELECTION_H
#define INFORMATION_SELECTION_H

#include "algorithms/information/row.h"

/* A value and its label in one word, ordered by value. */
typedef uint64_t fl_candidate;

static inline fl_candidate fl_candidate_of(uint32_t value, uint32_t label)
{
    return (uint64_t)value << 32 | label;
}

static inline uint32_t fl_value_of(uint64_t sum_or_candidate)
{
    return (uint32_t)(sum_or_candidate >> 32);
}

static inline uint32_t fl_label_of(fl_candidate item)
{
    return (uint32_t)item;
}

/* Moves the top_k with the highest values, of more than that, to the front of the scratch's
 * candidates. */
void fl_keep_best(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                  size_t count);

#endif

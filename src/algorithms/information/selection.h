/* Bounded memory: which of the labels that a node has heard it keeps. */
#ifndef INFORMATION_SELECTION_H
#define INFORMATION_SELECTION_H

#include "algorithms/information/row.h"

/* Moves the top_k with the highest amounts, of more than that, to the front of `candidates`. */
void fl_keep_best(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                  fl_belief *candidates, size_t count);

#endif

/* What stored columns mean: a graph's canonical encoding, and the rules that a result obeys.
 *
 * Whatever passes these checks is safe to index with, however the bytes came to be. Linear time.
 */
#ifndef STORE_CONTENTS_H
#define STORE_CONTENTS_H

#include "store/codec.h"

#include <faultline/graph.h>

/* Borrows the graph's arrays. */
void contents_of_graph(const fl_graph *graph, fl_columns *columns);

/* Takes over the memory of `columns`. */
fl_graph *contents_to_graph(fl_columns *columns, fl_error *error);

bool contents_check_result(const fl_columns *result, const fl_graph *graph, fl_error *error);

#endif

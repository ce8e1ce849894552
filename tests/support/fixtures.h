/* Graphs and runs for tests of the core. All of these fail the test rather than return an error. */
#ifndef TESTS_FIXTURES_H
#define TESTS_FIXTURES_H

#include "tests/support/testing.h"

#include <faultline/faultline.h>

/* From text such as "a-b b-c:2.5 z": edges, a weighted edge and a lone node. */
fl_graph *graph_of(const char *description);

/* Two triangles, {0,1,2} and {3,4,5}, joined by the edge 2-3. */
#define TWO_TRIANGLES "0-1 0-2 1-2 2-3 3-4 3-5 4-5"

/* Node i is in clique i / size. */
fl_graph *ring_of_cliques(uint32_t cliques, uint32_t size);

/* Node i is in block i / size. Takes time quadratic in the nodes. */
fl_graph *block_graph(uint32_t blocks, uint32_t size, double inside, double between, uint64_t seed);

/* From {"nodes":[{"id","truth"}],"edges":[[u,v,w]]}; `nodes`, `truth` and `w` may be missing. */
fl_graph *graph_of_json(const json_t *document);

/* A graph of the public collection, such as "karate.json"; skips the test where that is absent. */
fl_graph *public_graph(const char *name);

/* By node, a number for its `truth`, or FL_NONE. */
uint32_t *truth_of(const fl_graph *graph, fl_arena *arena);

/* `settings` is text such as "K=5 signal=tanh attach=true". */
fl_params params_of(const fl_algorithm *algorithm, const char *settings);
fl_result run_on_threads(const fl_algorithm *algorithm, const fl_graph *graph, const char *settings,
                         unsigned threads);

bool has_warning(const fl_warnings *warnings, const char *code);
void assert_same_columns(const fl_columns *first, const fl_columns *second);

#endif

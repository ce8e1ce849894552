/* What the tests of `leiden` and `auto` share. */
#ifndef TESTS_HIERARCHY_H
#define TESTS_HIERARCHY_H

#include "tests/support/fixtures.h"

/* Runs with `initial` labels, or NULL, and checks what every result promises: its levels nest, are
 * distinct and have connected communities, and the partition is the level that it says. */
fl_result checked_run(const fl_algorithm *algorithm, const fl_graph *graph, const char *settings,
                      const uint32_t *initial);

/* `expected` has a digit for each node. */
void assert_partition(const fl_algorithm *algorithm, const char *description, const char *settings,
                      const char *expected);

/* Node i is in block i / size. It has about `inside` edges in it and `between` to anywhere. */
fl_builder *sparse_blocks(uint32_t blocks, uint32_t size, uint32_t inside, uint32_t between,
                          uint64_t seed, fl_error *error);

/* Frees the builder. */
fl_graph *graph_built_by(fl_builder *builder);

/* A builder that holds the nodes, under their numbers, and the edges of `graph`. */
fl_builder *builder_from(const fl_graph *graph, fl_error *error);

double ami_between(const uint32_t *first, const uint32_t *second, uint32_t count);
double ami_with_blocks(const fl_result *result, uint32_t blocks, uint32_t size);
uint32_t largest_community(const fl_result *result, const fl_graph *graph);

#endif

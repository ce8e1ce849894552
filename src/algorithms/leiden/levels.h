/* A stack of nested partitions, on its way to becoming the `levels` of a result. */
#ifndef LEIDEN_LEVELS_H
#define LEIDEN_LEVELS_H

#include <faultline/algorithm.h>

typedef struct {
    uint32_t node_count, count;
    fl_buffer rows;
} fl_levels;

/* Leaves the stack empty, and fit to use again. */
void fl_levels_release(fl_levels *levels);

/* Levels may come in any order, and more than once. */
bool fl_levels_add(fl_levels *levels, const uint32_t *labels, fl_error *error);

/* Adds the result's partition to the levels, and writes the distinct ones, finest first. */
bool fl_levels_publish(fl_levels *levels, fl_result *result, fl_error *error);

/* About the most that the levels of a result take. */
double fl_levels_bytes(const fl_network *network);

#endif

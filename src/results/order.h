/* Sorting rows by a number, stably and in linear time. */
#ifndef RESULTS_ORDER_H
#define RESULTS_ORDER_H

#include "formats/writers/table.h"

/* Never negative. NaN goes last either way. */
typedef double row_key(const void *context, size_t item);

typedef enum { ORDER_RISING, ORDER_FALLING } order_direction;

bool order_rows(row_range *rows, row_key *key, const void *context, order_direction direction,
                fl_arena *arena, fl_error *error);

/* The key for a `context` that is an array of doubles. */
double order_by_array(const void *values, size_t item);

#endif

/* Sorting in linear time. */
#ifndef CORE_SORT_H
#define CORE_SORT_H

#include <faultline/text.h>

/* The positions of `keys` in ascending order of key; equal keys stay in order of position. */
uint32_t *fl_order_by_key(const uint64_t *keys, uint32_t count, fl_arena *arena, fl_error *error);

/* The positions of `texts` in order of their bytes or, if all are integers, `by_value`. Only texts
 * that start alike are compared with each other. */
uint32_t *fl_order_texts(const fl_scalars *texts, bool by_value, fl_arena *arena, fl_error *error);

/* Turns counts[1..count] into running sums: where each bucket of a counting sort starts. */
static inline void fl_accumulate(uint32_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        counts[i + 1] += counts[i];
}

/* A counting sort writes all over its output. Asking for each place this many items early lets the
 * cache misses overlap. The array may be NULL. */
enum { FL_LOOKAHEAD = 24 };
#define fl_prepare_write(array, place)                                                             \
    ((array) ? __builtin_prefetch((array) + (place), 1) : (void)0)

#endif

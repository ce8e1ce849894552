/* The bits of doubles that are not negative have the order of their values. */
#include "results/order.h"

#include "core/sort.h"

#include <math.h>

static uint64_t bits_of(double key, order_direction direction)
{
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    return isnan(key) ? UINT64_MAX : direction == ORDER_RISING ? bits : INT64_MAX - bits;
}

bool order_rows(row_range *rows, row_key *key, const void *context, order_direction direction,
                fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint64_t *keys = fl_new(&scratch, uint64_t, rows->count);
    if (!fl_arena_ok(&scratch, error))
        return false;
    for (size_t row = 0; row < rows->count; row++)
        keys[row] = bits_of(key(context, row_item(*rows, row)), direction);
    uint32_t *sorted = fl_order_by_key(keys, (uint32_t)rows->count, arena, error);
    if (!sorted)
        return false;
    for (size_t row = 0; row < rows->count; row++)
        sorted[row] = (uint32_t)row_item(*rows, sorted[row]);
    *rows = (row_range){sorted, 0, rows->count};
    return true;
}

double order_by_array(const void *values, size_t item)
{
    return ((const double *)values)[item];
}

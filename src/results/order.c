/* A radix sort from the lowest digit up, on the keys' bits, which for doubles that are not negative
 * have the order of the values. Digits in which all keys agree cost no pass. */
#include "results/order.h"

#include <math.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

typedef struct {
    uint64_t *keys;
    uint32_t *items;
} keyed_items;

static uint64_t bits_of(double key, order_direction direction)
{
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    return isnan(key) ? UINT64_MAX : direction == ORDER_RISING ? bits : INT64_MAX - bits;
}

static void sort_by_digit(keyed_items from, keyed_items to, size_t count, int shift)
{
    uint32_t places[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[(from.keys[i] >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++) {
        uint32_t place = places[(from.keys[i] >> shift) % DIGIT_VALUES]++;
        to.keys[place] = from.keys[i];
        to.items[place] = from.items[i];
    }
}

bool order_rows(row_range *rows, row_key *key, const void *context, order_direction direction,
                fl_arena *arena, fl_error *error)
{
    size_t count = rows->count;
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *sorted = fl_new(arena, uint32_t, count);
    keyed_items from = {fl_new(&scratch, uint64_t, count), sorted};
    keyed_items to = {fl_new(&scratch, uint64_t, count), fl_new(&scratch, uint32_t, count)};
    if (!fl_arena_ok(arena, error) || !fl_arena_ok(&scratch, error))
        return false;

    uint64_t differing = 0;
    for (size_t row = 0; row < count; row++) {
        from.items[row] = (uint32_t)row_item(*rows, row);
        from.keys[row] = bits_of(key(context, from.items[row]), direction);
        differing |= from.keys[row] ^ from.keys[0];
    }
    while (differing) {
        int shift = __builtin_ctzll(differing);
        sort_by_digit(from, to, count, shift);
        differing &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
        keyed_items spare = from;
        from = to;
        to = spare;
    }
    if (from.items != sorted)
        memcpy(sorted, from.items, count * sizeof *sorted);
    *rows = (row_range){sorted, 0, count};
    return true;
}

double order_by_array(const void *values, size_t item)
{
    return ((const double *)values)[item];
}

#include "core/sort.h"

#include <stdlib.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

uint32_t *fl_order_by_key(const uint64_t *keys, uint32_t count, fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *order = fl_new(arena, uint32_t, count);
    uint32_t *previous = fl_new(&scratch, uint32_t, count);
    if (!fl_arena_ok(arena, error) || !fl_arena_ok(&scratch, error))
        return NULL;

    uint64_t varying_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        varying_bits |= keys[i] ^ keys[0];
    }
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % DIGITS == 0)
            continue;
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        fl_accumulate(starts, DIGITS);
        memcpy(previous, order, count * sizeof *order);
        for (uint32_t i = 0; i < count; i++)
            order[starts[(keys[previous[i]] >> shift) % DIGITS]++] = previous[i];
    }
    return order;
}

/* These two keep the order of their texts, but for ties. */
static uint64_t leading_bytes(fl_text text)
{
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key; i++)
        key = key << 8 | (i < text.length ? (unsigned char)text.bytes[i] : 0);
    return key;
}

static uint64_t clamped_value(fl_text text)
{
    const uint64_t zero = UINT64_C(1) << 63;
    bool negative = text.bytes[0] == '-';
    if (text.length - negative > 18)
        return negative ? 0 : UINT64_MAX;
    uint64_t magnitude = 0;
    for (size_t i = negative; i < text.length; i++)
        magnitude = magnitude * 10 + (uint64_t)(text.bytes[i] - '0');
    return negative ? zero - magnitude : zero + magnitude;
}

typedef struct {
    const fl_scalars *texts;
    int (*compare)(fl_text, fl_text);
} text_order;

static int compare_positions(const void *first, const void *second, void *argument)
{
    const text_order *order = argument;
    return order->compare(fl_scalar_at(order->texts, *(const uint32_t *)first).text,
                          fl_scalar_at(order->texts, *(const uint32_t *)second).text);
}

uint32_t *fl_order_texts(const fl_scalars *texts, bool by_value, fl_arena *arena, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint64_t *keys = fl_new(&scratch, uint64_t, texts->count);
    if (!fl_arena_ok(&scratch, error))
        return NULL;
    for (uint32_t i = 0; i < texts->count; i++) {
        fl_text text = fl_scalar_at(texts, i).text;
        keys[i] = by_value ? clamped_value(text) : leading_bytes(text);
    }
    uint32_t *order = fl_order_by_key(keys, texts->count, arena, error);
    if (!order)
        return NULL;

    text_order ties = {texts, by_value ? fl_integer_compare : fl_text_compare};
    for (uint32_t start = 0, end = 0; start < texts->count; start = end) {
        while (end < texts->count && keys[order[end]] == keys[order[start]])
            end++;
        if (end - start > 1)
            qsort_r(order + start, end - start, sizeof *order, compare_positions, &ties);
    }
    return order;
}

/* Which keys pass a test is unpredictable, so the filters do not branch: a key is written, and the
 * end advances if it passes. The loops are written once over `lanes`, which hold eight keys with
 * AVX-512 and one without.
 */
#include "algorithms/information/loops.h"

#include "algorithms/information/power.h"

#include <faultline/memory.h>

#ifndef LOOPS
#define LOOPS fl_loops_baseline
#endif

/* Lanes */

#ifdef __AVX512F__
#include <immintrin.h>

enum { LANES = 8, FEW_KEYS = 24, SWEEP_STRIDE = 16, SWEEP_SPEED = 10 };
typedef uint64_t lanes __attribute__((vector_size(8 * LANES), aligned(8), may_alias));

/* Writes to `end` those `keys` where a < b, in the lanes marked `used`, and returns how many. */
static inline size_t append_where_less(lanes a, lanes b, lanes keys, unsigned used, uint64_t *end)
{
    __mmask8 less = _mm512_mask_cmplt_epu64_mask((__mmask8)used, (__m512i)a, (__m512i)b);
    *(lanes *)end = (lanes)_mm512_maskz_compress_epi64(less, (__m512i)keys);
    return (size_t)__builtin_popcount(less);
}

/* A bit for each of SWEEP_STRIDE labels that can pay both its discount and the price. */
static inline unsigned who_can_pay(const uint64_t *sums, const uint32_t *discounts, uint32_t price)
{
    __m512i odd = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    __m512i values =
        _mm512_permutex2var_epi32(_mm512_loadu_si512(sums), odd, _mm512_loadu_si512(sums + LANES));
    __m512i dues = _mm512_add_epi32(_mm512_loadu_si512(discounts), _mm512_set1_epi32((int)price));
    return _mm512_cmpge_epu32_mask(values, dues);
}

/* The least of the keys that fewer than k exceed. */
static uint64_t kth_of_few(const uint64_t *keys, size_t count, size_t k)
{
    const lanes *some = (const lanes *)keys, places = {0, 1, 2, 3, 4, 5, 6, 7};
    lanes exceeding[FEW_KEYS / LANES] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t part = 0; part < FL_COUNT(exceeding); part++)
            exceeding[part] -= (lanes)(some[part] < keys[i]);
    __m512i least = _mm512_set1_epi64(-1);
    for (size_t part = 0; part < FL_COUNT(exceeding); part++) {
        lanes unfit = (lanes)((exceeding[part] >= k) | (places + part * LANES >= count));
        least = _mm512_min_epu64(least, (__m512i)(some[part] | unfit));
    }
    return _mm512_reduce_min_epu64(least);
}

static inline lanes larger(lanes a, lanes b)
{
    return (lanes)_mm512_max_epu64((__m512i)a, (__m512i)b);
}

static inline uint64_t largest(lanes keys)
{
    return _mm512_reduce_max_epu64((__m512i)keys);
}
#else
enum { LANES = 1, FEW_KEYS = 1, SWEEP_STRIDE = 1, SWEEP_SPEED = 1 };
typedef uint64_t lanes;

static inline size_t append_where_less(lanes a, lanes b, lanes keys, unsigned used, uint64_t *end)
{
    *end = keys;
    return (a < b) & used;
}

static inline unsigned who_can_pay(const uint64_t *sums, const uint32_t *discounts, uint32_t price)
{
    return fl_amount_of(*sums) >= *discounts + price;
}

static uint64_t kth_of_few(const uint64_t *keys, size_t count, size_t k)
{
    return keys[count - k];
}

static inline lanes larger(lanes a, lanes b)
{
    return FL_MAX(a, b);
}

static inline uint64_t largest(lanes keys)
{
    return keys;
}
#endif

/* A bit for each lane that holds one of the `left` keys still to come. */
static inline unsigned used_lanes(size_t left)
{
    return (1U << FL_MIN(left, LANES)) - 1;
}

/* Selection */

static size_t filter(fl_belief *beliefs, size_t count, uint32_t least)
{
    lanes too_little = (lanes){0} + (fl_belief_of(least, 0) - 1);
    size_t kept = 0;
    *(lanes *)(beliefs + count) = (lanes){0};
    for (size_t i = 0; i < count; i += LANES) {
        lanes some = *(const lanes *)(beliefs + i);
        kept += append_where_less(too_little, some, some, used_lanes(LANES), beliefs + kept);
    }
    return kept;
}

static size_t sweep(uint64_t *sums, const uint32_t *discounts, uint32_t label_count, uint32_t price,
                    fl_belief *candidates)
{
    size_t count = 0;
    for (size_t first = 0; first < label_count; first += SWEEP_STRIDE) {
        unsigned paying = who_can_pay(sums + first, discounts + first, price);
        for (; __builtin_expect(paying != 0, false); paying &= paying - 1) {
            uint32_t label = (uint32_t)first + (uint32_t)__builtin_ctz(paying);
            candidates[count++] = fl_belief_of(fl_amount_of(sums[label]) - discounts[label], label);
        }
        for (size_t i = 0; i < SWEEP_STRIDE; i += LANES)
            *(lanes *)(sums + first + i) = (lanes){0};
    }
    return count;
}

/* Of three keys, the one that is likely to be nearest to the kth largest. */
static uint64_t choose_pivot(const uint64_t *keys, size_t count, size_t k)
{
    uint64_t first = keys[count / 4], middle = keys[count / 2], last = keys[count * 3 / 4];
    uint64_t low = FL_MIN(first, middle), high = FL_MAX(first, middle);
    uint64_t capped = FL_MIN(high, last);
    uint64_t falling[] = {FL_MAX(high, last), FL_MAX(low, capped), FL_MIN(low, last)};
    return falling[(3 * k > count) + (3 * k > 2 * count)];
}

/* Quickselect. */
static uint64_t kth_largest(const uint64_t *keys, size_t count, size_t k, uint64_t *above,
                            uint64_t *below)
{
    while (count > FEW_KEYS) {
        uint64_t pivot = choose_pivot(keys, count, k);
        lanes pivots = (lanes){0} + pivot;
        size_t above_count = 0, below_count = 0;
        for (size_t i = 0; i < count; i += LANES) {
            lanes some = *(const lanes *)(keys + i);
            unsigned used = used_lanes(count - i);
            above_count += append_where_less(pivots, some, some, used, above + above_count);
            below_count += append_where_less(some, pivots, some, used, below + below_count);
        }
        if (k <= above_count) {
            keys = above;
            count = above_count;
        } else if (k > count - below_count) {
            k -= count - below_count;
            keys = below;
            count = below_count;
        } else {
            return pivot;
        }
    }
    return kth_of_few(keys, count, k);
}

/* Competition */

typedef uint64_t block __attribute__((vector_size(8 * FL_ROW_BLOCK), aligned(8), may_alias));
typedef uint32_t amounts __attribute__((vector_size(4 * FL_ROW_BLOCK)));
typedef int32_t integers __attribute__((vector_size(4 * FL_ROW_BLOCK)));
typedef float reals __attribute__((vector_size(4 * FL_ROW_BLOCK), aligned(4), may_alias));

/* Additions to one label wait for each other, so the padding names several. */
static const block PADDING = {0, 1, 2, 3, 4, 5, 6, 7};

/* Amounts of 0 must fill the last block. */
static inline uint64_t best_rank(const fl_belief *beliefs, size_t count)
{
    lanes best = {0};
    for (size_t i = 0; i < count; i += LANES)
        best = larger(best, *(const lanes *)(beliefs + i) ^ UINT32_MAX);
    return largest(best);
}

static size_t admit(fl_belief *beliefs, size_t count, double floor, float *fractions)
{
    *(block *)(beliefs + count) = PADDING;
    uint32_t best = FL_MAX(fl_amount_of(best_rank(beliefs, count)), 1);
    size_t length = filter(beliefs, count, FL_MAX((uint32_t)(floor * best), 1));
    *(block *)(beliefs + length) = PADDING;
    float scale = 1 / (float)best;
    for (size_t i = 0; i < length; i += FL_ROW_BLOCK) {
        amounts some = __builtin_convertvector(*(const block *)(beliefs + i) >> 32, amounts);
        *(reals *)(fractions + i) = __builtin_convertvector(some, reals) * scale;
    }
    return length;
}

static void sharpen(float *fractions, size_t count, float alpha)
{
    for (size_t i = 0; i < count; i++)
        fractions[i] = fl_power(fractions[i], alpha) * (float)FL_WHOLE_SHARE;
}

static uint32_t share_out(const fl_belief *admitted, const float *powers, size_t length,
                          size_t width, fl_belief *row)
{
    size_t padded = fl_whole_blocks(length);
    block totals = {0};
    for (size_t i = 0; i < padded; i += FL_ROW_BLOCK)
        totals += __builtin_convertvector(
            __builtin_convertvector(*(const reals *)(powers + i), integers), block);
    uint64_t total = 0;
    for (size_t i = 0; i < FL_ROW_BLOCK; i++)
        total += totals[i];

    float scale = (float)FL_WHOLE_SHARE / (float)(int64_t)total;
    for (size_t i = 0; i < padded; i += FL_ROW_BLOCK) {
        reals some = *(const reals *)(powers + i);
        /* Rounding up keeps the least share above 0. */
        integers shares = __builtin_convertvector(some * scale, integers) - (-(integers)some >> 31);
        *(block *)(row + i) = __builtin_convertvector(shares, block) << 32 |
                              (*(const block *)(admitted + i) & UINT32_MAX);
    }
    if (padded < width)
        *(block *)(row + padded) = PADDING;
    return ~(uint32_t)best_rank(row, length);
}

const fl_loops LOOPS = {filter, sweep, SWEEP_SPEED, kth_largest, admit, sharpen, share_out};

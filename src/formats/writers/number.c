/* A float stands for all reals nearer to it than to its neighbours, and any decimal among them
 * reads back exactly. We scale that interval to integers and drop digits while one is left in it.
 * 128 bits keep this exact from about 1e-10 to 2^53 (float: 1e-18 to 2^24); printf does the rest.
 */
#include "formats/writers/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { MAX_PLACES = 27, MAX_LEADING_ZEROS = 5 };

static const uint64_t powers_of_five[MAX_PLACES + 1] = {
    1,
    5,
    25,
    125,
    625,
    3125,
    15625,
    78125,
    390625,
    1953125,
    9765625,
    48828125,
    244140625,
    1220703125,
    6103515625,
    30517578125,
    152587890625,
    762939453125,
    3814697265625,
    19073486328125,
    95367431640625,
    476837158203125,
    2384185791015625,
    11920928955078125,
    59604644775390625,
    298023223876953125,
    1490116119384765625,
    7450580596923828125,
};

/* digits / 10^places */
typedef struct {
    uint64_t digits;
    int places;
} decimal;

static uint64_t power_of_ten(int exponent)
{
    return powers_of_five[exponent] << exponent;
}

static int digit_count(uint64_t value)
{
    int at_least = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* times log10(2) */
    return at_least + ((value | 1) >= power_of_ten(at_least));
}

/* Writes the last `count` digits of `value`, and returns the digits before them. */
static uint64_t put_digits(char *to, uint64_t value, int count)
{
    for (; count >= 2; count -= 2, value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        to[count - 2] = (char)('0' + pair / 10);
        to[count - 1] = (char)('0' + pair % 10);
    }
    if (count == 0)
        return value;
    to[0] = (char)('0' + value % 10);
    return value / 10;
}

char *number_put_count(char *to, uint64_t value)
{
    int count = digit_count(value);
    put_digits(to, value, count);
    return to + count;
}

static char *put_point(char *to, uint64_t digits, int count, int places)
{
    int whole = count > places ? count - places : 1;
    put_digits(to, put_digits(to + whole + 1, digits, places), whole);
    to[whole] = '.';
    return to + whole + (places > 0) + places;
}

static char *put_decimal(char *to, decimal value)
{
    int count = digit_count(value.digits);
    if (value.places - count <= MAX_LEADING_ZEROS)
        return put_point(to, value.digits, count, value.places);
    to = put_point(to, value.digits, count, count - 1);
    *to++ = 'e';
    *to++ = '-';
    return number_put_count(to, (uint64_t)(value.places - count) + 1);
}

/* The decimals in (low, high] / 10^places read back as the number that `middle` is nearest to. */
typedef struct {
    uint64_t low, middle, high;
    int places;
} interval;

static inline bool drop_digits(interval *range, int count)
{
    uint64_t unit = power_of_ten(count);
    if (range->low / unit == range->high / unit)
        return false;
    *range = (interval){range->low / unit, range->middle / unit, range->high / unit,
                        range->places - count};
    return true;
}

/* For a positive `value` that is no integer and has `precision` bits. False if it is too small. */
static bool find_shortest(double value, int precision, decimal *shortest)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits & ((1ULL << 52) - 1);
    uint64_t mantissa = (fraction | 1ULL << 52) >> (DBL_MANT_DIG - precision);
    int halvings = 1022 + precision - (int)(bits >> 52); /* value = mantissa / 2^halvings */
    int places = (halvings * 1233 >> 12) + 2;
    if (places > MAX_PLACES)
        return false;

    /* In quarters of the last bit, since the gap below a power of two is half as wide. `middle`
     * keeps one more bit, to round by. */
    uint128 quarter = powers_of_five[places], exact = quarter * (mantissa << 2);
    int shift = halvings + 2 - places;
    interval range = {(uint64_t)((exact - (fraction ? 2 * quarter : quarter)) >> shift),
                      (uint64_t)(exact >> (shift - 1)),
                      (uint64_t)((exact + 2 * quarter - 1) >> shift), places};
    if (drop_digits(&range, 8))
        drop_digits(&range, 8);
    drop_digits(&range, 4);
    drop_digits(&range, 2);
    drop_digits(&range, 1);

    uint64_t nearest = (range.middle + 1) / 2;
    *shortest = (decimal){nearest + (nearest <= range.low) - (nearest > range.high), range.places};
    return true;
}

static char *put_extreme(char *to, double value, int precision)
{
    bool single = precision == FLT_MANT_DIG;
    for (int digits = single ? FLT_DIG : DBL_DIG;; digits++) {
        int length = snprintf(to, NUMBER_BYTES - 1, "%.*g", digits, value);
        if ((single ? strtof(to, NULL) : strtod(to, NULL)) == value)
            return to + length;
    }
}

static char *put_real(char *to, double value, int precision)
{
    if (value < 0)
        *to++ = '-';
    value = fabs(value);
    if (value >= (double)(1ULL << precision))
        return put_extreme(to, value, precision);
    int64_t whole = (int64_t)value;
    if ((double)whole == value)
        return number_put_count(to, (uint64_t)whole);
    decimal shortest;
    return find_shortest(value, precision, &shortest) ? put_decimal(to, shortest)
                                                      : put_extreme(to, value, precision);
}

char *number_put_float(char *to, float value)
{
    return put_real(to, value, FLT_MANT_DIG);
}

char *number_put_double(char *to, double value)
{
    return put_real(to, value, DBL_MANT_DIG);
}

/* A power function without branches or tables. Unlike the C library's it vectorises, and gives the
 * same bits on every processor. */
#ifndef INFORMATION_POWER_H
#define INFORMATION_POWER_H

#include <stdint.h>

typedef union {
    float value;
    uint32_t bits;
} fl_float_bits;

enum { FL_MANTISSA_BITS = 23 };

/* Splits x into 2^whole (1 + z) / (1 - z) with |z| < 0.18, where the series of atanh is short. */
static inline float fl_log2(float x)
{
    const fl_float_bits root_half = {0.70710678F};
    fl_float_bits rest = {x};
    int32_t whole = (int32_t)(rest.bits - root_half.bits) >> FL_MANTISSA_BITS;
    rest.bits -= (uint32_t)whole << FL_MANTISSA_BITS;
    float z = (rest.value - 1) / (rest.value + 1), square = z * z;
    float series =
        1 + square * (1 / 3.0F + square * (1 / 5.0F + square * (1 / 7.0F + square * (1 / 9.0F))));
    return (float)whole + 2.88539008F * z * series; /* 2 / ln 2 */
}

/* For x from -125 to 0. Splits 2^x into 2^whole e^z with |z| < 0.35, likewise. */
static inline float fl_exp2(float x)
{
    int32_t whole = (int32_t)(x - 0.5F);
    float z = (x - (float)whole) * 0.69314718F;
    float tail = 1 / 24.0F + z * (1 / 120.0F + z * (1 / 720.0F + z * (1 / 5040.0F)));
    fl_float_bits result = {1 + z * (1 + z * (1 / 2.0F + z * (1 / 6.0F + z * tail)))};
    result.bits += (uint32_t)whole << FL_MANTISSA_BITS;
    return result.value;
}

/* For a base from 0 to 1 and an exponent of at least 1. Gives 0 in place of less than 2^-125. */
static inline float fl_power(float base, float exponent)
{
    float logarithm = exponent * fl_log2(base);
    fl_float_bits result = {fl_exp2(logarithm)};
    result.bits &= -(uint32_t)(logarithm >= -125);
    return result.value;
}

#endif

/* The widest vector of floats that this compilation may use, and the few operations that C's
 * operators lack. Each gives the same bits on every target.
 *
 * A cache line of runs is handled as PARTS native vectors, never as one 64-byte vector, because
 * gcc breaks comparisons of an oversized vector into scalars.
 */
#ifndef OPINION_VECTOR_H
#define OPINION_VECTOR_H

#include <stdint.h>

#if defined(__AVX512BW__)
#define WIDTH 16
#define X86(operation) _mm512_##operation##_ps
#define X86_SHORTS(operation, a, b) (shorts) _mm512_##operation##_epi16((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#define WIDTH 8
#define X86(operation) _mm256_##operation##_ps
#define X86_SHORTS(operation, a, b) (shorts) _mm256_##operation##_epi16((__m256i)(a), (__m256i)(b))
#elif defined(__SSE2__)
#define WIDTH 4
#define X86(operation) _mm_##operation##_ps
#else
#define WIDTH 4
#endif

#ifdef X86
#include <immintrin.h>
#endif

/* The build names each further compilation, and what that exports is named after it. */
#ifndef VECTORS
#define VECTORS baseline
#endif
#define JOINED(name, vectors) name##_##vectors
#define EXPANDED(name, vectors) JOINED(name, vectors)
#define FOR_THESE_VECTORS(name) EXPANDED(name, VECTORS)

#define INLINE static inline __attribute__((always_inline))

typedef float vector __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t integers __attribute__((vector_size(4 * WIDTH))); /* a comparison gives 0 or -1 */
typedef uint32_t words __attribute__((vector_size(4 * WIDTH)));
typedef int16_t shorts __attribute__((vector_size(4 * WIDTH), may_alias));

INLINE vector splat(float value)
{
    return value - (vector){0};
}

INLINE vector magnitude(vector values)
{
    return (vector)((integers)values & INT32_MAX);
}

/* Zero where `condition` does not hold. */
INLINE vector where(integers condition, vector values)
{
    return (vector)(condition & (integers)values);
}

INLINE vector minimum(vector a, vector b)
{
#ifdef X86
    return X86(min)(a, b);
#else
    return (vector)(((a < b) & (integers)a) | (~(a < b) & (integers)b));
#endif
}

INLINE vector maximum(vector a, vector b)
{
#ifdef X86
    return X86(max)(a, b);
#else
    return (vector)(((a > b) & (integers)a) | (~(a > b) & (integers)b));
#endif
}

INLINE vector clamp(vector values, float low, float high)
{
    return minimum(maximum(values, splat(low)), splat(high));
}

/* Bit i says whether a[i] < b[i]. */
INLINE unsigned below(vector a, vector b)
{
#if WIDTH == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#elif defined(X86)
    return (unsigned)X86(movemask)((vector)(a < b));
#else
    integers bits = (a < b) & (integers){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* `then` where a < b, and elsewhere `otherwise`. */
INLINE vector if_below(vector a, vector b, vector then, vector otherwise)
{
#if WIDTH == 16
    return _mm512_mask_blend_ps((__mmask16)below(a, b), otherwise, then);
#elif WIDTH == 8
    return _mm256_blendv_ps(otherwise, then, (vector)(a < b));
#else
    return (vector)(((a < b) & (integers)then) | (~(a < b) & (integers)otherwise));
#endif
}

INLINE bool any_differ(vector a, vector b)
{
#if WIDTH == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_NEQ_UQ) != 0;
#else
    return below(splat(0), magnitude(a - b)) != 0;
#endif
}

INLINE float largest(vector values)
{
#if WIDTH == 16
    return _mm512_reduce_max_ps(values);
#else
    float result = values[0];
    for (int i = 1; i < WIDTH; i++)
        result = values[i] > result ? values[i] : result;
    return result;
#endif
}

/* values × fraction / 2^15, rounded. */
INLINE shorts fraction_of(shorts values, int16_t fraction)
{
#ifdef X86_SHORTS
    return X86_SHORTS(mulhrs, values, fraction + (shorts){0});
#elif defined(X86)
    __m128i factors = _mm_set1_epi16(fraction);
    __m128i top_of_low = _mm_srli_epi16(_mm_mullo_epi16((__m128i)values, factors), 14);
    shorts high = (shorts)_mm_mulhi_epi16((__m128i)values, factors);
    return high + high + (shorts)_mm_avg_epu16(top_of_low, _mm_setzero_si128());
#else
    for (int i = 0; i < 2 * WIDTH; i++)
        values[i] = (int16_t)((values[i] * fraction + (1 << 14)) >> 15);
    return values;
#endif
}

/* To within ±bound. */
INLINE shorts clamp_shorts(shorts values, int16_t bound)
{
    shorts high = bound + (shorts){0};
#ifdef X86_SHORTS
    return X86_SHORTS(min, X86_SHORTS(max, values, -high), high);
#else
    shorts over = values > high, under = values < -high;
    return (over & high) | (under & -high) | (~(over | under) & values);
#endif
}

INLINE unsigned count_true(shorts conditions)
{
#if WIDTH == 16
    return (unsigned)__builtin_popcount(_mm512_movepi16_mask((__m512i)conditions));
#elif WIDTH == 8
    return (unsigned)__builtin_popcount((unsigned)_mm256_movemask_epi8((__m256i)conditions)) / 2;
#else
    unsigned count = 0;
    for (int i = 0; i < 2 * WIDTH; i++)
        count += conditions[i] != 0;
    return count;
#endif
}

#endif

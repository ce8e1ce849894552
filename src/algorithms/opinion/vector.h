/* The widest vector of floats that this compilation may use, and the few operations that C's
 * operators lack. Each gives the same bits on every target.
 *
 * A cache line of runs is handled as PARTS native vectors, never as one 64-byte vector, because
 * gcc breaks comparisons of an oversized vector into scalars.
 */
#ifndef OPINION_VECTOR_H
#define OPINION_VECTOR_H

#include <stdint.h>

#if defined(__AVX512F__)
#define WIDTH 16
#define X86(operation) _mm512_##operation##_ps
#elif defined(__AVX2__)
#define WIDTH 8
#define X86(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#define WIDTH 4
#define X86(operation) _mm_##operation##_ps
#else
#define WIDTH 4
#endif

#ifdef X86
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef float vector __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t integers __attribute__((vector_size(4 * WIDTH))); /* a comparison gives 0 or -1 */
typedef uint32_t words __attribute__((vector_size(4 * WIDTH)));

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

#endif

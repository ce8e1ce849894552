/* The values of a batch's runs at one node, as native vectors, and the signals that act on them. */
#ifndef OPINION_LINE_H
#define OPINION_LINE_H

#include "algorithms/opinion/kernel.h"
#include "algorithms/opinion/vector.h"
#include "core/random.h"

enum {
    PARTS = FL_LANES / WIDTH,
    CACHED_NODES = 40000, /* with more, it pays to ask for lines ahead of their use */
    PLACES_AHEAD = 96,
};

#define PREFETCH(address) __builtin_prefetch(address, 0, 2)

/* An fl_lanes, seen as vectors. Going part by part keeps it in registers. */
typedef struct {
    vector part[PARTS];
} __attribute__((may_alias)) line;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `p` is being declared */
#define EACH_PART(p) _Pragma("GCC unroll 4") for (int p = 0; (p) < PARTS; (p)++)

INLINE void store(line *target, const line *source)
{
    EACH_PART (p)
        target->part[p] = source->part[p];
}

INLINE line plus(line a, line b)
{
    EACH_PART (p)
        a.part[p] += b.part[p];
    return a;
}

INLINE line times(float factor, const line *values)
{
    line product;
    EACH_PART (p)
        product.part[p] = factor * values->part[p];
    return product;
}

INLINE void add_times(line *sum, float factor, const line *values)
{
    EACH_PART (p)
        sum->part[p] += factor * values->part[p];
}

/* |a − b|, with the parts folded into one vector by their maximum. */
INLINE vector widest_gaps(const line *a, const line *b)
{
    vector gaps = magnitude(a->part[0] - b->part[0]);
    for (int p = 1; p < PARTS; p++)
        gaps = maximum(gaps, magnitude(a->part[p] - b->part[p]));
    return gaps;
}

INLINE bool differ(const line *a, const line *b)
{
    bool any = false;
    EACH_PART (p)
        any |= any_differ(a->part[p], b->part[p]);
    return any;
}

/* Each opinion is a 32-bit hash of its run's number, keyed by the stream and the node. */
INLINE vector random_opinions(uint64_t stream, uint64_t node_key, words runs)
{
    uint64_t key = fl_mix(stream ^ node_key);
    words bits = runs * 0x9e3779b9U + (uint32_t)key;
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13 ^ (uint32_t)(key >> 32)) * 0xc2b2ae35U;
    return __builtin_convertvector((integers)bits >> 7 | 1, vector) * 0x1p-24F;
}

/* Lambert's continued fraction gives tanh(z/2) as p/q, and doubling that gives tanh z to 3e-7. */
INLINE vector hyperbolic_tangent(vector z)
{
    vector half = 0.5F * clamp(z, -9, 9), square = half * half;
    vector p = half * (135135 + square * (17325 + square * (378 + square)));
    vector q = 135135 + square * (62370 + square * (3150 + square * 28));
    return clamp(2 * p * q / (p * p + q * q), -1, 1);
}

INLINE vector staircase(vector z, float levels)
{
    vector height = clamp((clamp(z, -1, 1) + 0.99F) * (levels / 2), 0, levels - 1);
    vector bin = __builtin_convertvector(__builtin_convertvector(height, integers), vector);
    return (2 * bin + (1 - levels)) * (1 / levels);
}

INLINE line action_of(const fl_step_rule *rule, const line *opinion)
{
    line action;
    if (__builtin_expect(rule->signal == FL_SATURATION, 1))
        EACH_PART (p)
            action.part[p] = clamp(rule->gain * opinion->part[p], -1, 1);
    else if (rule->signal == FL_TANH)
        EACH_PART (p)
            action.part[p] = hyperbolic_tangent(rule->gain * opinion->part[p]);
    else
        EACH_PART (p)
            action.part[p] = staircase(rule->gain * opinion->part[p], rule->levels);
    return action;
}

#endif

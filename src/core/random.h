/* Counter-based random numbers: a draw depends on what it is for, never on what was drawn before
 * or on which thread asks. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

#define FL_GOLDEN_GAMMA 0x9e3779b97f4a7c15U

/* One SplitMix64 draw from `state`. */
static inline uint64_t fl_mix(uint64_t state)
{
    state += FL_GOLDEN_GAMMA;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9U;
    state = (state ^ (state >> 27)) * 0x94d049bb133111ebU;
    return state ^ (state >> 31);
}

static inline uint64_t fl_mix_pair(uint64_t first, uint64_t second)
{
    return fl_mix(fl_mix(first) ^ second);
}

/* In [0, 1). */
static inline double fl_unit(uint64_t bits)
{
    return (double)(bits >> 11) * 0x1p-53;
}

/* In [0, bound). */
static inline uint32_t fl_below(uint64_t bits, uint32_t bound)
{
    return (uint32_t)(((bits >> 32) * bound) >> 32);
}

/* A stream, for serial code. */
static inline uint64_t fl_next_random(uint64_t *state)
{
    uint64_t bits = fl_mix(*state);
    *state += FL_GOLDEN_GAMMA;
    return bits;
}

#endif

/* The loops of a step that gain from wide vectors. Each build of them gives the same bits. */
#ifndef INFORMATION_LOOPS_H
#define INFORMATION_LOOPS_H

#include "algorithms/information/belief.h"

/* The loops may overrun any array but a row by this many entries. */
enum { FL_OVERRUN = 24 };

typedef struct {
    /* Drops the beliefs whose amount is below `least` > 0, and returns how many are left. */
    size_t (*filter)(fl_belief *beliefs, size_t count, uint32_t least);

    /* Lists the labels whose amount reaches `price` after their discount, returns how many, and
     * clears all sums. */
    size_t (*sweep)(uint64_t *sums, const uint32_t *discounts, uint32_t label_count, uint32_t price,
                    fl_belief *listed);
    uint32_t sweep_speed; /* how many labels it passes in the time that one look-up takes */

    /* `k` counts from 1. `above` and `below` are scratch for as many keys. Expected O(count). */
    uint64_t (*kth_largest)(const uint64_t *keys, size_t count, size_t k, uint64_t *above,
                            uint64_t *below);

    /* Keeps the beliefs that have `floor` times the largest amount, and returns how many. A block
     * of padding follows them. `fractions` gets their amounts over the largest, in whole blocks. */
    size_t (*admit)(fl_belief *beliefs, size_t count, double floor, float *fractions);

    /* Raises fractions to the power `alpha`, in units of shares. */
    void (*sharpen)(float *fractions, size_t count, float alpha);

    /* Writes a row of `width`: the `length` admitted labels, with shares in proportion to `powers`.
     * Returns the label that ranks first. */
    uint32_t (*share_out)(const fl_belief *admitted, const float *powers, size_t length,
                          size_t width, fl_belief *row);
} fl_loops;

extern const fl_loops fl_loops_baseline, fl_loops_avx512;

#endif

/* A set of nodes as one bit each, visited in ascending order. */
#ifndef OPINION_NODE_SET_H
#define OPINION_NODE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline size_t fl_set_words(uint32_t node_count)
{
    return ((size_t)node_count + 63) / 64;
}

static inline void fl_set_add(uint64_t *set, uint32_t node)
{
    set[node / 64] |= UINT64_C(1) << node % 64;
}

static inline bool fl_set_has(const uint64_t *set, uint32_t node)
{
    return set[node / 64] >> node % 64 & 1;
}

static inline void fl_set_fill(uint64_t *set, uint32_t node_count)
{
    memset(set, 0xff, node_count / 64 * sizeof *set);
    if (node_count % 64)
        set[node_count / 64] = (UINT64_C(1) << node_count % 64) - 1;
}

/* The lowest node among `bits`, which are a part of the set's word number `word`. */
static inline uint32_t fl_set_lowest(size_t word, uint64_t bits)
{
    return (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits);
}

#endif

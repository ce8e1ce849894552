#include "algorithms/information/row.h"

#include "core/random.h"

#include <float.h>
#include <math.h>

typedef struct fl_candidate {
    double value;
    uint32_t label;
} candidate;

/* Any share times this is still above 0. */
#define LEAST_INFLUENCE 1e-200

static size_t most_candidates(const fl_network *network, uint32_t top_k)
{
    size_t degree = 0;
    for (uint32_t node = 0; node < network->node_count; node++)
        degree = FL_MAX(degree, fl_degree(network, node));
    return FL_MIN((degree + 1) * top_k, network->node_count) + 1;
}

fl_row_scratch fl_row_scratch_new(const fl_network *network, uint32_t top_k, fl_arena *arena)
{
    size_t count = most_candidates(network, top_k);
    return (fl_row_scratch){
        .sums = fl_new(arena, double, network->node_count),
        .candidates = fl_new(arena, candidate, count),
        .keys = fl_new(arena, uint64_t, 3 * count),
    };
}

double fl_row_scratch_bytes(const fl_network *network, uint32_t top_k)
{
    return (double)(network->node_count * sizeof(double) +
                    most_candidates(network, top_k) * (sizeof(candidate) + 3 * sizeof(uint64_t)));
}

static double coupling(const fl_knowledge *knowledge, uint32_t node, uint32_t arc)
{
    const fl_network *network = knowledge->network;
    fl_normalization normalization = knowledge->rule.normalization;
    uint32_t sharer = normalization == FL_NORMALIZE_COLUMN ? network->neighbors[arc] : node;
    double part = fl_arc_weight(network, arc) / knowledge->strengths[sharer];
    return normalization == FL_NORMALIZE_NONE ? part * fl_degree(network, node) : part;
}

static inline size_t listen(const fl_rows *rows, uint32_t speaker, double influence,
                            const fl_row_scratch *scratch, size_t count)
{
    const fl_belief *row = fl_row(rows, speaker);
    double *sums = scratch->sums;
    candidate *candidates = scratch->candidates;
    for (uint32_t i = 0, length = rows->lengths[speaker]; i < length; i++) {
        uint32_t label = row[i].label;
        double sum = sums[label];
        candidates[count].label = label;
        count += !(sum > 0);
        sums[label] = sum + influence * row[i].share;
    }
    return count;
}

static size_t communicate(const fl_knowledge *knowledge, uint32_t node,
                          const fl_row_scratch *scratch, double *total)
{
    const fl_network *network = knowledge->network;
    double memory = knowledge->rule.memory;
    size_t count = 0;
    *total = memory;
    if (memory >= LEAST_INFLUENCE)
        count = listen(&knowledge->rows, node, memory, scratch, count);
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++) {
        double influence = (1 - memory) * coupling(knowledge, node, arc);
        if (influence >= LEAST_INFLUENCE) {
            count = listen(&knowledge->rows, network->neighbors[arc], influence, scratch, count);
            *total += influence;
        }
    }
    return count;
}

static uint64_t kth_largest(const uint64_t *keys, size_t count, size_t k, uint64_t *above,
                            uint64_t *below)
{
    for (;;) {
        uint64_t pivot = keys[count / 2];
        size_t above_count = 0, below_count = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t key = keys[i];
            above[above_count] = key;
            below[below_count] = key;
            above_count += key > pivot;
            below_count += key < pivot;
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
}

double fl_update_row(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                     fl_rows *next)
{
    const fl_rule *rule = &knowledge->rule;
    const fl_belief *old = fl_row(&knowledge->rows, node);
    uint32_t old_length = knowledge->rows.lengths[node];
    fl_belief *row = fl_row(next, node);
    candidate *candidates = scratch->candidates;
    double *sums = scratch->sums;
    double total = 0, best = 0;
    size_t count =
        knowledge->strengths[node] > 0 ? communicate(knowledge, node, scratch, &total) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t label = candidates[i].label;
        double value = sums[label] - rule->balance * total * knowledge->reach[label];
        if (knowledge->step == 0)
            value *= 1 + rule->jitter *
                             fl_unit(fl_mix((knowledge->seed << 32) + knowledge->names[label]));
        sums[label] = 0;
        candidates[i].value = value;
        best = FL_MAX(best, value);
    }
    if (best == 0) {
        memcpy(row, old, old_length * sizeof *row);
        next->lengths[node] = old_length;
        return 0;
    }
    double least = fmax(rule->floor, pow(1e-30, 1 / rule->alpha));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        candidate c = {candidates[i].value / best, candidates[i].label};
        candidates[kept] = c;
        kept += c.value >= least;
    }
    count = kept;
    if (count > rule->top_k) {
        uint64_t *keys = scratch->keys;
        for (size_t i = 0; i < count; i++) {
            uint64_t rank = (uint64_t)(int64_t)(candidates[i].value * 0x1p32 + 0.5);
            keys[i] = rank << 31 |
                      ~fl_mix(((uint64_t)node << 32) + knowledge->names[candidates[i].label]) >> 33;
        }
        uint64_t cut = kth_largest(keys, count, rule->top_k, keys + count, keys + 2 * count);
        kept = 0;
        for (size_t i = 0; i < count; i++) {
            candidates[kept] = candidates[i];
            kept += keys[i] >= cut;
        }
        count = rule->top_k;
    }
    total = 0;
    for (size_t i = 0; i < count; i++)
        total += candidates[i].value = pow(candidates[i].value, rule->alpha);
    for (size_t i = 0; i < count; i++)
        row[i] = (fl_belief){candidates[i].label, (float)(candidates[i].value / total)};
    next->lengths[node] = (uint32_t)count;
    double change = 0;
    for (size_t i = 0; i < old_length; i++)
        sums[old[i].label] = old[i].share;
    for (size_t i = 0; i < count; i++) {
        change += fabs(sums[row[i].label] - row[i].share);
        sums[row[i].label] = 0;
    }
    for (size_t i = 0; i < old_length; i++) {
        change += sums[old[i].label];
        sums[old[i].label] = 0;
    }
    return change;
}

/* One node's step: communication, balance, bounded memory and competition. This is where the time
 * goes: O(top_k) for each arc.
 *
 * The sums are of integers, so labels that the graph's symmetry makes equal stay exactly equal in
 * any order of addition. A node hears far more labels than it keeps, and which ones it will keep is
 * unpredictable. So the filters do not branch: they write each item, and advance if it passes.
 */
#include "algorithms/information/row.h"

#include "algorithms/information/power.h"
#include "core/random.h"

#include <float.h>
#include <math.h>

/* A node's influences add up to WHOLE_INFLUENCE. A sum of influences times shares then fills 64
 * bits, and its upper half, the label's `value`, is a fraction of WHOLE_VALUE. */
#define WHOLE_INFLUENCE 0x1p33
#define WHOLE_VALUE 0x1p31

#define LEAST_AUDIBLE 1e-200

/* A value and its label in one word, ordered by value. */
typedef uint64_t candidate;

static candidate candidate_of(uint32_t value, uint32_t label)
{
    return (uint64_t)value << 32 | label;
}

static uint32_t value_of(uint64_t sum_or_candidate)
{
    return (uint32_t)(sum_or_candidate >> 32);
}

static uint32_t label_of(candidate item)
{
    return (uint32_t)item;
}

/* Set-up */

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
    fl_row_scratch scratch = {
        .sums = fl_new(arena, uint64_t, network->node_count),
        .candidates = fl_new(arena, candidate, count),
        .powers = fl_new(arena, float, top_k + FL_ROW_BLOCK),
    };
    for (size_t i = 0; i < FL_COUNT(scratch.spares); i++)
        scratch.spares[i] = fl_new(arena, uint64_t, count);
    return scratch;
}

double fl_row_scratch_bytes(const fl_network *network, uint32_t top_k)
{
    size_t words = network->node_count + 4 * most_candidates(network, top_k) + top_k;
    return (double)(words * sizeof(uint64_t));
}

/* The weight that `node` gives to the neighbour at the end of `arc`: (1 − m) M[i,j]. */
static inline double attention(const fl_knowledge *knowledge, uint32_t node, uint32_t arc)
{
    const fl_network *network = knowledge->network;
    fl_normalization normalization = knowledge->rule.normalization;
    uint32_t sharer = normalization == FL_NORMALIZE_COLUMN ? network->neighbors[arc] : node;
    double voices = normalization == FL_NORMALIZE_NONE ? fl_degree(network, node) : 1;
    return (1 - knowledge->rule.memory) * voices *
           (fl_arc_weight(network, arc) / knowledge->strengths[sharer]);
}

void fl_knowledge_prepare(fl_knowledge *knowledge)
{
    const fl_network *network = knowledge->network;
    const fl_rule *rule = &knowledge->rule;
    for (uint32_t node = 0; node < network->node_count; node++) {
        double strength = 0;
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
            strength += fl_arc_weight(network, arc);
        knowledge->strengths[node] = FL_MAX(strength, DBL_MIN); /* safe to divide by */
    }
    for (uint32_t node = 0; node < network->node_count; node++) {
        double heard = 0;
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
            heard += attention(knowledge, node, arc);
        knowledge->gains[node] =
            heard > LEAST_AUDIBLE ? WHOLE_INFLUENCE / (heard + rule->memory) : 0;
    }
    knowledge->floor =
        fmax(rule->floor, fl_exp2(fl_log2(1.0F / FL_WHOLE_SHARE) / (float)rule->alpha));
}

static uint64_t nearest_integer(double value)
{
    return (uint64_t)(int64_t)(value +
                               0.5); /* NOLINT(bugprone-incorrect-roundings): not negative */
}

uint32_t fl_discount(const fl_rule *rule, double reach)
{
    return (uint32_t)nearest_integer(rule->balance * reach * WHOLE_VALUE);
}

/* Fetching ahead */

/* Left as a call, GCC would drop it for having no effect. */
__attribute__((always_inline)) static inline void prefetch_row(const fl_rows *rows, uint32_t node)
{
    __builtin_prefetch(&rows->lengths[node]);
    __builtin_prefetch(fl_row(rows, node));
    __builtin_prefetch(fl_row(rows, node) + FL_ROW_BLOCK);
}

/* Each stage finds its addresses in what the stage before it fetched, one node ago. */
void fl_prefetch_rows(const fl_knowledge *knowledge, const uint32_t coming[FL_LOOKAHEAD],
                      const fl_rows *next)
{
    const fl_network *network = knowledge->network;
    __builtin_prefetch(&network->offsets[coming[2]]);
    __builtin_prefetch(&network->neighbors[network->offsets[coming[1]]]);
    __builtin_prefetch(&network->neighbors[network->offsets[coming[1] + 1]]);
    uint32_t node = coming[0];
    __builtin_prefetch(&knowledge->gains[node]);
    __builtin_prefetch(&knowledge->strengths[node]);
    prefetch_row(&knowledge->rows, node);
    prefetch_row(next, node);
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
        prefetch_row(&knowledge->rows, network->neighbors[arc]);
}

/* Communication */

static inline void listen(fl_rows rows, uint32_t speaker, uint64_t influence, uint64_t *sums)
{
    const fl_belief *block = fl_row(&rows, speaker), *end = block + rows.lengths[speaker];
    for (; block < end; block += FL_ROW_BLOCK)
        for (size_t i = 0; i < FL_ROW_BLOCK; i++)
            sums[block[i].label] += influence * block[i].share;
}

static void communicate(const fl_knowledge *knowledge, uint32_t node, uint64_t *restrict sums)
{
    const fl_network *network = knowledge->network;
    double gain = knowledge->gains[node];
    uint32_t first = network->offsets[node], end = network->offsets[node + 1];
    bool alike = !network->arc_weights && knowledge->rule.normalization != FL_NORMALIZE_COLUMN;
    listen(knowledge->rows, node, nearest_integer(gain * knowledge->rule.memory), sums);
    uint64_t influence = 0;
    for (uint32_t arc = first; arc < end; arc++) {
        if (arc == first || !alike)
            influence = nearest_integer(gain * attention(knowledge, node, arc));
        listen(knowledge->rows, network->neighbors[arc], influence, sums);
    }
}

/* A value that a label needs to be kept. A node with a full row can do no worse than to keep the
 * labels that it has, and after the first few steps it seldom does much better. */
static uint32_t entry_price(const fl_knowledge *knowledge, uint32_t node, const uint64_t *sums)
{
    const fl_belief *row = fl_row(&knowledge->rows, node);
    uint32_t length = knowledge->rows.lengths[node];
    if (length < knowledge->rule.top_k || knowledge->step == 0)
        return 1;
    int64_t price = UINT32_MAX;
    for (uint32_t i = 0; i < length; i++) {
        int64_t value = (int64_t)value_of(sums[row[i].label]) - knowledge->discounts[row[i].label];
        price = FL_MIN(price, value);
    }
    return (uint32_t)FL_MAX(price, 1);
}

static inline size_t sift(fl_rows rows, uint32_t speaker, uint32_t price, uint64_t *sums,
                          candidate *candidates, size_t count)
{
    const fl_belief *block = fl_row(&rows, speaker), *end = block + rows.lengths[speaker];
    candidate too_little = candidate_of(price, 0) - 1;
    for (; block < end; block += FL_ROW_BLOCK) {
        for (size_t i = 0; i < FL_ROW_BLOCK; i++) {
            uint32_t label = block[i].label;
            candidate item = candidate_of(value_of(sums[label]), label);
            sums[label] = 0;
            candidates[count] = item;
            count += too_little < item;
        }
    }
    return count;
}

/* Clears the sums by going through the same rows again, and lists those that reach `price`. */
static size_t collect(const fl_knowledge *knowledge, uint32_t node, uint32_t price,
                      uint64_t *restrict sums, candidate *restrict candidates)
{
    const fl_network *network = knowledge->network;
    size_t count = sift(knowledge->rows, node, price, sums, candidates, 0);
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
        count = sift(knowledge->rows, network->neighbors[arc], price, sums, candidates, count);
    return count;
}

/* Balance */

static size_t balance(const uint32_t *discounts, uint32_t price, candidate *candidates,
                      size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        candidate item = candidates[i];
        uint32_t discount = discounts[label_of(item)];
        candidates[kept] = item - candidate_of(discount, 0);
        kept += value_of(item) >= (uint64_t)price + discount;
    }
    return kept;
}

static void jitter(const fl_knowledge *knowledge, candidate *candidates, size_t count)
{
    double size = knowledge->rule.jitter;
    for (size_t i = 0; i < count; i++) {
        uint32_t label = label_of(candidates[i]);
        double draw = fl_unit(fl_mix((knowledge->seed << 32) + knowledge->names[label]));
        double value = value_of(candidates[i]) * ((1 + size * draw) / (1 + size));
        candidates[i] = candidate_of((uint32_t)value + 1, label);
    }
}

/* Bounded memory */

/* Of three keys, the one that is likely to be nearest to the kth largest. */
static uint64_t choose_pivot(const uint64_t *keys, size_t count, size_t k)
{
    uint64_t first = keys[0], middle = keys[count / 2], last = keys[count - 1];
    uint64_t low = FL_MIN(first, middle), high = FL_MAX(first, middle);
    uint64_t capped = FL_MIN(high, last);
    uint64_t falling[] = {FL_MAX(high, last), FL_MAX(low, capped), FL_MIN(low, last)};
    return falling[(3 * k > count) + (3 * k > 2 * count)];
}

/* Quickselect. `above` and `below` are scratch. */
static uint64_t kth_largest(const uint64_t *keys, size_t count, size_t k, uint64_t *above,
                            uint64_t *below)
{
    for (;;) {
        uint64_t pivot = choose_pivot(keys, count, k);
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

/* Of `count` tied candidates, appends `wanted` to `kept`. Each node draws its own order, so that no
 * label wins every tie. */
static void draw_lots(const fl_knowledge *knowledge, uint32_t node, uint64_t *tied, size_t count,
                      size_t wanted, const fl_row_scratch *scratch, candidate *kept)
{
    uint32_t value = value_of(tied[0]);
    for (size_t i = 0; i < count; i++) {
        uint32_t label = label_of(tied[i]);
        uint64_t lot = fl_mix(((uint64_t)node << 32) + knowledge->names[label]);
        tied[i] = candidate_of(value_of(~lot), label);
    }
    uint64_t cut = kth_largest(tied, count, wanted, scratch->spares[0], scratch->spares[1]);
    for (size_t i = 0; i < count; i++) {
        *kept = candidate_of(value, label_of(tied[i]));
        kept += tied[i] >= cut;
    }
}

static void keep_best(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                      size_t count)
{
    candidate *candidates = scratch->candidates, *tied = scratch->spares[2];
    size_t top_k = knowledge->rule.top_k, kept = 0, tied_count = 0;
    uint32_t cut =
        value_of(kth_largest(candidates, count, top_k, scratch->spares[0], scratch->spares[1]));
    for (size_t i = 0; i < count; i++) {
        candidate item = candidates[kept] = tied[tied_count] = candidates[i];
        kept += value_of(item) > cut;
        tied_count += value_of(item) == cut;
    }
    if (tied_count == 1)
        candidates[kept] = tied[0];
    else
        draw_lots(knowledge, node, tied, tied_count, top_k - kept, scratch, candidates + kept);
}

/* Competition */

static uint32_t compete(const fl_knowledge *knowledge, const candidate *candidates, size_t count,
                        float *powers, fl_belief *row)
{
    candidate best = 0;
    for (size_t i = 0; i < count; i++)
        best = FL_MAX(best, candidates[i]);
    float scale = 1 / (float)value_of(best), least = (float)knowledge->floor;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        float base = (float)value_of(candidates[i]) * scale;
        row[length].label = label_of(candidates[i]);
        powers[length] = base;
        length += base >= least;
    }

    size_t padded = fl_whole_blocks(length);
    for (size_t i = 0; i < FL_ROW_BLOCK; i++)
        powers[length + i] = 0;
    float alpha = (float)knowledge->rule.alpha;
    int64_t total = 0;
    for (size_t i = 0; i < padded; i++) {
        powers[i] = fl_power(powers[i], alpha) * FL_WHOLE_SHARE;
        total += (int32_t)powers[i];
    }
    scale = FL_WHOLE_SHARE / (float)total;
    for (size_t i = 0; i < padded; i++)
        row[i].share = (uint32_t)(int32_t)(powers[i] * scale) + (powers[i] > 0);
    return (uint32_t)length;
}

void fl_update_row(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                   fl_rows *next)
{
    communicate(knowledge, node, scratch->sums);
    uint32_t price = entry_price(knowledge, node, scratch->sums);
    size_t count = collect(knowledge, node, price, scratch->sums, scratch->candidates);
    count = balance(knowledge->discounts, price, scratch->candidates, count);
    if (count == 0) { /* with nothing to learn, a node keeps its row */
        next->lengths[node] = knowledge->rows.lengths[node];
        memcpy(fl_row(next, node), fl_row(&knowledge->rows, node),
               fl_whole_blocks(next->lengths[node]) * sizeof(fl_belief));
        return;
    }
    if (knowledge->step == 0)
        jitter(knowledge, scratch->candidates, count);
    if (count > knowledge->rule.top_k) {
        keep_best(knowledge, node, scratch, count);
        count = knowledge->rule.top_k;
    }
    next->lengths[node] =
        compete(knowledge, scratch->candidates, count, scratch->powers, fl_row(next, node));
}

uint64_t fl_row_distance(const fl_rows *first, const fl_rows *second, uint32_t node,
                         const fl_row_scratch *scratch)
{
    const fl_belief *before = fl_row(first, node), *after = fl_row(second, node);
    uint64_t *shares = scratch->sums, distance = 0;
    for (uint32_t i = 0; i < first->lengths[node]; i++)
        distance += shares[before[i].label] = before[i].share;
    for (uint32_t i = 0; i < second->lengths[node]; i++) {
        uint64_t common = FL_MIN(shares[after[i].label], after[i].share);
        distance += after[i].share - 2 * common;
    }
    for (uint32_t i = 0; i < first->lengths[node]; i++)
        shares[before[i].label] = 0;
    return distance;
}

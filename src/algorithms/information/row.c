/* One node's step: communication, balance, bounded memory and competition. This is where the time
 * goes: O(top_k) for each arc.
 *
 * The sums are of integers, so labels that the graph's symmetry makes equal stay exactly equal in
 * any order of addition. A node hears far more labels than it keeps, and which ones it will keep is
 * unpredictable. So the filters do not branch: they write each item, and advance if it passes.
 */
#include "algorithms/information/row.h"

#include "algorithms/information/power.h"
#include "algorithms/information/selection.h"
#include "core/random.h"

#include <float.h>
#include <math.h>

/* A node's influences add up to WHOLE_INFLUENCE. A sum of influences times shares then fills 64
 * bits, and its upper half, the label's `value`, is a fraction of WHOLE_VALUE. */
#define WHOLE_INFLUENCE 0x1p33
#define WHOLE_VALUE 0x1p31

#define LEAST_AUDIBLE 1e-200 /* to divide by less could overflow */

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
        .candidates = fl_new(arena, fl_candidate, count),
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
        fmax(rule->floor, fl_exp2(fl_log2(1 / (float)FL_WHOLE_SHARE) / (float)rule->alpha));
}

static uint64_t nearest_integer(double value)
{
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    return (uint64_t)(int64_t)(value + 0.5);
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
        int64_t value =
            (int64_t)fl_value_of(sums[row[i].label]) - knowledge->discounts[row[i].label];
        price = FL_MIN(price, value);
    }
    return (uint32_t)FL_MAX(price, 1);
}

static inline size_t sift(fl_rows rows, uint32_t speaker, uint32_t price, uint64_t *sums,
                          fl_candidate *candidates, size_t count)
{
    const fl_belief *block = fl_row(&rows, speaker), *end = block + rows.lengths[speaker];
    fl_candidate too_little = fl_candidate_of(price, 0) - 1;
    for (; block < end; block += FL_ROW_BLOCK) {
        for (size_t i = 0; i < FL_ROW_BLOCK; i++) {
            uint32_t label = block[i].label;
            fl_candidate item = fl_candidate_of(fl_value_of(sums[label]), label);
            sums[label] = 0;
            candidates[count] = item;
            count += too_little < item;
        }
    }
    return count;
}

/* Clears the sums by going through the same rows again, and lists those that reach `price`. */
static size_t collect(const fl_knowledge *knowledge, uint32_t node, uint32_t price,
                      uint64_t *restrict sums, fl_candidate *restrict candidates)
{
    const fl_network *network = knowledge->network;
    size_t count = sift(knowledge->rows, node, price, sums, candidates, 0);
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
        count = sift(knowledge->rows, network->neighbors[arc], price, sums, candidates, count);
    return count;
}

/* Balance */

/* Takes each label's discount, and drops those that then fall short of `price`. */
static size_t balance(const uint32_t *discounts, uint32_t price, fl_candidate *candidates,
                      size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        fl_candidate item = candidates[i];
        uint32_t discount = discounts[fl_label_of(item)];
        candidates[kept] = item - fl_candidate_of(discount, 0);
        kept += fl_value_of(item) >= (uint64_t)price + discount;
    }
    return kept;
}

/* Twin labels would otherwise share their nodes for ever. */
static void jitter(const fl_knowledge *knowledge, fl_candidate *candidates, size_t count)
{
    double size = knowledge->rule.jitter;
    for (size_t i = 0; i < count; i++) {
        uint32_t label = fl_label_of(candidates[i]);
        double draw = fl_unit(fl_mix((knowledge->seed << 32) + knowledge->names[label]));
        double value = fl_value_of(candidates[i]) * ((1 + size * draw) / (1 + size));
        candidates[i] = fl_candidate_of((uint32_t)value + 1, label);
    }
}

/* Competition */

/* Turns fractions of the best value into the row's shares. The loops vectorise. */
static void sharpen(float *powers, size_t length, float alpha, fl_belief *row)
{
    memset(powers + length, 0, FL_ROW_BLOCK * sizeof *powers);
    size_t padded = fl_whole_blocks(length);
    int64_t total = 0;
    for (size_t i = 0; i < padded; i++) {
        powers[i] = fl_power(powers[i], alpha) * (float)FL_WHOLE_SHARE;
        total += (int32_t)powers[i];
    }
    float scale = (float)FL_WHOLE_SHARE / (float)total;
    for (size_t i = 0; i < padded; i++) /* rounding up keeps the least share above 0 */
        row[i].share = (uint32_t)(int32_t)(powers[i] * scale) + (powers[i] > 0);
}

/* Writes the candidates above the floor into `row`, and returns how many there are. */
static uint32_t compete(const fl_knowledge *knowledge, const fl_candidate *candidates, size_t count,
                        float *powers, fl_belief *row)
{
    fl_candidate best = 0;
    for (size_t i = 0; i < count; i++)
        best = FL_MAX(best, candidates[i]);
    float scale = 1 / (float)fl_value_of(best);
    uint32_t least = (uint32_t)(knowledge->floor * fl_value_of(best));
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t value = fl_value_of(candidates[i]);
        row[length].label = fl_label_of(candidates[i]);
        powers[length] = (float)value * scale;
        length += value >= least;
    }
    sharpen(powers, length, (float)knowledge->rule.alpha, row);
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
        fl_keep_best(knowledge, node, scratch, count);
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

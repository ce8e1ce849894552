/* One node's step: communication, balance, bounded memory and competition. This is where the time
 * goes: O(top_k) for each arc.
 *
 * The sums are of integers, so labels that the graph's symmetry makes equal stay exactly equal in
 * any order of addition. A node hears far more labels than it keeps, so it sets a price from its
 * own labels and looks closely only at those that can pay it.
 */
#include "algorithms/information/row.h"

#include "algorithms/information/power.h"
#include "algorithms/information/selection.h"
#include "core/random.h"
#include "core/vectors.h"

#include <float.h>
#include <math.h>

/* A node's influences add up to WHOLE_INFLUENCE. A sum of influences times shares then fills 64
 * bits, and its upper half, the label's amount, is a fraction of WHOLE_AMOUNT. */
#define WHOLE_INFLUENCE 0x1p33
#define WHOLE_AMOUNT 0x1p31

#define LEAST_AUDIBLE 1e-200 /* to divide by less could overflow */

#define INLINE static inline __attribute__((always_inline))

enum { USUAL_WIDTH = 16 }; /* rows of this width get loops that are unrolled for it */

/* Set-up */

static size_t most_candidates(const fl_network *network, uint32_t top_k)
{
    size_t degree = 0;
    for (uint32_t node = 0; node < network->node_count; node++)
        degree = FL_MAX(degree, fl_degree(network, node));
    return FL_MIN((degree + 1) * top_k, network->node_count) + FL_OVERRUN;
}

static const fl_loops *widest_loops(void)
{
#ifdef __x86_64__
    if (fl_widest_vectors() == FL_VECTORS_AVX512)
        return &fl_loops_avx512;
#endif
    return &fl_loops_baseline;
}

static size_t most_admitted(uint32_t top_k)
{
    return FL_ROW_BATCH * (fl_whole_blocks(top_k) + FL_ROW_BLOCK);
}

fl_row_scratch fl_row_scratch_new(const fl_network *network, uint32_t top_k, fl_arena *arena)
{
    size_t count = most_candidates(network, top_k);
    fl_row_scratch scratch = {
        .sums = fl_new(arena, uint64_t, (size_t)network->node_count + FL_OVERRUN),
        .candidates = fl_new(arena, fl_belief, count + most_admitted(top_k)),
        .powers = fl_new(arena, float, most_admitted(top_k)),
        .loops = widest_loops(),
    };
    for (size_t i = 0; i < FL_COUNT(scratch.spares); i++)
        scratch.spares[i] = fl_new(arena, uint64_t, count);
    return scratch;
}

double fl_row_scratch_bytes(const fl_network *network, uint32_t top_k)
{
    size_t words = (size_t)network->node_count + FL_OVERRUN + 4 * most_candidates(network, top_k) +
                   most_admitted(top_k);
    return (double)(words * sizeof(uint64_t) + most_admitted(top_k) * sizeof(float));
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

void fl_start_row(fl_rows *rows, uint32_t node)
{
    fl_belief *row = fl_row(rows, node);
    for (uint32_t i = 0; i < FL_ROW_BLOCK; i++)
        row[i] = i == 0 ? fl_belief_of(FL_WHOLE_SHARE, node) : fl_belief_of(0, i);
    rows->lengths[node] = 1;
}

static uint64_t nearest_integer(double value)
{
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    return (uint64_t)(int64_t)(value + 0.5);
}

uint32_t fl_discount(const fl_rule *rule, double reach)
{
    return (uint32_t)nearest_integer(rule->balance * reach * WHOLE_AMOUNT);
}

/* Fetching ahead */

/* Left as calls, these would be dropped by GCC for having no effect. */
INLINE void prefetch_row(const fl_rows *rows, uint32_t node)
{
    __builtin_prefetch(fl_row(rows, node));
    __builtin_prefetch(fl_row(rows, node) + FL_ROW_BLOCK);
}

/* Each stage finds its addresses in what the stage before it fetched, two nodes ago. */
INLINE void prefetch_rows(const fl_knowledge *knowledge, const uint32_t coming[FL_LOOKAHEAD],
                          const fl_rows *next)
{
    const fl_network *network = knowledge->network;
    __builtin_prefetch(&network->offsets[coming[4]]);
    __builtin_prefetch(&network->neighbors[network->offsets[coming[2]]]);
    __builtin_prefetch(&network->neighbors[network->offsets[coming[2] + 1]]);
    uint32_t node = coming[0];
    __builtin_prefetch(&knowledge->gains[node]);
    __builtin_prefetch(&knowledge->strengths[node]);
    __builtin_prefetch(&knowledge->rows.lengths[node]);
    __builtin_prefetch(&next->lengths[node]);
    prefetch_row(&knowledge->rows, node);
    prefetch_row(next, node);
    for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
        prefetch_row(&knowledge->rows, network->neighbors[arc]);
}

/* Communication */

INLINE void listen(fl_rows rows, uint32_t speaker, uint64_t influence, uint64_t *sums)
{
    const fl_belief *block = fl_row(&rows, speaker), *last = block + rows.width;
    do {
        for (size_t i = 0; i < FL_ROW_BLOCK; i++)
            sums[fl_label_of(block[i])] += influence * fl_amount_of(block[i]);
        block += FL_ROW_BLOCK;
    } while (block < last && fl_amount_of(*block) > 0);
}

INLINE void communicate(const fl_knowledge *knowledge, fl_rows rows, uint32_t node,
                        uint64_t *restrict sums)
{
    const fl_network *network = knowledge->network;
    double gain = knowledge->gains[node];
    uint32_t first = network->offsets[node], end = network->offsets[node + 1];
    bool alike = !network->arc_weights && knowledge->rule.normalization != FL_NORMALIZE_COLUMN;
    listen(rows, node, nearest_integer(gain * knowledge->rule.memory), sums);
    uint64_t influence = 0;
    for (uint32_t arc = first; arc < end; arc++) {
        if (arc == first || !alike)
            influence = nearest_integer(gain * attention(knowledge, node, arc));
        listen(rows, network->neighbors[arc], influence, sums);
    }
}

/* Balance */

static inline fl_belief discounted(const uint32_t *discounts, uint32_t amount, uint32_t label)
{
    return fl_belief_of(amount - FL_MIN(amount, discounts[label]), label);
}

/* Lists the node's own labels, and returns the amount that a label needs to be kept: one above the
 * floor and, if the row is full, no worse than the weakest of these. */
static uint32_t collect_own(const fl_knowledge *knowledge, uint32_t node, uint64_t *restrict sums,
                            fl_belief *restrict candidates)
{
    const fl_belief *row = fl_row(&knowledge->rows, node);
    uint32_t length = knowledge->rows.lengths[node], weakest = UINT32_MAX, strongest = 0;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t label = fl_label_of(row[i]);
        candidates[i] = discounted(knowledge->discounts, fl_amount_of(sums[label]), label);
        sums[label] = 0;
        weakest = FL_MIN(weakest, fl_amount_of(candidates[i]));
        strongest = FL_MAX(strongest, fl_amount_of(candidates[i]));
    }
    if (knowledge->step == 0) /* the jitter is still to come */
        return 1;
    uint32_t least = FL_MAX((uint32_t)(knowledge->floor * strongest), 1);
    return length < knowledge->rule.top_k ? least : FL_MAX(least, weakest);
}

/* Appends the labels in the speaker's row whose amount reaches `price`, and clears their sums.
 * Which do is unpredictable, so each is written, and the count advances if it passes. */
INLINE size_t sift(fl_rows rows, uint32_t speaker, uint32_t price, uint64_t *sums,
                   fl_belief *listed, size_t count)
{
    fl_belief too_little = fl_belief_of(price, 0) - 1;
    const fl_belief *block = fl_row(&rows, speaker), *last = block + rows.width;
    do {
        for (size_t i = 0; i < FL_ROW_BLOCK; i++) {
            uint32_t label = fl_label_of(block[i]);
            fl_belief heard = fl_belief_of(fl_amount_of(sums[label]), label);
            sums[label] = 0;
            listed[count] = heard;
            count += too_little < heard;
        }
        block += FL_ROW_BLOCK;
    } while (block < last && fl_amount_of(*block) > 0);
    return count;
}

/* Goes through the neighbours' rows again, lists the labels that reach `price` before their
 * discount, and returns how many. */
INLINE size_t collect_new(const fl_knowledge *knowledge, fl_rows rows, uint32_t node,
                          uint32_t price, const fl_row_scratch *scratch, fl_belief *candidates)
{
    const fl_network *network = knowledge->network;
    uint64_t *sums = scratch->sums;
    size_t count = 0;
    for (uint32_t arc = network->offsets[node], last = network->offsets[node + 1]; arc < last;
         arc++)
        count = sift(rows, network->neighbors[arc], price, sums, candidates, count);
    for (size_t i = 0; i < count; i++)
        candidates[i] = discounted(knowledge->discounts, fl_amount_of(candidates[i]),
                                   fl_label_of(candidates[i]));
    return count;
}

/* Lists the labels that the node might keep, and returns how many. Leaves the sums at 0. Where few
 * labels live, it is quicker to sweep all sums than to look up those that were heard. */
INLINE size_t hear(const fl_knowledge *knowledge, size_t width, uint32_t node,
                   const fl_row_scratch *scratch, fl_belief *candidates)
{
    const fl_rows rows = {knowledge->rows.beliefs, knowledge->rows.lengths, width};
    const fl_loops *loops = scratch->loops;
    communicate(knowledge, rows, node, scratch->sums);
    uint32_t price = collect_own(knowledge, node, scratch->sums, candidates);
    size_t count = rows.lengths[node];
    size_t heard = fl_degree(knowledge->network, node) * fl_whole_blocks(count);
    fl_belief *others = candidates + count;
    if (knowledge->label_count < heard * loops->sweep_speed)
        count += loops->sweep(scratch->sums, knowledge->discounts, knowledge->label_count, price,
                              others);
    else
        count += collect_new(knowledge, rows, node, price, scratch, others);
    bool few = count <= knowledge->rule.top_k && knowledge->step > 0; /* the floor will do */
    return few ? count : loops->filter(candidates, count, price);
}

/* Twin labels would otherwise share their nodes for ever. */
static void jitter(const fl_knowledge *knowledge, fl_belief *candidates, size_t count)
{
    double size = knowledge->rule.jitter;
    for (size_t i = 0; i < count; i++) {
        uint32_t label = fl_label_of(candidates[i]);
        double draw = fl_unit(fl_mix((knowledge->seed << 32) + knowledge->names[label]));
        double amount = fl_amount_of(candidates[i]) * ((1 + size * draw) / (1 + size));
        candidates[i] = fl_belief_of((uint32_t)amount + 1, label);
    }
}

/* The whole step */

/* Returns how many labels the node keeps, which are at the front of `candidates`. */
static size_t choose_labels(const fl_knowledge *knowledge, uint32_t node,
                            const fl_row_scratch *scratch, fl_belief *candidates)
{
    size_t width = knowledge->rows.width;
    size_t count = width == USUAL_WIDTH ? hear(knowledge, USUAL_WIDTH, node, scratch, candidates)
                                        : hear(knowledge, width, node, scratch, candidates);
    if (knowledge->step == 0)
        jitter(knowledge, candidates, count);
    if (count > knowledge->rule.top_k)
        fl_keep_best(knowledge, node, scratch, candidates, count);
    return FL_MIN(count, knowledge->rule.top_k);
}

/* For a node that has nothing to learn. Returns its leading label. */
static uint32_t keep_row(const fl_rows *rows, uint32_t node, fl_rows *next)
{
    const fl_belief *row = fl_row(rows, node);
    size_t length = next->lengths[node] = rows->lengths[node];
    size_t padded = FL_MIN(fl_whole_blocks(length) + FL_ROW_BLOCK, rows->width);
    memcpy(fl_row(next, node), row, padded * sizeof *row);
    uint64_t best = 0;
    for (size_t i = 0; i < length; i++)
        best = FL_MAX(best, fl_belief_rank(row[i]));
    return ~(uint32_t)best;
}

/* The competition is a long chain of operations that wait for each other. Taken a batch at a time,
 * those of different nodes overlap. */
void fl_update_rows(const fl_knowledge *knowledge, const uint32_t *nodes, size_t count,
                    const fl_row_scratch *scratch, fl_rows *next, uint32_t *leaders)
{
    const fl_loops *loops = scratch->loops;
    fl_belief *beliefs[FL_ROW_BATCH + 1] = {scratch->candidates};
    float *powers[FL_ROW_BATCH + 1] = {scratch->powers};
    size_t lengths[FL_ROW_BATCH];
    for (size_t i = 0; i < count; i++) {
        prefetch_rows(knowledge, nodes + i + 1, next);
        lengths[i] = choose_labels(knowledge, nodes[i], scratch, beliefs[i]);
        beliefs[i + 1] = beliefs[i] + fl_whole_blocks(lengths[i]) + FL_ROW_BLOCK;
    }
    for (size_t i = 0; i < count; i++) {
        lengths[i] = loops->admit(beliefs[i], lengths[i], knowledge->floor, powers[i]);
        powers[i + 1] = powers[i] + fl_whole_blocks(lengths[i]);
    }
    loops->sharpen(powers[0], (size_t)(powers[count] - powers[0]), (float)knowledge->rule.alpha);
    for (size_t i = 0; i < count; i++) {
        fl_belief *row = fl_row(next, nodes[i]);
        if (next->lengths[nodes[i]] != lengths[i]) /* a write takes the line from other cores */
            next->lengths[nodes[i]] = (uint32_t)lengths[i];
        leaders[i] = lengths[i] == 0
                         ? keep_row(&knowledge->rows, nodes[i], next)
                         : loops->share_out(beliefs[i], powers[i], lengths[i], next->width, row);
    }
}

uint64_t fl_row_distance(const fl_rows *first, const fl_rows *second, uint32_t node,
                         const fl_row_scratch *scratch)
{
    const fl_belief *before = fl_row(first, node), *after = fl_row(second, node);
    uint64_t *shares = scratch->sums, distance = 0;
    for (uint32_t i = 0; i < first->lengths[node]; i++)
        distance += shares[fl_label_of(before[i])] = fl_amount_of(before[i]);
    for (uint32_t i = 0; i < second->lengths[node]; i++) {
        uint64_t common = FL_MIN(shares[fl_label_of(after[i])], fl_amount_of(after[i]));
        distance += fl_amount_of(after[i]) - 2 * common;
    }
    for (uint32_t i = 0; i < first->lengths[node]; i++)
        shares[fl_label_of(before[i])] = 0;
    return distance;
}

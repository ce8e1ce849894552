/* Finds the amount at the cut without sorting, and hashes only the labels that tie there. */
#include "algorithms/information/selection.h"

#include "core/random.h"

static uint64_t kth_largest(const fl_row_scratch *scratch, const uint64_t *keys, size_t count,
                            size_t k)
{
    return scratch->loops->kth_largest(keys, count, k, scratch->spares[0], scratch->spares[1]);
}

/* Of `count` tied candidates, appends `wanted` to `kept`. Each node draws its own order, so that no
 * label wins every tie. */
static void draw_lots(const fl_knowledge *knowledge, uint32_t node, uint64_t *tied, size_t count,
                      size_t wanted, const fl_row_scratch *scratch, fl_belief *kept)
{
    uint32_t amount = fl_amount_of(tied[0]);
    for (size_t i = 0; i < count; i++) {
        uint32_t label = fl_label_of(tied[i]);
        uint64_t lot = fl_mix(((uint64_t)node << 32) + knowledge->names[label]);
        tied[i] = fl_belief_of(fl_amount_of(~lot), label);
    }
    uint64_t cut = kth_largest(scratch, tied, count, wanted);
    for (size_t i = 0; i < count; i++) {
        *kept = fl_belief_of(amount, fl_label_of(tied[i]));
        kept += tied[i] >= cut;
    }
}

void fl_keep_best(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                  fl_belief *candidates, size_t count)
{
    fl_belief *tied = scratch->spares[2];
    size_t top_k = knowledge->rule.top_k, kept = 0, tied_count = 0;
    uint32_t cut = fl_amount_of(kth_largest(scratch, candidates, count, top_k));
    count = scratch->loops->filter(candidates, count, cut);
    if (count == top_k)
        return;
    for (size_t i = 0; i < count; i++) {
        fl_belief item = candidates[kept] = tied[tied_count] = candidates[i];
        kept += fl_amount_of(item) > cut;
        tied_count += fl_amount_of(item) == cut;
    }
    draw_lots(knowledge, node, tied, tied_count, top_k - kept, scratch, candidates + kept);
}

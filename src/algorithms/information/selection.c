/* Finds the value at the cut without sorting, in expected linear time, and hashes only the labels
 * that tie there. */
#include "algorithms/information/selection.h"

#include "core/random.h"

/* Of three keys, the one that is likely to be nearest to the kth largest. */
static uint64_t choose_pivot(const uint64_t *keys, size_t count, size_t k)
{
    uint64_t first = keys[count / 4], middle = keys[count / 2], last = keys[count * 3 / 4];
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
                      size_t wanted, const fl_row_scratch *scratch, fl_candidate *kept)
{
    uint32_t value = fl_value_of(tied[0]);
    for (size_t i = 0; i < count; i++) {
        uint32_t label = fl_label_of(tied[i]);
        uint64_t lot = fl_mix(((uint64_t)node << 32) + knowledge->names[label]);
        tied[i] = fl_candidate_of(fl_value_of(~lot), label);
    }
    uint64_t cut = kth_largest(tied, count, wanted, scratch->spares[0], scratch->spares[1]);
    for (size_t i = 0; i < count; i++) {
        *kept = fl_candidate_of(value, fl_label_of(tied[i]));
        kept += tied[i] >= cut;
    }
}

void fl_keep_best(const fl_knowledge *knowledge, uint32_t node, const fl_row_scratch *scratch,
                  size_t count)
{
    fl_candidate *candidates = scratch->candidates, *tied = scratch->spares[2];
    size_t top_k = knowledge->rule.top_k, kept = 0, tied_count = 0;
    uint32_t cut =
        fl_value_of(kth_largest(candidates, count, top_k, scratch->spares[0], scratch->spares[1]));
    for (size_t i = 0; i < count; i++) {
        fl_candidate item = candidates[kept] = tied[tied_count] = candidates[i];
        kept += fl_value_of(item) > cut;
        tied_count += fl_value_of(item) == cut;
    }
    if (tied_count == 1)
        candidates[kept] = tied[0];
    else
        draw_lots(knowledge, node, tied, tied_count, top_k - kept, scratch, candidates + kept);
}

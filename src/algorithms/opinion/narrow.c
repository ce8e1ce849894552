/* x ← x + h (P s − mean s − x) for 32 runs, with K = 4 and h = 0.36. Every step is one pass over
 * the arcs. No sum can overflow, as shares and masses add up to 1. */
#include "algorithms/opinion/narrow.h"

#include "algorithms/opinion/line.h"

enum {
    UNIT = 1 << 13,                /* an opinion of 1; they stay within ±2 */
    SATURATED = UNIT / 4 - 1,      /* the opinion whose action is 1 */
    GAIN = FL_WHOLE / SATURATED,   /* K, with the change of units */
    KEPT = 64 * FL_WHOLE / 100,    /* 1 − h */
    HEARD = 36 * UNIT / 100,       /* h, with the change of units */
    AGREEING = (FL_WHOLE + 1) / 2, /* actions that differ by less agree */
};

typedef struct {
    shorts part[PARTS];
} __attribute__((may_alias)) narrow_line;

/* Stores a place's opinion and action, and adds the action to the mean. */
INLINE void settle(const fl_narrow_batch *batch, size_t place, const narrow_line *opinion,
                   narrow_line *mean)
{
    EACH_PART (p) {
        shorts action = clamp_shorts(opinion->part[p], SATURATED) * GAIN;
        ((narrow_line *)batch->opinions)[place].part[p] = opinion->part[p];
        ((narrow_line *)batch->next_actions)[place].part[p] = action;
        mean->part[p] += fraction_of(action, batch->masses[place]);
    }
}

static void draw(const fl_narrow_batch *batch, size_t begin, size_t end, fl_narrow_lanes *mean)
{
    typedef int16_t half __attribute__((vector_size(2 * WIDTH), may_alias));
    words runs[2 * PARTS];
    for (uint32_t lane = 0; lane < FL_NARROW_LANES; lane++)
        runs[lane / WIDTH][lane % WIDTH] = batch->first_run + lane;
    narrow_line total = {0};
    for (size_t place = begin; place < end; place++) {
        narrow_line opinion;
        for (int i = 0; i < 2 * PARTS; i++) {
            vector drawn = random_opinions(batch->stream, batch->walk->keys[place], runs[i]);
            integers rounded = __builtin_convertvector(drawn * (float)UNIT, integers);
            ((half *)&opinion)[i] = __builtin_convertvector(rounded, half);
        }
        settle(batch, place, &opinion, &total);
    }
    *(narrow_line *)mean = total;
}

INLINE void hear(const fl_narrow_batch *batch, const uint32_t *neighbors, size_t arc,
                 bool prefetches, narrow_line *sum)
{
    const narrow_line *actions = (const narrow_line *)batch->actions;
    if (prefetches)
        PREFETCH(&actions[neighbors[arc + FL_ARCS_AHEAD]]);
    EACH_PART (p)
        sum->part[p] += fraction_of(actions[neighbors[arc]].part[p], batch->shares[arc]);
}

INLINE narrow_line step_as(const fl_narrow_batch *shared, size_t begin, size_t end, bool prefetches)
{
    const fl_narrow_batch batch = *shared; /* the compiler can see that no store changes a copy */
    const fl_row *rows = batch.walk->rows;
    const uint32_t *neighbors = batch.walk->neighbors;
    narrow_line total = {0}, common;
    EACH_PART (p)
        common.part[p] = fraction_of(((const narrow_line *)&batch.mean)->part[p], HEARD);
    for (size_t place = begin; place < end; place++) {
        narrow_line sum = {0}, opinion = ((narrow_line *)batch.opinions)[place];
        size_t arc = rows[place].begin, last = rows[place].end;
        for (; arc + 4 <= last; arc += 4)
            for (size_t i = 0; i < 4; i++)
                hear(&batch, neighbors, arc + i, prefetches, &sum);
        for (; arc < last; arc++)
            hear(&batch, neighbors, arc, prefetches, &sum);
        EACH_PART (p)
            opinion.part[p] = fraction_of(opinion.part[p], KEPT) + fraction_of(sum.part[p], HEARD) -
                              common.part[p];
        settle(&batch, place, &opinion, &total);
    }
    return total;
}

static void step(const fl_narrow_batch *batch, size_t begin, size_t end, fl_narrow_lanes *mean)
{
    *(narrow_line *)mean = batch->walk->node_count > CACHED_NODES
                               ? step_as(batch, begin, end, true)
                               : step_as(batch, begin, end, false);
}

static void count_agreement(const fl_narrow_batch *batch, size_t begin, size_t end,
                            uint32_t *counts)
{
    const fl_edge *edges = batch->walk->network->edges;
    const uint32_t *places = batch->walk->places;
    const narrow_line *actions = (const narrow_line *)batch->actions;
    narrow_line bound; /* on half the difference, which cannot overflow */
    for (uint32_t lane = 0; lane < FL_NARROW_LANES; lane++)
        ((int16_t *)&bound)[lane] = lane < batch->run_count ? AGREEING / 2 : 0;
    for (size_t edge = begin; edge < end; edge++) {
        if (edge + FL_ARCS_AHEAD < end)
            PREFETCH(&actions[places[edges[edge + FL_ARCS_AHEAD].target]]);
        const narrow_line *source = &actions[places[edges[edge].source]];
        const narrow_line *target = &actions[places[edges[edge].target]];
        unsigned runs = 0;
        EACH_PART (p) {
            shorts gap = (source->part[p] >> 1) - (target->part[p] >> 1);
            runs += count_true((gap < bound.part[p]) & (-gap < bound.part[p]));
        }
        counts[edge] += runs;
    }
}

const fl_narrow_kernel FOR_THESE_VECTORS(fl_narrow) = {
    .draw = draw,
    .step = step,
    .count_agreement = count_agreement,
};

/* One step of the opinion dynamics for sixteen runs, whose values at a node share a cache line.
 *
 * While most actions change, a step is dense: every node sums its neighbours' actions. Soon most
 * are saturated or at rest, and steps turn sparse: nodes keep their sums, a node whose action
 * changes adds the difference to its neighbours' sums and wakes them, and only nodes that are awake
 * move. A step then costs the arcs of the nodes that changed.
 *
 * Lanes never mix, only correctly rounded operations are used, and every choice is made for a whole
 * batch, so the width of the vectors leaves no trace in the results.
 */
#include "algorithms/opinion/kernel.h"

#include "algorithms/opinion/node_set.h"
#include "algorithms/opinion/vector.h"
#include "core/random.h"
#include <stdlib.h>

#ifndef KERNEL
#define KERNEL fl_kernel_baseline
#endif

enum {
    PARTS = FL_LANES / WIDTH,
    /* The percentages of arcs with a changed action at which steps turn sparse, and dense again. */
    SPARSE_BELOW = 30,
    DENSE_ABOVE = 45,
    /* In a sum over more arcs than this, rounding would swallow small differences. */
    HUB_DEGREE = 4096,
};

typedef struct {
    vector part[PARTS];
} __attribute__((may_alias)) line;

#define EACH_PART(p) _Pragma("GCC unroll 4") for (int p = 0; (p) < PARTS; (p)++)

/* What a step reads, copied to where the compiler can see that no store changes it. */
typedef struct {
    fl_rule rule;
    const fl_row *rows;
    const uint32_t *neighbors;
    const double *weights;
    line *opinions, *actions, *spare;
} view;

INLINE view view_of(const fl_batch *batch)
{
    return (view){
        .rule = batch->rule,
        .rows = batch->walk->rows,
        .neighbors = batch->walk->neighbors,
        .weights = batch->walk->weights,
        .opinions = (line *)batch->opinions,
        .actions = (line *)batch->actions,
        .spare = (line *)batch->spare,
    };
}

/* Lambert's continued fraction gives tanh(z/2) as p/q, and doubling it gives tanh z to 3e-7. */
INLINE vector hyperbolic_tangent(vector z)
{
    vector half = 0.5F * clamp(z, -9, 9), square = half * half;
    vector p = half * (135135 + square * (17325 + square * (378 + square)));
    vector q = 135135 + square * (62370 + square * (3150 + square * 28));
    return clamp(2 * p * q / (p * p + q * q), -1, 1);
}

INLINE vector staircase(vector z, float levels)
{
    vector height = clamp((clamp(z, -1, 1) + 0.99F) * (levels / 2), 0, levels - 1);
    vector bin = __builtin_convertvector(__builtin_convertvector(height, integers), vector);
    return (2 * bin + (1 - levels)) * (1 / levels);
}

INLINE line action_of(const fl_rule *rule, const line *opinion)
{
    line action;
    EACH_PART (p) {
        vector z = rule->gain * opinion->part[p];
        action.part[p] = __builtin_expect(rule->signal == FL_SATURATION, 1) ? clamp(z, -1, 1)
                         : rule->signal == FL_TANH ? hyperbolic_tangent(z)
                                                   : staircase(z, rule->levels);
    }
    return action;
}

/* Bit i says whether |a − b| > `gap` in run i. */
INLINE unsigned runs_apart(const line *a, const line *b, float gap)
{
    unsigned runs = 0;
    EACH_PART (p)
        runs |= below(splat(gap), magnitude(a->part[p] - b->part[p])) << p * WIDTH;
    return runs;
}

/* The entry of P for an arc that leads to `row`'s node or from it. It is scaled before it is
 * narrowed, so that rows of very different strength are equally exact. */
INLINE float share_of(const view *v, size_t arc, const fl_row *row)
{
    return (float)(v->weights[arc] * row->inverse_strength);
}

INLINE void add_arc(const view *v, line *sum, size_t arc, const fl_row *row, bool weighted)
{
    const line *action = &v->actions[v->neighbors[arc]];
    float share = weighted ? share_of(v, arc, row) : 1;
    EACH_PART (p)
        sum->part[p] += share * action->part[p];
}

/* A row of P s or, without weights, the plain sum that move() divides by the degree. */
INLINE line sum_row(const view *v, const fl_row *row, bool weighted)
{
    line even = {0}, odd = {0};
    size_t arc = row->begin;
    for (; arc + 1 < row->end; arc += 2) {
        add_arc(v, &even, arc, row, weighted);
        add_arc(v, &odd, arc + 1, row, weighted);
    }
    if (arc < row->end)
        add_arc(v, &even, arc, row, weighted);
    EACH_PART (p)
        even.part[p] += odd.part[p];
    return even;
}

/* The Euler step of one node. Returns whether it moved in any run. */
INLINE bool move(const view *v, line *opinion, const line *sum, const fl_row *row, const line *mean,
                 bool weighted)
{
    float scale = weighted ? 1 : (float)row->inverse_strength;
    vector tolerance = splat(v->rule.tolerance);
    unsigned moved = 0;
    EACH_PART (p) {
        vector pull = scale * sum->part[p] - mean->part[p] - opinion->part[p];
        opinion->part[p] += where(tolerance < magnitude(pull), v->rule.step_size * pull);
        moved |= below(tolerance, magnitude(pull));
    }
    return moved != 0;
}

/* Returns the arcs of the nodes whose actions changed, as does sparse_step(). */
INLINE size_t dense_step(fl_batch *batch, const view *v, const line *mean, bool weighted)
{
    uint32_t *changed = batch->changed, changed_count = 0, node_count = batch->walk->node_count;
    size_t changed_arcs = 0;
    bool moving = false;
    for (uint32_t place = 0; place < node_count; place++) {
        fl_row row = v->rows[place];
        line sum = sum_row(v, &row, weighted);
        moving |= move(v, &v->opinions[place], &sum, &row, mean, weighted);
        line action = action_of(&v->rule, &v->opinions[place]);
        uint32_t differs = runs_apart(&action, &v->actions[place], 0) != 0;
        EACH_PART (p)
            v->spare[place].part[p] = action.part[p];
        changed[changed_count] = place;
        changed_count += differs;
        changed_arcs += (size_t)differs * (row.end - row.begin);
    }
    batch->actions = (fl_lanes *)v->spare;
    batch->spare = (fl_lanes *)v->actions;
    batch->changed_count = changed_count;
    batch->moving = moving;
    return changed_arcs;
}

/* Nodes that do not move fall asleep. Actions stay as they were, since all nodes step together. */
INLINE void move_awake(fl_batch *batch, const view *v, const line *mean, bool weighted)
{
    uint32_t *changed = batch->changed, changed_count = 0;
    uint64_t *awake = batch->awake, any_awake = 0;
    size_t word_count = fl_set_words(batch->walk->node_count);
    for (size_t word = 0; word < word_count; word++) {
        uint64_t still_awake = 0;
        for (uint64_t bits = awake[word]; bits; bits &= bits - 1) {
            uint32_t place = fl_set_lowest(word, bits);
            const fl_row *row = &v->rows[place];
            if (__builtin_expect(row->end - row->begin > HUB_DEGREE, 0))
                v->spare[place] = sum_row(v, row, weighted);
            bool moved = move(v, &v->opinions[place], &v->spare[place], row, mean, weighted);
            still_awake |= (uint64_t)moved << place % 64;
            line action = action_of(&v->rule, &v->opinions[place]);
            changed[changed_count] = place;
            changed_count += runs_apart(&action, &v->actions[place], 0) != 0;
        }
        awake[word] = still_awake;
        any_awake |= still_awake;
    }
    batch->changed_count = changed_count;
    batch->moving = any_awake != 0;
}

INLINE size_t sparse_step(fl_batch *batch, const view *v, const line *mean, bool weighted)
{
    move_awake(batch, v, mean, weighted);
    uint64_t *awake = batch->awake;
    size_t changed_arcs = 0;
    for (uint32_t i = 0; i < batch->changed_count; i++) {
        uint32_t place = batch->changed[i];
        line action = action_of(&v->rule, &v->opinions[place]), difference;
        EACH_PART (p) {
            difference.part[p] = action.part[p] - v->actions[place].part[p];
            v->actions[place].part[p] = action.part[p];
        }
        fl_row row = v->rows[place];
        for (size_t arc = row.begin; arc < row.end; arc++) {
            uint32_t neighbor = v->neighbors[arc];
            float share = weighted ? share_of(v, arc, &v->rows[neighbor]) : 1;
            EACH_PART (p)
                v->spare[neighbor].part[p] += share * difference.part[p];
            fl_set_add(awake, neighbor);
        }
        changed_arcs += row.end - row.begin;
    }
    return changed_arcs;
}

static void refresh(fl_batch *batch, const uint32_t *places, uint32_t count)
{
    view v = view_of(batch);
    for (uint32_t i = 0; batch->sparse && i < count; i++) {
        uint32_t place = places ? places[i] : i;
        line sum = v.weights ? sum_row(&v, &v.rows[place], true) : sum_row(&v, &v.rows[place], false);
        EACH_PART (p)
            v.spare[place].part[p] = sum.part[p];
        fl_set_add(batch->awake, place);
    }
}

INLINE line mean_action(const view *v, uint32_t node_count)
{
    line mean = {0};
    for (uint32_t place = 0; v->rule.masses && place < node_count; place++)
        EACH_PART (p)
            mean.part[p] += v->rule.masses[place] * v->actions[place].part[p];
    return mean;
}

static void step(fl_batch *batch)
{
    const fl_walk *walk = batch->walk;
    view v = view_of(batch);
    line mean = mean_action(&v, walk->node_count);
    if (batch->sparse) {
        if (v.rule.masses)
            fl_set_fill(batch->awake, walk->node_count);
        size_t arcs = v.weights ? sparse_step(batch, &v, &mean, true)
                                : sparse_step(batch, &v, &mean, false);
        batch->sparse = 100 * arcs <= DENSE_ABOVE * walk->arc_count;
    } else {
        size_t arcs = v.weights ? dense_step(batch, &v, &mean, true)
                                : dense_step(batch, &v, &mean, false);
        batch->sparse = 100 * arcs < SPARSE_BELOW * walk->arc_count;
        if (batch->sparse)
            refresh(batch, NULL, walk->node_count);
    }
}

/* Each opinion is a 32-bit hash of its run's number, keyed by the stream and the node. */
static void draw(fl_batch *batch, uint64_t stream, uint32_t first_run)
{
    const fl_walk *walk = batch->walk;
    line *opinions = (line *)batch->opinions;
    words counters[PARTS];
    for (uint32_t lane = 0; lane < FL_LANES; lane++)
        counters[lane / WIDTH][lane % WIDTH] =
            (first_run + FL_MIN(lane, batch->run_count - 1)) * 0x9e3779b9U;
    for (uint32_t place = 0; place < walk->node_count; place++) {
        uint64_t key = fl_mix(stream ^ walk->network->keys[walk->nodes[place]]);
        EACH_PART (p) {
            words bits = counters[p] + (uint32_t)key;
            bits = (bits ^ bits >> 16) * 0x85ebca6bU;
            bits = (bits ^ bits >> 13 ^ (uint32_t)(key >> 32)) * 0xc2b2ae35U;
            integers odd = (integers)bits >> 7 | 1;
            opinions[place].part[p] = __builtin_convertvector(odd, vector) * 0x1p-24F;
        }
    }
}

static void begin(fl_batch *batch)
{
    view v = view_of(batch);
    uint32_t node_count = batch->walk->node_count;
    for (uint32_t place = 0; place < node_count; place++) {
        line action = action_of(&v.rule, &v.opinions[place]);
        EACH_PART (p)
            v.actions[place].part[p] = action.part[p];
    }
    batch->sparse = false;
    batch->moving = true;
}

static void count_agreement(const fl_batch *batch, const fl_lanes *of_sources,
                            const fl_lanes *of_targets, float epsilon, uint32_t *counts)
{
    const fl_edge *edges = batch->walk->network->edges;
    const uint32_t *places = batch->walk->places;
    uint32_t edge_count = batch->walk->network->edge_count;
    unsigned in_use = (1U << batch->run_count) - 1;
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        const line *source = (const line *)&of_sources[places[edges[edge].source]];
        const line *target = (const line *)&of_targets[places[edges[edge].target]];
        unsigned runs = 0;
        EACH_PART (p)
            runs |= below(magnitude(source->part[p] - target->part[p]), splat(epsilon))
                    << p * WIDTH;
        counts[edge] += (uint32_t)__builtin_popcount(runs & in_use);
    }
}

static float widest_gap(const fl_batch *batch, uint32_t place)
{
    view v = view_of(batch);
    vector widest = {0};
    for (size_t arc = v.rows[place].begin; arc < v.rows[place].end; arc++) {
        const line *own = &v.actions[place], *other = &v.actions[v.neighbors[arc]];
        EACH_PART (p)
            widest = maximum(widest, magnitude(own->part[p] - other->part[p]));
    }
    return largest(widest);
}

static uint32_t find_tense_arcs(const fl_batch *batch, uint32_t place, fl_tension tension,
                                uint32_t *arcs)
{
    view v = view_of(batch);
    line own = v.actions[place];
    vector product_bound = splat(tension.opposed ? 0 : 2);
    uint32_t count = 0, end = v.rows[place].end;
    for (uint32_t arc = v.rows[place].begin; arc < end; arc++) {
        const line *other = &v.actions[v.neighbors[arc]];
        unsigned runs = 0;
        EACH_PART (p)
            runs |= below(own.part[p] * other->part[p], product_bound) << p * WIDTH;
        arcs[count] = arc;
        count += (runs & runs_apart(&own, other, tension.gap) & tension.runs) != 0;
    }
    return count;
}

const fl_kernel KERNEL = {
    .draw = draw,
    .begin = begin,
    .step = step,
    .refresh = refresh,
    .count_agreement = count_agreement,
    .widest_gap = widest_gap,
    .find_tense_arcs = find_tense_arcs,
};

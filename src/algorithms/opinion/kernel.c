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
#include "algorithms/opinion/line.h"
#include "algorithms/opinion/node_set.h"

enum {
    SPARSE_BELOW = 40, /* percent of the arcs carry a changed action */
    DENSE_ABOVE = 60,
    PLACES_PER_TASK = 1024,
    WORDS_AHEAD = 4, /* of the awake set */
    CHANGES_AHEAD = 48,
    SAMPLES = 128, /* of nodes, from which a dense step guesses that percentage */
};

/* What a step reads, copied to where the compiler can see that no store changes it. */
typedef struct {
    fl_step_rule rule;
    uint32_t node_count;
    const fl_row *rows;
    const float *scales;
    const uint32_t *neighbors;
    const double *weights;
    line *opinions, *actions, *spare;
    bool weighted, prefetches;
} view;

INLINE view view_of(const fl_batch *batch)
{
    const fl_walk *walk = batch->walk;
    return (view){
        .rule = batch->rule,
        .node_count = walk->node_count,
        .rows = walk->rows,
        .scales = walk->scales,
        .neighbors = walk->neighbors,
        .weights = walk->weights,
        .opinions = (line *)batch->opinions,
        .actions = (line *)batch->actions,
        .spare = (line *)batch->spare,
        .weighted = walk->weights != NULL,
        .prefetches = walk->node_count > CACHED_NODES,
    };
}

INLINE view view_as(const fl_batch *batch, bool weighted, bool prefetches)
{
    view v = view_of(batch);
    v.weighted = weighted;
    v.prefetches = prefetches;
    return v;
}

/* Gives `function` a view whose flags are constants, so that its loops do not test them. */
#define SPECIALIZED(function, batch, ...)                                                          \
    (view_of(batch).weighted                                                                       \
         ? (view_of(batch).prefetches ? function(view_as(batch, true, true), __VA_ARGS__)          \
                                      : function(view_as(batch, true, false), __VA_ARGS__))        \
         : (view_of(batch).prefetches ? function(view_as(batch, false, true), __VA_ARGS__)         \
                                      : function(view_as(batch, false, false), __VA_ARGS__)))

/* What an arc's far end adds to the sum of `place`. A weight is scaled before it is narrowed, so
 * that weak rows are as exact as strong ones. */
INLINE float share_of(const view *v, size_t arc, size_t place)
{
    return v->weighted ? (float)(v->weights[arc] * v->rows[place].inverse_strength) : 1;
}

INLINE line term(const view *v, size_t arc, size_t place)
{
    if (v->prefetches)
        PREFETCH(&v->actions[v->neighbors[arc + FL_ARCS_AHEAD]]);
    return times(share_of(v, arc, place), &v->actions[v->neighbors[arc]]);
}

INLINE line two_terms(const view *v, size_t arc, size_t place)
{
    return plus(term(v, arc, place), term(v, arc + 1, place));
}

/* A row of P s, but for the place's scale. Adding in pairs keeps the additions from queueing. */
INLINE line sum_row(const view *v, size_t place)
{
    line sum = {0};
    size_t arc = v->rows[place].begin, end = v->rows[place].end;
    for (; arc + 4 <= end; arc += 4)
        sum = plus(sum, plus(two_terms(v, arc, place), two_terms(v, arc + 2, place)));
    if (arc + 2 <= end)
        sum = plus(sum, two_terms(v, arc, place));
    if ((end - arc) % 2)
        sum = plus(sum, term(v, end - 1, place));
    return sum;
}

/* The Euler step of one node. Gives its new action, and returns whether it moved in any run.
 * Resting also keeps opinions from decaying into slow denormal numbers. */
INLINE bool move(const view *v, size_t place, const line *sum, line *action)
{
    line opinion;
    unsigned moved = 0;
    float scale = v->scales[place];
    EACH_PART (p) {
        vector before = v->opinions[place].part[p];
        vector pull = scale * sum->part[p] - before;
        vector tolerance = if_below(splat(v->rule.responsive), magnitude(before),
                                    splat(v->rule.coarse_tolerance), splat(v->rule.fine_tolerance));
        opinion.part[p] =
            if_below(tolerance, magnitude(pull), before + v->rule.step_size * pull, before);
        moved |= below(tolerance, magnitude(pull));
    }
    store(&v->opinions[place], &opinion);
    *action = action_of(&v->rule, &opinion);
    return moved != 0;
}

/* Returns whether any of them moved. Their new actions go to `spare`. */
INLINE bool move_places(view v, size_t begin, size_t end)
{
    bool moved = false;
    for (size_t place = begin; place < end; place++) {
        if (v.prefetches && place + PLACES_AHEAD < v.node_count) {
            PREFETCH(&v.opinions[place + PLACES_AHEAD]);
            PREFETCH(&v.spare[place + PLACES_AHEAD]);
        }
        line sum = sum_row(&v, place), action;
        moved |= move(&v, place, &sum, &action);
        store(&v.spare[place], &action);
    }
    return moved;
}

static void move_piece(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    fl_batch *batch = argument;
    if (SPECIALIZED(move_places, batch, begin, end) && !batch->moving)
        batch->moving = true;
}

/* Returns about how many arcs carry a changed action, as does sparse_step(). */
static size_t dense_step(fl_batch *batch)
{
    view v = view_of(batch);
    batch->moving = false;
    fl_parallel(batch->pool, v.node_count, PLACES_PER_TASK, move_piece, batch);
    batch->actions = (fl_lanes *)v.spare;
    batch->spare = (fl_lanes *)v.actions;
    batch->changed_count = v.node_count;

    size_t arcs = 0, stride = v.node_count / SAMPLES | 1;
    for (size_t place = stride / 2; place < v.node_count; place += stride) {
        size_t changed = differ(&v.actions[place], &v.spare[place]);
        arcs += changed * fl_row_length(&v.rows[place]);
    }
    return arcs * stride;
}

INLINE void keep_sums(view v, size_t begin, size_t end)
{
    for (size_t place = begin; place < end; place++) {
        line sum = sum_row(&v, place);
        store(&v.spare[place], &sum);
    }
}

static void sum_piece(void *batch, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    SPECIALIZED(keep_sums, batch, begin, end);
}

/* The processor cannot foresee which places are awake. */
INLINE void prefetch_moves(const view *v, size_t word, uint64_t bits)
{
    for (; bits; bits &= bits - 1) {
        PREFETCH(&v->opinions[fl_set_lowest(word, bits)]);
        PREFETCH(&v->spare[fl_set_lowest(word, bits)]);
    }
}

/* Nodes that do not move fall asleep. Actions stay as they were, since all nodes step together. */
INLINE void move_awake(fl_batch *batch, const view *v)
{
    uint64_t *awake = batch->awake, any_awake = 0;
    uint32_t *changed = batch->changed, changed_count = 0;
    for (size_t word = 0, end = fl_set_words(v->node_count); word < end; word++) {
        if (v->prefetches && word + WORDS_AHEAD < end && ~awake[word + WORDS_AHEAD])
            prefetch_moves(v, word + WORDS_AHEAD, awake[word + WORDS_AHEAD]);
        uint64_t still_awake = 0, changing = 0;
        for (uint64_t bits = awake[word]; bits; bits &= bits - 1) {
            uint32_t place = fl_set_lowest(word, bits);
            /* Reading the action takes longer than working it out again. */
            line shown = action_of(&v->rule, &v->opinions[place]), action;
            uint64_t bit = bits & -bits;
            still_awake |= bit & -(uint64_t)move(v, place, &v->spare[place], &action);
            changing |= bit & -(uint64_t)differ(&action, &shown);
        }
        for (; changing; changing &= changing - 1)
            changed[changed_count++] = fl_set_lowest(word, changing);
        awake[word] = still_awake;
        any_awake |= still_awake;
    }
    batch->changed_count = changed_count;
    batch->moving = any_awake != 0;
}

/* Shows a node's new action to its neighbours. */
INLINE void publish(const view *v, uint32_t place, uint64_t *awake)
{
    line action = action_of(&v->rule, &v->opinions[place]), difference;
    EACH_PART (p)
        difference.part[p] = action.part[p] - v->actions[place].part[p];
    store(&v->actions[place], &action);
    for (size_t arc = v->rows[place].begin, end = v->rows[place].end; arc < end; arc++) {
        uint32_t neighbor = v->neighbors[arc];
        add_times(&v->spare[neighbor], share_of(v, arc, neighbor), &difference);
        fl_set_add(awake, neighbor);
    }
}

/* Finding a sum takes three dependent reads, so each is asked for in turn. */
INLINE void prefetch_publications(const view *v, const uint32_t *coming)
{
    PREFETCH(&v->rows[coming[CHANGES_AHEAD]]);
    PREFETCH(&v->opinions[coming[CHANGES_AHEAD / 2]]);
    PREFETCH(&v->actions[coming[CHANGES_AHEAD / 2]]);
    PREFETCH(&v->neighbors[v->rows[coming[CHANGES_AHEAD / 2]].begin]);
    PREFETCH(&v->neighbors[v->rows[coming[CHANGES_AHEAD / 2]].end]);
    for (size_t arc = v->rows[coming[CHANGES_AHEAD / 4]].begin;
         arc < v->rows[coming[CHANGES_AHEAD / 4]].end; arc++)
        PREFETCH(&v->spare[v->neighbors[arc]]);
}

INLINE size_t sparse_step(view v, fl_batch *batch)
{
    for (uint32_t i = 0; i < batch->walk->hub_count; i++)
        if (fl_set_has(batch->awake, batch->walk->hubs[i]))
            keep_sums(v, batch->walk->hubs[i], batch->walk->hubs[i] + 1);
    move_awake(batch, &v);
    size_t arcs = 0, count = batch->changed_count;
    for (size_t i = 0; i < count; i++) {
        if (v.prefetches && i + CHANGES_AHEAD < count)
            prefetch_publications(&v, batch->changed + i);
        publish(&v, batch->changed[i], batch->awake);
        arcs += fl_row_length(&v.rows[batch->changed[i]]);
    }
    return arcs;
}

static void step(fl_batch *batch)
{
    size_t all_arcs = batch->walk->arc_count;
    if (batch->sparse) {
        batch->sparse = 100 * SPECIALIZED(sparse_step, batch, batch) <= DENSE_ABOVE * all_arcs;
    } else if (100 * dense_step(batch) < SPARSE_BELOW * all_arcs) {
        fl_parallel(batch->pool, batch->walk->node_count, PLACES_PER_TASK, sum_piece, batch);
        fl_set_fill(batch->awake, batch->walk->node_count);
        batch->sparse = true;
    }
}

static void refresh(fl_batch *batch, const uint32_t *places, uint32_t count)
{
    view v = view_of(batch);
    for (uint32_t i = 0; batch->sparse && i < count; i++) {
        keep_sums(v, places[i], places[i] + 1);
        fl_set_add(batch->awake, places[i]);
    }
}

static void draw(fl_batch *batch, uint64_t stream, uint32_t first_run)
{
    view v = view_of(batch);
    words runs[PARTS];
    for (uint32_t lane = 0; lane < FL_LANES; lane++)
        runs[lane / WIDTH][lane % WIDTH] = first_run + FL_MIN(lane, batch->run_count - 1);
    for (size_t place = 0; place < v.node_count; place++) {
        uint64_t key = batch->walk->keys[place];
        EACH_PART (p)
            v.opinions[place].part[p] = random_opinions(stream, key, runs[p]);
    }
}

static void begin(fl_batch *batch)
{
    view v = view_of(batch);
    for (size_t place = 0; place < v.node_count; place++) {
        line action = action_of(&v.rule, &v.opinions[place]);
        store(&v.actions[place], &action);
    }
    batch->sparse = false;
    batch->moving = true;
}

static void count_agreement(const fl_batch *batch, const fl_lanes *of_sources,
                            const fl_lanes *of_targets, float epsilon, uint32_t *counts)
{
    const fl_edge *edges = batch->walk->network->edges;
    const uint32_t *places = batch->walk->places;
    size_t edge_count = batch->walk->network->edge_count;
    unsigned in_use = (1U << batch->run_count) - 1;
    bool prefetches = view_of(batch).prefetches;
    for (size_t edge = 0; edge < edge_count; edge++) {
        if (prefetches && edge + FL_ARCS_AHEAD < edge_count) {
            PREFETCH(&of_sources[places[edges[edge + FL_ARCS_AHEAD].source]]);
            PREFETCH(&of_targets[places[edges[edge + FL_ARCS_AHEAD].target]]);
        }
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
    for (size_t arc = v.rows[place].begin; arc < v.rows[place].end; arc++)
        widest = maximum(widest, widest_gaps(&v.actions[place], &v.actions[v.neighbors[arc]]));
    return largest(widest);
}

static uint32_t find_tense_arcs(const fl_batch *batch, uint32_t place, fl_tension tension,
                                uint32_t *arcs)
{
    view v = view_of(batch);
    const line *own = &v.actions[place];
    vector gap = splat(tension.gap), product_bound = splat(tension.opposed ? 0 : 2);
    uint32_t count = 0;
    for (uint32_t arc = v.rows[place].begin, end = v.rows[place].end; arc < end; arc++) {
        if (v.prefetches)
            PREFETCH(&v.actions[v.neighbors[arc + FL_ARCS_AHEAD]]);
        const line *other = &v.actions[v.neighbors[arc]];
        unsigned runs = 0;
        EACH_PART (p) {
            integers counts = own->part[p] * other->part[p] < product_bound;
            runs |= below(gap, where(counts, magnitude(own->part[p] - other->part[p])))
                    << p * WIDTH;
        }
        arcs[count] = arc;
        count += (runs & tension.runs) != 0;
    }
    return count;
}

const fl_kernel FOR_THESE_VECTORS(fl_kernel) = {
    .draw = draw,
    .begin = begin,
    .step = step,
    .refresh = refresh,
    .count_agreement = count_agreement,
    .widest_gap = widest_gap,
    .find_tense_arcs = find_tense_arcs,
    .narrow = &FOR_THESE_VECTORS(fl_narrow),
};

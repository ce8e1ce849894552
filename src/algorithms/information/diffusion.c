/* Steps all rows together, and keeps the sums over the whole graph: the entropies, each label's
 * reach, and the changes that say when to stop. A step costs O(top_k (nodes + edges)).
 *
 * Each thread adds to sums of its own, in fixed point. Integers add up alike in any order, so it
 * does not matter which thread took which nodes.
 */
#include "algorithms/information/diffusion.h"

#include <faultline/partition.h>
#include <math.h>

enum { NODE_GRAIN = 128, LABEL_GRAIN = 4096, QUIET_STEPS = 10, REORDER_RATIO = 64 };

#define WORTH_DROPPING 0.75 /* the dead labels, once less than this share lives */
#define WHOLE_REACH 0x1p61
#define WHOLE_ENTROPY 0x1p56   /* an entropy is at most ln 2^32 */
#define STILL_CHANGE 1e-6      /* no row changed more: the run is over */
#define QUIET_MEAN_CHANGE 1e-3 /* likewise on average, once the leaders are stable */

typedef struct {
    int64_t mass, reach; /* its shares, summed over nodes and averaged over edge ends */
    uint32_t followers;  /* the nodes where it leads */
} label_tally;

typedef struct {
    uint64_t change;
    int64_t entropy, crisp_entropy;
    uint32_t moving_rows, new_leaders, live_labels;
} step_totals;

typedef struct fl_diffusion_slot {
    _Alignas(64) step_totals totals;
    fl_row_scratch scratch;
    label_tally *tallies;
} diffusion_slot;

typedef struct {
    const fl_context *context;
    fl_diffusion *diffusion;
} step_task;

double fl_diffusion_bytes(const fl_network *network, uint32_t top_k, unsigned threads)
{
    double nodes = network->node_count;
    double row = (double)fl_whole_blocks(top_k) * sizeof(fl_belief) + sizeof(uint32_t);
    double slot =
        sizeof(diffusion_slot) + fl_row_scratch_bytes(network, top_k) + nodes * sizeof(label_tally);
    return nodes * (2 * row + 2 * sizeof(double) + 7 * sizeof(uint32_t)) + threads * slot;
}

static fl_rows new_rows(uint32_t count, uint32_t top_k, fl_arena *arena)
{
    size_t width = fl_whole_blocks(top_k);
    return (fl_rows){fl_new(arena, fl_belief, count * width), fl_new(arena, uint32_t, count),
                     width};
}

static bool allocate(fl_diffusion *diffusion, fl_error *error)
{
    fl_knowledge *knowledge = &diffusion->knowledge;
    uint32_t count = knowledge->network->node_count, top_k = knowledge->rule.top_k;
    fl_arena *arena = &diffusion->arena;
    knowledge->rows = new_rows(count, top_k, arena);
    knowledge->strengths = fl_new(arena, double, count);
    knowledge->names = fl_new(arena, uint32_t, count);
    knowledge->gains = fl_new(arena, double, count);
    knowledge->discounts = fl_new(arena, uint32_t, (size_t)count + FL_OVERRUN);
    diffusion->next = new_rows(count, top_k, arena);
    diffusion->leaders = fl_new(arena, uint32_t, count);
    diffusion->order = fl_new(arena, uint32_t, (size_t)count + FL_LOOKAHEAD);
    diffusion->renumbered = fl_new(arena, uint32_t, count);
    diffusion->slots = fl_new(arena, diffusion_slot, diffusion->slot_count);
    for (unsigned i = 0; diffusion->slots && i < diffusion->slot_count; i++) {
        diffusion->slots[i].scratch = fl_row_scratch_new(knowledge->network, top_k, arena);
        diffusion->slots[i].tallies = fl_new(arena, label_tally, count);
    }
    return fl_arena_ok(arena, error);
}

static void start_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const step_task *task = argument;
    fl_diffusion *diffusion = task->diffusion;
    fl_knowledge *knowledge = &diffusion->knowledge;
    for (uint32_t node = (uint32_t)begin; node < end && !fl_is_cancelled(task->context); node++) {
        fl_start_row(&knowledge->rows, node);
        knowledge->names[node] = diffusion->leaders[node] = diffusion->order[node] = node;
        knowledge->discounts[node] =
            fl_discount(&knowledge->rule, knowledge->strengths[node] / diffusion->total_strength);
    }
}

bool fl_diffusion_start(const fl_context *context, const fl_network *network, const fl_rule *rule,
                        fl_diffusion *diffusion)
{
    uint32_t count = network->node_count;
    *diffusion = (fl_diffusion){
        .knowledge = {.network = network,
                      .rule = *rule,
                      .seed = context->seed,
                      .label_count = count},
        .entropy = log(FL_MAX(count, 1)),
        .crisp_entropy = log(FL_MAX(count, 1)),
        .converged = network->edge_count == 0,
        .slot_count = fl_pool_threads(context->pool),
    };
    if (!allocate(diffusion, context->error))
        return false;

    fl_knowledge *knowledge = &diffusion->knowledge;
    fl_knowledge_prepare(knowledge);
    for (uint32_t node = 0; node < count; node++)
        diffusion->total_strength += knowledge->strengths[node];
    fl_parallel(context->pool, count, NODE_GRAIN, start_rows, &(step_task){context, diffusion});
    return fl_checkpoint(context, 0);
}

void fl_diffusion_release(fl_diffusion *diffusion)
{
    fl_arena_release(&diffusion->arena);
}

static void tally_row(fl_diffusion *diffusion, uint32_t node, uint32_t leader, diffusion_slot *slot)
{
    const fl_knowledge *knowledge = &diffusion->knowledge;
    const fl_belief *row = fl_row(&diffusion->next, node);
    /* Times a share, this fills 128 bits whose upper half is a fraction of WHOLE_REACH. */
    unsigned __int128 weight =
        (uint64_t)(knowledge->strengths[node] / diffusion->total_strength * 0x1p63);
    for (uint32_t i = 0, length = diffusion->next.lengths[node]; i < length; i++) {
        fl_belief belief = row[i];
        label_tally *tally = &slot->tallies[fl_label_of(belief)];
        tally->mass += fl_amount_of(belief);
        tally->reach += (int64_t)(weight * fl_belief_of(fl_amount_of(belief), 0) >> 64);
    }
    slot->tallies[leader].followers++;
    if (diffusion->leaders[node] != knowledge->names[leader]) {
        diffusion->leaders[node] = knowledge->names[leader];
        slot->totals.new_leaders++;
    }
}

/* Whether enough steps may be quiet, with this one, for the mean change to end the run. */
static bool may_end_quietly(const fl_diffusion *diffusion)
{
    return diffusion->knowledge.rule.stop_on_stable_leaders &&
           diffusion->quiet_steps + 1 >= QUIET_STEPS;
}

static void measure_change(const fl_diffusion *diffusion, uint32_t node, diffusion_slot *slot)
{
    /* In most steps one moving row is all that the stopping rule needs to know. */
    if (slot->totals.moving_rows > 0 && !may_end_quietly(diffusion))
        return;
    uint64_t change =
        fl_row_distance(&diffusion->knowledge.rows, &diffusion->next, node, &slot->scratch);
    slot->totals.change += change;
    slot->totals.moving_rows += (double)change >= STILL_CHANGE * FL_WHOLE_SHARE;
}

static void update_rows(void *argument, size_t begin, size_t end, unsigned slot_number)
{
    const step_task *task = argument;
    fl_diffusion *diffusion = task->diffusion;
    diffusion_slot *slot = &diffusion->slots[slot_number];
    for (; begin < end && !fl_is_cancelled(task->context); begin += FL_ROW_BATCH) {
        const uint32_t *nodes = diffusion->order + begin;
        size_t count = FL_MIN(end - begin, FL_ROW_BATCH);
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&diffusion->leaders[nodes[i]]);
        uint32_t leaders[FL_ROW_BATCH];
        fl_update_rows(&diffusion->knowledge, nodes, count, &slot->scratch, &diffusion->next,
                       leaders);
        for (size_t i = 0; i < count; i++) {
            tally_row(diffusion, nodes[i], leaders[i], slot);
            measure_change(diffusion, nodes[i], slot);
        }
    }
}

static int64_t entropy_term(double share)
{
    return share > 0 && share < 1 ? (int64_t)(-share * log(share) * WHOLE_ENTROPY) : 0;
}

static void merge_tallies(void *argument, size_t begin, size_t end, unsigned slot_number)
{
    fl_diffusion *diffusion = argument;
    step_totals *totals = &diffusion->slots[slot_number].totals;
    double node_count = diffusion->knowledge.network->node_count;
    for (size_t label = begin; label < end; label++) {
        label_tally sum = {0};
        for (unsigned i = 0; i < diffusion->slot_count; i++) {
            label_tally *tally = &diffusion->slots[i].tallies[label];
            sum.mass += tally->mass;
            sum.reach += tally->reach;
            sum.followers += tally->followers;
            *tally = (label_tally){0};
        }
        diffusion->knowledge.discounts[label] =
            fl_discount(&diffusion->knowledge.rule, (double)sum.reach / WHOLE_REACH);
        diffusion->renumbered[label] = sum.mass > 0 ? 0 : FL_NONE;
        totals->live_labels += sum.mass > 0;
        totals->entropy += entropy_term((double)sum.mass / FL_WHOLE_SHARE / node_count);
        totals->crisp_entropy += entropy_term(sum.followers / node_count);
    }
}

static step_totals take_totals(fl_diffusion *diffusion)
{
    step_totals sum = {0};
    for (unsigned i = 0; i < diffusion->slot_count; i++) {
        step_totals *totals = &diffusion->slots[i].totals;
        sum.change += totals->change;
        sum.entropy += totals->entropy;
        sum.crisp_entropy += totals->crisp_entropy;
        sum.moving_rows += totals->moving_rows;
        sum.new_leaders += totals->new_leaders;
        sum.live_labels += totals->live_labels;
        *totals = (step_totals){0};
    }
    return sum;
}

static void renumber_rows(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const fl_diffusion *diffusion = argument;
    const fl_rows *rows = &diffusion->knowledge.rows;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        fl_belief *row = fl_row(rows, node);
        for (uint32_t i = 0; i < rows->lengths[node]; i++)
            row[i] = fl_belief_of(fl_amount_of(row[i]), diffusion->renumbered[fl_label_of(row[i])]);
    }
}

/* Most labels die out. Closing their gaps brings the arrays by label into the nearest cache. */
static void drop_dead_labels(fl_pool *pool, fl_diffusion *diffusion)
{
    fl_knowledge *knowledge = &diffusion->knowledge;
    uint32_t count = 0;
    for (uint32_t label = 0; label < knowledge->label_count; label++) {
        if (diffusion->renumbered[label] == FL_NONE)
            continue;
        knowledge->names[count] = knowledge->names[label];
        knowledge->discounts[count] = knowledge->discounts[label];
        diffusion->renumbered[label] = count++;
    }
    knowledge->label_count = count;
    fl_parallel(pool, knowledge->network->node_count, LABEL_GRAIN, renumber_rows, diffusion);
}

/* Nodes that follow one leader have many neighbours in common. Visited together, they find those
 * neighbours' rows in the cache. */
static bool order_by_leader(fl_diffusion *diffusion, fl_error *error)
{
    uint32_t count = diffusion->knowledge.network->node_count;
    FL_AUTO(fl_arena) scratch = {0};
    fl_groups groups;
    if (!fl_group_by_label(diffusion->leaders, count, &groups, &scratch, error))
        return false;
    memcpy(diffusion->order, groups.members, count * sizeof(uint32_t));
    return true;
}

bool fl_diffusion_step(const fl_context *context, fl_diffusion *diffusion)
{
    fl_knowledge *knowledge = &diffusion->knowledge;
    step_task task = {context, diffusion};
    fl_parallel(context->pool, knowledge->network->node_count, NODE_GRAIN, update_rows, &task);
    if (!fl_checkpoint(context, (knowledge->step + 1.0) / knowledge->rule.max_steps))
        return false;
    fl_rows old = knowledge->rows;
    knowledge->rows = diffusion->next;
    diffusion->next = old;
    knowledge->step++;

    fl_parallel(context->pool, knowledge->label_count, LABEL_GRAIN, merge_tallies, diffusion);
    step_totals totals = take_totals(diffusion);
    if (totals.live_labels < WORTH_DROPPING * knowledge->label_count)
        drop_dead_labels(context->pool, diffusion);

    diffusion->entropy = (double)totals.entropy / WHOLE_ENTROPY;
    diffusion->crisp_entropy = (double)totals.crisp_entropy / WHOLE_ENTROPY;
    bool quiet = totals.new_leaders == 0 && knowledge->step > 1;
    double mean_change = (double)totals.change / FL_WHOLE_SHARE / knowledge->network->node_count;
    diffusion->converged = totals.moving_rows == 0 ||
                           (quiet && may_end_quietly(diffusion) && mean_change < QUIET_MEAN_CHANGE);
    diffusion->quiet_steps = quiet ? diffusion->quiet_steps + 1 : 0;
    return totals.new_leaders < knowledge->network->node_count / REORDER_RATIO ||
           order_by_leader(diffusion, context->error);
}

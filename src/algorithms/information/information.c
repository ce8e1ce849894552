/* Information dynamics (Massaro, Bagnoli, Guazzini and Lió, arXiv:1112.1224): each node mixes what
 * it knows with what its neighbours know, and sharpens it, until the graph settles.
 *
 * Which steps make the levels of a hierarchy is known only once the run is over. Rather than keep
 * every step, a second run goes as far as the last of them. Memory is O(nodes top_k).
 */
#include "algorithms/information/cleanup.h"
#include "algorithms/information/settings.h"
#include "algorithms/information/tables.h"

#include <faultline/algorithm.h>
#include <faultline/partition.h>

#define SECONDS_PER_BELIEF 2e-9 /* for one to cross one edge */
#define SMALL_ALLOCATIONS 8192  /* bytes of padding */

typedef struct {
    fl_network network; /* without self-loops */
    fl_result *result;
    fl_moment *history; /* of the first run, by step */
    uint32_t last_step;
    fl_views views;
} detection;

/* Keeps the entropies of the present step, and the modularity of its leaders if `scored`. */
static bool record(detection *self, const fl_diffusion *diffusion, bool scored, fl_error *error)
{
    uint32_t step = self->last_step = diffusion->knowledge.step;
    fl_quality quality = {0};
    if (scored && diffusion->quiet_steps > 0)
        quality.modularity = self->history[step - 1].modularity;
    else if (scored && !fl_measure_quality(&self->network, diffusion->leaders, &quality, error))
        return false;
    self->history[step] =
        (fl_moment){diffusion->entropy, diffusion->crisp_entropy, quality.modularity};
    return true;
}

static bool run_recorded(const fl_context *context, detection *self, const fl_rule *rule,
                         bool scored, fl_diffusion *diffusion)
{
    if (!fl_diffusion_start(context, &self->network, rule, diffusion))
        return false;
    while (record(self, diffusion, scored, context->error)) {
        if (fl_diffusion_is_over(diffusion)) {
            self->result->converged = diffusion->converged;
            return true;
        }
        if (!fl_diffusion_step(context, diffusion))
            return false;
    }
    return false;
}

/* Makes the last step of a run the result's only partition. */
static bool read_partition(const fl_context *context, detection *self,
                           const fl_diffusion *diffusion)
{
    size_t rows = 0;
    for (uint32_t node = 0; node < self->network.node_count; node++)
        rows += diffusion->knowledge.rows.lengths[node];
    uint32_t *communities = self->result->communities;
    return fl_clean_up(context, &self->network, diffusion->leaders,
                       diffusion->knowledge.rule.merge_loose_groups, communities) &&
           fl_views_start(rows, &self->views, &self->result->columns, context->error) &&
           fl_views_add_level(context, diffusion, communities, &self->views);
}

static bool find_partition(const fl_context *context, detection *self, const fl_rule *rule)
{
    FL_AUTO(fl_diffusion) diffusion = {0};
    return run_recorded(context, self, rule, false, &diffusion) &&
           read_partition(context, self, &diffusion);
}

static bool advance(const fl_context *context, fl_diffusion *diffusion, uint32_t step)
{
    while (diffusion->knowledge.step < step && !fl_diffusion_is_over(diffusion))
        if (!fl_diffusion_step(context, diffusion))
            return false;
    return true;
}

/* Runs again, and keeps each of `steps` that has fewer communities than the one before, but more
 * than one. `levels` has a row for each. */
static bool read_levels(const fl_context *context, detection *self, fl_rule rule,
                        const uint32_t *steps, uint32_t step_count, uint32_t *levels)
{
    size_t node_count = self->network.node_count;
    FL_AUTO(fl_diffusion) diffusion = {0};
    rule.max_steps = steps[step_count - 1];
    if (!fl_diffusion_start(context, &self->network, &rule, &diffusion))
        return false;
    uint32_t finer_count = UINT32_MAX;
    for (uint32_t i = 0; i < step_count; i++) {
        uint32_t *level = levels + self->views.level_count * node_count;
        if (!advance(context, &diffusion, steps[i]) ||
            !fl_clean_up(context, &self->network, diffusion.leaders, rule.merge_loose_groups,
                         level))
            return false;
        uint32_t count = fl_label_count(level, self->network.node_count);
        if (count <= 1 || count >= finer_count)
            continue;
        finer_count = count;
        if (self->views.level_count == 0 &&
            !fl_views_start((step_count - i) * node_count * rule.top_k, &self->views,
                            &self->result->columns, context->error))
            return false;
        if (!fl_views_add_level(context, &diffusion, level, &self->views))
            return false;
    }
    return true;
}

/* Makes the level with the highest modularity the result's partition. */
static bool choose_level(detection *self, const fl_network *network, const uint32_t *levels,
                         uint32_t *chosen, fl_error *error)
{
    size_t node_count = network->node_count;
    double best = -INFINITY;
    for (uint32_t level = 0; level < self->views.level_count; level++) {
        fl_quality quality;
        if (!fl_measure_quality(network, levels + level * node_count, &quality, error))
            return false;
        if (quality.modularity > best) {
            best = quality.modularity;
            *chosen = level;
        }
    }
    memcpy(self->result->communities, levels + *chosen * node_count, node_count * sizeof *levels);
    fl_columns_borrow(&self->result->columns, "levels.community", FL_U32, self->views.level_count,
                      node_count, levels);
    return true;
}

static bool scan(const fl_context *context, detection *self, const fl_rule *rule)
{
    FL_AUTO(fl_diffusion) diffusion = {0};
    return run_recorded(context, self, rule, true, &diffusion);
}

static bool fall_back(const fl_context *context, detection *self, const fl_rule *rule)
{
    fl_warn(&self->result->warnings, "no_levels",
            "The entropy never paused on a split of the graph, so there are no levels. The "
            "communities, memberships and views are those of the preset \"default\".");
    FL_AUTO(fl_diffusion) diffusion = {0};
    if (!fl_diffusion_start(context, &self->network, rule, &diffusion) ||
        !advance(context, &diffusion, rule->max_steps))
        return false;
    self->result->converged &= diffusion.converged;
    return read_partition(context, self, &diffusion);
}

/* Leaves `level` alone if there are none. */
static bool find_hierarchy(const fl_context *context, detection *self, const fl_network *network,
                           const fl_params *params, uint32_t *level)
{
    fl_context first = fl_phase(context, 0, 0.6), second = fl_phase(context, 0.6, 1);
    fl_rule rule = fl_rule_of(params, network->node_count);
    if (!scan(&first, self, &rule))
        return false;

    uint32_t steps[FL_MAX_LEVELS];
    uint32_t count = fl_find_plateaus(self->history, self->last_step, steps);
    fl_arena *arena = &self->result->columns.arena;
    uint32_t *levels = fl_new(arena, uint32_t, (size_t)count * network->node_count);
    if (!fl_arena_ok(arena, context->error) ||
        (count > 0 && !read_levels(&second, self, rule, steps, count, levels)))
        return false;
    if (self->views.level_count > 0)
        return choose_level(self, network, levels, level, context->error);
    rule = fl_fallback_rule(params, network->node_count);
    return fall_back(&second, self, &rule);
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    fl_rule rule = fl_rule_of(params, network->node_count);
    FL_AUTO(fl_arena) scratch = {0};
    detection self = {
        .network = *network,
        .result = result,
        .history = fl_new(&scratch, fl_moment, rule.max_steps + 1),
    };
    self.network.loops = NULL;
    if (!fl_arena_ok(&scratch, context->error))
        return false;

    uint32_t level = FL_NONE;
    if (fl_wants_levels(params) ? !find_hierarchy(context, &self, network, params, &level)
                                : !find_partition(context, &self, &rule))
        return false;
    if (!result->converged)
        fl_warn(&result->warnings, "not_converged",
                "The shares were still changing at the step limit, so the result is that of the "
                "last step. Raise max_steps (now %u) to run for longer.",
                rule.max_steps);
    bool has_levels = level != FL_NONE;
    fl_result_add_figure(result, "steps", FL_PARAM_INTEGER, self.last_step);
    fl_result_add_figure(result, "level", FL_PARAM_INTEGER, has_levels ? (double)level : NAN);
    return fl_add_memberships(context, &self.views, has_levels ? level : 0, result->communities,
                              network->node_count, &result->columns) &&
           fl_add_views(&self.views, has_levels, &result->columns, context->error) &&
           fl_add_series(self.history, self.last_step, &result->columns, context->error);
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    fl_rule rule = fl_rule_of(params, network->node_count);
    double nodes = network->node_count, steps = rule.max_steps + 1;
    double levels = 0, views = nodes * rule.top_k;
    uint32_t width = rule.top_k;
    if (fl_wants_levels(params)) {
        levels = FL_MAX_LEVELS;
        width = FL_MAX(width, fl_fallback_rule(params, network->node_count).top_k);
        views = fmax(levels * views, nodes * width);
    }
    double kept =
        views * FL_VIEW_BYTES + (levels + 1) * nodes * sizeof(uint32_t) + steps * FL_SERIES_BYTES;
    double memberships = nodes * width * FL_MEMBERSHIP_BYTES;

    /* The memberships, with as much again for scratch, take the place of the run. */
    double stepping = fl_diffusion_bytes(network, width, threads);
    double working = fmax(stepping, 2 * memberships) + nodes * FL_CLEANUP_BYTES_PER_NODE;
    return (fl_estimate){
        .memory_bytes = kept + steps * sizeof(fl_moment) + working + SMALL_ALLOCATIONS,
        .result_bytes = kept + memberships,
        .steps = rule.max_steps,
        .seconds = steps * (nodes + 2.0 * network->edge_count) * rule.top_k * SECONDS_PER_BELIEF,
    };
}

const fl_algorithm fl_algorithm_information_dynamics = {
    .name = "information_dynamics",
    .description = "Each node mixes what it knows with its neighbours and sharpens it. Gives "
                   "overlapping communities, each node's own view, and levels of a hierarchy.",
    .params = fl_information_params,
    .outputs = (const char *const[]){"memberships", "views", "series", "levels", NULL},
    .prepare = fl_apply_preset,
    .estimate = estimate,
    .run = run,
};

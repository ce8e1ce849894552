/* The hard bound on sizes. A stage splits every community that is too large by modularity on its
 * own subgraph. What will not split so, such as a clique or a star, is cut by a search in which no
 * community may grow past the bound.
 *
 * One search serves all the communities of a stage: with the edges between them left out, and each
 * one's total weight folded into its nodes' masses, they are separate problems side by side. */
#include "algorithms/leiden/solution.h"

#include <faultline/partition.h>

/* Hubs can shed a few nodes at every stage without end. */
enum { MAX_STAGES = 8 };

/* The subgraphs of the communities that are too large. Only the network's rows are filled in. */
typedef struct {
    fl_network network;
    uint32_t *nodes; /* by node here, the node of the whole network */
    uint32_t community_count;
    fl_arena arena;
} excess;

static void excess_release(excess *self)
{
    fl_arena_release(&self->arena);
}

static bool copy_rows(excess *self, const fl_network *whole, const uint32_t *labels,
                      const uint32_t *positions, size_t arc_room, fl_error *error)
{
    uint32_t *offsets = fl_new(&self->arena, uint32_t, self->network.node_count + (size_t)1);
    uint32_t *neighbors = fl_new(&self->arena, uint32_t, arc_room);
    double *weights = whole->arc_weights ? fl_new(&self->arena, double, arc_room) : NULL;
    if (!fl_arena_ok(&self->arena, error))
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->network.node_count; i++) {
        uint32_t node = self->nodes[i];
        for (uint32_t arc = whole->offsets[node]; arc < whole->offsets[node + 1]; arc++) {
            neighbors[count] = positions[whole->neighbors[arc]];
            if (weights)
                weights[count] = whole->arc_weights[arc];
            count += labels[whole->neighbors[arc]] == labels[node];
        }
        offsets[i + 1] = count;
    }
    self->network.edge_count = count / 2;
    self->network.offsets = offsets;
    self->network.neighbors = neighbors;
    self->network.arc_weights = weights;
    return true;
}

static bool find_excess(const fl_network *whole, const uint32_t *labels, uint32_t max_size,
                        excess *self, fl_error *error)
{
    uint32_t *sizes = fl_new(&self->arena, uint32_t, whole->node_count);
    uint32_t *positions = fl_new(&self->arena, uint32_t, whole->node_count);
    self->nodes = fl_new(&self->arena, uint32_t, whole->node_count);
    if (!fl_arena_ok(&self->arena, error))
        return false;
    for (uint32_t node = 0; node < whole->node_count; node++)
        self->community_count += sizes[labels[node]]++ == max_size;
    size_t arc_room = 0;
    for (uint32_t node = 0; node < whole->node_count; node++) {
        if (sizes[labels[node]] <= max_size)
            continue;
        positions[node] = self->network.node_count;
        self->nodes[self->network.node_count++] = node;
        arc_room += fl_degree(whole, node);
    }
    return copy_rows(self, whole, labels, positions, arc_room, error);
}

/* Splits the communities of `self` by `search`, and says whether any came apart. Those of `labels`
 * are named after their first nodes, and stay so. */
static bool split_excess(const fl_context *context, const fl_problem *problem, excess *self,
                         fl_search search, uint32_t *labels, bool *split)
{
    uint32_t count = self->network.node_count;
    uint32_t *groups = fl_new(&self->arena, uint32_t, count);
    uint32_t *parts = fl_new(&self->arena, uint32_t, count);
    double *masses = fl_new(&self->arena, double, count);
    if (!fl_arena_ok(&self->arena, context->error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        groups[i] = labels[self->nodes[i]];
    fl_label_singletons(parts, count);
    if (!fl_separate_modularity(&self->network, groups, masses, &search.objective,
                                context->error) ||
        !fl_optimize(context, problem->optimizer, &self->network, &search, parts, NULL))
        return false;

    *split = fl_label_count(parts, count) > self->community_count;
    uint32_t *firsts = groups;
    for (uint32_t i = count; i-- > 0;)
        firsts[parts[i]] = self->nodes[i];
    for (uint32_t i = 0; i < count; i++)
        labels[self->nodes[i]] = firsts[parts[i]];
    return true;
}

bool fl_bound_sizes(const fl_context *context, const fl_problem *problem, fl_solution *solution)
{
    if (problem->max_size == 0)
        return true;
    if (!fl_name_by_first_node(solution->labels, problem->network->node_count, solution->labels,
                               context->error))
        return false;
    bool split = true;
    for (unsigned stage = 0;; stage++) {
        FL_AUTO(excess) large = {0};
        if (!find_excess(problem->network, solution->labels, problem->max_size, &large,
                         context->error))
            return false;
        if (large.community_count == 0)
            return true;
        if (!solution->was_split)
            fl_levels_release(&solution->levels);
        solution->was_split = true;
        if (!fl_levels_add(&solution->levels, solution->labels, context->error))
            return false;

        bool forced = !split || stage == MAX_STAGES;
        solution->forced_cuts = forced ? large.community_count : 0;
        fl_context phase = fl_phase(context, stage / (stage + 2.0), (stage + 1) / (stage + 3.0));
        fl_search search = {.iterations = 2, .max_size = forced ? problem->max_size : 0};
        if (!split_excess(&phase, problem, &large, search, solution->labels, &split))
            return false;
    }
}

bool fl_subdivide(const fl_context *context, const fl_problem *problem, fl_solution *solution)
{
    uint32_t node_count = problem->network->node_count;
    FL_AUTO(excess) all = {0};
    uint32_t *finer = fl_new(&all.arena, uint32_t, node_count);
    bool split;
    if (!fl_arena_ok(&all.arena, context->error) ||
        !fl_name_by_first_node(solution->labels, node_count, finer, context->error) ||
        !find_excess(problem->network, finer, 1, &all, context->error) ||
        !split_excess(context, problem, &all, (fl_search){.iterations = 1}, finer, &split))
        return false;
    fl_levels_release(&solution->levels);
    return fl_levels_add(&solution->levels, finer, context->error);
}

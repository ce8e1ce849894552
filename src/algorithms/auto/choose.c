/* Each candidate covers the whole graph, and is judged part by part. */
#include "algorithms/auto/choose.h"

#include "algorithms/auto/evidence.h"

typedef struct {
    bool reweighted;
    double resolution;
} recipe;

static const recipe recipes[] = {{false, 1}, {false, 0.5}, {true, 1}, {true, 0.5}, {true, 0.25}};

typedef struct {
    const fl_parts *parts;
    const fl_problem *problem;
    const fl_network *reweighted;
    fl_objective reweighted_objective;
    uint32_t *candidate, *pieces, *best;
    fl_verdict *verdicts, *unsplit; /* by part */
    double *best_evidence;
} contest;

static bool consider_candidate(const contest *self, fl_error *error)
{
    const fl_parts *parts = self->parts;
    if (!fl_judge(parts, self->candidate, self->verdicts, error) ||
        !fl_name_by_first_node(self->candidate, parts->network.node_count, self->candidate, error))
        return false;
    for (uint32_t part = 0; part < parts->nodes.count; part++) {
        fl_verdict verdict = self->verdicts[part];
        if (verdict.modularity <= self->unsplit[part].modularity + 1e-9 ||
            fl_evidence(verdict) <= self->best_evidence[part])
            continue;
        self->best_evidence[part] = fl_evidence(verdict);
        for (uint32_t i = parts->nodes.starts[part]; i < parts->nodes.starts[part + 1]; i++)
            self->best[parts->nodes.members[i]] = self->candidate[parts->nodes.members[i]];
    }
    return true;
}

static bool make_candidate(const fl_context *context, const contest *self, recipe how)
{
    const fl_network *plain = &self->parts->network;
    fl_optimizer *optimizer = self->problem->optimizer;
    fl_search search = {how.reweighted ? self->reweighted_objective : self->problem->objective,
                        .iterations = 2};
    search.objective.penalty = how.resolution;
    uint32_t *labels = how.reweighted ? self->pieces : self->candidate;
    fl_label_singletons(labels, plain->node_count);
    if (!fl_optimize(context, optimizer, how.reweighted ? self->reweighted : plain, &search, labels,
                     NULL))
        return false;
    if (!how.reweighted)
        return true;
    search.objective = self->problem->objective;
    if (!fl_polish(context, optimizer, plain, &search, labels))
        return false;
    fl_connected_pieces(plain, labels, self->candidate);
    return true;
}

bool fl_choose_communities(const fl_context *context, const fl_parts *parts,
                           const fl_problem *problem, const fl_network *reweighted,
                           uint32_t *labels)
{
    uint32_t node_count = parts->network.node_count;
    FL_AUTO(fl_arena) scratch = {0};
    double *masses = fl_new(&scratch, double, node_count);
    contest self = {
        .parts = parts,
        .problem = problem,
        .reweighted = reweighted,
        .candidate = fl_new(&scratch, uint32_t, node_count),
        .pieces = fl_new(&scratch, uint32_t, node_count),
        .best = labels,
        .verdicts = fl_new(&scratch, fl_verdict, parts->count),
        .unsplit = fl_new(&scratch, fl_verdict, parts->count),
        .best_evidence = fl_new(&scratch, double, parts->count),
    };
    if (!fl_arena_ok(&scratch, context->error) ||
        !fl_separate_modularity(reweighted, parts->labels, masses, &self.reweighted_objective,
                                context->error) ||
        !fl_name_by_first_node(parts->components, node_count, labels, context->error) ||
        !fl_judge(parts, labels, self.unsplit, context->error))
        return false;
    for (uint32_t part = 0; part < parts->count; part++)
        self.best_evidence[part] = -INFINITY;

    const size_t count = FL_COUNT(recipes);
    for (size_t i = 0; i < count; i++) {
        fl_context phase =
            fl_phase(context, (double)i / (double)count, (double)(i + 1) / (double)count);
        if (!make_candidate(&phase, &self, recipes[i]) ||
            !consider_candidate(&self, context->error))
            return false;
    }
    return true;
}

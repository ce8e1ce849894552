/* Each candidate covers the whole graph and is judged part by part. Making one costs one or two
 * iterations of Leiden, and those that cannot win are left out. */
#include "algorithms/auto/choose.h"

#include "algorithms/auto/evidence.h"

/* Where the best communities so far fit a higher resolution than this, coarser ones are hopeless.
 */
#define COARSE_RESOLUTION 3
/* With less evidence than this for each node, there may be no more than a few dense groups. */
#define WEAK_EVIDENCE 1
#define DENSE 0.5

typedef struct {
    const fl_parts *parts;
    const fl_problem *problem;
    const fl_network *reweighted;
    fl_objective reweighted_objective;
    double *masses;
    uint32_t *draft, *candidate, *best;       /* by node */
    fl_verdict *verdicts, *unsplit, *leading; /* by part */
} contest;

/* When a candidate is worth making, judged by the best so far of any part. */
typedef enum { ALWAYS, IF_COARSE, IF_WEAK } condition;

typedef struct recipe {
    bool (*make)(const fl_context *context, const contest *self, const struct recipe *how);
    double resolution;
    condition when;
    bool reweighted;
} recipe;

static bool is_split(const contest *self, fl_verdict verdict, uint32_t part)
{
    return verdict.modularity > self->unsplit[part].modularity + 1e-9;
}

/* Improves the draft into the candidate. What the reweighted graph gives is polished on the plain
 * one, which knows better where single nodes belong. */
static bool improve(const fl_context *context, const contest *self, bool reweighted,
                    const fl_search *search)
{
    const fl_network *plain = &self->parts->network;
    fl_optimizer *optimizer = self->problem->optimizer;
    fl_search polishing = {.objective = self->problem->objective};
    if (!fl_optimize(context, optimizer, reweighted ? self->reweighted : plain, search, self->draft,
                     NULL) ||
        (reweighted && !fl_polish(context, optimizer, plain, &polishing, self->draft)))
        return false;
    if (reweighted)
        fl_connected_pieces(plain, self->draft, self->candidate);
    else
        memcpy(self->candidate, self->draft, plain->node_count * sizeof(uint32_t));
    return true;
}

static fl_objective objective_for(const contest *self, const recipe *how)
{
    return how->reweighted ? self->reweighted_objective : self->problem->objective;
}

/* Lowering the resolution by steps lets a few large, faint communities emerge from the noise. */
static bool from_last(const fl_context *context, const contest *self, const recipe *how)
{
    fl_search search = {{objective_for(self, how).masses, how->resolution}, .iterations = 1};
    return improve(context, self, how->reweighted, &search);
}

/* One iteration will do, as whichever leads is given more when it is refitted. */
static bool from_singletons(const fl_context *context, const contest *self, const recipe *how)
{
    fl_label_singletons(self->draft, self->parts->network.node_count);
    return from_last(context, self, how);
}

static bool from_best(const fl_context *context, const contest *self, const recipe *how)
{
    memcpy(self->draft, self->best, self->parts->network.node_count * sizeof(uint32_t));
    return from_last(context, self, how);
}

/* The best so far at the resolution that fits it, which escapes the resolution limit. */
static bool refitted(const fl_context *context, const contest *self, const recipe *how)
{
    const fl_parts *parts = self->parts;
    const double *masses = objective_for(self, how).masses;
    for (uint32_t node = 0; node < parts->network.node_count; node++) {
        self->masses[node] = masses[node] * sqrt(self->leading[parts->labels[node]].resolution);
        self->draft[node] = self->best[node];
    }
    fl_search search = {{self->masses, 1}, .iterations = 1};
    return improve(context, self, how->reweighted, &search);
}

/* Dense groups against a background, which modularity would bury in large arbitrary communities. */
static bool from_dense_groups(const fl_context *context, const contest *self, const recipe *how)
{
    fl_network network = fl_network_unweighted(&self->parts->network);
    fl_search search = {fl_potts_objective(&network, how->resolution, self->masses),
                        .iterations = 2};
    fl_label_singletons(self->draft, network.node_count);
    if (!fl_optimize(context, self->problem->optimizer, &network, &search, self->draft, NULL) ||
        !fl_pool_background(self->parts, self->draft, context->error))
        return false;
    fl_connected_pieces(&network, self->draft, self->candidate);
    return true;
}

static const recipe recipes[] = {
    {from_singletons, .resolution = 1},
    {from_singletons, .reweighted = true, .resolution = 1},
    {from_last, .reweighted = true, .resolution = 0.5, .when = IF_COARSE},
    {from_best, .resolution = 0.7, .when = IF_COARSE},
    {from_last, .resolution = 0.6, .when = IF_COARSE},
    {from_last, .resolution = 0.5, .when = IF_COARSE},
    {from_last, .resolution = 0.35, .when = IF_COARSE},
    {refitted, .reweighted = true},
    {refitted, .reweighted = false},
    {from_dense_groups, .resolution = DENSE, .when = IF_WEAK},
};

static bool is_worth_making(const contest *self, condition when)
{
    for (uint32_t part = 0; when != ALWAYS && part < self->parts->nodes.count; part++) {
        fl_verdict leading = self->leading[part];
        double evidence = fl_evidence(leading) - fl_evidence(self->unsplit[part]);
        double nodes = fl_members_of(&self->parts->nodes, part).count;
        bool weak = evidence < WEAK_EVIDENCE * nodes;
        bool coarse = weak || leading.resolution < COARSE_RESOLUTION;
        if (is_split(self, leading, part) && (when == IF_COARSE ? coarse : weak))
            return true;
    }
    return when == ALWAYS;
}

static bool consider_candidate(const contest *self, fl_error *error)
{
    const fl_parts *parts = self->parts;
    if (!fl_judge(parts, self->candidate, self->verdicts, error) ||
        !fl_name_by_first_node(self->candidate, parts->network.node_count, self->candidate, error))
        return false;
    for (uint32_t part = 0; part < parts->nodes.count; part++) {
        fl_verdict verdict = self->verdicts[part], leading = self->leading[part];
        if (!is_split(self, verdict, part) ||
            (is_split(self, leading, part) && fl_evidence(verdict) <= fl_evidence(leading)))
            continue;
        self->leading[part] = verdict;
        fl_members nodes = fl_members_of(&parts->nodes, part);
        for (uint32_t i = 0; i < nodes.count; i++)
            self->best[nodes.items[i]] = self->candidate[nodes.items[i]];
    }
    return true;
}

bool fl_choose_communities(const fl_context *context, const fl_parts *parts,
                           const fl_problem *problem, const fl_network *reweighted,
                           uint32_t *labels)
{
    uint32_t node_count = parts->network.node_count;
    fl_error *error = context->error;
    FL_AUTO(fl_arena) scratch = {0};
    double *masses = fl_new(&scratch, double, node_count);
    contest self = {
        .parts = parts,
        .problem = problem,
        .reweighted = reweighted,
        .masses = fl_new(&scratch, double, node_count),
        .draft = fl_new(&scratch, uint32_t, node_count),
        .candidate = fl_new(&scratch, uint32_t, node_count),
        .best = labels,
        .verdicts = fl_new(&scratch, fl_verdict, parts->count),
        .unsplit = fl_new(&scratch, fl_verdict, parts->count),
        .leading = fl_new(&scratch, fl_verdict, parts->count),
    };
    if (!fl_arena_ok(&scratch, error) ||
        !fl_separate_modularity(reweighted, parts->labels, masses, &self.reweighted_objective,
                                error) ||
        !fl_name_by_first_node(parts->components, node_count, labels, error) ||
        !fl_judge(parts, labels, self.unsplit, error))
        return false;
    memcpy(self.leading, self.unsplit, parts->count * sizeof *self.leading);

    const unsigned count = FL_COUNT(recipes);
    for (unsigned i = 0; i < count; i++) {
        fl_context phase = fl_phase(context, (double)i / count, (i + 1.0) / count);
        phase.seed = context->seed * count + i;
        if (is_worth_making(&self, recipes[i].when) &&
            (!recipes[i].make(&phase, &self, &recipes[i]) || !consider_candidate(&self, error)))
            return false;
    }
    return true;
}

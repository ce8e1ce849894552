/* `auto`: the balanced dynamics weigh the edges, Leiden proposes partitions of the plain and the
 * reweighted graph, and the one that describes the graph most briefly wins. */
#include "algorithms/auto/choose.h"
#include "algorithms/auto/continuum.h"
#include "algorithms/auto/evidence.h"
#include "algorithms/auto/reweigh.h"

#include <faultline/reliability.h>

/* A warm start moves nodes by modularity, which is not what chose their communities, so it must be
 * harder to persuade than that of `leiden`. */
#define LOYALTY 0.4

static const fl_param n_runs = {
    .name = "n_runs",
    .type = FL_PARAM_INTEGER,
    .default_value = NAN,
    .minimum = 1,
    .maximum = 1e6,
    .advanced = true,
    .description = "How many runs of the dynamics give the edges their reliability. The default is "
                   "512, falling to 32 on large graphs.",
};

static bool prepare(const fl_network *network, fl_params *params, fl_error *error)
{
    (void)error;
    uint32_t runs = 50000000 / FL_MAX(network->edge_count, 1) / 32 * 32;
    fl_params_derive(params, "n_runs", FL_MIN(FL_MAX(runs, 32), 512));
    return true;
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    double nodes = network->node_count, edges = network->edge_count;
    double runs = fl_params_get(params, "n_runs");
    double result = 8 * nodes + 4 * edges + fl_levels_bytes(network);
    double weights = (network->weights ? 52 : 28) * edges + 24 * nodes;
    double dynamics = fl_reweigh_bytes(network, threads);
    double search =
        fl_optimizer_bytes(network, threads) + fl_solution_bytes(network, params) + 56 * nodes;
    return (fl_estimate){
        .memory_bytes = 65536 + result + weights + FL_MAX(dynamics, search),
        .result_bytes = result,
        .runs = runs,
        .seconds = (edges + nodes) * (1e-6 + 5e-9 * runs),
    };
}

/* The verdict on the whole graph, measured from that on its components. */
static bool judge_whole(const fl_parts *parts, const uint32_t *labels, fl_verdict *whole,
                        fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    fl_verdict *split = fl_new(&scratch, fl_verdict, parts->count);
    fl_verdict *unsplit = fl_new(&scratch, fl_verdict, parts->count);
    if (!fl_arena_ok(&scratch, error) || !fl_judge(parts, labels, split, error) ||
        !fl_judge(parts, parts->components, unsplit, error))
        return false;
    *whole = (fl_verdict){0};
    for (uint32_t part = 0; part < parts->count; part++) {
        whole->fit += split[part].fit - unsplit[part].fit;
        whole->cost += split[part].cost - unsplit[part].cost;
    }
    return true;
}

static bool report_evidence(const fl_parts *parts, const uint32_t *labels, fl_result *result,
                            fl_error *error)
{
    fl_verdict verdict;
    if (!judge_whole(parts, labels, &verdict, error))
        return false;
    bool weighted = parts->network.weights != NULL, split = verdict.cost != 0;
    double evidence = fl_evidence(verdict);
    fl_result_add_figure(result, "evidence", FL_PARAM_NUMBER, weighted ? NAN : evidence);
    if (!weighted && split && evidence <= 0)
        fl_warn(&result->warnings, "weak_structure",
                "The evidence for these communities is %.1f nats: a random graph with the same "
                "degrees could show as much. The graph has little structure, or is too small or "
                "too sparse to tell.",
                evidence);
    return true;
}

/* Whether the warm solution has nearly the evidence of the fresh one. */
static bool is_worth_keeping(const fl_parts *parts, const fl_problem *problem,
                             const fl_solution *warm, const fl_solution *fresh, bool *keep,
                             fl_error *error)
{
    fl_verdict kept, found;
    if (!judge_whole(parts, warm->labels, &kept, error) ||
        !judge_whole(parts, fresh->labels, &found, error))
        return false;
    *keep = fl_evidence(kept) >= fl_evidence(found) - fl_warm_tolerance(problem) * found.fit;
    return true;
}

static bool solve(const fl_context *context, const fl_parts *parts, const fl_network *reweighted,
                  const float *reliability, const fl_params *params, fl_result *result)
{
    const fl_network *network = &parts->network;
    fl_error *error = context->error;
    FL_AUTO(fl_arena) scratch = {0};
    FL_AUTO(fl_solution) fresh = fl_solution_of(network, &scratch);
    FL_AUTO(fl_solution) warm = fl_solution_of(network, &scratch);
    double *masses = fl_new(&scratch, double, network->node_count);
    FL_OWNED(fl_optimizer) optimizer = fl_optimizer_new(context, network);
    fl_problem problem = fl_problem_of(network, params, optimizer);
    if (!optimizer || !fl_arena_ok(&scratch, error) ||
        !fl_separate_modularity(network, parts->labels, masses, &problem.objective, error))
        return false;

    fl_context choosing = fl_phase(context, 0, 0.65), merging = fl_phase(context, 0.65, 0.75);
    fl_context bounding = fl_phase(context, 0.75, 0.85), warming = fl_phase(context, 0.85, 0.9);
    fl_context dividing = fl_phase(context, 0.9, 1);
    /* The evidence is taken first: a size bound or a warm start says nothing about the graph. */
    if (!fl_choose_communities(&choosing, parts, &problem, reweighted, fresh.labels) ||
        !fl_merge_patches(&merging, parts, &problem, reliability, fresh.labels) ||
        !report_evidence(parts, fresh.labels, result, error) ||
        !fl_bound_sizes(&bounding, &problem, &fresh))
        return false;
    bool keep = false;
    if (problem.initial && (!fl_warm_start(&warming, &problem, LOYALTY, &warm) ||
                            !is_worth_keeping(parts, &problem, &warm, &fresh, &keep, error)))
        return false;
    fl_solution *chosen = keep ? &warm : &fresh;
    return (chosen->was_split || fl_subdivide(&dividing, &problem, chosen)) &&
           fl_solution_publish(chosen, result, error);
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    fl_columns *columns = &result->columns;
    float *reliability =
        fl_columns_add(columns, "edges.reliability", FL_F32, network->edge_count, 1);
    float *confidence =
        fl_columns_add(columns, "partition.confidence", FL_F32, network->node_count, 1);
    uint32_t runs = (uint32_t)fl_params_get(params, "n_runs");
    double share = (runs + 64.0) / (runs + 192.0);
    fl_context weighing = fl_phase(context, 0, share), solving = fl_phase(context, share, 1);

    FL_AUTO(fl_arena) scratch = {0};
    fl_parts parts;
    fl_network reweighted;
    return fl_arena_ok(&columns->arena, context->error) &&
           fl_find_parts(network, &parts, &scratch, context->error) &&
           fl_reweigh_by_dynamics(&weighing, &parts, runs, reliability, &reweighted, &scratch) &&
           solve(&solving, &parts, &reweighted, reliability, params, result) &&
           fl_confidence(network, (fl_reliability){reliability, NULL}, result->communities,
                         confidence, context->error);
}

const fl_algorithm fl_algorithm_auto = {
    .name = "auto",
    .description = "The default, which needs no parameters: opinion dynamics score the edges, "
                   "Leiden proposes partitions at several scales, and the one with the most "
                   "evidence wins. It says how far to trust each node and the whole.",
    .params = (const fl_param *const[]){&fl_param_max_size, &fl_param_initial, &n_runs,
                                        &fl_param_seed, &fl_param_weighted, NULL},
    .outputs = (const char *const[]){"levels", "histogram", NULL},
    .prepare = prepare,
    .estimate = estimate,
    .run = run,
};

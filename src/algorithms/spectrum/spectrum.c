/* `spectrum`: the second eigenvalue and the critical gain, with the components as the partition.
 * Most graphs take a few hundred passes over the edges; long chains take thousands. */
#include "algorithms/spectrum/spectrum.h"

#include "algorithms/spectrum/lanczos.h"

#include <faultline/algorithm.h>
#include <faultline/partition.h>

enum { DEFAULT_MAX_STEPS = 10000, USUAL_STEPS = 300 };

/* A star's eigenvalue of 0 comes out as noise of either sign, which must not become a gain. */
static const double ROUNDING_NOISE = 1e-12;

/* Fills in the components, and finds the eigenvalue of the largest. */
static bool solve(const fl_context *context, fl_eigenproblem problem, uint32_t *components,
                  fl_eigenvalue *found)
{
    const fl_network *network = problem.network;
    uint32_t count = fl_components(network, NULL, components);
    *found = (fl_eigenvalue){.value = NAN, .converged = true};
    if (network->edge_count == 0)
        return true;

    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *sizes = fl_new(&scratch, uint32_t, count);
    if (!fl_arena_ok(&scratch, context->error))
        return false;
    for (uint32_t node = 0; node < network->node_count; node++)
        sizes[components[node]]++;
    problem.components = components;
    for (uint32_t component = 0; component < count; component++)
        if (sizes[component] > sizes[problem.component])
            problem.component = component;
    if (!fl_lanczos(context, &problem, found))
        return false;
    if (fabs(found->value) < ROUNDING_NOISE)
        found->value = 0;
    return true;
}

static double peak_bytes(const fl_network *network, uint32_t max_steps)
{
    double labels_and_sizes = 2.0 * sizeof(uint32_t) * network->node_count;
    return labels_and_sizes + fl_lanczos_bytes(network, max_steps) + 8192;
}

bool fl_second_eigenvalue(const fl_context *context, const fl_network *network, double tolerance,
                          double *lambda2)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *components = fl_new(&scratch, uint32_t, network->node_count);
    fl_eigenproblem problem = {network, .tolerance = tolerance, .max_steps = DEFAULT_MAX_STEPS};
    fl_eigenvalue found;
    if (!fl_arena_ok(&scratch, context->error) || !solve(context, problem, components, &found))
        return false;
    *lambda2 = found.value;
    return true;
}

double fl_second_eigenvalue_bytes(const fl_network *network)
{
    return peak_bytes(network, DEFAULT_MAX_STEPS);
}

static bool run(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result)
{
    fl_eigenproblem problem = {network, .tolerance = fl_params_get(params, "tolerance"),
                               .max_steps = (uint32_t)fl_params_get(params, "max_steps")};
    fl_eigenvalue found;
    if (!solve(context, problem, result->communities, &found))
        return false;
    fl_result_add_figure(result, "lambda2", FL_PARAM_NUMBER, found.value);
    fl_result_add_figure(result, "critical_gain", FL_PARAM_NUMBER,
                         found.value > 0 ? 1 / found.value : NAN);
    fl_result_add_figure(result, "steps", FL_PARAM_INTEGER, found.steps);
    result->converged = found.converged;
    if (!found.converged)
        fl_warn(&result->warnings, "not_converged",
                "lambda2 had not settled after %u steps, so the true value may be higher and the "
                "critical gain lower. Raise max_steps or tolerance.",
                found.steps);
    return true;
}

static fl_estimate estimate(const fl_network *network, const fl_params *params, unsigned threads)
{
    (void)threads;
    double nodes = network->node_count, max_steps = fl_params_get(params, "max_steps");
    /* Numbering and scoring many small components takes more than the iteration does. */
    double scoring_bytes = (sizeof(fl_community) + 2 * sizeof(uint32_t)) * nodes;
    return (fl_estimate){
        .memory_bytes = fmax(peak_bytes(network, (uint32_t)max_steps), scoring_bytes + 4096),
        .result_bytes = sizeof(uint32_t) * nodes,
        .steps = max_steps,
        .seconds = fmin(max_steps, USUAL_STEPS) * (5e-9 * nodes + 2e-9 * network->edge_count),
    };
}

static const fl_param tolerance = {
    .name = "tolerance",
    .type = FL_PARAM_NUMBER,
    .default_value = 1e-7,
    .minimum = 1e-12,
    .maximum = 1e-2,
    .advanced = true,
    .description = "The error allowed in lambda2.",
};

static const fl_param max_steps = {
    .name = "max_steps",
    .type = FL_PARAM_INTEGER,
    .default_value = DEFAULT_MAX_STEPS,
    .minimum = 1,
    .maximum = 1e6,
    .advanced = true,
    .description = "The most Lanczos steps to take. Each is one pass over the edges.",
};

const fl_algorithm fl_algorithm_spectrum = {
    .name = "spectrum",
    .description = "The second eigenvalue of the random walk on the largest component, and its "
                   "inverse, the critical gain: the K below which all opinions agree. The "
                   "partition is the connected components.",
    .params =
        (const fl_param *const[]){&tolerance, &max_steps, &fl_param_seed, &fl_param_weighted, NULL},
    .outputs = (const char *const[]){NULL},
    .estimate = estimate,
    .run = run,
};

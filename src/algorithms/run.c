/* What comes before and after every algorithm. */
#include <faultline/algorithm.h>

#include <faultline/partition.h>

void fl_result_release(fl_result *result)
{
    fl_columns_release(&result->columns);
}

void fl_result_add_figure(fl_result *result, const char *name, fl_param_type type, double value)
{
    if (result->figure_count < FL_MAX_FIGURES)
        result->figures[result->figure_count++] = (fl_figure){name, type, value};
}

double fl_result_figure(const fl_result *result, const char *name)
{
    for (size_t i = 0; i < result->figure_count; i++)
        if (strcmp(result->figures[i].name, name) == 0)
            return result->figures[i].value;
    return NAN;
}

static fl_network view_for(const fl_network *network, const fl_params *params)
{
    return fl_params_get(params, "weighted") == 0 ? fl_network_unweighted(network) : *network;
}

bool fl_plan(const fl_algorithm *algorithm, const fl_network *network, fl_params *params,
             unsigned threads, fl_estimate *estimate, fl_error *error)
{
    fl_network view = view_for(network, params);
    if (algorithm->prepare && !algorithm->prepare(&view, params, error))
        return false;
    *estimate = algorithm->estimate(&view, params, threads);
    return true;
}

static bool number_communities(fl_result *result, uint32_t node_count, fl_error *error)
{
    const fl_column *levels = fl_columns_find(&result->columns, "levels.community");
    for (size_t level = 0; levels && level < levels->rows; level++)
        if (!fl_number_by_size((uint32_t *)levels->values + level * node_count, node_count, error))
            return false;
    return fl_number_by_size(result->communities, node_count, error);
}

bool fl_run(const fl_algorithm *algorithm, const fl_network *network, const fl_params *params,
            fl_pool *pool, fl_monitor *monitor, fl_result *result, fl_error *error)
{
    fl_network view = view_for(network, params);
    fl_params prepared = *params;
    if (algorithm->prepare && !algorithm->prepare(&view, &prepared, error))
        return false;
    fl_context context = {.pool = pool,
                          .monitor = monitor,
                          .error = error,
                          .seed = (uint64_t)fl_params_get(&prepared, "seed"),
                          .progress_span = 1};

    FL_AUTO(fl_result) found = {.converged = true};
    found.communities =
        fl_columns_add(&found.columns, "partition.community", FL_U32, view.node_count, 1);
    if (!fl_arena_ok(&found.columns.arena, error) || !fl_checkpoint(&context, 0) ||
        !algorithm->run(&context, &view, &prepared, &found) ||
        !fl_arena_ok(&found.columns.arena, error) || !fl_checkpoint(&context, 1) ||
        !number_communities(&found, view.node_count, error) ||
        !fl_measure_quality(&view, found.communities, &found.quality, error))
        return false;
    *result = found;
    found.columns = (fl_columns){0};
    return true;
}

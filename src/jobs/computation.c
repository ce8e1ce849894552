#include "jobs/computation.h"

#include "support/json.h"
#include "support/problem.h"

static json_t *name_of_truth(const computation *work)
{
    const uint32_t *attribute = fl_columns_values(work->inputs, "truth.attribute");
    if (!attribute)
        return json_null();
    fl_text name = fl_scalar_at(&work->graph->attributes.names, *attribute).text;
    return json_stringn(name.bytes, name.length);
}

/* NULL when out of memory. */
static json_t *summarize(const computation *work, const fl_agreement *agreement)
{
    const fl_network *network = &work->graph->network;
    const fl_result *result = &work->result;
    const fl_quality *quality = &result->quality;
    const fl_figure common[] = {
        {"nodes", FL_PARAM_INTEGER, network->node_count},
        {"edges", FL_PARAM_INTEGER, network->edge_count},
        {"communities", FL_PARAM_INTEGER, quality->communities},
        {"singletons", FL_PARAM_INTEGER, quality->singletons},
        {"modularity", FL_PARAM_NUMBER, quality->modularity},
        {"coverage", FL_PARAM_NUMBER, quality->coverage},
        {"conductance", FL_PARAM_NUMBER, quality->conductance},
        {"converged", FL_PARAM_BOOLEAN, result->converged},
        {"nmi", FL_PARAM_NUMBER, agreement->nmi},
        {"ami", FL_PARAM_NUMBER, agreement->ami},
        {"ari", FL_PARAM_NUMBER, agreement->ari},
    };
    json_t *summary = json_object();
    for (size_t i = 0; i < FL_COUNT(common) + result->figure_count; i++) {
        fl_figure each = i < FL_COUNT(common) ? common[i] : result->figures[i - FL_COUNT(common)];
        summary = json_with(summary, each.name,
                            each.type == FL_PARAM_BOOLEAN ? json_boolean(each.value != 0)
                                                          : json_from_number(each.value));
    }
    return json_with(summary, "truth_attribute", name_of_truth(work));
}

/* The result keeps the truth, for the tables that compare with it. */
static bool score(computation *work, fl_agreement *agreement, fl_error *error)
{
    *agreement = (fl_agreement){NAN, NAN, NAN};
    const fl_column *truth = fl_columns_find(work->inputs, "truth.label");
    fl_scalars names;
    if (!truth || !fl_columns_find_scalars(work->inputs, "truth.names", &names))
        return true;
    fl_columns *kept = &work->result.columns;
    fl_columns_borrow(kept, truth->name, truth->type, truth->rows, 1, truth->values);
    fl_columns_borrow_scalars(kept, "truth.names", &names);
    return fl_arena_ok(&kept->arena, error) &&
           fl_measure_agreement(work->result.communities, truth->values, (uint32_t)truth->rows,
                                agreement, error);
}

bool computation_run(computation *work, job_record *job, fl_pool *pool, fl_monitor *monitor,
                     fl_arena *arena, fl_error *error)
{
    double start = clock_seconds();
    fl_agreement agreement;
    bool done = fl_run(work->algorithm, &work->graph->network, &work->params, pool, monitor,
                       &work->result, error) &&
                score(work, &agreement, error);
    job->compute_s = clock_seconds() - start;
    if (!done)
        return false;

    json_auto_t *summary = summarize(work, &agreement);
    json_auto_t *warnings = json_loads(job->warnings, 0, NULL);
    json_auto_t *added = warnings_document(&work->result.warnings);
    arena->failed |= json_array_extend(warnings, added) != 0;
    const char *summary_text = json_print_in(arena, summary);
    const char *warnings_text = json_print_in(arena, warnings);
    if (!fl_arena_ok(arena, error))
        return false;
    job->status = JOB_SUCCEEDED;
    job->summary = summary_text;
    job->warnings = warnings_text;
    return true;
}

void computation_release(computation *work)
{
    fl_result_release(&work->result);
}

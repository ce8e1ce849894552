/* The tables with a row for each level, threshold or step. None of them takes a filter. */
#include "results/tables.h"

#include <faultline/metrics.h>
#include <math.h>

/* tau goes from 0.5 to 1 in this many steps. */
enum { TAU_STEPS = 20 };

bool tables_levels(reading *result, options *query, table *rows)
{
    (void)query;
    fl_quality *levels = fl_new(result->arena, fl_quality, result->level_count);
    if (!fl_arena_ok(result->arena, result->error))
        return false;
    for (uint32_t level = 0; level < result->level_count; level++)
        if (!fl_measure_quality(&result->network, reading_level_labels(result, level),
                                &levels[level], result->error))
            return false;
    table_add(rows, field_of_item("level"));
    table_add(rows, FIELD_OF_MEMBER(levels, communities, FL_U32));
    table_add(rows, FIELD_OF_MEMBER(levels, modularity, FL_F64));
    rows->rows.count = result->level_count;
    return true;
}

/* Measures the partition that `tau` would give, with the same sums in the same order. */
static bool measure_cut(const reading *result, double tau, fl_quality *quality,
                        fl_agreement *agreement)
{
    FL_AUTO(fl_arena) scratch = {0};
    reading cut = *result;
    cut.tau = tau;
    cut.arena = &scratch;
    const uint32_t *labels = reading_labels(&cut);
    const uint32_t *truth = fl_columns_values(result->source->columns, "truth.label");
    agreement->nmi = NAN;
    return labels && fl_measure_quality(&result->network, labels, quality, result->error) &&
           (!truth || fl_measure_agreement(labels, truth, result->network.node_count, agreement,
                                           result->error));
}

static bool sweep_tau(const reading *result, table *rows)
{
    double *taus = fl_new(result->arena, double, TAU_STEPS + 1);
    fl_quality *qualities = fl_new(result->arena, fl_quality, TAU_STEPS + 1);
    fl_agreement *agreements = fl_new(result->arena, fl_agreement, TAU_STEPS + 1);
    if (!fl_arena_ok(result->arena, result->error))
        return false;
    for (int step = 0; step <= TAU_STEPS; step++) {
        taus[step] = (TAU_STEPS + step) / (2.0 * TAU_STEPS);
        if (!measure_cut(result, taus[step], &qualities[step], &agreements[step]))
            return false;
    }
    table_add(rows, field_of_array("tau", FL_F64, taus));
    table_add(rows, FIELD_OF_MEMBER(qualities, communities, FL_U32));
    table_add(rows, FIELD_OF_MEMBER(qualities, singletons, FL_U32));
    table_add(rows, FIELD_OF_MEMBER(qualities, modularity, FL_F64));
    table_add(rows, FIELD_OF_MEMBER(agreements, nmi, FL_F64));
    rows->rows.count = TAU_STEPS + 1;
    return true;
}

bool tables_series(reading *result, options *query, table *rows)
{
    (void)query;
    if (!isnan(result->own_tau))
        return sweep_tau(result, rows);
    rows->rows.count = reading_add_stored_fields(result, "series", rows);
    return true;
}

bool tables_trajectory(reading *result, options *query, table *rows)
{
    (void)query;
    rows->rows.count = reading_add_stored_fields(result, "trajectory", rows);
    /* By name, since with one node they are no wider than the others. */
    for (field *column = rows->fields; column < rows->fields + rows->field_count; column++)
        if (fl_text_equal(column->name, fl_text_of("opinions")) ||
            fl_text_equal(column->name, fl_text_of("actions")))
            column->shape = FIELD_LIST;
    return true;
}

/* An algorithm is a table entry, and its result is typed columns.
 *
 *     partition.community    U32 by node
 *     partition.confidence   F32 by node
 *     edges.FIELD            by edge: reliability, reliability_reverse (F32), kept (FLAG),
 *                            cut_round, cut_step (U32)
 *     levels.community       U32, a row of labels for each level, finest first; the figure `level`
 *                            says which of them is the partition
 *     memberships.FIELD      node, community, share
 *     views.FIELD            node, about, share, community, and with levels `level`
 *     series.FIELD           by step
 *     trajectory.FIELD       by frame: step, time, and opinions and actions as wide as the graph
 *
 * Nothing in a result depends on the thread count or on the vector instructions in use.
 */
#ifndef FAULTLINE_ALGORITHM_H
#define FAULTLINE_ALGORITHM_H

#include <faultline/columns.h>
#include <faultline/context.h>
#include <faultline/metrics.h>
#include <faultline/params.h>

/* A line of the summary. NaN is null. */
typedef struct {
    const char *name;
    fl_param_type type; /* a number, an integer or a boolean */
    double value;
} fl_figure;

enum { FL_MAX_FIGURES = 12 };

typedef struct {
    uint32_t *communities; /* the values of partition.community, numbered by size */
    fl_quality quality;
    bool converged; /* true unless the algorithm says otherwise */
    fl_columns columns;
    fl_figure figures[FL_MAX_FIGURES];
    size_t figure_count;
    fl_warnings warnings;
} fl_result;

void fl_result_release(fl_result *result);
void fl_result_add_figure(fl_result *result, const char *name, fl_param_type type, double value);
double fl_result_figure(const fl_result *result, const char *name);

typedef struct {
    double memory_bytes; /* the peak of a run, with its result and without the graph */
    double result_bytes;
    double steps, runs; /* of one run, and of one round; 0 where they do not apply */
    double seconds;     /* on one core if nothing settles early; good to a factor of ten */
} fl_estimate;

typedef struct {
    const char *name, *description;
    const fl_param *const *params; /* NULL-terminated */
    const char *const *outputs;    /* its tables beyond the four that all have; NULL-terminated */

    /* Derives the defaults that depend on others and refuses bad combinations. May be NULL. */
    bool (*prepare)(const fl_network *network, fl_params *params, fl_error *error);
    fl_estimate (*estimate)(const fl_network *network, const fl_params *params, unsigned threads);
    /* Fills in `communities`, in any numbering, and adds its own columns. The network may be
     * empty or have no edges. */
    bool (*run)(const fl_context *context, const fl_network *network, const fl_params *params,
                fl_result *result);
} fl_algorithm;

extern const fl_algorithm fl_algorithm_auto, fl_algorithm_leiden, fl_algorithm_ser,
    fl_algorithm_rnp, fl_algorithm_rnp_dc, fl_algorithm_information_dynamics, fl_algorithm_dynamics,
    fl_algorithm_spectrum, fl_algorithm_evaluate;

/* NULL-terminated, with the default first. */
extern const fl_algorithm *const fl_algorithms[];
const fl_algorithm *fl_algorithm_find(const char *name, fl_error *error);

/* Completes and checks `params` and says what a run would take, without running. */
bool fl_plan(const fl_algorithm *algorithm, const fl_network *network, fl_params *params,
             unsigned threads, fl_estimate *estimate, fl_error *error);

/* `pool` and `monitor` may be NULL. `result` is written only on success. */
bool fl_run(const fl_algorithm *algorithm, const fl_network *network, const fl_params *params,
            fl_pool *pool, fl_monitor *monitor, fl_result *result, fl_error *error);

#endif

#include "jobs/attempt.h"

#include "jobs/inputs.h"
#include "jobs/params_json.h"
#include "support/json.h"
#include "support/log.h"
#include "support/problem.h"

#include <unistd.h>

enum { RETRY_MICROSECONDS = 100000 };

/* All that a run holds. */
typedef struct {
    pinned_graph *graph;
    reservation memory;
    fl_columns inputs;
    fl_result result;
} workspace;

static void workspace_release(workspace *space)
{
    fl_result_release(&space->result);
    fl_columns_release(&space->inputs);
    reservation_release(&space->memory);
    pinned_graph_free_owned(&space->graph);
    *space = (workspace){0};
}

void attempt_stop(attempt *self, stop_reason reason)
{
    self->stop = reason;
    self->monitor.cancelled = true;
}

static bool is_called_off(const attempt *self)
{
    return self->stop == STOP_TAKEN_AWAY || self->stop == STOP_SHUTTING_DOWN;
}

/* The disk and the database both come back by themselves. */
static bool pause_to_retry(const attempt *self, const fl_error *error)
{
    if ((error->status != FL_UNAVAILABLE && error->status != FL_DISK_FULL) || is_called_off(self))
        return false;
    usleep(RETRY_MICROSECONDS);
    return true;
}

/* A claim reserves nothing, so other work may take the room before the job does. */
static bool lost_its_room(const fl_error *error)
{
    return strcmp(error->code, "memory_busy") == 0;
}

static bool load(const attempt *self, workspace *space, fl_error *error)
{
    space->graph = store_pin_graph(self->stored, self->job->graph_id, error);
    if (!space->graph)
        return false;
    uint64_t needed = self->job->memory_bytes, pinned = space->graph->graph->arena.bytes;
    return store_reserve(self->stored, needed - FL_MIN(needed, pinned), &space->memory, error) &&
           store_load_inputs(self->stored, self->job, &space->inputs, error);
}

/* Waits out an outage, holding nothing. For memory a job waits in the queue, not in a worker. */
static bool load_patiently(const attempt *self, workspace *space, fl_error *error)
{
    while (!load(self, space, error)) {
        workspace_release(space);
        if (lost_its_room(error) || !pause_to_retry(self, error))
            return false;
    }
    return true;
}

static json_t *name_of_truth(const workspace *space)
{
    const uint32_t *attribute = fl_columns_values(&space->inputs, "truth.attribute");
    if (!attribute)
        return json_null();
    fl_text name = fl_scalar_at(&space->graph->graph->attributes.names, *attribute).text;
    return json_stringn(name.bytes, name.length);
}

/* NULL when out of memory. */
static json_t *summarize(const workspace *space, const fl_agreement *agreement)
{
    const fl_network *network = &space->graph->graph->network;
    const fl_result *result = &space->result;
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
    return json_with(summary, "truth_attribute", name_of_truth(space));
}

/* The result keeps the truth, for the tables that compare with it. */
static bool score(workspace *space, fl_agreement *agreement, fl_error *error)
{
    *agreement = (fl_agreement){NAN, NAN, NAN};
    const fl_column *truth = fl_columns_find(&space->inputs, "truth.label");
    fl_scalars names;
    if (!truth || !fl_columns_find_scalars(&space->inputs, "truth.names", &names))
        return true;
    fl_columns *kept = &space->result.columns;
    fl_columns_borrow(kept, truth->name, truth->type, truth->rows, 1, truth->values);
    fl_columns_borrow_scalars(kept, "truth.names", &names);
    return fl_arena_ok(&kept->arena, error) &&
           fl_measure_agreement(space->result.communities, truth->values, (uint32_t)truth->rows,
                                agreement, error);
}

static bool compute(attempt *self, workspace *space, fl_arena *arena, fl_error *error)
{
    job_record *job = self->job;
    const fl_network *network = &space->graph->graph->network;
    const fl_algorithm *algorithm = fl_algorithm_find(job->algorithm, error);
    json_auto_t *given = json_loads(job->params, JSON_ALLOW_NUL, NULL);
    if (!given)
        return fl_fail(error, FL_INTERNAL, "damaged_data", "The job's parameters cannot be read.");
    fl_params params;
    if (!algorithm || !params_from_json(algorithm->params, given, "/params", &params, error))
        return false;
    inputs_attach(&space->inputs, &params);

    double start = clock_seconds();
    self->deadline = start + job->timeout_s;
    fl_agreement agreement;
    bool done =
        fl_run(algorithm, network, &params, self->pool, &self->monitor, &space->result, error) &&
        score(space, &agreement, error);
    self->deadline = 0;
    job->compute_s = clock_seconds() - start;
    if (!done)
        return false;

    json_auto_t *summary = summarize(space, &agreement);
    json_auto_t *warnings = json_loads(job->warnings, 0, NULL);
    json_auto_t *added = warnings_document(&space->result.warnings);
    arena->failed |= json_array_extend(warnings, added) != 0;
    job->summary = json_print_in(arena, summary);
    job->warnings = json_print_in(arena, warnings);
    return fl_arena_ok(arena, error);
}

static bool publish(const attempt *self, const fl_columns *result, fl_error *error)
{
    for (bool first = true; !store_publish(self->stored, self->job, result, error); first = false) {
        if (first && error->status != FL_CANCELLED)
            log_failure("publish", error);
        if (!pause_to_retry(self, error))
            return false;
    }
    return true;
}

static bool succeed(attempt *self, fl_arena *arena, fl_error *error)
{
    FL_AUTO(workspace) space = {0};
    if (!load_patiently(self, &space, error) || !compute(self, &space, arena, error))
        return false;
    self->job->status = JOB_SUCCEEDED;

    /* The scratch is free by now, and whoever waits for the job needs room for its tables. */
    uint64_t kept = space.result.columns.arena.bytes + space.inputs.arena.bytes;
    store_reserve(self->stored, FL_MIN(kept, space.memory.bytes), &space.memory, error);
    return publish(self, &space.result.columns, error);
}

static bool fail(attempt *self, fl_arena *arena, fl_error *error)
{
    job_record *job = self->job;
    if (self->stop == STOP_TIMED_OUT)
        fl_set_error(error, FL_TOO_LARGE, "timeout",
                     "The job ran past its limit of %g s. Raise timeout_s or the server's "
                     "--max-run-time, or ask for less work.",
                     job->timeout_s);
    if (is_called_off(self) || error->status == FL_CANCELLED || lost_its_room(error))
        return false;
    json_auto_t *problem = problem_document(error);
    job->status = JOB_FAILED;
    job->summary = NULL;
    job->problem = json_print_in(arena, problem);
    return publish(self, NULL, error);
}

void attempt_run(attempt *self, fl_arena *arena)
{
    fl_error error;
    if (succeed(self, arena, &error) || fail(self, arena, &error))
        return;
    bool requeued;
    while (!(requeued = store_requeue(self->stored, self->job, &error)) &&
           pause_to_retry(self, &error))
        continue;
    self->job->status = requeued ? JOB_QUEUED : JOB_CANCELLED;
    if (!requeued && error.status != FL_CANCELLED)
        log_failure("requeue", &error);
}

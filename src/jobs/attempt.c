#include "jobs/attempt.h"

#include "jobs/computation.h"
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
    computation work;
} workspace;

static void workspace_release(workspace *space)
{
    computation_release(&space->work);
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

static bool compute(attempt *self, workspace *space, fl_arena *arena, fl_error *error)
{
    job_record *job = self->job;
    json_auto_t *given = json_loads(job->params, JSON_ALLOW_NUL, NULL);
    if (!given)
        return fl_fail(error, FL_INTERNAL, "damaged_data", "The job's parameters cannot be read.");
    computation *work = &space->work;
    *work = (computation){space->graph->graph, &space->inputs,
                          .algorithm = fl_algorithm_find(job->algorithm, error)};
    if (!work->algorithm ||
        !params_from_json(work->algorithm->params, given, "/params", &work->params, error))
        return false;
    inputs_attach(&space->inputs, &work->params);

    self->deadline = clock_seconds() + job->timeout_s;
    bool done = computation_run(work, job, self->pool, &self->monitor, arena, error);
    self->deadline = 0;
    return done;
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

    /* The scratch is free by now, and whoever waits for the job needs room for its tables. */
    uint64_t kept = space.work.result.columns.arena.bytes + space.inputs.arena.bytes;
    store_reserve(self->stored, FL_MIN(kept, space.memory.bytes), &space.memory, error);
    return publish(self, &space.work.result.columns, error);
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

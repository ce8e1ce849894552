/* The database is the queue, so nothing here needs to survive a crash.
 *
 * Idle workers take turns: only the first in line watches the store and claims, and the next steps
 * up as soon as it has a job. One change thus wakes one thread, however many there are.
 *
 * There is one thread more than --workers. It lets a small job through while all the others are
 * busy with long ones, and is idle otherwise.
 *
 * A supervisor visits the running jobs several times a second to save their progress, renew their
 * leases and enforce their time limits. A renewal that is refused is how a worker learns that its
 * job was cancelled or deleted, whichever server that was asked of.
 */
#include "jobs/workers.h"

#include "jobs/attempt.h"
#include "support/json.h"
#include "support/log.h"
#include "support/telemetry.h"

#include <semaphore.h>

static const double supervision_interval_s = 0.2, claim_interval_s = 0.5, shutdown_grace_s = 1;

typedef struct {
    workers *team;
    pthread_t thread;
    attempt *current;
} worker;

struct workers {
    store *stored;
    watch_list *changes;
    fl_pool *pool;
    unsigned size;
    tally finished;
    sem_t turns_for_callers;

    pthread_mutex_t first_in_line; /* held while waiting for a job */
    watcher queue_watcher;
    atomic_bool stopping;

    pthread_mutex_t lock; /* guards `busy`, `busy_long` and each `current` */
    pthread_cond_t state_changed;
    unsigned busy, busy_long;

    worker *members;
    unsigned started;
    pthread_t supervisor;
    bool supervised;
    fl_arena arena;
};

static job_record *claim(workers *team, fl_arena *arena)
{
    pthread_mutex_lock(&team->lock);
    bool any_job = team->busy < team->size;
    bool small_running = team->busy > team->busy_long;
    bool small_job = !small_running || (any_job && team->busy_long > 0);
    pthread_mutex_unlock(&team->lock);

    /* Small jobs also pass one that waits for memory. Unless a long job runs they do so one at a
     * time, so that it finds room between them. */
    fl_error error;
    job_record *job = NULL;
    bool asked = (!any_job || store_claim(team->stored, false, &job, arena, &error)) &&
                 (job || !small_job || store_claim(team->stored, true, &job, arena, &error));
    if (!asked && error.status != FL_UNAVAILABLE && error.status != FL_DISK_FULL)
        log_failure("claim", &error);
    return asked ? job : NULL;
}

/* False when it is time to stop. */
static bool begin(worker *self, attempt *next, fl_arena *arena)
{
    workers *team = self->team;
    pthread_mutex_lock(&team->first_in_line);
    while (!team->stopping && !(next->job = claim(team, arena)))
        watcher_wait(&team->queue_watcher, clock_seconds() + claim_interval_s);
    if (next->job) {
        pthread_mutex_lock(&team->lock);
        self->current = next;
        team->busy++;
        team->busy_long += !next->job->small;
        pthread_mutex_unlock(&team->lock);
    }
    pthread_mutex_unlock(&team->first_in_line);
    return next->job != NULL;
}

void workers_record(workers *self, const job_record *job)
{
    const char *status = job_status_names[job->status];
    tally_add(&self->finished, job->compute_s, "algorithm=\"%s\",status=\"%s\"", job->algorithm,
              status);
    log_event("info", "job",
              json_pack("{s:s, s:s?, s:s, s:s, s:s, s:o, s:o*}", "job_id", job->id, "request_id",
                        job->request_id, "algorithm", job->algorithm, "graph_id", job->graph_id,
                        "status", status, "compute_s", json_from_seconds(job->compute_s), "error",
                        job->problem ? json_loads(job->problem, 0, NULL) : NULL));
}

static void finish(worker *self, const job_record *job)
{
    workers *team = self->team;
    pthread_mutex_lock(&team->lock);
    self->current = NULL;
    team->busy--;
    team->busy_long -= !job->small;
    if (team->stopping)
        pthread_cond_broadcast(&team->state_changed);
    pthread_mutex_unlock(&team->lock);
    watcher_wake(&team->queue_watcher);
    workers_record(team, job);
}

static void *work(void *argument)
{
    worker *self = argument;
    for (;;) {
        FL_AUTO(fl_arena) arena = {0};
        attempt next = {.stored = self->team->stored, .pool = self->team->pool};
        if (!begin(self, &next, &arena))
            return NULL;
        attempt_run(&next, &arena);
        finish(self, next.job);
    }
}

/* Called with the lock, which it gives up while it talks to the store. */
static void look_after(workers *team, const worker *member)
{
    double deadline = member->current->deadline, progress = member->current->monitor.progress;
    if (deadline > 0 && clock_seconds() > deadline && member->current->stop == KEEP_GOING)
        attempt_stop(member->current, STOP_TIMED_OUT);
    job_record ticket = {.attempt = member->current->job->attempt};
    memcpy(ticket.id, member->current->job->id, sizeof ticket.id);

    fl_error error;
    pthread_mutex_unlock(&team->lock);
    bool lost =
        !store_renew(team->stored, &ticket, progress, &error) && error.status == FL_CANCELLED;
    pthread_mutex_lock(&team->lock);
    if (lost && member->current && member->current->job->attempt == ticket.attempt &&
        strcmp(member->current->job->id, ticket.id) == 0)
        attempt_stop(member->current, STOP_TAKEN_AWAY);
}

static void *supervise(void *argument)
{
    workers *team = argument;
    pthread_mutex_lock(&team->lock);
    while (!team->stopping) {
        clock_wait_until(&team->state_changed, &team->lock,
                         clock_seconds() + supervision_interval_s);
        for (unsigned i = 0; i < team->started; i++)
            if (team->members[i].current)
                look_after(team, &team->members[i]);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static bool start_threads(workers *team, fl_error *error)
{
    watcher_add(&team->queue_watcher, team->changes);
    for (; team->started < team->size + 1; team->started++) {
        worker *member = &team->members[team->started];
        member->team = team;
        if (pthread_create(&member->thread, NULL, work, member) != 0)
            break;
    }
    team->supervised =
        team->started > team->size && pthread_create(&team->supervisor, NULL, supervise, team) == 0;
    return team->supervised ||
           fl_fail(error, FL_UNAVAILABLE, "no_threads", "Cannot start %u workers.", team->size);
}

workers *workers_start(store *stored, watch_list *changes, const settings *chosen, fl_error *error)
{
    fl_arena arena = {0};
    FL_OWNED(workers) team = fl_new(&arena, workers, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    *team = (workers){
        .stored = stored,
        .changes = changes,
        .size = (unsigned)chosen->workers,
        .finished = {"faultline_jobs_total", "Attempts at jobs that ended on this server.",
                     "faultline_job_compute_seconds", "Time that those attempts computed.",
                     .lock = PTHREAD_MUTEX_INITIALIZER},
        .first_in_line = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .state_changed = PTHREAD_COND_INITIALIZER,
        .arena = arena,
    };
    sem_init(&team->turns_for_callers, 0, team->size);
    if (team->size == 0)
        return fl_take(team);
    team->members = fl_new(&team->arena, worker, team->size + 1);
    team->pool = fl_pool_new((unsigned)chosen->threads, error);
    bool started = team->pool && fl_arena_ok(&team->arena, error) && start_threads(team, error);
    return started ? fl_take(team) : NULL;
}

void workers_stop(workers *self)
{
    if (atomic_exchange(&self->stopping, true) || self->started == 0)
        return;
    watcher_wake(&self->queue_watcher);
    pthread_mutex_lock(&self->first_in_line); /* a claim under way has ended after this */
    pthread_mutex_unlock(&self->first_in_line);

    double deadline = clock_seconds() + shutdown_grace_s;
    pthread_mutex_lock(&self->lock);
    pthread_cond_broadcast(&self->state_changed);
    while (self->busy > 0 && clock_wait_until(&self->state_changed, &self->lock, deadline))
        continue;
    for (unsigned i = 0; i < self->started; i++)
        if (self->members[i].current)
            attempt_stop(self->members[i].current, STOP_SHUTTING_DOWN);
    pthread_mutex_unlock(&self->lock);

    for (unsigned i = 0; i < self->started; i++)
        pthread_join(self->members[i].thread, NULL);
    if (self->supervised)
        pthread_join(self->supervisor, NULL);
}

void workers_free(workers *self)
{
    workers_stop(self);
    watcher_release(&self->queue_watcher);
    fl_pool_free(self->pool);
    sem_destroy(&self->turns_for_callers);
    tally_release(&self->finished);
    fl_arena_release(&self->arena);
}

bool workers_compute_here(workers *self, computation *work, job_record *job, fl_arena *arena)
{
    fl_error error;
    FL_AUTO(reservation) memory = {0};
    if (self->size == 0 ||
        !store_reserve(self->stored, job->memory_bytes - work->graph->arena.bytes, &memory,
                       &error) ||
        sem_wait(&self->turns_for_callers) != 0)
        return false;
    bool done = computation_run(work, job, self->pool, NULL, arena, &error);
    sem_post(&self->turns_for_callers);
    return done;
}

void workers_print_metrics(workers *self, fl_buffer *out)
{
    pthread_mutex_lock(&self->lock);
    unsigned busy = self->busy;
    pthread_mutex_unlock(&self->lock);
    gauge_print(out, "faultline_workers", "Workers of this server.", self->size);
    gauge_print(out, "faultline_workers_busy", "Jobs that this server is running.", busy);
    tally_print(&self->finished, out);
}

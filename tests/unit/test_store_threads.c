/* Many threads on one store. They only count what happens, and the test's own thread judges. */
#include "tests/unit/store_fixture.h"

#include <unistd.h>

enum { THREADS = 12, ROUNDS = 20, LARGE_STEPS = 300000 };

typedef struct race {
    test_store *t;
    bool (*step)(struct race *self, int thread, fl_arena *arena, fl_error *error);
    int rounds;
    fl_status tolerated;
    pinned_graph *graph;
    const char *graph_id;

    pthread_barrier_t start;
    atomic_int threads, failures, tally;
    fl_error first_failure;
    pinned_graph *pins[THREADS];
} race;

static void *run_thread(void *argument)
{
    race *self = argument;
    int thread = self->threads++;
    pthread_barrier_wait(&self->start);
    for (int round = 0; round < self->rounds; round++) {
        FL_AUTO(fl_arena) arena = {0};
        fl_error error;
        if (!self->step(self, thread, &arena, &error) && error.status != self->tolerated &&
            self->failures++ == 0)
            self->first_failure = error;
    }
    return NULL;
}

static void run_race(race *self)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&self->start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_thread, self), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_succeeds(self->failures == 0, self->first_failure);
}

/* Every third thread is refused, in the midst of transactions that it shares with the others. */
static bool submit_and_work(race *self, int thread, fl_arena *arena, fl_error *error)
{
    store *home = self->t->store;
    job_submission asked = submission_on(self->graph);
    asked.max_queued = thread % 3 == 0 ? 0 : 1000;
    job_record *job = NULL;
    if (!store_submit(home, &asked, arena, error))
        return false;
    while (!job)
        if (!store_claim(home, false, &job, arena, error))
            return false;
    FL_AUTO(fl_columns) result = result_of(6, 0);
    job->status = JOB_SUCCEEDED;
    self->tally++;
    return store_renew(home, job, 0.5, error) && store_publish(home, job, &result, error);
}

TEST(each_job_is_claimed_once_and_refusals_harm_nobody_else)
{
    test_store *t = open_store();
    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    race all = {t, submit_and_work, ROUNDS, FL_BUSY, .graph = graph};
    run_race(&all);
    const int accepted = THREADS / 3 * 2 * ROUNDS;
    assert_int_equal(all.tally, accepted);
    assert_int_equal(sql_number(t, "SELECT count(*) FROM jobs"), accepted);
    assert_int_equal(sql_number(t, "SELECT count(*) FROM jobs WHERE status = 'succeeded'"),
                     accepted);
    sweep_down_to(t, 1 + accepted);
}

/* The limit comes down on transactions that other threads have already joined. */
static bool submit_or_fill_the_disk(race *self, int thread, fl_arena *arena, fl_error *error)
{
    if (thread == 0) {
        while (self->tally < (THREADS - 1) * self->rounds) {
            usleep(500);
            limit_file_size(100);
            usleep(200);
            lift_file_limit(NULL);
        }
        return true;
    }
    job_submission asked = submission_on(self->graph);
    bool accepted;
    do
        accepted = store_submit(self->t->store, &asked, arena, error) != NULL;
    while (!accepted && error->status == FL_DISK_FULL);
    self->tally++;
    return accepted;
}

TEST(a_shared_commit_that_fails_is_reported_to_all_who_shared_it)
{
    skip_unless_sqlite();
    test_store *t = open_store();
    FL_OWNED(pinned_graph) graph = adopt_and_save(t, graph_of(TWO_TRIANGLES));
    race all = {t, submit_or_fill_the_disk, 2 * ROUNDS, .graph = graph};
    run_race(&all);
    assert_int_equal(sql_number(t, "SELECT count(*) FROM jobs"), all.tally);
}

static bool submit_with_one_key(race *self, int thread, fl_arena *arena, fl_error *error)
{
    (void)thread;
    job_submission asked = submission_on(self->graph);
    asked.idempotency_key = asked.fingerprint = "same";
    return store_submit(self->t->store, &asked, arena, error) != NULL;
}

TEST(twin_requests_make_one_job_and_one_graph)
{
    test_store *t = open_store();
    FL_OWNED(pinned_graph) graph = adopt(t, lattice(20000, 10));
    run_race(&(race){t, submit_with_one_key, 1, .graph = graph});
    assert_int_equal(sql_number(t, "SELECT count(*) FROM jobs"), 1);
    sweep_down_to(t, 2);
}

static bool pin(race *self, int thread, fl_arena *arena, fl_error *error)
{
    (void)arena;
    return (self->pins[thread] = store_pin_graph(self->t->store, self->graph_id, error)) != NULL;
}

TEST(requests_for_one_graph_share_one_load)
{
    test_store *t = open_store(.memory_bytes = 7000000); /* for one copy */
    pinned_graph *graph = adopt_and_save(t, lattice(20000, 10));
    race all = {t, pin, 1, .graph_id = text("%s", graph->id)};
    store_unpin_graph(graph);
    reopen_store(t);
    run_race(&all);
    for (size_t i = 0; i < THREADS; i++) {
        assert_ptr_equal(all.pins[i], all.pins[0]);
        store_unpin_graph(all.pins[i]);
    }
}

static bool use_or_delete(race *self, int thread, fl_arena *arena, fl_error *error)
{
    store *home = self->t->store;
    if (thread == 0)
        return store_maintain(home, error) &&
               store_delete_graph(home, self->graph->id, true, error);

    job_submission asked = submission_on(self->graph);
    job_record *job;
    if (!store_submit(home, &asked, arena, error)) {
        self->tally++;
        return false;
    }
    bool ok = store_claim(home, false, &job, arena, error);
    if (!job)
        return ok;
    FL_AUTO(fl_columns) result = result_of(6, thread == 1 ? LARGE_STEPS : 0);
    job->status = JOB_SUCCEEDED;
    if (!store_publish(home, job, &result, error))
        return error->status == FL_CANCELLED;
    FL_OWNED(pinned_result) loaded = store_pin_result(home, job, self->graph->graph, error);
    return loaded && store_delete_job(home, job->id, error);
}

TEST(deletes_are_safe_against_submits_runs_and_loads)
{
    test_store *t = open_store();
    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    race all = {t, use_or_delete, ROUNDS, FL_NOT_FOUND, .graph = graph};
    run_race(&all);
    assert_int_equal(all.tally, 0); /* a graph that comes inline is never missing */
    submit(t, submission_on(graph));
    must(t, store_delete_graph(t->store, graph->id, true, &t->error));
    sweep_down_to(t, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(each_job_is_claimed_once_and_refusals_harm_nobody_else),
        API_TEST(a_shared_commit_that_fails_is_reported_to_all_who_shared_it),
        API_TEST(twin_requests_make_one_job_and_one_graph),
        API_TEST(requests_for_one_graph_share_one_load),
        API_TEST(deletes_are_safe_against_submits_runs_and_loads),
    };
    return run_api_tests(tests);
}

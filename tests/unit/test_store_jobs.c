/* The life of a job in the store. */
#include "tests/unit/store_fixture.h"

enum { THREE_CHUNKS = 600000 }; /* steps of a result */

TEST(keeps_all_of_a_job_across_a_restart)
{
    test_store *t = open_store();
    FL_AUTO(fl_columns) inputs = result_of(6, 3);
    pinned_graph *graph = adopt(t, graph_of(TWO_TRIANGLES));
    job_submission asked = submission_on(graph);
    asked.inputs = &inputs;
    asked.job =
        (job_record){"Zoë's {a|b} $1", "ser", "{\"K\":4}", "r1", 2.5, 1234, .warnings = "[]"};
    job_record *queued = submit(t, asked);
    assert_string_equal(queued->graph_id, graph->id);
    assert_int_equal(strspn(queued->id, "0123456789abcdef"), 32);
    assert_true(queued->status == JOB_QUEUED && !queued->started_at && !queued->finished_at);
    assert_near(queued->created_at, clock_timestamp(), PATIENCE_S * 1e6);
    store_unpin_graph(graph);

    job_record *job = claim(t);
    FL_AUTO(fl_columns) loaded = {0};
    must(t, store_load_inputs(t->store, job, &loaded, &t->error));
    assert_same_columns(&loaded, &inputs);
    job->compute_s = 0.125;
    must(t, try_to_finish(t, job, 6, THREE_CHUNKS));
    assert_int_equal(t->status_changes, 3);

    reopen_store(t);
    job = stored_job(t, queued->id);
    assert_string_equal(job->name, "Zoë's {a|b} $1");
    assert_string_equal(text("%s %s %s %s %s", job->algorithm, job->params, job->request_id,
                             job->warnings, job->summary),
                        "ser {\"K\":4} r1 [] {\"communities\":1}");
    assert_true(job->status == JOB_SUCCEEDED && job->progress == 1 && !job->problem);
    assert_true(job->timeout_s == 2.5 && job->memory_bytes == 1234 && job->compute_s == 0.125);
    assert_true(job->created_at <= job->started_at && job->started_at <= job->finished_at);

    FL_OWNED(pinned_graph) again = store_pin_graph(t->store, job->graph_id, &t->error);
    must(t, again);
    FL_OWNED(pinned_result) result = store_pin_result(t->store, job, again->graph, &t->error);
    must(t, result);
    FL_AUTO(fl_columns) expected = result_of(6, THREE_CHUNKS);
    assert_same_columns(&result->columns, &expected);
}

TEST(unknown_ids_are_not_found)
{
    test_store *t = open_store();
    const char *ids[] = {"", "nothing", "\xff\xfe", "' OR 1=1 --", repeated("x", 5000)};
    for (size_t i = 0; i < FL_COUNT(ids); i++) {
        assert_refused(t, store_get_job(t->store, ids[i], &t->arena, &t->error), FL_NOT_FOUND);
        assert_refused(t, store_cancel_job(t->store, ids[i], &t->error), FL_NOT_FOUND);
        assert_refused(t, store_delete_job(t->store, ids[i], &t->error), FL_NOT_FOUND);
        assert_refused(t, store_get_graph(t->store, ids[i], &t->arena, &t->error), FL_NOT_FOUND);
        assert_refused(t, store_pin_graph(t->store, ids[i], &t->error), FL_NOT_FOUND);
        assert_refused(t, store_delete_graph(t->store, ids[i], true, &t->error), FL_NOT_FOUND);
    }
}

TEST(a_refused_submission_stores_nothing)
{
    test_store *t = open_store();
    submit_triangles(t);
    FL_OWNED(pinned_graph) large = adopt(t, lattice(60000, 3));
    job_submission asked = submission_on(large);
    asked.max_queued = 1;
    assert_refused(t, store_submit(t->store, &asked, &t->arena, &t->error), FL_BUSY);
    asked.max_queued = 2;
    asked.graph_is_inline = false;
    assert_refused(t, store_submit(t->store, &asked, &t->arena, &t->error), FL_NOT_FOUND);
    assert_refused(t, store_pin_graph(t->store, large->id, &t->error), FL_NOT_FOUND);
    sweep_down_to(t, 1);

    asked.graph_is_inline = true;
    submit(t, asked);
    queue_state queue;
    must(t, store_queue_state(t->store, &queue, &t->error));
    assert_true(queue.queued == 2 && queue.running == 0);
}

TEST(a_key_gives_the_first_job_again)
{
    test_store *t = open_store();
    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    job_submission asked = submission_on(graph);
    asked.idempotency_key = text("\xe9%s", repeated("key", 2000));
    asked.fingerprint = "one";
    asked.max_queued = 1;
    job_record *first = submit(t, asked), *found;
    assert_string_equal(submit(t, asked)->id, first->id);

    must(t, store_find_submitted(t->store, "new", "one", &found, &t->arena, &t->error));
    assert_null(found);
    asked.fingerprint = "two";
    assert_refused(t, store_submit(t->store, &asked, &t->arena, &t->error), FL_INVALID);
    must(t, store_delete_job(t->store, first->id, &t->error));
    assert_string_not_equal(submit(t, asked)->id, first->id);
}

/* The names of the jobs, one letter each, in the order of the list. */
static const char *listed(test_store *t, job_filter filter)
{
    size_t count;
    filter.page.limit = filter.page.limit ? filter.page.limit : 100;
    job_record *jobs = store_list_jobs(t->store, &filter, &count, &t->arena, &t->error);
    must(t, jobs);
    char *letters = scratch_bytes(count + 1);
    for (size_t i = 0; i < count; i++)
        letters[i] = jobs[i].name[strlen(jobs[i].name) - 1];
    return letters;
}

TEST(lists_newest_first_by_any_filters)
{
    test_store *t = open_store();
    FL_OWNED(pinned_graph) even = adopt(t, graph_of("a-b"));
    FL_OWNED(pinned_graph) odd = adopt(t, graph_of("a-c"));
    job_record *jobs[5];
    for (int i = 0; i < 5; i++) {
        job_submission asked = submission_on(i % 2 ? odd : even);
        asked.job.name = text("%s%c", repeated("é", 2000), 'a' + i);
        asked.job.algorithm = i < 3 ? "ser" : "auto";
        jobs[i] = submit(t, asked);
    }
    must(t, try_to_finish(t, claim(t), 2, 0));
    must(t, store_cancel_job(t->store, jobs[2]->id, &t->error));

    assert_string_equal(listed(t, (job_filter){0}), "edcba");
    assert_string_equal(listed(t, (job_filter){.page = {jobs[3]->sequence, 2}}), "cb");
    assert_string_equal(listed(t, (job_filter){.status = "queued"}), "edb");
    assert_string_equal(listed(t, (job_filter){.status = "nonsense"}), "");
    assert_string_equal(listed(t, (job_filter){.graph_id = odd->id}), "db");
    assert_string_equal(listed(t, (job_filter){.name = jobs[1]->name}), "b");
    assert_string_equal(listed(t, (job_filter){.name = "\xff"}), "");
    assert_string_equal(listed(t, (job_filter){"queued", "auto", .graph_id = even->id}), "e");
    assert_string_equal(listed(t, (job_filter){"succeeded", .algorithm = "ser"}), "a");
    assert_string_equal(listed(t, (job_filter){.updated_after = jobs[4]->updated_at}), "ca");
    assert_string_equal(
        listed(t, (job_filter){"cancelled", "ser", even->id, jobs[2]->name, .updated_after = 1}),
        "c");
}

TEST(claims_the_oldest_job_that_fits)
{
    test_store *t = open_store(.memory_bytes = 1000000);
    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    job_submission asked = submission_on(graph);
    asked.job.memory_bytes = 1000001;
    submit(t, asked);
    asked.job.memory_bytes = 1000000; /* with the graph, which is pinned all along */
    asked.job.small = false;
    job_record *large = submit(t, asked), *job;
    job_record *small = submit_triangles(t);

    FL_AUTO(reservation) other_work = {0};
    must(t, store_reserve(t->store, 500000, &other_work, &t->error));
    assert_null(claim(t));
    must(t, store_claim(t->store, true, &job, &t->arena, &t->error));
    assert_string_equal(job->id, small->id);

    reservation_release(&other_work);
    int before = t->blanket_changes;
    must(t, store_maintain(t->store, &t->error));
    assert_true(t->blanket_changes > before);
    assert_string_equal(claim(t)->id, large->id);
    assert_null(claim(t));
}

static void assert_lost(test_store *t, job_record *job)
{
    assert_refused(t, store_renew(t->store, job, 0.5, &t->error), FL_CANCELLED);
    assert_refused(t, store_requeue(t->store, job, &t->error), FL_CANCELLED);
    assert_refused(t, try_to_finish(t, job, 6, THREE_CHUNKS), FL_CANCELLED);
}

TEST(a_worker_that_lost_its_job_changes_nothing)
{
    test_store *t = open_store();
    submit_triangles(t);
    job_record *first = claim(t);
    must(t, store_requeue(t->store, first, &t->error));
    job_record *second = claim(t);
    assert_lost(t, first);

    must(t, store_cancel_job(t->store, second->id, &t->error));
    assert_lost(t, second);
    assert_int_equal(stored_job(t, second->id)->status, JOB_CANCELLED);
    must(t, store_delete_job(t->store, second->id, &t->error));
    assert_lost(t, second);
    FL_AUTO(fl_columns) inputs = {0};
    assert_refused(t, store_load_inputs(t->store, second, &inputs, &t->error), FL_CANCELLED);
    sweep_down_to(t, 1);
}

TEST(an_ended_job_never_changes_and_publishing_twice_is_safe)
{
    test_store *t = open_store();
    job_record *job = finished_job(t, THREE_CHUNKS);
    must(t, store_cancel_job(t->store, job->id, &t->error));
    must(t, try_to_finish(t, job, 6, 2 * (size_t)THREE_CHUNKS));
    assert_refused(t, store_renew(t->store, job, 0.5, &t->error), FL_CANCELLED);
    job->status = JOB_FAILED;
    assert_refused(t, store_publish(t->store, job, NULL, &t->error), FL_CANCELLED);

    job_record *now = stored_job(t, job->id);
    assert_true(now->status == JOB_SUCCEEDED && now->updated_at == job->updated_at);
    sweep_down_to(t, 1 + 3);
}

TEST(only_progress_that_moved_is_news)
{
    test_store *t = open_store();
    submit_triangles(t);
    job_record *job = claim(t);
    const double reported[] = {0, NAN, 0.25, 0.25, 0.5};
    for (size_t i = 0; i < FL_COUNT(reported); i++)
        must(t, store_renew(t->store, job, reported[i], &t->error));
    assert_int_equal(t->progress_changes, 2);
    assert_near(stored_job(t, job->id)->progress, 0.5, 0);
}

TEST(five_crashes_fail_a_job_and_clean_stops_cost_nothing)
{
    test_store *t = open_store(.lease_s = 1e-6);
    const char *id = submit_triangles(t)->id;
    for (int stop = 0; stop < 6; stop++)
        must(t, store_requeue(t->store, claim(t), &t->error));
    job_record *job = NULL;
    for (int crash = 0; crash < 5; crash++) {
        assert_non_null(job = claim(t));
        reopen_store(t);
        must(t, store_maintain(t->store, &t->error));
    }
    assert_null(claim(t));
    job->status = JOB_FAILED;
    assert_refused(t, store_publish(t->store, job, NULL, &t->error), FL_CANCELLED);
    job = stored_job(t, id);
    assert_true(job->status == JOB_FAILED && job->finished_at > 0);
    assert_matches(keep(json_loads(job->problem, 0, NULL)),
                   "{'type':'about:blank','status':500,'code':'too_many_attempts'}");
}

TEST(a_lease_expires_only_in_a_shared_store)
{
    test_store *t = open_store(.lease_s = 1e-6);
    submit_triangles(t);
    job_record *job = claim(t);
    must(t, store_maintain(t->store, &t->error));
    assert_int_equal(stored_job(t, job->id)->status, on_postgres() ? JOB_QUEUED : JOB_RUNNING);
}

TEST(retention_takes_ended_jobs_and_then_unused_graphs)
{
    test_store *t = open_store(.retention_s = 3600);
    job_record *old = finished_job(t, 0);
    FL_OWNED(pinned_graph) unused = adopt_and_save(t, graph_of("a-b"));
    FL_OWNED(pinned_graph) in_use = adopt(t, graph_of("a-c"));
    FL_OWNED(pinned_graph) uploaded_again = adopt_and_save(t, graph_of("a-d"));
    job_record *waiting = submit(t, submission_on(in_use));
    sweep_down_to(t, 5);

    run_sql(t->config.location, "UPDATE jobs SET updated_at = 1; UPDATE graphs SET saved_at = 1");
    store_unpin_graph(adopt_and_save(t, graph_of("a-d")));
    sweep_down_to(t, 2);
    assert_refused(t, store_get_job(t->store, old->id, &t->arena, &t->error), FL_NOT_FOUND);
    assert_refused(t, store_pin_graph(t->store, old->graph_id, &t->error), FL_NOT_FOUND);
    assert_refused(t, store_pin_graph(t->store, unused->id, &t->error), FL_NOT_FOUND);
    must(t, store_get_graph(t->store, uploaded_again->id, &t->arena, &t->error));
    assert_string_equal(claim(t)->id, waiting->id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(keeps_all_of_a_job_across_a_restart),
        API_TEST(unknown_ids_are_not_found),
        API_TEST(a_refused_submission_stores_nothing),
        API_TEST(a_key_gives_the_first_job_again),
        API_TEST(lists_newest_first_by_any_filters),
        API_TEST(claims_the_oldest_job_that_fits),
        API_TEST(a_worker_that_lost_its_job_changes_nothing),
        API_TEST(an_ended_job_never_changes_and_publishing_twice_is_safe),
        API_TEST(only_progress_that_moved_is_news),
        API_TEST(five_crashes_fail_a_job_and_clean_stops_cost_nothing),
        API_TEST(a_lease_expires_only_in_a_shared_store),
        API_TEST(retention_takes_ended_jobs_and_then_unused_graphs),
    };
    return run_api_tests(tests);
}

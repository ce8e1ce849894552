/* What an operator meets: the wrong database, a full disk, backups and moves. */
#include "tests/unit/store_fixture.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

enum { MEGABYTE = 1 << 20, STEPS_PER_MEGABYTE = MEGABYTE / 4 };

static const char *refusal_of(const char *location)
{
    fl_error error;
    assert_null(store_open(&(store_config){.location = location}, &error));
    return text("%s: %s", error.code, error.message);
}

TEST(refuses_a_second_server_on_a_file)
{
    skip_unless_sqlite();
    test_store *t = open_store();
    submit_triangles(t);
    job_record *job = claim(t);
    output_of("ln -s '%s' '%s'", t->config.location, scratch_path("alias"));
    assert_contains(refusal_of(t->config.location), "in use by another server");
    assert_contains(refusal_of(scratch_path("alias")), "in use by another server");
    must(t, try_to_finish(t, job, 6, 0));
}

TEST(refuses_a_newer_schema_and_other_peoples_data)
{
    test_store *t = open_store();
    close_store(t);
    run_sql(t->config.location, "UPDATE faultline_schema SET version = 99");
    assert_contains(refusal_of(t->config.location), "schema version 99");

    const char *theirs = fresh_database();
    run_sql(theirs, "CREATE TABLE invoices (amount BIGINT)");
    assert_contains(refusal_of(theirs), "not a Faultline database");
    if (!on_postgres())
        assert_string_equal(run_sql(theirs, "PRAGMA journal_mode"), "delete");

    const char *notes = scratch_path("notes.txt");
    output_of("seq 1000 > '%s'", notes);
    assert_contains(refusal_of(notes), "not a Faultline database");
    output_of("seq 1000 | cmp - '%s'", notes);
    assert_contains(refusal_of(scratch_path("no/such/folder.db")), "No such file or directory");
}

TEST(no_message_quotes_a_password)
{
    const char *nowhere = scratch_path("no-socket-here");
    const char *locations[] = {
        text("postgresql://me:hunter2@/db?host=%s", nowhere),
        text("postgresql://me:hunter2%%zz@/db?host=%s", nowhere),
        text("postgresql://me:hunter2/x@/db?host=%s", nowhere),
        text("postgresql:///db?host=%s&pasword=hunter2", nowhere),
        "postgersql://me:hunter2@/db",
        "user=me password=hunter2",
    };
    for (size_t i = 0; i < FL_COUNT(locations); i++)
        assert_null(strstr(refusal_of(locations[i]), "hunter2"));
}

static long size_on_disk(const test_store *t)
{
    struct stat file, log = {0};
    assert_int_equal(stat(t->config.location, &file), 0);
    stat(text("%s-wal", t->config.location), &log);
    return file.st_size + log.st_size;
}

TEST(deleting_gives_the_space_back)
{
    skip_unless_sqlite();
    test_store *t = open_store();
    job_record *first = finished_job(t, 20 * (size_t)STEPS_PER_MEGABYTE);
    job_record *second = finished_job(t, 1000);
    assert_true(size_on_disk(t) > 20L * MEGABYTE);
    must(t, store_delete_job(t->store, first->id, &t->error));
    eventually(store_maintain(t->store, &t->error) && size_on_disk(t) < MEGABYTE / 2);

    FL_OWNED(pinned_graph) graph = store_pin_graph(t->store, second->graph_id, &t->error);
    FL_OWNED(pinned_result) result = store_pin_result(t->store, second, graph->graph, &t->error);
    must(t, result);
    assert_string_equal(run_sql(t->config.location, "PRAGMA integrity_check"), "ok");
}

TEST(a_full_disk_refuses_only_new_work_and_heals)
{
    skip_unless_sqlite();
    test_store *t = open_store();
    at_test_end(lift_file_limit, NULL);
    job_record *large = finished_job(t, STEPS_PER_MEGABYTE), *queued = NULL, *job;
    submit_triangles(t);
    job_record *running = claim(t);

    limit_file_size(2 * (rlim_t)MEGABYTE);
    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    job_submission asked = submission_on(graph);
    asked.job.params = repeated(" ", 3000);
    while ((job = store_submit(t->store, &asked, &t->arena, &t->error)))
        queued = job;
    assert_true(queued && t->error.status == FL_DISK_FULL);
    assert_refused(t, try_to_finish(t, running, 6, 10000), FL_DISK_FULL);
    limit_file_size(2 * (rlim_t)MEGABYTE - 16384);
    assert_refused(t, store_claim(t->store, false, &job, &t->arena, &t->error), FL_DISK_FULL);
    assert_null(job);

    for (int renewal = 1; renewal <= 300; renewal++)
        must(t, store_renew(t->store, running, renewal / 300.0, &t->error));
    must(t, store_cancel_job(t->store, queued->id, &t->error));
    assert_int_equal(stored_job(t, queued->id)->status, JOB_CANCELLED);
    must(t, store_delete_job(t->store, large->id, &t->error));

    must(t, store_maintain(t->store, &t->error));
    assert_true(t->blanket_changes > 0);
    eventually(store_maintain(t->store, &t->error) && try_to_finish(t, running, 6, 10000));
    submit(t, asked);
    assert_non_null(claim(t));
}

TEST(what_cannot_fit_is_refused_before_it_takes_any_room)
{
    skip_unless_sqlite();
    test_store *t = open_store();
    at_test_end(lift_file_limit, NULL);
    submit_triangles(t);
    limit_file_size(4 * (rlim_t)MEGABYTE);
    assert_refused(t, try_to_finish(t, claim(t), 6, 5 * (size_t)STEPS_PER_MEGABYTE), FL_DISK_FULL);
    assert_true(size_on_disk(t) < MEGABYTE);
}

TEST(a_write_that_the_system_refuses_loses_nothing)
{
    skip_unless_sqlite();
    test_store *t = open_store();
    at_test_end(lift_file_limit, NULL);
    job_record *job = submit_triangles(t);
    limit_file_size(100);
    bool cancelled = store_cancel_job(t->store, job->id, &t->error);
    lift_file_limit(NULL);
    assert_refused(t, cancelled, FL_DISK_FULL);
    assert_string_equal(claim(t)->id, job->id);
}

static bool unmount(void *folder)
{
    return umount2(folder, MNT_DETACH) == 0;
}

/* Seen by this process and its children alone. Skips the test without the right to mount. */
static const char *small_disk(void)
{
    char *folder = text("%s", scratch_path("disk"));
    if (mkdir(folder, 0700) != 0 || unshare(CLONE_NEWNS) != 0 ||
        mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("none", folder, "tmpfs", 0, "size=16m") != 0)
        skip();
    at_test_end(unmount, folder);
    return folder;
}

TEST(deletes_work_on_a_disk_that_something_else_has_filled)
{
    skip_unless_sqlite();
    const char *disk = small_disk();
    test_store *t = open_store(.location = text("%s/db", disk));
    job_record *large = finished_job(t, 4 * (size_t)STEPS_PER_MEGABYTE);
    job_record *kept = finished_job(t, 2 * (size_t)STEPS_PER_MEGABYTE);
    job_record *queued[40];
    for (size_t i = 0; i < FL_COUNT(queued); i++)
        queued[i] = submit_triangles(t);
    for (int second = 0; second < 2; second++)
        must(t, store_maintain(t->store, &t->error));
    assert_contains(shell("LC_ALL=C cat /dev/zero > '%s/filler'", disk).output, "No space");

    FL_OWNED(pinned_graph) graph = adopt(t, graph_of(TWO_TRIANGLES));
    job_submission asked = submission_on(graph);
    assert_refused(t, store_submit(t->store, &asked, &t->arena, &t->error), FL_DISK_FULL);
    for (size_t i = 0; i < FL_COUNT(queued); i++)
        must(t, store_cancel_job(t->store, queued[i]->id, &t->error));
    must(t, store_delete_job(t->store, large->id, &t->error));
    eventually(store_maintain(t->store, &t->error) &&
               store_submit(t->store, &asked, &t->arena, &t->error));
    FL_OWNED(pinned_result) result = store_pin_result(t->store, kept, graph->graph, &t->error);
    must(t, result);
}

/* Fills a store that stays open, moves it, and checks what arrives. */
static void assert_moves(const char *from, const char *to,
                         bool (*move)(const char *, const char *, fl_error *))
{
    test_store *t = open_store(.location = from);
    job_record *deleted = finished_job(t, 10), *done = finished_job(t, STEPS_PER_MEGABYTE);
    must(t, store_delete_job(t->store, deleted->id, &t->error));
    job_record *running = submit_triangles(t);
    claim(t);
    must(t, move(from, to, &t->error));
    assert_refused(t, move(from, to, &t->error), FL_CONFLICT);

    t = open_store(.location = to);
    job_record *job = stored_job(t, done->id);
    assert_true(job->sequence == done->sequence && job->finished_at == done->finished_at);
    FL_OWNED(pinned_graph) graph = store_pin_graph(t->store, job->graph_id, &t->error);
    must(t, graph);
    FL_OWNED(pinned_result) result = store_pin_result(t->store, job, graph->graph, &t->error);
    must(t, result);
    FL_AUTO(fl_columns) expected = result_of(6, STEPS_PER_MEGABYTE);
    assert_same_columns(&result->columns, &expected);
    sweep_down_to(t, 1 + 2);

    assert_string_equal(claim(t)->id, running->id);
    FL_OWNED(pinned_graph) other = adopt(t, graph_of("a-b"));
    assert_true(submit(t, submission_on(other))->sequence > running->sequence);
}

TEST(backs_up_a_store_in_use)
{
    assert_moves(fresh_database(), scratch_path("backup.db"), store_backup);
    fl_error error;
    assert_false(store_backup(scratch_path("typo.db"), scratch_path("second.db"), &error));
    assert_contains(error.message, "typo.db");
    assert_string_equal(
        output_of("ls '%s' | sed -n '/typo\\|second\\|partial/p'", scratch_path("")), "");
}

TEST(copies_a_file_into_postgres)
{
    if (!on_postgres())
        skip();
    assert_moves(scratch_path("source.db"), fresh_database(), store_copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(refuses_a_second_server_on_a_file),
        API_TEST(refuses_a_newer_schema_and_other_peoples_data),
        API_TEST(no_message_quotes_a_password),
        API_TEST(deleting_gives_the_space_back),
        API_TEST(a_full_disk_refuses_only_new_work_and_heals),
        API_TEST(what_cannot_fit_is_refused_before_it_takes_any_room),
        API_TEST(a_write_that_the_system_refuses_loses_nothing),
        API_TEST(deletes_work_on_a_disk_that_something_else_has_filled),
        API_TEST(backs_up_a_store_in_use),
        API_TEST(copies_a_file_into_postgres),
    };
    return run_api_tests(tests);
}

/* The database as an operator meets it: locks, versions, damage, backups and space. */
#include "tests/api/harness.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/stat.h>

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static off_t database_size(const server *api)
{
    return size_of(api->options.database) + size_of(text("%s-wal", api->options.database));
}

/* A graph that takes about this many kilobytes to store, and is quick to build. */
static blob bulky_graph(unsigned kilobytes, unsigned variant)
{
    fl_buffer list = {0};
    const char *padding = repeated("x", 990);
    for (unsigned i = 0; i < kilobytes; i++)
        fl_buffer_format(&list, "%u %u%s\n", variant, i, padding);
    return keep_buffer(&list);
}

TEST(a_second_server_is_kept_off_the_file)
{
    skip_unless_sqlite();
    server *api = start_server();
    const char *id = start_long_job(api);
    assert_contains(refusal_to_start(.database = api->options.database), api->options.database);
    assert_true(job_is(api, id, "running"));
}

TEST(a_newer_schema_is_left_alone)
{
    server *api = start_server();
    stop_server(api);
    run_sql(api->options.database, "UPDATE faultline_schema SET version = 999");
    assert_contains(refusal_to_start(.database = api->options.database), "999");
    assert_string_equal(run_sql(api->options.database, "SELECT version FROM faultline_schema"),
                        "999");
}

TEST(a_file_that_is_no_database_is_left_alone)
{
    const char *path = scratch_path("notes.txt");
    output_of("seq 1000 > %s", path);
    assert_contains(refusal_to_start(.database = path), "not a Faultline database");
    output_of("seq 1000 | cmp - %s", path);
}

static void damage(server *api, const char *storage)
{
    stop_server(api);
    run_sql(api->options.database,
            text("UPDATE chunks SET bytes = substr(bytes, 2) WHERE storage IN (%s)", storage));
    restart_server(api);
}

TEST(a_damaged_chunk_gives_an_error_and_can_be_deleted)
{
    server *api = start_server();
    json_t *job = run_job(api, TRIANGLES);
    const char *graph = text_at(job, "graph_id");
    damage(api, "SELECT result_storage FROM jobs");
    assert_problem(get(api, "/v1/jobs/%s/partition", id_of(job)), 500, "damaged");
    run_on(api, graph, "leiden", "");

    damage(api, "SELECT storage FROM graphs");
    assert_problem(get(api, "/v1/graphs/%s/export", graph), 500, "damaged");
    expect(delete_at(api, "/v1/graphs/%s?cascade=true", graph), 204);
    run_job(api, TRIANGLES);
}

TEST(a_backup_is_taken_while_serving)
{
    skip_unless_sqlite();
    server *api = start_server();
    json_t *finished = run_on(api, add_sample(api, "karate"), "ser", "");
    const char *running = start_long_job(api), *copy = scratch_path("copy.db");
    output_of("%s backup --db %s --to %s", faultline_binary(), api->options.database, copy);
    cancel_job(api, running);

    server *restored = start_server(.database = copy);
    assert_string_equal(all_tables(restored, finished), all_tables(api, finished));
    eventually(job_is(restored, running, "running"));
}

TEST(deleting_gives_the_space_back)
{
    skip_unless_sqlite();
    server *api = start_server();
    const char *graph = id_of(upload(api, bulky_graph(10000, 0)));
    assert_true(database_size(api) > 9000000);
    expect(delete_at(api, "/v1/graphs/%s", graph), 204);
    eventually(database_size(api) < 2000000);
}

TEST(retention_removes_what_has_ended_and_nothing_in_use)
{
    server *api = start_server();
    json_t *finished = run_job(api, TRIANGLES);
    const char *queued = submit_long_job(api);
    api->options.flags = "--retention 1s --workers 0";
    restart_server(api);
    eventually(get(api, "/v1/jobs/%s", id_of(finished))->status == 404);
    eventually(get(api, "/v1/graphs/%s", text_at(finished, "graph_id"))->status == 404);
    expect(get(api, "/v1/graphs/%s", text_at(get_job(api, queued), "graph_id")), 200);
}

static void limit_file_size(const server *api, rlim_t bytes)
{
    struct rlimit limit;
    assert_return_code(prlimit(api->pid, RLIMIT_FSIZE, NULL, &limit), errno);
    limit.rlim_cur = FL_MIN(bytes, limit.rlim_max);
    assert_return_code(prlimit(api->pid, RLIMIT_FSIZE, &limit, NULL), errno);
}

TEST(a_full_disk_refuses_new_work_only_and_recovers)
{
    skip_unless_sqlite();
    server *api = start_server();
    json_t *kept = run_job(api, TRIANGLES), *spare = run_job(api, "[[1,2]]");
    const char *tables = all_tables(api, kept), *running = start_long_job(api);

    limit_file_size(api, 12 << 20);
    reply *answer;
    unsigned stored = 0;
    while ((answer = ask(api, .path = "/v1/graphs", .body = bulky_graph(500, stored)))->status ==
           201)
        assert_true(++stored < 100);
    assert_problem(answer, 507, "");
    assert_int_equal(json_array_size(at(get(api, "/v1/graphs")->json, "graphs")), 3 + stored);
    assert_problem(ask(api, .path = "/v1/jobs", .body = bulky_graph(13000, 0)), 507, "");

    assert_string_equal(all_tables(api, kept), tables);
    cancel_job(api, running);
    expect(delete_at(api, "/v1/jobs/%s", id_of(spare)), 204);

    limit_file_size(api, RLIM_INFINITY);
    eventually(ask(api, .path = "/v1/graphs", .body = bulky_graph(500, stored))->status == 201);
    run_job(api, TRIANGLES);
    stop_server(api);
    assert_string_equal(run_sql(api->options.database, "PRAGMA integrity_check"), "ok");
}

TEST(a_queued_job_waits_for_room_on_disk)
{
    skip_unless_sqlite();
    server *api = start_server(.flags = "--workers 1");
    const char *blocker = start_long_job(api);
    const char *id = submit_job(api,
                                "{'graph_id':'%s','algorithm':'dynamics',"
                                "'params':{'frames':1000,'h':0.001,'T':5}}",
                                text_at(get_job(api, blocker), "graph_id"));
    limit_file_size(api, 4 << 20);
    cancel_job(api, blocker);
    eventually(is_resting(api));
    assert_true(json_is_null(at(get_job(api, id), "finished_at")));
    limit_file_size(api, RLIM_INFINITY);
    assert_matches(await_job(api, id), "{'status':'succeeded'}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_second_server_is_kept_off_the_file),
        API_TEST(a_newer_schema_is_left_alone),
        API_TEST(a_file_that_is_no_database_is_left_alone),
        API_TEST(a_damaged_chunk_gives_an_error_and_can_be_deleted),
        API_TEST(a_backup_is_taken_while_serving),
        API_TEST(deleting_gives_the_space_back),
        API_TEST(retention_removes_what_has_ended_and_nothing_in_use),
        API_TEST(a_full_disk_refuses_new_work_only_and_recovers),
        API_TEST(a_queued_job_waits_for_room_on_disk),
    };
    return run_api_tests(tests);
}

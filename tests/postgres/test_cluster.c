/* Several servers on one PostgreSQL, and what happens when some part of that fails. It stops and
 * starts PostgreSQL, so it runs under tests/postgres/with-postgres and beside no other test. */
#include "tests/api/harness.h"

#define SHORT_LEASE "--lease 1 --workers 2 --threads 1"

static long sql_count(const char *database, const char *from)
{
    return strtol(run_sql(database, text("SELECT count(*) FROM %s", from)), NULL, 10);
}

/* `action` is RESTART, STOP or START. */
static void control_postgres(const char *action)
{
    output_of("$FAULTLINE_TEST_POSTGRES_%s > /dev/null 2>&1", action);
}

static bool is_ready(server *api)
{
    return get(api, "/readyz")->status == 200;
}

static bool is_idle(server *api)
{
    return strstr(get(api, "/metrics")->body.bytes, "\nfaultline_workers_busy 0\n") != NULL;
}

static void assert_password_is_not_in(const char *output)
{
    char password[128];
    assert_int_equal(
        sscanf(getenv("FAULTLINE_TEST_POSTGRES") ?: "", "postgresql://%*[^:]:%127[^@]", password),
        1);
    assert_null(strstr(output, password));
}

TEST(servers_that_start_together_migrate_once)
{
    const char *database = fresh_database();
    server *servers[6];
    for (size_t i = 0; i < FL_COUNT(servers); i++)
        servers[i] = spawn_server((server_options){.database = database});
    for (size_t i = 0; i < FL_COUNT(servers); i++)
        run_job(await_server(servers[i]), "{'edges':" TRIANGLES "}");
    assert_int_equal(sql_count(database, "faultline_schema"), 1);
    assert_int_equal(sql_count(database, "graphs"), 1);
}

/* The database itself notes every write that leaves a job ended. It takes its time over that, so
 * that on any machine the faults find workers in the middle of jobs. */
static const char AUDIT[] =
    "CREATE TABLE endings (id TEXT);"
    "CREATE FUNCTION note_ending() RETURNS trigger LANGUAGE plpgsql AS"
    " 'BEGIN INSERT INTO endings VALUES (NEW.id); PERFORM pg_sleep(0.08); RETURN NULL; END';"
    "CREATE TRIGGER audit AFTER UPDATE ON jobs FOR EACH ROW"
    " WHEN (OLD.finished_at > 0 OR NEW.finished_at > 0) EXECUTE FUNCTION note_ending()";

static void await_ended(const char *database, long count)
{
    eventually(sql_count(database, "jobs WHERE finished_at > 0") >= count);
}

TEST(each_job_is_published_once_through_a_kill_a_stall_and_a_restart)
{
    enum { JOBS = 500, SEEDS = 4 };
    const char *database = fresh_database();
    server *front = start_server(.database = database, .flags = "--workers 0");
    run_sql(database, AUDIT);
    const char *graph_id = id_of(upload(front, clique_ring_edges(10, 5)));
    for (int i = 0; i < JOBS; i++)
        submit_job(front, "{'graph_id':'%s','algorithm':'ser','params':{'seed':%d}}", graph_id,
                   i % SEEDS);
    server *servers[3];
    for (size_t i = 0; i < FL_COUNT(servers); i++)
        servers[i] = start_server(.database = database, .flags = SHORT_LEASE);

    await_ended(database, 50);
    kill_server(servers[0]);
    restart_server(servers[0]);

    await_ended(database, 150);
    control_postgres("RESTART");

    await_ended(database, 300);
    kill(servers[1]->pid, SIGSTOP);
    await_ended(database, JOBS);
    kill(servers[1]->pid, SIGCONT);
    eventually(is_ready(servers[1]) && is_idle(servers[1]));

    for (size_t i = 0; i < FL_COUNT(servers); i++) {
        stop_server(servers[i]);
        assert_password_is_not_in(server_log(servers[i]));
    }
    assert_true(sql_count(database, "jobs WHERE crashes > 0") > 0);
    assert_int_equal(sql_count(database, "jobs WHERE status = 'succeeded'"), JOBS);
    assert_int_equal(sql_count(database, "endings"), JOBS);
    assert_int_equal(sql_count(database, "chunks"), 1 + JOBS);
    assert_int_equal(sql_count(database, "(SELECT DISTINCT params, summary, bytes FROM jobs"
                                         " JOIN chunks ON storage = result_storage) AS results"),
                     SEEDS);
}

TEST(a_worker_that_stalls_past_its_lease_gives_way)
{
    const char *database = fresh_database();
    server *stalled = start_server(.database = database, .flags = SHORT_LEASE);
    const char *id = start_long_job(stalled);
    server *other = start_server(.database = database, .flags = SHORT_LEASE);

    kill(stalled->pid, SIGSTOP);
    eventually(!is_idle(other));
    kill(stalled->pid, SIGCONT);
    eventually(is_idle(stalled));
    cancel_job(stalled, id);
    eventually(is_idle(other));
}

/* The trigger holds the server inside the transaction of a submission until it is stopped. */
TEST(a_server_that_stalls_inside_a_transaction_loses_its_locks)
{
    const char *database = fresh_database();
    server *stalled = start_server(.database = database, .flags = "--workers 0");
    server *other = start_server(.database = database, .flags = "--workers 0");
    const char *graph_id = upload_json(other, TRIANGLES);
    run_sql(database, "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN"
                      " WHILE NOT EXISTS (SELECT FROM go) LOOP PERFORM pg_sleep(0.01); END LOOP;"
                      " RETURN NULL; END'; CREATE TABLE go ();"
                      "CREATE TRIGGER linger AFTER INSERT ON jobs EXECUTE FUNCTION linger()");
    const char *body = dump(json("{'graph_id':'%s'}", graph_id));
    connection *client = connect_to(stalled);
    transmit(client,
             text("POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s",
                  strlen(body), body));
    eventually(sql_count(database, "pg_stat_activity WHERE wait_event = 'PgSleep'") > 0);
    kill(stalled->pid, SIGSTOP);
    run_sql(database, "INSERT INTO go DEFAULT VALUES");

    reply *deleted = delete_at(other, "/v1/graphs/%s", graph_id);
    kill(stalled->pid, SIGCONT);
    expect(deleted, 204);
    assert_contains(receive_until(client, "\r\n"), "503");
    assert_int_equal(sql_count(database, "jobs"), 0);
}

TEST(waits_events_cancels_and_deletes_reach_across_servers)
{
    const char *database = fresh_database();
    server *front = start_server(.database = database, .flags = "--workers 0");
    server *worker = start_server(.database = database, .flags = "--workers 1");
    json_t *done = expect(post(front, "/v1/jobs?wait=100", "{'edges':" TRIANGLES "}"), 200);
    assert_matches(done, "{'status':'succeeded'}");
    assert_string_equal(all_tables(front, done), all_tables(worker, done));

    connection *events = begin_get(front, "/v1/events");
    const char *id = start_long_job(worker);
    receive_until(events, text("\"id\":\"%s\"", id));
    eventually(number_at(get_job(front, id), "progress") > 0);
    connection *waiting = begin_get(worker, "/v1/jobs/%s?wait=300", id);
    cancel_job(front, id);
    receive_until(waiting, "\"status\":\"cancelled\"");
    receive_until(events, "\"status\":\"cancelled\"");
    eventually(is_idle(worker));

    id = start_long_job(front);
    expect(delete_at(front, "/v1/jobs/%s", id), 204);
    eventually(is_idle(worker));

    /* Both servers have these in their caches. */
    const char *graph_id = text_at(done, "graph_id");
    expect(delete_at(front, "/v1/graphs/%s?cascade=true", graph_id), 204);
    expect(get(worker, "/v1/jobs/%s/partition", id_of(done)), 404);
    expect(get(worker, "/v1/graphs/%s/export", graph_id), 404);
}

TEST(an_outage_gives_503_and_heals)
{
    server *api = start_server();
    json_t *job = run_job(api, "{'edges':" TRIANGLES "}");
    control_postgres("STOP");
    reply *read = get(api, "/v1/jobs/%s", id_of(job));
    reply *write = post(api, "/v1/jobs", "{'edges':" TRIANGLES "}");
    reply *ready = get(api, "/readyz"), *alive = get(api, "/healthz");
    const char *refusal = refusal_to_start(.database = api->options.database);
    eventually(strstr(server_log(api), "store_unavailable"));
    control_postgres("START");

    assert_problem(read, 503, "PostgreSQL");
    assert_problem(write, 503, "PostgreSQL");
    expect(ready, 503);
    expect(alive, 200);
    assert_contains(refusal, "Cannot reach PostgreSQL");
    assert_password_is_not_in(text("%s%s%s", read->body.bytes, refusal, server_log(api)));

    eventually(is_ready(api));
    assert_same_json(get_job(api, id_of(job)), job);
    run_job(api, "{'edges':" TRIANGLES "}");
}

TEST(a_wrong_password_is_not_repeated)
{
    const char *refusal =
        refusal_to_start(.database = text("%s&password=hunter2", fresh_database()));
    assert_contains(refusal, "authentication failed");
    assert_null(strstr(refusal, "hunter2"));
}

TEST(copy_moves_a_file_with_its_ids)
{
    const char *file = scratch_path("single.db"), *database = fresh_database();
    server *single = start_server(.database = file);
    const char *graph_id = id_of(upload(single, ring_edges(100000)));
    json_t *job = run_on(single, graph_id, "leiden", "");
    single->options.flags = "--workers 0";
    restart_server(single);
    const char *queued = submit_job(single, "{'edges':" TRIANGLES "}");
    assert_password_is_not_in(
        output_of("%s copy --db '%s' --to '%s'", faultline_binary(), file, database));

    server *shared = start_server(.database = database);
    assert_same_json(get_job(shared, id_of(job)), job);
    assert_same_json(get(shared, "/v1/graphs")->json, get(single, "/v1/graphs")->json);
    assert_string_equal(all_tables(shared, job), all_tables(single, job));
    assert_matches(await_job(shared, queued), "{'status':'succeeded'}");
    assert_string_equal(
        id_of(expect(ask(shared, .path = "/v1/graphs", .body = ring_edges(100000)), 200)),
        graph_id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(servers_that_start_together_migrate_once),
        API_TEST(each_job_is_published_once_through_a_kill_a_stall_and_a_restart),
        API_TEST(a_worker_that_stalls_past_its_lease_gives_way),
        API_TEST(a_server_that_stalls_inside_a_transaction_loses_its_locks),
        API_TEST(waits_events_cancels_and_deletes_reach_across_servers),
        API_TEST(an_outage_gives_503_and_heals),
        API_TEST(a_wrong_password_is_not_repeated),
        API_TEST(copy_moves_a_file_with_its_ids),
    };
    return run_api_tests(tests);
}

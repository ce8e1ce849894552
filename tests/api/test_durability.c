/* What was acknowledged survives a crash at any moment, and a shutdown loses nothing. */
#include "tests/api/harness.h"

#include "core/random.h"

#include <sys/wait.h>
#include <unistd.h>

enum { KILLS = 50, MOST_STEPS = 12, RECIPES = 8 };

/* Something that the server acknowledged. A delete that got no answer may have gone either way. */
typedef struct {
    const char *path;
    int recipe; /* of a job, or -1 */
    unsigned nodes;
    enum { KEPT, IN_DOUBT, DELETED } fate;
} promise;

typedef struct {
    server *api;
    uint64_t random;
    promise promises[KILLS * MOST_STEPS];
    size_t count;
    unsigned uploads;
} ledger;

static reply *submit_recipe(server *api, int recipe)
{
    static const char *const queries[] = {"algorithm=auto&n_runs=32", "algorithm=leiden",
                                          "algorithm=ser&n_runs=32",
                                          "algorithm=information_dynamics"};
    return ask(api, .path = text("/v1/jobs?%s", queries[recipe % FL_COUNT(queries)]),
               .body = clique_ring_edges(4 + 3 * recipe, 5), .may_break = true);
}

static void note(ledger *book, const reply *answer, long status, promise made)
{
    if (answer->status == 0)
        return;
    expect(answer, status);
    made.path = header(answer, "Location");
    book->promises[book->count++] = made;
}

static unsigned draw(ledger *book, unsigned bound)
{
    return fl_below(fl_next_random(&book->random), bound);
}

/* False once the server is dead. */
static bool take_a_step(ledger *book)
{
    reply *answer;
    promise *old = &book->promises[draw(book, book->count)];
    unsigned kind = draw(book, 4);
    if (kind == 0 && book->count > 0 && old->fate == KEPT) {
        answer = ask(book->api, .method = "DELETE", .path = old->path, .may_break = true);
        old->fate = answer->status == 0 ? IN_DOUBT : DELETED;
        if (answer->status != 0)
            expect(answer, 204);
    } else if (kind == 1) {
        unsigned nodes = (draw(book, 8) == 0 ? 20000 : 3) + book->uploads++;
        answer = ask(book->api, .path = "/v1/graphs", .body = ring_edges(nodes), .may_break = true);
        note(book, answer, 201, (promise){.recipe = -1, .nodes = nodes});
    } else {
        int recipe = (int)draw(book, RECIPES);
        answer = submit_recipe(book->api, recipe);
        note(book, answer, 202, (promise){.recipe = recipe});
    }
    return answer->status != 0;
}

/* A child keeps the time, so that the blow lands anywhere in a request or a job. */
static void work_until_killed(ledger *book)
{
    useconds_t delay = 50 + draw(book, 1000U << draw(book, 6));
    pid_t killer = fork();
    assert_true(killer >= 0);
    if (killer == 0) {
        usleep(delay);
        _exit(kill(book->api->pid, SIGKILL));
    }
    for (int step = 0; step < MOST_STEPS && take_a_step(book);)
        step++;
    assert_int_equal(waitpid(killer, NULL, 0), killer);
    kill_server(book->api);
}

static bool is_idle(server *api)
{
    return matches(get(api, "/v1/jobs?status=queued")->json, json("{'jobs':[]}")) &&
           matches(get(api, "/v1/jobs?status=running")->json, json("{'jobs':[]}"));
}

static void assert_honoured(server *api, promise made, const char *const *undisturbed)
{
    reply *answer = get(api, "%s", made.path);
    if (made.fate == DELETED || (made.fate == IN_DOUBT && answer->status == 404)) {
        expect(answer, 404);
    } else if (made.recipe >= 0) {
        assert_string_equal(all_tables(api, expect(answer, 200)), undisturbed[made.recipe]);
    } else {
        const char *rows = get(api, "%s/export?format=csv", made.path)->body.bytes;
        assert_int_equal(occurrences(rows, "\n"), 1 + made.nodes);
    }
}

TEST(nothing_acknowledged_is_lost_to_fifty_kills)
{
    server *calm = start_server();
    const char *undisturbed[RECIPES];
    for (int recipe = 0; recipe < RECIPES; recipe++)
        undisturbed[recipe] =
            all_tables(calm, await_job(calm, id_of(submit_recipe(calm, recipe)->json)));

    ledger *book = scratch_bytes(sizeof *book);
    server *api = book->api = start_server(.flags = "--lease 1");
    for (int round = 1; round <= KILLS; round++) {
        work_until_killed(book);
        restart_server(api);
        if (round % 4 == 0 || round == KILLS) /* before a job can use up its five attempts */
            eventually(is_idle(api));
    }

    assert_true(book->count > 0);
    for (size_t i = 0; i < book->count; i++)
        assert_honoured(api, book->promises[i], undisturbed);
    assert_matches(get(api, "/v1/jobs?status=failed")->json, "{'jobs':[]}");
    stop_server(api);
    if (!on_postgres())
        assert_string_equal(run_sql(api->options.database, "PRAGMA integrity_check"), "ok");
}

static bool has_started_since(server *api, const char *id, const char *earlier)
{
    json_t *job = get_job(api, id);
    return matches(job, json("{'status':'running'}")) &&
           strcmp(text_at(job, "started_at"), earlier) != 0;
}

TEST(a_job_fails_after_five_crashes_and_a_shutdown_costs_none)
{
    server *api = start_server(.flags = "--lease 1");
    const char *id = submit_long_job(api), *started = "";
    for (int life = 0; life < 10; life++) {
        eventually(has_started_since(api, id, started));
        started = text_at(get_job(api, id), "started_at");
        if (life % 2 == 1)
            kill_server(api);
        restart_server(api);
    }
    json_t *job = await_job(api, id);
    assert_matches(job, "{'status':'failed'}");
    assert_contains(text_at(job, "error.detail"), "Five times");
}

TEST(a_shutdown_answers_those_who_wait)
{
    server *api = start_server();
    const char *id = start_long_job(api);
    connection *waiting[20], *events = begin_get(api, "/v1/events");
    for (size_t i = 0; i < FL_COUNT(waiting); i++)
        waiting[i] = begin_get(api, "/v1/jobs/%s?wait=300", id);
    connect_to(api); /* a client that says nothing holds up nobody */
    receive_until(events, id);
    receive_until(begin_get(api, "/healthz"), NULL); /* the earlier ones have been accepted */
    stop_server(api);
    receive_until(events, NULL);
    for (size_t i = 0; i < FL_COUNT(waiting); i++)
        assert_contains(receive_until(waiting[i], NULL), id);
}

TEST(a_job_that_skips_the_queue_is_as_durable_and_gives_the_same_tables)
{
    server *api = start_server();
    const char *body = text("{'graph_id':'%s','algorithm':'ser'}", add_sample(api, "karate"));
    json_t *queued = await_job(api, submit_job(api, "%s", body));
    json_t *instant = expect(post(api, "/v1/jobs?wait=30&include=", "%s", body), 200);
    assert_true(number_at(queued, "timings.queued_s") > 0);
    assert_true(number_at(instant, "timings.queued_s") == 0);

    kill_server(api);
    restart_server(api);
    assert_same_json(at(get_job(api, id_of(instant)), "summary"), at(queued, "summary"));
    assert_string_equal(all_tables(api, instant), all_tables(api, queued));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(nothing_acknowledged_is_lost_to_fifty_kills),
        API_TEST(a_job_fails_after_five_crashes_and_a_shutdown_costs_none),
        API_TEST(a_shutdown_answers_those_who_wait),
        API_TEST(a_job_that_skips_the_queue_is_as_durable_and_gives_the_same_tables),
    };
    return run_api_tests(tests);
}

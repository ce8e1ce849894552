/* Who is let in: keys, the loopback rule, Host, Origin and TLS. */
#include "tests/api/harness.h"

#define KEYS "FAULTLINE_API_KEYS=first-secret,second-secret FAULTLINE_READ_KEYS=reader-secret"

TEST(keys_guard_all_but_the_open_routes)
{
    static const char *const open[] = {"/healthz", "/readyz", "/openapi.yaml", "/"};
    static const char *const guarded[] = {"/v1/jobs",       "/v1/graphs", "/v1/samples",
                                          "/v1/algorithms", "/v1/events", "/metrics"};
    server *api = start_server(.environment = KEYS);
    for (size_t i = 0; i < FL_COUNT(open); i++)
        expect(get(api, "%s", open[i]), 200);
    for (size_t i = 0; i < FL_COUNT(guarded); i++) {
        reply *answer = get(api, "%s", guarded[i]);
        assert_problem(answer, 401, "Bearer");
        assert_contains(header(answer, "WWW-Authenticate"), "Bearer");
    }
    expect(get(api, "/v1/jobs/%032d", 0), 401);
    expect(post(api, "/v1/jobs", TRIANGLES), 401);
}

TEST(only_a_whole_key_will_do_and_none_is_logged)
{
    static const char *const wrong[] = {"", "first-secre", "first-secret2", "FIRST-SECRET",
                                        "first-secret,second-secret"};
    server *api = start_server(.environment = KEYS);
    for (size_t i = 0; i < FL_COUNT(wrong); i++) {
        api->key = wrong[i];
        assert_null(strstr(dump(expect(get(api, "/v1/jobs"), 401)), "-secre"));
    }
    api->key = "first-secret";
    run_job(api, TRIANGLES);
    api->key = "second-secret";
    run_job(api, TRIANGLES);
    stop_server(api);
    assert_null(strcasestr(server_log(api), "-secre"));
}

TEST(a_read_key_changes_nothing)
{
    server *api = start_server(.environment = KEYS);
    api->key = "first-secret";
    json_t *job = run_job(api, TRIANGLES);
    api->key = "reader-secret";
    rows_of(api, job, "partition");
    expect(get(api, "/metrics"), 200);
    assert_problem(post(api, "/v1/jobs", TRIANGLES), 403, "read");
    assert_problem(post(api, "/v1/graphs", TRIANGLES), 403, "read");
    assert_problem(post(api, "/v1/samples/karate", "{}"), 403, "read");
    assert_problem(post(api, text("/v1/jobs/%s/cancel", id_of(job)), "{}"), 403, "read");
    assert_problem(delete_at(api, "/v1/jobs/%s", id_of(job)), 403, "read");
    assert_problem(delete_at(api, "/v1/graphs/%s", text_at(job, "graph_id")), 403, "read");
}

TEST(without_keys_the_server_stays_on_loopback)
{
    assert_contains(refusal_to_start(.flags = "--listen 0.0.0.0:0"), "FAULTLINE_API_KEYS");
    assert_contains(
        refusal_to_start(.flags = "--listen 0.0.0.0:0", .environment = "FAULTLINE_API_KEYS=,"),
        "FAULTLINE_API_KEYS");
}

static reply *get_with(server *api, const char *line)
{
    return ask(api, .path = "/v1/jobs", .headers = {line});
}

TEST(a_foreign_host_is_refused_unless_keys_guard_the_server)
{
    server *api = start_server();
    expect(get_with(api, text("Host: localhost:%d", api->port)), 200);
    expect(get_with(api, "Host: [::1]:8080"), 200);
    assert_problem(get_with(api, "Host: graphs.example"), 403, "graphs.example");
    expect(get_with(api, "Host: localhost.example"), 403);
    expect(get_with(api, "Host: 127.0.0.1.example"), 403);

    api = start_server(.environment = KEYS);
    api->key = "reader-secret";
    expect(get_with(api, "Host: graphs.example"), 200);
}

TEST(a_foreign_origin_is_refused)
{
    server *api = start_server();
    expect(get_with(api, text("Origin: %s", api->url)), 200);
    expect(get_with(api, "Origin: null"), 403);
    expect(get_with(api, "Origin: http://127.0.0.1:1"), 403);
    reply *answer = ask(api, .path = "/v1/graphs", .body = blob_of(TRIANGLES),
                        .headers = {"Origin: https://other.example"});
    assert_problem(answer, 403, "--cors-origin");
    assert_null(header(answer, "Access-Control-Allow-Origin"));
    assert_matches(get(api, "/v1/graphs")->json, "{'graphs':[]}");
}

TEST(a_listed_origin_gets_cors)
{
    server *api = start_server(.flags = "--cors-origin https://a.example,https://b.example",
                               .environment = KEYS);
    const char *origin = "Origin: https://b.example";
    reply *preflight = ask(api, .method = "OPTIONS", .path = "/v1/jobs",
                           .headers = {origin, "Access-Control-Request-Method: POST",
                                       "Access-Control-Request-Headers: authorization"});
    expect(preflight, 204);
    assert_contains(header(preflight, "Access-Control-Allow-Origin"), "https://b.example");
    assert_contains(header(preflight, "Access-Control-Allow-Methods"), "POST");
    assert_non_null(strcasestr(header(preflight, "Access-Control-Allow-Headers"), "authorization"));

    reply *refused = get_with(api, origin);
    expect(refused, 401);
    assert_contains(header(refused, "Access-Control-Allow-Origin"), "https://b.example");

    api->key = "first-secret";
    reply *answer = ask(api, .path = "/v1/jobs", .body = blob_of(TRIANGLES), .headers = {origin});
    assert_contains(header(answer, "Access-Control-Expose-Headers"), "Location");
    assert_contains(header(answer, "Vary"), "Origin");
    expect(get_with(api, "Origin: https://b.example.org"), 403);
}

TEST(tls_is_served_from_a_certificate_and_a_key)
{
    skip_without_program("openssl");
    const char *certificate = scratch_path("certificate.pem"), *key = scratch_path("key.pem");
    output_of("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
              "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -out %s -keyout %s",
              certificate, key);
    server *api = start_server(.flags = text("--tls-cert %s --tls-key %s", certificate, key));
    assert_contains(api->url, "https://");
    api->authority = certificate;
    run_job(api, TRIANGLES);
    expect(get_with(api, text("Origin: %s", api->url)), 200);

    assert_contains(refusal_to_start(.flags = text("--tls-cert %s", certificate)), "--tls-key");
    assert_contains(
        refusal_to_start(.flags = text("--tls-cert %s --tls-key %s.gone", certificate, key)),
        "key.pem.gone");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(keys_guard_all_but_the_open_routes),
        API_TEST(only_a_whole_key_will_do_and_none_is_logged),
        API_TEST(a_read_key_changes_nothing),
        API_TEST(without_keys_the_server_stays_on_loopback),
        API_TEST(a_foreign_host_is_refused_unless_keys_guard_the_server),
        API_TEST(a_foreign_origin_is_refused),
        API_TEST(a_listed_origin_gets_cors),
        API_TEST(tls_is_served_from_a_certificate_and_a_key),
    };
    return run_api_tests(tests);
}

/* The protocol: methods, caching, compression, and clients that are slow, odd or gone. */
#include "tests/api/harness.h"

#include <poll.h>

/* Its `edges` table is some 16 MB, which is more than sockets buffer. */
static const char *job_with_a_long_table(server *api)
{
    fl_buffer list = {0};
    const char *padding = repeated("x", 1000);
    for (unsigned i = 0; i < 90; i++)
        for (unsigned j = 0; j < 90; j++)
            fl_buffer_format(&list, "a%u%s b%u%s\n", i, padding, j, padding);
    reply *answer =
        ask(api, .path = "/v1/jobs?algorithm=leiden&header=false", .body = keep_buffer(&list));
    return id_of(await_job(api, id_of(expect(answer, 202))));
}

TEST(an_unknown_route_or_method_is_a_problem)
{
    server *api = start_server();
    assert_problem(get(api, "/v1/nothing"), 404, "/v1/nothing");
    assert_problem(get(api, "/v1/jobs/%%FF%%FE"), 400, "UTF-8");
    assert_problem(get(api, "/v1/jobs?%%FF=1"), 400, "UTF-8");
    reply *answer = ask(api, .method = "PUT", .path = "/v1/jobs", .body = blob_of(TRIANGLES));
    assert_problem(answer, 405, "PUT");
    assert_contains(header(answer, "Allow"), "GET");
    assert_contains(header(answer, "Allow"), "POST");
}

TEST(a_nul_in_the_address_cuts_nothing_short)
{
    server *api = start_server();
    const char *id = id_of(run_job(api, TRIANGLES));
    assert_in_range(delete_at(api, "/v1/jobs/%s%%00x", id)->status, 400, 422);
    assert_in_range(get(api, "/v1/jobs/%s/partition?node=1%%00x", id)->status, 400, 422);
    get_job(api, id);
}

TEST(head_gives_the_headers_and_no_more)
{
    server *api = start_server();
    connection *link = connect_to(api);
    transmit(link, text("HEAD /v1/jobs/%s/edges HTTP/1.1\r\nHost: localhost\r\n"
                        "Connection: close\r\n\r\n",
                        id_of(run_job(api, TRIANGLES))));
    const char *answer = receive_until(link, NULL);
    assert_contains(answer, "200 OK");
    assert_string_equal(strstr(answer, "\r\n\r\n"), "\r\n\r\n");
}

TEST(a_body_of_unclear_length_is_refused)
{
    static const char *const framings[] = {
        "Content-Length: 7\r\nTransfer-Encoding: chunked\r\n\r\n7\r\n[[1,2]]\r\n0\r\n\r\n",
        "Transfer-Encoding: gzip\r\n\r\n[[1,2]]",
    };
    server *api = start_server();
    for (size_t i = 0; i < FL_COUNT(framings); i++) {
        connection *link = connect_to(api);
        transmit(link, text("POST /v1/graphs HTTP/1.1\r\nHost: localhost\r\n%s", framings[i]));
        assert_contains(receive_until(link, "\r\n"), "HTTP/1.1 4");
    }
}

TEST(a_finished_result_has_an_etag_for_each_form)
{
    server *api = start_server();
    const char *path = text("/v1/jobs/%s/edges", id_of(run_job(api, TRIANGLES)));
    const char *tag = header(get(api, "%s", path), "ETag");
    assert_non_null(tag);
    const char *known = text("If-None-Match: %s", tag);
    restart_server(api);
    reply *answer = ask(api, .path = path, .headers = {known});
    expect(answer, 304);
    assert_int_equal(answer->body.length, 0);
    expect(ask(api, .path = path, .headers = {known, "Accept: text/csv"}), 200);
    expect(ask(api, .path = text("%s?limit=1", path), .headers = {known}), 200);

    expect(delete_at(api, "%.*s", (int)(strrchr(path, '/') - path), path), 204);
    expect(ask(api, .path = path, .headers = {known}), 404);
    assert_null(header(get(api, "/v1/jobs/%s", submit_long_job(api)), "ETag"));
}

TEST(a_large_reply_is_gzipped_for_those_who_accept_it)
{
    server *api = start_server();
    json_t *job = run_on(api, id_of(upload(api, ring_edges(5000))), "leiden", "");
    const char *path = text("/v1/jobs/%s/edges", id_of(job));
    reply *plain = ask(api, .path = path, .headers = {"Accept-Encoding: gzip;q=0"});
    reply *packed = ask(api, .path = path, .headers = {"Accept-Encoding: br, gzip"});
    assert_null(header(plain, "Content-Encoding"));
    assert_contains(header(packed, "Content-Encoding"), "gzip");
    assert_contains(header(packed, "Vary"), "Accept-Encoding");
    assert_true(packed->body.length < plain->body.length / 4);

    const char *file = scratch_path("edges.gz");
    write_file(file, packed->body);
    assert_string_equal(output_of("gzip -dc %s", file), plain->body.bytes);
}

static bool has_answered(const connection *link)
{
    return poll(&(struct pollfd){.fd = link->socket, .events = POLLIN}, 1, 0) > 0;
}

/* True once the server has had enough. */
static bool trickle(connection *link)
{
    return has_answered(link) || !transmit(link, "x");
}

TEST(a_client_that_trickles_or_stalls_is_dropped)
{
    server *api = start_server(.flags = "--client-timeout 1 --min-rate 10K");
    connection *silent = connect_to(api), *in_headers = connect_to(api), *in_body = connect_to(api);
    transmit(in_headers, "GET /healthz HTTP/1.1\r\nHost: localhost\r\nX-Slow: ");
    transmit(in_body, "POST /v1/graphs HTTP/1.1\r\nHost: localhost\r\n"
                      "Content-Length: 1000000\r\n\r\n");
    run_job(api, "[[1,2]]");
    eventually(trickle(in_headers) + trickle(in_body) == 2);
    receive_until(silent, NULL);
    assert_matches(get(api, "/v1/graphs")->json, "{'graphs':[{'nodes':2}]}");
}

TEST(waiting_for_a_job_is_not_stalling)
{
    server *api = start_server(.flags = "--client-timeout 1 --workers 0");
    expect(post(api, "/v1/jobs?wait=2.2", TRIANGLES), 202);
}

static double memory_held(server *api)
{
    return metric(api, "faultline_memory_held_bytes");
}

TEST(a_client_that_leaves_or_stops_reading_holds_nothing)
{
    server *api = start_server(.flags = "--client-timeout 1");
    const char *id = job_with_a_long_table(api);
    connection *leaving = begin_get(api, "/v1/jobs/%s/edges", id);
    receive_until(leaving, "200 OK");
    hang_up(leaving);
    receive_until(begin_get(api, "/v1/jobs/%s/edges", id), "200 OK");

    leaving = connect_to(api);
    transmit(leaving, "POST /v1/graphs HTTP/1.1\r\nHost: localhost\r\n"
                      "Content-Length: 100\r\n\r\n1 2\n");
    hang_up(leaving);
    eventually(memory_held(api) == 0);
    assert_matches(get(api, "/v1/graphs")->json, "{'graphs':[{'nodes':180}]}");
}

TEST(a_download_outlives_a_delete)
{
    server *api = start_server();
    const char *id = job_with_a_long_table(api);
    connection *download = begin_get(api, "/v1/jobs/%s/edges", id);
    receive_until(download, "200 OK");
    expect(delete_at(api, "/v1/graphs/%s?cascade=true", text_at(get_job(api, id), "graph_id")),
           204);
    assert_true(memory_held(api) > 0);
    assert_int_equal(occurrences(receive_until(download, NULL), "\"source\""), 90 * 90);
    eventually(memory_held(api) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(an_unknown_route_or_method_is_a_problem),
        API_TEST(a_nul_in_the_address_cuts_nothing_short),
        API_TEST(head_gives_the_headers_and_no_more),
        API_TEST(a_body_of_unclear_length_is_refused),
        API_TEST(a_finished_result_has_an_etag_for_each_form),
        API_TEST(a_large_reply_is_gzipped_for_those_who_accept_it),
        API_TEST(a_client_that_trickles_or_stalls_is_dropped),
        API_TEST(waiting_for_a_job_is_not_stalling),
        API_TEST(a_client_that_leaves_or_stops_reading_holds_nothing),
        API_TEST(a_download_outlives_a_delete),
    };
    return run_api_tests(tests);
}

/* Requests through libcurl, on one kept connection a server, and bare sockets for the rest. */
#include "tests/api/contract.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static size_t collect(char *bytes, size_t size, size_t count, void *buffer)
{
    fl_buffer_append(buffer, bytes, size * count);
    return size * count;
}

static bool close_client(void *client)
{
    curl_easy_cleanup(client);
    return true;
}

static CURL *client_of(server *api)
{
    if (!api->client) {
        api->client = curl_easy_init();
        at_test_end(close_client, api->client);
    }
    CURL *curl = api->client;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    if (api->authority)
        curl_easy_setopt(curl, CURLOPT_CAINFO, api->authority);
    return curl;
}

static CURLcode perform(server *api, const request *sent, reply *answer)
{
    CURL *curl = client_of(api);
    struct curl_slist *lines = NULL;
    for (size_t i = 0; i < FL_COUNT(sent->headers) && sent->headers[i]; i++)
        lines = curl_slist_append(lines, sent->headers[i]);
    if (api->key)
        lines = curl_slist_append(lines, text("Authorization: Bearer %s", api->key));
    if (sent->body.bytes) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, sent->body.bytes);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)sent->body.length);
    }
    fl_buffer headers = {0}, body = {0};
    curl_easy_setopt(curl, CURLOPT_URL, text("%s%s", api->url, sent->path));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, sent->method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(strcmp(sent->method, "HEAD") == 0));
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, lines);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &headers);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    CURLcode code = curl_easy_perform(curl);
    curl_slist_free_all(lines);
    answer->headers = keep_buffer(&headers).bytes;
    answer->body = keep_buffer(&body);
    if (code == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer->status);
    return code;
}

static void parse_body(reply *answer)
{
    const char *type = header(answer, "Content-Type");
    if (!type || !strstr(type, "json") || header(answer, "Content-Encoding") ||
        answer->body.length == 0)
        return;
    json_error_t error;
    answer->json = keep(json_loadb(answer->body.bytes, answer->body.length,
                                   JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error));
    if (!answer->json)
        fail_with("%s %s: %s in %.900s", answer->method, answer->path, error.text,
                  answer->body.bytes);
}

reply *send_request(server *api, request sent)
{
    sent.method = sent.method ?: sent.body.bytes ? "POST" : "GET";
    reply *answer = scratch_bytes(sizeof *answer);
    *answer = (reply){.method = sent.method, .path = sent.path};
    CURLcode code = perform(api, &sent, answer);
    if (code != CURLE_OK && sent.may_break)
        return answer;
    if (code != CURLE_OK)
        fail_with("%s %.200s: %s", sent.method, sent.path, curl_easy_strerror(code));
    parse_body(answer);
    assert_keeps_contract(answer);
    return answer;
}

reply *get(server *api, const char *path, ...)
{
    return ask(api, .path = FORMATTED(text_from, path));
}

reply *delete_at(server *api, const char *path, ...)
{
    return ask(api, .method = "DELETE", .path = FORMATTED(text_from, path));
}

reply *post(server *api, const char *path, const char *json_format, ...)
{
    return ask(api, .path = path, .body = blob_of(FORMATTED(json_text_from, json_format)));
}

const char *header(const reply *answer, const char *name)
{
    const char *line = strcasestr(answer->headers, text("\n%s: ", name));
    if (!line)
        return NULL;
    const char *value = line + strlen(name) + strlen("\n: ");
    return text("%.*s", (int)strcspn(value, "\r\n"), value);
}

json_t *expect(const reply *answer, long status)
{
    if (answer->status != status)
        fail_with("%s %.200s gave %ld, not %ld: %.900s", answer->method, answer->path,
                  answer->status, status, answer->body.bytes);
    return answer->json;
}

json_t *assert_problem(const reply *answer, long status, const char *part)
{
    json_t *problem = expect(answer, status);
    assert_contains(header(answer, "Content-Type"), "application/problem+json");
    assert_matches(problem, "{'status':%ld}", status);
    assert_contains(text_at(problem, "detail"), part);
    return problem;
}

void hang_up(connection *link)
{
    if (link->socket >= 0)
        close(link->socket);
    link->socket = -1;
}

static bool finish_connection(void *subject)
{
    connection *link = subject;
    hang_up(link);
    fl_buffer_release(&link->received);
    return true;
}

connection *connect_to(const server *api)
{
    connection *link = scratch_bytes(sizeof *link);
    link->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    at_test_end(finish_connection, link);

    /* A small window, so that a client that stops reading soon holds up a long reply. */
    const int window = 64 * 1024;
    const struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(link->socket, SOL_SOCKET, SO_RCVBUF, &window, sizeof window);
    setsockopt(link->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const struct sockaddr_in address = {AF_INET, htons(api->port), {htonl(INADDR_LOOPBACK)}, {0}};
    assert_return_code(connect(link->socket, &address, sizeof address), errno);
    return link;
}

/* HTTP/1.0, so that the reply is not chunked and ends with the connection. */
connection *begin_get(const server *api, const char *path, ...)
{
    connection *link = connect_to(api);
    const char *key = api->key ? text("Authorization: Bearer %s\r\n", api->key) : "";
    assert_true(transmit(link, text("GET %s HTTP/1.0\r\nHost: 127.0.0.1\r\n%s\r\n",
                                    FORMATTED(text_from, path), key)));
    return link;
}

bool transmit(connection *link, const char *bytes)
{
    return send(link->socket, bytes, strlen(bytes), MSG_NOSIGNAL) == (ssize_t)strlen(bytes);
}

const char *receive_until(connection *link, const char *part)
{
    enum { PIECE = 64 * 1024 };
    fl_buffer *received = &link->received;
    for (double since = clock_seconds();;) {
        char *room = fl_buffer_room(received, PIECE);
        if (!room)
            fail_with("no memory for a reply");
        *room = '\0';
        if (part && strstr(received->bytes, part))
            break;
        ssize_t length = recv(link->socket, room, PIECE, 0);
        if (clock_seconds() - since >= PATIENCE_S || (length <= 0 && part))
            fail_with("%s never came after: %.900s", part ?: "the end", received->bytes);
        if (length <= 0)
            break;
        received->length += length;
    }
    return text("%s", received->bytes);
}

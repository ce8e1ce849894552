#include "http/dispatch.h"

#include "core/random.h"
#include "http/access.h"
#include "http/routes.h"
#include "http/send.h"
#include "support/json.h"
#include "support/log.h"

#include <inttypes.h>

/* A client that is still sending would see a broken pipe and no refusal, so we hear this much. */
enum { MAX_DISCARDED_BYTES = 64 << 20 };

void dispatch_connection(void *shared, struct MHD_Connection *connection, void **client,
                         enum MHD_ConnectionNotificationCode code)
{
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *client = pace_add(
            &((service *)shared)->clients,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else if (*client)
        pace_remove(*client);
}

void *dispatch_begin(void *shared, const char *target, struct MHD_Connection *connection)
{
    pace *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange *call = client ? exchange_new(shared, connection, target) : NULL;
    if (call)
        call->client = client;
    return call;
}

/* The client's own id, where it is safe to repeat, lets one request be traced across services. */
static void name_request(exchange *call)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    const char *given = request_header(call, "X-Request-Id");
    if (given && given[0] && strlen(given) < sizeof call->id && !given[strspn(given, safe)])
        snprintf(call->id, sizeof call->id, "%s", given);
    else
        snprintf(call->id, sizeof call->id, "%016" PRIx64, fl_mix(call->shared->next_request++));
}

static bool is_utf8(const char *text)
{
    return fl_utf8_prefix(fl_text_of(text)) == strlen(text);
}

static enum MHD_Result add_option(void *argument, enum MHD_ValueKind kind, const char *name,
                                  const char *value)
{
    (void)kind;
    exchange *call = argument;
    if (!name[0] && !value)
        return MHD_YES; /* between two ampersands */
    if (!is_utf8(name) || (value && !is_utf8(value))) {
        fl_set_error(&call->error, FL_MALFORMED, "malformed_url", "The query is not UTF-8.");
        return MHD_NO;
    }
    return options_add(&call->query, name, value ? value : "", &call->error) ? MHD_YES : MHD_NO;
}

static bool read_target(exchange *call, const char *path)
{
    if (strstr(call->target, "%00") || !is_utf8(path))
        return fl_fail(&call->error, FL_MALFORMED, "malformed_url",
                       "The URL must be UTF-8 without NUL characters.");
    MHD_get_connection_values(call->connection, MHD_GET_ARGUMENT_KIND, add_option, call);
    return call->error.status == FL_OK;
}

static uint64_t announced_length(const exchange *call)
{
    const char *length = request_header(call, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

/* Where the end of the body is in doubt, so is the start of the next request. */
static bool check_framing(exchange *call)
{
    const char *encoding = request_header(call, "Transfer-Encoding");
    if (encoding &&
        (strcasecmp(encoding, "chunked") != 0 || request_header(call, "Content-Length")))
        return fl_fail(&call->error, FL_MALFORMED, "malformed_framing",
                       "Send either Content-Length or \"Transfer-Encoding: chunked\".");
    return true;
}

static bool admit(exchange *call, const char *path)
{
    call->content = (body){.directory = store_spool_directory(call->shared->stored),
                           .limit = call->shared->chosen->max_body};
    return access_check_caller(call) && route_find(call, path) &&
           (call->matched->open || access_check_key(call)) && read_target(call, path) &&
           body_check_length(&call->content, announced_length(call), &call->error);
}

static enum MHD_Result refuse(exchange *call)
{
    reply_problem(call);
    return send_reply(call);
}

/* A reply from here closes the connection, so it is only for a body that we do not want. */
static enum MHD_Result on_headers(exchange *call, const char *path, const char *method)
{
    call->method = fl_duplicate(&call->arena, method, strlen(method) + 1, 1);
    if (!call->method)
        return MHD_NO;
    call->shared->requests_under_way++;
    name_request(call);
    pace_start_turn(call->client);
    if (!check_framing(call))
        return refuse(call);
    if (admit(call, path))
        return MHD_YES;
    bool spare_the_upload =
        request_header(call, "Expect") || announced_length(call) > MAX_DISCARDED_BYTES;
    return spare_the_upload ? refuse(call) : MHD_YES;
}

static enum MHD_Result on_data(exchange *call, const char *data, size_t size)
{
    pace_credit(call->client, size);
    /* Only a POST is read. Keeping the rest would let callers without a key fill the disk. */
    bool wanted = call->error.status == FL_OK && strcmp(call->method, "POST") == 0;
    if (wanted && body_append(&call->content, data, size, &call->error))
        return MHD_YES;
    body_release(&call->content);
    call->discarded_bytes += size;
    return call->discarded_bytes <= MAX_DISCARDED_BYTES ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_complete(exchange *call)
{
    pace_pause_turn(call->client);
    bool handled =
        call->error.status == FL_OK && call->matched->handle(call) && request_finish_query(call);
    body_release(&call->content);
    return handled ? send_reply(call) : refuse(call);
}

enum MHD_Result dispatch_request(void *shared, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *data,
                                 size_t *data_size, void **state)
{
    (void)shared, (void)connection, (void)version;
    exchange *call = *state;
    size_t size = *data_size;
    *data_size = 0;
    if (!call)
        return MHD_NO;
    if (!call->method)
        return on_headers(call, path, method);
    if (call->reply.status != 0)
        return MHD_NO; /* refused already */
    return size > 0 ? on_data(call, data, size) : on_complete(call);
}

/* The query stays out of the log: a careless client may have put a key there. */
static void record(const exchange *call, bool completed)
{
    enum { CLIENT_LEFT = 499 };
    unsigned status = call->reply.status ? call->reply.status : CLIENT_LEFT;
    double seconds = clock_seconds() - call->started;
    tally_add(&call->shared->requests, seconds, "method=\"%s\",route=\"%s\",status=\"%u\"",
              call->matched ? call->matched->method : "",
              call->matched ? call->matched->pattern : "", status);

    char path[256];
    snprintf(path, sizeof path, "%.*s", (int)strcspn(call->target, "?"), call->target);
    json_t *fields = json_pack("{s:s, s:o, s:o, s:i, s:I, s:o}", "request_id", call->id, "method",
                               json_from_bytes(call->method), "path", json_from_bytes(path),
                               "status", status, "bytes", (json_int_t)call->reply.bytes_sent,
                               "duration_s", json_from_seconds(seconds));
    if (!completed)
        json_object_set_new(fields, "interrupted", json_true());
    if (status >= 400 && call->error.code)
        json_object_set_new(fields, "code", json_string(call->error.code));
    if (status >= 500)
        json_object_set_new(fields, "detail", json_string(call->error.message));
    log_event(status >= 500 ? "error" : "info", "request", fields);
}

void dispatch_end(void *shared, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode code)
{
    (void)connection;
    exchange *call = *state;
    if (!call)
        return;
    if (call->method) {
        record(call, code == MHD_REQUEST_TERMINATED_COMPLETED_OK);
        ((service *)shared)->requests_under_way--;
    }
    pace_start_turn(call->client);
    exchange_free(call);
    *state = NULL;
}

#include "http/access.h"

#include "support/list.h"

#include <arpa/inet.h>
#include <sodium.h>

bool access_has_keys(const settings *chosen)
{
    const char *write_keys = chosen->api_keys, *read_keys = chosen->read_keys;
    fl_text key;
    return list_next(&write_keys, &key) || list_next(&read_keys, &key);
}

static bool names_loopback(const char *host)
{
    char name[64];
    size_t length = host[0] == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    snprintf(name, sizeof name, "%.*s", (int)length, host);
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0;
}

static bool is_own_origin(const char *origin, const char *host)
{
    const char *authority = strstr(origin, "://");
    return host && authority && strcasecmp(authority + 3, host) == 0;
}

static bool is_listed_origin(const char *origin, const char *list)
{
    fl_text listed;
    while (list_next(&list, &listed)) {
        listed.length -= listed.bytes[listed.length - 1] == '/'; /* as copied from a browser */
        if (fl_text_equal(listed, fl_text_of("*")) || fl_text_equal(listed, fl_text_of(origin)))
            return true;
    }
    return false;
}

bool access_check_caller(exchange *call)
{
    const settings *chosen = call->shared->chosen;
    const char *host = request_header(call, "Host"), *origin = request_header(call, "Origin");

    /* A foreign name that resolves to loopback is how DNS rebinding works. */
    if (host && call->shared->on_loopback && !access_has_keys(chosen) && !names_loopback(host))
        return fl_fail(&call->error, FL_FORBIDDEN, "foreign_host",
                       "Without keys this server answers only to localhost, not to \"%.80s\". "
                       "Set FAULTLINE_API_KEYS to use other names.",
                       host);
    if (!origin || is_own_origin(origin, host))
        return true;
    if (!is_listed_origin(origin, chosen->cors_origin))
        return fl_fail(&call->error, FL_FORBIDDEN, "foreign_origin",
                       "Pages from \"%.80s\" may not use this server; --cors-origin allows them.",
                       origin);
    reply_header(call, "Access-Control-Allow-Origin", "%s", origin);
    reply_header(call, "Access-Control-Expose-Headers",
                 "Location, ETag, Retry-After, X-Request-Id, Content-Disposition, Server-Timing");
    return true;
}

/* Compares hashes, all of them, so that the time tells nothing of any key, not even its length. */
static bool is_listed_key(const char *key, const char *list)
{
    unsigned char offered[crypto_generichash_BYTES], known[sizeof offered];
    crypto_generichash(offered, sizeof offered, (const unsigned char *)key, strlen(key), NULL, 0);
    bool found = false;
    for (fl_text each; list_next(&list, &each);) {
        crypto_generichash(known, sizeof known, (const unsigned char *)each.bytes, each.length,
                           NULL, 0);
        found |= sodium_memcmp(offered, known, sizeof offered) == 0;
    }
    return found;
}

bool access_check_key(exchange *call)
{
    static const char scheme[] = "Bearer ";
    const settings *chosen = call->shared->chosen;
    if (!access_has_keys(chosen))
        return true;
    const char *header = request_header(call, "Authorization"), *key = "";
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0)
        key = header + strlen(scheme) + strspn(header + strlen(scheme), " ");

    bool may_write = is_listed_key(key, chosen->api_keys);
    bool may_read = is_listed_key(key, chosen->read_keys);
    if (!may_write && !may_read) {
        reply_header(call, "WWW-Authenticate", "Bearer");
        return fl_fail(&call->error, FL_UNAUTHORIZED, "unauthorized",
                       "Send a valid key in the header \"Authorization: Bearer KEY\".");
    }
    bool reads = strcmp(call->method, "GET") == 0 || strcmp(call->method, "HEAD") == 0;
    return may_write || reads ||
           fl_fail(&call->error, FL_FORBIDDEN, "read_only_key",
                   "This key can only read; use one from FAULTLINE_API_KEYS.");
}

bool access_preflight(exchange *call)
{
    call->query.given_count = 0; /* that of the request to come */
    call->reply.status = MHD_HTTP_NO_CONTENT;
    reply_header(call, "Access-Control-Allow-Methods", "GET, HEAD, POST, DELETE");
    reply_header(call, "Access-Control-Allow-Headers",
                 "Authorization, Content-Type, Content-Encoding, Prefer, Idempotency-Key, "
                 "If-None-Match, X-Request-Id, Cache-Control, Last-Event-ID");
    reply_header(call, "Access-Control-Max-Age", "3600");
    return true;
}

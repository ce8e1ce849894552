#include "http/routes.h"

#include "http/access.h"
#include "http/handlers.h"

/* The first pattern that fits wins. */
static const route routes[] = {
    {"POST", "/v1/graphs", .handle = post_graph},
    {"GET", "/v1/graphs", .handle = list_graphs},
    {"GET", "/v1/graphs/{id}", .handle = get_graph},
    {"DELETE", "/v1/graphs/{id}", .handle = delete_graph},
    {"GET", "/v1/graphs/{id}/export", .handle = export_graph},
    {"GET", "/v1/samples", .handle = list_samples},
    {"POST", "/v1/samples/{name}", .handle = post_sample},
    {"GET", "/v1/algorithms", .handle = list_algorithms},
    {"POST", "/v1/jobs", .handle = post_job},
    {"GET", "/v1/jobs", .handle = list_jobs},
    {"GET", "/v1/jobs/{id}", .handle = get_job},
    {"DELETE", "/v1/jobs/{id}", .handle = delete_job},
    {"POST", "/v1/jobs/{id}/cancel", .handle = cancel_job},
    {"GET", "/v1/jobs/{id}/export", .handle = export_result},
    {"GET", "/v1/jobs/{id}/compare/{other}", .handle = compare_jobs},
    {"GET", "/v1/jobs/{id}/{table}", .handle = get_table},
    {"GET", "/v1/events", .handle = get_events},
    {"GET", "/metrics", .handle = get_metrics},
    {"GET", "/healthz", .handle = get_health, .open = true},
    {"GET", "/readyz", .handle = get_readiness, .open = true},
    {"GET", "/openapi.yaml", .handle = get_contract, .open = true},
    {"GET", "/", .handle = get_page, .open = true},
    {"GET", "/web/{file}", .handle = get_page, .open = true},
};

static const route preflight = {"OPTIONS", "*", .handle = access_preflight, .open = true};

/* A name in braces stands for one segment that is not empty. */
static bool fits(const char *pattern, const char *path, fl_text *arguments)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        *arguments = (fl_text){path, strcspn(path, "/")};
        if (arguments->length == 0)
            return false;
        path += arguments++->length;
        pattern = strchr(pattern, '}') + 1;
    }
    return *path == '\0';
}

static bool keep_arguments(exchange *call, const fl_text *arguments)
{
    for (size_t i = 0; i < MAX_PATH_ARGUMENTS && arguments[i].bytes; i++) {
        char *kept = fl_new(&call->arena, char, arguments[i].length + 1);
        if (!fl_arena_ok(&call->arena, &call->error))
            return false;
        call->arguments[i] = memcpy(kept, arguments[i].bytes, arguments[i].length);
    }
    return true;
}

bool route_find(exchange *call, const char *path)
{
    fl_text arguments[MAX_PATH_ARGUMENTS] = {0};
    const route *first = routes, *end = routes + FL_COUNT(routes);
    for (; first < end && !fits(first->pattern, path, arguments); first++)
        memset(arguments, 0, sizeof arguments);
    if (first == end)
        return fl_fail(&call->error, FL_NOT_FOUND, "no_such_route",
                       "There is nothing at %.200s; /openapi.yaml lists the routes.", path);

    const char *method = strcmp(call->method, "HEAD") == 0 ? "GET" : call->method;
    char allowed[64] = "";
    for (const route *each = first; each < end && strcmp(each->pattern, first->pattern) == 0;
         each++) {
        if (strcmp(each->method, method) == 0) {
            call->matched = each;
            return keep_arguments(call, arguments);
        }
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s, ", each->method);
    }
    reply_header(call, "Allow", "%sOPTIONS", allowed);
    if (strcmp(method, preflight.method) != 0)
        return fl_fail(&call->error, FL_NOT_ALLOWED, "method_not_allowed",
                       "%s does not take %.20s, only %sOPTIONS.", first->pattern, method, allowed);
    call->matched = &preflight;
    return true;
}

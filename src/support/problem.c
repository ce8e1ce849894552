#include "support/problem.h"

static const struct {
    unsigned status;
    const char *title;
} kinds[] = {
    [FL_OK] = {500, "Internal Server Error"},
    [FL_MALFORMED] = {400, "Bad Request"},
    [FL_INVALID] = {422, "Unprocessable Content"},
    [FL_UNSUPPORTED] = {415, "Unsupported Media Type"},
    [FL_TOO_LARGE] = {413, "Content Too Large"},
    [FL_UNAUTHORIZED] = {401, "Unauthorized"},
    [FL_FORBIDDEN] = {403, "Forbidden"},
    [FL_NOT_FOUND] = {404, "Not Found"},
    [FL_NOT_ALLOWED] = {405, "Method Not Allowed"},
    [FL_CONFLICT] = {409, "Conflict"},
    [FL_BUSY] = {429, "Too Many Requests"},
    [FL_UNAVAILABLE] = {503, "Service Unavailable"},
    [FL_DISK_FULL] = {507, "Insufficient Storage"},
    [FL_CANCELLED] = {409, "Conflict"},
    [FL_INTERNAL] = {500, "Internal Server Error"},
};

unsigned problem_status(const fl_error *error)
{
    return kinds[error->status].status;
}

json_t *problem_document(const fl_error *error)
{
    return json_pack("{s:s, s:s, s:i, s:s, s:s, s:s*, s:o*}", "type", "about:blank", "title",
                     kinds[error->status].title, "status", problem_status(error), "code",
                     error->code, "detail", error->message, "pointer",
                     error->pointer[0] ? error->pointer : NULL, "line",
                     error->line ? json_integer((json_int_t)error->line) : NULL);
}

json_t *warnings_document(const fl_warnings *warnings)
{
    json_t *list = json_array();
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(list, json_pack("{s:s, s:s}", "code", warnings->items[i].code,
                                              "message", warnings->items[i].message));
    return list;
}

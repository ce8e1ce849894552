#include "http/exchange.h"

#include "support/json.h"
#include "support/list.h"
#include "support/problem.h"

#include <faultline/faultline.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>

exchange *exchange_new(service *shared, struct MHD_Connection *connection, const char *target)
{
    fl_arena arena = {0};
    exchange *call = fl_new(&arena, exchange, 1);
    const char *kept = fl_duplicate(&arena, target, strlen(target) + 1, 1);
    if (!call || !kept) {
        fl_arena_release(&arena);
        return NULL;
    }
    call->shared = shared;
    call->connection = connection;
    call->started = clock_seconds();
    call->target = kept;
    call->arena = arena;
    return call;
}

static void drop_content(exchange *call)
{
    stream_free_owned(&call->reply.rest);
    call->reply.rest = NULL;
    fl_buffer_release(&call->reply.start);
}

void exchange_unpin(exchange *call)
{
    drop_content(call);
    for (size_t i = 0; i < MAX_OUTCOMES; i++) {
        pinned_result_free_owned(&call->results[i]);
        pinned_graph_free_owned(&call->graphs[i]);
        call->results[i] = NULL;
        call->graphs[i] = NULL;
    }
    reservation_release(&call->memory);
}

void exchange_free(exchange *call)
{
    exchange_unpin(call);
    body_release(&call->content);
    fl_arena_release(&call->arena);
}

const char *request_header(const exchange *call, const char *name)
{
    return MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

bool request_accepts(const exchange *call, const char *header, const char *item)
{
    fl_text each;
    for (const char *cursor = request_header(call, header); list_next(&cursor, &each);) {
        size_t length = strcspn(each.bytes, ";, ");
        if (length != strlen(item) || strncasecmp(each.bytes, item, length) != 0)
            continue;
        const char *quality = memmem(each.bytes, each.length, "q=", 2);
        return !quality || strtod(quality + 2, NULL) > 0;
    }
    return false;
}

bool request_finish_query(exchange *call)
{
    return options_finish(&call->query, &call->error);
}

bool request_page(exchange *call, store_page *page)
{
    enum { DEFAULT_LIMIT = 100, LONGEST_PAGE = 1000 };
    uint64_t limit = DEFAULT_LIMIT, cursor = 0;
    if (!option_count(&call->query, "limit", INT64_MAX, &limit, &call->error) ||
        !option_count(&call->query, "cursor", INT64_MAX, &cursor, &call->error))
        return false;
    if (limit == 0)
        return fl_fail(&call->error, FL_INVALID, "invalid_option",
                       "limit is 0; it must be an integer of at least 1.");
    limit = FL_MIN(limit, LONGEST_PAGE);
    *page = (store_page){.before = (int64_t)cursor, .limit = (uint32_t)limit + 1};
    return true;
}

heavy_turn heavy_turn_take(exchange *call, uint64_t bytes_of_work)
{
    enum { LIGHT_BYTES = 1 << 20 };
    if (bytes_of_work <= LIGHT_BYTES)
        return (heavy_turn){NULL};
    while (sem_wait(&call->shared->heavy_work) != 0)
        continue; /* interrupted */
    return (heavy_turn){&call->shared->heavy_work};
}

void heavy_turn_release(heavy_turn *turn)
{
    if (turn->taken)
        sem_post(turn->taken);
}

bool reply_reserve(exchange *call, uint64_t worst_case_bytes)
{
    store *stored = call->shared->stored;
    uint64_t pinned = 0, budget = call->shared->chosen->memory;
    for (size_t i = 0; i < MAX_OUTCOMES; i++) {
        pinned += call->graphs[i] ? call->graphs[i]->graph->arena.bytes : 0;
        pinned += call->results[i] ? call->results[i]->columns.arena.bytes : 0;
    }
    uint64_t rest = budget - FL_MIN(budget, pinned);
    return store_reserve(stored, FL_MIN(worst_case_bytes, rest), &call->memory, &call->error);
}

void reply_header(exchange *call, const char *name, const char *format, ...)
{
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);

    const char *kept = fl_duplicate(&call->arena, value, strlen(value) + 1, 1);
    if (kept && call->reply.header_count < MAX_REPLY_HEADERS) {
        call->reply.headers[call->reply.header_count].name = name;
        call->reply.headers[call->reply.header_count++].value = kept;
    }
}

bool reply_text(exchange *call, unsigned status, const char *content_type, const char *text)
{
    call->reply.status = status;
    call->reply.content_type = content_type;
    fl_buffer_print(&call->reply.start, text);
    return fl_buffer_ok(&call->reply.start, &call->error);
}

bool reply_json(exchange *call, unsigned status, json_t *document)
{
    json_print(&call->reply.start, document);
    json_decref(document);
    return reply_text(call, status, "application/json", "\n");
}

bool reply_stream(exchange *call, stream *content, const char *download_name)
{
    enum { SENDING_BYTES = 8 * STREAM_PIECE_BYTES }; /* the pieces, and zlib's state */
    if (!content)
        return false;
    call->reply.rest = content;
    uint64_t needed = content->held_bytes + SENDING_BYTES;
    if (needed < call->memory.bytes && !reply_reserve(call, needed))
        return false;
    if (content->file_extension)
        reply_header(call, "Content-Disposition", "attachment; filename=\"%s.%s\"", download_name,
                     content->file_extension);
    return reply_text(call, MHD_HTTP_OK, content->content_type, "");
}

bool reply_unchanged(exchange *call)
{
    static const unsigned char version[crypto_generichash_KEYBYTES] = FL_VERSION;
    unsigned char hash[crypto_generichash_BYTES_MIN];
    char tag[2 * sizeof hash + 2];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)call->target, strlen(call->target),
                       version, sizeof version);
    sodium_bin2hex(tag + 1, sizeof tag - 1, hash, sizeof hash);
    tag[0] = request_accepts(call, "Accept", "text/csv") ? 'c' : 'j';

    /* Weak, so that it holds with and without gzip. */
    reply_header(call, "ETag", "W/\"%s\"", tag);
    const char *known = request_header(call, "If-None-Match");
    if (!known || (!strstr(known, tag) && strcmp(known, "*") != 0))
        return false;
    call->query.given_count = 0; /* it was good when the tag was given out */
    call->reply.status = MHD_HTTP_NOT_MODIFIED;
    return true;
}

void reply_problem(exchange *call)
{
    size_t kept = 0;
    for (size_t i = 0; i < call->reply.header_count; i++) {
        const char *name = call->reply.headers[i].name;
        if (strcmp(name, "ETag") != 0 && strcmp(name, "Content-Disposition") != 0)
            call->reply.headers[kept++] = call->reply.headers[i];
    }
    call->reply.header_count = kept;
    exchange_unpin(call);

    fl_status status = call->error.status;
    if (status == FL_BUSY || status == FL_UNAVAILABLE || status == FL_DISK_FULL)
        reply_header(call, "Retry-After", "%d", status == FL_DISK_FULL ? 30 : 1);
    json_t *problem = problem_document(&call->error);
    json_object_set_new(problem, "request_id", json_string(call->id));
    reply_json(call, problem_status(&call->error), problem);
    call->reply.content_type = "application/problem+json";
}

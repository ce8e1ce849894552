/* One request and its reply. A handler reads the first and fills in the second, or fails with
 * `error`. Whatever it pins here stays until the last byte has gone out. */
#ifndef HTTP_EXCHANGE_H
#define HTTP_EXCHANGE_H

#include "http/body.h"
#include "http/pace.h"
#include "jobs/workers.h"
#include "results/results.h"
#include "support/telemetry.h"

#include <jansson.h>
#include <math.h>
#include <microhttpd.h>
#include <semaphore.h>
#include <stdatomic.h>

/* What all requests share. */
typedef struct {
    const settings *chosen;
    store *stored;
    watch_list *changes;
    workers *team;

    bool on_loopback;
    atomic_bool draining;
    atomic_uint requests_under_way;
    atomic_size_t connections;
    _Atomic uint64_t next_request; /* starts at random */
    sem_t heavy_work;
    pace_list clients;
    tally requests;
} service;

typedef struct exchange exchange;

typedef struct {
    const char *method, *pattern;
    bool (*handle)(exchange *call);
    bool open; /* needs no key */
} route;

enum { MAX_PATH_ARGUMENTS = 2, MAX_REPLY_HEADERS = 16, MAX_OUTCOMES = 2 };

struct exchange {
    service *shared;
    struct MHD_Connection *connection;
    pace *client;
    char id[65];
    double started;

    const char *target; /* the path and query, as sent */
    const char *method;
    const route *matched;
    const char *arguments[MAX_PATH_ARGUMENTS];
    options query;
    body content;
    uint64_t discarded_bytes;
    fl_error error;

    struct {
        unsigned status;
        const char *content_type;
        struct {
            const char *name, *value;
        } headers[MAX_REPLY_HEADERS];
        size_t header_count;
        fl_buffer start; /* the content, or the part before `rest` */
        stream *rest;
        uint64_t bytes_sent;
    } reply;

    pinned_graph *graphs[MAX_OUTCOMES];
    pinned_result *results[MAX_OUTCOMES];
    reservation memory;
    fl_arena arena;
};

exchange *exchange_new(service *shared, struct MHD_Connection *connection, const char *target);
void exchange_free(exchange *call);

/* Drops the content of the reply, and all that was pinned or reserved for it. */
void exchange_unpin(exchange *call);

/* NULL where the request has none. */
const char *request_header(const exchange *call, const char *name);

/* Whether a header that is a list, such as Accept, names `item` without q=0. */
bool request_accepts(const exchange *call, const char *header, const char *item);

/* Refuses the query keys that nobody has asked for. A handler calls it before it changes anything
 * or waits; otherwise it is called after the handler. */
bool request_finish_query(exchange *call);

/* Takes `limit` and `cursor`. The page is one longer, to tell whether another follows. */
bool request_page(exchange *call, store_page *page);

/* A turn at work that takes a core, so that many large requests do not all crawl together. */
typedef struct {
    sem_t *taken;
} heavy_turn;

heavy_turn heavy_turn_take(exchange *call, uint64_t bytes_of_work);
void heavy_turn_release(heavy_turn *turn);

/* Room to open streams on what is pinned; reply_stream() gives back what they did not take. A worst
 * case past the budget takes all of that, so that a result which was computed can be read. */
bool reply_reserve(exchange *call, uint64_t worst_case_bytes);

void reply_header(exchange *call, const char *name, const char *format, ...) FL_PRINTF(3);

/* These fail only when out of memory, or when given NULL by a call that has set `error`. */
bool reply_text(exchange *call, unsigned status, const char *content_type, const char *text);
bool reply_json(exchange *call, unsigned status, json_t *document); /* takes it */
bool reply_stream(exchange *call, stream *content, const char *download_name);

/* For a reply that follows from its URL and never changes. True if the client has it already, in
 * which case the reply is made. */
bool reply_unchanged(exchange *call);

/* Replaces any reply that was begun with `error`. */
void reply_problem(exchange *call);

#endif

#include "http/server.h"

#include "http/dispatch.h"

#include <errno.h>
#include <math.h>
#include <sodium.h>
#include <unistd.h>

enum { THREAD_STACK_BYTES = 1 << 20, CONNECTION_POOL_BYTES = 64 << 10 };

struct server {
    service shared;
    struct MHD_Daemon *daemon;
    int quiesced_socket;
    fl_arena arena;
};

static char *read_pem(const char *path, fl_arena *arena, fl_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fl_set_error(error, FL_INVALID, "invalid_flag", "Cannot read %s: %s.", path,
                     strerror(errno));
        return NULL;
    }
    enum { MAX_PEM_BYTES = 256 << 10 };
    char *text = fl_new(arena, char, MAX_PEM_BYTES + 1);
    if (fl_arena_ok(arena, error))
        text[fread(text, 1, MAX_PEM_BYTES, file)] = '\0';
    fclose(file);
    return text;
}

static bool start_daemon(server *self, int socket, fl_error *error)
{
    service *shared = &self->shared;
    const settings *chosen = shared->chosen;
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    struct MHD_OptionItem tls[4] = {{MHD_OPTION_END, 0, NULL}};
    if (chosen->tls_cert) {
        flags |= MHD_USE_TLS;
        tls[0] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_CERT, 0,
                                         read_pem(chosen->tls_cert, &self->arena, error)};
        tls[1] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_KEY, 0,
                                         read_pem(chosen->tls_key, &self->arena, error)};
        tls[2] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_PRIORITIES, 0,
                                         "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"};
        if (!tls[0].ptr_value || !tls[1].ptr_value)
            return false;
    }
    /* clang-format off */
    self->daemon = MHD_start_daemon(flags, 0, NULL, NULL, dispatch_request, shared,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_NOTIFY_CONNECTION, dispatch_connection, shared,
        MHD_OPTION_URI_LOG_CALLBACK, dispatch_begin, shared,
        MHD_OPTION_NOTIFY_COMPLETED, dispatch_end, shared,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)chosen->max_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)ceil(chosen->client_timeout),
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_POOL_BYTES,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_BYTES,
        MHD_OPTION_ARRAY, tls,
        MHD_OPTION_END);
    /* clang-format on */
    return self->daemon ||
           fl_fail(error, FL_UNAVAILABLE, "cannot_serve", "Cannot start the HTTP server.%s",
                   chosen->tls_cert ? " Are --tls-cert and --tls-key a matching pair in PEM?" : "");
}

server *server_start(const listener *socket, const settings *chosen, store *stored,
                     watch_list *changes, workers *team, fl_error *error)
{
    fl_arena arena = {0};
    FL_OWNED(server) self = fl_new(&arena, server, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    self->arena = arena;
    self->quiesced_socket = MHD_INVALID_SOCKET;
    self->shared = (service){
        .chosen = chosen,
        .stored = stored,
        .changes = changes,
        .team = team,
        .on_loopback = socket->on_loopback,
        .next_request = (uint64_t)randombytes_random() << 32,
        .clients = {chosen->client_timeout, (double)chosen->min_rate,
                    .lock = PTHREAD_MUTEX_INITIALIZER},
        .requests = {"faultline_http_requests_total", "Requests answered or broken off.",
                     "faultline_http_request_duration_seconds", "Time from first byte to last.",
                     .lock = PTHREAD_MUTEX_INITIALIZER},
    };
    sem_init(&self->shared.heavy_work, 0, (unsigned)FL_MAX(chosen->threads, 2));
    return start_daemon(self, socket->socket, error) ? fl_take(self) : NULL;
}

void server_maintain(server *self)
{
    self->shared.connections = pace_enforce(&self->shared.clients);
}

void server_drain(server *self)
{
    self->shared.draining = true;
    self->quiesced_socket = MHD_quiesce_daemon(self->daemon);
    shutdown(self->quiesced_socket, SHUT_RDWR); /* or new clients would hang in the backlog */
}

void server_free(server *self)
{
    if (self->daemon) {
        watch_close(self->shared.changes);
        double deadline = clock_seconds() + SERVER_LAST_REPLIES_S;
        while (self->shared.requests_under_way > 0 && clock_seconds() < deadline)
            usleep(2000);
        MHD_stop_daemon(self->daemon);
    }
    if (self->quiesced_socket != MHD_INVALID_SOCKET)
        close(self->quiesced_socket);
    sem_destroy(&self->shared.heavy_work);
    tally_release(&self->shared.requests);
    fl_arena_release(&self->arena);
}

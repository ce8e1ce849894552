/* The HTTP server: a thread for each connection, with plain blocking handlers. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include "http/listener.h"
#include "jobs/workers.h"

typedef struct server server;

/* Takes the socket. */
server *server_start(const listener *socket, const settings *chosen, store *stored,
                     watch_list *changes, workers *team, fl_error *error);

/* To be called every second or so. */
void server_maintain(server *self);

/* Takes no more connections, and tells the present ones to close after their next reply. */
void server_drain(server *self);

enum { SERVER_LAST_REPLIES_S = 3 };

/* Ends all waits, gives the replies under way that long, and stops once all handlers return. */
void server_free(server *self);
FL_DEFINE_OWNED(server, server_free)

#endif

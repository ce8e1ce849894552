/* The listening socket. */
#ifndef HTTP_LISTENER_H
#define HTTP_LISTENER_H

#include <faultline/error.h>

typedef struct {
    int socket;
    bool on_loopback;
    char address[128]; /* HOST:PORT as bound */
} listener;

/* `address` is HOST:PORT, with an IPv6 host in brackets. Port 0 picks a free one. With
 * `loopback_only`, any other host is refused before it is bound. */
bool listener_open(const char *address, bool loopback_only, listener *opened, fl_error *error);

#endif

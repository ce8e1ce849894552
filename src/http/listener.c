#include "http/listener.h"

#include <errno.h>
#include <faultline/memory.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct addrinfo addrinfo;
FL_DEFINE_OWNED(addrinfo, freeaddrinfo)

static addrinfo *resolve(const char *address, fl_error *error)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address || !colon[1] || strtol(colon + 1, NULL, 10) > UINT16_MAX) {
        fl_set_error(error, FL_INVALID, "invalid_flag",
                     "--listen is \"%s\"; it must be HOST:PORT, such as 127.0.0.1:8080.", address);
        return NULL;
    }
    int bracketed = address[0] == '[';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracketed,
             address + bracketed);

    addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int status = getaddrinfo(host, colon + 1, &hints, &found);
    if (status != 0)
        fl_set_error(error, FL_INVALID, "invalid_flag", "Cannot listen on %s: %s.", address,
                     gai_strerror(status));
    return found;
}

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    uint32_t host = ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr);
    return host >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

/* Connections inherit these. The kernel would queue megabytes for each slow client, outside the
 * memory budget and unseen by its pace. */
static bool set_options(int socket)
{
    const int yes = 1, unsent_bytes = 64 << 10;
    return setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
           setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof unsent_bytes) ==
               0;
}

static bool bind_and_name(const addrinfo *wanted, listener *opened)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[INET6_ADDRSTRLEN + 32], port[8];
    if (!set_options(opened->socket) ||
        bind(opened->socket, wanted->ai_addr, wanted->ai_addrlen) != 0 ||
        listen(opened->socket, SOMAXCONN) != 0 ||
        getsockname(opened->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(opened->address, sizeof opened->address,
             wanted->ai_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return true;
}

bool listener_open(const char *address, bool loopback_only, listener *opened, fl_error *error)
{
    FL_OWNED(addrinfo) found = resolve(address, error);
    if (!found)
        return false;
    opened->on_loopback = is_loopback(found->ai_addr);
    if (loopback_only && !opened->on_loopback)
        return fl_fail(error, FL_FORBIDDEN, "no_keys",
                       "Without keys the server listens on loopback only, not on %s. Set "
                       "FAULTLINE_API_KEYS, or pass --no-auth to let anybody in.",
                       address);

    opened->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (opened->socket >= 0 && bind_and_name(found, opened))
        return true;
    fl_set_error(error, FL_UNAVAILABLE, "cannot_listen",
                 "Cannot listen on %s: %s. Choose another address with --listen.", address,
                 strerror(errno));
    if (opened->socket >= 0)
        close(opened->socket);
    return false;
}

#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H

#include "http/exchange.h"

/* Sets `matched` and `arguments`, or fails with 404 or 405. */
bool route_find(exchange *call, const char *path);

#endif

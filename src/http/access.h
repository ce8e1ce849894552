/* Who may ask: keys, and the Host and Origin rules that keep other people's web pages from using a
 * visitor's browser to reach the server. */
#ifndef HTTP_ACCESS_H
#define HTTP_ACCESS_H

#include "http/exchange.h"

bool access_has_keys(const settings *chosen);

/* Also adds the CORS headers for an origin that is listed. */
bool access_check_caller(exchange *call);

bool access_check_key(exchange *call);

/* Answers OPTIONS. */
bool access_preflight(exchange *call);

#endif

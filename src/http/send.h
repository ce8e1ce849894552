/* Hands a reply to libmicrohttpd: whole if it is short, else a piece at a time, and gzipped where
 * that is welcome and worth it. */
#ifndef HTTP_SEND_H
#define HTTP_SEND_H

#include "http/exchange.h"

enum MHD_Result send_reply(exchange *call);

#endif

/* The life of a request, as libmicrohttpd's callbacks. Each runs on the connection's own thread and
 * takes the `service` as its first argument. */
#ifndef HTTP_DISPATCH_H
#define HTTP_DISPATCH_H

#include "http/exchange.h"

void dispatch_connection(void *shared, struct MHD_Connection *connection, void **client,
                         enum MHD_ConnectionNotificationCode code);
void *dispatch_begin(void *shared, const char *target, struct MHD_Connection *connection);
enum MHD_Result dispatch_request(void *shared, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *data,
                                 size_t *data_size, void **state);
void dispatch_end(void *shared, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode code);

#endif

/* What the PostgreSQL driver and its listener share. */
#ifndef STORE_POSTGRES_H
#define STORE_POSTGRES_H

#include "store/driver.h"

#include <libpq-fe.h>

/* The connection of postgres_driver.connect(). */
PGconn *postgres_link(void *connection);

void *postgres_listen(const database_config *config, message_handler handler, void *context,
                      fl_error *error);
void postgres_stop_listening(void *running);

#endif

/* A driver's connection with its prepared statements, for either dialect.
 *
 * SQL is written once. Where the dialects differ it says {SQLite text|PostgreSQL text}.
 */
#ifndef STORE_CONNECTION_H
#define STORE_CONNECTION_H

#include "store/driver.h"

typedef struct {
    const sql_driver *driver;
    void *handle;         /* NULL while it is closed */
    fl_buffer statements; /* found by their text */
    fl_arena texts;
    sql_value row[SQL_MAX_VALUES + 1];
} connection;

void connection_close(connection *self);

bool connection_run_script(connection *self, const char *text, fl_error *error);

/* These two leave a row in `row`, which is empty after the last. */
bool connection_query(connection *self, const char *text, const sql_value *arguments,
                      fl_error *error);
bool connection_next(connection *self, fl_error *error);

/* Drops the rows that are left. Queries and scripts begin with this. */
bool connection_finish(connection *self, int64_t *changed_rows, fl_error *error);

#endif

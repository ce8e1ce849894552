/* What the store needs from a database. One thread uses a connection at a time, and a connection
 * runs one statement at a time: execute, fetch some rows, finish. Parameters are $1, $2, ...
 */
#ifndef STORE_DRIVER_H
#define STORE_DRIVER_H

#include <faultline/text.h>

typedef enum { SQL_END, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BYTES } sql_type;

/* Lists of values close with SQL_END. NULL is text without bytes; other text ends with a NUL. */
typedef struct {
    sql_type type;
    int64_t integer;
    double real;
    const char *bytes;
    size_t length;
} sql_value;

enum { SQL_MAX_VALUES = 32 };

typedef enum {
    DATABASE_SERVED, /* created if it is missing */
    DATABASE_SOURCE, /* only read, perhaps while a server uses it */
    DATABASE_TARGET, /* filled by a copy, and created if it is missing */
} database_use;

typedef struct {
    const char *location;
    database_use use;
} database_config;

/* A NULL message says that some may have been missed. */
typedef void (*message_handler)(void *context, const char *message);

typedef struct {
    /* Whether several servers may write at once. If not, one connection does all the writing. */
    bool shared;

    void *(*connect)(const database_config *config, bool writer, fl_error *error);
    void (*disconnect)(void *connection);

    /* Statements without parameters or rows. */
    bool (*run_script)(void *connection, const char *text, fl_error *error);

    /* A statement lasts as long as its connection, and its arguments keep their types. */
    void *(*prepare)(void *connection, const char *text, const sql_value *arguments,
                     fl_error *error);
    bool (*execute)(void *connection, void *statement, const sql_value *arguments, fl_error *error);
    /* The row is empty after the last. */
    bool (*fetch)(void *connection, sql_value *row, fl_error *error);
    /* Does nothing where no statement is under way. */
    bool (*finish)(void *connection, int64_t *changed_rows, fl_error *error);

    /* Shared databases only. A handler hears of NULL about every second. */
    bool (*is_usable)(void *connection);
    void *(*listen)(const database_config *config, message_handler handler, void *context,
                    fl_error *error);
    void (*stop_listening)(void *listener);

    /* Files only, on the writer. make_room() comes before each write, and refuses `growth` that
     * with what is `to_come` would eat into the headroom. compact() gives a little space back,
     * outside a transaction. */
    bool (*make_room)(void *connection, uint64_t growth, uint64_t to_come, fl_error *error);
    bool (*compact)(void *connection, bool *more, fl_error *error);
} sql_driver;

#define SQL_CHANNEL "faultline"

extern const sql_driver sqlite_driver, postgres_driver;

#endif

/* Sessions on a pool of connections.
 *
 * A session remembers its first failure and does nothing after it, so a function runs all its
 * statements and checks once. What is not committed by the end of the scope is rolled back.
 *
 *     FL_AUTO(session) db = session_write(pool, (write_plan){0}, error);
 *     sql_change(&db, "DELETE FROM graphs WHERE id = $1", sql_text(id));
 *     return session_commit(&db);
 *
 * A thread has one session at a time on a database; waiting for a second could deadlock.
 */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/connection.h"

typedef struct database database;

/* Connects only when a session needs it. */
database *database_open(const char *location, database_use use, fl_error *error);
void database_close(database *self);
FL_DEFINE_OWNED(database, database_close)

/* Whether other servers may be using it. */
bool database_is_shared(const database *self);

/* Messages between the servers that share a database, the sender included. They may get lost. */
bool database_listen(database *self, message_handler handler, void *context, fl_error *error);
void database_broadcast(database *self, const char *message);

/* Gives a little free space back to the disk. */
bool database_compact(database *self, bool *more, fl_error *error);

typedef struct {
    uint64_t growth;  /* about how many bytes of new work it adds; 0 may use the headroom */
    uint64_t to_come; /* what its later transactions will add, so that it fails before it begins */
    bool lazy;        /* need not survive a power cut, unless a later write does */
    bool alone;       /* takes long, or must not fail for the sake of another: shares no commit */
} write_plan;

typedef struct {
    database *owner;
    connection *link;
    fl_error *error;
    bool failed;

    bool in_transaction, has_turn;
    bool joined; /* another session began the transaction */
    write_plan plan;
} session;

/* Each statement sees the latest commit. */
session session_read(database *self, fl_error *error);
/* All statements see the same commit. */
session session_snapshot(database *self, fl_error *error);
session session_write(database *self, write_plan plan, fl_error *error);

/* Both give the connection back. */
bool session_commit(session *db);
void session_release(session *db);

/* Fails the session unless it has failed already. */
#define session_fail(db, ...)                                                                      \
    ((db)->failed ? (void)0 : fl_set_error((db)->error, __VA_ARGS__), (db)->failed = true, false)

/* The first row, valid until the next call on the session; NULL for none or a failure. */
const sql_value *sql_query_with(session *db, const char *text, const sql_value *arguments);
const sql_value *sql_next(session *db);
/* How many rows it changed; 0 after a failure. */
int64_t sql_change_with(session *db, const char *text, const sql_value *arguments);
void sql_script(session *db, const char *text);

#define sql_query(db, ...) SQL_CALL(sql_query_with, db, __VA_ARGS__, {SQL_END})
#define sql_change(db, ...) SQL_CALL(sql_change_with, db, __VA_ARGS__, {SQL_END})
#define SQL_CALL(function, db, text, ...) function(db, text, (const sql_value[]){__VA_ARGS__})

static inline sql_value sql_integer(int64_t integer)
{
    return (sql_value){SQL_INTEGER, .integer = integer};
}

static inline sql_value sql_real(double real)
{
    return (sql_value){SQL_REAL, .real = real};
}

static inline sql_value sql_bytes(const void *bytes, size_t length)
{
    return (sql_value){SQL_BYTES, .bytes = bytes, .length = length};
}

/* What is not UTF-8 becomes NULL and so matches nothing, where PostgreSQL would refuse it. */
sql_value sql_text(const char *text);

/* A span of time, in the unit of store_now(). */
sql_value sql_seconds(double seconds);

/* Copies that outlive the session. NULL if it has failed, as it does for lack of memory. */
void *sql_keep(session *db, const void *bytes, size_t size, fl_arena *arena);
const char *sql_keep_text(session *db, sql_value value, fl_arena *arena);

#endif

/* The PostgreSQL driver. Values travel in binary, rows arrive one at a time, and no wait is without
 * end: a server that has gone silent is FL_UNAVAILABLE like one that is down.
 */
#ifdef WITH_POSTGRES
#include "store/postgres.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BOOL_OID = 16,
    BYTEA_OID = 17,
    INT8_OID = 20,
    INT4_OID = 23,
    TEXT_OID = 25,
    FLOAT8_OID = 701
};

/* The waits of a server, each longer than the one that it may be waiting for. */
static const double MAX_IDLE_S = 3, TRANSFER_IDLE_S = 60, LOCK_MARGIN_S = 2, SILENCE_MARGIN_S = 7;

typedef struct {
    fl_arena arena;
    PGconn *link;
    PGresult *result; /* holds the current row */
    bool busy;        /* results are still to come */
    bool broken;
    int64_t changed_rows;
    unsigned statement_count;
    int silence_ms;
} postgres_connection;

PGconn *postgres_link(void *connection)
{
    return ((postgres_connection *)connection)->link;
}

/* ---- Errors ---- */

static bool cut_off(postgres_connection *self, const char *reason, fl_error *error)
{
    self->broken = true;
    self->busy = false;
    return fl_fail(error, FL_UNAVAILABLE, "store_unavailable", "Cannot reach PostgreSQL: %.*s.",
                   (int)strcspn(reason, "\n"), reason);
}

static bool link_failed(postgres_connection *self, fl_error *error)
{
    return cut_off(self, PQerrorMessage(self->link), error);
}

static bool statement_failed(postgres_connection *self, fl_error *error)
{
    const char *state = PQresultErrorField(self->result, PG_DIAG_SQLSTATE);
    const char *reason = PQresultErrorField(self->result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !reason)
        return link_failed(self, error);
    if (strcmp(state, "53100") == 0)
        return fl_fail(error, FL_DISK_FULL, "disk_full",
                       "PostgreSQL's disk is full; delete jobs or graphs, or make room on it.");

    /* A lost connection, an idle or read-only transaction, a deadlock, a shortage, a lock that was
     * not given, a shutdown. After a failover, only a new connection finds the new primary. */
    static const char passing[][3] = {"08", "25", "40", "53", "55", "57"};
    for (size_t i = 0; i < FL_COUNT(passing); i++)
        if (strncmp(state, passing[i], 2) == 0)
            return cut_off(self, reason, error);
    return fl_fail(error, FL_INTERNAL, "store_failed", "PostgreSQL: %s.", reason);
}

/* ---- Statements ---- */

static bool await_result(postgres_connection *self, fl_error *error)
{
    for (int unsent; (unsent = PQflush(self->link)) != 0 || PQisBusy(self->link);) {
        if (unsent < 0)
            return link_failed(self, error);
        struct pollfd socket = {PQsocket(self->link), .events = unsent ? POLLIN | POLLOUT : POLLIN};
        int ready = poll(&socket, 1, self->silence_ms);
        if (ready == 0 || (ready < 0 && errno != EINTR))
            return cut_off(self, "it does not answer", error);
        if (!PQconsumeInput(self->link))
            return link_failed(self, error);
    }
    return true;
}

/* Moves on to the next row, or with `to_end` past all, until the statement is over. */
static bool advance(postgres_connection *self, bool to_end, fl_error *error)
{
    bool ok = true;
    fl_error later;
    while (self->busy) {
        PQclear(fl_take(self->result));
        if (!await_result(self, ok ? error : &later))
            return false;
        self->result = PQgetResult(self->link);
        self->busy = self->result != NULL;
        if (!self->busy)
            break;
        ExecStatusType status = PQresultStatus(self->result);
        if (status == PGRES_SINGLE_TUPLE && !to_end)
            break;
        if (status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE)
            ok = statement_failed(self, ok ? error : &later);
        else
            self->changed_rows = strtoll(PQcmdTuples(self->result), NULL, 10);
    }
    return ok;
}

static bool sent(postgres_connection *self, int outcome, fl_error *error)
{
    self->busy = true;
    return outcome || link_failed(self, error);
}

static bool run_script(void *connection, const char *text, fl_error *error)
{
    postgres_connection *self = connection;
    if (self->broken)
        return cut_off(self, "the connection was lost", error);
    return sent(self, PQsendQuery(self->link, text), error) && advance(self, true, error);
}

/* A statement is its name. */
static void *prepare(void *connection, const char *text, const sql_value *arguments,
                     fl_error *error)
{
    static const Oid oids[] = {[SQL_INTEGER] = INT8_OID,
                               [SQL_REAL] = FLOAT8_OID,
                               [SQL_TEXT] = TEXT_OID,
                               [SQL_BYTES] = BYTEA_OID};
    postgres_connection *self = connection;
    Oid types[SQL_MAX_VALUES];
    int count = 0;
    for (; arguments[count].type != SQL_END; count++)
        types[count] = oids[arguments[count].type];

    enum { NAME_SIZE = 16 };
    char *name = fl_new(&self->arena, char, NAME_SIZE);
    if (!fl_arena_ok(&self->arena, error)) {
        self->broken = true;
        return NULL;
    }
    snprintf(name, NAME_SIZE, "s%u", self->statement_count++);
    bool ok = sent(self, PQsendPrepare(self->link, name, text, count, types), error) &&
              advance(self, true, error);
    return ok ? name : NULL;
}

static bool execute(void *connection, void *statement, const sql_value *arguments, fl_error *error)
{
    postgres_connection *self = connection;
    uint64_t numbers[SQL_MAX_VALUES];
    const char *values[SQL_MAX_VALUES];
    int lengths[SQL_MAX_VALUES], binary[SQL_MAX_VALUES], count = 0;
    for (const sql_value *each = arguments; each->type != SQL_END; each++, count++) {
        bool is_number = each->type == SQL_INTEGER || each->type == SQL_REAL;
        uint64_t bits = (uint64_t)each->integer;
        if (each->type == SQL_REAL)
            memcpy(&bits, &each->real, sizeof bits);
        numbers[count] = htobe64(bits);
        values[count] = is_number ? (const char *)&numbers[count] : each->bytes;
        lengths[count] = (int)(is_number ? sizeof bits : each->length);
        binary[count] = true;
    }
    return sent(self,
                PQsendQueryPrepared(self->link, statement, count, values, lengths, binary, true) &&
                    PQsetSingleRowMode(self->link),
                error);
}

static sql_value column_value(const PGresult *result, int column)
{
    if (PQgetisnull(result, 0, column))
        return (sql_value){.type = SQL_TEXT};
    Oid type = PQftype(result, column);
    sql_value value = {type == BYTEA_OID ? SQL_BYTES : SQL_TEXT,
                       .bytes = PQgetvalue(result, 0, column),
                       .length = (size_t)PQgetlength(result, 0, column)};
    if (type != BOOL_OID && type != INT4_OID && type != INT8_OID && type != FLOAT8_OID)
        return value;

    /* The only narrow integers are literals of ours, which are never negative. */
    uint64_t bits = 0;
    for (size_t i = 0; i < value.length; i++)
        bits = bits << 8 | (uint8_t)value.bytes[i];
    if (type != FLOAT8_OID)
        return (sql_value){SQL_INTEGER, .integer = (int64_t)bits};
    value = (sql_value){.type = SQL_REAL};
    memcpy(&value.real, &bits, sizeof bits);
    return value;
}

static bool fetch(void *connection, sql_value *row, fl_error *error)
{
    postgres_connection *self = connection;
    if (!advance(self, false, error))
        return false;
    int width = self->busy ? FL_MIN(PQnfields(self->result), SQL_MAX_VALUES) : 0;
    for (int column = 0; column < width; column++)
        row[column] = column_value(self->result, column);
    row[width] = (sql_value){SQL_END};
    return true;
}

static bool finish(void *connection, int64_t *changed_rows, fl_error *error)
{
    postgres_connection *self = connection;
    bool ok = advance(self, true, error);
    *changed_rows = self->changed_rows;
    return ok;
}

/* ---- Connecting ---- */

static void disconnect(void *connection)
{
    postgres_connection *self = connection;
    PQclear(self->result);
    PQfinish(self->link);
    fl_arena arena = self->arena;
    fl_arena_release(&arena);
}
FL_DEFINE_OWNED(postgres_connection, disconnect)

/* An idle connection has nothing to read, except the farewell of a server that has gone away. */
static bool is_usable(void *connection)
{
    postgres_connection *self = connection;
    struct pollfd socket = {PQsocket(self->link), .events = POLLIN};
    return !self->broken && PQtransactionStatus(self->link) == PQTRANS_IDLE &&
           poll(&socket, 1, 0) == 0;
}

/* libpq's messages quote a URL that it cannot parse, and the host, port and name of one that it
 * can. A password with a bare @ or / spills into those. */
static bool check_url(const char *url, fl_error *error)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool sound = options != NULL;
    for (const PQconninfoOption *each = options; sound && each->keyword; each++)
        if (each->val && strstr("host port dbname", each->keyword))
            sound = !strchr(each->val, '@');
    PQconninfoFree(options);
    return sound || fl_fail(error, FL_INVALID, "bad_database",
                            "The database URL is not postgresql://USER:PASSWORD@HOST:PORT/NAME; "
                            "percent-encode any @, /, ? or %% in the password.");
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

/* A server that is stopped inside a transaction loses its locks after `idle_s`. Plans are made
 * once, perhaps while the tables are tiny, so they are told to use the index that each has. */
static bool configure(postgres_connection *self, double idle_s, fl_error *error)
{
    char script[512];
    snprintf(script, sizeof script,
             "SET idle_in_transaction_session_timeout = %.0f; SET lock_timeout = %.0f;"
             "SET default_transaction_isolation = 'read committed';"
             "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;"
             "SELECT set_config('synchronous_commit', 'on', false)"
             " WHERE current_setting('synchronous_commit') = 'off'",
             idle_s * 1000, (idle_s + LOCK_MARGIN_S) * 1000);
    self->silence_ms = (int)((idle_s + SILENCE_MARGIN_S) * 1000);
    return run_script(self, script, error);
}

static void *connect_to_server(const database_config *config, bool writer, fl_error *error)
{
    (void)writer;
    if (!check_url(config->location, error))
        return NULL;
    fl_arena arena = {0};
    FL_OWNED(postgres_connection) self = fl_new(&arena, postgres_connection, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    self->arena = arena;

    /* What comes before the URL is a default that it may override. */
    const char *const keys[] = {"connect_timeout", "keepalives_idle", "fallback_application_name",
                                "dbname",          "client_encoding", NULL};
    const char *const values[] = {"3", "30", "faultline", config->location, "UTF8", NULL};
    self->link = PQconnectdbParams(keys, values, true);
    if (PQstatus(self->link) != CONNECTION_OK || PQsetnonblocking(self->link, true) != 0) {
        link_failed(self, error);
        return NULL;
    }
    PQsetNoticeProcessor(self->link, ignore_notice, NULL);
    double idle_s = config->use == DATABASE_SERVED ? MAX_IDLE_S : TRANSFER_IDLE_S;
    return configure(self, idle_s, error) ? fl_take(self) : NULL;
}

const sql_driver postgres_driver = {
    .shared = true,
    .connect = connect_to_server,
    .disconnect = disconnect,
    .run_script = run_script,
    .prepare = prepare,
    .execute = execute,
    .fetch = fetch,
    .finish = finish,
    .is_usable = is_usable,
    .listen = postgres_listen,
    .stop_listening = postgres_stop_listening,
};
#endif

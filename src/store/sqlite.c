/* The SQLite driver: a file in WAL mode, with one connection that writes and a few that read.
 *
 * Checkpoints are made here and only on the writer, because up to SQLite 3.51.2 a checkpoint that
 * races with a write on another connection can corrupt the file.
 */
#include "store/driver.h"
#include "store/headroom.h"
#include "support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    BUSY_MS = 5000,
    CHECKPOINT_BUSY_MS = 20, /* our readers are quick, and a backup is not worth waiting for */
    SPARE_PAGES = 32,        /* so few free pages are left for the next writes */
    MAX_VACUUM_PAGES = 512,
};

typedef struct {
    fl_arena arena;
    sqlite3 *handle;
    sqlite3_stmt *running;
    timestamp now; /* of the running statement; it never repeats or goes back */

    /* The writer's. */
    headroom room;
    uint64_t log_bytes;     /* in the WAL */
    uint64_t log_attempted; /* how much of that a checkpoint has been tried on */
    uint64_t promised;      /* growth granted to the open transaction */
    bool written;           /* since the last compact() */
} sqlite_connection;

static bool refuse_growth(fl_error *error)
{
    return fl_fail(error, FL_DISK_FULL, "disk_full",
                   "The database's disk is full; delete jobs or graphs, or make room on it.");
}

static bool check(sqlite_connection *self, int code, fl_error *error)
{
    /* Only ENOSPC is SQLITE_FULL. A quota or a limit on file size is a failed write. */
    if (code == SQLITE_IOERR_WRITE || code == SQLITE_IOERR_SHMSIZE)
        code = sqlite3_system_errno(self->handle) == EIO ? code : SQLITE_FULL;

    const char *reason = sqlite3_errmsg(self->handle);
    switch (code & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return true;
    case SQLITE_FULL:
        return refuse_growth(error);
    case SQLITE_NOMEM:
        fl_set_out_of_memory(error);
        return false;
    case SQLITE_NOTADB:
        return fl_fail(error, FL_INVALID, "foreign_database",
                       "The file is not a Faultline database; choose another --db.");
    case SQLITE_CORRUPT:
        return fl_fail(error, FL_INTERNAL, "damaged_data",
                       "The database file is damaged (%s); restore it from a backup.", reason);
    case SQLITE_BUSY:
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
    case SQLITE_PROTOCOL:
        return fl_fail(error, FL_UNAVAILABLE, "store_unavailable", "SQLite: %s.", reason);
    default:
        return fl_fail(error, FL_INTERNAL, "store_failed", "SQLite: %s.", reason);
    }
}

/* ---- Statements ---- */

static bool run_script(void *connection, const char *text, fl_error *error)
{
    sqlite_connection *self = connection;
    return check(self, sqlite3_exec(self->handle, text, NULL, NULL, NULL), error);
}

static void *prepare(void *connection, const char *text, const sql_value *arguments,
                     fl_error *error)
{
    (void)arguments;
    sqlite_connection *self = connection;

    /* To SQLite, $2 is a name and ?2 a position. */
    FL_AUTO(fl_buffer) numbered = {0};
    for (const char *at = text; *at; at++)
        fl_buffer_append(&numbered, *at == '$' ? "?" : at, 1);
    if (!fl_buffer_ok(&numbered, error))
        return NULL;

    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v3(self->handle, numbered.bytes, (int)numbered.length,
                                  SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    return check(self, code, error) ? statement : NULL;
}

static int bind_value(sqlite3_stmt *statement, int position, const sql_value *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, position, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, position, value->real);
    case SQL_BYTES:
        return sqlite3_bind_blob64(statement, position, value->bytes, value->length, SQLITE_STATIC);
    default:
        return sqlite3_bind_text64(statement, position, value->bytes, value->length, SQLITE_STATIC,
                                   SQLITE_UTF8);
    }
}

static bool execute(void *connection, void *statement, const sql_value *arguments, fl_error *error)
{
    sqlite_connection *self = connection;
    timestamp now = clock_timestamp();
    self->now = FL_MAX(now, self->now + 1);
    self->running = statement;
    for (int i = 0; arguments[i].type != SQL_END; i++)
        if (!check(self, bind_value(statement, i + 1, &arguments[i]), error))
            return false;
    return true;
}

static sql_value column_value(sqlite3_stmt *statement, int column)
{
    sql_value value = {.type = SQL_TEXT};
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return (sql_value){SQL_INTEGER, .integer = sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT:
        return (sql_value){SQL_REAL, .real = sqlite3_column_double(statement, column)};
    case SQLITE_BLOB:
        value = (sql_value){SQL_BYTES, .bytes = sqlite3_column_blob(statement, column)};
        break;
    default:
        value.bytes = (const char *)sqlite3_column_text(statement, column);
    }
    value.length = value.bytes ? (size_t)sqlite3_column_bytes(statement, column) : 0;
    return value;
}

static bool fetch(void *connection, sql_value *row, fl_error *error)
{
    sqlite_connection *self = connection;
    if (!check(self, sqlite3_step(self->running), error))
        return false;
    int width = sqlite3_data_count(self->running);
    for (int column = 0; column < width; column++)
        row[column] = column_value(self->running, column);
    row[width] = (sql_value){SQL_END};

    /* Reading a column can run out of memory. */
    return check(self, sqlite3_errcode(self->handle), error);
}

static bool finish(void *connection, int64_t *changed_rows, fl_error *error)
{
    sqlite_connection *self = connection;
    int code = sqlite3_reset(fl_take(self->running));
    *changed_rows = sqlite3_changes(self->handle);
    return check(self, code, error);
}

/* ---- Space ---- */

static bool read_pragma(sqlite_connection *self, const char *text, uint64_t *value, fl_error *error)
{
    sqlite3_stmt *statement = NULL;
    bool ok = check(self, sqlite3_prepare_v2(self->handle, text, -1, &statement, NULL), error) &&
              check(self, sqlite3_step(statement), error);
    *value = ok ? (uint64_t)sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return ok;
}

/* Called after each commit, in place of SQLite's own checkpoints. */
static int note_commit(void *connection, sqlite3 *handle, const char *name, int log_pages)
{
    (void)handle, (void)name;
    sqlite_connection *self = connection;
    self->log_bytes = (uint64_t)log_pages * PAGE_BYTES;
    self->log_attempted = self->log_attempted < self->log_bytes ? self->log_attempted : 0;
    self->written = true;
    return SQLITE_OK;
}

/* A failure loses nothing: the pages stay in the log until a later checkpoint. */
static void checkpoint(sqlite_connection *self, int mode)
{
    sqlite3_busy_timeout(self->handle, CHECKPOINT_BUSY_MS);
    if (sqlite3_wal_checkpoint_v2(self->handle, NULL, mode, NULL, NULL) == SQLITE_OK)
        self->log_bytes = 0;
    self->log_attempted = self->log_bytes;
    sqlite3_busy_timeout(self->handle, BUSY_MS);
}

static bool make_room(void *connection, uint64_t growth, uint64_t to_come, fl_error *error)
{
    sqlite_connection *self = connection;
    headroom *room = &self->room;
    if (room->file < 0)
        return true;

    headroom_measure(room);
    if (sqlite3_get_autocommit(self->handle)) {
        self->promised = 0;
        bool log_is_long = self->log_bytes - self->log_attempted + growth >= room->margin;
        if (log_is_long || room->disk_room < self->log_bytes + 2 * growth) {
            checkpoint(self, SQLITE_CHECKPOINT_RESTART);
            headroom_measure(room);
        }
    }
    if (growth == 0)
        return true;

    /* New pages go to the log and from there to the file, as those now in the log have yet to. */
    if (room->disk_room < self->log_bytes + 2 * (self->promised + growth) + to_come)
        return refuse_growth(error);
    if (room->file_limit != UINT64_MAX) {
        uint64_t pages, free_pages;
        if (!read_pragma(self, "PRAGMA page_count", &pages, error) ||
            !read_pragma(self, "PRAGMA freelist_count", &free_pages, error))
            return false;
        if ((pages - free_pages) * PAGE_BYTES + growth + to_come > room->file_limit)
            return refuse_growth(error);
    }
    self->promised += growth;
    return true;
}

static bool compact(void *connection, bool *more, fl_error *error)
{
    sqlite_connection *self = connection;
    uint64_t free_pages;
    if (!make_room(self, 0, 0, error) ||
        !read_pragma(self, "PRAGMA freelist_count", &free_pages, error))
        return false;

    bool idle = !self->written;
    *more = false;
    if (free_pages > SPARE_PAGES) {
        /* The pages that move pass through the log, which must stay within the margin. */
        uint64_t step = FL_MIN(MAX_VACUUM_PAGES, self->room.margin / PAGE_BYTES / 4 + SPARE_PAGES);
        char script[96];
        sqlite3_snprintf(sizeof script, script,
                         "PRAGMA synchronous = NORMAL; PRAGMA incremental_vacuum(%d)", (int)step);
        if (!run_script(self, script, error))
            return false;
        *more = free_pages > step + SPARE_PAGES;
    }

    /* A busy server keeps its log, since overwriting a file is quicker than extending it. */
    if (!*more && (idle || free_pages > SPARE_PAGES))
        checkpoint(self, SQLITE_CHECKPOINT_TRUNCATE);
    self->written = false;
    return true;
}

/* ---- Connecting ---- */

static void store_now(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    const sqlite_connection *self = sqlite3_user_data(context);
    sqlite3_result_int64(context, self->now);
}

static void disconnect(void *connection)
{
    sqlite_connection *self = connection;
    for (sqlite3_stmt *each; self->handle && (each = sqlite3_next_stmt(self->handle, NULL));)
        sqlite3_finalize(each);
    sqlite3_close(self->handle);
    headroom_close(&self->room);
    fl_arena arena = self->arena;
    fl_arena_release(&arena);
}
FL_DEFINE_OWNED(sqlite_connection, disconnect)

/* An absolute path is always a file to SQLite, which ":memory:" and "file:x" are not. */
static bool find_file(const database_config *config, char *path, fl_error *error)
{
    if (config->use != DATABASE_SOURCE) {
        int file = open(config->location, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file >= 0)
            close(file);
        else if (errno != EEXIST)
            return fl_fail(error, FL_INVALID, "bad_database", "Cannot create \"%s\": %m.",
                           config->location);
    }
    if (!realpath(config->location, path))
        return fl_fail(error, FL_INVALID, "bad_database", "Cannot open \"%s\": %m.",
                       config->location);
    return true;
}

static bool become_writer(sqlite_connection *self, database_use use, const char *path,
                          fl_error *error)
{
    if (use == DATABASE_SERVED && !headroom_open(&self->room, path, error))
        return false;

    /* The first two take effect only on an empty file. */
    if (!run_script(self,
                    "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF;"
                    "PRAGMA cache_size = -4096; PRAGMA journal_size_limit = 16777216",
                    error))
        return false;
    if (use == DATABASE_TARGET)
        return true;
    sqlite3_wal_hook(self->handle, note_commit, self);
    return run_script(self, "PRAGMA journal_mode = WAL", error);
}

/* The statistics put one lock around every allocation of every connection. */
static void skip_memory_statistics(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static void *connect_to_file(const database_config *config, bool writer, fl_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, skip_memory_statistics);
    char path[PATH_MAX];
    if (!find_file(config, path, error))
        return NULL;
    fl_arena arena = {0};
    FL_OWNED(sqlite_connection) self = fl_new(&arena, sqlite_connection, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    *self = (sqlite_connection){.arena = arena, .room.file = -1};

    /* Readers too open it for writing, as the first one may have to recover it from a crash. */
    if (sqlite3_open_v2(path, &self->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)) {
        fl_set_error(error, FL_UNAVAILABLE, "store_unavailable", "Cannot open \"%s\": %s.", path,
                     strerror(sqlite3_system_errno(self->handle)));
        return NULL;
    }
    sqlite3_extended_result_codes(self->handle, true);
    sqlite3_busy_timeout(self->handle, BUSY_MS);
    int code = sqlite3_create_function(self->handle, "store_now", 0,
                                       SQLITE_UTF8 | SQLITE_DETERMINISTIC, self, store_now, 0, 0);
    bool ok =
        check(self, code, error) && run_script(self, "PRAGMA temp_store = MEMORY", error) &&
        (writer ? become_writer(self, config->use, path, error)
                : run_script(self, "PRAGMA query_only = ON; PRAGMA cache_size = -512", error));
    return ok ? fl_take(self) : NULL;
}

const sql_driver sqlite_driver = {
    .connect = connect_to_file,
    .disconnect = disconnect,
    .run_script = run_script,
    .prepare = prepare,
    .execute = execute,
    .fetch = fetch,
    .finish = finish,
    .make_room = make_room,
    .compact = compact,
};

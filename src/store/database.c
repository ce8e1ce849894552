#include "store/database.h"

#include "store/turnstile.h"
#include "support/clock.h"

enum { POOL_SIZE = 8, MAX_SHARED_GROWTH = 64 << 10 };

/* For this long after a failure to connect, sessions fail at once instead of each in its turn. */
static const double RECONNECT_PAUSE_S = 0.1;

struct database {
    fl_arena arena;
    database_config config;
    const sql_driver *driver;
    void *listener;

    turnstile turns; /* guards `writer`, which only a file has */
    connection writer;

    pthread_mutex_t lock;
    pthread_cond_t returned;
    connection pool[POOL_SIZE];
    connection *idle[POOL_SIZE]; /* a stack, so a quiet server opens few */
    size_t idle_count;
    double reconnect_at;
    fl_error connect_error;
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The location may hold a password, so these messages do not quote it. */
static const sql_driver *choose_driver(const char *location, fl_error *error)
{
    if (starts_with(location, "postgresql://") || starts_with(location, "postgres://")) {
#ifdef WITH_POSTGRES
        return &postgres_driver;
#else
        fl_set_error(error, FL_UNSUPPORTED, "no_postgres",
                     "This build has no PostgreSQL support; install libpq-dev and build again.");
        return NULL;
#endif
    }
    if (!strstr(location, "://") && !strstr(location, "password="))
        return &sqlite_driver;
    fl_set_error(error, FL_INVALID, "bad_database",
                 "A database is the path of a file, or a URL that starts with postgresql://.");
    return NULL;
}

database *database_open(const char *location, database_use use, fl_error *error)
{
    const sql_driver *driver = choose_driver(location, error);
    if (!driver)
        return NULL;
    fl_arena arena = {0};
    database *self = fl_new(&arena, database, 1);
    database_config config = {fl_duplicate(&arena, location, strlen(location) + 1, 1), use};
    if (!fl_arena_ok(&arena, error)) {
        fl_arena_release(&arena);
        return NULL;
    }
    *self = (database){
        .arena = arena,
        .config = config,
        .driver = driver,
        .turns.lock = PTHREAD_MUTEX_INITIALIZER,
        .writer.driver = driver,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .returned = PTHREAD_COND_INITIALIZER,
        .idle_count = POOL_SIZE,
    };
    for (size_t i = 0; i < POOL_SIZE; i++) {
        self->pool[i].driver = driver;
        self->idle[i] = &self->pool[i];
    }
    return self;
}

void database_close(database *self)
{
    if (self->listener)
        self->driver->stop_listening(self->listener);
    for (size_t i = 0; i < POOL_SIZE; i++)
        connection_close(&self->pool[i]);
    connection_close(&self->writer); /* last, so that it makes the closing checkpoint */
    fl_arena arena = self->arena;
    fl_arena_release(&arena);
}

bool database_is_shared(const database *self)
{
    return self->driver->shared;
}

bool database_listen(database *self, message_handler handler, void *context, fl_error *error)
{
    self->listener = self->driver->listen(&self->config, handler, context, error);
    return self->listener != NULL;
}

/* On its own, because PostgreSQL commits the transactions that notify one at a time. */
void database_broadcast(database *self, const char *message)
{
    fl_error ignored;
    FL_AUTO(session) db = session_read(self, &ignored);
    sql_query(&db, "SELECT pg_notify('" SQL_CHANNEL "', $1)", sql_text(message));
}

/* ---- Connections ---- */

static bool ensure_connected(database *self, connection *link, fl_error *error)
{
    if (link->handle && (!self->driver->shared || self->driver->is_usable(link->handle)))
        return true;
    connection_close(link);

    pthread_mutex_lock(&self->lock);
    bool pausing = self->driver->shared && clock_seconds() < self->reconnect_at;
    if (pausing)
        *error = self->connect_error;
    pthread_mutex_unlock(&self->lock);
    if (pausing)
        return false;

    link->handle = self->driver->connect(&self->config, link == &self->writer, error);
    if (link->handle)
        return true;
    pthread_mutex_lock(&self->lock);
    self->reconnect_at = clock_seconds() + RECONNECT_PAUSE_S;
    self->connect_error = *error;
    pthread_mutex_unlock(&self->lock);
    return false;
}

static connection *borrow(database *self)
{
    pthread_mutex_lock(&self->lock);
    while (self->idle_count == 0)
        pthread_cond_wait(&self->returned, &self->lock);
    connection *link = self->idle[--self->idle_count];
    pthread_mutex_unlock(&self->lock);
    return link;
}

static void give_back(database *self, connection *link)
{
    pthread_mutex_lock(&self->lock);
    self->idle[self->idle_count++] = link;
    pthread_cond_signal(&self->returned);
    pthread_mutex_unlock(&self->lock);
}

bool database_compact(database *self, bool *more, fl_error *error)
{
    *more = false;
    if (self->driver->shared)
        return true;
    turnstile_enter(&self->turns, true);
    bool ok = ensure_connected(self, &self->writer, error) &&
              self->driver->compact(self->writer.handle, more, error);
    turnstile_leave(&self->turns, NULL);
    return ok;
}

/* ---- Sessions ---- */

session session_read(database *self, fl_error *error)
{
    session db = {.owner = self, .link = borrow(self), .error = error};
    db.failed = !ensure_connected(self, db.link, error);
    return db;
}

static void begin(session *db, const char *script)
{
    db->in_transaction = !db->failed;
    sql_script(db, script);
}

session session_snapshot(database *self, fl_error *error)
{
    session db = session_read(self, error);
    begin(&db, "BEGIN{| ISOLATION LEVEL REPEATABLE READ READ ONLY}");
    return db;
}

static session take_turn(database *self, write_plan plan, fl_error *error)
{
    plan.alone |= plan.growth > MAX_SHARED_GROWTH;
    session db = {self, &self->writer, error, .has_turn = true, .plan = plan};
    db.joined = turnstile_enter(&self->turns, plan.alone);
    if (db.joined)
        begin(&db, "SAVEPOINT joined");
    db.failed = db.failed || !ensure_connected(self, db.link, error) ||
                !self->driver->make_room(db.link->handle, plan.growth, plan.to_come, error);
    return db;
}

session session_write(database *self, write_plan plan, fl_error *error)
{
    session db = self->driver->shared ? session_read(self, error) : take_turn(self, plan, error);
    if (!db.joined)
        begin(&db, plan.lazy ? "{PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE"
                               "|BEGIN; SET LOCAL synchronous_commit = off}"
                             : "{PRAGMA synchronous = FULL; BEGIN IMMEDIATE|BEGIN}");
    return db;
}

/* Keeps or undoes the work of the session, and ends the transaction unless the next one will. */
static bool conclude(session *db, bool keep, fl_error *outcome, bool *riding)
{
    connection *link = db->link;
    if (db->joined &&
        !connection_run_script(link, keep ? "RELEASE joined" : "ROLLBACK TO joined", outcome))
        return false;

    /* A lazy transaction would not reach the disk in time for those who joined it. */
    bool durable = db->joined || !db->plan.lazy;
    *riding =
        keep && durable && db->has_turn && !db->plan.alone && turnstile_can_ride(&db->owner->turns);
    return *riding ||
           connection_run_script(link, keep || db->joined ? "COMMIT" : "ROLLBACK", outcome);
}

static bool end(session *db, bool keep)
{
    fl_error outcome, ignored;
    bool ok = true, riding = false;
    if (db->link->handle && !connection_finish(db->link, NULL, keep ? db->error : &ignored))
        keep = false;
    if (db->in_transaction && !conclude(db, keep, &outcome, &riding)) {
        ok = false;
        connection_run_script(db->link, "ROLLBACK", &ignored);
    }

    if (riding)
        ok = turnstile_ride(&db->owner->turns, &outcome);
    else if (db->has_turn)
        turnstile_leave(&db->owner->turns, ok ? NULL : &outcome);
    else
        give_back(db->owner, db->link);
    db->link = NULL;
    if (keep && !ok)
        *db->error = outcome;
    return keep && ok;
}

bool session_commit(session *db)
{
    db->failed = !end(db, !db->failed);
    return !db->failed;
}

void session_release(session *db)
{
    if (db->link)
        end(db, false);
}

/* ---- Statements ---- */

static const sql_value *current_row(const session *db)
{
    return db->failed || db->link->row[0].type == SQL_END ? NULL : db->link->row;
}

const sql_value *sql_query_with(session *db, const char *text, const sql_value *arguments)
{
    db->failed = db->failed || !connection_query(db->link, text, arguments, db->error);
    return current_row(db);
}

const sql_value *sql_next(session *db)
{
    db->failed = db->failed || !connection_next(db->link, db->error);
    return current_row(db);
}

int64_t sql_change_with(session *db, const char *text, const sql_value *arguments)
{
    int64_t changed_rows = 0;
    sql_query_with(db, text, arguments);
    db->failed = db->failed || !connection_finish(db->link, &changed_rows, db->error);
    return db->failed ? 0 : changed_rows;
}

void sql_script(session *db, const char *text)
{
    db->failed = db->failed || !connection_run_script(db->link, text, db->error);
}

sql_value sql_text(const char *text)
{
    size_t length = text ? strlen(text) : 0;
    if (!text || fl_utf8_prefix((fl_text){text, length}) < length)
        return (sql_value){.type = SQL_TEXT};
    return (sql_value){SQL_TEXT, .bytes = text, .length = length};
}

sql_value sql_seconds(double seconds)
{
    const double thousand_years = 3e10;
    return sql_integer((int64_t)(FL_MIN(seconds, thousand_years) * 1e6));
}

void *sql_keep(session *db, const void *bytes, size_t size, fl_arena *arena)
{
    void *copy = fl_duplicate(arena, bytes, size, 1);
    db->failed = db->failed || !fl_arena_ok(arena, db->error);
    return db->failed ? NULL : copy;
}

const char *sql_keep_text(session *db, sql_value value, fl_arena *arena)
{
    bool is_text = value.type == SQL_TEXT && value.bytes;
    return is_text ? sql_keep(db, value.bytes, value.length + 1, arena) : NULL;
}

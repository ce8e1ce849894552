/* Opening a store, its upkeep, and the news of changes. */
#include "store/internal.h"
#include "store/schema.h"

#include <libgen.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

static const double MAINTENANCE_S = 0.25; /* for each of its tasks */

/* ---- Changes ---- */

/* A message is the sender's origin, a letter for the kind of change, and the job's id if any. */
enum { KIND_AT = STORE_ID_SIZE - 1, PROGRESS = 'p', STATUS = 's' };

static void tell_listener(store *self, const char *job_id, bool progress_only)
{
    if (self->config.on_change)
        self->config.on_change(self->config.listener, job_id, progress_only);
}

void store_announce(store *self, const char *job_id, bool progress_only)
{
    tell_listener(self, job_id, progress_only);
    if (!database_is_shared(self->pool))
        return;
    char message[2 * STORE_ID_SIZE];
    snprintf(message, sizeof message, "%s%c%s", self->origin.text,
             progress_only ? PROGRESS : STATUS, job_id ? job_id : "");
    database_broadcast(self->pool, message);
}

static void hear(void *context, const char *message)
{
    store *self = context;
    if (!message || strlen(message) != KIND_AT + STORE_ID_SIZE)
        tell_listener(self, NULL, false);
    else if (strncmp(message, self->origin.text, KIND_AT) != 0)
        tell_listener(self, message + KIND_AT + 1, message[KIND_AT] == PROGRESS);
}

/* ---- Opening ---- */

static bool choose_spool_directory(store *self, const char *location, fl_error *error)
{
    bool shared = database_is_shared(self->pool);
    const char *temporary = getenv("TMPDIR");
    const char *path = !shared ? location : temporary && *temporary ? temporary : P_tmpdir;
    char *copy = fl_duplicate(&self->arena, path, strlen(path) + 1, 1);
    if (!fl_arena_ok(&self->arena, error))
        return false;
    self->spool_directory = shared ? copy : dirname(copy);
    return true;
}

/* The only server of a database knows that no write is under way. */
static bool expire_unfinished_writes(store *self, fl_error *error)
{
    FL_AUTO(session) db = session_write(self->pool, (write_plan){.lazy = true}, error);
    storage_expire_all(&db);
    return session_commit(&db);
}

store *store_open(const store_config *config, fl_error *error)
{
    if (sodium_init() < 0) {
        fl_set_error(error, FL_INTERNAL, "store_failed", "libsodium could not start.");
        return NULL;
    }
    fl_arena arena = {0};
    FL_OWNED(store) self = fl_new(&arena, store, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    self->arena = arena;
    self->config = *config;
    self->config.location = NULL;
    self->origin = id_random();
    self->memory = CACHE_OF(config->memory_bytes);
    self->pool = database_open(config->location, DATABASE_SERVED, error);

    bool ok = self->pool && choose_spool_directory(self, config->location, error) &&
              schema_migrate(self->pool, error) &&
              (database_is_shared(self->pool)
                   ? database_listen(self->pool, hear, self, error)
                   : queue_recover(self, error) && expire_unfinished_writes(self, error));
    return ok ? fl_take(self) : NULL;
}

void store_close(store *self)
{
    if (self->pool)
        database_close(self->pool);
    cache_release(&self->memory);
    fl_arena arena = self->arena;
    fl_arena_release(&arena);
}

const char *store_spool_directory(const store *self)
{
    return self->spool_directory;
}

bool store_ping(store *self, fl_error *error)
{
    FL_AUTO(session) db = session_read(self->pool, error);
    sql_query(&db, "SELECT version FROM faultline_schema");
    return session_commit(&db);
}

/* ---- Upkeep ---- */

static bool sweep(store *self, bool *more, fl_error *error)
{
    return storage_sweep(self->pool, more, error);
}

static bool compact(store *self, bool *more, fl_error *error)
{
    return database_compact(self->pool, more, error);
}

bool store_maintain(store *self, fl_error *error)
{
    bool ok = !database_is_shared(self->pool) || queue_recover(self, error);

    /* One that fails for want of space must not keep the others from making some. */
    bool (*const tasks[])(store *, bool *, fl_error *) = {retention_apply, sweep, compact};
    for (size_t i = 0; i < FL_COUNT(tasks); i++) {
        double deadline = clock_seconds() + MAINTENANCE_S;
        for (bool more = true; more && clock_seconds() < deadline;)
            if (!tasks[i](self, &more, error))
                ok = more = false;
    }
    if (atomic_exchange(&self->claim_put_off, false))
        tell_listener(self, NULL, false);
    return ok;
}

/* ---- Memory ---- */

bool store_reserve(store *self, uint64_t bytes, reservation *reserved, fl_error *error)
{
    reserved->owner = self;
    return cache_charge(&self->memory, &reserved->bytes, bytes, error);
}

void reservation_release(reservation *reserved)
{
    if (reserved->owner)
        cache_charge(&reserved->owner->memory, &reserved->bytes, 0, NULL);
}

memory_usage store_memory(store *self)
{
    return cache_usage(&self->memory);
}

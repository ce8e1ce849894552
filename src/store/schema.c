#include "store/schema.h"

#include "support/embed.h"

#include <inttypes.h>

EMBED(migration_001, "migrations/001_initial.sql");

static const char *const migrations[] = {migration_001};
enum { CURRENT_VERSION = FL_COUNT(migrations) };

/* 0 for an empty database. */
static int64_t read_version(session *db)
{
    const sql_value *row = sql_query(
        db, "SELECT count(*), count(CASE WHEN name = 'faultline_schema' THEN 1 END) FROM ("
            "{SELECT name FROM sqlite_master"
            "|SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()}) AS t");
    if (!row || row[0].integer == 0)
        return 0;

    row = row[1].integer ? sql_query(db, "SELECT version FROM faultline_schema") : NULL;
    int64_t version = row ? row[0].integer : 0;
    if (version < 1)
        (void)session_fail(db, FL_INVALID, "foreign_database",
                           "The database holds another program's tables and is not a Faultline "
                           "database; choose a new file or an empty database.");
    if (version > CURRENT_VERSION)
        (void)session_fail(db, FL_INVALID, "newer_schema",
                           "The database has schema version %" PRId64 ", newer than this "
                           "release's %d; upgrade Faultline.",
                           version, CURRENT_VERSION);
    return version;
}

bool schema_migrate(database *pool, fl_error *error)
{
    FL_AUTO(session) look = session_read(pool, error);
    read_version(&look);
    if (!session_commit(&look))
        return false;

    /* Of servers that start together, the first migrates and the others find it done. */
    FL_AUTO(session) db = session_write(pool, (write_plan){.alone = true}, error);
    sql_script(&db, "{|SELECT pg_advisory_xact_lock(hashtext('faultline_schema'))}");
    for (int64_t version = read_version(&db); !db.failed && version < CURRENT_VERSION; version++) {
        sql_script(&db, migrations[version]);
        sql_change(&db, "DELETE FROM faultline_schema");
        sql_change(&db, "INSERT INTO faultline_schema VALUES ($1)", sql_integer(version + 1));
    }
    return session_commit(&db);
}

void schema_require_current(session *db)
{
    if (read_version(db) != CURRENT_VERSION)
        (void)session_fail(db, FL_INVALID, "older_schema",
                           "The database is empty or from an earlier release; serve it once with "
                           "this release first.");
}

/* Backups and moves: one snapshot of a store, row by row, into an empty one in one transaction.
 *
 * Either end may be of either kind. Unfinished and discarded storage is left behind, and running
 * jobs arrive queued. Memory use is one row.
 */
#include "store/internal.h"
#include "store/schema.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

/* Both ends have the current schema, so their columns come in the same order. */
static void copy_table(session *from, session *to, const char *table, const char *query)
{
    const sql_value *row = to->failed ? NULL : sql_query(from, query);
    if (!row)
        return;
    FL_AUTO(fl_buffer) insert = {0};
    fl_buffer_format(&insert, "INSERT INTO %s VALUES (", table);
    for (size_t i = 0; row[i].type != SQL_END; i++)
        fl_buffer_format(&insert, "%s$%zu", i > 0 ? ", " : "", i + 1);
    fl_buffer_append(&insert, ")", 2);
    to->failed = !fl_buffer_ok(&insert, to->error);
    while (row && sql_change_with(to, insert.bytes, row))
        row = sql_next(from);
}

static bool transfer(const char *from_location, const char *to_location, fl_error *error)
{
    FL_OWNED(database) source = database_open(from_location, DATABASE_SOURCE, error);
    FL_OWNED(database) target = source ? database_open(to_location, DATABASE_TARGET, error) : NULL;
    if (!target)
        return false;
    FL_AUTO(session) from = session_snapshot(source, error);
    schema_require_current(&from);
    if (from.failed || !schema_migrate(target, error))
        return false;

    FL_AUTO(session) to = session_write(target, (write_plan){.alone = true}, error);
    sql_script(&to, "{|LOCK TABLE graphs, jobs IN EXCLUSIVE MODE}");
    if (sql_query(&to, "SELECT 1 FROM graphs LIMIT 1"))
        return fl_fail(error, FL_CONFLICT, "target_not_empty",
                       "The target already holds graphs; copy into an empty database.");
    copy_table(&from, &to, "graphs", "SELECT * FROM graphs ORDER BY sequence");
    copy_table(&from, &to, "jobs", "SELECT * FROM jobs ORDER BY sequence");
    copy_table(&from, &to, "chunks",
               "SELECT * FROM chunks WHERE NOT EXISTS "
               "(SELECT 1 FROM loose_storage WHERE id = chunks.storage)");
    if (!session_commit(&from))
        return false;
    sql_change(&to, "UPDATE jobs SET " JOB_BACK_IN_QUEUE " WHERE status = 'running'");
    sql_script(&to, "{|SELECT setval('graphs_sequence_seq', max(sequence)) FROM graphs;"
                    "SELECT setval('jobs_sequence_seq', max(sequence)) FROM jobs}");
    return session_commit(&to);
}

bool store_copy(const char *from_location, const char *to_location, fl_error *error)
{
    if (!strstr(to_location, "://"))
        return fl_fail(error, FL_INVALID, "bad_database",
                       "A copy goes to a postgresql:// URL; `faultline backup` writes a file.");
    return transfer(from_location, to_location, error);
}

/* Changes `partial`. */
static bool move_into_place(char *partial, const char *target_file, fl_error *error)
{
    if (rename(partial, target_file) != 0)
        return fl_fail(error, FL_INTERNAL, "store_failed", "Cannot write \"%s\": %m.", target_file);
    int folder = open(dirname(partial), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && fsync(folder) == 0;
    if (!synced)
        fl_set_error(error, FL_INTERNAL, "store_failed", "Cannot sync \"%s\": %m.", target_file);
    if (folder >= 0)
        close(folder);
    return synced;
}

bool store_backup(const char *location, const char *target_file, fl_error *error)
{
    if (strstr(target_file, "://"))
        return fl_fail(error, FL_INVALID, "bad_database",
                       "A backup goes to a file; `faultline copy` fills a PostgreSQL database.");
    if (access(target_file, F_OK) == 0)
        return fl_fail(error, FL_CONFLICT, "target_exists",
                       "\"%s\" exists already; back up to a new file.", target_file);

    /* The name appears only on a backup that is whole. */
    FL_AUTO(fl_buffer) partial = {0};
    fl_buffer_format(&partial, "%s.partial-%.8s", target_file, id_random().text);
    if (!fl_buffer_ok(&partial, error))
        return false;
    if (transfer(location, partial.bytes, error))
        return move_into_place(partial.bytes, target_file, error);
    unlink(partial.bytes);
    return false;
}

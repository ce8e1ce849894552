/* The numbered migrations, and the check that a database is ours and not from a later release. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "store/database.h"

/* Leaves a database that it refuses untouched. */
bool schema_migrate(database *pool, fl_error *error);

/* Fails the session unless the schema is the current one. */
void schema_require_current(session *db);

#endif

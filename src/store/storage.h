/* Encoded columns in checksummed chunks, under a storage id that is never used again.
 *
 * A write has two steps. Staging puts each full chunk in a transaction of its own, so that others
 * get their turn, and keeps the last. Attaching writes that one in the transaction that gives the
 * storage its owner, a graph or a job. So small data takes no transaction of its own.
 *
 * Storage without an owner is listed in `loose_storage`. A writer extends its entry's life with
 * each chunk, and the sweep takes only entries that have expired; so it spares the writes under way
 * on any server, and a writer that stalled for too long finds out before it attaches.
 */
#ifndef STORE_STORAGE_H
#define STORE_STORAGE_H

#include "store/codec.h"
#include "store/database.h"
#include "store/ids.h"

/* Starts as {0}. Declare it before the session that attaches it, so that it is released after. */
typedef struct {
    byte_sink sink;
    database *pool; /* NULL while nothing is staged */
    fl_error *error;
    store_id id;
    uint64_t size;
    int64_t chunk_count;
    fl_buffer tail;
} staged_storage;

bool storage_stage(database *pool, const fl_columns *columns, staged_storage *staged,
                   fl_error *error);

/* The id for the owner's row; NULL where nothing is staged. */
sql_value storage_id(const staged_storage *staged);

/* Does nothing where nothing is staged. */
void storage_attach(session *db, const staged_storage *staged);

/* Gives up the chunks, unless they have been attached and committed. */
void staged_storage_release(staged_storage *staged);

/* Hands the storage of an owner that is being deleted to the sweep. `id` may be empty. */
void storage_discard(session *db, const store_id *id);

/* The size of the encoding. */
uint64_t storage_size(session *db, const store_id *id);

/* Storage that is swept meanwhile reads as damaged, so the caller then asks after its owner. */
bool storage_load(database *pool, const store_id *id, uint64_t size, fl_columns *columns,
                  fl_error *error);

/* Deletes expired storage for a few milliseconds. Writes nothing where there is none. */
bool storage_sweep(database *pool, bool *more, fl_error *error);

/* For the start of a database's only server. */
void storage_expire_all(session *db);

#endif

#include "store/storage.h"

#include <inttypes.h>
#include <zlib.h>

/* A small write may have to wait for one chunk, which takes a millisecond or two. */
enum { CHUNK_BYTES = 1 << 20 };

static const double STAGING_LEASE_S = 60, SWEEP_TURN_S = 0.005;

/* Covers the chunk's place too, so one that lies under the wrong key is caught. */
static int64_t checksum(const store_id *id, int64_t number, const char *bytes, size_t size)
{
    uLong sum = crc32_z(0, (const Bytef *)id->text, strlen(id->text));
    sum = crc32_z(sum, (const Bytef *)&number, sizeof number);
    return (int64_t)crc32_z(sum, (const Bytef *)bytes, size);
}

/* ---- Writing ---- */

static void insert_tail(session *db, const staged_storage *staged)
{
    const fl_buffer *tail = &staged->tail;
    sql_change(db, "INSERT INTO chunks (storage, number, checksum, bytes) VALUES ($1, $2, $3, $4)",
               storage_id(staged), sql_integer(staged->chunk_count),
               sql_integer(checksum(&staged->id, staged->chunk_count, tail->bytes, tail->length)),
               sql_bytes(tail->bytes, tail->length));
}

/* The count shows whether a crash of the database has lost a lazily written chunk. */
#define STILL_STAGED " WHERE id = $1 AND chunk_count = $2 AND expires_at > 0"

static void require_staged(session *db, int64_t changed_rows)
{
    if (changed_rows == 0)
        (void)session_fail(db, FL_UNAVAILABLE, "store_unavailable",
                           "A large write to the database was interrupted; try again.");
}

static bool flush_chunk(staged_storage *staged)
{
    uint64_t to_come = staged->size - (uint64_t)(staged->chunk_count + 1) * CHUNK_BYTES;
    write_plan plan = {CHUNK_BYTES, to_come, .lazy = true};
    FL_AUTO(session) db = session_write(staged->pool, plan, staged->error);
    const char *lease = staged->chunk_count == 0
                            ? "INSERT INTO loose_storage VALUES ($1, $2 + 1, store_now() + $3)"
                            : "UPDATE loose_storage SET chunk_count = $2 + 1, expires_at = "
                              "store_now() + $3" STILL_STAGED;
    require_staged(&db, sql_change(&db, lease, storage_id(staged), sql_integer(staged->chunk_count),
                                   sql_seconds(STAGING_LEASE_S)));
    insert_tail(&db, staged);
    staged->chunk_count++;
    staged->tail.length = 0;
    return session_commit(&db);
}

static bool stage_bytes(byte_sink *sink, const void *bytes, size_t size)
{
    staged_storage *staged = (staged_storage *)sink;
    for (size_t done = 0, piece; done < size; done += piece) {
        if (staged->tail.length == CHUNK_BYTES && !flush_chunk(staged))
            return false;
        piece = FL_MIN(size - done, CHUNK_BYTES - staged->tail.length);
        fl_buffer_append(&staged->tail, (const char *)bytes + done, piece);
        if (!fl_buffer_ok(&staged->tail, staged->error))
            return false;
    }
    return true;
}

bool storage_stage(database *pool, const fl_columns *columns, staged_storage *staged,
                   fl_error *error)
{
    *staged =
        (staged_storage){{stage_bytes}, pool, error, id_ascending(), .size = codec_size(columns)};
    return fl_arena_ok(&columns->arena, error) && codec_encode(columns, &staged->sink);
}

sql_value storage_id(const staged_storage *staged)
{
    return sql_text(staged->pool ? staged->id.text : NULL);
}

void storage_attach(session *db, const staged_storage *staged)
{
    if (staged->chunk_count > 0)
        require_staged(db, sql_change(db, "DELETE FROM loose_storage" STILL_STAGED,
                                      storage_id(staged), sql_integer(staged->chunk_count)));
    if (staged->pool)
        insert_tail(db, staged);
}

/* Only the database knows whether a commit went through, and if it did the entry is gone. Should
 * this fail, the entry expires. */
void staged_storage_release(staged_storage *staged)
{
    fl_buffer_release(&staged->tail);
    if (staged->chunk_count == 0)
        return;
    fl_error ignored;
    FL_AUTO(session) db = session_write(staged->pool, (write_plan){.lazy = true}, &ignored);
    sql_change(&db, "UPDATE loose_storage SET expires_at = 0 WHERE id = $1", storage_id(staged));
    session_commit(&db);
}

/* ---- Reading ---- */

typedef struct {
    byte_source source;
    database *pool;
    const store_id *id;
    fl_error *error;
    int64_t next_number;
    fl_buffer *chunk;
    size_t position;
} chunk_reader;

static bool fetch_chunk(chunk_reader *reader)
{
    int64_t number = reader->next_number++;
    FL_AUTO(session) db = session_read(reader->pool, reader->error);
    const sql_value *row =
        sql_query(&db, "SELECT checksum, bytes FROM chunks WHERE storage = $1 AND number = $2",
                  sql_text(reader->id->text), sql_integer(number));
    if (!row)
        return !db.failed && damaged(reader->error, "chunk %" PRId64 " is missing", number);
    if (row[1].length == 0 ||
        row[0].integer != checksum(reader->id, number, row[1].bytes, row[1].length))
        return damaged(reader->error, "chunk %" PRId64 " fails its checksum", number);
    reader->chunk->length = reader->position = 0;
    fl_buffer_append(reader->chunk, row[1].bytes, row[1].length);
    return fl_buffer_ok(reader->chunk, reader->error);
}

static bool read_bytes(byte_source *source, void *bytes, size_t size)
{
    chunk_reader *reader = (chunk_reader *)source;
    for (size_t done = 0, piece; done < size; done += piece) {
        if (reader->position == reader->chunk->length && !fetch_chunk(reader))
            return false;
        piece = FL_MIN(size - done, reader->chunk->length - reader->position);
        memcpy((char *)bytes + done, reader->chunk->bytes + reader->position, piece);
        reader->position += piece;
    }
    return true;
}

uint64_t storage_size(session *db, const store_id *id)
{
    const sql_value *row =
        sql_query(db, "SELECT CAST(sum(length(bytes)) AS BIGINT) FROM chunks WHERE storage = $1",
                  sql_text(id->text));
    return row ? (uint64_t)row[0].integer : 0;
}

bool storage_load(database *pool, const store_id *id, uint64_t size, fl_columns *columns,
                  fl_error *error)
{
    FL_AUTO(fl_buffer) chunk = {0};
    chunk_reader reader = {{read_bytes, size}, pool, id, error, .chunk = &chunk};
    return codec_decode(&reader.source, columns, error);
}

/* ---- Sweeping ---- */

void storage_discard(session *db, const store_id *id)
{
    if (*id->text)
        sql_change(db, "INSERT INTO loose_storage VALUES ($1, 0, 0)", sql_text(id->text));
}

void storage_expire_all(session *db)
{
    sql_change(db, "UPDATE loose_storage SET expires_at = 0 WHERE expires_at > 0");
}

#define FIND_EXPIRED                                                                               \
    "SELECT id FROM loose_storage WHERE expires_at < store_now() ORDER BY expires_at LIMIT 1"

/* False if nothing is left to sweep. */
static bool sweep_chunk(session *db)
{
    const sql_value *row = sql_query(db, FIND_EXPIRED "{| FOR UPDATE SKIP LOCKED}");
    if (!row)
        return false;
    store_id id;
    id_copy(id.text, row[0].bytes);

    row = sql_query(db, "SELECT max(number) FROM chunks WHERE storage = $1", sql_text(id.text));
    int64_t last = row ? row[0].integer : 0;
    sql_change(db, "DELETE FROM chunks WHERE storage = $1 AND number = $2", sql_text(id.text),
               sql_integer(last));
    return sql_change(db,
                      last > 0 ? "UPDATE loose_storage SET expires_at = 0 WHERE id = $1"
                               : "DELETE FROM loose_storage WHERE id = $1",
                      sql_text(id.text)) > 0;
}

bool storage_sweep(database *pool, bool *more, fl_error *error)
{
    FL_AUTO(session) look = session_read(pool, error);
    *more = sql_query(&look, FIND_EXPIRED) != NULL;
    if (!session_commit(&look) || !*more)
        return !look.failed;

    FL_AUTO(session) db = session_write(pool, (write_plan){.lazy = true, .alone = true}, error);
    double deadline = clock_seconds() + SWEEP_TURN_S;
    do
        *more = sweep_chunk(&db);
    while (*more && clock_seconds() < deadline);
    return session_commit(&db);
}

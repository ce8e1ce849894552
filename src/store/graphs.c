/* Saving graphs, and reading their records. */
#include "store/contents.h"
#include "store/internal.h"
#include "support/json.h"

#include <faultline/partition.h>

bool graph_not_found(session *db, const char *id)
{
    return session_fail(db, FL_NOT_FOUND, "graph_not_found",
                        "There is no graph \"%.80s\"; upload it with POST /v1/graphs.", id);
}

/* ---- Saving ---- */

static void list_attributes(const fl_scalars *names, fl_buffer *out)
{
    fl_buffer_print(out, "[");
    for (uint32_t i = 0; i < names->count; i++) {
        fl_text text = fl_scalar_at(names, i).text;
        json_t *name = json_stringn(text.bytes, text.length);
        fl_buffer_print(out, i > 0 ? "," : "");
        json_print(out, name);
        json_decref(name);
    }
    fl_buffer_append(out, "]", 2);
}

static bool count_components(const fl_network *network, uint32_t *count, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    uint32_t *labels = fl_new(&scratch, uint32_t, network->node_count);
    if (!fl_arena_ok(&scratch, error))
        return false;
    *count = fl_components(network, NULL, labels);
    return true;
}

bool graph_stage(store *self, const pinned_graph *pinned, staged_graph *staged, fl_error *error)
{
    FL_AUTO(session) look = session_read(self->pool, error);
    bool stored = sql_query(&look, "SELECT 1 FROM graphs WHERE id = $1", sql_text(pinned->id));
    if (!session_commit(&look) || stored)
        return !look.failed;

    staged->pinned = pinned;
    list_attributes(&pinned->graph->attributes.names, &staged->attributes);
    FL_AUTO(fl_columns) columns = {0};
    contents_of_graph(pinned->graph, &columns);
    return fl_buffer_ok(&staged->attributes, error) &&
           count_components(&pinned->graph->network, &staged->components, error) &&
           storage_stage(self->pool, &columns, &staged->storage, error);
}

void staged_graph_release(staged_graph *staged)
{
    staged_storage_release(&staged->storage);
    fl_buffer_release(&staged->attributes);
}

uint64_t graph_growth(const staged_graph *staged)
{
    return staged->pinned ? ROW_BYTES + staged->storage.tail.length + staged->attributes.length : 0;
}

bool graph_insert(session *db, const staged_graph *staged)
{
    if (!staged->pinned)
        return false;
    const fl_graph *graph = staged->pinned->graph;
    bool created = sql_change(
        db,
        "INSERT INTO graphs (id, nodes, edges, self_loops, components, weighted, storage, "
        "attributes, created_at, saved_at) "
        "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, store_now(), store_now()) "
        "ON CONFLICT (id) DO NOTHING",
        sql_text(staged->pinned->id), sql_integer(graph->network.node_count),
        sql_integer(graph->network.edge_count), sql_integer(graph->self_loops),
        sql_integer(staged->components), sql_integer(graph->network.weights != NULL),
        storage_id(&staged->storage), sql_text(staged->attributes.bytes));
    if (created)
        storage_attach(db, &staged->storage);
    return created;
}

void graph_hold(session *db, const char *id)
{
    if (!sql_query(db, "SELECT 1 FROM graphs WHERE id = $1{| FOR KEY SHARE}", sql_text(id)))
        graph_not_found(db, id);
}

static bool try_to_save(store *self, const pinned_graph *pinned, bool *created, fl_error *error)
{
    FL_AUTO(staged_graph) staged = {0};
    if (!graph_stage(self, pinned, &staged, error))
        return false;
    write_plan plan = {.growth = graph_growth(&staged)};
    FL_AUTO(session) db = session_write(self->pool, plan, error);
    *created = graph_insert(&db, &staged);
    if (!*created && !sql_change(&db, "UPDATE graphs SET saved_at = store_now() WHERE id = $1",
                                 sql_text(pinned->id)))
        graph_not_found(&db, pinned->id);
    return session_commit(&db);
}

bool store_save_graph(store *self, const pinned_graph *pinned, bool *created, fl_error *error)
{
    /* A graph that was found stored can be deleted before the transaction begins. */
    while (!try_to_save(self, pinned, created, error))
        if (error->status != FL_NOT_FOUND)
            return false;
    return true;
}

/* ---- Records ---- */

#define SELECT_GRAPHS                                                                              \
    "SELECT id, sequence, nodes, edges, self_loops, components, weighted, attributes, created_at " \
    "FROM graphs "

static graph_record read_record(session *db, const sql_value *row, fl_arena *arena)
{
    graph_record record = {
        .sequence = row[1].integer,
        .nodes = (uint32_t)row[2].integer,
        .edges = (uint32_t)row[3].integer,
        .self_loops = (uint32_t)row[4].integer,
        .components = (uint32_t)row[5].integer,
        .weighted = row[6].integer != 0,
        .attributes = sql_keep_text(db, row[7], arena),
        .created_at = row[8].integer,
    };
    id_copy(record.id, row[0].bytes);
    return record;
}

graph_record *store_get_graph(store *self, const char *id, fl_arena *arena, fl_error *error)
{
    FL_AUTO(session) db = session_read(self->pool, error);
    const sql_value *row = sql_query(&db, SELECT_GRAPHS "WHERE id = $1", sql_text(id));
    if (!row) {
        graph_not_found(&db, id);
        return NULL;
    }
    graph_record record = read_record(&db, row, arena);
    return sql_keep(&db, &record, sizeof record, arena);
}

graph_record *store_list_graphs(store *self, store_page page, size_t *count, fl_arena *arena,
                                fl_error *error)
{
    FL_AUTO(fl_buffer) records = {0};
    FL_AUTO(session) db = session_read(self->pool, error);
    const sql_value *row =
        sql_query(&db, SELECT_GRAPHS "WHERE sequence < $1 ORDER BY sequence DESC LIMIT $2",
                  sql_integer(page.before ? page.before : INT64_MAX), sql_integer(page.limit));
    for (*count = 0; row; row = sql_next(&db), ++*count) {
        graph_record record = read_record(&db, row, arena);
        fl_buffer_append(&records, &record, sizeof record);
    }
    return fl_buffer_ok(&records, error) ? sql_keep(&db, records.bytes, records.length, arena)
                                         : NULL;
}

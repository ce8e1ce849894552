/* Stored graphs, inputs and results into memory, by way of the cache. */
#include "store/contents.h"
#include "store/internal.h"

/* Whose storage it is. The query gives its id, and what a load takes beyond the stored size. */
typedef struct {
    const char *subject, *query, *remedy;
    bool (*not_found)(session *db, const char *id);
} owner_kind;

/* A loaded edge has its source again and two arcs, and a node an offset and a key. */
static const owner_kind graph_owner = {
    "graph",
    "SELECT storage, edges * (12 + 16 * weighted) + nodes * 16 FROM graphs WHERE id = $1",
    "delete it and upload it again",
    graph_not_found,
};
static const owner_kind input_owner = {
    "input of job",
    "SELECT input_storage, 0 FROM jobs WHERE id = $1",
    "submit the job again",
    job_not_found,
};
static const owner_kind result_owner = {
    "result of job",
    "SELECT result_storage, 0 FROM jobs WHERE id = $1 AND result_storage IS NOT NULL",
    "submit the job again",
    job_not_found,
};

typedef struct {
    store *home;
    const owner_kind *kind;
    const char *owner_id;
    fl_error *error;
    store_id storage; /* empty where the owner has none */
    uint64_t extra_bytes;
} load;

static bool locate(load *self)
{
    FL_AUTO(session) db = session_read(self->home->pool, self->error);
    const sql_value *row = sql_query(&db, self->kind->query, sql_text(self->owner_id));
    if (!row)
        return self->kind->not_found(&db, self->owner_id);
    id_copy(self->storage.text, row[0].bytes);
    self->extra_bytes = (uint64_t)row[1].integer;
    return true;
}

/* `entry` is charged first, unless it is NULL. */
static bool read_columns(load *self, cache_entry *entry, fl_columns *columns)
{
    FL_AUTO(session) db = session_read(self->home->pool, self->error);
    uint64_t size = storage_size(&db, &self->storage);
    return session_commit(&db) &&
           (!entry ||
            cache_charge(entry->owner, &entry->bytes, size + self->extra_bytes, self->error)) &&
           storage_load(self->home->pool, &self->storage, size, columns, self->error);
}

/* What looks damaged may have been deleted while it was being read. Always false. */
static bool explain_failure(const load *self)
{
    if (strcmp(self->error->code, DAMAGED_DATA) != 0)
        return false;
    fl_error found = *self->error;
    load again = *self;
    if (!locate(&again))
        return false;
    if (strcmp(again.storage.text, self->storage.text) != 0)
        return fl_fail(self->error, FL_UNAVAILABLE, "store_unavailable",
                       "The %s %s was replaced while it was being read; try again.",
                       self->kind->subject, self->owner_id);
    return damaged(self->error, "The stored %s %s is damaged: %s; %s, or restore a backup.",
                   self->kind->subject, self->owner_id, found.message, self->kind->remedy);
}

/* ---- Graphs ---- */

static bool finish_graph(cache_entry *entry, const fl_graph *graph, fl_error *error)
{
    entry->graph.graph = graph;
    id_copy(entry->graph.id, entry->id);
    return graph && cache_finish(entry, error);
}

pinned_graph *store_adopt_graph(store *self, fl_graph *graph, reservation *built_in,
                                fl_error *error)
{
    FL_OWNED(fl_graph) owned = graph;
    FL_AUTO(reservation) charge = {0};
    if (built_in) {
        charge = *built_in;
        built_in->bytes = 0;
    }
    FL_AUTO(fl_columns) columns = {0};
    contents_of_graph(graph, &columns);
    store_id id = id_of_columns(&columns);

    FL_OWNED(cache_entry) entry = cache_pin(&self->memory, CACHED_GRAPH, id.text, error);
    if (!entry)
        return NULL;
    if (!entry->ready) {
        entry->bytes = charge.bytes;
        charge.bytes = 0;
        if (!finish_graph(entry, fl_take(owned), error))
            return NULL;
    }
    return &fl_take(entry)->graph;
}

pinned_graph *store_pin_graph(store *self, const char *id, fl_error *error)
{
    /* The cache also has graphs that were never saved, or that another server has deleted. */
    load graph = {self, &graph_owner, id, .error = error};
    if (!locate(&graph))
        return NULL;
    FL_OWNED(cache_entry) entry = cache_pin(&self->memory, CACHED_GRAPH, id, error);
    if (!entry)
        return NULL;
    FL_AUTO(fl_columns) columns = {0};
    bool ok = entry->ready ||
              (read_columns(&graph, entry, &columns) &&
               finish_graph(entry, contents_to_graph(&columns, error), error)) ||
              explain_failure(&graph);
    return ok ? &fl_take(entry)->graph : NULL;
}

void store_unpin_graph(pinned_graph *pinned)
{
    cache_unpin((cache_entry *)pinned);
}

/* ---- Jobs ---- */

bool store_load_inputs(store *self, const job_record *job, fl_columns *inputs, fl_error *error)
{
    load input = {self, &input_owner, job->id, .error = error};
    if (locate(&input) &&
        (!*input.storage.text || read_columns(&input, NULL, inputs) || explain_failure(&input)))
        return true;
    if (error->status == FL_NOT_FOUND)
        error->status = FL_CANCELLED;
    return false;
}

pinned_result *store_pin_result(store *self, const job_record *job, const fl_graph *graph,
                                fl_error *error)
{
    FL_OWNED(cache_entry) entry = cache_pin(&self->memory, CACHED_RESULT, job->id, error);
    if (!entry)
        return NULL;
    load result = {self, &result_owner, job->id, .error = error};
    fl_columns *columns = &entry->result.columns;
    bool ok = entry->ready ||
              (locate(&result) && read_columns(&result, entry, columns) &&
               contents_check_result(columns, graph, error) && cache_finish(entry, error)) ||
              explain_failure(&result);
    return ok ? &fl_take(entry)->result : NULL;
}

void store_unpin_result(pinned_result *pinned)
{
    cache_unpin((cache_entry *)pinned);
}

/* Finds a table by name, and streams a page of it in the format asked for. */
#include "results/tables.h"

#include "formats/writers/tabular.h"

#include <faultline/algorithm.h>

/* Every algorithm has the first four. */
enum { COMMON_TABLES = 4 };

const char *const table_names[] = {
    "partition", "communities", "community_links", "edges",      "histogram", "memberships",
    "views",     "levels",      "series",          "trajectory", NULL,
};

static table_builder *const builders[FL_COUNT(table_names) - 1] = {
    tables_partition, tables_communities, tables_community_links, tables_edges,
    tables_histogram, tables_memberships, tables_views,           tables_levels,
    tables_series,    tables_trajectory,
};

/* Where `name` is, or else the NULL that ends `names`. */
static size_t position_of(const char *const *names, const char *name)
{
    size_t position = 0;
    while (names[position] && strcmp(names[position], name) != 0)
        position++;
    return position;
}

static bool produces(const fl_algorithm *algorithm, const char *name)
{
    return algorithm->outputs && algorithm->outputs[position_of(algorithm->outputs, name)];
}

bool results_check_table(const char *algorithm, const char *name, fl_error *error)
{
    size_t position = position_of(table_names, name);
    if (!table_names[position]) {
        fl_set_unknown(error, "unknown_table", "table", name, table_names);
        error->status = FL_NOT_FOUND;
        return false;
    }
    const fl_algorithm *own = fl_algorithm_find(algorithm, error);
    if (!own || position < COMMON_TABLES || produces(own, name))
        return own != NULL;

    FL_AUTO(fl_buffer) others = {0};
    for (const fl_algorithm *const *other = fl_algorithms; *other; other++)
        if (produces(*other, name))
            fl_buffer_format(&others, "%s%s", others.length ? ", " : "", (*other)->name);
    return fl_buffer_ok(&others, error) &&
           fl_fail(error, FL_NOT_FOUND, "table_not_produced",
                   "The algorithm %s gives no \"%s\" table. Those that do: %.*s.", algorithm, name,
                   (int)others.length, others.bytes);
}

/* `query` chooses the partition, and `filters` the rows. */
static document *build(const outcome *source, const char *name, options *query, options *filters,
                       table *rows, fl_error *error)
{
    if (!results_check_table(source->job->algorithm, name, error))
        return NULL;
    FL_OWNED(document) out = document_new(error);
    reading result;
    if (!out || !reading_open(&result, source, query, READING_KEYS, &out->arena, error) ||
        !builders[position_of(table_names, name)](&result, filters, rows))
        return NULL;
    return fl_take(out);
}

stream *open_table(const outcome *source, const char *name, options *query, bool prefers_csv,
                   fl_error *error)
{
    static const char *const formats[] = {"json", "csv", NULL};
    unsigned as_csv = prefers_csv;
    bool raw = false;
    uint64_t limit = INT64_MAX, offset = 0;
    if (!option_choice(query, "format", formats, &as_csv, error) ||
        !option_flag(query, "raw", &raw, error) ||
        !option_count(query, "limit", INT64_MAX, &limit, error) ||
        !option_count(query, "offset", INT64_MAX, &offset, error))
        return NULL;
    table rows = {0};
    document *out = build(source, name, query, query, &rows, error);
    if (!out)
        return NULL;

    size_t total = rows.rows.count, skipped = FL_MIN(offset, total);
    rows.rows.first += skipped;
    rows.rows.count = FL_MIN(limit, total - skipped);
    if (as_csv) {
        tabular_add_csv_header(out, &rows, raw);
        tabular_add_csv_rows(out, &rows, raw);
        return document_finish(out, CSV_CONTENT_TYPE, "csv", error);
    }
    fl_buffer_format(&out->text, "{\"%s\":", name);
    tabular_add_json_array(out, &rows);
    fl_buffer_format(&out->text, ",\"total\":%zu}\n", total);
    return document_finish(out, JSON_CONTENT_TYPE, NULL, error);
}

stream *open_included_table(const outcome *source, const char *name, options *query,
                            fl_error *error)
{
    table rows = {0};
    document *out = build(source, name, query, &(options){0}, &rows, error);
    if (!out)
        return NULL;
    tabular_add_json_array(out, &rows);
    return document_finish(out, JSON_CONTENT_TYPE, NULL, error);
}

uint64_t results_memory_estimate(const fl_graph *graph)
{
    /* The peaks: `communities` with each node alone and truth to match; sorted `community_links`
     * with each edge a link; an export's markup, where escaping can make a name six times as long,
     * in a buffer that may be half empty. */
    enum { FIXED = 256 * 1024, NODE = 192, EDGE = 40, VALUE = 8, NAME = 320, NAME_BYTE = 12 };
    const fl_scalars *names = &graph->attributes.names;
    uint64_t name_bytes = names->count > 0 ? names->offsets[names->count] : 0;
    return FIXED + (uint64_t)graph->network.node_count * NODE +
           (uint64_t)graph->network.edge_count * EDGE +
           (uint64_t)graph->attributes.values.count * VALUE + (uint64_t)names->count * NAME +
           name_bytes * NAME_BYTE;
}

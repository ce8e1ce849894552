/* Two results side by side, joined by node id. The items are the first graph's nodes and then those
 * that only the second has. Linear time, but for a bisection where the two lists of ids part. */
#include "formats/writers/tabular.h"
#include "results/matching.h"
#include "results/reading.h"

typedef struct {
    const fl_graph *first, *second;
    uint32_t item_count;
    uint32_t *before, *after; /* by item: its community, or FL_NONE where it is absent */
    uint32_t *added;          /* the second graph's nodes that the first lacks */
    const uint32_t *partners; /* by community of the first */
} comparison;

/* `guess` is tried first. */
static uint32_t find_node(const fl_graph *graph, fl_text id, uint32_t guess)
{
    if (guess < graph->ids.count && fl_text_equal(fl_scalar_at(&graph->ids, guess).text, id))
        return guess;
    return fl_graph_find_node(graph, id);
}

static comparison *join(const reading *first, const reading *second)
{
    uint32_t first_count = first->network.node_count, second_count = second->network.node_count;
    size_t most = (size_t)first_count + second_count;
    comparison *self = fl_new(first->arena, comparison, 1);
    uint32_t *before = fl_new(first->arena, uint32_t, most);
    uint32_t *after = fl_new(first->arena, uint32_t, most);
    uint32_t *added = fl_new(first->arena, uint32_t, second_count);
    if (!fl_arena_ok(first->arena, first->error))
        return NULL;
    *self = (comparison){first->source->graph, second->source->graph, first_count, before, after,
                         .added = added};
    for (size_t item = 0; item < most; item++) {
        before[item] = item < first_count ? first->labels[item] : FL_NONE;
        after[item] = FL_NONE;
    }
    for (uint32_t node = 0, guess = 0; node < second_count; node++) {
        uint32_t item = find_node(self->first, fl_scalar_at(&self->second->ids, node).text, guess);
        if (item == FL_NONE) {
            item = self->item_count++;
            added[item - first_count] = node;
        } else {
            guess = item + 1;
        }
        after[item] = second->labels[node];
    }
    return self;
}

static void add_figure(document *out, const char *name, double value)
{
    cell figure = cell_of_double(value);
    fl_buffer_format(&out->text, ",\"%s\":", name);
    cell_write(&out->text, &figure, SYNTAX_JSON);
}

typedef struct {
    uint32_t community, other, shared;
    double jaccard;
} match;

static bool add_matches(document *out, comparison *self, const fl_contingency *overlaps,
                        fl_error *error)
{
    self->partners = matching_find(overlaps, overlaps->first_count, &out->arena, error);
    match *matches = fl_new(&out->arena, match, overlaps->first_count);
    if (!self->partners || !fl_arena_ok(&out->arena, error))
        return false;
    table rows = {0};
    for (uint32_t i = 0; i < overlaps->cell_count; i++) {
        fl_overlap pair = overlaps->cells[i];
        if (self->partners[pair.first] != pair.second)
            continue;
        double either =
            overlaps->first_sizes[pair.first] + overlaps->second_sizes[pair.second] - pair.shared;
        matches[rows.rows.count++] =
            (match){pair.first, pair.second, pair.shared, pair.shared / either};
    }
    table_add(&rows, FIELD_OF_MEMBER(matches, community, FL_U32));
    table_add(&rows, FIELD_OF_MEMBER(matches, other, FL_U32));
    table_add(&rows, FIELD_OF_MEMBER(matches, jaccard, FL_F64));
    table_add(&rows, FIELD_OF_MEMBER(matches, shared, FL_U32));
    fl_buffer_print(&out->text, ",\"matches\":");
    tabular_add_json_array(out, &rows);
    return true;
}

static bool add_agreement(document *out, comparison *self, fl_error *error)
{
    FL_AUTO(fl_arena) scratch = {0};
    fl_agreement agreement;
    fl_contingency overlaps;
    if (!fl_measure_agreement(self->before, self->after, self->item_count, &agreement, error) ||
        !fl_tabulate(self->before, self->after, self->item_count, &overlaps, &scratch, error))
        return false;
    fl_buffer_format(&out->text, "\"nodes\":%u", overlaps.item_count);
    add_figure(out, "nmi", agreement.nmi);
    add_figure(out, "ami", agreement.ami);
    add_figure(out, "ari", agreement.ari);
    return add_matches(out, self, &overlaps, error);
}

static bool has_changed(const void *context, size_t item)
{
    const comparison *self = context;
    uint32_t before = self->before[item], after = self->after[item];
    return before == FL_NONE || after == FL_NONE || self->partners[before] != after;
}

static cell read_node(const field *column, size_t item)
{
    const comparison *self = column->context;
    uint32_t first_count = self->first->ids.count;
    return cell_of_scalar(item < first_count
                              ? fl_scalar_at(&self->first->ids, (uint32_t)item)
                              : fl_scalar_at(&self->second->ids, self->added[item - first_count]));
}

static cell read_change(const field *column, size_t item)
{
    const comparison *self = column->context;
    return cell_of_text(fl_text_of(self->before[item] == FL_NONE  ? "added"
                                   : self->after[item] == FL_NONE ? "removed"
                                                                  : "moved"));
}

static bool add_changes(document *out, const comparison *self, fl_error *error)
{
    table rows = {.rows.count = self->item_count};
    if (!rows_keep(&rows.rows, has_changed, self, &out->arena, error))
        return false;
    table_add(&rows, (field){fl_text_of("node"), read_node, .context = self});
    table_add(&rows, field_of_array("before", FL_U32, self->before));
    table_add(&rows, field_of_array("after", FL_U32, self->after));
    table_add(&rows, (field){fl_text_of("change"), read_change, .context = self});
    fl_buffer_print(&out->text, ",\"changes\":");
    tabular_add_json_array(out, &rows);
    return true;
}

stream *open_comparison(const outcome *first, const outcome *second, options *query,
                        fl_error *error)
{
    enum { WITH_CHANGES, WITH_NOTHING };
    static const char *const extras[] = {"changes", NULL};
    static const reading_keys other_keys = {"other_level", "other_tau"};
    unsigned extra = WITH_NOTHING;
    reading before, after;
    const char *include = option_text(query, "include"); /* empty for none, as on a job */
    if (include && *include && !option_choice(query, "include", extras, &extra, error))
        return NULL;
    FL_OWNED(document) out = document_new(error);
    if (!out || !reading_open(&before, first, query, READING_KEYS, &out->arena, error) ||
        !reading_open(&after, second, query, other_keys, &out->arena, error) ||
        !reading_labels(&before) || !reading_labels(&after))
        return NULL;

    comparison *self = join(&before, &after);
    fl_buffer_print(&out->text, "{");
    if (!self || !add_agreement(out, self, error) ||
        (extra == WITH_CHANGES && !add_changes(out, self, error)))
        return NULL;
    fl_buffer_print(&out->text, "}\n");
    return document_finish(fl_take(out), JSON_CONTENT_TYPE, NULL, error);
}

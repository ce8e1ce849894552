/* Edges as the tables of pandas' to_json(), by rows or by columns. Linear time. */
#include "formats/readers/json_object.h"

#include "formats/readers/column_names.h"

/* Steps one column of a table to its next cell, which pandas keys by the row's label. */
static bool next_cell(scanner *column, const member *source, size_t row, fl_text *label)
{
    *label = LITERAL("");
    return member_starts_with(source, '[') ? scan_item(column, row)
                                           : scan_member(column, row, label);
}

static bool read_columns_in_step(object *self, member *const *columns, size_t count)
{
    json_reader *records = self->records;
    scanner cursors[3];
    for (size_t i = 0; i < count; i++)
        cursors[i] = object_go_to(self, columns[i])->json;
    for (size_t row = 0;; row++) {
        fl_text labels[3];
        bool more[3];
        for (size_t i = 0; i < count; i++) {
            more[i] = next_cell(&cursors[i], columns[i], row, &labels[i]);
            records->json = cursors[i];
            records->input->at = cursors[i].at;
            if (more[i] != more[0] || (more[i] && !fl_text_equal(labels[i], labels[0])))
                return reader_invalid(
                    records->input, "invalid_graph",
                    "The columns \"%.*s\" and \"%.*s\" must have the same rows in "
                    "the same order. Send one object for each edge instead.",
                    FL_QUOTE(columns[0]->key), FL_QUOTE(columns[i]->key));
            if (i == 0)
                records_start(records);
            if (more[i] && !records_take_value(records, columns[i]->key))
                return false;
            cursors[i] = records->json;
        }
        if (!more[0] || !records_add_edge(records))
            return !more[0];
    }
}

/* A table by columns: pandas' default, and {"source": [...], "target": [...]}. */
static bool read_column_table(object *self)
{
    const read_options *settings = self->records->input->settings;
    member *members = (member *)self->members.bytes;
    fl_text names[64];
    size_t count = FL_MIN(self->members.length / sizeof(member), FL_COUNT(names)), ends[2];
    for (size_t i = 0; i < count; i++)
        names[i] = member_is_container(&members[i]) ? members[i].key : LITERAL("-");
    if (!columns_find_ends(settings, names, count, ends))
        return true;
    size_t weight = columns_find(names, count, settings->weight ? settings->weight : "weight");
    if (weight == NO_COLUMN && !settings->weight)
        weight = columns_find(names, count, "value");
    member *columns[] = {&members[ends[0]], &members[ends[1]],
                         weight == NO_COLUMN ? NULL : &members[weight]};
    size_t used = columns[2] ? 3 : 2;
    for (size_t i = 0; i < used; i++)
        if (!member_is_container(columns[i]))
            return true;
    return object_claim_edges(self) && read_columns_in_step(self, columns, used);
}

/* pandas' orients "split" and "table". */
static bool read_row_table(object *self)
{
    member *rows = object_find(self, "data"), *columns = object_find(self, "columns");
    if (!member_starts_with(rows, '[') || (!columns && !object_find(self, "schema")))
        return true;
    return object_claim_edges(self) &&
           (!columns || records_read_columns(object_go_to(self, columns))) &&
           records_read_edges(object_go_to(self, rows));
}

bool object_read_table(object *self)
{
    return read_row_table(self) && (self->has_edges || read_column_table(self));
}

#include "formats/writers/tabular.h"

static void before_cell(fl_buffer *out, fl_text name, size_t position)
{
    (void)name;
    if (position > 0)
        fl_buffer_print(out, ",");
}

static void before_member(fl_buffer *out, fl_text name, size_t position)
{
    before_cell(out, name, position);
    cell_write_text(out, name, SYNTAX_JSON);
    fl_buffer_print(out, ":");
}

const row_layout tabular_json_layout = {SYNTAX_JSON, .opening = "{", .closing = "}",
                                        .separator = ",", .before = before_member};

void tabular_add_json_array(document *out, const table *rows)
{
    fl_buffer_print(&out->text, "[");
    document_add_rows(out, rows, NULL, &tabular_json_layout);
    fl_buffer_print(&out->text, "]");
}

void tabular_add_csv_header(document *out, const table *rows, bool raw)
{
    for (size_t position = 0; position < rows->field_count; position++) {
        fl_text name = rows->fields[position].name;
        before_cell(&out->text, name, position);
        cell_write_text(&out->text, name, raw ? SYNTAX_RAW_CSV : SYNTAX_CSV);
    }
    fl_buffer_print(&out->text, "\n");
}

void tabular_add_csv_rows(document *out, const table *rows, bool raw)
{
    row_layout layout = {raw ? SYNTAX_RAW_CSV : SYNTAX_CSV, .opening = "", .closing = "\n",
                         .separator = "", .before = before_cell};
    document_add_rows(out, rows, NULL, &layout);
}

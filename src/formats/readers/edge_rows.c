/* Edge lists: one edge a row, as spreadsheets, Gephi, SNAP, KONECT and NetworkX save them.
 * Linear time. */
#include "formats/readers/layout.h"

typedef struct {
    reader *input;
    row_splitter rows;
    layout columns;
    size_t lone_nodes, repeated_headers, guarded_ids;

    /* The first weight of each sort, or an empty text. */
    fl_text with_point, with_comma, with_sure_decimal_comma;
    const char *first_comma_at;
} edge_table;

/* Our CSV puts an apostrophe before what a spreadsheet would run as a formula, and one more where
 * a name starts that way by itself. */
static bool is_guarded(fl_text id)
{
    size_t apostrophes = 0;
    while (apostrophes < id.length && id.bytes[apostrophes] == '\'')
        apostrophes++;
    return apostrophes > 0 && apostrophes < id.length && strchr("=+-@\t\r", id.bytes[apostrophes]);
}

static inline fl_text id_of(edge_table *table, fl_text cell)
{
    if (!table->columns.has_header || !is_guarded(cell))
        return cell;
    table->guarded_ids++;
    return token_after(cell, 1);
}

/* The first `wanted` outside quotes and brackets, or `end`. */
static const char *find_unnested(char wanted, const char *at, const char *end)
{
    int depth = 0;
    for (char quote = 0; at < end && (quote || depth > 0 || *at != wanted); at++) {
        if (quote && *at == quote && at[-1] != '\\')
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (!quote)
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return at;
}

/* Finds the weight in what Python prints for a dict, such as {'weight': 2, 'color': 'red'}. */
static bool weigh_by_dictionary(reader *input, fl_text dictionary, edge_weight *weight)
{
    const char *end = token_end(dictionary) - 1;
    for (const char *at = dictionary.bytes + 1, *comma; at < end; at = comma + 1) {
        comma = find_unnested(',', at, end);
        const char *colon = find_unnested(':', at, comma);
        const char *second = colon < comma ? find_unnested(':', colon + 1, comma) : comma;
        if (second < comma && (second[-1] == '\'' || second[-1] == '"'))
            return reader_malformed(input, "malformed_attributes",
                                    "A comma is missing between the attributes in %.*s.",
                                    FL_QUOTE(dictionary));
        fl_text key = token_trim(token_between(at, colon));
        if (colon < comma && key.length > 2 &&
            !reader_offer_weight(input, weight, (fl_text){key.bytes + 1, key.length - 2},
                                 token_numeric_scalar(token_trim(token_between(colon + 1, comma)))))
            return false;
    }
    return true;
}

static void note_first(fl_text *first, fl_text weight)
{
    if (first->length == 0)
        *first = weight;
}

static bool weigh(edge_table *table, fl_text cell, edge_weight *weight)
{
    reader *input = table->input;
    if (cell_is_dictionary(cell))
        return weigh_by_dictionary(input, cell, weight);
    char pointed[64];
    size_t mark = 0;
    while (mark < cell.length && cell.bytes[mark] != ',' && cell.bytes[mark] != '.')
        mark++;
    if (mark == cell.length || cell.length > sizeof pointed)
        return reader_take_weight(input, weight, cell);
    if (cell.bytes[mark] == '.') {
        note_first(&table->with_point, cell);
        return reader_take_weight(input, weight, cell);
    }
    note_first(&table->with_comma, cell);
    if (mark > 3 || cell.bytes[0] == '0' || cell.length - mark != 4)
        note_first(&table->with_sure_decimal_comma, cell);
    memcpy(pointed, cell.bytes, cell.length);
    pointed[mark] = '.';
    fl_text number = {pointed, cell.length};
    return reader_take_weight(input, weight, token_is_number(number) ? number : cell);
}

/* 1,234 is a little over one where semicolons part the cells or other weights have decimal commas.
 * Elsewhere it may as well be over a thousand. */
static bool check_decimal_marks(edge_table *table)
{
    reader *input = table->input;
    if (table->with_comma.length == 0 || input->ignores_weights)
        return true;
    input->at = table->first_comma_at;
    if (table->with_point.length > 0)
        return reader_invalid(
            input, "ambiguous_weight",
            "The weights \"%.*s\" and \"%.*s\" use different marks, so one may be "
            "a thousands separator. Save them with one decimal mark and no "
            "thousands separators, or pass weight=none.",
            FL_QUOTE(table->with_comma), FL_QUOTE(table->with_point));
    if (table->rows.separator != ';' && table->with_sure_decimal_comma.length == 0)
        return reader_invalid(
            input, "ambiguous_weight",
            "The comma in the weight \"%.*s\" may mark decimals or thousands. Save "
            "the weights with decimal points and no thousands separators, or pass "
            "weight=none.",
            FL_QUOTE(table->with_comma));
    fl_warn(input->warnings, "decimal_comma",
            "Commas in weights such as \"%.*s\" were read as decimal marks.",
            FL_QUOTE(table->with_comma));
    return true;
}

/* A source alone is an isolated node, as in our own CSV. */
static bool read_row_without_edge(edge_table *table, const row *line)
{
    reader *input = table->input;
    fl_text source = row_cell(line, table->columns.ends[0]);
    fl_text weight = row_cell(line, table->columns.weight);
    if (source.length > 0 && weight.length == 0 && table->rows.has_separator) {
        table->lone_nodes++;
        return fl_builder_node(input->builder, id_of(table, source), false) != FL_NONE;
    }
    fl_text rest = token_between(line->at, token_end(input->text)), whole;
    token_next_line(&rest, &whole);
    return reader_invalid(input, "invalid_edge",
                          "The row \"%.*s\" has no %s. Fill it in, or remove the row if it is a "
                          "total, a note or a row of units.",
                          FL_QUOTE(whole), source.length == 0 ? "source" : "target");
}

static bool read_row(edge_table *table, const row *line)
{
    const layout *columns = &table->columns;
    if (line->count > columns->width)
        return reader_invalid(table->input, "invalid_edge",
                              "This row has %zu cells, but the table has %zu columns: \"%.*s\" is "
                              "left over. Put quotes around a cell that holds the separator.",
                              line->count, columns->width, FL_QUOTE(line->cells[line->count - 1]));
    fl_text source = row_cell(line, columns->ends[0]), target = row_cell(line, columns->ends[1]);
    if (source.length == 0 || target.length == 0)
        return read_row_without_edge(table, line);
    if (fl_text_equal(source, columns->end_names[0]) &&
        fl_text_equal(target, columns->end_names[1]) &&
        !token_is_number(row_cell(line, columns->weight))) {
        table->repeated_headers++;
        return true;
    }
    edge_weight weight = {0};
    if (columns->weight < line->count) {
        if (table->with_comma.length == 0)
            table->first_comma_at = line->at;
        if (!weigh(table, line->cells[columns->weight], &weight))
            return false;
    }
    return reader_queue_edge(table->input, id_of(table, source), id_of(table, target), false,
                             weight);
}

static void warn_about_rows(const edge_table *table)
{
    const struct {
        size_t count;
        const char *code, *what;
    } tallies[] = {
        {table->rows.comments, "comments_skipped",
         "lines among the edges start with # or %, and were skipped as comments"},
        {table->repeated_headers, "header_repeated", "rows repeat the header, and were skipped"},
        {table->lone_nodes, "rows_without_target",
         "rows have no target, and were read as nodes without an edge"},
        {table->guarded_ids, "apostrophes_removed",
         "cells lost the apostrophe that keeps a spreadsheet from running them as formulas"},
    };
    for (size_t i = 0; i < FL_COUNT(tallies); i++)
        if (tallies[i].count > 0)
            fl_warn(table->input->warnings, tallies[i].code, "%zu %s.", tallies[i].count,
                    tallies[i].what);
}

/* KONECT's first line says what kind of graph follows. */
static bool read_konect_line(reader *input)
{
    input->at = input->text.bytes;
    input->directed = token_starts_with(input->text, "% asym ") ||
                      token_starts_with(input->text, "# Directed graph");
    if (!token_starts_with(input->text, "% bip "))
        return true;
    return reader_invalid(input, "bipartite_ids",
                          "This KONECT file is bipartite: each column numbers its own nodes from "
                          "1. Give the two sides different ids, and remove this line.");
}

bool read_edge_list(reader *input)
{
    edge_table table = {.input = input};
    rows_start(&table.rows, input);
    if (!read_konect_line(input) || !layout_find(&table.rows, &table.columns))
        return false;
    table.rows.rest = token_between(table.columns.start, token_end(input->text));
    table.rows.comments = 0;
    for (row line; rows_next(&table.rows, &line);)
        if (!read_row(&table, &line))
            return false;
    warn_about_rows(&table);
    return !table.rows.failed && reader_flush_edges(input) && check_decimal_marks(&table);
}

/* Finds the header of an edge list among its first rows. What is certain is taken, what is very
 * likely is taken with a warning, and the rest is refused with the option that settles it. */
#include "formats/readers/excerpt.h"

enum { MAX_TITLE_ROWS = 20 };

void excerpt_release(excerpt *table)
{
    fl_arena_release(&table->arena);
}

static bool keep_row(excerpt *table, size_t index, row line)
{
    line.cells = fl_duplicate(&table->arena, line.cells, line.count, sizeof(fl_text));
    table->rows[index] = line;
    return fl_arena_ok(&table->arena, table->input->error);
}

static bool take_rows(row_splitter *rows, excerpt *table)
{
    table->names = *table->input->settings;
    const char **picks[] = {&table->names.source, &table->names.target, &table->names.weight};
    for (size_t i = 0; i < FL_COUNT(picks); i++)
        if (columns_is_number(*picks[i]))
            *picks[i] = NULL;
    if (table->input->ignores_weights)
        table->names.weight = NULL;

    for (row next; table->count < EXCERPT_ROWS && rows_next(rows, &next);)
        if (!keep_row(table, table->count++, next))
            return false;
    return !rows->failed;
}

static size_t filled_cells(const row *line)
{
    size_t filled = 0;
    for (size_t column = 0; column < line->count; column++)
        filled += line->cells[column].length > 0;
    return filled;
}

bool cell_is_numeric(fl_text cell)
{
    const char *comma = memchr(cell.bytes, ',', cell.length);
    return comma ? token_is_number(token_between(cell.bytes, comma)) : token_is_number(cell);
}

double excerpt_share(const excerpt *table, size_t first, size_t column, bool (*test)(fl_text))
{
    double filled = 0, passed = 0;
    for (size_t i = first; i < table->count; i++) {
        fl_text cell = row_cell(&table->rows[i], column);
        filled += cell.length > 0;
        passed += cell.length > 0 && test(cell);
    }
    return passed / filled;
}

bool excerpt_recurs(const excerpt *table, size_t home, fl_text cell)
{
    for (size_t i = 0; i < table->count; i++)
        for (size_t column = 0; i != home && column < table->rows[i].count; column++)
            if (fl_text_equal(table->rows[i].cells[column], cell))
                return true;
    return false;
}

size_t row_likely_ends(const row *line)
{
    size_t count = 0;
    for (size_t column = 0; column < line->count; column++)
        count += columns_sounds_like_end(line->cells[column]);
    return count;
}

static bool has_known_names(const excerpt *table, size_t index)
{
    const row *line = &table->rows[index];
    /* A title such as "Links from A to B" is split into words, where blanks part the cells. */
    if (index + 1 < table->count && line->count > table->rows[index + 1].count + 1 &&
        table->rows[index + 1].count > 1 && table->by_blanks)
        return false;
    const char *named[] = {table->names.source, table->names.target, table->names.weight};
    for (size_t i = 0; i < FL_COUNT(named); i++)
        if (named[i])
            return columns_find(line->cells, line->count, named[i]) != NO_COLUMN;
    size_t ends[2];
    return columns_find_ends(&table->names, line->cells, line->count, ends);
}

/* "user_a,user_b" is a header, unless the nodes have such names too. */
static bool sounds_like_header(const excerpt *table, size_t index)
{
    const row *line = &table->rows[index];
    if (row_likely_ends(line) < 2 || index + 1 == table->count)
        return false;
    for (size_t column = 0; column < line->count; column++)
        if (cell_is_numeric(line->cells[column]) ||
            (line->cells[column].length > 0 && excerpt_recurs(table, index, line->cells[column])))
            return false;
    for (size_t i = index + 1; i < table->count; i++)
        if (row_likely_ends(&table->rows[i]) >= 2)
            return false;
    return true;
}

static bool is_text_above_numbers(const excerpt *table, size_t index)
{
    const row *line = &table->rows[index];
    /* pandas and R leave their column of row numbers without a name. */
    if (line->cells[0].length == 0 && excerpt_share(table, index + 1, 0, cell_is_numeric) == 1)
        return true;
    bool above_numbers = false;
    for (size_t column = 0; column < line->count; column++) {
        if (cell_is_numeric(line->cells[column]))
            return false;
        above_numbers |= line->cells[column].length > 0 &&
                         excerpt_share(table, index + 1, column, cell_is_numeric) == 1;
    }
    return above_numbers;
}

static size_t first_row_that(const excerpt *table, bool (*test)(const excerpt *, size_t))
{
    for (size_t index = 0; index < FL_MIN(table->count, MAX_TITLE_ROWS); index++)
        if (test(table, index))
            return index;
    return table->count;
}

static bool starts_unlike_rows_from(const excerpt *table, size_t index, size_t first_below)
{
    return !cell_is_numeric(table->rows[index].cells[0]) &&
           excerpt_share(table, first_below, 0, cell_is_numeric) == 1;
}

/* A title is one cell, or else more words than the numbers below it have columns. */
static bool is_no_title(const excerpt *table, size_t index)
{
    const row *line = &table->rows[index];
    return filled_cells(line) >= 2 &&
           !(table->by_blanks && starts_unlike_rows_from(table, index, index + 1) &&
             line->count > table->rows[index + 1].count);
}

bool excerpt_refuse(const excerpt *table, const char *code, const char *problem, const char *remedy)
{
    const row *top = &table->rows[table->top];
    FL_AUTO(fl_buffer) cells = {0};
    for (size_t column = 0; column < top->count; column++)
        columns_list(&cells, column, top->cells[column]);
    table->input->at = top->at;
    return fl_buffer_ok(&cells, table->input->error) &&
           reader_invalid(table->input, code, "%s. The columns are %.*s. %s.", problem,
                          (int)cells.length, cells.bytes, remedy);
}

/* A title differs from the table in its width or its kind of cells, or is set apart from it. */
static bool could_be_edges_above(const excerpt *table)
{
    const row *header = &table->rows[table->top];
    for (size_t i = 0; i < table->top; i++)
        if (filled_cells(&table->rows[i]) != filled_cells(header) ||
            starts_unlike_rows_from(table, i, table->top + 1))
            return false;
    return table->top > 0 && !header->after_gap;
}

static bool find_header(excerpt *table)
{
    reader *input = table->input;
    bool may_have = input->settings->header != HEADER_ABSENT;
    bool must_have = input->settings->header == HEADER_PRESENT;
    size_t known = may_have ? first_row_that(table, has_known_names) : table->count;
    table->top =
        known < table->count || !may_have ? known : first_row_that(table, sounds_like_header);
    bool found = table->top < table->count;
    if (found && !must_have && could_be_edges_above(table))
        return excerpt_refuse(
            table, "ambiguous_header",
            "This row looks like a header, but those above it look like edges",
            "Pass header=true to skip down to it, or header=false if all are edges");
    if (!found) {
        table->top = first_row_that(table, is_no_title);
        input->at = table->count > 0 ? table->rows[0].at : NULL;
        if (table->top == table->count)
            return reader_malformed(input, "no_graph",
                                    "The body is in no format that we know, and has no row of two "
                                    "cells. An edge list has a source and a target on each line, "
                                    "parted by a comma, semicolon, tab or space.");
        found = must_have || (may_have && is_text_above_numbers(table, table->top));
    }
    table->first = table->top + found;

    const row *top = &table->rows[table->top];
    if (table->top > 0)
        fl_warn(input->warnings, "title_skipped",
                "Skipped %zu rows above the table, the first of which starts with \"%.*s\".",
                table->top, FL_QUOTE(table->rows[0].cells[0]));
    if (found && !must_have && known == table->count)
        fl_warn(input->warnings, "header_assumed",
                "The row that starts \"%.*s\", \"%.*s\" was taken for a header. Pass header=false "
                "if it is an edge.",
                FL_QUOTE(top->cells[0]), FL_QUOTE(top->cells[1]));
    return true;
}

/* R's write.table() numbers its rows in a column that the header leaves out. */
static bool widen_header_over_row_numbers(excerpt *table)
{
    row *header = &table->rows[table->top];
    for (size_t i = table->first; i < table->count; i++) {
        uint64_t number;
        if (table->rows[i].count != header->count + 1 || *table->rows[i].at != '"' ||
            !token_count(table->rows[i].cells[0], &number))
            return true;
    }
    fl_text *cells = fl_new(&table->arena, fl_text, header->count + 1);
    if (!fl_arena_ok(&table->arena, table->input->error))
        return false;
    cells[0] = LITERAL("");
    memcpy(cells + 1, header->cells, header->count * sizeof *cells);
    header->cells = cells;
    header->count += 1;
    return true;
}

static bool check_line_breaks(const excerpt *table)
{
    fl_text rest = table->input->text, line;
    token_next_line(&rest, &line);
    if (line.length < table->input->text.length || table->rows[0].count <= 3)
        return true;
    return excerpt_refuse(table, "no_line_breaks", "The body is one line of many cells",
                          "If curl sent it, use --data-binary: -d drops the line breaks of a file");
}

/* igraph's LGL starts each node's neighbours with "# name", which reads as a comment. */
static bool check_not_lgl(const excerpt *table)
{
    size_t headings = 0;
    bool names_a_node = false;
    for (size_t i = 0; table->by_blanks && i < table->count; i++) {
        fl_text comment = table->rows[i].comment;
        if (!token_starts_with(comment, "# ") || token_contains(token_after(comment, 2), " "))
            continue;
        headings++;
        names_a_node |= excerpt_recurs(table, table->count, token_after(comment, 2));
    }
    table->input->at = table->input->text.bytes;
    return headings < 2 || !names_a_node ||
           fl_fail(table->input->error, FL_UNSUPPORTED, "unsupported_format",
                   "Lines such as \"# NODE\" make this an LGL file, which cannot be read. Save the "
                   "graph as GraphML or NCOL, or remove those lines if they are comments.");
}

/* SNAP and NumPy name the columns in a comment just above them. */
static bool take_header_from_comment(row_splitter *rows, excerpt *table)
{
    fl_text comment = table->rows[0].comment;
    if (comment.length == 0 || table->names.header != HEADER_UNSAID || has_known_names(table, 0) ||
        memchr(comment.bytes, '"', comment.length))
        return true;
    row header = {0};
    size_t ends[2];
    if (!rows_split(rows, token_trim(token_after(comment, 1)), &header))
        return false;
    if (header.count != table->rows[0].count ||
        !columns_find_ends(&table->names, header.cells, header.count, ends))
        return true;
    table->count = FL_MIN(table->count + 1, FL_COUNT(table->rows));
    memmove(table->rows + 1, table->rows, (table->count - 1) * sizeof(row));
    return keep_row(table, 0, header);
}

bool excerpt_take(excerpt *table, row_splitter *rows)
{
    table->input = rows->input;
    table->by_blanks = rows->separator == ' ';
    return take_rows(rows, table) && take_header_from_comment(rows, table) &&
           check_line_breaks(table) && check_not_lgl(table) && find_header(table) &&
           (table->first == table->top || widen_header_over_row_numbers(table));
}

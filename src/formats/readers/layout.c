/* Finds the header and the columns of an edge list from its first rows. What is certain is taken,
 * what is very likely is taken with a warning, and the rest is refused with the option that
 * settles it. */
#include "formats/readers/layout.h"

#include <stdio.h>

enum { MAX_TITLE_ROWS = 20 };

typedef struct {
    reader *input;
    read_options names; /* the options, without those that pick a column by its number */
    row rows[SAMPLE_ROWS];
    size_t count;
    bool by_blanks;
    size_t top;   /* the header, or else the first edge */
    size_t first; /* the first edge */
    fl_arena arena;
} sample;

static void sample_release(sample *table)
{
    fl_arena_release(&table->arena);
}

static bool is_column_number(const char *option)
{
    uint64_t number;
    return option && token_count(fl_text_of(option), &number);
}

static bool take_sample(row_splitter *rows, sample *table)
{
    table->names = *table->input->settings;
    const char **picks[] = {&table->names.source, &table->names.target, &table->names.weight};
    for (size_t i = 0; i < FL_COUNT(picks); i++)
        if (is_column_number(*picks[i]))
            *picks[i] = NULL;
    if (table->input->ignores_weights)
        table->names.weight = NULL;

    for (row next; table->count < SAMPLE_ROWS && rows_next(rows, &next);) {
        next.cells = fl_duplicate(&table->arena, next.cells, next.count, sizeof(fl_text));
        table->rows[table->count++] = next;
    }
    return !rows->failed && fl_arena_ok(&table->arena, table->input->error);
}

static size_t filled_cells(const row *line)
{
    size_t filled = 0;
    for (size_t column = 0; column < line->count; column++)
        filled += line->cells[column].length > 0;
    return filled;
}

static bool is_numeric(fl_text cell)
{
    const char *comma = memchr(cell.bytes, ',', cell.length);
    return comma ? token_is_number(token_between(cell.bytes, comma)) : token_is_number(cell);
}

/* An unnamed third column of such integers is far likelier to be times than weights. */
static bool is_timestamp(fl_text cell)
{
    double number;
    return token_number(cell, &number) && number > 1e8;
}

static bool is_dictionary(fl_text cell)
{
    return cell.length > 0 && cell.bytes[0] == '{';
}

/* The share of the column's filled cells, from row `first` down, that pass; NaN if it has none. */
static double share(const sample *table, size_t first, size_t column, bool (*test)(fl_text))
{
    double filled = 0, passed = 0;
    for (size_t i = first; i < table->count; i++) {
        fl_text cell = row_cell(&table->rows[i], column);
        filled += cell.length > 0;
        passed += cell.length > 0 && test(cell);
    }
    return passed / filled;
}

static bool recurs(const sample *table, size_t home, fl_text cell)
{
    for (size_t i = 0; i < table->count; i++)
        for (size_t column = 0; i != home && column < table->rows[i].count; column++)
            if (fl_text_equal(table->rows[i].cells[column], cell))
                return true;
    return false;
}

static size_t count_likely_ends(const row *line)
{
    size_t count = 0;
    for (size_t column = 0; column < line->count; column++)
        count += columns_sounds_like_end(line->cells[column]);
    return count;
}

static bool has_known_names(const sample *table, size_t index)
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
static bool sounds_like_header(const sample *table, size_t index)
{
    const row *line = &table->rows[index];
    if (count_likely_ends(line) < 2 || index + 1 == table->count)
        return false;
    for (size_t column = 0; column < line->count; column++)
        if (is_numeric(line->cells[column]) ||
            (line->cells[column].length > 0 && recurs(table, index, line->cells[column])))
            return false;
    for (size_t i = index + 1; i < table->count; i++)
        if (count_likely_ends(&table->rows[i]) >= 2)
            return false;
    return true;
}

static bool is_text_above_numbers(const sample *table, size_t index)
{
    const row *line = &table->rows[index];
    bool above_numbers = false;
    for (size_t column = 0; column < line->count; column++) {
        if (is_numeric(line->cells[column]))
            return false;
        above_numbers |=
            line->cells[column].length > 0 && share(table, index + 1, column, is_numeric) == 1;
    }
    return above_numbers;
}

static size_t first_row_that(const sample *table, bool (*test)(const sample *, size_t))
{
    for (size_t index = 0; index < FL_MIN(table->count, MAX_TITLE_ROWS); index++)
        if (test(table, index))
            return index;
    return table->count;
}

static bool has_two_cells(const sample *table, size_t index)
{
    return filled_cells(&table->rows[index]) >= 2;
}

/* Refuses the table, listing the cells of its top row. */
static bool refuse(const sample *table, const char *code, const char *problem, const char *remedy)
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

/* A title is narrower than the table, or set apart from it. */
static bool could_be_edges_above(const sample *table)
{
    const row *header = &table->rows[table->top];
    for (size_t i = 0; i < table->top; i++)
        if (filled_cells(&table->rows[i]) != filled_cells(header))
            return false;
    return table->top > 0 && !header->after_gap;
}

static bool find_header(sample *table)
{
    reader *input = table->input;
    bool may_have = input->settings->header != HEADER_ABSENT;
    bool must_have = input->settings->header == HEADER_PRESENT;
    size_t known = may_have ? first_row_that(table, has_known_names) : table->count;
    table->top =
        known < table->count || !may_have ? known : first_row_that(table, sounds_like_header);
    bool found = table->top < table->count;
    if (found && !must_have && could_be_edges_above(table))
        return refuse(table, "ambiguous_header",
                      "This row looks like a header, but those above it look like edges",
                      "Pass header=true to skip down to it, or header=false if all are edges");
    if (!found) {
        table->top = first_row_that(table, has_two_cells);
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

static size_t widest_row(const sample *table)
{
    size_t width = 0;
    for (size_t i = table->top; i < table->count; i++)
        width = FL_MAX(width, table->rows[i].count);
    return width;
}

/* R's write.table() numbers its rows in a column that the header leaves out. */
static bool widen_header_over_row_numbers(sample *table)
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

/* Sets `column` to the one that the option picks, if it was given. */
static bool pick(const sample *table, const char *option, size_t *column)
{
    if (!option)
        return true;
    const row *top = &table->rows[table->top];
    uint64_t number;
    if (token_count(fl_text_of(option), &number))
        *column = number >= 1 && number <= widest_row(table) ? number - 1 : NO_COLUMN;
    else
        *column =
            table->first > table->top ? columns_find(top->cells, top->count, option) : NO_COLUMN;
    if (*column != NO_COLUMN)
        return true;
    char problem[128];
    (void)snprintf(problem, sizeof problem, "There is no column \"%.80s\"", option);
    return refuse(table, "unknown_column", problem,
                  "Pick one by its name in the header, or by its number from 1");
}

static bool is_taken(const layout *found, size_t column)
{
    return column == found->ends[0] || column == found->ends[1] || column == found->weight;
}

/* Gives the ends that have no column yet the first ones that are free. Returns how many more are
 * free after that. A column without a name in the header is an index. */
static size_t fill_ends(const sample *table, layout *found)
{
    const row *top = &table->rows[table->top];
    size_t spare = 0;
    for (size_t column = 0; column < widest_row(table); column++) {
        if (is_taken(found, column) || (found->has_header && row_cell(top, column).length == 0))
            continue;
        if (found->ends[0] == NO_COLUMN || found->ends[1] == NO_COLUMN)
            found->ends[found->ends[0] != NO_COLUMN] = column;
        else
            spare++;
    }
    return spare;
}

static bool guess_named_ends(const sample *table, layout *found)
{
    const row *header = &table->rows[table->top];
    bool weight_settled = table->input->settings->weight || found->weight != NO_COLUMN;
    bool has_spare = fill_ends(table, found) > 0;
    fl_text source = row_cell(header, found->ends[0]), target = row_cell(header, found->ends[1]);
    bool only_likely_pair = count_likely_ends(header) == 2 && columns_sounds_like_end(source) &&
                            columns_sounds_like_end(target);
    if (target.length == 0 || (has_spare && !(weight_settled && only_likely_pair)))
        return refuse(table, "ambiguous_columns",
                      "The header does not say which columns are the ends and the weight",
                      "Pick them with source=NAME&target=NAME, and weight=NAME or weight=none");
    if (header->count > 2)
        fl_warn(table->input->warnings, "columns_assumed",
                "\"%.*s\" and \"%.*s\" were taken for the ends. Pick others with source= and "
                "target=.",
                FL_QUOTE(source), FL_QUOTE(target));
    return true;
}

static void choose_named_weight(const sample *table, layout *found)
{
    const row *header = &table->rows[table->top];
    size_t weight = columns_find(header->cells, header->count, "weight");
    size_t value = columns_find(header->cells, header->count, "value");
    if (weight != NO_COLUMN && !is_taken(found, weight)) {
        found->weight = weight;
    } else if (value != NO_COLUMN && !is_taken(found, value) &&
               share(table, table->first, value, is_numeric) > 0) {
        found->weight = value;
        fl_warn(table->input->warnings, "weight_assumed",
                "The column \"value\" was taken as the weight. Pass weight=none to ignore it.");
    }
}

static bool says_directed(fl_text cell)
{
    return token_is(cell, "directed");
}

static bool choose_named_columns(const sample *table, layout *found)
{
    reader *input = table->input;
    const row *header = &table->rows[table->top];
    size_t usual[2];
    if (columns_find_ends(&table->names, header->cells, header->count, usual))
        for (size_t end = 0; end < 2; end++)
            if (found->ends[end] == NO_COLUMN && !is_taken(found, usual[end]))
                found->ends[end] = usual[end];
    if (!input->settings->weight)
        choose_named_weight(table, found);
    if ((found->ends[0] == NO_COLUMN || found->ends[1] == NO_COLUMN) &&
        !guess_named_ends(table, found))
        return false;

    for (size_t column = 0; column < header->count; column++) {
        fl_text name = header->cells[column];
        for (size_t other = 0; is_taken(found, column) && other < header->count; other++)
            if (!is_taken(found, other) && fl_text_equal(name, header->cells[other]) &&
                !is_column_number(input->settings->source))
                return refuse(
                    table, "ambiguous_columns", "Two columns have the same name",
                    "Rename one, or pick them by number with source=, target= and weight=");
        if (!is_taken(found, column) && share(table, table->first, column, is_numeric) == 1)
            reader_note_unused_number(input, name);
        input->directed |=
            token_is(name, "type") && share(table, table->first, column, says_directed) > 0;
    }
    found->width = header->count;
    for (size_t end = 0; end < 2; end++)
        found->end_names[end] = row_cell(header, found->ends[end]);
    return true;
}

/* Without a header, the third column is the weight unless it looks like something else. */
static bool assume_third_is_weight(const sample *table, layout *found)
{
    static const char remedy[] = "Pick the weight's column with weight=NUMBER, counting from 1, or "
                                 "pass weight=none; source= and target= pick the ends";
    size_t width = widest_row(table);
    found->weight = 2;
    found->width = FL_MAX(width, 3);
    if (width < 3 || share(table, table->first, 2, is_dictionary) == 1)
        return true;
    /* KONECT's files start with a % comment, and have times after the weights. */
    bool times_follow = width == 4 && (table->input->text.bytes[0] == '%' ||
                                       share(table, table->first, 3, is_timestamp) > 0.5);
    if (width > 3 && !times_follow)
        return refuse(table, "ambiguous_columns", "There is no header to say what the columns mean",
                      remedy);
    if (share(table, table->first, 2, is_timestamp) > 0.5)
        return refuse(table, "ambiguous_columns",
                      "The third column has no name, and may hold timestamps or weights", remedy);
    if (share(table, table->first, 2, is_numeric) == 0)
        return refuse(table, "ambiguous_columns",
                      "The third column has no name, and holds text where weights would be",
                      remedy);
    fl_warn(
        table->input->warnings, "weight_assumed",
        "The third of %zu unnamed columns was taken as the weight. Pass weight=none to ignore it.",
        width);
    return true;
}

static bool choose_unnamed_columns(const sample *table, layout *found)
{
    const read_options *settings = table->input->settings;
    const row *top = &table->rows[table->top];
    size_t spare = fill_ends(table, found);
    if (found->ends[1] == NO_COLUMN)
        return refuse(table, "ambiguous_columns", "No column is left for the target",
                      "Pick different ones with source=, target= and weight=");
    found->width = MAX_COLUMNS;
    fl_text source = row_cell(top, found->ends[0]), target = row_cell(top, found->ends[1]);
    if (settings->header == HEADER_UNSAID && !is_numeric(top->cells[top->count - 1]) &&
        !is_dictionary(top->cells[top->count - 1]) && !recurs(table, table->top, source) &&
        !recurs(table, table->top, target))
        fl_warn(table->input->warnings, "no_header_assumed",
                "The first row, \"%.*s\", \"%.*s\", was read as an edge. Pass header=true if it "
                "names the columns.",
                FL_QUOTE(source), FL_QUOTE(target));
    if (!settings->weight && !is_taken(found, 2))
        return assume_third_is_weight(table, found);
    if (!settings->weight && spare > 0)
        fl_warn(table->input->warnings, "weight_not_used",
                "%zu columns were ignored. Pick one as the weight with weight=NUMBER.", spare);
    return true;
}

static bool check_line_breaks(const sample *table)
{
    fl_text rest = table->input->text, line;
    token_next_line(&rest, &line);
    if (line.length < table->input->text.length || table->rows[0].count <= 3)
        return true;
    return refuse(table, "no_line_breaks", "The body is one line of many cells",
                  "If curl sent it, use --data-binary: -d drops the line breaks of a file");
}

bool layout_find(row_splitter *rows, layout *found)
{
    reader *input = rows->input;
    const read_options *settings = input->settings;
    FL_AUTO(sample) table = {.input = input, .by_blanks = rows->separator == ' '};
    if (!take_sample(rows, &table) || !check_line_breaks(&table) || !find_header(&table))
        return false;
    *found = (layout){
        .start = table.first < table.count ? table.rows[table.first].at : token_end(input->text),
        .ends = {NO_COLUMN, NO_COLUMN},
        .weight = NO_COLUMN,
        .has_header = table.first > table.top,
    };
    if ((found->has_header && !widen_header_over_row_numbers(&table)) ||
        !pick(&table, settings->source, &found->ends[0]) ||
        !pick(&table, settings->target, &found->ends[1]))
        return false;
    if (settings->weight && share(&table, table.first, 2, is_dictionary) == 1)
        found->weight = 2;
    else if (!input->ignores_weights && !pick(&table, settings->weight, &found->weight))
        return false;
    if (!(found->has_header ? choose_named_columns(&table, found)
                            : choose_unnamed_columns(&table, found)))
        return false;
    if (found->ends[0] != found->ends[1] && found->weight != found->ends[0] &&
        found->weight != found->ends[1])
        return true;
    return refuse(&table, "ambiguous_columns", "One column is picked twice",
                  "Pick different ones with source=, target= and weight=");
}

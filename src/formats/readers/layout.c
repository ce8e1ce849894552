/* Picks the columns of an edge list: by the options, else by the header, else by their places.
 * Where that would be a guess, it refuses the file and names the option that settles it. */
#include "formats/readers/layout.h"

#include "formats/readers/excerpt.h"

#include <stdio.h>

/* An unnamed third column of such integers is far likelier to be times than weights. */
static bool is_timestamp(fl_text cell)
{
    double number;
    return token_number(cell, &number) && number > 1e8;
}

static size_t widest_row(const excerpt *table)
{
    size_t width = 0;
    for (size_t i = table->top; i < table->count; i++)
        width = FL_MAX(width, table->rows[i].count);
    return width;
}

/* Sets `column` to the one that the option picks, if it was given. */
static bool pick(const excerpt *table, const char *option, size_t *column)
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
    return excerpt_refuse(table, "unknown_column", problem,
                          "Pick one by its name in the header, or by its number from 1");
}

static bool is_taken(const layout *found, size_t column)
{
    return column == found->ends[0] || column == found->ends[1] || column == found->weight;
}

/* Gives the ends that have no column yet the first ones that are free. Returns how many more are
 * free after that. A first column without a name in the header is an index. */
static size_t fill_ends(const excerpt *table, layout *found)
{
    const row *top = &table->rows[table->top];
    size_t spare = 0;
    for (size_t column = 0; column < widest_row(table); column++) {
        if (is_taken(found, column) ||
            (found->has_header && column == 0 && top->cells[0].length == 0))
            continue;
        if (found->ends[0] == NO_COLUMN || found->ends[1] == NO_COLUMN)
            found->ends[found->ends[0] != NO_COLUMN] = column;
        else
            spare++;
    }
    return spare;
}

static bool guess_named_ends(const excerpt *table, layout *found)
{
    const row *header = &table->rows[table->top];
    bool weight_settled = table->input->settings->weight || found->weight != NO_COLUMN;
    bool has_spare = fill_ends(table, found) > 0;
    fl_text source = row_cell(header, found->ends[0]), target = row_cell(header, found->ends[1]);
    bool only_likely_pair = row_likely_ends(header) == 2 && columns_sounds_like_end(source) &&
                            columns_sounds_like_end(target);
    bool lists_nodes = token_is(source, "id") && token_is(target, "label"); /* as Gephi does */
    if (target.length == 0 || lists_nodes || (has_spare && !(weight_settled && only_likely_pair)))
        return excerpt_refuse(
            table, "ambiguous_columns",
            "The header does not say which columns are the ends and the weight",
            "Pick them with source=NAME&target=NAME, and weight=NAME or weight=none");
    if (header->count > 2)
        fl_warn(table->input->warnings, "columns_assumed",
                "\"%.*s\" and \"%.*s\" were taken for the ends. Pick others with source= and "
                "target=.",
                FL_QUOTE(source), FL_QUOTE(target));
    return true;
}

static void choose_named_weight(const excerpt *table, layout *found)
{
    const row *header = &table->rows[table->top];
    size_t weight = columns_find(header->cells, header->count, "weight");
    size_t value = columns_find(header->cells, header->count, "value");
    if (weight != NO_COLUMN && !is_taken(found, weight)) {
        found->weight = weight;
    } else if (value != NO_COLUMN && !is_taken(found, value) &&
               excerpt_share(table, table->first, value, cell_is_numeric) > 0) {
        found->weight = value;
        fl_warn(table->input->warnings, "weight_assumed",
                "The column \"value\" was taken as the weight. Pass weight=none to ignore it.");
    }
}

static bool says_directed(fl_text cell)
{
    return token_is(cell, "directed");
}

static bool choose_named_columns(const excerpt *table, layout *found)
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
                !columns_is_number(input->settings->source))
                return excerpt_refuse(
                    table, "ambiguous_columns", "Two columns have the same name",
                    "Rename one, or pick them by number with source=, target= and weight=");
        if (!is_taken(found, column) &&
            excerpt_share(table, table->first, column, cell_is_numeric) == 1 &&
            excerpt_share(table, table->first, column, is_timestamp) == 0)
            reader_note_unused_number(input, name);
        input->directed |=
            token_is(name, "type") && excerpt_share(table, table->first, column, says_directed) > 0;
    }
    found->width = header->count;
    for (size_t end = 0; end < 2; end++)
        found->end_names[end] = row_cell(header, found->ends[end]);
    return true;
}

/* Without a header, the third column is the weight unless it looks like something else. */
static bool assume_third_is_weight(const excerpt *table, layout *found)
{
    static const char remedy[] = "Pick the weight's column with weight=NUMBER, counting from 1, or "
                                 "pass weight=none; source= and target= pick the ends";
    size_t width = widest_row(table);
    found->weight = 2;
    found->width = FL_MAX(width, 3);
    if (width < 3 || excerpt_share(table, table->first, 2, cell_is_dictionary) == 1)
        return true;
    /* KONECT's files start with a % comment, and have times after the weights. */
    bool times_follow = width == 4 && (table->input->text.bytes[0] == '%' ||
                                       excerpt_share(table, table->first, 3, is_timestamp) > 0.5);
    if (width > 3 && !times_follow)
        return excerpt_refuse(table, "ambiguous_columns",
                              "There is no header to say what the columns mean", remedy);
    if (excerpt_share(table, table->first, 2, is_timestamp) >= 0.5)
        return excerpt_refuse(table, "ambiguous_columns",
                              "The third column has no name, and may hold timestamps or weights",
                              remedy);
    if (excerpt_share(table, table->first, 2, cell_is_numeric) == 0)
        return excerpt_refuse(table, "ambiguous_columns",
                              "The third column has no name, and holds text where weights would be",
                              remedy);
    fl_warn(
        table->input->warnings, "weight_assumed",
        "The third of %zu unnamed columns was taken as the weight. Pass weight=none to ignore it.",
        width);
    return true;
}

static bool choose_unnamed_columns(const excerpt *table, layout *found)
{
    const read_options *settings = table->input->settings;
    const row *top = &table->rows[table->top];
    size_t spare = fill_ends(table, found);
    if (found->ends[1] == NO_COLUMN)
        return excerpt_refuse(table, "ambiguous_columns", "No column is left for the target",
                              "Pick different ones with source=, target= and weight=");
    found->width = MAX_COLUMNS;
    fl_text source = row_cell(top, found->ends[0]), target = row_cell(top, found->ends[1]);
    if (settings->header == HEADER_UNSAID && !cell_is_numeric(top->cells[top->count - 1]) &&
        !cell_is_dictionary(top->cells[top->count - 1]) &&
        !excerpt_recurs(table, table->top, source) && !excerpt_recurs(table, table->top, target))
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

bool layout_find(row_splitter *rows, layout *found)
{
    reader *input = rows->input;
    const read_options *settings = input->settings;
    FL_AUTO(excerpt) table = {0};
    if (!excerpt_take(&table, rows))
        return false;
    *found = (layout){
        .start = table.first < table.count ? table.rows[table.first].at : token_end(input->text),
        .ends = {NO_COLUMN, NO_COLUMN},
        .weight = NO_COLUMN,
        .has_header = table.first > table.top,
    };
    if (!pick(&table, settings->source, &found->ends[0]) ||
        !pick(&table, settings->target, &found->ends[1]))
        return false;
    if (settings->weight && excerpt_share(&table, table.first, 2, cell_is_dictionary) == 1)
        found->weight = 2;
    else if (!input->ignores_weights && !pick(&table, settings->weight, &found->weight))
        return false;
    if (!(found->has_header ? choose_named_columns(&table, found)
                            : choose_unnamed_columns(&table, found)))
        return false;
    if (found->ends[0] != found->ends[1] && found->weight != found->ends[0] &&
        found->weight != found->ends[1])
        return true;
    return excerpt_refuse(&table, "ambiguous_columns", "One column is picked twice",
                          "Pick different ones with source=, target= and weight=");
}

/* The first rows of an edge list, and which of them is its header. */
#ifndef READERS_EXCERPT_H
#define READERS_EXCERPT_H

#include "formats/readers/column_names.h"
#include "formats/readers/rows.h"

typedef struct {
    reader *input;
    read_options names; /* the options, without those that pick a column by its number */
    row rows[EXCERPT_ROWS];
    size_t count;
    bool by_blanks;
    size_t top;   /* the header, or else the first edge */
    size_t first; /* the first edge */
    fl_arena arena;
} excerpt;

void excerpt_release(excerpt *table);

/* `table` starts as {0}. Warns of a title that it skips and of a header that it assumes. */
bool excerpt_take(excerpt *table, row_splitter *rows);

/* The share of the column's filled cells, from row `first` down, that pass; NaN if it has none. */
double excerpt_share(const excerpt *table, size_t first, size_t column, bool (*test)(fl_text));

/* Whether any row but `home` has this cell. */
bool excerpt_recurs(const excerpt *table, size_t home, fl_text cell);

/* Refuses the table, listing the cells of its top row. */
bool excerpt_refuse(const excerpt *table, const char *code, const char *problem,
                    const char *remedy);

/* With a decimal point or comma. */
bool cell_is_numeric(fl_text cell);
size_t row_likely_ends(const row *line);

#endif

/* The rows of an edge list, split into cells. Empty rows and comments are passed over. */
#ifndef READERS_ROWS_H
#define READERS_ROWS_H

#include "formats/readers/reader.h"

enum { MAX_COLUMNS = 1024, EXCERPT_ROWS = 64 };

typedef struct {
    const fl_text *cells; /* trimmed and unquoted, without the empty ones at the end */
    size_t count;
    const char *at;
    fl_text comment; /* the nearest one above it, or empty */
    bool after_gap;  /* an empty row is above it */
} row;

static inline fl_text row_cell(const row *from, size_t column)
{
    return column < from->count ? from->cells[column] : LITERAL("");
}

/* NetworkX ends a line with the edge's attributes, as Python prints a dict. */
static inline bool cell_is_dictionary(fl_text cell)
{
    return cell.length >= 2 && cell.bytes[0] == '{' && cell.bytes[cell.length - 1] == '}';
}

typedef struct {
    reader *input;
    fl_text rest;
    char separator;     /* a space stands for any run of blanks */
    bool has_separator; /* the last row does, if only before empty cells */
    size_t comments;
    bool failed;
    fl_text cells[MAX_COLUMNS];
} row_splitter;

/* Works out the separator from the first lines. */
void rows_start(row_splitter *rows, reader *input);

/* False after the last row, or on failure. The array of cells is reused; their text stays. */
bool rows_next(row_splitter *rows, row *next);

/* The same for one line, which need not be the next. */
bool rows_split(row_splitter *rows, fl_text line, row *split);

#endif

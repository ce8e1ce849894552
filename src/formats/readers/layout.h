/* Where the edges are in an edge list: below which rows, and in which columns. */
#ifndef READERS_LAYOUT_H
#define READERS_LAYOUT_H

#include "formats/readers/column_names.h"
#include "formats/readers/rows.h"

typedef struct {
    const char *start; /* of the first row of edges */
    size_t ends[2];
    size_t weight; /* or NO_COLUMN */
    size_t width;  /* a row may not have more cells */
    bool has_header;
    fl_text end_names[2];
} layout;

/* Decides from the first rows, or refuses to guess. Leaves the splitter at some later row. */
bool layout_find(row_splitter *rows, layout *found);

#endif

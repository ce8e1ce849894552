/* What the names of columns and fields say about them. */
#ifndef READERS_COLUMN_NAMES_H
#define READERS_COLUMN_NAMES_H

#include "formats/read.h"

#define NO_COLUMN SIZE_MAX

/* The `pair`th way to name the two ends of an edge, the likeliest first, with the names that the
 * options give in their place. False past the last. */
bool columns_end_names(const read_options *settings, size_t pair, const char *names[2]);

/* Whether an option, which may be NULL, picks its column by number. */
bool columns_is_number(const char *option);

/* Letter case, spaces and punctuation count only where they tell two columns apart. */
size_t columns_find(const fl_text *columns, size_t count, const char *name);
bool columns_find_ends(const read_options *settings, const fl_text *columns, size_t count,
                       size_t ends[2]);

/* Whether it has a word that people use for a column of nodes, as in "user_a" or "Node 1". */
bool columns_sounds_like_end(fl_text name);

/* Appends the `index`th name to a short list for a message. */
void columns_list(fl_buffer *list, size_t index, fl_text name);

#endif

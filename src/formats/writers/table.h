/* A table described, not copied: fields that read an item's values from where they already lie,
 * and the items that make its rows. An item is a node, an edge or any other index. */
#ifndef FORMATS_WRITERS_TABLE_H
#define FORMATS_WRITERS_TABLE_H

#include "formats/writers/cell.h"

#include <faultline/columns.h>
#include <faultline/graph.h>

typedef struct field field;

struct field {
    fl_text name;
    cell (*read)(const field *self, size_t index);
    fl_type type;

    /* For `read`. */
    const void *values, *context;
    size_t stride;

    /* Item i's list is at the indexes from i * width. A padded list ends at its first null. */
    enum { FIELD_SINGLE, FIELD_LIST, FIELD_PADDED_LIST } shape;
    size_t width;
};

/* Values of any type but FL_NODE that lie `stride` bytes apart. */
field field_of_strided(const char *name, fl_type type, const void *values, size_t stride);
field field_of_array(const char *name, fl_type type, const void *values);
#define FIELD_OF_MEMBER(array, member, type)                                                       \
    field_of_strided(#member, type, &(array)->member, sizeof *(array))

field field_of_item(const char *name);
field field_of_nulls(const char *name);
field field_of_source(const fl_network *network);
field field_of_target(const fl_network *network);
field field_of_attribute(fl_text name, const fl_graph *graph, uint32_t attribute);

/* Shows each index that a field of items or of FL_U32 holds as that one of `names`. */
field field_naming(field indexes, const fl_scalars *names);

/* Rows are items[first], items[first + 1], ..., or without `items`, first, first + 1, ... */
typedef struct {
    const uint32_t *items;
    size_t first, count;
} row_range;

static inline size_t row_item(row_range rows, size_t row)
{
    return rows.items ? rows.items[rows.first + row] : rows.first + row;
}

/* Keeps the rows whose item passes `test`, in their order. */
typedef bool row_test(const void *context, size_t item);
bool rows_keep(row_range *rows, row_test *test, const void *context, fl_arena *arena,
               fl_error *error);

/* Keeps those whose item has the value `wanted`, or all if that is FL_NONE. */
bool rows_keep_equal(row_range *rows, const uint32_t *values, uint32_t wanted, fl_arena *arena,
                     fl_error *error);

enum { TABLE_MAX_FIELDS = 72 };

typedef struct {
    field fields[TABLE_MAX_FIELDS];
    size_t field_count;
    row_range rows;
} table;

void table_add(table *self, field added);

/* What to call a node attribute beside the table's fields: its own name, or where a field has
 * taken that, the name after as many "input_" as make it unique. The arena keeps a failure. */
fl_text table_attribute_name(const table *self, const fl_graph *graph, uint32_t attribute,
                             fl_arena *arena);

#endif

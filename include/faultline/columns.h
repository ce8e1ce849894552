/* Named, typed arrays: the shape of every result, and of all that is stored. */
#ifndef FAULTLINE_COLUMNS_H
#define FAULTLINE_COLUMNS_H

#include <faultline/text.h>

/* The values are part of the stored format. */
typedef enum {
    FL_BYTE = 0,
    FL_FLAG = 1, /* bool */
    FL_U32 = 2,  /* FL_NONE is null */
    FL_NODE = 3, /* a uint32_t that is shown as the node's id */
    FL_U64 = 4,
    FL_F32 = 5, /* NaN is null */
    FL_F64 = 6,
} fl_type;

size_t fl_type_size(fl_type type);

typedef struct {
    char name[40]; /* "table.field" */
    fl_type type;
    size_t rows, width; /* each row holds `width` values */
    const void *values;
} fl_column;

enum { FL_MAX_COLUMNS = 32 };

typedef struct {
    fl_column items[FL_MAX_COLUMNS];
    size_t count;
    fl_arena arena; /* also remembers a failure to add a column */
} fl_columns;

void fl_columns_release(fl_columns *columns);

/* Adds a column of zeros and returns its values to fill in, or NULL. */
void *fl_columns_add(fl_columns *columns, const char *name, fl_type type, size_t rows,
                     size_t width);

/* Adds a column whose values outlive `columns` or lie in its arena. */
void fl_columns_borrow(fl_columns *columns, const char *name, fl_type type, size_t rows,
                       size_t width, const void *values);

/* NULL where there is no such column. */
const fl_column *fl_columns_find(const fl_columns *columns, const char *name);
const void *fl_columns_values(const fl_columns *columns, const char *name);

/* Scalars take three columns: NAME.offsets, NAME.kinds and NAME.bytes. Finding them checks that
 * the three fit together, and gives false otherwise. */
void fl_columns_borrow_scalars(fl_columns *columns, const char *name, const fl_scalars *scalars);
bool fl_columns_find_scalars(const fl_columns *columns, const char *name, fl_scalars *scalars);

#endif

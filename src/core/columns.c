#include <faultline/columns.h>

#include <stdio.h>

size_t fl_type_size(fl_type type)
{
    static const size_t sizes[] = {[FL_BYTE] = 1, [FL_FLAG] = 1, [FL_U32] = 4, [FL_NODE] = 4,
                                   [FL_U64] = 8,  [FL_F32] = 4,  [FL_F64] = 8};
    return sizes[type];
}

void fl_columns_release(fl_columns *columns)
{
    columns->count = 0;
    fl_arena_release(&columns->arena);
}

void fl_columns_borrow(fl_columns *columns, const char *name, fl_type type, size_t rows,
                       size_t width, const void *values)
{
    if (columns->count == FL_MAX_COLUMNS) {
        columns->arena.failed = true;
        return;
    }
    fl_column *column = &columns->items[columns->count++];
    *column = (fl_column){.type = type, .rows = rows, .width = width, .values = values};
    snprintf(column->name, sizeof column->name, "%s", name);
}

void *fl_columns_add(fl_columns *columns, const char *name, fl_type type, size_t rows, size_t width)
{
    void *values = fl_allocate(&columns->arena, rows, width * fl_type_size(type));
    if (values)
        fl_columns_borrow(columns, name, type, rows, width, values);
    return values;
}

const fl_column *fl_columns_find(const fl_columns *columns, const char *name)
{
    for (size_t i = 0; i < columns->count; i++)
        if (strcmp(columns->items[i].name, name) == 0)
            return &columns->items[i];
    return NULL;
}

const void *fl_columns_values(const fl_columns *columns, const char *name)
{
    const fl_column *column = fl_columns_find(columns, name);
    return column ? column->values : NULL;
}

typedef struct {
    char text[sizeof((fl_column){0}.name)];
} column_name;

static column_name part_of(const char *name, const char *part)
{
    column_name joined;
    snprintf(joined.text, sizeof joined.text, "%s.%s", name, part);
    return joined;
}

void fl_columns_borrow_scalars(fl_columns *columns, const char *name, const fl_scalars *scalars)
{
    static const uint64_t no_offsets[1];
    size_t count = scalars->count;
    const uint64_t *offsets = count > 0 ? scalars->offsets : no_offsets;
    fl_columns_borrow(columns, part_of(name, "offsets").text, FL_U64, count + 1, 1, offsets);
    fl_columns_borrow(columns, part_of(name, "kinds").text, FL_BYTE, count, 1, scalars->kinds);
    fl_columns_borrow(columns, part_of(name, "bytes").text, FL_BYTE, offsets[count], 1,
                      scalars->bytes);
}

static const fl_column *find_part(const fl_columns *columns, const char *name, const char *part,
                                  fl_type type)
{
    const fl_column *column = fl_columns_find(columns, part_of(name, part).text);
    return column && column->type == type && column->width == 1 ? column : NULL;
}

bool fl_columns_find_scalars(const fl_columns *columns, const char *name, fl_scalars *scalars)
{
    const fl_column *offsets = find_part(columns, name, "offsets", FL_U64);
    const fl_column *kinds = find_part(columns, name, "kinds", FL_BYTE);
    const fl_column *bytes = find_part(columns, name, "bytes", FL_BYTE);
    if (!offsets || !kinds || !bytes || kinds->rows >= FL_NONE || offsets->rows != kinds->rows + 1)
        return false;
    fl_scalars found = {(uint32_t)kinds->rows, offsets->values, kinds->values, bytes->values};
    for (uint32_t i = 0; i < found.count; i++)
        if (found.offsets[i] > found.offsets[i + 1] || found.kinds[i] > FL_BOOLEAN)
            return false;
    if (found.offsets[found.count] != bytes->rows)
        return false;
    *scalars = found;
    return true;
}

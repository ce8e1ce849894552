/* The common kinds of field, and choosing rows. Reading a cell takes constant time, but for an
 * attribute, which is found by bisection. */
#include "formats/writers/table.h"

#include <assert.h>

static const void *value_at(const field *self, size_t index)
{
    return (const char *)self->values + index * self->stride;
}

/* Without values, a field holds the item itself. */
static uint32_t index_at(const field *self, size_t index)
{
    return self->values ? *(const uint32_t *)value_at(self, index) : (uint32_t)index;
}

static cell read_index(const field *self, size_t index)
{
    return cell_of_index(index_at(self, index));
}

static cell read_byte(const field *self, size_t index)
{
    return cell_of_index(*(const uint8_t *)value_at(self, index));
}

static cell read_flag(const field *self, size_t index)
{
    return cell_of_flag(*(const uint8_t *)value_at(self, index));
}

static cell read_count(const field *self, size_t index)
{
    return (cell){CELL_COUNT, .count = *(const uint64_t *)value_at(self, index)};
}

static cell read_float(const field *self, size_t index)
{
    float real = *(const float *)value_at(self, index);
    return (cell){__builtin_isfinite(real) ? CELL_FLOAT : CELL_NULL, .real = real};
}

static cell read_double(const field *self, size_t index)
{
    return cell_of_double(*(const double *)value_at(self, index));
}

static cell read_name(const field *self, size_t index)
{
    uint32_t name = index_at(self, index);
    return name == FL_NONE ? cell_of_index(name)
                           : cell_of_scalar(fl_scalar_at(self->context, name));
}

static cell read_attribute(const field *self, size_t node)
{
    const fl_graph *graph = self->context;
    uint32_t attribute = (uint32_t)((const uint32_t *)self->values - graph->attributes.starts);
    return cell_of_scalar(fl_graph_attribute(graph, attribute, (uint32_t)node));
}

field field_of_strided(const char *name, fl_type type, const void *values, size_t stride)
{
    static cell (*const readers[])(const field *, size_t) = {
        [FL_BYTE] = read_byte,  [FL_FLAG] = read_flag, [FL_U32] = read_index,
        [FL_NODE] = read_index, [FL_U64] = read_count, [FL_F32] = read_float,
        [FL_F64] = read_double,
    };
    return (field){fl_text_of(name), readers[type], type, .values = values, .stride = stride};
}

field field_of_array(const char *name, fl_type type, const void *values)
{
    return field_of_strided(name, type, values, fl_type_size(type));
}

field field_of_item(const char *name)
{
    return field_of_strided(name, FL_U32, NULL, 0);
}

field field_of_nulls(const char *name)
{
    static const uint32_t none = FL_NONE;
    return field_of_strided(name, FL_U32, &none, 0);
}

field field_of_source(const fl_network *network)
{
    return FIELD_OF_MEMBER(network->edges, source, FL_U32);
}

field field_of_target(const fl_network *network)
{
    return FIELD_OF_MEMBER(network->edges, target, FL_U32);
}

field field_of_attribute(fl_text name, const fl_graph *graph, uint32_t attribute)
{
    return (field){name, read_attribute, .values = &graph->attributes.starts[attribute],
                   .context = graph};
}

field field_naming(field indexes, const fl_scalars *names)
{
    indexes.read = read_name;
    indexes.context = names;
    return indexes;
}

bool rows_keep(row_range *rows, row_test *test, const void *context, fl_arena *arena,
               fl_error *error)
{
    FL_AUTO(fl_buffer) kept = {0};
    for (size_t row = 0; row < rows->count; row++) {
        uint32_t item = (uint32_t)row_item(*rows, row);
        if (test(context, item))
            fl_buffer_append(&kept, &item, sizeof item);
    }
    size_t count = kept.length / sizeof(uint32_t);
    *rows = (row_range){fl_duplicate(arena, kept.bytes, count, sizeof(uint32_t)), 0, count};
    return fl_buffer_ok(&kept, error) && fl_arena_ok(arena, error);
}

typedef struct {
    const uint32_t *values;
    uint32_t wanted;
} equality;

static bool is_equal(const void *context, size_t item)
{
    const equality *test = context;
    return test->values[item] == test->wanted;
}

bool rows_keep_equal(row_range *rows, const uint32_t *values, uint32_t wanted, fl_arena *arena,
                     fl_error *error)
{
    return wanted == FL_NONE ||
           rows_keep(rows, is_equal, &(equality){values, wanted}, arena, error);
}

void table_add(table *self, field added)
{
    assert(self->field_count < TABLE_MAX_FIELDS);
    self->fields[self->field_count++] = added;
}

static bool table_has(const table *self, fl_text name)
{
    for (size_t i = 0; i < self->field_count; i++)
        if (fl_text_equal(self->fields[i].name, name))
            return true;
    return false;
}

fl_text table_attribute_name(const table *self, const fl_graph *graph, uint32_t attribute,
                             fl_arena *arena)
{
    static const char prefix[] = "input_";
    fl_text name = fl_scalar_at(&graph->attributes.names, attribute).text;
    if (!table_has(self, name))
        return name;
    do {
        size_t length = sizeof prefix - 1 + name.length;
        char *longer = fl_new(arena, char, length);
        if (!longer)
            return name;
        memcpy(mempcpy(longer, prefix, sizeof prefix - 1), name.bytes, name.length);
        name = (fl_text){longer, length};
    } while (fl_graph_find_attribute(graph, name) != FL_NONE);
    return name;
}

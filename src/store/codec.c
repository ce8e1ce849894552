#include "store/codec.h"

#include <faultline/network.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "values are stored as they lie in memory");

enum { FORMAT_VERSION = 1, MAX_RUN = 1024 };
static const char MAGIC[4] = {'F', 'L', 'T', 'C'};

typedef struct __attribute__((packed)) {
    char magic[4];
    uint16_t version, column_count;
} header;

/* The name follows, and then the values. */
typedef struct __attribute__((packed)) {
    uint64_t rows, width;
    uint8_t type, name_length;
} column_header;

/* Pairs of nodes are stored as runs with one source, which about halves a sorted edge list. */
typedef struct {
    uint32_t source, length;
    uint32_t targets[MAX_RUN];
} run;

static bool holds_pairs(fl_type type, uint64_t width)
{
    return type == FL_NODE && width == 2;
}

static bool encode_pairs(const fl_edge *pairs, size_t count, byte_sink *sink)
{
    run next;
    for (size_t at = 0; at < count;) {
        uint32_t source = pairs[at].source, length = 0;
        while (at < count && length < MAX_RUN && pairs[at].source == source)
            next.targets[length++] = pairs[at++].target;
        next.source = source;
        next.length = length;
        if (!sink->write(sink, &next, offsetof(run, targets) + length * sizeof(uint32_t)))
            return false;
    }
    return true;
}

static bool encode_column(const fl_column *column, byte_sink *sink)
{
    column_header head = {column->rows, column->width, (uint8_t)column->type,
                          (uint8_t)strlen(column->name)};
    if (!sink->write(sink, &head, sizeof head) ||
        !sink->write(sink, column->name, head.name_length))
        return false;
    if (holds_pairs(column->type, column->width))
        return encode_pairs(column->values, column->rows, sink);
    size_t size = column->rows * column->width * fl_type_size(column->type);
    return size == 0 || sink->write(sink, column->values, size);
}

bool codec_encode(const fl_columns *columns, byte_sink *sink)
{
    header head = {.version = FORMAT_VERSION, .column_count = (uint16_t)columns->count};
    memcpy(head.magic, MAGIC, sizeof MAGIC);
    bool ok = sink->write(sink, &head, sizeof head);
    for (size_t i = 0; ok && i < columns->count; i++)
        ok = encode_column(&columns->items[i], sink);
    return ok;
}

typedef struct {
    byte_sink sink;
    uint64_t size;
} counter;

static bool count_bytes(byte_sink *sink, const void *bytes, size_t size)
{
    (void)bytes;
    ((counter *)sink)->size += size;
    return true;
}

uint64_t codec_size(const fl_columns *columns)
{
    counter total = {.sink.write = count_bytes};
    codec_encode(columns, &total.sink);
    return total.size;
}

typedef struct {
    byte_source *source;
    uint64_t left;
    fl_error *error;
} decoder;

static bool take(decoder *in, void *bytes, size_t size)
{
    if (size > in->left)
        return damaged(in->error, "it ends early");
    in->left -= size;
    return in->source->read(in->source, bytes, size);
}

static bool decode_pairs(decoder *in, fl_edge *pairs, size_t count)
{
    run next;
    for (size_t at = 0; at < count;) {
        if (!take(in, &next, offsetof(run, targets)))
            return false;
        if (next.length > FL_MIN(MAX_RUN, count - at))
            return damaged(in->error, "a run of edges is too long");
        if (!take(in, next.targets, next.length * sizeof(uint32_t)))
            return false;
        for (uint32_t i = 0; i < next.length; i++)
            pairs[at++] = (fl_edge){next.source, next.targets[i]};
    }
    return true;
}

static bool decode_column(decoder *in, fl_columns *columns)
{
    column_header head;
    char name[sizeof columns->items->name] = "";
    if (!take(in, &head, sizeof head))
        return false;
    if (head.type > FL_F64 || head.name_length >= sizeof name)
        return damaged(in->error, "a column has no valid type or name");
    if (!take(in, name, head.name_length))
        return false;
    if (fl_utf8_prefix(fl_text_of(name)) != head.name_length || fl_columns_find(columns, name))
        return damaged(in->error, "a column's name is unreadable or repeated");

    fl_type type = (fl_type)head.type;
    bool pairs = holds_pairs(type, head.width);
    uint64_t size;
    if (__builtin_mul_overflow(head.rows, pairs ? 1 : head.width, &size) ||
        __builtin_mul_overflow(size, fl_type_size(type), &size) || size > in->left)
        return damaged(in->error, "column %s is longer than the data", name);
    void *values = fl_columns_add(columns, name, type, head.rows, head.width);
    if (!fl_arena_ok(&columns->arena, in->error))
        return false;
    if (!(pairs ? decode_pairs(in, values, head.rows) : take(in, values, size)))
        return false;

    for (size_t i = 0; type == FL_FLAG && i < size; i++)
        if (((const uint8_t *)values)[i] > 1)
            return damaged(in->error, "column %s holds a flag that is neither 0 nor 1", name);
    return true;
}

bool codec_decode(byte_source *source, fl_columns *columns, fl_error *error)
{
    decoder in = {source, source->size, error};
    header head;
    if (!take(&in, &head, sizeof head))
        return false;
    if (memcmp(head.magic, MAGIC, sizeof MAGIC) != 0 || head.column_count > FL_MAX_COLUMNS)
        return damaged(error, "its header is unreadable");
    if (head.version != FORMAT_VERSION)
        return damaged(error, "it is in format %d, not %d", head.version, FORMAT_VERSION);
    for (size_t i = 0; i < head.column_count; i++)
        if (!decode_column(&in, columns))
            return false;
    return in.left == 0 || damaged(error, "bytes follow its last column");
}

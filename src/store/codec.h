/* Columns as bytes, for graphs, inputs and results alike. docs/architecture.md describes the
 * format.
 *
 * Both directions stream, so neither makes a copy of the whole. Equal columns give equal bytes.
 */
#ifndef STORE_CODEC_H
#define STORE_CODEC_H

#include <faultline/columns.h>

/* These two keep their own errors. */
typedef struct byte_sink {
    bool (*write)(struct byte_sink *self, const void *bytes, size_t size);
} byte_sink;

typedef struct byte_source {
    bool (*read)(struct byte_source *self, void *bytes, size_t size); /* never past `size` below */
    uint64_t size;
} byte_source;

bool codec_encode(const fl_columns *columns, byte_sink *sink);
uint64_t codec_size(const fl_columns *columns);

/* Takes any bytes, and allocates at most twice their size. Says nothing of what the values mean. */
bool codec_decode(byte_source *source, fl_columns *columns, fl_error *error);

#define DAMAGED_DATA "damaged_data"

/* For `return damaged(...)`, with a reason that the reader of the data adds its subject to. */
#define damaged(error, ...) fl_fail(error, FL_INTERNAL, DAMAGED_DATA, __VA_ARGS__)

#endif

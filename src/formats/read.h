/* Bytes in any format that we know, to a graph. */
#ifndef FORMATS_READ_H
#define FORMATS_READ_H

#include "support/options.h"

#include <faultline/builder.h>
#include <jansson.h>

typedef struct {
    fl_builder_options builder;
    unsigned max_depth;
    const char *charset;                  /* NULL for UTF-8 */
    const char *format;                   /* NULL to go by the first bytes */
    const char *source, *target, *weight; /* a column or field, or NULL */
    enum { HEADER_UNSAID, HEADER_PRESENT, HEADER_ABSENT } header;
    bool with_envelope; /* the body of a job: JSON may hold other keys, and no graph */
} read_options;

/* Takes format, charset, source, target, weight, header, ids and duplicates from the query, where
 * given. The caller sets the limits, `with_envelope`, and any charset that a header names. */
bool read_options_from_query(options *query, read_options *settings, fl_error *error);

/* Starts as {0}. */
typedef struct {
    fl_graph *graph;  /* NULL only for an envelope without one */
    json_t *envelope; /* the top-level members that are no part of the graph's format, or NULL */
    fl_warnings warnings;
} upload;

void upload_release(upload *parsed);

/* The most memory that reading these bytes should take, the graph included. */
uint64_t read_memory_estimate(fl_text bytes, const read_options *settings);

/* `bytes` are already decompressed, and no NUL follows them. */
bool read_upload(fl_text bytes, const read_options *settings, upload *parsed, fl_error *error);

#endif

/* The one stream behind every table and export: fixed text with runs of rows in between.
 *
 * A document is composed from front to back, by appending to `text` and adding rows, and then
 * finished. All markup is spelt at that time, so writing a row only copies it between the cells.
 * Like an arena, a document remembers a failed allocation until it is finished.
 */
#ifndef FORMATS_WRITERS_DOCUMENT_H
#define FORMATS_WRITERS_DOCUMENT_H

#include "formats/stream.h"
#include "formats/writers/table.h"

#include <faultline/partition.h>

/* How the rows of a run are marked up. */
typedef struct {
    syntax spelling;
    bool omit_nulls;
    const char *opening, *closing, *separator;
    /* Append the markup around the field at `position`. `after` may be NULL. */
    void (*before)(fl_buffer *out, fl_text name, size_t position);
    void (*after)(fl_buffer *out, size_t position);
} row_layout;

/* Fields that each item may or may not have. They take the positions after the table's own. */
typedef struct {
    uint32_t count;
    const fl_text *names;
    fl_groups entries;        /* by item; items past its count have none */
    const uint32_t *fields;   /* by entry */
    const fl_scalars *values; /* by entry */
} sparse_fields;

typedef struct {
    stream base;
    fl_arena arena; /* for whatever the fields point at */
    fl_buffer text;

    /* Private. */
    fl_buffer runs;
    size_t text_used;
    struct {
        size_t run, lead, row, slot, element;
    } next;
} document;

document *document_new(fl_error *error);
void document_free(document *self);
FL_DEFINE_OWNED(document, document_free)

/* Copies `rows` and `layout`. `sparse` may be NULL, and otherwise lives as long as the document. */
void document_add_rows(document *self, const table *rows, const sparse_fields *sparse,
                       const row_layout *layout);

/* Takes the document, even on failure. */
stream *document_finish(document *self, const char *content_type, const char *file_extension,
                        fl_error *error);

#endif

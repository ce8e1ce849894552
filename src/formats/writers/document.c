/* Writing can pause after any row, and also inside fixed text or a list, which may be as long as
 * the graph is large. */
#include "formats/writers/document.h"

/* A part of the document's text. */
typedef struct {
    size_t start, length;
} span;

typedef struct {
    span before, after;
} markup;

typedef struct {
    span lead; /* the fixed text before the rows */
    span opening, next_opening, closing;
    row_layout layout;
    row_range rows;
    const field *fields;
    size_t field_count;
    const sparse_fields *sparse;
    const markup *markups; /* by position */
} run;

/* Markup is short, and a copy of fixed size needs no call. The text is padded to allow for it. */
enum { SHORT_SPAN = 32 };

static inline void write_span(const document *self, span part, fl_buffer *out)
{
    char *room = fl_buffer_room(out, part.length + SHORT_SPAN);
    if (!room)
        return;
    if (part.length <= SHORT_SPAN)
        memcpy(room, self->text.bytes + part.start, SHORT_SPAN);
    else
        memcpy(room, self->text.bytes + part.start, part.length);
    out->length += part.length;
}

static inline void write_field(const document *self, const run *part, size_t position,
                               const cell *value, fl_buffer *out)
{
    if (value->kind == CELL_NULL && part->layout.omit_nulls)
        return;
    const markup *around = &part->markups[position];
    write_span(self, around->before, out);
    cell_write(out, value, part->layout.spelling);
    if (around->after.length > 0)
        write_span(self, around->after, out);
}

/* A JSON array, which in CSV is one quoted cell. Like the functions below, it returns false where
 * it paused because `out` has reached the length `full`. */
static bool write_list(document *self, const run *part, size_t position, size_t item,
                       fl_buffer *out, size_t full)
{
    const field *list = &part->fields[position];
    bool in_csv = part->layout.spelling != SYNTAX_JSON;
    if (self->next.element == 0) {
        write_span(self, part->markups[position].before, out);
        fl_buffer_print(out, in_csv ? "\"[" : "[");
    }
    while (self->next.element < list->width) {
        cell value = list->read(list, item * list->width + self->next.element);
        if (value.kind == CELL_NULL && list->shape == FIELD_PADDED_LIST)
            break;
        if (self->next.element++ > 0)
            fl_buffer_print(out, ",");
        cell_write(out, &value, in_csv ? SYNTAX_JSON_IN_CSV : SYNTAX_JSON);
        if (out->length >= full) {
            self->next.slot = position;
            return false;
        }
    }
    fl_buffer_print(out, in_csv ? "]\"" : "]");
    self->next.slot = self->next.element = 0;
    return true;
}

static void write_sparse(const document *self, const run *part, size_t item, fl_buffer *out)
{
    const sparse_fields *sparse = part->sparse;
    if (item >= sparse->entries.count)
        return;
    for (uint32_t i = sparse->entries.starts[item]; i < sparse->entries.starts[item + 1]; i++) {
        uint32_t entry = sparse->entries.members[i];
        cell value = cell_of_scalar(fl_scalar_at(sparse->values, entry));
        write_field(self, part, part->field_count + sparse->fields[entry], &value, out);
    }
}

static bool write_row(document *self, const run *part, fl_buffer *out, size_t full)
{
    size_t item = row_item(part->rows, self->next.row);
    if (self->next.element == 0)
        write_span(self, self->next.row == 0 ? part->opening : part->next_opening, out);
    for (size_t position = self->next.slot; position < part->field_count; position++) {
        const field *column = &part->fields[position];
        if (column->shape == FIELD_SINGLE) {
            cell value = column->read(column, item);
            write_field(self, part, position, &value, out);
        } else if (!write_list(self, part, position, item, out, full)) {
            return false;
        }
    }
    if (part->sparse)
        write_sparse(self, part, item, out);
    write_span(self, part->closing, out);
    return true;
}

static bool write_run(document *self, const run *part, fl_buffer *out, size_t full)
{
    size_t length = FL_MIN(part->lead.length - self->next.lead, STREAM_PIECE_BYTES);
    write_span(self, (span){part->lead.start + self->next.lead, length}, out);
    self->next.lead += length;
    if (self->next.lead < part->lead.length)
        return false;
    for (; self->next.row < part->rows.count; self->next.row++)
        if (out->length >= full || out->failed || !write_row(self, part, out, full))
            return false;
    self->next.lead = self->next.row = 0;
    return true;
}

static bool write_piece(stream *base, fl_buffer *out)
{
    document *self = (document *)base;
    const run *runs = (const run *)self->runs.bytes;
    size_t full = out->length + STREAM_PIECE_BYTES;
    for (; self->next.run < self->runs.length / sizeof(run); self->next.run++)
        if (!write_run(self, &runs[self->next.run], out, full))
            return true;
    return false;
}

static void close_document(stream *base)
{
    document_free((document *)base);
}

document *document_new(fl_error *error)
{
    fl_arena arena = {0};
    document *self = fl_new(&arena, document, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    *self = (document){.base = {.write = write_piece, .close = close_document}, .arena = arena};
    return self;
}

void document_free(document *self)
{
    fl_buffer_release(&self->text);
    fl_buffer_release(&self->runs);
    fl_arena arena = self->arena;
    fl_arena_release(&arena);
}

/* The text that was appended since the last call, and then `ending`. */
static span take_text(document *self, const char *ending)
{
    fl_buffer_print(&self->text, ending);
    span taken = {self->text_used, self->text.length - self->text_used};
    self->text_used = self->text.length;
    return taken;
}

static const markup *spell_markups(document *self, const run *part)
{
    size_t own = part->field_count, count = own + (part->sparse ? part->sparse->count : 0);
    markup *markups = fl_new(&self->arena, markup, count);
    for (size_t position = 0; !self->arena.failed && position < count; position++) {
        part->layout.before(&self->text,
                            position < own ? part->fields[position].name
                                           : part->sparse->names[position - own],
                            position);
        markups[position].before = take_text(self, "");
        if (part->layout.after)
            part->layout.after(&self->text, position);
        markups[position].after = take_text(self, "");
    }
    return markups;
}

void document_add_rows(document *self, const table *rows, const sparse_fields *sparse,
                       const row_layout *layout)
{
    run part = {
        .lead = take_text(self, ""),
        .layout = *layout,
        .rows = rows->rows,
        .fields = fl_duplicate(&self->arena, rows->fields, rows->field_count, sizeof(field)),
        .field_count = rows->field_count,
        .sparse = sparse,
    };
    part.opening = take_text(self, layout->opening);
    fl_buffer_print(&self->text, layout->separator);
    part.next_opening = take_text(self, layout->opening);
    part.closing = take_text(self, layout->closing);
    part.markups = spell_markups(self, &part);
    fl_buffer_append(&self->runs, &part, sizeof part);
}

stream *document_finish(document *self, const char *content_type, const char *file_extension,
                        fl_error *error)
{
    FL_OWNED(document) owned = self;
    run ending = {.lead = take_text(self, "")};
    fl_buffer_append(&self->runs, &ending, sizeof ending);
    fl_buffer_append(&self->text, (char[SHORT_SPAN]){0}, SHORT_SPAN);
    if (!fl_arena_ok(&self->arena, error) || !fl_buffer_ok(&self->text, error) ||
        !fl_buffer_ok(&self->runs, error))
        return NULL;
    self->base.content_type = content_type;
    self->base.file_extension = file_extension;
    self->base.held_bytes = self->arena.bytes + self->text.capacity + self->runs.capacity;
    return &fl_take(owned)->base;
}

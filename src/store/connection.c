#include "store/connection.h"

typedef struct {
    const char *text;
    size_t length;
    void *handle;
} statement;

static bool translate(const connection *self, const char *text, fl_buffer *out, fl_error *error)
{
    for (const char *open; (open = strchr(text, '{'));) {
        const char *bar = strchrnul(open, '|'), *close = strchrnul(bar, '}');
        const char *begin = self->driver->shared ? bar : open;
        const char *end = self->driver->shared ? close : bar;
        fl_buffer_append(out, text, (size_t)(open - text));
        fl_buffer_append(out, begin + 1, (size_t)(end - begin - 1));
        text = close + 1;
    }
    fl_buffer_append(out, text, strlen(text) + 1);
    return fl_buffer_ok(out, error);
}

static void *find_or_prepare(connection *self, const char *text, const sql_value *arguments,
                             fl_error *error)
{
    size_t length = strlen(text);
    const statement *known = (const statement *)self->statements.bytes;
    for (size_t i = 0; i < self->statements.length / sizeof *known; i++)
        if (known[i].length == length && memcmp(known[i].text, text, length) == 0)
            return known[i].handle;

    /* A shortage of memory is no reason to refuse every later statement. */
    self->statements.failed = self->texts.failed = false;
    FL_AUTO(fl_buffer) translated = {0};
    if (!translate(self, text, &translated, error))
        return NULL;
    void *handle = self->driver->prepare(self->handle, translated.bytes, arguments, error);
    if (!handle)
        return NULL;
    statement added = {fl_duplicate(&self->texts, text, length, 1), length, handle};
    if (!fl_arena_ok(&self->texts, error))
        return NULL;
    fl_buffer_append(&self->statements, &added, sizeof added);
    return fl_buffer_ok(&self->statements, error) ? handle : NULL;
}

void connection_close(connection *self)
{
    if (self->handle)
        self->driver->disconnect(self->handle);
    fl_buffer_release(&self->statements);
    fl_arena_release(&self->texts);
    *self = (connection){.driver = self->driver};
}

bool connection_run_script(connection *self, const char *text, fl_error *error)
{
    if (!connection_finish(self, NULL, error))
        return false;
    if (!strchr(text, '{')) /* so that a rollback needs no memory */
        return self->driver->run_script(self->handle, text, error);
    FL_AUTO(fl_buffer) translated = {0};
    return translate(self, text, &translated, error) &&
           self->driver->run_script(self->handle, translated.bytes, error);
}

bool connection_query(connection *self, const char *text, const sql_value *arguments,
                      fl_error *error)
{
    if (!connection_finish(self, NULL, error))
        return false;
    void *prepared = find_or_prepare(self, text, arguments, error);
    return prepared && self->driver->execute(self->handle, prepared, arguments, error) &&
           connection_next(self, error);
}

bool connection_next(connection *self, fl_error *error)
{
    return self->driver->fetch(self->handle, self->row, error);
}

bool connection_finish(connection *self, int64_t *changed_rows, fl_error *error)
{
    int64_t ignored;
    return self->driver->finish(self->handle, changed_rows ? changed_rows : &ignored, error);
}

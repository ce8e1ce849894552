#include "support/log.h"

#include "support/clock.h"
#include "support/json.h"

#include <stdio.h>

void log_event(const char *level, const char *event, json_t *fields)
{
    json_auto_t *line = json_pack("{s:s, s:s, s:s}", "time", clock_format(clock_timestamp()).text,
                                  "level", level, "event", event);
    json_object_update_new(line, fields);

    FL_AUTO(fl_buffer) text = {0};
    json_print(&text, line);
    fl_buffer_print(&text, "\n");
    if (!text.failed)
        fwrite(text.bytes, 1, text.length, stderr);
}

void log_failure(const char *event, const fl_error *error)
{
    log_event("error", event,
              json_pack("{s:s, s:s}", "code", error->code, "detail", error->message));
}
